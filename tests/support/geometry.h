/* Assertions about vectors and meshes. */
#ifndef XR_TESTS_GEOMETRY_H
#define XR_TESTS_GEOMETRY_H

#include "assets/model/model.h"
#include "support/suite.h"

/* To the precision of floats near 1. */
#define ASSERT_VEC3(actual, ...)                                                                      \
    do {                                                                                              \
        const xr_vec3 got = (actual), wanted = {__VA_ARGS__};                                         \
        ck_assert_msg(xr_vec3_length(xr_vec3_subtract(got, wanted)) < 1e-5,                           \
                      "%s is (%g, %g, %g), not (%g, %g, %g)", #actual, got.x, got.y, got.z, wanted.x, \
                      wanted.y, wanted.z);                                                            \
    } while (0)

/* An attribute at the nth entry of the mesh's indices. The vector's missing components are 0. */
const float *corner_values(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t corner);
xr_vec3 corner_vector(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t corner);
xr_vec3 corner_position(const xrast_mesh_desc *desc, size_t corner);
xr_vec3 corner_normal(const xrast_mesh_desc *desc, size_t corner);
xr_vec3 corner_uv(const xrast_mesh_desc *desc, size_t corner);

/* Points out of the triangle's front, and is as long as its area. */
xr_vec3 triangle_area(const xrast_mesh_desc *desc, size_t triangle);

/* The model in `text`, as if it were in a file of that name. */
const xr_model *model_from_text(xr_task *task, const char *path, const char *text);

#endif
