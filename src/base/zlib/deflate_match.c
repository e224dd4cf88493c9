/* Three searches for matches, which are repeats of earlier bytes: sparse, quick and thorough. Each also
 * counts the symbols that it chooses, from which the block's code is made.
 *
 * All look up where the same few bytes were last seen, by their hash. The tables keep only the low 16 bits of
 * a position, which is enough for a window of 32 KiB. An entry may be stale, or belong to other bytes with
 * the same hash, so each candidate is compared before it is used. */
#include "base/zlib/strip.h"

#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"

enum {
    WORD = 8,
    /* The sparse search steps by this and up to 7 more. */
    SPARSE_STEP = 20,
    /* After each 2^SKIP_SHIFT bytes with no match, the quick search takes longer steps. */
    SKIP_SHIFT = 7,
    /* It puts only every third place of the history in its table. It also puts in some places inside a long
     * match, since the bytes that the match repeats may soon be too far back to use. */
    HISTORY_STEP = 3,
    LONG_MATCH_STEP = 13,
    /* The thorough search's shortest match. One of three bytes is cheaper than its literals only in the fixed
     * code, which a tiny file gets. */
    THOROUGH_MATCH = 4,
    TINY_SIZE = 1024,
    /* How many earlier places it tries for each match. */
    CANDIDATES = 24,
    /* It remembers only this many bytes at each end of a run of one pixel, since the middle is the same. */
    RUN_END = 32,
};

/* The top bits of a product with 2^64 over the golden ratio, which depend on all of the key. */
static inline size_t hash_of(uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - XR_MATCH_HASH_BITS));
}

/* In a little-endian word, the lowest bit that differs is in the first byte that does. */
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

/* Neighbouring bytes are often equal, and with one table each increment would have to wait for the one
 * before. So they go to different tables by turns. */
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

/* Adds a match at `at`, after the literals from `pending` up to it. A search that skips places may find a
 * match late, so it is first stretched back over those literals. Positions count from the start of the
 * history. */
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

/* A greedy search, which takes the first match that it finds. The previous pixel is tried first, since flat
 * colour filters to runs. A match is at least a word long, or two in the sparse search.
 *
 * The sparse search takes its step from the hash. So two walks over equal bytes soon stop at the same places,
 * and the second finds what the first has left in the table. */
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

/* The key is the bytes of a shortest match, as two pairs, which overlap if there are only three. */
static inline uint16_t *slot_at(const search *state, size_t at)
{
    uint32_t key =
        xr_load_little16(state->bytes + at) | xr_load_little16(state->bytes + at + state->shortest - 2) << 16;
    return &state->matches->last_seen[hash_of(key)];
}

/* Adds each position to the front of its hash's chain. The copy of the state can stay in registers. */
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

/* A longer match must agree at the byte just past the best one, so that single test turns most away. */
static inline void consider(const search *state, size_t at, size_t distance, match *best)
{
    const uint8_t *here = state->bytes + at;
    size_t limit = state->end - at;
    if (best->length < limit && here[best->length] == (here - distance)[best->length]) {
        size_t length = common_length(here, here - distance, limit);
        /* A far distance takes up to 13 extra bits, so a much further match must be two bytes longer to
         * win. */
        if (length > best->length + (best->distance > 0 && distance > 64 * best->distance)) {
            *best = (match){length, distance};
        }
    }
}

/* Follows the hash's chain to ever earlier places. A link that does not lead further back has been
 * overwritten, and ends it. The distance is 0 if there is no match. */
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
