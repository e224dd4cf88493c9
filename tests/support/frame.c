#include "support/frame.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xrast/observer.h>

#include "base/text.h"
#include "core/adopt.h"
#include "core/program/stage.h"
#include "core/simd/scalar.h"
#include "support/random_program.h"

enum { OBSERVED_FROM = 3, OBSERVED_SIDE = 66 };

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
        result.targets[i] = xr_adopt_target(task, xrast_target_clone(played->starts[i], task->diagnostics));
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
    return xr_format(
        task,
        "a draw of %zu %s in (%d, %d, %d, %d): cull %s, mirrored %d; depth %s, write %d, "
        "clip %d, offset %g %g; stencil %u, read %u, write %u, front %s, back %s; blend %s, %s, "
        "mask %u, sRGB %d; wireframe %d, alpha to coverage %d",
        xrast_mesh_triangle_count(step->draw.mesh), xrast_topology_name(xrast_mesh_topology(step->draw.mesh)),
        view->x, view->y, view->width, view->height, xrast_cull_name(s->cull), s->mirrored,
        xrast_compare_name(s->depth.compare), s->depth.write, s->depth.clip, s->depth.offset_factor,
        s->depth.offset_units, s->stencil.reference, s->stencil.read_mask, s->stencil.write_mask,
        face_text(task, s->stencil.front), face_text(task, s->stencil.back),
        equation_text(task, s->blend.color), equation_text(task, s->blend.alpha), s->blend.write_mask,
        s->blend.srgb, (int)s->fill, s->alpha_to_coverage);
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

/* For each pixel, a hash of its events in their order. */
typedef struct event_hashes {
    uint32_t of_pixel[OBSERVED_SIDE][OBSERVED_SIDE];
} event_hashes;

static uint32_t hash_words(uint32_t hash, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ words[i] ^ hash >> 15) * 0x9E3779B1U;
    }
    return hash;
}

static uint32_t hash_pixel(uint32_t hash, const xrast_pixel *p)
{
    const uint32_t words[] = {p->color[0], p->color[1], p->color[2], p->color[3], p->half[0],
                              p->half[1],  p->half[2],  p->half[3],  p->depth,    p->stencil};
    return hash_words(hash, words, XR_COUNT(words));
}

static void hash_event(void *user, const xrast_fragment_event *e)
{
    const xrast_triangle_event *t = e->triangle;
    const uint32_t words[] = {(uint32_t)t->index, t->instance,  t->corner_count,          t->front_facing,
                              t->culled,          t->clipped,   xr_bits_of(t->x[1]),      xr_bits_of(t->y[2]),
                              e->outcome,         e->depth,     e->stencil_passes,        e->depth_passes,
                              e->stencil_op,      e->source[0], e->destination_factor[3], e->sample,
                              e->coverage,        e->masked};
    uint32_t *hash = &((event_hashes *)user)->of_pixel[e->y - OBSERVED_FROM][e->x - OBSERVED_FROM];
    *hash = hash_pixel(hash_pixel(hash_words(*hash, words, XR_COUNT(words)), &e->before), &e->after);
}

static frame_result play_observed(xr_task *task, const frame *played, int backend, event_hashes *hashes)
{
    xrast_context *context = rig_context(task, backend, 2);
    const xrast_observer observer = {.area = {OBSERVED_FROM, OBSERVED_FROM, OBSERVED_SIDE, OBSERVED_SIDE},
                                     .only_area = played->seed % 2,
                                     .user = hashes,
                                     .fragment = hash_event,
                                     .skip_culled = played->seed % 3 == 0};
    require(task, xrast_observe(context, &observer, task->diagnostics));
    return play_frame(task, played, played->steps.count, context);
}

void assert_observers_agree(xr_task *task, const frame *played)
{
    event_hashes *wanted = XR_NEW(task, event_hashes);
    const frame_result expected = play_observed(task, played, 0, wanted);
    for (int backend = 1; xrast_backend_name((size_t)backend); backend++) {
        event_hashes *heard = XR_NEW(task, event_hashes);
        const frame_result actual = play_observed(task, played, backend, heard);
        const char *difference = frame_difference(task, played, &actual, &expected);
        ck_assert_msg(!difference && memcmp(heard, wanted, sizeof *heard) == 0, "seed %u, %s observed: %s",
                      played->seed, xrast_backend_name((size_t)backend),
                      difference ? difference : "the events differ");
    }
}
