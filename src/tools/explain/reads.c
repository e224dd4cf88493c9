/* Follows a fragment to the render textures, depth textures and shadow maps that it read. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/texture/texture.h"
#include "tools/explain/explain.h"

/* Texture reads. The frame is drawn at full speed up to the draw, whose one pixel is then observed. */

typedef struct listener {
    const xr_replay *replay;
    const xr_command *draw;
    size_t triangle;
    xr_texel_reads in_hand, found; /* The reads come before the event that says whose they were. */
} listener;

/* The last copy into the texture before the draw, or NULL. */
static const xr_command *copy_into(const listener *self, const xrast_texture *texture)
{
    for (const xr_command *command = self->draw; command > self->replay->commands;) {
        if ((--command)->kind == XR_COMMAND_COPY &&
            xr_runner_copy_texture(self->replay->runner, command) == texture) {
            return command;
        }
    }
    return NULL;
}

/* Repeating keeps the coordinate's fraction. Mirroring keeps its distance from the nearest even number. */
static float wrapped(float coordinate, xrast_wrap wrap)
{
    if (wrap == XRAST_WRAP_MIRROR) {
        return fabsf(coordinate - 2 * rintf(coordinate / 2));
    }
    return wrap == XRAST_WRAP_REPEAT ? coordinate - floorf(coordinate) : coordinate;
}

static int32_t texel_of(float coordinate, int32_t size)
{
    return (int32_t)fmin(fmax(floor((double)coordinate * size), 0), size - 1);
}

/* Keeps the first read of each copy. A texture's v runs upwards, and a target's rows run downwards. */
static void note_read(void *user, const xrast_texture *texture, xrast_sampler sampler, float u, float v)
{
    listener *self = user;
    xr_texel_reads *reads = &self->in_hand;
    const xr_command *copy = copy_into(self, texture);
    for (size_t i = 0; i < reads->count; i++) {
        copy = reads->items[i].copy == copy ? NULL : copy;
    }
    if (copy && reads->count < XR_COUNT(reads->items)) {
        const xrast_rect area = copy->view->area;
        reads->items[reads->count++] =
            (xr_texel_read){copy, area.x + texel_of(wrapped(u, xr_wrap_u(sampler.wrap)), area.width),
                            area.y + texel_of(1 - wrapped(v, xr_wrap_v(sampler.wrap)), area.height)};
    }
}

/* The draw may have several triangles at the pixel. Only the reads of the one that shows are kept. */
static void note_fragment(void *user, const xrast_fragment_event *fragment)
{
    listener *self = user;
    if (fragment->triangle->index == self->triangle && self->in_hand.count > 0) {
        self->found = self->in_hand;
    }
    self->in_hand.count = 0;
}

xr_texel_reads xr_find_reads(xr_replay *replay, const xr_action *draw, const xrast_fragment_event *fragment)
{
    listener self = {replay, draw->command, .triangle = fragment->triangle->index};
    bool samples_a_copy = false;
    for (const xr_command *command = replay->commands; command < draw->command; command++) {
        samples_a_copy |= command->kind == XR_COMMAND_COPY &&
                          xr_shading_samples(draw->shading, command->copy->capture->name);
    }
    if (samples_a_copy) {
        xr_replay_draw(replay, replay->commands, (size_t)(draw - replay->actions));
        xr_replay_observe(replay, draw,
                          (xrast_observer){{fragment->x, fragment->y, 1, 1},
                                           .user = &self,
                                           .fragment = note_fragment,
                                           .texture_read = note_read});
    }
    return self.found;
}

/* Shadows. The fragment's point is taken into the shadow map, as the shaders do, and the texels around it are
 * traced. */

enum { MOST_REACH = 3, MOST_SIDE = 2 * MOST_REACH + 1 }; /* of the filter, in texels */

/* The surfaces that a small square of a depth-only target holds. */
typedef struct patch {
    xrast_rect area;
    struct surface {
        const xr_action *draw; /* NULL for none */
        double depth;
    } surfaces[MOST_SIDE][MOST_SIDE];
} patch;

static void note_surface(void *state, const xr_traced_pixel *pixel)
{
    patch *texels = state;
    const xr_event *writer = xr_last_writer(pixel->shown, pixel->shown->end, XRAST_BUFFER_DEPTH);
    if (writer && !writer->is_clear) {
        texels->surfaces[pixel->y - texels->area.y][pixel->x - texels->area.x] =
            (struct surface){writer->by, writer->depth};
    }
}

/* The area must meet the copy's. */
static patch trace_patch(xr_replay *replay, const xr_command *copy, xrast_rect area)
{
    patch texels = {.area = area};
    xr_trace(replay, &(xr_trace_desc){copy->view->target, xr_rect_overlap(area, copy->view->area),
                                      .until = copy, .user = &texels, .visit = note_surface});
    return texels;
}

/* The last copy of that name before the draw, or NULL. */
static const xr_command *copy_before(const xr_replay *replay, const xr_command *draw, const char *name)
{
    for (const xr_command *command = draw; command > replay->commands;) {
        if ((--command)->kind == XR_COMMAND_COPY && strcmp(command->copy->capture->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}

/* The point that a pixel's centre shows at that distance along the view's axis. The pixel is taken to the
 * range from -1 to 1, back through the projection's x and y rows into view space, where the eye looks down
 * -z, and from there into the world. */
static xr_vec3 world_point(const xr_view *view, int32_t x, int32_t y, double distance)
{
    const double(*m)[4] = view->projection.m;
    const double across = 2 * (x + 0.5 - view->area.x) / view->area.width - 1;
    const double up = 1 - 2 * (y + 0.5 - view->area.y) / view->area.height;
    const xr_vec3 seen = view->lens.orthographic
                             ? (xr_vec3){(across - m[0][3]) / m[0][0], (up - m[1][3]) / m[1][1], -distance}
                             : (xr_vec3){distance * (across + m[0][2]) / m[0][0],
                                         distance * (up + m[1][2]) / m[1][1], -distance};
    const xr_mat4 to_world = xr_affine_inverse(&view->to_view);
    return xr_affine_point(&to_world, seen);
}

/* Among the texels that the filter reaches, the nearest to the middle that holds something in front of that
 * depth. A sloping surface is in front of itself a texel away, so at the edge only other objects count. */
static const xr_action *find_caster(const patch *texels, double depth, const xr_action *receiver,
                                    xr_texel_read *at)
{
    const int32_t reach = texels->area.width / 2;
    for (int32_t ring = 0; ring <= reach; ring++) {
        for (int32_t row = reach - ring; row <= reach + ring; row++) {
            for (int32_t column = reach - ring; column <= reach + ring; column++) {
                const struct surface *texel = &texels->surfaces[row][column];
                if (texel->draw && texel->depth < depth &&
                    (ring == 0 || texel->draw->object != receiver->object)) {
                    at->x = texels->area.x + column;
                    at->y = texels->area.y + row;
                    return texel->draw;
                }
            }
        }
    }
    return NULL;
}

/* A Fallback's caster is the usual surprise: it knows nothing of the shader's stencil test or discard. */
static const char *caster_text(const xr_replay *replay, const xr_action *caster, const xr_action *receiver)
{
    xr_task *task = replay->task;
    const xr_shading *shading = caster->shading;
    const xr_shader *own = shading->material->shader;
    const char *name = caster->object == receiver->object
                           ? xr_format(task, "its own mesh (draw %u)", caster->command->number)
                           : xr_format(task, "\"%s\" (draw %u)", xr_short_name(task, caster->object->name),
                                       caster->command->number);
    if (own->stock) {
        return name;
    }
    return shading->pass->shader == own
               ? xr_format(task, "%s, cast by its shader's ShadowCaster pass (%s)", name,
                           xr_place_label(task, shading->pass->place))
               : xr_format(task, "%s, cast by a ShadowCaster pass that its shader takes from \"%s\"", name,
                           xr_short_name(task, shading->pass->shader->name));
}

/* `receiver` is the surface whose point is looked up in the map that the texel's copy takes. */
static const char *shadow_at(xr_replay *replay, const xr_action *receiver, xr_vec3 point,
                             xr_texel_read *texel)
{
    const xr_view *light = texel->copy->view;
    const xr_mat4 to_map = xr_world_to_shadow(replay->frame->scene, xr_cascade_at(light, point));
    const xr_vec3 at = xr_affine_point(&to_map, point);
    /* A point outside the map is lit. The test is written so that NaN fails it. */
    if (!(at.x >= 0 && at.x < 1 && at.y > 0 && at.y <= 1)) {
        return NULL;
    }
    const int32_t x = (int32_t)floor(at.x * light->area.width);
    const int32_t y = (int32_t)floor((1 - at.y) * light->area.height);
    const int32_t reach = xr_shadow_reach(replay->frame->scene);
    const patch texels =
        trace_patch(replay, texel->copy, (xrast_rect){x - reach, y - reach, 2 * reach + 1, 2 * reach + 1});
    const double depth = xr_replay_format(replay, light->target).reversed_z ? 1 - at.z : at.z;
    const xr_action *caster = find_caster(&texels, depth, receiver, texel);
    if (!caster) {
        return NULL;
    }
    return xr_format(replay->task, "lies %s the shadow of %s",
                     texel->x == x && texel->y == y ? "in" : "at the edge of",
                     caster_text(replay, caster, receiver));
}

/* A shader either samples the shadow map at its own point, or reads shadows that were worked out for the
 * whole screen beforehand, as in the built-in pipeline. Those come from whatever the depth texture holds at
 * the pixel, which may be another object. */
const char *xr_find_shadow(xr_replay *replay, const xr_action *draw, const xrast_history_event *event,
                           xr_texel_read *texel)
{
    const xr_view *view = draw->command->view;
    const int32_t x = event->fragment.x, y = event->fragment.y;
    if (!view->shadow_view || !draw->shading->receives_shadows) {
        return NULL;
    }
    const xr_command *depths = copy_before(replay, draw->command, XR_DEPTH_TEXTURE);
    const xr_action *receiver = xr_shading_samples(draw->shading, XR_SHADOW_MAP) ? draw : NULL;
    double distance = event->distance;
    if (depths && xr_shading_samples(draw->shading, XR_SCREEN_SHADOWS)) {
        const xrast_rect at = {x - view->area.x + depths->view->area.x,
                               y - view->area.y + depths->view->area.y, 1, 1};
        const struct surface held = trace_patch(replay, depths, at).surfaces[0][0];
        receiver = held.draw;
        distance = xr_eye_distance(held.draw, at.x, at.y, held.depth);
    }
    texel->copy = copy_before(replay, draw->command, XR_SHADOW_MAP);
    if (!texel->copy || !receiver || distance >= texel->copy->view->light->given->shadow_distance) {
        return NULL;
    }
    const char *clause = shadow_at(replay, receiver, world_point(view, x, y, distance), texel);
    if (!clause || receiver->object == draw->object) {
        return clause;
    }
    return xr_format(replay->task,
                     "takes its shadows from \"%s\", which the depth texture holds here and which %s",
                     xr_short_name(replay->task, receiver->object->name), clause);
}
