/* xrast_hlsl_compile: where it finds entry functions, defines and includes, and the rarer things it meets. */
#include <xrast/hlsl.h>

#include "base/text.h"
#include "support/canvas.h"
#include "support/scratch.h"

const char suite_name[] = "compiling a program";

#define ENTRIES "#pragma vertex vert\n#pragma fragment frag\n" PLAIN_VERTEX
#define RETURNING(expression) "float4 frag(float4 p : SV_Position) : SV_Target { return " expression "; }\n"

static xrast_hlsl_desc desc_of(const char *source)
{
    xrast_hlsl_desc desc = xrast_hlsl_desc_default();
    desc.source = source;
    return desc;
}

static canvas draw_compiled(xr_task *task, const xrast_hlsl_desc *desc)
{
    canvas on = canvas_create(task, 0, 1, 1);
    use_bindings(&on, rig_bindings(task, xrast_hlsl_compile(desc, task->diagnostics)));
    draw_now(&on);
    return on;
}

TASK_TEST(includes_are_found_beside_the_source_and_then_in_the_folders)
{
    put_file("shaders/red.hlsl", "#define RED 0.2");
    put_file("library/red.hlsl", "#define RED 1");
    put_file("library/green.hlsl", "#pragma once\nstatic const float green = 0.4;");
    xrast_hlsl_desc desc =
        desc_of("#define GREEN_FILE \"green.hlsl\"\n#include \"red.hlsl\"\n#include GREEN_FILE\n"
                "#include \"green.hlsl\"\n" ENTRIES RETURNING("float4(RED, green, BLUE, ALPHA)"));
    desc.name = "shaders/main.hlsl";
    desc.include_folders = (const char *const[]){"absent", "library"};
    desc.include_folder_count = 2;
    desc.defines = (const xrast_define[]){{"BLUE", "0.6"}, {"ALPHA", NULL}};
    desc.define_count = 2;
    const canvas on = draw_compiled(task, &desc);
    assert_color(&on, 0, 0, 51, 102, 153, 255);
}

/* Each file is included three times, and X is undefined before the third. */
static const struct {
    const char *file;
    int count;
} guarded_files[] = {
    {"// guarded\n\n#ifndef X\n#define X\n+1\n#endif // X\n\n", 2},
    {"#ifndef X\n+1\n#endif", 3},
    {"+10\n#ifndef X\n#define X\n+1\n#endif", 32},
    {"#undef X\n#ifndef X\n#define X\n+1\n#endif", 3},
    {"#ifndef X\n#define X\n+1\n#endif\n+10", 32},
    {"#ifndef X\n#define X\n+1\n#else\n+10\n#endif", 12},
    {"#ifndef X\n#define X\n+1\n#endif\n#ifndef Y\n+10\n#endif", 32},
    {"#ifndef Y\n+10\n#ifndef X\n#define X\n+1\n#endif\n#endif", 32},
};

TASK_TEST(only_a_wholly_guarded_file_is_passed_over)
{
    put_file("part.hlsl", guarded_files[_i].file);
    const xrast_hlsl_desc desc = desc_of(ENTRIES RETURNING(
        "(0\n#include \"part.hlsl\"\n#include \"part.hlsl\"\n#undef X\n#include \"part.hlsl\"\n) / 255.0"));
    const canvas on = draw_compiled(task, &desc);
    const int count = guarded_files[_i].count;
    assert_color(&on, 0, 0, count, count, count, count);
}

TASK_TEST(a_named_entry_beats_the_pragma)
{
    xrast_hlsl_desc desc = desc_of(ENTRIES RETURNING("1") "float4 other() : SV_Target { return 0.2; }");
    desc.fragment = "other";
    const canvas on = draw_compiled(task, &desc);
    assert_color(&on, 0, 0, 51, 51, 51, 51);
}

TASK_TEST(a_missing_source_or_entry_is_refused)
{
    xrast_hlsl_desc desc = desc_of(NULL);
    assert_refused(task, xrast_hlsl_compile(&desc, task->diagnostics), "bad-argument", "needs a source");
    desc.source = PLAIN_VERTEX RETURNING("1");
    assert_refused(task, xrast_hlsl_compile(&desc, task->diagnostics), "missing-entry", "#pragma vertex");
}

TASK_TEST(an_include_of_itself_ends)
{
    put_file("again.hlsl", "#include \"again.hlsl\"\n");
    const xrast_hlsl_desc desc = desc_of("#include \"again.hlsl\"\n");
    assert_refused(task, xrast_hlsl_compile(&desc, task->diagnostics), "include-too-deep", "");
}

/* Each gives 0.2 in red. */
static const char *const oddities[] = {
    "#define NAMED(file) #file\n#include NAMED(fifth.hlsl)\n" RETURNING("FIFTH"),
    RETURNING("__LINE__ * 0.05"),
    "float fifth(float);\nfloat fifth(float x) { return x / 5; }\nfloat fifth(float x);\n" RETURNING(
        "fifth(1)"),
    "float fifth(void) { return 0.2; }\n" RETURNING("fifth()"),
    "struct S { ; float x; };\n" RETURNING("((S)0.2).x"),
    "sampler2D grey;\n" RETURNING("tex2D(grey, p.xy, ddx(p.xy), ddy(p.xy)) * (51.0 / 128)"),
};

TASK_TEST(a_rare_form_works)
{
    put_file("fifth.hlsl", "#define FIFTH 0.2");
    const xrast_hlsl_desc desc = desc_of(xr_format(task, ENTRIES "%s", oddities[_i]));
    ck_assert_uint_eq(xrast_target_pixel(draw_compiled(task, &desc).target, 0, 0).color[0], 51);
}

static const struct {
    const char *source, *id, *part;
} mistakes[] = {
    {"#ifdef\n#endif", "bad-macro", "#ifdef needs the name"},
    {"#define 3 4", "bad-macro", "name of a macro"},
    {"#define F(a, 3) a\nF(1, 2)", "bad-macro", "parameter names"},
    {"#define F(a) a\nF(1", "macro-arguments", "no closing ')'"},
    {"#endif", "unbalanced-if", "has no #if"},
    {"#if 1\n#else\n#elif 1\n#endif", "unbalanced-if", "after the #else"},
    {"#if defined(1)\n#endif", "bad-condition", "'defined' takes one name"},
    {"#include 3", "bad-include", "double quotes"},
    {"float f(float a[]) { return 1; }", "bad-array-length", "needs a length"},
    {"int f();\nfloat f() { return 1; }", "redefinition", "declared to return int"},
    {"void f() {}\nvoid f() {}", "redefinition", "on line 4"},
    {"struct S { float a[]; };", "bad-array-length", "needs a length"},
    {"struct S { float a; int a; };", "redefinition", "member 'a'"},
    {"struct S { float a; };\nstruct S { int b; };", "redefinition", "'S' is already defined"},
    {"vector<float, 5> v;", "syntax", "a size from 1 to 4"},
    {"float a[0];", "bad-array-length", ""},
    {"void nothing;", "type-mismatch", "only a function may be void"},
    {"float a = ", "syntax", "the program ends"},
    {"float f() { return 1; }\n" RETURNING("f"), "unknown-identifier", "needs its arguments"},
    {"#define F(a) a\n" RETURNING("F"), "unknown-identifier", "it is a macro"},
    {"sampler2D s;\n" RETURNING("tex2D(s)"), "argument-count", "tex2D"},
    {"samplerCUBE s;\n" RETURNING("tex2D(s, p.xy)"), "type-mismatch", "cannot read a samplerCUBE"},
    {"sampler2D s;\n" RETURNING("s.Sample(p.xy)"), "unknown-member", "such as tex2D"},
    {"Texture2D t;\n" RETURNING("t.Sample(p.xy)"), "argument-count", "Sample"},
    {"Texture2D t;\n" RETURNING("t.Sampel(p.xy)"), "unknown-member", "'Sample'"},
    {"TextureCube t;\n" RETURNING("t.Load(0)"), "unsupported", "Load"},
};

TASK_TEST(a_rare_mistake_is_named)
{
    const xrast_hlsl_desc desc = desc_of(xr_format(task, ENTRIES "%s", mistakes[_i].source));
    assert_refused(task, xrast_hlsl_compile(&desc, task->diagnostics), mistakes[_i].id, mistakes[_i].part);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, includes_are_found_beside_the_source_and_then_in_the_folders);
    tcase_add_loop_test(tests, only_a_wholly_guarded_file_is_passed_over, 0, XR_COUNT(guarded_files));
    tcase_add_test(tests, a_named_entry_beats_the_pragma);
    tcase_add_test(tests, a_missing_source_or_entry_is_refused);
    tcase_add_test(tests, an_include_of_itself_ends);
    tcase_add_loop_test(tests, a_rare_form_works, 0, XR_COUNT(oddities));
    tcase_add_loop_test(tests, a_rare_mistake_is_named, 0, XR_COUNT(mistakes));
}
