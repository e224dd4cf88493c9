typedef vector<half,3> T;cbuffer B:register(b0){matrix<float,2,2> m;unsigned int n<int a=1;>;}
static const int N=2*1+1;struct S{T a[N];struct{bool b;}c;};S u[2];
StructuredBuffer<S> sb;SamplerState s{A=B;};float f(in float a,out int b);
float f(float a,out int b){static int c=1;b=c++;return a;}
float4 vert(uniform float k):POSITION{int b;float a[][2]={{1,2},3,4};return f(a[n][1]*k,b)+u[1].a[b].xyzz+m._m01_m10.x;}
