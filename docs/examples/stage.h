/* What the depth and stencil examples share, so that each shows only its render states: a target, a camera,
 * one pair of shaders and a few shapes. model.c explains these steps. */
#ifndef STAGE_H
#define STAGE_H

#include <stdio.h>
#include <stdlib.h>
#include <xrast/model.h>
#include <xrast/xrast.h>

typedef enum shading {
    LIT,
    SHADED, /* As if the sun did not reach it. */
    FLAT,
    RIM, /* Brightest where the surface turns away from the camera. */
} shading;

typedef struct paint {
    float color[4];
    shading shading;
    float swelling; /* How far each vertex moves along its normal. */
} paint;

typedef struct prop {
    const xrast_model *model;
    xrast_vec3 position, degrees, scale;
    paint paint;
} prop;

typedef struct stage {
    xrast_diagnostics *errors;
    xrast_context *context;
    xrast_target *target;
    xrast_program *program;
    xrast_model *cube, *figure;
    xrast_matrix camera;  /* From the world to clip space. */
    xrast_draw_desc draw; /* The examples change its state between draws. */
    xrast_bindings *bindings;
} stage;

typedef struct stage_uniforms {
    xrast_matrix to_clip, turn;
    paint paint;
} stage_uniforms;

static const float TO_SUN[] = {-0.48F, 0.8F, -0.36F};
static const paint SKY = {{0.1F, 0.12F, 0.16F, 1}, FLAT, 0};

static inline float dot(const float *a, const float *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/* The varyings are the normal, in the world. */
static inline void stage_vertex(xrast_vertex *vertex)
{
    const stage_uniforms *given = vertex->uniforms;
    float position[] = {0, 0, 0, 1};
    for (int i = 0; i < 3; i++) {
        position[i] = vertex->position[i] + given->paint.swelling * vertex->normal[i];
    }
    xrast_matrix_apply(&given->to_clip, position, vertex->clip_position);
    xrast_matrix_apply(&given->turn, vertex->normal, vertex->varyings);
}

static inline void stage_fragment(xrast_fragment *pixel)
{
    const paint *given = &((const stage_uniforms *)pixel->uniforms)->paint;
    const float sun = dot(pixel->varyings, TO_SUN);
    const float facing = pixel->varyings[2]; /* The camera looks nearly along z. */
    const float brightness[] = {[LIT] = 0.35F + 0.65F * (sun > 0 ? sun : 0),
                                [SHADED] = 0.35F,
                                [FLAT] = 1,
                                [RIM] = 1.15F - facing * facing};
    for (int i = 0; i < 4; i++) {
        pixel->color[i] = given->color[i] * (i < 3 ? brightness[given->shading] : 1);
    }
}

static inline stage stage_open(xrast_vec3 eye)
{
    const xrast_program_desc shaders = {.vertex = stage_vertex,
                                        .fragment = stage_fragment,
                                        .varying_count = 3,
                                        .uniform_size = sizeof(stage_uniforms)};
    stage on = {.errors = xrast_diagnostics_create(), .draw = xrast_draw_desc_default()};
    on.context = xrast_context_create(NULL, on.errors);
    on.target =
        xrast_target_create_from(&(xrast_target_desc){.width = 480, .height = 320, .samples = 4}, on.errors);
    on.program = xrast_program_create(&shaders, on.errors);
    on.draw.bindings = on.bindings = xrast_bindings_create(on.program, on.errors);
    on.cube = xrast_model_primitive("cube", on.errors);
    on.figure = xrast_model_primitive("figure", on.errors);
    on.camera = xrast_matrix_multiply(xrast_matrix_perspective(35, 1.5F, 0.5F, 50),
                                      xrast_matrix_look_at(eye, (xrast_vec3){0, 0.9F, 0}));
    xrast_clear(on.context, on.target,
                &(xrast_clear_desc){.color = {SKY.color[0], SKY.color[1], SKY.color[2], 1}}, on.errors);
    return on;
}

/* The floor ends at z = 2. */
static inline prop stage_floor(const stage *on)
{
    return (prop){on->cube, {0, -0.05F, -0.5F}, {0, 0, 0}, {7, 0.1F, 5}, {{0.55F, 0.57F, 0.6F, 1}, LIT, 0}};
}

static inline prop stage_wall(const stage *on)
{
    return (prop){
        on->cube, {-0.85F, 0.75F, -1}, {0, 12, 0}, {1.9F, 1.5F, 0.2F}, {{0.8F, 0.36F, 0.28F, 1}, LIT, 0}};
}

static inline prop stage_figure(const stage *on)
{
    return (prop){on->figure, {0, 1, 0}, {0, 0, 0}, {1, 1, 1}, {{1, 0.9F, 0.7F, 1}, LIT, 0}};
}

/* `turn` is the rotation alone, for the normals. */
static inline void stage_draw_mesh(stage *on, const xrast_mesh *mesh, xrast_matrix to_world,
                                   xrast_matrix turn, paint with)
{
    const stage_uniforms values = {xrast_matrix_multiply(on->camera, to_world), turn, with};
    xrast_bindings_set_uniforms(on->bindings, &values, sizeof values);
    on->draw.mesh = mesh;
    xrast_draw(on->context, on->target, &on->draw, on->errors);
}

static inline void stage_draw_as(stage *on, prop what, paint with)
{
    const xrast_matrix turn = xrast_matrix_place((xrast_vec3){0, 0, 0}, what.degrees, (xrast_vec3){1, 1, 1});
    stage_draw_mesh(on, xrast_model_mesh(what.model),
                    xrast_matrix_place(what.position, what.degrees, what.scale), turn, with);
}

static inline void stage_draw(stage *on, prop what) { stage_draw_as(on, what, what.paint); }

/* Writes the picture, unless anything has failed since the stage was opened. Returns the exit status. */
static inline int stage_close(stage *on, const char *path)
{
    const bool done = xrast_finish(on->context, on->errors) && xrast_diagnostics_count(on->errors) == 0 &&
                      xrast_target_write_png(on->target, path, on->errors);
    for (size_t i = 0; i < xrast_diagnostics_count(on->errors); i++) {
        fprintf(stderr, "%s\n", xrast_diagnostics_get(on->errors, i)->message);
    }
    xrast_context_destroy(on->context);
    xrast_target_destroy(on->target);
    xrast_bindings_destroy(on->bindings);
    xrast_program_destroy(on->program);
    xrast_model_destroy(on->cube);
    xrast_model_destroy(on->figure);
    xrast_diagnostics_destroy(on->errors);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
