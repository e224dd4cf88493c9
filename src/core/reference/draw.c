/* The whole pipeline, from the bottom of this file up: for each triangle, shade its vertices, clip, cull, and
 * for each 2x2 quad that it touches, test, shade and blend. */
#include <math.h>

#include "core/mesh.h"
#include "core/program/quad.h"
#include "core/reference/fragment.h"
#include "core/reference/reference.h"
#include "core/reference/triangle.h"

typedef struct drawing {
    xr_task *task;
    xrast_target *target;
    const xr_draw *draw;
    const xrast_observer *observer;
    xr_pixel_box watched, drawn;
    xr_quad_machine *vertex_shader, *fragment_shader;
    bool tests_after_shading;
    xrast_draw_stats stats;

    /* The triangle in hand. */
    xr_polygon *polygon;
    xr_triangle triangle;
    const float *varyings[3];
    xrast_triangle_event event;
} drawing;

static float output_number(const xr_quad_machine *shader, uint32_t output, int lane)
{
    return xr_float_of(xr_quad_output(shader, output, lane));
}

static void stop_if_overrun(const drawing *job, const xr_quad_machine *shader, int lane)
{
    const uint32_t overrun = xr_quad_output(shader, XR_OUTPUT_OVERRUN, lane);
    if (overrun) {
        xr_report_overrun(job->draw->program, overrun, job->task->diagnostics);
        xr_abandon(job->task);
    }
}

static uint32_t depth_steps(float z)
{
    return (uint32_t)rintf(xr_clamp(z, 0, 1) * XRAST_DEPTH_MAX);
}

static void set_fragment_inputs(const drawing *job, int lane, int32_t x, int32_t y)
{
    xr_quad *inputs = job->fragment_shader->inputs;
    const xr_weights weights = xr_triangle_weights(&job->triangle, x, y);
    inputs[XR_FRAGMENT_X].lanes[lane] = xr_bits_of((float)x + 0.5F);
    inputs[XR_FRAGMENT_Y].lanes[lane] = xr_bits_of((float)(xrast_target_height(job->target) - y) - 0.5F);
    inputs[XR_FRAGMENT_DEPTH].lanes[lane] =
        xr_bits_of(xr_triangle_depth(&job->triangle, &job->draw->state.depth, x, y));
    inputs[XR_FRAGMENT_W].lanes[lane] = xr_bits_of(weights.w);
    inputs[XR_FRAGMENT_FRONT].lanes[lane] = job->event.front_facing ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < job->polygon->varying_count; i++) {
        const float first = job->varyings[0][i];
        const float to_second = job->polygon->flat[i] ? 0 : job->varyings[1][i] - first;
        const float to_third = job->polygon->flat[i] ? 0 : job->varyings[2][i] - first;
        inputs[XR_INPUT_VARYINGS + i].lanes[lane] =
            xr_bits_of(first + (weights.second * to_second + weights.third * to_third));
    }
}

/* All four pixels run, covered or not: derivatives and mip levels come from their differences. */
static void shade_quad(const drawing *job, int32_t x, int32_t y)
{
    for (int lane = 0; lane < 4; lane++) {
        set_fragment_inputs(job, lane, x + lane % 2, y + lane / 2);
    }
    xr_quad_run(job->fragment_shader);
}

/* `shaded` says whether the quad's shader has run yet; it runs when a fragment first needs it. */
static void need_shader(const drawing *job, const xrast_fragment_event *fragment, int lane, bool *shaded)
{
    if (!*shaded) {
        shade_quad(job, fragment->x - lane % 2, fragment->y - lane / 2);
        *shaded = true;
    }
    stop_if_overrun(job, job->fragment_shader, lane);
}

static void process_fragment(const drawing *job, xrast_fragment_event *fragment, int lane, bool *shaded)
{
    const xr_quad_machine *shader = job->fragment_shader;
    const xrast_state *state = &job->draw->state;
    if (job->tests_after_shading) {
        need_shader(job, fragment, lane, shaded);
        if (job->draw->program->writes_depth) {
            fragment->depth = depth_steps(output_number(shader, XR_OUTPUT_DEPTH, lane));
        }
        if (xr_quad_output(shader, XR_OUTPUT_DISCARD, lane)) {
            fragment->outcome = XRAST_OUTCOME_DISCARDED;
            return;
        }
    }
    xr_fragment_test(state, fragment);
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && state->blend.write_mask) {
        need_shader(job, fragment, lane, shaded);
        for (uint32_t channel = 0; channel < 4; channel++) {
            fragment->shader_color[channel] = output_number(shader, XR_OUTPUT_COLOR + channel, lane);
        }
        xr_fragment_blend(&state->blend, fragment);
    }
}

static void draw_pixel(drawing *job, int32_t x, int32_t y, int lane, bool *shaded)
{
    xrast_fragment_event fragment = {
        .triangle = &job->event, .x = x, .y = y, .outcome = XRAST_OUTCOME_CULLED};
    fragment.depth = depth_steps(xr_triangle_depth(&job->triangle, &job->draw->state.depth, x, y));
    fragment.before = fragment.after = xrast_target_pixel(job->target, x, y);
    if (!job->event.culled) {
        process_fragment(job, &fragment, lane, shaded);
        xrast_target_set_pixel(job->target, x, y, fragment.after);
        job->stats.fragments++;
        job->stats.fragments_written += fragment.outcome == XRAST_OUTCOME_WRITTEN;
    }
    if (job->observer->fragment && xr_box_holds(job->watched, x, y)) {
        job->observer->fragment(job->observer->user, &fragment);
    }
}

static void draw_quads(drawing *job, xr_pixel_box area)
{
    for (int32_t top = area.top & ~1; top < area.bottom; top += 2) {
        for (int32_t left = area.left & ~1; left < area.right; left += 2) {
            bool shaded = false;
            for (int lane = 0; lane < 4; lane++) {
                const int32_t x = left + lane % 2;
                const int32_t y = top + lane / 2;
                if (xr_box_holds(area, x, y) && xr_triangle_covers(&job->triangle, x, y)) {
                    draw_pixel(job, x, y, lane, &shaded);
                }
            }
        }
    }
}

static void draw_triangle(drawing *job, const uint32_t corners[3])
{
    const xr_window_vertex *projected = job->polygon->projected;
    job->triangle = xr_triangle_set_up(projected[corners[0]], projected[corners[1]], projected[corners[2]]);
    if (job->triangle.area == 0) {
        return;
    }
    const xrast_state *state = &job->draw->state;
    job->event.front_facing = job->triangle.clockwise != state->mirrored;
    job->event.culled = state->cull == (job->event.front_facing ? XRAST_CULL_FRONT : XRAST_CULL_BACK);
    for (int k = 0; k < 3; k++) {
        job->varyings[k] = job->polygon->corners[corners[k]]->varyings;
        job->event.x[k] = (float)projected[corners[k]].x / XR_SUBPIXELS;
        job->event.y[k] = (float)projected[corners[k]].y / XR_SUBPIXELS;
        job->event.z[k] = projected[corners[k]].z;
    }
    if (job->observer->triangle && !xr_box_is_empty(xr_box_overlap(job->triangle.bounds, job->watched))) {
        job->observer->triangle(job->observer->user, &job->event);
    }
    /* A culled triangle is traced only to tell the observer where it would have been. */
    draw_quads(job, xr_box_overlap(job->triangle.bounds, job->event.culled ? job->watched : job->drawn));
}

static void shade_vertices(const drawing *job, const xr_chunk *chunk, uint32_t triangle)
{
    xr_quad_machine *shader = job->vertex_shader;
    for (int input = 0; input < XR_VERTEX_INPUT_COUNT; input++) {
        for (int lane = 0; lane < 4 && chunk->inputs[input]; lane++) {
            shader->inputs[input].lanes[lane] = chunk->inputs[input][chunk->corners[lane % 3][triangle]];
        }
    }
    xr_quad_run(shader);
    for (int lane = 0; lane < 3; lane++) {
        xr_clip_vertex *vertex = &job->polygon->vertices[lane];
        stop_if_overrun(job, shader, lane);
        for (uint32_t i = 0; i < 4; i++) {
            vertex->position[i] = output_number(shader, XR_OUTPUT_POSITION + i, lane);
        }
        for (uint32_t i = 0; i < job->polygon->varying_count; i++) {
            vertex->varyings[i] = output_number(shader, XR_OUTPUT_VARYINGS + i, lane);
        }
    }
}

static void draw_chunk(drawing *job, const xr_chunk *chunk)
{
    for (uint32_t triangle = 0; triangle < chunk->triangle_count; triangle++) {
        job->event.index = chunk->first_triangle + triangle;
        shade_vertices(job, chunk, triangle);
        xr_clip_and_project(job->polygon);
        for (uint32_t last = 2; last < job->polygon->corner_count; last++) {
            draw_triangle(job, (const uint32_t[]){0, last - 1, last});
        }
    }
}

static void prepare(drawing *job)
{
    const xr_draw *draw = job->draw;
    const xr_stages *stages = &draw->program->written;
    job->watched = xr_box_overlap(draw->window.scissor, xr_box_on(job->target, job->observer->area));
    job->drawn = job->observer->only_area ? job->watched : draw->window.scissor;
    job->vertex_shader = xr_quad_machine_create(job->task, &stages->vertex, &draw->uniforms);
    job->fragment_shader = xr_quad_machine_create(job->task, &stages->fragment, &draw->uniforms);
    xr_find_known(stages, &draw->uniforms, draw->mesh->defaults, job->vertex_shader->knowledge,
                  job->fragment_shader->knowledge);
    job->tests_after_shading =
        xr_tests_after_shading(draw->program, &stages->fragment, job->fragment_shader->knowledge);
    job->polygon = XR_NEW(job->task, xr_polygon);
    job->polygon->draw = draw;
    job->polygon->varying_count = draw->program->varying_count;
    job->polygon->flat = draw->program->flat;
}

static void draw_mesh(xr_task *task, void *data)
{
    drawing *job = data;
    job->task = task;
    prepare(job);
    for (size_t i = 0; i < job->draw->mesh->chunks.count; i++) {
        draw_chunk(job, &job->draw->mesh->chunks.items[i]);
    }
}

bool xr_reference_draw(xrast_target *target, const xr_draw *draw, const xrast_observer *observer,
                       xrast_diagnostics *diagnostics)
{
    drawing job = {.target = target, .draw = draw, .observer = observer};
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done = xr_task_run(arena, diagnostics, draw_mesh, &job);
    xr_arena_destroy(arena);
    if (draw->stats) {
        draw->stats->fragments += job.stats.fragments;
        draw->stats->fragments_written += job.stats.fragments_written;
    }
    return done;
}
