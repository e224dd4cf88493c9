/* Sets up the edges and the depth of a vector of triangles for one tile, with the results of
 * reference/triangle.c. */

/* A sample of the tile's pixel (x, y) is inside an edge if at_corner + per_column * x + per_row * y >= 0. */
typedef struct edges {
    i32v per_column, per_row, at_corner[XRAST_MAX_SAMPLES];
} edges;

/* What cover.inc needs of a vector of triangles. `drawn` has those that are not culled and whose box holds a
 * pixel of the tile, and `small` those of them that small_triangles accepts. */
typedef struct outlines {
    edges edges[3];
    boxes box;
    uint32_t drawn, small; /* a bit for each lane */
} outlines;

typedef struct corner_lanes {
    i32v x[3], y[3]; /* from the tile's corner */
    f32v z[3], inverse_w[3];
} corner_lanes;

/* The reference's 64-bit functions at the centre of the tile's first pixel, positive inside. Vectors have no
 * such integers, so each is held in the three forms that later steps need: its low 32 bits, the nearest
 * float, and the exact double. A vector of doubles holds half the lanes, so those come as two sides. */
typedef struct edge_functions {
    i32v per_column[3], per_row[3]; /* for a step of one subpixel */
    u32v low_bits[3];
    f32v rounded[3], signed_area;
    f64h exact[3][2], area[2];
    bool fit_32_bits;
} edge_functions;

XR_INLINE void gather_corners(const tile *t, const xr_window_vertex *positions, const xr_corners *triangles,
                              corner_lanes *corners)
{
    EACH_OF (3, k) {
        uint32_t vertices[LANES];
        u32v fields[4];
        EACH_OF (LANES, lane) {
            vertices[lane] = triangles[lane].vertices[k];
        }
        gather_records(positions, vertices, sizeof *positions, fields);
        /* Lanes past the last triangle may have a vertex that is outside, and must not overflow. */
        corners->x[k] = i_max((i32v)fields[0], i_splat(-(1 << 24))) - t->left * XR_SUBPIXELS;
        corners->y[k] = (i32v)fields[1] - t->top * XR_SUBPIXELS;
        corners->z[k] = (f32v)fields[2];
        corners->inverse_w[k] = (f32v)fields[3];
    }
}

/* Corners within this many pixels of the tile span a square whose area, in subpixels, is less than 2^31. */
enum { NEAR_PIXELS = 56 };

XR_INLINE uint32_t near_the_tile(const corner_lanes *corners)
{
    i32v least = i_min(corners->x[0], corners->y[0]), most = i_max(corners->x[0], corners->y[0]);
    EACH_OF (2, k) {
        least = i_min(least, i_min(corners->x[k + 1], corners->y[k + 1]));
        most = i_max(most, i_max(corners->x[k + 1], corners->y[k + 1]));
    }
    return ~sign_bits((least + NEAR_PIXELS * XR_SUBPIXELS) |
                      ((XR_TILE_SIDE + NEAR_PIXELS) * XR_SUBPIXELS - most));
}

XR_INLINE i32v negate_where(i32v mask, u32v value)
{
    return (i32v)((value ^ (u32v)mask) - (u32v)mask);
}

/* The three functions add up to the area, whose sign says whether they must all be negated. */
XR_INLINE void widen_near_functions(edge_functions *functions)
{
    const u32v area = functions->low_bits[0] + functions->low_bits[1] + functions->low_bits[2];
    const i32v negative = (i32v)area >> 31;
    functions->signed_area = i_to_float((i32v)area);
    EACH_OF (3, k) {
        const i32v whole = negate_where(negative, functions->low_bits[k]);
        functions->rounded[k] = i_to_float(whole);
        functions->exact[k][0] = i_to_double(whole, 0);
        functions->exact[k][1] = i_to_double(whole, 1);
    }
    EACH_OF (2, side) {
        functions->area[side] = i_to_double(negate_where(negative, area), side);
    }
}

/* Doubles hold these integers exactly. */
XR_INLINE void find_far_functions(const i32v x[3], const i32v y[3], edge_functions *functions)
{
    EACH_OF (2, side) {
        EACH_OF (3, k) {
            const size_t from = (k + 1) % 3, to = (k + 2) % 3;
            functions->exact[k][side] = i_to_double(x[from], side) * i_to_double(y[to], side) -
                                        i_to_double(x[to], side) * i_to_double(y[from], side);
        }
        functions->area[side] =
            functions->exact[0][side] + functions->exact[1][side] + functions->exact[2][side];
    }
    functions->signed_area = doubles_to_float(functions->area);
    EACH_OF (2, side) {
        const f64h sign = i_to_double((i32v)functions->signed_area >> 31 | 1, side);
        functions->area[side] *= sign;
        EACH_OF (3, k) {
            /* An integer has no negative zero. */
            functions->exact[k][side] = functions->exact[k][side] * sign + 0.0;
        }
    }
    EACH_OF (3, k) {
        functions->rounded[k] = doubles_to_float(functions->exact[k]);
    }
}

/* For the first `count` lanes. With the origin moved to the centre of the tile's first pixel, an edge's
 * function there is the cross product of its two ends. */
XR_INLINE void find_edge_functions(const corner_lanes *corners, size_t count, edge_functions *functions)
{
    i32v x[3], y[3];
    EACH_OF (3, k) {
        x[k] = corners->x[k] - XR_SUBPIXELS / 2;
        y[k] = corners->y[k] - XR_SUBPIXELS / 2;
    }
    EACH_OF (3, k) {
        const size_t from = (k + 1) % 3, to = (k + 2) % 3;
        functions->low_bits[k] = (u32v)x[from] * (u32v)y[to] - (u32v)x[to] * (u32v)y[from];
    }
    functions->fit_32_bits = !(first_lanes(count) & ~near_the_tile(corners));
    if (functions->fit_32_bits) {
        widen_near_functions(functions);
    } else {
        find_far_functions(x, y, functions);
    }
    const i32v negative = (i32v)functions->signed_area >> 31;
    EACH_OF (3, k) {
        const size_t from = (k + 1) % 3, to = (k + 2) % 3;
        functions->low_bits[k] = (u32v)negate_where(negative, functions->low_bits[k]);
        functions->per_column[k] = negate_where(negative, (u32v)(y[from] - y[to]));
        functions->per_row[k] = negate_where(negative, (u32v)(x[to] - x[from]));
    }
}

XR_INLINE i32v faces_front(const edge_functions *functions, const xrast_state *state)
{
    return ((i32v)functions->signed_area >> 31) ^ (state->mirrored ? 0 : -1);
}

/* A function divided by 256, rounded down. The nearest float gives its high bits, and `low_bits` corrects the
 * rest. The result stops at 2^30 either way: beyond that, its sign is the same all over the tile. */
XR_INLINE i32v far_function_in_pixels(f32v rounded, u32v low_bits)
{
    const i32v rough =
        f_to_int(f_clamp(rounded * (1.0F / XR_SUBPIXELS), f_splat(-0x1p30F), f_splat(0x1p30F)));
    const i32v rest = (i32v)(low_bits - ((u32v)rough << XR_SUBPIXEL_BITS)) >> XR_SUBPIXEL_BITS;
    return rough + i_select(f_less(f_abs(rounded), f_splat(0x1p38F)), rest, i_splat(0));
}

/* Brings an edge down to 32 bits. From one pixel to the next its function gains a multiple of 256, so
 * dropping the low 8 bits changes no sign. */
XR_INLINE void narrow_edge(const tile *t, const edge_functions *functions, size_t k, edges *edge)
{
    const i32v per_column = edge->per_column = functions->per_column[k];
    const i32v per_row = edge->per_row = functions->per_row[k];
    const i32v in_pixels = functions->fit_32_bits
                               ? (i32v)functions->low_bits[k] >> XR_SUBPIXEL_BITS
                               : far_function_in_pixels(functions->rounded[k], functions->low_bits[k]);
    /* The fill rule takes 1 from an edge that is neither top nor left. The sign of 2a + (b > 0) - 1 says
     * whether it is, for the a and b of xr_is_inside. */
    const u32v rest =
        (functions->low_bits[k] & (XR_SUBPIXELS - 1)) + (u32v)((per_column * 2 - (-per_row >> 31) - 1) >> 31);
    if (t->samples == 1) {
        edge->at_corner[0] = in_pixels + ((i32v)rest >> XR_SUBPIXEL_BITS);
        return;
    }
    for (size_t sample = 0; sample < t->samples; sample++) {
        const xr_point to = xr_sample_point(0, 0, t->offsets[sample]);
        const u32v gain = (u32v)per_column * (uint32_t)(to.x - XR_SUBPIXELS / 2) +
                          (u32v)per_row * (uint32_t)(to.y - XR_SUBPIXELS / 2);
        edge->at_corner[sample] = in_pixels + ((i32v)(rest + gain) >> XR_SUBPIXEL_BITS);
    }
}

/* As depth_offset in reference/triangle.c. */
XR_INLINE f32v depth_offsets(const xr_draw *draw, const f32v z[3], f32v slope)
{
    const xr_depth_layout *layout = &xr_depth_layouts[draw->format.depth];
    f32v unit = f_splat(layout->offset_unit);
    if (!layout->steps) {
        unit = f_max(unit * (f32v)((u32v)f_max(z[0], f_max(z[1], z[2])) & 0x7F800000U), f_splat(0x1p-124F));
    }
    const f32v offset = draw->state.depth.offset_factor * slope + draw->state.depth.offset_units * unit;
    return draw->format.reversed_z ? -offset : offset;
}

/* As xr_find_depth_plane. */
XR_INLINE void set_up_depth(tile *t, size_t slot, const f32v z[3], const edge_functions *functions)
{
    f64h at_corner[2], per_column[2], per_row[2];
    EACH_OF (2, side) {
        const f64h first = f_to_double(z[0], side);
        const f64h second = f_to_double(z[1], side) - first, third = f_to_double(z[2], side) - first;
        const f64h share = 1.0 / functions->area[side];
        const f64h pixel_share = share * (double)XR_SUBPIXELS;
        per_column[side] = (second * i_to_double(functions->per_column[1], side) +
                            third * i_to_double(functions->per_column[2], side)) *
                           pixel_share;
        per_row[side] = (second * i_to_double(functions->per_row[1], side) +
                         third * i_to_double(functions->per_row[2], side)) *
                        pixel_share;
        at_corner[side] =
            first + (second * functions->exact[1][side] + third * functions->exact[2][side]) * share;
    }
    const f32v across = doubles_to_float(per_column), down = doubles_to_float(per_row);
    const f32v offset = depth_offsets(t->call->draw, z, f_max(f_abs(across), f_abs(down)));
    packet *to = &t->packet;
    EACH_OF (2, side) {
        const size_t at = slot + side * LANES / 2;
        f_store(to->depth_at_corner + at, (f32v)(at_corner[side] + f_to_double(offset, side)));
        f_store(to->depth_per_column + at, (f32v)per_column[side]);
        f_store(to->depth_per_row + at, (f32v)per_row[side]);
    }
    f_store(to->rounded_per_column + slot, across);
    f_store(to->rounded_per_row + slot, down);
}

/* A small triangle has at most 4x4 pixels of the tile in its box. If it also spans less than this many
 * pixels, its functions fit in 16 bits all over those. */
enum { SMALL_SPAN = 7 };

XR_INLINE uint32_t small_triangles(const boxes *box, const edge_functions *functions)
{
    i32v span = i_splat(0);
    EACH_OF (3, k) {
        span = i_max(span, i_max(i_max(functions->per_column[k], -functions->per_column[k]),
                                 i_max(functions->per_row[k], -functions->per_row[k])));
    }
    return sign_bits((i_max(box->right - box->left, box->bottom - box->top) - XR_STAMP_SIDE) &
                     (span - SMALL_SPAN * XR_SUBPIXELS));
}

/* Fills in the packet from `slot` on. */
static void set_up_triangles(tile *t, size_t slot, size_t count, outlines *out)
{
    const xrast_state *state = &t->call->draw->state;
    corner_lanes corners;
    edge_functions functions;
    gather_corners(t, t->job->positions, t->packet.triangles + slot, &corners);
    out->box = boxes_around(corners.x, corners.y, xr_sample_reach(t->samples), t->scissor);
    find_edge_functions(&corners, count, &functions);
    const f32v area = functions.signed_area;
    const vmask shown =
        f_less_equal(area * culled_winding(state), f_splat(0)) & f_less(f_splat(0), f_abs(area));
    out->drawn = first_lanes(count) & mask_bits(shown) &
                 ~sign_bits((out->box.right - out->box.left) | (out->box.bottom - out->box.top));
    out->small = out->drawn & small_triangles(&out->box, &functions);
    i_store(t->packet.front + slot, faces_front(&functions, state));
    EACH_OF (3, k) {
        narrow_edge(t, &functions, k, &out->edges[k]);
    }
    if (t->call->needs_depth) {
        set_up_depth(t, slot, corners.z, &functions);
    }
}
