/* An outline that is drawn as a hull, by pushing each vertex out along its normal. Where a hard edge splits
 * the normals, the vertices of one position go different ways, and the hull tears.
 *
 * The object's solid pass shows which triangles share an edge, since there they meet on the screen. Between
 * the two places where the hull puts such an edge lies a gap. */
#include <math.h>

#include "tools/check/checker.h"

enum { MOST_HULLS = 8, MOST_TRIANGLES = 1 << 18, MOST_POINTS = 1 << 24 };

typedef struct corner {
    float x, y, z;
} corner;

typedef struct triangle {
    corner corners[3];
    bool whole; /* It is on the screen, and was not clipped. */
} triangle;

static void note_triangle(void *user, const xrast_triangle_event *event)
{
    triangle *seen = (triangle *)user + event->index;
    seen->whole = !event->clipped && event->corner_count == 3;
    for (int i = 0; i < 3; i++) {
        seen->corners[i] = (corner){event->x[i], event->y[i], event->z[i]};
    }
}

/* Where the draw puts each triangle of its mesh. The empty mask spares it every fragment. */
static const triangle *project(xr_task *task, const xr_checker *checker, const xr_action *draw,
                               const uint8_t *nowhere)
{
    triangle *triangles = XR_NEW_ARRAY(task, triangle, xrast_mesh_triangle_count(draw->command->draw.mesh));
    xr_replay_observe(checker->replay, draw,
                      (xrast_observer){draw->command->view->area, .user = triangles,
                                       .triangle = note_triangle, .mask = nowhere});
    return triangles;
}

typedef struct gaps {
    xrast_rect whole;
    uint8_t *mask;
    size_t points; /* that have been tried; their number is limited */
    xrast_rect bounds;
} gaps;

static float length_between(corner a, corner b)
{
    return fmaxf(fabsf(a.x - b.x), fabsf(a.y - b.y));
}

static corner between(corner a, corner b, float share)
{
    return (corner){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, 0};
}

/* Marks the pixels between the two edges, at every half of a pixel. Edges that are less than a pixel and a
 * half apart leave no gap worth a note. */
static void mark_gap(gaps *found, const corner first[2], const corner second[2])
{
    const int32_t across =
        (int32_t)(2 * fmaxf(length_between(first[0], second[0]), length_between(first[1], second[1])));
    const int32_t along =
        1 + (int32_t)(2 * fmaxf(length_between(first[0], first[1]), length_between(second[0], second[1])));
    for (int32_t i = 0; across > 2 && i <= along && found->points < MOST_POINTS; i++) {
        const float share = (float)i / (float)along;
        for (int32_t k = 1; k < across; k++, found->points++) {
            const corner at = between(between(first[0], first[1], share),
                                      between(second[0], second[1], share), (float)k / (float)across);
            if (xr_rect_holds(found->whole, (int32_t)floorf(at.x), (int32_t)floorf(at.y))) {
                found->mask[(size_t)at.y * (size_t)found->whole.width + (size_t)at.x] = 1;
                found->bounds =
                    xr_rect_union(found->bounds, (xrast_rect){(int32_t)at.x, (int32_t)at.y, 1, 1});
            }
        }
    }
}

/* The map's key is the two corners of an edge in the solid pass, and its value also has that edge in the
 * hull. A neighbour runs along the same edge the other way, so it looks the corners up in reverse. */
static void mark_gaps(xr_task *task, gaps *found, const triangle *solid, const triangle *hull, size_t count)
{
    xr_map edges = {0};
    for (size_t i = 0; i < 3 * count; i++) {
        const triangle *in_solid = &solid[i / 3];
        const triangle *in_hull = &hull[i / 3];
        if (!in_solid->whole || !in_hull->whole) {
            continue;
        }
        const corner edge[] = {in_solid->corners[i % 3], in_solid->corners[(i + 1) % 3],
                               in_hull->corners[i % 3], in_hull->corners[(i + 1) % 3]};
        const corner *neighbour = xr_map_get(&edges, (const corner[]){edge[1], edge[0]}, 2 * sizeof *edge);
        if (neighbour) {
            mark_gap(found, &edge[2], (const corner[]){neighbour[3], neighbour[2]});
        } else {
            corner *kept = xr_copy(task, edge, sizeof edge);
            xr_map_put(task, &edges, kept, 2 * sizeof *edge, kept);
        }
    }
}

/* A gap shows where nothing of the object is drawn, and nothing nearer than its middle hides it. */
static void count_open_gaps(xr_inspection *inspection, const xr_history *sample)
{
    const xr_action *hull = inspection->user;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (xr_copies_of(event->by) == xr_copies_of(hull)) {
            return;
        }
    }
    if (xr_distance_before(sample, sample->end) > hull->command->draw.distance - xr_size_of(hull) / 2) {
        xr_blame(inspection, hull, NULL);
    }
}

static void examine_hull(xr_checker *checker, const xr_action *hull, const xr_action *solid)
{
    xr_task scratch = xr_task_scratch(checker->task);
    gaps found = {checker->whole, .mask = XR_NEW_ARRAY(&scratch, uint8_t, checker->pixels)};
    const triangle *in_solid = project(&scratch, checker, solid, found.mask);
    const triangle *in_hull = project(&scratch, checker, hull, found.mask);
    mark_gaps(&scratch, &found, in_solid, in_hull, xrast_mesh_triangle_count(hull->command->draw.mesh));
    if (found.bounds.width > 0) {
        xr_inspect_pixels(checker, (xr_trace_desc){.area = found.bounds, .mask = found.mask},
                          (xr_inspection){count_open_gaps, &xr_rule_torn_outline, .user = hull});
    }
    xr_arena_destroy(scratch.arena);
}

/* A hull keeps off its object by its culling, by the stencil, or by going first and leaving no depth. */
static bool may_be_hull(const xr_action *draw)
{
    return draw->is_main && draw->draws_color &&
           (draw->state.cull == XRAST_CULL_FRONT || draw->reads_stencil ||
            (!draw->state.depth.write && xr_copies_of(draw)->solid && draw < xr_copies_of(draw)->solid &&
             !draw->is_hidden_pass)) &&
           draw->facts->changed_something &&
           xrast_program_reads_attribute(draw->shading->program, XRAST_ATTRIBUTE_NORMAL) &&
           xrast_mesh_triangle_count(draw->command->draw.mesh) <= MOST_TRIANGLES;
}

/* The draw of the same mesh, in the same place but with another program, that shows the object itself. */
static const xr_action *solid_twin(const xr_checker *checker, const xr_action *hull)
{
    XR_EACH_ACTION (checker, draw) {
        if (xr_copies_of(draw) == xr_copies_of(hull) &&
            draw->command->draw.mesh == hull->command->draw.mesh && draw->is_main &&
            draw->camera == hull->camera && draw->shading->program != hull->shading->program &&
            draw->state.cull != XRAST_CULL_FRONT && !draw->reads_stencil) {
            return draw;
        }
    }
    return NULL;
}

/* One object speaks for all that have its mesh and pass. A tally's pixels must come in row order, so each
 * pass and material stops at its first torn hull. */
static void find_torn_hulls(xr_checker *checker)
{
    xr_map tried = {0};
    XR_EACH_ACTION (checker, draw) {
        if (checker->extent != XR_WHOLE_FRAME || tried.count == MOST_HULLS || !may_be_hull(draw) ||
            draw->target != checker->target) {
            continue;
        }
        const void *const key[] = {draw->command->draw.mesh, draw->shading->program};
        const xr_tally_key torn = xr_key_of(&xr_rule_torn_outline, draw, 0);
        const bool is_new = !xr_map_get(&checker->tallies.by_key, &torn, sizeof torn) &&
                            xr_map_add(checker->task, &tried, key, sizeof key);
        const xr_action *solid = is_new ? solid_twin(checker, draw) : NULL;
        if (solid) {
            examine_hull(checker, draw, solid);
        }
    }
}

static void describe_torn_outline(xr_finding *finding)
{
    xr_say(finding, xr_pass_place(finding->draw),
           "%s pushed apart vertices that share a position, since their normals are split at the mesh's hard "
           "edges, so the outline has gaps at %s",
           finding->culprit, finding->pixels);
}

const xr_rule xr_rule_torn_outline = {"torn-outline", .end_target = find_torn_hulls,
                                      .describe = describe_torn_outline, .least_square = 2, .is_note = true};
