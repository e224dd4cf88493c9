/* Properties and globals, with their keyframes. */
#include <string.h>

#include "base/text.h"
#include "base/trig.h"
#include "unity/pipeline/loader.h"

/* A property that a material sets and its shader does not list. */
typedef struct xr_unlisted_property {
    const xr_json *key;
    const xr_scene_value *value;
    const xr_shader *shader;
} unlisted_property;

/* What a value's own bookkeeping counts as, in numbers. */
enum { VALUE_COST = 4, ROW = 4 };

xr_scene_value xr_numbers_value(xr_task *task, const double *numbers, size_t count)
{
    const xr_scene_value value = {.count = (uint32_t)count, .numbers = XR_NEW_ARRAY(task, float, count)};
    for (size_t i = 0; numbers && i < count; i++) {
        value.numbers[i] = (float)numbers[i];
    }
    return value;
}

static bool is_texture_property(const xr_property *property)
{
    return property && property->type >= XR_PROPERTY_TEXTURE_2D;
}

static bool is_srgb_property(const xr_property *property)
{
    return property->type == XR_PROPERTY_COLOR ? !xr_property_attribute(property, "HDR")
                                               : xr_property_attribute(property, "Gamma") != NULL;
}

static xr_scene_value *new_numbers(xr_task *task, const double numbers[ROW], size_t count, bool decode)
{
    xr_scene_value *value = XR_NEW(task, xr_scene_value);
    *value = xr_numbers_value(task, numbers, count);
    for (size_t i = 0; decode && i < count && i < 3; i++) {
        value->numbers[i] = (float)xr_srgb_to_linear(numbers[i]);
    }
    return value;
}

xr_scene_value *xr_property_numbers(xr_loader *loader, const xr_property *property, const double numbers[4])
{
    return new_numbers(loader->task, numbers, ROW, loader->scene->linear && is_srgb_property(property));
}

static const xr_property *listed_property(const xr_material *material, const char *name)
{
    return material ? xr_shader_property(material->shader, name) : NULL;
}

/* Whether the numbers are sRGB and the shader needs them linear. As in Unity, globals never are. */
static bool needs_decoding(const xr_loader *loader, const xr_json *json, const char *name,
                           const xr_material *material)
{
    if (!loader->scene->linear || !material) {
        return false;
    }
    const xr_property *property = listed_property(material, name);
    return property ? is_srgb_property(property) : xr_json_is(json, XR_JSON_STRING);
}

/* A number, true or false, a colour, or a list of up to four numbers. */
static void read_row(xr_task *task, const xr_json *json, const char *name, double row[ROW])
{
    memset(row, 0, ROW * sizeof *row);
    if (xr_json_is(json, XR_JSON_STRING)) {
        xr_read_color(task, json, name, row);
    } else if (xr_json_is(json, XR_JSON_BOOLEAN)) {
        row[0] = json->boolean;
    } else if (!xr_json_is(json, XR_JSON_ARRAY)) {
        row[0] = xr_json_number(task, json, name);
    } else if (xr_json_numbers(task, json, name, row, 1, ROW) == 3) {
        row[3] = 1;
    }
}

static bool is_list_of_rows(const xr_json *json)
{
    return xr_json_is(json, XR_JSON_ARRAY) && json->count > 0 &&
           (xr_json_is(json->items, XR_JSON_ARRAY) || xr_json_is(json->items, XR_JSON_STRING));
}

/* For an array or a matrix. */
static xr_scene_value *read_long_list(xr_loader *loader, const xr_json *list, const char *name)
{
    const bool rows = is_list_of_rows(list);
    const size_t stride = rows ? ROW : 1;
    xr_spend(loader, XR_BUDGET_NUMBERS, list->count * stride, xr_json_place(list));
    xr_scene_value *value = XR_NEW(loader->task, xr_scene_value);
    *value = xr_numbers_value(loader->task, NULL, list->count * stride);
    value->rows = rows;
    for (size_t i = 0; i < list->count; i++) {
        double row[ROW];
        read_row(loader->task,
                 rows ? &list->items[i] : xr_json_expect(loader->task, &list->items[i], name, XR_JSON_NUMBER),
                 name, row);
        for (size_t column = 0; column < stride; column++) {
            value->numbers[i * stride + column] = (float)row[column];
        }
    }
    return value;
}

static bool is_word(const xr_json *json, const xr_property *property)
{
    return xr_json_is(json, XR_JSON_STRING) && json->string[0] != '#' &&
           (!property || property->type == XR_PROPERTY_FLOAT);
}

static bool is_texture(const xr_loader *loader, const xr_json *json, const xr_property *property)
{
    if (property) {
        return is_texture_property(property);
    }
    return xr_json_is(json, XR_JSON_OBJECT) ||
           (is_word(json, NULL) &&
            (strpbrk(json->string, "./\\") || xr_is_texture_name(loader, json->string)));
}

static xr_scene_value *read_any_value(xr_loader *loader, const xr_json *json, const char *name,
                                      const xr_material *material)
{
    const xr_property *property = listed_property(material, name);
    if (is_texture(loader, json, property)) {
        return xr_read_texture(loader, json, name, property);
    }
    if (is_word(json, property)) {
        return xr_copy(loader->task, &(xr_scene_value){.kind = XR_VALUE_WORD, .word = json->string},
                       sizeof(xr_scene_value));
    }
    if (!property && xr_json_is(json, XR_JSON_ARRAY) && (json->count > ROW || is_list_of_rows(json))) {
        return read_long_list(loader, json, name);
    }
    double row[ROW];
    read_row(loader->task, json, name, row);
    return new_numbers(loader->task, row, ROW, needs_decoding(loader, json, name, material));
}

xr_scene_value *xr_read_value(xr_loader *loader, const xr_json *json, const char *name,
                              const xr_material *material)
{
    xr_spend(loader, XR_BUDGET_NUMBERS, VALUE_COST, xr_json_place(json));
    xr_scene_value *value = read_any_value(loader, json, name, material);
    value->place = xr_json_place(json);
    return value;
}

static xr_map *values_of(xr_loader *loader, xr_material *material)
{
    return material ? &material->values : &loader->scene->globals;
}

static void put_value(xr_loader *loader, xr_material *material, const xr_json *key, xr_scene_value *value)
{
    xr_map_put_name(loader->task, values_of(loader, material), key->string, value);
    if (material && !listed_property(material, key->string)) {
        XR_PUSH(loader->task, loader->unlisted, (unlisted_property){key, value, material->shader});
    }
}

static xr_animated_value *animated_value(xr_loader *loader, xr_material *material, const xr_json *key,
                                         const xr_json *json)
{
    xr_scene_value *known = xr_map_get_name(values_of(loader, material), key->string);
    if (known && known->scope == XR_SCOPE_ANIMATED) {
        return (xr_animated_value *)known;
    }
    if (is_texture_property(listed_property(material, key->string))) {
        xr_fail(loader->task, xr_json_place(key), "bad-keyframe",
                "\"%s\" is a texture, and keyframes change only numbers; to scroll it, animate \"%s_ST\"",
                key->string, key->string);
    }
    xr_animated_value *animated = XR_NEW(loader->task, xr_animated_value);
    animated->value = xr_numbers_value(loader->task, NULL, ROW);
    animated->value.place = xr_json_place(json);
    animated->value.scope = XR_SCOPE_ANIMATED;
    animated->value.offset = (uint32_t)(ROW * loader->scene->animated_values.count);
    animated->decode = needs_decoding(loader, json, key->string, material);
    if (known) {
        known->used = true; /* It is replaced, not misspelt. */
    }
    put_value(loader, material, key, &animated->value);
    XR_PUSH(loader->task, loader->scene->animated_values, animated);
    return animated;
}

static void read_keyframe(xr_loader *loader, const xr_json *keyframe, const char *key, xr_material *material)
{
    const xr_json *values = xr_json_get_typed(loader->task, keyframe, key, XR_JSON_OBJECT);
    for (size_t i = 0; values && i < values->count; i++) {
        const xr_json *name = xr_json_key_at(values, i);
        const xr_json *json = xr_json_value_at(values, i);
        xr_spend(loader, XR_BUDGET_NUMBERS, VALUE_COST, xr_json_place(json));
        xr_animated_value *animated = animated_value(loader, material, name, json);
        if (is_word(json, NULL)) {
            xr_fail(loader->task, xr_json_place(json), "bad-keyframe",
                    "keyframes take numbers and colours; give \"%s\" its number", name->string);
        }
        xr_key read = xr_read_key(loader->task, keyframe);
        read_row(loader->task, json, name->string, read.value);
        XR_PUSH(loader->task, animated->track, read);
        xr_value_animate(animated, loader->scene->info.time, animated->value.numbers);
    }
}

void xr_read_values(xr_loader *loader, const xr_json *object, const char *key, xr_material *material)
{
    const xr_json *values = xr_json_get_typed(loader->task, object, key, XR_JSON_OBJECT);
    for (size_t i = 0; values && i < values->count; i++) {
        const xr_json *name = xr_json_key_at(values, i);
        put_value(loader, material, name,
                  xr_read_value(loader, xr_json_value_at(values, i), name->string, material));
    }
    const xr_items keyframes = xr_read_list(loader->task, object, "keyframes");
    xr_spend(loader, XR_BUDGET_NUMBERS, keyframes.count, xr_json_place(object));
    for (size_t i = 0; i < keyframes.count; i++) {
        read_keyframe(loader, &keyframes.items[i], key, material);
    }
}

void xr_warn_of_misspelt_properties(xr_loader *loader)
{
    enum { MOST_CHECKED = 1000 };
    for (size_t i = 0, checked = 0; i < loader->unlisted.count && checked < MOST_CHECKED; i++) {
        const unlisted_property *each = &loader->unlisted.items[i];
        const xr_shader *shader = each->shader;
        if (each->value->used || shader->properties.count == 0) {
            continue;
        }
        checked++;
        const char *nearest = xr_nearest_word(each->key->string, &shader->properties.items->name,
                                              shader->properties.count, sizeof(xr_property));
        if (nearest) {
            xr_report(loader->task->diagnostics, XRAST_SEVERITY_WARNING, xr_json_place(each->key),
                      "unused-property", "nothing reads \"%s\"; did you mean \"%s\"?", each->key->string,
                      nearest);
        }
    }
}
