/* A pair of vertex and fragment shaders, and the values that it reads. shader.h makes a program from C
 * functions, and hlsl.h from text. Each call here fails, and does no harm, if it is given a NULL program or
 * NULL bindings. */
#ifndef XRAST_PROGRAM_H
#define XRAST_PROGRAM_H

#include <xrast/mesh.h>
#include <xrast/texture.h>

XRAST_BEGIN_DECLS

typedef enum xrast_uniform_kind {
    XRAST_UNIFORM_NUMBERS, /* Set as floats, whatever the shader's type; a matrix row by row. */
    XRAST_UNIFORM_TEXTURE_2D,
    XRAST_UNIFORM_TEXTURE_2D_ARRAY,
    XRAST_UNIFORM_TEXTURE_3D,
    XRAST_UNIFORM_TEXTURE_CUBE,
} xrast_uniform_kind;

typedef struct xrast_uniform {
    const char *name;
    xrast_uniform_kind kind;
    uint32_t rows, columns; /* A float3 has 1 row of 3 columns. */
    uint32_t elements;      /* 1 unless it is an array. */
    const char *file;       /* Where it is declared. */
    uint32_t line;
} xrast_uniform;

typedef struct xrast_program xrast_program;

XRAST_API void xrast_program_destroy(xrast_program *program);

/* Only the uniforms that can affect the result are listed. */
XRAST_API size_t xrast_program_uniform_count(const xrast_program *program);
XRAST_API const xrast_uniform *xrast_program_uniform(const xrast_program *program, size_t index);

/* Whether the shader's text declares this uniform, listed or not. When setting one by name has failed, this
 * tells a mistyped name (false, with the error "unknown-uniform" and the nearest real name) from a uniform
 * that was optimised away (true). */
XRAST_API bool xrast_program_declares(const xrast_program *program, const char *name,
                                      xrast_diagnostics *diagnostics);

/* Whether the attribute can affect the result, so that a caller need not work out one that cannot. */
XRAST_API bool xrast_program_reads_attribute(const xrast_program *program, xrast_attribute attribute);

/* A program with a value for each of its uniforms. Numbers start as zero and textures as opaque grey.
 * The program must outlive it. */
typedef struct xrast_bindings xrast_bindings;

XRAST_API xrast_bindings *xrast_bindings_create(const xrast_program *program, xrast_diagnostics *diagnostics);
XRAST_API void xrast_bindings_destroy(xrast_bindings *bindings);

/* Values beyond the uniform's size are ignored, and missing ones are zero. These return false, and change
 * nothing, if the program lists no such uniform of that kind. A texture is borrowed, not copied. */
XRAST_API bool xrast_bindings_set(xrast_bindings *bindings, const char *name, const float *values,
                                  size_t count);
XRAST_API bool xrast_bindings_set_texture(xrast_bindings *bindings, const char *name,
                                          const xrast_texture *texture, xrast_sampler sampler);

/* The same by the index of xrast_program_uniform, which saves the search. */
XRAST_API bool xrast_bindings_set_at(xrast_bindings *bindings, size_t index, const float *values,
                                     size_t count);
XRAST_API bool xrast_bindings_set_texture_at(xrast_bindings *bindings, size_t index,
                                             const xrast_texture *texture, xrast_sampler sampler);

XRAST_END_DECLS

#endif
