/* Follows references to the objects of other files, or to the assets that come with Unity.
 *
 * A reference's guid leads through the project's index to a file, and its id to an object there. Thousands of
 * objects may share one mesh or one missing texture, so xr_load_once remembers both assets and failures. */
#include <inttypes.h>
#include <string.h>

#include "base/os.h"
#include "unity/project/reader.h"

xr_unity_file *xr_unity_open(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                             xr_place wanted_at)
{
    static const char *const other_models[] = {".blend", ".gltf", ".glb", ".dae", ".3ds",
                                               ".dxf",   ".max",  ".ma",  ".mb",  ".c4d",
                                               ".skp",   ".spm",  ".st",  ".abc", ".vrm"};
    if (xr_path_has_any_extension(path, other_models, XR_COUNT(other_models))) {
        xr_fail(&reader->task, wanted_at, XR_MISSING_ASSET,
                "of a project's models only FBX and OBJ files are read, so export '%s' as one of those",
                path);
    }
    const char *identity = xr_path_resolve(&reader->scratch, path);
    xr_unity_file *file = xr_map_get_name(&reader->files, identity);
    if (!file) {
        file = xr_path_has_extension(path, ".fbx") || xr_path_has_extension(path, ".obj")
                   ? xr_unity_model_file(reader, project, path, wanted_at)
                   : xr_unity_file_parse(reader, project, xr_unity_source(reader, path, wanted_at));
        xr_map_put_name(&reader->scratch, &reader->files, identity, file);
    }
    return file;
}

/* An override moves a reference into an object from another file. Its place still has the source that it was
 * written in, and that is the file in which an id without a guid must be looked up. */
xr_unity_file *xr_referring_file(const xr_unity_reader *reader, xr_file_reference reference)
{
    return xr_map_get(&reader->files_by_source, &reference.place.source, sizeof reference.place.source);
}

/* A reference within a file gets that file's guid if it is known, so that it matches those from outside. The
 * project's root is part of the key, since a JSON scene may use files of several projects. */
const char *xr_reference_key(xr_unity_reader *reader, const char *kind, xr_file_reference reference)
{
    const xr_unity_file *own = xr_referring_file(reader, reference);
    const char *file = reference.guid  ? reference.guid
                       : !reference.id ? ""
                       : own->guid     ? own->guid
                                       : own->source->path;
    return xr_format(&reader->scratch, "%s %" PRId64 " %s %s", kind, reference.id, file,
                     own ? own->project->root : "");
}

typedef struct loading {
    xr_asset_loader *load;
    xr_file_reference reference;
    xr_loaded result;
} loading;

static void run_loader(xr_unity_reader *reader, void *data)
{
    loading *job = data;
    job->result.asset = job->load(reader, job->reference);
}

xr_loaded xr_load_once(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                       xr_asset_loader *load)
{
    if (!reference.id) {
        return (xr_loaded){0};
    }
    const char *key = xr_reference_key(reader, kind, reference);
    const xr_loaded *earlier = xr_map_get_name(&reader->loaded, key);
    if (earlier) {
        return *earlier;
    }
    loading job = {load, reference, {0}};
    job.result.cause = xr_unity_try(reader, run_loader, &job);
    xr_map_put_name(&reader->scratch, &reader->loaded, key,
                    xr_copy(&reader->scratch, &job.result, sizeof job.result));
    job.result.is_new = true;
    return job.result;
}

void *xr_require_loaded(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                        xr_asset_loader *load)
{
    const xr_loaded loaded = xr_load_once(reader, kind, reference, load);
    if (!loaded.asset) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET, "%s", loaded.cause);
    }
    return loaded.asset;
}

const char *xr_referenced_path(xr_unity_reader *reader, xr_file_reference reference)
{
    const xr_unity_file *own = xr_referring_file(reader, reference);
    if (!reference.guid) {
        return own->source->path;
    }
    if (xr_is_built_in(reference)) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "xrast does not have Unity's built-in asset %" PRId64, reference.id);
    }
    const xr_asset *asset = xr_asset_by_guid(reader, own->project, reference.guid);
    if (!asset) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "no .meta file in the project or its packages has the guid %s", reference.guid);
    }
    if (xr_os_status(asset->path).kind != XR_FILE_REGULAR) {
        xr_unity_note_file(reader, asset->path);
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "there is no file '%s' beside its .meta file", asset->path);
    }
    return asset->path;
}

static void *load_file(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_unity_file *file = xr_unity_open(reader, xr_referring_file(reader, reference)->project,
                                        xr_referenced_path(reader, reference), reference.place);
    file->guid = reference.guid;
    return file;
}

xr_unity_file *xr_referenced_file(xr_unity_reader *reader, xr_file_reference reference)
{
    if (!reference.guid) {
        return xr_referring_file(reader, reference);
    }
    /* With one id for all its objects, a file that cannot be read is not tried for each of them. */
    reference.id = xr_is_built_in(reference) ? reference.id : XR_PREFAB_ID;
    return xr_require_loaded(reader, "file", reference, load_file);
}

xr_unity_object *xr_referenced_object(xr_unity_reader *reader, xr_file_reference reference, xr_class class_id)
{
    if (!reference.id) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET, "its slot is empty");
    }
    const xr_unity_file *file = xr_referenced_file(reader, reference);
    xr_unity_object *object = xr_file_object(file, reference.id);
    if (!object || object->class_id != (int32_t)class_id) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "'%s' has no such object with the id %" PRId64, file->source->path, reference.id);
    }
    return object;
}

const xr_yaml *xr_referenced_fields(xr_unity_reader *reader, xr_file_reference reference, xr_class class_id)
{
    return xr_object_fields(reader, xr_referenced_object(reader, reference, class_id));
}

/* The assets that come with Unity, by their ids, and those of URP, by their guids. Each has a stock mesh,
 * shader or texture of ours in its place. */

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
