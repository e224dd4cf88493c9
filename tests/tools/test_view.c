/* The views, on cards whose pixels are known. */
#include <stdio.h>
#include <string.h>
#include <xrast/view.h>

#include "support/cards.h"
#include "support/faults.h"
#include "support/suite.h"
#include "tools/view/palette.h"

/* Along the middle row: nothing to x = 4, the wall alone to 14, both to 24, and the far card alone to 34. */
#define SCENE                                                                     \
    CARDS(CARD("wall", -5, 5, 20, "#ff0000", 1, "Stencil { Ref 3 Pass Replace }") \
              CARD("far", 5, 50, 20, "#0000ff", 2, "Stencil { ZFail IncrSat }"))

enum { NOTHING_X = 2, WALL_X = 10, BOTH_X = 20, FAR_X = 30, ROW = 17 };

static xrast_image *view_of(const char *text, xrast_view_kind kind, bool legend, size_t last_draw)
{
    xrast_scene *scene = load_cards(text);
    xrast_render_desc desc = xrast_render_desc_default(scene);
    desc.last_draw = last_draw;
    xrast_image *image = xrast_scene_view(scene, &(xrast_view_desc){kind, legend}, &desc, NULL);
    ck_assert_ptr_nonnull(image);
    xrast_scene_destroy(scene);
    return image;
}

static xr_rgb color_at(const xrast_image *image, int32_t x, int32_t y)
{
    const uint8_t *bytes =
        xrast_image_pixels(image) + 4 * ((size_t)y * (size_t)xrast_image_width(image) + (size_t)x);
    return (xr_rgb)bytes[0] << 16 | (xr_rgb)bytes[1] << 8 | bytes[2];
}

static size_t count_color(const xrast_image *image, int32_t top, xr_rgb color)
{
    size_t count = 0;
    for (int32_t y = top; y < xrast_image_height(image); y++) {
        for (int32_t x = 0; x < xrast_image_width(image); x++) {
            count += color_at(image, x, y) == color;
        }
    }
    return count;
}

/* For the four stretches of the row: equal letters have equal colours, and "." is black. */
static const char *const patterns[] = {[XRAST_VIEW_DEPTH] = ".aab",
                                       [XRAST_VIEW_STENCIL] = ".ab.",
                                       [XRAST_VIEW_OVERDRAW] = ".aba",
                                       [XRAST_VIEW_OBJECTS] = ".aab"};

START_TEST(equal_values_get_equal_colours_and_the_legend_has_each)
{
    static const int32_t columns[] = {NOTHING_X, WALL_X, BOTH_X, FAR_X};
    xrast_image *image = view_of(SCENE, (xrast_view_kind)_i, true, XRAST_ALL_DRAWS);
    xrast_image *bare = view_of(SCENE, (xrast_view_kind)_i, false, XRAST_ALL_DRAWS);
    ck_assert(xrast_image_width(bare) == 40 && xrast_image_height(bare) == 40);
    for (size_t a = 0; a < XR_COUNT(columns); a++) {
        const xr_rgb color = color_at(image, columns[a], ROW);
        ck_assert_uint_eq(color, color_at(bare, columns[a], ROW));
        ck_assert((color == 0) == (patterns[_i][a] == '.'));
        ck_assert_uint_gt(count_color(image, 40, color), 0);
        for (size_t b = 0; b < a; b++) {
            ck_assert((color == color_at(image, columns[b], ROW)) == (patterns[_i][a] == patterns[_i][b]));
        }
    }
    xrast_image_destroy(bare);
    xrast_image_destroy(image);
}
END_TEST

static const char *const formats[] = {"'graphics_api': 'direct3d', ", "'samples': 4, 'hdr': true, ",
                                      "'samples': 8, 'color_space': 'linear', "};

START_TEST(a_view_does_not_depend_on_the_format)
{
    char text[1024];
    snprintf(text, sizeof text, "{%s%s", formats[_i], &SCENE[1]);
    for (size_t kind = 0; kind < XR_COUNT(patterns); kind++) {
        xrast_image *plain = view_of(SCENE, (xrast_view_kind)kind, false, XRAST_ALL_DRAWS);
        xrast_image *other = view_of(text, (xrast_view_kind)kind, false, XRAST_ALL_DRAWS);
        ck_assert_mem_eq(xrast_image_pixels(plain), xrast_image_pixels(other), (size_t)40 * 40 * 4);
        xrast_image_destroy(other);
        xrast_image_destroy(plain);
    }
}
END_TEST

/* The far card's left edge runs down the middle of column 15, behind the wall, and its right one down 35. */
START_TEST(the_wireframe_dims_hidden_edges)
{
    xrast_image *image =
        view_of(CARDS(CARD("wall", -5, 5, 20, "#ff0000", 1, "") CARD("far", 5.5, 50, 20, "#0000ff", 2, "")),
                XRAST_VIEW_WIREFRAME, false, XRAST_ALL_DRAWS);
    ck_assert_uint_eq(color_at(image, 35, ROW), xr_category_color(1));
    ck_assert_uint_eq(color_at(image, 15, ROW), xr_dimmed(xr_category_color(1), 0.72));
    ck_assert_uint_eq(color_at(image, 33, 20), 0);
    xrast_image_destroy(image);
}
END_TEST

START_TEST(near_is_bright_and_until_stops_the_frame)
{
    xrast_image *whole = view_of(SCENE, XRAST_VIEW_DEPTH, true, XRAST_ALL_DRAWS);
    xrast_image *early = view_of(SCENE, XRAST_VIEW_DEPTH, true, 1);
    ck_assert_uint_gt(color_at(whole, WALL_X, ROW) >> 8 & 0xFF, color_at(whole, FAR_X, ROW) >> 8 & 0xFF);
    ck_assert_uint_eq(color_at(early, FAR_X, ROW), 0);
    ck_assert_int_eq(xrast_image_height(early), xrast_image_height(whole));
    xrast_image_destroy(early);
    xrast_image_destroy(whole);
}
END_TEST

START_TEST(every_stencil_value_has_its_own_colour)
{
    for (unsigned a = 0; a <= UINT8_MAX; a++) {
        for (unsigned b = 0; b < a; b++) {
            if (xr_stencil_color((uint8_t)a) == xr_stencil_color((uint8_t)b)) {
                ck_abort_msg("%u and %u", a, b);
            }
        }
    }
}
END_TEST

/* A small picture is 216 pixels square here, so a unit is 5.4 of them. */
START_TEST(the_sheet_has_the_buffers_after_each_draw)
{
    xrast_image *sheet = view_of(SCENE, XRAST_VIEW_SHEET, false, XRAST_ALL_DRAWS);
    ck_assert_uint_eq(count_color(sheet, 0, 0xFF0000), 2 * 108 * 108);
    ck_assert_uint_eq(count_color(sheet, 0, 0x0000FF), 54 * 108);
    ck_assert_uint_eq(count_color(sheet, 0, xr_stencil_color(3)), (108 + 54) * 108);
    ck_assert_uint_eq(count_color(sheet, 0, xr_stencil_color(4)), 54 * 108);
    ck_assert_uint_eq(count_color(sheet, 0, xr_ramp_color(1)), 54 * 108);
    xrast_image_destroy(sheet);
}
END_TEST

START_TEST(a_long_frame_fits_and_an_empty_one_draws)
{
    char text[8192] = "{'width': 400, 'height': 4, 'objects': [";
    for (int i = 0; i < 100; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "{'mesh': 'cube', 'position': [%d, 0, 0]}%s", 2 * i, i < 99 ? "," : "]}");
    }
    xrast_image *image = view_of(text, (xrast_view_kind)_i, true, XRAST_ALL_DRAWS);
    ck_assert(xrast_image_width(image) < 4000 && xrast_image_height(image) < 1000);
    xrast_image_destroy(image);
    xrast_image_destroy(view_of("{'width': 1, 'height': 1}", (xrast_view_kind)_i, true, XRAST_ALL_DRAWS));
}
END_TEST

/* The light looks as the camera does, so its map has the small card in the middle of the large one. */
START_TEST(the_shadow_view_shows_the_casters_and_needs_a_map)
{
    xrast_image *image =
        view_of(CARDS_WITH("'light': {'rotation': [0, 0, 0], 'shadows': true, 'shadow_resolution': 64}, ",
                           CARD_CAMERA(""),
                           "{'mesh': 'quad', 'position': [0, 0, 10], 'scale': 8}, {'mesh': 'quad', "
                           "'position': [0, 0, 20], 'scale': 40}"),
                XRAST_VIEW_SHADOW, false, XRAST_ALL_DRAWS);
    ck_assert(xrast_image_width(image) == 64 && xrast_image_height(image) == 64);
    ck_assert_uint_eq(color_at(image, 32, 32), xr_category_color(0));
    ck_assert_uint_eq(color_at(image, 16, 32), xr_dimmed(xr_category_color(1), 0.6));
    ck_assert_uint_eq(color_at(image, 0, 0), XR_NOTHING);
    xrast_image_destroy(image);

    xrast_scene *scene = load_cards(SCENE);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(
        xrast_scene_view(scene, &(xrast_view_desc){.kind = XRAST_VIEW_SHADOW}, NULL, diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "no-shadow-map"));
    xrast_diagnostics_destroy(diagnostics);
    xrast_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *scene;
    xrast_view_desc desc;
} refusals[] = {
    {SCENE, {.kind = (xrast_view_kind)(XRAST_VIEW_SHADOW + 1)}},
    {"{'width': 1, 'height': 16384}", {XRAST_VIEW_STENCIL, .legend = true}},
};

START_TEST(refuses_an_unknown_view_and_one_too_high_for_its_legend)
{
    xrast_scene *scene = load_cards(refusals[_i].scene);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(xrast_scene_view(scene, &refusals[_i].desc, NULL, diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "out-of-range"));
    xrast_diagnostics_destroy(diagnostics);
    xrast_scene_destroy(scene);
}
END_TEST

static bool try_view(void *scene, xrast_diagnostics *diagnostics)
{
    xrast_image *image = xrast_scene_view(scene, NULL, NULL, diagnostics);
    xrast_image_destroy(image);
    return image != NULL;
}

START_TEST(survives_running_out_of_memory)
{
    xrast_scene *scene = load_cards(SCENE);
    ck_assert_uint_gt(fail_each_allocation(try_view, scene), 0);
    xrast_scene_destroy(scene);
}
END_TEST

const char suite_name[] = "tools/view";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equal_values_get_equal_colours_and_the_legend_has_each, 0, XR_COUNT(patterns));
    tcase_add_loop_test(tests, a_view_does_not_depend_on_the_format, 0, XR_COUNT(formats));
    tcase_add_test(tests, the_wireframe_dims_hidden_edges);
    tcase_add_test(tests, near_is_bright_and_until_stops_the_frame);
    tcase_add_test(tests, every_stencil_value_has_its_own_colour);
    tcase_add_test(tests, the_sheet_has_the_buffers_after_each_draw);
    tcase_add_loop_test(tests, a_long_frame_fits_and_an_empty_one_draws, 0, XRAST_VIEW_SHADOW);
    tcase_add_test(tests, the_shadow_view_shows_the_casters_and_needs_a_map);
    tcase_add_loop_test(tests, refuses_an_unknown_view_and_one_too_high_for_its_legend, 0,
                        XR_COUNT(refusals));
    tcase_add_test(tests, survives_running_out_of_memory);
}
