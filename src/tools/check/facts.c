/* What is known of each draw: whose it is and where, and what became of its fragments. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "tools/check/checker.h"

typedef struct copies_key {
    const xr_geometry *geometry;
    double to_world[3][4];
} copies_key;

typedef struct marker_key {
    const xr_camera *camera;
    const xr_part *part;
    const xr_pass *pass;
} marker_key;

static xr_bounds box_in_world(xr_bounds box, const xr_mat4 *to_world)
{
    xr_bounds result = {0};
    for (int i = 0; i < 8; i++) {
        const xr_vec3 corner =
            xr_affine_point(to_world, (xr_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                                i & 4 ? box.max.z : box.min.z});
        result = i ? xr_bounds_union(result, (xr_bounds){corner, corner}) : (xr_bounds){corner, corner};
    }
    return result;
}

static xr_copies *copies_of(xr_task *task, xr_map *known, const xr_action *draw)
{
    const xr_object *object = xr_object_of(draw);
    const xr_mat4 *to_world = draw->command->draw.to_world;
    copies_key key = {.geometry = object->geometry};
    for (int i = 0; i < 12; i++) {
        /* Adding zero makes -0 and 0 one key. */
        key.to_world[i / 4][i % 4] = to_world->m[i / 4][i % 4] + 0.0;
    }
    xr_copies *copies = xr_map_get(known, &key, sizeof key);
    if (!copies) {
        copies = XR_NEW(task, xr_copies);
        copies->box = box_in_world(object->geometry->bounds, to_world);
        for (copies->root = object->given; copies->root && copies->root->parent;) {
            copies->root = copies->root->parent;
        }
        xr_map_put(task, known, xr_copy(task, &key, sizeof key), sizeof key, copies);
    }
    return copies;
}

static marker_key marker_key_of(const xr_camera *camera, const xr_action *marker)
{
    return (marker_key){camera, marker->command->draw.item->part, xr_shading_of(marker)->pass};
}

bool xr_camera_draws_marker(const xr_checker *checker, const xr_camera *camera, const xr_action *marker)
{
    const marker_key key = marker_key_of(camera, marker);
    return xr_map_get(&checker->markers, &key, sizeof key) != NULL;
}

static void gather_draw(xr_checker *checker, xr_map *known, xr_action *draw)
{
    xr_draw_facts *facts = draw->facts;
    xr_copies *copies = facts->copies = copies_of(checker->task, known, draw);
    facts->left = facts->top = facts->first_marker = INT_MAX;
    if (xr_is_main_draw(draw) && xr_draws_color(draw)) {
        copies->draws_color = true;
        copies->draws_opaque |= !draw->blends;
        copies->solid =
            !copies->solid && draw->state.depth.write && !xr_is_hidden_pass(draw) ? draw : copies->solid;
    }
    copies->has_hidden_pass |= xr_is_hidden_pass(draw);
    if (draw->writes_stencil) {
        const marker_key key = marker_key_of(xr_camera_of(draw), draw);
        xr_map_put(checker->task, &checker->markers, xr_copy(checker->task, &key, sizeof key), sizeof key,
                   draw);
    }
}

void xr_gather_facts(xr_checker *checker)
{
    xr_map known = {0};
    xr_draw_facts *next = XR_NEW_ARRAY(checker->task, xr_draw_facts, checker->replay->count);
    XR_EACH_ACTION (checker, action) {
        action->facts = next++;
        if (xr_is_draw(action->command)) {
            gather_draw(checker, &known, action);
        }
    }
}

const xr_material *xr_shared_material(const xr_material *material)
{
    while (material->base) {
        material = material->base;
    }
    return material;
}

const uint8_t *xr_drawn_color(xr_checker *checker)
{
    xr_replay *replay = checker->replay;
    if (!checker->color) {
        xr_replay_draw(replay, replay->commands, replay->count);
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
    return variant ? xr_replay_open(task, (xr_subject){.scene = adopt_variant(task, variant),
                                                       .desc = checker->desc,
                                                       .like = checker->replay->context})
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

void xr_note_events(const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->is_clear) {
            continue;
        }
        xr_draw_facts *facts = event->by->facts;
        widen(facts, (xrast_rect){pixel->x, pixel->y, 1, 1});
        if (!(atomic_load_explicit(&facts->outcomes, memory_order_relaxed) >> event->outcome & 1)) {
            facts->outcomes |= 1U << event->outcome;
        }
        if (event->changes) {
            xr_raise(&facts->changed_something);
        }
    }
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
    draw->facts->changed_something = (bool)was->facts->changed_something;
    draw->facts->is_served = (bool)was->facts->is_served;
    draw->facts->is_read = (bool)was->facts->is_read;
    widen(draw->facts, xr_area_of(was));
}

void xr_review_view(const xr_action *draw)
{
    widen(draw->facts, draw->command->view->area);
    xr_raise(&draw->facts->wants_review);
}

/* Objects in space. */

double xr_size_of(const xr_action *draw)
{
    const xr_vec3 sides = xr_vec3_subtract(xr_copies_of(draw)->box.max, xr_copies_of(draw)->box.min);
    return fmax(sides.x, fmax(sides.y, sides.z));
}

static double gap_between(xr_bounds a, xr_bounds b)
{
    const xr_vec3 after = xr_vec3_subtract(b.min, a.max);
    const xr_vec3 before = xr_vec3_subtract(a.min, b.max);
    return fmax(fmax(fmax(after.x, before.x), fmax(after.y, before.y)), fmax(after.z, before.z));
}

double xr_gap_between(const xr_action *a, const xr_action *b)
{
    return gap_between(xr_copies_of(a)->box, xr_copies_of(b)->box);
}

bool xr_lies_inside(const xr_action *inner, const xr_action *outer)
{
    const xr_vec3 middle = xr_bounds_center(xr_copies_of(inner)->box);
    return gap_between((xr_bounds){middle, middle}, xr_copies_of(outer)->box) <= 0;
}

/* A second model of the same thing, nudged, scaled a little or simplified, has much the same box. */
static bool is_near_copy(const xr_action *a, const xr_action *b)
{
    const xr_bounds first = xr_copies_of(a)->box;
    const xr_bounds second = xr_copies_of(b)->box;
    const double allowed = 0.15 * fmax(xr_size_of(a), xr_size_of(b));
    return xr_vec3_length(xr_vec3_subtract(first.min, second.min)) <= allowed &&
           xr_vec3_length(xr_vec3_subtract(first.max, second.max)) <= allowed;
}

/* A shared ancestor is not enough, since a level's walls may have the same one as its hero. Parts must also
 * lie together, and either both get the x-ray or the other one is no larger. Without an ancestor it takes
 * two different meshes that both get the x-ray and run into each other. */
bool xr_is_same_character(const xr_action *draw, const xr_action *other)
{
    const xr_copies *ours = xr_copies_of(draw);
    const xr_copies *theirs = xr_copies_of(other);
    if (ours == theirs || !ours->root || !theirs->root) {
        return ours == theirs;
    }
    const bool both_x_rayed = ours->has_hidden_pass && theirs->has_hidden_pass;
    const double gap = xr_gap_between(draw, other);
    const double size = xr_size_of(draw);
    if (gap <= 0.02 * size && is_near_copy(draw, other)) {
        return true;
    }
    if (ours->root != theirs->root) {
        return both_x_rayed && gap < 0 && xr_object_of(draw)->geometry != xr_object_of(other)->geometry;
    }
    const bool is_child = xr_object_of(other)->given->parent == xr_object_of(draw)->given;
    if (both_x_rayed || is_child) {
        return gap <= 0.5 * fmax(size, xr_size_of(other));
    }
    return gap <= 0.1 * size && xr_size_of(other) <= size;
}
