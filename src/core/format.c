/* The formats of a target, and what follows from them: what a stored depth means, and where samples lie. */
#include <math.h>

#include "base/float_mode.h"
#include "base/task.h"
#include "core/target.h"

const xr_color_layout xr_color_layouts[] = {
    [XRAST_COLOR_RGBA8] = {"rgba8", 1},
    [XRAST_COLOR_SRGB8_A8] = {"srgb8-a8", 1},
    [XRAST_COLOR_RGBA16F] = {"rgba16f", 2},
    [XRAST_COLOR_NONE] = {"none", 0},
};

/* A unit of offset is two steps of the format, so that it moves every depth, whichever way that depth
 * rounds. */
const xr_depth_layout xr_depth_layouts[] = {
    [XRAST_DEPTH_24_STENCIL_8] = {"d24s8", XRAST_DEPTH_MAX, 1, 0x1p-23F, true},
    [XRAST_DEPTH_FLOAT_STENCIL_8] = {"d32fs8", 0, 2, 0x1p-22F, true},
    [XRAST_DEPTH_16] = {"d16", UINT16_MAX, 1, 0x1p-15F, false},
};

typedef struct sample_pattern {
    uint32_t shown;
    xrast_sample_offset positions[XRAST_MAX_SAMPLES];
    uint8_t thresholds[4][XRAST_MAX_SAMPLES]; /* for the pixels of a quad, in row order */
} sample_pattern;

/* For 1, 2, 4 and 8 samples. The positions are Direct3D's standard ones. No two share a row or a column, so
 * an edge that is nearly level or upright still crosses them one at a time. The thresholds, for alpha to
 * coverage, were measured on a GPU. */
static const sample_pattern patterns[] = {
    {.shown = 0, .positions = {{8, 8}}},
    {1, {{12, 12}, {4, 4}}, {{1, 5}, {7, 3}, {8, 4}, {2, 6}}},
    {0,
     {{6, 2}, {14, 6}, {2, 10}, {10, 14}},
     {{5, 9, 13, 1}, {7, 11, 15, 3}, {8, 12, 16, 4}, {6, 10, 14, 2}}},
    {3,
     {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}},
     {{25, 17, 21, 13, 5, 29, 1, 9},
      {19, 31, 27, 7, 15, 23, 11, 3},
      {32, 20, 24, 12, 4, 28, 8, 16},
      {18, 26, 30, 2, 10, 22, 14, 6}}},
};

static const sample_pattern *pattern_of(uint32_t samples)
{
    return &patterns[(samples >= 2) + (samples >= 4) + (samples >= 8)];
}

const char *xrast_color_format_name(xrast_color_format format)
{
    return (size_t)format < XR_COUNT(xr_color_layouts) ? xr_color_layouts[format].name : NULL;
}

const char *xrast_depth_format_name(xrast_depth_format format)
{
    return (size_t)format < XR_COUNT(xr_depth_layouts) ? xr_depth_layouts[format].name : NULL;
}

/* No description, or a format that is out of range, counts as the default. */
static uint32_t depth_steps(const xrast_target_desc *desc)
{
    return desc && (size_t)desc->depth < XR_COUNT(xr_depth_layouts) ? xr_depth_layouts[desc->depth].steps
                                                                    : XRAST_DEPTH_MAX;
}

/* Floats from 0 to 1 are in the order of their bits, so this serves every format. */
bool xrast_depth_is_nearer(const xrast_target_desc *desc, uint32_t a, uint32_t b)
{
    return desc && desc->reversed_z ? a > b : a < b;
}

uint32_t xrast_depth_far(const xrast_target_desc *desc)
{
    return xr_stored_depth(desc, desc && desc->reversed_z ? 0 : 1);
}

double xr_depth_number(const xrast_target_desc *desc, uint32_t depth)
{
    const uint32_t steps = depth_steps(desc);
    return steps ? (double)depth / steps : xr_float_of(depth);
}

uint32_t xr_stored_depth(const xrast_target_desc *desc, float number)
{
    const uint32_t steps = depth_steps(desc);
    const float clamped = xr_clamp(number, 0, 1);
    return steps ? (uint32_t)rintf(clamped * (float)steps) : xr_bits_of(clamped);
}

/* In these two, `volatile` keeps the compiler from moving the arithmetic past a change of mode. */

double xrast_depth_to_number(const xrast_target_desc *desc, uint32_t depth)
{
    const xr_float_mode callers = xr_float_mode_enter();
    const volatile uint32_t given = depth;
    const volatile double number = xr_depth_number(desc, given);
    xr_float_mode_leave(&callers);
    return number;
}

uint32_t xrast_depth_from_number(const xrast_target_desc *desc, float number)
{
    const xr_float_mode callers = xr_float_mode_enter();
    const volatile float given = number;
    const volatile uint32_t depth = xr_stored_depth(desc, given);
    xr_float_mode_leave(&callers);
    return depth;
}

/* Floats are farther apart the larger they are, so their unit grows with the triangle's depth. The mask keeps
 * just the exponent of that depth. */
float xr_offset_unit(xrast_depth_format format, float largest_depth)
{
    const xr_depth_layout *layout = &xr_depth_layouts[format];
    const float leading_bit = xr_float_of(xr_bits_of(largest_depth) & 0x7F800000U);
    return layout->steps ? layout->offset_unit : xr_max(leading_bit * layout->offset_unit, 0x1p-124F);
}

xrast_sample_offset xrast_sample_position(uint32_t samples, uint32_t sample)
{
    return pattern_of(samples)->positions[sample % XRAST_MAX_SAMPLES];
}

uint32_t xrast_shown_sample(uint32_t samples)
{
    return pattern_of(samples)->shown;
}

/* About round(alpha * levels). On a target of bytes, it is taken from the byte that would be stored. */
uint32_t xr_alpha_level(const xrast_target_desc *format, float alpha)
{
    const uint32_t levels = 4 * format->samples;
    const uint32_t byte =
        format->color == XRAST_COLOR_SRGB8_A8 ? xr_srgb_encode_alpha(alpha) : xr_float_to_byte(alpha);
    return format->color == XRAST_COLOR_RGBA16F ? (uint32_t)(xr_clamp(alpha, 0, 1) * (float)levels + 0.5F)
                                                : (byte * levels + 128) >> 8;
}

uint32_t xr_alpha_threshold(uint32_t samples, uint32_t sample, int32_t x, int32_t y)
{
    return pattern_of(samples)->thresholds[(y & 1) * 2 + (x & 1)][sample];
}
