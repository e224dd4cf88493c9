/* A clear of one tile, or of the part of it that is within an area. */
#ifndef XR_CORE_WIDE_KERNELS_CLEAR_INC
#define XR_CORE_WIDE_KERNELS_CLEAR_INC

#include "core/wide/kernels/color.inc"

/* Sets the bits of `changed`, in `count` stamps. */
XR_INLINE void fill_stamps(uint32_t *words, size_t count, uint32_t value, uint32_t changed)
{
    for (size_t at = 0; at < count * XR_STAMP_PIXELS && changed == UINT32_MAX; at += LANES) {
        u_store(words + at, u_splat(value));
    }
    for (size_t at = 0; at < count * XR_STAMP_PIXELS && changed != UINT32_MAX; at += LANES) {
        u_store(words + at, (u_load(words + at) & ~changed) | (value & changed));
    }
}

XR_INLINE void fill_part_of_stamp(uint32_t *words, uint32_t pixels, uint32_t value, uint32_t changed)
{
    for (size_t vector = 0; vector < STAMP_VECTORS; vector++, words += LANES) {
        const u32v before = u_load(words);
        u_store(words,
                before ^ u_where(mask_from_bits(bits_of_vector(pixels, vector)), (before ^ value) & changed));
    }
}

/* In the area, or with none in the whole tile. */
static void fill_words(uint32_t *words, const xr_pixel_box *area, uint32_t value, uint32_t changed)
{
    if (!area) {
        fill_stamps(words, XR_TILE_STAMPS, value, changed);
        return;
    }
    for (int32_t y = area->top & -XR_STAMP_SIDE; y < area->bottom; y += XR_STAMP_SIDE) {
        for (int32_t x = area->left & -XR_STAMP_SIDE; x < area->right; x += XR_STAMP_SIDE) {
            const size_t at = (size_t)xr_place_in_tile(x, y);
            if (xr_box_holds(*area, x, y) &&
                xr_box_holds(*area, x + XR_STAMP_SIDE - 1, y + XR_STAMP_SIDE - 1)) {
                fill_stamps(words + at, 1, value, changed);
            } else {
                fill_part_of_stamp(words + at, pixels_within(*area, at / XR_STAMP_PIXELS), value, changed);
            }
        }
    }
}

/* A stamp that is not split ignores all planes of colour but the first. */
static void clear_color(tile *t, const xrast_pixel *value, const xr_pixel_box *part)
{
    t->has_color |= !part;
    need_color(t);
    if (!part) {
        memset(t->is_split, false, XR_TILE_STAMPS);
    }
    for (size_t word = 0; word < 2 && t->colors[word]; word++) {
        for (size_t sample = 0; sample < (part ? t->samples : 1); sample++) {
            fill_words(t->colors[word] + sample * XR_TILE_PIXELS, part,
                       xr_color_word(t->worker->target->desc.color, value, word), UINT32_MAX);
        }
    }
}

static bool clears_whole_tile(const tile *t, const xr_clear *clear)
{
    const xrast_target_desc *desc = &t->worker->target->desc;
    const xr_pixel_box area = within_tile(t, clear->area);
    const xr_pixel_box whole = within_tile(t, (xr_pixel_box){0, 0, desc->width, desc->height});
    return !memcmp(&area, &whole, sizeof area);
}

static void clear_tile(tile *t, const xr_clear *clear)
{
    const xrast_target *target = t->worker->target;
    const xr_pixel_box area = within_tile(t, clear->area);
    const xr_pixel_box *part = clears_whole_tile(t, clear) ? NULL : &area;
    if (clear->buffers & XRAST_BUFFER_COLOR) {
        clear_color(t, &clear->value, part);
    }
    const bool is_float = t->depth != t->stencil;
    const bool depth = clear->buffers & XRAST_BUFFER_DEPTH, stencil = clear->buffers & XRAST_BUFFER_STENCIL;
    const uint32_t stencil_word = stencil ? (uint32_t)clear->value.stencil << XR_STENCIL_SHIFT : 0;
    const bool keeps_stencil = !stencil && xr_depth_layouts[target->desc.depth].has_stencil;
    for (size_t at = 0; at < (size_t)t->samples * XR_TILE_PIXELS; at += XR_TILE_PIXELS) {
        if (depth) {
            fill_words(t->depth + at, part, clear->value.depth | (is_float ? 0 : stencil_word),
                       keeps_stencil && !is_float ? XRAST_DEPTH_MAX : UINT32_MAX);
        }
        if (stencil && (is_float || !depth)) {
            fill_words(t->stencil + at, part, stencil_word, is_float ? UINT32_MAX : ~XRAST_DEPTH_MAX);
        }
    }
}

#endif
