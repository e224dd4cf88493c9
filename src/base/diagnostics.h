/* The inside of a list of diagnostics, for the two files that add to one. Others use task.h. */
#ifndef XR_BASE_DIAGNOSTICS_H
#define XR_BASE_DIAGNOSTICS_H

#include "base/map.h"

struct xrast_diagnostics {
    xr_arena *arena; /* Made with the first entry. */
    XR_LIST(const xrast_diagnostic *) entries;
    xr_map seen;
    bool out_of_memory; /* A flag and not an entry, since an entry would need memory. */
};

#endif
