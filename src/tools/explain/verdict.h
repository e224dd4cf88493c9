/* Why a sample looks as it does: a digest of its history, and the sentence that it makes. A verdict holds no
 * depth or colour, so most of a picture's pixels share a few. */
#ifndef XR_TOOLS_EXPLAIN_VERDICT_H
#define XR_TOOLS_EXPLAIN_VERDICT_H

#include "tools/replay/trace.h"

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
