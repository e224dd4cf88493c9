/* Cameras, lights, the project's settings and URP's features; and JSON scenes that add to them. */
#include <xrast/scene.h>

#include "base/text.h"
#include "support/command.h"
#include "support/unity.h"

#define RED ASSET(a, 2100000)
#define GREEN ASSET(b, 2100000)
#define BLUE ASSET(c, 2100000)
#define MASK(bits) "{m_Bits: " #bits "}"
#define CAMERA(n, name, fields) \
    NODE(n, "m_Name: " name, "") COMPONENT(20, n, 4, "orthographic: 1, orthographic size: 0.5, " fields)

/* In a picture of 4x1, a red wall covers the first two pixels. A green hero on layer 8 is behind the middle
 * two. */
#define WIDE "m_LocalScale: {x: 2, y: 1, z: 1}"
#define STAGE                                  \
    NODE(1, "m_Name: Wall", AT(-1, 0, 2) WIDE) \
    DRAWN(1, QUAD, RED) NODE(2, "m_Name: Hero, m_Layer: 8", AT(0, 0, 3) WIDE) DRAWN(2, QUAD, GREEN)
#define MAIN CAMERA(3, "Main", "")

static void put_project(void)
{
    enter_scratch_folder();
    put_objects("Assets/Red.mat", 'a', PAINT("Red", 1, 0, 0));
    put_objects("Assets/Green.mat", 'b', PAINT("Green", 0, 1, 0));
    put_objects("Assets/Blue.mat", 'c', PAINT("Blue", 0, 0, 1));
    put_objects("Assets/Dot.prefab", 'd',
                NODE(1, "m_Name: Dot, m_IsActive: 0", AT(9, 9, 9)) NODE(2, "", AT(0.5, 0, 1) UNDER(11))
                    DRAWN(2, QUAD, BLUE));
    put_settings("TagManager", "layers: [Default, '', '', '', '', '', '', '', Heroes]");
}

static const char *draw(xr_task *task, const char *objects)
{
    put_objects("Assets/Main.unity", 'e', objects);
    return picture_of(task, "Assets/Main.unity", 4, 1);
}

static const struct {
    const char *objects, *picture;
} views[] = {
    {STAGE MAIN, "RRG."},
    {STAGE CAMERA(3, "Main", "m_ClearFlags: 2, m_BackGroundColor: {r: 0, g: 1, b: 1, a: 0}"), "RRGC"},
    {STAGE CAMERA(3, "Main", "m_CullingMask: " MASK(256)), ".GG."},
    {STAGE CAMERA(3, "Main", "far clip plane: 2.5"), "RR.."},
    {STAGE CAMERA(4, "Late", "m_Depth: 1, m_ClearFlags: 3, m_CullingMask: " MASK(256)) MAIN, "RGG."},
    {STAGE CAMERA(4, "Late", "m_Depth: 1, m_ClearFlags: 4, m_CullingMask: " MASK(256)) MAIN, "RRG."},
    {STAGE MAIN CAMERA(4, "Off", "m_Enabled: 0, m_CullingMask: " MASK(0)), "RRG."},
    {STAGE MAIN CAMERA(4, "Other screen", "m_TargetDisplay: 1, m_CullingMask: " MASK(0)), "RRG."},
    {STAGE CAMERA(3, "Main", "m_NormalizedViewPortRect: {x: 0.5, y: 0, width: 1, height: 1}"), "..RG"},
    {STAGE NODE(4, "", AT(2, 0, 0) "m_LocalScale: {x: 2, y: 2, z: 2}") NODE(3, "", AT(-0.5, 0, 0) UNDER(41))
         COMPONENT(20, 3, 4, "orthographic: 1, orthographic size: 0.5"),
     "RG.."},
};

TASK_TEST(cameras_draw_as_in_unity)
{
    ck_assert_str_eq(draw(task, views[_i].objects), views[_i].picture);
    ck_assert_str_eq(said(task), "");
}

TASK_TEST(a_camera_with_a_render_texture_draws_first)
{
    put_objects("Assets/View.renderTexture", '1',
                OBJECT(84, 8400000, "m_Name: View, m_Width: 1, m_Height: 1"));
    put_objects(
        "Assets/Green.mat", 'b',
        OBJECT(21, 2100000,
               "m_Shader: " BUILT_IN(10752) ", m_SavedProperties: {m_TexEnvs: [{_MainTex: {m_Texture: " ASSET(
                   1, 8400000) "}}]}"));
    ck_assert_str_eq(draw(task, STAGE MAIN CAMERA(
                                    4, "Spy",
                                    "m_Depth: 5, m_BackGroundColor: {r: 1, g: 1, b: 0}, m_CullingMask: " MASK(
                                        0) ", m_TargetTexture: " ASSET(1, 8400000))),
                     "RRY.");
}

TASK_TEST(a_missing_render_texture_or_sky_does_not_stop_the_scene)
{
    const xr_description *description =
        read_objects(task, STAGE MAIN CAMERA(4, "Spy", "m_TargetTexture: " ASSET(9, 8400000))
                               OBJECT(104, 9, "m_SkyboxMaterial: " ASSET(9, 2100000)));
    ck_assert_uint_eq(description->cameras.count, 1);
    ck_assert_str_eq(description->sky_material->shader.text, "Skybox/Procedural");
    assert_contains(said(task), "the camera \"Spy\" is left out");
    assert_contains(said(task), "the default sky stands in");
}

TASK_TEST(a_scene_without_a_camera_is_framed)
{
    ck_assert(read_objects(task, STAGE)->cameras.items[0]->frames_objects);
    assert_contains(said(task), "[no-camera]");
}

TASK_TEST(the_project_gives_the_colour_space_and_the_samples)
{
    put_settings("ProjectSettings", "m_ActiveColorSpace: 1");
    put_settings("GraphicsSettings", "m_CustomRenderPipeline: {fileID: 0}");
    put_settings("QualitySettings",
                 "m_CurrentQuality: 1, m_QualitySettings: [{antiAliasing: 8}, {antiAliasing: 4}]");
    const xr_description *scene = read_objects(task, STAGE CAMERA(3, "Main", "m_HDR: 1"));
    ck_assert(scene->linear && scene->direct3d && scene->picture.hdr && scene->objects.items[0]->is_culled);
    ck_assert_int_eq(scene->pipeline, XR_PIPELINE_CHOICE_BUILT_IN);
    ck_assert_uint_eq(scene->picture.samples, 4);
    ck_assert_uint_eq(read_objects(task, CAMERA(3, "Main", "m_AllowMSAA: 0"))->picture.samples, 1);
}

#define LIGHT(n, fields) NODE(n, "", AT(n, 0, 0)) COMPONENT(108, n, 4, fields)

TASK_TEST(lights_and_render_settings_are_read)
{
    put_settings("QualitySettings", "m_QualitySettings: [{shadows: 1, shadowDistance: 40}]");
    const xr_description *scene = read_objects(
        task,
        LIGHT(1, "m_Type: 1, m_Intensity: 0.5") LIGHT(2, "m_Type: 1, m_Intensity: 2, m_Shadows: {m_Type: 2}")
            LIGHT(3, "m_Type: 0, m_SpotAngle: 70, m_Range: 4") LIGHT(4, "m_Type: 2, m_Enabled: 0") OBJECT(
                104, 2,
                "m_Fog: 1, m_FogMode: 1, m_LinearFogEnd: 25, m_AmbientMode: 0, m_SkyboxMaterial: " BUILT_IN(
                    10304)));
    const xr_light_desc *sun = scene->lights.items[0];
    const xr_light_desc *spot = scene->lights.items[2];
    ck_assert_uint_eq(scene->lights.count, 3);
    ck_assert(sun->intensity == 2 && sun->shadows == XR_SHADOWS_HARD && sun->shadow_distance == 40);
    ck_assert(spot->type == XR_LIGHT_SPOT && spot->spot_angle == 70 && spot->range == 4);
    ck_assert_double_eq(spot->node.rest.parts[XR_TRANSFORM_POSITION].x, 3);
    ck_assert(scene->fog.mode == XR_FOG_LINEAR && scene->fog.end == 25 &&
              scene->ambient_mode == XR_AMBIENT_SKY);
    ck_assert_str_eq(scene->sky_material->shader.text, "Skybox/Procedural");
    ck_assert_double_eq(read_objects(task, LIGHT(1, "m_Type: 2"))->lights.items[0]->intensity, 0);
}

/* Tables of black bodies give 255, 180, 107 for 3000 K in sRGB. */
TASK_TEST(a_light_may_have_a_temperature)
{
    put_settings("GraphicsSettings", "m_LightsUseLinearIntensity: 1");
    const double *color =
        read_objects(task, LIGHT(1, "m_Type: 1, m_UseColorTemperature: 1, m_ColorTemperature: 3000"))
            ->lights.items[0]
            ->color.rgba;
    ck_assert_double_eq_tol(255 * color[0], 255, 1);
    ck_assert_double_eq_tol(255 * color[1], 180, 6);
    ck_assert_double_eq_tol(255 * color[2], 107, 6);
}

/* White at an HDR intensity of 4 is saved as these whole numbers. */
TASK_TEST(a_bright_saved_colour_is_not_taken_for_bytes)
{
    const xr_description *scene =
        read_objects(task, MAIN OBJECT(104, 2, "m_AmbientSkyColor: {r: 16, g: 16, b: 16, a: 1}"));
    ck_assert_double_eq(scene->ambient.rgba[1], 16);
}

TASK_TEST(a_cameras_skybox_comes_before_the_scenes)
{
    const xr_description *scene = read_objects(task, MAIN COMPONENT(45, 3, 5, "m_CustomSkybox: " BLUE)
                                                         OBJECT(104, 2, "m_SkyboxMaterial: " RED));
    ck_assert_str_eq(scene->sky_material->name, "Blue");
}

/* As Unity lays it out, which lets the reader stop early. */
#define LINE_RENDERER(enabled) \
    "--- !u!120 &35\nLineRenderer:\n  m_GameObject: {fileID: 30}\n  m_Enabled: " #enabled "\n  m_Loop: 0\n"

static const struct {
    const char *objects, *note; /* NULL if nothing is left out */
} omissions[] = {
    {MAIN LINE_RENDERER(1), "leaves out lines and trails (\"Main\")"},
    {MAIN LINE_RENDERER(0), NULL},
    {MAIN COMPONENT(198, 3, 5, "") COMPONENT(223, 3, 6, ""),
     "leaves out UI (\"Main\"); particles (\"Main\")"},
    {MAIN LIGHT(1, "m_Type: 3"), "area lights"},
    {MAIN LIGHT(1, "m_CullingMask: " MASK(1)), "culling masks of lights"},
    {MAIN LIGHT(1, "m_Cookie: " LOCAL(9)), "cookies of lights"},
    {MAIN LIGHT(1, "m_Shadows: {m_Type: 1}"), "shadows of all but the main light"},
    {MAIN COMPONENT(215, 3, 5, "m_Mode: 0"), "baked reflection probes"},
    {MAIN COMPONENT(45, 3, 5, "m_CustomSkybox: " BLUE) CAMERA(4, "Map", "m_ClearFlags: 1"),
     "further skyboxes (\"Map\")"},
    {MAIN COMPONENT(45, 3, 5, "m_CustomSkybox: " BLUE) CAMERA(4, "Map", "m_ClearFlags: 3"), NULL},
    {CAMERA(3, "Main", "m_RenderingPath: 3"), "deferred shading"},
};

TASK_TEST(what_is_left_out_is_named)
{
    read_objects(task, omissions[_i].objects);
    if (omissions[_i].note) {
        assert_contains(said(task), omissions[_i].note);
    } else {
        ck_assert_str_eq(said(task), "");
    }
}

/* URP. */

#define SCRIPT(guid) "m_Script: {fileID: 11500000, guid: " guid "}, "
#define FEATURE(id, active, layers, settings)                                                               \
    OBJECT(                                                                                                 \
        114, id,                                                                                            \
        SCRIPT("6b3d386ba5cd94485973aee1479b272e") "m_Active: " #active ", settings: {"                     \
                                                   "filterSettings: {RenderQueueType: 0, LayerMask: " MASK( \
                                                       layers) "}, " settings "}")
#define RENDERER(layers)  \
    OBJECT(114, 11400000, \
           "m_RendererFeatures: [" LOCAL(1) ", " LOCAL(2) "], m_OpaqueLayerMask: " MASK(layers))
#define BEHIND "overrideMaterial: " BLUE ", overrideDepthState: 1, depthCompareFunction: 5, enableWrite: 0, "
#define STENCIL(compare, pass)                                                                          \
    "stencilSettings: {overrideStencilState: 1, stencilReference: 3, stencilCompareFunction: " #compare \
    ", passOperation: " #pass "}, "
#define CAMERA_DATA(n, fields) \
    COMPONENT(114, n, 5, "m_Script: {guid: a79441f348de89743a2939f4d699eac1}, " fields)

static const struct {
    const char *renderer, *objects, *picture;
} renderers[] = {
    {RENDERER(1) FEATURE(1, 0, 256, "") FEATURE(2, 0, 256, ""), STAGE MAIN, "RR.."},
    {RENDERER(1) FEATURE(1, 1, 256, BEHIND) FEATURE(2, 1, 256, ""), STAGE MAIN, "RBG."},
    {RENDERER(1) FEATURE(1, 1, 256, BEHIND) FEATURE(2, 1, 256, ""),
     STAGE CAMERA(3, "Main", "m_CullingMask: " MASK(1)), "RR.."},
    {RENDERER(1) FEATURE(1, 1, 256, BEHIND) FEATURE(2, 1, 256, ""),
     STAGE MAIN CAMERA_DATA(3, "m_RendererIndex: 0"), "RRG."},

    /* The second feature has the earlier event, so it writes the stencil first. */
    {RENDERER(0)
         FEATURE(1, 1, 256, "Event: 350, overrideDepthState: 1, depthCompareFunction: 8, " STENCIL(3, 0))
             FEATURE(2, 1, 1, "Event: 300, " STENCIL(8, 2)),
     STAGE MAIN, "RG.."},
    {RENDERER(257) FEATURE(1, 0, 0, "") FEATURE(2, 0, 0, ""),
     STAGE CAMERA(4, "Overlay", "m_CullingMask: " MASK(256)) CAMERA_DATA(4, "m_CameraType: 1")
         MAIN CAMERA_DATA(3, "m_Cameras: [" LOCAL(44) "]"),
     "RGG."},
};

static void put_urp(const char *renderer)
{
    put_settings("GraphicsSettings", "m_CustomRenderPipeline: " ASSET(9, 11400000));
    put_settings("QualitySettings", "m_QualitySettings: [{customRenderPipeline: " ASSET(1, 11400000) "}]");
    put_objects("Assets/Pipeline.asset", '1',
                OBJECT(114, 11400000,
                       "m_MSAA: 1, m_DefaultRendererIndex: 1, m_RendererDataList: [" ASSET(
                           3, 11400000) ", " ASSET(2, 11400000) "]"));
    put_objects("Assets/Renderer.asset", '2', renderer);
    put_objects("Assets/Plain.asset", '3', OBJECT(114, 11400000, "m_RendererFeatures: []"));
}

TASK_TEST(urp_draws_its_render_objects_features)
{
    put_urp(renderers[_i].renderer);
    ck_assert_str_eq(draw(task, renderers[_i].objects), renderers[_i].picture);
    ck_assert_str_eq(said(task), "");
}

static const struct {
    const char *renderer, *note;
} lost_features[] = {
    {RENDERER(1) FEATURE(1, 0, 0, "") OBJECT(114, 2, "m_Name: Blur"), "renderer features (\"Blur\")"},
    {RENDERER(1) FEATURE(1, 0, 0, "") FEATURE(2, 1, 0, BEHIND "overrideMaterialPassIndex: -1"),
     "all but the first pass"},
    {RENDERER(1) FEATURE(1, 0, 0, "") FEATURE(2, 1, 0, "cameraSettings: {overrideCamera: 1}"),
     "camera override"},
    {OBJECT(114, 11400000, "m_RenderingMode: 1"), "deferred shading"},
    {RENDERER(1), "does without the features of this renderer"},
};

TASK_TEST(what_is_left_out_of_a_renderer_is_named)
{
    put_urp(lost_features[_i].renderer);
    read_objects(task, MAIN);
    assert_contains(said(task), lost_features[_i].note);
}

static const struct {
    const char *asset;
    xr_shadow_mode shadows;
    int32_t cascades;
    double first_split;
} urp_shadows[] = {
    {"m_MainLightShadowsSupported: 0", XR_SHADOWS_OFF, 1, 0},
    {"m_ShadowCascades: 1, m_Cascade2Split: 0.25", XR_SHADOWS_HARD, 2, 0.25},
    {"m_SoftShadowsSupported: 1, m_ShadowCascadeCount: 3, m_Cascade3Split: {x: 0.125, y: 0.5}",
     XR_SHADOWS_SOFT, 3, 0.125},
    {"m_ShadowCascadeCount: 3, m_Cascade3Split: {x: 0.5, y: 0.125}", XR_SHADOWS_HARD, 3, 0},
};

TASK_TEST(urps_asset_decides_the_shadows)
{
    put_urp("");
    put_objects("Assets/Pipeline.asset", '1',
                xr_format(task, OBJECT(114, 11400000, "m_MSAA: 1, %s"), urp_shadows[_i].asset));
    const xr_light_desc *sun =
        read_objects(task, LIGHT(1, "m_Type: 1, m_Shadows: {m_Type: 2}"))->lights.items[0];
    ck_assert_int_eq(sun->shadows, urp_shadows[_i].shadows);
    ck_assert_int_eq(sun->shadow_cascades, urp_shadows[_i].cascades);
    ck_assert_double_eq(sun->shadow_splits[0], urp_shadows[_i].first_split);
}

TASK_TEST(another_pipelines_asset_leaves_the_choice_to_the_shaders)
{
    put_urp("");
    put_objects("Assets/Pipeline.asset", '1', OBJECT(114, 11400000, "m_Name: HDRP"));
    ck_assert_int_eq(read_objects(task, MAIN)->pipeline, XR_PIPELINE_CHOICE_BY_SHADERS);
    assert_contains(said(task), "does without the project's render pipeline");
}

TASK_TEST(a_material_for_the_built_in_pipeline_gets_a_stand_in_under_urp)
{
    put_urp(OBJECT(114, 11400000, ""));
    put_asset("Assets/Old.shader", '4',
              "Shader \"Old\" { SubShader { Pass { Tags { LightMode = ForwardBase } } } }", "");
    put_objects("Assets/Red.mat", 'a', OBJECT(21, 2100000, "m_Shader: " ASSET(4, 4800000)));
    ck_assert_str_eq(draw(task, STAGE MAIN), "??G.");
    assert_contains(said(task), "for the built-in pipeline, and the scene uses URP [stand-in-material]");
}

/* JSON scenes. They have ' for ". */

static void put_json(xr_task *task, const char *keys)
{
    char *text = xr_format(task, "{%s}", keys);
    for (char *at = text; *at; at++) {
        *at = *at == '\'' ? '"' : *at;
    }
    put_file("tests/scene.json", text);
    put_objects("Assets/Main.unity", 'e', STAGE MAIN);
}

#define EXTENDS "'extends': '../Assets/Main.unity', "
#define OWN_CAMERA "'cameras': [{'orthographic_size': 0.5}], "
#define DOT "'prefab': '../Assets/Dot.prefab'"

static const struct {
    const char *keys, *picture;
} additions[] = {
    {EXTENDS, "RRG."},
    {EXTENDS "'materials': {'Red': {'properties': {'_Color': '#ffff00'}}}", "YYG."},
    {EXTENDS "'materials': {'Green': {'queue': 2001, 'state': 'ZTest Always'}}", "RGG."},
    {EXTENDS "'objects': [{'name': 'Hero', 'position': [1, 0, 3]}]", "RRGG"},
    {EXTENDS "'objects': [{'name': 'Wall', 'rotation': [0, 180, 0]}]", ".GG."},
    {EXTENDS "'objects': [{'name': 'Hero', 'overlay': {'extends': '../Assets/Blue.mat', 'queue': 2001, "
             "'state': 'ZTest Greater'}}]",
     "RBG."},
    {EXTENDS "'objects': [{'mesh': 'quad', 'material': 'Green', 'position': [1.5, 0, 2]}]", "RRGG"},
    {EXTENDS "'cameras': [{'name': 'Main', 'background': '#ffffff', 'layers': ['Heroes']}]", "WGGW"},
    {EXTENDS "'cameras': [{'copy': 'Main', 'layers': 'Heroes', 'replacement': {'shader': 'unlit', 'state': "
             "'ZTest Always'}}], 'objects': [{'name': 'Hero', 'properties': {'_Color': '#00ffff'}}]",
     "RCC."},
    {EXTENDS "'objects': [{'name': 'Heros', 'position': [1, 0, 0]}, {'name': 'Hero', 'parent': 'Heros'}]",
     "RRGG"},
    {OWN_CAMERA "'objects': [{'mesh': 'quad', 'material': '../Assets/Blue.mat', 'position': [0.5, 0, 2]}]",
     "..B."},
    {OWN_CAMERA "'materials': {'m': '../Assets/Red.mat'}, 'objects': [{" DOT "}, {" DOT
                ", 'position': [-2, 0, 0], 'material': 'm'}]",
     "R.B."},
};

TASK_TEST(a_json_scene_uses_unitys_files)
{
    put_json(task, additions[_i].keys);
    ck_assert_str_eq(picture_of(task, "tests/scene.json", 4, 1), additions[_i].picture);
    ck_assert_str_eq(said(task), "");
}

TASK_TEST(what_a_json_scene_adds_to_a_saved_material_must_be_read)
{
    put_json(task, EXTENDS
             "'keywords': ['FOO'], 'materials': {'Red': {'keywords': ['BAR'], 'properties': {'_Colr': 1}}}");
    picture_of(task, "tests/scene.json", 4, 1);
    assert_contains(said(task), "nothing reads the keyword \"FOO\"");
    assert_contains(said(task), "nothing reads the keyword \"BAR\"");
    assert_contains(said(task), "did you mean '_Color'");
}

TASK_TEST(an_added_camera_gets_the_pipelines_features)
{
    put_urp(RENDERER(1) FEATURE(1, 1, 256, BEHIND) FEATURE(2, 1, 256, ""));
    put_json(task, EXTENDS "'cameras': [{'copy': 'Main', 'position': [1, 0, 0], 'clear': 'color'}]");
    ck_assert_str_eq(picture_of(task, "tests/scene.json", 4, 1), "BG..");
}

static const struct {
    const char *keys, *id, *part;
} mistakes[] = {
    {"'extends': 'other.json'", "wrong-type", "a .unity file"},
    {"'extends': 'None.unity'", "cannot-read", "scene.json:1:13"},
    {EXTENDS "'objects': [{'name': 'Heros', 'material': 'Red'}]", "unknown-object", "did you mean 'Hero'"},
    {EXTENDS "'objects': [{'name': 'Heros', 'position': [0, 0, 1]}]", "unknown-object",
     "did you mean 'Hero'"},
    {EXTENDS "'cameras': [{'copy': 'Maim'}]", "unknown-camera", "did you mean 'Main'"},
    {EXTENDS "'cameras': [{'name': 'Main'}, {'name': 'Main'}]", "conflicting-keys", "an earlier entry"},
    {EXTENDS "'objects': [{'name': 'Hero', 'parent': 'Wal'}, {'name': 'Hero', 'parent': 'Wall'}]",
     "unknown-object", "did you mean 'Wall'"},
    {EXTENDS "'materials': {'Red': {'extends': '../Assets/Blue.mat'}}", "conflicting-keys", "another name"},
    {EXTENDS "'cameras': [{'copy': 'Main', 'keyframes': []}]", "conflicting-keys", "moves as the other"},
    {EXTENDS "'ambient': [16, 16, 16]", "color-in-bytes", "#101010"},
    {"'objects': [{'prefab': '../Assets/Empty.prefab'}]", "empty-prefab", "no GameObject"},
    {"'materials': {'m': '../Assets/Empty.mat'}", "not-a-material", "no Material"},
    {"'objects': [{'mesh': 'Dot.prefab'}]", "conflicting-keys", "goes in \"prefab\""},
    {"'objects': [{" DOT ", 'fit': 2}]", "conflicting-keys", "cannot have"},
};

static void read_json(xr_task *task, void *keys)
{
    put_json(task, keys);
    put_objects("Assets/Empty.prefab", '7', "");
    put_objects("Assets/Empty.mat", '8', "");
    read_description(task, "tests/scene.json");
}

START_TEST(a_mistake_in_a_json_scene_is_named)
{
    assert_task_fails(read_json, (void *)mistakes[_i].keys, mistakes[_i].id, mistakes[_i].part);
}
END_TEST

TASK_TEST(a_broken_prefab_that_the_scene_also_has_is_not_taken_for_a_cycle)
{
    put_objects("Assets/Broken.prefab", '7', OBJECT(1, 10, "m_Name: [Open"));
    put_objects("Assets/Has.unity", '8', INSTANCE(50, 7, 0, "", ""));
    put_file(
        "tests/scene.json",
        "{\"extends\": \"../Assets/Has.unity\", \"objects\": [{\"prefab\": \"../Assets/Broken.prefab\"}]}");
    ck_assert_ptr_null(xrast_scene_load("tests/scene.json", NULL, task->diagnostics));
    assert_contains(said(task), "error: this bracket is not closed");
}

const char suite_name[] = "unity/project/cameras";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, put_project, leave_scratch_folder);
    tcase_add_loop_test(tests, cameras_draw_as_in_unity, 0, XR_COUNT(views));
    tcase_add_test(tests, a_camera_with_a_render_texture_draws_first);
    tcase_add_test(tests, a_missing_render_texture_or_sky_does_not_stop_the_scene);
    tcase_add_test(tests, a_scene_without_a_camera_is_framed);
    tcase_add_test(tests, the_project_gives_the_colour_space_and_the_samples);
    tcase_add_test(tests, lights_and_render_settings_are_read);
    tcase_add_test(tests, a_light_may_have_a_temperature);
    tcase_add_test(tests, a_bright_saved_colour_is_not_taken_for_bytes);
    tcase_add_test(tests, a_cameras_skybox_comes_before_the_scenes);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, XR_COUNT(omissions));
    tcase_add_loop_test(tests, what_is_left_out_of_a_renderer_is_named, 0, XR_COUNT(lost_features));
    tcase_add_loop_test(tests, urps_asset_decides_the_shadows, 0, XR_COUNT(urp_shadows));
    tcase_add_test(tests, another_pipelines_asset_leaves_the_choice_to_the_shaders);
    tcase_add_loop_test(tests, urp_draws_its_render_objects_features, 0, XR_COUNT(renderers));
    tcase_add_loop_test(tests, a_json_scene_uses_unitys_files, 0, XR_COUNT(additions));
    tcase_add_test(tests, a_material_for_the_built_in_pipeline_gets_a_stand_in_under_urp);
    tcase_add_test(tests, what_a_json_scene_adds_to_a_saved_material_must_be_read);
    tcase_add_test(tests, an_added_camera_gets_the_pipelines_features);
    tcase_add_test(tests, a_broken_prefab_that_the_scene_also_has_is_not_taken_for_a_cycle);
    tcase_add_loop_test(tests, a_mistake_in_a_json_scene_is_named, 0, XR_COUNT(mistakes));
}
