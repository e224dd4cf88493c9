/* Tries a finding's fixes on a copy of the frame. A fix is offered only if the finding goes, no new one
 * appears, and the pixels outside the finding stay as they were. */
#ifndef XR_TOOLS_CHECK_FIXES_H
#define XR_TOOLS_CHECK_FIXES_H

#include <xrast/findings.h>

#include "tools/check/checker.h"

/* Fills in the finding's fix from the first candidate that passes, in the memory of `keeper`. */
void xr_try_fixes(xr_task *keeper, xr_checker *checker, const xr_tally *tally, xrast_finding *finding);

#endif
