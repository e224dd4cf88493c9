/* Control flow, functions and the preprocessor. Neighbouring pixels take different paths. */
#include "support/hlsl.h"

const char suite_name[] = "hlsl/statements";

static const hlsl_pair branches[] = {
    {"int a = 1; if (X == 0) a = 2; else if (X == 1) a = 3; else if (X == 2) { a = 4; } a", "2 | 3 | 4 | 1"},
    {"int a = 0; if (X > 0) if (X > 2) a = 1; else a = 2; a", "0 | 2 | 2 | 1"},
    {"int a = 1; { int a = 2; a++; } ;; [branch] if (0.5) a += 10; a", "11"},
    {"int a = 0; switch (X) { case 0: case 1: a = 3 - X; break; default: a = 9; break; case 2: { a = 5; "
     "break; } } "
     "a",
     "3 | 2 | 5 | 9"},
    {"int a = 0; switch (V(3)) { case 1 + 1: a = 1; break; } a", "0"},
    {"int a = 0; switch (X) { case 0: case 1: if (X) { a = 5; break; } else { a = 6; break; } default: if "
     "(true) break; } a",
     "6 | 5 | 0 | 0"},
};
HLSL_PAIR_TEST(branches)

static const hlsl_pair loops[] = {
    {"int i; [unroll(2)] for (i = 0; i < X; i++); i", "0 | 1 | 2 | 2"},
    {"int n = 0; [unroll(3)] do n++; while (V(true)); n", "3"},
    {"int n = 0; for (int i = 0; i < V(2); i++) [unroll(1 + 2)] for (;;) n++; n", "6"},
    {"int i; [unroll(X)] for (i = 0; i < 3; i++); i", "3"},
    {"int s = 0; for (int i = 0; i < V(5); i++) s += i; s", "10"},
    {"int s = 0; for (int i = 0; i <= X; i++) s += i; s", "0 | 1 | 3 | 6"},
    {"int n = X, s = 1; while (n--) s *= 3; s", "1 | 3 | 9 | 27"},
    {"int n = 0; do n++; while (n < X); n", "1 | 1 | 2 | 3"},
    {"int s = 0; for (int i = 0; i < V(4); i++) { if (i == X) continue; s += i; } s", "6 | 5 | 4 | 3"},
    {"int i = 0; for (;;) { if (++i > 2 * X) break; } i", "1 | 3 | 5 | 7"},
    {"int s = 0; for (int i = 0; i < X; i++) for (int j = 0; j < V(9); j++) { if (j > i) break; s++; } s",
     "0 | 1 | 3 | 6"},
    {"int s = 0; for (int i = 0; i < V(4); i++) { switch (i) { case 2: break; default: s += 10; break; } "
     "s++; } s",
     "34"},
    {"for (int i = 0; i < 2; i++) {} for (int i = 0; i < 3; i++) {} i", "3"},
    {"float s = 0; [unroll(8)] for (float t = 0, u = 1; t < V(1); t += 0.25, u *= 2) s += u; s", "15.0"},
    {"uint s = X; for (int i = 0; i < 20000; i++) s += 3; s", "60000u | 60001u | 60002u | 60003u"},
    {"int a[4] = {3, 1, 2, 0}; for (int i = 0; i < V(3); i++) for (int j = 0; j < 3 - i; j++) if (a[j] > a[j "
     "+ 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; } a[X]",
     "0 | 1 | 2 | 3"},
};
HLSL_PAIR_TEST(loops)

static const hlsl_pair functions[] = {
    /* FXC would rather spread a number than lose precision, but a literal has no precision of its own. */
    {"int f(half a) { return 1; } int f(float3 a) { return 2; } @ half h = 1; int4(f(1.0f), f(0.5), f(1), "
     "f(h * 0.5))",
     "2 1 1 1"},
    {"float2 max(float2 a, float2 b) { return a + b; } @ max(V(1), 2)", "3.0 3.0"},
    {"void f(float a) {} void f(float1 a) {} @ 1", "1"},
    {"int f(int n) { if (n < 1) return 7; if (n < 2) { return 8; } else n *= 10; return n; } @ f(X)",
     "7 | 8 | 20 | 30"},
    {"int root(int n) { for (int i = 0;; i++) if (i * i >= n) return i; return -1; } @ root(10 * X)",
     "0 | 4 | 5 | 6"},
    {"void f(int a, out int b, inout int c) { a++; b = a; c *= 2; } @ int a = V(1), b, c = 3; f(a, b, c); "
     "int3(a, b, c)",
     "1 2 6"},
    {"void f(inout int a) { if (a > 1) return; a = 9; } @ int a = X; f(a); a", "9 | 9 | 2 | 3"},
    {"void f(out float2 v) { v = float2(1.5, 2.5); } @ int4 a = 0; f(a.wy); a", "0 2 0 1"},
    {"void f(inout int a[2]) { a[1] = 5; } @ int a[2] = {1, 2}; f(a); a[1]", "5"},
    {"int f(int a, int b = 2, int c = 3) { return 100 * a + 10 * b + c; } @ int2(f(1), f(1, 5))", "123 153"},
    {"int f(int a) { return 1; } int f(float a) { return 2; } int f(float3 a) { return 3; } @ int4(f(1), "
     "f(1.0), f((half)1), f((half3)1))",
     "1 2 2 3"},
    {"int later(int a = 4); int first() { return later(); } int later(int a) { return a + 1; }; @ first()",
     "5"},
    {"float lerp(float a) { return -a; } @ float2(lerp(2), lerp(0, 4, 0.25))", "-2.0 1.0"},
    {"float step = step(1, 2), sample = 2, point = 3; step + sample + point", "6.0"},
    {"sampler2D t; float red(sampler2D s) { return tex2Dlod(s, float4(0.375, 0.125, 0, 0)).r; } @ red(t) * "
     "255",
     "60.0"},
    {"void unused() { StructuredBuffer<float> b; } @ 1", "1"},
};
HLSL_PAIR_TEST(functions)

static const hlsl_pair macros[] = {
    {"#define TWICE(x) ((x) * 2)\n#define N 3\n@ TWICE(TWICE(N + 1))", "16"},
    {"#define JOIN(a, b) a##b\n@ int xy = 4; JOIN(x, y) + JOIN(1, 0)", "14"},
    {"#define TILE(t) t##.xy\n@ float3 a = 2; TILE(a)", "2.0 2.0"},
    {"#define LAST(a, ...) int2(__VA_ARGS__)\n@ LAST(1, 2, 3)", "2 3"},
    {"static int a = 1;\n#define a (a + 1)\n@ a", "2"},
    {"#define F(x) x\nstatic int F = 5; @ F + F(1)", "6"},
    {"#define SUM 1 + \\\n 2 // and no more \\\n + 4\n@ SUM", "3"},
    {"#define A 2\n#if A > 2 || defined(B)\n#error no\n#elif defined A && !UNKNOWN\n#define R "
     "1\n#else\n#define R 2\n#endif\n@ R",
     "1"},
    {"#define A\n#undef A\n#ifdef A\n#if it's \" no expression\n#endif\n#else\n#define R 3\n#endif\n@ R",
     "3"},
    {"#define ON (defined(A) || 1 << 2 == 4)\n#if ON\n#define R 4\n#endif\n@ R", "4"},
    {"#if -7 / 2 == -3 && 7 % 4 * 2 + 1 - +3 == 4 && (12 & 10 | 1 ^ 3) == 10 && 9 >> 1 <= 4 && 1 / 0 != "
     "0\n#define R 5\n#endif\n@ R",
     "5"},
    {"#define SUM 1 + \\ \t\r\n 2\r\n@ SUM", "3"},
};
HLSL_PAIR_TEST(macros)

void add_tests(TCase *tests)
{
    ADD_HLSL_PAIRS(tests, branches);
    ADD_HLSL_PAIRS(tests, loops);
    ADD_HLSL_PAIRS(tests, functions);
    ADD_HLSL_PAIRS(tests, macros);
}
