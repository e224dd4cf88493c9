/* Writes the HLSL that does what a pass's fixed-function commands ask. Its lighting is in
 * stock/VertexLighting.hlsl. */
#include <float.h>

#include "unity/shaderlab/code.h"

typedef struct writer {
    xr_task *task;
    const xr_fixed_function *fixed;
    const xr_shader *shader;
    bool fogs; /* Fog needs both stages, so a pass that has one of the user's gets none from here. */
    xr_text uniforms, functions;
    xr_map declared;
} writer;

/* Declares it, once, and returns its name. */
static const char *uniform(writer *out, const char *type, const char *name)
{
    if (xr_map_add_name(out->task, &out->declared, name)) {
        xr_text_format(out->task, &out->uniforms, "%s %s;\n", type, name);
    }
    return name;
}

/* A property is declared with its own type, whichever way it is used. */
static const char *property_uniform(writer *out, const char *name, bool is_used_as_number)
{
    const xr_property *property = xr_shader_property(out->shader, name);
    const bool is_number = property ? property->type == XR_PROPERTY_FLOAT : is_used_as_number;
    return uniform(out, is_number ? "float" : "float4", name);
}

/* An expression of `count` components, 1 or 4. A literal is written with enough digits to read back as the
 * same float. */
static const char *value_text(writer *out, const xr_fixed_value *value, size_t count)
{
    if (value->property) {
        return property_uniform(out, value->property, count == 1);
    }
    xr_text text = {0};
    xr_text_add(out->task, &text, count == 1 ? "float(" : "float4(");
    for (size_t i = 0; i < count; i++) {
        if (value->component_properties[i]) {
            xr_text_format(out->task, &text, "%s.x",
                           property_uniform(out, value->component_properties[i], true));
        } else {
            xr_text_add_number(out->task, &text, value->value[i], FLT_DECIMAL_DIG);
        }
        xr_text_add(out->task, &text, i + 1 < count ? ", " : ")");
    }
    return text.items;
}

/* ColorMaterial puts the vertex colour in the place of some of the Material's colours. */
static const char *color_text(writer *out, const xr_fixed_value *value, xr_color_material replaced_under)
{
    const bool is_replaced =
        replaced_under != XR_COLOR_MATERIAL_NONE && replaced_under == out->fixed->color_material;
    return is_replaced ? "color" : value_text(out, value, 4);
}

static bool is_cube(const writer *out, const xr_texture_stage *stage)
{
    const xr_property *property = xr_shader_property(out->shader, stage->texture);
    return property && property->type == XR_PROPERTY_TEXTURE_CUBE;
}

/* Adds text that counts only in the variants for a scene with fog. */
static void write_for_fog(writer *out, const char *text)
{
    if (out->fogs) {
        xr_text_format(out->task, &out->functions, "\n#ifdef XRAST_FOG\n%s\n#endif\n", text);
    }
}

/* The members that the stages hand over, as parameters. `direction` is "out" or "in". */
static void write_varyings(writer *out, const char *direction)
{
    const xr_fixed_function *fixed = out->fixed;
    xr_text_format(out->task, &out->functions, "%s float4 primary : COLOR0", direction);
    if (fixed->lighting && fixed->separate_specular) {
        xr_text_format(out->task, &out->functions, ", %s float3 highlight : COLOR1", direction);
    }
    for (size_t i = 0; i < fixed->stage_count; i++) {
        if (fixed->stages[i]->samples) {
            xr_text_format(out->task, &out->functions, ", %s float%d uv%zu : TEXCOORD%zu", direction,
                           is_cube(out, fixed->stages[i]) ? 3 : 2, i, i);
        }
    }
    write_for_fog(out, xr_format(out->task, ", %s float unfogged : FOG", direction));
}

/* With SeparateSpecular the highlight travels apart from the lit colour, and is added after the textures,
 * so that they do not darken it. Without that command there is no highlight. */
static void write_lighting(writer *out)
{
    const xr_fixed_function *fixed = out->fixed;
    const char *diffuse = color_text(out, &fixed->diffuse, XR_COLOR_MATERIAL_AMBIENT_AND_DIFFUSE);
    const char *ambient = color_text(out, &fixed->ambient, XR_COLOR_MATERIAL_AMBIENT_AND_DIFFUSE);
    const char *emission = color_text(out, &fixed->emission, XR_COLOR_MATERIAL_EMISSION);
    xr_text_format(out->task, &out->functions, "primary = xrast_VertexColor(position, normal, %s, %s, %s);\n",
                   diffuse, ambient, emission);
    if (fixed->separate_specular) {
        const char *specular = value_text(out, &fixed->specular, 4);
        const char *shininess = value_text(out, &fixed->shininess, 1);
        xr_text_format(out->task, &out->functions,
                       "highlight = xrast_VertexHighlight(position, normal, %s, %s);\n", specular, shininess);
    }
}

/* A cube map takes three coordinates, and has no tiling. */
static void write_coordinates(writer *out, size_t index)
{
    const xr_texture_stage *stage = out->fixed->stages[index];
    const char *uv = out->fixed->uses_second_uv[index] ? "second" : "first";
    if (stage->matrix) {
        uv = xr_format(out->task, "mul(%s, %s)", uniform(out, "float4x4", stage->matrix), uv);
    }
    if (is_cube(out, stage)) {
        xr_text_format(out->task, &out->functions, "uv%zu = %s.xyz;\n", index, uv);
    } else {
        const char *tiling = uniform(out, "float4", xr_format(out->task, "%s_ST", stage->texture));
        xr_text_format(out->task, &out->functions, "uv%zu = %s.xy * %s.xy + %s.zw;\n", index, uv, tiling,
                       tiling);
    }
}

/* The primary colour is the lit one under Lighting On. Otherwise it is the pass's Color, or failing that
 * the vertex's own. */
static void write_vertex(writer *out)
{
    const xr_fixed_function *fixed = out->fixed;
    xr_text_add(out->task, &out->functions,
                "float4 " XR_FIXED_VERTEX "(float4 position : POSITION, float3 normal : NORMAL, "
                "float4 color : COLOR, float4 first : TEXCOORD0, float4 second : TEXCOORD1, ");
    write_varyings(out, "out");
    xr_text_add(out->task, &out->functions, ") : SV_POSITION {\n");
    if (fixed->lighting) {
        write_lighting(out);
    } else {
        xr_text_format(out->task, &out->functions, "primary = saturate(%s);\n",
                       fixed->color.is_set ? value_text(out, &fixed->color, 4) : "color");
    }
    for (size_t i = 0; i < fixed->stage_count; i++) {
        if (fixed->stages[i]->samples) {
            write_coordinates(out, i);
        }
    }
    /* As in the code that Unity generates, fog goes by each vertex's distance from the eye, not by its depth.
     */
    write_for_fog(out, "UNITY_CALC_FOG_FACTOR_RAW(length(mul(UNITY_MATRIX_MV, position).xyz));\n"
                       "unfogged = saturate(unityFogFactor);");
    xr_text_add(out->task, &out->functions, "return UnityObjectToClipPos(position);\n}\n");
}

/* Each SetTexture combines its texel with the result of the one before, which at first is the lit colour. */
static void write_stage(writer *out, size_t index)
{
    const xr_texture_stage *stage = out->fixed->stages[index];
    if (stage->samples) {
        const bool cube = is_cube(out, stage);
        xr_text_format(out->task, &out->functions, "texel = tex%s(%s, uv%zu);\n", cube ? "CUBE" : "2D",
                       uniform(out, cube ? "samplerCUBE" : "sampler2D", stage->texture), index);
    }
    xr_text_format(out->task, &out->functions, "constant = %s;\nprevious = float4(%s.rgb, %s.a);\n",
                   value_text(out, &stage->constant, 4), stage->color,
                   stage->alpha ? stage->alpha : stage->color);
}

/* The order is that of the old hardware: the texture stages, the highlight, and then the alpha test and
 * fog. */
static void write_fragment(writer *out)
{
    const xr_fixed_function *fixed = out->fixed;
    xr_text_add(out->task, &out->functions, "float4 " XR_FIXED_FRAGMENT "(");
    write_varyings(out, "in");
    xr_text_add(out->task, &out->functions,
                ") : SV_Target {\nfloat4 texel = 0, constant = 0, previous = primary;\n");
    for (size_t i = 0; i < fixed->stage_count; i++) {
        write_stage(out, i);
    }
    if (fixed->lighting && fixed->separate_specular) {
        xr_text_add(out->task, &out->functions, "previous.rgb += highlight;\n");
    }
    if (fixed->alpha_comparison) {
        xr_text_format(out->task, &out->functions, "if (!(previous.a %s %s.x)) discard;\n",
                       fixed->alpha_comparison, value_text(out, &fixed->alpha_cutoff, 1));
    }
    const char *fog =
        out->fogs && fixed->fog_color.is_set ? value_text(out, &fixed->fog_color, 4) : "unity_FogColor";
    write_for_fog(out, xr_format(out->task, "UNITY_FOG_LERP_COLOR(previous, (float4)%s, unfogged);", fog));
    xr_text_add(out->task, &out->functions, "return previous;\n}\n");
}

const char *xr_fixed_function_write(xr_task *task, const xr_pass *pass)
{
    const xr_fixed_function *fixed = &pass->code->fixed;
    writer out = {task, fixed, pass->shader, .fogs = pass->kind == XR_PASS_FIXED_FUNCTION};
    /* Old files write Fog { Color [unity_FogColor] }, which the includes have declared already. */
    xr_map_add_name(task, &out.declared, "unity_FogColor");
    xr_text_add(task, &out.uniforms, out.fogs ? "#include \"xrast/Fog.hlsl\"\n" : "");
    xr_text_add(task, &out.uniforms, fixed->lighting ? "#include \"stock/VertexLighting.hlsl\"\n" : "");
    write_vertex(&out);
    write_fragment(&out);
    xr_text_add(task, &out.uniforms, out.functions.items);
    return out.uniforms.items;
}
