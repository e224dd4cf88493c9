/* Finds the value for each uniform of a shading, by name, once. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/shading.h"

#define FALLOFF_TEXTURE "_LightTexture0"

static const xr_scene_value zero = {.numbers = (float[]){0}, .count = 1};

/* A texture's NAME_HDR: the decoding that changes nothing. */
static const xr_scene_value plain_hdr = {.numbers = (float[]){1, 1}, .count = 2};

typedef struct linking {
    xr_loader *loader;
    const xr_shading *shading;
    bool is_effect;
} linking;

static bool is_unitys(const char *name)
{
    return strncmp(name, "unity_", strlen("unity_")) == 0;
}

xr_scene_value *xr_find_value(const xrast_scene *scene, const xr_shading *shading, const char *name)
{
    xr_scene_value *value = xr_material_value(shading->material, name);
    value = value ? value : xr_map_get_name(&scene->globals, name);
    value = value || !shading->last_resort ? value : xr_map_get_name(shading->last_resort, name);
    return value;
}

xr_scene_value *xr_given_value(const xrast_scene *scene, const xr_shading *shading, const char *name)
{
    xr_scene_value *value = xr_find_value(scene, shading, name);
    if (value) {
        value->used = true;
    }
    return value;
}

/* NULL unless it is of that kind. A default of another kind belongs to another shader's property. */
static const xr_scene_value *given_as(const linking *link, const char *name, xr_value_kind kind)
{
    const xr_scene_value *value = xr_given_value(link->loader->scene, link->shading, name);
    if (!value || value->kind == kind) {
        return value;
    }
    if (value->place.source) {
        xr_fail(link->loader->task, value->place, "value-type", "the shader \"%s\" reads \"%s\" as %s",
                link->shading->pass->shader->name, name,
                kind == XR_VALUE_TEXTURE ? "a texture: give a path, or a stock name such as \"white\""
                                         : "numbers: give a number, a list of numbers or \"#rrggbb\"");
    }
    return NULL;
}

/* A point light's strength by the square of the distance, as a share of its range. */
static const xr_scene_value *falloff_texture(xr_loader *loader)
{
    enum { WIDTH = 1024 };
    xr_scene_value *value = xr_map_get_name(&loader->images, FALLOFF_TEXTURE);
    if (value) {
        return value;
    }
    float strengths[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        const double u = (i + 0.5) / WIDTH;
        strengths[i] = (float)(fmin(1, (1 - u) / 0.36) / (1 + 25 * u));
    }
    const xrast_texture_desc desc = {WIDTH, 1, 1, XRAST_TEXEL_FLOAT, false, strengths};
    xr_texels *texels = xr_texels_create(loader->task, FALLOFF_TEXTURE);
    texels->texture = xr_make_texture(loader->task, &desc);
    value = xr_texture_value(loader->task, texels, (xrast_sampler){XRAST_FILTER_BILINEAR, XRAST_WRAP_CLAMP});
    xr_map_put_name(loader->task, &loader->images, FALLOFF_TEXTURE, value);
    return value;
}

/* What nothing else gives is a capture, which some GrabPass or camera may turn out to fill. */
static const xr_scene_value *find_texture(const linking *link, const char *name)
{
    if (link->is_effect && strcmp(name, "_MainTex") == 0) {
        return xr_capture(link->loader, XR_EFFECT_TEXTURE);
    }
    const xr_scene_value *value = given_as(link, name, XR_VALUE_TEXTURE);
    if (value) {
        return value;
    }
    if (strcmp(name, FALLOFF_TEXTURE) == 0) {
        return falloff_texture(link->loader);
    }
    return is_unitys(name) ? xr_stock_texture_value(link->loader, "gray") : xr_capture(link->loader, name);
}

/* The texture that NAME belongs to, if NAME is TEXTURE + suffix. */
static const xr_scene_value *owning_texture(const linking *link, const char *name, const char *suffix)
{
    char owner[256];
    const size_t length = strlen(name) - strlen(suffix);
    if (strlen(name) <= strlen(suffix) || length >= sizeof owner || strcmp(name + length, suffix) != 0) {
        return NULL;
    }
    memcpy(owner, name, length);
    owner[length] = '\0';
    const xr_scene_value *given = xr_given_value(link->loader->scene, link->shading, owner);
    return given && given->kind != XR_VALUE_TEXTURE ? NULL : find_texture(link, owner);
}

static const xr_scene_value *find_texture_detail(const linking *link, const char *name)
{
    const xr_scene_value *owner = owning_texture(link, name, "_TexelSize");
    if (owner) {
        return &owner->texture->texels->texel_size;
    }
    owner = owning_texture(link, name, "_ST");
    if (owner) {
        return &owner->texture->tiling;
    }
    return owning_texture(link, name, "_HDR") ? &plain_hdr : NULL;
}

/* Rows are stored four wide, and a uniform takes its own width. */
static const xr_scene_value *repack(xr_loader *loader, const xr_scene_value *value,
                                    const xrast_uniform *uniform)
{
    const size_t count = value->count / 4 * uniform->columns;
    xr_spend(loader, XR_BUDGET_NUMBERS, count, value->place);
    xr_scene_value *packed = XR_NEW(loader->task, xr_scene_value);
    *packed = xr_numbers_value(loader->task, NULL, count);
    packed->place = value->place;
    for (size_t i = 0; i < count; i++) {
        packed->numbers[i] = value->numbers[i / uniform->columns * 4 + i % uniform->columns];
    }
    return packed;
}

static const xr_scene_value *find_numbers(const linking *link, const xrast_uniform *uniform,
                                          const xr_scene_value *builtin)
{
    const bool places_object = builtin && builtin->scope == XR_SCOPE_OBJECT;
    const xr_scene_value *value = places_object ? NULL : given_as(link, uniform->name, XR_VALUE_NUMBERS);
    if (value) {
        return value->rows && uniform->columns != 4 ? repack(link->loader, value, uniform) : value;
    }
    if (builtin) {
        const xr_light_mode mode = link->shading->pass->light_mode;
        const bool lit_per_pixel = mode == XR_LIGHT_MODE_FORWARD_BASE || mode == XR_LIGHT_MODE_FORWARD_ADD;
        return lit_per_pixel && xr_builtin_is_vertex_light(builtin) ? &zero : builtin;
    }
    return is_unitys(uniform->name) ? &zero : find_texture_detail(link, uniform->name);
}

/* What is worked out once for each program. */
typedef struct known_program {
    uint32_t index;                  /* in the frame's resources */
    const xr_scene_value **builtins; /* for each uniform, or NULL */
} known_program;

static const known_program *program_of(xr_loader *loader, const xr_shading *shading)
{
    const xrast_program *program = shading->program;
    known_program *known = xr_map_get(&loader->binders, &program, sizeof program);
    if (!known) {
        xr_frame_resources *resources = &loader->scene->resources;
        const size_t count = xrast_program_uniform_count(program);
        known = XR_NEW(loader->task, known_program);
        *known = (known_program){(uint32_t)resources->programs.count,
                                 XR_NEW_ARRAY(loader->task, const xr_scene_value *, count)};
        for (size_t i = 0; i < count; i++) {
            known->builtins[i] = xr_builtin_find(xrast_program_uniform(program, i)->name);
        }
        XR_PUSH(loader->task, resources->programs, program);
        xr_map_put(loader->task, &loader->binders, &shading->program, sizeof program, known);
    }
    return known;
}

void xr_shading_link(xr_loader *loader, xr_shading *shading)
{
    const linking link = {loader, shading, shading->role == XRAST_ROLE_EFFECT};
    const known_program *known = program_of(loader, shading);
    const size_t count = xrast_program_uniform_count(shading->program);
    xr_spend(loader, XR_BUDGET_UNIFORMS, count, shading->material->place);
    shading->program_index = known->index;
    shading->values = XR_NEW_ARRAY(loader->task, const xr_scene_value *, count);
    for (size_t i = 0; i < count; i++) {
        const xrast_uniform *uniform = xrast_program_uniform(shading->program, i);
        shading->values[i] = uniform->kind == XRAST_UNIFORM_NUMBERS
                                 ? find_numbers(&link, uniform, known->builtins[i])
                                 : find_texture(&link, uniform->name);
    }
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
        const xr_scene_value *value = shading->values[i] ? shading->values[i] : &zero;
        const xr_texels *texels = value->kind == XR_VALUE_TEXTURE   ? value->texture->texels
                                  : value->scope == XR_SCOPE_TEXELS ? value->texels
                                                                    : NULL;
        if (texels && texels->capture && strcmp(texels->name, capture) == 0) {
            return true;
        }
    }
    return false;
}
