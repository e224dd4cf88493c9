/* Properties and globals: what the description's values mean, now that their shaders are known. After
 * planning, those that nothing reads get a warning, and so do such keywords. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

/* What a value's own bookkeeping counts as, in numbers. */
enum { VALUE_COST = 4, ROW = 4 };

bool xr_is_plain_color(const xr_property *property)
{
    return property && property->type == XR_PROPERTY_COLOR && !xr_property_attribute(property, "HDR");
}

/* Whether its numbers are written in sRGB. An [HDR] colour is taken as linear, unless it also says
 * [Gamma]. */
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

/* A value without keyframes is a texture, a word for render state or a keyword, an array or matrix, or
 * else four numbers. */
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

/* What nothing reads. */

/* Only the first few warnings look for a suggestion, which bounds the time. */
enum { MOST_SUGGESTIONS = 200 };

typedef struct warner {
    const xr_loader *loader;
    xr_task *scratch;
    xr_map said; /* Many objects may repeat one mistake. */
} warner;

static bool is_same_letter(char a, char b)
{
    return a == b || (xr_is_letter(a) && (a ^ b) == 'a' - 'A');
}

static bool is_slip_of_finger(const char *text, size_t length)
{
    return length == 0 || (length == 1 && (*text == '_' || (*text >= 'a' && *text <= 'z')));
}

/* Whether the names differ only in letter case, in one small letter, or by two letters that changed places.
 * A capital or a digit makes another real name, as _ZFail is beside _Fail, and so does any more than that:
 * _BumpMap is no misspelling of _BaseMap. */
static bool is_misspelling(const char *a, const char *b)
{
    for (; *a && is_same_letter(*a, *b); a++, b++) {
    }
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    for (; a_length && b_length && is_same_letter(a[a_length - 1], b[b_length - 1]); b_length--) {
        a_length--;
    }
    const bool swapped = a_length == 2 && b_length == 2 && a[0] == b[1] && a[1] == b[0];
    return swapped || (is_slip_of_finger(a, a_length) && is_slip_of_finger(b, b_length));
}

const char *xr_suggest_property(const xr_loader *loader, const char *name, const xr_shader *shader)
{
    const xr_frame_resources *resources = &loader->scene->resources;
    const char *meant = NULL;
    for (size_t i = 0; shader && i < shader->properties.count; i++) {
        meant =
            is_misspelling(name, shader->properties.items[i].name) ? shader->properties.items[i].name : meant;
    }
    for (size_t i = 0; !meant && i < resources->programs.count; i++) {
        for (size_t j = 0; j < xrast_program_uniform_count(resources->programs.items[i]); j++) {
            const char *uniform = xrast_program_uniform(resources->programs.items[i], j)->name;
            meant = strcmp(name, uniform) != 0 && is_misspelling(name, uniform) ? uniform : meant;
        }
    }
    return meant ? xr_did_you_mean(loader->task, name, &meant, 1, sizeof meant) : "";
}

static bool is_new(warner *warnings, const char *name, const xr_material *material)
{
    const char *key = xr_format(warnings->scratch, "%s\n%s", name, material ? material->shader->name : "");
    return xr_map_add_name(warnings->scratch, &warnings->said, key);
}

static const char *suggestion(const warner *warnings, const char *name, const xr_shader *shader)
{
    return warnings->said.count <= MOST_SUGGESTIONS ? xr_suggest_property(warnings->loader, name, shader)
                                                    : "";
}

static void warn_of_global(warner *warnings, const xr_usage *usage)
{
    const xr_placed_text *name = &usage->given->name;
    if (is_new(warnings, name->text, NULL)) {
        xr_report(warnings->scratch->diagnostics, XRAST_SEVERITY_WARNING, name->place, "unused-global",
                  "nothing reads the global \"%s\"%s", name->text,
                  usage->hidden ? ": each material that might has a property of that name, which comes first"
                                : suggestion(warnings, name->text, NULL));
    }
}

/* A material that is not drawn has no programs to ask. One that only a replacement draws keeps the properties
 * of its own shader for other cameras and other scenes. */
static void warn_of_property(warner *warnings, const xr_usage *usage)
{
    const xr_placed_text *name = &usage->given->name;
    const xr_shader *shader = usage->material->shader;
    const xr_material_plan *plan = &warnings->loader->material_plans[usage->material->index];
    const bool listed = xr_shader_property(shader, name->text) != NULL;
    if (!(listed ? plan->shaded : plan->drawn) || !is_new(warnings, name->text, usage->material)) {
        return;
    }
    xr_report(warnings->scratch->diagnostics, XRAST_SEVERITY_WARNING, name->place, "unused-property",
              "nothing reads \"%s\": the shader \"%s\" %s%s", name->text, shader->name,
              listed ? "lists it, but no pass that is drawn uses it; it may need a keyword"
                     : "has no such property",
              listed ? "" : suggestion(warnings, name->text, shader));
}

static void warn_of_keywords(warner *warnings, const xr_placed_texts *keywords, const xr_material *material)
{
    for (size_t i = 0; i < keywords->count; i++) {
        const xr_placed_text *each = &keywords->items[i];
        if (!xr_map_get(&warnings->loader->read_keywords, &each->text, sizeof each->text) &&
            is_new(warnings, each->text, material)) {
            xr_report(
                warnings->scratch->diagnostics, XRAST_SEVERITY_WARNING, each->place, "unused-keyword",
                "nothing reads the keyword \"%s\": no pass that is drawn%s names it in a multi_compile or "
                "shader_feature line",
                each->text, material ? " with this material" : "");
        }
    }
}

void xr_warn_of_unread(const xr_loader *loader)
{
    const xr_description *given = loader->scene->given;
    xr_task scratch = xr_task_scratch(loader->task);
    warner warnings = {loader, &scratch, {0}};
    for (size_t i = 0; i < loader->usages.count; i++) {
        const xr_usage *usage = loader->usages.items[i];
        if (!usage->read) {
            (usage->material ? warn_of_property : warn_of_global)(&warnings, usage);
        }
    }
    warn_of_keywords(&warnings, &given->keywords, NULL);
    for (size_t i = 0; i < given->materials.count; i++) {
        const xr_material_desc *material = given->materials.items[i];
        if (loader->material_plans[i].drawn && !material->has_saved_keywords) {
            warn_of_keywords(&warnings, &material->keywords, loader->scene->materials.items[i]);
        }
    }
    xr_arena_destroy(scratch.arena);
}
