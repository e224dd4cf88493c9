/* What a pass runs, before it is compiled. */
#ifndef XR_UNITY_SHADERLAB_CODE_H
#define XR_UNITY_SHADERLAB_CODE_H

#include "hlsl/compile.h"
#include "unity/shaderlab/fixed_function/fixed_function.h"
#include "unity/shaderlab/surface/surface.h"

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
typedef XR_LIST(const char *) xr_keyword_set;

/* What a program's directives say. */
typedef struct xr_pragmas {
    xr_hlsl_word vertex, fragment; /* NULL text if it is not named */
    const char *target;            /* SHADER_TARGET */
    XR_LIST(xr_keyword_set) keyword_sets;
    XR_LIST(const char *) branch_keywords; /* of dynamic_branch, which are always defined, as 0 or 1 */
    bool expects_main_light;               /* multi_compile_fwdbase */
    bool tests_stage;                      /* The user's text names SHADER_STAGE_VERTEX or its like. */
    const xr_surface *surface;             /* NULL without #pragma surface */
    xr_hlsl_word unsupported; /* The first thing that xrast leaves out, in words; or NULL text. */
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

/* Reads them when first asked. A fixed-function pass has none. */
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

/* All that is defined for a variant of the pass. */
xr_defines xr_variant_defines(xr_task *task, const xr_pass *pass, const xr_variant *variant,
                              xr_api_macros macros);

#endif
