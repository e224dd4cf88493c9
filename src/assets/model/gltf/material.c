/* Of a glTF material: its base colour, that colour's texture, and how its alpha is used. */
#include "assets/model/gltf/gltf.h"
#include "base/text.h"
#include "base/trig.h"

/* OpenGL's numbers. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

/* The object that holds the base colour, and its keys for the factor and the texture. */
typedef struct base_color {
    const xr_json *owner;
    const char *factor, *texture;
} base_color;

static base_color find_base_color(const xr_gltf *gltf, size_t index)
{
    const xr_json *material =
        index < xr_gltf_count(gltf, "materials") ? xr_gltf_at(gltf, "materials", index) : NULL;
    const xr_json *older = xr_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    return older
               ? (base_color){older, "diffuseFactor", "diffuseTexture"}
               : (base_color){xr_json_get_typed(gltf->task, material, "pbrMetallicRoughness", XR_JSON_OBJECT),
                              "baseColorFactor", "baseColorTexture"};
}

static void read_sampler(xr_gltf *gltf, const xr_json *sampler, xr_model_texture *texture)
{
    const double magnify = xr_json_get_number(gltf->task, sampler, "magFilter", 0);
    const double minify = xr_json_get_number(gltf->task, sampler, "minFilter", 0);
    const bool mixes_levels = minify == NEAREST_MIPMAP_LINEAR || minify == LINEAR_MIPMAP_LINEAR;
    texture->sampler.filter = magnify == NEAREST ? XRAST_FILTER_POINT
                              : mixes_levels     ? XRAST_FILTER_TRILINEAR
                                                 : XRAST_FILTER_BILINEAR;
    texture->mipmaps = minify != NEAREST && minify != LINEAR;

    const double across = xr_json_get_number(gltf->task, sampler, "wrapS", REPEAT);
    const double up = xr_json_get_number(gltf->task, sampler, "wrapT", REPEAT);
    const double wrap = across == CLAMP_TO_EDGE ? up : across;
    texture->sampler.wrap = wrap == CLAMP_TO_EDGE     ? XRAST_WRAP_CLAMP
                            : wrap == MIRRORED_REPEAT ? XRAST_WRAP_MIRROR
                                                      : XRAST_WRAP_REPEAT;
    if (across != up) {
        xr_gltf_report_once(
            gltf, XRAST_SEVERITY_NOTE, sampler, "unsupported-feature",
            "a texture has one wrap mode for both directions: wrapS, or wrapT if wrapS clamps");
    }
}

static const char *find_image(xr_gltf *gltf, const xr_json *uri)
{
    enum { MOST_WARNINGS = 32 };
    const char *name = xr_gltf_file_name(gltf, uri);
    const char *path = gltf->missing_images < MOST_WARNINGS
                           ? xr_model_find_image(gltf->task, xr_json_place(uri), name)
                           : xr_model_find_file(gltf->task, xr_json_place(uri), name);
    gltf->missing_images += !path;
    return path;
}

/* Its path is NULL if the file is missing. */
static const xr_model_texture *read_image(xr_gltf *gltf, size_t index)
{
    const xr_json *image = xr_gltf_at(gltf, "images", index);
    const xr_model_texture *known = xr_gltf_recall(gltf, image);
    if (known) {
        return known;
    }
    const xr_json *uri = xr_json_get(image, "uri");
    const xr_bytes bytes =
        uri ? xr_gltf_embedded_bytes(gltf, uri)
            : xr_gltf_view_bytes(gltf, xr_gltf_follow(gltf, "bufferViews",
                                                      xr_json_require(gltf->task, image, "bufferView")));
    xr_model_texture texture = xr_model_texture_default(xr_json_place(image));
    texture.bytes = bytes.data;
    texture.size = bytes.size;
    texture.path = bytes.data ? xr_format(gltf->task, "%s (image %zu)", image->source->path, index)
                              : find_image(gltf, uri);
    return xr_gltf_remember(gltf, image, &texture, sizeof texture);
}

static const xr_model_texture *read_texture(xr_gltf *gltf, const xr_json *use)
{
    const xr_json *json = xr_gltf_follow(gltf, "textures", xr_json_require(gltf->task, use, "index"));
    const xr_json *source = xr_json_get(json, "source");
    if (!source) {
        xr_gltf_report_once(gltf, XRAST_SEVERITY_WARNING, json, "missing-texture",
                            "this texture has no PNG or JPEG \"source\", so its material has a plain colour");
        return NULL;
    }
    xr_model_texture texture = *read_image(gltf, xr_gltf_index(gltf, "images", source));
    const xr_json *sampler = xr_json_get(json, "sampler");
    read_sampler(gltf, sampler ? xr_gltf_follow(gltf, "samplers", sampler) : NULL, &texture);
    return texture.path ? xr_copy(gltf->task, &texture, sizeof texture) : NULL;
}

const xr_model_material *xr_gltf_material(xr_gltf *gltf, size_t index)
{
    static const char *const ALPHA_MODES[] = {
        [XR_ALPHA_OPAQUE] = "OPAQUE", [XR_ALPHA_CUTOUT] = "MASK", [XR_ALPHA_BLEND] = "BLEND"};
    xr_task *task = gltf->task;
    const xr_json *json =
        index < xr_gltf_count(gltf, "materials") ? xr_gltf_at(gltf, "materials", index) : NULL;
    xr_model_material material = xr_model_material_default(xr_json_get_string(task, json, "name", ""));
    const base_color base = find_base_color(gltf, index);
    xr_json_get_numbers(task, base.owner, base.factor, material.color, 4);
    for (int i = 0; i < 3; i++) {
        material.color[i] = xr_linear_to_srgb(material.color[i]);
    }
    const xr_json *texture = xr_json_get(base.owner, base.texture);
    material.texture = texture ? read_texture(gltf, texture) : NULL;
    const xr_json *mode = xr_json_get(json, "alphaMode");
    if (mode) {
        material.alpha_mode =
            (xr_alpha_mode)xr_json_choice(task, mode, "alphaMode", ALPHA_MODES, XR_COUNT(ALPHA_MODES));
    }
    material.alpha_cutoff = xr_json_get_number(task, json, "alphaCutoff", material.alpha_cutoff);
    material.double_sided = xr_json_get_boolean(task, json, "doubleSided", false);
    return xr_copy(task, &material, sizeof material);
}

static const float *transform_uvs(xr_gltf *gltf, const xr_json *transform, const float *uvs, size_t count)
{
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    xr_json_get_numbers(gltf->task, transform, "offset", offset, 2);
    xr_json_get_numbers(gltf->task, transform, "scale", scale, 2);
    const double angle = xr_json_get_number(gltf->task, transform, "rotation", 0);
    const double cosine = xr_cos(angle);
    const double sine = xr_sin(angle);
    xr_gltf_spend(gltf, transform, 2 * sizeof(float) * (uint64_t)count);
    float *result = XR_NEW_ARRAY(gltf->task, float, 2 * count);
    for (size_t i = 0; i < 2 * count; i += 2) {
        const double u = uvs[i] * scale[0];
        const double v = uvs[i + 1] * scale[1];
        result[i] = (float)(cosine * u + sine * v + offset[0]);
        result[i + 1] = (float)(cosine * v - sine * u + offset[1]);
    }
    return result;
}

void xr_gltf_map_texture(xr_gltf *gltf, size_t material, xrast_mesh_desc *desc)
{
    enum { LAST_SET = XRAST_ATTRIBUTE_TEXCOORD3 - XRAST_ATTRIBUTE_TEXCOORD0 };
    const base_color base = find_base_color(gltf, material);
    const xr_json *texture = xr_json_get(base.owner, base.texture);
    const xr_json *transform = xr_gltf_extension(texture, "KHR_texture_transform");
    const xr_json *chooser = xr_json_get(transform, "texCoord") ? transform : texture;
    xrast_attribute_data *sets = desc->attributes + XRAST_ATTRIBUTE_TEXCOORD0;
    const xrast_attribute_data chosen =
        sets[xr_json_get_integer(gltf->task, chooser, "texCoord", 0, LAST_SET, 0)];
    if (chosen.values) {
        sets[0].values =
            transform ? transform_uvs(gltf, transform, chosen.values, desc->vertex_count) : chosen.values;
        sets[0].components = chosen.components;
    }
}
