/* Whether the picture depends on an order that Unity does not promise. The frame is drawn again in other
 * orders, and the history of each pixel that changes says which draws are to blame. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/check/study.h"

/* Transparent objects this near each other, as a share of their distance, swap when the camera moves a
 * little. */
#define NEARLY_EQUAL 0.005

/* Groups are shuffled a class at a time, and a pixel has a bit for each class that changed it. */
enum { CLASSES = 8 };

/* Reversing swaps every pair. The other two find what a third object would hide in both of those orders. */
typedef enum shuffle { REVERSED, UNUSUAL_FIRST, UNUSUAL_LAST, SHUFFLE_COUNT } shuffle;

/* How likely a draw is to be the one that needs a queue of its own. 0 for an ordinary opaque surface. */
static int oddity(const xr_facts *draw)
{
    const xrast_blend_state *blend = &draw->state.blend;
    const bool opaque = xr_draws_color(draw) && blend->color.source == XRAST_FACTOR_ONE &&
                        blend->color.destination == XRAST_FACTOR_ZERO && blend->color.op == XRAST_BLEND_ADD;
    if (draw->step->draw.shading->pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD) {
        return 0;
    }
    if (!xr_has_usual_depth_test(draw)) {
        return 4;
    }
    return draw->reads_stencil ? 3 : !opaque || !draw->state.depth.write ? 2 : draw->writes_stencil;
}

/* Groups. */

static bool may_swap(const xr_step *first, const xr_step *step)
{
    if (step->kind != XR_STEP_DRAW || step->draw.render_pass != first->draw.render_pass ||
        step->draw.entry->look->queue != first->draw.entry->look->queue) {
        return false;
    }
    return first->draw.entry->look->queue <= XR_LAST_OPAQUE_QUEUE ||
           fabs(step->draw.distance - first->draw.distance) <= NEARLY_EQUAL * first->draw.distance;
}

static bool order_can_matter(const xr_facts *first, const xr_facts *end)
{
    bool several = false;
    bool odd = false;
    for (const xr_facts *draw = first; draw < end; draw++) {
        several |= xr_object_of(draw) != xr_object_of(first);
        odd |= oddity(draw) > 0;
    }
    return several && odd && first->step->render_texture == first->step->camera->render_texture;
}

static void find_groups(xr_study *study)
{
    xr_facts *const last = study->facts + study->step_count;
    uint32_t groups = 0;
    for (xr_facts *first = study->facts, *end = NULL; first < last; first = end) {
        end = first + 1;
        if (first->step->kind != XR_STEP_DRAW) {
            continue;
        }
        while (end < last && may_swap(first->step, end->step)) {
            end++;
        }
        if (order_can_matter(first, end)) {
            groups++;
            for (xr_facts *draw = first; draw < end; draw++) {
                draw->order_group = groups;
            }
        }
    }
}

/* Drawing again. */

/* An object's draws stay together, and in their order. */
static const xr_facts *object_end(const xr_facts *first, const xr_facts *end, bool *unusual)
{
    const xr_facts *draw = first;
    for (*unusual = false; draw < end && xr_object_of(draw) == xr_object_of(first); draw++) {
        *unusual |= oddity(draw) > 1;
    }
    return draw;
}

/* `out` has room for the group. */
static void shuffle_group(const xr_facts *first, const xr_facts *end, shuffle how, xr_step *out)
{
    xr_step *back = out + (end - first);
    for (const xr_facts *draw = first; draw < end;) {
        bool unusual;
        const size_t count = (size_t)(object_end(draw, end, &unusual) - draw);
        if (how == REVERSED || unusual == (how == UNUSUAL_LAST)) {
            back -= count;
            memcpy(back, draw->step, count * sizeof *out);
        } else {
            memcpy(out, draw->step, count * sizeof *out);
            out += count;
        }
        draw += count;
    }
}

/* Returns whether the class has a group in the study's target. */
static bool shuffle_class(const xr_study *study, uint32_t class, shuffle how, xr_step *steps)
{
    const xr_facts *const last = study->facts + study->step_count;
    bool any = false;
    memcpy(steps, study->replay->steps, study->step_count * sizeof *steps);
    for (const xr_facts *first = study->facts, *end = NULL; first < last; first = end) {
        end = first + 1;
        while (end < last && end->order_group == first->order_group) {
            end++;
        }
        if (first->order_group && first->order_group % CLASSES == class &&
            first->step->render_texture == study->render_texture) {
            shuffle_group(first, end, how, steps + (first - study->facts));
            any = true;
        }
    }
    return any;
}

static const uint8_t *draw_steps(const xr_study *study, const xr_step *steps)
{
    const xr_replay *replay = study->replay;
    xr_frame_execute(
        study->task, replay->scene,
        &(xr_frame_run){study->context, replay->picture, steps, .step_count = study->step_count});
    return xrast_target_color(study->render_texture ? study->render_texture->target : replay->picture);
}

static void draw_shuffles(xr_study *study)
{
    const size_t pixels = (size_t)study->area.width * (size_t)study->area.height;
    xr_task scratch = xr_task_scratch(study->task);
    xr_step *steps = XR_NEW_ARRAY(&scratch, xr_step, study->step_count);
    const uint8_t *usual = NULL;
    study->shuffled = NULL;
    for (uint32_t trial = 0; trial < CLASSES * SHUFFLE_COUNT; trial++) {
        const uint32_t class = trial / SHUFFLE_COUNT;
        if (!shuffle_class(study, class, (shuffle)(trial % SHUFFLE_COUNT), steps)) {
            continue;
        }
        if (!usual) {
            usual = xr_copy(&scratch, draw_steps(study, study->replay->steps), 4 * pixels);
            study->shuffled = XR_NEW_ARRAY(study->task, uint8_t, pixels);
        }
        const uint8_t *other = draw_steps(study, steps);
        for (size_t i = 0; i < pixels; i++) {
            study->shuffled[i] |= (uint8_t)(xr_colors_differ(usual + 4 * i, other + 4 * i) << class);
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Blaming. */

static bool is_suspect(const xr_event *event, uint8_t classes)
{
    const uint32_t group = event->by->order_group;
    return group && xr_is_tested(event) && (classes >> group % CLASSES & 1);
}

/* Where two solid surfaces meet, the later one wins the pixels of equal depth. That is no mistake of order.
 */
static bool is_seam(const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    return stored && event->depth == stored->depth && event->by->body != stored->by->body &&
           xr_has_usual_depth_test(event->by) && event->by->state.depth.write &&
           stored->by->order_group == event->by->order_group;
}

static void find_order_dependence(xr_study *study, const xr_pixel_trace *pixel)
{
    const size_t index = (size_t)pixel->y * (size_t)study->area.width + (size_t)pixel->x;
    const uint8_t classes = study->shuffled ? study->shuffled[index] : 0;
    const xr_event *odd = NULL;
    for (const xr_event *event = pixel->events; classes && event < pixel->end; event++) {
        if (is_suspect(event, classes) && is_seam(event)) {
            return;
        }
        if (is_suspect(event, classes) && oddity(event->by) > (odd ? oddity(odd->by) : 0)) {
            odd = event;
        }
    }
    const xr_event *other = NULL;
    for (const xr_event *event = pixel->events; odd && event < pixel->end; event++) {
        if (xr_is_tested(event) && event->by->order_group == odd->by->order_group &&
            xr_object_of(event->by) != xr_object_of(odd->by) &&
            (!other || (odd->by->reads_stencil && event->by->writes_stencil != other->by->writes_stencil
                            ? event->by->writes_stencil
                            : event->depth < other->depth))) {
            other = event;
        }
    }
    if (other) {
        xr_blame(study, &xr_rule_order_dependent, pixel, odd->by, other->by);
    }
}

static const char *distance_text(xr_task *task, const xr_facts *draw)
{
    xr_text text = {0};
    xr_text_add_number(task, &text, draw->step->draw.distance, 5);
    return text.items;
}

static const char *fix_order(xr_task *task, const xr_facts *draw, const xr_facts *other)
{
    const char *name = xr_object_of(draw)->name;
    const int32_t queue = xr_queue_of(draw);
    if (xr_is_hidden_pass(draw) && other->body->has_hidden_pass) {
        return "Draw every hidden pass before any of the figures' solid passes: as two materials, in two "
               "queues.";
    }
    if (oddity(draw) == 1 || !xr_draws_color(draw)) {
        return xr_format(
            task, "Give \"%s\" and \"%s\" different queues, such as %d for the one that must come first.",
            name, xr_object_of(other)->name, queue - 1);
    }
    return xr_format(task, "Give \"%s\" a queue of its own, such as %d to come after \"%s\".", name,
                     queue + 1, xr_object_of(other)->name);
}

static xr_wording word_order_dependence(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const xr_facts *draw = tally->draw;
    const char *cause = xr_queue_of(draw) <= XR_LAST_OPAQUE_QUEUE
                            ? ", inside which Unity promises no order"
                            : xr_format(task, " at nearly equal sort distances (%s and %s)",
                                        distance_text(task, draw), distance_text(task, tally->other));
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_queue_place(draw),
                        xr_format(task, "%s shares queue %d with %s%s, and another order changes %s",
                                  xr_culprit_name(study, tally), xr_queue_of(draw),
                                  xr_draw_name(study, tally->other), cause, xr_pixel_count(study, tally)),
                        fix_order(task, draw, tally->other)};
}

const xr_rule xr_rule_order_dependent = {"order-dependent", find_groups, draw_shuffles, find_order_dependence,
                                         .word = word_order_dependence};
