/* A record as text: how its values and labels are spelt, and the whole as frame.txt and back. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "tools/golden/record.h"
#include "tools/replay/replay.h"

#define SHADING "  shading = "
#define SOURCE "  source = "

/* Facts are found by a search, so a damaged file must not make a list of them very long. */
enum { MOST_FACTS = 4096 };

static const char *const kind_words[] = {"scene", "camera", "parent", "draw", "finding"};

/* Values. */

/* Adding zero turns -0 into 0. */
const char *xr_floats_text(xr_task *task, const float *numbers, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        xr_text_add(task, &text, i > 0 ? ", " : count > 1 ? "(" : "");
        xr_text_add_float(task, &text, numbers[i] + 0.0F);
    }
    xr_text_add(task, &text, count > 1 ? ")" : "");
    return text.items;
}

const char *xr_channels_text(xr_task *task, const float *channels, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        const double byte = round(channels[i] * 255.0);
        if (count < 3 || count > 4 || !(byte >= 0 && byte <= 255) || (float)(byte / 255) != channels[i]) {
            return xr_floats_text(task, channels, count);
        }
        if (i < 3 || byte < 255) {
            xr_text_format(task, &text, "%s%02x", i == 0 ? "#" : "", (unsigned)byte);
        }
    }
    return text.items;
}

const char *xr_hashed_text(xr_task *task, const char *name, uint32_t digest)
{
    return xr_format(task, "%s [%08" PRIx32 "]", xr_short_name(task, name), digest);
}

/* Facts and labels. */

void xr_add_fact(xr_fact_writer to, const char *name, const char *value, const char *usual, xr_place place)
{
    XR_PUSH(to.task, *to.facts,
            (xr_fact){name, xr_printable(to.task, value), to.reach, usual,
                      place.source ? xr_place_label(to.task, place) : NULL});
}

const char *xr_fact_value(const xr_facts *facts, const char *name)
{
    for (size_t i = 0; i < facts->count; i++) {
        if (strcmp(facts->items[i].name, name) == 0) {
            return facts->items[i].value;
        }
    }
    return NULL;
}

bool xr_fact_is_unusual(const xr_fact *fact)
{
    return !fact->usual || strcmp(fact->usual, fact->value) != 0;
}

const char *xr_compared_part(const char *value)
{
    const char *bracket = strrchr(value, '[');
    return bracket && strlen(bracket) == strlen("[00000000]") && bracket[strlen(bracket) - 1] == ']' ? bracket
                                                                                                     : value;
}

/* The usual label without its first word, "camera", which the heading already has. */
const char *xr_record_camera_label(xr_task *task, const xr_camera *camera)
{
    return xr_printable(task, strchr(xr_camera_label(task, camera), ' ') + 1);
}

/* An object without a name is called by the path of its model. An absolute one would differ from machine to
 * machine, so only its last name is kept. */
const char *xr_record_object_label(xr_task *task, const xr_object *object, xrast_draw_role role)
{
    const char *name =
        xr_short_name(task, xr_path_is_absolute(object->name) ? xr_path_name(object->name) : object->name);
    return xr_printable(task, role == XRAST_ROLE_OBJECT
                                  ? xr_format(task, "\"%s\"", name)
                                  : xr_format(task, "\"%s\" (%s)", name, xrast_draw_role_name(role)));
}

/* The last " pass " is meant, since an object's own name may hold that word. */
const char *xr_entry_object(xr_task *task, const xr_record_entry *draw)
{
    const char *end = draw->label + strlen(draw->label);
    for (const char *at = draw->label; (at = strstr(at, " pass ")); at++) {
        end = at;
    }
    return xr_string_slice(task, draw->label, (size_t)(end - draw->label));
}

bool xr_draws_into_texture(const xr_record_entry *draw)
{
    return draw->command ? draw->command->view->target != NULL : xr_fact_value(&draw->own, "target") != NULL;
}

/* A number out of range becomes 0, so that a damaged file cannot make a sum of them overflow. */
xrast_rect xr_record_area(const xr_record_entry *draw)
{
    const char *text = xr_fact_value(&draw->own, "area");
    int32_t numbers[4] = {0};
    for (size_t i = 0; text && i < XR_COUNT(numbers); i++) {
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        numbers[i] = number < 0 || number > XRAST_MAX_SIDE ? 0 : (int32_t)number;
        text = end;
    }
    return (xrast_rect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

/* Writing. */

static const char *facts_text(xr_task *task, const xr_facts *facts, const char *indent)
{
    xr_text text = {0};
    xr_text_add(task, &text, "");
    for (size_t i = 0; i < facts->count; i++) {
        const xr_fact *fact = &facts->items[i];
        if (xr_fact_is_unusual(fact)) {
            xr_text_format(task, &text, "%s%s = %s\n", indent, fact->name, fact->value);
        }
    }
    return text.items;
}

/* Facts that draws share are written once, under their hash, which later draws quote. `written` has the
 * quoting line under both the address of a list and its text, since two lists may read the same. */
static void add_shared(xr_task *task, xr_text *text, xr_map *written, const char *title,
                       const xr_facts *facts)
{
    if (facts->count == 0) {
        return;
    }
    const char *line = xr_map_get(written, &facts->items, sizeof(void *));
    if (line) {
        xr_text_add(task, text, line);
        return;
    }
    const char *lines = facts_text(task, facts, "    ");
    char *first = xr_format(task, "%s%08" PRIx32 "\n", title, xr_text_digest(lines));
    xr_text_format(task, text, "%s%s", first, xr_map_get_name(written, lines) ? "" : lines);
    xr_map_put_name(task, written, lines, first);
    xr_map_put(task, written, &facts->items, sizeof(void *), first);
}

const char *xr_record_write(xr_task *task, const xr_record *record)
{
    xr_text text = {0};
    xr_map written = {0};
    xr_text_add(
        task, &text,
        "# How xrast drew this golden. A failure reads it to name the cause; it fails no test itself.\n");
    for (const xr_record_entry *entry = record->items; entry < record->items + record->count; entry++) {
        xr_text_format(task, &text, "%s%s%s\n%s", kind_words[entry->kind], *entry->label ? " " : "",
                       entry->label, facts_text(task, &entry->own, "  "));
        add_shared(task, &text, &written, SHADING, &entry->shading);
        add_shared(task, &text, &written, SOURCE, &entry->source);
    }
    return text.items;
}

bool xr_record_adds_only_findings(const char *text, const char *start)
{
    if (!xr_starts_with(text, start)) {
        return false;
    }
    text += strlen(start);
    while (xr_starts_with(text, kind_words[XR_ENTRY_FINDING]) && strchr(text, '\n')) {
        text = strchr(text, '\n') + 1;
    }
    return !*text;
}

/* Reading. */

typedef struct reader {
    xr_task *task;
    xr_record record;
    const char *camera;
    xr_facts *facts; /* Where the next fact goes; NULL after a heading that makes no sense. */
    xr_map shared;   /* The line that quotes shared facts -> the index of the first entry that has it */
} reader;

static void read_heading(reader *state, const char *line)
{
    const size_t length = strcspn(line, " ");
    state->facts = NULL;
    for (xr_record_entry_kind kind = 0; kind < XR_COUNT(kind_words); kind++) {
        if (strlen(kind_words[kind]) == length && xr_starts_with(line, kind_words[kind])) {
            const char *label = line + length + (line[length] == ' ');
            state->camera = kind == XR_ENTRY_CAMERA ? label : state->camera;
            XR_PUSH(state->task, state->record, (xr_record_entry){kind, label, .camera = state->camera});
            state->facts = &state->record.items[state->record.count - 1].own;
        }
    }
}

static xr_facts *shared_facts(xr_record_entry *entry, const char *line)
{
    return xr_starts_with(line, SHADING)  ? &entry->shading
           : xr_starts_with(line, SOURCE) ? &entry->source
                                          : NULL;
}

/* A line that quotes shared facts is followed by them only the first time. */
static void read_fact(reader *state, char *line)
{
    const size_t index = state->record.count - 1, *first = xr_map_get_name(&state->shared, line);
    xr_facts *shared = shared_facts(&state->record.items[index], line);
    char *name = line + strspn(line, " \t"), *equals = strstr(name, " = ");
    if (shared && first) {
        *shared = *shared_facts(&state->record.items[*first], line);
        state->facts = NULL;
    } else if (shared) {
        xr_map_put_name(state->task, &state->shared, line, xr_copy(state->task, &index, sizeof index));
        *shared = (xr_facts){0};
        state->facts = shared;
    } else if (equals && state->facts && state->facts->count < MOST_FACTS) {
        *equals = '\0';
        XR_PUSH(state->task, *state->facts, (xr_fact){name, .value = equals + strlen(" = ")});
    }
}

/* A line that is indented is a fact of the last heading, and one that starts with # is a comment. Blanks at
 * the end of a line are dropped, since an editor may add or remove them. */
xr_record xr_record_read(xr_task *task, char *text)
{
    reader state = {.task = task, .camera = ""};
    for (char *line = text, *end; *line; line = end) {
        end = line + strcspn(line, "\n");
        char *last = end;
        end += *end != '\0';
        while (last > line && (last[-1] == ' ' || last[-1] == '\t')) {
            last--;
        }
        *last = '\0';
        const bool is_indented = *line == ' ' || *line == '\t';
        if (is_indented && state.record.count > 0) {
            read_fact(&state, line);
        } else if (!is_indented && *line && *line != '#') {
            read_heading(&state, line);
        }
    }
    return state.record;
}
