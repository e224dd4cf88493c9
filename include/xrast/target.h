/* A render target: colour, depth and stencil for each sample of each pixel. Read or write one only while no
 * context has unfinished commands for it. */
#ifndef XRAST_TARGET_H
#define XRAST_TARGET_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

/* Depth at the far plane of a default target; the near plane is 0. */
#define XRAST_DEPTH_MAX 0xFFFFFFU

#define XRAST_MAX_SAMPLES 8

/* The most memory that the buffers of one target may take. */
#define XRAST_MAX_TARGET_BYTES (UINT64_C(4) << 30)

typedef enum xrast_color_format {
    XRAST_COLOR_RGBA8,
    XRAST_COLOR_SRGB8_A8, /* Colours are linear, and are stored as sRGB bytes. */
    XRAST_COLOR_RGBA16F,  /* Half floats, which are not clamped. */
    XRAST_COLOR_NONE,     /* A depth-only target. Its colour reads as zeros. */
} xrast_color_format;

typedef enum xrast_depth_format {
    XRAST_DEPTH_24_STENCIL_8,
    XRAST_DEPTH_FLOAT_STENCIL_8,
    XRAST_DEPTH_16, /* There is no stencil: its test always passes, and it reads as 0. */
} xrast_depth_format;

/* A field that is left zero takes its default, apart from the size. */
typedef struct xrast_target_desc {
    int32_t width, height; /* From 1 to XRAST_MAX_SIDE. */
    xrast_color_format color;
    xrast_depth_format depth;
    /* Direct3D's convention in Unity: clip z runs from w (near) to 0 (far), and the far plane is stored as 0.
     * States, clears and depth ranges keep their meaning, so XRAST_COMPARE_LESS still passes what is nearer.
     */
    bool reversed_z;
    uint32_t samples; /* 1, 2, 4 or 8 */
    bool shows_srgb;  /* For XRAST_COLOR_RGBA16F: the halves are linear light, so the picture's bytes encode
                         them. */
} xrast_target_desc;

typedef enum xrast_buffer {
    XRAST_BUFFER_COLOR = 1,
    XRAST_BUFFER_DEPTH = 2,
    XRAST_BUFFER_STENCIL = 4,
    XRAST_BUFFER_ALL = 7,
} xrast_buffer;

/* What the buffers hold for one pixel or one sample. */
typedef struct xrast_pixel {
    uint8_t color[4]; /* R, G, B, A. On a half-float target, `half` as bytes. */
    uint32_t depth;   /* As it is stored: a count of steps, or the bits of a float. */
    uint8_t stencil;
    uint16_t half[4]; /* The bits of a half-float target's colour; otherwise zeros. */
} xrast_pixel;

typedef struct xrast_target xrast_target;

/* RGBA8, 24-bit depth with stencil, and one sample, of size 0 x 0. */
XRAST_API xrast_target_desc xrast_target_desc_default(void);

/* A target starts as transparent black, far, and stencil 0. The second call takes the default formats. */
XRAST_API xrast_target *xrast_target_create_from(const xrast_target_desc *desc,
                                                 xrast_diagnostics *diagnostics);
XRAST_API xrast_target *xrast_target_create(int32_t width, int32_t height, xrast_diagnostics *diagnostics);

/* Another target with the same description and contents. */
XRAST_API xrast_target *xrast_target_clone(const xrast_target *target, xrast_diagnostics *diagnostics);

/* Drops any commands that still wait for it. */
XRAST_API void xrast_target_destroy(xrast_target *target);

XRAST_API xrast_target_desc xrast_target_describe(const xrast_target *target);
XRAST_API int32_t xrast_target_width(const xrast_target *target);
XRAST_API int32_t xrast_target_height(const xrast_target *target);

/* Whether a context holds commands for it that have not run, so that its pixels wait for xrast_finish. */
XRAST_API bool xrast_target_is_unfinished(const xrast_target *target);

/* The picture: width * height pixels of R, G, B, A, with no gap between rows. Samples have been resolved into
 * it, and halves turned into bytes. NULL for a depth-only target. */
XRAST_API const uint8_t *xrast_target_color(const xrast_target *target);

/* Writes that picture as a screen shows it, with no alpha. xrast_png_write has more choices. */
XRAST_API bool xrast_target_write_png(const xrast_target *target, const char *path,
                                      xrast_diagnostics *diagnostics);

/* Whole buffers of width * height pixels, in row order. They read as xrast_target_pixel does, and write to
 * every sample. xrast_target_read_half gives four halves for each pixel. */
XRAST_API void xrast_target_read_half(const xrast_target *target, uint16_t *rgba);
XRAST_API void xrast_target_read_depth(const xrast_target *target, uint32_t *depth);
XRAST_API void xrast_target_read_stencil(const xrast_target *target, uint8_t *stencil);
XRAST_API void xrast_target_write_color(xrast_target *target, const uint8_t *rgba);
XRAST_API void xrast_target_write_depth(xrast_target *target, const uint32_t *depth);
XRAST_API void xrast_target_write_stencil(xrast_target *target, const uint8_t *stencil);

/* One pixel: its resolved colour, and the depth and stencil of the sample that xrast_shown_sample names.
 * Setting it sets every sample, and a half-float target takes `half` instead of `color`. Outside the target,
 * reading gives zeros and writing does nothing. */
XRAST_API xrast_pixel xrast_target_pixel(const xrast_target *target, int32_t x, int32_t y);
XRAST_API void xrast_target_set_pixel(xrast_target *target, int32_t x, int32_t y, xrast_pixel pixel);

/* The same for one sample, numbered from 0. */
XRAST_API xrast_pixel xrast_target_sample(const xrast_target *target, int32_t x, int32_t y, uint32_t sample);
XRAST_API void xrast_target_set_sample(xrast_target *target, int32_t x, int32_t y, uint32_t sample,
                                       xrast_pixel value);

/* In sixteenths of a pixel from its top left, so the centre is (8, 8). */
typedef struct xrast_sample_offset {
    int32_t x, y;
} xrast_sample_offset;

/* Where one of a pixel's `samples` lies, and which of them is nearest the top left. */
XRAST_API xrast_sample_offset xrast_sample_position(uint32_t samples, uint32_t sample);
XRAST_API uint32_t xrast_shown_sample(uint32_t samples);

/* Whether the stored depth `a` is nearer the eye than `b`. */
XRAST_API bool xrast_depth_is_nearer(const xrast_target_desc *desc, uint32_t a, uint32_t b);

/* The stored depth of the far plane. */
XRAST_API uint32_t xrast_depth_far(const xrast_target_desc *desc);

/* Between a stored depth and the number from 0 to 1 that shaders see, which is 1 at the near plane under
 * reversed Z. */
XRAST_API double xrast_depth_to_number(const xrast_target_desc *desc, uint32_t depth);
XRAST_API uint32_t xrast_depth_from_number(const xrast_target_desc *desc, float number);

XRAST_API float xrast_half_to_float(uint16_t half);

/* "rgba8", "srgb8-a8", "rgba16f" or "none"; "d24s8", "d32fs8" or "d16". NULL for a value out of range. */
XRAST_API const char *xrast_color_format_name(xrast_color_format format);
XRAST_API const char *xrast_depth_format_name(xrast_depth_format format);

XRAST_END_DECLS

#endif
