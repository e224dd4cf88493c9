#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "support/faults.h"
#include "support/in_task.h"

static const xr_json *parse(xr_task *task, const char *text)
{
    return xr_json_parse(task, xr_source_from_text(task, "a.json", text, strlen(text)));
}

/* Reads the text as a scene would read a camera. */
static void read_camera(xr_task *task, void *text)
{
    static const char *const KEYS[] = {"name",  "fov",   "order", "hidden", "position",
                                       "color", "clear", "sky",   "list"};
    static const char *const CLEARS[] = {"color", "depth", "none"};
    const xr_json *camera = parse(task, text);
    double numbers[4];
    xr_json_check_keys(task, camera, "a camera", KEYS, XR_COUNT(KEYS));
    xr_json_get_number(task, camera, "fov", 60);
    xr_json_get_integer(task, camera, "order", 0, 9, 0);
    xr_json_get_boolean(task, camera, "hidden", false);
    xr_json_get_numbers(task, camera, "position", numbers, 3);
    xr_json_get_typed(task, camera, "list", XR_JSON_ARRAY);
    if (xr_json_get(camera, "color")) {
        xr_json_numbers(task, xr_json_get(camera, "color"), "color", numbers, 3, 4);
    }
    if (xr_json_get(camera, "clear")) {
        xr_json_choice(task, xr_json_get(camera, "clear"), "clear", CLEARS, XR_COUNT(CLEARS));
    }
    if (xr_json_get(camera, "sky")) {
        xr_json_path(task, xr_json_get(camera, "sky"), "sky");
    }
    xr_json_require(task, camera, "name");
}

TASK_TEST(reads_every_kind_of_value)
{
    const xr_json *root = parse(task, "{\"a\": [1, -2.5e1, true, false, null, [], {}],\n \"b\": \"x\"}");
    const xr_json *list = xr_json_get(root, "a");
    ck_assert(root->count == 2 && list->count == 7 && list == xr_json_value_at(root, 0));
    ck_assert(list->items[0].number == 1 && list->items[1].number == -25);
    ck_assert(list->items[2].boolean && !list->items[3].boolean && xr_json_is(&list->items[4], XR_JSON_NULL));
    ck_assert(xr_json_is(&list->items[5], XR_JSON_ARRAY) && xr_json_is(&list->items[6], XR_JSON_OBJECT));
    ck_assert_str_eq(xr_json_get_string(task, root, "b", ""), "x");
    ck_assert(!xr_json_get(root, "c") && !xr_json_get(list, "a") && !xr_json_get(NULL, "a"));
    ck_assert(xr_json_get_number(task, root, "c", 7) == 7 &&
              xr_json_get_integer(task, NULL, "c", 0, 9, 8) == 8);
    ck_assert_uint_eq(xr_json_place(&list->items[1]).offset, 10);
    ck_assert_uint_eq(xr_place_line(xr_json_place(xr_json_key_at(root, 1))), 2);
}

static const char *const SAME[] = {
    "{\"a\":[0.5,2]}",
    "\xEF\xBB\xBF{\r\n\t\"a\": [0.5, 2]\r\n}\r\n",
    "// \xFF\"\r{/* , */\"a\"/**/:[0.5,// ]\n2,],}// end",
    "{\xC2\xA0\"a\":\xE2\x80\x8B[.5,\xE3\x80\x80+2.]}",
    "{\"\\u0061\":[5E-1,2.000]}",
};

TASK_TEST(reads_files_as_people_save_them)
{
    double numbers[2];
    ck_assert(xr_json_get_numbers(task, parse(task, SAME[_i]), "a", numbers, 2));
    ck_assert(numbers[0] == 0.5 && numbers[1] == 2);
}

TASK_TEST(decodes_escapes)
{
    const xr_json *value = parse(task, "\"\\\"\\\\\\/\\n\\t\\u00e9\\u20AC\\ud83d\\ude00\\ud83d!\\\\\"");
    ck_assert_str_eq(value->string, "\"\\/\n\t\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xEF\xBF\xBD!\\");
    ck_assert_uint_eq(value->count, strlen(value->string));
}

static const struct {
    const char *text, *id, *part;
} MISTAKES[] = {
    {" // nothing", "json-syntax", "empty"},
    {"{\xE2\x80\x9C"
     "fov\xE2\x80\x9D: 1}",
     "json-syntax", "curly quote"},
    {"{\"name\": 'a'}", "json-syntax", "not single"},
    {"{fov: 1}", "json-syntax", "1:2: error: a key needs double quotes, as in \"fov\""},
    {"{\"clear\": depth}", "json-syntax", "as in \"depth\""},
    {"{\"fov\": 1\n \"name\": 2}", "json-syntax", "1:10: error: a comma is missing"},
    {"[1 2]", "json-syntax", "a comma is missing"},
    {"[1,,2]", "json-syntax", "extra comma"},
    {"{\"fov\" = 1}", "json-syntax", "expected ':'"},
    {"{\"fov\": 0,5}", "json-syntax", "decimals with a point"},
    {"{\"fov\": 1.5f}", "json-syntax", "no suffix"},
    {"{\"fov\": \xE2\x88\x92"
     "1}",
     "json-syntax", "minus sign"},
    {"[NaN]", "json-syntax", "no NaN"},
    {"[-Infinity]", "json-syntax", "no Infinity"},
    {"[1e999]", "json-syntax", "too large"},
    {"[True]", "json-syntax", "lower case"},
    {"[#ff0000]", "json-syntax", "needs quotes"},
    {"[\"C:\\Users\"]", "json-syntax", "1:5: error: this backslash"},
    {"[\"\\u0000\"]", "json-syntax", "character 0"},
    {"[\"open\n\"]", "json-syntax", "not closed on its line"},
    {"[\"open\\", "json-syntax", "not closed"},
    {"[1 /*/", "json-syntax", "never closed"},
    {"{\"a\": [1,\n2", "json-syntax", "1:7: error: the file ends before"},
    {"{\"a\":", "json-syntax", "the file ends here"},
    {"[1}", "json-syntax", "expected ',' or ']'"},
    {"{}}", "json-syntax", "end of the file"},
    {"1 {\n2  \"fov\": 1\n3 }", "pasted-line-numbers", "1:1:"},
    {"1\n2\n3\n{}", "pasted-line-numbers", "web page"},
    {"{\n12. \"fov\": 1,\n13. \"name\": 2}", "pasted-line-numbers", "2:1:"},
    {"{\"fov\": 1,\n\"fov\": 2}", "duplicate-key", "2:1: error: \"fov\" is already set, on line 1"},
    {"[]", "wrong-type", "a camera must be an object"},
    {"{\"positon\": 1}", "unknown-key", "did you mean \"position\"?"},
    {"{\"quux\": 1}", "unknown-key", "\"sky\" or \"list\""},
    {"{\"fov\": \"60\"}", "wrong-type", "must be a number, not a string: remove the quotes"},
    {"{\"hidden\": \"true\"}", "wrong-type", "remove the quotes"},
    {"{\"list\": {}}", "wrong-type", "a list, not an object"},
    {"{\"order\": 1.5}", "out-of-range", "from 0 to 9"},
    {"{\"order\": 10}", "out-of-range", "whole number"},
    {"{\"order\": -1e300}", "out-of-range", "whole number"},
    {"{\"position\": [1, 2]}", "wrong-type", "list of 3 numbers, not of 2"},
    {"{\"position\": [1, null, 2]}", "wrong-type", "1:18:"},
    {"{\"color\": 1}", "wrong-type", "3 or 4 numbers, not a number"},
    {"{\"clear\": \"dept\"}", "unknown-word", "did you mean \"depth\"?"},
    {"{\"sky\": \"art\\night.png\"}", "backslash-in-path", "between folders"},
    {"{\"clear\": \"DEPTH\"}", "missing-key", "needs the key \"name\""},
};

START_TEST(names_each_mistake)
{
    assert_task_fails(read_camera, (void *)MISTAKES[_i].text, MISTAKES[_i].id, MISTAKES[_i].part);
}
END_TEST

START_TEST(limits_nesting)
{
    char text[2 * XR_JSON_MAX_DEPTH + 1] = "";
    memset(text, '[', XR_JSON_MAX_DEPTH);
    memset(text + XR_JSON_MAX_DEPTH, ']', XR_JSON_MAX_DEPTH);
    assert_task_fails(read_camera, text, "wrong-type", "not a list");
    text[XR_JSON_MAX_DEPTH] = '[';
    assert_task_fails(read_camera, text, "limit-exceeded", "128 deep");
}
END_TEST

enum { MANY = 20000 };

static char *many_keys(xr_task *task, const char *ending)
{
    xr_text text = {0};
    for (int i = 0; i < MANY; i++) {
        xr_text_format(task, &text, "%s\"k%d\": %d,", i == 0 ? "{" : "", i, i);
    }
    xr_text_add(task, &text, ending);
    return text.items;
}

TASK_TEST(handles_very_many_keys)
{
    const xr_json *both = parse(task, xr_format(task, "[%s, %s]", many_keys(task, "}"), "{\"k1\": -1}"));
    ck_assert_uint_eq(both->items[0].count, MANY);
    ck_assert(xr_json_get(&both->items[0], "k12345")->number == 12345 && !xr_json_get(&both->items[0], "k"));
    ck_assert(xr_json_get(&both->items[0], "k0")->number == 0 &&
              xr_json_get(&both->items[1], "k1")->number == -1);
    assert_task_fails(read_camera, many_keys(task, "\"k777\": 0}"), "duplicate-key", "k777");
}

START_TEST(survives_each_failed_allocation)
{
    char text[] = "{\"name\": \"a\", \"list\": [[1, 2], {\"b\": []}]}";
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){read_camera, text}), 0);
}
END_TEST

const char suite_name[] = "json";

static const char *written(xr_task *task, bool compact)
{
    xr_json_writer json = {.task = task, .compact = compact};
    xr_json_begin_object(&json, NULL);
    xr_json_put_string(&json, "<", NULL);
    xr_json_put_doubles(&json, "d", (double[]){0.1, 0.1 + 0.2, 16777215, 1e300, 1e308 * 10}, 5);
    xr_json_put_floats(&json, "f", (float[]){0.1F, 1 - 0x1p-24F, 1234567}, 3);
    xr_json_begin_array(&json, "empty");
    xr_json_end_array(&json);
    xr_json_end_object(&json);
    return json.text.items;
}

TASK_TEST(writes_numbers_with_all_their_digits)
{
    ck_assert_str_eq(written(task, false), "{\n"
                                           "  \"\\u003c\": null,\n"
                                           "  \"d\": [0.1, 0.30000000000000004, 16777215, 1e+300, null],\n"
                                           "  \"f\": [0.1, 0.99999994, 1234567],\n"
                                           "  \"empty\": []\n"
                                           "}\n");
    ck_assert_str_eq(written(task, true),
                     "{\"\\u003c\":null,\"d\":[0.1,0.30000000000000004,16777215,1e+300,null],"
                     "\"f\":[0.1,0.99999994,1234567],\"empty\":[]}");
}

TASK_TEST(writes_nested_empty_and_one_line_containers)
{
    static const char *const EXPECTED[] = {"{\n  \"a\": [],\n  \"b\": [\n    [1, null],\n    null\n  ]\n}\n",
                                           "{\"a\":[],\"b\":[[1,null],null]}"};
    for (size_t i = 0; i < XR_COUNT(EXPECTED); i++) {
        xr_json_writer json = {.task = task, .compact = i == 1};
        xr_json_begin_object(&json, NULL);
        xr_json_put_bytes(&json, "a", NULL, 0);
        xr_json_begin_array(&json, "b");
        xr_json_put_doubles(&json, NULL, (const double[]){1, INFINITY}, 2);
        xr_json_put_rect(&json, NULL, (xrast_rect){0});
        xr_json_end_array(&json);
        xr_json_end_object(&json);
        ck_assert_str_eq(json.text.items, EXPECTED[i]);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_every_kind_of_value);
    tcase_add_loop_test(tests, reads_files_as_people_save_them, 0, XR_COUNT(SAME));
    tcase_add_test(tests, decodes_escapes);
    tcase_add_loop_test(tests, names_each_mistake, 0, XR_COUNT(MISTAKES));
    tcase_add_test(tests, limits_nesting);
    tcase_add_test(tests, handles_very_many_keys);
    tcase_add_test(tests, survives_each_failed_allocation);
    tcase_add_test(tests, writes_numbers_with_all_their_digits);
    tcase_add_test(tests, writes_nested_empty_and_one_line_containers);
}
