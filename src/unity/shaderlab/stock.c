/* The stock shaders, and which of them stands in for each of Unity's own. */
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/library.h"

static const char *const own_names[] = {"lit", "unlit", "state", "lit-cutout", "lit-transparent"};

/* The first match counts. A final '*' matches anything. */
static const struct {
    const char *pattern, *file;
} stand_ins[] = {
    {"Diffuse", "lit"},
    {"Diffuse Detail", "lit"},
    {"Diffuse Fast", "lit"},
    {"VertexLit", "lit"},
    {"Specular", "lit"},
    {"Decal", "lit"},
    {"Bumped Diffuse", "lit"},
    {"Bumped Specular", "lit"},
    {"Parallax Diffuse", "lit"},
    {"Parallax Specular", "lit"},
    {"Reflective/*", "lit"},
    {"Self-Illumin/*", "lit"},
    {"Lightmapped/*", "lit"},
    {"Transparent/Cutout/*", "lit-cutout"},
    {"Transparent/Diffuse", "lit-transparent"},
    {"Transparent/VertexLit", "lit-transparent"},
    {"Transparent/Specular", "lit-transparent"},
    {"Transparent/Bumped *", "lit-transparent"},
    {"Transparent/Parallax *", "lit-transparent"},
    {"Standard", "standard"},
    {"Standard (Specular setup)", "standard"},
    {"Unlit/Color", "unlit-opaque"},
    {"Unlit/Texture", "unlit-opaque"},
    {"Unlit (Supports Lightmap)", "unlit-opaque"},
    {"Unlit/Transparent", "unlit-transparent"},
    {"Unlit/Transparent Cutout", "unlit-cutout"},
    {"Sprites/Default", "unlit-transparent"},
    {"Sprites/Diffuse", "lit-transparent"},
    {"UI/Default", "unlit-transparent"},
    {"Particles/Alpha Blended", "unlit-transparent"},
    {"Particles/Additive", "unlit-additive"},
    {"Universal Render Pipeline/Lit", "urp-lit"},
    {"Universal Render Pipeline/Simple Lit", "urp-lit"},
    {"Universal Render Pipeline/Complex Lit", "urp-lit"},
    {"Universal Render Pipeline/Unlit", "urp-unlit"},
};

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static bool matches(const char *name, const char *pattern)
{
    const size_t length = strcspn(pattern, "*");
    return pattern[length] ? strncmp(name, pattern, length) == 0 : xr_equal_ignoring_case(name, pattern);
}

/* Unity has most of these shaders under two or three names. */
static const char *stand_in_for(const char *name)
{
    name = without_prefix(without_prefix(name, "Legacy Shaders/"), "Mobile/");
    for (size_t i = 0; i < XR_COUNT(stand_ins); i++) {
        if (matches(name, stand_ins[i].pattern)) {
            return stand_ins[i].file;
        }
    }
    return NULL;
}

static const char *own_name(const char *name)
{
    for (size_t i = 0; i < XR_COUNT(own_names); i++) {
        if (xr_equal_ignoring_case(name, own_names[i])) {
            return own_names[i];
        }
    }
    return NULL;
}

const xr_shader *xr_shader_load_stock(xr_task *task, xr_shader_library *library, const char *name)
{
    const char *own = own_name(name);
    const char *file = own ? own : stand_in_for(name);
    xr_shader *shader = xr_map_get_name(&library->stock_shaders, own ? own : name);
    if (shader || !file) {
        return shader;
    }
    xr_task lasting = xr_library_task(task, library);
    shader = XR_NEW(&lasting, xr_shader);
    *shader = (xr_shader){
        .source = xr_library_read_built_in(task, library, xr_format(task, "stock/%s.shader", file)),
        .library = library,
        .stock = true,
        .stands_in = !own,
    };
    xr_shader_parse(&lasting, shader);
    shader->name = own ? own : xr_string_copy(&lasting, name);
    xr_map_put_name(&lasting, &library->stock_shaders, shader->name, shader);
    return shader;
}
