/* Sets up a vector of triangles for one tile, with the results of reference/triangle.c. Doubles hold its
 * 64-bit integers exactly. */
#ifndef XR_CORE_WIDE_KERNELS_SET_UP_INC
#define XR_CORE_WIDE_KERNELS_SET_UP_INC

#include "core/wide/kernels/tile.inc"

#define DOUBLES(vector) __builtin_convertvector(vector, f64v)
#define FLOATS(vector) __builtin_convertvector(vector, f32v)

/* A sample of the tile's pixel (x, y) is inside an edge if at_corner + per_column * x + per_row * y >= 0. */
typedef struct edges {
    i32v per_column, per_row, at_corner[XRAST_MAX_SAMPLES];
} edges;

typedef struct outlines {
    edges edges[3];
    boxes box;
    uint32_t drawn; /* a bit for each lane */
} outlines;

typedef struct corner_lanes {
    i32v x[3], y[3]; /* from the tile's corner */
    f32v z[3], inverse_w[3];
} corner_lanes;

/* At the centre of the tile's first pixel. */
typedef struct edge_functions {
    f64v exact[3], area;
    f32v rounded[3];
} edge_functions;

XR_INLINE void gather_corners(const tile *t, size_t slot, corner_lanes *corners)
{
    const xr_corners *triangles = t->packet.triangles + slot;
    const xr_window_vertex *positions = t->job->positions;
    XR_UNROLL
    for (size_t k = 0; k < 3; k++) {
        u32v fields[4];
        XR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const void *from[QUADS];
            XR_UNROLL
            for (size_t quad = 0; quad < QUADS; quad++) {
                from[quad] = positions + triangles[4 * quad + i].vertices[k];
            }
            fields[i] = load_quads(from);
        }
        transpose_quads(fields);
        /* Lanes past the last triangle may have a vertex that is outside, and must not overflow. */
        corners->x[k] = i_max((i32v)fields[0], i_splat(-(1 << 24))) - t->left * XR_SUBPIXELS;
        corners->y[k] = (i32v)fields[1] - t->top * XR_SUBPIXELS;
        corners->z[k] = (f32v)fields[2];
        corners->inverse_w[k] = (f32v)fields[3];
    }
}

/* Makes the functions positive inside, and returns the signed area. */
XR_INLINE f32v find_edge_functions(const corner_lanes *corners, edge_functions *functions, edges found[3])
{
    f64v x[3], y[3];
    XR_UNROLL
    for (size_t k = 0; k < 3; k++) {
        x[k] = DOUBLES(corners->x[k] - XR_SUBPIXELS / 2);
        y[k] = DOUBLES(corners->y[k] - XR_SUBPIXELS / 2);
    }
    const f64v products[] = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]};
    const f64v area = products[0] + products[1] + products[2];
    const f32v signed_area = FLOATS(area);
    const i32v negative = (i32v)signed_area >> 31;
    const f64v sign = DOUBLES(negative | 1);
    functions->area = area * sign;
    XR_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const size_t from = (k + 1) % 3, to = (k + 2) % 3;
        functions->exact[k] = products[k] * sign + 0.0; /* An integer has no negative zero. */
        functions->rounded[k] = FLOATS(functions->exact[k]);
        found[k].per_column = ((corners->y[from] - corners->y[to]) ^ negative) - negative;
        found[k].per_row = ((corners->x[to] - corners->x[from]) ^ negative) - negative;
    }
    return signed_area;
}

/* Pixels are 256 apart, so dropping the low bits of a function changes no sign. Beyond 2^30 after that, its
 * sign is the same all over the tile. */
XR_INLINE void narrow_edge(const edge_functions *functions, size_t k, edges *edge, size_t sample,
                           xrast_sample_offset offset)
{
    const vmask top_or_left = i_less(i_splat(0), edge->per_column * 2 - (-edge->per_row >> 31));
    const f32v bias = f_select(top_or_left, f_splat(127.5F), f_splat(128.5F));
    f64v exact = functions->exact[k];
    if (offset.x != 8 || offset.y != 8) {
        exact += DOUBLES(edge->per_column * (offset.x - 8) + edge->per_row * (offset.y - 8)) *
                 (XR_SUBPIXELS / 16.0);
    }
    const f64v floored = (exact - DOUBLES(bias)) * (1.0 / XR_SUBPIXELS) + 0x1.8p52;
    const i32v low_bits = (i32v) __builtin_convertvector((u64v)floored, u32v);
    const f32v rounded = functions->rounded[k];
    edge->at_corner[sample] =
        i_select(f_less(f_abs(rounded), f_splat(0x1p38F)), low_bits, ((i32v)rounded & INT32_MIN) | 1 << 30);
}

static void narrow_edges_for_samples(const edge_functions *functions, edges found[3], uint32_t samples)
{
    for (uint32_t sample = 0; sample < samples; sample++) {
        const xrast_sample_offset offset = xrast_sample_position(samples, sample);
        EACH_OF (3, k) {
            narrow_edge(functions, k, &found[k], sample, offset);
        }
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

XR_INLINE void set_up_depth(tile *t, size_t slot, const corner_lanes *corners,
                            const edge_functions *functions, const edges found[3])
{
    const f64v first = DOUBLES(corners->z[0]);
    const f64v second = DOUBLES(corners->z[1]) - first;
    const f64v third = DOUBLES(corners->z[2]) - first;
    const f64v share = 1.0 / functions->area;
    const f64v pixel_share = share * (double)XR_SUBPIXELS;
    const f64v per_column =
        (second * DOUBLES(found[1].per_column) + third * DOUBLES(found[2].per_column)) * pixel_share;
    const f64v per_row =
        (second * DOUBLES(found[1].per_row) + third * DOUBLES(found[2].per_row)) * pixel_share;
    const f32v slope = f_max(f_abs(FLOATS(per_column)), f_abs(FLOATS(per_row)));
    const f32v offset = depth_offsets(t->call->draw, corners->z, slope);
    const f64v change = (second * functions->exact[1] + third * functions->exact[2]) * share;
    const f64v at_corner = (first + change) + DOUBLES(offset);

    memcpy(t->packet.depth_at_corner + slot, &at_corner, sizeof at_corner);
    memcpy(t->packet.depth_per_column + slot, &per_column, sizeof per_column);
    memcpy(t->packet.depth_per_row + slot, &per_row, sizeof per_row);
    f_store(t->packet.rounded_per_column + slot, FLOATS(per_column));
    f_store(t->packet.rounded_per_row + slot, FLOATS(per_row));
}

XR_INLINE void set_up_weights(tile *t, size_t slot, const corner_lanes *corners, const f32v functions[3],
                              const edges found[3], f32v area)
{
    f32v planes[3][3];
    XR_UNROLL
    for (size_t k = 0; k < 3; k++) {
        planes[k][0] = functions[k] * corners->inverse_w[k];
        planes[k][1] = (i_to_float(found[k].per_column) * (float)XR_SUBPIXELS) * corners->inverse_w[k];
        planes[k][2] = (i_to_float(found[k].per_row) * (float)XR_SUBPIXELS) * corners->inverse_w[k];
    }
    XR_UNROLL
    for (size_t plane = 0; plane < 3; plane++) {
        u32v fields[4] = {[3] = plane == XR_TOTAL_PLANE ? (u32v)area : u_load(t->packet.front + slot)};
        XR_UNROLL
        for (size_t i = 0; i < 3; i++) {
            fields[i] = (u32v)(plane == XR_TOTAL_PLANE ? planes[0][i] + planes[1][i] + planes[2][i]
                                                       : planes[plane + 1][i]);
        }
        scatter_records((uint32_t *)&t->packet.planes[slot][plane],
                        3 * sizeof(weight_plane) / sizeof(uint32_t), fields);
    }
}

/* Fills in the packet from `slot` on. */
static void set_up_triangles(tile *t, size_t slot, size_t count, outlines *out)
{
    const xrast_state *state = &t->call->draw->state;
    corner_lanes corners;
    edge_functions functions;
    gather_corners(t, slot, &corners);
    out->box = boxes_around(corners.x, corners.y, xr_sample_reach(t->samples), t->scissor);
    const f32v area = find_edge_functions(&corners, &functions, out->edges);
    const vmask shown =
        f_less_equal(area * culled_winding(state), f_splat(0)) & f_less(f_splat(0), f_abs(area));
    out->drawn = first_lanes(count) & mask_bits(shown) &
                 ~sign_bits((out->box.right - out->box.left) | (out->box.bottom - out->box.top));
    i_store(t->packet.front + slot, ((i32v)area >> 31) ^ (state->mirrored ? 0 : -1));
    if (t->samples > 1) {
        const edge_functions copy = functions; /* so that the original can stay in registers */
        narrow_edges_for_samples(&copy, out->edges, t->samples);
    } else {
        EACH_OF (3, k) {
            narrow_edge(&functions, k, &out->edges[k], 0, XR_PIXEL_CENTRE);
        }
    }
    set_up_depth(t, slot, &corners, &functions, out->edges);
    if (t->call->code->fragment.inputs.count) {
        set_up_weights(t, slot, &corners, functions.rounded, out->edges, f_abs(area));
    }
}

#endif
