/* Image effects are written to several conventions, and nothing in a shader's file says which. */
#include "unity/pipeline/effects.h"

#include <string.h>

#include "core/adopt.h"
#include "core/program/stage.h"

xrast_mesh_desc xr_screen_mesh(bool in_clip_space)
{
    static const float corners[] = {0, 0, 0, 0, 2, 0, 2, 0, 0};
    static const float clip_corners[] = {-1, -1, 0, -1, 3, 0, 3, -1, 0};
    xrast_mesh_desc mesh = {.vertex_count = 3, .triangle_count = 1};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] =
        (xrast_attribute_data){in_clip_space ? clip_corners : corners, 3};
    mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){corners, 3};
    return mesh;
}

bool xr_attempt(xr_task *task, void (*body)(xr_task *task, void *data), void *data)
{
    xrast_diagnostics *found = xr_make_diagnostics(task);
    const bool succeeded = xr_task_run_once(found, body, data);
    if (xrast_diagnostics_find(found, "out-of-memory")) {
        xr_fail_out_of_memory(task);
    }
    return succeeded;
}

typedef struct corner_trial {
    const xrast_program *program;
    xrast_draw_stats stats;
} corner_trial;

/* Counts the pixels that the program covers, of four, when it is given the unit square. */
static void try_unit_square(xr_task *task, void *data)
{
    corner_trial *trial = data;
    xrast_diagnostics *diagnostics = task->diagnostics;
    const xrast_mesh_desc mesh = xr_screen_mesh(false);
    xrast_target *target = xr_adopt_target(task, xrast_target_create(2, 2, diagnostics));
    xrast_context *context =
        xr_adopt_context(task, xrast_context_create(&(xrast_context_desc){"reference", 1}, diagnostics));
    xrast_bindings *bindings = xr_adopt_bindings(task, xrast_bindings_create(trial->program, diagnostics));
    xrast_bindings_set(bindings, "_ProjectionParams", (const float[]){1, 1, 1, 1}, 4);
    xrast_draw_desc draw = xrast_draw_desc_default();
    draw.mesh = xr_adopt_mesh(task, xrast_mesh_create(&mesh, diagnostics));
    draw.bindings = bindings;
    draw.state.cull = XRAST_CULL_OFF;
    draw.state.depth = (xrast_depth_state){.compare = XRAST_COMPARE_NEVER};
    draw.stats = &trial->stats;
    if (!xrast_draw(context, target, &draw, diagnostics) || !xrast_finish(context, diagnostics)) {
        xr_abandon(task);
    }
}

bool xr_spreads_unit_square(xr_task *task, const xrast_program *program)
{
    corner_trial trial = {.program = program};
    return xr_attempt(task, try_unit_square, &trial) && trial.stats.fragments == 4;
}

bool xr_same_vertex_stage(const xrast_program *a, const xrast_program *b)
{
    const xr_stage *first = &a->optimised.vertex;
    const xr_stage *second = &b->optimised.vertex;
    return first->count == second->count &&
           memcmp(first->code, second->code, first->count * sizeof *first->code) == 0;
}
