// The per-vertex lighting of a fixed-function pass with Lighting On. It works in view space and at half
// strength, which is why such shaders say DOUBLE.

struct xrast_VertexLight { float3 direction, color; };

xrast_VertexLight xrast_GetVertexLight(int index, float3 viewPosition)
{
    float3 toLight = unity_LightPosition[index].xyz - viewPosition * unity_LightPosition[index].w;
    float square = max(dot(toLight, toLight), 0.000001);
    bool outOfRange = unity_LightPosition[index].w != 0 && square > unity_LightAtten[index].w;
    xrast_VertexLight light;
    light.direction = toLight / sqrt(square);
    light.color = unity_LightColor[index].rgb * (outOfRange ? 0 : 0.5 / (1 + square * unity_LightAtten[index].z));
    float cosine = max(dot(unity_SpotDirection[index].xyz, light.direction), 0);
    if (unity_LightAtten[index].x > 0) // the cosine at the edge of a spot
        light.color *= saturate((cosine - unity_LightAtten[index].x) * unity_LightAtten[index].y);
    return light;
}

float3 xrast_ViewPosition(float4 position) { return mul(UNITY_MATRIX_MV, position).xyz; }
float3 xrast_ViewNormal(float3 normal) { return normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal)); }

float4 xrast_VertexColor(float4 position, float3 normal, float4 diffuse, float4 ambient, float4 emission)
{
    float3 viewPosition = xrast_ViewPosition(position), viewNormal = xrast_ViewNormal(normal);
    float3 color = emission.rgb + ambient.rgb * glstate_lightmodel_ambient.rgb;
    for (int i = 0; i < 8; i++)
    {
        xrast_VertexLight light = xrast_GetVertexLight(i, viewPosition);
        color += min(1, light.color * diffuse.rgb * max(0, dot(viewNormal, light.direction)));
    }
    return saturate(float4(color, diffuse.a));
}

float3 xrast_VertexHighlight(float4 position, float3 normal, float4 specular, float shininess)
{
    float3 viewPosition = xrast_ViewPosition(position), viewNormal = xrast_ViewNormal(normal);
    float3 color = 0;
    for (int i = 0; i < 8; i++)
    {
        xrast_VertexLight light = xrast_GetVertexLight(i, viewPosition);
        float3 halfway = normalize(light.direction - normalize(viewPosition));
        if (dot(viewNormal, light.direction) > 0)
            color += light.color * saturate(pow(max(0, dot(viewNormal, halfway)), 128 * shininess));
    }
    return saturate(color * specular.rgb);
}
