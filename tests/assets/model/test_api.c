/* Models through the public header. */
#include <xrast/image.h>
#include <xrast/model.h>

#include "support/faults.h"
#include "support/geometry.h"
#include "support/scratch.h"

/* A hand under an arm, which a clip lifts by 4 in 2 seconds; and a wall. All three are the same triangle. */
static const char ARM[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"hand\", \"mesh\": 0, \"translation\": [0, "
    "0, 5]},"
    "{\"name\": \"arm\", \"mesh\": 0, \"children\": [0]}, {\"name\": \"wall\", \"mesh\": 0, \"scale\": [9, "
    "9, 9]}],"
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    "\"animations\": [{\"name\": \"lift\", \"samplers\": [{\"input\": 1, \"output\": 2}],"
    "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 1, \"path\": \"translation\"}}]}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": 3},"
    "{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"SCALAR\", \"count\": 2, \"byteOffset\": 9},"
    "{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": 2, \"byteOffset\": 11}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 17}], \"buffers\": [{\"byteLength\": 17,"
    "\"uri\": \"data:,%00%00%00%01%00%00%00%01%00%00%02%00%00%00%00%04%00\"}]}";

static xr_vec3 top_corner(const xrast_model *model)
{
    const xrast_vec3 max = xrast_model_bounds(model).max;
    return (xr_vec3){max.x, max.y, max.z};
}

static size_t triangles(const xrast_model *model, size_t submesh)
{
    return xrast_mesh_triangle_count(xrast_model_submesh(model, submesh)->mesh);
}

START_TEST(a_part_brings_those_under_it_and_follows_the_pose)
{
    put_file("arm.gltf", ARM);
    xrast_model *model = xrast_model_load("arm.gltf", NULL);
    ck_assert_str_eq(xrast_model_part_name(model, 2), "wall");
    ck_assert_str_eq(xrast_model_clip_name(model, 0), "lift");
    ck_assert(xrast_model_clip_duration(model, 0) == 2 && !xrast_model_part_name(model, 3) &&
              !xrast_model_clip_name(model, 1));
    ck_assert(xrast_model_show_part(model, "arm", NULL) && triangles(model, 0) == 2);
    ASSERT_VEC3(top_corner(model), 0, 1, 5);
    ck_assert(xrast_model_pose(model, 0, 1.5, NULL) && triangles(model, 0) == 2);
    ASSERT_VEC3(top_corner(model), 0, 4, 5);
    ck_assert(xrast_model_show_part(model, "hand", NULL) && triangles(model, 0) == 1);
    ASSERT_VEC3(corner_position(&xrast_model_submesh(model, 0)->data, 0), 0, 3, 5);
    ck_assert(xrast_model_show_part(model, NULL, NULL) && triangles(model, 0) == 3);
    xrast_model_destroy(model);
}
END_TEST

static void put_obj(void)
{
    ck_assert(
        xrast_png_write("t.png", &(xrast_png_desc){.width = 2, .height = 1, .pixels = "rgbargba"}, NULL));
    put_file("m.mtl",
             "newmtl wood\nKd 1 0.5 0\nmap_Kd -s 2 3 -o 4 5 t.png\nnewmtl same\nmap_Kd t.png\nnewmtl plain");
    put_file(
        "m.obj",
        "mtllib m.mtl\nv 0 0 1\nv -1 0 1\nv 0 1 1\nv 0 7 1\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\no table\n"
        "g leg\nf 1 2 3\ng top\nusemtl same\nf 1 2 4\ng leg\nusemtl plain\nf 1 2 3\no chair\ng leg\nf 1 2 "
        "4\n");
}

START_TEST(an_objs_objects_and_groups_are_parts)
{
    put_obj();
    xrast_model *model = xrast_model_load("m.obj", NULL);
    ck_assert_str_eq(xrast_model_part_name(model, 0), "default");
    ck_assert(xrast_model_show_part(model, "leg", NULL));
    ck_assert(triangles(model, 0) == 1 && triangles(model, 1) == 0 && triangles(model, 2) == 1);
    ASSERT_VEC3(top_corner(model), 1, 1, 1);
    ck_assert(xrast_model_bounds(model).min.z == 1);
    ck_assert(xrast_model_show_part(model, "table", NULL) && triangles(model, 1) == 1 &&
              triangles(model, 2) == 1);
    xrast_model_destroy(model);
}
END_TEST

START_TEST(materials_come_with_their_textures)
{
    put_obj();
    xrast_model *model = xrast_model_load("m.obj", NULL);
    ck_assert(xrast_model_submesh_count(model) == 3 && !xrast_model_submesh(model, 3));
    const xrast_model_material *wood = &xrast_model_submesh(model, 0)->material;
    ck_assert_str_eq(wood->name, "wood");
    ck_assert(wood->color[1] == 0.5F && wood->uv_transform[0][2] == 4 && wood->uv_transform[1][1] == 3);
    ck_assert_int_eq(xrast_texture_describe(wood->texture).width, 2);
    ck_assert_ptr_eq(xrast_model_submesh(model, 1)->material.texture, wood->texture);
    ck_assert_int_eq(xrast_texture_describe(xrast_model_submesh(model, 2)->material.texture).width, 1);
    ck_assert_ptr_nonnull(xrast_model_submesh(model, 0)->data.attributes[XRAST_ATTRIBUTE_TANGENT].values);
    xrast_model_destroy(model);
}
END_TEST

static void assert_said(xrast_diagnostics *errors, bool done, const char *id)
{
    ck_assert(!done && xrast_diagnostics_find(errors, id));
    xrast_diagnostics_clear(errors);
}

START_TEST(mistakes_and_nulls_are_errors_that_change_nothing)
{
    xrast_diagnostics *errors = xrast_diagnostics_create();
    xrast_model *cube = xrast_model_primitive("Cube", errors);
    assert_said(errors, xrast_model_primitive("cueb", errors), "unknown-mesh");
    assert_said(errors, xrast_model_show_part(cube, "lid", errors), "unknown-part");
    assert_said(errors, xrast_model_pose(cube, 0, 1, errors), "unknown-clip");
    assert_said(errors, xrast_model_load(NULL, errors), "null-argument");
    assert_said(errors, xrast_model_pose(NULL, 0, 1, errors), "null-argument");
    assert_said(errors, xrast_image_load(NULL, errors), "null-argument");
    assert_said(errors, xrast_png_write("a.png", NULL, errors), "null-argument");
    ck_assert_uint_eq(xrast_mesh_triangle_count(xrast_model_mesh(cube)), 12);
    ck_assert(!xrast_model_mesh(NULL) && xrast_model_submesh_count(NULL) == 0 &&
              xrast_image_width(NULL) == 0);
    ck_assert_uint_gt(
        xrast_compare_pixels(&(xrast_comparison_desc){.expected = xrast_image_pixels(NULL)}).pixel_count, 0);
    xrast_model_destroy(cube);
    xrast_diagnostics_destroy(errors);
}
END_TEST

static bool attempt_part(void *unused, xrast_diagnostics *diagnostics)
{
    (void)unused;
    xrast_model *model = xrast_model_load("m.obj", diagnostics);
    const bool done = model && xrast_model_show_part(model, "top", diagnostics);
    xrast_model_destroy(model);
    return done;
}

START_TEST(survives_each_failed_allocation)
{
    put_obj();
    ck_assert_uint_gt(fail_each_allocation(attempt_part, NULL), 0);
}
END_TEST

const char suite_name[] = "public models";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_part_brings_those_under_it_and_follows_the_pose);
    tcase_add_test(tests, an_objs_objects_and_groups_are_parts);
    tcase_add_test(tests, materials_come_with_their_textures);
    tcase_add_test(tests, mistakes_and_nulls_are_errors_that_change_nothing);
    tcase_add_test(tests, survives_each_failed_allocation);
}
