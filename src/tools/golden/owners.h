/* Which input each golden belongs to. A golden's name is its input's path from the top of the suite, but a
 * run may start at any folder, so each golden also records where its input is. For those that do not, the top
 * of the suite is worked out from the inputs that exist. */
#ifndef XR_TOOLS_GOLDEN_OWNERS_H
#define XR_TOOLS_GOLDEN_OWNERS_H

#include "base/map.h"

#define XR_SCENE_EXTENSION ".json"
#define XR_UNITY_EXTENSION ".unity"

typedef struct xr_golden {
    const char *name;
    const char *owner; /* As xr_locate_input gives it. NULL if none is recorded, or that file is gone. */
    bool claimed;      /* The search has found an input for it, whether or not that is tested. */
} xr_golden;

typedef struct xr_goldens {
    const char *root; /* NULL if the run has no goldens. */
    XR_LIST(xr_golden *) list;
    xr_map by_id;      /* of the golden's folder, since some file systems ignore letter case */
    xr_map by_owner;   /* to a list of them */
    xr_map last_names; /* in lower case */
    const char *place; /* The path from the top of the suite to the folder that is searched. */
    bool placed;       /* Some golden has an input in that suite, so any run will find the same top. */
} xr_goldens;

/* Lists the goldens, and places `folder` among them. Fails if two places fit equally well. */
xr_goldens xr_goldens_read(xr_task *task, const char *root, const char *folder);

/* The one with that name, or NULL. */
xr_golden *xr_golden_named(xr_task *task, const xr_goldens *goldens, const char *name);

/* One that records this input as its own, or NULL. */
xr_golden *xr_golden_of(xr_task *task, const xr_goldens *goldens, const char *path);

/* One spelling for all the paths to an input. A link to a file is an input of its own, since the paths in it
 * count from where the link is. */
const char *xr_locate_input(xr_task *task, const char *path);

/* A JSON scene loses its extension; any other input keeps it. */
const char *xr_golden_name(xr_task *task, const char *relative);

/* The input that the golden in this folder records, located; or NULL, also if it is gone. */
const char *xr_recorded_owner(xr_task *task, const char *golden_folder);

/* What the golden in this folder must record for the input to be its owner. */
const char *xr_owner_line(xr_task *task, const char *golden_folder, const char *input);

/* A located path as the user would type it in the working folder. */
const char *xr_path_from_here(xr_task *task, const char *located);

#endif
