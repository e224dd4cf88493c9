/* Why a pixel looks as it does: a digest of its events, and the sentence that it makes. It holds no depth or
 * colour, so most of a picture's pixels share a few verdicts. */
#ifndef XR_TOOLS_EXPLAIN_VERDICT_H
#define XR_TOOLS_EXPLAIN_VERDICT_H

#include "tools/replay/replay.h"

/* All zeros is a pixel that nothing has reached. It has no padding, so its bytes can be a key. */
typedef struct xr_verdict {
    const xr_step *base;                   /* The last step that replaced the colour outright. */
    const xr_step *top;                    /* The last that coloured it, which may be the base. */
    const xr_step *top_rival, *top_marker; /* Whose depth or colour it met, and whose stencil value. */
    const xr_step *loser, *loser_rival; /* The most telling draw that left no colour, and what stopped it. */
    uint16_t blends;                    /* since the base */
    uint8_t top_reason, top_stencil, loser_reason, loser_stencil;
    bool several_blenders, loser_in_front;
} xr_verdict;

/* Call these from a listener. */
void xr_verdict_add_clear(xr_verdict *verdict, const xr_replay *replay);
void xr_verdict_add_fragment(xr_verdict *verdict, const xr_replay *replay,
                             const xrast_fragment_event *fragment);

/* Whether a written fragment left nothing of the colour that was there. */
bool xr_fragment_replaces_color(const xrast_blend_state *blend, const xrast_fragment_event *fragment);

const char *xr_verdict_sentence(xr_task *task, const xr_verdict *verdict);

#endif
