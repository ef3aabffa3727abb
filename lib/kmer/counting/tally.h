/* Counting one sample, in short steps that any number of threads can share. */
#pragma once

#include "kmer/counting/feed.h"
#include "kmer/counting/sorter.h"

typedef struct tally tally;

/* One of the plan's lanes. It keeps its memory from one sample to the next. */
CHECKED bioopt_status tally_create(count_plan *plan, tally **counter);
void tally_destroy(tally *counter);

/* Starts on a sample, and is busy until `counts` is complete. */
CHECKED bioopt_status tally_begin(tally *counter, size_t sample, sample_counts *counts);
bool tally_busy(const tally *counter);

/* Works for a few milliseconds. `scratch` has an item for each thread. */
CHECKED bioopt_status tally_step(tally *counter, size_t threads, sorter_scratch *scratch);

/* The work done on all its samples so far, measured in bytes of their files. */
double tally_progress(const tally *counter);

void sorter_scratch_clear(sorter_scratch *scratch);
