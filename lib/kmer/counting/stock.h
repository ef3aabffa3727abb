/* The counts of the sample that a lane has in hand, as they come in parts. */
#pragma once

#include "kmer/counting/kept.h"
#include "kmer/storage/gather.h"

/* It must not move. One with only `plan` set is empty. */
typedef struct {
    count_plan *plan;
    size_t sample;
    sample_counts *counts;
    volume *parts;
    size_t part_count;
    size_t part_capacity;
    size_t bytes;     /* that they have in memory */
    spill_area runs;  /* for parts of this sample */
    spill_area shelf; /* for finished samples */
    bool is_finishing;
    bioopt_matrix *merged; /* not NULL while the parts are being merged */
    gather merging;
    piece_path path;
} stock;

void stock_begin(stock *held, size_t sample, sample_counts *counts);
void stock_clear(stock *held);

/* Where a part goes that is read from a file. */
volume_target stock_target(stock *held);

/* Each moves a part in. It goes to disk if the parts would have more than `room` in memory. */
CHECKED bioopt_status stock_add(stock *held, volume *part, size_t room);
CHECKED bioopt_status stock_add_store(stock *held, kmer_store *part, size_t room);

/* Each may begin to merge the parts. The first does so if many have piled up on disk. The second
 * hands a sample, whose totals are complete, over to its `counts`. */
CHECKED bioopt_status stock_compact(stock *held);
CHECKED bioopt_status stock_finish(stock *held);

static inline bool stock_is_merging(const stock *held)
{
    return held->merged != NULL;
}

CHECKED bioopt_status stock_merge_step(stock *held, size_t threads);
