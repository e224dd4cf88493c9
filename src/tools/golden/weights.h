/* How far a difference between two records bears on the changed pixels. A weight counts the pixels that it
 * could account for. Below 1, it may bear on them but is not seen to. */
#ifndef XR_TOOLS_GOLDEN_WEIGHTS_H
#define XR_TOOLS_GOLDEN_WEIGHTS_H

#include "tools/golden/pairing.h"
#include "tools/replay/outcomes.h"

typedef struct xr_evidence {
    const xr_frame *frame;
    xr_record was, is;
    const uint8_t *changed; /* A byte for each pixel; NULL if the pictures could not be compared. */
    size_t changed_count;
    xr_outcomes outcomes; /* at the changed pixels */
} xr_evidence;

typedef struct xr_weights xr_weights;

xr_weights *xr_weights_create(xr_task *task, const xr_evidence *evidence, const xr_pairs *pairs);

/* A change to a fact of that reach, between two entries that are paired. */
double xr_weigh_change(xr_weights *state, const xr_record_entry *was, const xr_record_entry *is,
                       xr_reach reach);

/* A draw of either record that the other lacks. */
double xr_weigh_unpaired(xr_weights *state, const xr_record_entry *draw);

/* The changed pixels at which a draw of the frame was tested, and so where its place in the order may matter.
 */
double xr_weigh_order(const xr_weights *state, const xr_command *draw);

#endif
