/* The former names of constants.h, until their users have moved. */
#ifndef XR_CORE_PROGRAM_KNOWN_H
#define XR_CORE_PROGRAM_KNOWN_H
#include "core/program/stage.h"
typedef xr_constant_input xr_known_input;
#endif
