/* Whole shaders in the styles that people publish. Each draws the card of shader_trial.h, and must give the
 * colour that its own text calls for there. */
#include "base/path.h"
#include "base/text.h"
#include "support/scratch.h"
#include "support/shader_trial.h"

const char suite_name[] = "whole shaders";

#define FLAT(texture) "\"" texture "\": \"flat.png\""

/* The Standard and URP models for white with no smoothness, worked out as in shader_trial.h. */
#define ROUGH_STANDARD (0.47719 + 0.05103 + 0.03181)
#define ROUGH_URP_LIT (0.576 + 0.00356 + 0.004)

/* Shader Forge's own sum: Lambert on 0.779 of the tint, and 0.5 * 0.221 of the root of a GGX term of 0.1636.
 */
#define FORGE(tint) (CARD_LAMBERT * 0.77908 * (tint) + 0.04468)

/* Behind the wall, or before the backdrop: the shader's colour, blended over that one. */
#define OVER_WALL(alpha, r, g, b)                                           \
    {                                                                       \
        0.4 + (alpha) * ((r)-0.4), 0.2 + (alpha) * ((g)-0.2), (alpha) * (b) \
    }
#define OVER_BACKDROP(alpha, r, g, b)                                                   \
    {                                                                                   \
        0.2 + (alpha) * ((r)-0.2), 0.4 + (alpha) * ((g)-0.4), 0.6 + (alpha) * ((b)-0.6) \
    }

static const struct {
    const char *name, *properties;
    double color[3];
    bool hidden;
    const char *note;  /* One that it must bring. */
    const char *queue; /* In place of its own, or NULL. */
} shaders[] = {
    {"amplify-surface", "", .color = CARD_GREY(0.2 + 0.5)},
    {"effect-bloom", FLAT("_MainTex") "," FLAT("_Bloom"), .color = {0.2 + 0.2, 0.4 + 0.4, 1}},
    {"effect-depth", "", .color = CARD_GREY(3 * 2 / 11.0)},
    {"effect-edges", "\"_MainTex\": \"red\"", .color = {1, 0, 0}},
    {"effect-stack", FLAT("_MainTex"), .color = CARD_GREY(0.2 * 0.2127 + 0.4 * 0.7152 + 0.6 * 0.0722)},
    {"fixed-lit", "\"_SpecColor\": [0, 0, 0]", .color = CARD_GREY(2 * (0.1 + 0.5 * 0.8 * 0.5))},
    {"fixed-lit", "", {1, 0, 0}, .hidden = true},
    {"forge-lit", "", {FORGE(0.9), FORGE(0.6), FORGE(0.3)}, .note = "pass-skipped"},
    {"glass", "", .color = {1.2 * 0.2, 1.2 * 0.4, 1.2 * 0.6}},
    {"graph-lit", "\"Vector1_9c\": 0", CARD_GREY(ROUGH_URP_LIT), .note = "stand-in-noise"},
    {"graph-unlit", "", OVER_WALL(0.25, 1, 0.5, 0), .hidden = true, .queue = "Transparent"},
    {"particles", "", .color = {0.2 + 0.5 * 0.5, 0.4 + 0.5 * 0.5, 0.6 + 0.5 * 0.5}},
    {"raymarch", "", .color = {0.5, 0.5, 0}},
    {"sprite", "", .color = {CARD_LAMBERT, 0.8 * CARD_LAMBERT, 0.8 * CARD_LAMBERT}},
    {"standard-own-stages", "", CARD_GREY(CARD_STANDARD(1)), .note = "stand-in-standard"},
    {"standard-xray", "", CARD_GREY(CARD_STANDARD(1)), .note = "stand-in-standard"},
    {"standard-xray", "", OVER_WALL(0.5, 0, 1, 1), .hidden = true},
    {"stencil-mask", "", .color = {0.2, 0.4, 0.6}},
    {"surface-written-out", "", CARD_GREY(ROUGH_STANDARD), .note = "stand-in-probes"},
    {"surface-xray", "", .color = CARD_GREY(CARD_LAMBERT + 0.1 * 0.5)},
    {"surface-xray", "", OVER_WALL(0.2, 1, 0.4, 0), .hidden = true},
    {"toon-ramp", "", .color = CARD_GREY(0.9 * (0.2 + 0.8 * 2 * 128 / 255))},
    {"toon-ramp", "", CARD_GREY(0), .hidden = true},
    {"ui", "\"_Color\": [1, 0.5, 0, 0.5]", .color = OVER_BACKDROP(0.5, 1, 0.5, 0)},
    {"urp-blit", FLAT("_BlitTexture"), .color = {1 - 0.2, 1 - 0.4, 1 - 0.6}},
    {"urp-lit-copy", "", .color = CARD_GREY(CARD_URP_LIT(1))},
    {"urp-stock-passes", "", .color = CARD_GREY(CARD_LAMBERT)},
    {"urp-stock-passes", "", CARD_GREY(1), .hidden = true},
    {"urp-water", "", .color = OVER_BACKDROP(0.4 + 0.1, 0.1 + 0.02, 0.5 + 0.5 * 0.3 + 0.04, 1)},
    {"urp-xray", "", .color = CARD_GREY(CARD_LAMBERT)},
    {"urp-xray", "", {0.4 + 0.1, 0.2 + 0.1, 0.1}, .hidden = true},
    /* 0.2373 is the highlight, cos 30 to the tenth. */
    {"wikibook-lighting", "",
     .color = {CARD_LAMBERT + 0.2373, 0.5 * CARD_LAMBERT + 0.2373, 0.2 * CARD_LAMBERT + 0.2373}},
};

static xrast_pixel draw_shader(xr_task *task, const char *name, const char *properties, bool hidden,
                               const char *queue)
{
    const char *path =
        xr_path_resolve(task, xr_format(task, "tests/unity/shaderlab/shaders/%s.shader", name));
    xr_text material = {0};
    if (queue) {
        xr_text_format(task, &material, "\"queue\": \"%s\", ", queue);
    }
    xr_text_format(task, &material, "\"properties\": {%s}, \"shader\": ", properties);
    xr_text_add_json_string(task, &material, path);
    enter_scratch_folder();
    const xrast_pixel pixel = draw_card(task, (card_trial){.material = material.items, .hidden = hidden});
    leave_scratch_folder();
    return pixel;
}

TASK_TEST(a_shader_has_its_colour)
{
    assert_color_near(
        draw_shader(task, shaders[_i].name, shaders[_i].properties, shaders[_i].hidden, shaders[_i].queue),
        shaders[_i].color, shaders[_i].name);
    ck_assert(!shaders[_i].note || xrast_diagnostics_find(task->diagnostics, shaders[_i].note));
}

TASK_TEST(the_mask_leaves_its_number_in_the_stencil)
{
    ck_assert_uint_eq(draw_shader(task, "stencil-mask", "\"_StencilID\": 7", false, NULL).stencil, 7);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_shader_has_its_colour, 0, XR_COUNT(shaders));
    tcase_add_test(tests, the_mask_leaves_its_number_in_the_stencil);
}
