/* The Properties block. */
#ifndef XR_UNITY_SHADERLAB_PROPERTIES_H
#define XR_UNITY_SHADERLAB_PROPERTIES_H

#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/shader.h"

/* Reads from the "{" on. */
void xr_properties_read(xr_lab_lexer *lexer, xr_shader *shader);

#endif
