/* Three searches for repeats: sparse, quick and thorough. Each counts the symbols that they choose. */
#include "base/zlib/deflate_match.h"

#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"

enum {
    WORD = 8,
    /* The sparse search steps by this and up to 7 more. */
    SPARSE_STEP = 20,
    /* After each 2^SKIP_SHIFT bytes with no match, the quick search takes longer steps. */
    SKIP_SHIFT = 7,
    /* It remembers only some places in the history, and in long matches, whose source may leave the window.
     */
    HISTORY_STEP = 3,
    LONG_MATCH_STEP = 13,
    /* Three bytes cost less than their literals only in the fixed code of a tiny file. */
    THOROUGH_MATCH = 4,
    TINY_SIZE = 1024,
    CANDIDATES = 24,
    /* The middle of a longer run holds nothing that its ends do not. */
    RUN_END = 32,
};

static inline size_t hash_of(uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - XR_MATCH_HASH_BITS));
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

/* Equal neighbours are common, and would each wait for the last one's count: so they go to different tables.
 */
static inline void count_literals(xr_matches *matches, const uint8_t *bytes, size_t count)
{
    for (; count >= XR_LITERAL_TABLES; count -= XR_LITERAL_TABLES, bytes += XR_LITERAL_TABLES) {
#pragma GCC unroll 8
        for (size_t i = 0; i < XR_LITERAL_TABLES; i++) {
            matches->literal_counts[i][bytes[i]]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        matches->literal_counts[i][bytes[i]]++;
    }
}

static void finish_counts(xr_matches *matches, const uint8_t *last_literals, size_t count)
{
    count_literals(matches, last_literals, count);
    for (size_t i = 0; i < XR_LITERAL_TABLES; i++) {
        for (size_t byte = 0; byte < 256; byte++) {
            matches->main_counts[byte] += matches->literal_counts[i][byte];
        }
    }
}

/* A long match becomes several, and none may be left shorter than three bytes. */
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

static void start_over(xr_matches *matches)
{
    matches->count = 0;
    memset(matches->main_counts, 0, sizeof matches->main_counts);
    memset(matches->literal_counts, 0, sizeof matches->literal_counts);
    memset(matches->distance_counts, 0, sizeof matches->distance_counts);
    memset(matches->last_seen, 0, sizeof matches->last_seen);
    matches->main_counts[XR_END_OF_BLOCK] = 1;
}

/* Positions count from the start of the history. Those from `pending` to `at` are literals, unless the match
 * reaches back over them. */
static inline void add_sequence(xr_matches *matches, const uint8_t *bytes, size_t pending, size_t at,
                                size_t length, size_t distance)
{
    for (; at > pending && at > distance && bytes[at - 1] == bytes[at - 1 - distance]; at--) {
        length++;
    }
    count_literals(matches, bytes + pending, at - pending);
    add_match(matches, at - pending, length, distance);
}

static inline bool starts_alike(const uint8_t *bytes, const uint8_t *earlier, bool sparse)
{
    const uint64_t second = sparse ? xr_load_little64(bytes + WORD) ^ xr_load_little64(earlier + WORD) : 0;
    return ((xr_load_little64(bytes) ^ xr_load_little64(earlier)) | second) == 0;
}

static void remember_some(xr_matches *matches, const uint8_t *bytes, size_t start, size_t end, size_t step)
{
    for (size_t at = start; at + WORD <= end; at += step) {
        matches->last_seen[hash_of(xr_load_little64(bytes + at))] = (uint16_t)at;
    }
}

/* A match is at least a word long, or two in the sparse search. There the bytes themselves decide each step,
 * so that two walks through the same bytes soon fall into step, and the second finds the first one's places.
 */
static inline __attribute__((always_inline)) void match_once(xr_strip strip, xr_matches *matches, bool sparse)
{
    start_over(matches);
    const uint8_t *bytes = strip.bytes - strip.history;
    const size_t end = strip.history + strip.size;
    remember_some(matches, bytes, 0, sparse ? 0 : strip.history, HISTORY_STEP);
    size_t pending = strip.history;
    for (size_t at = pending > strip.pixel_size ? pending : strip.pixel_size; at + 2 * (size_t)WORD <= end;) {
        const size_t hash = hash_of(xr_load_little64(bytes + at));
        size_t distance = (uint16_t)(at - matches->last_seen[hash]);
        matches->last_seen[hash] = (uint16_t)at;
        if (starts_alike(bytes + at, bytes + at - strip.pixel_size, sparse)) {
            distance = strip.pixel_size;
        } else if (!starts_alike(bytes + at, bytes + at - distance, sparse) ||
                   distance - 1 >= XR_DEFLATE_WINDOW) {
            at += sparse ? SPARSE_STEP + hash % 8 : 1 + ((at - pending) >> SKIP_SHIFT);
            continue;
        }
        const size_t length = common_length(bytes + at, bytes + at - distance, end - at);
        add_sequence(matches, bytes, pending, at, length, distance);
        if (!sparse && length > XR_LONGEST_MATCH && distance != strip.pixel_size) {
            remember_some(matches, bytes, at, at + length, LONG_MATCH_STEP);
        }
        at = pending = at + length;
    }
    finish_counts(matches, bytes + pending, end - pending);
}

void xr_match_sparsely(xr_strip strip, xr_matches *matches)
{
    match_once(strip, matches, true);
}

void xr_match_quickly(xr_strip strip, xr_matches *matches)
{
    match_once(strip, matches, false);
}

typedef struct search {
    xr_matches *matches;
    const uint8_t *bytes;
    size_t end, shortest, pixel_size;
    size_t remembered; /* The first position that is not yet in the tables. */
} search;

typedef struct match {
    size_t length, distance;
} match;

static inline uint16_t *slot_at(const search *state, size_t at)
{
    uint32_t key =
        xr_load_little16(state->bytes + at) | xr_load_little16(state->bytes + at + state->shortest - 2) << 16;
    return &state->matches->last_seen[hash_of(key)];
}

static void remember_until(search *state, size_t stop)
{
    const search copy = *state;
    for (size_t at = copy.remembered; at < stop; at++) {
        uint16_t *slot = slot_at(&copy, at);
        copy.matches->seen_before[at % XR_DEFLATE_WINDOW] = *slot;
        *slot = (uint16_t)at;
    }
    state->remembered = stop;
}

static inline void consider(const search *state, size_t at, size_t distance, match *best)
{
    const uint8_t *here = state->bytes + at;
    size_t limit = state->end - at;
    if (best->length < limit && here[best->length] == (here - distance)[best->length]) {
        size_t length = common_length(here, here - distance, limit);
        /* Going far costs up to 13 bits more. */
        if (length > best->length + (best->distance > 0 && distance > 64 * best->distance)) {
            *best = (match){length, distance};
        }
    }
}

/* Its distance is 0 if there is none. */
static match longest_match(search *state, size_t at)
{
    match best = {.length = state->shortest - 1};
    if (at + state->shortest > state->end) {
        return best;
    }
    remember_until(state, at);
    if (at >= state->pixel_size) {
        consider(state, at, state->pixel_size, &best);
    }
    uint16_t position = *slot_at(state, at);
    for (size_t tries = 0, nearer = 0; tries < CANDIDATES && best.length < XR_LONGEST_MATCH; tries++) {
        size_t distance = (uint16_t)(at - position);
        if (distance <= nearer || distance > XR_DEFLATE_WINDOW) {
            break;
        }
        consider(state, at, distance, &best);
        nearer = distance;
        position = state->matches->seen_before[position % XR_DEFLATE_WINDOW];
    }
    return best;
}

/* Lazy matching, as in zlib: a match is put off if a clearly longer one starts at the next byte. */
void xr_match_thoroughly(xr_strip strip, xr_matches *matches)
{
    start_over(matches);
    search state = {
        matches, strip.bytes - strip.history, strip.history + strip.size, THOROUGH_MATCH, strip.pixel_size,
        0};
    if (state.end <= TINY_SIZE) {
        state.shortest = XR_SHORTEST_MATCH;
    }
    size_t pending = strip.history;
    for (size_t at = pending; at < state.end;) {
        match found = longest_match(&state, at);
        if (found.distance == 0 ||
            (found.length < XR_LONGEST_MATCH && longest_match(&state, at + 1).length > found.length + 1)) {
            at++;
            continue;
        }
        add_sequence(matches, state.bytes, pending, at, found.length, found.distance);
        if (found.distance <= strip.pixel_size && found.length > 2 * (size_t)RUN_END) {
            remember_until(&state, at + RUN_END);
            state.remembered = at + found.length - RUN_END;
        }
        at = pending = at + found.length;
    }
    finish_counts(matches, state.bytes + pending, state.end - pending);
}
