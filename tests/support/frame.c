#include "support/frame.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/program/stage.h"
#include "support/random_program.h"

static xrast_target *copy_of(xr_task *task, const xrast_target *original)
{
    const int32_t width = xrast_target_width(original);
    const int32_t height = xrast_target_height(original);
    xrast_target *copy = rig_target(task, width, height);
    uint32_t *buffer = XR_NEW_ARRAY(task, uint32_t, (size_t)(width * height));
    xrast_target_write_color(copy, xrast_target_color(original));
    xrast_target_read_depth(original, buffer);
    xrast_target_write_depth(copy, buffer);
    xrast_target_read_stencil(original, (uint8_t *)buffer);
    xrast_target_write_stencil(copy, (const uint8_t *)buffer);
    return copy;
}

static xrast_draw_desc prepare_draw(const frame_step *step, xrast_draw_stats *stats)
{
    for (size_t i = 0; i < xrast_program_uniform_count(step->bindings->program); i++) {
        const uniform_setting *setting = &step->settings[i];
        xrast_bindings_set_at(step->bindings, i, setting->numbers, XR_COUNT(setting->numbers));
        xrast_bindings_set_texture_at(step->bindings, i, setting->texture, setting->sampler);
    }
    xrast_draw_desc draw = step->draw;
    draw.bindings = step->bindings;
    draw.stats = step->counts ? stats : NULL;
    return draw;
}

static bool play_step(const frame_step *step, xrast_context *context, xrast_target *target,
                      xrast_draw_stats *stats, xrast_diagnostics *diagnostics)
{
    switch (step->kind) {
    case STEP_CLEAR: return xrast_clear(context, target, &step->clear, diagnostics);
    case STEP_COPY: return xrast_copy(context, target, step->copy_x, step->copy_y, step->copy, diagnostics);
    case STEP_FINISH: return xrast_finish(context, diagnostics);
    default: {
        const xrast_draw_desc draw = prepare_draw(step, stats);
        return xrast_draw(context, target, &draw, diagnostics);
    }
    }
}

frame_result play_frame(xr_task *task, const frame *played, size_t step_count, xrast_context *context)
{
    frame_result result = {.stats = XR_NEW_ARRAY(task, xrast_draw_stats, played->steps.count)};
    for (int i = 0; i < FRAME_TARGETS; i++) {
        result.targets[i] = copy_of(task, played->starts[i]);
    }
    for (size_t i = 0; i < step_count; i++) {
        const frame_step *step = &played->steps.items[i];
        require(task,
                play_step(step, context, result.targets[step->target], &result.stats[i], task->diagnostics));
    }
    require(task, xrast_finish(context, task->diagnostics));
    return result;
}

static const char *stats_text(xr_task *task, xrast_draw_stats stats)
{
    return xr_format(task, "%" PRIu64 " triangles, %" PRIu64 " fragments, %" PRIu64 " written",
                     stats.triangles, stats.fragments, stats.fragments_written);
}

const char *frame_difference(xr_task *task, const frame *played, const frame_result *actual,
                             const frame_result *expected)
{
    for (int i = 0; i < FRAME_TARGETS; i++) {
        const char *difference = first_difference(task, actual->targets[i], expected->targets[i]);
        if (difference) {
            return difference;
        }
    }
    for (size_t i = 0; i < played->steps.count; i++) {
        const xrast_draw_stats got = actual->stats[i];
        const xrast_draw_stats wanted = expected->stats[i];
        if (got.triangles != wanted.triangles || got.fragments != wanted.fragments ||
            got.fragments_written != wanted.fragments_written) {
            return xr_format(task, "step %zu counts %s, not %s", i, stats_text(task, got),
                             stats_text(task, wanted));
        }
    }
    return NULL;
}

static const char *equation_text(xr_task *task, xrast_blend_equation equation)
{
    return xr_format(task, "%s %s %s", xrast_blend_factor_name(equation.source),
                     xrast_blend_factor_name(equation.destination), xrast_blend_op_name(equation.op));
}

static const char *face_text(xr_task *task, xrast_stencil_face face)
{
    return xr_format(task, "%s %s %s %s", xrast_compare_name(face.compare), xrast_stencil_op_name(face.fail),
                     xrast_stencil_op_name(face.depth_fail), xrast_stencil_op_name(face.pass));
}

static const char *step_text(xr_task *task, const frame_step *step)
{
    if (step->kind != STEP_DRAW) {
        return step->kind == STEP_CLEAR ? "a clear" : step->kind == STEP_COPY ? "a copy" : "a finish";
    }
    const xrast_state *s = &step->draw.state;
    const xrast_rect *view = &step->draw.viewport;
    return xr_format(task,
                     "a draw of %zu triangles in (%d, %d, %d, %d): cull %s, mirrored %d; depth %s, write %d, "
                     "clip %d, offset %g %g; stencil %u, read %u, write %u, front %s, back %s; blend %s, %s, "
                     "mask %u, sRGB %d",
                     xrast_mesh_triangle_count(step->draw.mesh), view->x, view->y, view->width, view->height,
                     xrast_cull_name(s->cull), s->mirrored, xrast_compare_name(s->depth.compare),
                     s->depth.write, s->depth.clip, s->depth.offset_factor, s->depth.offset_units,
                     s->stencil.reference, s->stencil.read_mask, s->stencil.write_mask,
                     face_text(task, s->stencil.front), face_text(task, s->stencil.back),
                     equation_text(task, s->blend.color), equation_text(task, s->blend.alpha),
                     s->blend.write_mask, s->blend.srgb);
}

/* Plays ever longer beginnings of the frame. */
static const char *find_first_fault(xr_task *task, const frame *played, xrast_context *context)
{
    xrast_context *reference = rig_context(task, 0, 1);
    for (size_t i = 0; i < played->steps.count; i++) {
        const frame_step *step = &played->steps.items[i];
        const frame_result expected = play_frame(task, played, i + 1, reference);
        const frame_result actual = play_frame(task, played, i + 1, context);
        const char *difference = frame_difference(task, played, &actual, &expected);
        if (difference && step->kind == STEP_DRAW && getenv("XRAST_SEEDS")) {
            print_program(step->bindings->program);
        }
        if (difference) {
            return xr_format(task, "First after step %zu, %s. There, %s", i, step_text(task, step),
                             difference);
        }
    }
    return "It did not happen again";
}

static void assert_gives(xr_task *task, const frame *played, const frame_result *expected, int backend,
                         uint32_t threads)
{
    xr_task scratch = xr_task_scratch(task);
    xrast_context *context = rig_context(&scratch, backend, threads);
    const frame_result actual = play_frame(&scratch, played, played->steps.count, context);
    const char *difference = frame_difference(&scratch, played, &actual, expected);
    ck_assert_msg(!difference, "seed %u, %s, %u threads: %s. %s", played->seed,
                  xrast_backend_name((size_t)backend), threads, difference,
                  find_first_fault(&scratch, played, context));
    xr_arena_destroy(scratch.arena);
}

void assert_backends_agree(xr_task *task, const frame *played)
{
    static const uint32_t thread_counts[] = {1, 2, 3, 16};
    const frame_result expected = play_frame(task, played, played->steps.count, rig_context(task, 0, 1));
    for (int backend = 1; xrast_backend_name((size_t)backend); backend++) {
        for (size_t i = 0; i < XR_COUNT(thread_counts); i++) {
            assert_gives(task, played, &expected, backend, thread_counts[i]);
        }
    }
}

void assert_fastest_agrees(xr_task *task, const frame *played, uint32_t threads)
{
    const frame_result expected = play_frame(task, played, played->steps.count, rig_context(task, 0, 1));
    assert_gives(task, played, &expected, backend_count() - 1, threads);
}
