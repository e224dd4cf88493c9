/* Compares a frame's record with its golden's, and ranks the differences by how they bear on the changed
 * pixels. */
#ifndef XR_TOOLS_GOLDEN_CAUSES_H
#define XR_TOOLS_GOLDEN_CAUSES_H

#include <xrast/golden.h>

#include "tools/golden/record.h"
#include "tools/replay/replay.h"

typedef struct xr_evidence {
    xr_task *task;
    const xr_frame *frame;
    xr_record was, is;
    const uint8_t *changed; /* A byte for each pixel; NULL if the pictures could not be compared. */
    size_t changed_count;
    xr_outcomes outcomes; /* at the changed pixels */

    /* From xr_evidence_prepare. */
    const xr_record_entry **partners; /* For each entry that is, the one that it was; or NULL. */
    bool *taken;                      /* For each entry that was, whether it is some entry's partner. */
    double *carried; /* For each entry of the frame that is a parent, the weight of its descendants. */
    double lit, timed, through_textures; /* The changed pixels written by draws that read each of these. */
    size_t last_reader;                  /* The last such draw that samples what others drew. */
    const uint32_t *sums; /* A summed-area table of the changed pixels, once it has been needed. */
} xr_evidence;

/* evidence.c. A weight counts the changed pixels that a difference could account for. Below 1, it may bear on
 * them but is not seen to. */

void xr_evidence_prepare(xr_evidence *state);

/* A change to a fact of that reach, between two entries that are paired. */
double xr_weigh_change(xr_evidence *state, const xr_record_entry *was, const xr_record_entry *is,
                       xr_reach reach);

/* A draw of either record that the other lacks. */
double xr_weigh_unpaired(xr_evidence *state, const xr_record_entry *draw);

/* The changed pixels at which a draw of the frame was tested, and so where its place in the order may matter.
 */
double xr_weigh_order(const xr_evidence *state, const xr_command *draw);

/* causes.c */

typedef XR_LIST(xrast_test_cause) xr_causes;

/* The likeliest first. They borrow from the records. */
xr_causes xr_find_causes(xr_evidence *evidence);

#endif
