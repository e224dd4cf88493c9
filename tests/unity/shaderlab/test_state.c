#include <math.h>

#include "base/source.h"
#include "base/text.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/state";

static const char *describe_face(xr_task *task, const xrast_stencil_face *face)
{
    return xr_format(task, "%s %s %s %s", xrast_compare_name(face->compare),
                     xrast_stencil_op_name(face->pass), xrast_stencil_op_name(face->fail),
                     xrast_stencil_op_name(face->depth_fail));
}

static const char *describe_equation(xr_task *task, const xrast_blend_equation *equation)
{
    return xr_format(task, "%s %s %s", xrast_blend_factor_name(equation->source),
                     xrast_blend_op_name(equation->op), xrast_blend_factor_name(equation->destination));
}

enum { PARTS = 11 };

static void describe_parts(xr_task *task, const xrast_state *state, const char *parts[PARTS])
{
    const xrast_stencil_state *stencil = &state->stencil;
    parts[0] = xr_format(task, "cull %s", xrast_cull_name(state->cull));
    parts[1] = xr_format(task, "test %s", xrast_compare_name(state->depth.compare));
    parts[2] = xr_format(task, "write %d", state->depth.write);
    parts[3] = xr_format(task, "clip %d", state->depth.clip);
    parts[4] = xr_format(task, "offset %g %g", state->depth.offset_factor, state->depth.offset_units);
    parts[5] =
        xr_format(task, "stencil %d %d %d", stencil->reference, stencil->read_mask, stencil->write_mask);
    parts[6] = xr_format(task, "front %s", describe_face(task, &stencil->front));
    parts[7] = xr_format(task, "back %s", describe_face(task, &stencil->back));
    parts[8] = xr_format(task, "color %s", describe_equation(task, &state->blend.color));
    parts[9] = xr_format(task, "alpha %s", describe_equation(task, &state->blend.alpha));
    parts[10] = xr_format(task, "mask %d", state->blend.write_mask);
}

/* How the resolved state differs from the rasterizer's default. */
static const char *changes(xr_task *task, const xr_pass_state *settings, xr_property_lookup properties)
{
    const xrast_state state = xr_state_resolve(task, settings, properties), initial = xrast_state_default();
    const char *parts[PARTS], *initial_parts[PARTS];
    xr_text text = {0};
    describe_parts(task, &state, parts);
    describe_parts(task, &initial, initial_parts);
    for (size_t i = 0; i < PARTS; i++) {
        if (!xr_equal_ignoring_case(parts[i], initial_parts[i])) {
            xr_text_format(task, &text, "%s%s", text.count ? ", " : "", parts[i]);
        }
    }
    return text.count ? text.items : "";
}

static const test_property material[] = {
    {.name = "_One", .values = {1}},
    {.name = "_Five", .values = {5}},
    {.name = "_Slider", .values = {7.9F}},
    {.name = "_Huge", .values = {256}},
    {.name = "_Minus", .values = {-1}},
    {.name = "_Nan", .values = {NAN}},
    {.name = "_Unequal", .word = "notequal"},
    {.name = "_Letters", .word = "GA"},
    {.name = "_Digits", .word = "12"},
    {.name = "_Typo", .word = "NotEqaul"},
    {0},
};

static const struct {
    const char *commands, *changes;
} states[] = {
    {"", ""},
    {"Cull Front", "cull Front"},
    {"Cull Front cull off", "cull Off"},
    {"ZTest Never", "test Never"},
    {"ZTest Less", "test Less"},
    {"ZTest Equal", "test Equal"},
    {"ZTest GEqual", "test GEqual"},
    {"ZTest Greater ZTest On", ""},
    {"ZTest Off", "test Always"},
    {"ZTest Disabled", "test Always"},
    {"ZTest [_Five]", "test Greater"},
    {"ZTest [_Unequal]", "test NotEqual"},
    {"ZWrite False ZClip Off", "write 0, clip 0"},
    {"ZWrite 0 ZWrite [_One] Conservative False", ""},
    {"Offset -1, -.5", "offset -1 -0.5"},
    {"Offset [_Minus], [_Slider]", "offset -1 7.9"},
    {"ColorMask 0", "mask 0"},
    {"ColorMask rgb", "mask 7"},
    {"ColorMask AR 0", "mask 9"},
    {"ColorMask 0 1", ""},
    {"ColorMask [_One]", "mask 8"},
    {"ColorMask [_Letters]", "mask 10"},
    {"ColorMask [_Digits]", "mask 3"},
    {"Blend SrcAlpha OneMinusSrcAlpha",
     "color SrcAlpha Add OneMinusSrcAlpha, alpha SrcAlpha Add OneMinusSrcAlpha"},
    {"Blend DstColor SrcColor, One Zero", "color DstColor Add SrcColor"},
    {"Blend 0 OneMinusDstColor OneMinusSrcColor, DstAlpha OneMinusDstAlpha BlendOp RevSub, Sub",
     "color OneMinusDstColor RevSub OneMinusSrcColor, alpha DstAlpha Sub OneMinusDstAlpha"},
    {"BlendOp Min, Max Blend SrcAlphaSaturate [_One]",
     "color SrcAlphaSaturate Min One, alpha SrcAlphaSaturate Max One"},
    {"Blend One Zero BlendOp Max", "color One Max Zero, alpha One Max Zero"},
    {"BlendOp Max", ""},
    {"Blend One One BlendOp Max Blend Off", ""},
    {"Blend 1 One One", ""},
    {"Stencil { Ref [_Slider] ReadMask 15 WriteMask 0 }", "stencil 7 15 0"},
    {"Stencil { Comp Less Pass Replace Fail Zero ZFail Invert }",
     "front Less Replace Zero Invert, back Less Replace Zero Invert"},
    {"Stencil { PassFront IncrSat FailFront DecrSat ZFailBack IncrWrap FailBack DecrementWrap CompBack Never "
     "}",
     "front Always IncrSat DecrSat Keep, back Never Keep DecrWrap IncrWrap"},
    {"Stencil { Pass Zero PassBack Invert }", "front Always Zero Keep Keep, back Always Zero Keep Keep"},
    {"Stencil { CompFront Disabled Pass Replace }", "back Always Replace Keep Keep"},
};

TASK_TEST(resolves_commands)
{
    const xr_pass *pass = load_pass(task, states[_i].commands);
    ck_assert_str_eq(changes(task, &pass->state, look_up(task, material, NULL)), states[_i].changes);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

static const bad_text bad_states[] = {
    {"ZTest Grater", "unknown-word", "ZTest does not take 'Grater'; did you mean 'Greater'?"},
    {"Cull Sideways", "unknown-word", "Off (0), Front (1), Back (2)"},
    {"ColorMask RGBX", "unknown-word", "RGBX"},
    {"ZTest [_Typo]", "unknown-word", "ZTest [_Typo] does not take 'NotEqaul'; did you mean 'NotEqual'?"},
    {"Stencil { Ref One }", "unknown-word", "a number from 0 to 255"},
    {"Stencil { Compare Equal }", "unknown-word", "'Compare' is not an entry of a Stencil block"},
    {"Blend One", "syntax", "a value for Blend"},
    {"Stencil { Ref [_Nan] }", "out-of-range", "Stencil Ref [_Nan] is"},
    {"Cull [_Five]", "out-of-range", "Cull [_Five] is 5"},
    {"ZTest [_Nan]", "out-of-range", "ZTest"},
    {"Offset 0, [_Nan]", "out-of-range", "finite"},
    {"BlendOp LogicalXor", "unsupported", "BlendOp is LogicalXor"},
    {"BlendOp [_Five]", "unsupported", "BlendOp [_Five] is LogicalClear"},
};

static void resolve(xr_task *task, void *commands)
{
    xr_state_resolve(task, &load_pass(task, commands)->state, look_up(task, material, NULL));
}

START_TEST(refuses_a_bad_value)
{
    assert_task_fails(resolve, (void *)bad_states[_i].text, bad_states[_i].id, bad_states[_i].part);
}
END_TEST

TASK_TEST(a_missing_property_is_zero)
{
    const xr_pass *pass = load_pass(task, "Cull [_Lost]");
    ck_assert_str_eq(changes(task, &pass->state, look_up(task, NULL, NULL)), "cull Off");
    assert_reported(task, "state-property-missing", "Cull reads _Lost");
}

TASK_TEST(inherits_command_by_command_and_remembers_where)
{
    const xr_shader *shader = load_shader(task, "Shader \"x\" { Category { Cull Off ZTest Less\n"
                                                "SubShader { ZTest Always Stencil { Ref 3 }\n"
                                                "Pass { ZWrite Off Stencil { ReadMask 1 } }\n"
                                                "Cull Front Pass {} } } }");
    const xr_pass *passes = shader->subshaders.items->passes.items;
    const xr_property_lookup none = look_up(task, NULL, NULL);
    ck_assert_str_eq(changes(task, &passes[0].state, none),
                     "cull Off, test Always, write 0, stencil 3 1 255");
    ck_assert_str_eq(changes(task, &passes[1].state, none), "cull Front, test Always, stencil 3 255 255");
    ck_assert_uint_eq(xr_place_line(passes[0].state.settings[XR_STATE_CULL].place), 1);
    ck_assert_uint_eq(xr_place_line(passes[0].state.settings[XR_STATE_ZTEST].place), 2);
    ck_assert_uint_eq(xr_place_line(passes[0].state.settings[XR_STATE_ZWRITE].place), 3);
    ck_assert_ptr_null(passes[1].state.settings[XR_STATE_ZWRITE].place.source);
    assert_reported(task, "stencil-merged", "keeps Stencil Ref from line 2");
}

static void apply(xr_task *task, void *text)
{
    xr_state_apply_text(task, &(xr_pass_state){0}, text, XR_NOWHERE);
}

TASK_TEST(applies_text_over_a_pass)
{
    xr_pass_state state = load_pass(task, "ZTest Less ZWrite Off Stencil { Ref 1 Comp Equal }")->state;
    const xr_place place = xr_place_in_file(task, "--set");
    xr_state_apply_text(task, &state, "ZTest Greater; Stencil { CompBack Always }", place);
    ck_assert_str_eq(changes(task, &state, look_up(task, NULL, NULL)),
                     "test Greater, write 0, stencil 1 255 255, front Equal Keep Keep Keep");
    ck_assert_str_eq(state.settings[XR_STATE_ZTEST].place.source->path, "--set");
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
    assert_task_fails(apply, (void *)"ZTset Less", "unknown-word", "state:1:1");
}

static const struct {
    test_property properties[4];
    const char *changes;
} materials[] = {
    {{{0}}, ""},
    {{{.name = "_Comp", .word = "Equal"}, {.name = "_Pass", .values = {2}}},
     "front Equal Replace Keep Keep, back Equal Replace Keep Keep"},
    {{{.name = "_StencilZFail", .word = "IncrWrap"},
      {.name = "_ZFailB", .word = "DecrWrap"},
      {.name = "_StencilRef", .values = {9}}},
     "stencil 9 255 255, front Always Keep Keep IncrWrap, back Always Keep Keep DecrWrap"},
    {{{.name = "_SrcBlend", .word = "SrcAlpha"},
      {.name = "_Dst", .word = "One"},
      {.name = "_OpA", .word = "Max"}},
     "color SrcAlpha Add One, alpha SrcAlpha Max One"},
    {{{.name = "_ZTest", .word = "Greater"},
      {.name = "_ZWrite", .word = "Off"},
      {.name = "_Units", .values = {-2}}},
     "test Greater, write 0, offset 0 -2"},
};

TASK_TEST(the_state_shader_takes_all_from_its_material)
{
    const xr_shader *shader = xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), "state");
    const xr_pass *pass = shader->subshaders.items->passes.items;
    ck_assert_str_eq(changes(task, &pass->state, look_up(task, materials[_i].properties, shader)),
                     materials[_i].changes);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

TASK_TEST(a_stencil_number_beyond_a_byte_is_clamped_with_a_warning)
{
    const xr_pass *pass = load_pass(task, "Stencil { Ref 300 ReadMask -1 }");
    const xrast_state state = xr_state_resolve(task, &pass->state, (xr_property_lookup){0});
    ck_assert_uint_eq(state.stencil.reference, 255);
    ck_assert_uint_eq(state.stencil.read_mask, 0);
    assert_reported(task, "out-of-range", "warning: Stencil Ref is 300");
}

TASK_TEST(passes_after_a_blended_surface_inherit_its_depth_write_and_colour_mask)
{
    const xr_shader *shader = load_subshader(
        task, "Pass {} CGPROGRAM\n#pragma surface s Lambert alpha noforwardadd\nENDCG Pass {}");
    const xr_pass *passes = shader->subshaders.items[0].passes.items;
    ck_assert(xr_state_resolve(task, &passes[0].state, (xr_property_lookup){0}).depth.write);
    const xrast_state later = xr_state_resolve(task, &passes[2].state, (xr_property_lookup){0});
    ck_assert(!later.depth.write);
    ck_assert_uint_eq(later.blend.write_mask, XRAST_CHANNEL_ALL & ~XRAST_CHANNEL_A);
    ck_assert_int_eq(later.blend.color.destination, XRAST_FACTOR_ZERO);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, resolves_commands, 0, XR_COUNT(states));
    tcase_add_loop_test(tests, refuses_a_bad_value, 0, XR_COUNT(bad_states));
    tcase_add_test(tests, a_missing_property_is_zero);
    tcase_add_test(tests, inherits_command_by_command_and_remembers_where);
    tcase_add_test(tests, applies_text_over_a_pass);
    tcase_add_loop_test(tests, the_state_shader_takes_all_from_its_material, 0, XR_COUNT(materials));
    tcase_add_test(tests, a_stencil_number_beyond_a_byte_is_clamped_with_a_warning);
    tcase_add_test(tests, passes_after_a_blended_surface_inherit_its_depth_write_and_colour_mask);
}
