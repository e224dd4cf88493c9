/* Whose each draw is, where that object lies, and which objects make up one character. */
#include <math.h>

#include "tools/check/checker.h"

enum { MOST_ANCESTORS = 32 }; /* that are looked at; a skeleton is not deeper */
enum { MOST_MASKS = 256 };    /* that are asked whether they go with an object */

typedef struct copies_key {
    const xr_geometry *geometry;
    double to_world[3][4];
} copies_key;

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

static xr_copies *copies_of(xr_task *task, xr_map *known, xr_family *families, const xr_action *draw)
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
        copies->family = object->given ? &families[object->given->index] : NULL;
        xr_map_put(task, known, xr_copy(task, &key, sizeof key), sizeof key, copies);
    }
    return copies;
}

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
            mask->facts->follows_an_object |= xr_is_draw(draw->command) && xr_copies_of(draw)->solid &&
                                              !draw->reads_stencil && xr_copies_of(draw)->family &&
                                              xr_lies_inside(draw, mask) &&
                                              xr_size_of(draw) <= 2 * xr_size_of(mask);
        }
    }
}

void xr_gather_objects(xr_checker *checker)
{
    xr_map known = {0};
    xr_family *families = XR_NEW_ARRAY(checker->task, xr_family, checker->scene->given->objects.count);
    XR_EACH_ACTION (checker, draw) {
        if (!xr_is_draw(draw->command)) {
            continue;
        }
        xr_copies *copies = draw->facts->copies = copies_of(checker->task, &known, families, draw);
        if (xr_is_main_draw(draw) && xr_draws_color(draw)) {
            copies->draws_color = true;
            copies->draws_opaque |= !draw->blends;
            copies->solid =
                !copies->solid && draw->state.depth.write && !xr_is_hidden_pass(draw) ? draw : copies->solid;
        }
        copies->has_hidden_pass |= xr_is_hidden_pass(draw);
    }
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_main_draw(draw)) {
            join_families(families, xr_object_of(draw)->given, xr_copies_of(draw));
        }
    }
    find_masks_that_follow(checker);
}

/* In space. */

static double longest_side(xr_bounds box)
{
    const xr_vec3 sides = xr_vec3_subtract(box.max, box.min);
    return fmax(sides.x, fmax(sides.y, sides.z));
}

double xr_size_of(const xr_action *draw)
{
    return longest_side(xr_copies_of(draw)->box);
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

/* Characters. */

/* A second model of the same thing, nudged, scaled a little or simplified, has much the same box. */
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
    bool alike = xr_object_of(a)->geometry == xr_object_of(b)->geometry;
    for (int axis = 0; axis < 3 && alike; axis++) {
        const xr_vec3 along = {axis == 0, axis == 1, axis == 2};
        const double first = xr_vec3_length(xr_affine_direction(a->command->draw.to_world, along));
        const double second = xr_vec3_length(xr_affine_direction(b->command->draw.to_world, along));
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
    if (!family || family == ours->family) {
        return family;
    }
    const double extent = longest_side(family->box);
    if (family == theirs->family) {
        return extent <= 5 * size;
    }
    const double x_rayed = family->has_x_rayed_box ? longest_side(family->x_rayed_box) : size;
    return extent <= 2 * x_rayed && (extent <= 8 * larger || !are_instances(draw, other));
}

bool xr_is_window(const xr_action *mask, const xr_action *reader)
{
    return !xr_copies_of(mask)->draws_color && !mask->facts->follows_an_object &&
           !xr_is_same_character(reader, mask);
}
