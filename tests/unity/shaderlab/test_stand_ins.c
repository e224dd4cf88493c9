/* The stand-ins for Unity's own shaders: their render state, as Unity 2022.3's files have it, and their
 * colours on the card of shader_trial.h. */
#include <string.h>

#include "base/text.h"
#include "support/scratch.h"
#include "support/shader_trial.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/stand-ins";

#define FADED "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha "
#define LOOSE "Cull Off ZWrite Off "
#define URP "Universal Render Pipeline/"

/* Sets every property that any of them reads for its state. */
static const test_property driven[] = {
    {.name = "_SrcBlend", .word = "DstColor"},
    {.name = "_DstBlend", .word = "SrcColor"},
    {.name = "_ZWrite", .word = "Off"},
    {.name = "_Cull", .word = "Front"},
    {.name = "_BlendOp", .word = "Sub"},
    {.name = "_ColorMask", .word = "R"},
    {.name = "_Stencil", .values = {3}},
    {.name = "_StencilComp", .word = "Less"},
    {.name = "_StencilOp", .word = "Invert"},
    {.name = "_StencilReadMask", .values = {5}},
    {.name = "_StencilWriteMask", .values = {6}},
    {.name = "unity_GUIZTestMode", .word = "Always"},
    {0},
};

#define DRIVEN "Blend DstColor SrcColor ZWrite Off "

/* The state is that of the first pass that is drawn, under those properties. */
static const struct {
    const char *name;
    int32_t queue;
    bool in_depth_texture;
    const char *state;
} states[] = {
    {"Diffuse", 2000, true, ""},
    {"Legacy Shaders/Self-Illumin/Parallax Specular", 2000, true, ""},
    {"Reflective/Bumped VertexLit", 2000, true, ""},
    {"Mobile/Bumped Specular", 2000, true, ""},
    {"VertexLit", 2000, true, ""},
    {"Transparent/Bumped Diffuse", 3000, false, FADED "ColorMask RGB"},
    {"Transparent/VertexLit", 3000, false, FADED "ColorMask RGB"},
    {"Transparent/Cutout/Specular", 2450, true, "ColorMask RGB"},
    {"Transparent/Cutout/Soft Edge Unlit", 2450, false, "Cull Off"},
    {"Unlit/Color", 2000, false, ""},
    {"Unlit/Transparent", 3000, false, FADED},
    {"Unlit/Transparent Cutout", 2450, false, ""},
    {"GUI/Text Shader", 3000, false, FADED "Cull Off ZTest Always"},
    {"FX/Flare", 3000, false, LOOSE "ZTest Always Blend One One"},
    {"Legacy Shaders/Particles/Additive", 3000, false, LOOSE "Blend SrcAlpha One ColorMask RGB"},
    {"Particles/Additive (Soft)", 3000, false, LOOSE "Blend One OneMinusSrcColor ColorMask RGB"},
    {"Particles/Alpha Blended", 3000, false, LOOSE FADED "ColorMask RGB"},
    {"Particles/Multiply", 3000, false, LOOSE "Blend Zero SrcColor"},
    {"Mobile/Particles/Additive", 3000, false, LOOSE "Blend SrcAlpha One"},
    {"Particles/Standard Unlit", 2000, true, DRIVEN "Cull Front BlendOp Sub ColorMask RGB"},
    {"Particles/Standard Surface", 2000, true, DRIVEN "Cull Front BlendOp Sub"},
    {"Sprites/Default", 3000, false, LOOSE "Blend One OneMinusSrcAlpha"},
    {"Sprites/Diffuse", 3000, false, LOOSE "Blend One OneMinusSrcAlpha"},
    {"Sprites/Mask", 3000, false, LOOSE "ColorMask 0"},
    {"UI/Default", 3000, false,
     LOOSE "Blend One OneMinusSrcAlpha ZTest Always ColorMask R Stencil { Ref 3 Comp Less Pass Invert "
           "ReadMask 5 WriteMask 6 }"},
    {"Standard", 2000, true, DRIVEN},
    {"Standard (Specular setup)", 2000, true, DRIVEN},
    {URP "Lit", 2000, true, DRIVEN "Cull Front"},
    {URP "Simple Lit", 2000, true, DRIVEN "Cull Front"},
    {URP "Unlit", 2000, true, DRIVEN "Cull Front"},
    {URP "Particles/Unlit", 2000, true, DRIVEN "Cull Front BlendOp Sub"},
};

TASK_TEST(has_unitys_render_state)
{
    const xr_shader *shader =
        xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), states[_i].name);
    const xr_pipeline pipeline = xr_shader_wants_urp(shader) ? XR_PIPELINE_URP : XR_PIPELINE_BUILT_IN;
    const xr_technique *technique = xr_choose_technique(task, shader, (xr_platform){.pipeline = pipeline});
    const xr_property_lookup properties = look_up(task, driven, shader);
    xr_pass_state expected = {0};
    xr_state_apply_text(task, &expected, states[_i].state, XR_NOWHERE);
    for (int field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        ck_assert_msg(xr_state_number(task, &technique->passes.items[0].pass->state, (xr_state_field)field,
                                      properties) ==
                          xr_state_number(task, &expected, (xr_state_field)field, properties),
                      "%s has another %s", states[_i].name, xr_state_field_name((xr_state_field)field));
    }
    ck_assert_int_eq(technique->subshader->queue, states[_i].queue);
    const xr_pass *depth = xr_choose_depth_pass(task, shader, (xr_platform){.pipeline = pipeline}, false);
    ck_assert_int_eq(depth != NULL, states[_i].in_depth_texture);
    for (size_t i = 0; i < technique->offered.count; i++) {
        xr_pass_program(task, technique->offered.items[i].pass,
                        &(xr_variant){.pipeline = pipeline, .properties = properties});
    }
}

TASK_TEST(a_name_that_unity_lacks_is_left_for_the_users_own)
{
    ck_assert_ptr_null(
        xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), "Reflective/Water"));
}

#define FLAT "\"_MainTex\": \"flat.png\""
#define FLAT_TIMES(factor)                             \
    {                                                  \
        0.2 * (factor), 0.4 * (factor), 0.6 * (factor) \
    }
#define HALF_RED(name) "\"" name "\": [1, 0, 0, 0.5]"
#define GLASS(source) "\"_SrcBlend\": " source ", \"_DstBlend\": 10, \"_ZWrite\": 0, "

/* The backdrop is (0.2, 0.4, 0.6), and so is flat.png, with an alpha of 0.8. */
static const struct {
    const char *name, *keyword, *properties;
    double color[3];
} colors[] = {
    {"Diffuse", "", FLAT, FLAT_TIMES(CARD_LAMBERT)},
    {"Specular", "", "\"_Shininess\": 0.0625",
     CARD_GREY(CARD_LAMBERT + 0.8 * 0.5 * 0.31641)}, /* cos 30 to the eighth */
    {"Self-Illumin/Diffuse", "", FLAT, FLAT_TIMES(CARD_LAMBERT + 1)},
    {"Reflective/Diffuse",
     "",
     "\"_ReflectColor\": [0.4, 0, 0]",
     {CARD_LAMBERT + 0.4 * 0.5, CARD_LAMBERT, CARD_LAMBERT}},
    {"Reflective/VertexLit",
     "",
     "\"_ReflectColor\": [0.4, 0, 0]",
     {CARD_LAMBERT + 0.4 * 0.5, CARD_LAMBERT, CARD_LAMBERT}},
    {"Transparent/Diffuse", "", HALF_RED("_Color"), {0.1 + CARD_LAMBERT / 2, 0.2, 0.3}},
    {"Transparent/Cutout/Diffuse", "", HALF_RED("_Color") ", \"_Cutoff\": 0.6", FLAT_TIMES(1)},
    {"VertexLit",
     "",
     "\"_SpecColor\": [0, 0, 0], \"_Emission\": [0.1, 0, 0]",
     {CARD_LAMBERT + 2 * 0.1, CARD_LAMBERT, CARD_LAMBERT}},
    {"Unlit/Color", "", HALF_RED("_Color"), {1, 0, 0}},
    {"Unlit/Texture", "", "\"_MainTex\": \"red\"", {1, 0, 0}},
    {"GUI/Text Shader", "", "\"_Color\": [1, 0, 0], " FLAT, {0.8 + 0.04, 0.08, 0.12}},
    {"Particles/Additive", "", FLAT, FLAT_TIMES(1 + 0.8)},
    {"Particles/Multiply", "", FLAT, {0.2 * (0.2 + 0.16), 0.4 * (0.2 + 0.32), 0.6 * (0.2 + 0.48)}},
    {"Particles/Standard Unlit", "_ALPHABLEND_ON", GLASS("5") HALF_RED("_Color"), {0.6, 0.2, 0.3}},
    {"Particles/Standard Surface", "", "", CARD_GREY(CARD_STANDARD(1))},
    {"Sprites/Default", "", HALF_RED("_Color"), {0.6, 0.2, 0.3}},
    {"Sprites/Diffuse", "", HALF_RED("_Color"), {0.1 + CARD_LAMBERT / 2, 0.2, 0.3}},
    {"UI/Default", "", HALF_RED("_Color") ", \"_Stencil\": 1, \"_StencilComp\": 3", {0.6, 0.2, 0.3}},
    {"UI/Default", "", HALF_RED("_Color") ", \"_Stencil\": 2, \"_StencilComp\": 3", FLAT_TIMES(1)},
    {"Standard", "", FLAT, {CARD_STANDARD(0.2), CARD_STANDARD(0.4), CARD_STANDARD(0.6)}},
    {"Standard",
     "_EMISSION",
     "\"_EmissionColor\": [0.25, 0, 0]",
     {CARD_STANDARD(1) + 0.25, CARD_STANDARD(1), CARD_STANDARD(1)}},
    {"Standard", "_ALPHATEST_ON", "\"_Color\": [1, 0, 0, 0.4]", FLAT_TIMES(1)},
    {"Standard",
     "_ALPHABLEND_ON",
     GLASS("5") HALF_RED("_Color"),
     {0.1 + CARD_STANDARD(1) / 2, 0.2 + CARD_STANDARD(0) / 2, 0.3 + CARD_STANDARD(0) / 2}},
    /* Glass keeps its highlight, and lets through half of the 0.779 that it does not reflect. */
    {"Standard",
     "_ALPHAPREMULTIPLY_ON",
     GLASS("1") HALF_RED("_Color"),
     {0.2 * 0.38954 + CARD_STANDARD(0.5), 0.4 * 0.38954 + CARD_STANDARD(0),
      0.6 * 0.38954 + CARD_STANDARD(0)}},
    {"Standard (Specular setup)", "", "\"_SpecColor\": [0.2209, 0.2209, 0.2209]",
     CARD_GREY(CARD_STANDARD(1))},
    {URP "Lit", "", "\"_BaseMap\": \"flat.png\"", {CARD_URP_LIT(0.2), CARD_URP_LIT(0.4), CARD_URP_LIT(0.6)}},
    {URP "Lit",
     "_EMISSION",
     "\"_EmissionColor\": [0.25, 0, 0]",
     {CARD_URP_LIT(1) + 0.25, CARD_URP_LIT(1), CARD_URP_LIT(1)}},
    {URP "Lit",
     "_DETAIL_MULX2",
     "\"_DetailAlbedoMap\": \"flat.png\"",
     {CARD_URP_LIT(0.4), CARD_URP_LIT(0.8), CARD_URP_LIT(1.2)}},
    {URP "Lit",
     "_SURFACE_TYPE_TRANSPARENT",
     GLASS("5") HALF_RED("_BaseColor"),
     {0.1 + CARD_URP_LIT(1) / 2, 0.2 + CARD_URP_LIT(0) / 2, 0.3 + CARD_URP_LIT(0) / 2}},
    {URP "Simple Lit", "", "", CARD_GREY(CARD_LAMBERT)},
    {URP "Baked Lit", "", "", CARD_GREY(0.2)},
    {URP "Unlit", "", GLASS("5") HALF_RED("_BaseColor") ", \"_Surface\": 1", {0.6, 0.2, 0.3}},
};

TASK_TEST(has_unitys_colour)
{
    const char *keywords = *colors[_i].keyword ? xr_format(task, "\"%s\"", colors[_i].keyword) : "";
    const char *material = xr_format(task, "\"shader\": \"%s\", \"keywords\": [%s], \"properties\": {%s}",
                                     colors[_i].name, keywords, colors[_i].properties);
    assert_color_near(draw_card(task, (card_trial){.material = material}), colors[_i].color, material);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 1);
    assert_reported(task, "stand-in-shader", colors[_i].name);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, has_unitys_render_state, 0, XR_COUNT(states));
    tcase_add_test(tests, a_name_that_unity_lacks_is_left_for_the_users_own);
    tcase_add_loop_test(tests, has_unitys_colour, 0, XR_COUNT(colors));
}
