/* What the playground's controls need to know about a scene: its cameras, its objects and its passes, each
 * with the place in the user's files that an edit must change. */
#ifndef XR_WEB_OUTLINE_H
#define XR_WEB_OUTLINE_H

#include "base/json_writer.h"
#include "unity/pipeline/frame.h"

/* A place is an object of "file" and "offset" in bytes, or null for nowhere. */
void xr_put_outline(xr_json_writer *json, const char *key, const xr_frame *frame);

#endif
