// The vertex and fragment stages of every surface shader. They follow the user's program and the XRAST_
// macros that surface/wrap.c writes about it. Variables are prefixed wherever they could hide a user's name.

#ifndef XRAST_VERTEX_FUNCTION
#define XRAST_VERTEX appdata_full
#endif

#define XRAST_DECLARE_CARRIED(type, name, index) type carried_##name : XRAST_CARRIED_##index##_;
#define XRAST_PACK_CARRIED(type, name, index) xrast_varyings.carried_##name = xrast_input.name;
#define XRAST_UNPACK_CARRIED(type, name, index) xrast_input.name = xrast_varyings.carried_##name;

struct xrast_Varyings {
    float4 clipPosition : SV_POSITION;
    float4 screenPosition : XRAST_SCREEN;
    float3 worldPosition : XRAST_WORLD;
    float3 worldNormal : XRAST_NORMAL;
    float3 worldTangent : XRAST_TANGENT;
    float3 worldBitangent : XRAST_BITANGENT;
    float3 reflected : XRAST_REFLECTED;
    UNITY_FOG_COORDS(0)
    XRAST_CARRIED(XRAST_DECLARE_CARRIED)
};

// What Input can ask for by name. Directions are float4, as people declare them with any length.
struct xrast_Pixel {
    float4 worldPos, worldNormal, worldRefl, viewDir, lightDir, screenPos;
    float3 internalSurfaceTtoW0, internalSurfaceTtoW1, internalSurfaceTtoW2;
    float facing;
};

xrast_Varyings xrast_SurfaceVertex(appdata_full xrast_mesh, XRAST_VERTEX xrast_own)
{
    XRAST_INPUT xrast_input = (XRAST_INPUT)0;
#if defined(XRAST_VERTEX_FILLS_INPUT)
    XRAST_VERTEX_FUNCTION(xrast_own, xrast_input);
    XRAST_KEEP_EDITS
#elif defined(XRAST_VERTEX_FUNCTION)
    XRAST_VERTEX_FUNCTION(xrast_own);
    XRAST_KEEP_EDITS
#endif
    XRAST_FROM_MESH

    xrast_Varyings xrast_varyings = (xrast_Varyings)0;
    XRAST_CARRIED(XRAST_PACK_CARRIED)
    float3 world = mul(unity_ObjectToWorld, xrast_mesh.vertex).xyz;
    float3 normal = UnityObjectToWorldNormal(xrast_mesh.normal);
    float3x3 basis = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(xrast_mesh.tangent.xyz), xrast_mesh.tangent.w);
#ifdef UNITY_PASS_SHADOWCASTER
    xrast_varyings.clipPosition = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(xrast_mesh.vertex.xyz, xrast_mesh.normal));
#else
    xrast_varyings.clipPosition = UnityObjectToClipPos(xrast_mesh.vertex);
#endif
    xrast_varyings.screenPosition = ComputeScreenPos(xrast_varyings.clipPosition);
    xrast_varyings.worldPosition = world;
    xrast_varyings.worldTangent = basis[0];
    xrast_varyings.worldBitangent = basis[1];
    xrast_varyings.worldNormal = normal;
    xrast_varyings.reflected = reflect(world - _WorldSpaceCameraPos, normal);
    UNITY_TRANSFER_FOG(xrast_varyings, xrast_varyings.clipPosition);
    return xrast_varyings;
}

float3x3 xrast_WorldToTangent(xrast_Varyings at) { return float3x3(at.worldTangent, at.worldBitangent, at.worldNormal); }
float3 xrast_ToEye(xrast_Varyings at) { return normalize(UnityWorldSpaceViewDir(at.worldPosition)); }

float3 xrast_ToLight(xrast_Varyings at)
{
#ifdef USING_DIRECTIONAL_LIGHT
    return _WorldSpaceLightPos0.xyz;
#else
    return normalize(UnityWorldSpaceLightDir(at.worldPosition));
#endif
}

xrast_Pixel xrast_DescribePixel(xrast_Varyings at, float facing)
{
    xrast_Pixel pixel = (xrast_Pixel)0;
    pixel.worldPos = float4(at.worldPosition, 1);
    pixel.lightDir.xyz = xrast_ToLight(at);
    pixel.screenPos = at.screenPosition;
    pixel.facing = facing;
#ifdef XRAST_WRITES_NORMAL
    // The normal is not known yet: WorldNormalVector and WorldReflectionVector finish the work.
    float3x3 toWorld = transpose(xrast_WorldToTangent(at));
    pixel.internalSurfaceTtoW0 = toWorld[0];
    pixel.internalSurfaceTtoW1 = toWorld[1];
    pixel.internalSurfaceTtoW2 = toWorld[2];
    pixel.viewDir.xyz = mul(xrast_WorldToTangent(at), xrast_ToEye(at));
    pixel.worldRefl.xyz = -xrast_ToEye(at);
#else
    pixel.viewDir.xyz = xrast_ToEye(at);
    pixel.worldNormal.xyz = at.worldNormal;
    pixel.worldRefl.xyz = at.reflected;
#endif
    return pixel;
}

XRAST_INPUT xrast_GatherInput(xrast_Varyings xrast_varyings, xrast_Pixel xrast_pixel)
{
    XRAST_INPUT xrast_input = (XRAST_INPUT)0;
    XRAST_CARRIED(XRAST_UNPACK_CARRIED)
    XRAST_FROM_PIXEL
    return xrast_input;
}

// Runs the surface function, and leaves the normal in world space.
XRAST_OUTPUT xrast_DescribeSurface(xrast_Varyings xrast_at, XRAST_INPUT xrast_input)
{
    XRAST_OUTPUT xrast_surface = (XRAST_OUTPUT)0;
#ifdef XRAST_HAS_OCCLUSION
    xrast_surface.Occlusion = 1;
#endif
#ifdef XRAST_WRITES_NORMAL
    xrast_surface.Normal.z = 1;
    XRAST_SURFACE_FUNCTION(xrast_input, xrast_surface);
    xrast_surface.Normal.xyz = normalize(mul(xrast_surface.Normal.xyz, xrast_WorldToTangent(xrast_at)));
#else
    xrast_surface.Normal.xyz = xrast_at.worldNormal;
    XRAST_SURFACE_FUNCTION(xrast_input, xrast_surface);
#endif
#ifdef XRAST_ALPHA_CUTOFF
    clip(xrast_surface.Alpha - XRAST_ALPHA_CUTOFF);
#endif
    return xrast_surface;
}

UnityGIInput xrast_DescribeLight(xrast_Varyings at)
{
#ifdef SHADOWS_SCREEN
    float attenuation = unitySampleShadow(at.screenPosition);
#else
    UNITY_LIGHT_ATTENUATION(attenuation, at, at.worldPosition)
#endif
    UnityGIInput arriving = (UnityGIInput)0;
    arriving.light.color = _LightColor0.rgb;
    arriving.light.dir = xrast_ToLight(at);
    arriving.worldPos = at.worldPosition;
    arriving.worldViewDir = xrast_ToEye(at);
    arriving.atten = attenuation;
    arriving.probeHDR[0] = arriving.probeHDR[1] = float4(1, 1, 0, 0);
    return arriving;
}

#if !defined(XRAST_LIGHTING_TAKES_VIEW)
#define XRAST_VIEW_ARGUMENT(arriving)
#elif defined(XRAST_HALF_AS_VIEW)
#define XRAST_VIEW_ARGUMENT(arriving) normalize(arriving.worldViewDir + arriving.light.dir),
#else
#define XRAST_VIEW_ARGUMENT(arriving) arriving.worldViewDir,
#endif

float4 xrast_LightSurface(inout XRAST_OUTPUT surface, UnityGIInput arriving)
{
#ifdef XRAST_LIGHTING_TAKES_GI
    UnityGI gi = (UnityGI)0;
    gi.light = arriving.light;
#if defined(XRAST_GI_FUNCTION) && defined(UNITY_PASS_FORWARDBASE)
    XRAST_GI_FUNCTION(surface, arriving, gi);
#else
    gi = UnityGI_Base(arriving, 1, surface.Normal);
#endif
    return XRAST_LIGHTING_FUNCTION(surface, XRAST_VIEW_ARGUMENT(arriving) gi);
#else
    float4 ambient = float4(UNITY_SHOULD_SAMPLE_SH ? surface.Albedo * xrast_Ambient(surface.Normal) : 0, 0);
    return ambient + XRAST_LIGHTING_FUNCTION(surface, arriving.light.dir, XRAST_VIEW_ARGUMENT(arriving) arriving.atten);
#endif
}

float4 xrast_SurfaceFragment(xrast_Varyings xrast_at, float xrast_facing : VFACE) : SV_Target
{
    XRAST_INPUT xrast_input = xrast_GatherInput(xrast_at, xrast_DescribePixel(xrast_at, xrast_facing));
    XRAST_OUTPUT xrast_surface = xrast_DescribeSurface(xrast_at, xrast_input);
#ifdef UNITY_PASS_SHADOWCASTER
    return 0;
#else
    float4 xrast_color = xrast_LightSurface(xrast_surface, xrast_DescribeLight(xrast_at));
#ifdef UNITY_PASS_FORWARDBASE
    xrast_color.rgb += xrast_surface.Emission;
#endif
#ifdef XRAST_FINAL_COLOR_FUNCTION
    XRAST_FINAL_COLOR_FUNCTION(xrast_input, xrast_surface, xrast_color);
#endif
#ifdef XRAST_APPLY_FOG
    UNITY_APPLY_FOG(xrast_at.fogCoord, xrast_color);
#endif
#ifndef XRAST_KEEP_ALPHA
    UNITY_OPAQUE_ALPHA(xrast_color.a);
#endif
    return xrast_color;
#endif
}
