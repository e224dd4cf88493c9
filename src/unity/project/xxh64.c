/* The hash XXH64, as its specification gives it. */
#include <string.h>

#include "base/bytes.h"
#include "unity/project/reader.h"

static const uint64_t primes[] = {0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
                                  0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5};

static uint64_t rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t mix(uint64_t sum, uint64_t input)
{
    return rotate(sum + input * primes[1], 31) * primes[0];
}

static uint64_t hash_stripes(const uint8_t *bytes, size_t size)
{
    uint64_t sums[] = {primes[0] + primes[1], primes[1], 0, 0 - primes[0]};
    for (size_t i = 0; i < size / 8; i++) {
        sums[i % 4] = mix(sums[i % 4], xr_load_little64(bytes + 8 * i));
    }
    uint64_t hash = rotate(sums[0], 1) + rotate(sums[1], 7) + rotate(sums[2], 12) + rotate(sums[3], 18);
    for (size_t i = 0; i < XR_COUNT(sums); i++) {
        hash = (hash ^ mix(0, sums[i])) * primes[0] + primes[3];
    }
    return hash;
}

uint64_t xr_xxh64(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    const size_t size = strlen(text);
    size_t at = size / 32 * 32;
    uint64_t hash = (at ? hash_stripes(bytes, at) : primes[4]) + size;
    for (; at + 8 <= size; at += 8) {
        hash = rotate(hash ^ mix(0, xr_load_little64(bytes + at)), 27) * primes[0] + primes[3];
    }
    for (; at + 4 <= size; at += 4) {
        hash = rotate(hash ^ xr_load_little32(bytes + at) * primes[0], 23) * primes[1] + primes[2];
    }
    for (; at < size; at++) {
        hash = rotate(hash ^ bytes[at] * primes[4], 11) * primes[0];
    }
    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return hash ^ hash >> 32;
}
