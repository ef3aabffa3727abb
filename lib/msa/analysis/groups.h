/* The records of a list, gathered by puzzle, however its bases and guides were spelt. */
#pragma once

#include "msa/records.h"

/* Whether puzzles that differ only in their tokens count as one. */
typedef enum { TOKENS_APART, TOKENS_POOLED } grouping;

typedef struct {
    size_t count;    /* of distinct puzzles, in the order of their first records */
    size_t *starts;  /* of each in `members`, and then the end */
    size_t *members; /* the records' numbers, rising within a group */
} puzzle_groups;

/* Shown each record as it is unpacked, which saves its caller a pass of its own. */
typedef bioopt_status (*record_visitor)(void *context, size_t index, const puzzle_record *record);

CHECKED bioopt_status groups_find(const bioopt_puzzles *list, grouping rule, record_visitor visit,
                                  void *context, puzzle_groups *groups);
void groups_clear(puzzle_groups *groups);

static inline size_t group_size(const puzzle_groups *groups, size_t group)
{
    return groups->starts[group + 1] - groups->starts[group];
}
