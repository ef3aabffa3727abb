/* Random puzzles that look like the game's. */
#pragma once

#include "msa/puzzle.h"

typedef struct {
    size_t count;
    size_t length; /* of the first sequence; some others are a base shorter */
    size_t rows;
    size_t tokens;
} puzzle_size;

CHECKED bioopt_status puzzle_generate(puzzle_size size, uint64_t seed, puzzle *game);
