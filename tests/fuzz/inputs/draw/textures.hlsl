sampler2D a;samplerCUBE b;sampler3D c;Texture2D d;Texture2DArray e;SamplerState s_point_clamp;
float4 vert(float4 p:POSITION):SV_POSITION{return p;}
float4 frag(float4 p:VPOS):SV_Target{p/=3;float w,h;d.GetDimensions(w,h);
return(tex2D(a,p.xy)+tex2Dlod(a,p)+texCUBE(b,p.xyz-.4)+tex3D(c,p.yzx)+d.Load(int3(p.xy,0))+e.Sample(s_point_clamp,p.xyy))/w;}
