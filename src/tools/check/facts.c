/* What is known of each draw: what became of its fragments, and how the frame would look if it were changed.
 */
#include <limits.h>
#include <string.h>

#include "tools/check/checker.h"

typedef struct marker_key {
    const xr_camera *camera;
    const xr_part *part;
    const xr_pass *pass;
} marker_key;

static marker_key marker_key_of(const xr_camera *camera, const xr_action *marker)
{
    return (marker_key){camera, marker->command->draw.item->part, xr_shading_of(marker)->pass};
}

bool xr_camera_draws_marker(const xr_checker *checker, const xr_camera *camera, const xr_action *marker)
{
    const marker_key key = marker_key_of(camera, marker);
    return xr_map_get(&checker->markers, &key, sizeof key) != NULL;
}

void xr_gather_facts(xr_checker *checker)
{
    xr_draw_facts *next = XR_NEW_ARRAY(checker->task, xr_draw_facts, checker->replay->count);
    XR_EACH_ACTION (checker, action) {
        action->facts = next++;
        action->facts->left = action->facts->top = action->facts->first_marker = INT_MAX;
        if (action->writes_stencil) {
            const marker_key key = marker_key_of(xr_camera_of(action), action);
            xr_map_put(checker->task, &checker->markers, xr_copy(checker->task, &key, sizeof key), sizeof key,
                       action);
        }
    }
    xr_gather_objects(checker);
}

const xr_material *xr_shared_material(const xr_material *material)
{
    while (material->base) {
        material = material->base;
    }
    return material;
}

void xr_take_target(xr_checker *checker, const xr_render_texture *target)
{
    if (checker->target != target) {
        checker->color = checker->shuffled = NULL;
        checker->coverage = NULL;
        checker->is_shuffled = false;
    }
    checker->target = target;
    checker->format = xr_replay_format(checker->replay, target);
}

const uint8_t *xr_drawn_color(xr_checker *checker)
{
    xr_replay *replay = checker->replay;
    if (!checker->color) {
        xrast_draw_stats *stats = XR_NEW_ARRAY(checker->task, xrast_draw_stats, replay->frame->draws.count);
        xr_runner_run(checker->task, replay->runner, replay->commands, replay->count, stats);
        checker->stats = stats;
        checker->color =
            xr_copy(checker->task, xrast_target_color(xr_runner_target(replay->runner, checker->target)),
                    4 * (size_t)checker->format.width * (size_t)checker->format.height);
    }
    return checker->color;
}

XR_DEFINE_ADOPT(adopt_variant, xrast_scene, xrast_scene_destroy)

xr_replay *xr_replay_variant(xr_task *task, const xr_checker *checker, const char *const *sets, size_t count,
                             bool other_api)
{
    const bool reversed = xr_replay_format(checker->replay, NULL).reversed_z;
    xrast_diagnostics *refusals = xr_make_diagnostics(task);
    xrast_scene *variant =
        xr_scene_variant(checker->scene, sets, count,
                         reversed != other_api ? XRAST_GRAPHICS_DIRECT3D : XRAST_GRAPHICS_OPENGL, refusals);
    if (!variant && xrast_diagnostics_find(refusals, "out-of-memory")) {
        xr_fail_out_of_memory(task);
    }
    return variant ? xr_replay_beside(task, checker->replay, adopt_variant(task, variant), checker->desc)
                   : NULL;
}

size_t xr_next_difference(const uint8_t *a, const uint8_t *b, size_t from, size_t count)
{
    enum { BLOCK = 64 };
    while (from < count && memcmp(a + 4 * from, b + 4 * from, 3) == 0) {
        const bool skips = from % BLOCK == 0 && count - from >= BLOCK &&
                           memcmp(a + 4 * from, b + 4 * from, (size_t)4 * BLOCK) == 0;
        from += skips ? BLOCK : 1;
    }
    return from;
}

/* Fragments. */

static void widen(xr_draw_facts *facts, xrast_rect area)
{
    xr_lower_to(&facts->left, area.x);
    xr_lower_to(&facts->top, area.y);
    xr_raise_to(&facts->right, area.x + area.width);
    xr_raise_to(&facts->bottom, area.y + area.height);
}

void xr_gather_traits(const xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        xr_draw_facts *facts = draw->facts;
        if (!xr_is_draw(draw->command)) {
            continue;
        }
        const bool writes_depth = draw->state.depth.write;
        facts->traits =
            (xr_state_reads_stencil(&draw->state) ? XR_TRAIT_READS_STENCIL : 0U) |
            (draw->writes_stencil ? XR_TRAIT_WRITES_STENCIL : 0U) |
            (xr_has_usual_depth_test(draw) ? 0U : XR_TRAIT_UNUSUAL_ZTEST) |
            (draw->blends ? XR_TRAIT_BLENDS : 0U) |
            (writes_depth && (draw->blends || !xr_draws_color(draw)) ? XR_TRAIT_HIDES_UNSEEN : 0U) |
            (writes_depth ? 0U : XR_TRAIT_LEAVES_DEPTH) |
            (facts->reads_depth_texture || facts->textures_read ? XR_TRAIT_READS_DEPTH : 0U) |
            (xr_role_of(draw) == XRAST_ROLE_SKY ? XR_TRAIT_SKY : 0U) |
            (facts->lacks_property || (facts->has_queue_tag && checker->extent == XR_FEW_PIXELS)
                 ? XR_TRAIT_MISCONFIGURED
                 : 0U);
    }
}

unsigned xr_note_events(const xr_history *pixel)
{
    unsigned traits = 0;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->is_clear) {
            continue;
        }
        xr_draw_facts *facts = event->by->facts;
        traits |= facts->traits;
        widen(facts, (xrast_rect){pixel->x, pixel->y, 1, 1});
        if (!(atomic_load_explicit(&facts->outcomes, memory_order_relaxed) >> event->outcome & 1)) {
            facts->outcomes |= 1U << event->outcome;
        }
        if (event->changes) {
            xr_raise(&facts->changed_something);
        } else if (xr_is_written(event) &&
                   !atomic_load_explicit(&facts->changed_something, memory_order_relaxed)) {
            atomic_fetch_add_explicit(&facts->idle_writes, 1, memory_order_relaxed);
        }
    }
    return traits;
}

xrast_rect xr_area_of(const xr_action *draw)
{
    const xr_draw_facts *facts = draw->facts;
    return facts->right > facts->left
               ? (xrast_rect){facts->left, facts->top, facts->right - facts->left, facts->bottom - facts->top}
               : (xrast_rect){0};
}

void xr_carry_facts(const xr_action *draw, const xr_action *was)
{
    draw->facts->is_served = (bool)was->facts->is_served;
    draw->facts->is_served_by_mask = (bool)was->facts->is_served_by_mask;
    draw->facts->is_read = (bool)was->facts->is_read;
    widen(draw->facts, xr_area_of(was));
}

void xr_review_view(xr_checker *checker, const xr_action *draw)
{
    checker->reviews_plain_pixels = true;
    widen(draw->facts, draw->command->view->area);
    xr_raise(&draw->facts->wants_review);
}
