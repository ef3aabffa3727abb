/* How each row's bonus is split among the columns, to be paid to each that matches there. Any split
 * pays a full row its bonus, and no row less than it earns, so any gives a bound. The bound is
 * tight when the shares go to the columns that miss: they are Lagrange multipliers, and are learnt
 * by averaging who missed. */
#pragma once

#include "msa/board.h"

/* By row, then by column. */
typedef struct {
    int16_t paid[MOST_ROWS][MOST_COLUMNS];
    uint32_t blame[MOST_ROWS][MOST_COLUMNS];
} bonus_shares;

/* The even split. */
void shares_begin(bonus_shares *self, const puzzle *game);

/* Moves some of a row's bonus to the columns that miss it, of which there is at least one.
 * `matches` has column_matches() for each column. */
void shares_learn(bonus_shares *self, const puzzle *game, const row_set *matches, size_t row);

/* What those matches are paid of a row's bonus. */
int32_t shares_paid(const bonus_shares *self, const puzzle *game, const row_set *matches,
                    size_t row);
