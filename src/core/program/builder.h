/* How a compiler writes a program (stage.h): the vertex stage, and then the fragment stage. Operations on
 * constants fold as they are emitted, with the arithmetic that drawing uses; so do SELECT, AND and OR on a
 * constant mask. Each constant is emitted once, so equal constants are equal values. */
#ifndef XR_CORE_PROGRAM_BUILDER_H
#define XR_CORE_PROGRAM_BUILDER_H

#include "base/map.h"
#include "core/program/stage.h"

typedef xr_value xr_cell;

typedef struct xr_builder {
    xr_task *task;
    xr_place place;        /* What limits and endless loops are blamed on. Set it at each statement. */
    xrast_program program; /* So far, and in the task's arena. */

    /* The stage being written. */
    xr_stage *stage;
    XR_LIST(xr_instruction) code;
    xr_map leaves; /* Instructions without operands, each emitted once. */
    XR_LIST(struct xr_open_loop) open_loops;
    xr_cell turns, overrun; /* 0 until the stage has a loop. */

    xrast_interpolation interpolation[XR_MAX_VARYINGS];
    uint32_t centroid_w; /* The varying that carries w, if any is XRAST_INTERPOLATE_SCREEN_CENTROID. */
    XR_LIST(xr_listed_uniform) uniforms;
    xr_map uniforms_by_name;
    xrast_uniform_kind texture_kinds[XR_MAX_TEXTURES]; /* by slot */
} xr_builder;

/* Lives in the task's arena, and starts in the vertex stage. */
xr_builder *xr_builder_create(xr_task *task);
void xr_builder_begin_fragment(xr_builder *builder);

/* Copies what is needed out of the arena. The caller destroys the program. */
xrast_program *xr_builder_finish(xr_builder *builder);

/* Its second half, in finish.c: optimises the draft, and copies it to an arena of its own. */
xrast_program *xr_finish_program(xr_task *task, xrast_program draft);

/* Appends the instruction as it is, with no folding. */
xr_value xr_append(xr_builder *builder, xr_instruction instruction);

xr_value xr_constant(xr_builder *builder, float number);
xr_value xr_constant_bits(xr_builder *builder, uint32_t bits);

/* Whether the value has folded to a constant. */
bool xr_is_constant(const xr_builder *builder, xr_value value, uint32_t *bits);

/* Pure operations, and DDX and DDY in the fragment stage. */
xr_value xr_emit1(xr_builder *builder, xr_op op, xr_value a);
xr_value xr_emit2(xr_builder *builder, xr_op op, xr_value a, xr_value b);
xr_value xr_select(xr_builder *builder, xr_value mask, xr_value if_true, xr_value if_false);

/* Uniforms are shared by the stages, and found by name: declaring one again gives the same slot back.
 * Component c of row r of element e is float number (e * rows + r) * columns + c. */
uint32_t xr_declare_numbers(xr_builder *builder, const char *name, uint32_t rows, uint32_t columns,
                            uint32_t elements, xr_place place);
uint32_t xr_declare_texture(xr_builder *builder, const char *name, xrast_uniform_kind kind, xr_place place);
xr_value xr_uniform(xr_builder *builder, uint32_t slot, uint32_t number);

/* Inputs and outputs have the numbers of stage.h. An output is zero unless it is given, outside any loop. */
xr_value xr_input(xr_builder *builder, uint32_t input);
void xr_output(xr_builder *builder, uint32_t first, const xr_value *values, size_t count);

/* Varyings are floats. Returns the number to give xr_varying. Those never read cost nothing. */
uint32_t xr_output_varying(xr_builder *builder, xr_value value, xrast_interpolation interpolation);
xr_value xr_varying(xr_builder *builder, uint32_t varying);

typedef enum xr_level_choice {
    XR_LEVEL_AUTOMATIC, /* From the quad's coordinates, plus `level` as a bias. Fragment stage only. */
    XR_LEVEL_EXPLICIT,
    XR_LEVEL_GRADIENTS,
} xr_level_choice;

typedef struct xr_sample_request {
    uint32_t texture;        /* Its slot. */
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
