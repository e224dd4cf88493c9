/* Hands values to a program. It remembers what the program has, so that a draw sets only what differs. */
#ifndef XR_UNITY_PIPELINE_BINDER_H
#define XR_UNITY_PIPELINE_BINDER_H

#include <xrast/program.h>

#include "base/matrix.h"
#include "unity/pipeline/value.h"

typedef struct xr_binder xr_binder;

xr_binder *xr_binder_create(xr_task *task, const xrast_program *program);

bool xr_binder_reads_tangents(const xr_binder *binder);

/* Whether xr_binder_bind works this uniform out from the object's matrix. */
bool xr_binder_places(const xr_binder *binder, size_t uniform);

/* `values` has one for each uniform, where NULL is zero. Use a new epoch, above 0, whenever what any value
 * holds has changed. */
const xrast_bindings *xr_binder_bind(xr_binder *binder, const xr_scene_value *const *values, uint64_t epoch,
                                     const xr_mat4 *to_world);

/* Row by row, each rounded once. */
void xr_mat4_to_floats(const xr_mat4 *matrix, float numbers[16]);

#endif
