// Two passes, red and then green, in a queue of its own.
Shader "twice"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+5" "Kind" = "Twice" }
        Pass { Name "First" Color (1, 0, 0, 1) }
        Pass { Name "Second" Color (0, 1, 0, 1) }
    }
}
