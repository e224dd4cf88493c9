/* Tells formats apart by their first bytes, and wraps the readers for the public interface. */
#include "assets/image/image.h"

#include <string.h>

#include "assets/image/reader.h"
#include "base/source.h"

#define MAX_FILE_SIZE ((size_t)512 << 20)

typedef struct signature {
    const char *format;
    size_t offset;
    const char *bytes;
    size_t size;
    xr_image (*read)(xr_image_reader *reader); /* NULL if the format is only named */
} signature;

#define BYTES(literal) literal, sizeof(literal) - 1

/* PNG is known by its three letters alone, so that its reader can say what has happened to a file whose other
 * bytes were changed. The last two are what a failed download often leaves. */
static const signature signatures[] = {
    {"PNG", 1, BYTES("PNG"), xr_png_read},
    {"JPEG", 0, BYTES("\xFF\xD8"), xr_jpeg_read},
    {"PSD", 0, BYTES("8BPS"), xr_psd_read},
    {"OpenEXR", 0, BYTES("v/1\x01"), NULL},
    {"Radiance HDR", 0, BYTES("#?R"), NULL},
    {"GIF", 0, BYTES("GIF8"), NULL},
    {"BMP", 0, BYTES("BM"), xr_bmp_read},
    {"WebP", 8, BYTES("WEBP"), NULL},
    {"TIFF", 0, BYTES("II*\0"), xr_tiff_read},
    {"TIFF", 0, BYTES("MM\0*"), xr_tiff_read},
    {"BigTIFF", 0, BYTES("II+\0"), NULL},
    {"BigTIFF", 0, BYTES("MM\0+"), NULL},
    {"DDS", 0, BYTES("DDS "), NULL},
    {"KTX", 0, BYTES("\xABKTX"), NULL},
    {"AVIF", 4, BYTES("ftypavi"), NULL},
    {"HEIF", 4, BYTES("ftyphei"), NULL},
    {"JPEG 2000", 4, BYTES("jP  "), NULL},
    {"JPEG XL", 4, BYTES("JXL "), NULL},
    {"JPEG XL", 0, BYTES("\xFF\x0A"), NULL},
    {"QOI", 0, BYTES("qoif"), NULL},
    {"GIMP (XCF)", 0, BYTES("gimp xcf"), NULL},
    {"SVG", 0, BYTES("<svg"), NULL},
    {"XML", 0, BYTES("<?xml"), NULL},
    {"HTML", 0, BYTES("<!DOCTYPE html"), NULL},
};

static bool has_bytes(const xr_image_reader *reader, size_t offset, const char *bytes, size_t size)
{
    return reader->size >= offset + size && memcmp(reader->bytes + offset, bytes, size) == 0;
}

static xr_image read_by_content(xr_image_reader *reader)
{
    for (const signature *kind = signatures; kind < signatures + XR_COUNT(signatures); kind++) {
        if (!has_bytes(reader, kind->offset, kind->bytes, kind->size)) {
            continue;
        }
        if (!kind->read) {
            xr_fail(reader->task, reader->place, "unsupported-image",
                    "xrast cannot read %s files; save the image as PNG, JPEG or TGA", kind->format);
        }
        reader->format = kind->format;
        return kind->read(reader);
    }
    /* TGA has no signature, so it comes last. */
    if (xr_tga_is_plausible(reader)) {
        reader->format = "TGA";
        return xr_tga_read(reader);
    }
    if (has_bytes(reader, 0, BYTES("version https://git-lfs"))) {
        xr_fail(reader->task, reader->place, "git-lfs-pointer",
                "this is a Git LFS pointer, not the image itself; run 'git lfs pull' to fetch it");
    }
    xr_fail(reader->task, reader->place, "unknown-image-format",
            reader->size == 0 ? "this image file is empty"
                              : "this is not a PNG, JPEG, TGA, PSD, TIFF or BMP image");
}

xr_image xr_image_decode(xr_task *task, const char *name, const void *bytes, size_t size,
                         xr_pixel_allowance *allowance)
{
    xr_task scratch = xr_task_scratch(task);
    xr_image_reader reader = {task,
                              &scratch,
                              xr_place_in_file(&scratch, name),
                              .bytes = bytes,
                              .size = size,
                              .if_short = "it is cut short",
                              .allowance = allowance};
    xr_image image = read_by_content(&reader);
    xr_arena_destroy(scratch.arena);
    return image;
}

xr_image xr_image_read(xr_task *task, const char *path, xr_place wanted_at, xr_pixel_allowance *allowance)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_source *file = xr_source_read_binary(&scratch, path, MAX_FILE_SIZE, wanted_at);
    xr_image image = xr_image_decode(task, file->path, file->text, file->size, allowance);
    xr_arena_destroy(scratch.arena);
    return image;
}

static xrast_image *wrap(xr_task *task, xr_image content)
{
    return xr_copy(task, &(xrast_image){task->arena, content}, sizeof(xrast_image));
}

static void *load_file(xr_task *task, void *path)
{
    return wrap(task, xr_image_read(task, path, XR_NOWHERE, NULL));
}

static void *decode_file(xr_task *task, void *data)
{
    const xr_memory_file *file = data;
    return wrap(task, xr_image_decode(task, file->name, file->bytes, file->size, NULL));
}

xrast_image *xrast_image_load(const char *path, xrast_diagnostics *diagnostics)
{
    return xr_require(path, "path", diagnostics) ? xr_task_make(diagnostics, load_file, (void *)path) : NULL;
}

xrast_image *xrast_image_decode(const char *name, const void *bytes, size_t size,
                                xrast_diagnostics *diagnostics)
{
    if (!xr_require(name, "name", diagnostics) || (size > 0 && !xr_require(bytes, "bytes", diagnostics))) {
        return NULL;
    }
    return xr_task_make(diagnostics, decode_file, &(xr_memory_file){name, bytes, size});
}

void xrast_image_destroy(xrast_image *image)
{
    if (image) {
        xr_arena_destroy(image->arena);
    }
}

int32_t xrast_image_width(const xrast_image *image)
{
    return image ? image->content.width : 0;
}

int32_t xrast_image_height(const xrast_image *image)
{
    return image ? image->content.height : 0;
}

bool xrast_image_has_alpha(const xrast_image *image)
{
    return image && image->content.has_alpha;
}

const uint8_t *xrast_image_pixels(const xrast_image *image)
{
    return image ? image->content.pixels : NULL;
}
