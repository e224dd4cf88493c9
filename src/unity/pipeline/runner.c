/* Runs a frame: gives its commands to the rasterizer, and keeps all that changes meanwhile. */
#include <string.h>

#include "core/adopt.h"
#include "core/context.h"
#include "unity/pipeline/builtins.h"

/* A program's bindings, and what they were last filled from, so that a draw sets only what differs. */
typedef struct binder {
    xrast_bindings *bindings;
    const xr_scene_value *const *values;
    const float *frame_uniforms, *view_uniforms;
    uint32_t light;
    uint64_t epoch;
} binder;

struct xr_runner {
    const xr_frame *frame;
    xrast_context *context;
    xrast_target *picture;
    uint64_t epoch; /* Counts runs and copies: either may change what a value stands for. */

    /* Each in the order of the frame's resources. */
    xrast_target **targets;
    xrast_texture **textures;
    const xrast_texture **captured; /* NULL until a copy fills the capture */
    binder *binders;
};

static binder *create_binders(xr_task *task, const xr_frame_resources *needs)
{
    binder *binders = XR_NEW_ARRAY(task, binder, needs->programs.count);
    for (size_t i = 0; i < needs->programs.count; i++) {
        binders[i].bindings =
            xr_adopt_bindings(task, xrast_bindings_create(needs->programs.items[i], task->diagnostics));
    }
    return binders;
}

xr_runner *xr_runner_create(xr_task *task, const xr_frame *frame, xrast_context *context,
                            xrast_target *picture)
{
    const xr_frame_resources *needs = frame->resources;
    xr_runner *runner = XR_NEW(task, xr_runner);
    *runner = (xr_runner){frame,
                          context,
                          picture,
                          .epoch = 1,
                          XR_NEW_ARRAY(task, xrast_target *, needs->render_textures.count),
                          XR_NEW_ARRAY(task, xrast_texture *, needs->textures.count),
                          XR_NEW_ARRAY(task, const xrast_texture *, needs->capture_count),
                          create_binders(task, needs)};
    for (size_t i = 0; i < needs->render_textures.count; i++) {
        const xr_render_texture *each = needs->render_textures.items[i];
        runner->targets[i] = xr_adopt_target(task, xrast_target_create_from(&each->desc, task->diagnostics));
    }
    for (size_t i = 0; i < needs->textures.count; i++) {
        runner->textures[i] =
            xr_adopt_texture(task, xrast_texture_create(&needs->textures.items[i], task->diagnostics));
    }
    return runner;
}

void xr_runner_reuse(xr_runner *runner, const xr_frame *frame, xrast_context *context, xrast_target *picture)
{
    runner->frame = frame;
    runner->context = context;
    runner->picture = picture;
    xr_runner_rewind(runner);
}

xrast_target *xr_runner_target(const xr_runner *runner, const xr_render_texture *target)
{
    return target ? runner->targets[target->index] : runner->picture;
}

void xr_runner_rewind(xr_runner *runner)
{
    for (size_t i = 0; i < runner->frame->resources->capture_count; i++) {
        runner->captured[i] = NULL;
    }
    runner->epoch++;
}

/* Uniforms. */

static const float *texel_size(const xrast_texture *texture, float numbers[4])
{
    const xrast_texture_desc desc = xrast_texture_describe(texture);
    const float size[] = {(float)(1.0 / desc.width), (float)(1.0 / desc.height), (float)desc.width,
                          (float)desc.height};
    return memcpy(numbers, size, sizeof size);
}

static const float *numbers_of(const xr_frame *frame, const xr_command *command, const xr_scene_value *value,
                               float spare[16])
{
    switch (value->scope) {
    case XR_SCOPE_SCENE: break;
    case XR_SCOPE_ANIMATED: return frame->animated_numbers + value->offset;
    case XR_SCOPE_FRAME: return command->draw.uniforms + value->offset;
    case XR_SCOPE_VIEW: return command->view->uniforms + value->offset;
    case XR_SCOPE_LIGHT: return frame->light_uniforms[command->draw.light] + value->offset;
    case XR_SCOPE_OBJECT: return xr_object_uniform(command, value, spare);
    case XR_SCOPE_TEXELS: return texel_size(value->texels->texture, spare) + value->offset;
    }
    return value->numbers;
}

xr_uniform_value xr_command_uniform(const xr_frame *frame, const xr_command *command, size_t uniform,
                                    float spare[16])
{
    const xr_scene_value *value = command->draw.shading->values[uniform];
    if (!value || value->kind == XR_VALUE_TEXTURE) {
        return (xr_uniform_value){spare, 0, value ? value->texture : NULL};
    }
    return (xr_uniform_value){numbers_of(frame, command, value, spare), value->count, NULL};
}

static const xrast_texture *current_texture(const xr_runner *runner, const xr_texels *texels)
{
    const xrast_texture *copied = texels->capture ? runner->captured[texels->capture - 1] : NULL;
    if (copied) {
        return copied;
    }
    return texels->reversed_blank && runner->frame->picture.reversed_z ? texels->reversed_blank
                                                                       : texels->texture;
}

static void set_uniform(const xr_runner *runner, const xr_command *command, xrast_bindings *bindings,
                        size_t uniform)
{
    const xr_scene_value *value = command->draw.shading->values[uniform];
    float spare[16];
    if (!value) {
        xrast_bindings_set_at(bindings, uniform, &(const float){0}, 1);
    } else if (value->kind == XR_VALUE_TEXTURE) {
        const xrast_texture *own =
            value->scope == XR_SCOPE_OBJECT ? command->draw.item->part->object->reflections : NULL;
        xrast_bindings_set_texture_at(bindings, uniform,
                                      own ? own : current_texture(runner, value->texture->texels),
                                      value->texture->sampler);
    } else {
        const float *numbers = value->scope == XR_SCOPE_TEXELS
                                   ? texel_size(current_texture(runner, value->texels), spare) + value->offset
                                   : numbers_of(runner->frame, command, value, spare);
        xrast_bindings_set_at(bindings, uniform, numbers, value->count);
    }
}

/* Values that are the same as for the program's last draw are left alone. An object's own never are. */
static const xrast_bindings *bind(const xr_runner *runner, const xr_command *command)
{
    const xr_shading *shading = command->draw.shading;
    binder *last = &runner->binders[shading->program_index];
    const binder now = {last->bindings,          shading->values,     command->draw.uniforms,
                        command->view->uniforms, command->draw.light, runner->epoch};
    /* The engine's values are offsets into blocks, so the same value means other numbers under another
     * block. A new binder's epoch of 0 is never the runner's, so its first draw sets everything. */
    const bool stale = last->epoch != now.epoch || last->frame_uniforms != now.frame_uniforms ||
                       last->view_uniforms != now.view_uniforms || last->light != now.light;
    const size_t count = xrast_program_uniform_count(shading->program);
    for (size_t i = 0; i < count; i++) {
        const xr_scene_value *value = now.values[i];
        if (stale || value != last->values[i] || (value && value->scope == XR_SCOPE_OBJECT)) {
            set_uniform(runner, command, now.bindings, i);
        }
    }
    *last = now;
    return now.bindings;
}

/* Commands. */

bool xr_command_is_primed(const xr_command *command)
{
    const xr_view *view = command->view;
    return view->camera && view->camera->primes_depth && view->render_pass->role == XRAST_ROLE_OBJECT &&
           command->draw.item->passes->queue <= XR_LAST_OPAQUE_QUEUE;
}

/* A transform that mirrors also turns the triangles' winding round, which the rasterizer is told to undo. */
xrast_state xr_command_state(const xr_command *command)
{
    const xr_shading *shading = command->draw.shading;
    xrast_state state = *command->draw.state;
    if (!shading) {
        return state;
    }
    state.mirrored = xr_affine_determinant(command->draw.to_world) < 0;
    state.flip_y = shading->flipped;
    /* Priming has already drawn the nearest depth at each pixel, so only that surface is shaded. A pass
     * whose vertices lie elsewhere, even nearer, is lost. */
    if (xr_command_is_primed(command)) {
        state.depth.compare = XRAST_COMPARE_EQUAL;
        state.depth.write = false;
    }
    if (shading->role == XRAST_ROLE_SHADOW &&
        command->draw.item->part->object->given->casting == XR_CASTING_TWO_SIDED) {
        state.cull = XRAST_CULL_OFF;
    }
    if (command->view->camera->given->wireframe && shading->role <= XRAST_ROLE_REDRAW) {
        state.fill = XRAST_FILL_WIREFRAME;
    }
    return state;
}

xrast_draw_desc xr_runner_describe(xr_runner *runner, const xr_command *draw)
{
    const xrast_draw_desc *recorded = runner->frame->recorded;
    xrast_draw_desc desc = recorded ? recorded[draw->number - 1] : xrast_draw_desc_default();
    if (!recorded) {
        desc.bindings = bind(runner, draw);
        desc.viewport = draw->view->area;
    }
    desc.mesh = draw->draw.mesh;
    desc.state = xr_command_state(draw);
    return desc;
}

const xrast_texture *xr_runner_copy_texture(const xr_runner *runner, const xr_command *copy)
{
    return runner->textures[copy->copy->texture];
}

void xr_runner_recall(xr_runner *runner, const xr_command *copy)
{
    runner->captured[copy->copy->capture->capture - 1] = runner->textures[copy->copy->texture];
    runner->epoch++;
}

bool xr_runner_submit(xr_runner *runner, const xr_command *command, xrast_draw_stats *stats,
                      xrast_diagnostics *diagnostics)
{
    const xr_view *view = command->view;
    xrast_target *target = xr_runner_target(runner, view->target);
    if (command->kind == XR_COMMAND_CLEAR) {
        return xrast_clear(runner->context, target, command->clear, diagnostics);
    }
    if (command->kind == XR_COMMAND_COPY) {
        xr_runner_recall(runner, command);
        return xrast_copy(runner->context, target, view->area.x, view->area.y,
                          runner->textures[command->copy->texture], diagnostics);
    }
    xrast_draw_desc desc = xr_runner_describe(runner, command);
    desc.stats = stats;
    return xrast_draw(runner->context, target, &desc, diagnostics);
}

/* Consecutive draws for one target, which all the context's threads describe at once. */
typedef struct batch {
    const xr_runner *runner;
    const xr_command *commands;
    xrast_draw_stats *stats;
    binder *binders[XRAST_MAX_THREADS];
} batch;

/* Each thread fills bindings of its own, and only reads the rest of the runner. */
static xrast_draw_desc describe_in_batch(void *data, size_t index, uint32_t thread)
{
    const batch *of = data;
    const xr_command *command = &of->commands[index];
    xr_runner own = *of->runner;
    own.binders = of->binders[thread];
    xrast_draw_desc desc = xr_runner_describe(&own, command);
    desc.stats = of->stats && command->number ? &of->stats[command->number - 1] : NULL;
    return desc;
}

static size_t count_batch(const xr_command *commands, size_t available)
{
    size_t count = 0;
    while (count < available && commands[count].kind == XR_COMMAND_DRAW &&
           commands[count].view->target == commands->view->target) {
        count++;
    }
    return count;
}

/* Only a long batch is shared among threads, so only then do they need binders of their own. */
static bool draw_batch(xr_task *task, batch *shared, size_t count)
{
    const xr_runner *runner = shared->runner;
    const uint32_t threads = count > XR_MANY_DRAWS ? xrast_context_describe(runner->context).threads : 1;
    for (uint32_t i = 1; i < threads; i++) {
        shared->binders[i] =
            shared->binders[i] ? shared->binders[i] : create_binders(task, runner->frame->resources);
    }
    return xr_draw_many(runner->context, xr_runner_target(runner, shared->commands->view->target),
                        &(xr_draw_list){count, describe_in_batch, shared}, task->diagnostics);
}

void xr_runner_run(xr_task *task, xr_runner *runner, const xr_command *commands, size_t count,
                   xrast_draw_stats *stats)
{
    batch shared = {.runner = runner, .stats = stats, .binders = {runner->binders}};
    xr_runner_rewind(runner);
    for (size_t done = 0; done < count;) {
        shared.commands = commands + done;
        const size_t draws = count_batch(shared.commands, count - done);
        xr_abandon_unless(task, draws ? draw_batch(task, &shared, draws)
                                      : xr_runner_submit(runner, shared.commands, NULL, task->diagnostics));
        done += draws ? draws : 1;
    }
    xr_abandon_unless(task, xrast_finish(runner->context, task->diagnostics));
}
