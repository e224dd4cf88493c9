/* Moves a tile's colour between the target's rows and the tile's stamps. */
#ifndef XR_CORE_WIDE_KERNELS_COLOR_INC
#define XR_CORE_WIDE_KERNELS_COLOR_INC

#include "base/memory.h"
#include "core/wide/kernels/tile.inc"

/* Between bytes in memory and words with red in their low bits, either way. */
XR_INLINE u32v swap_if_big_endian(u32v words)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    words = words << 24 | (words & 0xFF00U) << 8 | (words >> 8 & 0xFF00U) | words >> 24;
#endif
    return words;
}

/* Two quads side by side become four pixels of two rows, and the reverse. */
XR_INLINE void exchange_halves(u32v pair[2])
{
    const u32v upper = QUAD_SHUFFLE(pair[0], pair[1], 0, 1, 4, 5);
    pair[1] = swap_if_big_endian(QUAD_SHUFFLE(pair[0], pair[1], 2, 3, 6, 7));
    pair[0] = swap_if_big_endian(upper);
}

/* The left or right quads of the stamps that hold a vector of pixels from (x, y). */
XR_INLINE void find_quads(tile *t, int32_t x, int32_t y, int32_t side, void *quads[QUADS])
{
    XR_UNROLL
    for (int32_t quad = 0; quad < QUADS; quad++) {
        quads[quad] = t->color + xr_place_in_tile(0, y) + (x + 4 * quad) * XR_STAMP_SIDE + 4 * side;
    }
}

XR_INLINE void read_rows(tile *t, int32_t y, uint8_t *const rows[2])
{
    for (int32_t x = 0; x < XR_TILE_SIDE; x += LANES) {
        u32v pair[] = {u_load(rows[0] + 4 * x), u_load(rows[1] + 4 * x)};
        exchange_halves(pair);
        XR_UNROLL
        for (int32_t side = 0; side < 2; side++) {
            void *quads[QUADS];
            find_quads(t, x, y, side, quads);
            store_quads(quads, pair[side]);
        }
    }
}

XR_INLINE void write_rows(tile *t, int32_t y, uint8_t *const rows[2], bool past_cache)
{
    for (int32_t x = 0; x < XR_TILE_SIDE; x += LANES) {
        u32v pair[2];
        XR_UNROLL
        for (int32_t side = 0; side < 2; side++) {
            void *quads[QUADS];
            find_quads(t, x, y, side, quads);
            pair[side] = load_quads((const void *const *)quads);
        }
        exchange_halves(pair);
        EACH_OF (2, row) {
            if (past_cache) {
                store_past_cache(rows[row] + 4 * x, pair[row]);
            } else {
                u_store(rows[row] + 4 * x, pair[row]);
            }
        }
    }
}

/* Rows that the target's edge clipped short go by way of whole ones. */
XR_INLINE void move_color(tile *t, bool to_target)
{
    const xrast_target *target = t->worker->target;
    const size_t size = 4 * (size_t)xr_min_int(XR_TILE_SIDE, target->width - t->left);
    const int32_t height = xr_min_int(XR_TILE_SIDE, target->height - t->top);
    uint8_t whole[2][4 * XR_TILE_SIDE] = {{0}};
    for (int32_t y = 0; y < height; y += 2) {
        const int32_t count = xr_min_int(2, height - y);
        const bool direct = count == 2 && size == sizeof whole[0];
        uint8_t *const own[] = {xr_color_at(target, t->left, t->top + y),
                                xr_color_at(target, t->left, t->top + y + count - 1)};
        uint8_t *const rows[] = {direct ? own[0] : whole[0], direct ? own[1] : whole[1]};
        if (to_target && direct && target->width % (XR_CACHE_LINE / 4) == 0) {
            write_rows(t, y, rows, true); /* Whole lines, which need not be read first. */
        } else if (to_target) {
            write_rows(t, y, rows, false);
        }
        for (int32_t row = 0; row < count && !direct; row++) {
            memcpy(to_target ? own[row] : whole[row], to_target ? whole[row] : own[row], size);
        }
        if (!to_target) {
            read_rows(t, y, rows);
        }
    }
}

static void need_color(tile *t)
{
    if (!t->has_color) {
        move_color(t, false);
        t->has_color = true;
    }
}

static void put_color_back(tile *t)
{
    if (t->has_color) {
        move_color(t, true);
        end_stores_past_cache();
    }
}

#endif
