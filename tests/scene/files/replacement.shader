// Shows _Tint on what is tagged "Tinted", and yellow on what is tagged "Twice".
Shader "replacement"
{
    Properties { _Tint ("Never used", Color) = (1, 1, 1, 1) }
    SubShader
    {
        Tags { "Kind" = "Tinted" "Queue" = "Overlay" }
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Tint
            float4 _Tint;
            float4 Place(float4 position : POSITION) : SV_Position { return UnityObjectToClipPos(position); }
            float4 Tint() : SV_Target { return _Tint; }
            ENDCG
        }
    }
    SubShader
    {
        Tags { "Kind" = "Twice" }
        Pass { Color (1, 1, 0, 1) }
    }
}
