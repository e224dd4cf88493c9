/* One fragment's way through the shader, the tests and the blend; and clears, which skip all three.
 *
 * A fragment is shaded once, but each sample that it covers is tested and blended by itself. A sample's
 * working state is the event that an observer would get: each step reads the event so far, and leaves its
 * result in `after`. shade_and_test has the order of the steps. */
#include "core/reference/reference.h"

/* Reads a covered sample, and finds the primitive's depth at that sample's own position. That is why
 * multisampling also smooths the line where two surfaces pass through each other. */
static void begin_sample(const xr_covered_pixel *pixel, uint32_t i, xrast_fragment_event *sample)
{
    const xr_draw *draw = pixel->draw;
    const float z = xr_depth_at(&pixel->depth, &draw->window, pixel->at.x, pixel->at.y,
                                xrast_sample_position(draw->format.samples, i));
    *sample = (xrast_fragment_event){.triangle = pixel->primitive,
                                     .x = pixel->at.x,
                                     .y = pixel->at.y,
                                     .outcome = pixel->primitive->culled ? XRAST_OUTCOME_CULLED
                                                                         : XRAST_OUTCOME_WRITTEN,
                                     .depth = xr_stored_depth(&draw->format, z),
                                     .sample = i,
                                     .coverage = pixel->coverage};
    xr_load_sample(pixel->target, pixel->at.x, pixel->at.y, i, &sample->before);
    sample->after = sample->before;
}

/* Alpha to coverage keeps a share of the samples in proportion to alpha: each has a threshold that alpha must
 * reach. The resolve then gives a soft edge like blending's, but each sample is opaque, so nothing needs
 * sorting. */
static bool alpha_keeps(const xr_draw *draw, float alpha, const xrast_fragment_event *sample)
{
    const uint32_t samples = draw->format.samples;
    return samples == 1 ? !(alpha < 0.5F)
                        : xr_alpha_level(&draw->format, alpha) >=
                              xr_alpha_threshold(samples, sample->sample, sample->x, sample->y);
}

/* What a shader can change before the tests: the depth, and whether the sample goes on at all. A discarded
 * one is not even tested, so it leaves no mark in the stencil buffer either. */
static void apply_shader(const xr_draw *draw, const xr_shaded *shaded, xrast_fragment_event *sample)
{
    if (draw->program->writes_depth) {
        const float z = xr_clamp(shaded->depth, draw->window.least_z, draw->window.most_z);
        sample->depth = xr_stored_depth(&draw->format, z);
    }
    const bool kept = (!draw->program->writes_coverage || shaded->coverage >> sample->sample & 1) &&
                      (!draw->state.alpha_to_coverage || alpha_keeps(draw, shaded->color[3], sample));
    if (shaded->discarded || !kept) {
        sample->outcome = XRAST_OUTCOME_DISCARDED;
        sample->masked = !shaded->discarded;
    }
    if (sample->masked && (draw->state.blend.write_mask || draw->state.alpha_to_coverage)) {
        memcpy(sample->shader_color, shaded->color, sizeof sample->shader_color);
    }
}

/* Blends the fragment's one colour into a sample that passed. One that failed is stored too, as its stencil
 * value may have changed. */
static void write_sample(const xr_covered_pixel *pixel, const xr_shaded *shaded, xrast_fragment_event *sample)
{
    uint32_t buffers = XRAST_BUFFER_DEPTH | XRAST_BUFFER_STENCIL;
    if (sample->outcome == XRAST_OUTCOME_WRITTEN && pixel->draw->state.blend.write_mask) {
        memcpy(sample->shader_color, shaded->color, sizeof sample->shader_color);
        xr_blend_sample(pixel->draw, sample);
        buffers |= XRAST_BUFFER_COLOR;
    }
    xr_store_sample(pixel->target, pixel->at.x, pixel->at.y, sample->sample, buffers, &sample->after);
}

/* By the rules, a fragment is shaded and then tested. But unless the shader can change the outcome, by
 * discarding or by giving its own depth or coverage, the tests can go first, and what fails is never shaded.
 * GPUs do the same, and call it early depth testing. */
static void shade_and_test(const xr_covered_pixel *pixel, xrast_fragment_event *samples, size_t count)
{
    const xr_draw *draw = pixel->draw;
    const bool shades_first = draw->program->tests_after_shading || draw->state.alpha_to_coverage;
    xr_shaded shaded = shades_first ? pixel->shade(pixel->shader, pixel->lane) : (xr_shaded){0};
    bool passes = false;
    for (size_t i = 0; i < count; i++) {
        if (shades_first) {
            apply_shader(draw, &shaded, &samples[i]);
        }
        if (samples[i].outcome != XRAST_OUTCOME_DISCARDED) {
            xr_test_sample(draw, &samples[i]);
        }
        passes |= samples[i].outcome == XRAST_OUTCOME_WRITTEN;
    }
    const bool writes_color = passes && draw->state.blend.write_mask;
    if (writes_color && !shades_first) {
        shaded = pixel->shade(pixel->shader, pixel->lane);
    }
    for (size_t i = 0; i < count; i++) {
        write_sample(pixel, &shaded, &samples[i]);
    }
    if (writes_color) {
        xr_resolve_pixel(pixel->target, pixel->at.x, pixel->at.y);
    }
    if (pixel->stats) {
        pixel->stats->fragments++;
        pixel->stats->fragments_written += passes;
    }
}

/* A fragment of a culled triangle changes nothing. It comes here only so that the observer hears of it. */
void xr_draw_fragment(const xr_covered_pixel *pixel)
{
    xrast_fragment_event samples[XRAST_MAX_SAMPLES];
    size_t count = 0;
    for (uint32_t i = 0; pixel->coverage >> i; i++) {
        if (pixel->coverage >> i & 1) {
            begin_sample(pixel, i, &samples[count++]);
        }
    }
    if (!pixel->primitive->culled) {
        shade_and_test(pixel, samples, count);
    }
    for (size_t i = 0; i < count && pixel->is_watched && pixel->observer->fragment; i++) {
        pixel->observer->fragment(pixel->observer->user, &samples[i]);
    }
}

/* A clear stores one value in every sample of an area. No test or write mask applies to it. */
void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer)
{
    const xr_pixel_box seen = xr_box_overlap(clear->area, xr_box_on(target, observer->area));
    const xr_pixel_box area = observer->only_area ? seen : clear->area;
    for (int32_t y = area.top; y < area.bottom; y++) {
        for (int32_t x = area.left; x < area.right; x++) {
            if (observer->only_area && !xr_is_watched(observer, target, x, y)) {
                continue;
            }
            for (uint32_t sample = 0; sample < target->desc.samples; sample++) {
                xr_store_sample(target, x, y, sample, clear->buffers, &clear->value);
            }
            xr_resolve_pixel(target, x, y);
        }
    }
    if (observer->clear && !xr_box_is_empty(seen)) {
        const xrast_rect rect = {seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top};
        observer->clear(observer->user, rect, clear->buffers, &clear->value);
    }
}
