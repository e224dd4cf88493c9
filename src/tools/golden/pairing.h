/* Tells which entries of two records stand for the same thing. */
#ifndef XR_TOOLS_GOLDEN_PAIRING_H
#define XR_TOOLS_GOLDEN_PAIRING_H

#include "tools/golden/record.h"

typedef struct xr_pairs {
    const xr_record *was, *is;
    const xr_record_entry **partners; /* For each entry that is, the one that it was; or NULL. */
    bool *taken;                      /* For each entry that was. */
} xr_pairs;

xr_pairs xr_pair_entries(xr_task *task, const xr_record *was, const xr_record *is);

/* A draw's label without its pass. Any other label is given whole. */
const char *xr_entry_object(xr_task *task, const xr_record_entry *draw);

#endif
