/* A lit and textured model: the file that is named on the command line, or else a chequered figure.
 *
 *     cc model.c $(pkg-config --cflags --libs xrast) && ./a.out robot.fbx */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/model.h>
#include <xrast/xrast.h>

typedef struct uniforms {
    xrast_matrix to_clip;
    float color[4];
} uniforms;

enum { U, V, LIGHT, VARYINGS };

/* Diffuse light is the cosine between the normal and the direction to the sun. */
static void place(xrast_vertex *vertex)
{
    const uniforms *given = vertex->uniforms;
    const float *n = vertex->normal;
    const float cosine = -0.48F * n[0] + 0.6F * n[1] - 0.64F * n[2];
    xrast_matrix_apply(&given->to_clip, vertex->position, vertex->clip_position);
    vertex->varyings[U] = vertex->texcoord[0][0];
    vertex->varyings[V] = vertex->texcoord[0][1];
    vertex->varyings[LIGHT] = 0.3F + 0.7F * (cosine > 0 ? cosine : 0);
}

static void paint(xrast_fragment *pixel)
{
    const uniforms *given = pixel->uniforms;
    xrast_sample(pixel, 0, U, pixel->color);
    for (int i = 0; i < 3; i++) {
        pixel->color[i] *= given->color[i] * pixel->varyings[LIGHT];
    }
}

/* Looks at the middle of the box, from a distance that grows with its size. */
static xrast_matrix camera_for(xrast_box box)
{
    const xrast_vec3 middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                               (box.min.z + box.max.z) / 2};
    const float size = (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
    const xrast_vec3 eye = {middle.x - 0.3F * size, middle.y + 0.2F * size, middle.z - 0.9F * size};
    return xrast_matrix_multiply(xrast_matrix_perspective(40, 1.5F, size / 10, size * 2),
                                 xrast_matrix_look_at(eye, middle));
}

static xrast_texture *make_chequers(xrast_diagnostics *errors)
{
    static const uint8_t colors[2][4] = {{255, 140, 40, 255}, {255, 245, 225, 255}};
    static uint8_t texels[128][128][4];
    for (int y = 0; y < 128; y++) {
        for (int x = 0; x < 128; x++) {
            memcpy(texels[y][x], colors[(x / 8 + y / 8) % 2], 4);
        }
    }
    return xrast_texture_create(
        &(xrast_texture_desc){.width = 128, .height = 128, .mipmaps = true, .texels = texels}, errors);
}

int main(int count, char **arguments)
{
    xrast_diagnostics *errors = xrast_diagnostics_create();
    xrast_model *model =
        count > 1 ? xrast_model_load(arguments[1], errors) : xrast_model_primitive("figure", errors);
    xrast_texture *chequers = make_chequers(errors);
    const xrast_program_desc shaders = {.vertex = place,
                                        .fragment = paint,
                                        .varying_count = VARYINGS,
                                        .uniform_size = sizeof(uniforms),
                                        .texture_count = 1};
    xrast_program *program = xrast_program_create(&shaders, errors);
    xrast_bindings *bindings = xrast_bindings_create(program, errors);
    xrast_context *context = xrast_context_create(NULL, errors);
    xrast_target *target =
        xrast_target_create_from(&(xrast_target_desc){.width = 480, .height = 320, .samples = 4}, errors);

    bool done =
        model && xrast_clear(context, target, &(xrast_clear_desc){.color = {0.1F, 0.12F, 0.16F, 1}}, errors);
    uniforms values = {.to_clip = camera_for(xrast_model_bounds(model))};
    for (size_t i = 0; done && i < xrast_model_submesh_count(model); i++) {
        const xrast_submesh *part = xrast_model_submesh(model, i);
        memcpy(values.color, part->material.color, sizeof values.color);
        xrast_bindings_set_uniforms(bindings, &values, sizeof values);
        xrast_bindings_set_texture_at(bindings, 0, count > 1 ? part->material.texture : chequers,
                                      part->material.sampler);
        done =
            xrast_draw(context, target, &(xrast_draw_desc){.mesh = part->mesh, .bindings = bindings}, errors);
    }
    done = done && xrast_finish(context, errors) && xrast_target_write_png(target, "model.png", errors);

    for (size_t i = 0; i < xrast_diagnostics_count(errors); i++) {
        char *text = xrast_diagnostic_format(xrast_diagnostics_get(errors, i));
        fputs(text ? text : "out of memory\n", stderr);
        free(text);
    }
    xrast_context_destroy(context);
    xrast_target_destroy(target);
    xrast_bindings_destroy(bindings);
    xrast_program_destroy(program);
    xrast_texture_destroy(chequers);
    xrast_model_destroy(model);
    xrast_diagnostics_destroy(errors);
    return done ? 0 : 1;
}
