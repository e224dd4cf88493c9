/* The YAML that Unity writes. */
#include <float.h>
#include <string.h>

#include "base/text.h"
#include "support/in_task.h"
#include "unity/project/yaml.h"

static xr_yaml parse(xr_task *task, const char *text, const char *last_key)
{
    const xr_source *source = xr_source_from_text(task, "a.yaml", text, strlen(text));
    return xr_yaml_parse(task, XR_NEW(task, xr_yaml_buffers), source, 0, source->size, last_key);
}

static void write_tree(xr_task *task, xr_text *text, const xr_yaml *node)
{
    xr_text_format(task, text, "%s%s", node->key ? node->key : "", node->key ? "=" : "");
    if (node->kind == XR_YAML_SCALAR) {
        xr_text_format(task, text, "<%s>", node->text);
        return;
    }
    xr_text_add(task, text, node->kind == XR_YAML_MAP ? "{" : "[");
    for (size_t i = 0; i < node->count; i++) {
        write_tree(task, text, &node->items[i]);
    }
    xr_text_add(task, text, node->kind == XR_YAML_MAP ? "}" : "]");
}

static const struct {
    const char *text, *tree;
} documents[] = {
    {"", "<>"},
    {"a: 1\nfield of view: 60 \nb:\nc: \n", "{a=<1>field of view=<60>b=<>c=<>}"},
    {"a:\r\n  b: 1\r\n  c:\r\n    d: 2\r\ne: 3", "{a={b=<1>c={d=<2>}}e=<3>}"},
    {"a:\n- 1\n- \n-\n- b: 2\n  c: 3\nd: []\ne: {}", "{a=[<1><><>{b=<2>c=<3>}]d=[]e={}}"},
    {"a:\n  - - 1\n    - 2\n  - b:\n      c: 3", "{a=[[<1><2>]{b={c=<3>}}]}"},
    {"a: {fileID: -5, guid: 1e5,\n    type: 3}\nb: 1", "{a={fileID=<-5>guid=<1e5>type=<3>}b=<1>}"},
    {"data:\n  n: 1\ndata:\n  n: 2", "{data={n=<1>}data={n=<2>}}"},
    {"a: one\n  two\n\n  three\nb: x:y, [z]#1 # said", "{a=<one two\nthree>b=<x:y, [z]#1>}"},
    {"a: 'it''s: #1\n  on\n\n'\nb: 1", "{a=<it's: #1 on\n>b=<1>}"},
    {"a: \"\\u30AB\\xE9\\uD83D\\uDE00\\\"\\n\\\n  \\ x\"",
     "{a=<\xE3\x82\xAB\xC3\xA9\xF0\x9F\x98\x80\"\n x>}"},
    {"- 'a: b'\n- 'c': d\n- -1", "[<a: b>{c=<d>}<-1>]"},
    {"a:\xC2\xA0{b:\xC2\xA0x}", "{a={b=<x>}}"},
    {"# first\na:\n  : 1\n\n  # more\nb: - -", "{a={=<1>}b=<- ->}"},
};

TASK_TEST(a_document_gives_its_tree)
{
    const xr_yaml root = parse(task, documents[_i].text, NULL);
    xr_text text = {0};
    write_tree(task, &text, &root);
    ck_assert_str_eq(text.items, documents[_i].tree);
}

TASK_TEST(reading_stops_after_the_last_key)
{
    const xr_yaml root = parse(task, "a:\n  b: 1\n  c: {d: 2,\n    e: 3}\n  f: {{{", "c");
    ck_assert_str_eq(xr_yaml_text(&root, "a.c.e", NULL), "3");
    ck_assert_ptr_null(xr_yaml_get(&root, "a.f"));
}

TASK_TEST(numbers_are_read_as_unity_writes_them)
{
    const xr_yaml root =
        parse(task, "a: .5\nb: -Infinity\nc: 1e-05\nd:\ne: -9223372036854775808\nf: 9007199254740993", NULL);
    ck_assert_double_eq(xr_yaml_number(task, &root, "a", 0), 0.5);
    ck_assert_double_eq(xr_yaml_number(task, &root, "b", 0), -FLT_MAX);
    ck_assert_double_eq(xr_yaml_number(task, &root, "c", 0), 0.00001);
    ck_assert_double_eq(xr_yaml_number(task, &root, "d", 7), 7);
    ck_assert_double_eq(xr_yaml_number(task, &root, "a.none", 8), 8);
    ck_assert_int_eq(xr_yaml_integer(task, &root, "e", 0), INT64_MIN);
    ck_assert_int_eq(xr_yaml_integer(task, &root, "f", 0), 9007199254740993);
    ck_assert_uint_eq(xr_parse_int64("9223372036854775808", &(int64_t){0}), 0);
}

#define EIGHT(text) text text text text text text text text

static const struct {
    const char *text, *id, *part;
} mistakes[] = {
    {"a: {b: 1\nc: 2", "yaml-syntax", ":1:4: error: this bracket is not closed"},
    {"a: [1, 2", "yaml-syntax", "not closed by ']'"},
    {"a: {b}", "yaml-syntax", "must be followed by"},
    {"b: 1\na: 'open", "yaml-syntax", ":2:4: error: this quotation"},
    {"a: \"\\u12\"", "yaml-syntax", "hexadecimal"},
    {"a: {} more", "yaml-syntax", "should end here"},
    {"a: 1\nwords", "yaml-syntax", ":2:1: error: this line should be"},
    {"a:\n    b: {}\n  c: 2", "yaml-syntax", ":3:3: error: this line is not indented"},
    {"b: " EIGHT(EIGHT("[")), "limit-exceeded", "more than 64 deep"},
    {"a:\n\tb: 1", "yaml-syntax", "indented with a tab"},
    {"a: 1,5", "wrong-type", ":1:4: error: \"a\" must be a number"},
    {"a: {x: 1}", "wrong-type", "must be a number"},
};

static void read_number(xr_task *task, void *text)
{
    const xr_yaml root = parse(task, text, NULL);
    xr_yaml_number(task, &root, "a", 0);
}

START_TEST(a_mistake_is_named_at_its_place)
{
    assert_task_fails(read_number, (void *)mistakes[_i].text, mistakes[_i].id, mistakes[_i].part);
}
END_TEST

const char suite_name[] = "unity/project/yaml";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_document_gives_its_tree, 0, XR_COUNT(documents));
    tcase_add_test(tests, reading_stops_after_the_last_key);
    tcase_add_test(tests, numbers_are_read_as_unity_writes_them);
    tcase_add_loop_test(tests, a_mistake_is_named_at_its_place, 0, XR_COUNT(mistakes));
}
