// A glow that is strongest where the surface turns away from the camera.
#include "UnityCG.cginc"

fixed4 _XRayColor;

struct Rim
{
    float4 position : SV_POSITION;
    float3 normal : TEXCOORD0;
    float3 toCamera : TEXCOORD1;
};

Rim PlaceRim(appdata_base vertex)
{
    Rim rim;
    rim.position = UnityObjectToClipPos(vertex.vertex);
    rim.normal = UnityObjectToWorldNormal(vertex.normal);
    rim.toCamera = WorldSpaceViewDir(vertex.vertex);
    return rim;
}

fixed4 ShadeRim(Rim rim) : SV_Target
{
    return _XRayColor * (1.15 - saturate(dot(normalize(rim.normal), normalize(rim.toCamera))));
}
