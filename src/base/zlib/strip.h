/* The two halves of compressing a strip of bytes: cutting it into literals and repeats of earlier bytes, and
 * writing those in the shortest of deflate's three forms. */
#ifndef XR_BASE_ZLIB_STRIP_H
#define XR_BASE_ZLIB_STRIP_H

#include <stdbool.h>

#include "base/zlib/huffman.h"

enum { XR_MATCH_HASH_BITS = 14, XR_LITERAL_TABLES = 4 };

/* Some bytes as they are, then a match. */
typedef struct xr_sequence {
    uint32_t literals;
    uint16_t length, distance;
} xr_sequence;

typedef struct xr_strip {
    const uint8_t *bytes;
    size_t size;
    size_t history; /* How many bytes before the strip a match may use. */
    size_t pixel_size;
} xr_strip;

/* Bytes after the last sequence are literals. */
typedef struct xr_matches {
    xr_sequence *sequences; /* Room for one for every XR_SHORTEST_MATCH bytes. */
    size_t count;
    uint32_t main_counts[XR_MAIN_SYMBOLS];
    uint32_t distance_counts[XR_DISTANCE_SYMBOLS];
    uint32_t literal_counts[XR_LITERAL_TABLES][256]; /* Until they are added to main_counts. */
    uint16_t last_seen[1 << XR_MATCH_HASH_BITS];     /* By hash, the low bits of a position. */
    uint16_t seen_before[XR_DEFLATE_WINDOW];         /* By position, the one before with the same hash. */
} xr_matches;

/* At each place where they stop, both try two candidates: the previous pixel, and the last bytes that had the
 * same hash. The sparse search stops only about every two dozen bytes. */
void xr_match_sparsely(xr_strip strip, xr_matches *matches);
void xr_match_quickly(xr_strip strip, xr_matches *matches);

/* Remembers nearly every place, and takes the longest of several candidates. */
void xr_match_thoroughly(xr_strip strip, xr_matches *matches);

/* deflate_block.c */

/* The room that writing a strip of this size needs. */
size_t xr_block_bound(size_t size);

/* What writing it would take, to within the few bytes that end a block. */
size_t xr_block_size(xr_strip strip, const xr_matches *matches);

/* The same in the fixed code. */
size_t xr_fixed_block_size(const xr_matches *matches);

/* Returns the bytes written. They end on a byte boundary, so strips can simply be joined. */
size_t xr_write_block(xr_strip strip, const xr_matches *matches, bool last, uint8_t *output);

#endif
