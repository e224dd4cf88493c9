/* Surface shaders. "#pragma surface" stands for ordinary passes, whose stages are HLSL, in
 * embedded/include/xrast/SurfaceStages.hlsl. The user's program goes between SurfacePrelude.hlsl and that
 * file. It is parsed once beforehand to learn its types and functions, which macros then describe to the
 * stages. */
#include <string.h>

#include "unity/shaderlab/code.h"

/* The pragma. */

/* These concern lightmaps, further lights' shadows, instancing, the deferred renderer or speed, so change no
 * picture here. */
static const char *const idle_options[] = {
    "approxview",     "dithercrossfade",    "dualforward",     "exclude_path",  "finalgbuffer",
    "finalprepass",   "fullforwardshadows", "interpolateview", "nodirlightmap", "nodynlightmap",
    "noinstancing",   "nolightmap",         "nolppv",          "nometa",        "noshadowmask",
    "novertexlights", "softvegetation",     "tessphong",
};

static const struct {
    const char *name, *value;
    xr_surface_blend blend;
} blend_options[] = {
    {"alpha", "blend", XR_SURFACE_FADE},           {"alpha", "fade", XR_SURFACE_FADE},
    {"alpha", "premul", XR_SURFACE_PREMULTIPLIED}, {"decal", "add", XR_SURFACE_DECAL_ADD},
    {"decal", "blend", XR_SURFACE_DECAL_BLEND},
};

/* "name" or "name:value". */
typedef struct option {
    const char *name, *value;
    xr_place place;
} option;

/* This and the two other readers of options return false if the option is not of their kind. */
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
    const size_t index = xr_index_of_ignoring_case(given->name, XR_WORDS(flags));
    if (index < XR_COUNT(flags)) {
        *flags[index].flag = true;
        return true;
    }
    return xr_index_of_ignoring_case(given->name, XR_WORDS(idle_options)) < XR_COUNT(idle_options);
}

static bool is_identifier(const char *text)
{
    const char *end = text;
    while (xr_is_letter_or_digit(*end)) {
        end++;
    }
    return xr_is_letter(*text) && !*end;
}

/* The options whose value names a function or a property of the user's. */
static bool read_reference(xr_task *task, xr_surface *surface, const option *given)
{
    const struct reference {
        const char *name, *example;
        xr_hlsl_word *word;
    } references[] = {
        {"alphatest", "_Cutoff", &surface->alpha_test},
        {"finalcolor", "tint", &surface->final_color},
        {"tessellate", "tess", &surface->tessellate},
        {"vertex", "vert", &surface->vertex},
    };
    const struct reference *found = references + xr_index_of_ignoring_case(given->name, XR_WORDS(references));
    if (found == references + XR_COUNT(references)) {
        return false;
    }
    if (!given->value[0]) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, given->place, "unknown-surface-option",
                  "'%s' is ignored unless a colon and a name follow with no space, as in %s:%s", given->name,
                  found->name, found->example);
    } else if (is_identifier(given->value)) {
        *found->word = (xr_hlsl_word){given->value, given->place};
    } else {
        xr_fail(task, given->place, "bad-surface-pragma", "'%s' needs a name after a colon, as in %s:%s",
                given->name, found->name, found->example);
    }
    return true;
}

/* A plain "alpha" means premultiplied for the physically based models, and fade for the others. */
static bool read_blend(xr_surface *surface, const option *given)
{
    if (xr_equal_ignoring_case(given->name, "alpha") &&
        (!given->value[0] || xr_equal_ignoring_case(given->value, "auto"))) {
        surface->blend = surface->standard ? XR_SURFACE_PREMULTIPLIED : XR_SURFACE_FADE;
        return true;
    }
    for (size_t i = 0; i < XR_COUNT(blend_options); i++) {
        if (xr_equal_ignoring_case(given->name, blend_options[i].name) &&
            xr_equal_ignoring_case(given->value, blend_options[i].value)) {
            surface->blend = blend_options[i].blend;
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
        const option given = next_option(task, pragma, &index);
        if (*given.name && !read_flag(surface, &given) && !read_reference(task, surface, &given) &&
            !read_blend(surface, &given)) {
            xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, given.place, "unknown-surface-option",
                      "'%s%s%s' is not a surface shader option, and is ignored", given.name,
                      *given.value ? ":" : "", given.value);
        }
    }
    return surface;
}

/* The macros. */

typedef struct wrapper {
    xr_task *task;
    const xr_surface *surface;
    xr_hlsl_unit *unit;
    bool vertex_fills_input;
    xr_text macros;
} wrapper;

/* The members of Input, by where their values come from. Each text is a macro's body. */
typedef struct input_sources {
    xr_text from_mesh, from_pixel, carried;
} input_sources;

static void define(wrapper *w, const char *name, const char *value)
{
    xr_text_format(w->task, &w->macros, "#define %s %s\n", name, value ? value : "");
}

static void define_if(wrapper *w, bool condition, const char *name)
{
    if (condition) {
        define(w, name, "1");
    }
}

/* The last overload with a fitting number of parameters. `form` shows the user what is expected. */
static xr_hlsl_fields find_function(const wrapper *w, xr_hlsl_word name, size_t fewest, size_t most,
                                    const char *form)
{
    xr_hlsl_fields parameters;
    for (size_t i = 0; xr_hlsl_describe_function(w->unit, name.text, i, &parameters); i++) {
        if (parameters.count >= fewest && parameters.count <= most) {
            return parameters;
        }
    }
    xr_fail(w->task, name.place, "missing-surface-function", "the surface shader needs a function %s(%s)",
            name.text, form);
}

static xr_hlsl_fields members_of(const wrapper *w, const xr_hlsl_field *parameter)
{
    xr_hlsl_fields members;
    if (!xr_hlsl_describe_struct(w->unit, parameter->type, &members)) {
        xr_fail(w->task, parameter->place, "bad-surface-function", "'%s' must be a struct, not a %s",
                parameter->name, parameter->type);
    }
    return members;
}

static const xr_hlsl_field *find_member(xr_hlsl_fields members, const char *name)
{
    for (size_t i = 0; i < members.count; i++) {
        if (strcmp(members.items[i].name, name) == 0) {
            return &members.items[i];
        }
    }
    return NULL;
}

/* The swizzle that takes as much of a float4 as the member holds. */
static const char *leading_components(const xr_hlsl_field *member)
{
    static const char *const swizzles[] = {"x", "xy", "xyz", "xyzw"};
    return swizzles[member->components >= 1 && member->components <= 4 ? member->components - 1 : 3];
}

/* The vertex function may take a struct of its own, whose members count by their names. XRAST_KEEP_EDITS
 * copies each of them back into the mesh's vertex, once the function has run. */
static void describe_vertex_function(wrapper *w)
{
    static const char *const attributes[] = {"vertex",    "tangent",   "texcoord", "texcoord1",
                                             "texcoord2", "texcoord3", "color"};
    xr_hlsl_fields parameters = find_function(w, w->surface->vertex, 1, 2, "inout appdata_full v");
    xr_hlsl_fields members = members_of(w, &parameters.items[0]);
    xr_text edits = {0};
    for (size_t i = 0; i < XR_COUNT(attributes); i++) {
        const xr_hlsl_field *member = find_member(members, attributes[i]);
        if (member) {
            xr_text_format(w->task, &edits, "xrast_mesh.%s.%s = xrast_own.%s; ", member->name,
                           leading_components(member), member->name);
        }
    }
    if (find_member(members, "normal")) {
        xr_text_add(w->task, &edits, "xrast_mesh.normal = xrast_own.normal.xyz;");
    }
    w->vertex_fills_input = parameters.count == 2;
    define(w, "XRAST_VERTEX_FUNCTION", w->surface->vertex.text);
    define(w, "XRAST_VERTEX", parameters.items[0].type);
    define(w, "XRAST_KEEP_EDITS", edits.items);
    define_if(w, w->vertex_fills_input, "XRAST_VERTEX_FILLS_INPUT");
}

/* uv_MainTex, or uv2_MainTex for the second set. False if the member is no such coordinate. */
static bool add_texture_coordinate(wrapper *w, const xr_hlsl_field *member, xr_text *from_mesh)
{
    static const char *const sets[] = {"texcoord", "texcoord1", "texcoord2", "texcoord3"};
    if (!xr_starts_with(member->name, "uv") || member->components < 2) {
        return false;
    }
    const char *texture = member->name + 2;
    size_t set = *texture >= '2' && *texture <= '4' ? (size_t)(*texture++ - '1') : 0;
    /* A name that only starts like one, such as uvOffset, is left for the vertex function to fill. */
    if (w->vertex_fills_input && *texture != '_' && !xr_hlsl_declares(w->unit, texture)) {
        return false;
    }
    xr_text_format(w->task, from_mesh, "xrast_input.%s.xy = xrast_mesh.%s.xy", member->name, sets[set]);
    if (*texture) {
        if (!xr_hlsl_declares(w->unit, xr_format(w->task, "%s_ST", texture))) {
            xr_text_format(w->task, &w->macros, "float4 %s_ST;\n", texture);
        }
        xr_text_format(w->task, from_mesh, " * %s_ST.xy + %s_ST.zw", texture, texture);
    }
    xr_text_add(w->task, from_mesh, "; ");
    return true;
}

/* COLOR and COLOR0 are the same. */
static bool has_semantic(const xr_hlsl_field *member, const char *semantic)
{
    size_t length = strlen(semantic);
    const char *given = member->semantic ? member->semantic : "";
    return strncmp(given, semantic, length) == 0 && (!given[length] || strcmp(given + length, "0") == 0);
}

/* The member of xrast_Pixel that fills it, or NULL. */
static const char *pixel_source(const wrapper *w, const xr_hlsl_field *member)
{
    /* The last three are the rows of the tangent frame, which INTERNAL_DATA declares. */
    static const char *const by_name[] = {"worldPos",
                                          "worldNormal",
                                          "worldRefl",
                                          "viewDir",
                                          "screenPos",
                                          "internalSurfaceTtoW0",
                                          "internalSurfaceTtoW1",
                                          "internalSurfaceTtoW2"};
    const size_t index = xr_index_of(member->name, XR_WORDS(by_name));
    if (index < XR_COUNT(by_name)) {
        return by_name[index];
    }
    if (has_semantic(member, "VFACE")) {
        return "facing";
    }
    if (has_semantic(member, "SV_ISFRONTFACE")) {
        return "facing > 0";
    }
    return !w->vertex_fills_input && strcmp(member->name, "lightDir") == 0 ? "lightDir" : NULL;
}

/* A member is worked out at each pixel, or else carried from the vertices, where the mesh or the user's
 * vertex function fills it. Any other stays zero. */
static void add_input_member(wrapper *w, const xr_hlsl_field *member, size_t index, input_sources *sources)
{
    const char *pixel = pixel_source(w, member);
    if (pixel) {
        xr_text_format(w->task, &sources->from_pixel, "xrast_input.%s = xrast_pixel.%s; ", member->name,
                       pixel);
        return;
    }
    if (has_semantic(member, "COLOR")) {
        xr_text_format(w->task, &sources->from_mesh, "xrast_input.%s = xrast_mesh.color; ", member->name);
    } else if (!add_texture_coordinate(w, member, &sources->from_mesh) && !w->vertex_fills_input) {
        return;
    }
    xr_text_format(w->task, &sources->carried, "each(%s, %s, %zu) ", member->type, member->name, index);
}

/* XRAST_CARRIED lists the members that travel from the vertices, so that the stages can both declare and
 * copy them. */
static void describe_surface_function(wrapper *w)
{
    xr_hlsl_fields parameters =
        find_function(w, w->surface->function, 2, 2, "Input IN, inout SurfaceOutput o");
    xr_hlsl_fields inputs = members_of(w, &parameters.items[0]);
    input_sources sources = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        add_input_member(w, &inputs.items[i], i, &sources);
    }
    define(w, "XRAST_SURFACE_FUNCTION", w->surface->function.text);
    define(w, "XRAST_INPUT", parameters.items[0].type);
    define(w, "XRAST_OUTPUT", parameters.items[1].type);
    define(w, "XRAST_FROM_MESH", sources.from_mesh.items);
    define(w, "XRAST_FROM_PIXEL", sources.from_pixel.items);
    define(w, "XRAST_CARRIED(each)", sources.carried.items);
    define_if(w, find_member(members_of(w, &parameters.items[1]), "Occlusion"), "XRAST_HAS_OCCLUSION");
}

/* Four forms: (s, gi), (s, viewDir, gi), (s, lightDir, atten) and (s, lightDir, viewDir, atten). The model
 * NAME is the function LightingNAME, and may have a LightingNAME_GI that gathers indirect light for it. */
static void describe_lighting_model(wrapper *w)
{
    xr_hlsl_word name = {xr_format(w->task, "Lighting%s", w->surface->model.text), w->surface->model.place};
    xr_hlsl_fields parameters = find_function(w, name, 2, 4, "SurfaceOutput s, half3 lightDir, half atten");
    bool takes_gi = strcmp(parameters.items[parameters.count - 1].type, "UnityGI") == 0;
    const char *gatherer = xr_format(w->task, "%s_GI", name.text);
    define(w, "XRAST_LIGHTING_FUNCTION", name.text);
    define_if(w, takes_gi, "XRAST_LIGHTING_TAKES_GI");
    define_if(w, parameters.count == (takes_gi ? 3 : 4), "XRAST_LIGHTING_TAKES_VIEW");
    if (takes_gi && xr_hlsl_declares(w->unit, gatherer)) {
        define(w, "XRAST_GI_FUNCTION", gatherer);
    }
}

/* Fog is left to a finalcolor function if there is one, as in Unity. */
static void describe_options(wrapper *w)
{
    const xr_surface *surface = w->surface;
    if (surface->final_color.text) {
        find_function(w, surface->final_color, 3, 3, "Input IN, SurfaceOutput o, inout fixed4 color");
        define(w, "XRAST_FINAL_COLOR_FUNCTION", surface->final_color.text);
    }
    if (surface->alpha_test.text) {
        if (!xr_hlsl_declares(w->unit, surface->alpha_test.text)) {
            xr_text_format(w->task, &w->macros, "float %s;\n", surface->alpha_test.text);
        }
        define(w, "XRAST_ALPHA_CUTOFF", surface->alpha_test.text);
    }
    define_if(w, surface->keep_alpha || surface->blend != XR_SURFACE_OPAQUE, "XRAST_KEEP_ALPHA");
    define_if(w, surface->half_as_view, "XRAST_HALF_AS_VIEW");
    define_if(w, !surface->no_fog && !surface->final_color.text, "XRAST_APPLY_FOG");
}

static const char *prelude(xr_task *task, const xr_surface *surface, bool writes_normal)
{
    return xr_format(task, "%s%s%s%s#include \"xrast/SurfacePrelude.hlsl\"\n%s",
                     surface->no_ambient ? "#undef LIGHTPROBE_SH\n" : "",
                     surface->blend == XR_SURFACE_FADE ? "#define _ALPHABLEND_ON 1\n" : "",
                     surface->blend == XR_SURFACE_PREMULTIPLIED ? "#define _ALPHAPREMULTIPLY_ON 1\n" : "",
                     writes_normal ? "#define XRAST_WRITES_NORMAL 1\n" : "",
                     surface->standard ? "#include \"UnityPBSLighting.cginc\"\n" : "");
}

static xr_hlsl_span generated_span(xr_task *task, const xr_surface *surface, const char *text)
{
    const xr_source *source = xr_source_from_text(task, "<surface shader>", text, strlen(text));
    return (xr_hlsl_span){source, 0, (uint32_t)source->size, true, surface->place};
}

void xr_surface_wrap(xr_task *task, const xr_surface *surface, xr_hlsl_input *input)
{
    xr_hlsl_span *spans = XR_NEW_ARRAY(task, xr_hlsl_span, input->span_count + 2);
    memcpy(spans + 1, input->spans, input->span_count * sizeof *spans);
    spans[0] = generated_span(task, surface, prelude(task, surface, false));
    input->spans = spans;
    input->span_count++;

    wrapper w = {.task = task, .surface = surface, .unit = xr_hlsl_parse(task, input)};
    if (surface->vertex.text) {
        describe_vertex_function(&w);
    }
    describe_surface_function(&w);
    describe_lighting_model(&w);
    describe_options(&w);
    xr_text_add(task, &w.macros, "#include \"xrast/SurfaceStages.hlsl\"\n");

    /* As in Unity, a function that writes o.Normal gets its directions in tangent space. */
    bool writes_normal = xr_hlsl_assigns_member(w.unit, surface->function.text, "Normal");
    spans[0] = generated_span(task, surface, prelude(task, surface, writes_normal));
    spans[input->span_count++] = generated_span(task, surface, w.macros.items);
}
