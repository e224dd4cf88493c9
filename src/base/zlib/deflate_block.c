/* Choosing a block's Huffman code, and writing its bits (RFC 1951). */
#include "base/zlib/strip.h"

#include <string.h>

#include "base/bytes.h"

/* The header's code lengths have 3 bits, and a stored block's size 16. A stored block has a byte for its type
 * and four for its size and that size's complement. */
enum { LONGEST_HEADER_CODE = 7, LONGEST_STORED = UINT16_MAX, STORED_HEADER_SIZE = 5, SPARE_SIZE = 16 };

/* One less than deflate allows, so that four literals fit between flushes. */
enum { LONGEST_MAIN_CODE = 14 };

/* Deflate fills each byte from its lowest bit. `bits` holds the `count` that are not yet in whole bytes. */
typedef struct bit_writer {
    uint8_t *next;
    uint64_t bits;
    uint32_t count;
} bit_writer;

typedef struct code_lengths {
    uint8_t main[XR_FIXED_MAIN_SYMBOLS];
    uint8_t distance[XR_FIXED_DISTANCE_SYMBOLS];
} code_lengths;

/* A dynamic block's code lengths, as symbols of the header's alphabet. */
typedef struct dynamic_header {
    uint32_t main_symbols, distance_symbols, header_symbols;
    struct {
        uint8_t symbol, extra, extra_bits;
    } items[XR_MAIN_SYMBOLS + XR_DISTANCE_SYMBOLS];
    size_t count;
    uint32_t counts[XR_HEADER_SYMBOLS];
    uint8_t lengths[XR_HEADER_SYMBOLS];
} dynamic_header;

typedef struct code_word {
    uint32_t bits, count;
} code_word;

/* What to write for each literal, length and distance, worked out once for a block. */
typedef struct code_book {
    code_word literals[XR_END_OF_BLOCK + 1];
    code_word lengths[XR_LONGEST_MATCH + 1]; /* with their extra bits */
    code_word distances[XR_DISTANCE_SYMBOLS];
    xr_symbol_range distance_ranges[XR_DISTANCE_SYMBOLS];
} code_book;

/* Up to 56 bits may be added between flushes. */
static inline void add_bits(bit_writer *writer, uint32_t bits, uint32_t count)
{
    writer->bits |= (uint64_t)bits << writer->count;
    writer->count += count;
}

static inline void add_word(bit_writer *writer, code_word word)
{
    add_bits(writer, word.bits, word.count);
}

/* Stores all eight bytes, but moves on only by the whole ones. Hence SPARE_SIZE. */
static inline void flush(bit_writer *writer)
{
    xr_store_little64(writer->next, writer->bits);
    writer->next += writer->count / 8;
    writer->bits >>= writer->count & 56;
    writer->count %= 8;
}

static void write_bits(bit_writer *writer, uint32_t bits, uint32_t count)
{
    add_bits(writer, bits, count);
    flush(writer);
}

static void pad_to_byte(bit_writer *writer)
{
    write_bits(writer, 0, (8 - writer->count) % 8);
}

static void start_block(bit_writer *writer, xr_block_type type, bool last)
{
    write_bits(writer, (uint32_t)type << 1 | last, 3);
}

/* A stored block starts on a byte, with its size and that size's complement, and then has the plain bytes. */
static void write_stored(bit_writer *writer, const uint8_t *bytes, size_t size, bool last)
{
    do {
        uint32_t piece = (uint32_t)xr_smaller_size(size, LONGEST_STORED);
        start_block(writer, XR_BLOCK_STORED, last && piece == size);
        pad_to_byte(writer);
        write_bits(writer, (piece ^ UINT16_MAX) << 16 | piece, 32);
        memcpy(writer->next, bytes, piece);
        writer->next += piece;
        bytes += piece;
        size -= piece;
    } while (size > 0);
}

static size_t stored_size(size_t size)
{
    return size + STORED_HEADER_SIZE * xr_divide_up(size, LONGEST_STORED);
}

/* Adds an item for a run of equal code lengths, and returns how many of them it covers. Zeros have repeats of
 * their own. Any other length must be given once before it can be repeated. */
static size_t add_header_item(dynamic_header *header, uint32_t length, size_t run, bool follows_same)
{
    uint32_t symbol = length;
    xr_symbol_range range = {1, 0};
    if (run >= 3 && (length == 0 || follows_same)) {
        bool is_long = run >= xr_repeat_range(XR_REPEAT_ZERO_LONG).base;
        symbol = length > 0 ? XR_REPEAT_PREVIOUS : is_long ? XR_REPEAT_ZERO_LONG : XR_REPEAT_ZERO;
        range = xr_repeat_range(symbol);
    }
    size_t extra = xr_smaller_size(run - range.base, (1U << range.extra_bits) - 1);
    header->items[header->count].symbol = (uint8_t)symbol;
    header->items[header->count].extra = (uint8_t)extra;
    header->items[header->count++].extra_bits = (uint8_t)range.extra_bits;
    header->counts[symbol]++;
    return range.base + extra;
}

/* Trailing zeros are left out. Returns how many lengths remain. */
static uint32_t add_header_lengths(dynamic_header *header, const uint8_t *lengths, uint32_t count)
{
    while (lengths[count - 1] == 0) {
        count--;
    }
    for (size_t i = 0; i < count;) {
        size_t run = 1;
        while (i + run < count && lengths[i + run] == lengths[i]) {
            run++;
        }
        i += add_header_item(header, lengths[i], run, i > 0 && lengths[i - 1] == lengths[i]);
    }
    return count;
}

/* Makes the header's items and their own code, and returns its size in bits. Its lengths come in an order
 * that puts the rarely used ones last, so that those can be left out. */
static size_t plan_header(dynamic_header *header, const code_lengths *lengths)
{
    *header = (dynamic_header){.header_symbols = XR_HEADER_SYMBOLS};
    header->main_symbols = add_header_lengths(header, lengths->main, XR_MAIN_SYMBOLS);
    header->distance_symbols = add_header_lengths(header, lengths->distance, XR_DISTANCE_SYMBOLS);
    xr_huffman_lengths(header->counts, XR_HEADER_SYMBOLS, LONGEST_HEADER_CODE, header->lengths);
    while (header->lengths[xr_header_symbol_order[header->header_symbols - 1]] == 0) {
        header->header_symbols--;
    }
    /* As write_header lays it out. */
    size_t bits = 5 + 5 + 4 + 3 * (size_t)header->header_symbols;
    for (size_t i = 0; i < header->count; i++) {
        bits += (size_t)header->lengths[header->items[i].symbol] + header->items[i].extra_bits;
    }
    return bits;
}

/* Three counts, the lengths of the header's own code, and then the lengths of the other two codes in it. */
static void write_header(bit_writer *writer, const dynamic_header *header)
{
    write_bits(writer, header->main_symbols - XR_FIRST_LENGTH_SYMBOL, 5);
    write_bits(writer, header->distance_symbols - 1, 5);
    write_bits(writer, header->header_symbols - 4, 4);
    for (size_t i = 0; i < header->header_symbols; i++) {
        write_bits(writer, header->lengths[xr_header_symbol_order[i]], 3);
    }
    uint16_t codes[XR_HEADER_SYMBOLS];
    xr_huffman_codes(header->lengths, XR_HEADER_SYMBOLS, codes);
    for (size_t i = 0; i < header->count; i++) {
        write_bits(writer, codes[header->items[i].symbol], header->lengths[header->items[i].symbol]);
        write_bits(writer, header->items[i].extra, header->items[i].extra_bits);
    }
}

/* The size of a block's symbols and their extra bits in a code, from their counts alone. */
static size_t coded_bits(const xr_matches *matches, const code_lengths *lengths)
{
    size_t bits = 0;
    for (uint32_t symbol = 0; symbol < XR_MAIN_SYMBOLS; symbol++) {
        size_t extra_bits = symbol > XR_END_OF_BLOCK ? xr_length_range(symbol).extra_bits : 0;
        bits += matches->main_counts[symbol] * (lengths->main[symbol] + extra_bits);
    }
    for (uint32_t symbol = 0; symbol < XR_DISTANCE_SYMBOLS; symbol++) {
        size_t extra_bits = xr_distance_range(symbol).extra_bits;
        bits += matches->distance_counts[symbol] * (lengths->distance[symbol] + extra_bits);
    }
    return bits;
}

static void fill_code_book(code_book *book, const code_lengths *lengths)
{
    uint16_t codes[XR_FIXED_MAIN_SYMBOLS];
    xr_huffman_codes(lengths->main, XR_FIXED_MAIN_SYMBOLS, codes);
    for (size_t symbol = 0; symbol <= XR_END_OF_BLOCK; symbol++) {
        book->literals[symbol] = (code_word){codes[symbol], lengths->main[symbol]};
    }
    for (uint32_t length = XR_SHORTEST_MATCH; length <= XR_LONGEST_MATCH; length++) {
        uint32_t symbol = xr_length_symbol(length);
        xr_symbol_range range = xr_length_range(symbol);
        book->lengths[length] = (code_word){codes[symbol] | (length - range.base) << lengths->main[symbol],
                                            lengths->main[symbol] + range.extra_bits};
    }
    xr_huffman_codes(lengths->distance, XR_FIXED_DISTANCE_SYMBOLS, codes);
    for (uint32_t symbol = 0; symbol < XR_DISTANCE_SYMBOLS; symbol++) {
        book->distances[symbol] = (code_word){codes[symbol], lengths->distance[symbol]};
        book->distance_ranges[symbol] = xr_distance_range(symbol);
    }
}

static inline code_word join_words(code_word first, code_word second)
{
    return (code_word){first.bits | second.bits << first.count, first.count + second.count};
}

/* Codes are joined in pairs first, so that fewer steps wait for the writer's count of bits. */
static inline void write_literals(bit_writer *writer, const code_book *book, const uint8_t *bytes,
                                  size_t count)
{
    for (; count >= 4; count -= 4, bytes += 4) {
        add_word(writer, join_words(book->literals[bytes[0]], book->literals[bytes[1]]));
        add_word(writer, join_words(book->literals[bytes[2]], book->literals[bytes[3]]));
        flush(writer);
    }
    for (size_t i = 0; i < count; i++) {
        add_word(writer, book->literals[bytes[i]]);
    }
    flush(writer);
}

static inline void write_match(bit_writer *writer, const code_book *book, xr_sequence sequence)
{
    uint32_t symbol = xr_distance_symbol(sequence.distance);
    xr_symbol_range range = book->distance_ranges[symbol];
    add_word(writer, book->lengths[sequence.length]);
    add_word(writer, book->distances[symbol]);
    add_bits(writer, sequence.distance - range.base, range.extra_bits);
    flush(writer);
}

/* The writer goes by value, so that the output's bytes cannot alias it. */
static bit_writer write_symbols(bit_writer writer, xr_strip strip, const xr_matches *matches,
                                const code_lengths *lengths)
{
    code_book book;
    fill_code_book(&book, lengths);
    const uint8_t *next = strip.bytes;
    for (const xr_sequence *sequence = matches->sequences, *end = sequence + matches->count; sequence < end;
         sequence++) {
        write_literals(&writer, &book, next, sequence->literals);
        write_match(&writer, &book, *sequence);
        next += sequence->literals + sequence->length;
    }
    write_literals(&writer, &book, next, (size_t)(strip.bytes + strip.size - next));
    add_word(&writer, book.literals[XR_END_OF_BLOCK]);
    flush(&writer);
    return writer;
}

size_t xr_block_bound(size_t size)
{
    return stored_size(size) + SPARE_SIZE;
}

typedef struct block_plan {
    xr_block_type type;
    size_t bits;
    code_lengths lengths;
    dynamic_header header;
} block_plan;

/* Works out the size of each form, and takes the smallest. */
static void plan_block(block_plan *plan, xr_strip strip, const xr_matches *matches)
{
    *plan = (block_plan){.type = XR_BLOCK_DYNAMIC};
    xr_huffman_lengths(matches->main_counts, XR_MAIN_SYMBOLS, LONGEST_MAIN_CODE, plan->lengths.main);
    xr_huffman_lengths(matches->distance_counts, XR_DISTANCE_SYMBOLS, XR_LONGEST_CODE,
                       plan->lengths.distance);
    plan->bits = plan_header(&plan->header, &plan->lengths) + coded_bits(matches, &plan->lengths);
    code_lengths fixed;
    xr_huffman_fixed_lengths(fixed.main, fixed.distance);
    size_t fixed_bits = coded_bits(matches, &fixed);
    if (fixed_bits <= plan->bits) {
        *plan = (block_plan){.type = XR_BLOCK_FIXED, .bits = fixed_bits, .lengths = fixed};
    }
    if (8 * stored_size(strip.size) <= plan->bits) {
        *plan = (block_plan){.type = XR_BLOCK_STORED, .bits = 8 * stored_size(strip.size)};
    }
}

size_t xr_block_size(xr_strip strip, const xr_matches *matches)
{
    block_plan plan;
    plan_block(&plan, strip, matches);
    return xr_divide_up(plan.bits, 8);
}

size_t xr_fixed_block_size(const xr_matches *matches)
{
    code_lengths fixed;
    xr_huffman_fixed_lengths(fixed.main, fixed.distance);
    return xr_divide_up(coded_bits(matches, &fixed), 8);
}

size_t xr_write_block(xr_strip strip, const xr_matches *matches, bool last, uint8_t *output)
{
    block_plan plan;
    plan_block(&plan, strip, matches);
    bit_writer writer = {0};
    writer.next = output;
    if (plan.type == XR_BLOCK_STORED) {
        write_stored(&writer, strip.bytes, strip.size, last);
    } else {
        start_block(&writer, plan.type, last);
        if (plan.type == XR_BLOCK_DYNAMIC) {
            write_header(&writer, &plan.header);
        }
        writer = write_symbols(writer, strip, matches, &plan.lengths);
    }
    /* Blocks follow each other bit by bit. So the way to end on a whole byte is to add an empty stored
     * block. */
    if (!last && writer.count > 0) {
        write_stored(&writer, strip.bytes, 0, false);
    }
    pad_to_byte(&writer);
    return (size_t)(writer.next - output);
}
