/* Memory for a whole picture. */
#ifndef XR_IMAGE_LARGE_H
#define XR_IMAGE_LARGE_H

#include "base/task.h"

/* As xr_alloc, but not zeroed, and in huge pages where the system offers them: in small ones, the page faults
 * would take longer than filtering the rows does. */
uint8_t *xr_alloc_large(xr_task *task, size_t size);

#endif
