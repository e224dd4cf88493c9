/* The former names of bytecode.h, until their users have moved. */
#ifndef XR_CORE_PROGRAM_PLAN_H
#define XR_CORE_PROGRAM_PLAN_H
#include "core/program/bytecode.h"
#include "core/program/constants.h"
typedef xr_bytecode xr_plan;
typedef xr_stage_code xr_stage_plan;
typedef xr_constants xr_knowledge;
#define fates kinds
#define run_plan run_code
#define xr_plan_create(...) NULL
#define xr_plan_fill_constants(...) (void)constants, (void)knowledge
#define xr_find_known(stages, uniforms, defaults, vertex, fragment)                                       \
    (void)(fragment);                                                                                     \
    if (!xr_map_get_name(&worker->plans, "")) {                                                           \
        xr_map_put_name(worker->task, &worker->plans, "", XR_NEW(worker->task, xr_specialiser));          \
    }                                                                                                     \
    const xr_specialised made = xr_specialise(worker->task, xr_map_get_name(&worker->plans, ""), program, \
                                              uniforms, defaults, call->blend.written != 0);              \
    worker->memory.top.total += made.size;                                                                \
    call->plan = made.code;                                                                               \
    call->varying_stride = (made.code->varying_count + 3) / 4 * 4;                                        \
    call->vertex_constants = made.vertex_constants;                                                       \
    call->fragment_constants = made.fragment_constants;                                                   \
    return
#endif
