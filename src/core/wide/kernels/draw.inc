/* All of a round's work for one tile, while the tile is in the cache. Read it from the bottom up. */
#ifndef XR_CORE_WIDE_KERNELS_DRAW_INC
#define XR_CORE_WIDE_KERNELS_DRAW_INC

#include "core/wide/kernels/clear.inc"
#include "core/wide/kernels/cover.inc"
#include "core/wide/kernels/pending.inc"

enum { PREFETCHED_TRIANGLES = 32 };

/* A draw that tests after shading can still skip what is sure to fail, unless shading might end the draw. */
static void drop_sure_failures(const tile *t, const run *covered)
{
    const xr_derived_tests *tests = &t->call->tests;
    if (tests->failure_is_final && !t->call->draw->program->writes_depth &&
        !xr_is_register(t->call->code->fragment.outputs[XR_OUTPUT_OVERRUN])) {
        test_records(t, covered->records, covered->count, tests->depth == XR_UNUSED ? XR_UNUSED : XR_TESTED,
                     tests->stencil == XR_TESTED ? XR_TESTED : XR_UNUSED, NULL);
    }
}

/* Coverage has filled in only the samples' lists. */
static void complete_lists(const tile *t, const run *covered)
{
    merge_samples(t, covered->records, covered->count);
    for (size_t list = 1 + t->samples; list < t->call->list_count; list++) {
        memcpy(covered->records + list * LIST_STRIDE, covered->records + (list - t->samples) * LIST_STRIDE,
               covered->count * sizeof *covered->records);
    }
}

static void test_before_shading(tile *t, const run *covered)
{
    count_pixels(t, covered->records, covered->count, &t->stats.fragments);
    if (t->call->tests_after_shading) {
        drop_sure_failures(t, covered);
    } else {
        test_records(t, covered->records, covered->count, t->call->tests.depth, t->call->tests.stencil, NULL);
        count_pixels(t, covered->records, covered->count, &t->stats.fragments_written);
    }
}

/* Makes a run of the records that coverage has added. */
static void draw_records(tile *t)
{
    const xr_draw_call *call = t->call;
    run covered = {t->job, t->packet.triangles, t->records + t->pending_count,
                   t->record_count - t->pending_count, call->shades_at_once};
    t->record_count = t->pending_count;
    apply_scissor(t, &covered);
    if (t->samples > 1) {
        complete_lists(t, &covered);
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

static void clear_after_pending_runs(tile *t, const xr_clear *clear)
{
    if (clear->buffers & XRAST_BUFFER_COLOR) {
        clears_whole_tile(t, clear) ? forget_pending_runs(t) : shade_pending_runs(t);
    }
    clear_tile(t, clear);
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
            clear_after_pending_runs(t, segment->job->clear);
        } else {
            draw_segment(t, segment);
        }
    }
    shade_pending_runs(t);
    put_color_back(t);
}

#endif
