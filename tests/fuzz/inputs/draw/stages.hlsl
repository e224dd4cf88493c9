struct S{float4 p:SV_POSITION;noperspective float2 a:TEXCOORD0;nointerpolation int b:B;};
S vert(float4 p:POSITION,float2 u:TEXCOORD0,uint i:SV_VertexID){S s={p*(1+u.x),u,i};s.p.z=u.y-1.5;return s;}
float4 frag(S s,float f:VFACE,out float d:SV_Depth):COLOR{d=s.p.z*.5;return float4(s.a,ddx(s.a.x)+fwidth(s.a.y),f*s.b);}
