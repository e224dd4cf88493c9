/* PNG's two checksums: CRC-32 for each chunk, and Adler-32 for the inflated data. */
#ifndef XR_BASE_ZLIB_CHECKSUM_H
#define XR_BASE_ZLIB_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* after[n][b] is what byte b adds to the CRC when n more bytes follow it. */
typedef struct xr_crc_table {
    uint32_t after[16][256];
} xr_crc_table;

void xr_crc_table_fill(xr_crc_table *table);
uint32_t xr_crc32(const xr_crc_table *table, const uint8_t *bytes, size_t size);

#define XR_ADLER32_OF_NOTHING 1U

uint32_t xr_adler32(const uint8_t *bytes, size_t size);

/* The checksum of two pieces, one after the other. */
uint32_t xr_adler32_join(uint32_t first, uint32_t second, size_t second_size);

#endif
