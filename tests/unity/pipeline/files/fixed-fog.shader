// White passes of fixed-function commands, each with other fog. The last two inherit "Mode Off".
Shader "fixed-fog"
{
    Properties { _Haze ("Haze", Color) = (0, 0, 1, 1) }
    SubShader
    {
        Color (1, 1, 1, 1)
        Pass { Name "Plain" }
        Pass { Name "Black" Fog { Color (0, 0, 0, 0) } }
        Pass { Name "Blue" Fog { Density 0.5 Color [_Haze] Range 0, 1 } }
        Pass { Name "Engine" Fog { Color [unity_FogColor] } }
        Pass { Name "Program" CGPROGRAM
            #pragma vertex Place
            #pragma multi_compile_fog
            float4 Place(float4 p : POSITION, out float4 color : COLOR0) : SV_POSITION
            {
                color = 1;
                return UnityObjectToClipPos(p);
            }
            ENDCG }
        Fog { Mode Off }
        Pass { Name "Off" }
        Pass { Name "Global" Fog { Mode Global } }
    }
}
