/* The alignment that is being worked on. It holds each distinct sequence once, so identical ones
 * come out identical, and a thousand copies weigh no more than one. */
#pragma once

#include "msa/alignment.h"
#include "msa/puzzle.h"

/* What one column holds. */
typedef struct {
    uint32_t bases[BASES + 1];
    uint32_t spanning; /* sequences that start no later and end no earlier */
} column_tally;

/* The pairs of bases that rows make with a typical partner, and how many of them are right. */
typedef struct {
    double pairs;
    double right_pairs;
} pair_count;

static inline double pair_confidence(pair_count count)
{
    return count.pairs > 0 ? count.right_pairs / count.pairs : 1;
}

typedef struct {
    const uint8_t *bases;
    size_t length;
    uint32_t *columns; /* if it is placed */
    uint32_t *wishes;  /* where it is to move */
    bool *sure;        /* of each base, that it is in or near its right column */
    bool placed;
    pair_count expected; /* when it last moved */
} draft_row;

/* A zeroed one is empty. */
typedef struct {
    size_t count;
    draft_row *rows;
    size_t longest;
    size_t letters; /* in all rows */
    size_t width;   /* no column is empty */
    column_tally *tallies;
    float background[BASES];

    size_t *row_of; /* for each sequence of the input that is not empty */
    uint8_t *bases;
    uint32_t *numbers;
    bool *flags;
} draft;

/* A wish is for a column that there is, or for a new one before it (or after the last). */
static inline uint32_t wish_column(size_t column)
{
    return (uint32_t)(2 * column + 1);
}

static inline uint32_t wish_new_column(size_t before)
{
    return (uint32_t)(2 * before);
}

/* The rows start in the input's columns if `placed`, and otherwise nowhere. */
CHECKED bioopt_status draft_init(draft *self, const bioopt_alignment *input, bool placed);
void draft_clear(draft *self);

/* Moves these rows to their wishes. Those that want new columns in one place share them. */
CHECKED bioopt_status draft_grant(draft *self, const uint32_t *rows, size_t count);

/* Marks as sure the bases that lie well within a stretch where their row spells the consensus. */
void draft_trust_consensus(draft *self);

/* The sum over the rows. */
pair_count draft_expect(const draft *self);

/* The input's sequences in the draft's columns. Every row is placed. */
CHECKED bioopt_status draft_publish(const draft *self, const bioopt_alignment *input,
                                    bioopt_alignment **result);
