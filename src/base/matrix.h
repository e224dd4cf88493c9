/* Vectors, rotations and 4x4 matrices in double. Matrices multiply column vectors, as in Unity. */
#ifndef XR_BASE_MATRIX_H
#define XR_BASE_MATRIX_H

#include <stdbool.h>

typedef struct xr_vec3 {
    double x, y, z;
} xr_vec3;

typedef struct xr_quat {
    double x, y, z, w;
} xr_quat;

typedef struct xr_mat4 {
    double m[4][4]; /* [row][column]: the translation is m[0..2][3]. */
} xr_mat4;

/* A box along the axes. */
typedef struct xr_bounds {
    xr_vec3 min, max;
} xr_bounds;

#define XR_QUAT_IDENTITY ((xr_quat){0, 0, 0, 1})
#define XR_MAT4_IDENTITY ((xr_mat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}})

static inline xr_vec3 xr_vec3_load(const float *values)
{
    return (xr_vec3){values[0], values[1], values[2]};
}

static inline void xr_vec3_store(float *values, xr_vec3 v)
{
    values[0] = (float)v.x;
    values[1] = (float)v.y;
    values[2] = (float)v.z;
}

static inline xr_vec3 xr_vec3_add(xr_vec3 a, xr_vec3 b)
{
    return (xr_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline xr_vec3 xr_vec3_subtract(xr_vec3 a, xr_vec3 b)
{
    return (xr_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline xr_vec3 xr_vec3_scale(xr_vec3 v, double factor)
{
    return (xr_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double xr_vec3_dot(xr_vec3 a, xr_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline xr_vec3 xr_vec3_cross(xr_vec3 a, xr_vec3 b)
{
    return (xr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double xr_vec3_length(xr_vec3 v);

/* `fallback` if the length is 0 or not finite. */
xr_vec3 xr_vec3_normalize(xr_vec3 v, xr_vec3 fallback);

xr_vec3 xr_bounds_center(xr_bounds bounds);
double xr_bounds_longest_side(xr_bounds bounds);

/* Bits 0, 1 and 2 of the index choose the larger x, y and z. */
xr_vec3 xr_bounds_corner(xr_bounds bounds, int index);

static inline xr_bounds xr_bounds_union(xr_bounds a, xr_bounds b)
{
    return (xr_bounds){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y,
                        a.min.z < b.min.z ? a.min.z : b.min.z},
                       {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y,
                        a.max.z > b.max.z ? a.max.z : b.max.z}};
}

/* The identity if the length is 0 or not finite. */
xr_quat xr_quat_normalize(xr_quat q);

/* Turns by b, and then by a. */
xr_quat xr_quat_multiply(xr_quat a, xr_quat b);

/* By the shorter arc, at constant speed. */
xr_quat xr_quat_slerp(xr_quat from, xr_quat to, double t);

/* Of a transform, columns 0 to 2 are its right, up and forward axes, and column 3 is its position. */
static inline xr_vec3 xr_mat4_column(const xr_mat4 *matrix, int index)
{
    return (xr_vec3){matrix->m[0][index], matrix->m[1][index], matrix->m[2][index]};
}

/* Rotations. Euler degrees turn about the fixed axes z, then x, then y, and are exact at multiples of 90. */
xr_mat4 xr_mat4_from_euler(xr_vec3 degrees);
xr_mat4 xr_mat4_from_quat(xr_quat rotation);

/* Turns +z to `forward`, with +y as near to straight up as it can be. Looking straight up or down keeps +x;
 * a zero vector gives the identity. */
xr_mat4 xr_mat4_look(xr_vec3 forward);

/* Scales, then rotates, then translates. */
xr_mat4 xr_mat4_trs(xr_vec3 translation, const xr_mat4 *rotation, xr_vec3 scale);

xr_mat4 xr_mat4_multiply(const xr_mat4 *a, const xr_mat4 *b);
xr_mat4 xr_mat4_transpose(const xr_mat4 *matrix);
double xr_mat4_determinant(const xr_mat4 *matrix);

/* A singular matrix gives all zeros, as in Unity. */
xr_mat4 xr_mat4_inverse(const xr_mat4 *matrix);

/* From the world to the view space of a camera at `to_world`, which looks down -z. */
xr_mat4 xr_mat4_view(const xr_mat4 *to_world);

/* OpenGL's projections, from view space to clip space. The field of view is vertical, in degrees. */
xr_mat4 xr_mat4_perspective(double fov, double aspect, double near_plane, double far_plane);
xr_mat4 xr_mat4_orthographic(double half_height, double aspect, double near_plane, double far_plane);

/* The same projection with clip z from w (near) to 0 (far). */
xr_mat4 xr_mat4_reverse_z(const xr_mat4 *projection);

/* Cheaper forms for matrices whose last row is (0, 0, 0, 1). */
xr_mat4 xr_affine_multiply(const xr_mat4 *a, const xr_mat4 *b);
xr_mat4 xr_affine_inverse(const xr_mat4 *matrix);
double xr_affine_determinant(const xr_mat4 *matrix);
xr_vec3 xr_affine_point(const xr_mat4 *matrix, xr_vec3 point);
xr_vec3 xr_affine_direction(const xr_mat4 *matrix, xr_vec3 direction);

/* The box along the axes that holds the transformed one. */
xr_bounds xr_affine_bounds(const xr_mat4 *matrix, xr_bounds bounds);

/* What turns normals: the inverse transpose times a positive factor. It exists for a flattening matrix too.
 */
xr_mat4 xr_affine_normal_matrix(const xr_mat4 *matrix);

#endif
