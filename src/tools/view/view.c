/* The views of a whole frame. Each paints the top left of an image, and returns its legend. */
#include <math.h>
#include <xrast/recording.h>

#include "base/map.h"
#include "base/text.h"
#include "tools/view/view.h"

typedef struct viewer {
    xr_task *task;
    xr_replay *replay;
    const xr_render_texture *target; /* What is shown; NULL for the picture. */
    xr_image image;
    int32_t width, height; /* of that target */
    size_t pixels;

    uint32_t *values;       /* For each pixel, a count or an object. Threads fill in their own rows. */
    const float *distances; /* For each pixel. */

    uint32_t *objects;           /* For each command, 1 + the index of its name; 0 if it is no object's. */
    XR_LIST(const char *) names; /* of the objects */
} viewer;

static void paint_at(const viewer *view, size_t pixel, xr_rgb color)
{
    xr_paint_pixel(&view->image, (int32_t)(pixel % (size_t)view->width),
                   (int32_t)(pixel / (size_t)view->width), color);
}

static void trace_values(viewer *view, void (*visit)(void *view, const xr_traced_pixel *pixel))
{
    view->values = XR_NEW_ARRAY(view->task, uint32_t, view->pixels);
    xr_trace(view->replay, &(xr_trace_desc){.drawn_only = true, .user = view, .visit = visit});
}

/* Depth and stencil. */

static xr_legend show_depth(viewer *view)
{
    const float *distances = xr_trace_depths(view->task, view->replay, (xr_trace_desc){0}).distances;
    xr_depth_scale *scale = XR_NEW(view->task, xr_depth_scale);
    *scale = xr_depth_scale_fit(view->task, distances, view->pixels);
    for (size_t i = 0; i < view->pixels; i++) {
        paint_at(view, i, xr_depth_color(scale, distances[i]));
    }
    return xr_depth_legend(scale, view->replay->frame->scene);
}

static xr_legend show_stencil(viewer *view)
{
    xr_replay_draw(view->replay, view->replay->commands, view->replay->count);
    uint8_t *values = XR_NEW_ARRAY(view->task, uint8_t, view->pixels);
    bool present[UINT8_MAX + 1] = {0};
    xrast_target_read_stencil(view->replay->picture, values);
    for (size_t i = 0; i < view->pixels; i++) {
        present[values[i]] = true;
        paint_at(view, i, xr_stencil_color(values[i]));
    }
    return xr_stencil_legend(view->task, present, xr_replay_format(view->replay, NULL).depth);
}

/* Overdraw. Triangles that meet inside a pixel do not overlap, so it is counted for each sample. */

static void count_fragments(void *state, const xr_traced_pixel *pixel)
{
    uint32_t *most = &((viewer *)state)->values[pixel->index];
    for (const xr_history *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        uint32_t fragments = 0;
        for (const xr_event *event = sample->events; event < sample->end; event++) {
            fragments += !event->is_clear;
        }
        *most = fragments > *most ? fragments : *most;
    }
}

/* Each heat takes the counts up to its `most`. The legend lists them only as far as this frame needs. */
static xr_legend show_overdraw(viewer *view)
{
    static const struct {
        uint32_t most;
        xr_swatch swatch;
    } heats[] = {{0, {XR_NOTHING, "0"}},   {1, {0x24306B, "1"}},      {2, {0x6A3A9C, "2"}},
                 {3, {0xB53F8C, "3"}},     {4, {0xE8553D, "4"}},      {7, {0xF59423, "5-7"}},
                 {15, {0xF7CF45, "8-15"}}, {31, {0xFBF3A0, "16-31"}}, {UINT32_MAX, {0xFFFFFF, "32+"}}};
    trace_values(view, count_fragments);
    uint32_t most = 0;
    for (size_t i = 0; i < view->pixels; i++) {
        size_t heat = 0;
        while (view->values[i] > heats[heat].most) {
            heat++;
        }
        most = view->values[i] > most ? view->values[i] : most;
        paint_at(view, i, heats[heat].swatch.color);
    }
    xr_legend legend = {.title = xr_format(view->task, "Fragments at each pixel, at most %u", most)};
    for (size_t heat = 0; heat < XR_COUNT(heats) && (heat == 0 || heats[heat - 1].most < most); heat++) {
        XR_PUSH(view->task, legend.swatches, heats[heat].swatch);
    }
    return legend;
}

/* Objects. A pixel's value is 1 + the index of its object's name, or 0 for none. */

/* A scene's objects keep their colours whichever of them are drawn. In a recording, each name is an object.
 */
static void number_objects(viewer *view)
{
    const xr_replay *replay = view->replay;
    const xrast_scene *scene = replay->frame->scene;
    xr_map numbers = {0};
    for (size_t i = 0; scene && i < scene->objects.count; i++) {
        XR_PUSH(view->task, view->names, scene->objects.items[i].name);
    }
    view->objects = XR_NEW_ARRAY(view->task, uint32_t, replay->count);
    for (size_t i = 0; i < replay->count; i++) {
        const xr_action *draw = &replay->actions[i];
        if (scene && draw->is_draw && draw->role != XRAST_ROLE_SKY && !draw->is_effect) {
            view->objects[i] = 1 + (uint32_t)(draw->object - scene->objects.items);
        } else if (!scene && draw->is_draw) {
            const char *name = xr_draw_names(view->task, replay->frame, draw->command).object;
            const uint32_t *earlier = xr_map_get_name(&numbers, name);
            if (!earlier) {
                XR_PUSH(view->task, view->names, name);
                xr_map_put_name(view->task, &numbers, name, &view->objects[i]);
            }
            view->objects[i] = earlier ? *earlier : (uint32_t)view->names.count;
        }
    }
}

/* A line or a thin triangle may miss the sample that the buffers show, so any other will do. */
static void note_object(void *state, const xr_traced_pixel *pixel)
{
    const viewer *view = state;
    uint32_t *object = &view->values[pixel->index];
    for (uint32_t i = 0; i < pixel->count && *object == 0; i++) {
        const xr_history *sample = &pixel->samples[(xrast_shown_sample(pixel->count) + i) % pixel->count];
        const xr_event *writer = sample->end;
        do {
            writer = xr_last_writer(sample, writer, XRAST_BUFFER_COLOR);
        } while (writer && writer->by->is_effect);
        *object = writer ? view->objects[writer->by - view->replay->actions] : 0;
    }
}

static xr_rgb object_color(uint32_t object)
{
    return object ? xr_category_color(object - 1) : XR_NOTHING;
}

typedef struct share {
    uint32_t object;
    size_t pixels;
} share;

static int largest_first(const void *first, const void *second)
{
    const share *a = first;
    const share *b = second;
    return a->pixels != b->pixels ? XR_ORDER(b->pixels, a->pixels) : XR_ORDER(a->object, b->object);
}

/* The objects that cover the most pixels come first, since the legend may not have room for all. */
static xr_legend list_objects(const viewer *view, const char *title)
{
    const size_t count = view->names.count + 1;
    share *shares = XR_NEW_ARRAY(view->task, share, count);
    for (size_t i = 0; i < view->pixels; i++) {
        const uint32_t object = view->values[i];
        shares[object] = (share){object, shares[object].pixels + 1};
    }
    qsort(shares, count, sizeof *shares, largest_first);
    xr_legend legend = {.title = title};
    for (size_t i = 0; i < count && shares[i].pixels > 0; i++) {
        const uint32_t object = shares[i].object;
        XR_PUSH(view->task, legend.swatches,
                (xr_swatch){object_color(object), object ? view->names.items[object - 1] : "(none)"});
    }
    return legend;
}

static xr_legend show_objects(viewer *view)
{
    number_objects(view);
    trace_values(view, note_object);
    for (size_t i = 0; i < view->pixels; i++) {
        paint_at(view, i, object_color(view->values[i]));
    }
    return list_objects(view, "The last object to write colour");
}

/* Wireframe. */

/* An edge lies up to half a pixel from where its surface was sampled. So it counts as hidden only if it is
 * behind the depth buffer at all nine pixels around it, by more than 0.2% of the distance. */
static bool is_hidden(const viewer *view, int32_t x, int32_t y, double distance)
{
    for (int32_t i = 0; i < 9; i++) {
        const int32_t column = x + i % 3 - 1;
        const int32_t row = y + i / 3 - 1;
        if (xr_rect_holds((xrast_rect){0, 0, view->width, view->height}, column, row) &&
            distance <= view->distances[(size_t)row * (size_t)view->width + (size_t)column] * 1.002) {
            return false;
        }
    }
    return true;
}

/* Every fragment of an edge counts, whether or not it passed its tests. */
static void paint_nearest_edge(void *state, const xr_traced_pixel *pixel)
{
    const viewer *view = state;
    uint32_t *object = &view->values[pixel->index];
    double nearest = INFINITY;
    for (const xr_history *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        for (const xr_event *event = sample->events; event < sample->end; event++) {
            const uint32_t owner = view->objects[event->by - view->replay->actions];
            const double distance = xr_eye_distance(event->by, sample->x, sample->y, event->depth);
            if (owner && distance <= nearest) {
                nearest = distance;
                *object = owner;
            }
        }
    }
    const xr_rgb color = object_color(*object);
    xr_paint_pixel(&view->image, pixel->x, pixel->y,
                   is_hidden(view, pixel->x, pixel->y, nearest) ? xr_dimmed(color, 0.72) : color);
}

/* The picture's draws are made again with their edges alone. The others stay, since textures come of them. */
static xr_legend show_wireframe(viewer *view)
{
    xr_replay *replay = view->replay;
    number_objects(view);
    view->distances = xr_trace_depths(view->task, replay, (xr_trace_desc){0}).distances;
    xr_command *commands = xr_copy(view->task, replay->commands, replay->count * sizeof *commands);
    for (size_t i = 0; i < replay->count; i++) {
        if (view->objects[i] && !commands[i].view->target) {
            xrast_state *state = xr_copy(view->task, commands[i].draw.state, sizeof *state);
            state->fill = XRAST_FILL_WIREFRAME;
            commands[i].draw.state = state;
        }
    }
    xr_paint_box(&view->image, (xrast_rect){0, 0, view->width, view->height}, XR_NOTHING);
    view->replay = xr_replay_edited(view->task, replay, commands, replay->count);
    trace_values(view, paint_nearest_edge);
    return list_objects(view, "Edges of triangles, dim where hidden");
}

/* The shadow map. */

/* All cameras draw their shadows into one texture in turn, so it ends up with the last one's. */
static const xr_render_texture *shadow_map_of(const xr_replay *replay)
{
    for (size_t i = 0; i < replay->count; i++) {
        if (replay->commands[i].view->light) {
            return replay->commands[i].view->target;
        }
    }
    xr_fail(replay->task, XR_NOWHERE, "no-shadow-map",
            "the frame draws no shadow map: that takes a main light with \"shadows\", and a shader that "
            "receives them");
}

/* The colour says whose each texel is, and its shade how far that is from the light. */
static xr_legend show_shadow_map(viewer *view)
{
    number_objects(view);
    const xr_depth_map map =
        xr_trace_depths(view->task, view->replay, (xr_trace_desc){view->target, .drawn_only = true});
    view->values = map.writers;
    float nearest = INFINITY;
    float farthest = 0;
    for (size_t i = 0; i < view->pixels; i++) {
        view->values[i] = view->objects[map.writers[i]];
        nearest = view->values[i] ? fminf(nearest, map.distances[i]) : nearest;
        farthest = view->values[i] ? fmaxf(farthest, map.distances[i]) : farthest;
    }
    for (size_t i = 0; i < view->pixels; i++) {
        const double away =
            view->values[i] && farthest > nearest ? (map.distances[i] - nearest) / (farthest - nearest) : 0;
        paint_at(view, i, xr_dimmed(object_color(view->values[i]), 0.6 * away));
    }
    return list_objects(view, "Casters, darker away from the light");
}

/* The public calls. */

static const struct {
    const char *name;
    xr_legend (*show)(viewer *view);
} kinds[] = {
    [XRAST_VIEW_DEPTH] = {"depth", show_depth},
    [XRAST_VIEW_STENCIL] = {"stencil", show_stencil},
    [XRAST_VIEW_OVERDRAW] = {"overdraw", show_overdraw},
    [XRAST_VIEW_OBJECTS] = {"objects", show_objects},
    [XRAST_VIEW_SHEET] = {"sheet", NULL},
    [XRAST_VIEW_WIREFRAME] = {"wireframe", show_wireframe},
    [XRAST_VIEW_SHADOW] = {"shadow", show_shadow_map},
};

static xr_image draw_view(xr_task *task, xr_replay *replay, xrast_view_desc desc)
{
    const xr_render_texture *target = desc.kind == XRAST_VIEW_SHADOW ? shadow_map_of(replay) : NULL;
    const xrast_target_desc picture = xr_replay_format(replay, target);
    const int32_t width =
        desc.legend && picture.width < XR_LEGEND_LEAST_WIDTH ? XR_LEGEND_LEAST_WIDTH : picture.width;
    const int32_t height = picture.height + (desc.legend ? xr_legend_height(width) : 0);
    if (height > XRAST_MAX_SIDE) {
        xr_fail(task, XR_NOWHERE, "out-of-range",
                "with its legend the view would be more than %d pixels high", XRAST_MAX_SIDE);
    }
    viewer view = {replay->task, replay, target, .width = picture.width, .height = picture.height};
    view.image = xr_paint_new(task, width, height);
    view.pixels = (size_t)picture.width * (size_t)picture.height;
    const xr_legend legend = kinds[desc.kind].show(&view);
    if (desc.legend) {
        xr_legend_paint(replay->task, &legend, &view.image, 0, picture.height, width);
    }
    return view.image;
}

static void *make_view(xr_task *task, xr_replay *replay, const void *options)
{
    const xrast_view_desc desc = options ? *(const xrast_view_desc *)options : xrast_view_desc_default();
    if (!xrast_view_name(desc.kind)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no view %d", (int)desc.kind);
    }
    xrast_image *image = XR_NEW(task, xrast_image);
    image->arena = task->arena;
    image->content = desc.kind == XRAST_VIEW_SHEET ? xr_sheet_draw(task, replay, desc.legend)
                                                   : draw_view(task, replay, desc);
    return image;
}

const char *xrast_view_name(size_t kind)
{
    return kind < XR_COUNT(kinds) ? kinds[kind].name : NULL;
}

xrast_view_desc xrast_view_desc_default(void)
{
    return (xrast_view_desc){XRAST_VIEW_DEPTH, .legend = true};
}

xrast_image *xrast_scene_view(xrast_scene *scene, const xrast_view_desc *view, const xrast_render_desc *desc,
                              xrast_diagnostics *diagnostics)
{
    return xr_run_tool((xr_subject){.scene = scene, .desc = desc}, make_view, view, diagnostics);
}

xrast_image *xrast_recording_view(const xrast_recording *recording, const xrast_view_desc *view,
                                  xrast_diagnostics *diagnostics)
{
    return xr_require(recording, "recording", diagnostics)
               ? xr_run_tool((xr_subject){.frame = &recording->frame}, make_view, view, diagnostics)
               : NULL;
}
