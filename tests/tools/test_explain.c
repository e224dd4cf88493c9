/* A pixel's history: against values worked out by hand, and against the buffers that render draws. */
#include <math.h>
#include <string.h>
#include <xrast/explain.h>

#include "base/task.h"
#include "support/cards.h"
#include "support/command.h"
#include "support/faults.h"
#include "support/suite.h"

#define EVERY_OUTCOME                                                                                       \
    CARDS(CARD("wall", 0, 26, 20, "#ff0000", 1, "Stencil { Ref 1 Pass Replace }")                           \
              CARD("behind", 0, 51, 20, "#ffffff", 2, "Stencil { ZFail IncrSat }")                          \
                  CARD("turned", 0, 5, 20, "#ffffff", 3, "Cull Front")                                      \
                      CARD("refused", 0, 5, 20, "#ffffff", 4,                                               \
                           "Stencil { Ref 1 Comp Equal }") "{'name': 'holed', 'mesh': 'quad', 'position': " \
                                                           "[0, 0, 5], 'scale': 20, 'material': "           \
                                                           "{'shader': 'lit-cutout', 'queue': 5, "          \
                                                           "'properties': {'_Cutoff': 2}}}," CARD(          \
                                                               "ray", 0, 76, 20, "#0000ff80", 6,            \
                                                               "ZTest Greater ZWrite Off Blend SrcAlpha "   \
                                                               "OneMinusSrcAlpha"))

START_TEST(lists_each_fragment_with_its_outcome_and_writers)
{
    static const struct {
        const char *object;
        xrast_outcome outcome;
        uint8_t stencil;
        size_t stencil_writer;
    } expected[] = {
        {"wall", XRAST_OUTCOME_WRITTEN, 1, 0},    {"behind", XRAST_OUTCOME_DEPTH_FAIL, 2, 1},
        {"turned", XRAST_OUTCOME_CULLED, 2, 2},   {"refused", XRAST_OUTCOME_STENCIL_FAIL, 2, 2},
        {"holed", XRAST_OUTCOME_DISCARDED, 2, 2}, {"ray", XRAST_OUTCOME_WRITTEN, 2, 2},
    };
    xrast_scene *scene = load_cards(EVERY_OUTCOME);
    xrast_history *history = xrast_explain(scene, 22, 15, NULL, NULL);
    ck_assert_uint_eq(xrast_history_get(history, 0)->step->cleared, XRAST_BUFFER_ALL);
    for (size_t i = 0; i < XR_COUNT(expected); i++) {
        const xrast_history_event *event = xrast_history_get(history, i + 1);
        ck_assert_str_eq(event->step->draw.object, expected[i].object);
        ck_assert_int_eq(event->fragment.outcome, expected[i].outcome);
        ck_assert_uint_eq(event->fragment.after.stencil, expected[i].stencil);
        ck_assert_uint_eq(event->stencil_writer->draw.number, expected[i].stencil_writer);
    }
    ck_assert_ptr_null(xrast_history_get(history, XR_COUNT(expected) + 1));
    const xrast_history_event *ray = xrast_history_get(history, XR_COUNT(expected));
    ck_assert(fabs(ray->distance - 76) < 1e-4 && fabs(ray->distance_before - 26) < 1e-4);
    ck_assert_uint_eq(ray->depth_writer->draw.number, 1);

    const char *text = xrast_history_text(history);
    assert_contains(text, "stencil (1 & 255) == (2 & 255): fail, against draw 2 \"behind\"");
    assert_contains(text, "stencil ZFail IncrSat: 1 -> 2");
    assert_contains(text, "blend colour (0, 0, 255) * 128/255 + (255, 0, 0) * 127/255 -> (127, 0, 128)");
    assert_contains(text, "ZTest Greater (cards.json:1)");
    assert_contains(text, "default: Cull Back");
    assert_contains(xrast_history_summary(history),
                    "\"ray\" (draw 6) blended over \"wall\" (draw 1), because ZTest Greater lets it through");
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

/* A cube's back face comes before its front one in the mesh. */
START_TEST(a_face_that_showed_is_not_said_to_be_culled)
{
    xrast_scene *scene = load_cards(CARDS("{'mesh': 'cube', 'position': [0, 0, 40], 'scale': 20}," CARD(
        "card", 0, 5, 20, "#ffffff", 2001, "")));
    xrast_history *history = xrast_explain(scene, 22, 15, NULL, NULL);
    ck_assert_int_eq(xrast_history_get(history, 1)->fragment.outcome, XRAST_OUTCOME_CULLED);
    ck_assert_str_eq(xrast_history_summary(history),
                     "The pixel shows \"card\" (draw 2), because it is nearer than \"cube\" (draw 1).");
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

static const char *const rendered[] = {"scenes/check/replacement-missing-property-mended.json",
                                       "scenes/check/depth-texture-too-early-mended.json",
                                       "scenes/check/sky-overdraw.json"};

START_TEST(ends_with_what_render_draws)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = 32;
    desc.height = 18;
    xrast_scene *scene = xrast_scene_load(rendered[_i], &desc, NULL);
    xrast_context *context = xrast_context_create(NULL, NULL);
    xrast_target *target = xrast_target_create(desc.width, desc.height, NULL);
    ck_assert(xrast_scene_render(scene, context, target, NULL, NULL));
    for (int32_t i = 0; i < desc.width * desc.height; i += 13) {
        xrast_history *history = xrast_explain(scene, i % desc.width, i / desc.width, NULL, NULL);
        const xrast_pixel drawn = xrast_target_pixel(target, i % desc.width, i / desc.width);
        size_t last = 0;
        while (xrast_history_get(history, last + 1)) {
            last++;
        }
        const xrast_pixel told[] = {xrast_history_final(history),
                                    xrast_history_get(history, last)->fragment.after};
        for (size_t k = 0; k < XR_COUNT(told); k++) {
            ck_assert(memcmp(told[k].color, drawn.color, 4) == 0 && told[k].depth == drawn.depth &&
                      told[k].stencil == drawn.stencil);
        }
        xrast_history_destroy(history);
    }
    xrast_target_destroy(target);
    xrast_context_destroy(context);
    xrast_scene_destroy(scene);
}
END_TEST

static bool try_explain(void *scene, xrast_diagnostics *diagnostics)
{
    xrast_history *history = xrast_explain(scene, 22, 15, NULL, diagnostics);
    xrast_history_destroy(history);
    return history != NULL;
}

START_TEST(survives_running_out_of_memory)
{
    xrast_scene *scene = load_cards(EVERY_OUTCOME);
    ck_assert_uint_gt(fail_each_allocation(try_explain, scene), 0);
    xrast_scene_destroy(scene);
}
END_TEST

const char suite_name[] = "inspect/explain";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lists_each_fragment_with_its_outcome_and_writers);
    tcase_add_test(tests, a_face_that_showed_is_not_said_to_be_culled);
    tcase_add_loop_test(tests, ends_with_what_render_draws, 0, XR_COUNT(rendered));
    tcase_add_test(tests, survives_running_out_of_memory);
}
