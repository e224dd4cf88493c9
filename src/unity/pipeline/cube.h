/* A cube map of a point's surroundings: its coarse form, and the texture that surfaces reflect. */
#ifndef XR_UNITY_PIPELINE_CUBE_H
#define XR_UNITY_PIPELINE_CUBE_H

#include <xrast/texture.h>

#include "base/matrix.h"
#include "base/task.h"

/* A cube is given as half floats: face after face, each from its top row, four to a texel. */
enum { XR_CUBE_FACES = 6, XR_CUBE_SIDE = 128, XR_FACE_HALVES = 4 * XR_CUBE_SIDE * XR_CUBE_SIDE };

/* The rotation of an eye that looks at a face: +x, -x, +y, -y, +z or -z. */
xr_mat4 xr_cube_face(size_t face);

/* The mean of 8 x 8 texels. */
typedef struct xr_patch {
    xr_vec3 direction;
    double solid_angle, color[3];
} xr_patch;

enum { XR_CUBE_PATCHES = XR_CUBE_FACES * XR_CUBE_SIDE * XR_CUBE_SIDE / 64 };

const xr_patch *xr_cube_patches(xr_task *task, const uint16_t *halves);

/* Each mip level is for a rougher surface than the last. The texture belongs to the task. */
const xrast_texture *xr_cube_reflections(xr_task *task, const uint16_t *halves);

#endif
