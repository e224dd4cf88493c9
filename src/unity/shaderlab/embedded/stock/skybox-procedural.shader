// Unity's default sky: sunlight scattered once in a thin atmosphere, by Sean O'Neil's method (GPU Gems 2, chapter 16)
// with the constants that Unity chose. Lengths are in radii of the planet.
Shader "Skybox/Procedural"
{
    Properties
    {
        [KeywordEnum(None, Simple, High Quality)] _SunDisk ("The sun's disc", Float) = 2
        _SunSize ("Its size", Float) = 0.04
        _SunSizeConvergence ("How sharply it ends", Float) = 5
        _AtmosphereThickness ("Thickness of the air", Float) = 1
        _SkyTint ("Tint", Color) = (0.5, 0.5, 0.5, 1)
        _GroundColor ("Ground", Color) = (0.369, 0.349, 0.341, 1)
        _Exposure ("Exposure", Float) = 1.3
    }
    SubShader
    {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma vertex Scatter
            #pragma fragment Paint
            #pragma multi_compile _SUNDISK_NONE _SUNDISK_SIMPLE _SUNDISK_HIGH_QUALITY
            float _SunSize, _SunSizeConvergence, _AtmosphereThickness, _Exposure;
            float3 _SkyTint, _GroundColor, _LightColor0;

            #define AIR 0.025       // Its height.
            #define THINNING 160    // Its density is exp(-THINNING * height).
            #define EYE 0.0001      // The eye's height.
            #define HAZE 0.001      // Mie scattering, which is the same for all colours.
            #define SUN 20          // Its brightness.
            #define TO_SUN _WorldSpaceLightPos0.xyz

            struct Sky
            {
                float4 position : SV_POSITION;
                float3 ray : TEXCOORD0, above : TEXCOORD1, below : TEXCOORD2, sun : TEXCOORD3;
            };

            // Rayleigh scattering goes with the inverse fourth power of the wavelength, which the tint shifts.
            float3 Rayleigh()
            {
            #ifdef UNITY_COLORSPACE_GAMMA
                float3 tint = _SkyTint;
            #else
                float3 tint = pow(_SkyTint, 1 / 2.2);
            #endif
                float3 wavelength = float3(0.65, 0.57, 0.475) + 0.3 * (0.5 - tint);
                return 0.0025 * pow(_AtmosphereThickness, 2.5) / pow(wavelength, 4);
            }

            // O'Neil's fit for the air on the way out to space, by the cosine from straight up.
            float AirToward(float cosine)
            {
                float x = 1 - cosine;
                return exp((((5.25 * x - 6.8) * x + 3.83) * x + 0.459) * x - 0.00287) / 4;
            }

            float3 LeftAfter(float air) { return exp(-4 * 3.14159265 * clamp(air, 0, 50) * (Rayleigh() + HAZE)); }
            float Density(float3 at) { return exp(THINNING * (1 - length(at))); }

            // The sunlight that the air along a rising ray turns toward the eye, from two points on it.
            float3 FromSky(float3 ray)
            {
                float stride = (sqrt(ray.y * ray.y + AIR * (2 + AIR)) - ray.y) / 2;
                float whole_way = exp(-THINNING * EYE) * AirToward(ray.y);
                float3 sum = 0;
                for (int i = 0; i < 2; i++)
                {
                    float3 at = float3(0, 1 + EYE, 0) + (i + 0.5) * stride * ray;
                    float3 up = normalize(at);
                    sum += Density(at) * LeftAfter(whole_way + Density(at) * (AirToward(dot(TO_SUN, up)) - AirToward(dot(ray, up))));
                }
                return sum * stride / AIR * SUN;
            }

            // The same for a falling ray, from one point, and the share of the ground's colour that gets through.
            float3 FromGround(float3 ray, out float3 through)
            {
                float reach = EYE / max(-ray.y, 0.001);
                float3 eye = float3(0, 1 + EYE, 0), ground = eye + reach * ray;
                float density = Density(eye + reach / 4 * ray), back = AirToward(dot(-ray, ground));
                through = LeftAfter(density * (AirToward(dot(TO_SUN, ground)) + back) - exp(-4 * EYE) * back);
                return through * density * reach / 2 / AIR * SUN;
            }

            Sky Scatter(float3 at : POSITION)
            {
            #ifdef UNITY_COLORSPACE_GAMMA
                float3 ground = _GroundColor * _GroundColor;
            #else
                float3 ground = _GroundColor;
            #endif
                float3 ray = normalize(at), through;
                float3 air = FromGround(ray, through) * (Rayleigh() + HAZE);
                if (ray.y >= 0)
                {
                    float3 light = FromSky(ray);
                    air = light * Rayleigh();
                    through = light * HAZE;
                }
                float toward_sun = dot(TO_SUN, ray);
                Sky sky = {UnityObjectToClipPos(at), ray, _Exposure * air * 0.75 * (1 + toward_sun * toward_sun),
                           _Exposure * (air + ground * through), through};
                return sky;
            }

            float3 SunDisc(float3 ray, float3 through)
            {
                float3 color = _LightColor0 / clamp(length(_LightColor0), 0.25, 1);
            #if defined(_SUNDISK_SIMPLE)
                float inside = 1 - smoothstep(0, _SunSize, distance(TO_SUN, ray));
                return 27 * color * saturate(8000 * through) * inside * inside;
            #elif defined(_SUNDISK_HIGH_QUALITY)
                // The Cornette-Shanks phase function, for g = 0.99, with its power set by the size.
                float cosine = pow(saturate(dot(TO_SUN, ray)), _SunSizeConvergence);
                float spread = max(pow(1.9801 - 1.98 * cosine, 10 * pow(_SunSize, 0.65)), 1e-4);
                return 15 * color * saturate(through) * 1.5 * (1 - 0.9801) / 2.9801 * (1 + cosine * cosine) / spread;
            #else
                return 0;
            #endif
            }

            float4 Paint(Sky sky) : SV_Target
            {
                float3 ray = normalize(sky.ray);
                float3 color = lerp(sky.above, sky.below, saturate(ray.y / -0.02)) + (ray.y > 0 ? SunDisc(ray, sky.sun) : 0);
            #ifdef UNITY_COLORSPACE_GAMMA
                color = sqrt(color);
            #endif
                return float4(color, 1);
            }
            ENDCG
        }
    }
}
