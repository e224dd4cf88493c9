/* Takes the fragment's point into the shadow map, as the shaders do, and traces the texels around it. */
#include "tools/explain/shadow.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/replay/trace.h"
#include "tools/replay/words.h"

enum { MOST_REACH = 3, MOST_SIDE = 2 * MOST_REACH + 1 }; /* of the filter, in texels */

/* The surfaces that a small square of a depth-only target holds. */
typedef struct patch {
    xrast_rect area;
    struct surface {
        const xr_action *draw; /* NULL for none */
        double depth;
    } surfaces[MOST_SIDE][MOST_SIDE];
} patch;

static void note_surface(void *state, const xr_history *samples, uint32_t count)
{
    patch *texels = state;
    const xr_history *shown = &samples[xrast_shown_sample(count)];
    const xr_event *writer = xr_last_writer(shown, shown->end, XRAST_BUFFER_DEPTH);
    if (writer && !writer->is_clear) {
        texels->surfaces[shown->y - texels->area.y][shown->x - texels->area.x] =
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

static const xr_object *object_of(const xr_action *draw)
{
    return draw->command->draw.item->part->object;
}

/* Among the texels that the filter reaches, the nearest to the middle that holds something in front of that
 * depth. A sloping surface is in front of itself a texel away, so at the edge only other objects count. */
static const xr_action *find_caster(const patch *texels, double depth, const xr_action *receiver,
                                    struct xr_read *at)
{
    const int32_t reach = texels->area.width / 2;
    for (int32_t ring = 0; ring <= reach; ring++) {
        for (int32_t row = reach - ring; row <= reach + ring; row++) {
            for (int32_t column = reach - ring; column <= reach + ring; column++) {
                const struct surface *texel = &texels->surfaces[row][column];
                if (texel->draw && texel->depth < depth &&
                    (ring == 0 || object_of(texel->draw) != object_of(receiver))) {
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
    const xr_shading *shading = caster->command->draw.shading;
    const xr_shader *own = shading->material->shader;
    const char *name = object_of(caster) == object_of(receiver)
                           ? xr_format(task, "its own mesh (draw %u)", caster->command->number)
                           : xr_format(task, "\"%s\" (draw %u)", xr_short_name(task, object_of(caster)->name),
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

/* `receiver` is the surface whose point is looked up. */
static xr_shadow shadow_at(xr_replay *replay, const xr_command *map, const xr_action *receiver, xr_vec3 point)
{
    const xr_view *light = map->view;
    const xr_mat4 to_map = xr_world_to_shadow(replay->frame->scene, xr_cascade_at(light, point));
    const xr_vec3 at = xr_affine_point(&to_map, point);
    if (!(at.x >= 0 && at.x < 1 && at.y > 0 && at.y <= 1)) {
        return (xr_shadow){0};
    }
    const int32_t x = (int32_t)floor(at.x * light->area.width);
    const int32_t y = (int32_t)floor((1 - at.y) * light->area.height);
    const int32_t reach = xr_shadow_reach(replay->frame->scene);
    const patch texels =
        trace_patch(replay, map, (xrast_rect){x - reach, y - reach, 2 * reach + 1, 2 * reach + 1});
    xr_shadow shadow = {.texel.copy = map};
    const xr_action *caster =
        find_caster(&texels, xr_replay_format(replay, light->target).reversed_z ? 1 - at.z : at.z, receiver,
                    &shadow.texel);
    if (caster) {
        shadow.clause = xr_format(replay->task, "lies %s the shadow of %s",
                                  shadow.texel.x == x && shadow.texel.y == y ? "in" : "at the edge of",
                                  caster_text(replay, caster, receiver));
    }
    return shadow;
}

/* The built-in pipeline looks up whatever the depth texture holds at the pixel, which may be another object.
 */
xr_shadow xr_find_shadow(xr_replay *replay, const xr_action *draw, int32_t x, int32_t y, double distance)
{
    const xr_shading *shading = draw->command->draw.shading;
    const xr_view *view = draw->command->view;
    if (!shading || !shading->receives_shadows || !view->shadow_view) {
        return (xr_shadow){0};
    }
    const xr_command *map = copy_before(replay, draw->command, XR_SHADOW_MAP);
    const xr_command *depths = copy_before(replay, draw->command, XR_DEPTH_TEXTURE);
    const xr_action *receiver = xr_shading_samples(shading, XR_SHADOW_MAP) ? draw : NULL;
    if (depths && xr_shading_samples(shading, XR_SCREEN_SHADOWS)) {
        const xrast_rect texel = {x - view->area.x + depths->view->area.x,
                                  y - view->area.y + depths->view->area.y, 1, 1};
        const struct surface held = trace_patch(replay, depths, texel).surfaces[0][0];
        receiver = held.draw;
        distance = xr_eye_distance(held.draw, texel.x, texel.y, held.depth);
    }
    if (!map || !receiver || distance >= map->view->light->given->shadow_distance) {
        return (xr_shadow){0};
    }
    xr_shadow shadow = shadow_at(replay, map, receiver, world_point(view, x, y, distance));
    if (shadow.clause && object_of(receiver) != object_of(draw)) {
        shadow.clause = xr_format(
            replay->task, "takes its shadows from \"%s\", which the depth texture holds here and which %s",
            xr_short_name(replay->task, object_of(receiver)->name), shadow.clause);
    }
    return shadow;
}
