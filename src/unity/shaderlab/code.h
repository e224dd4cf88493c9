/* What the files that parse a shader and compile its passes share. */
#ifndef XR_UNITY_SHADERLAB_CODE_H
#define XR_UNITY_SHADERLAB_CODE_H

#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/library.h"

/* tags.c. Blocks are read from their "{" on. */

/* A repeated key replaces the earlier one. */
void xr_tags_read(xr_lab_lexer *lexer, xr_tags *tags);
void xr_requirements_read(xr_lab_lexer *lexer, struct xr_requirements *needs);

/* Sets its queue, its pipeline and its passes' light modes. Its tags may follow its passes, so this waits for
 * its end. */
void xr_subshader_apply_tags(xr_task *task, xr_subshader *subshader);

/* The LightMode that an unknown one most likely misspells, or NULL. */
const char *xr_light_mode_misspelt(const char *text);

/* commands.c, and fixed_function.c for passes that have no program. */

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
    bool fog_off;
    xr_fixed_value fog_color; /* Unless it is set, the scene's is used. */
} xr_fixed_function;

/* What a block has said so far. The blocks inside it start from a copy. */
typedef struct xr_lab_scope {
    xr_pass_state state;
    xr_fixed_function fixed;
    xr_tags tags;
} xr_lab_scope;

/* One of the commands that may stand in a Category, a SubShader and a Pass alike. Fails at anything else, and
 * may then suggest one of the block's own words, which end with NULL. */
void xr_lab_read_command(xr_lab_lexer *lexer, xr_lab_scope *scope, const char *block,
                         const char *const *own_words);

#define XR_FIXED_VERTEX "fixed_function_vertex"
#define XR_FIXED_FRAGMENT "fixed_function_fragment"

/* HLSL that defines those two entry points, to follow the includes that every CGPROGRAM gets. Either works
 * with a stage of the user's: they pass COLOR0, COLOR1 (specular) and a TEXCOORD for each texture stage. */
const char *xr_fixed_function_write(xr_task *task, const xr_pass *pass);

/* surface.c */

#define XR_SURFACE_VERTEX_ENTRY "xrast_SurfaceVertex"
#define XR_SURFACE_FRAGMENT_ENTRY "xrast_SurfaceFragment"

typedef enum xr_surface_blend {
    XR_SURFACE_OPAQUE,
    XR_SURFACE_FADE,
    XR_SURFACE_PREMULTIPLIED,
    XR_SURFACE_DECAL_ADD,
    XR_SURFACE_DECAL_BLEND,
} xr_surface_blend;

typedef struct xr_surface {
    xr_place place;
    xr_hlsl_word function, model;
    xr_hlsl_word vertex, final_color, alpha_test, tessellate; /* Each has no text unless it is given. */
    xr_surface_blend blend;
    bool standard; /* The model is Standard or StandardSpecular. */
    bool keep_alpha, add_shadow, no_ambient, no_fog, no_shadow, no_forward_add, half_as_view;
} xr_surface;

/* Reads a "#pragma surface", and keeps no pointer into it. */
const xr_surface *xr_surface_read(xr_task *task, const xr_hlsl_pragma *pragma);

/* Puts spans before and after the user's program, so that it has the two entry points above. The input's
 * defines must already say which pass this is: UNITY_PASS_FORWARDBASE and so on. */
void xr_surface_wrap(xr_task *task, const xr_surface *surface, xr_hlsl_input *input);

/* pragmas.c and compile.c */

#define XR_HDRP_REFUSAL "HDRP is not supported; xrast draws the built-in pipeline and URP"

#define XR_STAGE_MACROS "SHADER_STAGE_"

/* What a program is told about the graphics API. Under Direct3D these are tried in turn. In each of the
 * three, the built-in includes follow Direct3D's conventions. */
typedef enum xr_api_macros {
    XR_MACROS_DIRECT3D,    /* SHADER_API_D3D11, UNITY_REVERSED_Z and UNITY_UV_STARTS_AT_TOP */
    XR_MACROS_CONVENTIONS, /* SHADER_API_GLCORE, with the other two */
    XR_MACROS_UNTOLD,      /* SHADER_API_GLCORE alone */
    XR_MACROS_OPENGL,      /* The same, and it is true. */
} xr_api_macros;

/* A multi_compile or shader_feature line. A NULL name defines nothing. */
typedef struct xr_keyword_set {
    const char *const *names;
    size_t count;
} xr_keyword_set;

/* What a program's directives say. */
typedef struct xr_pragmas {
    xr_hlsl_word vertex, fragment; /* NULL text if it is not named */
    const char *target;            /* SHADER_TARGET */
    XR_LIST(xr_keyword_set) keyword_sets;
    xr_strings branch_keywords; /* of dynamic_branch, which are always defined, as 0 or 1 */
    xr_map keywords;            /* All of both kinds. */
    bool expects_main_light;    /* multi_compile_fwdbase */
    bool tests_stage;           /* The user's text names SHADER_STAGE_VERTEX or its like. */
    const xr_surface *surface;  /* NULL without #pragma surface */
    xr_hlsl_word unsupported;   /* The first thing that xrast leaves out, in words; or NULL text. */
    /* The only_renderers or exclude_renderers that rules the API out; or nowhere. */
    xr_place excludes_opengl, excludes_direct3d;
} xr_pragmas;

typedef struct xr_pass_code {
    xr_lab_block program;          /* Its place has no source in a fixed-function pass. */
    const xr_lab_blocks *includes; /* all those of the file */
    xr_fixed_function fixed;

    const xr_pragmas *pragmas[XR_MACROS_OPENGL + 1]; /* each NULL until it is read */
    xr_map programs;                                 /* by their definitions */
    xr_map origins;                                  /* of those, by their addresses */
} xr_pass_code;

typedef XR_LIST(xr_hlsl_span) xr_spans;
typedef XR_LIST(xrast_define) xr_defines;

/* Reads them when first asked. A fixed-function pass has only the keywords of fog. */
const xr_pragmas *xr_pass_pragmas_under(xr_task *task, const xr_pass *pass, xr_api_macros macros);

/* Those under OpenGL decide what a pass is and whether it can be drawn, so that the API changes neither. */
static inline const xr_pragmas *xr_pass_pragmas(xr_task *task, const xr_pass *pass)
{
    return xr_pass_pragmas_under(task, pass, XR_MACROS_OPENGL);
}

/* Adds the user's text: the include blocks of the program's language, then the program. */
void xr_pass_add_spans(xr_task *task, const xr_pass *pass, xr_spans *spans);

/* Adds what every program may test: the platform and Unity's version. */
void xr_add_platform_defines(xr_task *task, xr_defines *defines, xr_api_macros macros);

/* What one of a pass's programs was compiled from, apart from xrast's own text. */
typedef struct xr_program_origin {
    const xrast_program *program;
    const char *keywords; /* Those of the pass that are on, with a space after each. */
    xr_spans spans;       /* As xr_pass_add_spans gives them, and then each of the user's includes. */
} xr_program_origin;

const xr_program_origin *xr_pass_program_origin(const xr_pass *pass, const xrast_program *program);

#endif
