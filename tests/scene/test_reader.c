/* What the JSON reader makes of sound files. test_errors.c has the wrong ones. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scene/json/reader.h"
#include "support/in_task.h"
#include "support/scenes.h"
#include "support/scratch.h"

#define COVER "'positions': [[-9, -9, 2], [0, 30, 2], [9, -9, 2]]"

START_TEST(a_mesh_has_eight_uv_sets_of_four_components)
{
    char key[24] = "uvs";
    if (_i > 0) {
        snprintf(key, sizeof key, "uvs%d", _i + 1);
    }
    char text[512];
    snprintf(text, sizeof text,
             "{" STAGE "'meshes': {'m': {" COVER ", '%s': [[0.2, 0.4, 0.6, 0.8], [0.2, 0.4, 0.6, 0.8], "
             "[0.2, 0.4, 0.6, 0.8]]}}, 'globals': {'_Set': %d}, "
             "'objects': [{'mesh': 'm', 'material': {'shader': 'uvs.shader'}}]}",
             key, _i);
    const drawn_scene drawn = draw_scene(text, NULL);
    ck_assert_uint_eq(scene_color(&drawn, 1, 1), 0x336699CC);
    release_scene(&drawn);
    if (_i > 0) {
        snprintf(key, sizeof key, "_Set=%d", _i - 1);
        const drawn_scene earlier = draw_scene(text, key);
        ck_assert_uint_eq(scene_color(&earlier, 1, 1), 0x000000FF);
        release_scene(&earlier);
    }
}
END_TEST

/* corners.png is red and green above blue and white. It is laid twice each way, from the bottom left. */
#define TILED(wrap)                                                                                      \
    "{" STAGE                                                                                            \
    "'objects': [{" SHEET(2) ", 'material': {'shader': 'unlit', 'properties': {'_MainTex': "             \
                             "{'file': 'corners.png', 'filter': 'point', 'scale': [2, 2], 'wrap': " wrap \
                             "}}}}]}"

/* Through the centres of three corner pixels and of one in the bottom row. */
#define PATH(topology)                                                                                       \
    "{" STAGE PAINTED "'objects': [{'mesh': 'm', 'material': 'r'}], 'meshes': {'m': {'topology': '" topology \
    "', 'positions': [[-1.5, 1.5, 2], [1.5, 1.5, 2], [1.5, -1.5, 2], [-0.5, -1.5, 2]]}}}"

static const scene_case pictures[] = {
    /* A line leaves out its last pixel. */
    {PATH("points"), "R..R .... .... .R.R"},
    {PATH("lines"), "RRR. .... .... ..RR"},
    {PATH("line_strip"), "RRRR ...R ...R ..RR"},

    {TILED("['repeat', 'clamp']"), "RGRG RGRG RGRG BWBW"},
    {TILED("['clamp', 'mirror']"), "BWWW RGGG RGGG BWWW"},

    /* A quarter turn about z, which takes +x to +y. */
    {"{" STAGE PAINTED
     "'objects': [{'name': 'arm', 'position': [0, 0, 2], 'rotation': [0, 0, 0.707, 0.707]}, "
     "{'mesh': 'quad', 'material': 'r', 'parent': 'arm', 'position': [1.5, 0.5, 0]}]}",
     ".R.. .... .... ...."},

    /* A keyframe takes the place of the value beside it. */
    {"{" STAGE
     "'objects': [{" SHEET(2) ", 'material': {'shader': 'unlit', 'properties': {'_Color': '#ff0000'}, "
                              "'keyframes': [{'time': 1, 'properties': {'_Color': [0, 1, 0]}}]}}]}",
     "GGGG GGGG GGGG GGGG"},

    /* An empty list of indices is an empty mesh. */
    {"{" STAGE PAINTED "'meshes': {'m': {" COVER
     ", 'indices': []}}, 'objects': [{'mesh': 'm', 'material': 'r'}]}",
     ".... .... .... ...."},
};

START_TEST(a_scene_draws_what_it_says)
{
    assert_scene_picture(pictures[_i]);
}
END_TEST

static xr_description read_text(xr_task *task, const char *text)
{
    xr_description description;
    xr_description_read_json(task, &description, "a.json", text, strlen(text), NULL);
    return description;
}

TASK_TEST(parents_come_first_in_the_hierarchy)
{
    const xr_description description =
        read_text(task, "{\"objects\": [{\"name\": \"hand\", \"parent\": \"arm\"}, {\"name\": \"rock\"}, "
                        "{\"name\": \"arm\", \"parent\": \"body\"}, {\"name\": \"body\"}]}");
    static const char *const order[] = {"body", "arm", "hand", "rock"};
    ck_assert_uint_eq(description.hierarchy.count, XR_COUNT(order));
    for (size_t i = 0; i < XR_COUNT(order); i++) {
        ck_assert_str_eq(description.hierarchy.items[i]->name, order[i]);
    }
}

TASK_TEST(a_render_texture_has_a_format_of_its_own)
{
    const xr_description description =
        read_text(task, "{\"samples\": 8, \"hdr\": true, \"cameras\": [{\"target\": {\"name\": \"T\", "
                        "\"samples\": 2, \"depth_bits\": 16}}, {\"target\": \"T\"}, {\"target\": \"U\"}]}");
    ck_assert_uint_eq(description.render_textures.count, 2);
    const xr_buffers_desc *given = &description.cameras.items[1]->target->buffers;
    const xr_buffers_desc *plain = &description.cameras.items[2]->target->buffers;
    ck_assert(given->samples == 2 && given->depth_bits == 16 && !given->hdr);
    ck_assert(plain->samples == 1 && plain->depth_bits == 24 && !plain->hdr);
    ck_assert_int_eq(description.cameras.items[1]->clear, XR_CLEAR_NONE);
    ck_assert_int_eq(description.cameras.items[2]->clear, XR_CLEAR_COLOR);
}

static const struct {
    const char *api, *depth;
    bool is_number;
} depths[] = {
    {"opengl", "1", false},   {"opengl", "0.5", true},           {"direct3d", "1", true},
    {"direct3d", "0", false}, {"direct3d", "1056964608", false},
};

TASK_TEST(an_expected_depth_is_a_number_or_what_is_stored)
{
    char text[256];
    snprintf(text, sizeof text,
             "{\"graphics_api\": \"%s\", \"expect\": [{\"pixel\": [0, 0], \"depth\": %s}]}", depths[_i].api,
             depths[_i].depth);
    ck_assert_int_eq(read_text(task, text).expectations.items->depth_is_number, depths[_i].is_number);
}

static const struct {
    const char *key;
    bool is_scene;
} first_keys[] = {
    {"objects", true},   {"Objects", true},   {"object", true},   {"obejcts", true}, {"CAMERAS", true},
    {"materails", true}, {"projects", false}, {"exports", false}, {"method", false}, {"", false},
};

TASK_TEST(a_misspelt_scene_is_still_a_scene)
{
    char text[64];
    snprintf(text, sizeof text, "{\"%s\": []}", first_keys[_i].key);
    const xr_json *root = xr_json_parse(task, xr_source_from_text(task, "a.json", text, strlen(text)));
    ck_assert_int_eq(xr_json_resembles_scene(task, root), first_keys[_i].is_scene);
}

START_TEST(a_link_to_another_kind_of_file_is_not_quoted)
{
    enter_scratch_folder();
    put_file("private.txt", "a secret");
    put_file("real.json", "{}");
    ck_assert(symlink("private.txt", "a.json") == 0 && symlink("real.json", "b.json") == 0);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *linked = xrast_scene_load("b.json", NULL, diagnostics);
    ck_assert_ptr_nonnull(linked);
    ck_assert_ptr_null(xrast_scene_load("a.json", NULL, diagnostics));
    const xrast_diagnostic *entry = xrast_diagnostics_get(diagnostics, 0);
    ck_assert(strstr(entry->message, "is a link") && !entry->source_line);
    xrast_scene_destroy(linked);
    xrast_diagnostics_destroy(diagnostics);
    leave_scratch_folder();
}
END_TEST

const char suite_name[] = "scene/reader";

void add_tests(TCase *tests)
{
    enum { UV_SETS = 8 };
    tcase_add_loop_test(tests, a_mesh_has_eight_uv_sets_of_four_components, 0, UV_SETS);
    tcase_add_loop_test(tests, a_scene_draws_what_it_says, 0, XR_COUNT(pictures));
    tcase_add_test(tests, parents_come_first_in_the_hierarchy);
    tcase_add_test(tests, a_render_texture_has_a_format_of_its_own);
    tcase_add_loop_test(tests, an_expected_depth_is_a_number_or_what_is_stored, 0, XR_COUNT(depths));
    tcase_add_loop_test(tests, a_misspelt_scene_is_still_a_scene, 0, XR_COUNT(first_keys));
    tcase_add_test(tests, a_link_to_another_kind_of_file_is_not_quoted);
}
