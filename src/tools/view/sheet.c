/* The contact sheet. It draws a frame a panel at a time, and shrinks the buffers into each. */
#include "base/text.h"
#include "tools/view/view.h"

enum { MOST_PANELS = 48, MOST_ROWS = 12, BUFFERS = 3 };

/* In pixels. A panel is two lines of text over a cell for each buffer. */
enum { CELL_WIDTH = 288, MOST_CELL_HEIGHT = 216, GAP = 6, MARGIN = 10, HEADING = 26, CAPTION = 42 };
enum { PANEL_WIDTH = BUFFERS * (CELL_WIDTH + GAP) - GAP };

typedef struct sheet {
    xr_replay *replay;
    xrast_target_desc picture;
    xr_image image;
    size_t draws, panels, rows;         /* Draws into the picture; a long frame has several to a panel. */
    int32_t width, height;              /* of a small picture */
    const xr_action *ends[MOST_PANELS]; /* The last that each panel shows. */
    size_t pixels;                      /* of a small picture */
    float *distances;       /* The pixels of every panel. They get colours when their range is known. */
    uint32_t *small_pixels; /* For a pixel of the picture that is traced, a small one that shows it. */
    bool stencil_values[256];
} sheet;

/* Panels run down each column in turn. Buffer 0 is colour, 1 is depth and 2 is stencil. */
static xrast_rect cell_of(const sheet *page, size_t panel, int buffer)
{
    const int32_t column = (int32_t)(panel / page->rows);
    const int32_t row = (int32_t)(panel % page->rows);
    return (xrast_rect){MARGIN + column * (PANEL_WIDTH + 2 * MARGIN) + buffer * (CELL_WIDTH + GAP),
                        HEADING + row * (CAPTION + page->height + GAP) + CAPTION, page->width, page->height};
}

/* The pixels of the picture that one of the small picture's stands for. */
static xrast_rect footprint(const sheet *page, int32_t small)
{
    const int32_t x = small % page->width, y = small / page->width;
    const xrast_target_desc *info = &page->picture;
    const int32_t left = x * info->width / page->width;
    const int32_t top = y * info->height / page->height;
    const int32_t width = (x + 1) * info->width / page->width - left;
    const int32_t height = (y + 1) * info->height / page->height - top;
    return (xrast_rect){left, top, width ? width : 1, height ? height : 1};
}

/* Black for a recorded target that has no colour. */
static xr_rgb mean_color(const xrast_target *picture, xrast_rect area)
{
    const size_t width = (size_t)xrast_target_width(picture);
    xr_rgb color = 0;
    for (size_t channel = 0; channel < 3 && xrast_target_color(picture); channel++) {
        const uint8_t *bytes = xrast_target_color(picture) + channel;
        uint32_t sum = 0;
        for (int32_t i = 0; i < area.width * area.height; i++) {
            sum += bytes[4 * ((size_t)(area.y + i / area.width) * width + (size_t)(area.x + i % area.width))];
        }
        color = color << 8 | sum / (uint32_t)(area.width * area.height);
    }
    return color;
}

/* Depth and stencil cannot be averaged, so a small pixel shows those of the middle of its footprint. */
static int32_t middle_of(const sheet *page, int32_t small)
{
    const xrast_rect area = footprint(page, small);
    return (area.y + area.height / 2) * page->picture.width + area.x + area.width / 2;
}

static void paint_small(const sheet *page, xrast_rect cell, int32_t small, xr_rgb color)
{
    xr_paint_pixel(&page->image, cell.x + small % page->width, cell.y + small / page->width, color);
}

static void shrink_buffers(sheet *page, size_t panel)
{
    const xrast_target *picture = page->replay->picture;
    const xrast_rect color = cell_of(page, panel, 0), stencil = cell_of(page, panel, 2);
    xr_replay_finish(page->replay);
    for (int32_t i = 0; i < page->width * page->height; i++) {
        const int32_t middle = middle_of(page, i), width = page->picture.width;
        const uint8_t value = xrast_target_pixel(picture, middle % width, middle / width).stencil;
        paint_small(page, color, i, mean_color(picture, footprint(page, i)));
        paint_small(page, stencil, i, xr_stencil_color(value));
        page->stencil_values[value] = true;
    }
}

/* A pixel's one history gives its distance in every panel. */
static void note_distances(void *state, const xr_traced_pixel *pixel)
{
    const sheet *page = state;
    const xr_event *end = pixel->shown->events;
    for (size_t panel = 0; panel < page->panels; panel++) {
        while (end < pixel->shown->end && (!page->ends[panel] || end->by <= page->ends[panel])) {
            end++;
        }
        page->distances[panel * page->pixels + page->small_pixels[pixel->index]] =
            (float)xr_distance_before(pixel->shown, end);
    }
}

/* Where the picture is smaller than a cell, several small pixels have one middle. One gets its distances from
 * the trace, and the rest copy them. */
static void find_distances(sheet *page)
{
    const size_t pixels = (size_t)page->picture.width * (size_t)page->picture.height;
    uint8_t *middles = XR_NEW_ARRAY(page->replay->task, uint8_t, pixels);
    page->small_pixels = XR_NEW_ARRAY(page->replay->task, uint32_t, pixels);
    for (int32_t i = 0; i < page->width * page->height; i++) {
        const int32_t middle = middle_of(page, i);
        middles[middle] = 1;
        page->small_pixels[middle] = (uint32_t)i;
    }
    xr_trace(page->replay, &(xr_trace_desc){.mask = middles, .user = page, .visit = note_distances});
    for (size_t i = 0; i < page->pixels; i++) {
        const uint32_t traced = page->small_pixels[middle_of(page, (int32_t)i)];
        for (size_t first = 0; first < page->panels * page->pixels; first += page->pixels) {
            page->distances[first + i] = page->distances[first + traced];
        }
    }
}

static void put_caption(const sheet *page, size_t panel, const char *title, const char *detail)
{
    const xrast_rect cell = cell_of(page, panel, 0);
    const int32_t right = cell.x + PANEL_WIDTH;
    xr_paint_text(&(xr_pen){&page->image, 2, XR_INK}, cell.x, cell.y - CAPTION + 7, right, title);
    xr_paint_text(&(xr_pen){&page->image, 1, XR_FAINT_INK}, cell.x, cell.y - XR_LINE_HEIGHT - 1, right,
                  detail);
}

/* The state is that of the panel's last draw: its first setting, which in a scene is the queue, and each one
 * that is not a default. */
static void caption_draws(const sheet *page, size_t panel, uint32_t first_number, const xr_command *last)
{
    xr_task *task = page->replay->task;
    const xr_camera *camera = last->view->camera;
    const xrast_history_step *step = xr_command_explain(task, page->replay->frame, last);
    xr_text detail = {0};
    xr_text_add(task, &detail, camera ? xr_camera_label(task, camera) : "");
    for (size_t i = 0; i < step->setting_count; i++) {
        const xrast_setting *setting = &step->settings[i];
        if (i == 0 || !setting->is_default) {
            xr_text_format(task, &detail, "%s%s %s", detail.count ? "; " : "", setting->name, setting->value);
        }
    }
    const char *range = first_number == last->number ? "" : xr_format(task, "draw %u to ", first_number);
    const char *pass = camera ? xr_format(task, ", %s", xr_pass_label(task, &step->draw)) : "";
    put_caption(page, panel, xr_format(task, "%s%s%s", range, step->label, pass), detail.items);
}

static void draw_panels(sheet *page)
{
    xr_replay *replay = page->replay;
    size_t draws = 0;
    size_t panel = 0;
    uint32_t first_number = 0; /* of the draws since the last panel */
    for (const xr_action *action = replay->actions; action < replay->actions + replay->count; action++) {
        xr_replay_submit(replay, action->command);
        if (!action->is_draw || action->target) {
            continue;
        }
        first_number = first_number ? first_number : action->command->number;
        /* The draws are shared evenly: panel p ends once (p + 1) / panels of them have been made. */
        if (++draws * page->panels >= (panel + 1) * page->draws) {
            shrink_buffers(page, panel);
            caption_draws(page, panel, first_number, action->command);
            page->ends[panel++] = action;
            first_number = 0;
        }
    }
    if (draws == 0) {
        shrink_buffers(page, 0);
        put_caption(page, 0, "nothing is drawn", "");
    }
    xr_replay_finish(replay);
}

static void color_depths(const sheet *page, const xr_depth_scale *scale)
{
    for (size_t panel = 0; panel < page->panels; panel++) {
        const xrast_rect cell = cell_of(page, panel, 1);
        for (int32_t i = 0; i < page->width * page->height; i++) {
            paint_small(page, cell, i,
                        xr_depth_color(scale, page->distances[panel * page->pixels + (size_t)i]));
        }
    }
}

static void put_headings(const sheet *page)
{
    static const char *const names[BUFFERS] = {"Colour", "Depth", "Stencil"};
    for (size_t panel = 0; panel < page->panels; panel += page->rows) {
        for (int buffer = 0; buffer < BUFFERS; buffer++) {
            const int32_t x = cell_of(page, panel, buffer).x;
            xr_paint_text(&(xr_pen){&page->image, 2, XR_FAINT_INK}, x, MARGIN, x + CELL_WIDTH, names[buffer]);
        }
    }
}

/* The columns are as few as hold the panels, and of even length. A small picture keeps the frame's shape, and
 * is as large as fits in a cell. */
static sheet lay_out(xr_task *task, xr_replay *replay, int32_t footer)
{
    sheet page = {replay, .picture = xr_replay_format(replay, NULL)};
    const xrast_target_desc *info = &page.picture;
    for (size_t i = 0; i < replay->count; i++) {
        page.draws += replay->actions[i].is_draw && !replay->actions[i].target;
    }
    page.panels = page.draws == 0 ? 1 : page.draws < MOST_PANELS ? page.draws : MOST_PANELS;
    const size_t columns = (page.panels + MOST_ROWS - 1) / MOST_ROWS;
    page.rows = (page.panels + columns - 1) / columns;
    const bool wide = info->width * MOST_CELL_HEIGHT >= info->height * CELL_WIDTH;
    page.width = wide ? CELL_WIDTH : (info->width * MOST_CELL_HEIGHT + info->height - 1) / info->height;
    page.height = wide ? (info->height * CELL_WIDTH + info->width - 1) / info->width : MOST_CELL_HEIGHT;
    page.image = xr_paint_new(task, (int32_t)columns * (PANEL_WIDTH + 2 * MARGIN),
                              HEADING + (int32_t)page.rows * (CAPTION + page.height + GAP) + footer);
    page.pixels = (size_t)page.width * (size_t)page.height;
    page.distances = xr_alloc(replay->task, page.panels * page.pixels, sizeof *page.distances);
    return page;
}

xr_image xr_sheet_draw(xr_task *task, xr_replay *replay, bool legend)
{
    const int32_t footer = legend ? xr_legend_height(CELL_WIDTH) : 0;
    sheet page = lay_out(task, replay, footer);
    draw_panels(&page);
    find_distances(&page);
    const xr_depth_scale scale = xr_depth_scale_fit(replay->task, page.distances, page.panels * page.pixels);
    color_depths(&page, &scale);
    put_headings(&page);
    const xr_legend legends[] = {xr_depth_legend(&scale, replay->frame->scene),
                                 xr_stencil_legend(replay->task, page.stencil_values, page.picture.depth)};
    for (int i = 0; legend && i < 2; i++) {
        xr_legend_paint(replay->task, &legends[i], &page.image, cell_of(&page, 0, 1 + i).x,
                        page.image.height - footer, CELL_WIDTH);
    }
    return page.image;
}
