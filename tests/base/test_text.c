#include "base/text.h"
#include "support/in_task.h"

const char suite_name[] = "base/text";

TASK_TEST(builds_terminated_strings)
{
    xr_text text = {0};
    xr_text_add_bytes(task, &text, NULL, 0);
    ck_assert_str_eq(text.items, "");
    xr_text_add(task, &text, xr_string_slice(task, "passes", 4));
    xr_text_format(task, &text, " %d of %s", 1, "two");
    ck_assert_str_eq(text.items, "pass 1 of two");
    ck_assert_uint_eq(text.count, 13);
    ck_assert_str_eq(xr_format(task, "%s", ""), "");
    ck_assert_str_eq(xr_format(task, "%10000d", 42) + 9997, " 42");
}

START_TEST(letter_case_is_asciis)
{
    ck_assert(xr_equal_ignoring_case("ZWrite", "zwRITE"));
    ck_assert(!xr_equal_ignoring_case("ZWrite", "ZWrit"));
    ck_assert(!xr_equal_ignoring_case("", "a"));
    ck_assert(!xr_equal_ignoring_case("@[", "`{"));
    ck_assert(!xr_equal_ignoring_case("\xC9", "\xE9"));
}
END_TEST

static const struct {
    const char *word, *nearest;
} misspellings[] = {
    {"lequal", "LEqual"},
    {"Grater", "Greater"},
    {"Alwyas", "Always"},
    {"NotEquals", "NotEqual"},
    {"GreaterEq", "Greater"},
    {"Of", "Off"},
    {"Banana", NULL},
    {"x", NULL},
    {"", NULL},
    {"Greater_and_far_too_long_to_be_a_misspelling_of_any_word_in_a_table", NULL},
};

START_TEST(suggests_only_a_near_word)
{
    static const struct {
        int value;
        const char *name;
    } table[] = {{0, "Off"},     {1, "Equal"},    {2, "LEqual"}, {3, NULL},
                 {4, "Greater"}, {5, "NotEqual"}, {6, "Always"}, {7, "y"}};
    ck_assert_pstr_eq(
        xr_nearest_word(misspellings[_i].word, &table[0].name, XR_COUNT(table), sizeof table[0]),
        misspellings[_i].nearest);
}
END_TEST

static const struct {
    const char *text, *json, *markup;
} escapes[] = {
    {"", "\"\"", ""},
    {"é深😀", "\"é深😀\"", "é深😀"},
    {"\"a\\b'", "\"\\\"a\\\\b'\"", "&#34;a\\b&#39;"},
    {"</script>&", "\"\\u003c/script>&\"", "&#60;/script&#62;&#38;"},
    {"\n\t\x01", "\"\\n\\u0009\\u0001\"", "\n\t\uFFFD"},
    {"\u2028\u2029", "\"\\u2028\\u2029\"", "\u2028\u2029"},
    {"a\xFF\xE6\xB7", "\"a\uFFFD\uFFFD\uFFFD\"", "a\uFFFD\uFFFD\uFFFD"},
    {"\xEF\xBF\xBF", "\"\xEF\xBF\xBF\"", "\uFFFD"},
};

TASK_TEST(users_text_stays_text)
{
    xr_text json = {0};
    xr_text_add_json_string(task, &json, escapes[_i].text);
    ck_assert_str_eq(json.items, escapes[_i].json);
    ck_assert_str_eq(xr_markup(task, escapes[_i].text), escapes[_i].markup);
}

static const struct {
    const char *text;
    size_t length;
    uint32_t code;
} characters[] = {
    {"\x7F", 1, 0x7F},
    {"\xC2\x80", 2, 0x80},
    {"\xE0\xA0\x80", 3, 0x800},
    {"\xF0\x90\x80\x80", 4, 0x10000},
    {"\xF4\x8F\xBF\xBF", 4, 0x10FFFF},
    {"\x80", 0, 0},
    {"\xC1\xBF", 0, 0},
    {"\xE0\x9F\xBF", 0, 0},
    {"\xED\xA0\x80", 0, 0},
    {"\xF0\x8F\xBF\xBF", 0, 0},
    {"\xF4\x90\x80\x80", 0, 0},
    {"\xF0\x90", 0, 0},
};

START_TEST(decodes_only_valid_utf8)
{
    uint32_t code;
    const size_t length = xr_utf8_decode(characters[_i].text, &code);
    ck_assert_uint_eq(length, characters[_i].length);
    ck_assert_uint_eq(length ? code : 0, characters[_i].code);
}
END_TEST

static const struct {
    const char *pattern, *text;
    bool matches;
} patterns[] = {
    {"", "", true},
    {"*", "", true},
    {"?", "", false},
    {"x*/s?", "xray/more/s\xC3\xA9", true},
    {"*.json", "a.json.bak", false},
    {"*a*ab", "aaab", true},
    {"[a-c]1", "b1", true},
    {"[!a-c]1", "b1", false},
    {"[]-]", "-", true},
    {"[", "[", true},
    {"a", "A", false},
    {"*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
     false},
};

START_TEST(matches_patterns)
{
    ck_assert_int_eq(xr_matches_pattern(patterns[_i].pattern, patterns[_i].text), patterns[_i].matches);
}
END_TEST

TASK_TEST(no_control_code_reaches_a_terminal)
{
    const char *hostile = "\033[2J\n\t\x7F\xC2\x9B\x9B\xE2\x80\xAE\xC3\xA9";
    ck_assert_str_eq(xr_printable(task, hostile), "?[2J?\t????\xC3\xA9");
    xr_text json = {0};
    xr_text_add_json_string(task, &json, "\x7F\xC2\x9B");
    ck_assert_str_eq(json.items, "\"\\u007f\\u009b\"");
    ck_assert_str_eq(xr_markup(task, "\xC2\x9B"), "&#155;");
}

START_TEST(finds_a_word_among_any_bytes)
{
    static const char bytes[] = "*\0**/ */";
    ck_assert_ptr_eq(xr_find_word(bytes, 8, "*/"), bytes + 3);
    ck_assert_ptr_eq(xr_find_word(bytes, 5, "*/"), bytes + 3);
    ck_assert_ptr_null(xr_find_word(bytes, 4, "*/"));
    ck_assert_ptr_null(xr_find_word(bytes, 0, "*/"));
}
END_TEST

TASK_TEST(prefixes_capitals_and_plurals)
{
    ck_assert(xr_starts_with("ZWrite", "ZW") && xr_starts_with("ZW", "ZW") && xr_starts_with("", ""));
    ck_assert(!xr_starts_with("Z", "ZW") && !xr_starts_with("zwrite", "ZW"));
    ck_assert_str_eq(xr_upper_case(task, "`az{_9\xE9"), "`AZ{_9\xE9");
    ck_assert_str_eq(xr_format(task, "0%s 1%s 2%s", xr_plural(0), xr_plural(1), xr_plural(2)), "0s 1 2s");
    ck_assert(xr_is_letter_or_digit('_') && xr_is_letter_or_digit('9') && xr_is_letter_or_digit('z'));
    ck_assert(!xr_is_letter_or_digit('-') && !xr_is_letter_or_digit('\xE9'));
}

START_TEST(finds_a_word_in_a_field_of_a_table)
{
    static const struct {
        const char *name;
        double value;
    } table[] = {{"less", 1}, {NULL, 2}, {"Less", 3}, {"Always", 4}};
    ck_assert_uint_eq(xr_index_of("Less", XR_WORDS(table)), 2);
    ck_assert_uint_eq(xr_index_of("always", XR_WORDS(table)), 4);
    ck_assert_uint_eq(xr_index_of_ignoring_case("Less", XR_WORDS(table)), 0);
    ck_assert_uint_eq(xr_index_of_ignoring_case("ALWAYS", XR_WORDS(table)), 3);
    ck_assert_uint_eq(xr_index_of_ignoring_case("", XR_WORDS(table)), 4);
    ck_assert_uint_eq(xr_index_of("Less", NULL, 0, 0), 0);
}
END_TEST

START_TEST(sorts_strings_by_their_unsigned_bytes)
{
    const char *words[] = {"\xC3\xA9", "b", "B", "ab", "a"};
    xr_sort_strings(&(xr_strings){0});
    xr_sort_strings(&(xr_strings){words, 5, 5});
    static const char *const sorted[] = {"B", "a", "ab", "b", "\xC3\xA9"};
    for (size_t i = 0; i < XR_COUNT(sorted); i++) {
        ck_assert_str_eq(words[i], sorted[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, builds_terminated_strings);
    tcase_add_test(tests, finds_a_word_among_any_bytes);
    tcase_add_test(tests, letter_case_is_asciis);
    tcase_add_loop_test(tests, suggests_only_a_near_word, 0, XR_COUNT(misspellings));
    tcase_add_loop_test(tests, users_text_stays_text, 0, XR_COUNT(escapes));
    tcase_add_loop_test(tests, decodes_only_valid_utf8, 0, XR_COUNT(characters));
    tcase_add_loop_test(tests, matches_patterns, 0, XR_COUNT(patterns));
    tcase_add_test(tests, no_control_code_reaches_a_terminal);
    tcase_add_test(tests, prefixes_capitals_and_plurals);
    tcase_add_test(tests, finds_a_word_in_a_field_of_a_table);
    tcase_add_test(tests, sorts_strings_by_their_unsigned_bytes);
}
