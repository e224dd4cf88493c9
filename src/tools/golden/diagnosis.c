/* The account of a failure: its causes, what check newly finds, and what became of the draws at the changed
 * pixels. */
#include <string.h>

#include "base/path.h"
#include "base/pool.h"
#include "core/adopt.h"
#include "tools/check/findings.h"
#include "tools/golden/causes.h"
#include "tools/golden/run.h"

enum { MOST_NAMED = 12, MOST_CAUSES_NAMED = 5, MOST_FINDINGS_NAMED = 3 };

/* Tracing a pixel takes many times as long as drawing it, so of many changed pixels only a sample is traced.
 */
enum { MOST_TRACED = 1 << 13 };

/* The draws at the changed pixels. */

/* Whether a setting of that name has a say in the outcome. */
static bool decides(const char *setting, xrast_outcome outcome)
{
    switch (outcome) {
    case XRAST_OUTCOME_STENCIL_FAIL:
        return strstr(setting, "Stencil Comp") || strcmp(setting, "Stencil Ref") == 0;
    case XRAST_OUTCOME_DEPTH_FAIL: return strcmp(setting, "ZTest") == 0;
    case XRAST_OUTCOME_CULLED: return strcmp(setting, "Cull") == 0;
    default: return false;
    }
}

/* Such as "failed the depth test at 40: ZTest Less (ghost.shader:46)". */
static const char *outcome_line(xr_task *task, const xrast_history_step *step, xrast_outcome outcome,
                                size_t pixels)
{
    static const char *const verbs[XR_OUTCOME_COUNT] = {
        [XRAST_OUTCOME_WRITTEN] = "drew",
        [XRAST_OUTCOME_STENCIL_FAIL] = "failed the stencil test at",
        [XRAST_OUTCOME_DEPTH_FAIL] = "failed the depth test at",
        [XRAST_OUTCOME_DISCARDED] = "was discarded at",
        [XRAST_OUTCOME_CULLED] = "was culled at"};
    xr_text line = {0};
    xr_text_format(task, &line, "    %s %zu", verbs[outcome], pixels);
    const char *separator = ": ";
    for (const xrast_setting *setting = step->settings; setting < step->settings + step->setting_count;
         setting++) {
        if (decides(setting->name, outcome)) {
            xr_text_format(task, &line, "%s%s %s (%s)", separator, setting->name, setting->value,
                           setting->origin);
            separator = ", ";
        }
    }
    return line.items;
}

/* A suspect is a draw that reached some of the changed pixels. Its outcomes are listed from the one that got
 * furthest, being written, down to being culled. */
static void name_suspect(xr_task *task, xr_test *test, const xr_frame *frame,
                         const xrast_test_suspect *suspect)
{
    const xr_command *drawn = xr_frame_draw(frame, suspect->draw);
    const xrast_history_step *step = xr_command_explain(task, frame, drawn);
    const char *camera = frame->scene->info.camera_count > 1
                             ? xr_format(task, ", %s", xr_camera_label(task, drawn->view->camera))
                             : "";
    xr_test_note(test, "  %s, %s of \"%s\"%s", step->label, xr_pass_label(task, &step->draw),
                 step->draw.shader, camera);
    for (size_t rank = XR_OUTCOME_COUNT; rank-- > 0;) {
        const xrast_outcome outcome = xr_outcomes_by_progress[rank];
        if (suspect->pixels[outcome] > 0) {
            xr_test_note(test, "%s", outcome_line(task, step, outcome, suspect->pixels[outcome]));
        }
    }
}

static size_t pixel_total(const xrast_test_suspect *suspect)
{
    size_t total = 0;
    for (size_t outcome = 0; outcome < XR_OUTCOME_COUNT; outcome++) {
        total += suspect->pixels[outcome];
    }
    return total;
}

static int by_draw(const void *first, const void *second)
{
    const xrast_test_suspect *a = first, *b = second;
    return XR_ORDER(a->draw, b->draw);
}

/* Among equals, later draws are the likelier to be seen. */
static int by_weight(const void *a, const void *b)
{
    return pixel_total(a) == pixel_total(b) ? by_draw(b, a) : XR_ORDER(pixel_total(b), pixel_total(a));
}

static bool is_blamed(const xr_causes *causes, size_t draw)
{
    for (size_t i = 0; i < causes->count && i < MOST_CAUSES_NAMED; i++) {
        if (causes->items[i].draw == draw) {
            return true;
        }
    }
    return false;
}

/* Where there are causes, only the draws that they blame are named, since the others would distract. */
static void name_suspects(xr_task *task, xr_test *test, const xr_evidence *evidence, const xr_causes *causes)
{
    xrast_test_suspect *chosen = XR_NEW_ARRAY(task, xrast_test_suspect, test->result.suspect_count);
    size_t count = 0;
    for (size_t i = 0; i < test->result.suspect_count; i++) {
        chosen[count] = test->result.suspects[i];
        count += causes->count == 0 || is_blamed(causes, chosen[count].draw);
    }
    const size_t named = xr_smaller_size(count, MOST_NAMED), total = evidence->changed_count;
    if (count > 0 || causes->count == 0) {
        const char *sample = evidence->outcomes.examined < total
                                 ? xr_format(task, "%zu of ", evidence->outcomes.examined)
                                 : "";
        xr_test_note(test, "at %sthe %zu changed pixel%s:", sample, total, xr_plural(total));
    }
    /* Those with the most pixels are named, in the order of drawing. */
    qsort(chosen, count, sizeof *chosen, by_weight);
    qsort(chosen, named, sizeof *chosen, by_draw);
    for (size_t i = 0; i < named; i++) {
        name_suspect(task, test, evidence->frame, &chosen[i]);
    }
    if (count > named) {
        xr_test_note(test, "  and %zu more draws, which --json lists", count - named);
    }
    if (evidence->outcomes.unreached > 0 && causes->count == 0) {
        xr_test_note(test, "  no draw reaches %zu: the clear changed, or something has moved away",
                     evidence->outcomes.unreached);
    }
}

static void keep_suspects(xr_test *test, const xr_frame *frame, const xr_outcomes *outcomes)
{
    XR_LIST(xrast_test_suspect) suspects = {0};
    for (size_t i = 0; i < frame->draws.count; i++) {
        xrast_test_suspect suspect = {.draw = i + 1};
        memcpy(suspect.pixels, outcomes->pixels[i], sizeof suspect.pixels);
        if (pixel_total(&suspect) > 0) {
            const xrast_scene_draw draw =
                xr_draw_names(test->keeper, frame, xr_frame_draw(frame, suspect.draw));
            suspect.pass = draw.pass;
            suspect.object = xr_string_copy(test->keeper, draw.object);
            XR_PUSH(test->keeper, suspects, suspect);
        }
    }
    test->result.suspects = suspects.items;
    test->result.suspect_count = suspects.count;
}

/* Causes. */

/* The result outlives the records that a cause borrows from, and its text may be the user's. */
static const char *kept_copy(const xr_test *test, const char *text)
{
    return text ? xr_printable(test->keeper, text) : NULL;
}

/* All go into `kept` for the result, and the first few into the details. */
static void name_causes(xr_test *test, const xr_causes *causes, size_t most_named, const char *kind,
                        xr_causes *kept)
{
    for (size_t i = 0; i < causes->count; i++) {
        const xrast_test_cause *cause = &causes->items[i];
        XR_PUSH(test->keeper, *kept,
                (xrast_test_cause){kept_copy(test, cause->message), kept_copy(test, cause->object),
                                   cause->draw, kept_copy(test, cause->what), kept_copy(test, cause->was),
                                   kept_copy(test, cause->is), kept_copy(test, cause->origin)});
        if (i < most_named) {
            xr_test_note(test, "%s", cause->message);
        }
    }
    if (causes->count > most_named) {
        xr_test_note(test, "and %zu more %s%s, which --json lists", causes->count - most_named, kind,
                     xr_plural(causes->count - most_named));
    }
}

/* How a record names one of check's findings: by its shader, since which object it names depends on the
 * pixels that were looked at. */
static const char *finding_label(xr_task *task, const xr_frame *frame, const xrast_finding *finding)
{
    if (finding->draw == 0) {
        return finding->diagnostic.id;
    }
    const char *shader = xr_draw_names(task, frame, xr_frame_draw(frame, finding->draw)).shader;
    return xr_printable(task, xr_format(task, "%s in \"%s\"", finding->diagnostic.id, shader));
}

/* Those that the golden's record does not list. */
static xr_causes new_findings(xr_task *task, const xr_evidence *evidence, const xrast_findings *findings)
{
    const xr_record *golden = &evidence->was;
    xr_map recorded = {0};
    for (size_t i = 0; i < golden->count; i++) {
        if (golden->items[i].kind == XR_ENTRY_FINDING) {
            xr_map_add_name(task, &recorded, golden->items[i].label);
        }
    }
    xr_causes causes = {0};
    const xrast_finding *finding = NULL;
    for (size_t i = 0; (finding = xrast_findings_get(findings, i)); i++) {
        const xrast_diagnostic *entry = &finding->diagnostic;
        if (!xr_map_get_name(&recorded, finding_label(task, evidence->frame, finding))) {
            const char *origin = entry->file && entry->line
                                     ? xr_format(task, "%s:%u", xr_path_name(entry->file), entry->line)
                                     : NULL;
            const char *message = xr_format(
                task, "check now finds%s: %s%s [%s]",
                evidence->outcomes.examined < evidence->changed_count ? ", in a sample of the pixels" : "",
                entry->message, origin ? xr_format(task, " (%s)", origin) : "", entry->id);
            XR_PUSH(task, causes,
                    (xrast_test_cause){message, finding->object, finding->draw, "finding", "absent",
                                       entry->id, origin});
        }
    }
    return causes;
}

/* A sample of pixels is traced on one thread, since each further one would shade all the vertices again. */
static const xrast_context *tracing_context(xr_task *task, const xr_test *test)
{
    const xrast_context_desc alone = {test->run->desc.context.backend, 1};
    return xr_adopt_context(task, xrast_context_create(&alone, task->diagnostics));
}

/* Checking a frame takes far longer than drawing it. So if the stored record differs from the frame's only by
 * its findings, those are taken to stand. */
const char *xr_test_record(xr_task *task, const xr_test *test)
{
    xr_record record = xr_record_of_frame(task, test->scene->frame, &test->render);
    const char *stored = xr_stored_text(task, test->folder, XR_RECORD_FILE);
    if (stored && xr_record_adds_only_findings(stored, xr_record_write(task, &record))) {
        return stored;
    }
    const xrast_findings *findings =
        xr_check_pixels(task, test->scene, &test->render, tracing_context(task, test), NULL);
    xr_map listed = {0};
    for (size_t i = 0; i < xrast_findings_count(findings); i++) {
        const char *label = finding_label(task, test->scene->frame, xrast_findings_get(findings, i));
        if (xr_map_add_name(task, &listed, label)) {
            XR_PUSH(task, record, (xr_record_entry){XR_ENTRY_FINDING, .label = label});
        }
    }
    return xr_record_write(task, &record);
}

/* The two traces of the changed pixels, which run side by side. */
typedef struct tracing {
    const xr_test *test;
    xr_evidence *evidence; /* takes the outcomes */
    const xrast_context *like;
    const uint8_t *sample;
    const xrast_findings *findings;
} tracing;

static void count_outcomes(xr_task *task, void *data)
{
    const tracing *trace = data;
    trace->evidence->outcomes =
        xr_count_outcomes(task, trace->evidence->frame, &trace->test->render, trace->like, trace->sample);
}

static void check_pixels(xr_task *task, void *data)
{
    tracing *trace = data;
    trace->findings =
        xr_check_pixels(task, trace->test->scene, &trace->test->render, trace->like, trace->sample);
}

/* Returns what check finds there, if the golden has a record to hold that against; or NULL. */
static const xrast_findings *trace_changes(xr_task *task, const xr_test *test, xr_evidence *evidence)
{
    const int32_t width = evidence->frame->picture.width, height = evidence->frame->picture.height;
    for (size_t i = 0, area = (size_t)width * (size_t)height; i < area; i++) {
        evidence->changed_count += evidence->changed[i] != 0;
    }
    tracing trace = {test, evidence, .like = tracing_context(task, test)};
    trace.sample = xr_select_pixels(task, evidence->changed, width, height, MOST_TRACED).mask;
    xr_jobs jobs = {0};
    if (evidence->was.count > 0) {
        xr_jobs_add(task, &jobs, check_pixels, &trace);
    }
    xr_jobs_add(task, &jobs, count_outcomes, &trace);
    xr_jobs_run(task, &jobs, test->threads);
    return trace.findings;
}

/* Puts the causes, and then the new findings, before the counts of pixels that the details already hold. */
static xr_causes lead_with_causes(xr_task *task, xr_test *test, xr_evidence *evidence,
                                  const xrast_findings *findings)
{
    const char *measured = xr_test_take_details(task, test);
    const xr_causes causes = xr_find_causes(evidence);
    xr_causes kept = {0};
    name_causes(test, &causes, MOST_CAUSES_NAMED, "difference", &kept);
    if (causes.count > 0) {
        const xr_causes found = new_findings(task, evidence, findings);
        name_causes(test, &found, MOST_FINDINGS_NAMED, "finding", &kept);
    } else if (evidence->changed) {
        xr_test_note(test, "nothing differs from the golden's record, so look for a change in xrast or in "
                           "the golden's pictures");
    }
    xr_text_add(test->keeper, &test->details, measured);
    test->result.causes = kept.items;
    test->result.cause_count = kept.count;
    return causes;
}

void xr_test_diagnose(xr_task *task, xr_test *test, const uint8_t *changed)
{
    xr_evidence evidence = {task, test->scene->frame, .changed = changed};
    char *text = xr_stored_text(task, test->folder, XR_RECORD_FILE);
    const xr_record stored = text ? xr_record_read(task, text) : (xr_record){0};
    if (stored.count > 0 && stored.items[0].kind == XR_ENTRY_SCENE) {
        evidence.was = stored; /* Otherwise the file is something else. */
    }
    const xrast_findings *findings = changed ? trace_changes(task, test, &evidence) : NULL;
    xr_causes causes = {0};
    if (evidence.was.count > 0) {
        evidence.is = xr_record_of_frame(task, evidence.frame, &test->render);
        causes = lead_with_causes(task, test, &evidence, findings);
    }
    if (changed) {
        keep_suspects(test, evidence.frame, &evidence.outcomes);
        name_suspects(task, test, &evidence, &causes);
    }
}
