#include "image/deflate_match.h"

#include <string.h>

#include "image/bytes.h"

enum {
    WORD = 8,
    HASHED_BYTES = 6,
    /* After each 2^SKIP_SHIFT bytes with no match, the search takes longer steps. */
    SKIP_SHIFT = 6,
    HISTORY_STEP = 3,
};

static inline uint16_t *slot_of(xr_matches *matches, uint64_t word)
{
    uint64_t mixed = (word << 8 * (WORD - HASHED_BYTES)) * UINT64_C(0x9E3779B97F4A7C15);
    return &matches->last_seen[mixed >> (64 - XR_MATCH_HASH_BITS)];
}

static inline size_t common_length(const uint8_t *bytes, const uint8_t *earlier, size_t limit)
{
    size_t length = 0;
    for (; length + WORD <= limit; length += WORD) {
        uint64_t difference = xr_load_little64(bytes + length) ^ xr_load_little64(earlier + length);
        if (difference != 0) {
            return length + (size_t)__builtin_ctzll(difference) / 8;
        }
    }
    while (length < limit && bytes[length] == earlier[length]) {
        length++;
    }
    return length;
}

static inline void count_literals(xr_matches *matches, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        matches->main_counts[bytes[i]]++;
    }
}

static inline void add_match(xr_matches *matches, size_t literals, size_t length, size_t distance)
{
    uint32_t distance_symbol = xr_distance_symbol((uint32_t)distance);
    do {
        size_t piece = length;
        if (length > XR_LONGEST_MATCH) {
            piece = xr_smaller_size(XR_LONGEST_MATCH, length - XR_SHORTEST_MATCH);
        }
        matches->sequences[matches->count++] =
            (xr_sequence){(uint32_t)literals, (uint16_t)piece, (uint16_t)distance};
        matches->main_counts[xr_length_symbol((uint32_t)piece)]++;
        matches->distance_counts[distance_symbol]++;
        literals = 0;
        length -= piece;
    } while (length > 0);
}

void xr_find_matches(xr_strip strip, size_t period, xr_matches *matches)
{
    *matches = (xr_matches){.sequences = matches->sequences, .main_counts[XR_END_OF_BLOCK] = 1};
    const uint8_t *bytes = strip.bytes - strip.history;
    size_t end = strip.history + strip.size;
    for (size_t at = 0; at + WORD <= strip.history; at += HISTORY_STEP) {
        *slot_of(matches, xr_load_little64(bytes + at)) = (uint16_t)at;
    }
    size_t pending = strip.history;
    for (size_t at = pending > period ? pending : period; at + WORD <= end;) {
        uint64_t word = xr_load_little64(bytes + at);
        size_t distance = period;
        if ((word ^ xr_load_little64(bytes + at - period)) != 0) {
            uint16_t *slot = slot_of(matches, word);
            distance = (uint16_t)(at - *slot);
            *slot = (uint16_t)at;
            if ((word ^ xr_load_little64(bytes + at - distance)) << 8 * (WORD - HASHED_BYTES) != 0 ||
                distance - 1 >= XR_DEFLATE_WINDOW) {
                at += 1 + ((at - pending) >> SKIP_SHIFT);
                continue;
            }
        }
        size_t stop = at + common_length(bytes + at, bytes + at - distance, end - at);
        while (at > pending && at > distance && bytes[at - 1] == bytes[at - 1 - distance]) {
            at--;
        }
        count_literals(matches, bytes + pending, at - pending);
        add_match(matches, at - pending, stop - at, distance);
        at = pending = stop;
    }
    count_literals(matches, bytes + pending, end - pending);
}
