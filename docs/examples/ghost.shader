// Blue where something hides the object, and white where nothing does.
Shader "Ghost"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }
        Pass { Name "Hidden" ZTest Greater ZWrite Off Color (0.1, 0.7, 1, 1) }
        Pass { Name "Visible" Color (1, 1, 1, 1) }
    }
}
