/* TIFF: the first picture of the file, in strips or tiles. Beyond the baseline it has what paint programs
 * write by default: LZW and deflate, the predictor, 16 bits and alpha. */
#include "assets/image/reader.h"
#include "base/text.h"

enum {
    TAG_WIDTH = 256,
    TAG_HEIGHT = 257,
    TAG_DEPTH = 258,
    TAG_COMPRESSION = 259,
    TAG_PHOTOMETRIC = 262,
    TAG_FILL_ORDER = 266,
    TAG_STRIP_OFFSETS = 273,
    TAG_ORIENTATION = 274,
    TAG_SAMPLES = 277,
    TAG_STRIP_ROWS = 278,
    TAG_STRIP_SIZES = 279,
    TAG_PLANAR = 284,
    TAG_PREDICTOR = 317,
    TAG_PALETTE = 320,
    TAG_TILE_WIDTH = 322,
    TAG_TILE_HEIGHT = 323,
    TAG_TILE_OFFSETS = 324,
    TAG_TILE_SIZES = 325,
    TAG_EXTRA_SAMPLES = 338,
    TAG_SAMPLE_FORMAT = 339,
};

/* The values of TAG_COMPRESSION, and those of TAG_PHOTOMETRIC, which says what the samples mean. */
enum { UNCOMPRESSED = 1, LZW = 5, DEFLATE = 8, PACK_BITS = 32773, OLD_DEFLATE = 32946 };
enum { WHITE_IS_ZERO = 0, BLACK_IS_ZERO = 1, RGB = 2, PALETTE = 3, INKS = 5 };
enum { TYPE_BYTE = 1, TYPE_SHORT = 3, TYPE_LONG = 4, ENTRY_SIZE = 12, PREMULTIPLIED_ALPHA = 1 };
enum { MOST_SAMPLES = 16, MOST_OVERHANG = 1024 };

/* The whole numbers under one tag. */
typedef struct field {
    const uint8_t *bytes;
    size_t count, size;
} field;

typedef struct tiff {
    xr_image_reader *reader;
    bool is_big_endian;
    const uint8_t *entries;
    size_t entry_count;
    xr_image image;
    xr_channels channels;
    uint32_t compression;
    bool is_predicted, is_tiled;
    /* A block is a strip or a tile, of all the samples or, in a planar file, of one. */
    size_t block_width, block_height, samples_in_block, planes;
    field offsets, sizes;
} tiff;

static uint32_t load(const tiff *file, const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[file->is_big_endian ? i : size - 1 - i];
    }
    return value;
}

/* Numbers that fit in four bytes stand in the entry, in place of their offset. Empty if the tag is absent. */
static field find_field(const tiff *file, uint32_t tag)
{
    for (const uint8_t *entry = file->entries; entry < file->entries + ENTRY_SIZE * file->entry_count;
         entry += ENTRY_SIZE) {
        if (load(file, entry, 2) != tag) {
            continue;
        }
        const uint32_t type = load(file, entry + 2, 2);
        field found = {entry + 8, load(file, entry + 4, 4),
                       type == TYPE_BYTE    ? 1
                       : type == TYPE_SHORT ? 2
                                            : 4};
        xr_image_require(file->reader,
                         (found.size < 4 || type == TYPE_LONG) && found.count <= file->reader->size,
                         "a tag has an invalid type or count");
        if (found.count * found.size > 4) {
            found.bytes = xr_image_at(file->reader, load(file, entry + 8, 4), found.count * found.size);
        }
        return found;
    }
    return (field){0};
}

static uint32_t number_at(const tiff *file, field numbers, size_t index)
{
    xr_image_require(file->reader, index < numbers.count, "a tag that it needs is missing or too short");
    return load(file, numbers.bytes + index * numbers.size, numbers.size);
}

static uint32_t number_or(const tiff *file, uint32_t tag, uint32_t fallback)
{
    const field numbers = find_field(file, tag);
    return numbers.count ? number_at(file, numbers, 0) : fallback;
}

/* The header is the byte order, a fixed number, and the offset of a list of tags. Each entry there has a tag,
 * a type, a count and four bytes. */
static void read_directory(tiff *file)
{
    xr_image_reader *reader = file->reader;
    file->is_big_endian = reader->bytes[0] == 'M';
    reader->offset = load(file, xr_image_at(reader, 4, 4), 4);
    file->entry_count = load(file, xr_image_take(reader, 2), 2);
    file->entries = xr_image_take(reader, ENTRY_SIZE * file->entry_count);
}

static void check_coding(const tiff *file)
{
    xr_image_reader *reader = file->reader;
    const uint32_t code = file->compression;
    if (code != UNCOMPRESSED && code != LZW && code != DEFLATE && code != OLD_DEFLATE && code != PACK_BITS) {
        xr_image_fail_unsupported(
            reader, code <= 4   ? "it has fax compression"
                    : code <= 7 ? "it has JPEG compression"
                                : xr_format(reader->scratch, "it has compression number %u", (unsigned)code));
    }
    if (number_or(file, TAG_SAMPLE_FORMAT, 1) != 1) {
        xr_image_fail_unsupported(reader, "its samples are floats or signed");
    }
    if (number_or(file, TAG_FILL_ORDER, 1) != 1 || number_or(file, TAG_ORIENTATION, 1) > 4) {
        xr_image_fail_unsupported(reader, "its bits are reversed, or its rows stored as columns");
    }
}

static uint32_t read_depth(const tiff *file)
{
    const field depths = find_field(file, TAG_DEPTH);
    const uint32_t depth = number_or(file, TAG_DEPTH, 1);
    bool fits =
        depth == 8 || depth == 16 || ((depth == 1 || depth == 2 || depth == 4) && !file->is_predicted);
    for (size_t i = 1; i < depths.count; i++) {
        fits = fits && number_at(file, depths, i) == depth;
    }
    if (!fits) {
        xr_image_fail_unsupported(file->reader, "its samples are not all of 1, 2, 4, 8 or 16 bits");
    }
    return depth;
}

static void read_channels(tiff *file)
{
    const uint32_t kind = number_at(file, find_field(file, TAG_PHOTOMETRIC), 0);
    xr_channels *channels = &file->channels;
    channels->depth = read_depth(file);
    if ((kind > PALETTE && kind != INKS) || (kind == PALETTE && channels->depth > 8)) {
        xr_image_fail_unsupported(file->reader, "its colours are not grey, indexed, RGB or CMYK");
    }
    channels->model = kind == RGB       ? XR_IMAGE_RGB
                      : kind == PALETTE ? XR_IMAGE_INDEXED
                      : kind == INKS    ? XR_IMAGE_CMYK
                                        : XR_IMAGE_GREY;
    channels->inverted = kind == WHITE_IS_ZERO || kind == INKS;
    /* All the reds, then the greens, then the blues, in 16 bits. */
    const field palette = find_field(file, TAG_PALETTE);
    const size_t colors = kind == PALETTE ? (size_t)1 << channels->depth : 0;
    for (size_t i = 0; i < 3 * colors; i++) {
        channels->palette[i % colors][i / colors] = (uint8_t)(number_at(file, palette, i) >> 8);
    }
}

/* A strip is as wide as the picture. The limit on overhang keeps a small picture from having huge tiles. */
static void read_layout(tiff *file, size_t samples)
{
    const size_t width = (size_t)file->image.width, height = (size_t)file->image.height;
    const bool is_tiled = file->is_tiled = find_field(file, TAG_TILE_OFFSETS).count > 0;
    file->block_width = is_tiled ? number_or(file, TAG_TILE_WIDTH, 0) : width;
    file->block_height = is_tiled ? number_or(file, TAG_TILE_HEIGHT, 0)
                                  : xr_smaller_size(number_or(file, TAG_STRIP_ROWS, UINT32_MAX), height);
    if (file->block_width == 0 || file->block_height == 0 || file->block_width > width + MOST_OVERHANG ||
        file->block_height > height + MOST_OVERHANG) {
        xr_image_fail_damaged(file->reader, "its strips or tiles have an invalid size");
    }
    file->planes = number_or(file, TAG_PLANAR, 1) == 2 ? samples : 1;
    file->samples_in_block = samples / file->planes;
    file->offsets = find_field(file, is_tiled ? TAG_TILE_OFFSETS : TAG_STRIP_OFFSETS);
    file->sizes = find_field(file, is_tiled ? TAG_TILE_SIZES : TAG_STRIP_SIZES);
}

/* LZW. Each code after the first defines the next free one: the previous code's string and one byte more.
 * That string has just been written, so the table holds only where it starts in the output, and its length.
 */

enum { LZW_CLEAR = 256, LZW_END = 257, LZW_FIRST_FREE = 258, LZW_CODES = 4096 };

typedef struct lzw_string {
    uint32_t start, length;
} lzw_string;

/* Codes have their highest bit first, and widen one code sooner than they must. */
static uint32_t take_code(const xr_image_reader *packed, uint64_t *bit, uint32_t next_free)
{
    const uint32_t width = next_free < 511 ? 9 : next_free < 1023 ? 10 : next_free < 2047 ? 11 : 12;
    const size_t first = (size_t)(*bit / 8);
    uint32_t window = 0;
    for (size_t i = first; i < first + 3; i++) {
        window = window << 8 | (i < packed->size ? packed->bytes[i] : 0U);
    }
    const uint32_t code = window >> (24 - width - *bit % 8) & ((1U << width) - 1);
    *bit += width;
    return *bit > 8 * (uint64_t)packed->size ? LZW_END : code;
}

/* A code may be the very one that it defines. Its string's last byte is then its own first, which copying one
 * byte at a time gets right. */
static void unpack_lzw(const xr_image_reader packed, uint8_t *output, size_t size)
{
    lzw_string strings[LZW_CODES];
    lzw_string previous = {0, 0};
    uint32_t next_free = LZW_FIRST_FREE;
    uint64_t bit = 0;
    for (uint32_t done = 0; done < size; done += previous.length) {
        const uint32_t code = take_code(&packed, &bit, next_free);
        if (previous.length > 0 && next_free < LZW_CODES) {
            strings[next_free++] = (lzw_string){previous.start, previous.length + 1};
        }
        xr_image_require(&packed, code != LZW_END && code < next_free,
                         "its LZW data is invalid or stops early");
        previous = (lzw_string){done, code == LZW_CLEAR ? 0 : code < LZW_CLEAR ? 1 : strings[code].length};
        for (size_t i = 0; i < previous.length && done + i < size; i++) {
            output[done + i] = code < LZW_CLEAR ? (uint8_t)code : output[strings[code].start + i];
        }
        next_free = code == LZW_CLEAR ? LZW_FIRST_FREE : next_free;
    }
}

static uint8_t *unpack_block(const tiff *file, xr_task *task, size_t index, uint64_t size)
{
    xr_image_reader *reader = file->reader;
    reader->offset = number_at(file, file->offsets, index);
    const xr_image_reader packed = xr_image_section(reader, number_at(file, file->sizes, index));
    /* Before any memory is taken: no code packs tighter than LZW, whose longest string is as long as its
     * table. */
    const uint64_t most = (uint64_t)packed.size * (file->compression == UNCOMPRESSED ? 1 : LZW_CODES);
    xr_image_require(reader, size <= INT32_MAX && size <= most, reader->if_short);
    if (file->compression == DEFLATE || file->compression == OLD_DEFLATE) {
        return xr_inflate_copy(task, xr_image_origin(reader), packed.bytes, packed.size, (size_t)size);
    }
    if (file->compression == UNCOMPRESSED) {
        return xr_copy(task, packed.bytes, (size_t)size);
    }
    uint8_t *output = xr_alloc(task, (size_t)size, 1);
    (file->compression == LZW ? unpack_lzw : xr_unpack_bits)(packed, output, (size_t)size);
    return output;
}

/* Adds to each predicted sample the one a pixel before it, and puts the high byte of each first. */
static void restore_row(const tiff *file, uint8_t *row)
{
    const size_t step = file->samples_in_block;
    const size_t count = step * file->block_width;
    for (size_t i = 0; file->channels.depth == 16 && i < count; i++) {
        const uint32_t sample = load(file, row + 2 * i, 2) +
                                (file->is_predicted && i >= step ? xr_load_big16(row + 2 * (i - step)) : 0);
        row[2 * i] = (uint8_t)(sample >> 8);
        row[2 * i + 1] = (uint8_t)sample;
    }
    for (size_t i = step; file->channels.depth == 8 && file->is_predicted && i < count; i++) {
        row[i] = (uint8_t)(row[i] + row[i - step]);
    }
}

/* A tile is whole even where it hangs over the edge, but the last strip is cut short. */
static void read_block(const tiff *file, size_t index, size_t plane, size_t left, size_t top)
{
    const size_t width = (size_t)file->image.width;
    const size_t rows = xr_smaller_size(file->block_height, (size_t)file->image.height - top);
    const size_t row_size =
        xr_divide_up(file->block_width * file->samples_in_block * file->channels.depth, 8);
    xr_task scratch = xr_task_scratch(file->reader->scratch);
    uint8_t *row = unpack_block(file, &scratch, index,
                                (uint64_t)row_size * (file->is_tiled ? file->block_height : rows));
    for (size_t y = top; y < top + rows; y++, row += row_size) {
        restore_row(file, row);
        for (size_t sample = 0; sample < file->samples_in_block; sample++) {
            xr_store_channel(&file->channels, (uint32_t)(plane + sample), row, sample, file->samples_in_block,
                             xr_smaller_size(file->block_width, width - left),
                             file->image.pixels + 4 * (y * width + left));
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Blocks are listed plane by plane, and in each from left to right and then from the top down. */
static void read_blocks(const tiff *file)
{
    size_t index = 0;
    uint64_t packed_size = 0;
    for (size_t plane = 0; plane < file->planes; plane++) {
        for (size_t top = 0; top < (size_t)file->image.height; top += file->block_height) {
            for (size_t left = 0; left < (size_t)file->image.width; left += file->block_width, index++) {
                /* Blocks that overlap would let a small file take any amount of time. */
                packed_size += number_at(file, file->sizes, index);
                xr_image_require(file->reader, packed_size <= file->reader->size, file->reader->if_short);
                read_block(file, index, plane, left, top);
            }
        }
    }
}

xr_image xr_tiff_read(xr_image_reader *reader)
{
    tiff file = {.reader = reader};
    read_directory(&file);
    file.compression = number_or(&file, TAG_COMPRESSION, UNCOMPRESSED);
    /* The predictor belongs to the codes that gain from it. */
    file.is_predicted = number_or(&file, TAG_PREDICTOR, 1) == 2 && file.compression != UNCOMPRESSED &&
                        file.compression != PACK_BITS;
    check_coding(&file);
    read_channels(&file);
    const uint32_t samples = number_or(&file, TAG_SAMPLES, 1);
    xr_image_require(reader,
                     samples >= xr_color_channel_count(file.channels.model) && samples <= MOST_SAMPLES,
                     "it has too few or too many samples a pixel");
    file.image = xr_image_blank(reader, number_or(&file, TAG_WIDTH, 0), number_or(&file, TAG_HEIGHT, 0));
    file.image.has_alpha = samples > xr_color_channel_count(file.channels.model);
    read_layout(&file, samples);
    read_blocks(&file);
    if (number_or(&file, TAG_EXTRA_SAMPLES, 0) == PREMULTIPLIED_ALPHA) {
        xr_remove_matte(file.image, 0);
    }
    /* From 1 to 4, the first pixel is at the top left, top right, bottom right or bottom left. */
    const uint32_t corner = number_or(&file, TAG_ORIENTATION, 1);
    xr_image_flip(file.image, corner == 2 || corner == 3, corner >= 3);
    return file.image;
}
