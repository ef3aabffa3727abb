/* One pass that merges volumes into another, in short steps and within a given memory. */
#pragma once

#include "kmer/storage/tournament.h"

/* A volume whose columns go to those from `column` on. */
typedef struct {
    volume rows;
    size_t column;
} merge_input;

typedef struct {
    int64_t k;
    kmer_range range;
    count_filter filter;
    size_t room; /* bytes for the blocks that are on their way through */
} merge_rules;

/* The least room that an input needs. */
size_t merge_cost(const merge_input *input);

/* A zeroed one is ready to begin. */
typedef struct {
    merge_rules rules;
    volume_writer *writer;
    struct merge_window *windows;
    entrant *entrants;
    size_t count;
    uint64_t size;     /* of all inputs */
    size_t step_bytes; /* of them in a step, beyond the least */
    kmer_range step;   /* its `low` is as far as the pass has come */
    kmer *starts;      /* of the ranges of a step */
    size_t start_capacity;
    kmer_store *merged; /* for each of those */
    size_t range_count;
    size_t range_capacity;
    kmer_store unwritten;
    bool done;
} merge_pass;

/* The inputs are in order as for a tournament, and `first_column` becomes the writer's
 * first. They are borrowed, but what they have in memory is used up. */
CHECKED bioopt_status merge_begin(merge_pass *pass, merge_input *inputs, size_t count,
                                  size_t first_column, merge_rules rules, volume_writer *writer);
CHECKED bioopt_status merge_step(merge_pass *pass, size_t threads);
double merge_fraction(const merge_pass *pass);
void merge_clear(merge_pass *pass);
