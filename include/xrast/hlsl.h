/* Compiles HLSL text to a program. docs/shaders.md describes the language. */
#ifndef XRAST_HLSL_H
#define XRAST_HLSL_H

#include <xrast/program.h>

XRAST_BEGIN_DECLS

/* As "#define name value". A NULL value means 1. */
typedef struct xrast_define {
    const char *name, *value;
} xrast_define;

typedef struct xrast_hlsl_desc {
    const char *source; /* 0-terminated */
    const char *name;   /* The path that diagnostics give. #include looks beside it first. */
    /* The entry functions. NULL takes the name from "#pragma vertex" or "#pragma fragment". */
    const char *vertex, *fragment;
    const xrast_define *defines;
    size_t define_count;
    const char *const *include_folders;
    size_t include_folder_count;
} xrast_hlsl_desc;

/* No source, named "shader.hlsl". */
XRAST_API xrast_hlsl_desc xrast_hlsl_desc_default(void);

/* Nothing of the description is kept. Release the result with xrast_program_destroy. */
XRAST_API xrast_program *xrast_hlsl_compile(const xrast_hlsl_desc *desc, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
