/* A small scene cannot multiply itself, or its files, into huge memory or time. */
#include "base/file.h"
#include <string.h>
#include <xrast/scene.h>

#include "base/text.h"
#include "support/in_task.h"
#include "support/scratch.h"

/* The items, with commas after them. Each # in one becomes its index. */
static const char *repeated(xr_task *task, const char *item, int count)
{
    xr_text text = {0};
    for (int i = 0; i < count; i++) {
        for (const char *at = item; *at; at += *at == '#') {
            const size_t length = strcspn(at, "#");
            xr_text_add_bytes(task, &text, at, length);
            at += length;
            if (*at) {
                xr_text_format(task, &text, "%d", i);
            }
        }
        xr_text_add(task, &text, ",");
    }
    return text.items;
}

static void assert_over_limit(const char *text, const char *part)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    const xrast_scene_desc desc = {.threads = 1};
    ck_assert_ptr_null(xrast_scene_load_text("a.json", text, strlen(text), &desc, diagnostics));
    const xrast_diagnostic *entry =
        xrast_diagnostics_get(diagnostics, xrast_diagnostics_count(diagnostics) - 1);
    ck_assert_msg(strcmp(entry->id, "limit-exceeded") == 0 && strstr(entry->message, part), "%s",
                  entry->message);
    ck_assert_str_eq(entry->file, "a.json");
    xrast_diagnostics_destroy(diagnostics);
}

static const struct {
    const char *before, *item;
    int count;
    const char *after, *part;
} lists[] = {
    {"{\"cameras\": [", "{}", 1025, "]}", "1024 cameras"},
    {"{\"cameras\": [{\"redraw\": [", "{}", 1024, "]}]}", "1024 cameras"},
    {"{\"lights\": [", "{}", 257, "]}", "256 lights"},
    {"{\"objects\": [", "{\"layer\": \"#\"}", 64, "]}", "64 layers"},
    {"{\"silence\": [", "\"#\"", 257, "]}", "256 silenced"},
    {"{\"cameras\": [", "{\"target\": {\"name\": \"#\", \"width\": 16384, \"height\": 16384}}", 1, "]}",
     "pixels"},
};

TASK_TEST(a_list_has_a_limit)
{
    const char *items = repeated(task, lists[_i].item, lists[_i].count);
    assert_over_limit(xr_format(task, "%s%s%s", lists[_i].before, items, lists[_i].after), lists[_i].part);
}

/* A model with one clip, whose one mesh has that many submeshes of that many vertices. */
static void put_model(xr_task *task, int nodes, int submeshes, int vertices)
{
    put_file("m.gltf",
             xr_format(
                 task,
                 "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"animations\": [{}], "
                 "\"nodes\": [{\"mesh\": 0}, %s], \"materials\": [%s], \"meshes\": [{\"primitives\": [%s]}], "
                 "\"accessors\": [{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": %d}]}",
                 repeated(task, "{}", nodes), repeated(task, "{}", submeshes),
                 repeated(task, "{\"attributes\": {\"POSITION\": 0}, \"material\": #}", submeshes),
                 vertices));
}

static const struct {
    int nodes, submeshes, vertices, poses;
} crowds[] = {{1, 1, 30000, 300}, {1, 100, 3, 700}, {5000, 1, 3, 1700}};

TASK_TEST(each_pose_of_a_model_counts)
{
    put_model(task, crowds[_i].nodes, crowds[_i].submeshes, crowds[_i].vertices);
    const char *objects =
        repeated(task, "{\"mesh\": \"m.gltf\", \"animation\": {\"start\": #}}", crowds[_i].poses);
    assert_over_limit(xr_format(task, "{\"objects\": [%s]}", objects), "animated");
}

/* Each unpacks to 48 MB of zeros, which no triangle uses. */
TASK_TEST(small_models_share_one_allowance)
{
    enum { MODELS = 6 };
    static const char model[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], "
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"NORMAL\": 0}, \"indices\": "
        "1}]}], "
        "\"accessors\": [{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 4000000}, "
        "{\"componentType\": 5121, \"type\": \"SCALAR\", \"count\": 0}]}";
    for (int i = 0; i < MODELS; i++) {
        put_file(xr_format(task, "%d.gltf", i), model);
    }
    assert_over_limit(
        xr_format(task, "{\"objects\": [%s]}", repeated(task, "{\"mesh\": \"#.gltf\"}", MODELS)),
        "together the models");
}

/* Only the header of a TGA file, which is refused before its pixels are missed. */
TASK_TEST(textures_share_one_allowance)
{
    static const uint8_t header[18] = {[2] = 10, [13] = 8192 >> 8, [15] = 8192 >> 8, [16] = 24};
    ck_assert(xr_write_file("a.tga", header, sizeof header, task->diagnostics));
    assert_over_limit("{\"globals\": {\"_Huge\": \"a.tga\"}}", "pixels together");
}

TASK_TEST(draws_are_counted_before_any_is_made)
{
    assert_over_limit(xr_format(task, "{\"lights\": [%s], \"cameras\": [%s], \"objects\": [%s]}",
                                repeated(task, "{}", 255), repeated(task, "{}", 130),
                                repeated(task, "{\"mesh\": \"quad\"}", 130)),
                      "draws in a frame");
}

const char suite_name[] = "pipeline/limits";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_list_has_a_limit, 0, XR_COUNT(lists));
    tcase_add_loop_test(tests, each_pose_of_a_model_counts, 0, XR_COUNT(crowds));
    tcase_add_test(tests, small_models_share_one_allowance);
    tcase_add_test(tests, textures_share_one_allowance);
    tcase_add_test(tests, draws_are_counted_before_any_is_made);
}
