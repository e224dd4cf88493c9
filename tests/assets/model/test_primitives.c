/* The primitives, and what is worked out from any mesh. */
#include <math.h>

#include "support/geometry.h"
#include "support/in_task.h"

enum { CUBE, SPHERE, CAPSULE, CYLINDER, PLANE, QUAD };

static const struct {
    const char *name;
    size_t vertices, triangles;
    xr_vec3 extent;
    double volume; /* Of the smooth solid. */
} SHAPES[] = {
    {"cube", 24, 12, {0.5, 0.5, 0.5}, 1},
    {"Sphere", 515, 768, {0.5, 0.5, 0.5}, M_PI / 6},
    {"capsule", 550, 832, {0.5, 1, 0.5}, 5 * M_PI / 12},
    {"CYLINDER", 88, 80, {0.5, 1, 0.5}, M_PI / 2},
    {"plane", 121, 200, {5, 0, 5}, 0},
    {"quad", 4, 2, {0.5, 0.5, 0}, 0},
};

static const xrast_mesh_desc *primitive(xr_task *task, const char *name)
{
    return &xr_model_primitive(task, name)->submeshes[0].desc;
}

TASK_TEST(has_its_size_and_faces_outward)
{
    const xr_model *model = xr_model_primitive(task, SHAPES[_i].name);
    const xrast_mesh_desc *desc = &model->submeshes[0].desc;
    const xr_vec3 extent = SHAPES[_i].extent;
    ck_assert_uint_eq(desc->vertex_count, SHAPES[_i].vertices);
    ck_assert_uint_eq(desc->triangle_count, SHAPES[_i].triangles);
    ASSERT_VEC3(model->bounds.max, extent.x, extent.y, extent.z);
    ASSERT_VEC3(model->bounds.min, -extent.x, -extent.y, -extent.z);
    double volume = 0;
    for (size_t corner = 0; corner < 3 * desc->triangle_count; corner++) {
        const xr_vec3 area = triangle_area(desc, corner / 3);
        ck_assert(xr_vec3_dot(area, corner_normal(desc, corner)) > 0.95 * xr_vec3_length(area));
        volume += xr_vec3_dot(area, corner_position(desc, corner)) / 9;
    }
    ck_assert(volume <= SHAPES[_i].volume + 1e-9 && volume >= 0.97 * SHAPES[_i].volume);
}

static xr_vec3 cube_uv(xr_vec3 p, xr_vec3 n)
{
    if (n.x != 0) {
        return (xr_vec3){0.5 + n.x * p.z, 0.5 + p.y, 0};
    }
    return (xr_vec3){0.5 - p.x, n.z != 0 ? 0.5 + n.z * p.y : 0.5 - n.y * p.z, 0};
}

/* Unity's layouts, as functions of a point and its normal. */
static xr_vec3 expected_uv(int shape, xr_vec3 p, xr_vec3 n)
{
    const double degrees = atan2(p.z, p.x) * 180 / M_PI;
    switch (shape) {
    case CUBE: return cube_uv(p, n);
    case SPHERE: return (xr_vec3){(degrees + 180) / 360, 0.5 + asin(n.y) / M_PI, 0};
    case CAPSULE: return (xr_vec3){degrees / 360, (p.y + 1) / 2, 0};
    case CYLINDER:
        return n.y == 0 ? (xr_vec3){degrees / 180, (p.y + 1) / 2, 0}
                        : (xr_vec3){0.5 + p.x, 0.5 + n.y * p.z, 0};
    case PLANE: return (xr_vec3){0.5 - p.x / 10, 0.5 - p.z / 10, 0};
    default: return (xr_vec3){0.5 + p.x, 0.5 + p.y, 0};
    }
}

TASK_TEST(has_unitys_uvs)
{
    const xrast_mesh_desc *desc = primitive(task, SHAPES[_i].name);
    for (size_t corner = 0; corner < 3 * desc->triangle_count; corner++) {
        const xr_vec3 p = corner_position(desc, corner);
        xr_vec3 error =
            xr_vec3_subtract(corner_uv(desc, corner), expected_uv(_i, p, corner_normal(desc, corner)));
        if (_i == SPHERE || _i == CAPSULE || _i == CYLINDER) {
            error.x = p.x == 0 && p.z == 0 ? 0 : remainder(error.x, 1);
        }
        ASSERT_VEC3(error, 0, 0, 0);
    }
}

TASK_TEST(other_names_are_not_primitives)
{
    ck_assert_ptr_null(xr_model_primitive(task, "teapot"));
}

TASK_TEST(tangents_follow_u)
{
    const xrast_mesh_desc quad = xr_mesh_with_tangents(task, primitive(task, "quad"));
    ASSERT_VEC3(corner_normal(&quad, 4), 0, 0, -1);
    ASSERT_VEC3(corner_vector(&quad, XRAST_ATTRIBUTE_TANGENT, 4), 1, 0, 0);
    ck_assert(corner_values(&quad, XRAST_ATTRIBUTE_TANGENT, 4)[3] == -1);

    const xrast_mesh_desc cylinder = xr_mesh_with_tangents(task, primitive(task, "cylinder"));
    for (size_t corner = 0; corner < 120; corner++) {
        const xr_vec3 normal = corner_normal(&cylinder, corner);
        ASSERT_VEC3(corner_vector(&cylinder, XRAST_ATTRIBUTE_TANGENT, corner), -normal.z, 0, normal.x);
    }
}

TASK_TEST(tangents_cope_with_mirrored_collapsed_and_missing_uvs)
{
    static const float POSITIONS[] = {0, 0, 0, 1, 1, 0}, MIRRORED[] = {1, 0, 1, 1, 0, 0}, COLLAPSED[6] = {0};
    xrast_mesh_desc desc = {.vertex_count = 3, .triangle_count = 1, .attributes = {{POSITIONS, 2}}};
    ck_assert_ptr_null(xr_mesh_with_tangents(task, &desc).attributes[XRAST_ATTRIBUTE_TANGENT].values);

    desc.attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){MIRRORED, 2};
    const xrast_mesh_desc mirrored = xr_mesh_with_tangents(task, &desc);
    ASSERT_VEC3(corner_vector(&mirrored, XRAST_ATTRIBUTE_TANGENT, 0), -1, 0, 0);
    ck_assert(corner_values(&mirrored, XRAST_ATTRIBUTE_TANGENT, 0)[3] == 1);

    desc.attributes[XRAST_ATTRIBUTE_TEXCOORD0].values = COLLAPSED;
    const xrast_mesh_desc collapsed = xr_mesh_with_tangents(task, &desc);
    ASSERT_VEC3(corner_vector(&collapsed, XRAST_ATTRIBUTE_TANGENT, 0), 1, 0, 0);
}

TASK_TEST(what_is_not_finite_spoils_nothing_else)
{
    static const float POSITIONS[] = {NAN, 0, 0, 1, 1, 2, 1, 3, 2, 4, 1, 2, 0, INFINITY, 0};
    static const uint32_t INDICES[] = {1, 2, 3, 0, 1, 4};
    const xrast_mesh_desc desc = {
        .vertex_count = 5,
        .attributes = {{POSITIONS, 3}, [XRAST_ATTRIBUTE_TEXCOORD0] = {POSITIONS, 3}},
        .triangle_count = 2,
        .indices = INDICES};
    ASSERT_VEC3(xr_mesh_bounds(&desc).min, 1, 1, 2);
    ASSERT_VEC3(xr_mesh_bounds(&desc).max, 4, 3, 2);
    const xrast_mesh_desc shaded = xr_mesh_with_tangents(task, &desc);
    ASSERT_VEC3(corner_vector(&shaded, XRAST_ATTRIBUTE_TANGENT, 0), 1, 0, 0);
    ASSERT_VEC3(xr_mesh_bounds(&(xrast_mesh_desc){0}).max, 0, 0, 0);
}

const char suite_name[] = "primitives";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, has_its_size_and_faces_outward, 0, XR_COUNT(SHAPES));
    tcase_add_loop_test(tests, has_unitys_uvs, 0, XR_COUNT(SHAPES));
    tcase_add_test(tests, other_names_are_not_primitives);
    tcase_add_test(tests, tangents_follow_u);
    tcase_add_test(tests, tangents_cope_with_mirrored_collapsed_and_missing_uvs);
    tcase_add_test(tests, what_is_not_finite_spoils_nothing_else);
}
