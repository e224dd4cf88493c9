/* All of a round's work for one tile, while the tile is in the cache. Read it from the bottom up. */
#ifndef XR_CORE_WIDE_KERNELS_DRAW_INC
#define XR_CORE_WIDE_KERNELS_DRAW_INC

#include "core/wide/kernels/blend.inc"
#include "core/wide/kernels/inputs.inc"
#include "core/wide/kernels/observe.inc"

static void count_pixels(const tile *t, const stamp_record *records, size_t count, uint64_t *total)
{
    for (size_t i = 0; i < count && t->call->draw->stats; i++) {
        *total += (uint64_t)__builtin_popcount(record_pixels(records[i]));
    }
}

/* Only the loops of a pixel that the reference would shade can fail a draw. */
static void stop_if_a_pixel_overran(const tile *t)
{
    const xr_operand overruns = t->call->code->fragment.outputs[XR_OUTPUT_OVERRUN];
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

/* For each lane, a bit for each sample that its alpha keeps, as alpha_keeps in reference/fragment.c. */
static void cover_by_alpha(const tile *t, uint32_t *kept)
{
    const bool is_half = t->call->draw->format.color == XRAST_COLOR_RGBA16F;
    const uint32_t levels = 4 * t->samples;
    i32v thresholds[XRAST_MAX_SAMPLES];
    for (uint32_t sample = 0; sample < t->samples; sample++) {
        const int32_t quad[] = {(int32_t)xr_alpha_threshold(t->samples, sample, 0, 0),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 1, 0),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 0, 1),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 1, 1)};
        thresholds[sample] = EVERY_QUAD(i32v, quad[0], quad[1], quad[2], quad[3]);
    }
    output alphas;
    find_output(t, XR_OUTPUT_COLOR + 3, &alphas);
    for (size_t at = 0; at < t->shader.lanes; at += LANES) {
        const f32v alpha = (f32v)read_output(&alphas, at);
        const i32v level = is_half ? f_to_int(f_saturate(alpha) * (float)levels + 0.5F)
                                   : (i32v)((pair_to_bytes(alpha, f_splat(0)) * levels + 128) >> 8);
        u32v lost = u_splat(0);
        for (size_t sample = 0; sample < t->samples; sample++) {
            lost |=
                u_where(t->samples == 1 ? f_less(alpha, f_splat(0.5F)) : i_less(level, thresholds[sample]),
                        u_splat(1U << sample));
        }
        u_store(kept + at, ~lost);
    }
}

/* Takes from each record the pixels whose lane has this bit of its word set, or clear. */
XR_INLINE void drop_lanes(const batch *quads, stamp_record *records, const uint32_t *words, uint32_t bit,
                          bool if_set)
{
    for (size_t i = 0; i < quads->record_count; i++) {
        uint32_t set = 0;
        EACH_OF (STAMP_VECTORS, vector) {
            set |= sign_bits((i32v)(load_for_stamp(words, quads->spreads[i], vector) << (31 - bit)))
                   << vector * LANES;
        }
        records[i] &= ~((if_set ? set : ~set) << 16);
    }
}

/* Discards, alpha to coverage and the shader's own coverage, together. */
static void drop_masked_samples(tile *t)
{
    const xr_draw *draw = t->call->draw;
    _Alignas(u32v) uint32_t room[LANES + PACKED_STRIDE];
    uint32_t *kept = room + LANES;
    output discards, coverage;
    find_output(t, XR_OUTPUT_DISCARD, &discards);
    find_output(t, draw->program->writes_coverage ? XR_OUTPUT_COVERAGE : XR_OUTPUT_DISCARD, &coverage);
    if (draw->state.alpha_to_coverage) {
        cover_by_alpha(t, kept);
    }
    for (size_t at = 0; at < t->shader.lanes; at += LANES) {
        u_store(kept + at, ~read_output(&discards, at) &
                               (draw->state.alpha_to_coverage ? u_load(kept + at) : ~u_splat(0)) &
                               (draw->program->writes_coverage ? read_output(&coverage, at) : ~u_splat(0)));
    }
    for (uint32_t sample = 0; sample < t->samples; sample++) {
        drop_lanes(&t->batch, t->batch.records + (size_t)((t->samples > 1) + sample) * BATCH_RECORDS, kept,
                   sample, false);
    }
}

static void test_after_shading(tile *t)
{
    const xr_draw *draw = t->call->draw;
    const xr_operand *outputs = t->call->code->fragment.outputs;
    batch *quads = &t->batch;
    if (t->samples > 1 || draw->state.alpha_to_coverage || draw->program->writes_coverage) {
        drop_masked_samples(t);
    } else if (xr_is_register(outputs[XR_OUTPUT_DISCARD])) {
        drop_lanes(quads, quads->records, t->shader.registers + outputs[XR_OUTPUT_DISCARD], 31, true);
    } else if (constant_bits(&t->shader, outputs[XR_OUTPUT_DISCARD])) {
        quads->record_count = 0;
    }
    const uint32_t *own_depths =
        draw->program->writes_depth ? t->shader.registers + outputs[XR_OUTPUT_DEPTH] : NULL;
    test_lists(t, (testing){quads->records, quads->record_count, 0, own_depths}, BATCH_RECORDS,
               t->call->tests.depth, t->call->tests.stencil);
    count_pixels(t, quads->records, quads->record_count, &t->stats.fragments_written);
}

static void write_batch(tile *t)
{
    stop_if_a_pixel_overran(t);
    if (t->call->tests_after_shading) {
        test_after_shading(t);
    }
    if (t->call->draw->state.blend.write_mask) {
        blend_batch(t);
    }
}

static void shade_batch(tile *t)
{
    if (t->batch.quad_count == 0) {
        return;
    }
    t->shader.lanes = 4 * (uint32_t)t->batch.quad_count;
    fill_inputs(t);
    run_code(&t->shader, &t->call->code->fragment);
    t->worker->observation ? observe_batch(t) : write_batch(t);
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

XR_INLINE void add_lists_to_batches(tile *t, size_t list_count)
{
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
        for (size_t list = 1; list < list_count; list++) {
            quads->records[list * BATCH_RECORDS + record_count] = t->records[list * MAX_RECORDS + i];
        }
        quads->spreads[record_count++] = touched * 0xF0000U | 4 * (uint32_t)quad_count;
        quad_count += count_quads(touched);
    }
    quads->quad_count = quad_count;
    quads->record_count = record_count;
}

static void add_to_batches(tile *t)
{
    if (t->call->varying_stride && t->record_count < 2 * t->packet.count) {
        prefetch_varyings(t);
    }
    t->list_count > 1 ? add_lists_to_batches(t, t->list_count) : add_lists_to_batches(t, 1);
}

/* A draw that tests after shading can still skip what is sure to fail, unless shading might end the draw. */
static void drop_sure_failures(tile *t)
{
    const xr_derived_tests *tests = &t->call->tests;
    if (tests->failure_is_final && !t->call->draw->program->writes_depth &&
        !xr_is_register(t->call->code->fragment.outputs[XR_OUTPUT_OVERRUN])) {
        test_lists(t, (testing){.records = t->records, .count = t->record_count}, MAX_RECORDS,
                   tests->depth == XR_UNUSED ? XR_UNUSED : XR_TESTED,
                   tests->stencil == XR_TESTED ? XR_TESTED : XR_UNUSED);
    }
}

/* Coverage has filled in only the samples' lists. */
static void complete_lists(tile *t)
{
    merge_samples(t, t->records, MAX_RECORDS, t->record_count);
    for (size_t list = 1 + t->samples; list < t->list_count; list++) {
        memcpy(t->records + list * MAX_RECORDS, t->records + (list - t->samples) * MAX_RECORDS,
               t->record_count * sizeof *t->records);
    }
}

static void test_before_shading(tile *t)
{
    count_pixels(t, t->records, t->record_count, &t->stats.fragments);
    if (t->call->tests_after_shading) {
        drop_sure_failures(t);
    } else {
        test_lists(t, (testing){.records = t->records, .count = t->record_count}, MAX_RECORDS,
                   t->call->tests.depth, t->call->tests.stencil);
        count_pixels(t, t->records, t->record_count, &t->stats.fragments_written);
    }
}

static void draw_records(tile *t)
{
    apply_scissor(t);
    if (t->samples > 1) {
        complete_lists(t);
    }
    drop_empty_records(t);
    t->worker->observation ? keep_watched_pixels(t) : test_before_shading(t);
    drop_empty_records(t);
    if (t->has_one_color && t->record_count) {
        blend_one_color(t);
    } else if (t->call->draw->state.blend.write_mask || t->call->tests_after_shading ||
               t->worker->observation) {
        add_to_batches(t);
    }
    t->record_count = 0;
}

XR_INLINE void make_room_for_records(tile *t)
{
    if (t->record_count >= RECORDS_BEFORE_DRAWING) {
        draw_records(t);
    }
}

XR_INLINE void cover_triangles(tile *t, const outlines *outline, size_t slot, uint32_t samples)
{
    const uint32_t small = small_triangles(outline) & outline->drawn;
    stamp_record of_small[XRAST_MAX_SAMPLES][4 * LANES];
    make_room_for_records(t);
    for (size_t sample = 0; sample < samples && small; sample++) {
        cover_small(outline, slot, sample,
                    small == outline->drawn ? sample_list(t->records, samples, sample) + t->record_count
                                            : of_small[sample]);
    }
    if (small == outline->drawn) {
        t->record_count += small ? 4 * LANES : 0;
        return;
    }
    for (uint32_t left = outline->drawn; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        if (small >> lane & 1) {
            for (size_t sample = 0; sample < samples; sample++) {
                memcpy(sample_list(t->records, samples, sample) + t->record_count,
                       of_small[sample] + 4 * lane, 4 * sizeof(stamp_record));
            }
            t->record_count += 4;
        } else {
            (samples > 1 ? cover_large_multisampled : cover_large)(t, outline, slot, lane);
        }
        make_room_for_records(t);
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
    const bool are_lines = xr_draws_lines(t->call->draw);
    for (size_t slot = 0; slot < count; slot += are_lines ? 1 : LANES) {
        if (are_lines) {
            make_room_for_records(t);
            cover_line(t, slot);
            continue;
        }
        outlines outline;
        prefetch_positions(segment, first + slot + PREFETCHED_TRIANGLES, LANES);
        set_up_triangles(t, slot, count - slot, &outline);
        t->samples > 1 ? cover_triangles(t, &outline, slot, t->samples)
                       : cover_triangles(t, &outline, slot, 1);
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
    const xr_stage_code *code = &call->code->fragment;
    t->call = call;
    t->shader = (machine){xr_worker_registers(t->worker, code), call->fragment_constants,
                          call->draw->uniforms.textures, 0};
    t->scissor = within_tile(t, call->draw->window.scissor);
    t->list_count = t->samples == 1 ? 1 : 1 + t->samples * (call->draw->program->uses_coverage ? 2 : 1);
    t->srgb = call->draw->format.color == XRAST_COLOR_SRGB8_A8 ? xr_worker_srgb(t->worker) : NULL;
    t->has_one_color = code->register_count == 0 && call->draw->state.blend.write_mask &&
                       !call->tests_after_shading && !t->colors[1] && call->blend.kind != XR_BLEND_HALVES &&
                       !t->worker->observation;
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

static void clear_tile(tile *t, const xr_clear *clear)
{
    const xrast_target *target = t->worker->target;
    const xr_pixel_box area = within_tile(t, clear->area);
    const xr_pixel_box whole = within_tile(t, (xr_pixel_box){0, 0, target->desc.width, target->desc.height});
    const xr_pixel_box *part = memcmp(&area, &whole, sizeof area) ? &area : NULL;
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

static tile *begin_tile(xr_worker *worker, const xr_tile_work *work)
{
    const xrast_target *target = worker->target;
    tile *t = worker->tile; /* Too large to clear. */
    t->worker = worker;
    t->left = work->column * XR_TILE_SIDE;
    t->top = work->row * XR_TILE_SIDE;
    t->address = xr_address_of(target, t->left, t->top);
    t->samples = target->desc.samples;
    for (uint32_t sample = 0; sample < t->samples; sample++) {
        t->offsets[sample] = xrast_sample_position(t->samples, sample);
    }
    t->depth = target->depth + t->address.word;
    t->stencil = target->stencil + t->address.word;
    t->colors[0] = target->colors[0] ? target->colors[0] + t->address.word : t->picture;
    t->colors[1] = target->colors[1] ? target->colors[1] + t->address.word : NULL;
    t->is_split = target->is_split + t->address.stamp;
    t->has_color = false;
    t->call = NULL;
    t->one_color = 0;
    t->record_count = t->batch.quad_count = t->batch.record_count = 0;
    return t;
}

static void draw_tile(xr_worker *worker, xr_tile_work *work)
{
    tile *t = begin_tile(worker, work);
    for (const xr_segment *next = xr_next_segment(work); next;) {
        const xr_segment *segment = next;
        next = xr_next_segment(work);
        if (next) {
            prefetch_positions(next, 0, PREFETCHED_TRIANGLES);
        }
        if (segment->job->clear) {
            clear_tile(t, segment->job->clear);
        } else {
            draw_segment(t, segment);
        }
    }
    put_color_back(t);
}

#endif
