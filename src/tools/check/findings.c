/* Turns tallies into findings: ranks and describes them, has their fixes tried, and writes them as JSON. */
#include "tools/check/findings.h"

#include <string.h>

#include "base/path.h"
#include "tools/check/checker.h"

/* Each trial draws the frame again, so only the first findings get one. */
enum { MOST_TRIED = 24 };

struct xrast_findings {
    xr_arena *arena;
    XR_LIST(xrast_finding) list;
};

const char *xrast_finding_id(size_t index)
{
    return xr_rule_at(index) ? xr_rule_at(index)->id : NULL;
}

/* Describing. */

typedef struct ranked {
    xr_finding finding;
    size_t ranks[4]; /* Its severity, rule, draw and index. The first that differs decides. */
} ranked;

static int by_rank(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    size_t i = 0;
    while (i + 1 < XR_COUNT(a->ranks) && a->ranks[i] == b->ranks[i]) {
        i++;
    }
    return XR_ORDER(a->ranks[i], b->ranks[i]);
}

static ranked describe(const xr_checker *checker, const xr_tally *tally, size_t index)
{
    xr_task *task = checker->task;
    const xr_rule *rule = tally->key.rule;
    xr_finding finding = {task, checker, tally, tally->draw, tally->other, .is_note = rule->is_note};
    finding.pixels = xr_pixel_count(task, tally->pixels);
    finding.other_name = tally->other ? xr_draw_name(&finding, tally->other) : NULL;
    if (tally->draw) {
        finding.culprit = xr_format(task, "%s%s", xr_draw_name(&finding, tally->draw),
                                    tally->several_objects ? ", like others of its material," : "");
    }
    rule->describe(&finding);
    size_t place = 0;
    while (xr_rule_at(place) != rule) {
        place++;
    }
    return (ranked){finding, {finding.is_note, place, tally->draw ? tally->draw->command->number : 0, index}};
}

static const char *kept_name(xr_task *task, const char *name)
{
    return xr_string_copy(task, xr_short_name(task, name));
}

/* The finding is reported to the list `spare`, which works out its line and column, and is then copied out.
 * If the list has an error instead, it ran out of memory. */
static xrast_diagnostic diagnostic_of(xr_task *task, xrast_diagnostics *spare, const xr_finding *from)
{
    const char *id = from->tally->key.rule->id;
    xrast_diagnostics_clear(spare);
    xr_report(spare, from->is_note ? XRAST_SEVERITY_NOTE : XRAST_SEVERITY_WARNING, from->place, id, "%s",
              from->message);
    xrast_diagnostic entry = *xrast_diagnostics_get(spare, 0);
    if (entry.severity == XRAST_SEVERITY_ERROR) {
        xr_fail_out_of_memory(task);
    }
    const char **texts[] = {&entry.message, &entry.file, &entry.source_line};
    for (size_t i = 0; i < XR_COUNT(texts); i++) {
        *texts[i] = *texts[i] ? xr_string_copy(task, *texts[i]) : NULL;
    }
    entry.id = id;
    return entry;
}

static xrast_finding finding_of(xr_task *task, xrast_diagnostics *spare, const xr_finding *from)
{
    const xr_tally *tally = from->tally;
    xrast_finding finding = {diagnostic_of(task, spare, from), "", tally->pixels, .x = -1, .y = -1};
    if (finding.pixels > 0) {
        const xr_render_texture *target = tally->draw->camera->render_texture;
        finding.x = tally->longest.x + tally->longest.length / 2;
        finding.y = tally->longest.y;
        finding.texture = target ? kept_name(task, target->name) : NULL;
    }
    if (tally->draw) {
        finding.draw = tally->draw->command->number;
        finding.object = kept_name(task, tally->draw->object->name);
    }
    if (tally->other) {
        finding.other_draw = tally->other->command->number;
        finding.other_object = kept_name(task, tally->other->object->name);
    }
    return finding;
}

/* With a mask, only the findings that show there count, and no fixes are tried. */
static xrast_findings *list_findings(xr_task *task, xr_checker *checker)
{
    xr_examine(checker);
    const xr_tallies *tallies = &checker->tallies;
    ranked *all = XR_NEW_ARRAY(checker->task, ranked, tallies->list.count);
    size_t count = 0;
    for (size_t i = 0; i < tallies->list.count; i++) {
        if (!tallies->list.items[i]->dropped && (!checker->mask || tallies->list.items[i]->pixels > 0)) {
            all[count++] = describe(checker, tallies->list.items[i], i);
        }
    }
    qsort(all, count, sizeof *all, by_rank);
    xrast_findings *findings = XR_NEW(task, xrast_findings);
    xrast_diagnostics *spare = xr_make_diagnostics(checker->task);
    findings->arena = task->arena;
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(task, findings->list, finding_of(task, spare, &all[i].finding));
        if (i < MOST_TRIED && !checker->mask) {
            xr_try_fixes(task, checker, &all[i].finding, &findings->list.items[i]);
        }
    }
    return findings;
}

/* "silence" also takes the ids of loading, so only a near miss of one of ours is known to be wrong. */
static void warn_of_misspelt_silences(xr_task *task, const xr_placed_texts *silences)
{
    xr_strings ids = {0};
    while (xr_rule_at(ids.count)) {
        XR_PUSH(task, ids, xrast_finding_id(ids.count));
    }
    for (size_t i = 0; i < silences->count; i++) {
        const xr_placed_text *silence = &silences->items[i];
        const char *nearest = xr_nearest_word(silence->text, ids.items, ids.count, sizeof *ids.items);
        if (nearest && strcmp(nearest, silence->text) != 0) {
            xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, silence->place, "unknown-id",
                      "nothing has the id '%s'%s", xr_short_name(task, silence->text),
                      xr_did_you_mean(task, silence->text, ids.items, ids.count, sizeof *ids.items));
        }
    }
}

xrast_findings *xr_check_frame(xr_task *task, xr_replay *replay)
{
    warn_of_misspelt_silences(replay->task, &replay->scene->given->silences);
    return list_findings(task, xr_checker_create(replay));
}

xrast_findings *xr_check_pixels(xr_task *task, xrast_scene *scene, const xrast_render_desc *desc,
                                const xrast_context *context, const uint8_t *mask)
{
    xr_task scratch = xr_task_scratch(task);
    xr_checker *checker =
        xr_checker_create(xr_replay_open(&scratch, (xr_subject){scene, desc, .like = context}));
    const xr_selection chosen =
        xr_select_pixels(&scratch, mask, checker->format.width, checker->format.height, XR_MOST_SELECTED);
    checker->extent = XR_FEW_PIXELS;
    checker->part = chosen.bounds;
    checker->mask = chosen.mask;
    xrast_findings *findings = list_findings(task, checker);
    xr_arena_destroy(scratch.arena);
    return findings;
}

/* JSON. */

static void put_place(xr_json_writer *json, const char *file, uint32_t line, xr_findings_form form)
{
    xr_json_put_string(json, "file", file && form == XR_FINDINGS_FOR_PAGE ? xr_path_name(file) : file);
    xr_json_put_integer(json, "line", line);
}

static void put_diagnostic(xr_json_writer *json, const xrast_diagnostic *entry, xr_findings_form form)
{
    xr_json_put_string(json, "id", entry->id);
    xr_json_put_string(json, "severity", xrast_severity_name(entry->severity));
    xr_json_put_string(json, "message", entry->message);
    put_place(json, entry->file, entry->line, form);
    xr_json_put_integer(json, "column", entry->column);
    if (form == XR_FINDINGS_FOR_PAGE) {
        xr_json_put_string(json, "quote",
                           entry->source_line ? xr_printable(json->task, entry->source_line) : NULL);
    }
}

static void put_fix(xr_json_writer *json, const xrast_finding *finding, xr_findings_form form)
{
    xr_json_put_string(json, "fix", finding->fix);
    if (finding->set_count > 0) {
        xr_json_begin_array(json, "sets");
        xr_json_one_line(json);
        for (size_t i = 0; i < finding->set_count; i++) {
            xr_json_put_string(json, NULL, finding->sets[i]);
        }
        xr_json_end_array(json);
    }
    if (finding->move_draw) {
        xr_json_begin_object(json, "move_pass");
        xr_json_one_line(json);
        xr_json_put_integer(json, "draw", (int64_t)finding->move_draw);
        xr_json_put_integer(json, "before", (int64_t)finding->move_before);
        xr_json_end_object(json);
    }
    if (finding->keeps_buffers) {
        xr_json_put_integer(json, "keep_buffers", (int64_t)finding->camera);
    }
    if (*finding->fix) {
        xr_json_put_integer(json, "fix_pixels", (int64_t)finding->fix_pixels);
        xr_json_begin_object(json, "edit");
        xr_json_one_line(json);
        put_place(json, finding->fix_file, finding->fix_line, form);
        xr_json_end_object(json);
    }
}

static void put_evidence(xr_json_writer *json, const xrast_finding *finding)
{
    xr_json_put_integer(json, "pixels", (int64_t)finding->pixels);
    if (finding->pixels > 0) {
        xr_json_put_doubles(json, "pixel", (const double[]){finding->x, finding->y}, 2);
    }
    if (finding->texture) {
        xr_json_put_string(json, "texture", finding->texture);
    }
    if (finding->object) {
        xr_json_put_integer(json, "draw", (int64_t)finding->draw);
        xr_json_put_string(json, "object", finding->object);
    }
    if (finding->other_object) {
        xr_json_put_integer(json, "other_draw", (int64_t)finding->other_draw);
        xr_json_put_string(json, "other_object", finding->other_object);
    }
}

void xr_put_findings(xr_json_writer *json, const xrast_diagnostics *loading, const xrast_findings *findings,
                     xr_findings_form form)
{
    xr_json_begin_array(json, "diagnostics");
    for (size_t i = 0; loading && i < xrast_diagnostics_count(loading); i++) {
        xr_json_begin_object(json, NULL);
        put_diagnostic(json, xrast_diagnostics_get(loading, i), form);
        xr_json_end_object(json);
    }
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        const xrast_finding *finding = &findings->list.items[i];
        xr_json_begin_object(json, NULL);
        put_diagnostic(json, &finding->diagnostic, form);
        put_fix(json, finding, form);
        put_evidence(json, finding);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

typedef struct document {
    const xrast_diagnostics *loading;
    const xrast_findings *findings;
} document;

static void write_document(xr_json_writer *json, const void *subject)
{
    const document *parts = subject;
    xr_json_begin_object(json, NULL);
    xr_put_findings(json, parts->loading, parts->findings, XR_FINDINGS_FOR_SCRIPTS);
    xr_json_end_object(json);
}

/* The public calls. */

char *xrast_findings_json(const xrast_findings *findings, const xrast_diagnostics *loading,
                          xrast_diagnostics *diagnostics)
{
    return xr_json_for_caller(write_document, &(document){loading, findings}, diagnostics);
}

static void *check(xr_task *task, xr_replay *replay, const void *options)
{
    (void)options;
    return xr_check_frame(task, replay);
}

xrast_findings *xrast_scene_check(xrast_scene *scene, xrast_context *context, const xrast_render_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    return xr_run_tool((xr_subject){scene, desc, .like = context}, check, NULL, diagnostics);
}

void xrast_findings_destroy(xrast_findings *findings)
{
    xr_arena_destroy(findings ? findings->arena : NULL);
}

size_t xrast_findings_count(const xrast_findings *findings)
{
    return findings ? findings->list.count : 0;
}

const xrast_finding *xrast_findings_get(const xrast_findings *findings, size_t index)
{
    return index < xrast_findings_count(findings) ? &findings->list.items[index] : NULL;
}
