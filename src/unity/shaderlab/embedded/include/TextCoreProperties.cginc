// The material of text drawn from a distance field.
#ifndef XRAST_TEXT_PROPERTIES_INCLUDED
#define XRAST_TEXT_PROPERTIES_INCLUDED

// The atlas, the face and its outline
sampler2D _MainTex, _FaceTex, _OutlineTex;
float _TextureWidth, _TextureHeight, _GradientScale, _Sharpness, _PerspectiveFilter, _ScaleX, _ScaleY;
float _ScaleRatioA, _ScaleRatioB, _ScaleRatioC, _WeightNormal, _WeightBold, _VertexOffsetX, _VertexOffsetY, _ShaderFlags;
float4 _FaceColor, _OutlineColor;
float _FaceDilate, _FaceUVSpeedX, _FaceUVSpeedY, _OutlineWidth, _OutlineSoftness, _OutlineUVSpeedX, _OutlineUVSpeedY;

// Relief and its lighting
sampler2D _BumpMap;
samplerCUBE _Cube;
float _Bevel, _BevelOffset, _BevelWidth, _BevelClamp, _BevelRoundness, _BumpFace, _BumpOutline;
float _LightAngle, _Ambient, _Diffuse, _Reflectivity, _SpecularPower;
float4 _SpecularColor, _ReflectFaceColor, _ReflectOutlineColor;
float3 _EnvMatrixRotation;
float4x4 _EnvMatrix;

// The shadow, the glow and the mask
float4 _UnderlayColor, _GlowColor, _MaskCoord, _ClipRect;
float _UnderlayOffsetX, _UnderlayOffsetY, _UnderlayDilate, _UnderlaySoftness;
float _GlowOffset, _GlowInner, _GlowOuter, _GlowPower, _MaskID, _MaskSoftnessX, _MaskSoftnessY;
sampler2D _MaskTex;

#endif
