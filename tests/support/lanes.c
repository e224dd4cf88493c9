#include "support/lanes.h"

#include "base/text.h"

xr_value lane_operand(xr_builder *builder, const char *name)
{
    xr_sample_request request = {.choice = XR_LEVEL_EXPLICIT, .level = xr_constant(builder, 0)};
    request.texture = xr_declare_texture(builder, name, XRAST_UNIFORM_TEXTURE_2D, XR_NOWHERE);
    for (int axis = 0; axis < 2; axis++) {
        const xr_value size = xr_texture_size(builder, request.texture, (xr_texture_measure)axis);
        const xr_value centre = xr_input(builder, XR_FRAGMENT_X + (uint32_t)axis);
        request.coordinates[axis] = xr_emit2(builder, XR_OP_DIV, centre, size);
    }
    xr_value color[4];
    xr_sample(builder, &request, color);
    return color[0];
}

void set_texels(const canvas *on, const char *name, xrast_texel_format format, const void *texels)
{
    const xrast_texture_desc desc = {on->width, on->height, 1, format, false, texels};
    xrast_bindings_set_texture(on->bindings, name, rig_texture(on->task, &desc),
                               (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_CLAMP});
}

void set_operands(const canvas *on, const char *name, const void *words)
{
    set_texels(on, name, XRAST_TEXEL_FLOAT, words);
}

uint32_t lane_result(const canvas *on, size_t lane)
{
    return pixel_word(on->target, (int32_t)lane % on->width, (int32_t)lane / on->width);
}

void use_expression(canvas *on, const char *expression)
{
    use_hlsl(on, xr_format(on->task,
                           PLAIN_VERTEX "sampler2D xs, ys, picture;\n"
                                        "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                                        "    float4 at = float4(p.xy / float2(%d, %d), 0, 0);\n"
                                        "    float x = tex2Dlod(xs, at).r, y = tex2Dlod(ys, at).r;\n"
                                        "    uint bits = asuint(%s);\n"
                                        "    return (bits >> uint4(0, 8, 16, 24) & 255) / 255.0;\n"
                                        "}\n",
                           on->width, on->height, expression));
}
