/* Whole shaders in the styles that people publish, each through its preview. */
#include <stdlib.h>
#include <string.h>
#include <xrast/preview.h>

#include "base/text.h"
#include "support/in_task.h"

const char suite_name[] = "whole shaders";

/* The wall's edge is in the middle. The last three are on the chest, behind the wall and beside it. */
enum { SIDE = 96, CHEST_Y = 36, HIDDEN_X = 45, VISIBLE_X = 50 };

typedef struct picture {
    uint8_t pixels[SIDE][SIDE][4];
} picture;

/* Any warning fails the test. */
static const picture *preview(xr_task *task, const char *name, const char *override)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = desc.height = SIDE;
    desc.overrides = &override;
    desc.override_count = override != NULL;
    xrast_scene *scene = xrast_preview_load(xr_format(task, "tests/unity/shaderlab/shaders/%s.shader", name),
                                            NULL, &desc, NULL, task->diagnostics);
    for (size_t i = 0; i < xrast_diagnostics_count(task->diagnostics); i++) {
        const xrast_diagnostic *said = xrast_diagnostics_get(task->diagnostics, i);
        ck_assert_msg(said->severity == XRAST_SEVERITY_NOTE, "%s:%u: %s", name, said->line, said->message);
    }
    xrast_context *context = xrast_context_create(&(xrast_context_desc){NULL, 1}, NULL);
    xrast_target *target = xrast_target_create(SIDE, SIDE, NULL);
    ck_assert(xrast_scene_render(scene, context, target, NULL, task->diagnostics));
    const picture *found = xr_copy(task, xrast_target_color(target), sizeof *found);
    xrast_target_destroy(target);
    xrast_context_destroy(context);
    xrast_scene_destroy(scene);
    return found;
}

static const picture *preview_of_nothing(xr_task *task)
{
    return preview(task, "ui", "subject.ZTest=Never");
}

static bool column_differs(const picture *a, const picture *b, int x)
{
    bool differs = false;
    for (int y = 0; y < SIDE; y++) {
        differs |= memcmp(a->pixels[y][x], b->pixels[y][x], 3) != 0;
    }
    return differs;
}

/* Whether it changes the picture behind the wall and beside it, and a note that it must bring. */
static const struct {
    const char *name;
    bool hidden, visible;
    const char *note;
} shaders[] = {
    {"amplify-surface", false, true, "stand-in-shadows"},
    {"effect-bloom", false, true, "preview-shows-nothing"},
    {"effect-depth", false, true, NULL},
    {"effect-edges", true, true, "preview-effect"},
    {"effect-stack", true, true, "preview-effect"},
    {"fixed-lit", true, true, NULL},
    {"forge-lit", false, true, "pass-skipped"},
    {"glass", false, true, NULL},
    {"graph-lit", true, true, "stand-in-noise"},
    {"graph-unlit", true, false, NULL},
    {"particles", false, true, NULL},
    {"raymarch", false, true, NULL},
    {"sprite", false, true, NULL},
    {"standard-own-stages", false, true, "stand-in-standard"},
    {"standard-xray", true, true, "stand-in-standard"},
    {"stencil-mask", true, true, "preview-shows-nothing"},
    {"surface-written-out", false, true, "stand-in-probes"},
    {"surface-xray", true, true, NULL},
    {"toon-ramp", true, true, NULL},
    {"ui", false, true, NULL},
    {"urp-blit", true, true, "preview-effect"},
    {"urp-lit-copy", true, false, "preview-stencil"},
    {"urp-stock-passes", true, true, NULL},
    {"urp-water", false, true, NULL},
    {"urp-xray", true, true, NULL},
    {"wikibook-lighting", false, true, NULL},
};

TASK_TEST(a_shader_shows_on_its_side_of_the_wall)
{
    const picture *with = preview(task, shaders[_i].name, NULL);
    ck_assert(!shaders[_i].note || xrast_diagnostics_find(task->diagnostics, shaders[_i].note));
    const picture *without = preview_of_nothing(task);
    ck_assert_msg(column_differs(with, without, HIDDEN_X) == shaders[_i].hidden &&
                      column_differs(with, without, VISIBLE_X) == shaders[_i].visible,
                  "%s shows in the wrong places", shaders[_i].name);
}

/* Behind the wall, each channel is `scale` times the wall's, plus that of `added`. */
static const struct {
    const char *name;
    double scale, added[3];
} blends[] = {
    {"fixed-lit", 0, {255, 0, 0}},
    {"graph-unlit", 0.75, {63.75, 31.9, 0}},
    {"standard-xray", 0.5, {0, 127.5, 127.5}},
    {"toon-ramp", 0, {0, 0, 0}},
    {"urp-blit", -1, {255, 255, 255}},
};

TASK_TEST(the_hidden_part_has_its_colour)
{
    const uint8_t *with = preview(task, blends[_i].name, NULL)->pixels[CHEST_Y][HIDDEN_X];
    const uint8_t *wall = preview_of_nothing(task)->pixels[CHEST_Y][HIDDEN_X];
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(with[i], blends[_i].scale * wall[i] + blends[_i].added[i], 1.1);
    }
}

/* Both are white, opaque and half smooth. One has the stock stages, and the other its own. */
TASK_TEST(copies_of_the_standard_shader_agree)
{
    const uint8_t *stock = preview(task, "standard-xray", NULL)->pixels[CHEST_Y][VISIBLE_X];
    const uint8_t *own = preview(task, "standard-own-stages", NULL)->pixels[CHEST_Y][VISIBLE_X];
    for (int i = 0; i < 3; i++) {
        ck_assert_int_le(abs(stock[i] - own[i]), 1);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_shader_shows_on_its_side_of_the_wall, 0, XR_COUNT(shaders));
    tcase_add_loop_test(tests, the_hidden_part_has_its_colour, 0, XR_COUNT(blends));
    tcase_add_test(tests, copies_of_the_standard_shader_agree);
}
