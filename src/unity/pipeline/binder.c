#include "unity/pipeline/binder.h"

#include <string.h>

#include "core/program/stage.h"

#define UNREAD SIZE_MAX

struct xr_binder {
    xrast_bindings *bindings;
    size_t uniform_count;
    size_t to_world, to_object, mirror_sign; /* the indices of these uniforms, or UNREAD */
    const xr_scene_value *const *bound;
    uint64_t epoch;
    bool reads_tangents;
};

static size_t find_uniform(const xrast_program *program, const char *name)
{
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        if (strcmp(xrast_program_uniform(program, i)->name, name) == 0) {
            return i;
        }
    }
    return UNREAD;
}

static bool reads_attribute(const xr_stage *vertex, xrast_attribute attribute)
{
    for (uint32_t i = 0; i < vertex->count; i++) {
        if (vertex->code[i].op == XR_OP_INPUT && vertex->code[i].detail / 4 == attribute) {
            return true;
        }
    }
    return false;
}

static void release_bindings(void *bindings)
{
    xrast_bindings_destroy(bindings);
}

xr_binder *xr_binder_create(xr_task *task, const xrast_program *program)
{
    xr_binder *binder = XR_NEW(task, xr_binder);
    binder->bindings = xrast_bindings_create(program, task->diagnostics);
    if (!binder->bindings) {
        xr_abandon(task);
    }
    xr_defer(task, release_bindings, binder->bindings);
    binder->uniform_count = xrast_program_uniform_count(program);
    binder->to_world = find_uniform(program, "unity_ObjectToWorld");
    binder->to_object = find_uniform(program, "unity_WorldToObject");
    binder->mirror_sign = find_uniform(program, "unity_WorldTransformParams");
    binder->reads_tangents = reads_attribute(&program->optimised.vertex, XRAST_ATTRIBUTE_TANGENT);
    return binder;
}

bool xr_binder_reads_tangents(const xr_binder *binder)
{
    return binder->reads_tangents;
}

bool xr_binder_places(const xr_binder *binder, size_t uniform)
{
    return uniform == binder->to_world || uniform == binder->to_object || uniform == binder->mirror_sign;
}

static void set_value(xrast_bindings *bindings, size_t uniform, const xr_scene_value *value)
{
    if (!value) {
        xrast_bindings_set_at(bindings, uniform, &(const float){0}, 1);
    } else if (value->kind == XR_VALUE_TEXTURE) {
        xrast_bindings_set_texture_at(bindings, uniform, value->texture->texels->texture,
                                      value->texture->sampler);
    } else {
        xrast_bindings_set_at(bindings, uniform, value->numbers, value->count);
    }
}

void xr_mat4_to_floats(const xr_mat4 *matrix, float numbers[16])
{
    for (size_t row = 0; row < 4; row++) {
        for (size_t column = 0; column < 4; column++) {
            numbers[4 * row + column] = (float)matrix->m[row][column];
        }
    }
}

static void set_matrix(xrast_bindings *bindings, size_t uniform, const xr_mat4 *matrix)
{
    float numbers[16];
    xr_mat4_to_floats(matrix, numbers);
    xrast_bindings_set_at(bindings, uniform, numbers, XR_COUNT(numbers));
}

static void place(const xr_binder *binder, const xr_mat4 *to_world)
{
    if (binder->to_world != UNREAD) {
        set_matrix(binder->bindings, binder->to_world, to_world);
    }
    if (binder->to_object != UNREAD) {
        const xr_mat4 to_object = xr_affine_inverse(to_world);
        set_matrix(binder->bindings, binder->to_object, &to_object);
    }
    if (binder->mirror_sign != UNREAD) {
        const float numbers[] = {0, 0, 0, xr_affine_determinant(to_world) < 0 ? -1.0F : 1.0F};
        xrast_bindings_set_at(binder->bindings, binder->mirror_sign, numbers, XR_COUNT(numbers));
    }
}

const xrast_bindings *xr_binder_bind(xr_binder *binder, const xr_scene_value *const *values, uint64_t epoch,
                                     const xr_mat4 *to_world)
{
    const bool stale = binder->epoch != epoch;
    for (size_t i = 0; (stale || values != binder->bound) && i < binder->uniform_count; i++) {
        if (stale || values[i] != binder->bound[i]) {
            set_value(binder->bindings, i, values[i]);
        }
    }
    binder->bound = values;
    binder->epoch = epoch;
    place(binder, to_world);
    return binder->bindings;
}
