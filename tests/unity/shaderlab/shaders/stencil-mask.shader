Shader "Stencils/Mask_1"
{
	Properties { [IntRange] _StencilID ("Stencil ID", Range(0, 255)) = 1 }
	SubShader 
	{
		Tags { "RenderType"="Opaque" "Queue"="Geometry-100"}
		Pass { Blend Zero One ZWrite Off Stencil { Ref[_StencilID] Comp always Pass replace } }
	}
}
