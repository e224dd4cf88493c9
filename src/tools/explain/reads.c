/* Draws the frame up to one draw at full speed, and then that draw's one pixel on the reference back end,
 * which tells of each texture read. */
#include "tools/explain/reads.h"

#include <math.h>
#include <xrast/observer.h>

#include "core/adopt.h"

typedef struct listener {
    const xr_replay *replay;
    const xr_command *draw;
    size_t triangle;
    xr_reads in_hand, found; /* The reads come before the event that says whose they were. */
} listener;

/* The last copy into the texture before the draw, or NULL. */
static const xr_command *copy_into(const listener *ears, const xrast_texture *texture)
{
    for (const xr_command *command = ears->draw; command > ears->replay->commands;) {
        if ((--command)->kind == XR_COMMAND_COPY &&
            xr_runner_copy_texture(ears->replay->runner, command) == texture) {
            return command;
        }
    }
    return NULL;
}

/* These textures are clamped, unless a scene asks otherwise. */
static int32_t texel_of(float coordinate, int32_t size)
{
    return (int32_t)fmin(fmax(floor((double)coordinate * size), 0), size - 1);
}

static void note_read(void *user, const xrast_texture *texture, float u, float v)
{
    listener *ears = user;
    xr_reads *reads = &ears->in_hand;
    const xr_command *copy = copy_into(ears, texture);
    for (size_t i = 0; i < reads->count; i++) {
        copy = reads->items[i].copy == copy ? NULL : copy;
    }
    if (copy && reads->count < XR_MOST_READS) {
        const xrast_rect area = copy->view->area;
        reads->items[reads->count++] =
            (struct xr_read){copy, area.x + texel_of(u, area.width), area.y + texel_of(1 - v, area.height)};
    }
}

static void note_fragment(void *user, const xrast_fragment_event *fragment)
{
    listener *ears = user;
    if (fragment->triangle->index == ears->triangle && ears->in_hand.count > 0) {
        ears->found = ears->in_hand;
    }
    ears->in_hand.count = 0;
}

static bool follows_a_copy(const xr_replay *replay, const xr_command *draw)
{
    for (const xr_command *command = replay->commands; command < draw; command++) {
        if (command->kind == XR_COMMAND_COPY &&
            xr_shading_samples(draw->draw.shading, command->copy->capture->name)) {
            return true;
        }
    }
    return false;
}

xr_reads xr_find_reads(xr_replay *replay, const xr_action *draw, size_t triangle, int32_t x, int32_t y)
{
    listener ears = {replay, draw->command, .triangle = triangle};
    if (!draw->command->draw.shading || !follows_a_copy(replay, draw->command)) {
        return ears.found;
    }
    xr_replay_draw(replay, replay->commands, (size_t)(draw->command - replay->commands));
    xr_task scratch = xr_task_scratch(replay->task);
    xrast_context *context = xr_adopt_context(
        &scratch, xrast_context_create(&(xrast_context_desc){"reference", 1}, scratch.diagnostics));
    const xrast_observer observer = {.area = {x, y, 1, 1},
                                     .only_area = true,
                                     .user = &ears,
                                     .fragment = note_fragment,
                                     .texture_read = note_read};
    const xrast_draw_desc desc = xr_runner_describe(replay->runner, draw->command);
    if (!xrast_observe(context, &observer, scratch.diagnostics) ||
        !xrast_draw(context, xr_runner_target(replay->runner, draw->command->view->target), &desc,
                    scratch.diagnostics)) {
        xr_abandon(&scratch);
    }
    xr_arena_destroy(scratch.arena);
    return ears.found;
}
