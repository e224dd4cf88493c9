/* Photoshop's PSD and PSB. A file has a header, a palette, resources, the layers, and then the merged
 * picture, which Photoshop saves for programs that cannot blend its layers. Only that picture is read. */
#include <string.h>

#include "assets/image/reader.h"

enum { HEADER_SIZE = 26, VERSION_RESOURCE = 1057, TRANSPARENT_INDEX_RESOURCE = 1047 };
enum { MODE_BITMAP = 0, MODE_GREY = 1, MODE_INDEXED = 2, MODE_RGB = 3, MODE_CMYK = 4, MODE_DUOTONE = 8 };
enum { RAW = 0, RUN_LENGTH = 1 };

typedef struct psd {
    xr_image_reader *reader;
    bool is_large; /* PSB, in which some lengths are twice as wide. */
    uint32_t width, height, channel_count;
    xr_channels channels;
} psd;

/* The bytes that follow their own length. A wide length has 64 bits. */
static xr_image_reader take_section(xr_image_reader *reader, bool is_wide)
{
    xr_image_require(reader, !is_wide || xr_load_big32(xr_image_take(reader, 4)) == 0, reader->if_short);
    return xr_image_section(reader, xr_load_big32(xr_image_take(reader, 4)));
}

/* A duotone picture is stored as grey, and its inks are ignored. */
static xr_color_model model_of(const xr_image_reader *reader, uint32_t mode)
{
    switch (mode) {
    case MODE_BITMAP:
    case MODE_GREY:
    case MODE_DUOTONE: return XR_IMAGE_GREY;
    case MODE_INDEXED: return XR_IMAGE_INDEXED;
    case MODE_RGB: return XR_IMAGE_RGB;
    case MODE_CMYK: return XR_IMAGE_CMYK;
    default: xr_image_fail_unsupported(reader, "its colour mode is Lab or multichannel");
    }
}

/* A signature, a version, six spare bytes, the count of channels, the size, the depth and the mode. */
static void read_header(psd *file)
{
    xr_image_reader *reader = file->reader;
    const uint8_t *header = xr_image_take(reader, HEADER_SIZE);
    const uint32_t version = xr_load_big16(header + 4), depth = xr_load_big16(header + 22),
                   mode = xr_load_big16(header + 24);
    file->is_large = version == 2;
    file->channel_count = xr_load_big16(header + 12);
    file->height = xr_load_big32(header + 14);
    file->width = xr_load_big32(header + 18);
    file->channels =
        (xr_channels){.model = model_of(reader, mode), .depth = depth, .inverted = mode == MODE_BITMAP};
    if (depth == 32) {
        xr_image_fail_unsupported(reader, "it has 32 bits a channel");
    }
    const bool depth_fits =
        mode == MODE_BITMAP ? depth == 1 : depth == 8 || (depth == 16 && mode != MODE_INDEXED);
    const bool has_colors = file->channel_count >= xr_color_channel_count(file->channels.model);
    xr_image_require(reader, (version == 1 || version == 2) && depth_fits && has_colors,
                     "its header is invalid");
}

/* All the reds, then the greens, then the blues. */
static void read_palette(psd *file)
{
    const xr_image_reader section = take_section(file->reader, false);
    if (file->channels.model == XR_IMAGE_INDEXED) {
        const uint8_t *levels = xr_image_at(&section, 0, sizeof file->channels.palette);
        for (size_t i = 0; i < sizeof file->channels.palette; i++) {
            file->channels.palette[i % 256][i / 256] = levels[i];
        }
    }
}

/* Each is a signature, a number, a name and its data. The last two are padded to an even size. */
static void read_resources(psd *file)
{
    xr_image_reader section = take_section(file->reader, false);
    while (section.offset < section.size) {
        const uint8_t *start = xr_image_take(&section, 7);
        xr_image_take(&section, start[6] | 1U);
        const xr_image_reader data = take_section(&section, false);
        section.offset += data.size % 2;
        const uint32_t number = xr_load_big16(start + 4);
        if (number == VERSION_RESOURCE && data.size > 4 && data.bytes[4] == 0) {
            xr_image_fail_unsupported(file->reader,
                                      "it was saved without Maximize Compatibility, and holds only layers");
        }
        if (number == TRANSPARENT_INDEX_RESOURCE && data.size == 2 &&
            file->channels.model == XR_IMAGE_INDEXED) {
            file->channels.transparent_index = 1 + xr_load_big16(data.bytes);
        }
    }
}

/* Whether the first extra channel is the layers' transparency, and not a channel that the artist added. A
 * negative count of layers says so. At 16 bits the layers move to a block of their own, further on. */
static bool skip_layers(psd *file)
{
    xr_image_reader section = take_section(file->reader, file->is_large);
    if (section.size == 0) {
        return false;
    }
    xr_image_reader layers = take_section(&section, file->is_large);
    for (size_t at = section.offset; layers.size == 0 && at + 8 <= section.size; at++) {
        if (memcmp(section.bytes + at + 4, "Lr16", 4) == 0) {
            section.offset = at + 8;
            layers = take_section(&section, file->is_large);
        }
    }
    return layers.size >= 2 && layers.bytes[0] >= 0x80;
}

/* The channels come one after another, each with all its rows. Run-length coded rows follow a table of their
 * lengths, which covers every channel. */
static xr_image read_pixels(psd *file)
{
    xr_image_reader *reader = file->reader;
    const uint32_t compression = xr_load_big16(xr_image_take(reader, 2));
    if (compression != RAW && compression != RUN_LENGTH) {
        xr_image_fail_unsupported(reader, "its merged picture is compressed with ZIP");
    }
    xr_image image = xr_image_blank(reader, file->width, file->height);
    const uint32_t colors = xr_color_channel_count(file->channels.model);
    const uint32_t used = file->channel_count > colors ? colors + 1 : colors;
    image.has_alpha = used > colors || file->channels.transparent_index > 0;
    const size_t row_size = xr_divide_up((size_t)file->width * file->channels.depth, 8);
    const size_t length_size = compression == RAW ? 0 : file->is_large ? 4 : 2;
    const uint8_t *lengths = xr_image_take(reader, length_size * file->height * file->channel_count);
    uint8_t *unpacked = xr_alloc(reader->scratch, row_size, 1);
    for (size_t i = 0; i < (size_t)file->height * used; i++, lengths += length_size) {
        const size_t size = compression == RAW ? row_size
                            : file->is_large   ? xr_load_big32(lengths)
                                               : xr_load_big16(lengths);
        const xr_image_reader stored = xr_image_section(reader, size);
        if (compression == RUN_LENGTH) {
            xr_unpack_bits(stored, unpacked, row_size);
        }
        xr_store_channel(&file->channels, (uint32_t)(i / file->height),
                         compression == RAW ? stored.bytes : unpacked, 0, 1, file->width,
                         image.pixels + 4 * (i % file->height) * file->width);
    }
    return image;
}

xr_image xr_psd_read(xr_image_reader *reader)
{
    psd file = {.reader = reader};
    read_header(&file);
    read_palette(&file);
    read_resources(&file);
    const bool is_transparent = skip_layers(&file);
    const xr_image image = read_pixels(&file);
    /* Photoshop blends the merged picture with white. */
    if (is_transparent) {
        xr_remove_matte(image, 255);
    }
    return image;
}
