#include "unity/pipeline/sort.h"

#include <math.h>
#include <string.h>

#include "unity/pipeline/scene.h"

enum { DISTANCE_BITS = 48, DIGIT_BITS = 8, DIGITS = 64 / DIGIT_BITS, RADIX = 1 << DIGIT_BITS };

xr_sort_key xr_sort_key_make(int32_t queue, double distance, size_t entry)
{
    /* The bits of a double that is not negative rise with it. Rounding keeps a value such as 5 away from the
     * edge between two keys. */
    enum { DROPPED_BITS = 63 - DISTANCE_BITS };
    const double magnitude = isnan(distance) ? INFINITY : fabs(distance);
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits = (bits + (1U << (DROPPED_BITS - 1))) >> DROPPED_BITS;
    if (queue > XR_LAST_OPAQUE_QUEUE) {
        bits ^= ((uint64_t)1 << DISTANCE_BITS) - 1;
    }
    const int32_t clamped = queue < INT16_MIN ? INT16_MIN : queue > INT16_MAX ? INT16_MAX : queue;
    return (xr_sort_key){(uint64_t)(clamped - INT16_MIN) << DISTANCE_BITS | bits, distance, entry};
}

static size_t digit_of(const xr_sort_key *key, int digit)
{
    return key->order >> digit * DIGIT_BITS & (RADIX - 1);
}

static void sort_by_digit(const xr_sort_key *from, xr_sort_key *to, size_t count, int digit)
{
    size_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[digit_of(&from[i], digit) + 1]++;
    }
    for (size_t value = 1; value < RADIX; value++) {
        starts[value] += starts[value - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[digit_of(&from[i], digit)]++] = from[i];
    }
}

xr_sort_key *xr_sort(xr_sort_key *keys, xr_sort_key *spare, size_t count)
{
    xr_sort_key varying = {0};
    for (size_t i = 1; i < count; i++) {
        varying.order |= keys[i].order ^ keys[0].order;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        if (digit_of(&varying, digit)) {
            sort_by_digit(keys, spare, count, digit);
            xr_sort_key *const sorted = spare;
            spare = keys;
            keys = sorted;
        }
    }
    return keys;
}
