// Marks the part of the mirror that is seen, and then empties the depth buffer there.
Shader "Lessons/Mirror"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Name "Mark"
            Stencil { Ref 1 Pass Replace }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }

        Pass
        {
            Name "Empty"
            Stencil { Ref 1 Comp Equal }

            CGPROGRAM
            #pragma vertex PlaceFar
            #pragma fragment Flat
            #include "../lesson.cginc"

            Surface PlaceFar(appdata_base vertex)
            {
                Surface output = Place(vertex);
            #if UNITY_REVERSED_Z
                output.position.z = 0;
            #else
                output.position.z = output.position.w;
            #endif
                return output;
            }
            ENDCG
        }
    }
}
