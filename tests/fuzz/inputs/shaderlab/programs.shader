Shader "Fuzz/Programs" {
  CGINCLUDE
  #pragma multi_compile _ A B
  ENDCG
  SubShader { PackageRequirements { "com.unity.render-pipelines.universal": "1" } Pass { GLSLPROGRAM ENDGLSL } }
  SubShader { GrabPass { "_G" } UsePass "Fuzz/Programs/P" UsePass "Standard/META"
    Pass { Name "P" Tags { "LightMode" = "ForwardBase" } CGPROGRAM
      #pragma vertex v
      #pragma target 3.0
      #include "Assets/a.cginc"
      ENDCG }
    CGPROGRAM
    #pragma surface surf Lambert alpha:fade addshadow
    ENDCG }
  CustomEditor "E"
}
