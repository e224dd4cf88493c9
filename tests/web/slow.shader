// Takes minutes for a frame.
Shader "Slow"
{
    SubShader
    {
        Pass
        {
            ZTest Always

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Churn

            float4 Place(float4 vertex : POSITION) : SV_POSITION
            {
                return UnityObjectToClipPos(vertex);
            }

            float4 Churn(float4 position : SV_POSITION) : SV_Target
            {
                float x = position.x;
                for (int i = 0; i < 30000 + position.y; i++) x = sin(x) + i;
                return x;
            }
            ENDCG
        }
    }
}
