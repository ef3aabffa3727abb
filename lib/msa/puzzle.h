/* An alignment puzzle: plain data, with no pointers. Row 0 is the floor. */
#pragma once

#include "core/memory.h"

#include <bioopt/puzzle.h>

enum { MOST_COLUMNS = BIOOPT_PUZZLE_MAX_SEQUENCES, MOST_ROWS = BIOOPT_PUZZLE_MAX_ROWS };

/* A, C, G and T are 0 to 3. No guide accepts an ambiguous base. */
enum { BASES = 4, BASE_AMBIGUOUS = BASES };

/* Bit r stands for row r. */
typedef uint64_t row_set;

typedef struct {
    size_t length;
    char letters[MOST_ROWS + 1]; /* as they were given */
    uint8_t bases[MOST_ROWS];
} puzzle_column;

typedef struct {
    size_t column_count;
    size_t rows;
    size_t longest;             /* of the columns */
    size_t tokens;              /* that the board has room for */
    double par;                 /* NaN unless one was given */
    row_set accepts[BASES + 1]; /* the rows whose guide has each base */
    char guides[MOST_ROWS][3];
    puzzle_column columns[MOST_COLUMNS];
} puzzle;

/* A puzzle as someone wrote it. */
typedef struct {
    const char *const *sequences;
    size_t count;
    const char *const *guides;
    size_t rows;
    size_t tokens;
    double par;
} puzzle_text;

/* Whatever is not A, C, G, T or U, in either case, is ambiguous. */
uint8_t letter_base(char letter);

/* Spells the two commonest of the bases and the gap, which is counted last. Where there is only one
 * symbol, the second is the gap. */
void guide_choose(const size_t counts[BASES + 1], char guide[3]);

/* Refuses a board that is empty or too large. */
CHECKED bioopt_status puzzle_check_size(size_t count, size_t rows);

CHECKED bioopt_status puzzle_init(puzzle *self, const puzzle_text *text);

/* The same without the checks, for text that is known to pass them. */
void puzzle_fill(puzzle *self, const puzzle_text *text);

/* The most gaps that one column can take. */
static inline size_t puzzle_most_lift(const puzzle *self, size_t column)
{
    return MIN(self->rows - self->columns[column].length, self->tokens);
}

/* The rows that accept one brick. */
static inline row_set puzzle_fits(const puzzle *self, size_t column, size_t brick)
{
    return self->accepts[self->columns[column].bases[brick]];
}

uint64_t puzzle_fingerprint(const puzzle *self);

/* `row` is below MOST_ROWS. */
static inline row_set rows_below(size_t row)
{
    return ((row_set)1 << row) - 1;
}

static inline bool rows_have(row_set rows, size_t row)
{
    return rows >> row & 1;
}

/* The builtin is a library call on baseline x86-64. */
static inline int32_t rows_count(row_set rows)
{
    rows -= rows >> 1 & 0x5555555555555555;
    rows = (rows & 0x3333333333333333) + (rows >> 2 & 0x3333333333333333);
    return (int32_t)(((rows + (rows >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* These two need a set that is not empty. */
static inline size_t rows_lowest(row_set rows)
{
    return (size_t)__builtin_ctzll(rows);
}

static inline size_t rows_highest(row_set rows)
{
    return MOST_ROWS - 1 - (size_t)__builtin_clzll(rows);
}
