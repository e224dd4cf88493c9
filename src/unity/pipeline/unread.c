/* Warns of the properties, globals and keywords that a scene gives and nothing reads. */
#include <string.h>

#include "base/ascii.h"
#include "unity/pipeline/loader.h"

/* Only the first few warnings look for a suggestion, which bounds the time. */
enum { MOST_SUGGESTIONS = 200 };

typedef struct warner {
    const xr_loader *loader;
    xr_task *scratch;
    xr_map said; /* Many objects may repeat one mistake. */
} warner;

/* Suggestions. */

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

/* Warnings. */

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
