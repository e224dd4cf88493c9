/* A pixel's history: against values worked out by hand, and against the buffers that render draws. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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

/* The card covers x up to 0.5, which is half of pixel 20: samples 0 and 2 of four. */
#define HALF_COVERED(keys)            \
    CARDS_WITH(keys, CARD_CAMERA(""), \
               CARD("back", 0, 51, 40, "#000000", 1, "") CARD("card", -4.5, 26, 10, "#ffffff", 2, ""))

/* The light comes from the left at 45 degrees, so the post's shadow falls 10 to its right, on the middle. */
#define SHADOWED(keys, shader, x)                                                                     \
    CARDS_WITH(keys "'light': {'rotation': [0, 45, 0], 'shadows': 'hard', 'shadow_resolution': 512, " \
                    "'shadow_cascades': 2}, ",                                                        \
               CARD_CAMERA(""),                                                                       \
               "{'name': 'post', 'mesh': 'quad', 'position': [" #x                                    \
               ", 0, 10], 'scale': 8, 'material': {'shader': '" shader "'}},"                         \
               "{'name': 'wall', 'mesh': 'quad', 'position': [0, 0, 20], 'scale': 40}")

/* A screen that fills the view shows the texture of a camera that sees only the card "hidden". The middle of
 * pixel (20, 18) has u = 20.25/40 and v = 21.75/40, which is texel (40, 36) of 80x80. */
#define ON_SCREEN(keys, target, texture) ON_SCREEN_WITH("unlit", keys, target, texture)
#define ON_SCREEN_WITH(shader, keys, target, texture)                                                  \
    CARDS_WITH(                                                                                        \
        keys,                                                                                          \
        CARD_CAMERA(", 'layers': 'Far', 'target': {'name': '_Map', 'width': 80, 'height': 80" target   \
                    "}") "," CARD_CAMERA(", 'layers': 'Default'"),                                     \
        CARD_WITH(", 'layer': 'Far'", "hidden", 0, 26, 20, "#ff0000", 1,                               \
                  "") "{'name': 'screen', 'mesh': 'quad', 'position': [0.25, -0.25, 5], 'scale': 40, " \
                      "'material': {'shader': '" shader                                                \
                      "', 'properties': {'_MainTex': {'file': '_Map'" texture "}}}}")

/* A dark red card, and then a brighter one with that state. */
#define TWO_REDS(keys, state)         \
    CARDS_WITH(keys, CARD_CAMERA(""), \
               CARD("back", 0, 51, 40, "#400000", 1, "") CARD("card", 0, 26, 10, "#ff0000", 2, state))

#define EFFECT(state)                                                                      \
    CARDS_SEEN_BY(CARD_CAMERA(", 'effects': [{'shader': 'unlit', 'state': '" state "'}]"), \
                  CARD("card", 0, 26, 10, "#ff0000", 2, ""))

static const struct {
    const char *scene, *text;
} wordings[] = {
    {HALF_COVERED("'samples': 4, "), "  triangle 1, front face, sample 2: written"},
    {HALF_COVERED("'samples': 4, "),
     "sample 1, at (14, 6)/16: colour (0, 0, 0, 255), depth 8388608 (distance 51), stencil 0"},
    {HALF_COVERED("'samples': 4, "), "final: colour (127, 127, 127, 255)"},
    {HALF_COVERED("'samples': 4, "), "shows, in 2 of its 4 samples, \"card\" (draw 2), because it is "
                                     "nearer than \"back\" (draw 1); and in 2 it shows \"back\""},
    {HALF_COVERED("'samples': 2, 'hdr': true, "), "final: colour (0.5, 0.5, 0.5, 1)"},
    {HALF_COVERED("'samples': 2, 'graphics_api': 'direct3d', "),
     "depth 0.75 (distance 26) is nearer than 0.5 (distance 51), and ZTest is LEqual: pass"},
    {CARDS_WITH("'depth_bits': 16, ", CARD_CAMERA(""),
                CARD("card", 0, 26, 10, "#ffffff", 2, "Stencil { Ref 1 Comp Equal }")),
     "stencil is ignored: the target has no stencil buffer\n    depth 16384 (distance 26) <= 65535 "
     "(far): pass"},
    {CARDS_WITH("'meshes': {'wire': {'topology': 'lines', 'positions': [-5,1.5,9, 5,1.5,9], 'indices': "
                "[0, 1]}}, ",
                CARD_CAMERA(""), "{'mesh': 'wire'}"),
     "  line 0: written"},

    /* The surface that the user misses is the nearest of those that lost, and above all one behind the
       unseen. */
    {CARDS(CARD("wall", 0, 9, 20, "#ff0000", 1, "Stencil { Ref 1 Comp Equal }")
               CARD("crate", 0, 5, 20, "#ff0000", 2, "Stencil { Ref 1 Comp Equal }")
                   CARD("floor", 0, 50, 20, "#ff0000", 3, "Stencil { Ref 1 Comp Equal }")),
     "; \"crate\" (draw 2) failed its stencil test"},
    {CARDS(CARD("clear", 0, 5, 20, "#ff000000", 1, "Blend SrcAlpha OneMinusSrcAlpha")
               CARD("far", 0, 9, 20, "#ff0000", 2, "")),
     "; \"far\" (draw 2) failed the depth test behind \"clear\" (draw 1), which wrote depth there but "
     "cannot be seen.\n"},
    {CARDS(CARD("hero", 0, 9, 20, "#ff0000", 1, "") CARD("wall", 0, 5, 20, "#00ff00", 2, "")
               CARD("glass", 0, 3, 20, "#0000ff80", 3, "Blend SrcAlpha OneMinusSrcAlpha")),
     "; \"hero\" (draw 1) was drawn there, but \"wall\" (draw 2) covered it.\n"},
    {CARDS("{'mesh': 'quad', 'position': [0, 0, 51], 'scale': 10, 'material': {'shader': "
           "'two-programs.shader'}}"),
     "shows \"quad\" pass 1 (draw 2)"},

    {CARDS("{'name': 'holed', 'mesh': 'quad', 'position': [0, 0, 5], 'scale': 20, 'material': {'shader': "
           "'lit-cutout', 'properties': {'_Cutoff': 2}}}"),
     "; \"holed\" (draw 1) was discarded by its shader.\n"},

    {TWO_REDS("", "Blend One One BlendOp Sub"),
     "colour (255, 0, 0) * 255/255 - (64, 0, 0) * 255/255 -> (191, 0, 0)"},
    {TWO_REDS("", "Blend One One BlendOp RevSub"),
     "colour (64, 0, 0) * 255/255 - (255, 0, 0) * 255/255 -> (0, 0, 0)"},
    {TWO_REDS("", "Blend One One BlendOp Min"), "colour min((255, 0, 0), (64, 0, 0)) -> (64, 0, 0)"},
    {TWO_REDS("", "Blend One One BlendOp Max"), "colour max((255, 0, 0), (64, 0, 0)) -> (255, 0, 0)"},
    {TWO_REDS("", "AlphaToMask On"), "  AlphaToMask On (cards.json:1)\n"},
    {TWO_REDS("'depth_bits': 16, ", "Stencil { Comp Never }"), "stencil is ignored"},

    {EFFECT(""), "shows what the effect \"effect\" (draw 2) made of \"card\" (draw 1)"},
    {EFFECT(""), "  ZTest Always (fixed for an effect)\n"},
    {EFFECT("ColorMask 0"), "shows \"card\" (draw 1), because nothing hid it; the effect \"effect\" (draw 2) "
                            "passed both tests, but its ColorMask"},

    {ON_SCREEN("", "", ""),
     "\"screen\" (draw 2) read the texture \"_Map\" at (40, 36), which shows \"hidden\" (draw 1).\n"},
    {ON_SCREEN("'graphics_api': 'direct3d', ", "", ""), "\"_Map\" at (40, 36), which shows \"hidden\""},
    {ON_SCREEN("", ", 'depth_only': true", ""),
     "at (40, 36), which holds the depth of \"hidden\" (draw 1), at distance 26.\n"},
    {ON_SCREEN("", "", ", 'offset': [1, -1]"), "\"_Map\" at (79, 79), which shows the background"},
    {ON_SCREEN("", "", ", 'offset': [1, -1], 'wrap': 'repeat'"), "\"_Map\" at (40, 36)"},
    {ON_SCREEN("", "", ", 'offset': [1, -1], 'wrap': 'mirror'"), "\"_Map\" at (39, 43)"},
    {ON_SCREEN("", "", ", 'offset': [1, -1], 'wrap': ['mirror', 'repeat']"), "\"_Map\" at (39, 36)"},
    {ON_SCREEN_WITH("mirroring.shader", "", "", ", 'offset': [1, -1]"), "\"_Map\" at (39, 43)"},
    {SHADOWED("", "lit", -10), "lies in the shadow of \"post\" (draw 1).\n"},
    {SHADOWED("'pipeline': 'urp', 'graphics_api': 'direct3d', ", "lit", -10),
     "lies in the shadow of \"post\" (draw 1).\n"},
    {SHADOWED("", "late-x-ray.shader", -10), "cast by a ShadowCaster pass that its shader takes from"},
    /* The same post and wall as one mesh. */
    {CARDS_WITH("'light': {'rotation': [0, 45, 0], 'shadows': 'hard', 'shadow_resolution': 512}, 'meshes': "
                "{'both': {'positions': [-14,-4,10, -10,8,10, -6,-4,10, -9,-9,20, 0,18,20, 9,-9,20], "
                "'normals': [0,0,-1, 0,0,-1, 0,0,-1, 0,0,-1, 0,0,-1, 0,0,-1]}}, ",
                CARD_CAMERA(""), "{'mesh': 'both'}"),
     "lies in the shadow of its own mesh (draw 1).\n"},
    {SHADOWED("", "lit", -15), "because nothing hid it.\n"},
    {CARDS_WITH("'sky': 'procedural', ", "{'clear': 'sky', 'far': 500}", ""),
     "depth 16777215 (distance 500) <="},
    {CARDS_SEEN_BY(CARD_CAMERA(", 'redraw': {'state': 'ZTest Greater'}"),
                   CARD("card", 0, 7, 20, "#ffffff", 1, "")),
     "the redraw of \"card\" (draw 2) failed ZTest Greater against \"card\" (draw 1)"},
    /* An oblique near plane bends depth, but not distance. */
    {CARDS_SEEN_BY("{'clip_plane': {'point': [0, 0, 2], 'normal': [0.3, 0.2, 1]}}",
                   CARD("card", 0, 7, 20, "#ffffff", 1, "")),
     "(distance 7.000"},
    /* It also tilts the far plane, which the middle of this view never reaches. */
    {CARDS_SEEN_BY("{'clear': 'sky', 'clip_plane': {'point': [0, 0, 2], 'normal': [1, 0, 1]}}", ""),
     "depth 16777215 (far) <= 16777215 (far): pass"},
};

START_TEST(says_it_in_the_terms_of_the_frame)
{
    xrast_scene *scene = load_cards(wordings[_i].scene);
    xrast_history *history = xrast_explain(scene, 20, 18, NULL, NULL);
    assert_contains(xrast_history_text(history), wordings[_i].text);
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

/* The JSON is compared without its white space, and with ' for ". */
static const struct {
    const char *scene, *json;
} documents[] = {
    {HALF_COVERED("'samples': 2, "), "'samples':[{'color':[0,0,0,255],'depth':8388608,'stencil':0},{'color':["
                                     "255,255,255,255],'depth':4194304,'stencil':0}],'final':"},
    {HALF_COVERED("'samples': 2, 'hdr': true, "), "'color_value':[0.5,0.5,0.5,1]},'reads':[]"},
    {TWO_REDS("'hdr': true, ", "Blend One One"), "'source_value':[1,0,0,1],'source_factor_value':[1,1,1,1],'"
                                                 "destination_factor_value':[1,1,1,1],'color_op':'Add'"},
    {TWO_REDS("'depth_bits': 32, ", ""),
     "'final':{'color':[255,0,0,255],'depth':1048576000,'stencil':0,'depth_value':0.25}"},
    {TWO_REDS("'graphics_api': 'direct3d', ", ""), "'nearer':'incoming','result':'pass','written_by':1}"},
    {TWO_REDS("'depth_bits': 16, ", ""),
     "'outcome':'written','depth_test':{'compare':'LEqual','incoming':16384,'stored':32768,"},
    {TWO_REDS("", "Cull Front"), "'outcome':'culled','before':"},
    {ON_SCREEN("", "", ""), "'reads':[{'draw':2,'texture':'_Map','x':40,'y':36,'fragments':[{'draw':1,'"
                            "camera':0,'object':'hidden',"},
    /* Nothing is blended into a target without colour. */
    {ON_SCREEN("", ", 'depth_only': true", ""), "'result':'pass','written_by':0},'before':"},
};

START_TEST(the_json_has_the_keys_of_each_format)
{
    xrast_scene *scene = load_cards(documents[_i].scene);
    xrast_history *history = xrast_explain(scene, 20, 18, NULL, NULL);
    char *json = xrast_history_json(history, NULL);
    char *end = json;
    for (const char *next = json; *next; next++) {
        if (*next != ' ' && *next != '\n') {
            *end++ = *next;
        }
    }
    *end = '\0';
    char *expected = cards_text(documents[_i].json);
    ck_assert_msg(strstr(json, expected), "no %s", expected);
    free(expected);
    free(json);
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

/* A pixel starts with room for 1040 fragments, so the trace must start again with more. */
START_TEST(a_long_history_is_whole)
{
    enum { POINTS = 1500 };
    static char text[8 * POINTS + 512];
    char *end =
        text + sprintf(text, "{'width': 40, 'height': 40, 'cameras': [" CARD_CAMERA(
                                 "") "], 'objects': [{'mesh': 'pile'}], 'meshes': {'pile': {'topology': "
                                     "'points', 'positions': [0.5, 1.5, 9], 'indices': [");
    for (int i = 0; i < POINTS; i++) {
        end += sprintf(end, "0%s", i + 1 < POINTS ? "," : "]}}}");
    }
    xrast_scene *scene = load_cards(text);
    xrast_history *history = xrast_explain(scene, 20, 18, NULL, NULL);
    for (size_t i = 0; i < POINTS; i++) {
        ck_assert_uint_eq(xrast_history_get(history, 1 + i)->fragment.triangle->index, i);
    }
    ck_assert_ptr_null(xrast_history_get(history, 1 + POINTS));
    xrast_history_destroy(history);
    xrast_scene_destroy(scene);
}
END_TEST

START_TEST(a_name_is_cut_short_and_cannot_steer_a_terminal)
{
    char text[4096] = CARDS("");
    char *end = text + strlen(text) - 2;
    end += sprintf(end, "{'mesh': 'quad', 'position': [0, 0, 5], 'scale': 20, 'name': '\\u009b\\u001b[2J");
    memset(end, 'n', 3000);
    memcpy(end + 3000, "'}]}", sizeof "'}]}");
    xrast_scene *scene = load_cards(text);
    xrast_history *history = xrast_explain(scene, 20, 18, NULL, NULL);
    char *json = xrast_history_json(history, NULL);
    const char *outputs[] = {xrast_history_text(history), json};
    for (size_t i = 0; i < XR_COUNT(outputs); i++) {
        ck_assert(!strchr(outputs[i], '\033') && !strstr(outputs[i], "\xC2\x9B") &&
                  strspn(strstr(outputs[i], "nn"), "n") < 120);
    }
    free(json);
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

const char suite_name[] = "tools/explain";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lists_each_fragment_with_its_outcome_and_writers);
    tcase_add_test(tests, a_face_that_showed_is_not_said_to_be_culled);
    tcase_add_loop_test(tests, says_it_in_the_terms_of_the_frame, 0, XR_COUNT(wordings));
    tcase_add_loop_test(tests, the_json_has_the_keys_of_each_format, 0, XR_COUNT(documents));
    tcase_add_test(tests, a_long_history_is_whole);
    tcase_add_test(tests, a_name_is_cut_short_and_cannot_steer_a_terminal);
    tcase_add_loop_test(tests, ends_with_what_render_draws, 0, XR_COUNT(rendered));
    tcase_add_test(tests, survives_running_out_of_memory);
}
