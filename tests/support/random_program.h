/* Random shader programs, written with the builder so that they reach every operation. */
#ifndef XR_TESTS_RANDOM_PROGRAM_H
#define XR_TESTS_RANDOM_PROGRAM_H

#include <xrast/program.h>

#include "support/random.h"

/* The program reads these uniforms, if it happens to:
 *
 *     "matrix"    16 numbers that turn POSITION into the clip position
 *     "numbers"   RANDOM_NUMBER_COUNT operands
 *     "operands"  a texture that it samples with a point filter, for operands that differ at each pixel
 *     and a texture of each kind, under other names */
enum { RANDOM_NUMBER_COUNT = 8 };

typedef struct program_recipe {
    uint32_t vertex_steps, fragment_steps; /* A step is an operation, a formula, a sample or a loop. */
    bool hashes; /* The colour is a hash of every result, so that each bit counts. */
    bool discards, writes_depth;
} program_recipe;

/* The caller destroys it. */
xrast_program *roll_program(xr_task *task, dice *from, const program_recipe *recipe);

/* Both stages as written, an instruction to a line. */
void print_program(const xrast_program *program);

#endif
