/* Numbers in a stated byte order, at any alignment. Compilers turn each of these into one load or store. */
#ifndef XR_BASE_BYTES_H
#define XR_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t xr_load_big16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t xr_load_big32(const uint8_t *bytes)
{
    return xr_load_big16(bytes) << 16 | xr_load_big16(bytes + 2);
}

static inline uint32_t xr_load_little16(const uint8_t *bytes)
{
    return (uint32_t)bytes[1] << 8 | bytes[0];
}

static inline uint32_t xr_load_little32(const uint8_t *bytes)
{
    return xr_load_little16(bytes + 2) << 16 | xr_load_little16(bytes);
}

static inline uint64_t xr_to_little64(uint64_t value)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(value) : value;
}

static inline uint64_t xr_load_little64(const uint8_t *bytes)
{
    uint64_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return xr_to_little64(value);
}

static inline void xr_store_little64(uint8_t *bytes, uint64_t value)
{
    value = xr_to_little64(value);
    __builtin_memcpy(bytes, &value, sizeof value);
}

static inline size_t xr_smaller_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t xr_larger_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t xr_divide_up(size_t dividend, size_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

#endif
