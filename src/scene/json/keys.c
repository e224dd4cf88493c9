/* The keys of each kind of object in a scene file, the words that some of them take, and reading by those. */
#include <string.h>

#include "base/path.h"
#include "scene/json/reader.h"

#define NAME_LIST(...) ((const char *const[]){__VA_ARGS__})
#define NAMES(title, ...)                                               \
    {                                                                   \
        title, NAME_LIST(__VA_ARGS__), XR_COUNT(NAME_LIST(__VA_ARGS__)) \
    }

const xr_names xr_key_sets[XR_KEY_SET_COUNT] = {
    [XR_KEYS_MATERIAL] = NAMES("a material", "extends", "shader", "queue", "properties", "tags", "keywords",
                               "state", "passes", "keyframes"),
    [XR_KEYS_MATERIAL_KEYFRAME] = NAMES("a keyframe of a material", "time", "ease", "properties"),
    [XR_KEYS_OBJECT] = NAMES("an object", "name", "mesh", "prefab", "material", "materials", "overlay",
                             "properties", "position", "rotation", "look_at", "scale", "fit", "parent",
                             "layer", "cast_shadows", "receive_shadows", "animation", "keyframes"),
    [XR_KEYS_OBJECT_KEYFRAME] = NAMES("a keyframe of an object", "time", "ease", "position", "rotation",
                                      "look_at", "scale", "properties"),
    [XR_KEYS_SCENE] =
        NAMES("a scene", "$schema", "version", "description", "extends", "width", "height", "samples", "hdr",
              "depth_bits", "graphics_api", "time", "fps", "frames", "color_space", "pipeline", "ambient",
              "ambient_intensity", "light", "lights", "sky", "fog", "globals", "keywords", "keyframes",
              "meshes", "materials", "objects", "cameras", "expect", "silence"),
    [XR_KEYS_SCENE_KEYFRAME] = NAMES("a keyframe of the scene", "time", "ease", "globals"),
    [XR_KEYS_SKY] = NAMES("the sky", "top", "horizon", "bottom", "material"),
    [XR_KEYS_AMBIENT] = NAMES("a gradient of ambient light", "top", "horizon", "bottom"),
    [XR_KEYS_FOG] = NAMES("the fog", "mode", "color", "density", "start", "end"),
    [XR_KEYS_MAIN_LIGHT] = NAMES("the main light", "rotation", "color", "intensity", "shadows",
                                 "shadow_strength", "shadow_distance", "shadow_resolution", "shadow_cascades",
                                 "shadow_bias", "shadow_normal_bias", "keyframes"),
    [XR_KEYS_LIGHT] = NAMES("a light", "type", "position", "rotation", "look_at", "color", "intensity",
                            "range", "spot_angle", "keyframes"),
    [XR_KEYS_MESH] = NAMES("a mesh", "positions", "indices", "topology", "normals", "tangents", "colors",
                           "uvs", "uvs2", "uvs3", "uvs4", "uvs5", "uvs6", "uvs7", "uvs8"),
    [XR_KEYS_TEXTURE] =
        NAMES("a texture", "file", "filter", "wrap", "mipmaps", "scale", "offset", "srgb", "layers"),
    [XR_KEYS_ANIMATION] = NAMES("an animation", "clip", "speed", "start", "loop"),
    [XR_KEYS_CAMERA] = NAMES("a camera", "name", "copy", "position", "rotation", "look_at", "fov",
                             "orthographic_size", "near", "far", "clip_plane", "clear", "background",
                             "layers", "viewport", "replacement", "redraw", "effects", "depth_texture",
                             "depth_priming", "wireframe", "target", "orbit", "keyframes"),
    [XR_KEYS_POSE_KEYFRAME] =
        NAMES("a keyframe of a camera or a light", "time", "ease", "position", "rotation", "look_at"),
    [XR_KEYS_ORBIT] = NAMES("an orbit", "seconds", "center"),
    [XR_KEYS_CLIP_PLANE] = NAMES("a clip plane", "point", "normal"),
    [XR_KEYS_TARGET] =
        NAMES("a camera's target", "name", "width", "height", "samples", "hdr", "depth_bits", "depth_only"),
    [XR_KEYS_REPLACEMENT] = NAMES("a replacement", "shader", "tag", "state"),
    [XR_KEYS_REDRAW] = NAMES("a redraw", "layers", "material", "pass", "state", "after", "queues"),
    [XR_KEYS_PIXEL_EXPECTATION] = NAMES("an expectation of a pixel", "pixel", "sample", "color", "color_half",
                                        "depth", "stencil", "tolerance", "time", "description"),
    [XR_KEYS_WRITTEN_EXPECTATION] =
        NAMES("an expectation of an object", "object", "pass", "camera", "written", "time", "description"),
    [XR_KEYS_COUNT_RANGE] = NAMES("a range of counts", "min", "max"),
};

/* Each is in the order of the enum that it stands for, or of false and true. */
const xr_names xr_word_sets[] = {
    NAMES("color_space", "gamma", "linear"),
    NAMES("pipeline", "builtin", "urp"),
    NAMES("graphics_api", "opengl", "direct3d"),
    NAMES("mode", "off", "linear", "exp", "exp2"),
    NAMES("type", "directional", "point", "spot"),
    NAMES("shadows", "off", "hard", "soft"),
    NAMES("cast_shadows", "on", "off", "two_sided", "shadows_only"),
    NAMES("topology", "triangles", "lines", "line_strip", "points"),
    NAMES("filter", "point", "bilinear", "trilinear"),
    NAMES("wrap", "repeat", "clamp", "mirror"),
    NAMES("ease", "linear", "smooth", "step"),
    NAMES("clear", "color", "depth", "none", "sky"),
    NAMES("depth_texture", "auto", "prepass", "copy", "none"),
    NAMES("after", "clear", "opaque", "sky", "transparent"),
    NAMES("queues", "all", "opaque", "transparent"),
    {0},
};

const xr_json *xr_check_keys(xr_task *task, const xr_json *object, xr_key_set set)
{
    if (object) {
        const xr_names *keys = &xr_key_sets[set];
        xr_json_check_keys(task, object, keys->title, keys->names, keys->count);
    }
    return object;
}

size_t xr_json_word(xr_task *task, const xr_json *word, const char *key)
{
    const xr_names *words = &xr_word_sets[xr_index_of(key, XR_WORDS(xr_word_sets))];
    return xr_json_choice(task, word, key, words->names, words->count);
}

size_t xr_json_get_word(xr_task *task, const xr_json *object, const char *key, size_t fallback)
{
    const xr_json *word = xr_json_get(object, key);
    return word ? xr_json_word(task, word, key) : fallback;
}

size_t xr_json_get_switch(xr_task *task, const xr_json *object, const char *key, size_t on, size_t off,
                          size_t fallback)
{
    const xr_json *value = xr_json_get(object, key);
    if (value && xr_json_is(value, XR_JSON_BOOLEAN)) {
        return value->boolean ? on : off;
    }
    return xr_json_get_word(task, object, key, fallback);
}

/* Whether two words differ by at most one wrong, missing or extra letter, or one swapped pair. After their
 * common start, the rest must be equal once a letter is skipped in both, in one or in the other, or the next
 * two are exchanged. */
static bool is_within_one_slip(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    const char *rest_a = a + (*a != '\0');
    const char *rest_b = b + (*b != '\0');
    return strcmp(rest_a, rest_b) == 0 || strcmp(rest_a, b) == 0 || strcmp(a, rest_b) == 0 ||
           (*a && *b && *a == *rest_b && *b == *rest_a && strcmp(rest_a + 1, rest_b + 1) == 0);
}

/* A folder of tests may hold other JSON files, which are skipped. A scene with a misspelt key must not be
 * skipped with them. Files such as tsconfig.json have "extends" too, so that counts only with a .unity
 * path. */
bool xr_json_resembles_scene(xr_task *task, const xr_json *root)
{
    static const char *const own_keys[] = {"objects", "cameras", "materials", "meshes", "expect"};
    for (size_t i = 0; xr_json_is(root, XR_JSON_OBJECT) && i < root->count; i++) {
        const char *key = xr_lower_case(task, xr_json_key_at(root, i)->string);
        const xr_json *value = xr_json_value_at(root, i);
        if (strcmp(key, "extends") == 0 && xr_json_is(value, XR_JSON_STRING) &&
            xr_path_has_extension(value->string, ".unity")) {
            return true;
        }
        for (size_t own = 0; own < XR_COUNT(own_keys); own++) {
            if (is_within_one_slip(key, own_keys[own])) {
                return true;
            }
        }
    }
    return false;
}
