struct S{float2 a[2];int b;float g(){return a[b].x;}void h(int c){b=c;}};float4x4 m;float u[3];
float4 vert(float4 p:POSITION):SV_POSITION{return p;}
void f(out float2 a,float b=2){a=b;}
float4 frag(float4 p:VPOS):SV_Target{S s=(S)1;int i=p.x;f(s.a[i%2]);s.h(p.y);float2x2 r=(float2x2)m;r[i][1]=u[i];
return float4(mul(r,s.a[1]),s.g(),determinant(r))/99;}
