/* Sets one buffer of a frame beside its golden's picture. Decoding the picture takes longer than drawing most
 * frames, so a golden keeps a checksum of each file together with the buffer that it was found to hold. */
#ifndef XR_TOOLS_GOLDEN_PICTURES_H
#define XR_TOOLS_GOLDEN_PICTURES_H

#include "tools/output/dump.h"

/* The golden has no pixels if it is missing, and the diff has none unless the two could be compared. */
typedef struct xr_plane_change {
    xr_plane plane;
    xrast_target_desc format;
    xr_image golden, actual, diff;
    xr_file_bytes golden_file;
    const uint8_t *mask; /* With the diff: not 0 for each pixel that differs, */
    xrast_rect bounds;   /* and the rectangle around those. */
    bool other_depth;    /* It is depth, and only one of the two pictures holds floats. */
} xr_plane_change;

/* The plane's line of a file of checksums. It covers every byte of the picture's file and of the buffer, so a
 * change to either gives another line. */
const char *xr_checksum_line(xr_task *task, const xrast_target *target, xr_plane plane, xr_file_bytes file);

/* Reads the picture in the golden's folder. If `checksums`, which may be NULL, has the line for that file and
 * this buffer, the two are equal and the result has no pixels. */
xr_plane_change xr_read_plane(xr_task *task, const xrast_target *target, xr_plane plane, const char *folder,
                              const char *checksums);

bool xr_is_same_size(const xr_plane_change *change);

/* In every bit. */
bool xr_is_unchanged(const xr_plane_change *change);

#endif
