/* The files of a golden: its pictures, the small text files beside them, and the settings of
 * xrast-golden.json. `root` is the folder that the user named, and `name` a golden's path within it. */
#ifndef XR_TOOLS_GOLDEN_FILES_H
#define XR_TOOLS_GOLDEN_FILES_H

#include "base/file.h"
#include "tools/output/dump.h"

#define XR_SETTINGS_FILE "xrast-golden.json"
#define XR_RECORD_FILE "frame.txt"
#define XR_CHECKSUM_FILE "checksums.txt"
#define XR_FORMAT_FILE "format.txt"
#define XR_VERSION_FILE "arithmetic-version.txt"
#define XR_OWNER_FILE "input-folder.txt" /* The way from the golden to the folder that holds its input. */

/* The text of a file that xrast wrote, without a byte-order mark or the carriage returns that git may have
 * added. NULL if it is missing or unreadable, or is a link to some other file, whose bytes must not be shown.
 */
char *xr_stored_text(xr_task *task, const char *folder, const char *file);

/* The first line of the same. */
const char *xr_stored_line(xr_task *task, const char *folder, const char *file);

typedef struct xr_limit {
    xr_plane plane;
    uint32_t tolerance;
    size_t max_pixels;
} xr_limit;

typedef struct xr_golden_settings {
    const char *drawn_by;     /* Not NULL if something other than xrast drew them. */
    int32_t width, height;    /* 0 for the scene's own. */
    XR_LIST(xr_limit) limits; /* All must hold. A plane that has none is exact. */
    const char *limits_file;  /* The path of the file that gave them. */
} xr_golden_settings;

/* Each key comes from the nearest file that has it, from the golden's folder up to the root and no further.
 * The folders need not exist. */
xr_golden_settings xr_golden_settings_read(xr_task *task, const char *root, const char *name);

/* One buffer of a frame beside its golden's picture. The golden has no pixels if it is missing. */
typedef struct xr_plane_change {
    xr_plane plane;
    xrast_target_desc format;
    xr_image golden, actual;
    xr_file_bytes golden_file;

    /* These are zero unless the two could be compared. */
    xr_image diff;
    uint8_t *mask; /* Not 0 for each pixel that differs. */
    xrast_difference difference;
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
