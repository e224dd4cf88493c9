// Shows the UV set that _Set names, from 0 to 7, as its colour.
Shader "uvs"
{
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            int _Set;

            void Place(float4 position : POSITION, float4 sets[8] : TEXCOORD0, out float4 clip : SV_Position,
                       out float4 chosen : TEXCOORD0)
            {
                clip = UnityObjectToClipPos(position);
                chosen = sets[_Set];
            }

            float4 Paint(float4 chosen : TEXCOORD0) : SV_Target { return chosen; }
            ENDCG
        }
    }
}
