/* What xrast_explain gathers: explain.c fills it in, reads.c follows its fragments into the textures that
 * they read, and text.c and json.c put it into words. */
#ifndef XR_TOOLS_EXPLAIN_EXPLAIN_H
#define XR_TOOLS_EXPLAIN_EXPLAIN_H

#include "tools/replay/trace.h"

typedef struct xr_history_entry {
    xrast_history_event event;
    const char *heading; /* Of its step, such as `draw 1 "wall", pass 0, camera 0`. */
    /* For sorting the events of all the samples, while they are gathered: by command, and then by where the
     * trace keeps their details, which is in the order that they happened. */
    const xr_action *by;
    const void *details;
} xr_history_entry;

/* What a sample holds at the end. */
typedef struct xr_final_sample {
    xrast_pixel value;
    double distance;
} xr_final_sample;

struct xrast_history {
    xr_arena *arena;
    int32_t x, y;
    xrast_target_desc format;
    bool has_cameras; /* Otherwise a distance is only the depth, from 0 (near) to 1 (far). */
    XR_LIST(xr_history_entry) entries;
    XR_LIST(xrast_history_read) reads;
    xr_final_sample samples[XRAST_MAX_SAMPLES];
    xrast_pixel final;
    const char *color_clause,
        *depth_clause; /* What the pixel holds, for the sentence of a history that read it. */
    const char *summary, *text;
};

/* The whole history for people, from all its other fields. */
const char *xr_history_write_text(xr_task *task, const xrast_history *history);

/* reads.c */

/* A texel of a texture that the frame itself drew. */
typedef struct xr_texel_read {
    const xr_command *copy; /* It took the texture from its view. */
    int32_t x, y;           /* The texel, as a pixel of that view's target. */
} xr_texel_read;

typedef struct xr_texel_reads {
    xr_texel_read items[4];
    size_t count;
} xr_texel_reads;

/* The first read of each such texture by the shader of the draw's fragment. */
xr_texel_reads xr_find_reads(xr_replay *replay, const xr_action *draw, const xrast_fragment_event *fragment);

/* If the main light is shadowed at the draw's fragment, a clause such as `lies in the shadow of "wall" (draw
 * 2)`, and the texel where the shadow map holds the caster. Otherwise NULL. */
const char *xr_find_shadow(xr_replay *replay, const xr_action *draw, const xrast_history_event *event,
                           xr_texel_read *texel);

/* verdict.c: why a sample looks as it does. A verdict is a digest of its history. It holds no depth or
 * colour, so most of a picture's pixels share a few, and the report words each only once. */

/* It has no padding, so its bytes can be a key. */
typedef struct xr_verdict {
    const xr_action *effect; /* The last full-screen effect; the rest is what lies under it. */
    const xr_action *base;   /* The last command that replaced the colour outright. */
    const xr_action *top;    /* The last that coloured it, which may be the base. */
    const xr_action *top_rival, *top_marker; /* Whose depth or colour it met, and whose stencil value. */
    const xr_action *loser, *loser_rival;    /* The most telling draw that left no colour; what stopped it. */
    uint16_t blends;                         /* since the base */
    uint8_t top_reason, top_stencil, loser_reason, loser_stencil;
    bool several_blenders, loser_in_front;
} xr_verdict;

xr_verdict xr_verdict_of(const xr_history *history);

/* From a verdict for each of the pixel's samples. It starts "The pixel shows", and has no full stop. */
const char *xr_verdict_sentence(xr_task *task, const xr_frame *frame, const xr_verdict *samples,
                                uint32_t count);

/* Only what the sample shows, such as `"glass" (draw 2) blended over "wall" (draw 1)`. */
const char *xr_verdict_subject(xr_task *task, const xr_frame *frame, const xr_verdict *verdict);

#endif
