/* OBJ and MTL files, written out in full. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/trig.h"
#include "support/faults.h"
#include "support/geometry.h"
#include "support/in_task.h"
#include "support/scratch.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
/* For two triangles that share the y axis: one of area 1/2 facing +z, and one of area 1 facing the file's +x.
 */
#define HINGE TRIANGLE "v 0 0 2\n"

static const xrast_mesh_desc *mesh(xr_task *task, const char *text)
{
    const xr_model *model = model_from_text(task, "a.obj", text);
    ck_assert_uint_eq(model->submesh_count, 1);
    return &model->submeshes[0].desc;
}

static void read_text(xr_task *task, void *text)
{
    model_from_text(task, "a.obj", text);
}

static void load_path(xr_task *task, void *path)
{
    xr_model_read(task, path, XR_NOWHERE, NULL, NULL);
}

static const char *const SAME[] = {
    "v 1 2 3\nv 4 2 3\nv 4 5 3\nv 1 5 3\nvt 0.25 0.5\nvn 0.6 0 0.8\nf 1/1/1 2/1/1 3/1/1 4/1/1\n",
    ("\xEF\xBB\xBF# \xFF C:\\\r\no a b\r\nv 1 2 3 1\r\nv\t4 2 3\r\n\r\n  V 4 5 3 # c\r\nv 1 5 3\r\nvt .25 "
     "5e-1 0\r\n"
     "vn 0.6 0 0.8\r\ng\r\nf -4/-1/-1 -3/-1/-1 \\\r\n -2/-1/-1\\ \r\n-1/-1/-1"),
    ("f 1/1/1 2/1/1 3/1/1 4/1/1#c\rv\xC2\xA0+1 2 3\rv 4 2 3\rv 4 5 3\rv 1 5 3\rvt 0.25 0.5\rg a \\\rb\rvn "
     "0.6 0 0.8 \\"),
};

TASK_TEST(mirrors_and_fans_as_unity_does)
{
    static const xr_vec3 CORNERS[] = {{-1, 2, 3}, {-4, 5, 3}, {-4, 2, 3}, {-1, 2, 3}, {-1, 5, 3}, {-4, 5, 3}};
    const xrast_mesh_desc *desc = mesh(task, SAME[_i]);
    ck_assert(desc->vertex_count == 4 && desc->triangle_count == 2);
    for (size_t i = 0; i < XR_COUNT(CORNERS); i++) {
        ASSERT_VEC3(corner_position(desc, i), CORNERS[i].x, CORNERS[i].y, CORNERS[i].z);
        ASSERT_VEC3(corner_normal(desc, i), -0.6, 0, 0.8);
        ASSERT_VEC3(corner_uv(desc, i), 0.25, 0.5, 0);
    }
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

static const struct {
    const char *faces;
    bool smooth;
} SMOOTHINGS[] = {
    {"f 1 2 3\nf 1 3 4", false},
    {"s 1\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nusemtl b\nf 1/2 3/2 4/2", true},
    {"s 1\nf 1 2 3\ns 2\ns 1\nf 1 3 4", true},
    {"s 1\nf 1 2 3\ns 2\nf 1 3 4", false},
    {"s off\nf 1 2 3\nf 1 3 4", false},
    {"s 0\nf 1 2 3\nf 1 3 4", false},
};

TASK_TEST(makes_missing_normals_by_area_within_a_group)
{
    const xr_model *model = model_from_text(task, "a.obj", xr_format(task, HINGE "%s", SMOOTHINGS[_i].faces));
    const double x = SMOOTHINGS[_i].smooth ? -2 / sqrt(5) : 0;
    ASSERT_VEC3(corner_normal(&model->submeshes[0].desc, 0), x, 0, sqrt(1 - x * x));
    ASSERT_VEC3(corner_normal(&model->submeshes[0].desc, 2), 0, 0, 1);
}

/* A prism's sides turn by 360 / sides degrees, and meet its cap at a right angle. */
TASK_TEST(without_groups_edges_over_80_degrees_are_hard)
{
    const int sides = _i;
    const double step = 2 * XR_PI / sides;
    xr_text text = {0};
    for (int i = 0; i < 2 * sides; i++) {
        const int column = i / 2;
        xr_text_format(task, &text, "v %.9f %.9f %d\n", cos(column * step), sin(column * step), i % 2);
    }
    for (int i = 0; i < 2 * sides; i += 2) {
        xr_text_format(task, &text, "f %d %d %d %d\n", i + 1, (i + 2) % (2 * sides) + 1,
                       (i + 2) % (2 * sides) + 2, i + 2);
    }
    for (int i = 0; i < sides; i++) {
        xr_text_format(task, &text, "%s %d", i == 0 ? "f" : "", 2 * i + 2);
    }
    const xrast_mesh_desc *desc = mesh(task, text.items);
    /* The first corner is on both triangles of its own side, and on one of the side before. */
    const xr_vec3 smooth =
        xr_vec3_normalize((xr_vec3){-3 * cos(step / 2), sin(step / 2), 0}, (xr_vec3){0, 0, 0});
    const xr_vec3 normal = sides >= 5 ? smooth : (xr_vec3){-cos(step / 2), sin(step / 2), 0};
    ASSERT_VEC3(corner_normal(desc, 0), normal.x, normal.y, 0);
    ASSERT_VEC3(corner_normal(desc, 6 * (size_t)sides), 0, 0, 1);
    ck_assert_uint_eq(desc->vertex_count, (size_t)sides * (sides >= 5 ? 3 : 5));
}

TASK_TEST(a_group_has_its_own_submeshes_and_follows_the_import_settings)
{
    put_file("m.obj", "v 1 0 0\nv 0 1 0\nv 0 0 0\nvn 1 0 0\no thing\nusemtl a\nf 1 2 3\ng lid\nusemtl b\n"
                      "f 1//1 2//1 3//1\nusemtl a\nf 3 2 1\n");
    const xr_model_import import = {.scale = 2, .calculate_normals = true, .groups_only = true};
    const xr_model *model = xr_model_read(task, "m.obj", XR_NOWHERE, NULL, &import);
    ck_assert(model->part_count == 2 && model->parts[1].has_mesh && model->parts[1].parent == XR_NO_PARENT);
    ck_assert_uint_eq(xr_model_part_mesh(task, model, 0, NULL)->submesh_count, 1);
    const xr_model *lid = xr_model_part_mesh(task, model, 1, NULL);
    ck_assert_str_eq(lid->submeshes[0].material->name, "b");
    ck_assert_uint_eq(lid->submeshes[1].desc.triangle_count, 1);
    ASSERT_VEC3(corner_position(&lid->submeshes[0].desc, 0), -2, 0, 0);
    ASSERT_VEC3(corner_normal(&lid->submeshes[0].desc, 0), 0, 0, 1);
}

TASK_TEST(reads_vertex_colours)
{
    const xrast_mesh_desc *desc = mesh(task, "v 0 0 0\nv 1 0 0 0.5 0.25 1 0.5\nv 0 1 0\nf 1 2 3");
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_COLOR, 0), 1, 1, 1);
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_COLOR, 1), 1, 1, 1);
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_COLOR, 2), 0.5, 0.25, 1);
    ck_assert(corner_values(desc, XRAST_ATTRIBUTE_COLOR, 2)[3] == 0.5);
    desc = mesh(task, "v 0 0 0 255 51 0\nv 1 0 0 0 0 1\nv 0 1 0 0 0 0\nf 1 2 3");
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_COLOR, 0), 1, 0.2, 0);
    ck_assert(corner_values(desc, XRAST_ATTRIBUTE_COLOR, 0)[3] == 1);
    ck_assert(model_from_text(task, "a.obj", "v 0 0 0 1 0 0\nf 1 1 1")->submeshes->material->vertex_colors ==
              XR_COLORS_SRGB);
    ck_assert_ptr_null(mesh(task, TRIANGLE "f 1 2 3")->attributes[XRAST_ATTRIBUTE_COLOR].values);
}

TASK_TEST(lines_and_points_are_unlit_submeshes_of_their_own)
{
    const xr_model *model = model_from_text(task, "a.obj", HINGE "l 4 1 2\nf 1 2 3\np 3 -1\nl 2 4");
    const xr_submesh *lines = &model->submeshes[0], *points = &model->submeshes[2];
    ck_assert(model->submesh_count == 3 && lines->material->unlit && !model->submeshes[1].material->unlit);
    ck_assert(lines->desc.topology == XRAST_TOPOLOGY_LINES && lines->desc.index_count == 6);
    ck_assert(memcmp(lines->desc.indices, (const uint32_t[]){0, 1, 1, 2, 2, 0}, 6 * sizeof(uint32_t)) == 0);
    ASSERT_VEC3(xr_mesh_bounds(&lines->desc).min, -1, 0, 0);
    ck_assert(points->desc.topology == XRAST_TOPOLOGY_POINTS && points->desc.index_count == 2);
    ASSERT_VEC3(xr_mesh_bounds(&points->desc).max, 0, 1, 2);
}

/* The outline, laid in the plane across `axis` and begun at corner `first`, must be covered exactly once. */
static void check_cover(xr_task *task, const int (*outline)[2], int count, int axis, int first)
{
    xr_text text = {0};
    double area = 0;
    for (int i = 0; i < count; i++) {
        const int *point = outline[(first + i) % count], *next = outline[(first + i + 1) % count];
        area += (point[0] * next[1] - next[0] * point[1]) / 2.0;
        const int place[] = {point[0], point[1], 0, point[0], point[1]};
        xr_text_format(task, &text, "v %d %d %d\n", place[axis], place[axis + 1], place[axis + 2]);
    }
    for (int i = 0; i < count; i++) {
        xr_text_format(task, &text, "%s %d", i == 0 ? "f" : "", i + 1);
    }
    const xrast_mesh_desc *desc = mesh(task, text.items);
    double covered = 0;
    for (size_t i = 0; i < desc->triangle_count; i++) {
        covered += xr_vec3_length(triangle_area(desc, i));
    }
    ck_assert_uint_eq(desc->triangle_count, (size_t)count - 2);
    ck_assert_double_eq_tol(covered, fabs(area), 1e-6);
}

TASK_TEST(splits_concave_faces)
{
    static const int DART[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    static const int CLOCKWISE_U[][2] = {{0, 0}, {0, 1}, {0, 3}, {1, 3}, {1, 1},
                                         {2, 1}, {2, 3}, {3, 3}, {3, 0}, {2, 0}};
    static const int KEYHOLE[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                     {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    static const int STUTTERING_L[][2] = {{0, 0}, {0, 0}, {4, 0}, {4, 1}, {4, 1},
                                          {1, 1}, {1, 1}, {1, 4}, {0, 4}, {0, 0}};
    for (int first = 0; first < 10; first++) {
        check_cover(task, DART, XR_COUNT(DART), _i, first);
        check_cover(task, CLOCKWISE_U, XR_COUNT(CLOCKWISE_U), _i, first);
        check_cover(task, KEYHOLE, XR_COUNT(KEYHOLE), _i, first);
        check_cover(task, STUTTERING_L, XR_COUNT(STUTTERING_L), _i, first);
    }
}

TASK_TEST(splits_jagged_faces)
{
    enum { COLUMNS = 30 };
    uint32_t random = 1;
    for (int round = 0; round < 100; round++) {
        int outline[2 * COLUMNS][2];
        for (int i = 0; i < 2 * COLUMNS; i++) {
            random = random * 1664525 + 1013904223;
            outline[i][0] = i < COLUMNS ? i : 2 * COLUMNS - 1 - i;
            outline[i][1] = (i < COLUMNS ? -1 : 1) * (int)(1 + (random >> 30));
        }
        check_cover(task, (const int(*)[2])outline, 2 * COLUMNS, round % 3, round);
    }
}

TASK_TEST(faces_that_cross_themselves_or_have_no_area_still_give_triangles)
{
    ck_assert_uint_eq(
        mesh(task, "v 0 0 0\nv 4 3 0\nv 4 0 0\nv 0 1 0\nv 2 -2 0\nf 1 2 3 4 5 2 4")->triangle_count, 5);
    ASSERT_VEC3(corner_normal(mesh(task, "v 1 1 1\nf 1 1 1 1"), 0), 0, 0, 1);
}

static void put_textured_model(void)
{
    put_file("my model/wood grain.PNG", "");
    put_file("my model/textures/far.png", "");
    put_file("my model/first lib.mtl", "newmtl Material #25\r\n\tKd 0.5 0.25 1\r\nNs 9\nd -halo 0.5\nTr 0\n"
                                       "map_Kd -s 2 3 1 -o 0.5 -clamp on -bm 1 Wood Grain.png # old\n");
    put_file("my model/second.mtl", "newmtl maya\nKd 0 0 0\nTr 0.25\nmap_Kd \"C:\\Users\\me\\far.png\"\n"
                                    "newmtl grey\nKd 0.5\nKd spectral a.rfl\nmap_Kd gone.png\n");
    put_file("my model/a.OBJ",
             "mtllib first lib.mtl .\\second.mtl\nmtllib first lib.mtl\n" HINGE
             "usemtl unused\nusemtl maya\nf 1 2 3\nusemtl Material #25 \nf 1 3 4\nusemtl maya\n"
             "f 2 3 4\nusemtl grey\nf 1 2 3\nusemtl typo\nf 1 2 3\n");
}

TASK_TEST(each_material_is_a_submesh)
{
    put_textured_model();
    xr_model_paths paths = {0};
    const xr_model *model = xr_model_read(task, "my model/a.OBJ", XR_NOWHERE, &paths, NULL);
    ck_assert(model->submesh_count == 4 && paths.read.count == 3);
    ck_assert(model->submeshes[0].desc.triangle_count == 2 && model->submeshes[1].desc.triangle_count == 1);
    ASSERT_VEC3(xr_mesh_bounds(&model->submeshes[1].desc).min, 0, 0, 0);
    ASSERT_VEC3(model->bounds.min, -1, 0, 0);

    const xr_model_material *maya = model->submeshes[0].material;
    ck_assert(maya->color[0] == 1 && maya->color[3] == 0.75 && maya->alpha_mode == XRAST_ALPHA_BLEND);
    ck_assert_str_eq(maya->texture->path, "my model/./textures/far.png");

    const xr_model_material *wood = model->submeshes[1].material;
    ck_assert_str_eq(wood->name, "Material #25");
    ck_assert(wood->color[1] == 0.25 && wood->color[3] == 0.5 &&
              wood->texture->sampler.wrap == XRAST_WRAP_CLAMP);
    ck_assert(wood->texture->scale[1] == 3 && wood->texture->offset[0] == 0.5 &&
              wood->texture->offset[1] == 0);
    ck_assert_str_eq(wood->texture->path, "my model/wood grain.PNG");

    const xr_model_material *grey = model->submeshes[2].material;
    ck_assert(grey->color[2] == 0.5 && !grey->texture && grey->alpha_mode == XRAST_ALPHA_OPAQUE);
    ck_assert_uint_eq(xrast_diagnostics_find(task->diagnostics, "missing-texture")->line, 8);
    ck_assert_uint_eq(xrast_diagnostics_find(task->diagnostics, "missing-material")->line, 16);
}

static const struct {
    const char *text, *id;
} WARNINGS[] = {
    {"mtllib gone.mtl\nusemtl a\n" TRIANGLE "f 1 2 3", "missing-mtl"},
    {TRIANGLE "ff 1 2 3\nf 1 2 3", "unknown-statement"},
    {TRIANGLE "curv 0 1 1 2\nf 1 2 3", "unsupported-feature"},
    {TRIANGLE, "empty-model"},
    {"", "empty-model"},
};

TASK_TEST(says_what_it_leaves_out)
{
    read_text(task, (void *)WARNINGS[_i].text);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 1);
    ck_assert_str_eq(xrast_diagnostics_get(task->diagnostics, 0)->id, WARNINGS[_i].id);
}

static const struct {
    const char *text, *id, *part;
} MISTAKES[] = {
    {"v 0,5 1,0 2,0", "bad-number", "decimal commas"},
    {"v 0.5, 1.0, 2.0", "bad-number", "spaces, not commas"},
    {"v 1 nan 2", "bad-number", "1:5: error: expected a number"},
    {"v 1 2 -1.#IND00", "bad-number", "finite"},
    {"v 1 2 1e999", "bad-number", "finite"},
    {"v 1 2 \xE2\x88\x92.5", "bad-number", "minus sign"},
    {"v 1 2\nv 1 2 3", "bad-number", "'v' needs 3 numbers, but has 2"},
    {TRIANGLE "f 0 1 2", "bad-index", "counts from 1"},
    {TRIANGLE "f 1 2 4", "bad-index", "4:7: error: this index is past the last of the file's 3 'v' lines"},
    {TRIANGLE "f 1 2 99999999999999999999", "bad-index", "past the last"},
    {TRIANGLE "f 1//1 2//1 3//1", "bad-index", "0 'vn' lines"},
    {TRIANGLE "f -1 -2 -4", "bad-index", "only 3 so far"},
    {TRIANGLE "f 1 2", "obj-syntax", "this has 2"},
    {TRIANGLE "l 1", "obj-syntax", "needs 2 vertices"},
    {TRIANGLE "f 1 2 3.0", "obj-syntax", "whole numbers"},
    {TRIANGLE "f 1 2 /3", "obj-syntax", "whole numbers"},
    {"1 v 0 0 0\n2 v 1 0 0", "pasted-line-numbers", "1:1:"},
    {"solid cube", "obj-syntax", "no faces"},
    {"version https://git-lfs.github.com/spec/v1", "unsupported-format", "git lfs pull"},
    {"\n<!DOCTYPE html>", "unsupported-format", "web page"},
};

START_TEST(names_each_mistake)
{
    assert_task_fails(read_text, (void *)MISTAKES[_i].text, MISTAKES[_i].id, MISTAKES[_i].part);
}
END_TEST

START_TEST(other_formats_get_advice)
{
    ck_assert(xr_is_model_path("a.FBX") && xr_is_model_path("a.glb") && !xr_is_model_path("a.shader"));
    assert_task_fails(load_path, (char[]){"hero.dae"}, "unsupported-format", "File > Export > glTF 2.0");
    assert_task_fails(load_path, (char[]){"hero.txt"}, "unsupported-format", ".obj, .gltf, .glb or .fbx");
    assert_task_fails(load_path, (char[]){"gone.obj"}, "cannot-read", "gone.obj");
}
END_TEST

START_TEST(survives_each_failed_allocation)
{
    put_textured_model();
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){load_path, (char[]){"my model/a.OBJ"}}),
                      0);
}
END_TEST

static const char *const LIBRARY_LISTS[] = {"a b.mtl c.mtl", "A B.MTL  C.MTL", "a b.mtl\tc.mtl"};

TASK_TEST(one_line_may_name_several_libraries)
{
    put_file("a b.mtl", "newmtl red\nKd 1 0 0\n");
    put_file("c.mtl", "newmtl grey\nKd 0.5\n");
    const xr_model *model =
        model_from_text(task, "a.obj",
                        xr_format(task, "mtllib %s\n" TRIANGLE "usemtl red\nf 1 2 3\nusemtl grey\nf 1 2 3\n",
                                  LIBRARY_LISTS[_i]));
    ck_assert(model->submeshes[0].material->color[1] == 0 && model->submeshes[1].material->color[1] == 0.5);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

const char suite_name[] = "obj";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, mirrors_and_fans_as_unity_does, 0, XR_COUNT(SAME));
    tcase_add_loop_test(tests, makes_missing_normals_by_area_within_a_group, 0, XR_COUNT(SMOOTHINGS));
    tcase_add_loop_test(tests, without_groups_edges_over_80_degrees_are_hard, 3, 9);
    tcase_add_test(tests, a_group_has_its_own_submeshes_and_follows_the_import_settings);
    tcase_add_test(tests, reads_vertex_colours);
    tcase_add_test(tests, lines_and_points_are_unlit_submeshes_of_their_own);
    tcase_add_loop_test(tests, splits_concave_faces, 0, 3);
    tcase_add_test(tests, splits_jagged_faces);
    tcase_add_test(tests, faces_that_cross_themselves_or_have_no_area_still_give_triangles);
    tcase_add_test(tests, each_material_is_a_submesh);
    tcase_add_loop_test(tests, says_what_it_leaves_out, 0, XR_COUNT(WARNINGS));
    tcase_add_loop_test(tests, names_each_mistake, 0, XR_COUNT(MISTAKES));
    tcase_add_test(tests, other_formats_get_advice);
    tcase_add_test(tests, survives_each_failed_allocation);
    tcase_add_loop_test(tests, one_line_may_name_several_libraries, 0, XR_COUNT(LIBRARY_LISTS));
}
