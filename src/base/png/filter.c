/* Filtering for the writer. It goes in pieces of a fixed size, whose loops compilers vectorize. */
#include "base/png/filter.h"

#include <string.h>

#include "base/bytes.h"

enum { PIECE = XR_PNG_ROW_SLACK, FILTERS = XR_PNG_FILTER_PAETH + 1 };

#define SPECIALIZED static inline __attribute__((always_inline))

static inline uint8_t least(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t gap(uint8_t a, uint8_t b)
{
    return (uint8_t)((a > b ? a : b) - least(a, b));
}

/* Paeth's predictor is whichever neighbour is nearest to left + above - corner. This form needs only 8 bits,
 * so that a vector holds twice as many bytes. The corner can win only if it lies between the other two, and
 * then its distance is the difference of theirs. */
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    uint8_t to_left = gap(above, corner);
    uint8_t to_above = gap(left, corner);
    uint8_t nearer = to_left <= to_above ? left : above;
    uint8_t to_corner = (left >= corner) == (above >= corner) ? UINT8_MAX : gap(to_left, to_above);
    return least(to_left, to_above) <= to_corner ? nearer : corner;
}

/* The mean of two bytes is the bits that they share plus half of the others, which cannot overflow. */
SPECIALIZED uint8_t predict(xr_png_filter filter, uint8_t left, uint8_t above, uint8_t corner)
{
    switch (filter) {
    case XR_PNG_FILTER_SUB: return left;
    case XR_PNG_FILTER_UP: return above;
    case XR_PNG_FILTER_AVERAGE: return (uint8_t)((left & above) + ((left ^ above) >> 1));
    case XR_PNG_FILTER_PAETH: return paeth(left, above, corner);
    default: return 0;
    }
}

SPECIALIZED void filter_piece(xr_png_filter filter, xr_png_row row, size_t start, uint8_t *restrict piece)
{
    const uint8_t *bytes = row.bytes + start;
    const uint8_t *above = row.above + start;
    const uint8_t *left = bytes - row.pixel_size;
    const uint8_t *corner = above - row.pixel_size;
    for (size_t i = 0; i < PIECE; i++) {
        piece[i] = (uint8_t)(bytes[i] - predict(filter, left[i], above[i], corner[i]));
    }
}

/* The sum of the differences' magnitudes, with each taken as a signed byte. Flipping the top bit makes that
 * its distance from 128, which a CPU sums in one instruction. Bytes in the slack count for nothing. */
SPECIALIZED uint32_t piece_cost(xr_png_filter filter, xr_png_row row, size_t start)
{
    uint8_t piece[PIECE];
    filter_piece(filter, row, start, piece);
    uint8_t count = (uint8_t)xr_smaller_size(row.size - start, PIECE);
    int cost = 0;
    for (uint8_t i = 0; i < (uint8_t)PIECE; i++) {
        uint8_t biased = (uint8_t)((i < count ? piece[i] : 0) ^ 128);
        cost += __builtin_abs(biased - 128);
    }
    return (uint32_t)cost;
}

/* The smallest sum of magnitudes is the rule of thumb that the PNG specification suggests. However sparse the
 * search, it looks at a piece in about every eighth of the row. */
xr_png_filter xr_png_choose_filter(xr_png_row row, size_t sparseness)
{
    uint32_t costs[FILTERS] = {0};
    size_t step = PIECE * xr_smaller_size(sparseness, xr_divide_up(row.size, 8 * (size_t)PIECE));
    for (size_t start = 0; start < row.size; start += step) {
#pragma GCC unroll 5
        for (int filter = 0; filter < FILTERS; filter++) {
            costs[filter] += piece_cost((xr_png_filter)filter, row, start);
        }
    }
    int best = 0;
    for (int filter = 1; filter < FILTERS; filter++) {
        best = costs[filter] < costs[best] ? filter : best;
    }
    return (xr_png_filter)best;
}

/* The last piece reads on into the row's slack, and only its own bytes are kept. */
SPECIALIZED void filter_row(xr_png_filter filter, xr_png_row row, uint8_t *filtered)
{
    size_t start = 0;
    uint8_t piece[PIECE];
    for (; start + PIECE <= row.size; start += PIECE) {
        filter_piece(filter, row, start, piece);
        memcpy(filtered + start, piece, PIECE);
    }
    filter_piece(filter, row, start, piece);
    memcpy(filtered + start, piece, row.size - start);
}

void xr_png_apply_filter(xr_png_filter filter, xr_png_row row, uint8_t *filtered)
{
    /* Naming the filter again gives each a loop of its own. */
    switch (filter) {
    case XR_PNG_FILTER_NONE: memcpy(filtered, row.bytes, row.size); break;
    case XR_PNG_FILTER_SUB: filter_row(XR_PNG_FILTER_SUB, row, filtered); break;
    case XR_PNG_FILTER_UP: filter_row(XR_PNG_FILTER_UP, row, filtered); break;
    case XR_PNG_FILTER_AVERAGE: filter_row(XR_PNG_FILTER_AVERAGE, row, filtered); break;
    case XR_PNG_FILTER_PAETH: filter_row(XR_PNG_FILTER_PAETH, row, filtered); break;
    }
}
