/* Properties and globals: what the description's values mean, now that their shaders are known. */
#include <string.h>

#include "unity/pipeline/loader.h"

/* What a value's own bookkeeping counts as, in numbers. */
enum { VALUE_COST = 4, ROW = 4 };

bool xr_is_plain_color(const xr_property *property)
{
    return property && property->type == XR_PROPERTY_COLOR && !xr_property_attribute(property, "HDR");
}

static bool is_srgb_property(const xr_property *property)
{
    return property && (xr_property_attribute(property, "Gamma") || xr_is_plain_color(property));
}

static xr_scene_value *vector_value(xr_task *task, const double numbers[4], bool decode)
{
    xr_scene_value *value = xr_numbers_value(task, numbers, ROW);
    for (size_t i = 0; decode && i < 3; i++) {
        value->numbers[i] = (float)xr_decode_color(numbers[i]);
    }
    return value;
}

xr_scene_value *xr_property_numbers(xr_task *task, bool linear, const xr_property *property,
                                    const double numbers[4])
{
    return vector_value(task, numbers, linear && is_srgb_property(property));
}

/* `listed` is the shader's property of that name, or NULL. A text that it does not list is a texture if it is
 * the name of one, or looks like a path. */
static bool is_texture(const xr_loader *loader, const xr_value_desc *given, const xr_property *listed)
{
    if (listed) {
        return listed->type >= XR_PROPERTY_TEXTURE_2D;
    }
    return given->form == XR_FORM_TEXTURE ||
           (given->form == XR_FORM_TEXT &&
            (strpbrk(given->text, "./\\") || xr_stock_texture_find(given->text) ||
             xr_map_get_name(&loader->assets->render_textures, given->text)));
}

static xr_scene_value *still_value(xr_loader *loader, const xr_property_desc *property,
                                   const xr_property *listed, bool decode)
{
    xr_task *task = loader->task;
    const xr_value_desc *given = &property->value;
    if (is_texture(loader, given, listed)) {
        return xr_load_texture(loader, xr_value_texture(task, given, property->name.text), listed);
    }
    if (given->form == XR_FORM_TEXT && (!listed || listed->type == XR_PROPERTY_FLOAT)) {
        const xr_scene_value word = {.kind = XR_VALUE_WORD, .word = given->text};
        return xr_copy(task, &word, sizeof word);
    }
    if (!listed && (given->form == XR_FORM_ROWS || (given->form == XR_FORM_LIST && given->count > ROW))) {
        xr_spend(loader, XR_BUDGET_NUMBERS, given->count, given->place);
        xr_scene_value *array = xr_numbers_value(task, given->numbers, given->count);
        array->rows = given->form == XR_FORM_ROWS;
        return array;
    }
    double vector[ROW];
    xr_value_vector(task, given, property->name.text, vector);
    return vector_value(task, vector, decode);
}

static xr_scene_value *animated_value(xr_loader *loader, const xr_property_desc *given,
                                      const xr_property *listed, bool decode)
{
    xrast_scene *scene = loader->scene;
    if (is_texture(loader, &given->value, listed)) {
        xr_fail(loader->task, given->name.place, "bad-keyframe",
                "\"%s\" is a texture, and keyframes change only numbers; to scroll it, animate \"%s_ST\"",
                given->name.text, given->name.text);
    }
    xr_animated_value *animated = XR_NEW(loader->task, xr_animated_value);
    *animated = (xr_animated_value){*xr_numbers_value(loader->task, NULL, ROW), &given->track, decode};
    animated->value.scope = XR_SCOPE_ANIMATED;
    animated->value.offset = (uint32_t)(ROW * scene->animated_values.count);
    xr_value_animate(animated, scene->info.time, animated->value.numbers);
    XR_PUSH(loader->task, scene->animated_values, animated);
    return &animated->value;
}

xr_usage *xr_usage_create(xr_loader *loader, const xr_property_desc *given, const xr_material *material)
{
    xr_usage *usage = XR_NEW(loader->task, xr_usage);
    *usage = (xr_usage){.given = given, .material = material};
    XR_PUSH(loader->task, loader->usages, usage);
    return usage;
}

xr_scene_value *xr_make_value(xr_loader *loader, const xr_material *material, const xr_property_desc *given,
                              xr_usage *usage)
{
    xr_spend(loader, XR_BUDGET_NUMBERS, VALUE_COST * (1 + given->track.count), given->value.place);
    const xr_property *listed = material ? xr_shader_property(material->shader, given->name.text) : NULL;
    if (usage && xr_is_plain_color(listed)) {
        xr_check_color_property(loader->task, given);
    }
    /* As in Unity, a linear scene decodes a material's colours, and never a global's. */
    const bool decode = loader->scene->linear && material &&
                        (listed ? is_srgb_property(listed) : given->value.form == XR_FORM_COLOR);
    xr_scene_value *value =
        (given->track.count ? animated_value : still_value)(loader, given, listed, decode);
    value->place = given->value.place;
    value->usage = usage;
    return value;
}

void xr_set_property(xr_loader *loader, xr_material *material, const xr_property_desc *given, xr_usage *usage)
{
    xr_scene_value *value = xr_make_value(loader, material, given, usage);
    xr_map *values = xr_own_values(loader->scene, material);
    const xr_scene_value *replaced = xr_map_get_name(values, given->name.text);
    if (replaced && replaced->usage) {
        replaced->usage->read = true; /* It is replaced, not misspelt. */
    }
    xr_map_put_name(loader->task, values, given->name.text, value);
}

void xr_set_properties(xr_loader *loader, xr_material *material, const xr_property_descs *given)
{
    for (size_t i = 0; i < given->count; i++) {
        const xr_property_desc *each = &given->items[i];
        xr_set_property(loader, material, each, each->saved ? NULL : xr_usage_create(loader, each, material));
    }
}
