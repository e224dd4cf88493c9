/* The segments of a JPEG file: its tables, its frame and the headers of its scans. */
#include "assets/image/jpeg/jpeg.h"

#include <string.h>

#include "base/bytes.h"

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

enum {
    TABLE_SLOTS = 4,
    MAX_SAMPLING = 4,
    MAX_SHIFT = 13,
    /* A scan of a few bytes can cost a pass over the whole image. Encoders write fewer than 20 scans,
     * and go over a coefficient at most 4 times. */
    MAX_SCANS = 64,
    MAX_PASSES = 8,
    ADOBE_SIZE = 12,
    ADOBE_UNTRANSFORMED = 0,
};

typedef struct jpeg {
    const xr_image_reader *reader;
    size_t offset;
    xr_jpeg_frame frame;
    xr_jpeg_code codes[2][TABLE_SLOTS]; /* DC, then AC */
    uint16_t quantizers[TABLE_SLOTS][XR_JPEG_BLOCK];
    bool has_quantizer[TABLE_SLOTS];
    size_t restart_interval, scan_count;
    bool has_jfif, has_adobe;
    uint8_t adobe_transform;
} jpeg;

/* What is left of a marker's data. */
typedef struct segment {
    const uint8_t *bytes;
    size_t size;
} segment;

static void require(const jpeg *file, bool condition, const char *reason)
{
    if (!condition) {
        xr_image_fail_damaged(file->reader, reason);
    }
}

static const uint8_t *take(const jpeg *file, segment *data, size_t size)
{
    require(file, size <= data->size, "a segment is too short");
    data->bytes += size;
    data->size -= size;
    return data->bytes - size;
}

static void read_quantizers(jpeg *file, segment data)
{
    while (data.size > 0) {
        uint8_t kind = *take(file, &data, 1);
        size_t slot = kind % 16;
        size_t value_size = 1 + (size_t)kind / 16;
        require(file, slot < TABLE_SLOTS && value_size <= 2, "a quantization table is invalid");
        const uint8_t *values = take(file, &data, value_size * XR_JPEG_BLOCK);
        for (size_t i = 0; i < XR_JPEG_BLOCK; i++) {
            file->quantizers[slot][i] =
                (uint16_t)(value_size == 2 ? xr_load_big16(values + 2 * i) : values[i]);
        }
        file->has_quantizer[slot] = true;
    }
}

static void add_quick_entries(xr_jpeg_code *table, uint32_t code, uint32_t length, uint8_t symbol)
{
    uint32_t spare_bits = XR_JPEG_QUICK_BITS - length;
    for (uint32_t i = code << spare_bits; i < (code + 1) << spare_bits; i++) {
        table->quick[i].symbol = symbol;
        table->quick[i].length = (uint8_t)length;
    }
}

static void read_code(const jpeg *file, segment *data, xr_jpeg_code *table)
{
    memset(table, 0, sizeof *table);
    const uint8_t *counts = take(file, data, XR_JPEG_LONGEST_CODE);
    uint32_t code = 0;
    uint32_t index = 0;
    for (uint32_t length = 1; length <= XR_JPEG_LONGEST_CODE; length++, code *= 2) {
        uint32_t count = counts[length - 1];
        require(file, code + count <= 1U << length && index + count <= sizeof table->symbols,
                "a Huffman table is invalid");
        memcpy(table->symbols + index, take(file, data, count), count);
        for (uint32_t i = 0; i < count && length <= XR_JPEG_QUICK_BITS; i++) {
            add_quick_entries(table, code + i, length, table->symbols[index + i]);
        }
        table->bias[length] = code - index;
        code += count;
        index += count;
        table->end[length] = code;
    }
}

static void read_codes(jpeg *file, segment data)
{
    while (data.size > 0) {
        uint8_t kind = *take(file, &data, 1);
        require(file, kind / 16 < 2 && kind % 16 < TABLE_SLOTS, "a Huffman table is invalid");
        read_code(file, &data, &file->codes[kind / 16][kind % 16]);
    }
}

static void read_component(jpeg *file, const uint8_t *bytes, xr_jpeg_component *component)
{
    xr_jpeg_frame *frame = &file->frame;
    size_t across = bytes[1] / 16;
    size_t down = bytes[1] % 16;
    require(file,
            across >= 1 && across <= MAX_SAMPLING && down >= 1 && down <= MAX_SAMPLING &&
                bytes[2] < TABLE_SLOTS,
            "a component is invalid");
    *component = (xr_jpeg_component){
        .id = bytes[0], .quantizer_index = bytes[2], .sampling_x = across, .sampling_y = down};
    frame->max_sampling_x = across > frame->max_sampling_x ? across : frame->max_sampling_x;
    frame->max_sampling_y = down > frame->max_sampling_y ? down : frame->max_sampling_y;
}

static void allocate_component(const jpeg *file, xr_jpeg_component *component)
{
    const xr_jpeg_frame *frame = &file->frame;
    component->width =
        xr_divide_up((size_t)frame->image.width * component->sampling_x, frame->max_sampling_x);
    component->height =
        xr_divide_up((size_t)frame->image.height * component->sampling_y, frame->max_sampling_y);
    component->blocks_x = frame->units_x * component->sampling_x;
    component->blocks_y = frame->units_y * component->sampling_y;
    /* Each block takes at least a bit of the file. */
    require(file, component->width * component->height / XR_JPEG_BLOCK / 8 <= file->reader->size,
            "it has too little data for its width and height");
    size_t row = component->blocks_x * XR_JPEG_BLOCK;
    int16_t *memory = XR_NEW_ARRAY(file->reader->scratch, int16_t, row * (1 + component->blocks_y));
    component->samples = (uint8_t *)memory;
    component->coefficients = memory + row;
}

static void check_frame_is_supported(const jpeg *file, const uint8_t *header)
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

static void read_frame(jpeg *file, segment data, bool progressive)
{
    xr_jpeg_frame *frame = &file->frame;
    require(file, frame->component_count == 0, "it has two frame headers");
    const uint8_t *header = take(file, &data, 6);
    check_frame_is_supported(file, header);
    frame->image = xr_image_of_size(file->reader, xr_load_big16(header + 3), xr_load_big16(header + 1));
    frame->progressive = progressive;
    frame->component_count = header[5];
    frame->max_sampling_x = frame->max_sampling_y = 1;
    for (size_t i = 0; i < frame->component_count; i++) {
        read_component(file, take(file, &data, 3), &frame->components[i]);
    }
    frame->units_x = xr_divide_up((size_t)frame->image.width, XR_JPEG_SIDE * frame->max_sampling_x);
    frame->units_y = xr_divide_up((size_t)frame->image.height, XR_JPEG_SIDE * frame->max_sampling_y);
    for (size_t i = 0; i < frame->component_count; i++) {
        allocate_component(file, &frame->components[i]);
    }
}

/* Some writers give all components one id, so those that the scan already has are passed over. */
static xr_jpeg_component *find_component(jpeg *file, const xr_jpeg_scan *scan, uint8_t id)
{
    for (size_t i = 0; i < file->frame.component_count; i++) {
        xr_jpeg_component *component = &file->frame.components[i];
        bool taken = false;
        for (size_t part = 0; part < scan->part_count; part++) {
            taken = taken || scan->parts[part].component == component;
        }
        if (component->id == id && !taken) {
            return component;
        }
    }
    xr_image_fail_damaged(file->reader, "a scan names a component that the image lacks");
}

static void add_scan_part(jpeg *file, xr_jpeg_scan *scan, const uint8_t *bytes)
{
    xr_jpeg_component *component = find_component(file, scan, bytes[0]);
    require(file, bytes[1] / 16 < TABLE_SLOTS && bytes[1] % 16 < TABLE_SLOTS,
            "a scan names an invalid Huffman table");
    if (component->scanned == 0) {
        require(file, file->has_quantizer[component->quantizer_index], "a quantization table is missing");
        memcpy(component->quantizer, file->quantizers[component->quantizer_index],
               sizeof component->quantizer);
    }
    scan->parts[scan->part_count++] =
        (xr_jpeg_scan_part){component, &file->codes[0][bytes[1] / 16], &file->codes[1][bytes[1] % 16], 0};
}

static void read_progression(const jpeg *file, xr_jpeg_scan *scan, const uint8_t *bytes)
{
    scan->first = bytes[0];
    scan->last = bytes[1];
    scan->refines = bytes[2] / 16 != 0;
    scan->shift = bytes[2] % 16U;
    bool is_dc = scan->first == 0 && scan->last == 0;
    bool is_ac =
        scan->first > 0 && scan->first <= scan->last && scan->last < XR_JPEG_BLOCK && scan->part_count == 1;
    require(file, (is_dc || is_ac) && scan->shift <= MAX_SHIFT, "a progressive scan is invalid");
}

static void count_scan(jpeg *file, const xr_jpeg_scan *scan)
{
    bool too_many = ++file->scan_count > MAX_SCANS;
    for (size_t i = 0; i < scan->part_count; i++) {
        xr_jpeg_component *component = scan->parts[i].component;
        component->scanned += 1 + scan->last - scan->first;
        too_many = too_many || component->scanned > (size_t)MAX_PASSES * XR_JPEG_BLOCK;
    }
    if (too_many) {
        xr_fail(file->reader->task, file->reader->place, "image-too-large",
                "this JPEG file has more than %d scans, or goes over its data more than %d times; save it "
                "again without the progressive option",
                MAX_SCANS, MAX_PASSES);
    }
}

static void read_scan(jpeg *file, segment data)
{
    xr_jpeg_scan scan = {.last = XR_JPEG_BLOCK - 1, .restart_interval = file->restart_interval};
    size_t count = *take(file, &data, 1);
    require(file, count > 0, "a scan is empty");
    while (scan.part_count < count) {
        add_scan_part(file, &scan, take(file, &data, 2));
    }
    if (file->frame.progressive) {
        read_progression(file, &scan, take(file, &data, 3));
    }
    count_scan(file, &scan);
    file->offset = xr_jpeg_read_scan(file->reader, file->offset, &file->frame, &scan);
}

static void read_other_segment(jpeg *file, uint8_t marker, segment data)
{
    if (marker == MARKER_JFIF && data.size >= sizeof "JFIF" &&
        memcmp(data.bytes, "JFIF", sizeof "JFIF") == 0) {
        file->has_jfif = true;
    } else if (marker == MARKER_ADOBE && data.size >= ADOBE_SIZE && memcmp(data.bytes, "Adobe", 5) == 0) {
        file->has_adobe = true;
        file->adobe_transform = data.bytes[ADOBE_SIZE - 1];
    } else if (marker == MARKER_LOSSLESS || marker == MARKER_JPEG_LS) {
        xr_image_fail_unsupported(file->reader, "it uses lossless coding");
    } else if (marker > MARKER_LOSSLESS && marker <= MARKER_LAST_ARITHMETIC) {
        xr_image_fail_unsupported(file->reader, marker < MARKER_FIRST_ARITHMETIC
                                                    ? "it uses hierarchical coding"
                                                    : "it uses arithmetic coding");
    }
}

static void read_segment(jpeg *file, uint8_t marker)
{
    size_t length = xr_load_big16(xr_image_take(file->reader, &file->offset, 2));
    require(file, length >= 2, "a segment is too short");
    segment data = {xr_image_take(file->reader, &file->offset, length - 2), length - 2};
    switch (marker) {
    case MARKER_BASELINE:
    case MARKER_EXTENDED:
    case MARKER_PROGRESSIVE: read_frame(file, data, marker == MARKER_PROGRESSIVE); break;
    case MARKER_HUFFMAN_TABLES: read_codes(file, data); break;
    case MARKER_QUANTIZERS: read_quantizers(file, data); break;
    case MARKER_RESTART_INTERVAL: file->restart_interval = xr_load_big16(take(file, &data, 2)); break;
    case MARKER_SCAN: read_scan(file, data); break;
    default: read_other_segment(file, marker, data);
    }
}

/* Passes over padding, stray bytes and markers that carry nothing. A sequential file shows by its scans
 * whether it is whole, so it may lack its last marker. */
static uint8_t next_marker(jpeg *file)
{
    const xr_image_reader *reader = file->reader;
    for (; file->offset + 2 <= reader->size; file->offset++) {
        const uint8_t *pair = reader->bytes + file->offset;
        bool is_bare = pair[1] >= XR_JPEG_FIRST_RESTART && pair[1] <= MARKER_START_OF_IMAGE;
        if (pair[0] == XR_JPEG_MARKER_START && pair[1] >= MARKER_BASELINE &&
            pair[1] != XR_JPEG_MARKER_START && !is_bare) {
            file->offset += 2;
            return pair[1];
        }
    }
    if (file->frame.progressive || file->scan_count == 0) {
        xr_image_fail_truncated(reader);
    }
    return MARKER_END_OF_IMAGE;
}

static xr_jpeg_color color_of(const jpeg *file)
{
    const xr_jpeg_component *components = file->frame.components;
    bool transformed = file->adobe_transform != ADOBE_UNTRANSFORMED;
    if (file->frame.component_count == 1) {
        return XR_JPEG_GREY;
    }
    if (file->frame.component_count == 4) {
        return transformed ? XR_JPEG_YCCK : XR_JPEG_CMYK;
    }
    bool named_rgb = components[0].id == 'R' && components[1].id == 'G' && components[2].id == 'B';
    return !file->has_jfif && (file->has_adobe ? !transformed : named_rgb) ? XR_JPEG_RGB : XR_JPEG_YCBCR;
}

xr_image xr_jpeg_read(const xr_image_reader *reader)
{
    jpeg *file = XR_NEW(reader->scratch, jpeg);
    file->reader = reader;
    for (uint8_t marker = next_marker(file); marker != MARKER_END_OF_IMAGE; marker = next_marker(file)) {
        read_segment(file, marker);
    }
    require(file, file->scan_count > 0, "it has no pixel data");
    for (size_t i = 0; i < file->frame.component_count; i++) {
        require(file, file->frame.components[i].scanned > 0, "a component has no data");
    }
    xr_jpeg_make_pixels(reader, &file->frame, color_of(file));
    return file->frame.image;
}
