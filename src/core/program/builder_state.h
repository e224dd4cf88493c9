/* The builder's state, shared by the files that implement builder.h. */
#ifndef XR_CORE_PROGRAM_BUILDER_STATE_H
#define XR_CORE_PROGRAM_BUILDER_STATE_H

#include "base/map.h"
#include "core/program/stage.h"

typedef struct xr_declared {
    xr_listed_uniform listed;
    uint32_t number;
} xr_declared;

typedef struct xr_open_loop {
    xr_cell running;
    xr_value active; /* `running` as this turn began */
    uint32_t number;
    size_t start; /* in the code */
} xr_open_loop;

struct xr_builder {
    xr_task *task;
    xr_place place;

    /* The stage being written. */
    xr_stage *stage;
    XR_LIST(xr_instruction) code;
    xr_map leaves; /* Instructions without operands, each emitted once. */
    XR_LIST(xr_open_loop) open_loops;
    xr_cell turns, overrun; /* 0 until the stage has a loop. */

    xr_stages stages;
    uint32_t varying_count;
    xrast_interpolation interpolation[XR_MAX_VARYINGS];
    uint32_t centroid_w; /* The varying that carries w, if any is XRAST_INTERPOLATE_SCREEN_CENTROID. */
    bool writes_depth, writes_coverage;
    XR_LIST(xr_declared *) uniforms;
    xr_map uniforms_by_name;
    uint32_t number_slots, texture_slots;
    XR_LIST(const char *) declared_names;
    XR_LIST(xr_place) loops;
    xrast_program_desc callbacks;
};

/* Appends the instruction as it is. */
xr_value xr_append(xr_builder *builder, xr_instruction instruction);

void xr_end_stage(xr_builder *builder);

/* What can be saved before any uniform is known: repeated instructions, those that nothing needs, and the
 * varyings that nothing reads. It never reorders arithmetic, so no result changes. */
xr_stages xr_optimise(xr_task *task, const xr_stages *written);

#endif
