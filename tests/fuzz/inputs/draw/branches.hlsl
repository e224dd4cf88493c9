float4 vert(float4 p:POSITION):SV_POSITION{return p;}
float4 frag(float4 p:VPOS):SV_Target{uint n=p.x;float3 c=0;
switch(n){case 0:c.x=1;case 1:c.y=.5;break;default:c=p.yxy/4;}
if(n&1){c.zx+=.1;}else if(p.y>2)discard;
clip(c-.0);return float4(n>1?c:1-c,n%3u<<1);}
