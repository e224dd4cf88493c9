float4 vert(float4 p:POSITION):SV_POSITION{return p;}
float f(inout int n){for(;;){if(++n>5)return n;if(n==2)continue;n++;}}
float4 frag(float4 p:VPOS):SV_Target{int n=p.x;float s=0;
do{s+=f(n);}while(n<7);
for(int i=0;i<3;i++){while(s>p.y){s*=.5;if(s<1)break;}}
return s/9;}
