/* Samples, half floats, and reversed and 16-bit depth: in dumps, expectations and goldens. */
#include <stdio.h>

#include "base/task.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

#define TEST "xrast test a.json --golden golden"
#define HDR "\"hdr\": true,"
#define DIRECT3D "\"graphics_api\": \"direct3d\","
#define FOUR "\"samples\": 4,"

/* 4x2, a unit to a pixel. A card of (2.5, 0.5, 0, 1) a quarter of the way to the far plane marks stencil 7.
 * It covers the first column and the left half of the second. */
static void put_scene(const char *keys)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"width\": 4, \"height\": 2, %s \"cameras\": [{\"orthographic_size\": 1, \"near\": 1, \"far\": 5}],"
        "\"objects\": [{\"name\": \"card\", \"mesh\": \"quad\", \"scale\": 4, \"position\": [-2.5, 0, 2], "
        "\"material\": {"
        "\"shader\": \"card.shader\", \"properties\": {\"_Value\": [2.5, 0.5, 0, 1]}}}]}",
        keys);
    put_file("a.json", text);
    put_file("card.shader", "Shader \"Card\" { SubShader { Pass { Stencil { Ref 7 Pass Replace } "
                            "CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n"
                            "float4 _Value;\nfloat4 vert(float4 at : POSITION) : SV_POSITION { return "
                            "UnityObjectToClipPos(at); }\n"
                            "float4 frag() : SV_Target { return _Value; }\nENDCG } } }");
}

static const struct {
    const char *keys, *options, *file;
    int32_t x, y;
    uint32_t pixel;
} dumps[] = {
    /* The halves of 2.5, 0.5, 0 and 1 are 4100, 3800, 0000 and 3C00. */
    {HDR, "", "color-half.png", 0, 1, 0x4138003C},
    {HDR, "", "color-half.png", 0, 3, 0x00000000},
    {HDR "\"color_space\": \"linear\",", "--set card._Value=0.25,0,0,1", "color.png", 0, 0, 0x400000FF},
    /* Reversed, the card's depth is the float 0.75, and the far plane's is 0. */
    {DIRECT3D, "", "depth.png", 0, 0, 0x3F400000},
    {"", "--graphics-api direct3d", "depth.png", 3, 0, 0x00000000},
    {DIRECT3D, "--graphics-api opengl", "depth.png", 0, 0, 0x400000FF},
    {"\"depth_bits\": 16,", "", "depth.png", 0, 0, 0x004000FF},
    {"\"depth_bits\": 16,", "", "stencil.png", 0, 0, 0x000000FF},
    /* Two of four samples are covered. The one shown is at 6/16 of four, and at 4/16 of two. */
    {FOUR, "--set card._Value=0,0,0.8,1", "color.png", 1, 0, 0x000066FF},
    {FOUR, "", "stencil.png", 1, 0, 0x070707FF},
    {"", "--samples 2", "depth.png", 1, 0, 0x400000FF},
};

START_TEST(a_dump_holds_each_format)
{
    char path[64];
    snprintf(path, sizeof path, "dump/%s", dumps[_i].file);
    put_scene(dumps[_i].keys);
    run_expecting(0, "xrast render a.json --dump dump %s", dumps[_i].options);
    ck_assert_uint_eq(picture_pixel(path, dumps[_i].x, dumps[_i].y), dumps[_i].pixel);
}
END_TEST

static const struct {
    const char *keys, *expectation;
    int status;
    const char *says;
} expectations[] = {
    {HDR, "\"pixel\": [0, 0], \"color_half\": [2.5, 0.5, 0]", 0, "1 passed"},
    {HDR, "\"pixel\": [0, 0], \"color_half\": [2.504, 0.5, 0], \"tolerance\": 2", 0, "1 passed"},
    {HDR, "\"pixel\": [0, 0], \"color_half\": [2.504, 0.5, 0], \"tolerance\": 1", 1,
     "is (2.5, 0.5, 0), not within 1 of (2.5039, 0.5, 0)"},
    {DIRECT3D, "\"pixel\": [0, 0], \"depth\": 0.75", 0, "1 passed"},
    {DIRECT3D, "\"pixel\": [0, 0], \"depth\": 0.25", 1, "is 0.75, not 0.25"},
    {FOUR, "\"pixel\": [1, 0], \"sample\": 0, \"stencil\": 7", 0, "1 passed"},
    {FOUR, "\"pixel\": [1, 0], \"sample\": 1, \"stencil\": 7", 1, "at (1, 0), sample 1, is 0, not 7"},
};

START_TEST(expectations_hold_in_each_format)
{
    char keys[256];
    snprintf(keys, sizeof keys, "%s \"expect\": [{%s}],", expectations[_i].keys,
             expectations[_i].expectation);
    put_scene(keys);
    assert_contains(run_expecting(expectations[_i].status, "xrast test a.json").out, expectations[_i].says);
}
END_TEST

static const struct {
    const char *keys, *words;
} formats[] = {
    {HDR, "half-float colour"},
    {DIRECT3D, "reversed float depth"},
    {FOUR, "4 samples"},
    {"\"depth_bits\": 16,", "16-bit depth"},
};

START_TEST(a_golden_of_another_format_fails_and_says_so)
{
    put_scene(formats[_i].keys);
    run_expecting(0, TEST " --update && " TEST);
    put_scene("");
    const char *text = run_expecting(1, TEST " --max-pixels 99").out;
    assert_contains(text, "the golden is of another format");
    assert_contains(text, formats[_i].words);
    run_expecting(0, TEST " --update && " TEST " && test ! -e golden/a/color-half.png");
    put_scene(formats[_i].keys);
    assert_contains(run_expecting(1, TEST).out, "the golden is of another format");
}
END_TEST

START_TEST(a_dump_as_a_golden_shows_its_format_by_its_pictures)
{
    put_scene(DIRECT3D);
    run_expecting(0, "xrast render a.json --dump golden/a && " TEST);
    assert_contains(run_expecting(1, TEST " --graphics-api opengl").out,
                    "another format: it has float depth");
}
END_TEST

START_TEST(a_change_that_bytes_hide_still_fails)
{
    put_scene(HDR DIRECT3D);
    run_expecting(0, TEST " --update");
    assert_contains(run_expecting(1, TEST " --set card._Value=3,0.5,0,1").out,
                    "was (2.5, 0.5, 0, 1) and is (3, 0.5, 0, 1)");
    /* One unit of offset is 2^-23 here, which is two steps of the float's last byte. */
    assert_contains(run_expecting(1, TEST " --set card.Offset=0,-1 --depth-tolerance 1").out,
                    "pixels differ, by up to 2,");
    run_expecting(0, TEST " --set card.Offset=0,-1 --depth-tolerance 2");
    assert_contains(run_expecting(1, "xrast render a.json --dump dump --set card.Offset=0,-1 && xrast "
                                     "compare --depth dump/depth.png golden/a/depth.png")
                        .out,
                    "largest difference: 2\n");
}
END_TEST

const char suite_name[] = "cli/formats";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_dump_holds_each_format, 0, XR_COUNT(dumps));
    tcase_add_loop_test(tests, expectations_hold_in_each_format, 0, XR_COUNT(expectations));
    tcase_add_loop_test(tests, a_golden_of_another_format_fails_and_says_so, 0, XR_COUNT(formats));
    tcase_add_test(tests, a_dump_as_a_golden_shows_its_format_by_its_pictures);
    tcase_add_test(tests, a_change_that_bytes_hide_still_fails);
}
