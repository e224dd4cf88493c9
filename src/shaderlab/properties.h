/* The Properties block. */
#ifndef XR_SHADERLAB_PROPERTIES_H
#define XR_SHADERLAB_PROPERTIES_H

#include "shaderlab/lexer.h"
#include "shaderlab/shader.h"

/* Reads from the "{" on. */
void xr_properties_read(xr_lab_lexer *lexer, xr_shader *shader);

#endif
