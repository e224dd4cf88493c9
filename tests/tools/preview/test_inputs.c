/* Previews of unusual inputs and of Unity's files, and the scenes that are saved from them. */
#include "support/command.h"
#include "support/unity.h"

#define DRAW "xrast render --size 48x48 -o out.png "

static void put_inputs(void)
{
    enter_scratch_folder();
    put_file("green.shader", "Shader \"Green\" { SubShader { Pass { Color (0, 1, 0, 1) } } }");
    put_file("sky.shader", "Shader \"Skybox/Red\" { SubShader { Pass { Color (1, 0, 0, 1) } } }");
    put_file("invert.shader", "Shader \"Hidden/Invert\" { SubShader { Pass { ZTest Always SetTexture "
                              "[_MainTex] { combine one - texture } } } }");
    put_file("empty.obj", "v 0 0 0\n");
    put_objects("Assets/Red.mat", 'a', PAINT("Red", 1, 0, 0));
    put_objects("Assets/Hero.prefab", 'b',
                NODE(1, "m_Name: figure", "") NODE(2, "m_Name: figure group", UNDER(11))
                    DRAWN(2, BUILT_IN(10207), BUILT_IN(10303)));
    put_settings("ProjectSettings", "m_ActiveColorSpace: 1");
    put_settings("GraphicsSettings", "m_LightsUseLinearIntensity: 1");
}

static const char *const previews[] = {
    "Assets/Red.mat",
    "Assets/Hero.prefab",
    "green.shader --wall Assets/Red.mat --mask Assets/Red.mat",
    "sky.shader --wall green.shader",
    "invert.shader",
    "sky.shader --replacement green.shader:RenderType",
};

START_TEST(a_saved_preview_draws_the_same)
{
    run_expecting(0, DRAW "%s --save-scene a.json", previews[_i]);
    run_expecting(0, "xrast render a.json -o saved.png && cmp out.png saved.png");
}
END_TEST

static const struct {
    const char *words, *error;
} refusals[] = {
    {"green.shader --mesh empty.obj", "'empty.obj' has nothing to show the shader on"},
    {"green.shader --replacement Assets/Red.mat", "a replacement is a .shader"},
};

START_TEST(an_input_that_cannot_serve_is_refused)
{
    assert_contains(run_expecting(2, DRAW "%s", refusals[_i].words).err, refusals[_i].error);
}
END_TEST

START_TEST(a_shader_that_is_drawn_over_is_told_so)
{
    assert_contains(run_expecting(0, DRAW "sky.shader --replacement green.shader").err,
                    "what is drawn later covers it");
}
END_TEST

const char suite_name[] = "tools/preview/inputs";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, put_inputs, leave_scratch_folder);
    tcase_add_loop_test(tests, a_saved_preview_draws_the_same, 0, XR_COUNT(previews));
    tcase_add_loop_test(tests, an_input_that_cannot_serve_is_refused, 0, XR_COUNT(refusals));
    tcase_add_test(tests, a_shader_that_is_drawn_over_is_told_so);
}
