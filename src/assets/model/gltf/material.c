/* Of a glTF material: its base colour and emission, their textures, and how its alpha is used. */
#include "assets/model/gltf/gltf.h"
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

static xrast_wrap read_wrap(xr_task *task, const xr_json *sampler, const char *key)
{
    const double wrap = xr_json_get_number(task, sampler, key, REPEAT);
    return wrap == CLAMP_TO_EDGE     ? XRAST_WRAP_CLAMP
           : wrap == MIRRORED_REPEAT ? XRAST_WRAP_MIRROR
                                     : XRAST_WRAP_REPEAT;
}

/* xrast has one filter where OpenGL has two. Magnifying decides whether it is a point filter, and minifying
 * whether there are mipmaps and whether their levels are mixed. */
static void read_sampler(xr_gltf *gltf, const xr_json *sampler, xr_model_texture *texture)
{
    const double magnify = xr_json_get_number(gltf->task, sampler, "magFilter", 0);
    const double minify = xr_json_get_number(gltf->task, sampler, "minFilter", 0);
    const bool mixes_levels = minify == NEAREST_MIPMAP_LINEAR || minify == LINEAR_MIPMAP_LINEAR;
    texture->sampler.filter = magnify == NEAREST ? XRAST_FILTER_POINT
                              : mixes_levels     ? XRAST_FILTER_TRILINEAR
                                                 : XRAST_FILTER_BILINEAR;
    texture->mipmaps = minify != NEAREST && minify != LINEAR;
    texture->sampler.wrap =
        xrast_wrap_axes(read_wrap(gltf->task, sampler, "wrapS"), read_wrap(gltf->task, sampler, "wrapT"));
}

/* glTF reads a texture at offset + R * (scale * uv), where v runs down. Putting 1 - v for v, both going in
 * and coming out, gives the same map for Unity's UVs. */
static void read_mapping(xr_task *task, const xr_json *use, xr_model_texture *texture)
{
    const xr_json *transform = xr_gltf_extension(use, "KHR_texture_transform");
    const xr_json *chooser = xr_json_get(transform, "texCoord") ? transform : use;
    texture->uv_set = (uint32_t)xr_json_get_integer(task, chooser, "texCoord", 0, XR_UV_SETS - 1, 0);
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    xr_json_get_numbers(task, transform, "offset", offset, 2);
    xr_json_get_numbers(task, transform, "scale", scale, 2);
    const double angle = xr_json_get_number(task, transform, "rotation", 0);
    texture->scale[0] = xr_cos(angle) * scale[0];
    texture->scale[1] = xr_cos(angle) * scale[1];
    texture->shear[0] = -xr_sin(angle) * scale[1];
    texture->shear[1] = xr_sin(angle) * scale[0];
    texture->offset[0] = offset[0] - texture->shear[0];
    texture->offset[1] = 1 - offset[1] - texture->scale[1];
}

/* Its path is NULL if the file is missing. */
static const xr_model_texture *read_image(xr_gltf *gltf, size_t index)
{
    const xr_json *image = xr_gltf_at(gltf, "images", index);
    const xr_model_texture *made = xr_gltf_recall(gltf, image);
    if (made) {
        return made;
    }
    const xr_json *uri = xr_json_get(image, "uri");
    const xr_bytes bytes = uri ? xr_gltf_embedded_bytes(gltf, uri) : xr_gltf_view_bytes(gltf, image);
    xr_model_texture texture = xr_model_texture_default(xr_json_place(image));
    texture.bytes = bytes.data;
    texture.size = bytes.size;
    texture.path = bytes.data ? xr_format(gltf->task, "%s (image %zu)", image->source->path, index)
                              : xr_model_find_file(gltf->reader, XR_ROLE_TEXTURE, xr_json_place(uri),
                                                   xr_gltf_file_name(gltf, uri));
    return xr_gltf_remember(gltf, image, &texture, sizeof texture);
}

/* `use` is a material's reference to a texture, which in turn names an image and a sampler. NULL if `use` is,
 * or if the image is missing. */
static const xr_model_texture *read_texture(xr_gltf *gltf, const xr_json *use)
{
    if (!use) {
        return NULL;
    }
    const xr_json *json = xr_gltf_follow(gltf, "textures", xr_json_require(gltf->task, use, "index"));
    const xr_json *source = xr_json_get(json, "source");
    if (!source) {
        xr_gltf_report_once(gltf, XRAST_SEVERITY_WARNING, json, "missing-texture",
                            "this texture has no PNG or JPEG \"source\", so its material has a plain colour");
        return NULL;
    }
    xr_model_texture texture = *read_image(gltf, xr_gltf_index(gltf, "images", source));
    read_sampler(gltf, xr_gltf_follow(gltf, "samplers", xr_json_get(json, "sampler")), &texture);
    read_mapping(gltf->task, use, &texture);
    return texture.path ? xr_copy(gltf->task, &texture, sizeof texture) : NULL;
}

/* The emission is the factor times the texture, so with no factor the texture is not even read. */
static void read_emission(xr_gltf *gltf, const xr_json *json, xr_model_material *material)
{
    const xr_json *use = xr_json_get(json, "emissiveTexture");
    double linear[3] = {0, 0, 0};
    xr_json_get_numbers(gltf->task, json, "emissiveFactor", linear, 3);
    material->emission_texture = linear[0] + linear[1] + linear[2] > 0 ? read_texture(gltf, use) : NULL;
    /* Without the texture that picks out what glows, the whole surface would. */
    if (use && !material->emission_texture) {
        return;
    }
    const double strength = xr_json_get_number(
        gltf->task, xr_gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    for (int i = 0; i < 3; i++) {
        material->emission[i] = xr_linear_to_srgb(strength * linear[i]);
    }
}

static xr_model_material read_material(xr_gltf *gltf, const xr_json *json)
{
    static const char *const ALPHA_MODES[] = {
        [XRAST_ALPHA_OPAQUE] = "OPAQUE", [XRAST_ALPHA_CUTOUT] = "MASK", [XRAST_ALPHA_BLEND] = "BLEND"};
    xr_task *task = gltf->task;
    xr_model_material material = xr_plain_material;
    material.name = xr_json_get_string(task, json, "name", "");
    /* The older model of shading has the base colour under other names. glTF's factors are linear. */
    const xr_json *older = xr_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const xr_json *base =
        older ? older : xr_json_get_typed(task, json, "pbrMetallicRoughness", XR_JSON_OBJECT);
    xr_json_get_numbers(task, base, older ? "diffuseFactor" : "baseColorFactor", material.color, 4);
    for (int i = 0; i < 3; i++) {
        material.color[i] = xr_linear_to_srgb(material.color[i]);
    }
    material.texture = read_texture(gltf, xr_json_get(base, older ? "diffuseTexture" : "baseColorTexture"));
    material.unlit = xr_gltf_extension(json, "KHR_materials_unlit") != NULL;
    if (!material.unlit) {
        read_emission(gltf, json, &material);
    }
    const xr_json *mode = xr_json_get(json, "alphaMode");
    if (mode) {
        material.alpha_mode =
            (xrast_alpha_mode)xr_json_choice(task, mode, "alphaMode", ALPHA_MODES, XR_COUNT(ALPHA_MODES));
    }
    material.alpha_cutoff = xr_json_get_number(task, json, "alphaCutoff", material.alpha_cutoff);
    material.double_sided = xr_json_get_boolean(task, json, "doubleSided", false);
    return material;
}

const xr_model_material *xr_gltf_material(xr_gltf *gltf, const xr_json *primitive)
{
    const xr_json *json = xr_gltf_follow(gltf, "materials", xr_json_get(primitive, "material"));
    /* The default material is remembered under the document itself. */
    const xr_model_material *made = xr_gltf_recall(gltf, json ? json : gltf->root);
    if (made) {
        return made;
    }
    const xr_model_material material = read_material(gltf, json);
    return xr_gltf_remember(gltf, json ? json : gltf->root, &material, sizeof material);
}
