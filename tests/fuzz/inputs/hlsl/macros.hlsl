#define A(x,y) x##y
#define B(...) float4(__VA_ARGS__)
#define C(x) #x
#define D D+A(1,) \
 +__LINE__
#if defined(A)&&(1<<2)>3?!Z:~0
#undef Z
#elif 1/0
#error no
#else
#endif
#pragma rewrite_call mul M g
float g(float a){return a;}static float D_;
float4 vert():POSITION{A(flo,at) a=mul(M,2);/*c*/return B(a,A(1,.5),0,1);}//d
