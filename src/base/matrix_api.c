/* The public matrices, which are floats. Each is worked out in double and rounded once. */
#include <string.h>
#include <xrast/matrix.h>

#include "base/matrix.h"

static xr_vec3 wide_vector(xrast_vec3 v)
{
    return (xr_vec3){v.x, v.y, v.z};
}

static xr_mat4 widened(xrast_matrix matrix)
{
    xr_mat4 wide;
    for (int i = 0; i < 16; i++) {
        wide.m[i / 4][i % 4] = matrix.m[i];
    }
    return wide;
}

static xrast_matrix rounded(xr_mat4 wide)
{
    xrast_matrix matrix;
    for (int i = 0; i < 16; i++) {
        matrix.m[i] = (float)wide.m[i / 4][i % 4];
    }
    return matrix;
}

xrast_matrix xrast_matrix_identity(void)
{
    return rounded(XR_MAT4_IDENTITY);
}

xrast_matrix xrast_matrix_multiply(xrast_matrix a, xrast_matrix b)
{
    const xr_mat4 left = widened(a), right = widened(b);
    return rounded(xr_mat4_multiply(&left, &right));
}

xrast_matrix xrast_matrix_inverse(xrast_matrix matrix)
{
    const xr_mat4 wide = widened(matrix);
    return rounded(xr_mat4_inverse(&wide));
}

/* Shaders written in C call this for each vertex, so it stays in floats. The result may be the vector
 * itself. */
void xrast_matrix_apply(const xrast_matrix *matrix, const float vector[4], float result[4])
{
    float product[4];
    for (size_t i = 0; i < 4; i++) {
        const float *row = matrix->m + 4 * i;
        product[i] = row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2] + row[3] * vector[3];
    }
    memcpy(result, product, sizeof product);
}

xrast_matrix xrast_matrix_place(xrast_vec3 position, xrast_vec3 degrees, xrast_vec3 scale)
{
    const xr_mat4 rotation = xr_mat4_from_euler(wide_vector(degrees));
    return rounded(xr_mat4_trs(wide_vector(position), &rotation, wide_vector(scale)));
}

xrast_matrix xrast_matrix_for_normals(xrast_matrix model)
{
    const xr_mat4 wide = widened(model);
    return rounded(xr_affine_normal_matrix(&wide));
}

/* A point p goes to p - 2 * dot(p - point, n) * n, for the unit normal n. */
xrast_matrix xrast_matrix_mirror(xrast_vec3 point, xrast_vec3 normal)
{
    const xr_vec3 n = xr_vec3_normalize(wide_vector(normal), (xr_vec3){0, 0, 0});
    const double plane[] = {n.x, n.y, n.z, -xr_vec3_dot(n, wide_vector(point))};
    xr_mat4 mirror = XR_MAT4_IDENTITY;
    for (int i = 0; i < 12; i++) {
        mirror.m[i / 4][i % 4] -= 2 * plane[i / 4] * plane[i % 4];
    }
    return rounded(mirror);
}

xrast_matrix xrast_matrix_look_at(xrast_vec3 eye, xrast_vec3 target)
{
    const xr_mat4 rotation = xr_mat4_look(xr_vec3_subtract(wide_vector(target), wide_vector(eye)));
    const xr_mat4 to_world = xr_mat4_trs(wide_vector(eye), &rotation, (xr_vec3){1, 1, 1});
    return rounded(xr_mat4_view(&to_world));
}

xrast_matrix xrast_matrix_perspective(float fov, float aspect, float near_plane, float far_plane)
{
    return rounded(xr_mat4_perspective(fov, aspect, near_plane, far_plane));
}

xrast_matrix xrast_matrix_orthographic(float half_height, float aspect, float near_plane, float far_plane)
{
    return rounded(xr_mat4_orthographic(half_height, aspect, near_plane, far_plane));
}

xrast_matrix xrast_matrix_perspective_reversed(float fov, float aspect, float near_plane, float far_plane)
{
    const xr_mat4 projection = xr_mat4_perspective(fov, aspect, near_plane, far_plane);
    return rounded(xr_mat4_reverse_z(&projection));
}

xrast_matrix xrast_matrix_orthographic_reversed(float half_height, float aspect, float near_plane,
                                                float far_plane)
{
    const xr_mat4 projection = xr_mat4_orthographic(half_height, aspect, near_plane, far_plane);
    return rounded(xr_mat4_reverse_z(&projection));
}
