/* Matrices for placing objects and cameras, with Unity's conventions. The world is left-handed: x is right, y
 * is up and z is forward. A matrix multiplies a column vector, so a vertex goes to clip space by
 *
 *     projection * view * model * position
 *
 * In the default floating-point mode, the results are the same on every machine. */
#ifndef XRAST_MATRIX_H
#define XRAST_MATRIX_H

#include <xrast/base.h>

XRAST_BEGIN_DECLS

typedef struct xrast_vec3 {
    float x, y, z;
} xrast_vec3;

/* Row by row, as xrast_bindings_set takes it. The translation is m[3], m[7] and m[11]. */
typedef struct xrast_matrix {
    float m[16];
} xrast_matrix;

XRAST_API xrast_matrix xrast_matrix_identity(void);

/* Does b, and then a. */
XRAST_API xrast_matrix xrast_matrix_multiply(xrast_matrix a, xrast_matrix b);

/* All zeros if there is none. */
XRAST_API xrast_matrix xrast_matrix_inverse(xrast_matrix matrix);

/* A point has a fourth component of 1, and a direction of 0. The result may overwrite the vector. */
XRAST_API void xrast_matrix_apply(const xrast_matrix *matrix, const float vector[4], float result[4]);

/* A model matrix. It scales; then turns about the fixed axes z, x and y, in that order; then moves. */
XRAST_API xrast_matrix xrast_matrix_place(xrast_vec3 position, xrast_vec3 degrees, xrast_vec3 scale);

/* What turns the normals of a model that this matrix places. They need normalising afterwards. */
XRAST_API xrast_matrix xrast_matrix_for_normals(xrast_matrix model);

/* Reflects in the plane through the point. Draw with the state's `mirrored` set. */
XRAST_API xrast_matrix xrast_matrix_mirror(xrast_vec3 point, xrast_vec3 normal);

/* A view matrix, with y as near to straight up as it can be. In view space the camera looks down -z. */
XRAST_API xrast_matrix xrast_matrix_look_at(xrast_vec3 eye, xrast_vec3 target);

/* Projections. The field of view is vertical and in degrees, the aspect is width over height, and the two
 * planes are distances in front of the eye. */
XRAST_API xrast_matrix xrast_matrix_perspective(float fov, float aspect, float near_plane, float far_plane);
XRAST_API xrast_matrix xrast_matrix_orthographic(float half_height, float aspect, float near_plane,
                                                 float far_plane);

/* The same for a target with reversed Z: clip z runs from w (near) to 0 (far). */
XRAST_API xrast_matrix xrast_matrix_perspective_reversed(float fov, float aspect, float near_plane,
                                                         float far_plane);
XRAST_API xrast_matrix xrast_matrix_orthographic_reversed(float half_height, float aspect, float near_plane,
                                                          float far_plane);

XRAST_END_DECLS

#endif
