/* Literals, operators, conversions and types, each against a value worked out from HLSL's rules. */
#include "support/hlsl.h"

const char suite_name[] = "hlsl/expressions";

static const hlsl_pair literals[] = {
    {"float4(.5, 2., 1e2, 25e-2f)", "0.5 2.0 100.0 0.25"},
    {"float3(1.5h, 1.F, 3.0L)", "1.5 1.0 3.0"},
    {"int3(0x1F, 017, 7L)", "31 15 7"},
    {"4294967295", "-1"},
    {"0xFFFFFFFF", "4294967295u"},
    {"asuint(float2(1.#INF, -1.#INF))", "2139095040u 4286578688u"},
    {"min(1.#INF, V(3.0)) + 1 / 1.#INF", "3.0"},
    {"1.xx", "1 1"},
    {"0.5.rrr", "0.5 0.5 0.5"},
};
HLSL_PAIR_TEST(literals)

static const hlsl_pair operators[] = {
    {"V(1) + 2 * 3 - 8 / 4", "5"},
    {"V(int2(7, -7)) / 2", "3 -3"},
    {"V(int2(7, -7)) % 3", "1 -1"},
    {"V(7) / 2.0", "3.5"},
    {"V(float2(5.5, -5.5)) % 2", "1.5 -1.5"},
    {"7 / (X - X)", "-1"},
    {"true ? 2 : 7 / 0", "2"},
    {"float1x4 a = {1, 2, 3, 4}; (bool4(1, 0, 0, 1) ? a : -a)[0]", "1.0 -2.0 -3.0 4.0"},
    {"V(-2147483647 - 1) / -1", "-2147483648"},
    {"V(2147483647) + 1", "-2147483648"},
    {"V(1u) - 2", "4294967295u"},
    {"V(-1) < 1u", "false"},
    {"V(0xF0000000) / 16", "251658240u"},
    {"int4(V(12) & 10, V(12) | 10, V(12) ^ 10, ~V(12))", "8 14 6 -13"},
    {"int3(V(1) << 4, V(-16) >> 2, V(1) << 33)", "16 -4 2"},
    {"V(0x80000000) >> 31", "1u"},
    {"V(1) | 2 ^ 3 & 4 == 4", "3"},
    {"V(float3(1, 2, 3)) >= 2", "false true true"},
    {"V(bool2(true, false)) || bool2(false, false)", "true false"},
    {"!V(float2(0, 3))", "true false"},
    {"V(true) + true", "2"},
    {"-V(true)", "-1"},
    {"V(float3(1, 2, 3)) > 1.5 ? 10 : float3(7, 8, 9)", "7.0 10.0 10.0"},
    {"X < 1 ? 5 : X < 3 ? 6 : 7", "5 | 6 | 6 | 7"},
    {"int a = 0; bool b = V(false) && ++a > 0; a", "1"},
    {"int a = 0, b = 0; V(true) ? a++ : b++; int2(a, b)", "1 1"},
    {"float3 a = (1, 2, 3); a", "3.0 3.0 3.0"},
    {"int a = V(5); int b = a++; int c = --a; int3(a, b, c)", "5 5 5"},
    {"int a = V(7); a += 1; a *= 3; a -= 4; a /= 3; a %= 4; a <<= 3; a |= 5; a &= 13; a ^= 1; a >>= 1; a",
     "2"},
    {"int a = V(3); a *= 1.5; a", "4"},
    {"float a, b; a = b = V(2); a + b", "4.0"},
    {"float4 a = V(1); a *= float3(2, 3, 4).x; a.xy += float3(1, 2, 3); a", "3.0 4.0 2.0 2.0"},
};
HLSL_PAIR_TEST(operators)

static const hlsl_pair conversions[] = {
    {"float2 a = V(float4(1, 2, 3, 4)); a", "1.0 2.0"},
    {"V(float4(1, 2, 3, 4)) * float2(10, 100)", "10.0 200.0"},
    {"(int3)V(float3(1.9, -1.9, 0.5))", "1 -1 0"},
    {"(uint)V(3e9)", "3000000000u"},
    {"(float)V(4294967295u)", "4294967296.0"},
    {"(bool3)V(float3(0, -0.0, 0.1))", "false false true"},
    {"fixed a = V(70000.25); a", "70000.25"},
    {"float4(V(int2(1, 2)), true, 4u)", "1.0 2.0 1.0 4.0"},
    {"(float4)V(float2x2(1, 2, 3, 4))", "1.0 2.0 3.0 4.0"},
    {"struct S { float a; int2 b; }; @ S s = (S)V(2.5); float3(s.a, s.b)", "2.5 2.0 2.0"},
    {"struct A { float2 p; }; struct B { half x, y; }; float f(B b) { return b.y; } @ A a = {1, 2}; f(a)",
     "2.0"},
    {"float a[4] = (float[4])V(float4(1, 2, 3, 4)); a[2]", "3.0"},
    {"vector<int, 3> a = 2; matrix<float, 2, 2> m = 3; unsigned int u = 4; float3(a.z, m._22, u)",
     "2.0 3.0 4.0"},
    {"Vector v = 1; Matrix m = 2; float vector = 3; v.w + m._44 + vector", "6.0"},
    {"typedef float2 Two[2]; @ Two a = {1, 2, 3, 4}; a[1]", "3.0 4.0"},
};
HLSL_PAIR_TEST(conversions)

static const hlsl_pair swizzles[] = {
    {"V(float4(1, 2, 3, 4)).wzyx.gb", "3.0 2.0"},
    {"float a = V(2); a.xxx", "2.0 2.0 2.0"},
    {"float4 a = 0; a.wx = V(float2(1, 2)); a", "2.0 0.0 0.0 1.0"},
    {"float2 a = V(float2(1, 2)); a.xy = a.yx; a", "2.0 1.0"},
    {"float4 a = 0; a.zyx.x = 5; a.wz[0] = 6; a", "0.0 0.0 5.0 6.0"},
    {"float4(5, 6, 7, 8)[X]", "5.0 | 6.0 | 7.0 | 8.0"},
    {"int2 a = 0; a[X] = 9; a", "9 0 | 0 9 | 0 0 | 0 0"},
};
HLSL_PAIR_TEST(swizzles)

static const hlsl_pair matrices[] = {
    {"mul(float1(V(10)), float2x2(1, 2, 3, 4))", "10.0 20.0"},
    {"mul(float2x2(1, 2, 3, 4), float1(V(10)))", "10.0 30.0"},
    {"determinant(float2x3(V(1), 2, 9, 3, 4, 9))", "-2.0"},
    {"float2x3 m = {1, 2, 3, 4, 5, 6}; m[V(1)]", "4.0 5.0 6.0"},
    {"float2x3 m = float2x3(1, 2, 3, 4, 5, 6); float4(m._m12, m._12, m._m00_m10)", "6.0 2.0 1.0 4.0"},
    {"float2x2 m = 0; m._11_22 = V(float2(1, 2)); m[0][1] = 3; (float4)m", "1.0 3.0 0.0 2.0"},
    {"(float4)(float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9)", "1.0 2.0 4.0 5.0"},
    {"(float4)(V(float2x2(1, 2, 3, 4)) * float2x2(1, 2, 3, 4))", "1.0 4.0 9.0 16.0"},
    {"(float4)mul(V(float2x2(1, 2, 3, 4)), float2x2(1, 2, 3, 4))", "7.0 10.0 15.0 22.0"},
    {"mul(float2x3(1, 2, 3, 4, 5, 6), V(float3(1, 10, 100)))", "321.0 654.0"},
    {"mul(V(float2(1, 10)), float2x3(1, 2, 3, 4, 5, 6))", "41.0 52.0 63.0"},
    {"mul(V(float2(1, 2)), float2(3, 4))", "11.0"},
    {"mul(V(2), float2(3, 4))", "6.0 8.0"},
    {"float4x4 m; @ mul(m, float3(1, 0, 1))", "4.0 12.0 20.0 28.0"},
    {"float4x4 m; @ mul(float3(1, 0, 1), m)", "10.0 12.0 14.0 16.0"},
    {"float4x4 m; @ mul((float3x3)m, float4(1, 0, 1, 9))", "4.0 12.0 20.0"},
    {"transpose(V(float2x3(1, 2, 3, 4, 5, 6)))[2]", "3.0 6.0"},
    {"determinant(V(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)))", "18.0"},
};
HLSL_PAIR_TEST(matrices)

static const hlsl_pair aggregates[] = {
    {"struct S { int a; float2 b; }; @ ((struct S)V(3)).b", "3.0 3.0"},
    {"struct A { int a, b; }; struct B : A { int b; }; @ B b = {1, 2, 3}; int2(b.a, b.b)", "1 3"},
    {"struct A { int a; int get() { return a; } }; struct B : A { int b; int sum() { return get() + b; } }; "
     "@ const B b = {1, 2}; int2(b.get(), b.sum())",
     "1 3"},
    {"struct A { int a; void add(int n) { a += n; } }; struct B : A { int b; }; struct C : B { int a; }; "
     "@ C c = {1, 2, 3}; c.add(V(10)); (int3)c",
     "11 2 3"},
    {"struct A { int f() { return 1; } int g() { return f(); } }; struct B : A { int b; int f() { return b; "
     "} }; "
     "@ B b = {2}; int2(b.f(), b.g())",
     "2 1"},
    {"int2 a[2] = {1, 2, 3, 4}; int2 b[] = a; int3(b[1], b.Length)", "3 4 2"},
    {"static const struct { int2 n[2]; } s = {1, 2, 3, 4}; @ int a[max(s.n[1].yx.x, 2) + (int)sqrt(9.0)]; "
     "a.Length",
     "7u"},
    {"static int calls; int2 f() { return int2(10, 20) * ++calls; } @ f()[f().x / 10]", "40"},
    {"float4 p = 0; (float2)p = V(5); p", "5.0 5.0 0.0 0.0"},
    {"int3x3 m = 0; ((int2x2)m)[X & 1] = int2(1, 2); m._m00_m01_m10_m11",
     "1 2 0 0 | 0 0 1 2 | 1 2 0 0 | 0 0 1 2"},
    {"void f(out float2 a) { a = V(2.7); } @ float3 p = 9; f((int2)p); p", "2.0 2.0 9.0"},
    {"void f(inout int2 a) { a += 1; } @ float3 p = V(2.7); f((int2)p); p", "3.0 3.0 2.7"},
    {"float4 p = 0; ((float2x2)p.wzyx)[X & 1] = float2(1, 2); p",
     "0.0 0.0 2.0 1.0 | 2.0 1.0 0.0 0.0 | 0.0 0.0 2.0 1.0 | 2.0 1.0 0.0 0.0"},
    {"float4x4 m = 0; ((half4x4)m)[V(1)].yx = float2(1, 2); m[1]", "2.0 1.0 0.0 0.0"},
    {"int2x2 m = 0; m[X / 2].yx[X % 2] = 7; (int4)m", "0 7 0 0 | 7 0 0 0 | 0 0 0 7 | 0 0 7 0"},
    {"struct S { int n; int next() { add(1); return n; } void add(int m) { n += m; } }; @ S s = {X}; "
     "s.next()",
     "1 | 2 | 3 | 4"},
    {"float a[] = {1, 2, 3,}; a.Length", "3u"},
    {"static const int N = 2 * 2; @ int a[N - 1][2] = {{1, 2}, {3, 4}, {5, 6}}; a[X][1]", "2 | 4 | 6 | 0"},
    {"int a[2][2] = {0, 0, 0, 0}; a[X / 2][X % 2] = 7; int4(a[0][0], a[0][1], a[1][0], a[1][1])",
     "7 0 0 0 | 0 7 0 0 | 0 0 7 0 | 0 0 0 7"},
    {"float a[2] = {1, 2}, b[2] = a; b[0] = 5; float2(a[0], b[0])", "1.0 5.0"},
    {"struct I { int v[2]; }; struct O { float f; I i[2]; }; @ O o = {1, 2, 3, 4, 5}; o.i[X & 1].v[1]",
     "3 | 5 | 3 | 5"},
    {"struct S { int a; }; @ S p = {1}, q = {2}; S r = X > 1 ? p : q; r.a", "2 | 2 | 1 | 1"},
    {"struct S { int n; void add(int m) { n += m; } int twice() { return 2 * this.n; } }; @ S s = {1}; "
     "s.add(X); s.twice()",
     "2 | 4 | 6 | 8"},
};
HLSL_PAIR_TEST(aggregates)

static const hlsl_pair globals[] = {
    {"float3 u[2]; @ u[1]", "4.0 5.0 6.0"},
    {"uniform int2 n; bool b; @ int3(n, b)", "1 2 1"},
    {"cbuffer Block : register(b0) { float2 p : packoffset(c0); }; @ p", "1.0 2.0"},
    {"float u = 7; static float s = 7 + u; @ float2(u, s)", "1.0 8.0"},
    {"float u; void change() { u += 4; } @ change(); u", "5.0"},
    {"int count() { static int n = 10; return n++; } @ count(); count()", "11"},
    {"float u; @ u", "1.0"},
    {"float u : register(ps_5_0, c1[2]) < string label = \"U\"; >; Texture2D t : register(t0, space1); @ u",
     "1.0"},
    {"sampler2D a = sampler_state { Filter[0] = {1}; }; SamplerState b[2] { {}, { AddressU = Wrap; } }; @ 1",
     "1"},
};
HLSL_PAIR_TEST(globals)

void add_tests(TCase *tests)
{
    ADD_HLSL_PAIRS(tests, literals);
    ADD_HLSL_PAIRS(tests, operators);
    ADD_HLSL_PAIRS(tests, conversions);
    ADD_HLSL_PAIRS(tests, swizzles);
    ADD_HLSL_PAIRS(tests, matrices);
    ADD_HLSL_PAIRS(tests, aggregates);
    ADD_HLSL_PAIRS(tests, globals);
}
