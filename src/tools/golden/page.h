/* The page of failures, and the account of one failure that it is made from. */
#ifndef XR_TOOLS_GOLDEN_PAGE_H
#define XR_TOOLS_GOLDEN_PAGE_H

#include <xrast/golden.h>

#include "base/json.h"
#include "base/text.h"
#include "tools/golden/views.h"

#define XR_PAGE_FILE "failures.html"

/* A file of the test's in the folder of failures: "TEST/ROLE-BUFFER.png", or "TEST/view-ROLE-BUFFER.png" for
 * one that is painted for the page. The roles are "golden", "actual" and "diff". */
const char *xr_failure_picture(xr_task *task, const char *test, bool painted, const char *role,
                               const char *buffer);

/* The account, as JSON. */
xr_text xr_page_account(xr_task *task, const xrast_test_result *result, const xr_comparison_view *views,
                        size_t count);

xr_text xr_page_begin(xr_task *task, const char *const *tests, size_t count);

/* An account may have been left by anybody, so all that it holds is data and is never taken as markup. */
void xr_page_add(xr_task *task, xr_text *page, const char *test, const xr_json *account);

#endif
