/* The rules of docs/arithmetic.md that lie above the rasterizer, and what a name or an edit refers to. */
#include "base/text.h"
#include "support/canvas.h"
#include "support/scenes.h"
#include "support/scratch.h"
#include "support/shader_trial.h"
#include "unity/pipeline/scene.h"

const char suite_name[] = "rules of scenes";

static const char two_passes[] =
    "Shader \"Two\" { SubShader {\n"
    "    Pass { CGPROGRAM\n"
    "        #pragma vertex vert\n#pragma fragment frag\n"
    "        float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }\n"
    "        float4 frag() : SV_Target { return float4(1, 0, 0, 1); }\n"
    "    ENDCG }\n"
    "    Pass { ZTest Equal CGPROGRAM\n"
    "        #pragma vertex vert\n#pragma fragment frag\n"
    "        float4 vert(float4 p : POSITION) : SV_POSITION { return mul(UNITY_MATRIX_MVP, p); }\n"
    "        float4 frag() : SV_Target { return float4(0, 1, 0, 1); }\n"
    "    ENDCG }\n"
    "} }\n";

TASK_TEST(the_old_and_new_ways_to_a_clip_position_give_equal_depth)
{
    put_file("two.shader", two_passes);
    const xrast_target *target = draw_trial(task, "{\"width\": 40, \"height\": 40, \"cameras\": "
                                                  "[{\"position\": [7.3, 1.1, 0.9], \"look_at\": [7, 2, 3]}],"
                                                  "\"objects\": [{\"mesh\": \"sphere\", \"position\": [7, 2, "
                                                  "3], \"rotation\": [11, 22, 33], \"scale\": 1.7,"
                                                  "\"material\": {\"shader\": \"two.shader\"}}]}");
    int green = 0;
    for (int32_t i = 0; i < 40 * 40; i++) {
        const xrast_pixel pixel = xrast_target_pixel(target, i % 40, i / 40);
        expect(pixel.color[0] == 0, "pixel %d has only the first pass", i);
        green += pixel.color[1] == 255;
    }
    ck_assert_int_gt(green, 400);
}

/* Two quads that ignore depth, so that the one drawn last shows. The first in the file is red. */
TASK_TEST(order_is_by_queue_then_distance_then_the_file)
{
    static const struct {
        const char *distances[2];
        const char *queues[2];
        bool red_is_last;
    } cases[] = {
        {{"2", "3"}, {"2001", "2000"}, true},
        {{"3", "2"}, {"\"Overlay+50000\"", "\"Overlay+40000\""}, true},
        {{"2", "3"}, {"\"Geometry-40000\"", "\"Geometry-50000\""}, true},
        {{"3", "2"}, {"2500", "2500"}, true},
        {{"2", "3"}, {"2500", "2500"}, false},
        {{"2", "3"}, {"2501", "2501"}, true},
        {{"3", "2"}, {"2501", "2501"}, false},
        {{"3", "3"}, {"2000", "2000"}, false},
        {{"3", "3"}, {"3000", "3000"}, false},
        {{"3.00000000002", "3"}, {"2000", "2000"}, true},
        {{"3.000000000002", "3"}, {"2000", "2000"}, false},
    };
    const char *objects[2];
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        for (int k = 0; k < 2; k++) {
            objects[k] = xr_format(
                task,
                "{\"mesh\": \"quad\", \"position\": [0, 0, %s], \"material\": {\"shader\": \"unlit\","
                "\"queue\": %s, \"state\": \"ZTest Always\", \"properties\": {\"_Color\": [%d, 0, 0]}}}",
                cases[i].distances[k], cases[i].queues[k], !k);
        }
        const xrast_target *target =
            draw_trial(task, xr_format(task,
                                       "{\"width\": 1, \"height\": 1, \"cameras\": [{\"position\": [0, 0, "
                                       "0]}], \"objects\": [%s, %s]}",
                                       objects[0], objects[1]));
        ck_assert_msg((xrast_target_pixel(target, 0, 0).color[0] == 255) == cases[i].red_is_last, "case %zu",
                      i);
    }
}

#define GUID "0123456789abcdef0123456789abcdef"

/* The .mat's shader is Assets/a.shader from the current folder, and the scene's is that from its own. */
TASK_TEST(one_relative_name_may_stand_for_two_shaders)
{
    put_file("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1\n");
    put_file("Assets/a.shader", "Shader \"Project's\" { SubShader { Pass {} } }");
    put_file("Assets/a.shader.meta", "guid: " GUID "\n");
    put_file("Assets/m.mat", "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n"
                             "  m_Shader: {fileID: 4800000, guid: " GUID ", type: 3}\n");
    put_file("mine/Assets/a.shader", "Shader \"Mine\" { SubShader { Pass {} } }");
    put_file("mine/scene.json", "{\"objects\": [{\"mesh\": \"quad\", \"material\": \"../Assets/m.mat\"},"
                                "{\"mesh\": \"quad\", \"material\": {\"shader\": \"Assets/a.shader\"}}]}");
    xrast_scene *scene = xrast_scene_load("mine/scene.json", NULL, task->diagnostics);
    ck_assert_ptr_nonnull(scene);
    ck_assert_str_eq(scene->parts.items[0].material->shader->name, "Project's");
    ck_assert_str_eq(scene->parts.items[1].material->shader->name, "Mine");
    xrast_scene_destroy(scene);
}

TASK_TEST(a_bad_state_is_reported_at_its_set)
{
    static const struct {
        const char *edit, *id;
    } cases[] = {
        {"r.ZTest=Sometimes", "unknown-word"},       /* found by the parser */
        {"r.ZTest=?", "syntax"},                     /* found by the lexer */
        {"r.Stencil={ Ref x }", "unknown-word"},     /* inside a block */
        {"r.ZTest=99", "out-of-range"},              /* found when the state is resolved */
        {"r.ZTest=[_No]", "state-property-missing"}, /* only a warning */
    };
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        xrast_diagnostics *said = xr_make_diagnostics(task);
        xrast_scene_destroy(load_scene("{" STAGE PAINTED "'objects': [{" SHEET(2) ", 'material': 'r'}]}",
                                       cases[i].edit, said));
        const xrast_diagnostic *entry = xrast_diagnostics_find(said, cases[i].id);
        ck_assert_msg(entry != NULL, "%s", cases[i].edit);
        ck_assert_str_eq(entry->file, "--set");
        ck_assert_str_eq(entry->source_line, cases[i].edit);
        ck_assert_uint_eq(entry->column, 3);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_old_and_new_ways_to_a_clip_position_give_equal_depth);
    tcase_add_test(tests, order_is_by_queue_then_distance_then_the_file);
    tcase_add_test(tests, one_relative_name_may_stand_for_two_shaders);
    tcase_add_test(tests, a_bad_state_is_reported_at_its_set);
}
