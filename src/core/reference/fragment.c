/* Takes one fragment through the tests and the blend, a sample at a time; and clears, which skip both. */
#include "core/reference/fragment.h"

#include "core/reference/reference.h"

/* Reads each covered sample, and finds the primitive's depth at that sample's own position. That is why
 * multisampling also smooths the line where two surfaces pass through each other. */
void xr_begin_fragment(const xrast_target *target, const xr_draw *draw, const xrast_triangle_event *primitive,
                       const xr_depth_plane *depth, int32_t x, int32_t y, uint32_t coverage,
                       xr_covered_pixel *pixel)
{
    pixel->count = 0;
    for (uint32_t i = 0; coverage >> i; i++) {
        if (coverage >> i & 1) {
            const float z =
                xr_depth_at(depth, &draw->window, x, y, xrast_sample_position(draw->format.samples, i));
            xrast_fragment_event *sample = &pixel->samples[pixel->count++];
            *sample = (xrast_fragment_event){.triangle = primitive,
                                             .x = x,
                                             .y = y,
                                             .outcome = primitive->culled ? XRAST_OUTCOME_CULLED
                                                                          : XRAST_OUTCOME_WRITTEN,
                                             .depth = xrast_depth_from_number(&draw->format, z),
                                             .sample = i,
                                             .coverage = coverage};
            xr_load_sample(target, x, y, i, &sample->before);
            sample->after = sample->before;
        }
    }
}

/* Alpha to coverage keeps a share of the samples in proportion to alpha. The resolve then gives a soft edge
 * like blending's, but each sample is opaque, so nothing needs sorting. */
static bool alpha_keeps(const xr_draw *draw, float alpha, const xrast_fragment_event *sample)
{
    const uint32_t samples = draw->format.samples;
    return samples == 1 ? !(alpha < 0.5F)
                        : xr_alpha_level(&draw->format, alpha) >=
                              xr_alpha_threshold(samples, sample->sample, sample->x, sample->y);
}

/* What a shader can change before the tests: the depth, and which samples go on at all. */
void xr_apply_shader(const xr_draw *draw, const xr_shaded *shaded, xr_covered_pixel *pixel)
{
    for (xrast_fragment_event *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        if (draw->program->writes_depth) {
            const float z = xr_clamp(shaded->depth, draw->window.least_z, draw->window.most_z);
            sample->depth = xrast_depth_from_number(&draw->format, z);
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
}

/* Returns whether any sample passes. */
bool xr_test_fragment(const xr_draw *draw, xr_covered_pixel *pixel)
{
    bool any_passes = false;
    for (xrast_fragment_event *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        if (sample->outcome != XRAST_OUTCOME_DISCARDED) {
            xr_test_sample(draw, sample);
            any_passes |= sample->outcome == XRAST_OUTCOME_WRITTEN;
        }
    }
    return any_passes;
}

/* Blends the one colour into each sample that passed. One that failed is stored too, as its stencil value may
 * have changed. */
void xr_write_fragment(xrast_target *target, const xr_draw *draw, const xr_shaded *shaded,
                       xr_covered_pixel *pixel)
{
    bool changes_color = false;
    for (xrast_fragment_event *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        const bool blends = sample->outcome == XRAST_OUTCOME_WRITTEN && draw->state.blend.write_mask;
        if (blends) {
            memcpy(sample->shader_color, shaded->color, sizeof sample->shader_color);
            xr_blend_sample(draw, sample);
            changes_color = true;
        }
        xr_store_sample(target, sample->x, sample->y, sample->sample,
                        blends ? XRAST_BUFFER_ALL : XRAST_BUFFER_DEPTH | XRAST_BUFFER_STENCIL,
                        &sample->after);
    }
    if (changes_color) {
        xr_resolve_pixel(target, pixel->samples->x, pixel->samples->y);
    }
}

void xr_report_fragment(const xrast_observer *observer, const xr_covered_pixel *pixel)
{
    for (uint32_t i = 0; i < pixel->count && observer->fragment; i++) {
        observer->fragment(observer->user, &pixel->samples[i]);
    }
}

static void clear_pixel(xrast_target *target, const xr_clear *clear, int32_t x, int32_t y)
{
    for (uint32_t sample = 0; sample < target->desc.samples; sample++) {
        xr_store_sample(target, x, y, sample, clear->buffers, &clear->value);
    }
    xr_resolve_pixel(target, x, y);
}

void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer)
{
    const xr_pixel_box seen = xr_box_overlap(clear->area, xr_box_on(target, observer->area));
    const xr_pixel_box area = observer->only_area ? seen : clear->area;
    for (int32_t y = area.top; y < area.bottom; y++) {
        for (int32_t x = area.left; x < area.right; x++) {
            if (!observer->only_area || xr_is_watched(observer, target, x, y)) {
                clear_pixel(target, clear, x, y);
            }
        }
    }
    if (observer->clear && !xr_box_is_empty(seen)) {
        const xrast_rect rect = {seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top};
        observer->clear(observer->user, rect, clear->buffers, &clear->value);
    }
}
