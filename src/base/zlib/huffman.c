/* Huffman codes of limited length, and the fixed tables of deflate. */
#include "base/zlib/huffman.h"

#include <string.h>

const uint8_t xr_header_symbol_order[XR_HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                           11, 4,  12, 3, 13, 2, 14, 1, 15};

/* 3 to 6 of the previous length, 3 to 10 zeros, and 11 to 138 zeros. */
xr_symbol_range xr_repeat_range(uint32_t symbol)
{
    static const xr_symbol_range ranges[] = {{3, 2}, {3, 3}, {11, 7}};
    return ranges[symbol - XR_REPEAT_PREVIOUS];
}

/* The table in section 3.2.5 of RFC 1951, as a formula: eight symbols stand for one length each, and then
 * every four take one more extra bit. The longest match has a symbol to itself. */
xr_symbol_range xr_length_range(uint32_t symbol)
{
    if (symbol == XR_LONGEST_MATCH_SYMBOL) {
        return (xr_symbol_range){XR_LONGEST_MATCH, 0};
    }
    uint32_t index = symbol - XR_FIRST_LENGTH_SYMBOL;
    uint32_t extra_bits = index < 4 ? 0 : index / 4 - 1;
    return (xr_symbol_range){XR_SHORTEST_MATCH + ((index - 4 * extra_bits) << extra_bits), extra_bits};
}

/* Likewise, four symbols stand for one distance each, and then every two take one more extra bit. */
xr_symbol_range xr_distance_range(uint32_t symbol)
{
    uint32_t extra_bits = symbol < 2 ? 0 : symbol / 2 - 1;
    return (xr_symbol_range){1 + ((symbol - 2 * extra_bits) << extra_bits), extra_bits};
}

/* From section 3.2.6 of RFC 1951. */
void xr_huffman_fixed_lengths(uint8_t main_lengths[XR_FIXED_MAIN_SYMBOLS],
                              uint8_t distance_lengths[XR_FIXED_DISTANCE_SYMBOLS])
{
    memset(main_lengths, 8, XR_FIXED_MAIN_SYMBOLS);
    memset(main_lengths + 144, 9, 256 - 144);
    memset(main_lengths + 256, 7, 280 - 256);
    memset(distance_lengths, 5, XR_FIXED_DISTANCE_SYMBOLS);
}

/* The leaves come first, lightest first; the nodes that join them follow, and are made in order of weight. */
typedef struct tree_node {
    uint32_t weight;
    uint16_t symbol, parent, depth;
} tree_node;

/* Insertion keeps equal weights in order of symbol. A complete code needs two leaves, used or not. */
static size_t sort_leaves(const uint32_t *counts, size_t symbols, tree_node *nodes)
{
    size_t leaves = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        if (counts[symbol] == 0 && leaves + (symbols - symbol) > 2) {
            continue;
        }
        size_t slot = leaves++;
        for (; slot > 0 && nodes[slot - 1].weight > counts[symbol]; slot--) {
            nodes[slot] = nodes[slot - 1];
        }
        nodes[slot] = (tree_node){.weight = counts[symbol], .symbol = (uint16_t)symbol};
    }
    return leaves;
}

/* Huffman's algorithm, with two queues: joins the two lightest nodes until one is left. Returns the greatest
 * depth. */
static uint32_t grow_tree(tree_node *nodes, size_t leaves)
{
    size_t next_leaf = 0;
    size_t next_joint = leaves;
    size_t end = leaves;
    for (; end + 1 < 2 * leaves; end++) {
        nodes[end] = (tree_node){0};
        for (int side = 0; side < 2; side++) {
            size_t *lightest = &next_joint;
            if (next_leaf < leaves &&
                (next_joint == end || nodes[next_leaf].weight <= nodes[next_joint].weight)) {
                lightest = &next_leaf;
            }
            nodes[end].weight += nodes[*lightest].weight;
            nodes[(*lightest)++].parent = (uint16_t)end;
        }
    }
    /* The root is last, and each node comes before its parent. A leaf's depth is the length of its code. */
    for (size_t i = end - 1; i-- > 0;) {
        nodes[i].depth = (uint16_t)(nodes[nodes[i].parent].depth + 1);
    }
    return nodes[0].depth;
}

void xr_huffman_lengths(const uint32_t *counts, size_t symbols, uint32_t longest, uint8_t *lengths)
{
    tree_node nodes[2 * XR_MAIN_SYMBOLS] = {{0}};
    size_t leaves = sort_leaves(counts, symbols, nodes);
    /* Raising the weights of the rarest symbols makes the tree shallower, and costs the others little. */
    for (uint32_t lightest = 2; grow_tree(nodes, leaves) > longest; lightest *= 2) {
        for (size_t i = 0; i < leaves && nodes[i].weight < lightest; i++) {
            nodes[i].weight = lightest;
        }
    }
    memset(lengths, 0, symbols);
    for (size_t i = 0; i < leaves; i++) {
        lengths[nodes[i].symbol] = (uint8_t)nodes[i].depth;
    }
}

/* Deflate packs a Huffman code from its highest bit, but all else from the lowest. Reversed, a code can be
 * handled like any other number. This swaps single bits, then pairs, fours and bytes. */
static uint16_t reverse_bits(uint32_t code, uint32_t length)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    code = (code & 0x00FF) << 8 | code >> 8;
    return (uint16_t)(code >> (16 - length));
}

/* Codes of one length count up in the order of their symbols. The next length goes on from there, with a bit
 * more. */
void xr_huffman_codes(const uint8_t *lengths, size_t symbols, uint16_t *codes)
{
    uint32_t counts[XR_LONGEST_CODE + 1] = {0};
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        counts[lengths[symbol]]++;
    }
    uint32_t next[XR_LONGEST_CODE + 1] = {0};
    for (size_t length = 2; length <= XR_LONGEST_CODE; length++) {
        next[length] = 2 * (next[length - 1] + counts[length - 1]);
    }
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        uint32_t length = lengths[symbol];
        codes[symbol] = length > 0 ? reverse_bits(next[length]++, length) : 0;
    }
}
