/* Compares a frame's record with its golden's, and ranks the differences by how they bear on the changed
 * pixels. */
#ifndef XR_TOOLS_GOLDEN_CAUSES_H
#define XR_TOOLS_GOLDEN_CAUSES_H

#include <xrast/golden.h>

#include "tools/golden/weights.h"

typedef XR_LIST(xrast_test_cause) xr_causes;

/* The likeliest first. They borrow from the records. */
xr_causes xr_find_causes(xr_task *task, const xr_evidence *evidence);

#endif
