/* The segments of a JPEG file: each a marker, a length and data. They give the tables and the frame header,
 * which has the picture's size and components. A scan's segment is followed by its coded data. */
#include "assets/image/jpeg/jpeg.h"

#include <string.h>

enum {
    MARKER_BASELINE = 0xC0,
    MARKER_EXTENDED = 0xC1,
    MARKER_PROGRESSIVE = 0xC2,
    MARKER_LOSSLESS = 0xC3,
    MARKER_HUFFMAN_TABLES = 0xC4,
    MARKER_FIRST_ARITHMETIC = 0xC9,
    MARKER_LAST_ARITHMETIC = 0xCF,
    MARKER_START_OF_IMAGE = 0xD8,
    MARKER_END_OF_IMAGE = 0xD9,
    MARKER_SCAN = 0xDA,
    MARKER_QUANTIZERS = 0xDB,
    MARKER_RESTART_INTERVAL = 0xDD,
    MARKER_JFIF = 0xE0,
    MARKER_ADOBE = 0xEE,
    MARKER_JPEG_LS = 0xF7,
};

/* Adobe's segment ends with a byte that says whether the colours were turned into luma and chroma. */
enum { MAX_SAMPLING = 4, ADOBE_SIZE = 12 };

/* A quantization table has the step by which each coefficient of a block was divided, in zigzag order. Each
 * table starts with a byte for the size of its values and for its slot. */
static void read_quantizers(xr_jpeg *file, xr_image_reader *data)
{
    while (data->offset < data->size) {
        uint8_t kind = *xr_image_take(data, 1);
        size_t slot = kind % 16;
        size_t value_size = 1 + (size_t)kind / 16;
        xr_image_require(file->reader, slot < XR_JPEG_TABLE_SLOTS && value_size <= 2,
                         "a quantization table is invalid");
        const uint8_t *values = xr_image_take(data, value_size * XR_JPEG_BLOCK);
        for (size_t i = 0; i < XR_JPEG_BLOCK; i++) {
            file->quantizers[slot][i] =
                (uint16_t)(value_size == 2 ? xr_load_big16(values + 2 * i) : values[i]);
        }
        file->has_quantizer[slot] = true;
    }
}

/* A short code gets every entry whose index starts with it. */
static void add_quick_entries(xr_jpeg_code *table, uint32_t code, uint32_t length, uint8_t symbol)
{
    uint32_t spare_bits = XR_JPEG_QUICK_BITS - length;
    for (uint32_t i = code << spare_bits; i < (code + 1) << spare_bits; i++) {
        table->quick[i].symbol = symbol;
        table->quick[i].length = (uint8_t)length;
    }
}

/* A table is how many codes there are of each length, and then their symbols. Codes of one length count up,
 * and the next length starts at twice where they stop. */
static void read_code(xr_image_reader *data, xr_jpeg_code *table)
{
    memset(table, 0, sizeof *table);
    const uint8_t *counts = xr_image_take(data, XR_JPEG_LONGEST_CODE);
    uint32_t code = 0;
    uint32_t index = 0;
    for (uint32_t length = 1; length <= XR_JPEG_LONGEST_CODE; length++, code *= 2) {
        uint32_t count = counts[length - 1];
        xr_image_require(data, code + count <= 1U << length && index + count <= sizeof table->symbols,
                         "a Huffman table is invalid");
        memcpy(table->symbols + index, xr_image_take(data, count), count);
        for (uint32_t i = 0; i < count && length <= XR_JPEG_QUICK_BITS; i++) {
            add_quick_entries(table, code + i, length, table->symbols[index + i]);
        }
        table->bias[length] = code - index;
        code += count;
        index += count;
        table->end[length] = code;
    }
}

/* Each table starts with a byte for its kind, DC or AC, and for its slot. */
static void read_codes(xr_jpeg *file, xr_image_reader *data)
{
    while (data->offset < data->size) {
        uint8_t kind = *xr_image_take(data, 1);
        xr_image_require(file->reader, kind / 16 < 2 && kind % 16 < XR_JPEG_TABLE_SLOTS,
                         "a Huffman table is invalid");
        read_code(data, &file->codes[kind / 16][kind % 16]);
    }
}

static void read_component(xr_jpeg *file, const uint8_t *bytes, xr_jpeg_component *component)
{
    size_t across = bytes[1] / 16;
    size_t down = bytes[1] % 16;
    xr_image_require(file->reader,
                     across >= 1 && across <= MAX_SAMPLING && down >= 1 && down <= MAX_SAMPLING &&
                         bytes[2] < XR_JPEG_TABLE_SLOTS,
                     "a component is invalid");
    *component = (xr_jpeg_component){
        .id = bytes[0], .quantizer_index = bytes[2], .sampling_x = across, .sampling_y = down};
    file->max_sampling_x = xr_larger_size(across, file->max_sampling_x);
    file->max_sampling_y = xr_larger_size(down, file->max_sampling_y);
}

/* A component with less than the greatest sampling has fewer samples, in proportion. */
static void allocate_component(const xr_jpeg *file, xr_jpeg_component *component)
{
    component->width = xr_divide_up((size_t)file->image.width * component->sampling_x, file->max_sampling_x);
    component->height =
        xr_divide_up((size_t)file->image.height * component->sampling_y, file->max_sampling_y);
    component->blocks_x = file->units_x * component->sampling_x;
    component->blocks_y = file->units_y * component->sampling_y;
    /* Each block takes at least a bit of the file. */
    xr_image_require(file->reader,
                     component->width * component->height / XR_JPEG_BLOCK / 8 <= file->reader->size,
                     "it has too little data for its width and height");
    size_t row = component->blocks_x * XR_JPEG_BLOCK;
    int16_t *memory = XR_NEW_ARRAY(file->reader->scratch, int16_t, row * (1 + component->blocks_y));
    component->samples = (uint8_t *)memory;
    component->coefficients = memory + row;
}

static void check_frame_is_supported(const xr_jpeg *file, const uint8_t *header)
{
    if (header[0] != 8) {
        xr_image_fail_unsupported(file->reader, "its samples have 12 bits, or some other number than 8");
    }
    if (xr_load_big16(header + 1) == 0) {
        xr_image_fail_unsupported(file->reader, "it gives its height only at the end (DNL)");
    }
    if (header[5] != 1 && header[5] != 3 && header[5] != 4) {
        xr_image_fail_unsupported(file->reader, "it does not have 1, 3 or 4 components");
    }
}

/* The bits of a sample and the size; then an id, a sampling and a quantizer for each component. */
static void read_frame(xr_jpeg *file, xr_image_reader *data, bool progressive)
{
    xr_image_require(file->reader, file->component_count == 0, "it has two frame headers");
    const uint8_t *header = xr_image_take(data, 6);
    check_frame_is_supported(file, header);
    file->image = xr_image_of_size(file->reader, xr_load_big16(header + 3), xr_load_big16(header + 1));
    file->progressive = progressive;
    file->component_count = header[5];
    file->max_sampling_x = file->max_sampling_y = 1;
    for (size_t i = 0; i < file->component_count; i++) {
        read_component(file, xr_image_take(data, 3), &file->components[i]);
    }
    file->units_x = xr_divide_up((size_t)file->image.width, XR_JPEG_SIDE * file->max_sampling_x);
    file->units_y = xr_divide_up((size_t)file->image.height, XR_JPEG_SIDE * file->max_sampling_y);
    for (size_t i = 0; i < file->component_count; i++) {
        allocate_component(file, &file->components[i]);
    }
}

/* A frame's marker also names its coding, so those that are not supported end up here. Any other segment,
 * such as EXIF or a comment, is passed over. */
static void read_other_segment(xr_jpeg *file, uint8_t marker, xr_image_reader *data)
{
    if (marker == MARKER_JFIF && data->size >= sizeof "JFIF" &&
        memcmp(data->bytes, "JFIF", sizeof "JFIF") == 0) {
        file->has_jfif = true;
    } else if (marker == MARKER_ADOBE && data->size >= ADOBE_SIZE && memcmp(data->bytes, "Adobe", 5) == 0) {
        file->has_adobe = true;
        file->adobe_transformed = data->bytes[ADOBE_SIZE - 1] != 0;
    } else if (marker == MARKER_LOSSLESS || marker == MARKER_JPEG_LS) {
        xr_image_fail_unsupported(file->reader, "it uses lossless coding");
    } else if (marker > MARKER_LOSSLESS && marker <= MARKER_LAST_ARITHMETIC) {
        xr_image_fail_unsupported(file->reader, marker < MARKER_FIRST_ARITHMETIC
                                                    ? "it uses hierarchical coding"
                                                    : "it uses arithmetic coding");
    }
}

static void read_segment(xr_jpeg *file, uint8_t marker, xr_image_reader *data)
{
    switch (marker) {
    case MARKER_BASELINE:
    case MARKER_EXTENDED:
    case MARKER_PROGRESSIVE: read_frame(file, data, marker == MARKER_PROGRESSIVE); break;
    case MARKER_HUFFMAN_TABLES: read_codes(file, data); break;
    case MARKER_QUANTIZERS: read_quantizers(file, data); break;
    case MARKER_RESTART_INTERVAL: file->restart_interval = xr_load_big16(xr_image_take(data, 2)); break;
    case MARKER_SCAN: xr_jpeg_read_scan(file, data); break;
    default: read_other_segment(file, marker, data);
    }
}

/* Passes over padding, stray bytes and markers that carry nothing. A sequential file shows by its scans
 * whether it is whole, so it may lack its last marker. */
static uint8_t next_marker(xr_jpeg *file)
{
    xr_image_reader *reader = file->reader;
    for (; reader->offset + 2 <= reader->size; reader->offset++) {
        const uint8_t *pair = reader->bytes + reader->offset;
        bool is_bare = pair[1] >= XR_JPEG_FIRST_RESTART && pair[1] <= MARKER_START_OF_IMAGE;
        if (pair[0] == XR_JPEG_MARKER_START && pair[1] >= MARKER_BASELINE &&
            pair[1] != XR_JPEG_MARKER_START && !is_bare) {
            reader->offset += 2;
            return pair[1];
        }
    }
    xr_image_require(reader, !file->progressive && file->scan_count > 0, reader->if_short);
    return MARKER_END_OF_IMAGE;
}

xr_image xr_jpeg_read(xr_image_reader *reader)
{
    xr_jpeg *file = XR_NEW(reader->scratch, xr_jpeg);
    file->reader = reader;
    for (uint8_t marker = next_marker(file); marker != MARKER_END_OF_IMAGE; marker = next_marker(file)) {
        /* The length counts its own two bytes. */
        const size_t length = xr_load_big16(xr_image_take(reader, 2));
        xr_image_require(reader, length >= 2, "a segment is too short");
        xr_image_reader data = xr_image_section(reader, length - 2);
        data.if_short = "a segment is too short";
        read_segment(file, marker, &data);
    }
    xr_image_require(file->reader, file->scan_count > 0, "it has no pixel data");
    for (size_t i = 0; i < file->component_count; i++) {
        xr_image_require(file->reader, file->components[i].scanned > 0, "a component has no data");
    }
    xr_jpeg_make_pixels(file);
    return file->image;
}
