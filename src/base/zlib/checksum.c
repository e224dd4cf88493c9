/* CRC-32 sixteen bytes at a time, and Adler-32 in pieces that can be joined. */
#include "base/zlib/checksum.h"

#include "base/bytes.h"

/* PNG's polynomial, with its lowest term in the highest bit; and the largest prime below 2^16. */
#define CRC_POLYNOMIAL 0xEDB88320U
#define ADLER_MODULUS 65521U

/* Adler-32 is summed in columns, in loops that compilers vectorize. A block's sums fit 16 bits, and a
 * stretch's 32. */
enum { COLUMNS = 16, BLOCK_ROWS = 16, BLOCK_SIZE = COLUMNS * BLOCK_ROWS, STRETCH_BLOCKS = 256 };

/* A CRC is the remainder of a division of polynomials over bits. The first table does eight steps of it for
 * each byte, and each further one takes the table before it through another byte of zeros. */
void xr_crc_table_fill(xr_crc_table *table)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1) * CRC_POLYNOMIAL;
        }
        table->after[0][byte] = crc;
    }
    for (size_t following = 1; following < 16; following++) {
        for (size_t byte = 0; byte < 256; byte++) {
            uint32_t crc = table->after[following - 1][byte];
            table->after[following][byte] = crc >> 8 ^ table->after[0][crc & 0xFF];
        }
    }
}

/* The remainder is linear, so sixteen bytes can be looked up independently and combined by exclusive or. This
 * is known as slicing by 16. */
uint32_t xr_crc32(const xr_crc_table *table, const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (; size >= 16; size -= 16, bytes += 16) {
        const uint32_t first = xr_load_little32(bytes) ^ crc;
        crc = 0;
        /* Only the first four bytes wait for the CRC so far, so they come last. */
#pragma GCC unroll 16
        for (size_t after = 0; after < 16; after++) {
            crc ^= table->after[after][after < 12 ? bytes[15 - after] : first >> 8 * (15 - after) & 0xFF];
        }
    }
    for (size_t i = 0; i < size; i++) {
        crc = crc >> 8 ^ table->after[0][(crc ^ bytes[i]) & 0xFF];
    }
    return ~crc;
}

static uint32_t adler_from_sums(uint64_t low, uint64_t high)
{
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

/* The definition: `low` is 1 plus the sum of the bytes, and `high` is the sum of all the values of `low`. */
static uint32_t adler_of_bytes(const uint8_t *bytes, size_t size)
{
    uint64_t low = 1;
    uint64_t high = 0;
    for (size_t i = 0; i < size; i++) {
        low += bytes[i];
        high += low;
    }
    return adler_from_sums(low, high);
}

/* Each column's sum, and its sum with every byte counted once for each later row. */
typedef struct column_sums {
    uint32_t plain[COLUMNS], weighted[COLUMNS];
} column_sums;

/* Adding a column's sum so far before each row counts every byte once for each later row. */
static void add_block(column_sums *sums, const uint8_t *block)
{
    uint16_t plain[COLUMNS] = {0};
    uint16_t weighted[COLUMNS] = {0};
#pragma GCC unroll 16
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            weighted[column] = (uint16_t)(weighted[column] + plain[column]);
            plain[column] = (uint16_t)(plain[column] + block[row * COLUMNS + column]);
        }
    }
    for (size_t column = 0; column < COLUMNS; column++) {
        sums->weighted[column] += sums->plain[column] * BLOCK_ROWS + weighted[column];
        sums->plain[column] += plain[column];
    }
}

/* In `high`, each byte counts once for every byte from itself to the end: COLUMNS times for each later row,
 * and COLUMNS - column times in its own. The 1 that `low` starts from counts once for each byte. */
static uint32_t adler_of_blocks(const uint8_t *bytes, size_t blocks)
{
    column_sums sums = {{0}, {0}};
    for (size_t block = 0; block < blocks; block++) {
        add_block(&sums, bytes + block * BLOCK_SIZE);
    }
    uint64_t low = 1;
    uint64_t high = blocks * BLOCK_SIZE;
    for (size_t column = 0; column < COLUMNS; column++) {
        low += sums.plain[column];
        high += (uint64_t)sums.weighted[column] * COLUMNS + (uint64_t)sums.plain[column] * (COLUMNS - column);
    }
    return adler_from_sums(low, high);
}

uint32_t xr_adler32(const uint8_t *bytes, size_t size)
{
    uint32_t adler = XR_ADLER32_OF_NOTHING;
    while (size >= BLOCK_SIZE) {
        size_t blocks = xr_smaller_size(size / BLOCK_SIZE, STRETCH_BLOCKS);
        adler = xr_adler32_join(adler, adler_of_blocks(bytes, blocks), blocks * BLOCK_SIZE);
        bytes += blocks * BLOCK_SIZE;
        size -= blocks * BLOCK_SIZE;
    }
    return xr_adler32_join(adler, adler_of_bytes(bytes, size), size);
}

uint32_t xr_adler32_join(uint32_t first, uint32_t second, size_t second_size)
{
    /* The second piece's low sum started from 1, and should have started from the first's. */
    uint64_t carried = (first & 0xFFFF) + ADLER_MODULUS - 1;
    return adler_from_sums(carried + (second & 0xFFFF),
                           (first >> 16) + (second >> 16) + carried * (second_size % ADLER_MODULUS));
}
