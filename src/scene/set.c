/* Reads a --set argument as an edit of the description:
 *
 *     argument := GLOBAL "=" value | NAME "." (PROPERTY | "queue" | [PASS "."] state) "=" value
 *     state    := COMMAND | "Stencil." FIELD
 *
 * A name may hold dots, so the left side is taken apart from its end. */
#include <math.h>
#include <string.h>

#include "scene/json/reader.h"

/* What diagnostics call an argument. It is in the working folder, so that paths start there. */
#define ORIGIN "--set"

enum { LONGEST_ARGUMENT = UINT16_MAX };

const char *const xr_state_commands[XR_STATE_COMMAND_COUNT] = {
    "ZTest", "ZWrite", "ZClip", "Cull", "Blend", "BlendOp", "ColorMask", "Offset", "AlphaToMask", "Stencil"};

/* Takes what follows the last dot off `path`, and returns it. Without a dot that is the whole, and the path
 * is left with no text. */
static xr_placed_text take_last(xr_task *task, xr_placed_text *path)
{
    const xr_placed_text whole = *path;
    const char *dot = strrchr(whole.text, '.');
    if (!dot) {
        path->text = NULL;
        return whole;
    }
    const uint32_t length = (uint32_t)(dot - whole.text);
    path->text = xr_string_slice(task, whole.text, length);
    return (xr_placed_text){dot + 1, {whole.place.source, whole.place.offset + length + 1}};
}

/* Values. */

/* Numbers with commas between them. The count is 0 if the text is anything else. */
static xr_value_desc parse_numbers(xr_task *task, xr_placed_text text)
{
    XR_LIST(double) numbers = {0};
    for (const char *at = text.text;; at++) {
        double number;
        at += strspn(at, " ");
        const size_t length = xr_parse_number(at, &number);
        at += length + strspn(at + length, " ");
        if (length == 0 || !isfinite(number) || (*at && *at != ',')) {
            return (xr_value_desc){0};
        }
        XR_PUSH(task, numbers, number);
        if (!*at) {
            return xr_value_of_numbers(task, numbers.items, numbers.count, text.place);
        }
    }
}

xr_value_desc xr_parse_value(xr_task *task, xr_placed_text text, const char *name)
{
    /* A list, an object or a quoted string goes to the scene file's own reader, so it means the same here. */
    if (strspn(text.text, "[{\"") || strcmp(text.text, "true") == 0 || strcmp(text.text, "false") == 0) {
        const xr_source *source = xr_source_from_text(task, ORIGIN, text.text, strlen(text.text));
        xr_task scratch = xr_task_scratch(task);
        const xr_value_desc value = xr_json_value(task, xr_json_parse(&scratch, source), name);
        xr_arena_destroy(scratch.arena);
        return value;
    }
    const xr_value_desc numbers = parse_numbers(task, text);
    return numbers.count > 0 ? numbers : xr_value_of_text(task, text, name);
}

xr_queue_desc xr_queue_of_value(xr_task *task, xr_value_desc value)
{
    if (value.form == XR_FORM_TEXT) {
        return (xr_queue_desc){.name = value.text, .number = -1, .place = value.place};
    }
    const double number = value.form == XR_FORM_NUMBER ? value.numbers[0] : NAN;
    if (!(number >= -1 && number <= XR_LAST_QUEUE && number == floor(number))) {
        xr_fail(task, value.place, "out-of-range", "\"queue\" must be a whole number from -1 to %d",
                XR_LAST_QUEUE);
    }
    return (xr_queue_desc){.number = (int32_t)number, .place = value.place};
}

/* Render state. */

/* Turns "ZTest=Less" into the ShaderLab "ZTest Less", and "Stencil.Ref=2" into "Stencil { Ref 2 }". `field`
 * is "" unless the command is Stencil. */
static xr_edit_desc state_edit(xr_task *task, xr_placed_text target, xr_placed_text command,
                               const char *field, const char *words)
{
    const bool needs_block = xr_equal_ignoring_case(command.text, "Stencil") && words[0] != '{';
    const char *commands = needs_block ? xr_format(task, "%s { %s %s }", command.text, field, words)
                                       : xr_format(task, "%s %s %s", command.text, field, words);
    xr_edit_desc edit = {.kind = XR_EDIT_STATE, .target = target, .state = {commands, command.place}};
    /* Whether "hero.0" is one name or a name and a pass is known only when the materials are loaded. So the
     * edit holds both readings. */
    const xr_placed_text pass = take_last(task, &target);
    if (target.text) {
        edit.owner = target.text;
        edit.pass = (xr_placed_text){strcmp(pass.text, "*") == 0 ? NULL : pass.text, pass.place};
    }
    return edit;
}

/* A state is tried first, since its words are not read as a value. */
static xr_edit_desc parse_edit(xr_task *task, xr_placed_text target, xr_placed_text value)
{
    const xr_placed_text member = take_last(task, &target);
    if (target.text) {
        /* "NAME.Stencil.FIELD" is the only form whose last two words belong together. */
        xr_placed_text shorter = target;
        const xr_placed_text block = take_last(task, &shorter);
        if (shorter.text && xr_equal_ignoring_case(block.text, "Stencil")) {
            return state_edit(task, shorter, block, member.text, value.text);
        }
    }
    if (target.text &&
        xr_index_of_ignoring_case(member.text, XR_WORDS(xr_state_commands)) < XR_STATE_COMMAND_COUNT) {
        return state_edit(task, target, member, "", value.text);
    }
    xr_edit_desc edit = {.kind = target.text ? XR_EDIT_PROPERTY : XR_EDIT_GLOBAL,
                         .target = target,
                         .property = {.name = member, .value = xr_parse_value(task, value, member.text)}};
    if (target.text && xr_equal_ignoring_case(member.text, "queue")) {
        edit.kind = XR_EDIT_QUEUE;
        edit.queue = xr_queue_of_value(task, edit.property.value);
    }
    return edit;
}

void xr_description_set(xr_task *task, xr_description *description, const char *const *arguments,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        /* Each argument is a source of its own, so a message can quote it and put a caret under the
         * mistake. */
        const xr_source *source = xr_source_from_text(task, ORIGIN, arguments[i], strlen(arguments[i]));
        const char *equals = strchr(source->text, '=');
        if (!equals || equals == source->text || !equals[1] || source->size > LONGEST_ARGUMENT) {
            xr_fail(task, (xr_place){source, 0}, "bad-override",
                    "write TARGET=VALUE, such as hero._Color=#ff8000, hero.queue=2001, hero.0.ZTest=Greater "
                    "or _Global=1");
        }
        const uint32_t length = (uint32_t)(equals - source->text);
        const xr_placed_text target = {xr_string_slice(task, source->text, length), {source, 0}};
        const xr_placed_text value = {equals + 1, {source, length + 1}};
        XR_PUSH(task, description->edits, parse_edit(task, target, value));
    }
}
