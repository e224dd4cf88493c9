/* Mistakes with the stencil buffer. A mark is a value that a draw wrote there. */
#include "tools/check/checker.h"

/* Whether the operation that ran was Replace. Such a mark says who wrote it, which a count does not. */
static bool is_ref(const xr_event *mark)
{
    const xrast_stencil_face *face = xr_face_of(mark);
    const xrast_stencil_op op = !mark->stencil_passes ? face->fail
                                : !mark->depth_passes ? face->depth_fail
                                                      : face->pass;
    return op == XRAST_STENCIL_REPLACE;
}

/* Notes who reads whose marks, which the reviews need to know for the whole picture. */
static void survey_marks(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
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
            xr_lower_to(&reader->first_marker, (int)(mark->by - inspection->checker->replay->actions));
            xr_raise_to(&reader->last_marker, (int)(mark->by - inspection->checker->replay->actions));
        }
    }
}

/* For a suspicion that only the whole picture can settle. In the first inspection this asks for a review of
 * the draw, and is false. In the review it is true, and the conditions after it may use the facts from all
 * the pixels. */
static bool is_reviewed(const xr_inspection *inspection, const xr_event *event)
{
    xr_raise(&event->by->facts->wants_review);
    return inspection->is_review;
}

/* The front face's test, unless front faces are culled or have none. */
static const char *test_text(const xr_finding *finding)
{
    const xr_action *reader = finding->draw;
    const xrast_stencil_state *stencil = &reader->state.stencil;
    const bool front =
        reader->state.cull != XRAST_CULL_FRONT && stencil->front.compare != XRAST_COMPARE_ALWAYS;
    return xr_format(finding->task, "Ref %u Comp %s", stencil->reference,
                     xrast_compare_name(front ? stencil->front.compare : stencil->back.compare));
}

/* Whether this value in place of the stored one would have changed what the fragment did to the picture. A
 * draw that writes marks as it passes is guarding against itself, and wants to meet none. */
static bool would_differ(const xr_history *sample, const xr_event *event, uint8_t value)
{
    /* What hides a hidden pass comes and goes with the marks. */
    const bool in_reach = event->depth_passes || event->by->is_hidden_pass;
    if (!in_reach || xr_stencil_accepts(event, value) == event->stencil_passes) {
        return false;
    }
    return !event->stencil_passes || (xr_shows(sample, event) && !event->by->writes_stencil);
}

/* stencil-read-before-write */

enum { MOST_LATER_MARKS = 8 };

/* The next marks, each of another value. */
typedef struct later_marks {
    const xr_event *items[MOST_LATER_MARKS];
    size_t count;
} later_marks;

/* The history is read backwards, so a mark takes the place of a later one of its value, or else of the last.
 */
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

/* One value may serve several pairs of a mask and its reader in turn. So a late mark counts only for a reader
 * that no mark served anywhere, or for one that failed here if no other reader used that mask. */
static bool is_meant_for(const xr_event *mark, const xr_event *reader)
{
    return !reader->by->facts->is_served || (!reader->stencil_passes && !mark->by->facts->is_read);
}

static void find_late_mark(xr_inspection *inspection, const xr_history *sample)
{
    later_marks marks = {0};
    for (const xr_event *event = sample->end; event != sample->events;) {
        event--;
        if (event->is_clear) {
            marks.count = 0;
            continue;
        }
        for (size_t i = 0; i < marks.count && xr_tests_stencil(event); i++) {
            if (!takes_turns(marks.items[i], event) && would_differ(sample, event, marks.items[i]->stencil) &&
                is_reviewed(inspection, event) && is_meant_for(marks.items[i], event)) {
                xr_blame(inspection, event->by, marks.items[i]->by);
            }
        }
        if ((event->writes & XRAST_BUFFER_STENCIL) && event->stencil != 0) {
            note_mark(&marks, event);
        }
    }
}

static void describe_late_mark(xr_finding *finding)
{
    const xr_action *reader = finding->draw;
    xr_say(finding, reader->item == finding->other->item ? xr_pass_place(reader) : xr_queue_place(reader),
           "%s tested the stencil (%s) at %s before %s wrote the value that it looks for", finding->culprit,
           test_text(finding), finding->pixels, finding->other_name);
    xr_propose_order(finding, finding->other, reader, false);
}

const xr_rule xr_rule_stencil_read_before_write = {"stencil-read-before-write", .inspect = find_late_mark,
                                                   .needs = XR_TRAIT_TESTS_STENCIL, .review = find_late_mark,
                                                   .describe = describe_late_mark};

/* stencil-cleared */

typedef struct marker_key {
    const xr_camera *camera;
    const xr_part *part;
    const xr_pass *pass;
} marker_key;

static void find_markers(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (draw->writes_stencil) {
            const marker_key key = {draw->camera, draw->item->part, draw->shading->pass};
            xr_map_put_copy(checker->task, &checker->markers, &key, sizeof key, draw);
        }
    }
}

/* A camera that makes the same marks itself, such as a map in a corner, does not want the old ones. */
static bool wanted_wiped_mark(const xr_inspection *inspection, const xr_event *reader, const xr_event *mark)
{
    const marker_key key = {reader->by->camera, mark->by->item->part, mark->by->shading->pass};
    return !reader->stencil_writer && !xr_map_get(&inspection->checker->markers, &key, sizeof key) &&
           is_reviewed(inspection, reader) && !reader->by->facts->is_served;
}

/* `wiper` is the last clear that came after a mark. The tally's variety is the index of that clear, which the
 * fix leaves out. */
static void find_wiped_mark(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *wiper = NULL;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->is_clear && event->stencil_writer) {
            wiper = event;
        } else if (wiper && xr_tests_stencil(event) && would_differ(sample, event, wiper->stored_stencil) &&
                   wanted_wiped_mark(inspection, event, wiper->stencil_writer)) {
            const uintptr_t clear = (uintptr_t)(wiper->by - inspection->checker->replay->actions);
            xr_blame_as(inspection, xr_key_of(inspection->rule, event->by, clear), event->by,
                        wiper->stencil_writer->by);
        }
    }
}

static void describe_wiped_mark(xr_finding *finding)
{
    xr_fix *fix = xr_propose(finding);
    fix->dropped = &finding->checker->replay->actions[finding->tally->key.variety];
    const xr_camera *camera = fix->dropped->camera;
    const char *label = xr_camera_label(finding->task, camera);
    fix->place = xr_place_or(camera->given->places.clear, camera->place);
    fix->sentence =
        xr_format(finding->task, "Give %s \"clear\": \"none\", which is Unity's Don't Clear", label);
    xr_say(finding, fix->place,
           "the clear of %s wiped the stencil marks of %s along with the depth, and %s then tested for them "
           "(%s) at %s",
           label, finding->other_name, finding->culprit, test_text(finding), finding->pixels);
}

const xr_rule xr_rule_stencil_cleared = {"stencil-cleared",          find_markers,
                                         .inspect = find_wiped_mark, .needs = XR_TRAIT_TESTS_STENCIL,
                                         .review = find_wiped_mark,  .describe = describe_wiped_mark};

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
static bool is_x_ray(const xr_inspection *inspection, const xr_event *event)
{
    const xr_event *under = event->depth_writer;
    const bool over_figure = under && under->by != event->by &&
                             xr_copies_of(under->by) == xr_copies_of(event->by) &&
                             !under->by->reads_stencil && under->by->draws_color;
    return (event->by->state.depth.compare == XRAST_COMPARE_ALWAYS || over_figure) &&
           is_reviewed(inspection, event) && !covers_whole_view(event->by);
}

/* What is seen through a window lies behind it. This stands well in front of it, and is cut to its outline.
 */
static bool stands_before_window(const xr_event *mark, const xr_event *event)
{
    return is_ref(mark) && mark->depth_passes && event->by->has_usual_ztest && event->by->state.depth.write &&
           xr_is_window(mark->by, event->by) &&
           xr_gap_between(mark->by, event->by) > 0.25 * xr_size_of(mark->by);
}

static void find_mark_from_behind(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->base; event < sample->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (mark && xr_copies_of(mark->by) != xr_copies_of(event->by) && xr_is_behind(mark, event) &&
            xr_shows(sample, event) &&
            (is_walls_mark(mark) ? is_x_ray(inspection, event) : stands_before_window(mark, event))) {
            xr_blame(inspection, event->by, mark->by);
        }
    }
}

static void describe_mark_from_behind(xr_finding *finding)
{
    const xr_action *wall = finding->other;
    const bool marks_when_hidden = wall->state.stencil.front.depth_fail != XRAST_STENCIL_KEEP;
    const xr_state_field field =
        marks_when_hidden ? XR_STATE_STENCIL_ZFAIL_FRONT : XR_STATE_STENCIL_PASS_FRONT;
    xr_say(finding, xr_field_place(wall, field),
           "%s passed its stencil test at %s on a mark from %s, which is behind it there", finding->culprit,
           finding->pixels, finding->other_name);
    /* With the solid figure drawn first, the wall fails the depth test behind it and marks nothing there. */
    const xr_action *solid = xr_copies_of(finding->draw)->solid;
    if (solid && solid > wall) {
        xr_propose_order(finding, solid, wall, true);
    }
    if (marks_when_hidden) {
        xr_edit_state(xr_propose(finding), wall, XR_STATE_STENCIL_ZFAIL_FRONT, "Stencil.ZFail=Keep");
    }
}

const xr_rule xr_rule_stencil_from_behind = {"stencil-from-behind", .inspect = find_mark_from_behind,
                                             .needs = XR_TRAIT_TESTS_STENCIL, .review = find_mark_from_behind,
                                             .describe = describe_mark_from_behind};

/* stencil-cut-from-behind */

/* A mask that lies against the reader is its own hole, on whichever side it is. */
static bool is_meant_to_cut(const xr_event *mark, const xr_event *reader)
{
    const bool is_mask = !xr_copies_of(mark->by)->draws_color;
    return mark->by->facts->follows_an_object || takes_turns(mark, reader) ||
           xr_is_same_character(reader->by, mark->by) ||
           (is_mask && xr_gap_between(mark->by, reader->by) <= 0.25 * xr_size_of(mark->by));
}

/* Whether the fragment would not have been seen anyway, since the final depth is nearer or a later clear
 * wiped the colour. */
static bool is_hidden_in_the_end(const xr_history *sample, const xr_event *event)
{
    const xr_event *last = xr_last_writer(sample, sample->end, XRAST_BUFFER_DEPTH);
    return last->is_clear ? last > event && last->replaces : xr_is_behind(event, last);
}

static void find_cut_from_behind(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        const xr_event *mark = event->outcome == XRAST_OUTCOME_STENCIL_FAIL ? xr_deciding_mark(event) : NULL;
        if (mark && event->depth_passes && xr_is_behind(mark, event) && mark->depth_passes && is_ref(mark) &&
            event->by->has_usual_ztest && event->by->draws_color && !is_meant_to_cut(mark, event) &&
            !is_hidden_in_the_end(sample, event)) {
            xr_blame(inspection, event->by, mark->by);
            inspection->explained = true;
        }
    }
}

static void describe_cut_from_behind(xr_finding *finding)
{
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_STENCIL_COMP_FRONT),
           "%s failed its stencil test (%s) at %s on a mark from %s, which is behind it there",
           finding->culprit, test_text(finding), finding->pixels, finding->other_name);
    xr_propose_order(finding, finding->draw, finding->other, true);
}

const xr_rule xr_rule_stencil_cut_from_behind = {"stencil-cut-from-behind", .inspect = find_cut_from_behind,
                                                 .needs = XR_TRAIT_TESTS_STENCIL,
                                                 .describe = describe_cut_from_behind, .least_square = 2};

/* stencil-unrelated-writer */

/* How another draw's mark got in a reader's way. It wiped the reader's own mark while using OTHER_BITS, or
 * overwrote it from FARTHER away; or it is an OTHER_VALUE that is meant for another reader; or it comes from
 * a visible object that is NOT_ITS_MASK. */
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
static bool is_strangers_mark(const xr_inspection *inspection, const xr_event *reader)
{
    const xr_event *mark = reader->stencil_writer;
    return mark && mark->by->draws_color && mark->stencil != 0 &&
           (!is_ref(mark) || mark->by->state.stencil.reference == reader->by->state.stencil.reference) &&
           xr_stencil_accepts(reader, mark->stored_stencil) != reader->stencil_passes &&
           !takes_turns(mark, reader) && !reader->by->writes_stencil &&
           !xr_is_same_character(reader->by, mark->by) && is_reviewed(inspection, reader) &&
           reader->by->facts->is_served_by_mask;
}

static void find_unrelated_writer(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (!xr_tests_stencil(event) || !event->depth_passes) {
            continue;
        }
        const intrusion kind = is_strangers_mark(inspection, event) ? NOT_ITS_MASK
                               : inspection->is_review              ? NO_INTRUSION
                                                                    : intrusion_at(event);
        if (kind && event->by->draws_color &&
            (event->stencil_passes ? xr_shows(sample, event)
                                   : !is_hidden_in_the_end(sample, event) || !event->by->has_usual_ztest)) {
            xr_blame_as(inspection, xr_key_of(inspection->rule, event->by, kind), event->by,
                        event->stencil_writer->by);
            inspection->explained = true;
        }
    }
}

static void describe_unrelated_writer(xr_finding *finding)
{
    static const char *const deeds[] = {
        [OTHER_BITS] = "wiped the bits that it looks for, having no WriteMask to spare them",
        [FARTHER] = "overwrote the mark that it looks for, though it is behind that mark's writer",
        [OTHER_VALUE] = "left a mark that is meant for another reader",
        [NOT_ITS_MASK] = "is also that of the reader's mask"};
    const uintptr_t kind = finding->tally->key.variety;
    const xr_action *writer = finding->other;
    const uint8_t ref = writer->state.stencil.reference;
    const char *deed = kind == NOT_ITS_MASK && ref != finding->draw->state.stencil.reference
                           ? "which counts in the bits that the reader's mask uses"
                           : xr_format(finding->task, "whose Ref %u %s", ref, deeds[kind]);
    xr_say(finding, xr_field_place(finding->other, XR_STATE_STENCIL_REF),
           "the stencil test of %s (%s) was decided at %s by %s, %s", finding->culprit, test_text(finding),
           finding->pixels, finding->other_name, deed);
    if (kind == OTHER_BITS) {
        xr_edit_state(xr_propose(finding), writer, XR_STATE_STENCIL_WRITE_MASK,
                      xr_format(finding->task, "Stencil.WriteMask=%u", ref));
    } else if (kind == FARTHER) {
        xr_edit_queue(xr_propose(finding), writer, NULL, writer->queue - 1);
    } else if (kind == OTHER_VALUE) {
        /* A reader that passes on a cleared buffer means to keep out of its marks. */
        const bool keeps_out = xr_compare_holds(finding->draw->state.stencil.front.compare, 1, 0);
        xr_edit_state(xr_propose(finding), finding->draw, XR_STATE_STENCIL_COMP_FRONT,
                      keeps_out ? "Stencil.Comp=NotEqual" : "Stencil.Comp=Equal");
    }
}

const xr_rule xr_rule_stencil_unrelated_writer = {"stencil-unrelated-writer",
                                                  find_partners,
                                                  .inspect = find_unrelated_writer,
                                                  .needs = XR_TRAIT_TESTS_STENCIL,
                                                  .review = find_unrelated_writer,
                                                  .describe = describe_unrelated_writer,
                                                  .least_square = 2};

/* stencil-shared */

/* Whether the earliest and the latest draw whose marks it read are different objects with one Ref. */
static bool has_two_markers(const xr_checker *checker, const xr_action *reader)
{
    if (!reader->reads_stencil || reader->facts->first_marker >= reader->facts->last_marker) {
        return false;
    }
    const xr_action *first = &checker->replay->actions[reader->facts->first_marker];
    const xr_action *last = &checker->replay->actions[reader->facts->last_marker];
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

static void find_shared_mark(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        const xr_event *mark = xr_deciding_mark(event);
        if (mark && !inspection->explained && mark->by != event->by &&
            has_two_markers(inspection->checker, event->by) &&
            mark->by->state.stencil.reference ==
                inspection->checker->replay->actions[event->by->facts->last_marker].state.stencil.reference) {
            xr_blame(inspection, event->by, mark->by);
        }
    }
}

static void describe_shared_mark(xr_finding *finding)
{
    const xr_action *last = &finding->checker->replay->actions[finding->draw->facts->last_marker];
    xr_say(finding, xr_field_place(last, XR_STATE_STENCIL_REF),
           "%s and %s both wrote stencil %u, and %s cannot tell their marks apart at %s",
           xr_draw_name(finding, &finding->checker->replay->actions[finding->draw->facts->first_marker]),
           xr_draw_name(finding, last), last->state.stencil.reference, finding->culprit, finding->pixels);
}

const xr_rule xr_rule_stencil_shared = {"stencil-shared",
                                        .inspect = survey_marks,
                                        .needs = XR_TRAIT_TESTS_STENCIL,
                                        .choose_reviews = choose_shared_marks,
                                        .review = find_shared_mark,
                                        .describe = describe_shared_mark,
                                        .is_note = true};
