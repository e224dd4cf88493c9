/* Mistakes with the stencil buffer. A mark is a value that a draw wrote there. */
#include "tools/check/checker.h"

/* It wrote its own Ref, and so stands for something; a count does not. */
static bool is_ref(const xr_event *mark)
{
    const xrast_stencil_face *face = xr_face_of(mark);
    const xrast_stencil_op op = !mark->stencil_passes ? face->fail
                                : !mark->depth_passes ? face->depth_fail
                                                      : face->pass;
    return op == XRAST_STENCIL_REPLACE;
}

/* Notes who reads whose marks, which the reviews need to know for the whole picture. */
static void survey_marks(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (!mark || mark->by == event->by) {
            continue;
        }
        xr_draw_facts *reader = event->by->facts;
        xr_raise(&reader->is_served);
        xr_raise(&mark->by->facts->is_read);
        if (is_ref(mark)) {
            if (!xr_copies_of(mark->by)->draws_color &&
                mark->by->state.stencil.reference == event->by->state.stencil.reference) {
                xr_raise(&reader->is_served_by_mask);
            }
            xr_lower_to(&reader->first_marker, (int)(mark->by - look->checker->replay->actions));
            xr_raise_to(&reader->last_marker, (int)(mark->by - look->checker->replay->actions));
        }
    }
}

/* A suspicion that only the whole picture can settle: the first look asks for a review, which decides. */
static bool is_reviewed(const xr_inspection *look, const xr_event *event)
{
    xr_raise(&event->by->facts->wants_review);
    return look->is_review;
}

static const char *test_text(const xr_checker *checker, const xr_action *reader)
{
    const xrast_stencil_state *stencil = &reader->state.stencil;
    const bool front =
        reader->state.cull != XRAST_CULL_FRONT && stencil->front.compare != XRAST_COMPARE_ALWAYS;
    return xr_format(checker->task, "Ref %u Comp %s", stencil->reference,
                     xrast_compare_name(front ? stencil->front.compare : stencil->back.compare));
}

/* Whether this value in place of the stored one would have changed what the fragment did to the picture. A
 * draw that writes marks as it passes is guarding against itself, and wants to meet none. */
static bool would_differ(const xr_history *pixel, const xr_event *event, uint8_t value)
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

/* Draws that both test and write are counting, or taking turns. */
static bool takes_turns(const xr_event *mark, const xr_event *reader)
{
    return mark->by->reads_stencil && reader->by->writes_stencil;
}

/* One value may serve several pairs of a mask and its reader in turn. Then each of the two has its partner.
 */
static bool is_meant_for(const xr_event *mark, const xr_event *reader)
{
    return !reader->by->facts->is_served || (!reader->stencil_passes && !mark->by->facts->is_read);
}

static void find_late_mark(xr_inspection *look, const xr_history *pixel)
{
    later_marks marks = {0};
    for (const xr_event *event = pixel->end; event != pixel->events;) {
        event--;
        if (event->is_clear) {
            marks.count = 0;
            continue;
        }
        for (size_t i = 0; i < marks.count && xr_tests_stencil(event); i++) {
            if (!takes_turns(marks.items[i], event) && would_differ(pixel, event, marks.items[i]->stencil) &&
                is_reviewed(look, event) && is_meant_for(marks.items[i], event)) {
                xr_blame(look, &xr_rule_stencil_read_before_write, pixel, event->by, marks.items[i]->by);
            }
        }
        if ((event->writes & XRAST_BUFFER_STENCIL) && event->stencil != 0) {
            note_mark(&marks, event);
        }
    }
}

static xr_wording word_late_mark(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    const xr_action *reader = tally->draw;
    const xr_action *marker = tally->other;
    const bool one_item = reader->command->draw.item == marker->command->draw.item;
    return (xr_wording){
        XRAST_SEVERITY_WARNING, one_item ? xr_pass_place(reader) : xr_queue_place(reader),
        xr_format(task, "%s tested the stencil (%s) at %s before %s wrote the value that it looks for",
                  xr_culprit_name(checker, tally), test_text(checker, reader),
                  xr_pixel_count(checker, tally->pixels), xr_draw_name(checker, marker))};
}

static void mend_late_mark(xr_proposals *fixes, const xr_tally *tally)
{
    xr_propose_order(fixes, tally->other, tally->draw, false);
}

const xr_rule xr_rule_stencil_read_before_write = {"stencil-read-before-write",     .inspect = find_late_mark,
                                                   .needs = XR_TRAIT_READS_STENCIL, .review = find_late_mark,
                                                   .propose = mend_late_mark,       .word = word_late_mark};

/* stencil-cleared */

/* A camera that makes the same marks itself, such as a map in a corner, does not want the old ones. */
static bool wanted_wiped_mark(const xr_inspection *look, const xr_event *reader, const xr_event *mark)
{
    return !reader->stencil_writer &&
           !xr_camera_draws_marker(look->checker, xr_camera_of(reader->by), mark->by) &&
           is_reviewed(look, reader) && !reader->by->facts->is_served;
}

static void find_wiped_mark(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *wiper = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->is_clear && event->stencil_writer) {
            wiper = event;
        } else if (wiper && xr_tests_stencil(event) && would_differ(pixel, event, wiper->stored_stencil) &&
                   wanted_wiped_mark(look, event, wiper->stencil_writer)) {
            const uintptr_t clear = (uintptr_t)(wiper->by - look->checker->replay->actions);
            xr_blame_as(look, xr_key_of(&xr_rule_stencil_cleared, event->by, clear), pixel, event->by,
                        wiper->stencil_writer->by);
        }
    }
}

static xr_place clear_place(const xr_camera *camera)
{
    return xr_camera_key_place(camera, camera->given->places.clear);
}

static xr_wording word_wiped_mark(const xr_checker *checker, const xr_tally *tally)
{
    const xr_camera *camera = xr_camera_of(&checker->replay->actions[tally->key.variety]);
    return (xr_wording){XRAST_SEVERITY_WARNING, clear_place(camera),
                        xr_format(checker->task,
                                  "the clear of %s wiped the stencil marks of %s along with the depth, and "
                                  "%s then tested for them (%s) at %s",
                                  xr_camera_label(checker->task, camera), xr_draw_name(checker, tally->other),
                                  xr_culprit_name(checker, tally), test_text(checker, tally->draw),
                                  xr_pixel_count(checker, tally->pixels))};
}

static void mend_wiped_mark(xr_proposals *fixes, const xr_tally *tally)
{
    xr_task *task = fixes->checker->task;
    const xr_action *clear = &fixes->checker->replay->actions[tally->key.variety];
    *xr_propose(fixes) =
        (xr_fix){.dropped = clear,
                 .place = clear_place(xr_camera_of(clear)),
                 .sentence = xr_format(task, "Give %s \"clear\": \"none\", which is Unity's Don't Clear",
                                       xr_camera_label(task, xr_camera_of(clear)))};
}

const xr_rule xr_rule_stencil_cleared = {
    "stencil-cleared",         .inspect = find_wiped_mark, .needs = XR_TRAIT_READS_STENCIL,
    .review = find_wiped_mark, .propose = mend_wiped_mark, .word = word_wiped_mark};

/* stencil-from-behind */

/* A mask that draws no colour is a window, whose place in depth means nothing; and a mark by ZFail alone is
 * meant to come from behind. */
static bool is_walls_mark(const xr_event *mark)
{
    return xr_copies_of(mark->by)->draws_color && xr_face_of(mark)->pass != XRAST_STENCIL_KEEP;
}

static bool covers_whole_view(const xr_action *draw)
{
    const xrast_rect view = draw->command->view->area;
    const xrast_rect drawn = xr_area_of(draw);
    return draw->is_effect || (drawn.width >= view.width && drawn.height >= view.height);
}

/* A decal or a shadow that keeps to a marked floor is in front of it too, but it tests depth as usual and has
 * no solid figure under it. */
static bool is_x_ray(const xr_inspection *look, const xr_event *event)
{
    const xr_event *under = event->depth_writer;
    const bool over_figure = under && under->by != event->by &&
                             xr_copies_of(under->by) == xr_copies_of(event->by) &&
                             !under->by->reads_stencil && xr_draws_color(under->by);
    return (event->by->state.depth.compare == XRAST_COMPARE_ALWAYS || over_figure) &&
           is_reviewed(look, event) && !covers_whole_view(event->by);
}

/* What is seen through a window lies behind it. This stands well in front of it, and is cut to its outline.
 */
static bool stands_before_window(const xr_event *mark, const xr_event *event)
{
    return is_ref(mark) && mark->depth_passes && xr_has_usual_depth_test(event->by) &&
           event->by->state.depth.write && xr_is_window(mark->by, event->by) &&
           xr_gap_between(mark->by, event->by) > 0.25 * xr_size_of(mark->by);
}

static void find_mark_from_behind(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->base; event < pixel->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (mark && xr_copies_of(mark->by) != xr_copies_of(event->by) && xr_is_behind(mark, event) &&
            xr_shows(pixel, event) &&
            (is_walls_mark(mark) ? is_x_ray(look, event) : stands_before_window(mark, event))) {
            xr_blame(look, &xr_rule_stencil_from_behind, pixel, event->by, mark->by);
        }
    }
}

static xr_wording word_mark_from_behind(const xr_checker *checker, const xr_tally *tally)
{
    const xr_action *wall = tally->other;
    const bool marks_when_hidden = wall->state.stencil.front.depth_fail != XRAST_STENCIL_KEEP;
    return (xr_wording){
        XRAST_SEVERITY_WARNING,
        xr_field_place(checker, wall,
                       marks_when_hidden ? XR_STATE_STENCIL_ZFAIL_FRONT : XR_STATE_STENCIL_PASS_FRONT),
        xr_format(checker->task,
                  "%s passed its stencil test at %s on a mark from %s, which is behind it there",
                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
                  xr_draw_name(checker, wall))};
}

/* With the figure's solid body drawn first, the wall fails the depth test behind it and marks nothing there.
 */
static void mend_mark_from_behind(xr_proposals *fixes, const xr_tally *tally)
{
    const xr_action *solid = xr_copies_of(tally->draw)->solid;
    if (solid && solid > tally->other) {
        xr_propose_order(fixes, solid, tally->other, true);
    }
    if (tally->other->state.stencil.front.depth_fail != XRAST_STENCIL_KEEP) {
        xr_edit_state(fixes, xr_propose(fixes), tally->other, XR_STATE_STENCIL_ZFAIL_FRONT,
                      "Stencil.ZFail=Keep");
    }
}

const xr_rule xr_rule_stencil_from_behind = {
    "stencil-from-behind",           .inspect = find_mark_from_behind, .needs = XR_TRAIT_READS_STENCIL,
    .review = find_mark_from_behind, .propose = mend_mark_from_behind, .word = word_mark_from_behind};

/* stencil-cut-from-behind */

/* A mask that lies against the reader is its own hole, on whichever side it is. */
static bool is_meant_to_cut(const xr_event *mark, const xr_event *reader)
{
    const bool is_mask = !xr_copies_of(mark->by)->draws_color;
    return mark->by->facts->follows_an_object || takes_turns(mark, reader) ||
           xr_is_same_character(reader->by, mark->by) ||
           (is_mask && xr_gap_between(mark->by, reader->by) <= 0.25 * xr_size_of(mark->by));
}

static bool is_hidden_in_the_end(const xr_history *pixel, const xr_event *event)
{
    const xr_event *last = xr_last_writer(pixel, pixel->end, XRAST_BUFFER_DEPTH);
    return last->is_clear ? last > event && last->replaces : xr_is_behind(event, last);
}

static void find_cut_from_behind(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        const xr_event *mark = event->outcome == XRAST_OUTCOME_STENCIL_FAIL ? xr_deciding_mark(event) : NULL;
        if (mark && event->depth_passes && xr_is_behind(mark, event) && mark->depth_passes && is_ref(mark) &&
            xr_has_usual_depth_test(event->by) && xr_draws_color(event->by) &&
            !is_meant_to_cut(mark, event) && !is_hidden_in_the_end(pixel, event)) {
            xr_blame(look, &xr_rule_stencil_cut_from_behind, pixel, event->by, mark->by);
            look->explained = true;
        }
    }
}

static xr_wording word_cut_from_behind(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_STENCIL_COMP_FRONT),
        xr_format(checker->task,
                  "%s failed its stencil test (%s) at %s on a mark from %s, which is behind it there",
                  xr_culprit_name(checker, tally), test_text(checker, tally->draw),
                  xr_pixel_count(checker, tally->pixels), xr_draw_name(checker, tally->other))};
}

static void mend_cut_from_behind(xr_proposals *fixes, const xr_tally *tally)
{
    xr_propose_order(fixes, tally->draw, tally->other, true);
}

const xr_rule xr_rule_stencil_cut_from_behind = {
    "stencil-cut-from-behind",       .inspect = find_cut_from_behind, .needs = XR_TRAIT_READS_STENCIL,
    .propose = mend_cut_from_behind, .word = word_cut_from_behind,    .least_square = 2};

/* stencil-unrelated-writer */

typedef enum intrusion { NO_INTRUSION, OTHER_BITS, FARTHER, OTHER_VALUE, NOT_ITS_MASK } intrusion;

static void find_partners(xr_checker *checker)
{
    bool written[UINT8_MAX + 1] = {0};
    bool tested[UINT8_MAX + 1] = {0};
    XR_EACH_ACTION (checker, draw) {
        written[draw->state.stencil.reference] |= draw->writes_stencil;
        tested[draw->state.stencil.reference] |= draw->reads_stencil;
    }
    XR_EACH_ACTION (checker, draw) {
        draw->facts->ref_is_written = written[draw->state.stencil.reference];
        draw->facts->ref_is_tested = tested[draw->state.stencil.reference];
    }
}

/* A Ref of 0 wipes marks on purpose, a nearer window rightly covers a farther one, and a writer that tests
 * the stencil itself is nested in another. */
static intrusion intrusion_at(const xr_event *reader)
{
    const xr_event *mark = reader->stencil_writer;
    const xrast_stencil_state *ours = &reader->by->state.stencil;
    const uint8_t ref = mark ? mark->by->state.stencil.reference : 0;
    if (ref == 0 || ref == ours->reference || ours->reference == 0 || mark->by->reads_stencil ||
        !is_ref(mark) || xr_copies_of(mark->by) == xr_copies_of(reader->by) ||
        xr_stencil_accepts(reader, mark->stored_stencil) == reader->stencil_passes) {
        return NO_INTRUSION;
    }
    const xr_event *own = mark->stencil_writer;
    if (own && own->by->state.stencil.reference == ours->reference) {
        return (ref & ours->read_mask) == 0 ? OTHER_BITS : xr_is_behind(mark, own) ? FARTHER : NO_INTRUSION;
    }
    const bool each_has_partner = reader->by->facts->ref_is_written && mark->by->facts->ref_is_tested;
    return each_has_partner && ours->read_mask == UINT8_MAX ? OTHER_VALUE : NO_INTRUSION;
}

/* A reader that has a mask wants that mask's shape, and this mark is a side effect of something that is
 * drawn. */
static bool is_strangers_mark(const xr_inspection *look, const xr_event *reader)
{
    const xr_event *mark = reader->stencil_writer;
    return mark && xr_draws_color(mark->by) && mark->stencil != 0 &&
           (!is_ref(mark) || mark->by->state.stencil.reference == reader->by->state.stencil.reference) &&
           xr_stencil_accepts(reader, mark->stored_stencil) != reader->stencil_passes &&
           !takes_turns(mark, reader) && !reader->by->writes_stencil &&
           !xr_is_same_character(reader->by, mark->by) && is_reviewed(look, reader) &&
           reader->by->facts->is_served_by_mask;
}

static void find_unrelated_writer(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (!xr_tests_stencil(event) || !event->depth_passes) {
            continue;
        }
        const intrusion kind = is_strangers_mark(look, event) ? NOT_ITS_MASK
                               : look->is_review              ? NO_INTRUSION
                                                              : intrusion_at(event);
        if (kind && xr_draws_color(event->by) &&
            (event->stencil_passes
                 ? xr_shows(pixel, event)
                 : !is_hidden_in_the_end(pixel, event) || !xr_has_usual_depth_test(event->by))) {
            const uintptr_t variety =
                (uintptr_t)look->checker->target + kind; /* A pointer's low bits are 0. */
            xr_blame_as(look, xr_key_of(&xr_rule_stencil_unrelated_writer, event->by, variety), pixel,
                        event->by, event->stencil_writer->by);
            look->explained = true;
        }
    }
}

static intrusion intrusion_of(const xr_tally *tally)
{
    return (intrusion)(tally->key.variety & 7);
}

static xr_wording word_unrelated_writer(const xr_checker *checker, const xr_tally *tally)
{
    static const char *const deeds[] = {
        [OTHER_BITS] = "wiped the bits that it looks for, having no WriteMask to spare them",
        [FARTHER] = "overwrote the mark that it looks for, though it is behind that mark's writer",
        [OTHER_VALUE] = "left a mark that is meant for another reader",
        [NOT_ITS_MASK] = "is also that of the reader's mask"};
    const xrast_stencil_state *theirs = &tally->other->state.stencil;
    const char *deed =
        intrusion_of(tally) == NOT_ITS_MASK && theirs->reference != tally->draw->state.stencil.reference
            ? "which counts in the bits that the reader's mask uses"
            : xr_format(checker->task, "whose Ref %u %s", theirs->reference, deeds[intrusion_of(tally)]);
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->other, XR_STATE_STENCIL_REF),
                        xr_format(checker->task, "the stencil test of %s (%s) was decided at %s by %s, %s",
                                  xr_culprit_name(checker, tally), test_text(checker, tally->draw),
                                  xr_pixel_count(checker, tally->pixels), xr_draw_name(checker, tally->other),
                                  deed)};
}

static void mend_unrelated_writer(xr_proposals *fixes, const xr_tally *tally)
{
    const xr_action *writer = tally->other;
    if (intrusion_of(tally) == OTHER_BITS) {
        xr_edit_state(
            fixes, xr_propose(fixes), writer, XR_STATE_STENCIL_WRITE_MASK,
            xr_format(fixes->checker->task, "Stencil.WriteMask=%u", writer->state.stencil.reference));
    } else if (intrusion_of(tally) == FARTHER) {
        xr_edit_queue(fixes, xr_propose(fixes), writer, NULL, xr_queue_of(writer) - 1);
    } else if (intrusion_of(tally) == OTHER_VALUE) {
        const bool keeps_out = xr_compare_holds(tally->draw->state.stencil.front.compare, 1, 0);
        xr_edit_state(fixes, xr_propose(fixes), tally->draw, XR_STATE_STENCIL_COMP_FRONT,
                      keeps_out ? "Stencil.Comp=NotEqual" : "Stencil.Comp=Equal");
    }
}

const xr_rule xr_rule_stencil_unrelated_writer = {
    "stencil-unrelated-writer",       find_partners,
    .inspect = find_unrelated_writer, .needs = XR_TRAIT_READS_STENCIL,
    .review = find_unrelated_writer,  .propose = mend_unrelated_writer,
    .word = word_unrelated_writer,    .least_square = 2};

/* stencil-shared */

static const xr_action *marker_at(const xr_checker *checker, int index)
{
    return &checker->replay->actions[index];
}

static bool has_two_markers(const xr_checker *checker, const xr_action *reader)
{
    if (!reader->reads_stencil || reader->facts->first_marker >= reader->facts->last_marker) {
        return false;
    }
    const xr_action *first = marker_at(checker, reader->facts->first_marker);
    const xr_action *last = marker_at(checker, reader->facts->last_marker);
    return xr_copies_of(first) != xr_copies_of(last) &&
           first->state.stencil.reference == last->state.stencil.reference;
}

static void choose_shared_marks(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (has_two_markers(checker, draw)) {
            xr_raise(&draw->facts->wants_review);
        }
    }
}

static void find_shared_mark(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (mark && !look->explained && mark->by != event->by && has_two_markers(look->checker, event->by) &&
            mark->by->state.stencil.reference ==
                marker_at(look->checker, event->by->facts->last_marker)->state.stencil.reference) {
            xr_blame(look, &xr_rule_stencil_shared, pixel, event->by, mark->by);
        }
    }
}

static xr_wording word_shared_mark(const xr_checker *checker, const xr_tally *tally)
{
    const xr_action *last = marker_at(checker, tally->draw->facts->last_marker);
    return (xr_wording){
        XRAST_SEVERITY_NOTE, xr_field_place(checker, last, XR_STATE_STENCIL_REF),
        xr_format(checker->task,
                  "%s and %s both wrote stencil %u, and %s cannot tell their marks apart at %s",
                  xr_draw_name(checker, marker_at(checker, tally->draw->facts->first_marker)),
                  xr_draw_name(checker, last), last->state.stencil.reference, xr_culprit_name(checker, tally),
                  xr_pixel_count(checker, tally->pixels))};
}

const xr_rule xr_rule_stencil_shared = {"stencil-shared",
                                        .inspect = survey_marks,
                                        .needs = XR_TRAIT_READS_STENCIL,
                                        .choose_reviews = choose_shared_marks,
                                        .review = find_shared_mark,
                                        .word = word_shared_mark};
