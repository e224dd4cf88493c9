/* Previews, at a size where known pixels are on each side of the wall's edge. */
#include <stdio.h>
#include <stdlib.h>
#include <xrast/preview.h>

#include "base/task.h"
#include "support/command.h"
#include "support/faults.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

#define DRAW "xrast render --size 96x96 -o out.png "
#define GREEN 0x00FF00FFU

/* The chest, behind the wall and beside it. */
enum { CHEST_Y = 33, HIDDEN_X = 44, VISIBLE_X = 51 };

/* One pass that draws green, unless `body` returns first. */
static void put_shader(const char *path, const char *tags, const char *state, const char *body)
{
    char text[2048];
    snprintf(text, sizeof text,
             "Shader \"Test\" { Properties { _Id (\"\", Int) = 0 _Tint (\"\", Color) = (0, 0, 0, 1) } "
             "SubShader { Tags { %s } Pass { %s\nCGPROGRAM\n#pragma vertex vert\n"
             "#pragma fragment frag\n#include \"UnityCG.cginc\"\n"
             "sampler2D _MainTex, _BlitTexture, _CameraDepthTexture; float _Amount; float4 _Tint;\n"
             "v2f_img vert(appdata_img v) { return vert_img(v); }\n"
             "float4 frag(v2f_img i) : SV_Target { %s; return float4(0, 1, 0, 1); }\nENDCG } } }",
             tags, state, body);
    put_file(path, text);
}

static void assert_shows(bool hidden, bool visible)
{
    ck_assert_int_eq(picture_pixel("out.png", HIDDEN_X, CHEST_Y) == GREEN, hidden);
    ck_assert_int_eq(picture_pixel("out.png", VISIBLE_X, CHEST_Y) == GREEN, visible);
}

static void assert_note(command_result result, const char *note)
{
    if (note) {
        assert_contains(result.err, note);
    } else {
        ck_assert_str_eq(result.err, "");
    }
}

static const struct {
    const char *tags, *state;
    bool hidden, visible;
    const char *note;
} lone_shaders[] = {
    {"", "", false, true, NULL},
    {"", "ZTest Greater ZWrite Off", true, false, NULL},
    {"", "ZTest Always ZWrite Off", true, true, NULL},
    {"\"Queue\"=\"Background-500\"", "ZWrite Off", false, true, NULL},
    {"\"Queue\"=\"Transparent\"", "ZTest GEqual", true, false, NULL},
    {"\"Queue\"=\"Geometry-5\"", "ZTest Greater", true, false, "wall is in queue 1994"},
    {"", "ZTest Always Stencil { Ref 0 Comp NotEqual }", true, false, "wall writes 1;"},
    {"\"Queue\"=\"Geometry-1\"", "Stencil { Ref 9 Comp Equal }", true, false, "wall writes 9 and no depth"},
    {"", "ZTest Greater Stencil { Ref 6 ReadMask 12 Comp Less }", true, false, "wall writes 8;"},
    {"", "Cull Front Stencil { Ref 3 CompBack Equal }", true, false, "wall writes 3 and"},
    {"\"Queue\"=\"Geometry+1\"", "Stencil { Ref 5 Comp Equal ZFail DecrWrap }", true, false,
     "wall writes 5 and no depth"},
    {"", "Stencil { Ref 1 Comp NotEqual }", false, true, NULL},
    {"", "ColorMask 0 Stencil { Ref 2 Pass Replace } } Pass { Stencil { Ref 2 Comp Equal }", false, true,
     NULL},
    {"", "ColorMask 0 Stencil { Pass IncrSat } } Pass { Stencil { Ref 0 Comp Less }", false, true, NULL},
    {"\"RenderPipeline\"=\"UniversalPipeline\"", "Tags { \"LightMode\"=\"UniversalForward\" } ZTest Greater",
     true, false, NULL},
};

START_TEST(a_lone_shader_shows_where_it_should)
{
    put_shader("a.shader", lone_shaders[_i].tags, lone_shaders[_i].state, "");
    const command_result result = run_expecting(0, DRAW "a.shader");
    assert_note(result, lone_shaders[_i].note);
    assert_lacks(result.err, "shows nothing");
    assert_shows(lone_shaders[_i].hidden, lone_shaders[_i].visible);
}
END_TEST

static const struct {
    const char *state, *body, *reason;
} blank_shaders[] = {
    {"ColorMask 0 ZWrite Off Stencil { Ref 1 Pass Replace }", "", "OTHER.shader --mask a.shader"},
    {"ColorMask 0 ZWrite Off Stencil { Ref [_Id] Pass Replace }", "", "--set subject._Id=1"},
    {"ColorMask 0 ZWrite Off Stencil { Ref 4 WriteMask 3 Pass Replace }", "", "can only erase"},
    {"Blend Zero One", "", "only depth"},
    {"ZTest Equal", "", "depth test"},
    {"Stencil { Ref 255 Comp Less }", "", "stencil test"},
    {"", "clip(_Amount - 1)", "discards every fragment; nothing sets _Amount"},
    {"Blend SrcAlpha OneMinusSrcAlpha", "return 0", "leaves the picture as it was"},
    {"Blend SrcAlpha OneMinusSrcAlpha Stencil { Ref 1 Pass Replace }", "return 0", "only stencil"},
    {"Tags { \"LightMode\"=\"ForwardAdd\" }", "", "draws none of its passes"},
};

START_TEST(a_shader_that_shows_nothing_is_told_why)
{
    put_shader("a.shader", "", blank_shaders[_i].state, blank_shaders[_i].body);
    const command_result result = run_expecting(0, "xrast render a.shader --size 40x30 -o out.png --strict");
    assert_contains(result.err, "a.shader:1:1: note: this shader shows nothing");
    assert_contains(result.err, blank_shaders[_i].reason);
}
END_TEST

START_TEST(a_value_that_nothing_sets_is_named)
{
    put_shader("a.shader", "", "", "return _Amount");
    assert_note(run_expecting(0, DRAW "a.shader"), "nothing sets _Amount");
    assert_note(run_expecting(0, DRAW "a.shader --set _Amount=1"), NULL);
}
END_TEST

START_TEST(a_mask_leaves_a_hole)
{
    enum { BACKGROUND = 0x1B2030FF };
    put_shader("a.shader", "", "ColorMask 0 ZWrite Off Stencil { Ref 1 Pass Replace }", "");
    run_expecting(0, DRAW "a.shader");
    ck_assert_uint_eq(picture_pixel("out.png", HIDDEN_X, CHEST_Y), BACKGROUND);
    ck_assert_uint_eq(picture_pixel("out.png", VISIBLE_X, CHEST_Y), BACKGROUND);
    ck_assert_uint_ne(picture_pixel("out.png", 90, 90), BACKGROUND);
}
END_TEST

START_TEST(a_hole_is_promised_only_where_there_is_one)
{
    put_shader("a.shader", "", "ColorMask 0 ZWrite Off Stencil { Ref [_Id] Pass Replace }", "");
    assert_lacks(run_expecting(0, DRAW "a.shader").err, "hole");
    assert_contains(run_expecting(0, DRAW "a.shader --set subject._Id=1").err, "leaves a hole");
}
END_TEST

static double green_share(int32_t width, int32_t height)
{
    run_expecting(0, "xrast render a.shader --size %dx%d -o out.png", width, height);
    int32_t count = 0;
    for (int32_t i = 0; i < width * height; i++) {
        count += picture_pixel("out.png", i % width, i / width) == GREEN;
    }
    return (double)count / (width * height);
}

START_TEST(the_figure_fills_much_of_the_picture)
{
    put_shader("a.shader", "", "ZTest Always ZWrite Off", "");
    ck_assert_double_gt(green_share(32, 18), 0.14);
    ck_assert_double_gt(green_share(24, 24), 0.25);
}
END_TEST

/* Each lists a main texture, and draws green where its alpha is over a half. */
static const struct {
    const char *name, *property, *tags, *saved;
} shaped_shaders[] = {
    {"Unlit/Texture", "_MainTex (\"Base\"", "", "\"mesh\": \"figure\""},
    {"Mine", "_MainTex (\"Base\"", "\"PreviewType\"=\"Plane\"", "\"_MainTex\": \"sprite\""},
    {"Mine", "[PerRendererData] _MainTex (\"Base\"", "", "\"_MainTex\": \"sprite\""},
    {"UI/Glow", "_MainTex (\"Base\"", "", "\"_MainTex\": \"sprite\""},
    {"Mine", "_MainTex (\"Font Atlas\"", "\"PreviewType\"=\"Plane\"", "\"_MainTex\": \"letters\""},
    {"Mine SDF", "_MainTex (\"Font Atlas\"", "", "\"_MainTex\": \"letterDistances\""},
    {"Mine", "_MainTex (\"Base\"", "\"PreviewType\"=\"Skybox\"", "\"clear\": \"sky\""},
    {"Skybox/Stars", "_MainTex (\"Base\"", "", "\"clear\": \"sky\""},
};

START_TEST(a_shader_gets_a_shape_that_suits_it)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "Shader \"%s\" { Properties { %s, 2D) = \"white\" {} } SubShader { Tags { %s } Pass {\nCGPROGRAM\n"
        "#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\nsampler2D _MainTex;\n"
        "float4 frag(v2f_img i) : SV_Target { float4 c = tex2D(_MainTex, i.uv); clip(c.a - 0.5); return c; }"
        "\nENDCG } } }",
        shaped_shaders[_i].name, shaped_shaders[_i].property, shaped_shaders[_i].tags);
    put_file("a.shader", text);
    assert_note(run_expecting(0, DRAW "a.shader --save-scene a.json"), NULL);
    assert_contains(run_expecting(0, "cat a.json").out, shaped_shaders[_i].saved);
    run_expecting(0, "xrast render a.json -o saved.png && cmp out.png saved.png");
}
END_TEST

START_TEST(a_sky_surrounds_the_camera)
{
    put_shader("a.shader", "\"PreviewType\"=\"Skybox\"", "ZWrite Off", "if (i.uv.y < 0) return 1");
    assert_note(run_expecting(0, DRAW "a.shader"), NULL);
    ck_assert_uint_eq(picture_pixel("out.png", 0, 0), GREEN);
    ck_assert_uint_eq(picture_pixel("out.png", 95, 60), GREEN);
    ck_assert_uint_eq(picture_pixel("out.png", 0, 72),
                      0xFFFFFFFF); /* The horizon is at 48 * (1 + tan 15 / tan 35). */
}
END_TEST

START_TEST(a_shader_goes_on_the_mesh_that_is_asked_for)
{
    put_shader("a.shader", "", "Cull Off ZWrite Off ZTest Always", "clip(tex2D(_MainTex, i.uv).a)");
    put_file("my models/far.obj", "v 5000 0 0\nv 5800 0 0\nv 5800 800 0\nv 5000 800 0\nf 1 2 3 4\n");
    static const char *const meshes[] = {"Sphere", "cube", "'my models/far.obj'"};
    for (size_t i = 0; i < XR_COUNT(meshes); i++) {
        assert_lacks(
            run_expecting(0, DRAW "a.shader --mesh %s --save-scene saved-%zu.json", meshes[i], i).err,
            "preview-effect");
        ck_assert_uint_eq(picture_pixel("out.png", 70, 48),
                          GREEN); /* between the figure's arm and its side */
        ck_assert_uint_ne(picture_pixel("out.png", 95, 0), GREEN);
        run_expecting(0, "xrast render saved-%zu.json -o saved.png && cmp out.png saved.png", i);
    }
    assert_contains(run_expecting(2, DRAW "a.shader --mesh shpere").err, "did you mean 'sphere'");
    assert_contains(run_expecting(2, DRAW "a.shader --mesh absent.glb").err, "no file 'absent.glb'");
}
END_TEST

static const struct {
    const char *tags, *state, *body, *reason;
} flat_shaders[] = {
    {"", "Cull Off ZWrite Off ZTest Always", "return tex2D(_MainTex, i.uv) * _Amount",
     "#000000: its fragment program returns that colour for every pixel; nothing sets _Amount"},
    {"", "Cull Off ZWrite Off ZTest Always", "clip(tex2D(_CameraDepthTexture, i.uv).r)",
     "#00ff00: its fragment program never reads the picture"},
    {"",
     "Cull Off ZWrite Off ZTest Always SetTexture [_MainTex] { combine one - texture } } Pass { Cull Off "
     "ZWrite Off ZTest Always",
     "clip(tex2D(_BlitTexture, i.uv).a)", "\"passes\", such as [0]"},
    {"\"PreviewType\"=\"Skybox\"", "", "", "#00ff00: its fragment program returns"},
    {"", "", "return tex2D(_MainTex, i.uv) * _Tint",
     "#000000: its property _Tint is black: try --set subject._Tint="},
    {"", "", "return tex2D(_MainTex, i.uv) + 1", "#ffffff: its fragment program returns"},
};

START_TEST(a_picture_of_one_colour_is_told_why)
{
    put_shader("a.shader", flat_shaders[_i].tags, flat_shaders[_i].state, flat_shaders[_i].body);
    const command_result result = run_expecting(0, DRAW "a.shader");
    assert_contains(result.err, "note: this shader shows one flat colour");
    assert_contains(result.err, flat_shaders[_i].reason);
}
END_TEST

/* Graphics.Blit draws a square from 0 to 1, and the post-processing package a triangle in clip space. */
static const char *const blit_vertices[] = {
    "o.pos = float4(2 * v.vertex.xy - 1, 0, 1); o.uv = v.texcoord",
    "o.pos = float4(v.vertex.xy, 0, 1); o.uv = v.vertex.xy * 0.5 + 0.5",
};

START_TEST(an_effect_without_a_matrix_gets_the_corners_that_it_expects)
{
    char text[1024];
    snprintf(text, sizeof text,
             "Shader \"Test\" { SubShader { Pass { Cull Off ZWrite Off ZTest Always\nCGPROGRAM\n#pragma "
             "vertex vert\n"
             "#pragma fragment frag\n#include \"UnityCG.cginc\"\n"
             "v2f_img vert(appdata_img v) { v2f_img o; %s; return o; }\n"
             "float4 frag(v2f_img i) : SV_Target { return float4(0, abs(i.uv.x - 0.5) < 0.25, 0, 1); "
             "}\nENDCG } } }",
             blit_vertices[_i]);
    put_file("a.shader", text);
    run_expecting(0, DRAW "a.shader");
    static const int32_t edges[] = {23, 24, 71, 72};
    for (size_t i = 0; i < XR_COUNT(edges); i++) {
        ck_assert_int_eq(picture_pixel("out.png", edges[i], 90) == GREEN, i == 1 || i == 2);
    }
}
END_TEST

START_TEST(the_main_texture_is_the_pattern)
{
    put_file("named.shader",
             "Shader \"a\" { Properties { _Bumps (\"\", 2D) = \"bump\" {} _Paint (\"\", 2D) = \"red\" {}"
             "_MainTex (\"Not read\", 2D) = \"red\" {} }"
             "SubShader { Pass { SetTexture [_Paint] { combine texture } } } }");
    put_shader("unlisted.shader", "", "", "return tex2D(_MainTex, i.uv)");
    run_expecting(0, DRAW "unlisted.shader && mv out.png unlisted.png && " DRAW
                          "named.shader && cmp out.png unlisted.png");
    ck_assert_uint_ne(picture_pixel("out.png", VISIBLE_X, CHEST_Y), picture_pixel("out.png", VISIBLE_X, 60));
}
END_TEST

START_TEST(an_image_effect_covers_the_picture)
{
    put_shader("a.shader", "", "Cull Off ZWrite Off ZTest Always",
               "return tex2D(_MainTex, i.uv).a * float4(0, 1, 0, 1)");
    assert_contains(run_expecting(0, DRAW "a.shader").err, "[preview-effect]");
    ck_assert_uint_eq(picture_pixel("out.png", 0, 0), GREEN);
    put_shader("a.shader", "", "Cull Off ZWrite Off ZTest Always", "return tex2D(_MainTex, i.uv)");
    assert_contains(run_expecting(0, DRAW "a.shader").err, "leaves the picture as it was");
}
END_TEST

START_TEST(a_triangle_in_clip_space_is_an_effect)
{
    put_file("a.shader", "Shader \"Test\" { SubShader { Pass { Cull Off ZTest Always\nCGPROGRAM\n"
                         "#pragma vertex vert\n#pragma fragment frag\n"
                         "float4 vert(uint id : SV_VertexID) : SV_POSITION\n"
                         "{ return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }\n"
                         "float4 frag() : SV_Target { return float4(0, 1, 0, 1); }\nENDCG } } }");
    assert_contains(run_expecting(0, DRAW "a.shader").err, "[preview-effect]");
    ck_assert_uint_eq(picture_pixel("out.png", 0, 0), GREEN);
    ck_assert_uint_eq(picture_pixel("out.png", 95, 95), GREEN);
}
END_TEST

START_TEST(the_wall_is_in_the_depth_texture)
{
    put_shader("a.shader", _i ? "\"Queue\"=\"Transparent\"" : "\"RenderPipeline\"=\"UniversalPipeline\"",
               "ZTest Always ZWrite Off",
               "clip(LinearEyeDepth(i.pos.z) - LinearEyeDepth(tex2D(_CameraDepthTexture, i.pos.xy / "
               "_ScreenParams.xy).r))");
    assert_note(run_expecting(0, DRAW "a.shader"), NULL);
    assert_shows(true, false);
}
END_TEST

START_TEST(a_shader_sees_direct3d_unless_opengl_is_asked_for)
{
    put_shader("a.shader", "", "", "\n#if !(SHADER_API_D3D11 && UNITY_REVERSED_Z)\ndiscard;\n#endif\n");
    run_expecting(0, DRAW "a.shader --save-scene - --json >direct3d.json");
    assert_shows(false, true);
    run_expecting(0, DRAW "a.shader --graphics-api opengl --save-scene opengl.json");
    assert_shows(false, false);
    run_expecting(0, DRAW "direct3d.json");
    assert_shows(false, true);
    run_expecting(0, DRAW "opengl.json");
    assert_shows(false, false);
}
END_TEST

START_TEST(partners_take_the_walls_place)
{
    put_shader("reader.shader", "", "ZTest Always Stencil { Ref 5 Comp Equal }", "");
    put_shader("writer.shader", "", "ZWrite Off Stencil { Ref 5 Pass Replace }", "return 0");
    put_shader("wrong.shader", "", "Stencil { Ref 4 Pass Replace }", "return 0");
    assert_note(run_expecting(0, DRAW "reader.shader --wall writer.shader"), NULL);
    assert_shows(true, false);
    assert_note(run_expecting(0, DRAW "reader.shader --mask writer.shader"), NULL);
    assert_shows(true, true);
    ck_assert_uint_ne(picture_pixel("out.png", 53, 75), GREEN);
    assert_note(run_expecting(0, DRAW "reader.shader --wall wrong.shader"), "fails the stencil test");
    assert_contains(run_expecting(2, DRAW "reader.shader --wall absent.shader").err,
                    "no file 'absent.shader'");
}
END_TEST

START_TEST(a_replacement_redraws_the_tagged_figure)
{
    put_shader("figure.shader", "\"XRay\"=\"Rim\"", "", "return 1");
    put_shader("a:b.shader", "\"XRay\"=\"Rim\"", "ZTest Always Stencil { Ref 0 Comp NotEqual }", "");
    assert_note(run_expecting(0, DRAW "figure.shader --replacement a:b.shader:XRay"), "wall writes 1;");
    assert_shows(true, false);
    ck_assert_uint_ne(picture_pixel("out.png", 5, CHEST_Y), GREEN);
    run_expecting(0, DRAW "figure.shader --replacement a:b.shader");
    ck_assert_uint_eq(picture_pixel("out.png", 5, CHEST_Y), GREEN);
    assert_note(run_expecting(0, DRAW "figure.shader --replacement a:b.shader:Glow"), "has the tag \"Glow\"");
}
END_TEST

START_TEST(a_saved_preview_draws_the_same_from_anywhere)
{
    put_shader("my \"shaders\"/a.shader", "", "Stencil { Ref 3 Comp Equal }", "return frac(_Time.y)");
    run_expecting(0, "mkdir -p deep/er my && ln -s deep/er link");
    static const char *const places[] = {"a.json", "link/a.json", "my/a.json"};
    for (size_t i = 0; i < XR_COUNT(places); i++) {
        run_expecting(
            0,
            "xrast render 'my \"shaders\"/a.shader' --size 300x20 --time 0.3 -o a.png --save-scene %s &&"
            "cd deep && xrast render ../%s -o b.png && cmp ../a.png b.png",
            places[i], places[i]);
    }
    assert_contains(run_expecting(0, "cat link/a.json").out, "\"../../my \\\"shaders\\\"/a.shader\"");
    run_expecting(2, "xrast render my*/a.shader --save-scene my*/a.shader");
    run_expecting(2, "ln -s my*/a.shader b.json && xrast render my*/a.shader --save-scene b.json");
    run_expecting(0, "grep -q CGPROGRAM my*/a.shader");
}
END_TEST

START_TEST(a_mesh_is_framed_whatever_its_size_and_place)
{
    put_file("far.obj", "v 5000 0 0\nv 5800 0 0\nv 5800 800 0\nv 5000 800 0\nf 1 2 3 4\n");
    put_file("TINY.OBJ", "v 0 0 0\nv 0.001 0 0\nv 0.001 0.001 0\nv 0 0.001 0\nf 1 2 3 4\n");
    run_expecting(0, DRAW "far.obj && mv out.png far.png && " DRAW "TINY.OBJ --save-scene a.json &&"
                          "cmp out.png far.png && xrast render a.json -o saved.png && cmp out.png saved.png");
    ck_assert_uint_ne(picture_pixel("out.png", 48, 48), picture_pixel("out.png", 0, 0));
    ck_assert_uint_eq(picture_pixel("out.png", 95, 95), picture_pixel("out.png", 0, 0));
    assert_contains(run_expecting(2, DRAW "far.obj --wall a.shader").err, "is a mesh");
}
END_TEST

START_TEST(an_error_is_placed_in_the_shader)
{
    put_shader("a.shader", "", "", "return missing");
    const command_result result = run_expecting(2, DRAW "a.shader --save-scene a.json");
    assert_contains(result.err, "a.shader:8:");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

static bool load_blank_preview(void *data, xrast_diagnostics *diagnostics)
{
    xrast_scene_desc desc = xrast_scene_desc_default();
    desc.width = desc.height = 64;
    desc.threads = 1;
    char *text = NULL;
    xrast_scene *scene = xrast_preview_load(data, NULL, &desc, &text, diagnostics);
    const bool loaded = scene != NULL;
    xrast_scene_destroy(scene);
    free(text);
    return loaded;
}

START_TEST(any_allocation_may_fail)
{
    char path[] = "a.shader";
    put_file(path, "Shader \"a\" { SubShader { Pass { ZTest Never } } }");
    ck_assert_uint_gt(fail_each_allocation(load_blank_preview, path), 0);
}
END_TEST

const char suite_name[] = "cli/preview";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_lone_shader_shows_where_it_should, 0, XR_COUNT(lone_shaders));
    tcase_add_loop_test(tests, a_shader_that_shows_nothing_is_told_why, 0, XR_COUNT(blank_shaders));
    tcase_add_test(tests, a_value_that_nothing_sets_is_named);
    tcase_add_test(tests, a_mask_leaves_a_hole);
    tcase_add_test(tests, a_hole_is_promised_only_where_there_is_one);
    tcase_add_test(tests, the_figure_fills_much_of_the_picture);
    tcase_add_loop_test(tests, a_shader_gets_a_shape_that_suits_it, 0, XR_COUNT(shaped_shaders));
    tcase_add_test(tests, a_sky_surrounds_the_camera);
    tcase_add_test(tests, a_shader_goes_on_the_mesh_that_is_asked_for);
    tcase_add_loop_test(tests, a_picture_of_one_colour_is_told_why, 0, XR_COUNT(flat_shaders));
    tcase_add_loop_test(tests, an_effect_without_a_matrix_gets_the_corners_that_it_expects, 0,
                        XR_COUNT(blit_vertices));
    tcase_add_test(tests, the_main_texture_is_the_pattern);
    tcase_add_test(tests, an_image_effect_covers_the_picture);
    tcase_add_test(tests, a_triangle_in_clip_space_is_an_effect);
    tcase_add_loop_test(tests, the_wall_is_in_the_depth_texture, 0, 2);
    tcase_add_test(tests, a_shader_sees_direct3d_unless_opengl_is_asked_for);
    tcase_add_test(tests, partners_take_the_walls_place);
    tcase_add_test(tests, a_replacement_redraws_the_tagged_figure);
    tcase_add_test(tests, a_saved_preview_draws_the_same_from_anywhere);
    tcase_add_test(tests, a_mesh_is_framed_whatever_its_size_and_place);
    tcase_add_test(tests, an_error_is_placed_in_the_shader);
    tcase_add_test(tests, any_allocation_may_fail);
}
