/* What the compiler refuses, and where it says the fault is. */
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "support/hlsl.h"
#include "support/scratch.h"

const char suite_name[] = "hlsl/errors";

#define VERTEX "float4 vert(float4 p : POSITION) : SV_POSITION { return p; }\n"
#define IN_FRAGMENT(body) VERTEX "float4 frag(float4 p : VPOS) : SV_Target { " body " return p; }"

/* A '$' marks the place, and is taken out. */
static const struct {
    const char *source, *id, *part;
} mistakes[] = {
    {IN_FRAGMENT("p = $1\n p = 2;"), "syntax", "expected ';'"},
    {IN_FRAGMENT("p = (1 + $);"), "syntax", "an expression"},
    {IN_FRAGMENT("$break;"), "syntax", "no loop"},
    {IN_FRAGMENT("p = 1 $@ 2;"), "stray-character", "'@'"},
    {IN_FRAGMENT("p = $1.2x3;"), "bad-number", "1.2x3"},
    {"float f() ${ return 1;", "syntax", "no closing"},
    {"$/* never closed", "unterminated-comment", "*/"},
    {"$1 float a;\n2 float b;", "pasted-line-numbers", "remove"},
    {"static int a[] = {\n1\n$2\n3\n};", "syntax", "expected ',' or '}'"},
    {"static int3 a = int3(\n1\n$2,\n3);", "syntax", "expected ',' or ')'"},
    {IN_FRAGMENT("p = 0 +\n1.5 +\n$2.5\n3.5 +\n4.5;"), "syntax", "expected"},
    {IN_FRAGMENT("float colour; p = $color;"), "unknown-identifier", "did you mean 'colour'"},
    {IN_FRAGMENT("p = $mix(p, p, 0);"), "unknown-function", "'lerp'"},
    {IN_FRAGMENT("$flaot a;"), "unknown-type", "did you mean 'float'"},
    {"float unused() { return $absent; }", "unknown-identifier", "'absent'"},
    {"struct S { float uv; }; float f(S s) { return s.$uv0; }", "unknown-member", "did you mean 'uv'"},
    {IN_FRAGMENT("p = p.xy.$z;"), "bad-swizzle", "'z'"},
    {IN_FRAGMENT("p = p.$xg;"), "bad-swizzle", "'xg'"},
    {IN_FRAGMENT("p.$xx = 1;"), "not-assignable", "repeats"},
    {IN_FRAGMENT("const float a = 1; $a = 2;"), "not-assignable", "const"},
    {IN_FRAGMENT("p = p.$xyz;"), "type-mismatch", "float3 to float4"},
    {IN_FRAGMENT("if ($p) discard;"), "type-mismatch", "any() or all()"},
    {IN_FRAGMENT("p = p $^ 2;"), "type-mismatch", "pow"},
    {IN_FRAGMENT("p = (float4x4)1 $* p;"), "type-mismatch", "use mul"},
    {IN_FRAGMENT("p = $float4(1, 2, 3);"), "component-count", "4 components, but 3"},
    {IN_FRAGMENT("p = $dot(p);"), "argument-count", "2 arguments, not 1"},
    {IN_FRAGMENT("p = p[$4];"), "index-out-of-range", "the last is 3"},
    {IN_FRAGMENT("float a[$p.x];"), "not-constant", "constant"},
    {"float4 tint;\nfloat4 $tint;", "redefinition", "line 1"},
    {IN_FRAGMENT("float a; int $a;"), "redefinition", "line 2"},
    {"void f(float2 a) {} void f(float3x3 a) {} void g(sampler2D s) { $f(s); }", "no-matching-overload",
     "(float2)"},
    {"float f() { $}\n" IN_FRAGMENT("p = f();"), "missing-return", "float"},
    {"float f(float a) { return $f(a); }\n" IN_FRAGMENT("p = f(1);"), "recursion", "'f'"},
    {"float f();\n" IN_FRAGMENT("p = $f();"), "undefined-function", "no body"},
    {"sampler2D t; float4 vert() : SV_POSITION { return $tex2D(t, 0); }", "fragment-only", "tex2Dlod"},
    {"float4 $vert() : COLOR { return 0; }", "missing-position", "SV_POSITION"},
    {"float4 vert(float4 $p) : SV_POSITION { return p; }", "missing-semantic", "'p'"},
    {VERTEX "float4 frag() : $SV_Traget { return 0; }", "unknown-semantic", "SV_TARGET"},
    {"StructuredBuffer<float4> b;\n" IN_FRAGMENT("p = $b[0];"), "unsupported", "StructuredBuffer"},
    {"void f(float a[1]) {} void g() { float a = 1; f($a); }", "type-mismatch", "float to float[1]"},
    {IN_FRAGMENT("int a[2] = {1, 2}; float b[2] = $a;"), "type-mismatch", "int[2] to float[2]"},
    {IN_FRAGMENT("p.xyz = $(float3)(float2x2)p;"), "type-mismatch", "float2x2 to float3"},
    {IN_FRAGMENT("p = $length((float1x4)p);"), "type-mismatch", "cannot take a float1x4"},
    {IN_FRAGMENT("$max((float2x2)p, p);"), "type-mismatch", "cannot combine"},
    {IN_FRAGMENT("$transpose(p);"), "type-mismatch", "cannot take a float4"},
    {IN_FRAGMENT("$asuint(true);"), "type-mismatch", "bool"},
    {IN_FRAGMENT("p = p.xyz $? p : -p;"), "type-mismatch", "cannot choose"},
    {IN_FRAGMENT("$(int4)p = 1;"), "not-assignable", "cast"},
    {IN_FRAGMENT("p = p[p.$xy];"), "type-mismatch", "scalar"},
    {IN_FRAGMENT("int zero = 0; p = 1 $/ zero;"), "division-by-zero", "zero"},
    {IN_FRAGMENT("switch ((int)p.x) { $case 0: p++; case 1: break; }"), "missing-break", "fall through"},
    {IN_FRAGMENT("switch ((int)p.x) { case 0: break; $default: }"), "missing-break", "break"},
    {IN_FRAGMENT("for (;;) switch ((int)p.x) { case 0: $continue; }"), "syntax", "inside a switch"},
    {IN_FRAGMENT("[branch] [$flatten] if (p.x) p++;"), "bad-attribute", "[branch]"},
    {IN_FRAGMENT("const float $a;"), "missing-initializer", "const"},
    {IN_FRAGMENT("float $p;"), "redefinition", "'p'"},
    {IN_FRAGMENT("uniform float $a;"), "bad-modifier", "uniform"},
    {"row_major float4 $a;", "bad-modifier", "no matrix"},
    {"float a; float b = $a;", "not-constant", "static"},
    {"float $technique;", "reserved-word", "'technique'"},
    {"void f(float a = 1, float $b) {}", "bad-default", "needs a default"},
    {"void f(out float a) {} void g(float2 b) { f($b); }", "type-mismatch", "cannot fill"},
    {"void f(float2 a) {} void f(float3 a) {} void g() { $f(1.0); }", "ambiguous-overload",
     "(float2) or (float3)"},
    {"cbuffer b { float3 a : packoffset($c0.z); }", "bad-register", "straddle"},
    {"Texture2D t : register($banana);", "bad-register", "'banana'"},
    {"SamplerState s { Filter = Point $};", "syntax", "';'"},
    {"Texture2D t;\n" IN_FRAGMENT("p = t.Load(0, $8);"), "bad-offset", "-8 to 7"},
    {VERTEX "float4 frag(float4 $c) : SV_Target { return c; }", "missing-semantic", "'c'"},
    {"#pragma $geometry g", "unsupported", "geometry"},
    {"#define BAD(x) x + absent\n" IN_FRAGMENT("p = $BAD(1);"), "unknown-identifier", "'absent'"},
    {"#define F(a, b) a\n$F(1)", "macro-arguments", "2 arguments, not 1"},
    {"#$ifdef A\n", "unbalanced-if", "no #endif"},
    {"#if 1 + $*\n#endif", "bad-condition", "number"},
    {"#$inclde \"a\"", "unknown-directive", "'include'"},
    {"#include $\"absent.hlsl\"", "include-not-found", "absent.hlsl"},
    {"#$error Stop here", "error-directive", "Stop here"},
    {IN_FRAGMENT("p = $\"open;"), "syntax", "no closing quote"},
    {IN_FRAGMENT("p = $\xE2\x88\x92p;"), "stray-character", "0xE2"},
    {IN_FRAGMENT("p = $4294967296;"), "bad-number", "32 bits"},
    {IN_FRAGMENT("p = $float4(1);"), "component-count", "(float4)x"},
    {IN_FRAGMENT("p $+ p = 1;"), "not-assignable", "no variable"},
    {IN_FRAGMENT("p = p.x$[0];"), "type-mismatch", "float cannot be indexed"},
    {IN_FRAGMENT("float2x3 m; p = m.$_m20;"), "bad-swizzle", "_m00 to _m12"},
    {IN_FRAGMENT("float2x3 m; p.xy = m.$_m00_11;"), "bad-swizzle", "'_m00_11'"},
    {IN_FRAGMENT("(float2x3)1 $* (float3x2)1;"), "type-mismatch", "use mul"},
    {IN_FRAGMENT("do p++; $until (p.x);"), "syntax", "'while'"},
    {IN_FRAGMENT("switch (1) { case 2: $case 1 + 1: break; }"), "redefinition", "this case"},
    {IN_FRAGMENT("switch (1) { $case 1: if (p.x) break; }"), "missing-break", "break"},
    {IN_FRAGMENT("$return;"), "missing-return", "float4"},
    {IN_FRAGMENT("float $f() {}"), "syntax", "inside another"},
    {IN_FRAGMENT("static float4 s = $p; s;"), "not-constant", "no value yet"},
    {IN_FRAGMENT("p = $tex2Dgather(p);"), "unknown-function", "tex2Dgather"},
    {IN_FRAGMENT("p = $noise(p);"), "unsupported", "noise"},
    {IN_FRAGMENT("sampler2D s; p = tex2D($s, p);"), "not-constant", "not been assigned"},
    {"sampler2D a, b;\n" IN_FRAGMENT("p = tex2D(p.x > 1 $? a : b, p);"), "not-constant", "at run time"},
    {"sampler2D s;\n" IN_FRAGMENT("p = p $+ s;"), "type-mismatch", "needs numbers"},
    {"Texture2D t;\n" IN_FRAGMENT("t.$GetDimensions(p.x);"), "argument-count", "2 arguments, not 1"},
    {"Texture2D t;\n" IN_FRAGMENT("p = t[p.$xyz];"), "type-mismatch", "indexed by a float3"},
    {"sampler2D s; static float a[] = {1, $s};", "type-mismatch", "sampler2D to float"},
    {"sampler2D s; struct S { sampler2D t; float f; }; static S a = {s, $s};", "type-mismatch", "to S"},
    {"void f() { $return 1; }", "type-mismatch", "is void"},
    {"void f(out float $a = 1) {}", "bad-default", "out parameter"},
    {"void f(float a, int $a) {}", "redefinition", "parameter 'a'"},
    {"void f(const out float $a) {}", "bad-modifier", "out and const"},
    {"static uniform float $a;", "bad-modifier", "static and uniform"},
    {"const $const float a;", "bad-modifier", "repeats"},
    {"in float $a;", "bad-modifier", "no parameter"},
    {"unorm int $a;", "bad-modifier", "no float"},
    {"unsigned $float a;", "type-mismatch", "only an int"},
    {"float $a[];", "bad-array-length", "list of values"},
    {"float a$[2][];", "bad-array-length", "first length"},
    {"typedef float $A[];", "bad-array-length", "needs a length"},
    {"typedef int $float;", "redefinition", "'float'"},
    {"$namespace N {}", "unsupported", "'namespace'"},
    {"$[unroll] float a;", "bad-attribute", "variable"},
    {"struct S : $float {};", "type-mismatch", "no struct"},
    {"struct S { float $f(); };", "unsupported", "without its body"},
    {"struct S { int get() { return 1; } }; int f(S s) { return s.$got(); }", "unknown-member", "'get'"},
    {"struct S { int get() { return 1; } }; int f(S s) { return s.$get(1); }", "argument-count", "0 arg"},
    {"struct S { int a; }; int S$::f() {}", "unsupported", "'::'"},
    {"void f() { struct S { void $g() {} }; }", "unsupported", "move the struct out"},
    {"float a : packoffset($c0);", "bad-register", "cbuffer"},
    {"$cbuffer b { float a : packoffset(c0); float c; }", "bad-register", "or of none"},
    {"float a = $sampler_state {};", "type-mismatch", "global sampler"},
    {"RWBuffer<$float4x4> b;", "type-mismatch", "cannot hold"},
    {"float3 vert() : $SV_POSITION { return 0; }", "type-mismatch", "float4, not float3"},
    {VERTEX "uint frag() : $SV_StencilRef { return 0; }", "unsupported", "SV_StencilRef"},
    {"void vert(inout float4 p : POSITION, inout float2 a : TEXCOORD) {}\n"
     "void frag(float2 a : TEXCOORD0, float b : $TEXCOORD0) {}",
     "redefinition", "another type"},
};

static void compile_source(xr_task *task, void *source)
{
    compile_hlsl(task, source);
}

static const xrast_diagnostic *first_error(xr_task *task, char *source, const char *id)
{
    ck_assert(!attempt_task(&(task_call){compile_source, source}, task->diagnostics));
    const xrast_diagnostic *error = xrast_diagnostics_get(task->diagnostics, 0);
    ck_assert_msg(strcmp(error->id, id) == 0, "%.200s: %s [%s]", source, error->message, error->id);
    return error;
}

TASK_TEST(a_mistake_is_named_at_its_place)
{
    char *source = xr_string_copy(task, mistakes[_i].source), *mark = strchr(source, '$');
    uint32_t line = 1, column = 1;
    for (const char *at = source; at < mark; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    memmove(mark, mark + 1, strlen(mark));
    const xrast_diagnostic *error = first_error(task, source, mistakes[_i].id);
    ck_assert_msg(strstr(error->message, mistakes[_i].part) && error->line == line && error->column == column,
                  "%s: %u:%u: %s", mistakes[_i].source, error->line, error->column, error->message);
}

/* The text is `start`, `count` of `piece`, and `end`. In a piece '$' is its number and '@' the next. */
static const struct {
    const char *start, *piece;
    int count;
    const char *end, *id;
} excesses[] = {
    {"static float a = ", "(", 200, "", "nesting-too-deep"},
    {"static float a = 1", " + 1", 600, ";", "nesting-too-deep"},
    {"void f() ", "{", 200, "", "nesting-too-deep"},
    {"#if ", "!", 200, "1", "nesting-too-deep"},
    {"struct S0 { float a; };", "struct S@ { S$ a; };", 40, "", "nesting-too-deep"},
    {"float a[256][256][2];", "", 0, "", "type-too-large"},
    {"struct S {", "float a$;", 257, "};", "type-too-large"},
    {"struct S {", "void f$() {}", 257, "};", "type-too-large"},
    {"void f(", "float a$, ", 256, "float last) {}", "argument-count"},
    {"float4 vert(float a[513] : A) : SV_POSITION { return 0; }", "", 0, "", "type-too-large"},
    {"#define M0 ;\n", "#define M@ M$ M$\n", 40, "M40", "shader-too-large"},
    {"#define M0\n", "#define M@ M$ M$\n", 40, "M40", "shader-too-large"},
    {"void f0() {}", "void f@() { f$(); f$(); }", 40, IN_FRAGMENT("f40();"), "shader-too-large"},
    {"void f0() {}", "void f@() { f$(); }", 1100, IN_FRAGMENT("f1100();"), "nesting-too-deep"},
};

TASK_TEST(what_is_past_a_limit_is_refused)
{
    xr_text source = {0};
    xr_text_add(task, &source, excesses[_i].start);
    for (int i = 0; i < excesses[_i].count; i++) {
        for (const char *at = excesses[_i].piece; *at; at++) {
            if (*at == '$' || *at == '@') {
                xr_text_format(task, &source, "%d", i + (*at == '@'));
            } else {
                xr_text_add_bytes(task, &source, at, 1);
            }
        }
    }
    xr_text_add(task, &source, excesses[_i].end);
    first_error(task, source.items, excesses[_i].id);
}

TASK_TEST(doubtful_code_gets_a_warning)
{
    compile_hlsl(task, "float scale = 2;\nfloat4 vert(float4 p : POSITION, float2 uv : TEXCORD0) : "
                       "SV_POSITION { return p; }\n"
                       "float4 frag(float4 c : COLOR) : SV_Target { return c; }");
    static const char *const ids[] = {"ignored-initializer", "unknown-semantic", "unlinked-input"};
    for (uint32_t i = 0; i < XR_COUNT(ids); i++) {
        const xrast_diagnostic *warning = xrast_diagnostics_find(task->diagnostics, ids[i]);
        ck_assert(warning && warning->severity == XRAST_SEVERITY_WARNING && warning->line == i + 1);
    }
}

TASK_TEST(only_a_shaders_source_is_included)
{
    enter_scratch_folder();
    put_file("notes.txt", "secret words");
    put_file("real.HLSL", VERTEX "float4 frag() : SV_Target { return 1; }");
    ck_assert(symlink("notes.txt", "notes.cginc") == 0 && symlink("real.HLSL", "alias.cginc") == 0);
    compile_hlsl(task, "#include \"alias.cginc\"");
    char named[] = "#include \"notes.txt\"", linked[] = "#include \"notes.cginc\"";
    ck_assert_ptr_null(strstr(first_error(task, named, "not-shader-source")->source_line, "secret"));
    xrast_diagnostics_clear(task->diagnostics);
    ck_assert_ptr_nonnull(strstr(first_error(task, linked, "not-shader-source")->message, "link"));
    leave_scratch_folder();
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_is_named_at_its_place, 0, XR_COUNT(mistakes));
    tcase_add_loop_test(tests, what_is_past_a_limit_is_refused, 0, XR_COUNT(excesses));
    tcase_add_test(tests, only_a_shaders_source_is_included);
    tcase_add_test(tests, doubtful_code_gets_a_warning);
}
