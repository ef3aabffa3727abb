/* Shares the tokens among a placer's columns, for the most worth with each number of tokens. */
#pragma once

#include "msa/players/placer.h"

enum { MOST_TOKENS = BIOOPT_PUZZLE_MAX_TOKENS };

/* More gaps for a column than the fewest that it needs, and what they add to its worth. */
typedef struct {
    int16_t cost;
    int16_t gain;
} upgrade;

typedef struct {
    size_t column;
    size_t count;
    upgrade upgrades[MOST_ROWS]; /* rising in cost and in gain */
} shelf;

typedef struct {
    size_t fewest; /* tokens with which every column can be placed */
    size_t most;   /* beyond which tokens are lacking, or add nothing */
    int32_t worth; /* with the fewest */
    size_t work;   /* the table cells that were computed */
    uint8_t least_gaps[MOST_COLUMNS];
    size_t shelf_count;
    shelf shelves[MOST_COLUMNS]; /* of the columns that have upgrades */
    /* What the shelves from each one on can gain, by spare tokens, after a margin. */
    int32_t gains[MOST_COLUMNS + 1][MOST_ROWS + MOST_TOKENS + 1];
} knapsack;

void knapsack_init(knapsack *self);

/* False if the tokens are too few to place every column. */
bool knapsack_fill(knapsack *self, const placer *columns, size_t tokens);

/* In these, `tokens` is from self->fewest to self->most. */
static inline int32_t knapsack_worth(const knapsack *self, size_t tokens)
{
    return self->worth + self->gains[0][MOST_ROWS + tokens - self->fewest];
}

/* The fewest tokens that are worth as much. */
size_t knapsack_trim(const knapsack *self, size_t tokens);

/* The gaps of each column. Ties leave the earlier columns with fewer. */
void knapsack_share(const knapsack *self, size_t tokens, uint8_t *gaps);
