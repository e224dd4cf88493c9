/* Which macros are defined when a pass is compiled. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/code.h"

/* What is enabled, in two ranks: within one set, a keyword that was asked for beats one that a property
 * implies. */
typedef struct enabled_keywords {
    xr_map asked, implied;
} enabled_keywords;

typedef struct definer {
    xr_task *task;
    xr_defines defines;
    xr_map names;
} definer;

static void enable(xr_task *task, xr_map *keywords, const char *keyword)
{
    xr_map_put_name(task, keywords, keyword, keywords);
}

/* The keyword that Unity makes of a property's name and an ending. */
static const char *derived_keyword(xr_task *task, const xr_property *property, const char *ending)
{
    char *keyword = xr_lab_upper_case(task, xr_format(task, "%s_%s", property->name, ending));
    for (char *space = keyword; (space = strchr(space, ' '));) {
        *space = '_';
    }
    return keyword;
}

static xr_property_value value_of(const xr_property *property, xr_property_lookup properties)
{
    xr_property_value value = {0};
    if (properties.find && properties.find(properties.user, property->name, &value)) {
        return value;
    }
    return (xr_property_value){.number = property->value[0]};
}

/* An attribute may also be written with the prefix of its C# class: [MaterialToggle]. */
static const xr_attribute *find_drawer(const xr_property *property, const char *class_name)
{
    const xr_attribute *attribute = xr_property_attribute(property, class_name + strlen("Material"));
    return attribute ? attribute : xr_property_attribute(property, class_name);
}

static bool is_switched_on(xr_task *task, const xr_property *property, xr_property_value value)
{
    const float threshold = 0.001F;
    if (value.word && !xr_equal_ignoring_case(value.word, "On") &&
        !xr_equal_ignoring_case(value.word, "Off")) {
        xr_fail(task, value.place.source ? value.place : property->place, "unknown-word",
                "%s is a toggle, which takes On, Off or a number, and not '%.80s'", property->name,
                value.word);
    }
    return value.word ? xr_equal_ignoring_case(value.word, "On") : fabsf(value.number) > threshold;
}

/* The option that the value names or numbers; NULL for a number past the last. */
static const char *chosen_option(xr_task *task, const xr_property *property, const char *options,
                                 xr_property_value value)
{
    const char *at = options;
    for (size_t index = 0; *at; index++) {
        const size_t length = strcspn(at, ",");
        const char *option = xr_lab_trim(task, at, length);
        if (value.word ? xr_equal_ignoring_case(value.word, option) : truncf(value.number) == (float)index) {
            return option;
        }
        at += length + (at[length] == ',');
    }
    if (value.word) {
        xr_fail(task, value.place.source ? value.place : property->place, "unknown-word",
                "%s takes one of %.200s, and not '%.80s'", property->name, options, value.word);
    }
    return NULL;
}

/* The keyword that a property's attribute enables at its present value, or NULL. */
static const char *implied_keyword(xr_task *task, const xr_property *property, xr_property_lookup properties)
{
    const xr_attribute *on = find_drawer(property, "MaterialToggle");
    const xr_attribute *toggle = on ? on : find_drawer(property, "MaterialToggleOff");
    const xr_attribute *choice = find_drawer(property, "MaterialKeywordEnum");
    if (toggle && is_switched_on(task, property, value_of(property, properties)) == (toggle == on)) {
        return *toggle->arguments ? toggle->arguments : derived_keyword(task, property, on ? "ON" : "OFF");
    }
    const char *option =
        choice ? chosen_option(task, property, choice->arguments, value_of(property, properties)) : NULL;
    return option ? derived_keyword(task, property, option) : NULL;
}

static enabled_keywords find_enabled(xr_task *task, const xr_pass *pass, const xr_variant *variant)
{
    enabled_keywords enabled = {0};
    const xr_shader *shader = variant->material_shader ? variant->material_shader : pass->shader;
    for (size_t i = 0; i < variant->keyword_count; i++) {
        enable(task, &enabled.asked, variant->keywords[i]);
    }
    for (size_t i = 0; !variant->saved && i < shader->properties.count; i++) {
        const char *keyword = implied_keyword(task, &shader->properties.items[i], variant->properties);
        if (keyword) {
            enable(task, &enabled.implied, keyword);
        }
    }
    return enabled;
}

static const char *first_in(const xr_keyword_set *set, const xr_map *keywords)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] && xr_map_get_name(keywords, set->items[i])) {
            return set->items[i];
        }
    }
    return NULL;
}

static void define(definer *list, const char *name, const char *value)
{
    if (name && !xr_map_get_name(&list->names, name)) {
        enable(list->task, &list->names, name);
        XR_PUSH(list->task, list->defines, (xrast_define){name, value});
    }
}

/* Of each set, what the light has already defined; or else what is enabled; or else the first. */
static void define_keywords(definer *list, const xr_pragmas *pragmas, const enabled_keywords *enabled)
{
    for (size_t i = 0; i < pragmas->keyword_sets.count; i++) {
        const xr_keyword_set *set = &pragmas->keyword_sets.items[i];
        const char *keyword = first_in(set, &list->names);
        keyword = keyword ? keyword : first_in(set, &enabled->asked);
        keyword = keyword ? keyword : first_in(set, &enabled->implied);
        define(list, keyword || !set->count ? keyword : set->items[0], "1");
    }
    for (size_t i = 0; i < pragmas->branch_keywords.count; i++) {
        const char *keyword = pragmas->branch_keywords.items[i];
        const bool is_on =
            xr_map_get_name(&enabled->asked, keyword) || xr_map_get_name(&enabled->implied, keyword);
        define(list, keyword[strspn(keyword, "_")] ? keyword : NULL, is_on ? "1" : "0");
    }
}

static bool has_keyword(const char *const *keywords, size_t count, const char *keyword)
{
    for (size_t i = 0; i < count; i++) {
        if (keywords[i] && strcmp(keywords[i], keyword) == 0) {
            return true;
        }
    }
    return false;
}

bool xr_pass_declares_keyword(xr_task *task, const xr_pass *pass, const char *keyword)
{
    const xr_pragmas *pragmas = xr_pass_pragmas(task, pass);
    bool declares = has_keyword(pragmas->branch_keywords.items, pragmas->branch_keywords.count, keyword);
    for (size_t i = 0; i < pragmas->keyword_sets.count && !declares; i++) {
        declares =
            has_keyword(pragmas->keyword_sets.items[i].items, pragmas->keyword_sets.items[i].count, keyword);
    }
    return declares;
}

static void define_light(definer *list, const xr_pass *pass, const xr_pragmas *pragmas, xr_light_type light)
{
    static const char *const names[] = {
        [XR_LIGHT_DIRECTIONAL] = "DIRECTIONAL", [XR_LIGHT_POINT] = "POINT", [XR_LIGHT_SPOT] = "SPOT"};
    if (pass->light_mode == XR_LIGHT_MODE_FORWARD_BASE) {
        define(list, "UNITY_PASS_FORWARDBASE", "1");
        define(list, "DIRECTIONAL", "1");
        define(list, "LIGHTPROBE_SH", "1");
    } else if (pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD) {
        define(list, "UNITY_PASS_FORWARDADD", "1");
        define(list, names[light], "1");
    } else if (pass->light_mode == XR_LIGHT_MODE_SHADOW_CASTER) {
        define(list, "UNITY_PASS_SHADOWCASTER", "1");
        define(list, "SHADOWS_DEPTH", "1");
    } else if (pragmas->expects_main_light) {
        define(list, "DIRECTIONAL", "1");
    }
}

xr_defines xr_variant_defines(xr_task *task, const xr_pass *pass, const xr_variant *variant,
                              xr_api_macros macros)
{
    const xr_pragmas *pragmas = xr_pass_pragmas_under(task, pass, macros);
    definer list = {.task = task};
    xr_add_platform_defines(task, &list.defines, macros);
    define(&list, "SHADER_TARGET", pragmas->target);
    if (!variant->linear) {
        define(&list, "UNITY_COLORSPACE_GAMMA", "1");
    }
    if (pass->shader->stock) {
        define(&list, "XRAST_STOCK", "1");
    }
    if (variant->pipeline == XR_PIPELINE_URP) {
        define(&list, "XRAST_URP", "1");
    }
    if (variant->sky_light) {
        define(&list, "XRAST_SKY_LIGHT", "1");
    }
    define_light(&list, pass, pragmas, variant->light);
    if (pragmas->keyword_sets.count || pragmas->branch_keywords.count) {
        const enabled_keywords enabled = find_enabled(task, pass, variant);
        define_keywords(&list, pragmas, &enabled);
    }
    return list.defines;
}
