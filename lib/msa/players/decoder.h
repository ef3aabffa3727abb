/* From a network's logits to a legal board, and the losses that train them. A board's worth is the
 * sum of the logits of what lies in its cells. Nothing here sees a base, a guide or the score. */
#pragma once

#include "msa/players/knapsack.h"

/* A cell has a logit for a gap, and then one for the brick that has been lifted by 0, 1 and so on,
 * below `lifts`. A brick that is lifted further is worth 0, and so is a cell above the top brick.
 */
enum { LOGIT_GAP, LOGIT_FIRST_LIFT };
enum { MOST_LIFTS = 16 };

typedef struct {
    const puzzle *game;
    size_t lifts;
    const float *values; /* [column][row][logit] */
} board_logits;

static inline size_t logits_per_cell(size_t lifts)
{
    return LOGIT_FIRST_LIFT + lifts;
}

/* A column's bricks and gaps share its rows, so it has the most nodes with half of each. */
enum { MOST_NODES = (MOST_ROWS / 2 + 1) * (MOST_ROWS / 2 + 1) };

/* One thread's memory. */
typedef struct {
    double nodes[MOST_COLUMNS][MOST_NODES];           /* by bricks placed, then by gaps */
    double totals[MOST_COLUMNS + 1][MOST_TOKENS + 1]; /* by columns placed, then by tokens */
} decoder;

/* The legal board of greatest worth. It is legal even if the logits are not numbers. */
void decoder_best_board(decoder *self, const board_logits *logits, row_set *board);

/* Minus the log of a legal board's probability, if that of every legal board goes with the
 * exponential of its worth. `gradient` is laid out as the logits are, or is NULL. */
double decoder_board_loss(decoder *self, const board_logits *logits, const row_set *board,
                          float *gradient);

/* The sum of each cell's own cross-entropy. Without any lifts, that is gap against no gap. */
double decoder_cell_loss(const board_logits *logits, const row_set *board, float *gradient);
