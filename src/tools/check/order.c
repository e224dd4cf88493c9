/* Whether the picture depends on an order that Unity does not promise. The frame is drawn again in other
 * orders, and the history of each pixel that changes says which draws are to blame. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "tools/check/checker.h"

/* Transparent objects this near each other, as a share of their distance, swap when the camera moves a
 * little. */
#define NEARLY_EQUAL 0.005

#define DEGREES_PER_RADIAN 57.29577951308232

/* A group is a run of draws that Unity might put in another order. Drawing the frame again for each group
 * would be too slow, so a group's class is its number modulo CLASSES, and a whole class is shuffled at once.
 * A pixel has a bit for each class that changed it. A draw's partners are sought among the next
 * LOOK_AHEAD. */
enum { CLASSES = 8, LOOK_AHEAD = 16 };

/* Reversing swaps every pair. The other two find what a third object would hide in both of those orders. */
typedef enum shuffle { REVERSED, UNUSUAL_FIRST, UNUSUAL_LAST, SHUFFLE_COUNT } shuffle;

/* How likely a draw is to be the one that needs a queue of its own: 4 for an unusual ZTest, 3 if it reads the
 * stencil, 2 if it is not opaque or leaves no depth, 1 if it writes the stencil, and 0 for an ordinary opaque
 * surface. The state of a ForwardAdd or a primed pass says nothing of its object. */
static int oddity(const xr_action *draw)
{
    const bool opaque = draw->draws_color && !draw->blends;
    if (draw->shading->pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD || draw->is_primed) {
        return 0;
    }
    if (!draw->has_usual_ztest || draw->reads_stencil) {
        return draw->has_usual_ztest ? 3 : 4;
    }
    return opaque && draw->state.depth.write ? draw->writes_stencil : 2;
}

/* Groups. */

/* How far the camera must go round two objects, in degrees, before their sort distances are equal. That is
 * the angle between the eye and the plane that lies midway between their centres. */
static double degrees_to_flip(const xr_action *a, const xr_action *b)
{
    const xr_vec3 first = xr_bounds_center(xr_copies_of(a)->box);
    const xr_vec3 second = xr_bounds_center(xr_copies_of(b)->box);
    const xr_vec3 middle = xr_vec3_scale(xr_vec3_add(first, second), 0.5);
    const xr_vec3 to_eye = xr_vec3_subtract(xr_mat4_column(&a->command->view->to_world, 3), middle);
    const xr_vec3 none = {0};
    const double sine = xr_vec3_dot(xr_vec3_normalize(xr_vec3_subtract(second, first), none),
                                    xr_vec3_normalize(to_eye, none));
    return xr_asin(fmin(fabs(sine), 1)) * DEGREES_PER_RADIAN;
}

static bool shares_queue(const xr_action *first, const xr_action *other)
{
    return other->is_draw && other->command->view == first->command->view && other->queue == first->queue;
}

/* Any two opaque objects may. Transparent ones are sorted by distance, so they swap only if a small move of
 * the camera would reverse that. A flip shows only if the two still overlap by then, so the closer they lie
 * the farther the camera may go. */
static bool may_swap(const xr_action *a, const xr_action *b)
{
    const double distance = a->command->draw.distance;
    if (a->queue <= XR_LAST_OPAQUE_QUEUE ||
        fabs(b->command->draw.distance - distance) <= NEARLY_EQUAL * distance) {
        return true;
    }
    const bool nested = xr_lies_inside(a, b) || xr_lies_inside(b, a);
    const double if_side_by_side = xr_gap_between(a, b) < 0 ? 15 : 5;
    return !a->command->view->lens.orthographic && degrees_to_flip(a, b) <= (nested ? 45 : if_side_by_side);
}

/* Past the last draw that may swap with one of the group. Others may be sorted between them. */
static xr_action *group_end(xr_action *first, const xr_action *last)
{
    xr_action *end = first + 1;
    for (const xr_action *member = first; member < end; member++) {
        for (xr_action *next = end; next < last && next < member + LOOK_AHEAD && shares_queue(first, next);
             next++) {
            end = may_swap(member, next) ? next + 1 : end;
        }
    }
    return end;
}

static bool order_can_matter(const xr_action *first, const xr_action *end)
{
    bool several = false;
    bool odd = false;
    for (const xr_action *draw = first; draw < end; draw++) {
        several |= draw->object != first->object;
        odd |= oddity(draw) > 0;
    }
    return several && odd && first->is_main;
}

static void find_groups(xr_checker *checker)
{
    xr_action *const last = checker->replay->actions + checker->replay->count;
    uint32_t groups = 0;
    for (xr_action *first = checker->replay->actions, *end = NULL; first < last; first = end) {
        end = first->is_draw ? group_end(first, last) : first + 1;
        if (end > first + 1 && order_can_matter(first, end)) {
            groups++;
            for (xr_action *draw = first; draw < end; draw++) {
                draw->facts->order_group = groups;
            }
        }
    }
}

/* Drawing again. */

/* An object's draws stay together, and in their order. */
static const xr_action *object_end(const xr_action *first, const xr_action *end, bool *unusual)
{
    const xr_action *draw = first;
    for (*unusual = false; draw < end && draw->object == first->object; draw++) {
        *unusual |= oddity(draw) > 1;
    }
    return draw;
}

/* Fills `out` from both ends, an object at a time. Those that go to the back end up in reverse order. */
static void shuffle_group(const xr_action *first, const xr_action *end, shuffle how, xr_command *out)
{
    xr_command *back = out + (end - first);
    for (const xr_action *draw = first; draw < end;) {
        bool unusual;
        const size_t count = (size_t)(object_end(draw, end, &unusual) - draw);
        if (how == REVERSED || unusual == (how == UNUSUAL_LAST)) {
            back -= count;
            memcpy(back, draw->command, count * sizeof *out);
        } else {
            memcpy(out, draw->command, count * sizeof *out);
            out += count;
        }
        draw += count;
    }
}

/* The frame's commands, with the groups of that class in the checker's target shuffled. */
static void shuffle_class(const xr_checker *checker, uint32_t class, shuffle how, xr_command *commands)
{
    const xr_action *const last = checker->replay->actions + checker->replay->count;
    memcpy(commands, checker->replay->commands, checker->replay->count * sizeof *commands);
    for (const xr_action *first = checker->replay->actions, *end = NULL; first < last; first = end) {
        end = first + 1;
        while (end < last && end->facts->order_group == first->facts->order_group) {
            end++;
        }
        if (first->facts->order_group && first->facts->order_group % CLASSES == class &&
            first->target == checker->target) {
            shuffle_group(first, end, how, commands + (first - checker->replay->actions));
        }
    }
}

bool xr_has_same_order(const xr_command *a, const xr_command *b, size_t count)
{
    size_t i = 0;
    while (i < count && a[i].number == b[i].number) {
        i++;
    }
    return i == count;
}

/* The frame has been drawn already, so this keeps the shadow map if it can: no order changes that. */
static void draw_again(xr_replay *replay, const xr_command *commands)
{
    xr_runner_rewind(replay->runner);
    for (const xr_command *command = commands; command < commands + replay->count; command++) {
        if (!command->view->light || !replay->copies_once) {
            xr_replay_submit(replay, command);
        } else if (command->kind == XR_COMMAND_COPY) {
            xr_runner_recall(replay->runner, command);
        }
    }
    xr_replay_finish(replay);
}

/* A shuffle that gives the frame's own order, or the reversed one again, is not drawn. */
void xr_draw_shuffles(xr_checker *checker)
{
    xr_replay *replay = checker->replay;
    const size_t pixels = checker->pixels;
    xr_task scratch = xr_task_scratch(checker->task);
    xr_command *reversed = XR_NEW_ARRAY(&scratch, xr_command, replay->count);
    xr_command *commands = XR_NEW_ARRAY(&scratch, xr_command, replay->count);
    for (uint32_t trial = 0; trial < CLASSES * SHUFFLE_COUNT && !checker->is_shuffled; trial++) {
        const uint32_t class = trial / SHUFFLE_COUNT;
        const shuffle how = (shuffle)(trial % SHUFFLE_COUNT);
        xr_command *order = how == REVERSED ? reversed : commands;
        shuffle_class(checker, class, how, order);
        if (xr_has_same_order(order, replay->commands, replay->count) ||
            (how != REVERSED && xr_has_same_order(order, reversed, replay->count))) {
            continue;
        }
        const uint8_t *usual = xr_drawn_color(checker);
        checker->shuffled =
            checker->shuffled ? checker->shuffled : XR_NEW_ARRAY(checker->task, uint8_t, pixels);
        draw_again(replay, order);
        const uint8_t *other = xrast_target_color(xr_runner_target(replay->runner, checker->target));
        for (size_t i = 0; (i = xr_next_difference(usual, other, i, pixels)) < pixels; i++) {
            checker->shuffled[i] |= (uint8_t)(xr_colors_differ(usual + 4 * i, other + 4 * i) << class);
        }
    }
    checker->is_shuffled = true;
    xr_arena_destroy(scratch.arena);
}

/* Blaming. */

/* Where two solid surfaces meet, the later one wins the pixels of equal depth. That is no mistake of order.
 */
static bool is_seam(const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    return stored && event->depth == stored->depth && xr_copies_of(event->by) != xr_copies_of(stored->by) &&
           event->by->has_usual_ztest && event->by->state.depth.write &&
           stored->by->facts->order_group == event->by->facts->order_group;
}

/* The oddest draw at the pixel is blamed. Its partner is the nearest that it may swap with, or for a reader
 * of the stencil one that writes it. Of two that are as odd, the one that lies inside the other takes the
 * blame. */
static void find_order_dependence(xr_inspection *inspection, const xr_history *sample)
{
    const uint8_t *shuffled = inspection->explained ? NULL : inspection->checker->shuffled;
    const uint8_t classes = shuffled ? shuffled[inspection->pixel->index] : 0;
    const xr_event *odd = NULL;
    for (const xr_event *event = sample->events; classes && event < sample->end; event++) {
        const uint32_t group = event->by->facts->order_group;
        if (group && xr_is_tested(event) && (classes >> group % CLASSES & 1)) {
            if (is_seam(event)) {
                return;
            }
            odd = oddity(event->by) > (odd ? oddity(odd->by) : 0) ? event : odd;
        }
    }
    const xr_event *other = NULL;
    for (const xr_event *event = sample->events; odd && event < sample->end; event++) {
        if (xr_is_tested(event) && event->by->facts->order_group == odd->by->facts->order_group &&
            event->by->object != odd->by->object && may_swap(odd->by, event->by) &&
            (!other || (odd->by->reads_stencil && event->by->writes_stencil != other->by->writes_stencil
                            ? event->by->writes_stencil
                            : event->depth < other->depth))) {
            other = event;
        }
    }
    if (other && oddity(other->by) == oddity(odd->by) && xr_size_of(other->by) < xr_size_of(odd->by) &&
        xr_lies_inside(other->by, odd->by)) {
        xr_blame(inspection, other->by, odd->by);
    } else if (other) {
        xr_blame(inspection, odd->by, other->by);
    }
}

static const char *why_it_may_swap(xr_task *task, const xr_action *draw, const xr_action *other)
{
    if (draw->queue <= XR_LAST_OPAQUE_QUEUE) {
        return ", inside which Unity promises no order";
    }
    const double degrees = degrees_to_flip(draw, other);
    if (degrees < 1 || draw->command->view->lens.orthographic) {
        return xr_format(task, " at nearly equal sort distances (%s and %s)",
                         xr_number_text(task, draw->command->draw.distance, 5),
                         xr_number_text(task, other->command->draw.distance, 5));
    }
    return xr_format(task,
                     "%s, so the two are sorted the other way once the camera goes %d degrees round them",
                     xr_lies_inside(draw, other) ? " and lies inside it" : "", (int)ceil(degrees));
}

static void describe_order_dependence(xr_finding *finding)
{
    const xr_action *draw = finding->draw, *other = finding->other;
    xr_say(finding, xr_queue_place(draw), "%s shares queue %d with %s%s, and another order changes %s",
           finding->culprit, draw->queue, finding->other_name, why_it_may_swap(finding->task, draw, other),
           finding->pixels);
    /* Nothing says that the other order is the better, so a fix pins the one that was drawn. */
    xr_propose_order(finding, draw < other ? draw : other, draw < other ? other : draw, draw < other);
    for (size_t i = 0; i < finding->fixes.count; i++) {
        finding->fixes.items[i]->keeps_picture = true;
    }
}

const xr_rule xr_rule_order_dependent = {"order-dependent", find_groups, xr_draw_shuffles,
                                         find_order_dependence, .describe = describe_order_dependence};
