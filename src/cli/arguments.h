/* The command line, once read. An option means the same in every command that takes it, so one struct serves
 * them all. A new option is a field here and a row in a command's table (command.h). */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/task.h"

typedef XR_LIST(const char *) cli_list;

typedef struct cli_number {
    bool given;
    double value;
} cli_number;

typedef struct cli_integer {
    bool given;
    uint32_t value;
} cli_integer;

typedef struct cli_size {
    bool given;
    int32_t width, height;
} cli_size;

/* Both ends are included. */
typedef struct cli_range {
    bool given, all;
    uint32_t first, last;
} cli_range;

/* Part `number` of `count`, from 1. */
typedef struct cli_shard {
    uint32_t number, count;
} cli_shard;

/* What was not given is zero. */
typedef struct cli_arguments {
    cli_list operands;
    bool help, json, strict;
    const char *output;

    /* Every command that draws */
    cli_size size;
    cli_integer threads, until, samples;
    const char *backend, *graphics_api;
    cli_number time;
    cli_list include_folders, overrides;
    const char *mesh, *wall, *mask, *replacement, *save_scene;

    /* render */
    const char *dump, *view;
    bool no_legend, alpha, raw, stats, watch;
    cli_range frames;
    cli_number fps;

    /* explain */
    bool brief;

    /* bench */
    cli_integer runs;
    cli_number duration;

    /* compare and test */
    cli_integer tolerance, depth_tolerance, max_pixels;
    const char *diff, *golden, *failures, *junit;
    bool as_depth, update, tap;
    cli_list filters;
    cli_shard shard;

    /* help */
    bool man;
} cli_arguments;

#endif
