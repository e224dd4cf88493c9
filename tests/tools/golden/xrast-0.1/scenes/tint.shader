Shader "Tint" { SubShader { Pass { Color (0.2, 0.8, 0.4, 1) } } }
