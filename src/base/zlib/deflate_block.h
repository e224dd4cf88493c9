/* The second half of compression: writing a strip and its matches in the shortest of deflate's three forms.
 */
#ifndef XR_BASE_ZLIB_DEFLATE_BLOCK_H
#define XR_BASE_ZLIB_DEFLATE_BLOCK_H

#include <stdbool.h>

#include "base/zlib/deflate_match.h"

/* The room that writing a strip of this size needs. */
size_t xr_block_bound(size_t size);

/* What writing it would take, to within the few bytes that end a block. */
size_t xr_block_size(xr_strip strip, const xr_matches *matches);

/* The same in the fixed code. */
size_t xr_fixed_block_size(const xr_matches *matches);

/* Returns the bytes written. They end on a byte boundary, so strips can simply be joined. */
size_t xr_write_block(xr_strip strip, const xr_matches *matches, bool last, uint8_t *output);

#endif
