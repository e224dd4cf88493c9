/* Passes with no program: the commands of the old fixed-function pipeline, and HLSL that does the same. */
#ifndef XR_UNITY_SHADERLAB_FIXED_FUNCTION_FIXED_FUNCTION_H
#define XR_UNITY_SHADERLAB_FIXED_FUNCTION_FIXED_FUNCTION_H

#include "unity/shaderlab/bounds.h"
#include "unity/shaderlab/shader.h"
#include "unity/shaderlab/state/commands.h"

/* A colour, or in value[0] a number. All zeros is black. */
typedef struct xr_fixed_value {
    bool is_set;
    const char *property; /* NULL for a literal */
    float value[4];
    const char *component_properties[4]; /* as in (1, 1, 1, [_Alpha]) */
} xr_fixed_value;

typedef struct xr_texture_stage {
    const char *texture;
    const char *matrix; /* The property that transforms its coordinates, or NULL. */
    xr_fixed_value constant;
    /* HLSL over the float4 variables texel, primary, constant and previous. `alpha` may be NULL. */
    const char *color, *alpha;
    bool samples;
} xr_texture_stage;

typedef enum xr_color_material {
    XR_COLOR_MATERIAL_NONE,
    XR_COLOR_MATERIAL_AMBIENT_AND_DIFFUSE,
    XR_COLOR_MATERIAL_EMISSION,
} xr_color_material;

typedef struct xr_fixed_function {
    bool lighting, separate_specular;
    xr_color_material color_material; /* What the vertex colour replaces. */
    xr_fixed_value color, diffuse, ambient, specular, emission, shininess;
    const char *alpha_comparison; /* An HLSL operator; NULL for no test. */
    xr_fixed_value alpha_cutoff;
    const xr_texture_stage *stages[XR_MAX_TEXTURE_STAGES];
    size_t stage_count;
    bool stages_inherited;                      /* The first SetTexture of this scope starts afresh. */
    bool uses_second_uv[XR_MAX_TEXTURE_STAGES]; /* by BindChannels */
} xr_fixed_function;

/* Returns false, having read nothing, if the token starts no such command. */
bool xr_fixed_function_read_command(xr_lab_lexer *lexer, xr_fixed_function *fixed);
void xr_fixed_function_list_commands(xr_task *task, xr_words *words);

#define XR_FIXED_VERTEX "fixed_function_vertex"
#define XR_FIXED_FRAGMENT "fixed_function_fragment"

/* HLSL that defines those two entry points, to follow the includes that every CGPROGRAM gets. Either works
 * with a stage of the user's: they pass COLOR0, COLOR1 (specular) and a TEXCOORD for each texture stage. */
const char *xr_fixed_function_write(xr_task *task, const xr_fixed_function *fixed, const xr_shader *shader);

#endif
