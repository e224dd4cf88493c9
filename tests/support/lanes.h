/* Gives each pixel of a canvas an operand of its own, and reads a result back from each. */
#ifndef XR_TESTS_LANES_H
#define XR_TESTS_LANES_H

#include "support/canvas.h"

/* A fragment's element of the array that set_operands gives to this name. */
xr_value lane_operand(xr_builder *builder, const char *name);

/* Four bytes for each pixel, in row order. A point sample at the pixel reads them. */
void set_texels(const canvas *on, const char *name, xrast_texel_format format, const void *texels);
void set_operands(const canvas *on, const char *name, const void *words);

/* The result for a lane of a program that ends with output_word. */
uint32_t lane_result(const canvas *on, size_t lane);

/* A program whose result is the bits of an expression. That may read the floats x and y, which are the
 * operands "xs" and "ys", and the sampler2D "picture". */
void use_expression(canvas *on, const char *expression);

#endif
