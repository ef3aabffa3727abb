/* Places columns, each on its own, for the most worth with each number of gaps. A player says what
 * a brick or a gap is worth in each row. */
#pragma once

#include "msa/puzzle.h"

/* What a cell above a column's top brick holds, after the bases. */
enum { EMPTY = BASE_AMBIGUOUS + 1, CELL_KINDS };

/* A worth is within these limits, or is FORBIDDEN. */
enum { LEAST_WORTH = -32, MOST_WORTH = 212, FORBIDDEN = -16000 };

/* A placement that is allowed is worth this much, and any other less. */
enum { LEAST_VALUE = MOST_ROWS * LEAST_WORTH };
_Static_assert(FORBIDDEN + MOST_ROWS * MOST_WORTH < LEAST_VALUE, "a forbidden cell must show");

typedef struct {
    int16_t cell[CELL_KINDS];
    int16_t gap; /* not above 0 */
} row_worth;

/* The tables are by row, then by the gaps below that row, then by column. */
typedef struct {
    const puzzle *game;
    size_t first; /* of the columns being placed */
    size_t count;
    size_t width; /* that count, padded */
    size_t lifts;
    size_t fresh; /* the rows whose values are up to date */
    int16_t gap_worth[MOST_ROWS];
    int16_t kinds[2 * MOST_ROWS * MOST_COLUMNS];
    int16_t worths[MOST_ROWS * MOST_ROWS * MOST_COLUMNS];
    int16_t values[(MOST_ROWS + 1) * (MOST_ROWS + 1) * MOST_COLUMNS];
} placer;

/* Takes up some columns of a puzzle. Every row's worth must then be set. */
void placer_begin(placer *self, const puzzle *game, size_t first, size_t count);
void placer_set_row(placer *self, size_t row, const row_worth *worth);

/* Adds each column's `extra` to the cells of a row, just set, that are worth more than 0. */
void placer_raise_row(placer *self, size_t row, const int16_t extra[MOST_COLUMNS]);

/* Brings the values up to date, and gives the number of cells that took. */
size_t placer_update(placer *self);

/* Where the values of the cells below `row` begin. Each row's have a margin, for a lift of -1. */
static inline size_t placer_level(const placer *self, size_t row)
{
    return (row * (self->lifts + 1) + 1) * self->width;
}

/* The worth of a column's best placement with these gaps, which are within puzzle_most_lift(). A
 * gap may be wasted above the top brick. It is below LEAST_VALUE if there is no such placement.
 */
static inline int32_t placer_value(const placer *self, size_t column, size_t gaps)
{
    return self
        ->values[placer_level(self, self->game->rows) + gaps * self->width + column - self->first];
}

/* That placement, if it is worth more than any with fewer gaps: of several, the one in which every
 * brick lies lowest. */
row_set placer_bricks(const placer *self, size_t column, size_t gaps);
