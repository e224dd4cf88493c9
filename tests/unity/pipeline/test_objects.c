/* Where objects are drawn, with which materials, and in what order. */
#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

#define OBJECTS(list) "{" STAGE PAINTED "'objects': [" list "]}"
#define RED_QUAD "'mesh': 'quad', 'material': 'r', "

/* One pixel to the right of the origin and above it, facing the camera. */
#define CHIP                                                                                               \
    "'meshes': {'chip': {'positions': [[1, 0, 0], [1, 1, 0], [2, 1, 0], [2, 0, 0]], 'indices': [0, 1, 2, " \
    "0, 2, 3]}}, "
#define CHIP_WITH(keys) "{" STAGE PAINTED CHIP "'objects': [{'mesh': 'chip', 'material': 'r', " keys "}]}"

static const scene_case transforms[] = {
    {OBJECTS("{" RED_QUAD "'position': [-1.5, 1.5, 2]}"), "R... .... .... ...."},
    {OBJECTS("{" RED_QUAD "'position': [0, -0.5, 2], 'scale': [4, 1, 1]}"), ".... .... RRRR ...."},
    {OBJECTS("{" RED_QUAD "'position': [0, 0, 2], 'scale': 2}"), ".... .RR. .RR. ...."},
    {CHIP_WITH("'position': [0, 0, 2]"), ".... ...R .... ...."},
    /* A turn about z takes x to y. */
    {CHIP_WITH("'position': [0, 0, 2], 'rotation': [0, 0, 90]"), ".R.. .... .... ...."},
    /* Scale comes before rotation. */
    {CHIP_WITH("'position': [0, 0, 2], 'rotation': [0, 0, 90], 'scale': [1, 2, 1]"), "RR.. .... .... ...."},
    /* z, x, y takes the chip's (x, y) to (-y, x), then (-y, -x), then (y, -x). */
    {CHIP_WITH("'position': [0, 0, 2], 'rotation': [180, 180, 90]"), ".... .... .... ..R."},
    /* Its back is culled, but a mirror image still shows its front. */
    {CHIP_WITH("'position': [0, 0, 2], 'rotation': [0, 180, 0]"), ".... .... .... ...."},
    {CHIP_WITH("'position': [0, 0, 2], 'scale': [-1, 1, 1]"), ".... R... .... ...."},
    {CHIP_WITH("'position': [0, 0, 2], 'scale': [-1, -1, 1]"), ".... .... R... ...."},
    {CHIP_WITH("'position': [0, 0, 2], 'look_at': [0, 0, 7]"), ".... ...R .... ...."},
    {CHIP_WITH("'position': [0, 0, 2], 'look_at': [0, 0, 0]"), ".... .... .... ...."},
    {CHIP_WITH("'position': [0, 0, 2], 'fit': 2"), ".... .RR. .RR. ...."},
    /* A parent may come later, and turns, scales and mirrors its children. */
    {OBJECTS("{" RED_QUAD "'position': [1.5, 0.5, 0], 'parent': 'p'}, "
             "{'name': 'p', 'position': [0, 0, 2], 'rotation': [0, 0, 90]}"),
     ".R.. .... .... ...."},
    {OBJECTS("{'name': 'top', 'position': [0, 0, 2], 'scale': [-2, 2, 1]}, "
             "{'name': 'middle', 'parent': 'top', 'position': [0.5, 0, 0]}, "
             "{" RED_QUAD "'position': [0, 0.5, 0], 'parent': 'middle'}"),
     "RR.. RR.. .... ...."},
};

START_TEST(transforms_place_objects)
{
    assert_scene_picture(transforms[_i]);
}
END_TEST

#define HALVES(keys)                                                                           \
    "{" STAGE PAINTED "'ambient': [1, 1, 1], 'light': {'intensity': 0}, 'objects': [{'mesh': " \
    "'halves.obj', 'position': [0, 0, 2], " keys "}]}"
#define ADDED_BLUE "{'shader': 'unlit', 'state': 'Blend One One', 'properties': {'_Color': '#0000ff'}}"

static const scene_case materials[] = {
    {HALVES(""), ".... .YG. .YG. ...."},
    {HALVES("'material': 'r'"), ".... .RR. .RR. ...."},
    {HALVES("'materials': ['r', 'b']"), ".... .RB. .RB. ...."},
    {HALVES("'materials': ['r']"), ".... .RR. .RR. ...."},
    {HALVES("'materials': {'right': 'b'}"), ".... .YB. .YB. ...."},
    {HALVES("'materials': ['r', 'g', " ADDED_BLUE "]"), ".... .RC. .RC. ...."},
    {HALVES("'materials': ['r', 'g'], 'overlay': " ADDED_BLUE), ".... .MC. .MC. ...."},
    {HALVES("'properties': {'_Color': [1, 0, 0]}"), ".... .R.. .R.. ...."},
    /* An object's own properties leave the shared material alone. */
    {OBJECTS("{" RED_QUAD "'position': [-1.5, 1.5, 2], 'properties': {'_Color': [0, 1, 1]}}, "
             "{" RED_QUAD "'position': [1.5, 1.5, 2]}"),
     "C..R .... .... ...."},
    /* Paths as Windows has them. */
    {OBJECTS("{'mesh': '..\\\\Files\\\\HALVES.OBJ', 'material': 'r', 'position': [0, 0, 2]}"),
     ".... .RR. .RR. ...."},
};

START_TEST(materials_go_to_submeshes)
{
    assert_scene_picture(materials[_i]);
}
END_TEST

#define AT(name, z, queue) \
    "{'name': '" name "', " SHEET(z) ", 'material': {'shader': 'unlit', 'queue': " queue "}}, "
#define TWICE(name, z, keys) \
    "{'name': '" name "', " SHEET(z) ", 'material': {'shader': 'twice.shader', " keys "}}, "

static const scene_case orders[] = {
    {OBJECTS(AT("c", 2, "2001") AT("a", 4, "1999") AT("b", 3, "'Geometry'")), "a b c"},
    {OBJECTS(AT("far", 4, "2500") AT("near", 2, "2500")), "near far"},
    {OBJECTS(AT("near", 2, "2501") AT("far", 4, "2501")), "far near"},
    {OBJECTS(AT("z", 2, "3000") AT("y", 2, "3000") AT("x", 2, "2000") AT("w", 2, "2000")), "x w z y"},
    {OBJECTS(TWICE("far", 4, "") TWICE("near", 2, "")), "near near.1 far far.1"},
    {OBJECTS(AT("late", 2, "2006") TWICE("own", 3, "") AT("early", 4, "2004")), "early own own.1 late"},
    {OBJECTS(AT("other", 2, "2000") TWICE("moved", 3, "'queue': 'Background+1'")), "moved moved.1 other"},
    {OBJECTS(AT("other", 4, "2000") TWICE("own", 3, "'queue': -1")), "other own own.1"},
    {OBJECTS(TWICE("a", 2, "'passes': ['second']") TWICE("b", 3, "'passes': [0]")), "a.1 b"},
    /* By distance, not by depth; and to the centre of the bounds, not to the origin. */
    {OBJECTS("{'name': 'aside', " RED_QUAD "'position': [3, 0, 3]}, "
             "{'name': 'ahead', " RED_QUAD "'position': [0, 0, 4]}"),
     "ahead aside"},
    {"{" STAGE PAINTED CHIP "'objects': [{'mesh': 'chip', 'material': 'r', 'position': [0, 0, 2]}, "
     "{" RED_QUAD "'position': [0, 0, 2.5]}]}",
     "quad chip"},
};

START_TEST(draws_are_ordered_by_queue_then_distance)
{
    assert_scene_order(orders[_i]);
}
END_TEST

#define MESH(keys) \
    "{" STAGE PAINTED "'meshes': {'m': {" keys "}}, 'objects': [{'mesh': 'm', 'material': 'r'}]}"
#define BLANK ".... .... .... ...."

static const scene_case degenerate[] = {
    {"{" SIZE "}", BLANK},
    {OBJECTS(""), BLANK},
    {OBJECTS("{'name': 'only a group'}"), BLANK},
    {OBJECTS("{" RED_QUAD "'position': [0, 0, 2], 'scale': 0}"), BLANK},
    {OBJECTS("{" RED_QUAD "'position': [0, 0, 2], 'scale': [2, 2, 0]}"), ".... .RR. .RR. ...."},
    {OBJECTS("{'name': 'p', 'scale': 0}, {" RED_QUAD "'parent': 'p', 'position': [0, 0, 2]}"), BLANK},
    {OBJECTS("{" RED_QUAD "'position': [0, 0, 2], 'scale': 2, 'look_at': [0, 0, 2]}"), ".... .RR. .RR. ...."},
    {OBJECTS("{" RED_QUAD "'position': [0, 0, 2], 'scale': 1e6}"), "RRRR RRRR RRRR RRRR"},
    /* Past what a float holds. The sound object beside it is still drawn. */
    {OBJECTS("{" RED_QUAD "'position': [1e300, 0, 2]}, {" RED_QUAD "'position': [0, 0, 2], 'scale': 1e300}, "
             "{'mesh': 'quad', 'material': 'g', 'position': [-1.5, 1.5, 3]}"),
     "G... .... .... ...."},
    {MESH("'positions': []"), BLANK},
    {MESH("'positions': [[0, 0, 2]], 'indices': []"), BLANK},
    {MESH("'positions': [[0, 0, 2]], 'indices': [0, 0, 0]"), BLANK},
    {MESH("'positions': [[-1e39, 0, 2], [0, 1, 2], [1, 0, 2]]"), BLANK},
    {"{'width': 1, 'height': 1, " PAINTED "'objects': [{'mesh': 'cube', 'material': 'g'}]}", "G"},
    {"{" SIZE PAINTED "'objects': [{'mesh': 'cube', 'material': 'g', 'scale': 0}]}", BLANK},
};

START_TEST(degenerate_objects_have_a_defined_picture)
{
    assert_scene_picture(degenerate[_i]);
}
END_TEST

START_TEST(a_model_without_faces_is_a_warning)
{
    const drawn_scene drawn = draw_scene(OBJECTS("{'mesh': 'empty.obj', 'material': 'r', 'fit': 1}"), NULL);
    ck_assert(xrast_diagnostics_find(drawn.diagnostics, "empty-model"));
    ck_assert_str_eq(scene_picture(&drawn), BLANK);
    release_scene(&drawn);
}
END_TEST

/* A matrix with no inverse loses the normals, which leaves the ambient light. */
START_TEST(a_flattened_object_is_still_lit)
{
    const drawn_scene drawn =
        draw_scene("{" STAGE "'light': {'rotation': [0, 0, 0], 'intensity': 0.4}, "
                   "'objects': [{'mesh': 'quad', 'position': [0, 0, 2], 'scale': [4, 4, 0]}]}",
                   NULL);
    ck_assert_uint_eq(scene_color(&drawn, 1, 1), 0x333333FF);
    release_scene(&drawn);
}
END_TEST

START_TEST(each_draw_is_described_and_counted)
{
    const drawn_scene drawn = draw_scene(
        OBJECTS(TWICE("back", 4, "") "{'name': 'front', " RED_QUAD "'position': [0, 0, 2], 'scale': 2}"),
        NULL);
    ck_assert_uint_eq(xrast_scene_draw_count(drawn.scene), 3);
    const xrast_scene_draw last = xrast_scene_get_draw(drawn.scene, 3);
    ck_assert_str_eq(last.object, "back");
    ck_assert_str_eq(last.shader, "twice");
    ck_assert_int_eq(last.queue, 2005);
    ck_assert_uint_eq(last.pass, 1);
    ck_assert_uint_eq(last.stats.triangles, 2);
    ck_assert_uint_eq(last.stats.fragments, 16);
    ck_assert_uint_eq(last.stats.fragments_written, 12);
    ck_assert_uint_eq(xrast_scene_get_draw(drawn.scene, 4).number, 0);
    ck_assert_str_eq(scene_picture(&drawn), "GGGG GRRG GRRG GGGG");

    redraw_scene(&drawn, 0, 1);
    ck_assert_str_eq(scene_picture(&drawn), ".... .RR. .RR. ....");
    ck_assert_uint_eq(xrast_scene_get_draw(drawn.scene, 3).stats.fragments, 0);
    redraw_scene(&drawn, 0, 0);
    ck_assert_str_eq(scene_picture(&drawn), BLANK);
    release_scene(&drawn);
}
END_TEST

const char suite_name[] = "pipeline/objects";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, transforms_place_objects, 0, XR_COUNT(transforms));
    tcase_add_loop_test(tests, materials_go_to_submeshes, 0, XR_COUNT(materials));
    tcase_add_loop_test(tests, draws_are_ordered_by_queue_then_distance, 0, XR_COUNT(orders));
    tcase_add_loop_test(tests, degenerate_objects_have_a_defined_picture, 0, XR_COUNT(degenerate));
    tcase_add_test(tests, a_model_without_faces_is_a_warning);
    tcase_add_test(tests, a_flattened_object_is_still_lit);
    tcase_add_test(tests, each_draw_is_described_and_counted);
}
