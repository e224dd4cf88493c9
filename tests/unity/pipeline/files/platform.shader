// Passes that read a camera's textures in the ways that Unity's manual and packages teach. Each should show the
// same under OpenGL and Direct3D. A material picks them with "passes".
Shader "platform"
{
    CGINCLUDE
    #include "UnityCG.cginc"
    sampler2D _MainTex, _GrabTexture, _CameraDepthTexture, _CameraNormalsTexture, _Drawn;
    float4 _MainTex_TexelSize;

    float4 AtScreen(float4 p : POSITION, out float4 at : TEXCOORD0) : SV_POSITION
    {
        float4 clip = UnityObjectToClipPos(p);
        at = ComputeScreenPos(clip);
        return clip;
    }

    float4 AtGrab(float4 p : POSITION, out float4 at : TEXCOORD0) : SV_POSITION
    {
        float4 clip = UnityObjectToClipPos(p);
        at = ComputeGrabScreenPos(clip);
        return clip;
    }

    // An image effect as the manual's page on platform differences has it.
    float4 AtTexel(float4 p : POSITION, float2 uv : TEXCOORD0, out float4 at : TEXCOORD0) : SV_POSITION
    {
        at = float4(uv, 0, 1);
    #if UNITY_UV_STARTS_AT_TOP
        if (_MainTex_TexelSize.y < 0) at.y = 1 - at.y;
    #endif
        return UnityObjectToClipPos(p);
    }

    // Clip space written by hand: with no thought of the platform, and with the macro.
    float4 Unaware(float4 p : POSITION, out float4 at : TEXCOORD0) : SV_POSITION
    {
        at = float4(p.xy, 0, 1);
        return float4(2 * p.xy - 1, 0.5, 1);
    }

    float4 Aware(float4 p : POSITION, out float4 at : TEXCOORD0) : SV_POSITION
    {
        float4 clip = Unaware(p, at);
    #if UNITY_UV_STARTS_AT_TOP
        at.y = 1 - at.y;
    #endif
        return clip;
    }

    float4 Source(float4 at : TEXCOORD0) : SV_Target { return tex2Dproj(_MainTex, at).gbra; }
    float4 Quarter(float4 at : TEXCOORD0) : SV_Target { return tex2Dproj(_MainTex, at) / 4; }
    float4 Grabbed(float4 at : TEXCOORD0) : SV_Target { return tex2Dproj(_GrabTexture, at).gbra; }
    float4 Drawn(float4 at : TEXCOORD0) : SV_Target { return tex2Dproj(_Drawn, at); }
    float4 DrawnQuarter(float4 at : TEXCOORD0) : SV_Target { return tex2Dproj(_Drawn, at) / 4; }
    float4 Normal(float4 at : TEXCOORD0) : SV_Target { return -tex2Dproj(_CameraNormalsTexture, at); }

    // Blue where the nearest surface is 2 away from a perspective camera.
    float4 TwoAway(float4 at : TEXCOORD0) : SV_Target
    {
        return float4(0, 0, abs(LinearEyeDepth(tex2Dproj(_CameraDepthTexture, at).r) - 2) < 0.001, 1);
    }

    float4 ByPixel(float4 pixel : SV_POSITION) : SV_Target
    {
        return float4(0, 0, Linear01Depth(tex2D(_CameraDepthTexture, pixel.xy / _ScreenParams.xy).r) < 0.99, 1);
    }
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Transparent" }
        ZTest Always
        ZWrite Off
        GrabPass { }
        Pass { Name "Grabbed" CGPROGRAM
            #pragma vertex AtGrab
            #pragma fragment Grabbed
            ENDCG }
        Pass { Name "GrabbedAtScreen" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment Grabbed
            ENDCG }
        Pass { Name "TwoAway" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment TwoAway
            ENDCG }
        Pass { Name "ByPixel" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment ByPixel
            ENDCG }
        Pass { Name "Normal" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment Normal
            ENDCG }
        Pass { Name "Drawn" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment Drawn
            ENDCG }
        Pass { Name "DrawnQuarter" CGPROGRAM
            #pragma vertex AtScreen
            #pragma fragment DrawnQuarter
            ENDCG }
        Pass { Name "Texel" CGPROGRAM
            #pragma vertex AtTexel
            #pragma fragment Source
            ENDCG }
        Pass { Name "Quarter" CGPROGRAM
            #pragma vertex AtTexel
            #pragma fragment Quarter
            ENDCG }
        Pass { Name "Unaware" CGPROGRAM
            #pragma vertex Unaware
            #pragma fragment Source
            ENDCG }
        Pass { Name "Aware" CGPROGRAM
            #pragma vertex Aware
            #pragma fragment Source
            ENDCG }
    }
}
