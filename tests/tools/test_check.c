/* The rules of check, on scenes whose pixels are counted by hand and on the pairs in scenes/check. */
#include <stdio.h>
#include <string.h>
#include <xrast/explain.h>
#include <xrast/findings.h>

#include "base/task.h"
#include "support/cards.h"
#include "support/faults.h"
#include "support/suite.h"

#define HIDDEN "ZTest Greater ZWrite Off"
#define MARK "Stencil { Ref 1 Pass Replace }"
#define MASK "ColorMask 0 ZWrite Off " MARK
#define ON_MARKS "Stencil { Ref 1 Comp Equal }"
#define X_RAY "ZTest Always ZWrite Off " ON_MARKS
#define GLASS "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha"

/* The wall covers x from -20 to 0 and the figure from -4 to 6, so they overlap in 4 x 10 pixels. */
#define WALL(z, queue, state) CARD("wall", -10, z, 20, "#ff0000", queue, state)
#define FIGURE(name, z, queue, state) CARD(name, 1, z, 10, "#0000ff", queue, state)
#define BODY(z, queue) CARD("body", 1, z, 10, "#ffffff", queue, "")
#define LATE_CAMERA(clear) \
    CARD_CAMERA(", 'layers': 'Default'") "," CARD_CAMERA(", 'layers': 'Late', 'clear': '" clear "'")
#define LATE(...) CARD_WITH(", 'layer': 'Late'", __VA_ARGS__)
#define SKY_CAMERA CARD_CAMERA(", 'clear': 'sky'")
#define TWO_PROGRAMS(other)                                                    \
    CARDS("{'mesh': 'quad', 'position': [0, 0, 51], 'scale': 10, 'material': " \
          "{'shader': 'two-programs.shader', 'properties': {'_Other': " #other "}}}")

/* Two squares of side 10, the nearer one first; the farther one is 6 to the right, and darker. */
#define TWO_LAYERS(material)                                                                               \
    "{'width': 40, 'height': 40, 'cameras': [" CARD_CAMERA(                                                \
        "") "], 'meshes': {'layers': {'positions': "                                                       \
            "[0,0,5, 0,10,5, 10,10,5, 10,0,5, 6,0,9, 6,10,9, 16,10,9, 16,0,9], 'indices': [0,1,2, 0,2,3, " \
            "4,5,6, 4,6,7], "                                                                              \
            "'normals': [0,1,0, 0,1,0, 0,1,0, 0,1,0, 0,-1,0, 0,-1,0, 0,-1,0, 0,-1,0]}}, "                  \
            "'objects': [{'mesh': 'layers', 'material': " material "}]}"

/* Each finding as "id object pixels;", but for the notes of draws that had no effect. */
static const struct {
    const char *scene, *findings;
} cases[] = {
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 1999, HIDDEN)), "occluder-drawn-later ray 40;"},
    {CARDS(WALL(5, 2000, "")
               FIGURE("ray", 9, 1999, "ColorMask 0 ZWrite Off Stencil { Ref 1 ZFail Replace }")),
     "occluder-drawn-later ray 40;"},
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 2001, HIDDEN) BODY(9, 2002)), ""},
    /* Figures that hide each other, all drawn after all the hidden passes. */
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 2001, HIDDEN) BODY(9, 2002) FIGURE("ray", 7, 2001, HIDDEN)
               BODY(7, 2002)),
     ""},

    {CARDS(WALL(5, 2000, "") FIGURE("ray", 19, 2000, HIDDEN)), "order-dependent ray 40;"},
    /* The hidden pass is between two walls in either order, and only a third order puts it first. */
    {CARDS(CARD("near", 0, 5, 30, "#ff0000", 2000, "") CARD("ray", 0, 21, 10, "#0000ff", 2000, HIDDEN)
               CARD("far", 15, 20, 50, "#ff0000", 2000, "")),
     "order-dependent ray 100;"},
    {CARDS(CARD("a", -2, 50, 10, "#ff000080", 3000, GLASS) CARD("b", 2, 50.01, 10, "#0000ff80", 3000, GLASS)),
     "order-dependent b 60;"},
    {CARDS(CARD("a", -2, 50, 10, "#ff000080", 3000, GLASS) CARD("b", 2, 55, 10, "#0000ff80", 3000, GLASS)),
     ""},
    {CARDS(CARD("a", -2, 50, 10, "#800000", 3000, "ZWrite Off Blend One One")
               CARD("b", 2, 50.01, 10, "#000080", 3000, "ZWrite Off Blend One One")),
     ""},

    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 2001, "ZTest GEqual")), "hidden-pass-writes-depth ray 40;"},
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 2001, "ZTest Always") BODY(9, 2002)),
     "hidden-pass-writes-depth ray 40;"},
    {CARDS(WALL(5, 2000, "") FIGURE("label", 9, 4000, "ZTest Always")), ""},
    {CARDS(WALL(5, 2000, "") FIGURE("reset", 9, 2001, "ZTest Greater ColorMask 0") BODY(9, 2002)), ""},

    {CARDS(WALL(5, 2000, "") BODY(9, 2001) FIGURE("ray", 9, 2002, "ZTest GEqual ZWrite Off")),
     "self-occlusion ray 60;"},
    {CARDS(BODY(9, 1999) WALL(5, 2000, "") FIGURE("ray", 9, 2002, HIDDEN)), ""},

    {TWO_LAYERS("{'state': 'Stencil { Ref 1 ZFail Replace }'}, "
                "'overlay': {'shader': 'unlit', 'queue': 3000, 'state': '" X_RAY
                "', 'properties': {'_Color': '#0000ff'}}"),
     "self-occlusion layers 40;"},

    {TWO_LAYERS("{'state': 'ZWrite Off'}"), "far-over-near layers 40;"},
    {TWO_LAYERS("{'shader': 'unlit', 'state': 'ZWrite Off'}"), ""},
    {TWO_LAYERS("{'state': '" GLASS "'}"), ""},
    {TWO_LAYERS("{'shader': 'unlit', 'state': '" GLASS "', 'properties': {'_Color': '#ffffff80'}}"),
     "double-blend layers 40;"},

    {CARDS(FIGURE("ray", 9, 1999, X_RAY) WALL(5, 2000, MARK)), "stencil-read-before-write ray 40;"},
    {CARDS(WALL(5, 2000, "Stencil { Ref 1 Comp NotEqual }") FIGURE("hole", 4, 2001, MASK)),
     "stencil-read-before-write wall 40;"},
    {CARDS(FIGURE("ray", 9, 1999, HIDDEN " " ON_MARKS) WALL(5, 2000, MARK)),
     "stencil-read-before-write ray 40;"},
    /* One value serves two windows in turn. */
    {CARDS(CARD("a", -5, 2, 10, "#000000", 1, MASK) CARD("in a", 0, 9, 30, "#ff0000", 2, ON_MARKS)
               CARD("wipe", -5, 2, 10, "#000000", 3, "ColorMask 0 ZWrite Off Stencil { Pass Zero }")
                   CARD("b", 5, 2, 10, "#000000", 4, MASK) CARD("in b", 0, 8, 30, "#0000ff", 5, ON_MARKS)),
     ""},

    {CARDS_SEEN_BY(LATE_CAMERA("depth"), WALL(5, 2000, MARK) LATE("ray", 1, 9, 10, "#0000ff", 2000, X_RAY)),
     "stencil-cleared ray 40;"},
    {CARDS_SEEN_BY(LATE_CAMERA("none"), WALL(5, 2000, MARK) LATE("ray", 1, 9, 10, "#0000ff", 2000, X_RAY)),
     ""},

    {CARDS(WALL(9, 2000, MARK) FIGURE("ray", 5, 3000, X_RAY)), "stencil-from-behind ray 40;"},
    {CARDS(WALL(9, 2000, MARK) FIGURE("shadow", 5, 3000, ON_MARKS)), ""},
    {CARDS(WALL(9, 2000, MASK) FIGURE("through a window", 5, 3000, X_RAY)), ""},
    {CARDS(WALL(9, 2000, MARK) CARD("tint", 0, 2, 40, "#0000ff", 3000, X_RAY)), ""},

    {CARDS(WALL(5, 2000, MARK) CARD("door", 14, 5, 20, "#00ff00", 2000, MARK) FIGURE("ray", 9, 3000, X_RAY)),
     "stencil-shared ray 60;"},

    {CARDS(WALL(5, 2000, "") FIGURE("poster", 5, 2001, "")), "z-fighting poster 40;"},
    {CARDS(WALL(5, 2000, "") FIGURE("poster", 5, 2001, "Offset -1, -1")), ""},
    {CARDS(WALL(5, 2000, "") FIGURE("poster", 5, 2001, "") CARD("cover", 0, 2, 40, "#00ff00", 2002, "")), ""},
    {CARDS(BODY(5, 2000) FIGURE("twin", 5, 2000, "")), "z-fighting twin 100;"},
    {CARDS(BODY(5, 2000) FIGURE("paint", 5, 2001, "ZTest Equal")), ""},
    /* They cross along the middle of a column of pixels. */
    {CARDS(CARD("flat", 0.5, 50, 20, "#ff0000", 2000, MARK)
               CARD_WITH(", 'rotation': [0, 45, 0]", "turned", 0.5, 50, 20, "#0000ff", 2000, "")),
     ""},
    {TWO_PROGRAMS(1), "z-fighting quad 100;"},
    {TWO_PROGRAMS(0), ""},

    {CARDS_SEEN_BY(SKY_CAMERA, WALL(9, 2000, "") FIGURE("glass", 5, 2500, GLASS)), "sky-overdraw glass 60;"},
    {CARDS_SEEN_BY(SKY_CAMERA, WALL(9, 2000, "") FIGURE("glass", 5, 2501, GLASS)), ""},
    {CARDS_SEEN_BY(SKY_CAMERA, WALL(9, 2000, "") FIGURE("mask", 5, 2001, "ColorMask 0")),
     "depth-without-colour mask 60;"},
    {CARDS(WALL(9, 2000, "") FIGURE("mask", 5, 1999, "ColorMask 0")), ""},

    {CARDS_SEEN_BY(CARD_CAMERA(", 'replacement': {'shader': 'unlit', 'tag': 'XRay'}"), ""), ""},

    /* In a camera's texture. */
    {CARDS_SEEN_BY(CARD_CAMERA(", 'target': {'name': '_Map', 'width': 80, 'height': 80}"),
                   WALL(5, 2000, "") FIGURE("ray", 19, 2000, HIDDEN)),
     "order-dependent ray 160;"},
};

static xrast_findings *check(xrast_scene *scene)
{
    xrast_findings *findings = xrast_scene_check(scene, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(findings);
    return findings;
}

static const xrast_finding *find(const xrast_findings *findings, const char *id)
{
    const xrast_finding *finding = NULL;
    for (size_t i = 0; (finding = xrast_findings_get(findings, i)) && strcmp(finding->diagnostic.id, id) != 0;
         i++) {
    }
    return finding;
}

START_TEST(finds_what_happened_and_no_more)
{
    xrast_scene *scene = load_cards(cases[_i].scene);
    xrast_findings *findings = check(scene);
    xrast_scene_destroy(scene);
    char summary[512] = "";
    const xrast_finding *finding = NULL;
    for (size_t i = 0; (finding = xrast_findings_get(findings, i)); i++) {
        if (strcmp(finding->diagnostic.id, "draw-has-no-effect") != 0) {
            snprintf(summary + strlen(summary), sizeof summary - strlen(summary), "%s %s %d;",
                     finding->diagnostic.id, finding->object, (int)finding->pixels);
        }
    }
    ck_assert_str_eq(summary, cases[_i].findings);
    xrast_findings_destroy(findings);
}
END_TEST

static const struct {
    const char *scene, *reason;
} idle_draws[] = {
    {CARDS(FIGURE("a", -5, 2000, "")), "covers no pixel"},
    {CARDS(FIGURE("a", 5, 2000, "Cull Front")), "Cull Front threw away"},
    {CARDS(FIGURE("a", 5, 2000, HIDDEN)), "failed the depth test, ZTest Greater"},
    {CARDS(FIGURE("a", 5, 2000, ON_MARKS)), "failed the stencil test"},
    {CARDS(FIGURE("a", 5, 2000, "ColorMask 0 ZWrite Off")), "ColorMask 0"},
    {CARDS(FIGURE("a", 5, 2000, "Blend Zero One ZWrite Off")), "what was there already"},
    {CARDS("{'mesh': 'quad', 'position': [0, 0, 5], 'scale': 4, 'material': {'shader': 'lit-cutout', "
           "'properties': {'_Cutoff': 2}}}"),
     "discarded"},
};

START_TEST(says_why_a_draw_had_no_effect)
{
    xrast_scene *scene = load_cards(idle_draws[_i].scene);
    xrast_findings *findings = check(scene);
    ck_assert_uint_eq(xrast_findings_count(findings), 1);
    const xrast_diagnostic *note = &xrast_findings_get(findings, 0)->diagnostic;
    ck_assert_int_eq(note->severity, XRAST_SEVERITY_NOTE);
    ck_assert_msg(strstr(note->message, idle_draws[_i].reason), "%s", note->message);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

static xrast_scene *load_example(const char *id, const char *suffix)
{
    char path[128];
    snprintf(path, sizeof path, "scenes/check/%s%s.json", id, suffix);
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = 96;
    desc.height = 54;
    xrast_scene *scene = xrast_scene_load(path, &desc, NULL);
    ck_assert_msg(scene, "cannot load %s", path);
    return scene;
}

static bool pixel_has_draw(xrast_scene *scene, const xrast_finding *finding, size_t draw)
{
    xrast_history *history = xrast_explain(scene, finding->x, finding->y, NULL, NULL);
    const xrast_history_event *event = NULL;
    for (size_t i = 0; (event = xrast_history_get(history, i)) && event->step->draw.number != draw; i++) {
    }
    xrast_history_destroy(history);
    return event != NULL;
}

START_TEST(each_id_has_a_scene_and_a_mended_twin)
{
    const char *id = xrast_finding_id((size_t)_i);
    xrast_scene *scene = load_example(id, "");
    xrast_findings *findings = check(scene);
    const xrast_finding *finding = find(findings, id);
    ck_assert_msg(finding, "%s is not found", id);
    ck_assert(finding->diagnostic.line > 0 && strstr(finding->diagnostic.file, "scenes/") && *finding->fix);
    ck_assert(finding->pixels == 0 || pixel_has_draw(scene, finding, finding->draw));
    ck_assert(finding->other_draw == 0 || pixel_has_draw(scene, finding, finding->other_draw));
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);

    scene = load_example(id, "-mended");
    findings = check(scene);
    ck_assert_msg(!find(findings, id), "%s is not mended", id);
    finding = xrast_findings_get(findings, 0);
    ck_assert(!finding || finding->diagnostic.severity == XRAST_SEVERITY_NOTE);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

/* 2160 x 2160 clears alone are more than one band holds. */
START_TEST(a_frame_too_large_for_one_band_counts_the_same)
{
    xrast_scene *scene = load_cards(
        "{'width': 2160, 'height': 2160, 'cameras': [{'orthographic_size': 1080}], 'objects': ["
        "{'mesh': 'quad', 'position': [0, 0, 5], 'scale': [4, 2160, 1], 'material': {'shader': 'unlit'}},"
        "{'mesh': 'quad', 'position': [0, 0, 9], 'scale': [8, 2160, 1], 'material': {'shader': 'unlit', "
        "'queue': 1999, 'state': '" HIDDEN "'}}]}");
    xrast_findings *findings = check(scene);
    ck_assert_uint_eq(find(findings, "occluder-drawn-later")->pixels, 4 * 2160);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

static bool try_check(void *scene, xrast_diagnostics *diagnostics)
{
    xrast_context *context = xrast_context_create(&(xrast_context_desc){"reference", 1}, diagnostics);
    xrast_findings *findings = context ? xrast_scene_check(scene, context, NULL, diagnostics) : NULL;
    xrast_findings_destroy(findings);
    xrast_context_destroy(context);
    return findings != NULL;
}

START_TEST(survives_running_out_of_memory)
{
    xrast_scene *scene = load_cards(CARDS(WALL(5, 2000, MARK) FIGURE("ray", 9, 2000, X_RAY)));
    ck_assert_uint_gt(fail_each_allocation(try_check, scene), 0);
    xrast_scene_destroy(scene);
}
END_TEST

const char suite_name[] = "inspect/check";

void add_tests(TCase *tests)
{
    int ids = 0;
    while (xrast_finding_id((size_t)ids)) {
        ids++;
    }
    tcase_add_loop_test(tests, finds_what_happened_and_no_more, 0, XR_COUNT(cases));
    tcase_add_loop_test(tests, says_why_a_draw_had_no_effect, 0, XR_COUNT(idle_draws));
    tcase_add_loop_test(tests, each_id_has_a_scene_and_a_mended_twin, 0, ids);
    tcase_add_test(tests, a_frame_too_large_for_one_band_counts_the_same);
    tcase_add_test(tests, survives_running_out_of_memory);
}
