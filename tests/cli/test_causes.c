/* A failure names the edit that made it, and no other. */
#include <string.h>

#include "base/task.h"
#include "support/command.h"
#include "support/scratch.h"
#include "support/suite.h"

#define TEST "xrast test scene.json --golden golden"

/* A wall that writes no depth covers the left half. The hero straddles its edge and hides a crate. A lamp
 * stands apart, and so do two cards in one place. */
static const char scene[] =
    "{\"width\": 32, \"height\": 16,\n"
    "\"cameras\": [{\"orthographic_size\": 2, \"near\": 1, \"far\": 9, \"background\": \"#102030\"}],\n"
    "\"light\": {\"intensity\": 1},\n"
    "\"objects\": [\n"
    "{\"name\": \"wall\", \"mesh\": \"quad\", \"scale\": 4, \"position\": [-2, 0, 2], \"material\": "
    "{\"shader\": \"mask.shader\"}},\n"
    "{\"name\": \"hero\", \"mesh\": \"quad\", \"scale\": 2, \"position\": [0, 0, 3], \"material\": "
    "{\"shader\": \"unlit\", \"queue\": 2001, \"properties\": {\"_Color\": \"#00ff00\"}}},\n"
    "{\"name\": \"crate\", \"mesh\": \"quad\", \"position\": [-0.5, 0, 5], \"material\": {\"shader\": "
    "\"unlit\", \"queue\": 2002, \"properties\": {\"_Color\": \"#808000\"}}},\n"
    "{\"name\": \"lamp\", \"mesh\": \"cube\", \"parent\": \"post\", \"position\": [3, 1, 4], \"material\": "
    "{\"properties\": "
    "{\"_MainTex\": \"checker\"}}},\n"
    "{\"name\": \"a\", \"mesh\": \"quad\", \"position\": [3, -1, 4], \"material\": {\"shader\": \"unlit\", "
    "\"properties\": {\"_Color\": \"#ffffff\"}}},\n"
    "{\"name\": \"b\", \"mesh\": \"quad\", \"position\": [3, -1, 4], \"material\": {\"shader\": \"unlit\", "
    "\"properties\": {\"_Color\": \"#0000ff\"}}},\n"
    "{\"name\": \"post\", \"position\": [0, 0, 0]}, {\"name\": \"bulb\", \"parent\": \"post\", \"mesh\": "
    "\"quad\", \"position\": [1.5, 1.5, 4], \"material\": {\"shader\": \"unlit\"}}]}";

static const char shader[] =
    "Shader \"Mask\" { SubShader { Pass {\n"
    "ZWrite Off\n"
    "CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#pragma multi_compile _ BRIGHT\n#include "
    "\"tint.cginc\"\n"
    "float4 _Unused, _Glow;\n"
    "float4 vert(float4 at : POSITION) : SV_POSITION { return UnityObjectToClipPos(at); }\n"
    "float4 frag() : SV_Target { return float4(0.5, 0, 0, 1) + _Glow + tint(); }\n"
    "ENDCG } } }";

static const char include[] =
    "#define BLUE 0.25\nfloat unused(float x) { return 2 * x; }\n"
    "float4 tint() {\n#ifdef BRIGHT\nreturn 1;\n#endif\nreturn float4(0, 0.125, BLUE, 0); }\n";

static void make_golden(void)
{
    put_file("scene.json", scene);
    put_file("mask.shader", shader);
    put_file("tint.cginc", include);
    run_expecting(0, TEST " --update");
}

static void edit(const char *script)
{
    run_expecting(
        0,
        "for file in scene.json mask.shader tint.cginc; do sed '%s' $file >edited && mv edited $file; done",
        script);
}

static const struct {
    const char *script, *cause;
} edits[] = {
    {"s/ZWrite Off/ZWrite On/", "\"wall\" pass 0: ZWrite was Off and is On (mask.shader:2)"},
    {"s/0.5, 0, 0, 1/0.7, 0, 0, 1/", "\"wall\" pass 0: the program has changed in frag() (mask.shader:10)"},
    {"s/0.125/0.5/", "\"wall\" pass 0: the program has changed in tint() (tint.cginc:3)"},
    {"s/BLUE 0.25/BLUE 1/", "\"wall\" pass 0: the program has changed in BLUE (tint.cginc:1)"},
    {"s/\"mask.shader\"/&, \"keywords\": [\"BRIGHT\"]/",
     "\"wall\" pass 0: the keywords were none and are BRIGHT (scene.json:5)"},
    {"s/\\[0, 0, 0\\]/[0, 0.25, 0]/", "\"post\": position was (0, 0, 0) and is (0, 0.25, 0) (scene.json:11)"},
    {"s/\"lamp\",/& \"layer\": \"UI\",/; s/\"near\"/\"layers\": [\"Default\"], &/",
     "\"lamp\": it is no longer drawn, since its layer is not among the camera's (scene.json:8)"},
    {"s/\"light\"/\"fog\": {\"mode\": \"exp\", \"density\": 0.5}, &/", "the scene: fog was off and is exp"},
    {"s/2001/1000/", "\"hero\" pass 0: Queue was 2001 and is 1000 (scene.json:6)"},
    {"/\"lamp\"/d", "\"lamp\": it is gone"},
    {"s/\"post\", \"position\": \\[0/\"sign\", \"mesh\": \"quad\", \"position\": [2, 0, 1]}, {\"name\": &/",
     "\"sign\": it is new (scene.json:11)"},
    {"s/\"mask.shader\"/\"unlit\"/", "\"wall\" pass 0: the program was \"Mask\" and is \""},
    {"s/\"#102030\"}/&, {\"clear\": \"color\", \"layers\": []}/", "camera 1: it is new"},
    {"s/3, 1, 4/30, 1, 4/", "\"lamp\": position was (3, 1, 4) and is (30, 1, 4) (scene.json:8)"},
    {"s/checker/bricks/", "\"lamp\" pass 0: _MainTex was checker and is bricks (scene.json:8)"},
    {"s/\"cube\"/\"sphere\"/", "\"lamp\": the mesh was cube and is sphere (scene.json:8)"},
    {"s/#102030/#302010/", "camera 0: background was #102030 and is #302010 (scene.json:2)"},
    {"s/\"far\": 9/\"far\": 20/", "camera 0: far was 9 and is 20 (scene.json:2)"},
    {"s/\"width\": 32/\"width\": 30/", "the scene: size was 32x16 and is 30x16"},
    {"/\"a\",/{h;d;};/\"b\",/G", "\"b\" pass 0: it was drawn after \"a\" pass 0 and is drawn before it"},
    {"s/\"light\"/\"color_space\": \"linear\", &/", "the scene: color_space was gamma and is linear"},
    /* In these, the second change bears on no changed pixel. */
    {"s/ZWrite Off/ZWrite On/; s/2 \\* x/3 * x/",
     "\"wall\" pass 0: ZWrite was Off and is On (mask.shader:2)"},
    {"s/checker/bricks/; s/\"post\"/\"pole\"/g",
     "\"lamp\" pass 0: _MainTex was checker and is bricks (scene.json:8)"},
    {"s/#00ff00/#ff00ff/; s/#808000/#000080/",
     "\"hero\" pass 0: _Color was #00ff00 and is #ff00ff (scene.json:6)"},
    {"s/#00ff00/#ff00ff/; /\"crate\"/d", "\"hero\" pass 0: _Color was #00ff00 and is #ff00ff (scene.json:6)"},
    {"s/#00ff00/#ff00ff/; s/\"lamp\"/\"lantern\"/",
     "\"hero\" pass 0: _Color was #00ff00 and is #ff00ff (scene.json:6)"},
};

START_TEST(a_failure_leads_with_its_one_cause)
{
    edit(edits[_i].script);
    const char *first = strchr(run_expecting(1, TEST).out, '\n') + 1 + strlen("        ");
    ck_assert_msg(strncmp(first, edits[_i].cause, strlen(edits[_i].cause)) == 0, "%.600s", first);
    ck_assert_str_eq(run_expecting(0, TEST " --json | grep -c '\"what\"'").out, "1\n");
}
END_TEST

#define AT_LIGHT "s/\"light\"/"
#define BULB "{\"position\": [3, 1, 2], \"range\": 5}"
#define SPOT "{\"type\": \"spot\", \"position\": [3, 1, 0], \"rotation\": [0, 0, 0], \"spot_angle\": 40}"
#define XRAY_CAMERA                                                                                  \
    "s/\"#102030\"}/&, {\"orthographic_size\": 1, \"replacement\": {\"shader\": \"tagged.shader\", " \
    "\"tag\": \"X\"}}/; s/Pass {/Tags {\"X\"=\"A\"} &/"

/* The first script makes the golden, and the second the failure. */
static const struct {
    const char *before, *after, *cause;
} later_edits[] = {
    {AT_LIGHT "\"lights\": [" BULB "], &/", "s/\"range\": 5/\"range\": 2/",
     "light 1's range was 5 and is 2 (scene.json:3)"},
    {AT_LIGHT "\"lights\": [" SPOT "], &/", "s/: 40/: 4/", "light 1's angle was 40 and is 4 (scene.json:3)"},
    {AT_LIGHT "\"lights\": [" BULB ", " SPOT "], &/", "s/\"range\": 5/&, \"type\": \"spot\"/",
     "light 1's type was point and is spot"},
    {"", AT_LIGHT "\"lights\": [" BULB "], &/", "the number of lights was 1 and is 2"},
    {AT_LIGHT "\"fog\": {\"color\": \"#ffffff\", \"start\": 1, \"end\": 9}, &/", "s/\"end\": 9/\"end\": 5/",
     "fog was linear #ffffff from 1 to 9 and is linear #ffffff from 1 to 5"},
    {"s/\"intensity\": 1/\"rotation\": [0, 40, 0], \"shadows\": \"hard\", \"shadow_resolution\": 64/; "
     "s/\"unlit\", \"queue\": 2002/\"lit\", \"queue\": 2002/; s/-0.5, 0, 5\\]/&, \"scale\": 9/",
     "s/\"hard\"/&, \"shadow_cascades\": 4/", "on 64 texels, in 4 cascades (scene.json:3)"},
    {AT_LIGHT "\"ambient\": {\"top\": \"#111111\", \"horizon\": \"#222222\", \"bottom\": \"#333333\"}, &/",
     "s/#222222/#000000/",
     "ambient was #111111 over #222222 over #333333 and is #111111 over #000000 over #333333"},
    {"s/\"near\"/\"clip_plane\": {\"point\": [0, 0, 1.5], \"normal\": [0, 0, 2]}, &/",
     "s/0, 0, 1.5/0, 0, 2.5/",
     "clip_plane was through (0, 0, 1.5) towards (0, 0, 1) and is through (0, 0, 2.5) towards (0, 0, 1)"},
    {"s/ZWrite Off/& Stencil { CompFront Always CompBack Never }/", "s/CompFront Always CompBack/Comp/",
     "Stencil Comp was Always in front and Never behind and is Never (mask.shader:2)"},
    {"s/_Glow;/_Glow, _Many[8];/; s/+ _Glow/& + _Many[0]/",
     "s/\"mask.shader\"/&, \"properties\": {\"_Many\": [0, 1, 0, 0, 0, 0, 0, 0]}/",
     "_Many, 32 numbers, has changed"},
    {XRAY_CAMERA, "s/\"X\"=\"A\"//", "no longer drawn, since its shader has no X tag (mask.shader:1)"},
    {XRAY_CAMERA, "s/=\"A\"/=\"B\"/",
     "no longer drawn, since the replacement has no SubShader for its X tag"},
};

/* Nor does it say that a light or a texture which is new had other values, or that a pass overtook itself. */
START_TEST(a_failure_names_a_change_to_what_few_scenes_have)
{
    put_file(
        "tagged.shader",
        "Shader \"Tagged\" { SubShader { Tags {\"X\"=\"A\"} Pass { ZTest Always Color (0, 1, 1, 1) } } }");
    edit(later_edits[_i].before);
    run_expecting(0, TEST " --update");
    edit(later_edits[_i].after);
    assert_contains(run_expecting(0, TEST " | sed -n 2p").out, later_edits[_i].cause);
    const char *all = run_expecting(1, TEST " --json").out;
    assert_lacks(all, "was directional");
    assert_lacks(all, "sampler was");
    assert_lacks(all, "was drawn after");
}
END_TEST

START_TEST(one_edit_to_many_draws_is_one_cause)
{
    assert_contains(run_expecting(1, TEST " --set '*.Cull=Front'").out,
                    "Cull was Back and is Front (--set), as in 5 more draws\n");
    edit("s/\"intensity\": 1/\"intensity\": 2/");
    assert_contains(run_expecting(1, TEST).out,
                    "FAILED  scene\n        the scene: light 0's intensity was 1 and is 2");
}
END_TEST

/* The two cards have fought from the start, so that is no news when one of them changes. */
START_TEST(new_findings_follow_the_cause)
{
    assert_lacks(run_expecting(1, TEST " --set a._Color=#ff0000 --set b._Color=#ff00ff").out,
                 "check now finds");
    edit("s/ZWrite Off/ZWrite On Blend SrcAlpha OneMinusSrcAlpha/; s/0.5, 0, 0, 1/0.5, 0, 0, 0/");
    const char *finding = strstr(run_expecting(1, TEST).out, "\n        check now finds: \"wall\"");
    ck_assert(finding && strstr(finding, "(mask.shader:2) [transparent-writes-depth]\n"));
    assert_contains(run_expecting(1, TEST " --json").out, "\"is\": \"transparent-writes-depth\"");
    run_expecting(0, TEST " --update");
    assert_lacks(run_expecting(1, TEST " --set wall._Glow=0,0,0,0.01").out, "check now finds");
}
END_TEST

/* Another release has other includes or another compiler, and so other hashes of the same programs. */
START_TEST(another_release_is_not_taken_for_an_edit)
{
    run_expecting(0, "sed '/the program/s/\\[.*/[00000000]/' golden/scene/frame.txt >old && mv old "
                     "golden/scene/frame.txt");
    ck_assert_str_eq(run_expecting(0, TEST " --strict 2>&1").out, "ok      scene\n1 passed\n");
    assert_lacks(run_expecting(1, TEST " --set hero._Color=#ffffff").out, "compiles");
    run_expecting(0, "xrast render scene.json --set wall._Glow=0,1,0,0 --dump golden/scene");
    assert_contains(
        run_expecting(1, TEST).out,
        "FAILED  scene\n        \"wall\" pass 0: its source is the same, but xrast compiles it differently");
}
END_TEST

START_TEST(the_record_follows_the_frame_and_not_the_text)
{
    edit("1s|^|/* A new line. */\\\n|; s|return|// Why.\\\n return  |");
    run_expecting(0, "mkdir moved && mv scene.json mask.shader tint.cginc golden moved");
    ck_assert_str_eq(
        run_expecting(
            0, "xrast test \"$PWD/moved\" --golden moved/golden --update --threads 3 --backend reference")
            .out,
        "ok      scene\n1 passed\n");
}
END_TEST

static const char *const damages[] = {"rm golden/scene/frame.txt",
                                      "cp golden/scene/color.png golden/scene/frame.txt",
                                      "echo '  a = 1' >golden/scene/frame.txt"};

START_TEST(a_record_never_fails_a_test)
{
    run_expecting(0, "%s && " TEST " --strict", damages[_i]);
    assert_contains(run_expecting(1, TEST " --set hero._Color=#ffffff").out,
                    "FAILED  scene\n        color: ");
    assert_contains(run_expecting(0, TEST " --update").out, "golden/scene: frame.txt\n");
}
END_TEST

START_TEST(a_record_survives_line_ends_and_blanks)
{
    run_expecting(
        0, "awk '{printf \"%%s\\r\\n\", $0}' golden/scene/frame.txt >crlf && mv crlf golden/scene/frame.txt");
    assert_contains(run_expecting(0, TEST " --update").out, "ok      scene");
    run_expecting(
        0, "tr -d '\\r' <golden/scene/frame.txt | sed 's/$/ /' >spaced && mv spaced golden/scene/frame.txt");
    edit(edits[0].script);
    assert_contains(run_expecting(1, TEST).out, "FAILED  scene\n        \"wall\" pass 0: ZWrite");
}
END_TEST

START_TEST(the_command_that_a_failure_gives_accepts_it_alone)
{
    run_expecting(0, "mkdir 'my copy' && cp scene.json mask.shader tint.cginc 'my copy' && xrast test . "
                     "--golden golden --update");
    run_expecting(0, "xrast test . --golden golden --set hero._Color=#ffffff | sed -n 's/ *to accept the "
                     "change: //p' >commands");
    assert_file_holds(
        "commands", "xrast test './my copy/scene.json' --golden golden --set 'hero._Color=#ffffff' --update\n"
                    "xrast test ./scene.json --golden golden --set 'hero._Color=#ffffff' --update\n");
    assert_contains(
        run_expecting(
            1, "eval \"$(head -n 1 commands)\" && xrast test . --golden golden --set hero._Color=#ffffff")
            .out,
        "ok      my copy/scene\nFAILED  scene");
}
END_TEST

const char suite_name[] = "cli/causes";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_checked_fixture(tests, make_golden, NULL);
    tcase_add_loop_test(tests, a_failure_leads_with_its_one_cause, 0, XR_COUNT(edits));
    tcase_add_loop_test(tests, a_failure_names_a_change_to_what_few_scenes_have, 0, XR_COUNT(later_edits));
    tcase_add_test(tests, one_edit_to_many_draws_is_one_cause);
    tcase_add_test(tests, new_findings_follow_the_cause);
    tcase_add_test(tests, another_release_is_not_taken_for_an_edit);
    tcase_add_test(tests, the_record_follows_the_frame_and_not_the_text);
    tcase_add_loop_test(tests, a_record_never_fails_a_test, 0, XR_COUNT(damages));
    tcase_add_test(tests, a_record_survives_line_ends_and_blanks);
    tcase_add_test(tests, the_command_that_a_failure_gives_accepts_it_alone);
}
