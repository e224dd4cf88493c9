/* Windows and OS/2 bitmaps: indexed, raw or run-length coded; or direct colour, with a mask for each channel.
 */
#include <string.h>

#include "assets/image/reader.h"

enum {
    FILE_HEADER_SIZE = 14,
    CORE_HEADER_SIZE = 12,
    INFO_HEADER_SIZE = 40,
    OS2_HEADER_SIZE = 64,
    ALPHA_HEADER_SIZE = 56
};
/* The values of the header's compression field, and the commands of run-length coded data. */
enum { RAW = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, MASKED = 3, MASKED_WITH_ALPHA = 6 };
enum { END_OF_ROW = 0, END_OF_PICTURE = 1, SKIP = 2 };

typedef struct bmp {
    xr_image_reader *reader;
    uint32_t header_size, width, height, depth, compression;
    bool from_top;
    uint32_t masks[4];
    xr_channels channels;
    xr_image image;
} bmp;

/* The header's size tells its version. Rows come from the bottom, unless the height is negative. */
static void read_header(bmp *file)
{
    file->header_size = xr_load_little32(xr_image_at(file->reader, FILE_HEADER_SIZE, 4));
    xr_image_require(file->reader,
                     file->header_size == CORE_HEADER_SIZE || file->header_size >= INFO_HEADER_SIZE,
                     "its header has an invalid size");
    file->reader->offset = FILE_HEADER_SIZE;
    const uint8_t *header = xr_image_take(file->reader, file->header_size);
    if (file->header_size == CORE_HEADER_SIZE) {
        file->width = xr_load_little16(header + 4);
        file->height = xr_load_little16(header + 6);
        file->depth = xr_load_little16(header + 10);
        return;
    }
    const uint32_t signed_height = xr_load_little32(header + 8);
    file->width = xr_load_little32(header + 4);
    file->from_top = signed_height > INT32_MAX;
    file->height = file->from_top ? 0U - signed_height : signed_height;
    file->depth = xr_load_little16(header + 14);
    file->compression = xr_load_little32(header + 16);
}

static bool is_masked(const bmp *file)
{
    return file->compression == MASKED || file->compression == MASKED_WITH_ALPHA;
}

/* OS/2's header uses the number of MASKED for a fax coding of its own. */
static void check_format(const bmp *file)
{
    const uint32_t depth = file->depth;
    if ((file->compression > MASKED && !is_masked(file)) ||
        (is_masked(file) && file->header_size == OS2_HEADER_SIZE)) {
        xr_image_fail_unsupported(file->reader, "it holds a JPEG, a PNG or another unusual coding");
    }
    const bool is_direct = depth == 16 || depth == 24 || depth == 32;
    const bool fits =
        file->compression == RUNS_OF_8 ? depth == 8
        : file->compression == RUNS_OF_4
            ? depth == 4
            : is_direct || (!is_masked(file) && (depth == 1 || depth == 2 || depth == 4 || depth == 8));
    xr_image_require(file->reader, fits, "it has an invalid number of bits a pixel");
}

/* Masks that the file gives come after the first 40 bytes of the header, whether or not they belong to it. */
static void read_masks(bmp *file)
{
    static const uint32_t FIVES[] = {0x7C00, 0x03E0, 0x001F, 0};
    static const uint32_t EIGHTS[] = {0xFF0000, 0x00FF00, 0x0000FF, 0xFF000000};
    if (!is_masked(file)) {
        memcpy(file->masks, file->depth == 16 ? FIVES : EIGHTS, sizeof file->masks);
        return;
    }
    const bool has_alpha = file->compression == MASKED_WITH_ALPHA || file->header_size >= ALPHA_HEADER_SIZE;
    for (size_t i = 0; i < (has_alpha ? 4U : 3U); i++) {
        file->masks[i] =
            xr_load_little32(xr_image_at(file->reader, FILE_HEADER_SIZE + INFO_HEADER_SIZE + 4 * i, 4));
    }
}

/* It lies between the header and the pixels, which some writers start before it is full. */
static void read_palette(bmp *file, size_t pixels_at)
{
    const size_t entry_size = file->header_size == CORE_HEADER_SIZE ? 3 : 4;
    file->channels = (xr_channels){.model = XR_IMAGE_INDEXED, .depth = file->depth};
    for (size_t i = 0; i < (size_t)1 << file->depth && file->reader->offset + entry_size <= pixels_at; i++) {
        const uint8_t *entry = xr_image_take(file->reader, entry_size);
        memcpy(file->channels.palette[i], (const uint8_t[]){entry[2], entry[1], entry[0]}, 3);
    }
}

/* The bits under a mask, scaled to a byte. With no mask, 0. */
static uint8_t level_under(uint32_t pixel, uint32_t mask)
{
    const int shift = mask ? __builtin_ctz(mask) : 0;
    const uint64_t value = (pixel & mask) >> shift, largest = mask >> shift;
    return (uint8_t)(largest == 255 || largest == 0 ? value : (255 * value + largest / 2) / largest);
}

static void store_direct(const bmp *file, const uint8_t *row, uint8_t *pixels)
{
    const size_t size = file->depth / 8;
    for (size_t x = 0; x < file->width; x++, row += size) {
        const uint32_t pixel = size == 4 ? xr_load_little32(row)
                                         : xr_load_little16(row) | (size == 3 ? (uint32_t)row[2] << 16 : 0);
        for (size_t i = 0; i < 4; i++) {
            *pixels++ = level_under(pixel, file->masks[i]);
        }
    }
}

/* Each is padded to a multiple of four bytes, though some writers leave the last one's padding out. */
static void read_rows(bmp *file)
{
    const size_t size = xr_divide_up((size_t)file->width * file->depth, 8);
    for (size_t y = 0; y < file->height; y++) {
        const uint8_t *row = xr_image_take(file->reader, size);
        file->reader->offset += (0 - size) % 4;
        uint8_t *pixels = file->image.pixels + 4 * y * file->width;
        if (file->depth <= 8) {
            xr_store_channel(&file->channels, 0, row, 0, 1, file->width, pixels);
        } else {
            store_direct(file, row, pixels);
        }
    }
}

/* A repeated run cycles through the samples of one byte. Pixels past the end of the row are dropped. */
static void store_run(const bmp *file, const uint8_t *samples, size_t count, bool repeats, size_t x, size_t y)
{
    for (size_t i = 0; i < count && x + i < file->width; i++) {
        xr_store_channel(&file->channels, 0, samples, repeats ? i % (8 / file->depth) : i, 1, 1,
                         file->image.pixels + 4 * (y * file->width + x + i));
    }
}

/* Pairs of bytes: a count and what to repeat; or 0 and a command, or else a count of samples that follow. */
static void read_runs(bmp *file)
{
    for (size_t x = 0, y = 0; y < file->height;) {
        const uint8_t *pair = xr_image_take(file->reader, 2);
        if (pair[0] > 0) {
            store_run(file, pair + 1, pair[0], true, x, y);
            x += pair[0];
        } else if (pair[1] == END_OF_ROW || pair[1] == END_OF_PICTURE) {
            x = 0;
            y = pair[1] == END_OF_ROW ? y + 1 : file->height;
        } else if (pair[1] == SKIP) {
            const uint8_t *steps = xr_image_take(file->reader, 2);
            x += steps[0];
            y += steps[1];
        } else {
            const size_t size = 2 * xr_divide_up((size_t)pair[1] * file->depth, 16);
            store_run(file, xr_image_take(file->reader, size), pair[1], false, x, y);
            x += pair[1];
        }
        x = xr_smaller_size(x, file->width);
    }
}

/* The file is a short header that says where the pixels start, a second one that describes them, a palette or
 * masks, and then the rows. */
xr_image xr_bmp_read(xr_image_reader *reader)
{
    bmp file = {.reader = reader};
    read_header(&file);
    check_format(&file);
    const size_t pixels_at = xr_load_little32(reader->bytes + 10);
    if (file.depth <= 8) {
        read_palette(&file, pixels_at);
    } else {
        read_masks(&file);
    }
    file.image = xr_image_blank(reader, file.width, file.height);
    reader->offset = pixels_at;
    (file.compression == RUNS_OF_8 || file.compression == RUNS_OF_4 ? read_runs : read_rows)(&file);
    if (file.depth > 8) {
        xr_image_settle_alpha(&file.image, true);
    }
    xr_image_flip(file.image, false, !file.from_top);
    return file.image;
}
