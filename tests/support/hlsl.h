/* Compiling HLSL and drawing with it, through the public headers and with no scene. */
#ifndef XR_TESTS_HLSL_H
#define XR_TESTS_HLSL_H

#include <xrast/hlsl.h>
#include <xrast/raster.h>

#include "support/in_task.h"

/* These return what belongs to the task, and a failure ends the task. */

/* The text is the file "test.hlsl", and its entry functions are vert and frag. */
const xrast_program *compile_hlsl(xr_task *task, const char *source);

/* Draws, with no culling, one clockwise triangle. Its POSITIONs are (-1, -1), (-1, 3) and (3, -1), which
 * cover clip space, and its TEXCOORD0s are (0, 0), (0, 2) and (2, 0).
 *
 * The numbers of each uniform are 1, 2, 3 and so on. Each texture is bilinear, repeats, and has mipmaps and
 * six layers of 4 x 4. Texel (x, y), counted from the bottom left, is the bytes (60 x, 60 y, 40 layer, 0),
 * but for an alpha of 240 at (0, 0). */
const xrast_target *draw_hlsl(xr_task *task, const xrast_program *program, const char *backend, int32_t width,
                              int32_t height);

/* The code is an expression, before which may come statements, and before those "declarations @". It runs in
 * the fragment stage, where the int X is the pixel's column, from 0 to 3. V(x) is x: once as it stands, and
 * once hidden from the compiler, so that both folded and running code are tested.
 *
 * The result has a word for each component, in a form that gives its type: "1.5 -2.0", "-1", "1u", "true".
 * Where it depends on X, the four results are parted by " | ". Floats must agree to six digits. */
typedef struct hlsl_pair {
    const char *code, *result;
} hlsl_pair;

void assert_hlsl_pair(xr_task *task, const hlsl_pair *pair);

#define HLSL_PAIR_TEST(table)                 \
    TASK_TEST(table##_hold)                   \
    {                                         \
        assert_hlsl_pair(task, &(table)[_i]); \
    }
#define ADD_HLSL_PAIRS(tests, table) tcase_add_loop_test(tests, table##_hold, 0, XR_COUNT(table))

#endif
