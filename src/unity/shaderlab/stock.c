/* The stock shaders, and the stand-ins for those that ship with Unity.
 *
 * A stand-in is one of the files in embedded/stock, with the text of its row below in place of $STATE and
 * $MORE. $NAME becomes a macro for each word of Unity's name, by which the programs tell the members of a
 * family apart: "Reflective/Bumped Diffuse" defines NAMED_REFLECTIVE, NAMED_BUMPED and NAMED_DIFFUSE. */
#include <string.h>

#include "unity/shaderlab/library.h"

static const char *const own_names[] = {"lit", "unlit", "state", "lit-cutout", "lit-transparent"};

/* What a final "*" in a name stands for. */
static const char *const legacy_kinds[] = {"Diffuse",         "Specular",         "Bumped Diffuse",
                                           "Bumped Specular", "Parallax Diffuse", "Parallax Specular"};

#define SOLID "Tags { RenderType = Opaque } "
#define CUTOUT "Tags { Queue = AlphaTest RenderType = TransparentCutout } "
#define LATE "Tags { Queue = Transparent RenderType = Transparent } "
#define FADED "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha "
#define PARTICLE LATE "Cull Off ZWrite Off "
#define RGB_PARTICLE PARTICLE "ColorMask RGB "
#define SPRITE LATE "Cull Off ZWrite Off Blend One OneMinusSrcAlpha "
#define URP_FORWARD(mode) "Name \"ForwardLit\" Tags { LightMode = " mode " } "

#define PASS(commands, fragment) "Pass { " commands " CGPROGRAM\n#pragma fragment " fragment "\nENDCG } "
#define CASTER(name) "Name " name " Tags { LightMode = ShadowCaster } "
#define CASTS "Fallback VertexLit"
#define ADDS_LIGHT PASS("Tags { LightMode = Vertex } Blend One One ZWrite Off", "Lit") CASTS

typedef struct stand_in {
    const char *name, *file, *state, *more;
} stand_in;

/* Each row has the name without "Legacy Shaders/", the file in embedded/stock, and then the texts for
 * $STATE and $MORE. */
static const stand_in stand_ins[] = {
    {"*", "legacy", SOLID, CASTS},
    {"Diffuse Detail", "legacy", SOLID, CASTS},
    {"Decal", "legacy", SOLID, CASTS},
    {"Reflective/*", "legacy", SOLID, CASTS},
    {"Self-Illumin/*", "legacy", SOLID, CASTS},
    {"Lightmapped/*", "legacy", SOLID, CASTS},
    {"Transparent/*", "legacy", LATE, ""},
    {"Transparent/Cutout/*", "legacy", CUTOUT, "Fallback \"Transparent/Cutout/VertexLit\""},
    {"Mobile/Diffuse", "legacy", SOLID, "Fallback \"Mobile/VertexLit\""},
    {"Mobile/Bumped Diffuse", "legacy", SOLID, "Fallback \"Mobile/VertexLit\""},
    {"Mobile/Bumped Specular", "legacy", SOLID, "Fallback \"Mobile/VertexLit\""},
    {"Mobile/Bumped Specular (1 Directional Realtime Light)", "legacy", SOLID,
     "Fallback \"Mobile/VertexLit\""},
    {"Mobile/VertexLit (Only Directional Lights)", "legacy", SOLID, "Fallback \"Mobile/VertexLit\""},

    {"VertexLit", "vertex-lit", SOLID, PASS(CASTER("ShadowCaster"), "Depth")},
    {"Diffuse Fast", "vertex-lit", SOLID, PASS(CASTER("ShadowCaster"), "Depth")},
    {"Mobile/VertexLit", "vertex-lit", SOLID, PASS(CASTER("ShadowCaster") "Cull Off", "Depth")},
    {"Self-Illumin/VertexLit", "vertex-lit", SOLID, CASTS},
    {"Lightmapped/VertexLit", "vertex-lit", SOLID, CASTS},
    {"Transparent/VertexLit", "vertex-lit", LATE FADED "ColorMask RGB", ""},
    {"Transparent/Cutout/VertexLit", "vertex-lit", CUTOUT "AlphaToMask On ColorMask RGB",
     PASS(CASTER("Caster") "AlphaToMask Off ColorMask RGBA", "Depth")},
    {"Particles/VertexLit Blended", "vertex-lit", RGB_PARTICLE FADED, ""},
    {"Mobile/Particles/VertexLit Blended", "vertex-lit", PARTICLE FADED, ""},
    {"Reflective/Bumped Unlit", "reflective", SOLID, CASTS},
    {"Reflective/VertexLit", "reflective", SOLID, ADDS_LIGHT},
    {"Reflective/Bumped VertexLit", "reflective", SOLID, ADDS_LIGHT},

    {"Unlit/Color", "plain", SOLID, ""},
    {"Unlit/Texture", "plain", SOLID, ""},
    {"Mobile/Unlit (Supports Lightmap)", "plain", SOLID, ""},
    {"Unlit/Transparent", "plain", LATE FADED, ""},
    {"Unlit/Transparent Cutout", "plain", CUTOUT, ""},
    {"Transparent/Cutout/Soft Edge Unlit", "plain", CUTOUT "Cull Off", PASS(FADED, "SoftEdge")},
    {"GUI/Text Shader", "plain", LATE FADED "Cull Off ZTest Always", ""},

    {"FX/Flare", "particles", PARTICLE "ZTest Always Blend One One", ""},
    {"Particles/Additive", "particles", RGB_PARTICLE "Blend SrcAlpha One", ""},
    {"Particles/~Additive-Multiply", "particles", RGB_PARTICLE "Blend One OneMinusSrcAlpha", ""},
    {"Particles/Additive (Soft)", "particles", RGB_PARTICLE "Blend One OneMinusSrcColor", ""},
    {"Particles/Alpha Blended", "particles", RGB_PARTICLE FADED, ""},
    {"Particles/Anim Alpha Blended", "particles", RGB_PARTICLE FADED, ""},
    {"Particles/Alpha Blended Premultiply", "particles", RGB_PARTICLE "Blend One OneMinusSrcAlpha", ""},
    {"Particles/Blend", "particles", RGB_PARTICLE "Blend DstColor One", ""},
    {"Particles/Multiply", "particles", PARTICLE "Blend Zero SrcColor", ""},
    {"Particles/Multiply (Double)", "particles", RGB_PARTICLE "Blend DstColor SrcColor", ""},
    {"Mobile/Particles/Additive", "particles", PARTICLE "Blend SrcAlpha One", ""},
    {"Mobile/Particles/Alpha Blended", "particles", PARTICLE FADED, ""},
    {"Mobile/Particles/Multiply", "particles", PARTICLE "Blend Zero SrcColor", ""},
    {"Particles/Standard Unlit", "standard-particles", "ColorMask RGB",
     PASS("", "fragParticleUnlit\n#pragma vertex vertParticleUnlit")},
    {"Particles/Standard Surface", "standard-particles", "",
     "CGPROGRAM\n#pragma surface surf Standard noforwardadd keepalpha vertex:vert\nENDCG"},

    {"Sprites/Default", "sprites", SPRITE, PASS("", "SpriteFrag")},
    {"Sprites/Mask", "sprites", SPRITE "Blend Off ColorMask 0", PASS("", "Mask")},
    {"Sprites/Diffuse", "sprites", SPRITE,
     "CGPROGRAM\n#pragma surface Diffuse Lambert nofog keepalpha\nENDCG"},
    {"UI/Default", "ui", "", ""},
    {"UI/Default Font", "ui", "", ""},
    {"UI/Unlit/Text", "ui", "", ""},
    {"UI/Unlit/Transparent", "ui", "", ""},

    {"Skybox/Procedural", "skybox-procedural", "", ""},
    {"Skybox/Cubemap", "skybox-cubemap", "", ""},
    {"Skybox/Panoramic", "skybox-panoramic", "", ""},
    {"Skybox/6 Sided", "skybox-six-sided", "", ""},
    {"Mobile/Skybox", "skybox-six-sided", "", ""},

    {"Standard", "standard", "", ""},
    {"Standard (Specular setup)", "standard", "", ""},
    {"Autodesk Interactive", "standard", "", ""},

    {"Universal Render Pipeline/Lit", "urp-lit", URP_FORWARD("UniversalForward"), "(0.2, 0.2, 0.2, 1)"},
    {"Universal Render Pipeline/Simple Lit", "urp-lit", URP_FORWARD("UniversalForward"),
     "(0.5, 0.5, 0.5, 0.5)"},
    {"Universal Render Pipeline/Complex Lit", "urp-lit", URP_FORWARD("UniversalForwardOnly"),
     "(0.2, 0.2, 0.2, 1)"},
    {"Universal Render Pipeline/Unlit", "urp-unlit", "Name \"Unlit\"", ""},
    {"Universal Render Pipeline/Baked Lit", "urp-unlit",
     "Name \"BakedLit\" Tags { LightMode = UniversalForwardOnly }", ""},
    {"Universal Render Pipeline/Particles/Unlit", "urp-unlit", "Name \"ForwardLit\" BlendOp [_BlendOp]", ""},
};

static bool matches(const char *name, const char *pattern)
{
    const size_t length = strcspn(pattern, "*");
    if (!pattern[length]) {
        return xr_equal_ignoring_case(name, pattern);
    }
    return strncmp(name, pattern, length) == 0 &&
           xr_index_of_ignoring_case(name + length, XR_WORDS(legacy_kinds)) < XR_COUNT(legacy_kinds);
}

/* Unity still finds a shader by the name that it had before it was moved to this folder. */
static const char *old_name(const char *name)
{
    static const char legacy[] = "Legacy Shaders/";
    return xr_starts_with(name, legacy) ? name + strlen(legacy) : name;
}

static const stand_in *find_stand_in(const char *name)
{
    for (size_t i = 0; i < XR_COUNT(stand_ins); i++) {
        if (matches(old_name(name), stand_ins[i].name)) {
            return &stand_ins[i];
        }
    }
    return NULL;
}

/* Only the first mark is replaced. A file need not have it. */
static const char *replace(xr_task *task, const char *text, const char *mark, const char *replacement)
{
    const char *at = strstr(text, mark);
    return at ? xr_format(task, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(mark)) : text;
}

static const char *name_macros(xr_task *task, const char *name)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    xr_text block = {0};
    for (const char *word = xr_upper_case(task, name); *word; word += strcspn(word, letters)) {
        const size_t length = strspn(word, letters);
        xr_text_format(task, &block, "#define NAMED_%.*s 1\n", (int)length, word);
        word += length;
    }
    return block.items;
}

static const xr_source *read_stock_file(xr_task *task, xr_shader_library *library, const char *file)
{
    return xr_library_read_built_in(task, library, xr_format(task, "stock/%s.shader", file));
}

static const xr_source *write_stand_in(xr_task *task, xr_shader_library *library, const stand_in *row,
                                       const char *name)
{
    const xr_source *family = read_stock_file(task, library, row->file);
    const char *text = replace(task, family->text, "$NAME\n", name_macros(task, old_name(name)));
    text = replace(task, replace(task, text, "$STATE", row->state), "$MORE", row->more);
    return xr_source_from_text(task, family->path, text, strlen(text));
}

const xr_shader *xr_shader_load_stock(xr_task *task, xr_shader_library *library, const char *name)
{
    const size_t index = xr_index_of_ignoring_case(name, XR_WORDS(own_names));
    const bool own = index < XR_COUNT(own_names);
    const stand_in *row = own ? NULL : find_stand_in(name);
    name = own ? own_names[index] : name;
    xr_shader *shader = xr_map_get_name(&library->stock_shaders, name);
    if (!shader && (own || row)) {
        xr_task lasting = xr_task_in(task, library->arena);
        const xr_source *source =
            own ? read_stock_file(task, library, name) : write_stand_in(&lasting, library, row, name);
        shader = xr_shader_parse(&lasting, library, source, true);
        shader->name = xr_string_copy(&lasting, name);
        shader->stands_in = !own;
        xr_map_put_name(&lasting, &library->stock_shaders, shader->name, shader);
    }
    return shader;
}
