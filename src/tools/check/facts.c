/* The facts about each draw: whose it is, where that object lies, which objects make up one character, and
 * what became of its fragments. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "tools/check/checker.h"

enum { MOST_ANCESTORS = 32 }; /* that are looked at; a skeleton is not deeper */
enum { MOST_MASKS = 256 };    /* that are asked whether they go with an object */

typedef struct copies_key {
    const xr_geometry *geometry;
    double to_world[3][4];
} copies_key;

/* Draws are copies if they have the same geometry and exactly the same matrix. */
static xr_copies *copies_of(xr_task *task, xr_map *by_key, xr_family *families, const xr_action *draw)
{
    const xr_object *object = draw->object;
    const xr_mat4 *to_world = draw->command->draw.to_world;
    copies_key key = {.geometry = object->geometry};
    for (int i = 0; i < 12; i++) {
        /* Adding zero makes -0 and 0 one key. */
        key.to_world[i / 4][i % 4] = to_world->m[i / 4][i % 4] + 0.0;
    }
    xr_copies *copies = xr_map_get(by_key, &key, sizeof key);
    if (!copies) {
        copies = XR_NEW(task, xr_copies);
        copies->box = xr_affine_bounds(to_world, object->geometry->bounds);
        copies->family = object->given ? &families[object->given->index] : NULL;
        xr_map_put_copy(task, by_key, &key, sizeof key, copies);
    }
    return copies;
}

/* Adds the box of the copies to the family of the object, and to that of each of its ancestors. */
static void join_families(xr_family *families, const xr_object_desc *object, const xr_copies *copies)
{
    for (int level = 0; object && level <= MOST_ANCESTORS; object = object->parent, level++) {
        xr_family *family = &families[object->index];
        family->parent = object->parent ? &families[object->parent->index] : NULL;
        family->box = family->has_box ? xr_bounds_union(family->box, copies->box) : copies->box;
        family->has_box = true;
        if (copies->has_hidden_pass) {
            family->x_rayed_box =
                family->has_x_rayed_box ? xr_bounds_union(family->x_rayed_box, copies->box) : copies->box;
            family->has_x_rayed_box = true;
        }
    }
}

/* A mask that goes with an object, such as a sphere around the player, is meant to cut whatever is in front.
 */
static void find_masks_that_follow(xr_checker *checker)
{
    size_t masks = 0;
    XR_EACH_ACTION (checker, mask) {
        if (!mask->writes_stencil || xr_copies_of(mask)->draws_color || ++masks > MOST_MASKS) {
            continue;
        }
        XR_EACH_ACTION (checker, draw) {
            mask->facts->follows_an_object |= draw->is_draw && xr_copies_of(draw)->solid &&
                                              !draw->reads_stencil && xr_copies_of(draw)->family &&
                                              xr_lies_inside(draw, mask) &&
                                              xr_size_of(draw) <= 2 * xr_size_of(mask);
        }
    }
}

void xr_gather_facts(xr_checker *checker)
{
    xr_map by_key = {0};
    xr_family *families = XR_NEW_ARRAY(checker->task, xr_family, checker->scene->given->objects.count);
    xr_draw_facts *next = XR_NEW_ARRAY(checker->task, xr_draw_facts, checker->replay->count);
    XR_EACH_ACTION (checker, draw) {
        draw->facts = next++;
        draw->facts->left = draw->facts->top = draw->facts->first_marker = INT_MAX;
        if (!draw->is_draw) {
            continue;
        }
        xr_copies *copies = draw->facts->copies = copies_of(checker->task, &by_key, families, draw);
        if (draw->is_main && draw->draws_color) {
            copies->draws_color = true;
            copies->draws_opaque |= !draw->blends;
            copies->solid =
                !copies->solid && draw->state.depth.write && !draw->is_hidden_pass ? draw : copies->solid;
        }
        copies->has_hidden_pass |= draw->is_hidden_pass;
    }
    XR_EACH_ACTION (checker, draw) {
        if (draw->is_main) {
            join_families(families, draw->object->given, xr_copies_of(draw));
        }
    }
    find_masks_that_follow(checker);
}

/* In space. */

double xr_size_of(const xr_action *draw)
{
    return xr_bounds_longest_side(xr_copies_of(draw)->box);
}

/* Negative if the boxes overlap on all three axes. */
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

/* Characters. */

/* A second model of the same thing, nudged, scaled a little or simplified, has much the same box: each face
 * lies within 15% of the side along its axis. The thinnest side is measured by the median of the three, since
 * a flat object would otherwise have no allowance. */
static bool is_near_copy(const xr_action *a, const xr_action *b)
{
    const xr_bounds first = xr_copies_of(a)->box;
    const xr_bounds second = xr_copies_of(b)->box;
    const xr_vec3 sides = xr_vec3_subtract(first.max, first.min);
    const xr_vec3 low = xr_vec3_subtract(first.min, second.min);
    const xr_vec3 high = xr_vec3_subtract(first.max, second.max);
    const double middle_side = fmax(fmin(sides.x, sides.y), fmin(fmax(sides.x, sides.y), sides.z));
    return fmax(fabs(low.x), fabs(high.x)) <= 0.15 * fmax(sides.x, middle_side) &&
           fmax(fabs(low.y), fabs(high.y)) <= 0.15 * fmax(sides.y, middle_side) &&
           fmax(fabs(low.z), fabs(high.z)) <= 0.15 * fmax(sides.z, middle_side);
}

/* Two instances of one model, as in a crowd. One primitive at two scales may be a body and its arm. */
static bool are_instances(const xr_action *a, const xr_action *b)
{
    bool alike = a->object->geometry == b->object->geometry;
    for (int axis = 0; axis < 3 && alike; axis++) {
        const double first = xr_vec3_length(xr_mat4_column(a->command->draw.to_world, axis));
        const double second = xr_vec3_length(xr_mat4_column(b->command->draw.to_world, axis));
        alike = fmax(first, second) <= 1.5 * fmin(first, second);
    }
    return alike;
}

/* The smallest family that has both, or NULL. */
static const xr_family *common_family(const xr_family *ours, const xr_family *theirs)
{
    for (int level = 0; ours && level <= MOST_ANCESTORS; ours = ours->parent, level++) {
        const xr_family *other = theirs;
        for (int other_level = 0; other && other_level <= MOST_ANCESTORS;
             other = other->parent, other_level++) {
            if (other == ours) {
                return ours;
            }
        }
    }
    return NULL;
}

/* A shared ancestor is not enough, since a level's walls may have the same one as its hero. But a level is
 * much larger than what gets the x-ray in it, and a character is not. Without such a family, it takes two
 * meshes that both get the x-ray and run into each other. */
bool xr_is_same_character(const xr_action *draw, const xr_action *other)
{
    const xr_copies *ours = xr_copies_of(draw);
    const xr_copies *theirs = xr_copies_of(other);
    if (ours == theirs || !ours->family || !theirs->family) {
        return ours == theirs;
    }
    const double gap = xr_gap_between(draw, other);
    const double size = xr_size_of(draw);
    const double larger = fmax(size, xr_size_of(other));
    if (gap > 0.5 * larger) {
        return false;
    }
    if ((gap <= 0.02 * size && is_near_copy(draw, other)) ||
        (ours->has_hidden_pass && theirs->has_hidden_pass && gap < 0 && !are_instances(draw, other))) {
        return true;
    }
    const xr_family *family = common_family(ours->family, theirs->family);
    /* What hangs below the object is part of it. What it hangs below is only if that is of much the same
     * size. */
    if (!family || family == ours->family) {
        return family;
    }
    const double extent = xr_bounds_longest_side(family->box);
    if (family == theirs->family) {
        return extent <= 5 * size;
    }
    const double x_rayed = family->has_x_rayed_box ? xr_bounds_longest_side(family->x_rayed_box) : size;
    return extent <= 2 * x_rayed && (extent <= 8 * larger || !are_instances(draw, other));
}

bool xr_is_window(const xr_action *mask, const xr_action *reader)
{
    return !xr_copies_of(mask)->draws_color && !mask->facts->follows_an_object &&
           !xr_is_same_character(reader, mask);
}

/* The target in hand. */

void xr_take_target(xr_checker *checker, const xr_render_texture *target)
{
    if (checker->target != target) {
        checker->color = checker->shuffled = NULL;
        checker->coverage = NULL;
        checker->is_shuffled = false;
    }
    checker->target = target;
    checker->format = xr_replay_format(checker->replay, target);
    checker->whole = (xrast_rect){0, 0, checker->format.width, checker->format.height};
    checker->pixels = xr_rect_pixels(checker->whole);
}

const uint8_t *xr_drawn_color(xr_checker *checker)
{
    xr_replay *replay = checker->replay;
    if (!checker->color) {
        xrast_draw_stats *stats = XR_NEW_ARRAY(checker->task, xrast_draw_stats, replay->frame->draws.count);
        xr_runner_run(checker->task, replay->runner, replay->commands, replay->count, stats);
        checker->stats = stats;
        const xrast_target *target = xr_runner_target(replay->runner, checker->target);
        checker->color = xr_copy(checker->task, xrast_target_color(target), 4 * checker->pixels);
    }
    return checker->color;
}

/* Alpha does not count, but whole blocks that are the same in it too are passed over at once. */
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
        if (!draw->is_draw) {
            continue;
        }
        const bool writes_depth = draw->state.depth.write;
        facts->traits = (xr_state_tests_stencil(&draw->state) ? XR_TRAIT_TESTS_STENCIL : 0U) |
                        (draw->writes_stencil ? XR_TRAIT_WRITES_STENCIL : 0U) |
                        (draw->has_usual_ztest ? 0U : XR_TRAIT_UNUSUAL_ZTEST) |
                        (draw->blends ? XR_TRAIT_BLENDS : 0U) |
                        (writes_depth && (draw->blends || !draw->draws_color) ? XR_TRAIT_HIDES_UNSEEN : 0U) |
                        (writes_depth ? 0U : XR_TRAIT_LEAVES_DEPTH) |
                        (facts->reads_depth_texture || facts->textures_read ? XR_TRAIT_READS_DEPTH : 0U) |
                        (draw->role == XRAST_ROLE_SKY ? XR_TRAIT_SKY : 0U) |
                        (facts->lacks_property || (facts->has_queue_tag && checker->extent == XR_FEW_PIXELS)
                             ? XR_TRAIT_MISCONFIGURED
                             : 0U);
    }
}

/* All threads share the facts, so a flag or a bit is read before it is written. Most fragments then write
 * nothing. */
unsigned xr_note_events(const xr_history *sample)
{
    unsigned traits = 0;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->is_clear) {
            continue;
        }
        xr_draw_facts *facts = event->by->facts;
        traits |= facts->traits;
        widen(facts, (xrast_rect){sample->x, sample->y, 1, 1});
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
