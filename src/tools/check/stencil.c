/* Mistakes with the stencil buffer. A mark is a value that a draw wrote there. */
#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"

bool xr_stencil_accepts(const xr_event *event, uint8_t stored)
{
    const xrast_stencil_state *stencil = &event->by->state.stencil;
    return xr_compare_holds(xr_face_of(event)->compare, stencil->reference & stencil->read_mask,
                            stored & stencil->read_mask);
}

static bool is_reader(const xr_event *event)
{
    return xr_is_tested(event) && event->by->reads_stencil;
}

const xr_event *xr_deciding_mark(const xr_event *event)
{
    return is_reader(event) && event->stencil_passes != xr_stencil_accepts(event, 0) ? event->stencil_writer
                                                                                     : NULL;
}

void xr_survey_stencil(xr_study *study, const xr_pixel_trace *pixel)
{
    (void)study;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        xr_facts *reader = event->by;
        if (is_reader(event)) {
            xr_spot_add(&reader->surveyed, pixel->x, pixel->y, reader, NULL);
        }
        const xr_event *mark = xr_deciding_mark(event);
        if (!mark || mark->by == reader) {
            continue;
        }
        reader->is_served = mark->by->is_read = true;
        if (!reader->first_marker) {
            reader->first_marker = mark->by;
            reader->first_mark = event->stored_stencil;
        } else if (mark->by->body != reader->first_marker->body &&
                   event->stored_stencil == reader->first_mark) {
            reader->second_marker = mark->by;
        }
    }
}

static const char *test_text(const xr_study *study, const xr_facts *reader)
{
    const xrast_stencil_state *stencil = &reader->state.stencil;
    const bool front =
        reader->state.cull != XRAST_CULL_FRONT && stencil->front.compare != XRAST_COMPARE_ALWAYS;
    return xr_format(study->task, "Ref %u Comp %s", stencil->reference,
                     xrast_compare_name(front ? stencil->front.compare : stencil->back.compare));
}

/* Whether this value in place of the stored one would have changed what the fragment did to the picture. A
 * draw that writes marks as it passes is guarding against itself, and wants to meet none. */
static bool would_differ(const xr_pixel_trace *pixel, const xr_event *event, uint8_t value)
{
    /* What hides a hidden pass comes and goes with the marks. */
    const bool in_reach = event->depth_passes || xr_is_hidden_pass(event->by);
    if (!in_reach || xr_stencil_accepts(event, value) == event->stencil_passes) {
        return false;
    }
    return !event->stencil_passes || (xr_shows(pixel, event) && !event->by->writes_stencil);
}

/* stencil-read-before-write */

enum { MOST_LATER_MARKS = 8 };

/* The next marks, each of another value. */
typedef struct later_marks {
    const xr_event *items[MOST_LATER_MARKS];
    size_t count;
} later_marks;

static void note_mark(later_marks *marks, const xr_event *mark)
{
    size_t slot = 0;
    while (slot < marks->count && marks->items[slot]->stencil != mark->stencil) {
        slot++;
    }
    slot -= slot == MOST_LATER_MARKS;
    marks->items[slot] = mark;
    marks->count += slot == marks->count;
}

/* One value may serve several pairs of a mask and its reader in turn. Then each of the two has its partner.
 * And draws that both test and write are counting, or taking turns. */
static bool is_meant_for(const xr_event *mark, const xr_event *reader)
{
    if (mark->by->reads_stencil && reader->by->writes_stencil) {
        return false;
    }
    return !reader->by->is_served || (!reader->stencil_passes && !mark->by->is_read);
}

static void find_late_mark(xr_study *study, const xr_pixel_trace *pixel)
{
    later_marks marks = {0};
    for (const xr_event *event = pixel->end; event != pixel->events;) {
        event--;
        if (event->is_clear) {
            marks.count = 0;
            continue;
        }
        for (size_t i = 0; i < marks.count && is_reader(event); i++) {
            if (would_differ(pixel, event, marks.items[i]->stencil) && is_meant_for(marks.items[i], event)) {
                xr_blame(study, &xr_rule_stencil_read_before_write, pixel, event->by, marks.items[i]->by);
            }
        }
        if ((event->writes & XRAST_BUFFER_STENCIL) && event->stencil != 0) {
            note_mark(&marks, event);
        }
    }
}

static xr_wording word_late_mark(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const xr_facts *reader = tally->draw;
    const xr_facts *marker = tally->other;
    const bool one_entry = reader->step->draw.entry == marker->step->draw.entry;
    const char *fix = "Put the pass that writes the mark before the one that tests it.";
    if (reader->step->draw.render_pass != marker->step->draw.render_pass) {
        fix = "Put the camera or the redraw that writes the mark before the one that tests it.";
    } else if (!one_entry) {
        fix = xr_format(task, "Give \"%s\" a queue after that of \"%s\": %d or more, where it now has %d.",
                        xr_object_of(reader)->name, xr_object_of(marker)->name, xr_queue_of(marker) + 1,
                        xr_queue_of(reader));
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, one_entry ? xr_pass_place(reader) : xr_queue_place(reader),
        xr_format(task, "%s tested the stencil (%s) at %s before %s wrote the value that it looks for",
                  xr_culprit_name(study, tally), test_text(study, reader), xr_pixel_count(study, tally),
                  xr_draw_name(study, marker)),
        fix};
}

const xr_rule xr_rule_stencil_read_before_write = {"stencil-read-before-write", .inspect = find_late_mark,
                                                   .word = word_late_mark};

/* stencil-cleared */

/* A camera that makes the same marks itself, such as a map in a corner, does not want the old ones. */
static bool wanted_wiped_mark(const xr_study *study, const xr_event *reader, const xr_event *mark)
{
    const xr_step *marker = mark->by->step;
    return !reader->stencil_writer && !reader->by->is_served &&
           !xr_camera_draws_marker(study, reader->by->step->camera, marker);
}

static void find_wiped_mark(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *wiped = NULL;
    const xr_camera *wiper = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->is_clear && event->stencil_writer) {
            wiped = event->stencil_writer;
            wiper = event->by->step->camera;
        } else if (wiped && is_reader(event) && would_differ(pixel, event, wiped->stencil) &&
                   wanted_wiped_mark(study, event, wiped)) {
            xr_blame(study, &xr_rule_stencil_cleared, pixel, event->by, wiped->by)->camera = wiper;
        }
    }
}

static xr_wording word_wiped_mark(const xr_study *study, const xr_tally *tally)
{
    const char *camera = xr_camera_label(study->task, tally->camera);
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_camera_key_place(tally->camera, "clear"),
        xr_format(study->task,
                  "the clear of %s wiped the stencil marks of %s, which %s then tested for (%s) at %s",
                  camera, xr_draw_name(study, tally->other), xr_culprit_name(study, tally),
                  test_text(study, tally->draw), xr_pixel_count(study, tally)),
        xr_format(
            study->task,
            "Give %s \"clear\": \"none\", which is Unity's Don't Clear. Clearing depth clears stencil too.",
            camera)};
}

const xr_rule xr_rule_stencil_cleared = {"stencil-cleared", .inspect = find_wiped_mark,
                                         .word = word_wiped_mark};

/* stencil-from-behind */

/* A mask that draws no colour is a window, whose place in depth means nothing; and a mark by ZFail alone is
 * meant to come from behind. */
static bool is_walls_mark(const xr_event *mark)
{
    return mark->by->body->draws_color && xr_face_of(mark)->pass != XRAST_STENCIL_KEEP;
}

static bool covers_whole_view(const xr_study *study, const xr_facts *draw)
{
    const xrast_rect view = xr_step_area(draw->step, study->replay->scene);
    return draw->surveyed.pixels >= (uint64_t)view.width * (uint64_t)view.height ||
           xr_role_of(draw) == XRAST_ROLE_EFFECT;
}

/* A decal or a shadow that keeps to a marked floor is in front of it too, but it tests depth as usual and has
 * no solid figure under it. */
static bool is_x_ray(const xr_study *study, const xr_event *event)
{
    const xr_event *under = event->depth_writer;
    const bool over_figure = under && under->by != event->by && under->by->body == event->by->body &&
                             !under->by->reads_stencil && xr_draws_color(under->by);
    return (event->by->state.depth.compare == XRAST_COMPARE_ALWAYS || over_figure) &&
           !covers_whole_view(study, event->by);
}

static void find_mark_from_behind(xr_study *study, const xr_pixel_trace *pixel)
{
    for (const xr_event *event = pixel->base; event < pixel->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (mark && mark->by->body != event->by->body && xr_shows(pixel, event) &&
            xr_is_behind(mark, event) && is_walls_mark(mark) && is_x_ray(study, event)) {
            xr_blame(study, &xr_rule_stencil_from_behind, pixel, event->by, mark->by);
        }
    }
}

static xr_wording word_mark_from_behind(const xr_study *study, const xr_tally *tally)
{
    const xr_facts *wall = tally->other;
    const bool marks_when_hidden = wall->state.stencil.front.depth_fail != XRAST_STENCIL_KEEP;
    return (xr_wording){
        XRAST_SEVERITY_WARNING,
        xr_field_place(study, wall,
                       marks_when_hidden ? XR_STATE_STENCIL_ZFAIL_FRONT : XR_STATE_STENCIL_PASS_FRONT),
        xr_format(study->task, "%s passed its stencil test at %s on a mark from %s, which is behind it there",
                  xr_culprit_name(study, tally), xr_pixel_count(study, tally), xr_draw_name(study, wall)),
        xr_format(
            study->task,
            "Draw the figure's solid body before \"%s\", in queue %d or less, and leave the wall's ZFail at "
            "Keep. The wall then fails the depth test behind the figure, and marks nothing there.",
            xr_object_of(wall)->name, xr_queue_of(wall) - 1)};
}

const xr_rule xr_rule_stencil_from_behind = {"stencil-from-behind", .inspect = find_mark_from_behind,
                                             .word = word_mark_from_behind};

/* stencil-shared */

static void find_shared_mark(xr_study *study, const xr_pixel_trace *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        const xr_event *mark = event->by->second_marker ? xr_deciding_mark(event) : NULL;
        if (mark && mark->by != event->by && event->stored_stencil == event->by->first_mark) {
            xr_blame(study, &xr_rule_stencil_shared, pixel, event->by, mark->by);
        }
    }
}

static xr_wording word_shared_mark(const xr_study *study, const xr_tally *tally)
{
    const xr_facts *reader = tally->draw;
    return (xr_wording){
        XRAST_SEVERITY_NOTE, xr_field_place(study, reader->second_marker, XR_STATE_STENCIL_REF),
        xr_format(study->task, "%s and %s both wrote stencil %u, and %s cannot tell their marks apart at %s",
                  xr_draw_name(study, reader->first_marker), xr_draw_name(study, reader->second_marker),
                  reader->first_mark, xr_culprit_name(study, tally), xr_pixel_count(study, tally)),
        "If only one of them is meant, give each its own Ref, or its own bit with ReadMask and WriteMask."};
}

const xr_rule xr_rule_stencil_shared = {"stencil-shared", .inspect = find_shared_mark,
                                        .word = word_shared_mark};
