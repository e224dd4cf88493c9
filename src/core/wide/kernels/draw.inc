/* All of a round's work for one tile, while the tile is in the cache. Read it from the bottom up: a tile
 * draws its segments, a segment its packets, and a packet's records are tested and become runs. Most of the
 * prefetching is here too. */

enum { PREFETCHED_TRIANGLES = 32 };

/* The early tests. A draw that must test after shading can still drop what is sure to fail, with a test that
 * writes nothing. It does not if a loop may overrun, as that must fail the draw even at a hidden pixel. */
static void test_before_shading(tile *t, const run *covered)
{
    const xr_derived_tests *tests = &t->call->tests;
    count_pixels(t, covered->records, covered->count, &t->stats.fragments);
    if (!t->call->tests_after_shading) {
        test_records(t, covered->records, covered->count, tests->depth, tests->stencil, NULL);
        count_pixels(t, covered->records, covered->count, &t->stats.fragments_written);
    } else if (tests->failure_is_final && !t->call->draw->program->writes_depth &&
               !xr_is_register(t->call->code->fragment.outputs[XR_OUTPUT_OVERRUN])) {
        test_records(t, covered->records, covered->count, tests->depth == XR_UNUSED ? XR_UNUSED : XR_TESTED,
                     tests->stencil == XR_TESTED ? XR_TESTED : XR_UNUSED, NULL);
    }
}

/* Takes the records that coverage has added through the scissor and the early tests. What is left is a run,
 * which is shaded at once or waits in pending.inc. */
static void draw_records(tile *t)
{
    const xr_draw_call *call = t->call;
    run covered = {t->job, t->packet.triangles, t->records + t->pending_count,
                   t->record_count - t->pending_count, call->shades_at_once};
    t->record_count = t->pending_count;
    apply_scissor(t, &covered);
    /* Coverage has filled in only the samples' lists. */
    merge_samples(t, covered.records, covered.count);
    for (size_t list = 1 + t->samples; list < call->list_count; list++) {
        memcpy(covered.records + list * LIST_STRIDE, covered.records + (list - t->samples) * LIST_STRIDE,
               covered.count * sizeof *covered.records);
    }
    drop_empty_records(&covered);
    t->worker->observation ? keep_watched_pixels(t, &covered) : test_before_shading(t, &covered);
    drop_empty_records(&covered);
    if (covered.count == 0) {
        return;
    }
    if (call->shades_at_once) {
        shade_run(t, &covered);
    }
    /* A run that has been shaded is kept only if it can hide some that wait. */
    if (call->shades_at_once ? call->hides_earlier && t->run_count : call->draw->state.blend.write_mask) {
        add_pending_run(t, &covered);
    }
}

XR_INLINE void make_room_for_records(tile *t)
{
    if (t->record_count - t->pending_count >= RECORDS_BEFORE_TESTING) {
        draw_records(t);
    }
}

/* Records must stay in the order of their triangles. So those of small triangles go straight to the lists
 * only if the vector has no large one. */
XR_INLINE void cover_triangles(tile *t, const outlines *outline, size_t slot, uint32_t samples)
{
    const uint32_t small = outline->small;
    stamp_record of_small[XRAST_MAX_SAMPLES][4 * LANES];
    make_room_for_records(t);
    for (size_t sample = 0; sample < samples && small; sample++) {
        cover_small(outline, slot, sample,
                    small == outline->drawn ? t->records + sample_list(samples, sample) + t->record_count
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
                memcpy(t->records + sample_list(samples, sample) + t->record_count,
                       of_small[sample] + 4 * lane, 4 * sizeof(stamp_record));
            }
            t->record_count += 4;
        } else {
            samples > 1 ? cover_large_multisampled(t, outline, slot, lane)
                        : cover_large(t, outline, slot, lane, 1);
        }
        make_room_for_records(t);
    }
}

/* Another core, or this one long ago, wrote the vertices. */
XR_INLINE void prefetch_positions(const xr_segment *segment, size_t first, size_t count)
{
    for (size_t i = first, end = xr_smaller_size(first + count, segment->count); i < end; i++) {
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
    const size_t count = xr_smaller_size(segment->count - first, PACKET_TRIANGLES);
    t->packet.triangles = segment->triangles + first;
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
}

static void draw_segment(tile *t, const xr_segment *segment)
{
    const xr_draw_call *call = segment->job->call;
    /* A draw that cannot wait may still overtake the runs that do, if it hides them wherever it writes. */
    if (call->shades_at_once && call->draw->state.blend.write_mask && !call->hides_earlier) {
        shade_pending_runs(t);
    }
    t->job = segment->job;
    t->call = call;
    t->scissor = within_tile(t, call->draw->window.scissor);
    t->stats = (xrast_draw_stats){0};
    __builtin_prefetch(call->draw->uniforms.textures);
    __builtin_prefetch(call->fragment_constants);
    for (size_t first = 0; first < segment->count; first += PACKET_TRIANGLES) {
        draw_packet(t, segment, first);
    }
    xrast_draw_stats *stats = t->call->draw->stats;
    if (stats) {
        __atomic_fetch_add(&stats->fragments, t->stats.fragments, __ATOMIC_RELAXED);
        __atomic_fetch_add(&stats->fragments_written, t->stats.fragments_written, __ATOMIC_RELAXED);
    }
}

/* Clears. */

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
                continue;
            }
            const stamp_record record = pixels_within(*area, at / XR_STAMP_PIXELS) << 16;
            for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
                store_bits(words + at + vector * LANES, u_splat(value), lanes_of_vector(record, vector),
                           changed);
            }
        }
    }
}

/* A clear of the whole tile hides all that waits, and needs neither the old colour nor any plane but the
 * first, which is all that a stamp has until it is split. */
static void clear_color(tile *t, const xrast_pixel *value, const xr_pixel_box *part)
{
    if (part) {
        shade_pending_runs(t);
        need_color(t);
    } else {
        forget_pending_runs(t);
        t->has_color = true;
        memset(t->is_split, false, XR_TILE_STAMPS);
    }
    for (size_t word = 0; word < 2 && t->colors[word]; word++) {
        for (size_t sample = 0; sample < (part ? t->samples : 1); sample++) {
            fill_words(t->colors[word] + sample * XR_TILE_PIXELS, part,
                       xr_color_word(t->target->desc.color, value, word), UINT32_MAX);
        }
    }
}

static void clear_tile(tile *t, const xr_clear *clear)
{
    const xrast_target_desc *desc = &t->target->desc;
    const xr_pixel_box area = within_tile(t, clear->area);
    const xr_pixel_box whole = within_tile(t, (xr_pixel_box){0, 0, desc->width, desc->height});
    const xr_pixel_box *part = memcmp(&area, &whole, sizeof area) == 0 ? NULL : &area;
    if (clear->buffers & XRAST_BUFFER_COLOR) {
        clear_color(t, &clear->value, part);
    }
    /* Where depth and stencil share a word, one pass clears both. */
    const bool is_float = t->has_float_depth;
    const bool depth = clear->buffers & XRAST_BUFFER_DEPTH, stencil = clear->buffers & XRAST_BUFFER_STENCIL;
    const uint32_t stencil_word = stencil ? (uint32_t)clear->value.stencil << XR_STENCIL_SHIFT : 0;
    const bool keeps_stencil = !stencil && xr_depth_layouts[desc->depth].has_stencil;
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
    tile *t = worker->tile; /* Too large to clear. */
    xrast_target *target = t->target = worker->target;
    t->worker = worker;
    t->left = (int32_t)work->tile % target->tiles_across * XR_TILE_SIDE;
    t->top = (int32_t)work->tile / target->tiles_across * XR_TILE_SIDE;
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
    t->has_float_depth = t->depth != t->stencil;
    t->has_color = false;
    const size_t plane_words = (size_t)t->samples * XR_TILE_PIXELS;
    t->ahead = target->depth + work->next_tile * plane_words;
    t->ahead_end = t->ahead + plane_words;
    t->fetched_rows = 0;
    t->call = t->shading.call = NULL;
    t->shading.one_color = 0;
    forget_pending_runs(t);
    return t;
}

XR_INLINE void prefetch_bytes(const void *from, size_t size)
{
    for (size_t at = 0; at < size; at += XR_CACHE_LINE) {
        __builtin_prefetch((const char *)from + at);
    }
}

/* With many small draws, all that describes each one has left the cache. */
XR_INLINE void prefetch_segment(const tile *t, const xr_segment *segment)
{
    const xr_draw_call *call = segment->job->call;
    prefetch_positions(segment, 0, PREFETCHED_TRIANGLES);
    if (call && call != t->call) {
        prefetch_bytes(call, sizeof *call);
        prefetch_bytes(segment->job->draw, sizeof *call->draw);
    }
}

/* The loop keeps two segments ahead. A segment's job is prefetched first, and a turn later what the job
 * points to. */
static void draw_tile(xr_worker *worker, xr_tile_work *work)
{
    tile *t = begin_tile(worker, work);
    const xr_segment *next = xr_next_segment(work), *after_next = xr_next_segment(work);
    while (next) {
        const xr_segment *segment = next;
        next = after_next;
        after_next = xr_next_segment(work);
        if (after_next) {
            __builtin_prefetch(after_next->job);
            __builtin_prefetch(after_next->triangles);
        }
        if (next) {
            prefetch_segment(t, next);
        }
        if (segment->job->clear) {
            clear_tile(t, segment->job->clear);
        } else {
            draw_segment(t, segment);
        }
    }
    shade_pending_runs(t);
    put_color_back(t);
}
