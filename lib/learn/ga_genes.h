/* Operators on genomes that need no hints. Each changes `genes`, of which there are `count` > 0.
 * Where `rewards` is not NULL, it has the reward of each gene's step, and cuts favour low ones. */
#pragma once

#include "core/random.h"

/* In a positional genome: a step whose action is to be chosen afresh when it is played. */
enum { GENE_BLANK = -1 };

/* Two neighbouring segments of a permutation change places. `scratch` has room for every gene. */
void genes_swap_segments(rng *random, int32_t *genes, const float *rewards, size_t count,
                         int32_t *scratch);

/* Order crossover: a segment of a permutation stays, and the rest follows the mate's order. */
void genes_cross_orders(rng *random, int32_t *genes, const int32_t *mate, size_t count,
                        int32_t *scratch);

/* The permutation of 0 .. count - 1 that starts with these actions, without their repeats. */
void genes_from_actions(int32_t *genes, size_t count, const int32_t *actions, size_t steps,
                        int32_t *scratch);

/* Two-point crossover: a segment is copied from the same place in the mate. */
void genes_cross_places(rng *random, int32_t *genes, const int32_t *mate, size_t count);

/* Blanks a few neighbouring genes, or now and then all from there on. */
void genes_blank(rng *random, int32_t *genes, const float *rewards, size_t count);
