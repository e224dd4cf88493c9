/* Moves a tile's colour between the picture's rows and the tile's stamps, and resolves it on the way out. */

/* The last step of xr_float_to_byte, for two 16-bit counts of 4096ths in each lane. Its formula, (255*s +
 * 2047) >> 12, is rearranged here to stay within 16 bits. */
XR_INLINE u32v steps_to_bytes(i16v steps)
{
    return (u32v)((steps + ((2047 - steps) >> 8)) >> 4);
}

XR_INLINE u32v pair_to_bytes(f32v low, f32v high)
{
    return steps_to_bytes(
        (i16v)(f_to_int(f_saturate(low) * 4096.0F) | f_to_int(f_saturate(high) * 4096.0F) << 16));
}

/* As xr_float_to_byte for all four channels, packed into a word with red lowest. */
XR_INLINE u32v color_to_bytes(const f32v color[4])
{
#ifdef XR_HAS_NARROWING
    i16v pairs[2];
    EACH_OF (2, pair) {
        const i16v steps = narrow_floats(f_min(f_splat(4096), color[2 * pair] * 4096.0F),
                                         f_min(f_splat(4096), color[2 * pair + 1] * 4096.0F));
        /* The product rounds a tie up, so its negative rounds one down. */
        pairs[pair] = -i16_mul_rounded(steps, (i16v)u16_splat((uint16_t)(-255 * 8)));
    }
    return shuffle_bytes(narrow_to_bytes(pairs[0], pairs[1]),
                         EVERY_QUAD(u32v, 0, 0x01010101, 0x02020202, 0x03030303) + 0x0C080400);
#else
    return pair_to_bytes(color[0], color[2]) | pair_to_bytes(color[1], color[3]) << 8;
#endif
}

/* Channels as 16-bit numbers: red and blue, then green and alpha. */
XR_INLINE u16v channel_pair(u32v bytes, size_t pair)
{
    return pair ? (u16v)bytes >> 8 : (u16v)bytes & 255;
}

XR_INLINE u32v join_pairs(const u16v pairs[2])
{
    return (u32v)pairs[0] | (u32v)pairs[1] << 8;
}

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
XR_INLINE void find_quads(tile *t, int32_t x, int32_t y, size_t side, void *quads[QUADS])
{
    EACH_OF (QUADS, quad) {
        quads[quad] =
            t->picture + xr_place_in_tile(0, y) + x * XR_STAMP_SIDE + quad * XR_STAMP_PIXELS + 4 * side;
    }
}

XR_INLINE void read_rows(tile *t, int32_t y, uint8_t *const rows[2])
{
    for (int32_t x = 0; x < XR_TILE_SIDE; x += LANES) {
        u32v pair[] = {u_load(rows[0] + 4 * x), u_load(rows[1] + 4 * x)};
        exchange_halves(pair);
        EACH_OF (2, side) {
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
        EACH_OF (2, side) {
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

/* Rows that end at the target's edge go by way of whole ones. */
XR_INLINE void move_color(tile *t, bool to_target)
{
    const xrast_target *target = t->target;
    const size_t size = 4 * (size_t)xr_min_int(XR_TILE_SIDE, target->desc.width - t->left);
    const int32_t height = xr_min_int(XR_TILE_SIDE, target->desc.height - t->top);
    uint8_t whole[2][4 * XR_TILE_SIDE] = {{0}};
    for (int32_t y = 0; y < height; y += 2) {
        const int32_t count = xr_min_int(2, height - y);
        const bool direct = count == 2 && size == sizeof whole[0];
        uint8_t *const own[] = {xr_color_at(target, t->left, t->top + y),
                                xr_color_at(target, t->left, t->top + y + count - 1)};
        uint8_t *const rows[] = {direct ? own[0] : whole[0], direct ? own[1] : whole[1]};
        if (to_target && direct && y >= t->fetched_rows && target->desc.width % (XR_CACHE_LINE / 4) == 0) {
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

/* As xr_resolve_bytes, whose mean is over 65535: its top 12 bits are the 4096ths. */
XR_INLINE u32v mean_of_bytes(const uint32_t *words, uint32_t samples)
{
    const int shift = __builtin_ctz(samples);
    u16v sums[] = {u16_splat(0), u16_splat(0)};
    for (size_t sample = 0; sample < samples; sample++) {
        sums[0] += channel_pair(u_load(words + sample * XR_TILE_PIXELS), 0);
        sums[1] += channel_pair(u_load(words + sample * XR_TILE_PIXELS), 1);
    }
    u32v bytes = u_splat(0);
    EACH_OF (2, pair) {
        const u16v mean =
            (sums[pair] << (8 - shift)) + ((sums[pair] + u16_splat((uint16_t)(samples / 2))) >> shift);
        bytes |= steps_to_bytes((i16v)(mean >> 4)) << 8 * (uint32_t)pair;
    }
    return bytes;
}

/* Puts the halves of the first sample in the picture, as bytes. */
static void show_halves(tile *t)
{
    const xr_srgb_tables *srgb = t->target->desc.shows_srgb ? xr_worker_srgb(t->worker) : NULL;
    for (size_t first = 0; first < XR_TILE_PIXELS; first += XR_BATCH_LANES) {
        srgb_steps steps;
        for (size_t at = 0; at < XR_BATCH_LANES; at += LANES) {
            f32v color[4];
            halves_to_floats(u_load(t->colors[0] + first + at), color);
            halves_to_floats(u_load(t->colors[1] + first + at), color + 2);
            srgb ? begin_srgb(color, at, &steps, t->picture + first)
                 : u_store(t->picture + first + at, color_to_bytes(color));
        }
        if (srgb) {
            finish_srgb(srgb, &steps, XR_BATCH_LANES, t->picture + first);
        }
    }
}

/* Even in a split stamp most pixels have one colour. The mean of the others, for sRGB and halves, is the
 * reference's. */
static void resolve_edge_pixels(tile *t, size_t at)
{
    u32v differences = u_splat(0);
    for (size_t word = 0; word < 2 && t->colors[word]; word++) {
        for (size_t sample = 1; sample < t->samples; sample++) {
            differences |=
                u_load(t->colors[word] + at) ^ u_load(t->colors[word] + sample * XR_TILE_PIXELS + at);
        }
    }
    for (uint32_t left = nonzero_lanes(differences); left; left &= left - 1) {
        const size_t place = at + (size_t)__builtin_ctz(left);
        xrast_pixel mean;
        xr_mean_color(t->target, address_in_tile(t, place), &mean);
        t->picture[place] = xr_color_word(XRAST_COLOR_RGBA8, &mean, 0);
    }
}

/* The first sample serves every stamp that is not split. */
static void resolve_tile(tile *t)
{
    const bool is_plain = t->target->desc.color == XRAST_COLOR_RGBA8;
    if (t->colors[1]) {
        show_halves(t);
    } else {
        memcpy(t->picture, t->colors[0], sizeof t->picture);
    }
    for (size_t stamp = 0; stamp < XR_TILE_STAMPS && t->samples > 1; stamp++) {
        for (size_t vector = 0; vector < STAMP_VECTORS && t->is_split[stamp]; vector++) {
            const size_t at = stamp * XR_STAMP_PIXELS + vector * LANES;
            is_plain ? u_store(t->picture + at, mean_of_bytes(t->colors[0] + at, t->samples))
                     : resolve_edge_pixels(t, at);
        }
    }
}

/* Shading leaves the memory idle. So each batch asks for a few of the lines that will be written next. */
XR_INLINE void prefetch_rows(tile *t)
{
    enum { ROWS = XR_BATCH_LANES / XR_TILE_SIDE };
    const xrast_target *target = t->target;
    const int32_t end =
        xr_min_int(t->fetched_rows + ROWS, xr_min_int(XR_TILE_SIDE, target->desc.height - t->top));
    const size_t size = 4 * (size_t)xr_min_int(XR_TILE_SIDE, target->desc.width - t->left);
    for (; t->fetched_rows < end && target->picture; t->fetched_rows++) {
        const uint8_t *row = xr_color_at(target, t->left, t->top + t->fetched_rows);
        for (size_t at = 0; at < size; at += XR_CACHE_LINE) {
            __builtin_prefetch(row + at, 1, 2);
        }
    }
}

XR_INLINE void prefetch_next_depth(tile *t)
{
    if (t->ahead < t->ahead_end) {
        for (size_t at = 0; at < (size_t)XR_BATCH_LANES * t->samples;
             at += XR_CACHE_LINE / sizeof *t->ahead) {
            __builtin_prefetch(t->ahead + at, 1, 2);
        }
        t->ahead += (size_t)XR_BATCH_LANES * t->samples;
    }
}

/* Colour is fetched only when something is about to be written, so a tile of depth alone never moves it. */
XR_INLINE void need_color(tile *t)
{
    if (!t->has_color && t->colors[0] == t->picture) {
        move_color(t, false);
    }
    t->has_color = true;
}

static void put_color_back(tile *t)
{
    if (t->has_color) {
        if (t->colors[0] != t->picture) {
            resolve_tile(t);
        }
        move_color(t, true);
        end_stores_past_cache();
    }
}
