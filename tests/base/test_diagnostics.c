#include <stdlib.h>
#include <string.h>

#include "base/source.h"
#include "base/text.h"
#include "support/faults.h"
#include "support/in_task.h"

TASK_TEST(columns_stay_right_along_long_lines)
{
    static const char *const characters[] = {"a", "\xC3\xA9", "\xE2\x82\xAC", "\xF0\x9F\x99\x82", "\xE9"};
    enum { LINE_LENGTH = 1700, COUNT = 3 * LINE_LENGTH };
    xr_text text = {0};
    uint32_t *offsets = XR_NEW_ARRAY(task, uint32_t, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        offsets[i] = (uint32_t)text.count;
        xr_text_add(task, &text, (i + 1) % LINE_LENGTH ? characters[i % XR_COUNT(characters)] : "\n");
    }
    const xr_source *source = xr_source_from_text(task, "a", text.items, text.count);
    for (size_t i = 0; i < COUNT; i++) {
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, (xr_place){source, offsets[i]}, "here", "here");
        ck_assert_uint_eq(xrast_diagnostics_get(task->diagnostics, i)->column, i % LINE_LENGTH + 1);
    }
}

const char suite_name[] = "base/diagnostics";

static const xrast_diagnostic sample = {XRAST_SEVERITY_WARNING, "odd", "it is odd", "a.json", 2, 3, "a b", 2};

START_TEST(keeps_copies_and_drops_repeats)
{
    char message[] = "it is odd";
    xrast_diagnostic entry = sample;
    entry.message = message;
    xrast_diagnostics *list = xrast_diagnostics_create();
    xrast_diagnostics_add(list, &entry);
    message[0] = 'X';
    xrast_diagnostics_add(list, &sample);
    ck_assert_uint_eq(xrast_diagnostics_count(list), 1);
    ck_assert_str_eq(xrast_diagnostics_get(list, 0)->message, "it is odd");

    entry = sample;
    entry.column++;
    xrast_diagnostics_add(list, &entry);
    entry.id = "other";
    xrast_diagnostics_add(list, &entry);
    ck_assert_ptr_eq(xrast_diagnostics_find(list, "odd"), xrast_diagnostics_get(list, 0));
    ck_assert_ptr_eq(xrast_diagnostics_find(list, "other"), xrast_diagnostics_get(list, 2));
    ck_assert_ptr_null(xrast_diagnostics_find(list, "absent"));
    ck_assert_ptr_null(xrast_diagnostics_get(list, 3));

    xrast_diagnostics_clear(list);
    ck_assert_uint_eq(xrast_diagnostics_count(list), 0);
    xrast_diagnostics_add(list, &sample);
    ck_assert_uint_eq(xrast_diagnostics_count(list), 1);
    xrast_diagnostics_destroy(list);
}
END_TEST

START_TEST(the_list_may_be_null)
{
    xrast_diagnostics_add(NULL, &sample);
    xr_report_out_of_memory(NULL);
    ck_assert_uint_eq(xrast_diagnostics_count(NULL), 0);
    ck_assert_ptr_null(xrast_diagnostics_find(NULL, "odd"));
    xrast_diagnostics_destroy(NULL);
}
END_TEST

static const struct {
    xrast_diagnostic entry;
    const char *text;
} formats[] = {
    {{XRAST_SEVERITY_NOTE, "id", "m", NULL, 0, 0, NULL, 0}, "xrast: note: m [id]\n"},
    {{XRAST_SEVERITY_ERROR, "id", "m", "a.png", 0, 0, NULL, 0}, "a.png: error: m [id]\n"},
    {{XRAST_SEVERITY_WARNING, "id", "m", "a", 4, 0, NULL, 0}, "a:4:1: warning: m [id]\n"},
    {{XRAST_SEVERITY_ERROR, "id", "m", "a", 1, 4, "\té x", 4}, "a:1:4: error: m [id]\n\té x\n\t  ^\n"},
    {{XRAST_SEVERITY_ERROR, "id", "m", "a", 1, 3, "深度x", 6}, "a:1:3: error: m [id]\n深度x\n    ^\n"},
    {{XRAST_SEVERITY_ERROR, "id", "m", "a", 1, 9, "ab", 8}, "a:1:9: error: m [id]\nab\n  ^\n"},
    {{XRAST_SEVERITY_ERROR, "id", "\x1B[2J", "a\nb", 1, 3, "\xFF\xC2\x9Bx", 3},
     "a?b:1:3: error: ?[2J [id]\n?\?x\n  ^\n"},
};

START_TEST(formats_for_a_terminal)
{
    char *text = xrast_diagnostic_format(&formats[_i].entry);
    ck_assert_str_eq(text, formats[_i].text);
    free(text);
}
END_TEST

static const xrast_diagnostic *report_at(xr_task *task, const char *text, size_t size, uint32_t offset)
{
    const xr_place place = {xr_source_from_text(task, "a.shader", text, size), offset};
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, place, "here", "look");
    return xrast_diagnostics_find(task->diagnostics, "here");
}

static const struct {
    const char *text;
    uint32_t size, offset, line, column;
    const char *source_line;
} places[] = {
    {"ab\ncd\nef", 8, 4, 2, 2, "cd"}, {"ab\r\ncd\r\n", 8, 4, 2, 1, "cd"},
    {"ab\rcd", 5, 2, 1, 3, "ab"},     {"ab\r\ncd", 6, 3, 1, 3, "ab"},
    {"é深x", 6, 5, 1, 3, "é深x"},     {"ab\n", 3, 3, 2, 1, ""},
    {"ab", 2, 99, 1, 3, "ab"},        {"", 0, 0, 1, 1, ""},
    {"ab\0cd", 5, 3, 1, 4, "ab cd"},  {"\xB0\xB1 x", 4, 3, 1, 4, "\xB0\xB1 x"},
};

TASK_TEST(a_place_becomes_line_column_and_quotation)
{
    const xrast_diagnostic *entry = report_at(task, places[_i].text, places[_i].size, places[_i].offset);
    ck_assert_str_eq(entry->file, "a.shader");
    ck_assert_uint_eq(entry->line, places[_i].line);
    ck_assert_uint_eq(entry->column, places[_i].column);
    ck_assert_str_eq(entry->source_line, places[_i].source_line);
}

TASK_TEST(a_long_line_is_cut_between_characters)
{
    xr_text text = {0};
    for (int i = 0; i < 2000; i++) {
        xr_text_add(task, &text, i == 1000 ? "x" : i == 999 ? "-" : "深");
    }
    const xrast_diagnostic *entry = report_at(task, text.items, text.count, 999 * 3 + 1);
    ck_assert_uint_eq(entry->column, 1001);
    ck_assert_int_eq(entry->source_line[entry->caret], 'x');
    ck_assert_uint_lt(strlen(entry->source_line), 300);
    for (const char *at = entry->source_line; *at;) {
        const size_t length = xr_utf8_decode(at, &(uint32_t){0});
        ck_assert_uint_gt(length, 0);
        at += length;
    }
}

TASK_TEST(a_long_message_is_cut)
{
    xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, XR_NOWHERE, "long", "%0100000d", 1);
    const char *message = xrast_diagnostics_find(task->diagnostics, "long")->message;
    ck_assert_uint_lt(strlen(message), 4096);
    ck_assert_str_eq(message + strlen(message) - 4, "0...");
}

static bool add_and_format(void *data, xrast_diagnostics *diagnostics)
{
    (void)data;
    xrast_diagnostics_add(diagnostics, &sample);
    const xrast_diagnostic *entry = xrast_diagnostics_find(diagnostics, sample.id);
    char *text = entry ? xrast_diagnostic_format(entry) : NULL;
    const bool done = text != NULL;
    if (entry && !done) {
        xr_report_out_of_memory(diagnostics);
    }
    free(text);
    return done;
}

START_TEST(an_entry_that_cannot_be_kept_becomes_out_of_memory)
{
    ck_assert_uint_gt(fail_each_allocation(add_and_format, NULL), 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, keeps_copies_and_drops_repeats);
    tcase_add_test(tests, the_list_may_be_null);
    tcase_add_loop_test(tests, formats_for_a_terminal, 0, XR_COUNT(formats));
    tcase_add_test(tests, columns_stay_right_along_long_lines);
    tcase_add_loop_test(tests, a_place_becomes_line_column_and_quotation, 0, XR_COUNT(places));
    tcase_add_test(tests, a_long_line_is_cut_between_characters);
    tcase_add_test(tests, a_long_message_is_cut);
    tcase_add_test(tests, an_entry_that_cannot_be_kept_becomes_out_of_memory);
}
