/* Which draws reach some of a picture's pixels, and what becomes of them there. */
#ifndef XR_TOOLS_REPLAY_OUTCOMES_H
#define XR_TOOLS_REPLAY_OUTCOMES_H

#include <xrast/observer.h>

#include "unity/pipeline/frame.h"

enum { XR_OUTCOME_COUNT = XRAST_OUTCOME_CULLED + 1 };

/* From the one that gets least far: culled, discarded, stencil-fail, depth-fail, written. */
extern const xrast_outcome xr_outcomes_by_progress[XR_OUTCOME_COUNT];

typedef struct xr_outcomes {
    size_t examined; /* The pixels that were looked at: all that were asked for, or an even sample of many. */
    size_t unreached; /* Those of them that no draw reaches. */
    /* For each draw by its number - 1, the pixels where each xrast_outcome is the furthest that it got. */
    size_t (*pixels)[XR_OUTCOME_COUNT];
} xr_outcomes;

/* `mask` has a byte for each pixel, which is not 0 for those to look at; NULL takes them all. The context,
 * which may be NULL, only says which back end and how many threads to use. */
xr_outcomes xr_count_outcomes(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                              const xrast_context *context, const uint8_t *mask);

/* Some of a picture's pixels. */
typedef struct xr_selection {
    const uint8_t *mask;
    xrast_rect bounds;
    size_t count;
} xr_selection;

/* As many pixels as can be traced without a wait. */
enum { XR_MOST_SELECTED = 1 << 16 };

/* Those of the mask, or an even sample of about `most` of them if there are more. */
xr_selection xr_select_pixels(xr_task *task, const uint8_t *mask, int32_t width, int32_t height, size_t most);

#endif
