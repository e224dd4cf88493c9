// One surface twice. With _Other set, the second pass rounds its position differently.
Shader "Two programs"
{
    CGINCLUDE
    #pragma vertex vert
    #pragma fragment frag
    #include "UnityCG.cginc"
    float _Other;
    ENDCG

    SubShader
    {
        Pass
        {
            CGPROGRAM
            float4 vert(float4 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
            float4 frag() : SV_Target { return float4(1, 0, 0, 1); }
            ENDCG
        }
        Pass
        {
            ZTest Equal
            ZWrite Off
            CGPROGRAM
            float4 vert(float4 position : POSITION) : SV_POSITION
            {
                float4 clip = UnityObjectToClipPos(position);
                clip.z += _Other * 2.4e-7;
                return clip;
            }
            float4 frag() : SV_Target { return float4(0, 1, 0, 1); }
            ENDCG
        }
    }
}
