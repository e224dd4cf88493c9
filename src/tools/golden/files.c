/* Reads a golden's files. Decoding a picture takes longer than drawing most frames, so a golden keeps a
 * checksum of each picture's file together with the buffer that it was found to hold. */
#include "tools/golden/files.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/path.h"
#include "core/target.h"

enum {
    MAX_STORED_SIZE = 256 << 20,
    MAX_SETTINGS_SIZE = 1 << 20,
    MAX_PICTURE_SIZE = 512 << 20,
    MAX_LIMITS = 32
};

/* A link to a file of the same name is allowed, since build systems make whole trees of those. A link to any
 * other could put a private file's text into a message. */
static bool leads_to_other_name(xr_task *task, const char *path)
{
    return xr_os_link_status(path).kind == XR_FILE_LINK &&
           strcmp(xr_path_name(xr_path_resolve(task, path)), xr_path_name(path)) != 0;
}

char *xr_stored_text(xr_task *task, const char *folder, const char *file)
{
    const char *path = xr_path_in(task, folder, file);
    const xr_file_status status = xr_os_status(path);
    if (status.kind != XR_FILE_REGULAR || status.size > MAX_STORED_SIZE || leads_to_other_name(task, path)) {
        return NULL;
    }
    char *text = xr_alloc(task, (size_t)status.size + 1, 1), *end = text;
    if (xr_os_read(path, text, (size_t)status.size) != 0) {
        return NULL;
    }
    /* In place: CRLF and a lone CR both become LF. */
    for (const char *at = text + (xr_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0); *at; at++) {
        if (at[0] != '\r' || at[1] != '\n') {
            *end++ = (char)(*at == '\r' ? '\n' : *at);
        }
    }
    *end = '\0';
    return text;
}

const char *xr_stored_line(xr_task *task, const char *folder, const char *file)
{
    char *text = xr_stored_text(task, folder, file);
    if (text) {
        text[strcspn(text, "\n")] = '\0';
    }
    return text;
}

/* Settings. */

typedef enum key { KEY_DRAWN_BY, KEY_SIZE, KEY_LIMITS, KEY_COUNT } key;

/* Replaces the values of the keys that this folder's file has. A link to a file of another kind is refused,
 * since an error would quote a line of it. */
static void take_keys(xr_task *task, const char *folder, const xr_json *values[KEY_COUNT])
{
    static const char *const keys[KEY_COUNT] = {"drawn_by", "size", "limits"};
    const char *path = xr_path_in(task, folder, XR_SETTINGS_FILE);
    if (!xr_file_exists(path)) {
        return;
    }
    if (!xr_path_has_extension(xr_path_resolve(task, path), ".json")) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "'%s' is a link to a file that is not a .json", path);
    }
    const xr_json *file = xr_json_parse(task, xr_source_read_text(task, path, MAX_SETTINGS_SIZE, XR_NOWHERE));
    xr_json_check_keys(task, file, "the settings of goldens", keys, KEY_COUNT);
    for (key each = 0; each < KEY_COUNT; each++) {
        values[each] = xr_json_get(file, keys[each]) ? xr_json_get(file, keys[each]) : values[each];
    }
}

static xr_limit read_limit(xr_task *task, const xr_json *json)
{
    static const char *const keys[] = {"buffer", "tolerance", "max_pixels"};
    xr_json_check_keys(task, json, "a limit", keys, XR_COUNT(keys));
    const xr_plane plane = (xr_plane)xr_json_choice(task, xr_json_require(task, json, "buffer"), "buffer",
                                                    xr_plane_names, XR_PLANE_COUNT);
    const int64_t most = plane == XR_PLANE_DEPTH  ? INT32_MAX
                         : plane == XR_PLANE_HALF ? UINT16_MAX
                                                  : UINT8_MAX;
    const int64_t tolerance = xr_json_get_integer(task, json, "tolerance", 0, most, 0);
    const int64_t max_pixels = xr_json_get_integer(task, json, "max_pixels", 0, INT32_MAX, 0);
    return (xr_limit){plane, (uint32_t)tolerance, (size_t)max_pixels};
}

xr_golden_settings xr_golden_settings_read(xr_task *task, const char *root, const char *name)
{
    const xr_json *values[KEY_COUNT] = {NULL};
    take_keys(task, root, values);
    /* Then each folder on the way down to the golden's own, so that the nearest has the last word. */
    for (size_t end = 1; end <= strlen(name); end++) {
        if (!name[end] || xr_is_separator(name[end])) {
            take_keys(task, xr_path_in(task, root, xr_string_slice(task, name, end)), values);
        }
    }
    xr_golden_settings settings = {0};
    if (values[KEY_DRAWN_BY]) {
        settings.drawn_by = xr_json_string(task, values[KEY_DRAWN_BY], "drawn_by");
    }
    const xr_json *size = values[KEY_SIZE], *limits = values[KEY_LIMITS];
    if (size) {
        xr_json_numbers(task, size, "size", (double[2]){0}, 2, 2);
        settings.width = (int32_t)xr_json_integer(task, &size->items[0], "size", 1, XRAST_MAX_SIDE);
        settings.height = (int32_t)xr_json_integer(task, &size->items[1], "size", 1, XRAST_MAX_SIDE);
    }
    if (limits && xr_json_expect(task, limits, "limits", XR_JSON_ARRAY)->count > MAX_LIMITS) {
        xr_fail(task, xr_json_place(limits), "out-of-range", "\"limits\" may list at most %d", MAX_LIMITS);
    }
    for (size_t i = 0; limits && i < limits->count; i++) {
        XR_PUSH(task, settings.limits, read_limit(task, &limits->items[i]));
    }
    settings.limits_file = limits ? limits->source->path : NULL;
    return settings;
}

/* The checksum. Its lanes take 64 bits each in turn, so that a CPU works on all of them at once. A step can
 * be undone given its input, so no lane forgets a difference unless a later one happens to cancel all 64
 * bits. */

enum { LANES = 4, BLOCK_WORDS = 2 * LANES };

typedef struct checksum {
    uint64_t lanes[LANES];
} checksum;

/* Multiplying by an odd number, adding and rotating can each be undone. Goldens keep the result, so a change
 * here would make every checksum miss until the next --update. */
static uint64_t step(uint64_t lane, uint64_t input)
{
    lane += input * UINT64_C(0xD6E8FEB86659FD93);
    return (lane << 31 | lane >> 33) * UINT64_C(0x9E3779B97F4A7C15);
}

static void add_number(checksum *sum, uint64_t number)
{
    sum->lanes[0] = step(sum->lanes[0], number);
}

static void add_bytes(checksum *sum, const uint8_t *bytes, size_t size)
{
    checksum next = *sum;
    add_number(&next, size);
    for (; size >= sizeof next.lanes; size -= sizeof next.lanes, bytes += sizeof next.lanes) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            next.lanes[lane] = step(next.lanes[lane], xr_load_little64(bytes + lane * sizeof(uint64_t)));
        }
    }
    while (size-- > 0) {
        add_number(&next, *bytes++);
    }
    *sum = next;
}

/* The count is a multiple of BLOCK_WORDS. Only `bits` of each word count, since depth and stencil may share
 * one. */
static void add_words(checksum *sum, const uint32_t *words, size_t count, uint32_t bits)
{
    const uint64_t both = (uint64_t)bits << 32 | bits;
    checksum next = *sum;
    for (; count > 0; count -= BLOCK_WORDS, words += BLOCK_WORDS) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            next.lanes[lane] =
                step(next.lanes[lane], ((uint64_t)words[2 * lane + 1] << 32 | words[2 * lane]) & both);
        }
    }
    *sum = next;
}

/* Depth or stencil where it lies: the stamps that are wholly inside the picture, a tile's row of them at a
 * time, and then the pixels at the right and at the bottom that those leave. */
static void add_tiled(checksum *sum, const xrast_target *target, const uint32_t *plane, uint32_t bits)
{
    const int32_t width = target->desc.width, right = width - width % XR_STAMP_SIDE;
    const int32_t height = target->desc.height, bottom = height - height % XR_STAMP_SIDE;
    plane += (size_t)xrast_shown_sample(target->desc.samples) * XR_TILE_PIXELS;
    for (int32_t y = 0; y < bottom; y += XR_STAMP_SIDE) {
        for (int32_t x = 0; x < right; x += XR_TILE_SIDE) {
            const size_t across = xr_smaller_size((size_t)(right - x), XR_TILE_SIDE);
            add_words(sum, plane + xr_address_of(target, x, y).word, across * XR_STAMP_SIDE, bits);
        }
    }
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = y < bottom ? right : 0; x < width; x++) {
            add_number(sum, plane[xr_address_of(target, x, y).word] & bits);
        }
    }
}

const char *xr_checksum_line(xr_task *task, const xrast_target *target, xr_plane plane, xr_file_bytes file)
{
    const char *format = xr_format_text(task, &target->desc);
    checksum sum = {{1, 2, 3, 4}};
    add_bytes(&sum, file.bytes, file.size);
    add_bytes(&sum, (const uint8_t *)format, strlen(format));
    add_number(&sum, (uint64_t)target->desc.width << 32 | (uint64_t)target->desc.height);
    if (plane == XR_PLANE_DEPTH) {
        add_tiled(&sum, target, target->depth, xr_depth_bits(target));
    } else if (plane == XR_PLANE_STENCIL) {
        add_tiled(&sum, target, target->stencil, UINT32_MAX << XR_STENCIL_SHIFT);
    } else {
        xr_task scratch = xr_task_scratch(task);
        const xr_image picture = xr_plane_picture(&scratch, target, plane);
        add_bytes(&sum, picture.pixels, 4 * xr_picture_area(&picture));
        xr_arena_destroy(scratch.arena);
    }
    return xr_format(task, "%s %016" PRIx64 "%016" PRIx64 "\n", xr_plane_files[plane],
                     step(step(sum.lanes[0], 0), sum.lanes[1]), step(step(sum.lanes[2], 0), sum.lanes[3]));
}

/* Pictures. */

xr_plane_change xr_read_plane(xr_task *task, const xrast_target *target, xr_plane plane, const char *folder,
                              const char *checksums)
{
    const xr_source *file = xr_source_read_binary(task, xr_path_in(task, folder, xr_plane_files[plane]),
                                                  MAX_PICTURE_SIZE, XR_NOWHERE);
    xr_plane_change change = {plane, xrast_target_describe(target), .golden_file = {file->text, file->size}};
    if (checksums && strstr(checksums, xr_checksum_line(task, target, plane, change.golden_file))) {
        return change;
    }
    change.golden = xr_image_decode(task, file->path, file->text, file->size, NULL);
    change.actual = xr_plane_picture(task, target, plane);
    return change;
}

bool xr_is_same_size(const xr_plane_change *change)
{
    return change->golden.width == change->actual.width && change->golden.height == change->actual.height;
}

bool xr_is_unchanged(const xr_plane_change *change)
{
    return !change->actual.pixels ||
           (xr_is_same_size(change) &&
            memcmp(change->golden.pixels, change->actual.pixels, 4 * xr_picture_area(&change->actual)) == 0);
}
