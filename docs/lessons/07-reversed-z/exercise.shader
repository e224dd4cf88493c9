// A sky that is drawn last, on the far plane, so that it is shaded only where nothing else is.
Shader "Lessons/Sky"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+400" }

        Pass
        {
            ZTest LEqual
            ZWrite Off

            CGPROGRAM
            #pragma vertex PlaceFar
            #pragma fragment Flat
            #include "../lesson.cginc"

            Surface PlaceFar(appdata_base vertex)
            {
                Surface output = Place(vertex);
                output.position.z = output.position.w;
                return output;
            }
            ENDCG
        }
    }
}
