#include "support/scenes.h"

#include <check.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 8192, MOST_OVERRIDES = 8 };

xrast_scene *load_scene(const char *text, const char *overrides, xrast_diagnostics *diagnostics)
{
    char json[TEXT_SIZE];
    snprintf(json, sizeof json, "%s", text);
    for (char *at = json; (at = strchr(at, '\''));) {
        *at = '"';
    }
    char lines[TEXT_SIZE];
    snprintf(lines, sizeof lines, "%s", overrides ? overrides : "");
    const char *each[MOST_OVERRIDES];
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.threads = 1;
    desc.overrides = each;
    for (char *rest = overrides ? lines : NULL; rest && desc.override_count < MOST_OVERRIDES;) {
        each[desc.override_count++] = strsep(&rest, "\n");
    }
    return xrast_scene_load_text("tests/scene/files/input.json", json, strlen(json), &desc, diagnostics);
}

static const char *last_message(const xrast_diagnostics *diagnostics)
{
    const size_t count = xrast_diagnostics_count(diagnostics);
    return count ? xrast_diagnostics_get(diagnostics, count - 1)->message : "";
}

void redraw_scene(const drawn_scene *drawn, double time, size_t last_draw)
{
    const xrast_render_desc desc = {.time = time, .last_draw = last_draw, .stats = true, .zero_stops = true};
    const bool done =
        xrast_scene_render(drawn->scene, drawn->context, drawn->target, &desc, drawn->diagnostics);
    ck_assert_msg(done, "%s", last_message(drawn->diagnostics));
}

drawn_scene draw_scene(const char *text, const char *overrides)
{
    drawn_scene drawn = {.diagnostics = xrast_diagnostics_create()};
    drawn.scene = load_scene(text, overrides, drawn.diagnostics);
    ck_assert_msg(drawn.scene, "%s", last_message(drawn.diagnostics));
    const xrast_scene_info info = xrast_scene_describe(drawn.scene);
    drawn.context = xrast_context_create(&(xrast_context_desc){.threads = 1}, drawn.diagnostics);
    drawn.target = xrast_target_create_from(&info.target, drawn.diagnostics);
    redraw_scene(&drawn, info.time, XRAST_ALL_DRAWS);
    return drawn;
}

void release_scene(const drawn_scene *drawn)
{
    xrast_context_destroy(drawn->context);
    xrast_target_destroy(drawn->target);
    xrast_scene_destroy(drawn->scene);
    xrast_diagnostics_destroy(drawn->diagnostics);
}

static char letter_of(const uint8_t color[4])
{
    size_t index = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        if (color[channel] != 0 && color[channel] != UINT8_MAX) {
            return '?';
        }
        index |= (size_t)(color[channel] != 0) << channel;
    }
    return ".RGYBMCW"[index];
}

const char *scene_picture(const drawn_scene *drawn)
{
    static char picture[TEXT_SIZE];
    const int32_t width = xrast_target_width(drawn->target);
    const int32_t height = xrast_target_height(drawn->target);
    ck_assert_int_lt((width + 1) * height, TEXT_SIZE);
    char *next = picture;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            *next++ = letter_of(xrast_target_pixel(drawn->target, x, y).color);
        }
        *next++ = y + 1 < height ? ' ' : '\0';
    }
    return picture;
}

const char *scene_order(const drawn_scene *drawn)
{
    static char order[TEXT_SIZE];
    order[0] = '\0';
    for (size_t number = 1; number <= xrast_scene_draw_count(drawn->scene); number++) {
        const xrast_scene_draw draw = xrast_scene_get_draw(drawn->scene, number);
        const size_t length = strlen(order);
        snprintf(order + length, sizeof order - length, "%s%s%s%.0zu", length ? " " : "", draw.object,
                 draw.pass ? "." : "", draw.pass);
    }
    return order;
}

uint32_t scene_color(const drawn_scene *drawn, int32_t x, int32_t y)
{
    const xrast_pixel pixel = xrast_target_pixel(drawn->target, x, y);
    return (uint32_t)pixel.color[0] << 24 | (uint32_t)pixel.color[1] << 16 | (uint32_t)pixel.color[2] << 8 |
           pixel.color[3];
}

static void assert_scene_gives(scene_case given, const char *(*describe)(const drawn_scene *drawn))
{
    const drawn_scene drawn = draw_scene(given.text, NULL);
    const char *actual = describe(&drawn);
    ck_assert_str_eq(actual, given.expected);
    ck_assert_str_eq(last_message(drawn.diagnostics), "");
    release_scene(&drawn);
}

void assert_scene_picture(scene_case given)
{
    assert_scene_gives(given, scene_picture);
}

void assert_scene_order(scene_case given)
{
    assert_scene_gives(given, scene_order);
}
