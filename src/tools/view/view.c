/* The views of a whole frame. Each paints the top left of an image, and returns its legend. */
#include <stdlib.h>
#include <xrast/view.h>

#include "base/text.h"
#include "tools/view/legend.h"
#include "tools/view/sheet.h"

typedef struct viewer {
    xr_task *task;
    xr_replay *replay;
    xr_image image;
    int32_t width, height; /* of the picture */
    size_t pixels;
    uint32_t *notes; /* A number for each pixel, for the views that listen. */
} viewer;

static void paint_at(const viewer *view, size_t pixel, xr_rgb color)
{
    xr_paint_pixel(&view->image, (int32_t)(pixel % (size_t)view->width),
                   (int32_t)(pixel / (size_t)view->width), color);
}

static uint32_t *note_at(const viewer *view, int32_t x, int32_t y)
{
    return &view->notes[(size_t)y * (size_t)view->width + (size_t)x];
}

static xr_legend show_depth(viewer *view)
{
    xr_replay_run(view->replay, &(xr_listener){0});
    float *distances = XR_NEW_ARRAY(view->task, float, view->pixels);
    float *next = distances;
    for (int32_t y = 0; y < view->height; y++) {
        for (int32_t x = 0; x < view->width; x++) {
            *next++ = (float)xr_written_distance(xr_replay_writers(view->replay, x, y).depth,
                                                 xrast_target_pixel(view->replay->picture, x, y).depth);
        }
    }
    xr_depth_scale *scale = XR_NEW(view->task, xr_depth_scale);
    *scale = xr_depth_scale_fit(view->task, distances, view->pixels);
    for (size_t i = 0; i < view->pixels; i++) {
        paint_at(view, i, xr_depth_color(scale, distances[i]));
    }
    return xr_depth_legend(scale);
}

static xr_legend show_stencil(viewer *view)
{
    xr_replay_run(view->replay, &(xr_listener){0});
    uint8_t *values = XR_NEW_ARRAY(view->task, uint8_t, view->pixels);
    bool present[UINT8_MAX + 1] = {0};
    xrast_target_read_stencil(view->replay->picture, values);
    for (size_t i = 0; i < view->pixels; i++) {
        present[values[i]] = true;
        paint_at(view, i, xr_stencil_color(values[i]));
    }
    return xr_stencil_legend(view->task, present);
}

/* Overdraw. */

static void count_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    (void)replay;
    uint32_t *count = note_at(user, fragment->x, fragment->y);
    *count += fragment->outcome != XRAST_OUTCOME_CULLED && *count < UINT32_MAX;
}

static xr_legend show_overdraw(viewer *view)
{
    static const struct {
        uint32_t most;
        xr_swatch swatch;
    } heats[] = {{0, {XR_NOTHING, "0"}},   {1, {0x24306B, "1"}},      {2, {0x6A3A9C, "2"}},
                 {3, {0xB53F8C, "3"}},     {4, {0xE8553D, "4"}},      {7, {0xF59423, "5-7"}},
                 {15, {0xF7CF45, "8-15"}}, {31, {0xFBF3A0, "16-31"}}, {UINT32_MAX, {0xFFFFFF, "32+"}}};
    view->notes = XR_NEW_ARRAY(view->task, uint32_t, view->pixels);
    xr_replay_run(view->replay, &(xr_listener){.user = view, .fragment = count_fragment});
    uint32_t most = 0;
    for (size_t i = 0; i < view->pixels; i++) {
        size_t heat = 0;
        while (view->notes[i] > heats[heat].most) {
            heat++;
        }
        most = view->notes[i] > most ? view->notes[i] : most;
        paint_at(view, i, heats[heat].swatch.color);
    }
    xr_legend legend = {.title = xr_format(view->task, "Fragments at each pixel, at most %u", most)};
    for (size_t heat = 0; heat < XR_COUNT(heats) && (heat == 0 || heats[heat - 1].most < most); heat++) {
        XR_PUSH(view->task, legend.swatches, heats[heat].swatch);
    }
    return legend;
}

/* Objects. A pixel's note is 1 + the index of its object, or 0 for the background and the sky. */

static void forget_objects(void *user, const xr_replay *replay, xrast_rect area, const xrast_pixel *value)
{
    (void)value;
    for (int32_t y = area.y; (replay->step->clear.buffers & XRAST_BUFFER_COLOR) && y < area.y + area.height;
         y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            *note_at(user, x, y) = 0;
        }
    }
}

static void note_object(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    const xrast_draw_role role = replay->step->draw.render_pass->role;
    if ((xr_fragment_writes(&replay->state, fragment) & XRAST_BUFFER_COLOR) && role != XRAST_ROLE_EFFECT) {
        const xr_object *object = replay->step->draw.entry->part->object;
        *note_at(user, fragment->x, fragment->y) =
            role == XRAST_ROLE_SKY ? 0 : 1 + (uint32_t)(object - replay->scene->objects.items);
    }
}

static xr_rgb object_color(uint32_t note)
{
    return note ? xr_category_color(note - 1) : XR_NOTHING;
}

typedef struct share {
    uint32_t note;
    size_t pixels;
} share;

static int largest_first(const void *first, const void *second)
{
    const share *a = first;
    const share *b = second;
    return a->pixels != b->pixels ? (a->pixels > b->pixels ? -1 : 1)
                                  : (a->note > b->note) - (a->note < b->note);
}

static xr_legend show_objects(viewer *view)
{
    const xrast_scene *scene = view->replay->scene;
    const size_t count = scene->objects.count + 1;
    share *shares = XR_NEW_ARRAY(view->task, share, count);
    view->notes = XR_NEW_ARRAY(view->task, uint32_t, view->pixels);
    xr_replay_run(view->replay,
                  &(xr_listener){.user = view, .clear = forget_objects, .fragment = note_object});
    for (size_t i = 0; i < view->pixels; i++) {
        const uint32_t note = view->notes[i];
        shares[note] = (share){note, shares[note].pixels + 1};
        paint_at(view, i, object_color(note));
    }
    qsort(shares, count, sizeof *shares, largest_first);
    xr_legend legend = {.title = "The last object to write colour"};
    for (size_t i = 0; i < count && shares[i].pixels > 0; i++) {
        const uint32_t note = shares[i].note;
        XR_PUSH(view->task, legend.swatches,
                (xr_swatch){object_color(note), note ? scene->objects.items[note - 1].name : "(none)"});
    }
    return legend;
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
};

typedef struct request {
    xrast_scene *scene;
    xrast_view_desc view;
    xrast_render_desc desc;
    xrast_image *image;
} request;

static xr_image draw_view(xr_task *task, xr_replay *replay, xrast_view_desc desc)
{
    const xrast_scene_info *info = &replay->scene->info;
    const int32_t width =
        desc.legend && info->width < XR_LEGEND_LEAST_WIDTH ? XR_LEGEND_LEAST_WIDTH : info->width;
    const int32_t height = info->height + (desc.legend ? xr_legend_height(width) : 0);
    if (height > XRAST_MAX_SIDE) {
        xr_fail(task, XR_NOWHERE, "out-of-range",
                "with its legend the view would be more than %d pixels high", XRAST_MAX_SIDE);
    }
    viewer view = {replay->task, replay,       xr_paint_new(task, width, height),
                   info->width,  info->height, .pixels = (size_t)info->width * (size_t)info->height};
    const xr_legend legend = kinds[desc.kind].show(&view);
    if (desc.legend) {
        xr_legend_paint(replay->task, &legend, &view.image, 0, info->height, width);
    }
    return view.image;
}

static void make_view(xr_task *task, void *data)
{
    request *asked = data;
    if (!xrast_view_name(asked->view.kind)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no view %d", (int)asked->view.kind);
    }
    xr_task scratch = xr_task_scratch(task);
    xr_replay *replay = xr_replay_create(&scratch, asked->scene, asked->desc.time);
    xr_replay_stop_after(replay, asked->desc.last_draw);
    asked->image = XR_NEW(task, xrast_image);
    asked->image->arena = task->arena;
    asked->image->content = asked->view.kind == XRAST_VIEW_SHEET
                                ? xr_sheet_draw(task, replay, asked->view.legend)
                                : draw_view(task, replay, asked->view);
    xr_arena_destroy(scratch.arena);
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
    request asked = {scene, view ? *view : xrast_view_desc_default(),
                     desc ? *desc : xrast_render_desc_default(scene), NULL};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, make_view, &asked)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return asked.image;
}
