/* The demonstrations that a network trains on, and those that are held out. */
#pragma once

#include "msa/records.h"

/* Boards of one size, which go through a network together. */
typedef struct {
    const uint32_t *records;
    size_t count;
    size_t columns, rows;
} shard;

static inline size_t shard_cells(const shard *part)
{
    return part->count * part->columns * part->rows;
}

typedef struct {
    size_t puzzles; /* whatever their tokens */
    size_t count;
    size_t cells;
    uint32_t *records; /* numbers in the syllabus's list, by the size of the board */
    shard *shards;     /* in the same order */
    size_t shard_count;
    uint32_t *order; /* of the shards in this epoch */
} shard_set;

/* Deals the boards of each size anew, and shuffles the shards. */
void shard_set_shuffle(shard_set *self, rng *random);

typedef struct {
    bool filter;
    double held_out; /* the share of the puzzles, or OPTION_AUTO */
    size_t shard_boards;
    uint64_t seed;
} syllabus_rules;

/* A zeroed one can be cleared. */
typedef struct {
    bioopt_puzzles *list; /* of those that passed the filter */
    size_t given;
    size_t overspent; /* in the list, but with more gaps than tokens, and so in neither set */
    shard_set training;
    shard_set held_out;
} syllabus;

/* `options` has the filter's. */
CHECKED bioopt_status syllabus_init(syllabus *self, const bioopt_puzzles *demonstrations,
                                    const bioopt_options *options, syllabus_rules rules);
void syllabus_clear(syllabus *self);
