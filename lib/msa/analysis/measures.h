/* How much a board resembles a set of solutions of its puzzle. docs/comparing.md defines each
 * measure. */
#pragma once

#include "msa/board.h"

/* What a cell can show: a base, an ambiguous base, or no brick. */
enum { SYMBOL_NONE = BASE_AMBIGUOUS + 1, SYMBOLS };

typedef struct {
    uint32_t gaps;
    uint32_t symbols[SYMBOLS];
} cell_votes;

/* The solutions, tallied so that the time to measure a board does not depend on their number. A
 * zeroed one is ready to be built, and may be built again. */
typedef struct {
    const puzzle *game;
    size_t count;
    size_t gaps;             /* in all of them */
    double length;           /* of the cells' counts of gaps, as a vector */
    const row_set *centroid; /* the first of the solutions that have the greatest cosine */
    cell_votes *cells;       /* column by column, from the floor up */
    uint32_t *stacks; /* for each column, brick and k: how many have over k gaps just under it */
    size_t cell_capacity;
    size_t stack_capacity;
} consensus;

typedef struct {
    double cosine;            /* to the consensus of gaps */
    double jensen_shannon;    /* likewise */
    double hamming;           /* a mean over the solutions */
    double incompatibilities; /* likewise */
    double levenshtein;       /* to the centroid */
} likeness;

/* There is at least one solution. The puzzle and the boards are borrowed. */
CHECKED bioopt_status consensus_build(consensus *self, const puzzle *game,
                                      const row_set *const *solutions, size_t count);
void consensus_clear(consensus *self);

likeness consensus_measure(const consensus *self, const row_set *board);
