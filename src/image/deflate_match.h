/* The first half of compression: cutting a strip of bytes into literals and repeats of earlier bytes. */
#ifndef XR_IMAGE_DEFLATE_MATCH_H
#define XR_IMAGE_DEFLATE_MATCH_H

#include "image/huffman.h"

#define XR_MATCH_HASH_BITS 14

/* Some bytes as they are, then a match. */
typedef struct xr_sequence {
    uint32_t literals;
    uint16_t length, distance;
} xr_sequence;

typedef struct xr_strip {
    const uint8_t *bytes;
    size_t size;
    size_t history; /* How many bytes before the strip a match may use. */
} xr_strip;

/* Bytes after the last sequence are literals. */
typedef struct xr_matches {
    xr_sequence *sequences; /* Room for one for every XR_SHORTEST_MATCH bytes. */
    size_t count;
    uint32_t main_counts[XR_MAIN_SYMBOLS];
    uint32_t distance_counts[XR_DISTANCE_SYMBOLS];
    uint16_t last_seen[1 << XR_MATCH_HASH_BITS]; /* By hash, the low bits of a position. */
} xr_matches;

/* Runs are looked for `period` bytes back: the size of a pixel. */
void xr_find_matches(xr_strip strip, size_t period, xr_matches *matches);

#endif
