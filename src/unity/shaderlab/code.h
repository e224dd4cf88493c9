/* What a pass runs, before it is compiled. */
#ifndef XR_UNITY_SHADERLAB_CODE_H
#define XR_UNITY_SHADERLAB_CODE_H

#include "hlsl/compile.h"
#include "unity/shaderlab/fixed_function/fixed_function.h"
#include "unity/shaderlab/surface/surface.h"

#define XR_HDRP_REFUSAL "HDRP is not supported; xrast draws the built-in pipeline and URP"

#define XR_STAGE_MACROS "SHADER_STAGE_"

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
} xr_pragmas;

typedef struct xr_pass_code {
    xr_lab_block program;          /* Its place has no source in a fixed-function pass. */
    const xr_lab_blocks *includes; /* all those of the file */
    xr_fixed_function fixed;

    const xr_pragmas *pragmas; /* NULL until they are read */
    xr_map programs;           /* by their definitions */
} xr_pass_code;

typedef XR_LIST(xr_hlsl_span) xr_spans;
typedef XR_LIST(xrast_define) xr_defines;

/* Reads them when first asked. A fixed-function pass has none. */
const xr_pragmas *xr_pass_pragmas(xr_task *task, const xr_pass *pass);

/* Adds the user's text: the include blocks of the program's language, then the program. */
void xr_pass_add_spans(xr_task *task, const xr_pass *pass, xr_spans *spans);

/* Adds what every program may test: the platform and Unity's version. */
void xr_add_platform_defines(xr_task *task, xr_defines *defines);

/* All that is defined for a variant of the pass. */
xr_defines xr_variant_defines(xr_task *task, const xr_pass *pass, const xr_variant *variant);

#endif
