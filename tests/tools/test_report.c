/* The report as text. browser.js tests what it does. */
#include <stdio.h>
#include <string.h>
#include <xrast/report.h>

#include "base/json.h"
#include "support/cards.h"
#include "support/command.h"
#include "support/faults.h"
#include "support/suite.h"

#define NAME "</script><!--<b>"
#define SCENE \
    CARDS(CARD("wall", 0, 5, 20, "#ff0000", 2000, "") CARD(NAME, 0, 9, 10, "#0000ff", 1999, "ZTest Greater"))

static void read_frame(xr_task *task, void *json)
{
    const xr_json *frame = xr_json_parse(task, xr_source_from_text(task, "frame", json, strlen(json)));
    const xr_json *steps = xr_json_get(frame, "steps");
    ck_assert_uint_eq(steps->count, 3);
    ck_assert_str_eq(xr_json_get(&steps->items[1], "object")->string, NAME);
    ck_assert(xr_json_get(frame, "fragmentCount")->number == 10 * 10 + 20 * 20);
    const xr_json *finding = xr_json_get(frame, "diagnostics")->items;
    ck_assert_str_eq(xr_json_get(finding, "id")->string, "occluder-drawn-later");
    ck_assert_str_eq(xr_json_get(finding, "file")->string, "cards.json");
    assert_contains(xr_json_get(finding, "quote")->string, "1999");
}

START_TEST(holds_the_frame_as_json_and_names_as_text)
{
    xrast_scene *scene = load_cards(SCENE);
    xrast_report *report = xrast_scene_report(scene, NULL, NULL, NULL);
    xrast_scene_destroy(scene);
    const char *html = xrast_report_html(report);
    assert_lacks(html, "<!--");
    assert_lacks(html, "<b>");
    assert_lacks(html, "://");
    xr_arena *arena = xr_arena_create(NULL);
    ck_assert(xr_task_run(arena, NULL, read_frame, (void *)xrast_report_json(report)));
    ck_assert_ptr_nonnull(strstr(html, xrast_report_json(report)));
    xr_arena_destroy(arena);
    xrast_report_destroy(report);
}
END_TEST

START_TEST(a_long_name_does_not_make_a_long_page)
{
    enum { LENGTH = 20000, DRAWS = 200 };
    static char text[LENGTH + 8 * DRAWS];
    char *end = text + sprintf(text, "{'width': 4, 'height': 4, 'materials': {'m': {'shader': 'unlit'}}, "
                                     "'objects': [{'mesh': 'quad', 'materials': [");
    for (int i = 0; i < DRAWS; i++) {
        end += sprintf(end, "'m',");
    }
    end += sprintf(end, "], 'name': '");
    memcpy((char *)memset(end, 'n', LENGTH) + LENGTH, "'}]}", sizeof "'}]}");
    xrast_scene *scene = load_cards(text);
    xrast_report *report = xrast_scene_report(scene, NULL, NULL, NULL);
    ck_assert_uint_lt(strlen(xrast_report_html(report)), LENGTH * DRAWS / 20);
    xrast_report_destroy(report);
    xrast_scene_destroy(scene);
}
END_TEST

static bool try_report(void *scene, xrast_diagnostics *diagnostics)
{
    xrast_context *context = xrast_context_create(&(xrast_context_desc){"reference", 1}, diagnostics);
    xrast_report *report = context ? xrast_scene_report(scene, context, NULL, diagnostics) : NULL;
    xrast_report_destroy(report);
    xrast_context_destroy(context);
    return report != NULL;
}

START_TEST(survives_running_out_of_memory)
{
    xrast_scene *scene = load_cards(SCENE);
    ck_assert_uint_gt(fail_each_allocation(try_report, scene), 0);
    xrast_scene_destroy(scene);
}
END_TEST

const char suite_name[] = "tools/report";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, holds_the_frame_as_json_and_names_as_text);
    tcase_add_test(tests, a_long_name_does_not_make_a_long_page);
    tcase_add_test(tests, survives_running_out_of_memory);
}
