/* Which rows can still be full, once some must be. It works on sets of columns, all at once. */
#pragma once

#include "msa/puzzle.h"

/* Bit c stands for column c. */
typedef uint64_t column_set;

/* Each table is by row, and then by the gaps below that row. */
typedef struct {
    size_t rows;
    size_t lifts;
    column_set all;
    column_set fit[MOST_ROWS][MOST_ROWS];           /* whose brick there would match */
    column_set arrive[MOST_ROWS + 1][MOST_ROWS];    /* that can fill the forced rows below */
    column_set go_on[MOST_ROWS + 1][MOST_ROWS + 1]; /* and those from there up */
} filling;

void filling_begin(filling *self, const puzzle *game);

/* Those of the `open` rows that are not shown to need more tokens, each together with the `forced`
 * ones. */
row_set filling_possible(filling *self, row_set forced, row_set open, size_t tokens);
