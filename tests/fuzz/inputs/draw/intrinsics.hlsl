float4 u;
float4 vert(float4 p:POSITION):SV_POSITION{return p;}
float4 frag(float4 p:VPOS):SV_Target{float s,c;sincos(p.x,s,c);float3 n=normalize(cross(p.xyz,u.xyz));
n=lerp(reflect(n,u.wzy),pow(abs(n),p.y),smoothstep(0,2,s));
return frac(float4(n,atan2(s,c)+exp(c)*log(p.y)+fmod(p.x,.3)+countbits(asuint(s))+min(sqrt(c),round(s))));}
