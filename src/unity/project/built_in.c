/* The assets that come with Unity, by their ids, and those of URP, by their guids. Each has a stock mesh,
 * shader or texture of ours in its place. */
#include <string.h>

#include "unity/project/reader.h"

#define URP "Universal Render Pipeline/"

typedef struct numbered {
    int32_t id;
    const char *name;
} numbered;

static const numbered meshes[] = {{10202, "Cube"},    {10206, "Cylinder"}, {10207, "Sphere"},
                                  {10208, "Capsule"}, {10209, "Plane"},    {10210, "Quad"}};

static const numbered textures[] = {{10300, "particle"}, {10305, "unityChecker"}, {10309, "unityChecker"}};

/* clang-format off */
static const numbered shaders[] = {
    {1, "Diffuse Fast"}, {2, "Bumped Diffuse"}, {3, "Specular"}, {4, "Bumped Specular"}, {5, "Diffuse Detail"},
    {6, "VertexLit"}, {7, "Diffuse"}, {8, "Parallax Diffuse"}, {9, "Parallax Specular"}, {100, "Decal"},

    {10, "Self-Illumin/Diffuse"}, {11, "Self-Illumin/Bumped Diffuse"}, {12, "Self-Illumin/Specular"},
    {13, "Self-Illumin/Bumped Specular"}, {14, "Self-Illumin/VertexLit"}, {15, "Self-Illumin/Parallax Diffuse"},
    {16, "Self-Illumin/Parallax Specular"},

    {20, "Reflective/Diffuse"}, {21, "Reflective/Bumped Diffuse"}, {22, "Reflective/Specular"},
    {23, "Reflective/Bumped Specular"}, {24, "Reflective/VertexLit"}, {25, "Reflective/Bumped Unlit"},
    {26, "Reflective/Bumped VertexLit"}, {27, "Reflective/Parallax Diffuse"},
    {28, "Reflective/Parallax Specular"},

    {30, "Transparent/Diffuse"}, {31, "Transparent/Bumped Diffuse"}, {32, "Transparent/Specular"},
    {33, "Transparent/Bumped Specular"}, {34, "Transparent/VertexLit"}, {35, "Transparent/Parallax Diffuse"},
    {36, "Transparent/Parallax Specular"},

    {40, "Lightmapped/VertexLit"}, {41, "Lightmapped/Diffuse"}, {42, "Lightmapped/Bumped Diffuse"},
    {43, "Lightmapped/Specular"}, {44, "Lightmapped/Bumped Specular"},

    {45, "Standard (Specular setup)"}, {46, "Standard"}, {47, "Autodesk Interactive"},

    {50, "Transparent/Cutout/VertexLit"}, {51, "Transparent/Cutout/Diffuse"},
    {52, "Transparent/Cutout/Bumped Diffuse"}, {53, "Transparent/Cutout/Specular"},
    {54, "Transparent/Cutout/Bumped Specular"}, {10512, "Transparent/Cutout/Soft Edge Unlit"},

    {103, "Skybox/Cubemap"}, {104, "Skybox/6 Sided"}, {106, "Skybox/Procedural"}, {108, "Skybox/Panoramic"},
    {10700, "Mobile/Skybox"},

    {101, "FX/Flare"}, {200, "Particles/Additive"}, {201, "Particles/~Additive-Multiply"},
    {202, "Particles/Additive (Soft)"}, {203, "Particles/Alpha Blended"}, {204, "Particles/Blend"},
    {205, "Particles/Multiply"}, {206, "Particles/Multiply (Double)"},
    {207, "Particles/Alpha Blended Premultiply"}, {208, "Particles/VertexLit Blended"},
    {209, "Particles/Anim Alpha Blended"}, {210, "Particles/Standard Surface"}, {211, "Particles/Standard Unlit"},

    {10701, "Mobile/VertexLit"}, {10703, "Mobile/Diffuse"}, {10704, "Mobile/Bumped Diffuse"},
    {10705, "Mobile/Bumped Specular"}, {10706, "Mobile/Bumped Specular (1 Directional Realtime Light)"},
    {10707, "Mobile/VertexLit (Only Directional Lights)"}, {10708, "Mobile/Unlit (Supports Lightmap)"},
    {10720, "Mobile/Particles/Additive"}, {10721, "Mobile/Particles/Alpha Blended"},
    {10722, "Mobile/Particles/VertexLit Blended"}, {10723, "Mobile/Particles/Multiply"},

    {10750, "Unlit/Transparent"}, {10751, "Unlit/Transparent Cutout"}, {10752, "Unlit/Texture"},
    {10755, "Unlit/Color"},

    {10101, "GUI/Text Shader"}, {10753, "Sprites/Default"}, {10757, "Sprites/Mask"}, {10800, "Sprites/Diffuse"},
    {10760, "UI/Unlit/Transparent"}, {10762, "UI/Unlit/Text"}, {10770, "UI/Default"}, {10782, "UI/Default Font"},
};
/* clang-format on */

static const struct {
    const char *guid, *name;
} urp_shaders[] = {
    {"933532a4fcc9baf4fa0491de14d08ed7", URP "Lit"},
    {"8d2bb70cbf9db8d4da26e15b26e74248", URP "Simple Lit"},
    {"ee7e4c9a5f6364b688a332c67fc32cca", URP "Complex Lit"},
    {"650dd9526735d5b46b79224bc6e94025", URP "Unlit"},
    {"0ca6dca7396eb48e5849247ffd444914", URP "Baked Lit"},
    {"0406db5a14f94604a8c57ccfbc9f3b46", URP "Particles/Unlit"},
};

static const struct {
    int32_t id;
    xr_built_in_material material;
} materials[] = {
    {10301, {"Default-Particle", "Particles/Alpha Blended Premultiply", NULL, 0}},
    {10302, {"Default-Diffuse", "Diffuse", URP "Lit", 0}},
    {10303, {"Default-Material", "Standard", URP "Lit", 0}},
    {10304, {"Default-Skybox", "Skybox/Procedural", NULL, 0}},
    {10306, {"Default-Line", "Particles/Alpha Blended Premultiply", NULL, 0}},
    {10754, {"Sprites-Default", "Sprites/Default", NULL, 0}},
};

static const char *name_of(xr_file_reference reference, const numbered *table, size_t count)
{
    for (size_t i = 0; xr_is_built_in(reference) && i < count; i++) {
        if (table[i].id == reference.id) {
            return table[i].name;
        }
    }
    return NULL;
}

const char *xr_built_in_mesh(xr_file_reference reference)
{
    return name_of(reference, meshes, XR_COUNT(meshes));
}

const char *xr_built_in_texture(xr_file_reference reference)
{
    return name_of(reference, textures, XR_COUNT(textures));
}

const char *xr_built_in_shader(xr_file_reference reference)
{
    const size_t urp = xr_index_of(reference.guid ? reference.guid : "", XR_WORDS(urp_shaders));
    return urp < XR_COUNT(urp_shaders) ? urp_shaders[urp].name
                                       : name_of(reference, shaders, XR_COUNT(shaders));
}

const xr_built_in_material *xr_built_in_material_of(xr_file_reference reference)
{
    static const xr_built_in_material urp_default = {"Lit", URP "Lit", NULL, 0.5};
    if (reference.guid && strcmp(reference.guid, "31321ba15b8f8eb4c954353edc038b1d") == 0) {
        return &urp_default;
    }
    for (size_t i = 0; xr_is_built_in(reference) && i < XR_COUNT(materials); i++) {
        if (materials[i].id == reference.id) {
            return &materials[i].material;
        }
    }
    return NULL;
}
