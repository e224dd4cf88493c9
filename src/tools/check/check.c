/* Runs the rules over a frame, and words what they found. */
#include <stdlib.h>
#include <string.h>
#include <xrast/findings.h>

#include "base/jobs.h"
#include "base/text.h"
#include "tools/check/study.h"

/* Likely causes come before their effects. */
static const xr_rule *const rules[] = {
    &xr_rule_queue_in_pass,
    &xr_rule_occluder_drawn_later,
    &xr_rule_stencil_read_before_write,
    &xr_rule_stencil_cleared,
    &xr_rule_replacement_missing_property,
    &xr_rule_depth_texture_too_early,
    &xr_rule_depth_texture_missing_object,
    &xr_rule_hidden_pass_writes_depth,
    &xr_rule_self_occlusion,
    &xr_rule_stencil_from_behind,
    &xr_rule_z_fighting,
    &xr_rule_order_dependent,
    &xr_rule_sky_overdraw,
    &xr_rule_depth_without_colour,
    &xr_rule_far_over_near,
    &xr_rule_double_blend,
    &xr_rule_stencil_shared,
    &xr_rule_replacement_skipped,
    &xr_rule_draw_has_no_effect,
};

enum { RULE_COUNT = XR_COUNT(rules) };

struct xrast_findings {
    xr_arena *arena;
    XR_LIST(xrast_finding) list;
};

typedef struct request {
    xrast_scene *scene;
    xrast_context *context;
    xrast_render_desc desc;
    xrast_findings *findings;
} request;

const char *xrast_finding_id(size_t index)
{
    return index < RULE_COUNT ? rules[index]->id : NULL;
}

/* Studying. */

static void inspect_pixel(xr_study *study, const xr_pixel_trace *pixel)
{
    bool drawn = false;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (!event->is_clear) {
            xr_spot_add(&event->by->covered, pixel->x, pixel->y, event->by, NULL);
            drawn = true;
        }
    }
    for (size_t i = 0; drawn && i < RULE_COUNT; i++) {
        if (rules[i]->inspect) {
            rules[i]->inspect(study, pixel);
        }
    }
}

static bool target_tests_stencil(const xr_study *study)
{
    for (size_t i = 0; i < study->step_count; i++) {
        if (study->facts[i].reads_stencil && study->facts[i].step->render_texture == study->render_texture) {
            return true;
        }
    }
    return false;
}

static void study_target(xr_study *study, const xr_render_texture *render_texture)
{
    study->render_texture = render_texture;
    study->area = xr_render_texture_area(study->replay->scene, render_texture);
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rules[i]->begin_target) {
            rules[i]->begin_target(study);
        }
    }
    xr_task scratch = xr_task_scratch(study->task);
    xr_tracer *tracer = xr_tracer_create(&scratch, study);
    if (target_tests_stencil(study)) {
        xr_trace(tracer, xr_survey_stencil);
    }
    xr_trace(tracer, inspect_pixel);
    xr_arena_destroy(scratch.arena);
}

static void run_rules(xr_study *study)
{
    const xrast_scene *scene = study->replay->scene;
    xr_study_gather_facts(study);
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rules[i]->prepare) {
            rules[i]->prepare(study);
        }
    }
    study_target(study, NULL);
    for (const xr_camera *camera = scene->cameras.items; camera < scene->cameras.items + scene->cameras.count;
         camera++) {
        if (camera->render_texture && camera->first_on_target) {
            study_target(study, camera->render_texture);
        }
    }
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rules[i]->conclude) {
            rules[i]->conclude(study);
        }
    }
}

/* Wording. */

typedef struct worded {
    xr_wording wording;
    const xr_tally *tally;
    size_t rank;
} worded;

static int by_rank(const void *first, const void *second)
{
    const worded *a = first;
    const worded *b = second;
    const size_t draws[2] = {a->tally->draw ? a->tally->draw->step->number : 0,
                             b->tally->draw ? b->tally->draw->step->number : 0};
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (draws[0] != draws[1]) {
        return draws[0] < draws[1] ? -1 : 1;
    }
    return a->tally->index < b->tally->index ? -1 : 1;
}

static worded word_tally(const xr_study *study, xr_tally *tally)
{
    if (tally->spot.pixels > 0) {
        tally->draw = tally->spot.longest.draw;
        tally->other = tally->spot.longest.other;
    }
    worded result = {tally->key.rule->word(study, tally), tally, 0};
    while (rules[result.rank] != tally->key.rule) {
        result.rank++;
    }
    result.rank += result.wording.severity == XRAST_SEVERITY_NOTE ? RULE_COUNT : 0;
    if (!result.wording.place.source) {
        result.wording.place = xr_json_place(study->replay->scene->json);
    }
    return result;
}

static const char *kept(xr_task *task, const char *text)
{
    return text ? xr_string_copy(task, text) : NULL;
}

/* `spare` is a list to work in. */
static xrast_diagnostic diagnostic_of(xr_task *task, xrast_diagnostics *spare, const worded *from)
{
    const char *id = from->tally->key.rule->id;
    xrast_diagnostics_clear(spare);
    xr_report(spare, from->wording.severity, from->wording.place, id, "%s", from->wording.message);
    xrast_diagnostic entry = *xrast_diagnostics_get(spare, 0);
    if (entry.severity == XRAST_SEVERITY_ERROR) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    entry.id = id;
    entry.message = kept(task, entry.message);
    entry.file = kept(task, entry.file);
    entry.source_line = kept(task, entry.source_line);
    return entry;
}

static xrast_finding finding_of(xr_task *task, xrast_diagnostics *spare, const worded *from)
{
    const xr_tally *tally = from->tally;
    const struct xr_run *run = &tally->spot.longest;
    xrast_finding finding = {diagnostic_of(task, spare, from), kept(task, from->wording.fix),
                             tally->spot.pixels, .x = -1, .y = -1};
    if (finding.pixels > 0) {
        const xr_render_texture *render_texture = tally->draw->step->render_texture;
        finding.x = run->x + run->length / 2;
        finding.y = run->y;
        finding.texture = render_texture ? kept(task, render_texture->name) : NULL;
    }
    if (tally->draw) {
        finding.draw = tally->draw->step->number;
        finding.object = kept(task, xr_object_of(tally->draw)->name);
    }
    if (tally->other) {
        finding.other_draw = tally->other->step->number;
        finding.other_object = kept(task, xr_object_of(tally->other)->name);
    }
    return finding;
}

static void list_findings(xr_task *task, const xr_study *study, xrast_findings *findings)
{
    worded *all = XR_NEW_ARRAY(study->task, worded, study->tallies.count);
    size_t count = 0;
    for (size_t i = 0; i < study->tallies.count; i++) {
        xr_tally *tally = study->tallies.items[i];
        if (!tally->doubtful && !xr_scene_silences(study->replay->scene, tally->key.rule->id)) {
            all[count++] = word_tally(study, tally);
        }
    }
    qsort(all, count, sizeof *all, by_rank);
    xrast_diagnostics *spare = xr_make_diagnostics(study->task);
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(task, findings->list, finding_of(task, spare, &all[i]));
    }
}

/* "silence" also takes the ids of loading, so only a near miss of one of ours is known to be wrong. */
static void warn_of_misspelt_silences(xr_task *task, const xrast_scene *scene)
{
    const char *ids[RULE_COUNT];
    for (size_t i = 0; i < RULE_COUNT; i++) {
        ids[i] = rules[i]->id;
    }
    for (size_t i = 0; i < scene->silences.count; i++) {
        const xr_silence *silence = &scene->silences.items[i];
        const char *nearest = xr_nearest_word(silence->id, ids, RULE_COUNT, sizeof *ids);
        if (nearest && strcmp(nearest, silence->id) != 0) {
            xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, silence->place, "unknown-id",
                      "nothing has the id \"%s\"; did you mean \"%s\"?", silence->id, nearest);
        }
    }
}

static void release_context(void *context)
{
    xrast_context_destroy(context);
}

static void check(xr_task *task, void *data)
{
    request *asked = data;
    xr_task scratch = xr_task_scratch(task);
    xr_study study = {&scratch, xr_replay_create(&scratch, asked->scene, asked->desc.time),
                      .context = asked->context};
    if (!study.context) {
        study.context = xr_adopt(&scratch, release_context, xrast_context_create(NULL, task->diagnostics));
    }
    xr_replay_stop_after(study.replay, asked->desc.last_draw);
    warn_of_misspelt_silences(task, asked->scene);
    run_rules(&study);
    asked->findings = XR_NEW(task, xrast_findings);
    asked->findings->arena = task->arena;
    list_findings(task, &study, asked->findings);
    xr_arena_destroy(scratch.arena);
}

xrast_findings *xrast_scene_check(xrast_scene *scene, xrast_context *context, const xrast_render_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    request asked = {scene, context, desc ? *desc : xrast_render_desc_default(scene), NULL};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, check, &asked)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return asked.findings;
}

void xrast_findings_destroy(xrast_findings *findings)
{
    xr_arena_destroy(findings ? findings->arena : NULL);
}

size_t xrast_findings_count(const xrast_findings *findings)
{
    return findings->list.count;
}

const xrast_finding *xrast_findings_get(const xrast_findings *findings, size_t index)
{
    return index < findings->list.count ? &findings->list.items[index] : NULL;
}
