#include "support/random_mesh.h"

#include <math.h>

#include "core/program/stage.h"
#include "core/simd/scalar.h"
#include "support/rig.h"

typedef struct modeller {
    dice *from;
    float sides[2]; /* of the viewport */
} modeller;

typedef float triangle[3][4];

/* Within `reach` pixels of a random point, with w = 1. Flat ones at a few depths make ties in the depth test.
 */
static void scatter(const modeller *by, triangle corners, float reach, float spread)
{
    const float centre[] = {roll_float(by->from, -spread, spread), roll_float(by->from, -spread, spread)};
    const bool is_flat = one_in(by->from, 3);
    const float flat_z = (float)roll_int(by->from, -2, 2) / 2;
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 2; axis++) {
            corners[k][axis] = centre[axis] + roll_float(by->from, -reach, reach) * 2 / by->sides[axis];
        }
        corners[k][2] = is_flat ? flat_z : roll_float(by->from, -1, 1);
        corners[k][3] = 1;
    }
}

static void add_perspective(const modeller *by, float corner[4], float most)
{
    const float w = roll_float(by->from, 0.05F, most);
    for (int i = 0; i < 4; i++) {
        corner[i] *= w;
    }
}

/* Onto pixel centres and corners, or halfway between two subpixels. */
static void move_to_ties(const modeller *by, triangle corners)
{
    const float steps = one_in(by->from, 4) ? 512 : 2;
    for (int i = 0; i < 6; i++) {
        float *along = &corners[i / 2][i % 2];
        const float half_side = by->sides[i % 2] / 2;
        *along = rintf((*along + 1) * half_side * steps) / steps / half_side - 1;
    }
    const uint32_t axis = roll_below(by->from, 4);
    if (axis < 2) {
        corners[1][axis] = corners[0][axis];
    }
}

static void squash(const modeller *by, triangle corners)
{
    const float along = roll_float(by->from, 0, 1);
    const float thickness = ldexpf(1, roll_int(by->from, -9, 2));
    for (int axis = 0; axis < 2; axis++) {
        corners[2][axis] = corners[0][axis] + along * (corners[1][axis] - corners[0][axis]) +
                           roll_float(by->from, -thickness, thickness) / by->sides[axis];
    }
}

static void spoil(const modeller *by, triangle corners)
{
    float *corner = corners[roll_below(by->from, 3)];
    const uint32_t component = roll_below(by->from, 4);
    const float scale = ldexpf(1, roll_int(by->from, -130, 127));
    switch (roll_below(by->from, 3)) {
    case 0: corner[component] = xr_float_of(ROLL_ITEM(by->from, edge_bits)); break;
    case 1: corner[component] = copysignf(one_in(by->from, 2) ? 1 : 16, corner[component]); break;
    default:
        for (int i = 0; i < 4; i++) {
            corner[i] *= scale;
        }
    }
}

static void push_through_planes(const modeller *by, triangle corners)
{
    for (int k = 0; k < 3; k++) {
        corners[k][2] = roll_float(by->from, -2, 2);
        corners[k][3] = roll_float(by->from, -0.5F, 2);
    }
}

static void roll_awkward(const modeller *by, triangle corners)
{
    const uint32_t kind = roll_below(by->from, 12);
    const int32_t doublings =
        kind == 0 ? roll_int(by->from, 7, 30) : roll_int(by->from, -2, kind < 3 ? 12 : 6);
    scatter(by, corners, ldexpf(1, doublings), 1.1F);
    if (kind == 1 || kind == 2) {
        squash(by, corners);
    } else if (kind == 3 || kind == 4) {
        spoil(by, corners);
    } else if (kind == 5) {
        push_through_planes(by, corners);
    } else if (kind >= 8) {
        move_to_ties(by, corners);
    }
}

static void roll_triangle(const modeller *by, mesh_style style, triangle corners)
{
    if (style == MESH_AWKWARD) {
        roll_awkward(by, corners);
    } else if (style == MESH_DUST) {
        const float spread = one_in(by->from, 2) ? 0.05F : 1;
        scatter(by, corners, roll_float(by->from, 0.3F, 3), spread);
    } else {
        scatter(by, corners, roll_float(by->from, 2, by->sides[0] / 2), 0.8F);
    }
    const bool has_perspective = one_in(by->from, 2);
    for (int k = 0; k < 3 && has_perspective; k++) {
        add_perspective(by, corners[k], 8);
    }
}

static void roll_soup(xr_task *task, const modeller *by, mesh_style style, xrast_mesh_desc *desc)
{
    desc->triangle_count = (size_t)(style == MESH_DUST ? roll_int(by->from, 50, 400)
                                                       : roll_int(by->from, style == MESH_TAME ? 17 : 1, 24));
    desc->vertex_count = 3 * desc->triangle_count;
    triangle *triangles = XR_NEW_ARRAY(task, triangle, desc->triangle_count);
    for (size_t i = 0; i < desc->triangle_count; i++) {
        roll_triangle(by, style, triangles[i]);
    }
    desc->attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){(const float *)triangles, 4};
}

static const uint32_t *grid_indices(xr_task *task, uint32_t side)
{
    const uint32_t steps[] = {0, side, 1, 1, side, side + 1};
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, 6 * (side - 1) * (side - 1));
    for (uint32_t i = 0; i < 6 * (side - 1) * (side - 1); i++) {
        indices[i] = i / 6 / (side - 1) * side + i / 6 % (side - 1) + steps[i % 6];
    }
    return indices;
}

/* Folded in half, so that late chunks draw over early ones. */
static void roll_grid(xr_task *task, const modeller *by, xrast_mesh_desc *desc)
{
    const uint32_t side = (uint32_t)roll_int(by->from, 47, 70);
    const float cell = roll_float(by->from, 1, 2.5F) / (float)side;
    float *positions = XR_NEW_ARRAY(task, float, 4 * side * side);
    for (uint32_t i = 0; i < side * side; i++) {
        float *corner = &positions[4 * i];
        const uint32_t row = i / side;
        corner[0] = ((float)(i % side) + roll_float(by->from, -0.6F, 0.6F)) * cell - 1;
        corner[1] = (fabsf((float)(2 * row) - (float)side) + roll_float(by->from, -0.6F, 0.6F)) * cell - 1;
        corner[2] = roll_float(by->from, -1.01F, 1.01F);
        corner[3] = 1;
        add_perspective(by, corner, 2);
    }
    desc->vertex_count = (size_t)side * side;
    desc->triangle_count = (size_t)2 * (side - 1) * (side - 1);
    desc->indices = grid_indices(task, side);
    desc->attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){positions, 4};
}

static xrast_attribute_data roll_attribute(xr_task *task, dice *from, size_t vertex_count)
{
    const uint32_t components = 1 + roll_below(from, 4);
    const bool is_wild = one_in(from, 4);
    float *values = XR_NEW_ARRAY(task, float, vertex_count *components);
    for (size_t i = 0; i < vertex_count * components; i++) {
        values[i] = is_wild ? roll_any_float(from) : roll_float(from, -0.3F, 1.3F);
    }
    return (xrast_attribute_data){values, components};
}

xrast_mesh *roll_mesh(xr_task *task, dice *from, mesh_style style, int32_t width, int32_t height)
{
    return roll_mesh_of(task, from, style, XRAST_TOPOLOGY_TRIANGLES, width, height);
}

xrast_mesh *roll_mesh_of(xr_task *task, dice *from, mesh_style style, xrast_topology topology, int32_t width,
                         int32_t height)
{
    const modeller by = {from, {(float)width, (float)height}};
    xrast_mesh_desc desc = {0};
    if (style == MESH_GRID) {
        roll_grid(task, &by, &desc);
    } else {
        roll_soup(task, &by, style, &desc);
    }
    for (int attribute = XRAST_ATTRIBUTE_NORMAL; attribute < XR_ATTRIBUTE_COUNT; attribute++) {
        if (!one_in(from, 6)) {
            desc.attributes[attribute] = roll_attribute(task, from, desc.vertex_count);
        }
    }
    desc.topology = topology;
    desc.index_count = 3 * desc.triangle_count;
    desc.index_count -= topology == XRAST_TOPOLOGY_LINES ? desc.index_count % 2 : 0;
    return rig_mesh(task, &desc);
}
