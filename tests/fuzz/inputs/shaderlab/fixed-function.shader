Shader "Fuzz/Fixed" {
  Properties { [Toggle(A)] _T ("t", Range(0, 1)) = .5 _C ("c", Color) = (1,1,1) _M ("m", 2D) = "white" {} _S ("s", Cube) = "" }
  Category { Tags { "Queue" = "Geometry+1" } Fog { Mode Off } BindChannels { Bind "texcoord1", texcoord }
    SubShader { LOD 1 Blend 0 One [_T], Zero One BlendOp Max Offset -1, 1 ColorMask RGB Cull Off ZTest GEqual
      Stencil { Ref 1 Comp Equal PassBack Invert }
      Pass { Lighting On SeparateSpecular On ColorMaterial Emission Material { Diffuse [_C] Shininess 1 } AlphaTest Less [_T]
        SetTexture [_M] { constantColor (1,1,1,1) Matrix [_X] combine texture lerp(constant) one - primary DOUBLE, texture +- previous }
        SetTexture [_S] } } }
  Fallback "VertexLit", 1
}
