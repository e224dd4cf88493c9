/* Shaders as plain C functions. They make a program that runs on every back end, like one from hlsl.h:
 *
 *     static void place(xrast_vertex *vertex) { memcpy(vertex->varyings, vertex->color, 4 * sizeof(float)); }
 *     static void paint(xrast_fragment *pixel) { memcpy(pixel->color, pixel->varyings, 4 * sizeof(float)); }
 *
 *     xrast_program_desc desc = {.vertex = place, .fragment = paint, .varying_count = 4};
 *     xrast_program *program = xrast_program_create(&desc, diagnostics);
 *
 * A shader must depend on its argument alone, and change nothing else. It is called from any thread, in any
 * order, and perhaps several times for one vertex or pixel. As on a GPU, pixels are shaded in blocks of 2x2,
 * so the fragment shader is also called just outside a triangle, where the varyings run past their range.
 *
 * The picture is the same on every machine only if the shaders' own arithmetic is. Compile them with
 * -ffp-contract=off, and note that sinf, powf and the like differ between C libraries. */
#ifndef XRAST_SHADER_H
#define XRAST_SHADER_H

#include <xrast/program.h>

XRAST_BEGIN_DECLS

/* The most numbers that a vertex shader can pass on to the fragment shader. */
#define XRAST_MAX_VARYINGS 128

/* How a varying gets from a triangle's corners to its pixels. With multisampling, a pixel's centre may lie
 * outside the triangle; the two centroid kinds then take their value at a sample that lies inside. */
typedef enum xrast_interpolation {
    XRAST_INTERPOLATE_PERSPECTIVE,
    XRAST_INTERPOLATE_SCREEN, /* Linear on the screen, as HLSL's noperspective. */
    XRAST_INTERPOLATE_FLAT,   /* The triangle's first vertex gives it. */
    XRAST_INTERPOLATE_CENTROID,
    XRAST_INTERPOLATE_SCREEN_CENTROID,
} xrast_interpolation;

/* The textures of a draw, for xrast_sample. */
typedef struct xrast_textures xrast_textures;

typedef struct xrast_vertex {
    const void *uniforms; /* The draw's copy of what xrast_bindings_set_uniforms was given. */
    const xrast_textures *textures;

    /* From the mesh. mesh.h says what the attributes that it lacks are filled with. */
    float position[4], normal[4], tangent[4], color[4], texcoord[8][4];
    uint32_t index;    /* of the vertex in the mesh */
    uint32_t instance; /* From 0 up to the draw's count of instances. */

    /* For the shader to set. The clip position starts as `position`, and the varyings as zeros. */
    float clip_position[4];
    float varyings[XRAST_MAX_VARYINGS];
} xrast_vertex;

typedef struct xrast_fragment {
    const void *uniforms;
    const xrast_textures *textures;

    const float *varyings;
    const float *ddx, *ddy; /* How each varying changes from one pixel to the next, rightward and upward. */
    float x, y;             /* The pixel's centre. Like clip y, and unlike a row's number, y counts upward. */
    float w;                /* Clip w, which under perspective is the distance along the view. */
    uint32_t primitive;     /* The number of the triangle, line or point in its draw. */
    bool front_facing;

    /* For the shader to set. */
    float color[4]; /* Starts as opaque black. */
    float depth;    /* Starts as the triangle's, from 0 to 1. A change counts only with `writes_depth`. */
    bool discard;   /* True leaves the pixel's colour, depth and stencil as they are. */
} xrast_fragment;

/* Only the two functions are required: all zeros is the default of everything else. */
typedef struct xrast_program_desc {
    void (*vertex)(xrast_vertex *vertex);
    void (*fragment)(xrast_fragment *fragment);
    uint32_t varying_count;
    const xrast_interpolation *interpolation; /* One for each varying. NULL makes them all perspective. */
    size_t uniform_size;                      /* The size of the struct that `uniforms` points to. */
    uint32_t texture_count; /* Bind texture i with xrast_bindings_set_texture_at(bindings, i, ...). */
    bool writes_depth;      /* Hidden pixels must then be shaded too, which is slower. */
} xrast_program_desc;

/* Nothing of the description is kept but the functions. Release the result with xrast_program_destroy. */
XRAST_API xrast_program *xrast_program_create(const xrast_program_desc *desc, xrast_diagnostics *diagnostics);

/* Copies the struct that the shaders get as `uniforms`, which starts as all zeros. Each draw keeps a copy of
 * its own, so the next draw may set other values at once; what the struct points to must stay as it is until
 * xrast_finish. Returns false, and changes nothing, unless `size` is the program's uniform_size. */
XRAST_API bool xrast_bindings_set_uniforms(xrast_bindings *bindings, const void *uniforms, size_t size);

/* Reads texture number `texture` at the coordinates (u, v) in the varyings `uv` and `uv + 1`. The mip level
 * comes from how fast they change. A texture or varying that the program lacks gives transparent black. */
XRAST_API void xrast_sample(const xrast_fragment *fragment, uint32_t texture, uint32_t uv, float color[4]);

/* The same for either stage, at any coordinates, layer and mip level. Level 0 is the largest. */
XRAST_API void xrast_sample_level(const xrast_textures *textures, uint32_t texture, float u, float v,
                                  float layer, float level, float color[4]);

XRAST_END_DECLS

#endif
