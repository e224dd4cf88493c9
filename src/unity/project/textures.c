/* Textures as their .meta files say to import them, render textures, and textures that are saved as text.
 *
 * An image file is not opened here. Its description gets the path and the importer's settings, and the
 * pipeline decodes it and passes it to xr_import_image. */
#include <math.h>
#include <string.h>

#include "core/adopt.h"
#include "unity/project/reader.h"

/* Values of the importer's textureType, textureShape and alphaUsage. */
enum { TYPE_NORMAL_MAP = 1, TYPE_OLD_CUBE = 3, SHAPE_CUBE = 2, ALPHA_NONE = 0, ALPHA_FROM_GREY = 2 };

/* In all of Unity's settings, -1 asks for the default. */
static int64_t setting(xr_task *task, const xr_yaml *settings, const char *path, int64_t most, int64_t usual)
{
    const int64_t value = xr_yaml_integer(task, settings, path, usual);
    return value < 0 ? usual : value < most ? value : most;
}

/* The keys are those of the filter, of the one wrap mode that older files have, and of the wraps for u and v.
 * The description's enums are in Unity's order, and its "mirror once" counts as mirror. */
static void read_sampler(xr_task *task, const xr_yaml *settings, const char *const keys[4],
                         xr_texture_desc *texture)
{
    const int64_t both = setting(task, settings, keys[1], XRAST_WRAP_MIRROR, XRAST_WRAP_REPEAT);
    texture->filter =
        (xrast_filter)setting(task, settings, keys[0], XRAST_FILTER_TRILINEAR, XRAST_FILTER_BILINEAR);
    texture->wrap_u = (xrast_wrap)setting(task, settings, keys[2], XRAST_WRAP_MIRROR, both);
    texture->wrap_v = (xrast_wrap)setting(task, settings, keys[3], XRAST_WRAP_MIRROR, both);
    texture->has_wrap = true;
}

/* Render textures. */

/* The numbers are those of GraphicsFormat or, before Unity 2019, of RenderTextureFormat. In the first, 0 is
 * no colour, 45 to 52 and 74 are floats, and 90 is 16-bit depth. In the second, 1 and 3 are depth and a
 * shadow map, and 2, 9 and 11 to 15 are floats. */
static void read_formats(xr_task *task, const xr_yaml *fields, xr_buffers_desc *buffers)
{
    const int64_t color = xr_yaml_integer(task, fields, "m_ColorFormat", 4);
    const bool is_old = xr_yaml_integer(task, fields, "serializedVersion", 1) < 3;
    const bool has_short_depth = xr_yaml_integer(task, fields, "m_DepthStencilFormat", 0) == 90 ||
                                 xr_yaml_integer(task, fields, "m_DepthFormat", 0) == 1;
    buffers->hdr = is_old ? color == 2 || color == 9 || (color >= 11 && color <= 15)
                          : (color >= 45 && color <= 52) || color == 74;
    buffers->depth_only =
        is_old ? xr_yaml_get(fields, "m_ColorFormat") && (color == 1 || color == 3) : color == 0;
    buffers->depth_bits = has_short_depth ? 16 : 24;
}

void *xr_load_unity_render_texture(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_task *task = &reader->task;
    const xr_yaml *fields = xr_referenced_fields(reader, reference, XR_CLASS_RENDER_TEXTURE);
    const char *name = xr_keep_text(reader, fields, "m_Name", "RenderTexture").text;
    /* Materials find a render texture by its name, and two of Unity's may have the same one. */
    if (xr_map_get_name(&reader->builder->render_textures.map, name)) {
        name = xr_format(task, "%s %zu", name, reader->builder->description->render_textures.count);
    }
    const int64_t samples = setting(task, fields, "m_AntiAliasing", XRAST_MAX_SAMPLES, 1);
    xr_buffers_desc buffers = {.place = fields->place,
                               .width = (int32_t)setting(task, fields, "m_Width", XRAST_MAX_SIDE, 0),
                               .height = (int32_t)setting(task, fields, "m_Height", XRAST_MAX_SIDE, 0),
                               .samples = samples ? (uint32_t)samples : 1,
                               .samples_place = xr_yaml_place(fields, "m_AntiAliasing")};
    read_formats(task, fields, &buffers);
    return xr_describe_render_texture(reader->builder, name, buffers);
}

/* Textures whose pixels are saved as text, as a font's atlas or a generated ramp is. */

/* A TextureFormat: for each of R, G, B and A, the byte of a texel that holds it. */
typedef struct saved_format {
    int8_t number, size, bytes[4];
} saved_format;

/* ZERO and FULL stand for a channel that the format lacks, which reads as 0 or as 255. */
enum { ZERO = -1, FULL = -2, CUBE_FACES = 6 };

static const saved_format *format_of(xr_task *task, const xr_yaml *fields)
{
    /* Alpha8, RGB24, RGBA32, ARGB32, BGRA32 and R8 */
    static const saved_format formats[] = {{1, 1, {ZERO, ZERO, ZERO, 0}}, {3, 3, {0, 1, 2, FULL}},
                                           {4, 4, {0, 1, 2, 3}},          {5, 4, {1, 2, 3, 0}},
                                           {14, 4, {2, 1, 0, 3}},         {63, 1, {0, ZERO, ZERO, FULL}}};
    for (size_t i = 0; i < XR_COUNT(formats); i++) {
        if (formats[i].number == xr_yaml_integer(task, fields, "m_TextureFormat", 0)) {
            return &formats[i];
        }
    }
    xr_fail(task, xr_yaml_place(fields, "m_TextureFormat"), "unsupported",
            "of textures that are saved as text, only those with 8 bits to a channel are read");
}

/* Each face has its mipmaps after it. A flat texture's rows go up, and a cube map's go down. */
static const xrast_texture *read_saved_pixels(xr_unity_reader *reader, const xr_yaml *fields, bool is_cube)
{
    xr_task *task = &reader->scratch;
    const saved_format *format = format_of(task, fields);
    const xr_yaml_bytes data = xr_yaml_hex(task, fields, "_typelessdata");
    const size_t width = (size_t)setting(task, fields, "m_Width", XRAST_MAX_SIDE, 0);
    const size_t height = (size_t)setting(task, fields, "m_Height", XRAST_MAX_SIDE, 0);
    const size_t faces = is_cube ? CUBE_FACES : 1;
    if (width * height == 0 || data.size / faces / (size_t)format->size < width * height) {
        xr_fail(task, fields->place, "bad-texture",
                "the texture has no pixels, or fewer than its size asks for");
    }
    uint8_t *texels = xr_alloc(task, faces * height, 4 * width);
    for (size_t row = 0; row < faces * height; row++) {
        const uint8_t *from = data.bytes + row / height * (data.size / faces) +
                              (is_cube ? row % height : height - 1 - row) * width * (size_t)format->size;
        for (size_t i = 0; i < 4 * width; i++) {
            const int8_t byte = format->bytes[i % 4];
            texels[4 * width * row + i] = byte == ZERO   ? 0
                                          : byte == FULL ? UINT8_MAX
                                                         : from[i / 4 * (size_t)format->size + (size_t)byte];
        }
    }
    const bool decodes = reader->description->linear && xr_yaml_flag(task, fields, "m_ColorSpace", true);
    const xrast_texture_desc desc = {(int32_t)width,
                                     (int32_t)height,
                                     (int32_t)faces,
                                     decodes ? XRAST_TEXEL_SRGB8_A8 : XRAST_TEXEL_RGBA8,
                                     xr_yaml_integer(task, fields, "m_MipCount", 1) > 1,
                                     texels};
    return xr_adopt_texture(&reader->task, xrast_texture_create(&desc, task->diagnostics));
}

/* A Texture2D, a Cubemap or a RenderTexture in one of Unity's own files. */
static xr_texture_desc *read_saved_texture(xr_unity_reader *reader, xr_file_reference reference)
{
    static const char *const keys[] = {"m_FilterMode", "m_WrapMode", "m_WrapU", "m_WrapV"};
    const xr_unity_object *found = xr_file_object(xr_referenced_file(reader, reference), reference.id);
    if (found && (found->class_id == XR_CLASS_VOLUME || found->class_id == XR_CLASS_TEXTURE_ARRAY)) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "3D textures and texture arrays are not read from Unity's files");
    }
    const bool is_special =
        found && (found->class_id == XR_CLASS_RENDER_TEXTURE || found->class_id == XR_CLASS_CUBE_MAP);
    const xr_class kind = is_special ? (xr_class)found->class_id : XR_CLASS_TEXTURE;
    const xr_yaml *fields = xr_referenced_fields(reader, reference, kind);
    xr_texture_desc *texture =
        xr_texture_desc_create(&reader->task, xr_keep_text(reader, fields, "m_Name", "Texture"));
    if (kind == XR_CLASS_RENDER_TEXTURE) {
        const xr_render_texture_desc *target =
            xr_require_loaded(reader, "target", reference, xr_load_unity_render_texture);
        texture->files.items->text = target->name;
    } else {
        texture->made = read_saved_pixels(reader, fields, kind == XR_CLASS_CUBE_MAP);
    }
    read_sampler(&reader->task, xr_yaml_get(fields, "m_TextureSettings"), keys, texture);
    return texture;
}

/* Images. */

/* The desktop's own setting, if it overrides the default platform's. */
static int32_t max_side(xr_task *task, const xr_yaml *settings)
{
    const xr_yaml_items platforms = xr_yaml_list(settings, "platformSettings");
    const xr_yaml *chosen = settings;
    for (size_t i = 0; i < platforms.count; i++) {
        const xr_yaml *each = &platforms.items[i];
        const char *target = xr_yaml_text(each, "buildTarget", "");
        if (strcmp(target, "Standalone") == 0 && xr_yaml_flag(task, each, "overridden", false)) {
            chosen = each;
            break;
        }
        chosen = strcmp(target, "DefaultTexturePlatform") == 0 ? each : chosen;
    }
    return (int32_t)setting(task, chosen, "maxTextureSize", XRAST_MAX_SIDE, 2048);
}

/* "grayScaleToAlpha" and "generateCubemap" are what older importers have for "alphaUsage" and "textureShape".
 */
static xr_image_import read_import(xr_task *task, const xr_yaml *settings, int64_t type)
{
    const bool from_grey = xr_yaml_flag(task, settings, "grayScaleToAlpha", false);
    const int64_t alpha = xr_yaml_integer(task, settings, "alphaUsage", from_grey ? ALPHA_FROM_GREY : -1);
    const bool has_heights =
        type == TYPE_NORMAL_MAP && xr_yaml_flag(task, settings, "bumpmap.convertToNormalMap", false);
    const bool is_cube =
        xr_yaml_get(settings, "textureShape")
            ? xr_yaml_integer(task, settings, "textureShape", 1) == SHAPE_CUBE
            : type == TYPE_OLD_CUBE || xr_yaml_flag(task, settings, "generateCubemap", false);
    return (xr_image_import){
        .max_side = max_side(task, settings),
        .power_of_two =
            (xr_power_of_two)setting(task, settings, "nPOTScale", XR_POWER_SMALLER, XR_POWER_NEAREST),
        .alpha = type == TYPE_NORMAL_MAP || alpha == ALPHA_NONE ? XR_ALPHA_FROM_NOTHING
                 : alpha == ALPHA_FROM_GREY                     ? XR_ALPHA_FROM_GREY
                                                                : XR_ALPHA_FROM_FILE,
        .bumpiness =
            has_heights ? fmax(xr_yaml_number(task, settings, "bumpmap.heightScale", 0.25), 1e-6) : 0,
        .cube = is_cube};
}

/* Importers from before Unity 5.5 have no "textureShape", and other names for normal maps and linear data. */
static xr_texture_desc *read_image(xr_unity_reader *reader, const char *path)
{
    static const char *const keys[] = {"filterMode", "wrapMode", "wrapU", "wrapV"};
    xr_task *task = &reader->task;
    const xr_yaml *settings = xr_import_settings_of(reader, path);
    const bool was_normal_map = xr_yaml_flag(task, settings, "bumpmap.externalNormalMap", false) &&
                                !xr_yaml_get(settings, "textureShape");
    const int64_t type = was_normal_map ? TYPE_NORMAL_MAP : xr_yaml_integer(task, settings, "textureType", 0);
    const bool was_linear = xr_yaml_flag(task, settings, "mipmaps.linearTexture", false);
    const xr_image_import import = read_import(task, settings, type);
    xr_texture_desc *texture =
        xr_texture_desc_create(task, (xr_placed_text){xr_string_copy(task, path), XR_NOWHERE});
    read_sampler(task, xr_yaml_get(settings, "textureSettings"), keys, texture);
    texture->mipmaps = xr_yaml_flag(task, settings, "mipmaps.enableMipMap", true);
    texture->has_srgb = true;
    texture->srgb =
        type != TYPE_NORMAL_MAP && xr_yaml_flag(task, settings, "mipmaps.sRGBTexture", !was_linear);
    texture->import = xr_copy(task, &import, sizeof import);
    return texture;
}

void *xr_load_unity_texture(xr_unity_reader *reader, xr_file_reference reference)
{
    static const char *const unity_files[] = {".renderTexture", ".asset", ".cubemap", ".texture2D",
                                              ".mat",           ".unity", ".prefab"};
    const char *stock = xr_built_in_texture(reference);
    if (stock) {
        return xr_texture_desc_create(&reader->task, (xr_placed_text){stock, reference.place});
    }
    const char *path = xr_referenced_path(reader, reference);
    return xr_path_has_any_extension(path, unity_files, XR_COUNT(unity_files))
               ? read_saved_texture(reader, reference)
               : read_image(reader, path);
}
