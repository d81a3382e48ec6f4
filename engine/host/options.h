// The command line.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

#define ENGINE_VERSION "0.1.0"

enum { MOST_MODS = 64 };

typedef struct {
    int width, height; // 0 if not given
} Size;

typedef struct {
    bool headless, trusted, no_reload, help, version, notices;
    bool is_exported; // the program is a game, and every operand is an argument for it
    long frames;      // 0 if not given
    long threads, memory_mib, save_mib;
    double time_limit; // seconds; 0 for none
    Size size, resolution;
    const char *screenshot, *gif, *record, *replay, *out, *isa, *new_game, *pack, *export;
    const char *mods[MOST_MODS + 1]; // ends with NULL
    char **operands;                 // what to run, then its arguments
    int operand_count;
} Options;

// Moves the operands to the front of `arguments`, which the result points into.
bool options_parse(int count, char **arguments, Options *options, Error *error);
void options_print_help(FILE *stream);
