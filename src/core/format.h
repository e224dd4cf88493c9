/* What each colour format, depth format and sample count needs, in one table each. */
#ifndef XR_CORE_FORMAT_H
#define XR_CORE_FORMAT_H

#include <xrast/target.h>

typedef struct xr_color_layout {
    const char *name;
    uint32_t words; /* of 32 bits, for each sample */
} xr_color_layout;

typedef struct xr_depth_layout {
    const char *name;
    uint32_t steps;    /* from 0 to 1; 0 if it is a float */
    uint32_t words;    /* for depth and stencil together */
    float offset_unit; /* for a float, in proportion to its leading bit */
    bool has_stencil;
} xr_depth_layout;

extern const xr_color_layout xr_color_layouts[];
extern const xr_depth_layout xr_depth_layouts[];

/* What one of `offset_units` adds to a triangle whose largest depth is given. */
float xr_offset_unit(xrast_depth_format format, float largest_depth);

/* Alpha to coverage turns alpha into a level from 0 to 4 for each sample. A sample is kept from its threshold
 * up, and those differ across each quad of pixels, which dithers the result. */
uint32_t xr_alpha_level(const xrast_target_desc *format, float alpha);
uint32_t xr_alpha_threshold(uint32_t samples, uint32_t sample, int32_t x, int32_t y);

#endif
