/* Shades a run a batch at a time, and blends it. A draw whose shader can change the outcome of the tests
 * takes them here, in between. */

/* Only the loops of a pixel that the reference would shade can fail a draw. */
static void stop_if_a_pixel_overran(const tile *t)
{
    const shading *s = &t->shading;
    const xr_operand overruns = s->call->code->fragment.outputs[XR_OUTPUT_OVERRUN];
    for (size_t i = 0; xr_is_register(overruns) && i < s->batch.record_count; i++) {
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
            const u32v loops = load_for_stamp(s->shader.registers + overruns, s->batch.spreads[i], vector);
            const uint32_t overran =
                bits_of_vector(record_pixels(s->batch.records[i]), vector) & nonzero_lanes(loops);
            if (overran) {
                xr_worker_overrun(t->worker, s->call, loops[__builtin_ctz(overran)]);
            }
        }
    }
}

/* For each lane, a bit for each sample that its alpha keeps, as alpha_keeps in reference/fragment.c. */
static void cover_by_alpha(const tile *t, uint32_t *kept)
{
    const bool is_half = t->shading.call->draw->format.color == XRAST_COLOR_RGBA16F;
    const uint32_t levels = 4 * t->samples;
    i32v thresholds[XRAST_MAX_SAMPLES];
    for (uint32_t sample = 0; sample < t->samples; sample++) {
        const int32_t quad[] = {(int32_t)xr_alpha_threshold(t->samples, sample, 0, 0),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 1, 0),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 0, 1),
                                (int32_t)xr_alpha_threshold(t->samples, sample, 1, 1)};
        thresholds[sample] = EVERY_QUAD(i32v, quad[0], quad[1], quad[2], quad[3]);
    }
    const lane_values alphas = shader_output(t, XR_OUTPUT_COLOR + 3);
    for (size_t at = 0; at < t->shading.shader.lanes; at += LANES) {
        const f32v alpha = read_values(alphas, at);
        const u32v byte = t->shading.srgb ? encode_srgb_alpha(alpha) : pair_to_bytes(alpha, f_splat(0));
        const i32v level =
            is_half ? f_to_int(f_saturate(alpha) * (float)levels + 0.5F) : (i32v)((byte * levels + 128) >> 8);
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
    const xr_draw *draw = t->shading.call->draw;
    _Alignas(u32v) uint32_t room[LANES + PACKED_STRIDE];
    uint32_t *kept = room + LANES;
    const lane_values all = {NULL, UINT32_MAX}, discards = shader_output(t, XR_OUTPUT_DISCARD);
    const lane_values coverage = draw->program->writes_coverage ? shader_output(t, XR_OUTPUT_COVERAGE) : all;
    lane_values by_alpha = all;
    if (draw->state.alpha_to_coverage) {
        cover_by_alpha(t, kept);
        by_alpha.words = kept;
    }
    for (size_t at = 0; at < t->shading.shader.lanes; at += LANES) {
        u_store(kept + at, ~(u32v)read_values(discards, at) & (u32v)read_values(by_alpha, at) &
                               (u32v)read_values(coverage, at));
    }
    for (uint32_t sample = 0; sample < t->samples; sample++) {
        drop_lanes(&t->shading.batch, t->shading.batch.records + sample_list(t->samples, sample), kept,
                   sample, false);
    }
}

static void read_own_depths(const tile *t, stamp_depths *depths)
{
    const shading *s = &t->shading;
    const uint32_t *words = s->shader.registers + s->call->code->fragment.outputs[XR_OUTPUT_DEPTH];
    for (size_t i = 0; i < s->batch.record_count; i++) {
        EACH_OF (STAMP_VECTORS, vector) {
            const f32v z = (f32v)load_for_stamp(words, s->batch.spreads[i], vector);
            u_store(depths->of[i] + vector * LANES,
                    stored_depths(z, &s->call->draw->window, t->has_float_depth, s->call->tests.depth_steps));
        }
    }
}

/* Discarded samples go first, so that they leave no mark. The usual discard, a mask in a register on a target
 * of one sample, has a short way. */
static void test_after_shading(tile *t)
{
    const xr_draw_call *call = t->shading.call;
    const xrast_program *program = call->draw->program;
    const xr_operand discards = call->code->fragment.outputs[XR_OUTPUT_DISCARD];
    const batch *of = &t->shading.batch;
    if (t->samples > 1 || call->draw->state.alpha_to_coverage || program->writes_coverage ||
        !xr_is_register(discards)) {
        drop_masked_samples(t);
    } else {
        drop_lanes(of, of->records, t->shading.shader.registers + discards, 31, true);
    }
    stamp_depths own_depths;
    if (program->writes_depth) {
        read_own_depths(t, &own_depths);
    }
    test_records(t, of->records, of->record_count, call->tests.depth, call->tests.stencil,
                 program->writes_depth ? &own_depths : NULL);
    count_pixels(t, of->records, of->record_count, &t->stats.fragments_written);
}

static void write_batch(tile *t)
{
    stop_if_a_pixel_overran(t);
    if (t->shading.call->tests_after_shading) {
        test_after_shading(t);
    }
    if (t->shading.call->draw->state.blend.write_mask) {
        blend_batch(t);
    }
}

static void begin_shading(tile *t, const xr_draw_call *call)
{
    const xr_stage_code *code = &call->code->fragment;
    shading *s = &t->shading;
    s->call = call;
    s->shader = (machine){xr_worker_registers(t->worker, code), call->fragment_constants,
                          call->draw->uniforms.textures, 0};
    s->srgb = call->draw->format.color == XRAST_COLOR_SRGB8_A8 ? xr_worker_srgb(t->worker) : NULL;
    s->interpolant_size = sizeof(interpolants) + call->varying_stride / 4 * sizeof(varying_group);
    s->has_one_color = code->register_count == 0 && !call->shades_at_once && !t->colors[1] &&
                       call->blend.kind != XR_BLEND_HALVES;
    if (s->has_one_color) {
        uint32_t packed[LANES];
        pack_colors(t, 1, packed);
        s->one_color = packed[0];
    }
}

/* The run has records, and none of them is empty. */
static void shade_run(tile *t, const run *shown)
{
    shading *s = &t->shading;
    s->run = *shown;
    if (s->call != shown->job->call) {
        begin_shading(t, shown->job->call);
    }
    if (s->has_one_color) {
        blend_lists(t, &(blending){.records = shown->records, .count = shown->count});
        return;
    }
    if (s->call->code->fragment.inputs.count) {
        set_up_interpolants(t);
    }
    for (size_t first = 0; first < shown->count; first += s->batch.record_count) {
        fill_batch(&s->batch, shown->records + first, shown->count - first);
        s->shader.lanes = (uint32_t)(XR_STAMP_PIXELS * s->batch.stamp_count + 4 * s->batch.quad_count);
        t->worker->shaded_pixels += s->shader.lanes;
        prefetch_next_depth(t);
        fill_inputs(t);
        run_code(&s->shader, &s->call->code->fragment);
        prefetch_rows(t);
        t->worker->observation ? observe_batch(t) : write_batch(t);
    }
}
