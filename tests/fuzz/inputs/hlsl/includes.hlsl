#include "U"
#include <a>
#pragma vertex vert
S vert(){S s=(S)0;s.a=f(1)+u;return s;}
float4 frag(S s):COLOR{s.a.x=N;return f(s.a.xy);}
#pragma once
#define N 2
struct S{float4 a:SV_POSITION;int b:B;};float u;
float f(int a){__note("a","b");return a;}float f(float2 a,int b=1){return a.y;}
void h(){__unsupported("h");}
