/* Inflating a zlib stream. It is a series of blocks, each either stored as it is or Huffman-coded. A coded
 * block holds literal bytes and matches, where a match repeats `length` bytes from `distance` back in the
 * output. Each code is decoded by one look-up in a table, or two for the rare long ones. */
#include "assets/inflate.h"

#include <string.h>

#include "base/bytes.h"
#include "base/zlib/checksum.h"
#include "base/zlib/huffman.h"

enum {
    MAIN_ROOT_BITS = 11,
    DISTANCE_ROOT_BITS = 8,
    /* A root table, and at worst a branch for each symbol. */
    TABLE_SIZE = (1 << MAIN_ROOT_BITS) + (XR_FIXED_MAIN_SYMBOLS << (XR_LONGEST_CODE - MAIN_ROOT_BITS)),
    ZLIB_METHOD_DEFLATE = 8,
    ZLIB_PRESET_DICTIONARY = 0x20,
};

static const char CUT_SHORT[] = "its compressed data stops early";
static const char BAD_CODE[] = "its compressed data has an invalid code";
static const char TOO_LONG[] = "it holds more data than its header says";

/* An entry's kind is one of these, or else the number of extra bits that add to its value. */
enum { KIND_LITERAL = 16, KIND_END, KIND_BRANCH, KIND_INVALID };

typedef struct table_entry {
    uint16_t value; /* For a branch, where its entries start. */
    uint8_t kind, code_length;
} table_entry;

/* Indexed by the next bits of the stream. Codes longer than the root's bits go on into a branch. */
typedef struct code_table {
    uint32_t root_bits, branch_bits;
    table_entry entries[TABLE_SIZE];
} code_table;

typedef struct code_pair {
    code_table main, distance;
} code_pair;

typedef struct bit_reader {
    const uint8_t *next, *end;
    uint64_t bits;
    uint32_t count;
} bit_reader;

typedef struct inflater {
    xr_task *task;
    xr_inflate_origin origin;
    bit_reader input;
    uint8_t *start, *next, *end;
    code_pair *dynamic, *fixed;
} inflater;

static _Noreturn void fail(const inflater *state, const char *reason)
{
    xr_fail(state->task, state->origin.place, state->origin.id, "this %s file is damaged: %s",
            state->origin.format, reason);
}

/* Leaves at least 56 bits, with no loop: it loads a whole word, and moves on by the bytes that fitted. Near
 * the end that reads the slack, so the stream is cut short only once `next` is over 8 bytes past it. */
static inline void refill(const inflater *state, bit_reader *input)
{
    if (input->next > input->end + 8) {
        fail(state, CUT_SHORT);
    }
    input->bits |= xr_load_little64(input->next) << input->count;
    input->next += (63 - input->count) / 8;
    input->count |= 56;
}

/* Deflate's bits come lowest first. */
static inline uint32_t take(bit_reader *input, uint32_t count)
{
    uint32_t value = (uint32_t)input->bits & ((1U << count) - 1);
    input->bits >>= count;
    input->count -= count;
    return value;
}

static uint32_t read_bits(inflater *state, uint32_t count)
{
    refill(state, &state->input);
    return take(&state->input, count);
}

/* Whole bytes, from the next byte boundary. Those that refill had fetched but not used are given back. */
static const uint8_t *read_bytes(inflater *state, size_t size)
{
    bit_reader *input = &state->input;
    const uint8_t *bytes = input->next - input->count / 8;
    if (bytes > input->end || size > (size_t)(input->end - bytes)) {
        fail(state, CUT_SHORT);
    }
    *input = (bit_reader){.next = bytes + size, .end = input->end};
    return bytes;
}

static inline table_entry decode(bit_reader *input, const code_table *table, uint32_t root_mask)
{
    table_entry entry = table->entries[input->bits & root_mask];
    if (entry.kind == KIND_BRANCH) {
        const size_t rest = (size_t)(input->bits >> table->root_bits) & ((1U << table->branch_bits) - 1);
        entry = table->entries[entry.value + rest];
    }
    take(input, entry.code_length);
    return entry;
}

static uint32_t root_mask(const code_table *table)
{
    return (1U << table->root_bits) - 1;
}

static table_entry range_entry(xr_symbol_range range)
{
    return (table_entry){.value = (uint16_t)range.base, .kind = (uint8_t)range.extra_bits};
}

static table_entry literal_meaning(uint32_t symbol)
{
    return (table_entry){.value = (uint16_t)symbol, .kind = KIND_LITERAL};
}

/* The main code has the literal bytes, the end of the block, and the lengths of matches. */
static table_entry main_meaning(uint32_t symbol)
{
    if (symbol < XR_END_OF_BLOCK) {
        return literal_meaning(symbol);
    }
    if (symbol >= XR_FIRST_LENGTH_SYMBOL && symbol < XR_MAIN_SYMBOLS) {
        return range_entry(xr_length_range(symbol));
    }
    return (table_entry){.kind = symbol == XR_END_OF_BLOCK ? KIND_END : KIND_INVALID};
}

static table_entry distance_meaning(uint32_t symbol)
{
    return symbol < XR_DISTANCE_SYMBOLS ? range_entry(xr_distance_range(symbol))
                                        : (table_entry){.kind = KIND_INVALID};
}

/* Returns the longest length. A code of n bits takes 2^(15 - n) of the patterns of 15 bits, and together the
 * codes must take each exactly once. Only a code of one symbol or none may leave some unused. */
static uint32_t check_lengths(const inflater *state, const uint8_t *lengths, size_t symbols)
{
    uint32_t longest = 0;
    uint32_t patterns = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        if (lengths[symbol] > 0) {
            patterns += 1U << (XR_LONGEST_CODE - lengths[symbol]);
            longest = lengths[symbol] > longest ? lengths[symbol] : longest;
        }
    }
    uint32_t all_patterns = 1U << XR_LONGEST_CODE;
    if (patterns > all_patterns || (patterns < all_patterns && longest > 1)) {
        fail(state, BAD_CODE);
    }
    return longest;
}

/* Sets each entry whose index starts with the code. The first bit is the lowest, so those are 2^length
 * apart. */
static void spread(table_entry *entries, uint32_t index_bits, uint32_t code, uint32_t length,
                   table_entry entry)
{
    for (uint32_t index = code; index < 1U << index_bits; index += 1U << length) {
        entries[index] = entry;
    }
}

/* The root is indexed by the first bits of a code. Longer codes that start alike share one branch, which is
 * made when the first of them is met. `meaning` gives each symbol's entry. */
static void build_table(const inflater *state, code_table *table, const uint8_t *lengths, size_t symbols,
                        table_entry (*meaning)(uint32_t))
{
    uint32_t longest = check_lengths(state, lengths, symbols);
    uint32_t most_root_bits = symbols > XR_FIXED_DISTANCE_SYMBOLS ? MAIN_ROOT_BITS : DISTANCE_ROOT_BITS;
    table->root_bits = longest < most_root_bits ? longest : most_root_bits;
    table->branch_bits = longest - table->root_bits;
    uint16_t codes[XR_FIXED_MAIN_SYMBOLS];
    xr_huffman_codes(lengths, symbols, codes);
    spread(table->entries, table->root_bits, 0, 0, (table_entry){.kind = KIND_INVALID});
    uint32_t used = 1U << table->root_bits;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        if (lengths[symbol] == 0) {
            continue;
        }
        table_entry entry = meaning(symbol);
        entry.code_length = lengths[symbol];
        if (entry.code_length <= table->root_bits) {
            spread(table->entries, table->root_bits, codes[symbol], entry.code_length, entry);
            continue;
        }
        table_entry *root = &table->entries[codes[symbol] & root_mask(table)];
        if (root->kind != KIND_BRANCH) {
            *root = (table_entry){.value = (uint16_t)used, .kind = KIND_BRANCH};
            used += 1U << table->branch_bits;
        }
        spread(table->entries + root->value, table->branch_bits, (uint32_t)codes[symbol] >> table->root_bits,
               entry.code_length - table->root_bits, entry);
    }
}

static const code_pair *fixed_codes(inflater *state)
{
    if (!state->fixed) {
        uint8_t main_lengths[XR_FIXED_MAIN_SYMBOLS];
        uint8_t distance_lengths[XR_FIXED_DISTANCE_SYMBOLS];
        xr_huffman_fixed_lengths(main_lengths, distance_lengths);
        state->fixed = XR_NEW(state->task, code_pair);
        build_table(state, &state->fixed->main, main_lengths, sizeof main_lengths, main_meaning);
        build_table(state, &state->fixed->distance, distance_lengths, sizeof distance_lengths,
                    distance_meaning);
    }
    return state->fixed;
}

/* A symbol is a length, or a count of repeats: of the previous length, or of 0. */
static void read_code_lengths(inflater *state, const code_table *table, uint8_t *lengths, size_t total)
{
    for (size_t count = 0; count < total;) {
        refill(state, &state->input);
        table_entry entry = decode(&state->input, table, root_mask(table));
        if (entry.kind != KIND_LITERAL || (entry.value == XR_REPEAT_PREVIOUS && count == 0)) {
            fail(state, BAD_CODE);
        }
        if (entry.value < XR_REPEAT_PREVIOUS) {
            lengths[count++] = (uint8_t)entry.value;
            continue;
        }
        xr_symbol_range range = xr_repeat_range(entry.value);
        size_t repeats = range.base + take(&state->input, range.extra_bits);
        if (repeats > total - count) {
            fail(state, BAD_CODE);
        }
        memset(lengths + count, entry.value == XR_REPEAT_PREVIOUS ? lengths[count - 1] : 0, repeats);
        count += repeats;
    }
}

/* The lengths of the block's two codes are themselves coded, with a third that borrows the main table. */
static const code_pair *read_dynamic_codes(inflater *state)
{
    size_t main_symbols = XR_FIRST_LENGTH_SYMBOL + read_bits(state, 5);
    size_t distance_symbols = 1 + read_bits(state, 5);
    size_t header_symbols = 4 + read_bits(state, 4);
    uint8_t lengths[XR_FIXED_MAIN_SYMBOLS + XR_FIXED_DISTANCE_SYMBOLS] = {0};
    for (size_t i = 0; i < header_symbols; i++) {
        lengths[xr_header_symbol_order[i]] = (uint8_t)read_bits(state, 3);
    }
    code_pair *codes = state->dynamic;
    build_table(state, &codes->main, lengths, XR_HEADER_SYMBOLS, literal_meaning);
    read_code_lengths(state, &codes->main, lengths, main_symbols + distance_symbols);
    build_table(state, &codes->main, lengths, main_symbols, main_meaning);
    build_table(state, &codes->distance, lengths + main_symbols, distance_symbols, distance_meaning);
    return codes;
}

/* A match may be longer than its distance, and then repeats the bytes that it has just written. So each piece
 * that is copied must be no longer than the distance. The last piece may run on into the slack. */
static inline void copy_match(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance;
    if (distance >= 16) {
        for (size_t i = 0; i < length; i += 16) {
            memcpy(to + i, from + i, 16);
        }
    } else if (distance >= 8) {
        for (size_t i = 0; i < length; i += 8) {
            memcpy(to + i, from + i, 8);
        }
    } else {
        /* Fill a word with the pattern, and step by as many whole periods as it holds. */
        static const uint8_t steps[8] = {0, 8, 8, 6, 8, 5, 6, 7};
        uint64_t pattern = xr_load_little64(from) & ((UINT64_C(1) << 8 * distance) - 1);
        for (size_t filled = 8 * distance; filled < 64; filled *= 2) {
            pattern |= pattern << filled;
        }
        for (size_t i = 0, step = steps[distance]; i < length; i += step) {
            xr_store_little64(to + i, pattern);
        }
    }
}

/* Works on copies of the state, which the output's bytes cannot alias. One refill serves a length and a
 * distance with their extra bits: 48 at most. */
static void inflate_coded_block(inflater *state, const code_pair *codes)
{
    bit_reader input = state->input;
    uint8_t *next = state->next;
    const uint8_t *end = state->end;
    uint32_t main_mask = root_mask(&codes->main);
    uint32_t distance_mask = root_mask(&codes->distance);
    for (;;) {
        refill(state, &input);
        table_entry entry = decode(&input, &codes->main, main_mask);
        if (entry.kind == KIND_LITERAL) {
            if (next == end) {
                fail(state, TOO_LONG);
            }
            *next++ = (uint8_t)entry.value;
            continue;
        }
        if (entry.kind == KIND_END) {
            break;
        }
        size_t length = entry.value + take(&input, entry.kind);
        table_entry far = decode(&input, &codes->distance, distance_mask);
        size_t distance = far.value + take(&input, far.kind);
        if (entry.kind == KIND_INVALID || far.kind == KIND_INVALID ||
            distance > (size_t)(next - state->start)) {
            fail(state, BAD_CODE);
        }
        if (length > (size_t)(end - next)) {
            fail(state, TOO_LONG);
        }
        copy_match(next, distance, length);
        next += length;
    }
    state->input = input;
    state->next = next;
}

/* Its size, the same with every bit turned over, and then its bytes. */
static void inflate_stored_block(inflater *state)
{
    const uint8_t *header = read_bytes(state, 4);
    size_t size = xr_load_little16(header);
    if ((size ^ xr_load_little16(header + 2)) != UINT16_MAX) {
        fail(state, BAD_CODE);
    }
    if (size > (size_t)(state->end - state->next)) {
        fail(state, TOO_LONG);
    }
    memcpy(state->next, read_bytes(state, size), size);
    state->next += size;
}

/* Each block starts with a bit that says whether it is the last, and two for its type. */
static void inflate_blocks(inflater *state)
{
    for (bool last = false; !last;) {
        last = read_bits(state, 1);
        switch (read_bits(state, 2)) {
        case XR_BLOCK_STORED: inflate_stored_block(state); break;
        case XR_BLOCK_FIXED: inflate_coded_block(state, fixed_codes(state)); break;
        case XR_BLOCK_DYNAMIC: inflate_coded_block(state, read_dynamic_codes(state)); break;
        default: fail(state, BAD_CODE);
        }
    }
}

/* A zlib stream is two bytes that name its method, then blocks, and then an Adler-32 sum of the output. */
void xr_inflate(xr_task *task, xr_inflate_origin origin, const uint8_t *stream, size_t stream_size,
                uint8_t *output, size_t output_size)
{
    xr_task scratch = xr_task_scratch(task);
    inflater state = {
        .task = &scratch, .origin = origin, .input = {.next = stream, .end = stream + stream_size}};
    state.start = state.next = output;
    state.end = output + output_size;
    state.dynamic = XR_NEW(&scratch, code_pair);
    const uint8_t *header = read_bytes(&state, 2);
    if (xr_load_big16(header) % 31 != 0 || header[0] % 16 != ZLIB_METHOD_DEFLATE ||
        header[1] & ZLIB_PRESET_DICTIONARY) {
        fail(&state, "its compressed data has no zlib header");
    }
    inflate_blocks(&state);
    uint32_t checksum = xr_load_big32(read_bytes(&state, 4));
    if (state.next != state.end) {
        fail(&state, "it holds less data than its header says");
    }
    if (checksum != xr_adler32(output, output_size)) {
        fail(&state, "the checksum of its data is wrong");
    }
    xr_arena_destroy(scratch.arena);
}

/* A stated size that the stream could never fill is refused before any memory is taken for it. */
uint8_t *xr_inflate_copy(xr_task *task, xr_inflate_origin origin, const uint8_t *stream, size_t stream_size,
                         size_t output_size)
{
    if (output_size / XR_INFLATE_MAX_RATIO > stream_size) {
        fail(&(inflater){.task = task, .origin = origin}, CUT_SHORT);
    }
    xr_task scratch = xr_task_scratch(task);
    uint8_t *output = xr_alloc(task, output_size + XR_INFLATE_SLACK, 1);
    xr_inflate(task, origin,
               memcpy(xr_alloc(&scratch, stream_size + XR_INFLATE_SLACK, 1), stream, stream_size),
               stream_size, output, output_size);
    xr_arena_destroy(scratch.arena);
    return output;
}
