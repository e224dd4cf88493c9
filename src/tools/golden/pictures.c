/* Reads a golden's pictures, unless a checksum shows that they hold what was drawn. */
#include "tools/golden/pictures.h"

#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "base/source.h"
#include "base/text.h"
#include "core/target.h"
#include "tools/golden/store.h"

enum { MAX_PICTURE_SIZE = 512 << 20, LANES = 4, BLOCK_WORDS = 2 * LANES };

/* The checksum. Its lanes take 64 bits each in turn, so that a CPU works on all of them at once. A step can
 * be undone given its input, so no lane forgets a difference unless a later one happens to cancel all 64
 * bits. */

typedef struct checksum {
    uint64_t lanes[LANES];
} checksum;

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

/* The count is a multiple of BLOCK_WORDS. */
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

/* Reading. */

/* Optimisers and editors drop an alpha channel that is all 255, and add one. The reader gives 255 for none,
 * so only the frame's picture decides whether alpha counts. */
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
    change.other_depth = plane == XR_PLANE_DEPTH &&
                         xr_holds_float_depth(&change.golden) != xr_holds_float_depth(&change.actual);
    change.golden.has_alpha = change.actual.has_alpha;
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
