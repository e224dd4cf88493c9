/* Values, and the questions about a scene that loading, planning, frames and tools all ask. */
#include "unity/pipeline/scene.h"

#include <stdlib.h>
#include <string.h>

#include "base/trig.h"

xr_scene_value *xr_values_find(const xr_values *values, const char *name)
{
    xr_scene_value *value = NULL;
    for (; values && !value; values = values->under) {
        value = xr_map_get_name(&values->map, name);
    }
    return value;
}

xr_scene_value *xr_numbers_value(xr_task *task, const double *numbers, size_t count)
{
    xr_scene_value *value = XR_NEW(task, xr_scene_value);
    *value = (xr_scene_value){.count = (uint32_t)count, .numbers = XR_NEW_ARRAY(task, float, count)};
    for (size_t i = 0; numbers && i < count; i++) {
        value->numbers[i] = (float)numbers[i];
    }
    return value;
}

double xr_decode_color(double channel)
{
    return channel > 1 ? xr_pow(channel, 2.2) : xr_srgb_to_linear(channel);
}

xr_scene_value *xr_material_value(const xr_material *material, const char *name)
{
    xr_scene_value *value = xr_values_find(&material->values, name);
    for (const xr_material *each = material->base; each && !value; each = each->base) {
        value = xr_values_find(&each->values, name);
    }
    return value ? value : xr_map_get_name(material->defaults, name);
}

const xr_scene_value *xr_given_value(const xrast_scene *scene, const xr_shading *shading, const char *name)
{
    const xr_scene_value *value = xr_material_value(shading->material, name);
    value = value ? value : xr_values_find(&scene->globals, name);
    return value || !shading->last_resort ? value : xr_map_get_name(shading->last_resort, name);
}

/* Shadings. */

bool xr_pass_is_named(const xr_pass *pass, uint32_t index, const char *name)
{
    const bool is_index = *name && !name[strspn(name, "0123456789")];
    return is_index ? strtoull(name, NULL, 10) == index
                    : pass->name && xr_equal_ignoring_case(pass->name, name);
}

bool xr_shading_lacks(const xr_shading *shading, size_t uniform)
{
    const xr_scene_value *value = shading->values[uniform];
    return !value || (value->kind == XR_VALUE_TEXTURE && value->texture->texels->capture &&
                      !value->texture->texels->filled);
}

bool xr_shading_samples(const xr_shading *shading, const char *capture)
{
    const size_t count = shading->program ? xrast_program_uniform_count(shading->program) : 0;
    for (size_t i = 0; i < count; i++) {
        const xr_scene_value *value = shading->values[i];
        if (value && (value->kind == XR_VALUE_TEXTURE || value->scope == XR_SCOPE_TEXELS)) {
            const xr_texels *texels =
                value->kind == XR_VALUE_TEXTURE ? value->texture->texels : value->texels;
            if (texels->capture && strcmp(texels->name, capture) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool xr_shading_takes_light(const xrast_scene *scene, const xr_shading *shading, size_t light)
{
    if (shading->pass->light_mode != XR_LIGHT_MODE_FORWARD_ADD) {
        return light == 0;
    }
    return light > 0 && scene->lights.items[light].type == shading->light_type;
}

bool xr_passes_read(const xr_pass_list *passes, const char *uniform)
{
    for (size_t i = 0; i < passes->shading_count; i++) {
        const xrast_program *program = passes->shadings[i].program;
        for (size_t j = 0; program && j < xrast_program_uniform_count(program); j++) {
            if (strcmp(xrast_program_uniform(program, j)->name, uniform) == 0) {
                return true;
            }
        }
    }
    return false;
}
