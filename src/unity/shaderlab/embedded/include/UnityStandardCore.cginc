// The Standard shader's forward passes, in the pieces that edited copies of it call.
#ifndef UNITY_STANDARD_CORE_INCLUDED
#define UNITY_STANDARD_CORE_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityStandardInput.cginc"
#include "UnityPBSLighting.cginc"
#include "UnityStandardUtils.cginc"
#include "UnityGBuffer.cginc"
#include "UnityStandardBRDF.cginc"
#include "AutoLight.cginc"

// ---- Lights

UnityLight AdditiveLight(float3 toLight, float attenuation)
{
    UnityLight light = {_LightColor0.rgb * attenuation, normalize(toLight), 0};
    return light;
}

UnityLight MainLight()
{
    UnityLight light = {_LightColor0.rgb, _WorldSpaceLightPos0.xyz, 0};
    return light;
}

UnityLight DummyLight()
{
    UnityLight light = {0, 0, 0, 0, 1, 0, 0};
    return light;
}

UnityIndirect ZeroIndirect() { return (UnityIndirect)0; }

// Before Unity 5.5 these also took the normal.
UnityLight xrast_WithCosine(UnityLight light, float3 normal)
{
    light.ndotl = LambertTerm(normal, light.dir);
    return light;
}

UnityLight MainLight(float3 normal) { return xrast_WithCosine(MainLight(), normal); }
UnityLight DummyLight(float3 normal) { return xrast_WithCosine(DummyLight(), normal); }

UnityLight AdditiveLight(float3 normal, float3 toLight, float attenuation)
{
    return xrast_WithCosine(AdditiveLight(toLight, attenuation), normal);
}

// ---- The surface at a pixel. A "basis" is tangent, bitangent and normal, with another vector in the w's.

float3 NormalizePerVertexNormal(float3 normal) { return normal; }
float3 NormalizePerPixelNormal(float3 normal) { return normalize(normal); }
float3 WorldNormal(float4 basis[3]) { return normalize(basis[2].xyz); }
float3x3 ExtractTangentToWorldPerPixel(float4 basis[3]) { return float3x3(basis[0].xyz, basis[1].xyz, basis[2].xyz); }

float3 PerPixelWorldNormal(float4 uv, float4 basis[3])
{
#ifdef _NORMALMAP
    return normalize(mul(NormalInTangentSpace(uv), ExtractTangentToWorldPerPixel(basis)));
#else
    return WorldNormal(basis);
#endif
}

struct FragmentCommonData {
    float3 diffColor, specColor;
    float oneMinusReflectivity, smoothness;
    float oneMinusRoughness; // smoothness, by its old name
    float3 normalWorld, eyeVec, posWorld;
    float alpha;
};

FragmentCommonData xrast_FromMetallic(float3 albedo, float2 metallicAndSmoothness)
{
    FragmentCommonData surface = (FragmentCommonData)0;
    surface.diffColor = DiffuseAndSpecularFromMetallic(albedo, metallicAndSmoothness.x, surface.specColor, surface.oneMinusReflectivity);
    surface.smoothness = surface.oneMinusRoughness = metallicAndSmoothness.y;
    return surface;
}

FragmentCommonData MetallicSetup(float4 uv) { return xrast_FromMetallic(Albedo(uv), MetallicGloss(uv.xy)); }
FragmentCommonData RoughnessSetup(float4 uv) { return xrast_FromMetallic(Albedo(uv), MetallicRough(uv.xy)); }

FragmentCommonData SpecularSetup(float4 uv)
{
    float4 gloss = SpecularGloss(uv.xy);
    FragmentCommonData surface = (FragmentCommonData)0;
    surface.diffColor = EnergyConservationBetweenDiffuseAndSpecular(Albedo(uv), gloss.rgb, surface.oneMinusReflectivity);
    surface.specColor = gloss.rgb;
    surface.smoothness = surface.oneMinusRoughness = gloss.a;
    return surface;
}

#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif

FragmentCommonData FragmentSetup(inout float4 uv, float3 fromEye, float3 tangentToEye, float4 basis[3], float3 world)
{
    XRAST_NOTE("stand-in-standard", "the Standard shader's includes are xrast's own: they light as Unity does, without baked light");
    uv = Parallax(uv, tangentToEye);
    float alpha = Alpha(uv.xy);
#ifdef _ALPHATEST_ON
    clip(alpha - _Cutoff);
#endif
    FragmentCommonData surface = UNITY_SETUP_BRDF_INPUT(uv);
    surface.diffColor = PreMultiplyAlpha(surface.diffColor, alpha, surface.oneMinusReflectivity, surface.alpha);
    surface.normalWorld = PerPixelWorldNormal(uv, basis);
    surface.eyeVec = normalize(fromEye);
    surface.posWorld = world;
    return surface;
}

#define tangentToWorldAndParallax tangentToWorldAndPackedData // its name in Unity 5
#define XRAST_PACKED_VECTOR(basis) float3(basis[0].w, basis[1].w, basis[2].w)
// Each version of Unity keeps the position somewhere else, but all have the vector from the eye.
#define IN_WORLDPOS(input) (_WorldSpaceCameraPos + input.eyeVec.xyz)
#define IN_WORLDPOS_FWDADD IN_WORLDPOS
#define IN_LIGHTDIR_FWDADD(input) XRAST_PACKED_VECTOR(input.tangentToWorldAndLightDir)
#ifdef _PARALLAXMAP
#define IN_VIEWDIR4PARALLAX(input) normalize(XRAST_PACKED_VECTOR(input.tangentToWorldAndPackedData))
#define IN_VIEWDIR4PARALLAX_FWDADD(input) normalize(input.viewDirForParallax.xyz)
#else
#define IN_VIEWDIR4PARALLAX(input) float3(0, 0, 0)
#define IN_VIEWDIR4PARALLAX_FWDADD(input) float3(0, 0, 0)
#endif

// These expect the fragment's input to be named i.
#define FRAGMENT_SETUP(name) \
    FragmentCommonData name = FragmentSetup(i.tex, i.eyeVec.xyz, IN_VIEWDIR4PARALLAX(i), i.tangentToWorldAndPackedData, IN_WORLDPOS(i));
#define FRAGMENT_SETUP_FWDADD(name) \
    FragmentCommonData name = FragmentSetup(i.tex, i.eyeVec.xyz, IN_VIEWDIR4PARALLAX_FWDADD(i), i.tangentToWorldAndLightDir, IN_WORLDPOS(i));

UnityGI FragmentGI(float3 world, float occlusion, float4 ambient, float attenuation, float smoothness, float3 normal,
                   float3 fromEye, UnityLight light, bool reflections = true)
{
    UnityGIInput input = (UnityGIInput)0;
    input.light = light;
    input.atten = attenuation;
    input.ambient = ambient.rgb;
    input.worldPos = world;
    input.worldViewDir = -fromEye;
    UnityGI gi = UnityGlobalIllumination(input, occlusion, normal);
    gi.indirect.specular = reflections ? xrast_Surroundings(reflect(fromEye, normal), 1 - smoothness) * occlusion : 0;
    return gi;
}

UnityGI FragmentGI(FragmentCommonData surface, float occlusion, float4 ambient, float attenuation, UnityLight light,
                   bool reflections = true)
{
    return FragmentGI(surface.posWorld, occlusion, ambient, attenuation, surface.smoothness, surface.normalWorld,
                      surface.eyeVec, light, reflections);
}

float4 OutputForward(float4 color, float alpha)
{
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    return float4(color.rgb, alpha);
#else
    return float4(color.rgb, 1);
#endif
}

float4 xrast_LightFragment(FragmentCommonData surface, UnityLight light, UnityIndirect indirect)
{
    return UNITY_BRDF_PBS(surface.diffColor, surface.specColor, surface.oneMinusReflectivity, surface.smoothness,
                          surface.normalWorld, -surface.eyeVec, light, indirect);
}

// ---- The passes

float4 VertexGIForward(VertexInput vertex, float3 world, float3 normal) { return 0; }

void xrast_PackBasis(VertexInput vertex, float3 extra, out float4 basis[3])
{
    float3 normal = UnityObjectToWorldNormal(vertex.normal);
    float3x3 axes = float3x3(0, 0, 0, 0, 0, 0, normal);
#ifdef _TANGENT_TO_WORLD
    axes = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(vertex.tangent.xyz), vertex.tangent.w);
#endif
    for (int i = 0; i < 3; i++) {
        basis[i] = float4(axes[i], extra[i]);
    }
}

float3 xrast_TangentToEye(VertexInput v)
{
#ifdef _PARALLAXMAP
    TANGENT_SPACE_ROTATION;
    return mul(rotation, ObjSpaceViewDir(v.vertex));
#else
    return 0;
#endif
}

struct VertexOutputForwardBase {
    float4 pos : SV_POSITION;
    float4 tex : TEXCOORD0;
    float4 eyeVec : TEXCOORD1; // w is for fog
    float4 tangentToWorldAndPackedData[3] : TEXCOORD2;
    float4 ambientOrLightmapUV : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7)
    float3 posWorld : TEXCOORD8;
};

VertexOutputForwardBase vertForwardBase(VertexInput vertex)
{
    VertexOutputForwardBase output = (VertexOutputForwardBase)0;
    output.pos = UnityObjectToClipPos(vertex.vertex);
    output.tex = TexCoords(vertex);
    output.posWorld = mul(unity_ObjectToWorld, vertex.vertex).xyz;
    output.eyeVec.xyz = output.posWorld - _WorldSpaceCameraPos;
#ifdef _PARALLAXMAP
    xrast_PackBasis(vertex, xrast_TangentToEye(vertex), output.tangentToWorldAndPackedData);
#else
    xrast_PackBasis(vertex, output.posWorld, output.tangentToWorldAndPackedData);
#endif
    TRANSFER_SHADOW(output)
    UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, output.pos);
    return output;
}

float4 fragForwardBaseInternal(VertexOutputForwardBase i)
{
    FRAGMENT_SETUP(surface)
    UnityGI gi = FragmentGI(surface, Occlusion(i.tex.xy), i.ambientOrLightmapUV, SHADOW_ATTENUATION(i), MainLight());
    float4 color = xrast_LightFragment(surface, gi.light, gi.indirect);
    color.rgb += Emission(i.tex.xy);
    UNITY_APPLY_FOG(i.eyeVec.w, color);
    return OutputForward(color, surface.alpha);
}

float4 fragForwardBase(VertexOutputForwardBase input) : SV_Target { return fragForwardBaseInternal(input); }

struct VertexOutputForwardAdd {
    float4 pos : SV_POSITION;
    float4 tex : TEXCOORD0;
    float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndLightDir[3] : TEXCOORD2;
    float3 posWorld : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7)
    float3 viewDirForParallax : TEXCOORD8;
};

VertexOutputForwardAdd vertForwardAdd(VertexInput v)
{
    VertexOutputForwardBase base = vertForwardBase(v);
    VertexOutputForwardAdd output = (VertexOutputForwardAdd)0;
    output.pos = base.pos;
    output.tex = base.tex;
    output.eyeVec = base.eyeVec;
    output.posWorld = base.posWorld;
    output.viewDirForParallax = xrast_TangentToEye(v);
    xrast_PackBasis(v, UnityWorldSpaceLightDir(base.posWorld), output.tangentToWorldAndLightDir);
    COMPUTE_LIGHT_COORDS(output)
    return output;
}

float4 fragForwardAddInternal(VertexOutputForwardAdd i)
{
    FRAGMENT_SETUP_FWDADD(surface)
    UNITY_LIGHT_ATTENUATION(attenuation, i, surface.posWorld)
    float4 color = xrast_LightFragment(surface, AdditiveLight(IN_LIGHTDIR_FWDADD(i), attenuation), ZeroIndirect());
    UNITY_APPLY_FOG_COLOR(i.eyeVec.w, color, float4(0, 0, 0, 0));
    return OutputForward(color, surface.alpha);
}

float4 fragForwardAdd(VertexOutputForwardAdd input) : SV_Target { return fragForwardAddInternal(input); }

// No deferred pass is drawn, but users' files wrap its functions beside the forward ones.
#define VertexOutputDeferred VertexOutputForwardBase
#define vertDeferred vertForwardBase

void fragDeferred(VertexOutputDeferred input, out float4 diffuse : SV_Target0, out float4 specular : SV_Target1,
                  out float4 normal : SV_Target2, out float4 emission : SV_Target3)
{
    diffuse = specular = normal = emission = xrast_RefuseDeferred();
}

#endif
