/* Reads "#pragma surface", and lists the passes that it stands for. */
#include "unity/shaderlab/surface/surface.h"

#include <string.h>

#include "base/text.h"

/* These concern lightmaps, further lights' shadows, instancing, the deferred renderer or speed, so change no
 * picture here. */
static const char *const idle_options[] = {
    "approxview",     "dithercrossfade",    "dualforward",     "exclude_path",  "finalgbuffer",
    "finalprepass",   "fullforwardshadows", "interpolateview", "nodirlightmap", "nodynlightmap",
    "noinstancing",   "nolightmap",         "nolppv",          "nometa",        "noshadowmask",
    "novertexlights", "softvegetation",     "tessphong",
};

static const struct blend_option {
    const char *name, *value;
    xr_surface_blend blend;
} blend_options[] = {
    {"alpha", "blend", XR_SURFACE_FADE},           {"alpha", "fade", XR_SURFACE_FADE},
    {"alpha", "premul", XR_SURFACE_PREMULTIPLIED}, {"decal", "add", XR_SURFACE_DECAL_ADD},
    {"decal", "blend", XR_SURFACE_DECAL_BLEND},
};

/* Unity writes the state of an alpha option into the SubShader, where later passes inherit it. */
static const struct {
    const char *subshader, *base, *add;
} blend_states[] = {
    [XR_SURFACE_OPAQUE] = {"", "", "ZWrite Off Blend One One"},
    [XR_SURFACE_FADE] = {"ZWrite Off ColorMask RGB", "Blend SrcAlpha OneMinusSrcAlpha", "Blend SrcAlpha One"},
    [XR_SURFACE_PREMULTIPLIED] = {"ZWrite Off ColorMask RGB", "Blend One OneMinusSrcAlpha", "Blend One One"},
    [XR_SURFACE_DECAL_ADD] = {"", "ZWrite Off Blend One One", "ZWrite Off Blend One One"},
    [XR_SURFACE_DECAL_BLEND] = {"", "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha",
                                "ZWrite Off Blend SrcAlpha One"},
};

/* "name" or "name:value". */
typedef struct option {
    const char *name, *value;
    xr_place place;
} option;

static bool is_named(const option *given, const char *name)
{
    return xr_equal_ignoring_case(given->name, name);
}

static bool read_flag(xr_surface *surface, const option *given)
{
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"addshadow", &surface->add_shadow},        {"halfasview", &surface->half_as_view},
        {"keepalpha", &surface->keep_alpha},        {"noambient", &surface->no_ambient},
        {"noforwardadd", &surface->no_forward_add}, {"nofog", &surface->no_fog},
        {"noshadow", &surface->no_shadow},
    };
    for (size_t i = 0; i < XR_COUNT(flags); i++) {
        if (is_named(given, flags[i].name)) {
            *flags[i].flag = true;
            return true;
        }
    }
    return false;
}

static bool is_identifier(const char *text)
{
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return text[0] && !strchr("0123456789", text[0]) && text[strspn(text, allowed)] == '\0';
}

static bool read_reference(xr_task *task, xr_surface *surface, const option *given)
{
    const struct {
        const char *name, *example;
        xr_hlsl_word *word;
    } references[] = {
        {"alphatest", "_Cutoff", &surface->alpha_test},
        {"finalcolor", "tint", &surface->final_color},
        {"tessellate", "tess", &surface->tessellate},
        {"vertex", "vert", &surface->vertex},
    };
    for (size_t i = 0; i < XR_COUNT(references); i++) {
        if (!is_named(given, references[i].name)) {
            continue;
        }
        if (!given->value[0]) {
            xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, given->place, "unknown-surface-option",
                      "'%s' is ignored unless a colon and a name follow with no space, as in %s:%s",
                      given->name, references[i].name, references[i].example);
            return true;
        }
        if (!is_identifier(given->value)) {
            xr_fail(task, given->place, "bad-surface-pragma", "'%s' needs a name after a colon, as in %s:%s",
                    given->name, references[i].name, references[i].example);
        }
        *references[i].word = (xr_hlsl_word){given->value, given->place};
        return true;
    }
    return false;
}

static bool read_blend(xr_surface *surface, const option *given)
{
    if (is_named(given, "alpha") && (!given->value[0] || xr_equal_ignoring_case(given->value, "auto"))) {
        surface->blend = surface->standard ? XR_SURFACE_PREMULTIPLIED : XR_SURFACE_FADE;
        return true;
    }
    for (size_t i = 0; i < XR_COUNT(blend_options); i++) {
        if (is_named(given, blend_options[i].name) &&
            xr_equal_ignoring_case(given->value, blend_options[i].value)) {
            surface->blend = blend_options[i].blend;
            return true;
        }
    }
    return false;
}

static bool is_idle(const option *given)
{
    for (size_t i = 0; i < XR_COUNT(idle_options); i++) {
        if (is_named(given, idle_options[i])) {
            return true;
        }
    }
    return false;
}

/* People put commas between the words. */
static xr_hlsl_word word_at(xr_task *task, const xr_hlsl_pragma *pragma, size_t index)
{
    const xr_hlsl_word word = pragma->words[index];
    return (xr_hlsl_word){xr_string_slice(task, word.text, strcspn(word.text, ",;")), word.place};
}

/* Takes one word, or two if there is a blank after the colon. */
static option next_option(xr_task *task, const xr_hlsl_pragma *pragma, size_t *index)
{
    xr_hlsl_word word = word_at(task, pragma, (*index)++);
    size_t length = strcspn(word.text, ":");
    const char *value = word.text + length;
    if (*value == ':' && *++value == '\0' && *index < pragma->word_count) {
        value = word_at(task, pragma, (*index)++).text;
    }
    return (option){xr_string_slice(task, word.text, length), value, word.place};
}

static void read_option(xr_task *task, xr_surface *surface, const option *given)
{
    if (read_flag(surface, given) || read_reference(task, surface, given) || read_blend(surface, given) ||
        is_idle(given) || !given->name[0]) {
        return;
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, given->place, "unknown-surface-option",
              "'%s%s%s' is not a surface shader option, and is ignored", given->name,
              given->value[0] ? ":" : "", given->value);
}

static void add_pass(xr_task *task, xr_surface *surface, xr_light_mode light_mode, const char *state)
{
    const char *name = light_mode == XR_LIGHT_MODE_SHADOW_CASTER ? "SHADOWCASTER" : "FORWARD";
    if (surface->alpha_test.text) {
        state = xr_format(task, "%s ColorMask RGB", state);
    }
    XR_PUSH(task, surface->passes, (xr_surface_pass){name, light_mode, state});
}

static void add_passes(xr_task *task, xr_surface *surface)
{
    surface->subshader_state = blend_states[surface->blend].subshader;
    add_pass(task, surface, XR_LIGHT_MODE_FORWARD_BASE, blend_states[surface->blend].base);
    if (!surface->no_forward_add) {
        add_pass(task, surface, XR_LIGHT_MODE_FORWARD_ADD, blend_states[surface->blend].add);
    }
    if (surface->add_shadow) {
        add_pass(task, surface, XR_LIGHT_MODE_SHADOW_CASTER, "ZWrite On ZTest LEqual");
    }
}

static xr_hlsl_word read_name(xr_task *task, const xr_hlsl_pragma *pragma, size_t index)
{
    if (index >= pragma->word_count || !is_identifier(word_at(task, pragma, index).text)) {
        xr_fail(
            task, pragma->name.place, "bad-surface-pragma",
            "#pragma surface needs a function and a lighting model, as in '#pragma surface surf Lambert'");
    }
    return word_at(task, pragma, index);
}

const xr_surface *xr_surface_read(xr_task *task, const xr_hlsl_pragma *pragma)
{
    xr_surface *surface = XR_NEW(task, xr_surface);
    surface->place = pragma->name.place;
    surface->function = read_name(task, pragma, 0);
    surface->model = read_name(task, pragma, 1);
    surface->standard =
        strcmp(surface->model.text, "Standard") == 0 || strcmp(surface->model.text, "StandardSpecular") == 0;
    for (size_t index = 2; index < pragma->word_count;) {
        option given = next_option(task, pragma, &index);
        read_option(task, surface, &given);
    }
    add_passes(task, surface);
    return surface;
}
