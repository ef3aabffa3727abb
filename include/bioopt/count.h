/* Counting the k-mers in the reads of one sample or of a cohort. */
#ifndef BIOOPT_COUNT_H
#define BIOOPT_COUNT_H

#include <bioopt/matrix.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

BIOOPT_CHECKED bioopt_status bioopt_count_options_create(bioopt_options **options);

/* Checks every file of the sheet, and makes a run that counts each sample and merges the counts. */
BIOOPT_CHECKED bioopt_status bioopt_count_start(const bioopt_sheet *sheet,
                                                const bioopt_options *options, bioopt_run **run);

/* The counts of a run that is complete, with one column a sample. */
BIOOPT_CHECKED bioopt_status bioopt_count_result(const bioopt_run *run, bioopt_matrix **matrix);

#ifdef __cplusplus
}
#endif
#endif
