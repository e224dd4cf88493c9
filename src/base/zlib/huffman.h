/* The alphabets and prefix codes of the deflate format (RFC 1951), which its reader and writer share. */
#ifndef XR_BASE_ZLIB_HUFFMAN_H
#define XR_BASE_ZLIB_HUFFMAN_H

#include <stddef.h>
#include <stdint.h>

enum {
    XR_DEFLATE_WINDOW = 32768,
    XR_SHORTEST_MATCH = 3,
    XR_LONGEST_MATCH = 258,
    XR_LONGEST_CODE = 15,

    /* The main alphabet: 256 literals, the end of a block, then match lengths. */
    XR_END_OF_BLOCK = 256,
    XR_FIRST_LENGTH_SYMBOL = 257,
    XR_LONGEST_MATCH_SYMBOL = 285,
    XR_MAIN_SYMBOLS = 286,
    XR_DISTANCE_SYMBOLS = 30,

    /* The fixed codes each have two symbols more, which no stream may use. */
    XR_FIXED_MAIN_SYMBOLS = 288,
    XR_FIXED_DISTANCE_SYMBOLS = 32,

    /* A dynamic block's header gives its code lengths in a third alphabet: 0 to 15, then three repeats. */
    XR_REPEAT_PREVIOUS = 16,
    XR_REPEAT_ZERO = 17,
    XR_REPEAT_ZERO_LONG = 18,
    XR_HEADER_SYMBOLS = 19,
};

typedef enum xr_block_type { XR_BLOCK_STORED, XR_BLOCK_FIXED, XR_BLOCK_DYNAMIC } xr_block_type;

/* A symbol stands for `base` plus a number in the extra bits that follow it. */
typedef struct xr_symbol_range {
    uint32_t base, extra_bits;
} xr_symbol_range;

/* The order in which a dynamic block gives the code lengths of its header's alphabet. */
extern const uint8_t xr_header_symbol_order[XR_HEADER_SYMBOLS];

xr_symbol_range xr_repeat_range(uint32_t symbol);
xr_symbol_range xr_length_range(uint32_t symbol);
xr_symbol_range xr_distance_range(uint32_t symbol);

static inline uint32_t xr_top_bit(uint32_t value)
{
    return 31 ^ (uint32_t)__builtin_clz(value);
}

/* Four symbols share each power of two. */
static inline uint32_t xr_length_symbol(uint32_t length)
{
    uint32_t excess = length - XR_SHORTEST_MATCH;
    uint32_t extra_bits = xr_top_bit(excess | 4) - 2;
    return XR_FIRST_LENGTH_SYMBOL + 4 * extra_bits + (excess >> extra_bits) + (length == XR_LONGEST_MATCH);
}

/* Two symbols share each power of two. */
static inline uint32_t xr_distance_symbol(uint32_t distance)
{
    uint32_t extra_bits = xr_top_bit((distance - 1) | 2) - 1;
    return 2 * extra_bits + ((distance - 1) >> extra_bits);
}

void xr_huffman_fixed_lengths(uint8_t main_lengths[XR_FIXED_MAIN_SYMBOLS],
                              uint8_t distance_lengths[XR_FIXED_DISTANCE_SYMBOLS]);

/* The lengths of a complete code for symbols that occur `counts` times. */
void xr_huffman_lengths(const uint32_t *counts, size_t symbols, uint32_t longest, uint8_t *lengths);

/* The canonical code of each symbol that has a length, with its first bit lowest. */
void xr_huffman_codes(const uint8_t *lengths, size_t symbols, uint16_t *codes);

#endif
