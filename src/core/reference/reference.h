/* The reference back end: a primitive at a time, a quad at a time, as a textbook has it. Read it in this
 * order:
 *
 *     draw.c           the whole pipeline, from vertices to fragments
 *     ../clip.c        clipping, the perspective divide and the viewport
 *     triangle.c       which samples a triangle covers, and its depth and varyings there
 *     fragment.c       what happens to one fragment, and clears
 *     depth_stencil.c  the two tests
 *     blend.c          how a colour joins the one that is stored
 *
 * lines.c adds lines and points, shader.c runs the shaders, and ../samples.c resolves samples into a pixel.
 *
 * - A primitive is a triangle, a line or a point. A fragment is what one primitive brings to one pixel.
 * - A varying is a number that the vertex shader gives and the fragment shader gets, interpolated.
 * - A sample is a point of a pixel with its own colour, depth and stencil. Usually there is just one.
 * - A quad is 2x2 pixels, which are shaded together. Each of the four is a lane.
 * - The observer is told of all that happens, for the tools. A first reading can pass over it. */
#ifndef XR_CORE_REFERENCE_REFERENCE_H
#define XR_CORE_REFERENCE_REFERENCE_H

#include <xrast/observer.h>

#include "core/clip.h"

/* An observer of all zeros watches nothing. */
void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer);
bool xr_reference_draw(xrast_target *target, const xr_draw *draw, const xrast_observer *observer,
                       xrast_diagnostics *diagnostics);

/* The rest is what those files share. The wide path borrows some of it, for lines and for observers. */

/* A place on the screen, in subpixels (256ths of a pixel) unless it says otherwise. */
typedef struct xr_point {
    int32_t x, y;
} xr_point;

/* An edge function: a * x + b * y + c, in subpixels. It is 0 on the edge, and positive on the inner side. */
typedef struct xr_edge {
    int64_t a, b, c;
} xr_edge;

/* A triangle, line or point on the screen. Corners that a line or a point lacks repeat the first. Each vertex
 * has a function that is `area` there and 0 at the others, so function / area is the vertex's share of a
 * point on the screen. */
typedef struct xr_primitive {
    uint32_t corner_count;
    xr_window_vertex vertices[3];
    xr_edge edges[3];
    int64_t area; /* 0 if there is nothing to draw. */
    bool clockwise;
    xr_pixel_box bounds;
    bool (*covers)(const struct xr_primitive *primitive, xr_point point);
} xr_primitive;

/* Where a sample of the pixel (x, y) is. */
static inline xr_point xr_sample_point(int32_t x, int32_t y, xrast_sample_offset offset)
{
    return (xr_point){(16 * x + offset.x) * (XR_SUBPIXELS / 16), (16 * y + offset.y) * (XR_SUBPIXELS / 16)};
}

#define XR_PIXEL_CENTRE ((xrast_sample_offset){8, 8})

/* triangle.c. All but the first serve lines and points too. */

xr_primitive xr_triangle_set_up(xr_window_vertex first, xr_window_vertex second, xr_window_vertex third);

/* Whether a point is on the side where the function is positive, or on a top or left edge. */
bool xr_is_inside(const xr_edge *edge, xr_point point);

/* A bit for each of the pixel's samples that the primitive covers. */
uint32_t xr_covered_samples(const xr_primitive *primitive, uint32_t samples, int32_t x, int32_t y);

/* A value that is linear on the screen is called a plane: it is at_block + per_column * i + per_row * j at
 * the pixel (i, j) of a block. Planes start afresh in each square block of this side. */
enum { XR_BLOCK_SIDE = 64 };

typedef struct xr_depth_plane {
    double at_block, per_column, per_row;
} xr_depth_plane;

typedef struct xr_weight_plane {
    float at_block, per_column, per_row;
} xr_weight_plane;

/* The planes of the weights: those of the second and third vertices, and the sum of all three. The first
 * vertex has what is left. */
enum { XR_SECOND_PLANE, XR_THIRD_PLANE, XR_TOTAL_PLANE };

/* For the block that holds the pixel (x, y). Depth includes the state's offset. */
xr_depth_plane xr_find_depth_plane(const xr_primitive *primitive, const xr_draw *draw, int32_t x, int32_t y);
void xr_find_weight_planes(const xr_primitive *primitive, int32_t x, int32_t y, xr_weight_plane planes[3]);

/* How much of the second and third vertices' varyings a place gets, and 1 / the total of the three planes. */
typedef struct xr_barycentrics {
    float second, third, inverse_total;
} xr_barycentrics;

float xr_depth_at(const xr_depth_plane *plane, const xr_window *window, int32_t x, int32_t y,
                  xrast_sample_offset offset);
xr_barycentrics xr_barycentrics_at(const xr_weight_plane planes[3], int32_t x, int32_t y,
                                   xrast_sample_offset offset);

/* Where a centroid varying is taken, for a pixel with these of its samples covered. */
xrast_sample_offset xr_centroid(uint32_t samples, uint32_t coverage);

/* Sets the corners of an event. */
void xr_describe_primitive(const xr_primitive *primitive, xrast_triangle_event *event);

/* lines.c */

xr_primitive xr_line_set_up(xr_window_vertex start, xr_window_vertex end, uint32_t samples);
xr_primitive xr_point_set_up(xr_window_vertex vertex);

/* A few rows, less the columns that a line cannot reach in them. */
xr_pixel_box xr_narrow_rows(const xr_primitive *primitive, xr_pixel_box rows);

/* fragment.c */

/* What the fragment shader gave. */
typedef struct xr_shaded {
    float color[4];
    float depth;       /* if the program writes it */
    uint32_t coverage; /* likewise */
    bool discarded;
} xr_shaded;

/* A fragment, and where it is to go. */
typedef struct xr_covered_pixel {
    xrast_target *target;
    const xr_draw *draw;
    const xrast_observer *observer;
    xrast_draw_stats *stats;                       /* or NULL */
    xr_shaded (*shade)(void *shader, size_t lane); /* Called only if its result is needed. */
    void *shader;
    const xrast_triangle_event *primitive;
    xr_depth_plane depth;
    xr_point at; /* in pixels */
    size_t lane;
    uint32_t coverage; /* A bit for each sample that the primitive covers. */
    bool is_watched;   /* by the observer */
} xr_covered_pixel;

void xr_draw_fragment(const xr_covered_pixel *pixel);

/* Whether a pixel is within the observer's area and its mask. */
static inline bool xr_is_watched(const xrast_observer *observer, const xrast_target *target, int32_t x,
                                 int32_t y)
{
    const xrast_rect area = observer->area;
    return x >= area.x && (int64_t)x - area.x < area.width && y >= area.y &&
           (int64_t)y - area.y < area.height &&
           (!observer->mask || observer->mask[(size_t)y * (size_t)target->desc.width + (size_t)x]);
}

/* depth_stencil.c: the stencil test, the depth test, and what they write. Sets the outcome. */
void xr_test_sample(const xr_draw *draw, xrast_fragment_event *sample);

/* blend.c: blends shader_color into the sample. */
void xr_blend_sample(const xr_draw *draw, xrast_fragment_event *sample);

/* shader.c: the interpreter, which runs a stage on the four lanes of one quad, or on four vertices. */

typedef struct xr_quad {
    uint32_t lanes[4]; /* Top left, top right, bottom left, bottom right. */
    bool is_uniform;   /* It is the same for every vertex and pixel of the draw. */
} xr_quad;

typedef struct xr_shader_stage {
    const xr_draw *draw;
    const xr_stage *stage;
    const struct xr_shader_stage *vertex; /* For the fragment stage, the stage before it. */
    xr_quad inputs[XR_MAX_INPUTS];        /* The caller sets their lanes before each run. */
    xr_quad *values;                      /* The result of each instruction. */
    uint32_t call[XR_CALL_WORDS][4];      /* The arguments, and then the results, of a C function. */
} xr_shader_stage;

/* With no `vertex`, makes the vertex stage, and sets those of its inputs that are constant. */
xr_shader_stage *xr_shader_create(xr_task *task, const xr_draw *draw, uint32_t instance,
                                  const xr_shader_stage *vertex);

/* The vertex stage must have run before the fragment stage first does. */
void xr_shader_run(xr_shader_stage *shader);

static inline uint32_t xr_shader_output(const xr_shader_stage *shader, uint32_t output, size_t lane)
{
    return shader->values[shader->stage->outputs[output]].lanes[lane];
}

static inline float xr_shader_number(const xr_shader_stage *shader, uint32_t output, size_t lane)
{
    return xr_float_of(xr_shader_output(shader, output, lane));
}

#endif
