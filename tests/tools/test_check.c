/* The rules of check, on scenes whose pixels are counted by hand and on the pairs in scenes/check. */
#include <stdio.h>
#include <stdlib.h>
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
#define BLEND "Blend SrcAlpha OneMinusSrcAlpha"
#define GLASS "ZWrite Off " BLEND
#define OFF_MARKS "Stencil { Ref 1 Comp NotEqual }"
#define MASK_2 "ColorMask 0 ZWrite Off Stencil { Ref 2 Pass Replace }"

/* The wall covers x from -20 to 0 and the figure from -4 to 6, so they overlap in 4 x 10 pixels. */
#define WALL(z, queue, state) CARD("wall", -10, z, 20, "#ff0000", queue, state)
#define FIGURE(name, z, queue, state) CARD(name, 1, z, 10, "#0000ff", queue, state)
#define BODY(z, queue) CARD("body", 1, z, 10, "#ffffff", queue, "")
#define LATE_CAMERA(clear) \
    CARD_CAMERA(", 'layers': 'Default'") "," CARD_CAMERA(", 'layers': 'Late', 'clear': '" clear "'")
#define LATE(...) CARD_WITH(", 'layer': 'Late'", __VA_ARGS__)
#define CHILD(...) CARD_WITH(", 'parent': 'hero'", __VA_ARGS__)
#define SKY_CAMERA CARD_CAMERA(", 'clear': 'sky'")
#define DEPTH_CAMERA CARD_CAMERA(", 'target': {'name': '_Depths', 'depth_only': true}")
#define QUEUE_IN_PASS "{'shader': '../../scenes/check/queue-in-pass.shader'}"
/* It fills the view, and reads the depth texture. */
#define FOG                                                                                       \
    "{'name': 'fog', 'mesh': 'quad', 'position': [0, 0, 2], 'scale': 40, 'material': {'shader': " \
    "'../../scenes/check/fog.shader', 'keywords': ['ANY_CAMERA']}},"
#define RAW_DEPTH(clip)                                                                   \
    CARDS("{'mesh': 'quad', 'position': [0, 0, 26], 'scale': 10, 'material': {'shader': " \
          "'raw-depth.shader', 'properties': {'_Clip': " #clip "}}}")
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
    /* A target without colour has no findings of its own. */
    {CARDS_SEEN_BY(DEPTH_CAMERA "," CARD_CAMERA(""), WALL(5, 2000, "") FIGURE("ray", 9, 1999, HIDDEN)),
     "occluder-drawn-later ray 40;"},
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
    {TWO_LAYERS("{'state': '" GLASS "'}"), "double-blend layers 40;"},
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

    /* Parts of one character, and a wall that merely has the same parent. */
    {CARDS(BODY(9, 2000) CARD("ray", 1, 9.01, 10, "#0000ff", 2001, HIDDEN)), "self-occlusion ray 100;"},
    {CARDS("{'name': 'hero'}," CHILD("hand", 4, 8.5, 4, "#ffffff", 2000, "")
               CHILD("ray", 1, 9, 10, "#0000ff", 2001, HIDDEN)),
     "self-occlusion ray 16;"},
    {CARDS("{'name': 'hero'}," CHILD("wall", -10, 8.5, 20, "#ff0000", 2000, "")
               CHILD("ray", 1, 9, 10, "#0000ff", 2001, HIDDEN)),
     ""},

    /* A shield as large as its bearer, a child's child, and a small part that its own parent hides. */
    {CARDS("{'name': 'hero'}," CHILD("shield", -3, 8, 12, "#ff0000", 2000, "")
               CHILD("ray", 1, 9, 10, "#0000ff", 2001, HIDDEN)),
     "self-occlusion ray 70;"},
    {CARDS(CARD("ray", 0, 9, 10, "#0000ff", 2001, HIDDEN) "{'name': 'hero', 'parent': 'ray'}," CHILD(
         "sword", 0, -0.2, 0.4, "#ff0000", 2000, "")),
     "self-occlusion ray 16;"},
    {CARDS(CARD("hero", 0, 9, 10, "#ff0000", 2000, "") CHILD("ray", 0, 0.2, 0.4, "#0000ff", 2001, HIDDEN)),
     "self-occlusion ray 16;"},
    /* A part that is drawn after the hidden pass is the cure for self-occlusion, and no late occluder. */
    {CARDS("{'name': 'hero'}," CHILD("hand", 4, 8.5, 4, "#ffffff", 2002, "")
               CHILD("ray", 1, 9, 10, "#0000ff", 2001, HIDDEN)),
     ""},

    /* Windows: one behind a wall, one with its contents in front of it, and one whose Ref a crate shares. */
    {CARDS(FIGURE("window", 20, 1999, MASK) WALL(5, 2000, "")
               CARD("room", 0, 50, 40, "#00ff00", 2001, X_RAY)),
     "occluder-drawn-later window 40;"},
    {CARDS(FIGURE("window", 20, 1999, MASK) CARD("room", 0, 5, 40, "#00ff00", 2000, ON_MARKS)),
     "stencil-from-behind room 100;"},
    {CARDS(FIGURE("window", 5, 1999, MASK) CARD("crate", -14, 60, 4, "#ff0000", 1998, MARK)
               CARD("room", 0, 50, 40, "#00ff00", 2000, ON_MARKS)),
     "stencil-unrelated-writer room 16;stencil-shared room 100;"},

    {TWO_LAYERS("{'shader': 'unlit', 'state': '" BLEND "', 'properties': {'_Color': '#ffffff00'}}"),
     "transparent-writes-depth layers 40;"},
    {TWO_LAYERS("{'shader': 'unlit', 'state': 'Blend DstColor Zero', 'properties': {'_Color': '#ffffff00'}}"),
     ""},
    {CARDS(CARD("glow", -10, 5, 20, "#400000", 3000, "Blend One One") FIGURE("far", 9, 3001, GLASS)),
     "transparent-writes-depth glow 40;"},
    {CARDS(WALL(5, 2999, "ColorMask 0") CARD("pane", -10, 5, 20, "#ff000080", 3000, GLASS)
               FIGURE("far", 9, 3001, GLASS)),
     "transparent-writes-depth wall 40;"},
    {CARDS(WALL(5, 2999, "ColorMask 0") WALL(5, 3000, GLASS) FIGURE("far", 9, 3001, GLASS)), ""},
    {CARDS(CARD("clear", -10, 5, 20, "#ff000000", 3000, BLEND) FIGURE("far", 9, 3001, GLASS)),
     "transparent-writes-depth clear 40;"},
    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 3000, BLEND) FIGURE("far", 9, 3001, GLASS)),
     "transparent-writes-depth pane 40;"},
    {CARDS(CARD("solid", -10, 5, 20, "#ff0000ff", 3000, BLEND) FIGURE("far", 9, 3001, GLASS)), ""},
    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 3001, BLEND) FIGURE("far", 9, 3000, GLASS)), ""},

    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 3000, GLASS) FIGURE("far", 9, 3001, GLASS)),
     "blended-out-of-order far 40;"},
    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 1999, GLASS) FIGURE("far", 9, 2000, "")),
     "opaque-over-transparent far 40;"},
    {CARDS(CARD("pane", -10, 5, 20, "#0000ff80", 3000, GLASS)
               CARD("far", 1, 9, 10, "#0000ff80", 3001, GLASS)),
     ""},
    {CARDS(WALL(5, 3000, "ZWrite Off Blend One One") FIGURE("far", 9, 3001, "ZWrite Off Blend One One")), ""},
    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 3000, GLASS)
               FIGURE("ray", 9, 3001, "ZTest Always ZWrite Off")),
     ""},
    {CARDS(WALL(5, 1000, "ZWrite Off") FIGURE("on a backdrop", 9, 2000, "")), ""},

    {CARDS(FIGURE("hole", 50, 1999, MASK) WALL(5, 2000, OFF_MARKS)), "stencil-cut-from-behind wall 40;"},
    {CARDS(FIGURE("hole", 6, 1999, MASK) WALL(5, 2000, OFF_MARKS)), ""},
    {CARDS(FIGURE("hole", 50, 1999, MASK) CARD("player", 1, 50, 4, "#ffffff", 2001, "")
               WALL(5, 2000, OFF_MARKS)),
     ""},
    {CARDS(WALL(5, 1998, MASK) FIGURE("lens", 9, 1999, MASK_2)
               CARD("room", 0, 50, 40, "#00ff00", 2000, ON_MARKS)),
     "stencil-unrelated-writer room 40;"},
    {CARDS(WALL(9, 1998, MASK) FIGURE("lens", 5, 1999, MASK_2)
               CARD("room", 0, 50, 40, "#00ff00", 2000, ON_MARKS)),
     ""},

    /* The rules mean the same in every format. */
    {CARDS_WITH("'graphics_api': 'direct3d', ", CARD_CAMERA(""),
                WALL(5, 2000, "") FIGURE("ray", 9, 1999, HIDDEN)),
     "occluder-drawn-later ray 40;"},
    {CARDS_WITH("'graphics_api': 'direct3d', ", CARD_CAMERA(""),
                WALL(5, 2000, "") FIGURE("poster", 5, 2001, "")),
     "z-fighting poster 40;"},
    {CARDS_WITH("'samples': 4, 'hdr': true, ", CARD_CAMERA(""),
                WALL(5, 2000, "") FIGURE("ray", 9, 2001, "ZTest GEqual")),
     "hidden-pass-writes-depth ray 40;"},
    {CARDS_WITH("'depth_bits': 16, ", CARD_CAMERA(""), WALL(5, 2000, MARK) FIGURE("ray", 9, 3000, X_RAY)),
     "no-stencil-buffer ray 100;"},
    {CARDS_WITH("'depth_bits': 16, ", CARD_CAMERA(""), WALL(5, 2000, "") FIGURE("poster", 4.9995, 2001, "")),
     "z-fighting poster 40;"},
    {CARDS(WALL(5, 2000, "") FIGURE("poster", 4.9995, 2001, "")), ""},

    {CARDS_WITH("'depth_bits': 16, ", CARD_CAMERA(""),
                FIGURE("mask", 9, 1999, "Stencil { Ref 1 Comp Never Fail Replace }")),
     "no-stencil-buffer mask 100;"},

    /* A copy of the depth buffer rightly has what a redraw, or an earlier camera, left there. */
    {CARDS_SEEN_BY(CARD_CAMERA(", 'layers': 'Default', 'depth_texture': 'copy', 'redraw': {'layers': 'Late', "
                               "'after': 'clear'}"),
                   LATE("a", 1, 9, 10, "#0000ff", 2000, "") FOG),
     ""},
    {CARDS_SEEN_BY(
         CARD_CAMERA(", 'layers': 'Late'") "," CARD_CAMERA(", 'layers': 'Default', 'depth_texture': 'copy'"),
         LATE("a", 1, 9, 10, "#0000ff", 2000, "") FOG),
     ""},

    /* A queue in these shaders would do nothing in the SubShader either. */
    {CARDS_SEEN_BY(CARD_CAMERA(", 'effects': [" QUEUE_IN_PASS "]"), ""), ""},
    {CARDS_SEEN_BY(CARD_CAMERA(", 'layers': 'Default', 'redraw': {'material': " QUEUE_IN_PASS "}"),
                   LATE("a", 1, 9, 10, "#0000ff", 2000, "")),
     ""},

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

/* The rules that have several causes to tell apart. */
static const struct {
    const char *scene, *id, *words;
    uint64_t pixels;
} causes[] = {
    {CARDS_SEEN_BY(CARD_CAMERA(", 'depth_texture': 'none'"), FOG), "depth-texture-too-early",
     "but camera 0 makes none", 1600},
    {CARDS(FIGURE("glass", 9, 2600, "") FOG), "depth-texture-missing-object",
     "its queue, 2600, is after 2500; \"fog\" (draw 2) reads", 100},
    {CARDS(FIGURE("a", 9, 2000, ON_MARKS) FOG), "depth-texture-disagrees", "where the stencil test hides it",
     100},
    {CARDS(FIGURE("a", 9, 2000, "ZWrite Off") FOG), "depth-texture-disagrees", "has another ZTest or ZWrite",
     100},
    {CARDS(FIGURE("a", 9, 2000, HIDDEN) FOG), "depth-texture-disagrees", "has another ZTest or ZWrite", 100},
    {CARDS(FIGURE("a", 9, 2000, "Cull Front") FOG), "depth-texture-disagrees", "lies elsewhere", 100},
    /* The first camera draws the card too, but only the second has the fog. Its pre-pass is draw 2. */
    {CARDS_SEEN_BY(CARD_CAMERA(", 'layers': 'Late', 'target': '_Map'") "," CARD_CAMERA(""),
                   LATE("a", 1, 9, 10, "#0000ff", 2000, ON_MARKS) FOG),
     "depth-texture-disagrees", "\"a\" (draw 3) is in", 100},

    /* The redraw is draw 2, but the pre-pass stands for the object's own draw. */
    {CARDS_SEEN_BY(CARD_CAMERA(", 'redraw': {'after': 'clear'}"), FIGURE("a", 9, 2000, ON_MARKS) FOG),
     "depth-texture-disagrees", "\"a\" (draw 3) is in", 100},

    {RAW_DEPTH(0), "differs-between-apis", "works out another colour", 100},
    {RAW_DEPTH(1), "differs-between-apis", "covers them under only one of the two", 100},

    /* The first room wants to keep out of marks of 1, but Comp Greater also keeps it out of the lens's 2. */
    {CARDS(CARD("window", -15, 5, 4, "#000000", 1998, MASK) FIGURE("lens", 5, 1999, MASK_2)
               CARD("room", 0, 50, 40, "#00ff00", 2000, "Stencil { Ref 1 Comp Greater }")
                   CARD("other room", 0, 60, 40, "#ff0000", 2001, "ZWrite Off Stencil { Ref 2 Comp Equal }")),
     "stencil-unrelated-writer", "whose Ref 2 left a mark that is meant for another reader", 100},
    {CARDS(WALL(5, 1998, MASK) FIGURE("lens", 4, 1999, MASK_2)
               CARD("room", 0, 50, 40, "#00ff00", 2000, "Stencil { Ref 1 ReadMask 1 Comp Equal }")),
     "stencil-unrelated-writer", "having no WriteMask to spare them", 40},

    {CARDS_SEEN_BY(CARD_CAMERA(", 'layers': 'Default', 'redraw': {'layers': 'Late', 'after': 'transparent'}"),
                   CARD("pane", -10, 5, 20, "#ff000080", 3000, GLASS)
                       LATE("far", 1, 9, 10, "#0000ff", 2000, "")),
     "opaque-over-transparent", "it belongs to a later render pass", 40},
    /* The plane midway between the centres has the normal (1, 0, 0.05), and the eye is 20 from their middle
       along z: that is 2.86 degrees off the plane. A field of 90 degrees makes a unit there about a pixel. */
    {CARDS_SEEN_BY("{'fov': 90}", CARD("a", -4, 19.8, 12, "#ff000080", 3000, GLASS)
                                      CARD("b", 4, 20.2, 12, "#0000ff80", 3000, GLASS)),
     "order-dependent", "once the camera goes 3 degrees round them", 48},
};

START_TEST(names_the_cause)
{
    xrast_scene *scene = load_cards(causes[_i].scene);
    xrast_findings *findings = check(scene);
    const xrast_finding *finding = find(findings, causes[_i].id);
    ck_assert_ptr_nonnull(finding);
    ck_assert_msg(strstr(finding->diagnostic.message, causes[_i].words), "%s", finding->diagnostic.message);
    ck_assert_uint_eq(finding->pixels, causes[_i].pixels);
    ck_assert_ptr_null(finding->texture);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *scene, *reason;
} idle_draws[] = {
    {CARDS(FIGURE("a", -5, 2000, "")), "covers no pixel"},
    {CARDS(FIGURE("a", 5, 2000, "Cull Front")), "Cull Front threw away"},
    {CARDS(FIGURE("a", 5, 2000, HIDDEN)), "failed the depth test, ZTest Greater"},
    {CARDS(FIGURE("a", 5, 2000, ON_MARKS)), "failed the stencil test"},
    {CARDS(FIGURE("a", 5, 2000, "Stencil { Comp Never }")), "failed the stencil test"},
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

/* One card hides all the others. */
START_TEST(hidden_objects_are_noted_only_in_a_small_scene)
{
    char text[4096] = CARDS("");
    text[strlen(text) - 2] = '\0';
    for (int i = 0; i < 16 + _i; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "{'mesh': 'quad', 'position': [0, 0, %d], 'scale': 10},%s", 5 + i, i == 15 + _i ? "]}" : "");
    }
    xrast_scene *scene = load_cards(text);
    xrast_findings *findings = check(scene);
    ck_assert((xrast_findings_count(findings) == 0) == (_i == 1));
    ck_assert(_i == 1 || xrast_findings_get(findings, 0)->pixels == 100);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

/* With the finding's --set values, unless that is NULL. */
static xrast_scene *load_example(const char *id, const char *suffix, const xrast_finding *mended)
{
    char path[128];
    snprintf(path, sizeof path, "scenes/check/%s%s.json", id, suffix);
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = 128;
    desc.height = 72;
    desc.overrides = mended ? mended->sets : NULL;
    desc.override_count = mended ? mended->set_count : 0;
    xrast_scene *scene = xrast_scene_load(path, &desc, NULL);
    ck_assert_msg(scene, "cannot load %s", path);
    return scene;
}

static uint64_t count_changed_pixels(xrast_scene *before, xrast_scene *after)
{
    const xrast_scene_info info = xrast_scene_describe(before);
    xrast_context *context = xrast_context_create(&(xrast_context_desc){NULL, 1}, NULL);
    xrast_target *targets[] = {xrast_target_create_from(&info.target, NULL),
                               xrast_target_create_from(&info.target, NULL)};
    ck_assert(xrast_scene_render(before, context, targets[0], NULL, NULL) &&
              xrast_scene_render(after, context, targets[1], NULL, NULL));
    uint64_t changed = 0;
    for (size_t i = 0; i < (size_t)info.width * (size_t)info.height; i++) {
        changed +=
            memcmp(xrast_target_color(targets[0]) + 4 * i, xrast_target_color(targets[1]) + 4 * i, 3) != 0;
    }
    xrast_target_destroy(targets[0]);
    xrast_target_destroy(targets[1]);
    xrast_context_destroy(context);
    return changed;
}

/* A scene that is loaded afresh with the fix has lost the finding, has no new one, and changes as was said.
 */
static void assert_sets_mend(xrast_scene *scene, const xrast_findings *findings, const xrast_finding *finding)
{
    xrast_scene *mended = load_example(finding->diagnostic.id, "", finding);
    xrast_findings *left = check(mended);
    ck_assert_ptr_null(find(left, finding->diagnostic.id));
    for (size_t i = 0; i < xrast_findings_count(left); i++) {
        ck_assert_ptr_nonnull(find(findings, xrast_findings_get(left, i)->diagnostic.id));
    }
    ck_assert_uint_eq(count_changed_pixels(scene, mended), finding->fix_pixels);
    ck_assert(finding->fix_line > 0 && strstr(finding->fix_file, "scenes/"));
    xrast_findings_destroy(left);
    xrast_scene_destroy(mended);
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
    xrast_scene *scene = load_example(id, "", NULL);
    xrast_findings *findings = check(scene);
    const xrast_finding *finding = find(findings, id);
    ck_assert_msg(finding, "%s is not found", id);
    ck_assert(finding->diagnostic.line > 0 && strstr(finding->diagnostic.file, "scenes/"));
    ck_assert(finding->pixels == 0 || strcmp(id, "torn-outline") == 0 ||
              pixel_has_draw(scene, finding, finding->draw));
    if (finding->set_count > 0) {
        assert_sets_mend(scene, findings, finding);
    }
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);

    scene = load_example(id, "-mended", NULL);
    findings = check(scene);
    ck_assert_msg(!find(findings, id), "%s is not mended", id);
    finding = xrast_findings_get(findings, 0);
    ck_assert(!finding || finding->diagnostic.severity == XRAST_SEVERITY_NOTE);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *scene, *sets;
    uint64_t pixels;
} fixes[] = {
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 1999, HIDDEN)), "ray.queue=2001", 40},
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 9, 2001, "ZTest GEqual")), "ray.ZWrite=Off", 0},
    /* The order that was drawn is the one that is pinned, whichever it is. */
    {CARDS(WALL(5, 2000, "") FIGURE("ray", 19, 2000, HIDDEN)), "ray.queue=2001", 0},
    {CARDS(CARD("a", -2, 50.01, 10, "#ff000080", 3000, GLASS) CARD("b", 2, 50, 10, "#0000ff80", 3000, GLASS)),
     "a.queue=2999", 0},
    /* ZWrite Off would blend the farther card over the nearer, which is a new finding. */
    {CARDS(CARD("pane", -10, 5, 20, "#ff000080", 3000, BLEND) FIGURE("far", 9, 3001, GLASS)),
     "pane.queue=3002", 40},
    /* A later queue would also put the x-ray over the label, outside the finding; so the wall moves instead.
     */
    {CARDS(FIGURE("ray", 9, 1990, HIDDEN) CARD("post", 4, 8, 2, "#00ff00", 1980, "")
               CARD("label", 4, 2, 2, "#ffffff", 1995, "ZWrite Off") WALL(5, 2000, "")),
     "wall.queue=1989", 40},
    {CARDS(WALL(5, 1998, MASK) FIGURE("lens", 4, 1999, MASK_2)
               CARD("room", 0, 50, 40, "#00ff00", 2000, "Stencil { Ref 1 ReadMask 1 Comp Equal }")),
     "lens.Stencil.WriteMask=2", 40},
    /* With no wall, every fix leaves the x-ray with nothing to do. */
    {CARDS(BODY(9, 2000) FIGURE("ray", 9, 2001, "ZTest GEqual ZWrite Off")), NULL, 0},
};

START_TEST(offers_only_a_fix_that_passes_its_trial)
{
    xrast_scene *scene = load_cards(fixes[_i].scene);
    xrast_findings *findings = check(scene);
    const xrast_finding *finding = xrast_findings_get(findings, 0);
    ck_assert_msg(finding->set_count == (fixes[_i].sets != NULL), "%s: %s", finding->diagnostic.message,
                  finding->fix);
    ck_assert_str_eq(fixes[_i].sets ? finding->sets[0] : finding->fix, fixes[_i].sets ? fixes[_i].sets : "");
    ck_assert_uint_eq(finding->fix_pixels, fixes[_i].pixels);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

/* The frame has two draws in the pre-pass, two in the picture, and the sky. In a transparent queue the glass
 * has no pre-pass, so the fixed frame ends at draw 4. */
START_TEST(a_fix_may_end_the_frame_before_the_last_draw_asked_for)
{
    xrast_scene *scene = load_cards(CARDS_SEEN_BY(CARD_CAMERA(", 'clear': 'sky', 'depth_texture': 'prepass'"),
                                                  WALL(9, 2000, "") FIGURE("glass", 5, 2500, GLASS)));
    xrast_findings *findings = xrast_scene_check(scene, NULL, &(xrast_render_desc){.last_draw = 5}, NULL);
    ck_assert_ptr_nonnull(findings);
    const xrast_finding *finding = find(findings, "sky-overdraw");
    ck_assert_uint_eq(finding->set_count, 1);
    ck_assert_str_eq(finding->sets[0], "glass.queue=2501");
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

/* The queue alone would bring the note double-blend, since the cube's two sides are both drawn. */
START_TEST(a_fix_also_mends_the_double_blend_that_it_would_bring)
{
    xrast_scene *scene = load_cards(CARDS(
        WALL(5, 2000, "") "{'name': 'ray', 'mesh': 'cube', 'position': [-10, 0, 12], 'scale': 4, 'material': "
                          "{'shader': 'unlit', 'queue': 1999, 'properties': {'_Color': '#0000ff80'}, "
                          "'state': 'Cull Off ZTest Greater " GLASS "'}},"));
    xrast_findings *findings = check(scene);
    const xrast_finding *finding = find(findings, "occluder-drawn-later");
    ck_assert_uint_eq(finding->set_count, 6);
    ck_assert_str_eq(finding->sets[0], "ray.queue=2001");
    ck_assert_str_eq(finding->sets[4], "ray.Stencil.Comp=NotEqual");
    ck_assert_uint_eq(finding->fix_pixels, 16);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *scene, *json;
} fixes_without_sets[] = {
    {CARDS_SEEN_BY(LATE_CAMERA("depth"), WALL(5, 2000, MARK) LATE("ray", 1, 9, 10, "#0000ff", 2000, X_RAY)),
     "\"keep_buffers\": 1"},
    {CARDS(WALL(5, 2000, "") "{'mesh': 'quad', 'position': [1, 0, 9], 'scale': 10, 'material': {'shader': "
                             "'late-x-ray.shader'}}"),
     "\"move_pass\": {\"draw\": 3, \"before\": 2}"},
};

START_TEST(the_json_names_the_texture_of_a_finding)
{
    xrast_scene *scene = load_cards(
        CARDS_SEEN_BY(CARD_CAMERA(", 'target': '_Map'"), WALL(5, 2000, "") FIGURE("ray", 9, 1999, HIDDEN)));
    xrast_findings *findings = check(scene);
    char *json = xrast_findings_json(findings, NULL, NULL);
    ck_assert_ptr_nonnull(strstr(json, "\"texture\": \"_Map\""));
    free(json);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

START_TEST(gives_the_fixes_that_set_cannot_say_as_data)
{
    xrast_scene *scene = load_cards(fixes_without_sets[_i].scene);
    xrast_findings *findings = check(scene);
    char *json = xrast_findings_json(findings, NULL, NULL);
    ck_assert_msg(strstr(json, fixes_without_sets[_i].json), "%s", json);
    free(json);
    xrast_findings_destroy(findings);
    xrast_scene_destroy(scene);
}
END_TEST

/* Each row has more fragments than a band of 32 threads holds, so rows are divided too. */
START_TEST(findings_do_not_depend_on_the_bands)
{
    char text[4096] = "{'width': 16384, 'height': 6, 'cameras': [{'orthographic_size': 3}], 'objects': [";
    for (int i = 0; i < 6; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "{'mesh': 'quad', 'position': [0, 0, %d], 'scale': [16384, 6, 1], 'material': {'shader': "
                 "'unlit'}},",
                 5 + i);
    }
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s",
             "{'mesh': 'quad', 'position': [0, 0, 20], 'scale': [15000, 4, 1], 'material': {'shader': "
             "'unlit', 'queue': 1999, 'state': '" HIDDEN "'}}], 'silence': ['draw-has-no-effect']}");
    xrast_scene *scene = load_cards(text);
    xrast_context *context = xrast_context_create(&(xrast_context_desc){NULL, _i ? 32 : 1}, NULL);
    xrast_findings *findings = xrast_scene_check(scene, context, NULL, NULL);
    const xrast_finding *finding = find(findings, "occluder-drawn-later");
    ck_assert(finding->pixels == 60000 && finding->x == 8192 && finding->y == 1);
    xrast_findings_destroy(findings);
    xrast_context_destroy(context);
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

const char suite_name[] = "tools/check";

void add_tests(TCase *tests)
{
    int ids = 0;
    while (xrast_finding_id((size_t)ids)) {
        ids++;
    }
    tcase_add_loop_test(tests, finds_what_happened_and_no_more, 0, XR_COUNT(cases));
    tcase_add_loop_test(tests, names_the_cause, 0, XR_COUNT(causes));
    tcase_add_loop_test(tests, says_why_a_draw_had_no_effect, 0, XR_COUNT(idle_draws));
    tcase_add_loop_test(tests, hidden_objects_are_noted_only_in_a_small_scene, 0, 2);
    tcase_add_loop_test(tests, each_id_has_a_scene_and_a_mended_twin, 0, ids);
    tcase_add_loop_test(tests, offers_only_a_fix_that_passes_its_trial, 0, XR_COUNT(fixes));
    tcase_add_test(tests, a_fix_may_end_the_frame_before_the_last_draw_asked_for);
    tcase_add_test(tests, a_fix_also_mends_the_double_blend_that_it_would_bring);
    tcase_add_test(tests, the_json_names_the_texture_of_a_finding);
    tcase_add_loop_test(tests, gives_the_fixes_that_set_cannot_say_as_data, 0, XR_COUNT(fixes_without_sets));
    tcase_add_loop_test(tests, findings_do_not_depend_on_the_bands, 0, 2);
    tcase_add_test(tests, survives_running_out_of_memory);
}
