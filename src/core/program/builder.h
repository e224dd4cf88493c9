/* How a compiler writes a program: the vertex stage, then the fragment stage, each a flat list of scalar
 * operations with no branches but loops. Each value is assigned once. Operations on constants fold as they
 * are emitted, with the arithmetic that drawing uses; so do SELECT, AND and OR on a constant mask. */
#ifndef XR_CORE_PROGRAM_BUILDER_H
#define XR_CORE_PROGRAM_BUILDER_H

#include <xrast/mesh.h>
#include <xrast/shader.h>

#include "base/task.h"
#include "core/program/ops.h"

/* Passing one of the first four fails the task at the builder's current place. */
enum {
    XR_MAX_INSTRUCTIONS = 1 << 18, /* in a stage */
    XR_MAX_VARYINGS = XRAST_MAX_VARYINGS,
    XR_MAX_UNIFORM_SLOTS = 1 << 16,
    XR_MAX_TEXTURES = 64,
    XR_MAX_LOOP_TURNS = 1 << 16, /* of all loops together, for one vertex or fragment; then the draw fails */
    XR_TURN_INSTRUCTIONS = 1 << 9, /* A turn counts once more for each this many, which bounds the time. */
};

/* Valid within its stage. */
typedef uint32_t xr_value;
typedef uint32_t xr_cell;

typedef struct xr_builder xr_builder;

/* Lives in the task's arena, and starts in the vertex stage. */
xr_builder *xr_builder_create(xr_task *task);
void xr_builder_begin_fragment(xr_builder *builder);

/* Copies what is needed out of the arena. The caller destroys the program. */
xrast_program *xr_builder_finish(xr_builder *builder);

/* The place that limits and endless loops are blamed on. Set it at each statement. */
void xr_builder_set_place(xr_builder *builder, xr_place place);

/* Instructions so far in this stage, for deciding how far to unroll. */
size_t xr_builder_size(const xr_builder *builder);

xr_value xr_constant(xr_builder *builder, float number);
xr_value xr_constant_bits(xr_builder *builder, uint32_t bits);

/* Whether the value has folded to a constant. */
bool xr_is_constant(const xr_builder *builder, xr_value value, uint32_t *bits);

/* Pure operations, and DDX and DDY in the fragment stage. */
xr_value xr_emit1(xr_builder *builder, xr_op op, xr_value a);
xr_value xr_emit2(xr_builder *builder, xr_op op, xr_value a, xr_value b);
xr_value xr_select(xr_builder *builder, xr_value mask, xr_value if_true, xr_value if_false);

/* Uniforms are shared by the stages, and found by name: declaring one again gives the same number back.
 * Component c of row r of element e is float number (e * rows + r) * columns + c. */
uint32_t xr_declare_numbers(xr_builder *builder, const char *name, uint32_t rows, uint32_t columns,
                            uint32_t elements, xr_place place);
uint32_t xr_declare_texture(xr_builder *builder, const char *name, xrast_uniform_kind kind, xr_place place);
xr_value xr_uniform(xr_builder *builder, uint32_t uniform, uint32_t number);

/* Records the name of a uniform that perhaps no stage reaches, for xrast_program_declares. The name must
 * outlive the builder. */
void xr_declare_unused(xr_builder *builder, const char *name);

/* The vertex stage. Attributes are floats; the indices are integers. */
xr_value xr_vertex_attribute(xr_builder *builder, xrast_attribute attribute, uint32_t component);
xr_value xr_vertex_index(xr_builder *builder);
xr_value xr_instance_index(xr_builder *builder);
void xr_output_position(xr_builder *builder, const xr_value position[4]);

/* Varyings are floats. Returns the number to give xr_varying. Those never read cost nothing. */
uint32_t xr_output_varying(xr_builder *builder, xr_value value, xrast_interpolation interpolation);

/* The fragment stage. */
typedef enum xr_fragment_input {
    XR_FRAGMENT_X,         /* The pixel's centre, from the left of the target. */
    XR_FRAGMENT_Y,         /* From the bottom. */
    XR_FRAGMENT_DEPTH,     /* 0 to 1 */
    XR_FRAGMENT_W,         /* Clip w, not its reciprocal. */
    XR_FRAGMENT_FRONT,     /* A mask. */
    XR_FRAGMENT_PRIMITIVE, /* An integer: the triangle's number in its draw. */
    XR_FRAGMENT_COVERAGE,  /* A bit for each sample that the triangle covers, before any test. */
    XR_FRAGMENT_INPUT_COUNT,
} xr_fragment_input;

xr_value xr_varying(xr_builder *builder, uint32_t varying);
xr_value xr_fragment(xr_builder *builder, xr_fragment_input input);

/* Colour is zero unless it is given. Call these outside any loop, and last. */
void xr_output_color(xr_builder *builder, const xr_value color[4]);
void xr_output_depth(xr_builder *builder, xr_value depth);
void xr_output_discard(xr_builder *builder, xr_value mask);
void xr_output_coverage(xr_builder *builder, xr_value samples); /* A bit for each sample to keep. */

typedef enum xr_level_choice {
    XR_LEVEL_AUTOMATIC, /* From the quad's coordinates, plus `level` as a bias. Fragment stage only. */
    XR_LEVEL_EXPLICIT,
    XR_LEVEL_GRADIENTS,
} xr_level_choice;

typedef struct xr_sample_request {
    uint32_t texture;
    xr_value coordinates[3]; /* u, v; then the array's layer or the 3D texture's w; or a cube's direction */
    xr_level_choice choice;
    xr_value level;          /* Not read with XR_LEVEL_GRADIENTS. */
    xr_value ddx[3], ddy[3]; /* Read only with XR_LEVEL_GRADIENTS, and the third only for a cube. */
    bool overrides_sampler;  /* Use `sampler` instead of the one bound with the texture. */
    xrast_sampler sampler;
} xr_sample_request;

void xr_sample(xr_builder *builder, const xr_sample_request *request, xr_value color[4]);

/* The level that an automatic request would read, before it is clamped to those that the texture has. */
xr_value xr_mip_level(xr_builder *builder, const xr_sample_request *request);

typedef enum xr_texture_measure {
    XR_TEXTURE_WIDTH,
    XR_TEXTURE_HEIGHT,
    XR_TEXTURE_LAYERS,
    XR_TEXTURE_LEVELS,
    XR_TEXTURE_FILTER, /* These two are of the sampler. */
    XR_TEXTURE_WRAP,
} xr_texture_measure;

/* A float. */
xr_value xr_texture_size(xr_builder *builder, uint32_t texture, xr_texture_measure measure);

/* A loop repeats while any lane of its `running` cell is true:
 *
 *     running = xr_cell_create(lanes that enter), and a cell for each variable that the body changes
 *     xr_loop_begin(running)
 *         load the cells; emit the body; store the cells; store to running the lanes that go round again
 *     xr_loop_end()
 *     load the cells
 *
 * A store changes only the lanes that were running when this turn of the innermost loop began. A value
 * emitted inside a loop, unless it is a constant, must not be used after it: pass it out through a cell. */
xr_cell xr_cell_create(xr_builder *builder, xr_value first);
xr_value xr_cell_load(xr_builder *builder, xr_cell cell);
void xr_cell_store(xr_builder *builder, xr_cell cell, xr_value value);
void xr_loop_begin(xr_builder *builder, xr_cell running);
void xr_loop_end(xr_builder *builder);

#endif
