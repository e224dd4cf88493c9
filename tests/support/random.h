/* Seeded random numbers for property tests. Draw them one to a statement or an initialiser: compilers differ
 * in the order of a call's arguments, and a seed should mean the same to all. */
#ifndef XR_TESTS_RANDOM_H
#define XR_TESTS_RANDOM_H

#include "support/in_task.h"

/* Start it as {seed}. */
typedef struct dice {
    uint64_t state;
} dice;

uint32_t roll_bits(dice *from);
uint32_t roll_below(dice *from, uint32_t limit);

/* Both ends included. */
int32_t roll_int(dice *from, int32_t low, int32_t high);
float roll_float(dice *from, float low, float high);

bool one_in(dice *from, uint32_t chances);

#define ROLL_ITEM(from, array) ((array)[roll_below(from, XR_COUNT(array))])

/* Bits at which float and integer operations have their special cases: NaN, infinities, denormals, both
 * zeros, ties, and the ends of each range. */
enum { EDGE_COUNT = 56 };
extern const uint32_t edge_bits[EDGE_COUNT];

/* An everyday number, one of edge_bits, or any bits at all. */
float roll_any_float(dice *from);

/* Runs the test with Check's _i as its seed, for seeds 1 to `count`, or fewer (thin.h). In the environment,
 * XRAST_SEEDS=7 or XRAST_SEEDS=1-5000 chooses others. */
void add_seeded_test(TCase *tests, const TTest *test, int count);

#endif
