/* Each intrinsic against its definition. The transcendental values are from tables. */
#include "support/hlsl.h"

const char suite_name[] = "hlsl/intrinsics";

static const hlsl_pair arithmetic[] = {
    {"abs(V(float2(-1.5, 2)))", "1.5 2.0"},
    {"abs(V(-3))", "3"},
    {"sign(V(float3(-2, 0, 5)))", "-1 0 1"},
    {"float4(floor(V(-1.5)), ceil(V(-1.5)), trunc(V(-1.5)), frac(V(-1.25)))", "-2.0 -1.0 -1.0 0.75"},
    {"round(V(float4(0.5, 1.5, 2.5, -2.6)))", "0.0 2.0 2.0 -3.0"},
    {"fmod(V(float2(-7, 7)), float2(3, -3))", "-1.0 1.0"},
    {"float whole; float part = modf(V(-2.25), whole); float2(whole, part)", "-2.0 -0.25"},
    {"float e; float m = frexp(V(12.0), e); float3(m, e, ldexp(m, 5))", "0.75 4.0 24.0"},
    {"int3(min(V(-1), 2), max(V(-1), 2), clamp(V(9), 0, 5))", "-1 2 5"},
    {"min(V(3000000000u), 2u)", "2u"},
    {"saturate(V(float3(-1, 0.25, 2)))", "0.0 0.25 1.0"},
    {"float nan = sqrt(V(-1.0)); float3(saturate(nan), min(nan, 2), max(3, nan))", "0.0 2.0 3.0"},
    {"float3 a = V(float3(0, 1, 1)) / float3(0, 0, 1); isnan(a) + 2 * isinf(a) + 4 * isfinite(a)", "1 2 4"},
    {"lerp(V(float2(2, 4)), 10, float3(0.5, 2, 9))", "6.0 16.0"},
    {"step(2, V(float3(1, 2, 3)))", "0.0 1.0 1.0"},
    {"smoothstep(float3(0, 4, 0), float3(4, 0, 0.5), V(1.0))", "0.15625 0.84375 1.0"},
    {"float4(mad(V(2.0), 3, 4), rcp(V(4.0)), sqrt(V(6.25)), rsqrt(V(16.0)))", "10.0 0.25 2.5 0.25"},
};
HLSL_PAIR_TEST(arithmetic)

static const hlsl_pair transcendentals[] = {
    {"float3(sin(V(1.0)), cos(V(1.0)), tan(V(1.0)))", "0.84147098 0.54030231 1.5574077"},
    {"float s, c; sincos(V(-2.0), s, c); float2(s, c)", "-0.90929743 -0.41614684"},
    {"float4(asin(V(0.5)), acos(V(-0.5)), atan(V(2.0)), atan2(V(1.0), -1))",
     "0.52359878 2.0943951 1.1071487 2.3561945"},
    {"float3(sinh(V(1.0)), cosh(V(1.0)), tanh(V(1.0)))", "1.1752012 1.5430806 0.76159416"},
    {"float2(exp(V(2.0)), exp2(V(-1.5)))", "7.3890561 0.35355339"},
    {"float3(log(V(10.0)), log2(V(10.0)), log10(V(2.0)))", "2.3025851 3.3219281 0.30103"},
    {"float2(degrees(V(1.0)), radians(V(90.0)))", "57.29578 1.5707963"},
    {"pow(V(float3(2, 0, 9)), float3(2.5, 0.5, -0.5))", "5.6568542 0.0 0.33333333"},
    {"pow(V(-2.0), 3)", "-8.0"},
    {"isnan(pow(V(-2.0), 0.5))", "true"},
};
HLSL_PAIR_TEST(transcendentals)

static const hlsl_pair vectors[] = {
    {"dot(V(float3(1, 2, 3)), float4(4, 5, 6, 7))", "32.0"},
    {"dot(V(float3(1, 2, 3)), 2)", "12.0"},
    {"cross(V(float3(1, 2, 3)), float3(4, 5, 6))", "-3.0 6.0 -3.0"},
    {"float3(length(V(float3(2, 3, 6))), length(V(-2.0)), distance(V(float2(1, 1)), float2(4, 5)))",
     "7.0 2.0 5.0"},
    {"normalize(V(float2(3, -4)))", "0.6 -0.8"},
    {"reflect(V(float2(1, -2)), float2(0, 1))", "1.0 2.0"},
    {"refract(V(float2(0.8, -0.6)), float2(0, 1), 0.75)", "0.6 -0.8"},
    {"refract(V(float2(0.8, -0.6)), float2(0, 1), 2)", "0.0 0.0"},
    {"faceforward(float2(1, 2), V(float2(0, 1)), float2(0, 1))", "-1.0 -2.0"},
    {"bool4(any(V(float2(0, 2))), any(V(0)), all(V(float2(0, 2))), all(V(int2(1, 2))))",
     "true false false true"},
    {"lit(V(0.5), 0.25, 0.5)", "1.0 0.5 0.5 1.0"},
    {"lit(V(-0.5), 0.25, 0.5)", "1.0 0.0 0.0 1.0"},
    {"dst(V(float4(1, 2, 3, 4)), float4(5, 6, 7, 8))", "1.0 12.0 3.0 8.0"},
    {"D3DCOLORtoUBYTE4(V(float4(1, 0.5, 0, 0.2)))", "0 127 255 51"},
};
HLSL_PAIR_TEST(vectors)

static const hlsl_pair bits[] = {
    {"uint2(asuint(V(1.0)), asuint(V(-1)))", "1065353216u 4294967295u"},
    {"asfloat(asint(V(2.0)) + 0x400000)", "3.0"},
    {"uint2(countbits(V(0xF0F1)), reversebits(V(3)))", "9u 3221225472u"},
    {"int4(firstbitlow(V(40)), firstbithigh(V(40)), firstbithigh(V(-8)), firstbitlow(V(0)))", "3 5 2 -1"},
    {"f32tof16(V(float3(1, -2.5, 65504)))", "15360u 49408u 31743u"},
    {"f16tof32(V(uint3(0x3C00, 0xC100, 1)))", "1.0 -2.5 5.9604645e-8"},
};
HLSL_PAIR_TEST(bits)

static const hlsl_pair derivatives[] = {
    {"ddx(X * X)", "1.0 | 1.0 | 5.0 | 5.0"},
    {"ddy(3.0 * Row)", "-3.0"},
    {"fwidth(2.0 * X + 3.0 * Row)", "5.0"},
    {"float a = 0; for (int i = 0; i <= X / 2; i++) a += ddx(2.0 * X); a", "2.0 | 2.0 | 4.0 | 4.0"},
};
HLSL_PAIR_TEST(derivatives)

static const hlsl_pair textures[] = {
    {"sampler2D t; @ round(255 * tex2D(t, V(float2(0.625, 0.375))))", "120.0 60.0 0.0 0.0"},
    {"sampler2D t; @ round(255 * tex2D(t, V(float2(1.5, 0.25))).rg)", "90.0 30.0"},
    {"sampler2D t; @ round(255 * tex2Dproj(t, V(float4(1.25, 0.75, 9, 2))).rg)", "120.0 60.0"},
    {"sampler2D t; @ round(255 * tex2Dlod(t, float4(X > 1 ? 0.25 : 0.125.x, X > 1 ? 0.25 : 0.125, 0, X)).a)",
     "240.0 | 34.0 | 15.0 | 15.0"},
    {"sampler2D t; @ round(255 * tex2Dgrad(t, 0.25, V(float2(0.5, 0)), 0).a)", "60.0"},
    {"sampler2D t; @ round(255 * tex2Dbias(t, float4(X / 4.0, 0.25, 0, 2)).a)", "15.0"},
    {"sampler3D t; @ round(255 * tex3D(t, V(float3(0.375, 0.125, 0.5))).rb)", "60.0 100.0"},
    {"samplerCUBE t; @ round(255 * texCUBElod(t, float4(X == 0, -(X == 1), (X == 2) - (X == 3), 0)).b)",
     "0.0 | 120.0 | 160.0 | 200.0"},
    {"SamplerState t; @ round(255 * tex2D(t, 0.375).r)", "60.0"},
    {"Texture2D t; SamplerState samplert; @ round(255 * t.Sample(samplert, 0.125, int2(2, 1)).rg)",
     "120.0 60.0"},
    {"Texture2D<float2> t; SamplerState my_point_clamp; @ round(255 * t.SampleLevel(my_point_clamp, "
     "float2(7, 0.49), 0))",
     "180.0 60.0"},
    {"Texture2DArray t; SamplerState s; @ round(255 * t.Sample(s, float3(0.5, 0.5, X)).b)",
     "0.0 | 40.0 | 80.0 | 120.0"},
    {"Texture2D t; @ round(255 * (t.Load(int3(X + 1, 0, 0)).r + t[uint2(0, 1)].g))",
     "120.0 | 180.0 | 240.0 | 60.0"},
    {"Texture2D t; SamplerState s; @ round(255 * t.GatherGreen(s, 0.5))", "120.0 120.0 60.0 60.0"},
    {"Texture2D t; SamplerComparisonState s; @ t.GatherCmpGreen(s, 0.5, 0.3)", "1.0 1.0 0.0 0.0"},
    {"Texture2D t; SamplerState s; @ round(255 * t.GatherRed(s, 0.5, -1, 0, 1, 2))", "0.0 60.0 120.0 180.0"},
    {"Texture2D t; SamplerState s; @ float2 uv = float2(X * 4, 0); "
     "round(float3(t.CalculateLevelOfDetailUnclamped(s, uv), t.CalculateLevelOfDetail(s, uv), "
     "t.CalculateLevelOfDetail(s, uv / 64)))",
     "4.0 2.0 0.0"},
    {"Texture2D t; @ round(255 * t.Load(int3(X, 0, 0), int2(-1, 2)).rg)",
     "0.0 0.0 | 0.0 120.0 | 60.0 120.0 | 120.0 120.0"},
    {"Texture2D t; @ round(255 * t.Load(int3(0, 0, 2 * X - 2)).a)", "0.0 | 240.0 | 15.0 | 0.0"},
    /* On the face +Z, u moves by 400 / 2000 / 2 a pixel, which is 0.4 texels, and log2(0.4) = -1.32. */
    {"TextureCube t; SamplerState s; @ round(t.CalculateLevelOfDetailUnclamped(s, float3(X * 400, 0, 2000)) "
     "* 10)",
     "-13.0"},
    {"Texture2D t; @ uint w, h, s = 0; for (int i = 0; i < X; i++) t.GetDimensions(i, w, h, s); w",
     "0u | 4u | 2u | 1u"},
    {"Texture2D t; @ t.Length", "4u 4u"},
    {"Texture2D t; @ uint w, h, n; t.GetDimensions(1, w, h, n); uint3(w, h, n)", "2u 2u 3u"},
};
HLSL_PAIR_TEST(textures)

void add_tests(TCase *tests)
{
    ADD_HLSL_PAIRS(tests, arithmetic);
    ADD_HLSL_PAIRS(tests, transcendentals);
    ADD_HLSL_PAIRS(tests, vectors);
    ADD_HLSL_PAIRS(tests, bits);
    ADD_HLSL_PAIRS(tests, derivatives);
    ADD_HLSL_PAIRS(tests, textures);
}
