/* Counts in the work folder: what they are called, and taking them up again. */
#pragma once

#include "core/run.h"
#include "kmer/counting/plan.h"

/* A sample's counts: the sum of some volumes of one column. A zeroed one is empty. */
typedef struct {
    volume *parts;
    size_t part_count;
    sample_totals totals;
    bool is_recalled;
} sample_counts;

void sample_counts_clear(sample_counts *counts);

/* Opens the work folder, if there is one, and gives the plan its keys. */
CHECKED bioopt_status kept_open(count_plan *plan, const char *folder);

/* Each gives the path at which to keep counts. False if they are not to be kept. */
bool kept_sample_path(const count_plan *plan, size_t sample, piece_path *path);
bool kept_matrix_path(const count_plan *plan, piece_path *path);

/* Tells the user of counts in the folder that belong to something else. */
CHECKED bioopt_status kept_note_others(const count_plan *plan, const bioopt_run *run);

/* Each reads a piece through, and takes it if it is sound and the run is not cancelled first. The
 * matrix is otherwise left NULL. Its samples may have other names and classes than the sheet's. */
CHECKED bioopt_status kept_recall_sample(const count_plan *plan, size_t sample,
                                         const bioopt_run *run, sample_counts *counts);
CHECKED bioopt_status kept_recall_matrix(const count_plan *plan, const bioopt_run *run,
                                         bioopt_matrix **matrix);

/* Vouches for a matrix that was written to its path. The samples' pieces stay, as a changed sheet
 * or filter can use them, unless the disk is short of room. */
CHECKED bioopt_status kept_conclude(const count_plan *plan, bioopt_matrix *matrix);
