/* docs/scene.schema.json has the loader's keys and words, accepts our scenes, and refuses wrong ones. */
#include <ftw.h>
#include <math.h>
#include <regex.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "scene/json/reader.h"
#include "support/in_task.h"

static const xr_json *read_json(xr_task *task, const char *path)
{
    return xr_json_parse(task, xr_source_read_text(task, path, 1 << 20, XR_NOWHERE));
}

/* A validator for the part of JSON Schema that ours uses. */

typedef struct validator {
    xr_task *task;
    const xr_json *root;
} validator;

static validator validator_create(xr_task *task)
{
    return (validator){task, read_json(task, "docs/scene.schema.json")};
}

static bool accepts(const validator *with, const xr_json *schema, const xr_json *value);

static bool has_type(const xr_json *type, const xr_json *value)
{
    static const char *const names[] = {"null", "boolean", "number", "string", "array", "object"};
    return !type || strcmp(type->string, names[value->type]) == 0 ||
           (strcmp(type->string, "integer") == 0 && value->type == XR_JSON_NUMBER &&
            value->number == floor(value->number));
}

static bool is_among(const xr_json *choices, const xr_json *value)
{
    for (size_t i = 0; choices && i < choices->count; i++) {
        const xr_json *choice = &choices->items[i];
        if (choice->type == value->type &&
            (value->type == XR_JSON_STRING ? strcmp(choice->string, value->string) == 0
                                           : choice->number == value->number)) {
            return true;
        }
    }
    return !choices;
}

static bool matches(const xr_json *pattern, const char *text)
{
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, pattern ? pattern->string : "^", REG_EXTENDED | REG_NOSUB), 0);
    const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool accepts_number(xr_task *task, const xr_json *schema, double number)
{
    return number >= xr_json_get_number(task, schema, "minimum", -INFINITY) &&
           number <= xr_json_get_number(task, schema, "maximum", INFINITY) &&
           number > xr_json_get_number(task, schema, "exclusiveMinimum", -INFINITY) &&
           number < xr_json_get_number(task, schema, "exclusiveMaximum", INFINITY);
}

static bool accepts_list(const validator *with, const xr_json *schema, const xr_json *list)
{
    bool accepted = list->count >= xr_json_get_number(with->task, schema, "minItems", 0) &&
                    list->count <= xr_json_get_number(with->task, schema, "maxItems", INFINITY);
    for (size_t i = 0; accepted && i < list->count; i++) {
        accepted = accepts(with, xr_json_get(schema, "items"), &list->items[i]);
    }
    return accepted;
}

static bool accepts_object(const validator *with, const xr_json *schema, const xr_json *object)
{
    const xr_json *required = xr_json_get(schema, "required");
    bool accepted = true;
    for (size_t i = 0; accepted && required && i < required->count; i++) {
        accepted = xr_json_get(object, required->items[i].string) != NULL;
    }
    for (size_t i = 0; accepted && i < object->count; i++) {
        const xr_json *own =
            xr_json_get(xr_json_get(schema, "properties"), xr_json_key_at(object, i)->string);
        accepted = accepts(with, own ? own : xr_json_get(schema, "additionalProperties"),
                           xr_json_value_at(object, i));
    }
    return accepted;
}

static bool any_accepts(const validator *with, const xr_json *schemas, const xr_json *value)
{
    for (size_t i = 0; schemas && i < schemas->count; i++) {
        if (accepts(with, &schemas->items[i], value)) {
            return true;
        }
    }
    return !schemas;
}

static bool accepts(const validator *with, const xr_json *schema, const xr_json *value)
{
    if (!xr_json_is(schema, XR_JSON_OBJECT)) {
        return !schema || schema->boolean;
    }
    const xr_json *reference = xr_json_get(schema, "$ref");
    if (reference) {
        const xr_json *definitions = xr_json_get(with->root, "definitions");
        return accepts(with, xr_json_require(with->task, definitions, xr_path_name(reference->string)),
                       value);
    }
    if (!has_type(xr_json_get(schema, "type"), value) || !is_among(xr_json_get(schema, "enum"), value) ||
        !any_accepts(with, xr_json_get(schema, "anyOf"), value)) {
        return false;
    }
    switch (value->type) {
    case XR_JSON_NUMBER: return accepts_number(with->task, schema, value->number);
    case XR_JSON_STRING: return matches(xr_json_get(schema, "pattern"), value->string);
    case XR_JSON_ARRAY: return accepts_list(with, schema, value);
    case XR_JSON_OBJECT: return accepts_object(with, schema, value);
    default: return true;
    }
}

static validator for_files;
static size_t files_checked;

static int check_file(const char *path, const struct stat *status, int kind)
{
    (void)status;
    if (kind == FTW_F && xr_path_has_extension(path, ".json")) {
        ck_assert_msg(accepts(&for_files, for_files.root, read_json(for_files.task, path)), "%s", path);
        files_checked++;
    }
    return 0;
}

static const char *const folders[] = {"scenes", "src/cli/embedded", "tests/scene/files"};

TASK_TEST(our_scenes_are_accepted)
{
    for_files = validator_create(task);
    files_checked = 0;
    ck_assert_int_eq(ftw(folders[_i], check_file, 8), 0);
    ck_assert_uint_gt(files_checked, 0);
}

static const char *const wrong_scenes[] = {
    "{\"widht\": 4}",
    "{\"width\": 0}",
    "{\"width\": 1.5}",
    "{\"ambient\": \"#12345\"}",
    "{\"cameras\": [{\"fov\": 180}]}",
    "{\"cameras\": [{\"clear\": \"all\"}]}",
    "{\"objects\": [{\"position\": [0, 0]}]}",
    "{\"objects\": [{\"material\": {\"shadr\": \"lit\"}}]}",
    "{\"meshes\": {\"m\": {}}}",
};

TASK_TEST(wrong_scenes_are_refused)
{
    const validator with = validator_create(task);
    const char *text = wrong_scenes[_i];
    ck_assert(
        !accepts(&with, with.root, xr_json_parse(task, xr_source_from_text(task, "a", text, strlen(text)))));
}

/* A definition has the title of its set of keys. */
static const xr_json *definition_of(const validator *with, const xr_names *keys)
{
    const xr_json *definitions = xr_json_get(with->root, "definitions");
    for (size_t i = 0; i <= definitions->count; i++) {
        const xr_json *each = i < definitions->count ? xr_json_value_at(definitions, i) : with->root;
        if (strcmp(xr_json_get_string(with->task, each, "title", ""), keys->title) == 0) {
            return each;
        }
    }
    ck_abort_msg("the schema lacks %s", keys->title);
    return NULL;
}

/* The words that a key takes, which may be the first of its alternatives. */
static const xr_json *choices_of(const validator *with, const xr_json *schema)
{
    const xr_json *alternatives = xr_json_get(schema, "anyOf");
    const xr_json *reference = xr_json_get(alternatives ? alternatives->items : schema, "$ref");
    const xr_json *definitions = xr_json_get(with->root, "definitions");
    return xr_json_get(reference ? xr_json_get(definitions, xr_path_name(reference->string)) : schema,
                       "enum");
}

static void assert_same_words(const validator *with, const char *key, const xr_json *schema)
{
    for (const xr_names *words = xr_word_sets; words->title; words++) {
        if (strcmp(words->title, key) != 0) {
            continue;
        }
        const xr_json *choices = choices_of(with, schema);
        ck_assert_msg(choices && choices->count == words->count, "the words of \"%s\" differ", key);
        for (size_t i = 0; i < words->count; i++) {
            ck_assert_str_eq(choices->items[i].string, words->names[i]);
        }
    }
}

TASK_TEST(the_schema_and_the_manual_have_every_key)
{
    const validator with = validator_create(task);
    const char *manual = xr_source_read_text(task, "docs/scenes.md", 1 << 20, XR_NOWHERE)->text;
    for (const xr_names *keys = xr_key_sets; keys < xr_key_sets + XR_KEY_SET_COUNT; keys++) {
        const xr_json *properties = xr_json_get(definition_of(&with, keys), "properties");
        ck_assert_uint_eq(properties->count, keys->count);
        for (size_t i = 0; i < keys->count; i++) {
            const char *key = keys->names[i];
            assert_same_words(&with, key, xr_json_require(task, properties, key));
            ck_assert_msg(strstr(manual, xr_format(task, "`%s`", key)), "the manual lacks `%s`", key);
        }
    }
}

const char suite_name[] = "scene/schema";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, our_scenes_are_accepted, 0, XR_COUNT(folders));
    tcase_add_loop_test(tests, wrong_scenes_are_refused, 0, XR_COUNT(wrong_scenes));
    tcase_add_test(tests, the_schema_and_the_manual_have_every_key);
}
