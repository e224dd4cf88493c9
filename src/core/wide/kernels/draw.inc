/* All of a round's work for one tile, while the tile is in the cache. Read it from the bottom up. */
#ifndef XR_CORE_WIDE_KERNELS_DRAW_INC
#define XR_CORE_WIDE_KERNELS_DRAW_INC

#include "core/wide/bins.h"
#include "core/wide/kernels/blend.inc"
#include "core/wide/kernels/color.inc"
#include "core/wide/kernels/cover.inc"
#include "core/wide/kernels/inputs.inc"

static void count_pixels(const tile *t, const stamp_record *records, size_t count, uint64_t *total)
{
    for (size_t i = 0; i < count && t->call->draw->stats; i++) {
        *total += (uint64_t)__builtin_popcount(record_pixels(records[i]));
    }
}

/* Only the loops of a pixel that the reference would shade can fail a draw. */
static void stop_if_a_pixel_overran(const tile *t)
{
    const xr_operand overruns = t->call->plan->fragment.outputs[XR_OUTPUT_OVERRUN];
    for (size_t i = 0; xr_is_register(overruns) && i < t->batch.record_count * STAMP_VECTORS; i++) {
        const u32v loops = load_for_stamp(t->shader.registers + overruns, t->batch.spreads[i / STAMP_VECTORS],
                                          i % STAMP_VECTORS);
        const uint32_t pixels =
            bits_of_vector(record_pixels(t->batch.records[i / STAMP_VECTORS]), i % STAMP_VECTORS);
        const uint32_t overran = pixels & ~mask_bits(i_equal((i32v)loops, i_splat(0)));
        if (overran) {
            xr_worker_overrun(t->worker, t->call, loops[__builtin_ctz(overran)]);
        }
    }
}

static void discard_pixels(tile *t)
{
    const xr_operand discards = t->call->plan->fragment.outputs[XR_OUTPUT_DISCARD];
    batch *quads = &t->batch;
    if (!xr_is_register(discards)) {
        quads->record_count = constant_bits(&t->shader, discards) ? 0 : quads->record_count;
        return;
    }
    for (size_t i = 0; i < quads->record_count; i++) {
        uint32_t discarded = 0;
        XR_UNROLL
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
            discarded |=
                sign_bits((i32v)load_for_stamp(t->shader.registers + discards, quads->spreads[i], vector))
                << vector * LANES;
        }
        quads->records[i] &= ~(discarded << 16);
    }
}

static void test_after_shading(tile *t)
{
    const test_uses uses = {t->call->tests.depth, t->call->tests.stencil};
    discard_pixels(t);
    if (t->call->draw->program->writes_depth) {
        test_batch_with_own_depths(t, uses,
                                   t->shader.registers + t->call->plan->fragment.outputs[XR_OUTPUT_DEPTH]);
    } else {
        test_records(t, t->batch.records, t->batch.record_count, uses);
    }
    count_pixels(t, t->batch.records, t->batch.record_count, &t->stats.fragments_written);
}

static void shade_batch(tile *t)
{
    if (t->batch.quad_count == 0) {
        return;
    }
    t->shader.lanes = 4 * (uint32_t)t->batch.quad_count;
    fill_inputs(t);
    run_plan(&t->shader, &t->call->plan->fragment);
    stop_if_a_pixel_overran(t);
    if (t->call->plan->tests_after_shading) {
        test_after_shading(t);
    }
    if (t->call->blend.written) {
        need_color(t);
        blend_batch(t);
    }
    t->batch.quad_count = t->batch.record_count = 0;
}

static void prefetch_varyings(const tile *t)
{
    const size_t last = t->call->varying_stride - 1;
    for (size_t i = 0; i < t->record_count; i++) {
        EACH_OF (3, k) {
            const uint32_t *varyings = varyings_of(t, t->records[i] << 2, k);
            __builtin_prefetch(varyings);
            __builtin_prefetch(varyings + last);
        }
    }
}

static void add_to_batches(tile *t)
{
    if (t->call->varying_stride && t->record_count < 2 * t->packet.count) {
        prefetch_varyings(t);
    }
    batch *quads = &t->batch;
    size_t quad_count = quads->quad_count, record_count = quads->record_count;
    for (size_t i = 0, end = t->record_count; i < end; i++) {
        const stamp_record record = t->records[i];
        const uint32_t touched = quads_touched(record_pixels(record));
        if (quad_count + count_quads(touched) > BATCH_QUADS) {
            quads->quad_count = quad_count;
            quads->record_count = record_count;
            shade_batch(t);
            quad_count = record_count = 0;
        }
        const u32x4 added = chosen_lanes[touched * 0x1248 >> 12 & 15] | record << 2;
        memcpy(quads->quads + quad_count, &added, sizeof added);
        quads->records[record_count] = record;
        quads->spreads[record_count++] = touched * 0xF0000U | 4 * (uint32_t)quad_count;
        quad_count += count_quads(touched);
    }
    quads->quad_count = quad_count;
    quads->record_count = record_count;
}

/* A draw that tests after shading can still skip what is sure to fail, unless shading might end the draw. */
static void drop_sure_failures(tile *t)
{
    const xr_derived_tests *tests = &t->call->tests;
    if (tests->failure_is_final && !t->call->draw->program->writes_depth &&
        !xr_is_register(t->call->plan->fragment.outputs[XR_OUTPUT_OVERRUN])) {
        test_records(t, t->records, t->record_count,
                     (test_uses){tests->depth == XR_UNUSED ? XR_UNUSED : XR_TESTED,
                                 tests->stencil == XR_TESTED ? XR_TESTED : XR_UNUSED});
    }
}

static void draw_records(tile *t)
{
    const xr_draw_call *call = t->call;
    apply_scissor(t);
    drop_empty_records(t);
    count_pixels(t, t->records, t->record_count, &t->stats.fragments);
    if (call->plan->tests_after_shading) {
        drop_sure_failures(t);
    } else {
        test_records(t, t->records, t->record_count, (test_uses){call->tests.depth, call->tests.stencil});
        count_pixels(t, t->records, t->record_count, &t->stats.fragments_written);
    }
    drop_empty_records(t);
    if (t->has_one_color && t->record_count) {
        need_color(t);
        blend_one_color(t);
    } else if (call->blend.written || call->plan->tests_after_shading) {
        add_to_batches(t);
    }
    t->record_count = 0;
}

static void cover_triangles(tile *t, const outlines *outline, size_t slot)
{
    const uint32_t small = small_triangles(outline) & outline->drawn;
    if (t->record_count >= RECORDS_BEFORE_DRAWING) {
        draw_records(t);
    }
    if (small == outline->drawn) {
        cover_small(outline, slot, t->records + t->record_count);
        t->record_count += 4 * LANES;
        return;
    }
    stamp_record of_small[4 * LANES];
    if (small) {
        cover_small(outline, slot, of_small);
    }
    for (uint32_t left = outline->drawn; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        if (small >> lane & 1) {
            memcpy(t->records + t->record_count, of_small + 4 * lane, 4 * sizeof *of_small);
            t->record_count += 4;
        } else {
            cover_large(t, outline, slot, lane);
        }
        if (t->record_count >= RECORDS_BEFORE_DRAWING) {
            draw_records(t);
        }
    }
}

/* Another core, or this one long ago, wrote the vertices. */
XR_INLINE void prefetch_positions(const xr_segment *segment, size_t first, size_t count)
{
    for (size_t i = first, end = first + count < segment->count ? first + count : segment->count; i < end;
         i++) {
        EACH_OF (3, k) {
            __builtin_prefetch(segment->job->positions + segment->triangles[i].vertices[k]);
        }
    }
    if (first + 4 * count < segment->count) {
        __builtin_prefetch(segment->triangles + first + 4 * count);
    }
}

static void draw_packet(tile *t, const xr_segment *segment, size_t first)
{
    const size_t count =
        segment->count - first < PACKET_TRIANGLES ? segment->count - first : PACKET_TRIANGLES;
    t->packet.triangles = segment->triangles + first;
    t->packet.count = count;
    for (size_t slot = 0; slot < count; slot += LANES) {
        outlines outline;
        prefetch_positions(segment, first + slot + PREFETCHED_TRIANGLES, LANES);
        set_up_triangles(t, slot, count - slot, &outline);
        cover_triangles(t, &outline, slot);
    }
    draw_records(t);
    shade_batch(t);
}

XR_INLINE xr_pixel_box within_tile(const tile *t, xr_pixel_box area)
{
    return xr_box_overlap(
        (xr_pixel_box){area.left - t->left, area.top - t->top, area.right - t->left, area.bottom - t->top},
        (xr_pixel_box){0, 0, XR_TILE_SIDE, XR_TILE_SIDE});
}

static void begin_call(tile *t, const xr_draw_call *call)
{
    const xr_stage_plan *plan = &call->plan->fragment;
    t->call = call;
    t->shader = (machine){xr_worker_registers(t->worker, plan), call->fragment_constants,
                          call->draw->uniforms.textures, 0};
    t->scissor = within_tile(t, call->draw->window.scissor);
    t->has_one_color = call->blend.written && call->blend.kind != XR_BLEND_WITH_LIGHT &&
                       !call->plan->tests_after_shading && plan->register_count == 0;
    if (t->has_one_color) {
        uint32_t packed[LANES];
        pack_colors(t, 1, packed);
        t->one_color = packed[0];
    }
}

static void draw_segment(tile *t, const xr_segment *segment)
{
    t->job = segment->job;
    t->stats = (xrast_draw_stats){0};
    if (t->call != segment->job->call) {
        begin_call(t, segment->job->call);
    }
    for (size_t first = 0; first < segment->count; first += PACKET_TRIANGLES) {
        draw_packet(t, segment, first);
    }
    xrast_draw_stats *stats = t->call->draw->stats;
    if (stats) {
        __atomic_fetch_add(&stats->fragments, t->stats.fragments, __ATOMIC_RELAXED);
        __atomic_fetch_add(&stats->fragments_written, t->stats.fragments_written, __ATOMIC_RELAXED);
    }
}

/* Sets the bits of `changed`, in the area or with none in the whole tile. */
static void fill_words(uint32_t *words, const xr_pixel_box *area, uint32_t value, uint32_t changed)
{
    if (!area && changed == UINT32_MAX) {
        for (size_t at = 0; at < XR_TILE_PIXELS; at += LANES) {
            u_store(words + at, u_splat(value));
        }
        return;
    }
    for (size_t stamp = 0; stamp < XR_TILE_STAMPS; stamp++) {
        const uint32_t pixels = area ? pixels_within(*area, stamp) : FULL_STAMP;
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++, words += LANES) {
            const u32v before = u_load(words);
            u_store(words, u_select(mask_from_bits(bits_of_vector(pixels, vector)),
                                    before ^ ((before ^ value) & changed), before));
        }
    }
}

static void clear_tile(tile *t, const xr_clear *clear)
{
    const xrast_target *target = t->worker->target;
    const xr_pixel_box area = within_tile(t, clear->area);
    const xr_pixel_box whole = within_tile(t, (xr_pixel_box){0, 0, target->width, target->height});
    const xr_pixel_box *part = memcmp(&area, &whole, sizeof area) ? &area : NULL;
    const xrast_pixel *value = &clear->value;
    if (clear->buffers & XRAST_BUFFER_COLOR) {
        t->has_color |= !part;
        need_color(t);
        fill_words(t->color, part,
                   value->color[0] | (uint32_t)value->color[1] << 8 | (uint32_t)value->color[2] << 16 |
                       (uint32_t)value->color[3] << 24,
                   UINT32_MAX);
    }
    const uint32_t changed = (clear->buffers & XRAST_BUFFER_DEPTH ? XRAST_DEPTH_MAX : 0) |
                             (clear->buffers & XRAST_BUFFER_STENCIL ? ~XRAST_DEPTH_MAX : 0);
    if (changed) {
        fill_words(t->depth_stencil, part, (uint32_t)value->stencil << XR_STENCIL_SHIFT | value->depth,
                   changed);
    }
}

static void draw_tile(xr_worker *worker, xr_tile_work *work)
{
    tile t; /* Too large to clear. */
    t.worker = worker;
    t.left = work->column * XR_TILE_SIDE;
    t.top = work->row * XR_TILE_SIDE;
    t.depth_stencil = xr_depth_stencil_at(worker->target, t.left, t.top);
    t.has_color = false;
    t.call = NULL;
    t.one_color = 0;
    t.record_count = t.batch.quad_count = t.batch.record_count = 0;
    for (const xr_segment *next = xr_next_segment(work); next;) {
        const xr_segment *segment = next;
        next = xr_next_segment(work);
        if (next) {
            prefetch_positions(next, 0, PREFETCHED_TRIANGLES);
        }
        if (segment->job->clear) {
            clear_tile(&t, segment->job->clear);
        } else {
            draw_segment(&t, segment);
        }
    }
    put_color_back(&t);
}

#endif
