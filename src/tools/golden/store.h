/* The folder of goldens on the disk: the small text files beside each golden's pictures, and the settings of
 * xrast-golden.json. `root` is the folder that the user named, and `name` a golden's path within it. */
#ifndef XR_TOOLS_GOLDEN_STORE_H
#define XR_TOOLS_GOLDEN_STORE_H

#include "base/file.h"
#include "tools/output/dump.h"

#define XR_SETTINGS_FILE "xrast-golden.json"
#define XR_RECORD_FILE "frame.txt"
#define XR_CHECKSUM_FILE "checksums.txt"
#define XR_FORMAT_FILE "format.txt"
#define XR_VERSION_FILE "arithmetic-version.txt"
#define XR_OWNER_FILE "input-folder.txt" /* The way from the golden to the folder that holds its input. */

/* Unlike xr_path_join, this takes the name as the file system gave it, backslashes included. */
const char *xr_path_in(xr_task *task, const char *folder, const char *name);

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

#endif
