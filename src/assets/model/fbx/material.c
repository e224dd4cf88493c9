/* Of an FBX material: its colour and emission, their textures, and its opacity. */
#include <string.h>

#include "assets/model/fbx/fbx.h"

enum { WRAP_CLAMP = 1, MOST_NAME_BYTES = 4096 };

/* The first property that a material has counts. Those with a bar are of Maya's and 3ds Max's own kinds. */
static const char *const BASE_COLORS[] = {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color",
                                          "3dsMax|main|basecolor", "DiffuseColor"};
static const char *const BASE_TEXTURES[] = {"DiffuseColor",
                                            "Maya|baseColor",
                                            "Maya|TEX_color_map",
                                            "Maya|base_color",
                                            "Maya|DiffuseTexture",
                                            "3dsMax|Parameters|base_color_map",
                                            "3dsMax|main|base_color_map"};

/* A texture or a video has its path both from the model and in full. */
static xr_fbx_text file_name(const xr_fbx *fbx, const xr_fbx_object *object)
{
    static const char *const RECORDS[] = {"RelativeFilename", "FileName", "Filename"};
    xr_fbx_text name = {"", 0};
    for (size_t i = 0; object && name.size == 0 && i < XR_COUNT(RECORDS); i++) {
        name = xr_fbx_text_at(xr_fbx_child(fbx, object->record, RECORDS[i]), 0);
    }
    name.size = name.size < MOST_NAME_BYTES ? name.size : MOST_NAME_BYTES;
    return name;
}

/* Of several videos with one file, only one holds its bytes. */
void xr_fbx_find_embedded_files(xr_fbx *fbx)
{
    for (size_t i = 0; i < fbx->objects.count; i++) {
        xr_fbx_object *video = fbx->objects.items[i];
        if (xr_fbx_is(video, "Video", NULL) &&
            xr_fbx_text_at(xr_fbx_child(fbx, video->record, "Content"), 0).size > 0) {
            const xr_fbx_text name = file_name(fbx, video);
            xr_map_put(fbx->scratch, &fbx->embedded, name.bytes, name.size, video);
        }
    }
}

/* A text file has the bytes as base64, in any number of strings. */
static void decode_content(const xr_fbx *fbx, const xr_fbx_record *content, xr_model_texture *image)
{
    xr_text bytes = {0};
    for (size_t i = 0; i < content->value_count; i++) {
        const xr_fbx_text piece = xr_fbx_text_at(content, i);
        if (!xr_decode_base64(fbx->task, piece.bytes, piece.size, &bytes)) {
            xr_fail(fbx->task, xr_fbx_place(fbx, content), "bad-fbx",
                    "this embedded file holds a character that is not base64");
        }
    }
    image->bytes = (const uint8_t *)bytes.items;
    image->size = bytes.count;
}

/* A "Video" object stands for any picture's file, and may hold its bytes. They are decoded once. */
static const xr_model_texture *embedded_image(xr_fbx *fbx, xr_fbx_object *video, const char *name)
{
    if (!video->image) {
        const xr_fbx_record *content = xr_fbx_child(fbx, video->record, "Content");
        xr_model_texture image = xr_model_texture_default(xr_fbx_place(fbx, video->record));
        image.path = xr_format(fbx->task, "%s (%s)", fbx->source->path, name);
        if (fbx->source->binary) {
            image.bytes = (const uint8_t *)xr_fbx_text_at(content, 0).bytes;
            image.size = xr_fbx_text_at(content, 0).size;
        } else {
            decode_content(fbx, content, &image);
        }
        video->image = xr_copy(fbx->task, &image, sizeof image);
    }
    return video->image;
}

/* A file is looked for once, however many textures name it. Its path is NULL if it is missing. */
static const xr_model_texture *image_file(xr_fbx *fbx, const xr_fbx_object *texture, const char *name)
{
    xr_model_texture *image = xr_map_get_name(&fbx->image_files, name);
    if (!image) {
        const xr_place place = xr_fbx_place(fbx, texture->record);
        xr_model_check_limit(fbx->task, place, fbx->image_files.count + 1, XR_MODEL_MAX_FILES, "files");
        image = XR_NEW(fbx->task, xr_model_texture);
        *image = xr_model_texture_default(place);
        image->path = xr_model_find_file(fbx->reader, XR_ROLE_TEXTURE, place, name);
        xr_map_put_name(fbx->scratch, &fbx->image_files, name, image);
    }
    return image;
}

/* The number of the geometry's set of UVs that the texture names, or else 0. */
static uint32_t find_uv_set(const xr_fbx *fbx, const xr_fbx_object *texture, const xr_fbx_object *geometry)
{
    const xr_fbx_text wanted = xr_fbx_text_at(xr_fbx_property(fbx, texture, "UVSet"), XR_FBX_PROPERTY_VALUE);
    uint32_t number = 0;
    for (const xr_fbx_record *set = geometry->record->first_child; set && number < XR_UV_SETS;
         set = set->next) {
        xr_fbx_spend(fbx, set, 1 + wanted.size);
        if (xr_fbx_equals(set->name, "LayerElementUV")) {
            const xr_fbx_text name = xr_fbx_text_at(xr_fbx_child(fbx, set, "Name"), 0);
            if (name.size == wanted.size && memcmp(name.bytes, wanted.bytes, name.size) == 0) {
                return number;
            }
            number++;
        }
    }
    return 0;
}

static xrast_wrap read_wrap(const xr_fbx *fbx, const xr_fbx_object *texture, const char *name)
{
    return xr_fbx_number(fbx, texture, name, 0) == WRAP_CLAMP ? XRAST_WRAP_CLAMP : XRAST_WRAP_REPEAT;
}

/* NULL if it names no file, or that is missing. `name` is set if it names one. */
static const xr_model_texture *read_texture(xr_fbx *fbx, const xr_fbx_object *texture,
                                            const xr_fbx_object *geometry, const char **name)
{
    const xr_fbx_text of_video = file_name(fbx, xr_fbx_source(fbx, texture, "Video", NULL));
    const xr_fbx_text own = file_name(fbx, texture);
    const xr_fbx_text text = own.size ? own : of_video;
    xr_fbx_spend(fbx, texture->record, sizeof(xr_model_texture) + 4 * text.size + of_video.size);
    if (text.size == 0) {
        return NULL;
    }
    *name = xr_string_slice(fbx->task, text.bytes, text.size);
    xr_fbx_object *video = xr_map_get(&fbx->embedded, of_video.bytes, of_video.size);
    xr_model_texture image = *(video ? embedded_image(fbx, video, *name) : image_file(fbx, texture, *name));
    const xr_vec3 scale = xr_fbx_vector(fbx, texture, "Scaling", 1);
    const xr_vec3 offset = xr_fbx_vector(fbx, texture, "Translation", 0);
    image.scale[0] = scale.x;
    image.scale[1] = scale.y;
    image.offset[0] = offset.x;
    image.offset[1] = offset.y;
    image.sampler.wrap =
        xrast_wrap_axes(read_wrap(fbx, texture, "WrapModeU"), read_wrap(fbx, texture, "WrapModeV"));
    image.uv_set = find_uv_set(fbx, texture, geometry);
    return image.path ? xr_copy(fbx->task, &image, sizeof image) : NULL;
}

/* Of a stack of textures, the first. NULL if there is none. */
static const xr_fbx_object *texture_at(const xr_fbx *fbx, const xr_fbx_object *material, const char *property)
{
    for (size_t i = 0; i < material->sources.count; i++) {
        const xr_fbx_connection *link = &material->sources.items[i];
        if (xr_fbx_equals(link->property, property) && xr_fbx_is(link->object, "Texture", NULL)) {
            return link->object;
        }
        if (xr_fbx_equals(link->property, property) && xr_fbx_is(link->object, "LayeredTexture", NULL)) {
            return xr_fbx_source(fbx, link->object, "Texture", NULL);
        }
    }
    return NULL;
}

/* As in Unity, a texture takes the place of the colour, and only then does the factor count. */
static void read_base(xr_fbx *fbx, const xr_fbx_object *object, const xr_fbx_object *geometry,
                      xr_model_material *material)
{
    const xr_fbx_object *texture = NULL;
    for (size_t i = 0; !texture && i < XR_COUNT(BASE_TEXTURES); i++) {
        texture = texture_at(fbx, object, BASE_TEXTURES[i]);
    }
    material->texture = texture ? read_texture(fbx, texture, geometry, &material->texture_name) : NULL;
    const xr_fbx_record *color = NULL;
    for (size_t i = 0; !color && i < XR_COUNT(BASE_COLORS); i++) {
        color = xr_fbx_property(fbx, object, BASE_COLORS[i]);
    }
    for (size_t i = 0; i < 3; i++) {
        material->color[i] = material->texture_name ? xr_fbx_number(fbx, object, "DiffuseFactor", 1)
                                                    : xr_fbx_number_at(color, XR_FBX_PROPERTY_VALUE + i, 1);
    }
}

/* As with the base colour, a texture takes the place of the colour. */
static void read_emission(xr_fbx *fbx, const xr_fbx_object *object, const xr_fbx_object *geometry,
                          xr_model_material *material)
{
    const xr_fbx_object *texture = texture_at(fbx, object, "EmissiveColor");
    const double factor = xr_fbx_number(fbx, object, "EmissiveFactor", 1);
    material->emission_texture =
        texture && factor > 0 ? read_texture(fbx, texture, geometry, &(const char *){NULL}) : NULL;
    /* Without the texture that picks out what glows, the whole surface would. */
    const double mapped = material->emission_texture ? 1 : 0;
    const xr_vec3 color =
        texture ? (xr_vec3){mapped, mapped, mapped} : xr_fbx_vector(fbx, object, "EmissiveColor", 0);
    material->emission[0] = factor * color.x;
    material->emission[1] = factor * color.y;
    material->emission[2] = factor * color.z;
}

/* Exporters put the transparency in the factor or in the colour, and leave the other at 1 or 0. Most also
 * write the result. No surface is meant to be wholly clear by those two alone. */
static double read_opacity(const xr_fbx *fbx, const xr_fbx_object *object)
{
    const double factor = xr_fbx_number(fbx, object, "TransparencyFactor", 0);
    const double clear = factor < 1 ? factor : xr_fbx_number(fbx, object, "TransparentColor", 0);
    return fmin(fmax(xr_fbx_number(fbx, object, "Opacity", clear < 1 ? 1 - clear : 1), 0), 1);
}

const xr_model_material *xr_fbx_material(xr_fbx *fbx, xr_fbx_object *object, const xr_fbx_object *geometry)
{
    if (!object->material) {
        xr_model_material material = xr_plain_material;
        material.name = xr_fbx_name(fbx, object);
        read_base(fbx, object, geometry, &material);
        read_emission(fbx, object, geometry, &material);
        material.color[3] = read_opacity(fbx, object);
        /* A texture on the transparency is taken to mean the alpha of the base texture. */
        const bool has_alpha_map = material.texture && texture_at(fbx, object, "TransparentColor");
        material.alpha_mode = material.color[3] < 1 || has_alpha_map ? XRAST_ALPHA_BLEND : XRAST_ALPHA_OPAQUE;
        object->material = xr_copy(fbx->task, &material, sizeof material);
    }
    return object->material;
}
