/* Saved materials and their textures, as they are drawn; and where assets are found. */
#include "base/file.h"
#include "base/text.h"
#include "support/command.h"
#include "support/unity.h"

/* A quad with the material 1 fills the picture. */
#define SHEET                             \
    NODE(1, "m_Name: Sheet", AT(0, 0, 2)) \
    DRAWN(1, QUAD, ASSET(1, 2100000))     \
    NODE(2, "", "") COMPONENT(20, 2, 4, "orthographic: 1, orthographic size: 0.5, m_ClearFlags: 2")

#define MATERIAL(shader, lines) \
    "--- !u!21 &2100000\nMaterial:\n  m_Name: Skin\n  m_Shader: " shader "\n" lines
#define OWN ASSET(2, 4800000)
#define BLUE "{r: 0, g: 0, b: 1, a: 1}\n"

static const char shader[] =
    "Shader \"Own\" { Properties { _Color (\"\", Color) = (1, 0, 0, 1) _Cull (\"\", Float) = 2 _MainTex "
    "(\"\", 2D) = \"white\" {} }\n"
    "SubShader { Pass { Tags { \"LightMode\" = \"Always\" } Cull [_Cull]\nCGPROGRAM\n#pragma vertex "
    "vert_img\n#pragma fragment frag\n"
    "#pragma shader_feature GREEN\n#include \"UnityCG.cginc\"\nfloat4 _Color; sampler2D _MainTex;\n"
    "float4 frag(v2f_img i) : SV_Target {\n#if GREEN\nreturn float4(0, 1, 0, 1);\n#endif\n"
    "return _Color * tex2D(_MainTex, i.uv); }\nENDCG } } }";

static const char *draw_material(xr_task *task, const char *text, int32_t side)
{
    put_asset("Assets/Own.shader", '2', shader, "");
    put_objects("Assets/Skin.mat", '1', text);
    put_objects("Assets/Main.unity", 'e', SHEET);
    return picture_of(task, "Assets/Main.unity", side, side);
}

static const struct {
    const char *text, *picture;
} materials[] = {
    {MATERIAL(OWN, ""), "R"},
    {MATERIAL(OWN, "  m_SavedProperties:\n    m_Colors:\n    - _Color: " BLUE), "B"},
    {MATERIAL(OWN,
              "  m_SavedProperties:\n    m_Colors:\n    - first:\n        name: _Color\n      second: " BLUE),
     "B"},
    {MATERIAL(OWN,
              "  m_SavedProperties:\n    m_Colors:\n      data:\n        first:\n          name: _Old\n      "
              "  second: " BLUE "      data:\n        first:\n          name: _Color\n        second: " BLUE),
     "B"},
    {MATERIAL(OWN, "  m_SavedProperties:\n    m_Floats:\n    - _Cull: 1\n"), "."},
    {MATERIAL(OWN, "  m_SavedProperties:\n    m_Ints:\n    - _Cull: 1\n"), "."},
    {MATERIAL(OWN, "  m_ShaderKeywords: _OLD _OLDER\n    GREEN\n"), "G"},
    {MATERIAL(OWN, "  m_ValidKeywords:\n  - GREEN\n"), "G"},
    {MATERIAL(OWN, "  disabledShaderPasses:\n  - ALWAYS\n"), "."},
    {MATERIAL(BUILT_IN(10755), "  m_Parent: " ASSET(3, 2100000) "\n"), "C"},
    {MATERIAL(BUILT_IN(10755),
              "  m_Parent: " ASSET(3, 2100000) "\n  m_SavedProperties:\n    m_Colors:\n    - _Color: " BLUE),
     "B"},

    /* Stale properties, even of the wrong kind or with a missing texture, are normal. */
    {MATERIAL(OWN, "  m_SavedProperties:\n    m_TexEnvs:\n    - _Gone:\n        m_Texture: " ASSET(
                       9, 2800000) "\n"
                                   "    m_Floats:\n    - _Color: 3\n    - _MainTex: 0\n"),
     "R"},
    {MATERIAL(OWN, "  m_SavedProperties:\n    m_Colors:\n    - _Color: {r: 0, g: 64, b: 0, a: 1}\n"), "G"},
};

TASK_TEST(a_material_is_drawn_as_it_is_saved)
{
    put_objects("Assets/Parent.mat", '3', PAINT("Parent", 0, 1, 1));
    ck_assert_str_eq(draw_material(task, materials[_i].text, 1), materials[_i].picture);
    ck_assert_str_eq(said(task), "");
}

TASK_TEST(a_material_has_its_queue_and_tags)
{
    put_objects(
        "Assets/Skin.mat", '1',
        MATERIAL(BUILT_IN(46), "  m_CustomRenderQueue: 2450\n  stringTagMap:\n    RenderType: Leaves\n"));
    const xr_material_desc *material = read_objects(task, SHEET)->materials.items[0];
    ck_assert_str_eq(material->shader.text, "Standard");
    ck_assert_int_eq(material->queue.number, 2450);
    ck_assert_uint_eq(xr_place_line(material->queue.place), 7);
    ck_assert_str_eq(material->tags.items[0].name.text, "RenderType");
    ck_assert_str_eq(material->tags.items[0].value, "Leaves");
}

static const struct {
    const char *path, *text, *cause;
} bad_shaders[] = {
    {"Assets/A.shadergraph", "{}", "is a Shader Graph"},
    {"Assets/A.shader", NULL, "there is no file 'Assets/A.shader'"},
    {"Elsewhere/A.shader", "", "no .meta file in the project or its packages has the guid " GUID(3)},
    {"Assets/A.shader", "Shader \"A\" {\nNonsense }", "Assets/A.shader:2: "},
    {"Assets/A.shader",
     "Shader \"A\" { SubShader { Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment v\n#pragma hull "
     "v\nENDCG } } }",
     "tessellation"},
};

TASK_TEST(a_material_that_cannot_be_drawn_gets_a_stand_in)
{
    put_asset(bad_shaders[_i].path, '3', bad_shaders[_i].text, "");
    ck_assert_str_eq(draw_material(task, MATERIAL(ASSET(3, 4800000), ""), 1), "?");
    assert_contains(said(task), "Assets/Skin.mat:");
    assert_contains(said(task), bad_shaders[_i].cause);
    assert_contains(said(task), "[stand-in-material]");
}

static const struct {
    const char *text, *cause;
} bad_materials[] = {
    {MATERIAL("{fileID: 0}", ""), "no shader file"},
    {MATERIAL(BUILT_IN(10606), ""), "trees and terrain"},
    {MATERIAL(OWN, "  m_Parent: " ASSET(1, 2100000) "\n"), "go round in a circle"},
};

TASK_TEST(a_material_that_cannot_be_read_gets_a_stand_in)
{
    put_objects("Assets/Skin.mat", '1', bad_materials[_i].text);
    ck_assert(read_objects(task, SHEET)->materials.items[0]->is_stand_in);
    assert_contains(said(task), bad_materials[_i].cause);
}

TASK_TEST(the_stand_in_for_a_transparent_material_hides_nothing)
{
    put_objects("Assets/Skin.mat", '1', MATERIAL(ASSET(9, 4800000), "  m_CustomRenderQueue: 3000\n"));
    const xr_material_desc *material = read_objects(task, SHEET)->materials.items[0];
    ck_assert_str_eq(material->shader.text, "lit-transparent");
    ck_assert_double_lt(material->properties.items[0].value.numbers[3], 0.5);
}

/* Textures. */

#define TEXTURED(id, tiling)                                                                              \
    MATERIAL(BUILT_IN(10752), "  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex: {m_Texture: " ASSET( \
                                  4, id) ", " tiling "}\n")
#define POINT(more) "TextureImporter:\n  textureSettings: {filterMode: 0, " more "}\n"
#define SHIFTED "m_Scale: {x: 1, y: 1}, m_Offset: {x: 0.5, y: 0}"

/* Red and green, above blue and white. */
static void put_corners(xr_task *task, const char *importer)
{
    static const uint8_t tga[] = {0, 0,  2,    0, 0, 0,   0, 0,   0, 0,   0, 0, 2,   0,   2,
                                  0, 24, 0x20, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255};
    put_asset("Assets/Corners.tga", '4', NULL, importer);
    ck_assert(xr_write_file("Assets/Corners.tga", tga, sizeof tga, task->diagnostics));
}

static const struct {
    const char *material, *importer, *picture;
} textures[] = {
    {TEXTURED(2800000, ""), POINT(""), "RG BW"},
    {TEXTURED(2800000, SHIFTED), POINT("wrapU: -1"), "GR WB"},
    {TEXTURED(2800000, SHIFTED), POINT("wrapU: 1, wrapV: 0"), "GG WW"},
    {TEXTURED(2800000, SHIFTED), POINT("wrapMode: 1"), "GG WW"},
    {TEXTURED(2800000, ""), POINT("") "  maxTextureSize: 1\n", "?? ??"},
    {TEXTURED(2800000, ""),
     POINT("") "  maxTextureSize: 1\n  platformSettings:\n  - {buildTarget: DefaultTexturePlatform, "
               "maxTextureSize: 2}\n",
     "RG BW"},
    {TEXTURED(2800000, ""),
     POINT("") "  platformSettings:\n  - {buildTarget: Standalone, overridden: 1, maxTextureSize: 1}\n",
     "?? ??"},
};

TASK_TEST(a_texture_follows_its_import_settings)
{
    put_corners(task, textures[_i].importer);
    ck_assert_str_eq(draw_material(task, textures[_i].material, 2), textures[_i].picture);
    ck_assert_str_eq(said(task), "");
}

static const struct {
    const char *importer;
    bool srgb, mipmaps;
    xr_alpha_source alpha;
} imports[] = {
    {"", true, true, XR_ALPHA_FROM_FILE},
    {"TextureImporter: {mipmaps: {sRGBTexture: 0, enableMipMap: 0}, alphaUsage: 2}", false, false,
     XR_ALPHA_FROM_GREY},
    {"TextureImporter: {mipmaps: {linearTexture: 1}, grayScaleToAlpha: 1}", false, true, XR_ALPHA_FROM_GREY},
    {"TextureImporter: {mipmaps: {sRGBTexture: 1}, textureType: 1}", false, true, XR_ALPHA_FROM_NOTHING},
};

TASK_TEST(a_meta_file_says_what_a_texture_holds)
{
    put_corners(task, imports[_i].importer);
    put_objects("Assets/Skin.mat", '1', TEXTURED(2800000, ""));
    const xr_texture_desc *texture =
        read_objects(task, SHEET)->materials.items[0]->properties.items[0].value.texture;
    ck_assert(texture->has_srgb && texture->srgb == imports[_i].srgb);
    ck_assert(texture->mipmaps == imports[_i].mipmaps);
    ck_assert_int_eq(texture->import->alpha, imports[_i].alpha);
}

TASK_TEST(a_texture_may_be_saved_as_text)
{
    put_objects("Assets/Ramp.asset", '4',
                OBJECT(28, 2800000,
                       "m_Width: 2, m_Height: 2, m_TextureFormat: 3, m_TextureSettings: {m_FilterMode: 0}, "
                       "_typelessdata: 0000ffffffffff000000ff00"));
    ck_assert_str_eq(draw_material(task, TEXTURED(2800000, ""), 2), "RG BW");
}

static const struct {
    const char *object, *cause;
} bad_textures[] = {
    {OBJECT(28, 2800000, "m_Width: 4, m_Height: 4, m_TextureFormat: 10"), "8 bits to a channel"},
    {OBJECT(28, 2800000, "m_Width: 1, m_Height: 1, m_TextureFormat: 4, _typelessdata: 000000"),
     "fewer than its size"},
    {OBJECT(117, 2800000, ""), "3D textures"},
};

TASK_TEST(a_bad_texture_that_is_saved_as_text_leaves_the_default)
{
    put_objects("Assets/Ramp.asset", '4', bad_textures[_i].object);
    ck_assert_str_eq(draw_material(task, TEXTURED(2800000, ""), 1), "W");
    assert_contains(said(task), bad_textures[_i].cause);
}

TASK_TEST(a_texture_that_cannot_be_read_leaves_the_default)
{
    put_asset("Assets/A.png", '4',
              _i ? "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n" : NULL, "");
    ck_assert_str_eq(draw_material(task, TEXTURED(2800000, ""), 1), "W");
    assert_contains(said(task), _i ? "git lfs pull" : "without its texture _MainTex");
    assert_contains(said(task), "[missing-asset]");
}

/* Finding and reading files. */

static const struct {
    const char *scene, *material;
    bool is_found;
} layouts[] = {
    {"Game/Assets/A B/Main.unity", "Game/Assets/C/D/Skin.mat", true},
    {"Game/Assets/Main.unity", "Game/Packages/com.a/Skin.mat", true},
    {"Game/Assets/Main.unity", "Game/Library/PackageCache/com.a@1.0/Skin.mat", true},
    {"Game/Assets/Main.unity", "Local/Skin.mat", true},
    {"Game/Packages/com.a/Main.unity", "Game/Assets/Skin.mat", true},
    {"Game/Assets/Pack/Assets/Main.unity", "Game/Assets/Skin.mat", true},
    {"Game/Assets/Samples~/A/Main.unity", "Game/Assets/Samples~/B/Skin.mat", true},
    {"Local/Tests/Main.unity", "Local/Runtime/Skin.mat", true},
    {"Game/Assets/Main.unity", "Game/Assets/Samples~/Skin.mat", false},
    {"Loose/Main.unity", "Loose/Art/Skin.mat", true},
    {"Loose/Main.unity", "Loose/Not/Unitys/Skin.mat", false},
    {"Game/Assets/Main.unity", "Game/Temp/Skin.mat", false},
};

TASK_TEST(an_asset_is_found_where_unity_finds_it)
{
    put_file("Game/Assets/Pack/Assets.meta", "");
    put_file("Game/Packages/manifest.json", "{\"dependencies\": {\"com.b\": \"file:../../Local\"}}");
    put_asset("Local/package.json", 'c', "{}", "");
    put_objects(layouts[_i].scene, 'e', SHEET);
    put_objects(layouts[_i].material, '1', PAINT("Skin", 1, 0, 0));
    ck_assert_str_eq(read_description(task, layouts[_i].scene)->materials.items[0]->name,
                     layouts[_i].is_found ? "Skin" : "missing material");
}

TASK_TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    put_file("Assets/Skin.mat.meta", "\xEF\xBB\xBF"
                                     "fileFormatVersion: 2\r\nguid: " GUID(1) "\r\n");
    put_file(
        "Assets/Skin.mat",
        "\xEF\xBB\xBF%YAML 1.1\r\n--- !u!21 &2100000\r\nMaterial:\r\n  m_Name: Skin\r\n  m_Shader: " BUILT_IN(
            10755) "\r\n");
    put_objects("Assets/Main.unity", 'e', SHEET);
    ck_assert_str_eq(picture_of(task, "Assets/Main.unity", 1, 1), "W");
    ck_assert_str_eq(said(task), "");
}

static const struct {
    const char *bytes;
    size_t size;
    const char *id, *step;
} refused[] = {
#define BYTES(text) text, sizeof(text) - 1
    {BYTES("\0\0\x1b\x4e\0\0\x30\0\0\0\0\x11\0\0\x1b\x70"), "binary-asset", "Force Text"},
    {BYTES("\0\0\0\0\0\0\0\0\0\0\0\x16\0\0\0\0"), "binary-asset", "Force Text"},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), "lfs-pointer", "git lfs pull"},
    {BYTES("%YAML 1.1\n<<<<<<< HEAD\n"), "merge-conflict", "Main.unity:2:1"},
    {BYTES("%YAML 1.1\n--- !u!1 5\n"), "yaml-syntax", "Main.unity:2:1"},
    {BYTES("{}"), "not-unity", "%YAML"},
    {BYTES(""), "not-unity", "%YAML"},
};

static void read_main(xr_task *task, void *data)
{
    (void)data;
    read_description(task, "Main.unity");
}

TASK_TEST(another_kind_of_file_is_refused_with_the_step_that_mends_it)
{
    ck_assert(xr_write_file("Main.unity", refused[_i].bytes, refused[_i].size, task->diagnostics));
    assert_task_fails(read_main, NULL, refused[_i].id, refused[_i].step);
}

const char suite_name[] = "unity/project/materials";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_material_is_drawn_as_it_is_saved, 0, XR_COUNT(materials));
    tcase_add_test(tests, a_material_has_its_queue_and_tags);
    tcase_add_loop_test(tests, a_material_that_cannot_be_drawn_gets_a_stand_in, 0, XR_COUNT(bad_shaders));
    tcase_add_loop_test(tests, a_material_that_cannot_be_read_gets_a_stand_in, 0, XR_COUNT(bad_materials));
    tcase_add_test(tests, the_stand_in_for_a_transparent_material_hides_nothing);
    tcase_add_loop_test(tests, a_texture_follows_its_import_settings, 0, XR_COUNT(textures));
    tcase_add_loop_test(tests, a_meta_file_says_what_a_texture_holds, 0, XR_COUNT(imports));
    tcase_add_test(tests, a_texture_may_be_saved_as_text);
    tcase_add_loop_test(tests, a_bad_texture_that_is_saved_as_text_leaves_the_default, 0,
                        XR_COUNT(bad_textures));
    tcase_add_loop_test(tests, a_texture_that_cannot_be_read_leaves_the_default, 0, 2);
    tcase_add_loop_test(tests, an_asset_is_found_where_unity_finds_it, 0, XR_COUNT(layouts));
    tcase_add_test(tests, a_byte_order_mark_and_crlf_change_nothing);
    tcase_add_loop_test(tests, another_kind_of_file_is_refused_with_the_step_that_mends_it, 0,
                        XR_COUNT(refused));
}
