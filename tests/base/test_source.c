#include <string.h>
#include <sys/stat.h>

#include "base/source.h"
#include "support/faults.h"
#include "support/in_task.h"
#include "support/scratch.h"

const char suite_name[] = "base/source";

enum { MAX_SIZE = 8 };

TASK_TEST(only_text_loses_its_byte_order_mark)
{
    put_file("a b.txt", "\xEF\xBB\xBFx\r\nyz");
    const xr_source *text = xr_source_read_text(task, "a b.txt", MAX_SIZE, XR_NOWHERE);
    const xr_source *binary = xr_source_read_binary(task, "a b.txt", MAX_SIZE, XR_NOWHERE);
    ck_assert_str_eq(text->path, "a b.txt");
    ck_assert_str_eq(text->text, "x\r\nyz");
    ck_assert_uint_eq(text->size, 5);
    ck_assert_str_eq(binary->text, "\xEF\xBB\xBFx\r\nyz");
    ck_assert_uint_eq(xr_place_line((xr_place){binary, 6}), 0);
}

TASK_TEST(an_empty_file_has_one_line)
{
    put_file("empty", "");
    const xr_source *source = xr_source_read_text(task, "empty", MAX_SIZE, XR_NOWHERE);
    ck_assert_str_eq(source->text, "");
    ck_assert_uint_eq(xr_place_line((xr_place){source, 0}), 1);
}

TASK_TEST(memory_is_copied_and_terminated)
{
    char bytes[] = {'a', 0, 'b'};
    const xr_source *source = xr_source_from_binary(task, "memory", bytes, sizeof bytes);
    bytes[0] = 'X';
    ck_assert_mem_eq(source->text, "a\0b", 4);
    ck_assert(source->binary);
}

TASK_TEST(every_kind_of_line_end_counts_once)
{
    static const char text[] = "a\nb\r\nc\r\r\n\0\nd";
    static const uint32_t lines[] = {1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6};
    const xr_source *source = xr_source_from_text(task, "memory", text, sizeof text - 1);
    for (uint32_t offset = 0; offset < XR_COUNT(lines); offset++) {
        ck_assert_uint_eq(xr_place_line((xr_place){source, offset}), lines[offset]);
    }
    ck_assert_uint_eq(xr_place_line(XR_NOWHERE), 0);
}

static void read_for_a_scene(xr_task *task, void *path)
{
    const xr_source *scene = xr_source_from_text(task, "scene.json", "\n mesh", 6);
    xr_source_read_text(task, path, MAX_SIZE, (xr_place){scene, 2});
}

START_TEST(an_unreadable_file_fails_where_it_was_wanted)
{
    put_file("folder/large", "123456789");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    assert_task_fails(read_for_a_scene, (char[]){"absent"}, "cannot-read",
                      "scene.json:2:2: error: cannot read");
    assert_task_fails(read_for_a_scene, (char[]){"folder"}, "cannot-read", "it is a folder");
    assert_task_fails(read_for_a_scene, (char[]){"pipe"}, "cannot-read", "a pipe");
    assert_task_fails(read_for_a_scene, (char[]){"folder/large"}, "file-too-large", "has 9 bytes");
}
END_TEST

static void read_four_bytes(xr_task *task, void *bytes)
{
    xr_source_from_text(task, "wide.json", bytes, 4);
}

START_TEST(utf16_is_refused_by_name)
{
    char starts[][5] = {"\xFF\xFE{\0", "\xFE\xFF\0{", "{\0}\0", "\0{\0}"};
    for (size_t i = 0; i < XR_COUNT(starts); i++) {
        assert_task_fails(read_four_bytes, starts[i], "utf-16", "wide.json: error: the file is UTF-16");
    }
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    put_file("lines", "a\nb\nc\n");
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){read_for_a_scene, (char[]){"lines"}}),
                      2);
}
END_TEST

START_TEST(pasted_blanks_are_blanks)
{
    static const char *const blanks[] = {" ",      "\t",     "\f",     "\u00A0", "\u2003",
                                         "\u200B", "\u202F", "\u3000", "\uFEFF"};
    static const char *const others[] = {"", "\n", "\r", "x", "\u00E9", "\u2013", "\xE2\x80", "\xC2"};
    for (size_t i = 0; i < XR_COUNT(blanks); i++) {
        ck_assert_uint_eq(xr_blank_length(blanks[i]), strlen(blanks[i]));
    }
    for (size_t i = 0; i < XR_COUNT(others); i++) {
        ck_assert_uint_eq(xr_blank_length(others[i]), 0);
    }
}
END_TEST

START_TEST(finds_a_memory_file_by_name)
{
    static const xr_memory_file table[] = {{"a", "1", 1}, {"b", "2", 1}, {NULL, NULL, 0}};
    ck_assert_ptr_eq(xr_memory_file_find(table, "b"), &table[1]);
    ck_assert_ptr_null(xr_memory_file_find(table, "c"));
}
END_TEST

static void check_first_line(xr_task *task, void *text)
{
    xr_refuse_pasted_line_numbers(task, (xr_place){xr_source_from_text(task, "a", text, strlen(text)), 0});
}

static struct {
    char text[24];
    bool is_numbered;
} listings[] = {
    {"1 a\n2 b", true},
    {" 9. a\r\n\r\n10. b", true},
    {"1\na\n2\nb", true},
    {"1 a\n\n\n\n2 b", true},
    {"1 a\n\n\n\n\n2 b", false},
    {"1 a\n3 b", false},
    {"1,\n2,", false},
    {"1.5\n2.5", false},
    {"a\n0", false},
    {"1", false},
};

START_TEST(knows_pasted_line_numbers_from_a_list)
{
    if (listings[_i].is_numbered) {
        assert_task_fails(check_first_line, listings[_i].text, "pasted-line-numbers", "a:1:1");
    } else {
        assert_task_succeeds(check_first_line, listings[_i].text);
    }
}
END_TEST

static void fail_in_file(xr_task *task, void *path)
{
    xr_fail(task, xr_place_in_file(task, path), "broken", "failed");
}

START_TEST(a_whole_file_has_no_line)
{
    assert_task_fails(fail_in_file, (char[]){"a.png"}, "broken", "a.png: error: failed");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, only_text_loses_its_byte_order_mark);
    tcase_add_test(tests, an_empty_file_has_one_line);
    tcase_add_test(tests, memory_is_copied_and_terminated);
    tcase_add_test(tests, every_kind_of_line_end_counts_once);
    tcase_add_test(tests, an_unreadable_file_fails_where_it_was_wanted);
    tcase_add_test(tests, utf16_is_refused_by_name);
    tcase_add_test(tests, each_allocation_may_fail);
    tcase_add_test(tests, pasted_blanks_are_blanks);
    tcase_add_test(tests, finds_a_memory_file_by_name);
    tcase_add_loop_test(tests, knows_pasted_line_numbers_from_a_list, 0, XR_COUNT(listings));
    tcase_add_test(tests, a_whole_file_has_no_line);
}
