/* The most that the rest of a puzzle can earn, if bricks are placed column by column from the floor
 * up. Each match in a row that could be full is paid its share of the bonus, whether or not the row
 * fills. That makes the columns independent but for their tokens, so one dynamic programme gives
 * every value, and none is too low. */
#pragma once

#include "msa/board.h"

/* A zeroed one is empty. */
typedef struct {
    row_set fillable;                /* the rows that there are tokens enough to fill, each alone */
    size_t starts[MOST_COLUMNS + 1]; /* of each column in `values` */
    int32_t *values;                 /* by column, brick, lift and tokens */
} outlook;

CHECKED bioopt_status outlook_init(outlook *self, const puzzle *game);
void outlook_clear(outlook *self);

/* What a brick and all after it can earn, for each number of tokens left, when there are `lift`
 * gaps below it already. The brick after a column's last stands for the next column's first. */
static inline int32_t *outlook_from(const outlook *self, const puzzle *game, size_t column,
                                    size_t brick, size_t lift)
{
    if (brick == game->columns[column].length) {
        return self->values + self->starts[column + 1];
    }
    const size_t lifts = puzzle_most_lift(game, column) + 1;
    return self->values + self->starts[column] + (brick * lifts + lift) * (game->tokens + 1);
}

/* No solution scores more. */
static inline int32_t outlook_bound(const outlook *self, const puzzle *game)
{
    return self->values[game->tokens];
}
