/* The former names of reference/shader.h, until their user has moved. */
#ifndef XR_CORE_PROGRAM_QUAD_H
#define XR_CORE_PROGRAM_QUAD_H
#include "core/reference/shader.h"
typedef xr_shader_stage xr_quad_machine;
#define xr_quad_run xr_shader_run
#define xr_quad_output xr_shader_output
#define xr_quad_machine_create(task, stage, uniforms) ((void)(stage), NULL)
#define xr_find_known(stages, uniforms, defaults, ...)                                     \
    xr_shaders *shaders = xr_shaders_create(job->task, draw->program, uniforms, defaults); \
    job->vertex_shader = &shaders->vertex;                                                 \
    job->fragment_shader = &shaders->fragment
#define xr_tests_after_shading(program, ...) (program)->tests_after_shading
#endif
