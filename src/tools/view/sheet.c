#include "tools/view/sheet.h"

#include "base/text.h"
#include "tools/replay/steps.h"
#include "tools/view/legend.h"

enum { MOST_PANELS = 48, MOST_ROWS = 12, BUFFERS = 3 };

/* In pixels. A panel is two lines of text over a cell for each buffer. */
enum { CELL_WIDTH = 288, MOST_CELL_HEIGHT = 216, GAP = 6, MARGIN = 10, HEADING = 26, CAPTION = 42 };
enum { PANEL_WIDTH = BUFFERS * (CELL_WIDTH + GAP) - GAP };

typedef struct sheet {
    xr_image image;
    size_t draws, panels, rows; /* Draws into the picture; a long frame has several to a panel. */
    int32_t width, height;      /* of a small picture */
    size_t draws_done, panels_done;
    uint32_t first_number; /* of the draws since the last panel; 0 if there are none */
    float *distances;      /* The pixels of every panel. They get colours when their range is known. */
    bool stencil_values[256];
} sheet;

static bool draws_into_picture(const xr_step *step)
{
    return step->kind == XR_STEP_DRAW && !step->render_texture;
}

static xrast_rect cell_of(const sheet *page, size_t panel, int buffer)
{
    const int32_t column = (int32_t)(panel / page->rows);
    const int32_t row = (int32_t)(panel % page->rows);
    return (xrast_rect){MARGIN + column * (PANEL_WIDTH + 2 * MARGIN) + buffer * (CELL_WIDTH + GAP),
                        HEADING + row * (CAPTION + page->height + GAP) + CAPTION, page->width, page->height};
}

/* The pixels of the picture that one of the small picture's stands for. */
static xrast_rect footprint(const sheet *page, const xrast_scene_info *info, int32_t x, int32_t y)
{
    const int32_t left = x * info->width / page->width;
    const int32_t top = y * info->height / page->height;
    const int32_t width = (x + 1) * info->width / page->width - left;
    const int32_t height = (y + 1) * info->height / page->height - top;
    return (xrast_rect){left, top, width ? width : 1, height ? height : 1};
}

static xr_rgb mean_color(const xrast_target *picture, xrast_rect area)
{
    const size_t width = (size_t)xrast_target_width(picture);
    xr_rgb color = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        const uint8_t *bytes = xrast_target_color(picture) + channel;
        uint32_t sum = 0;
        for (int32_t i = 0; i < area.width * area.height; i++) {
            sum += bytes[4 * ((size_t)(area.y + i / area.width) * width + (size_t)(area.x + i % area.width))];
        }
        color = color << 8 | sum / (uint32_t)(area.width * area.height);
    }
    return color;
}

static float *distances_of(const sheet *page, size_t panel)
{
    return page->distances + panel * (size_t)page->width * (size_t)page->height;
}

static void shrink_buffers(sheet *page, const xr_replay *replay, size_t panel)
{
    const xrast_rect color = cell_of(page, panel, 0);
    const xrast_rect stencil = cell_of(page, panel, 2);
    for (int32_t i = 0; i < page->width * page->height; i++) {
        const int32_t x = i % page->width;
        const int32_t y = i / page->width;
        const xrast_rect area = footprint(page, &replay->scene->info, x, y);
        const int32_t middle_x = area.x + area.width / 2;
        const int32_t middle_y = area.y + area.height / 2;
        const xrast_pixel pixel = xrast_target_pixel(replay->picture, middle_x, middle_y);
        xr_paint_pixel(&page->image, color.x + x, color.y + y, mean_color(replay->picture, area));
        xr_paint_pixel(&page->image, stencil.x + x, stencil.y + y, xr_stencil_color(pixel.stencil));
        page->stencil_values[pixel.stencil] = true;
        distances_of(page, panel)[i] =
            (float)xr_written_distance(xr_replay_writers(replay, middle_x, middle_y).depth, pixel.depth);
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

static void caption_draw(const sheet *page, const xr_replay *replay)
{
    xr_task *task = replay->task;
    const xrast_history_step *told = xr_step_explain(task, replay->scene, replay->step);
    xr_text detail = {0};
    xr_text_add(task, &detail, xr_camera_label(task, replay->step->camera));
    for (const xrast_setting *setting = told->settings; setting < told->settings + told->setting_count;
         setting++) {
        if (setting == told->settings || !setting->is_default) {
            xr_text_format(task, &detail, "; %s %s", setting->name, setting->value);
        }
    }
    const char *range =
        page->first_number == replay->step->number ? "" : xr_format(task, "draw %u to ", page->first_number);
    put_caption(page, page->panels_done,
                xr_format(task, "%s%s, %s", range, told->label, xr_pass_label(task, &told->draw)),
                detail.items);
}

static void after_step(void *user, const xr_replay *replay)
{
    sheet *page = user;
    if (!draws_into_picture(replay->step)) {
        return;
    }
    page->first_number = page->first_number ? page->first_number : replay->step->number;
    if (++page->draws_done * page->panels >= (page->panels_done + 1) * page->draws) {
        shrink_buffers(page, replay, page->panels_done);
        caption_draw(page, replay);
        page->panels_done++;
        page->first_number = 0;
    }
}

static void color_depths(const sheet *page, const xr_depth_scale *scale)
{
    for (size_t panel = 0; panel < page->panels; panel++) {
        const xrast_rect cell = cell_of(page, panel, 1);
        for (int32_t i = 0; i < page->width * page->height; i++) {
            xr_paint_pixel(&page->image, cell.x + i % page->width, cell.y + i / page->width,
                           xr_depth_color(scale, distances_of(page, panel)[i]));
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

static sheet lay_out(xr_task *task, const xr_replay *replay, int32_t footer)
{
    const xrast_scene_info *info = &replay->scene->info;
    sheet page = {0};
    for (size_t i = 0; i < replay->step_count; i++) {
        page.draws += draws_into_picture(&replay->steps[i]);
    }
    page.panels = page.draws == 0 ? 1 : page.draws < MOST_PANELS ? page.draws : MOST_PANELS;
    const size_t columns = (page.panels + MOST_ROWS - 1) / MOST_ROWS;
    page.rows = (page.panels + columns - 1) / columns;
    const bool wide = info->width * MOST_CELL_HEIGHT >= info->height * CELL_WIDTH;
    page.width = wide ? CELL_WIDTH : (info->width * MOST_CELL_HEIGHT + info->height - 1) / info->height;
    page.height = wide ? (info->height * CELL_WIDTH + info->width - 1) / info->width : MOST_CELL_HEIGHT;
    page.image = xr_paint_new(task, (int32_t)columns * (PANEL_WIDTH + 2 * MARGIN),
                              HEADING + (int32_t)page.rows * (CAPTION + page.height + GAP) + footer);
    page.distances = XR_NEW_ARRAY(replay->task, float, page.panels *(size_t)page.width *(size_t)page.height);
    return page;
}

xr_image xr_sheet_draw(xr_task *task, xr_replay *replay, bool legend)
{
    const int32_t footer = legend ? xr_legend_height(CELL_WIDTH) : 0;
    sheet page = lay_out(task, replay, footer);
    xr_replay_run(replay, &(xr_listener){.user = &page, .after = after_step});
    if (page.draws == 0) {
        shrink_buffers(&page, replay, 0);
        put_caption(&page, 0, "nothing is drawn", "");
    }
    const xr_depth_scale scale = xr_depth_scale_fit(replay->task, page.distances,
                                                    page.panels * (size_t)page.width * (size_t)page.height);
    color_depths(&page, &scale);
    put_headings(&page);
    const xr_legend legends[] = {xr_depth_legend(&scale),
                                 xr_stencil_legend(replay->task, page.stencil_values)};
    for (int i = 0; legend && i < 2; i++) {
        xr_legend_paint(replay->task, &legends[i], &page.image, cell_of(&page, 0, 1 + i).x,
                        page.image.height - footer, CELL_WIDTH);
    }
    return page.image;
}
