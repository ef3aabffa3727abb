/* What is to be counted, and the checks that each file and sample suits it. */
#pragma once

#include "io/journal.h"
#include "io/reads.h"
#include "kmer/counting/budget.h"
#include "kmer/counting/count.h"
#include "kmer/matrix_data.h"
#include "kmer/trim.h"

/* What some counts are called in the work folder. Those of a pipe have no key. */
typedef struct {
    digest sum;
    bool exists;
} piece_key;

/* What all samples share. */
typedef struct {
    bioopt_sheet *sheet;
    kmer_spec spec;
    trimmer trimmer; /* if reads are not trimmed, it only looks for the common adapters */
    char *reference;
    kmer_selection only;
    uint64_t bytes; /* of all files but pipes */
    bool has_pipes;
    stream *first_input; /* the sheet's first file, if it is a pipe that has been looked into */
    count_filter filter;
    matrix_part part;
    count_budget budget;
    atomic_size_t finished_bytes; /* that finished samples have in memory */
    char *tmp_dir;
    journal *work;
    piece_key *sample_keys; /* NULL if nothing is kept */
    piece_key matrix_key;
} count_plan;

/* Fills a zeroed plan. It looks into the start of every file, to find now what would fail the count
 * later, and to let files of counts bring their k and trimming. */
CHECKED bioopt_status plan_make(const bioopt_sheet *sheet, const count_config *config,
                                count_plan *plan);
void plan_clear(count_plan *plan);

/* Makes counts that wait to be merged as light as can be: they give up their index, and any
 * descriptor that a path can give back. */
void plan_shelve(const count_plan *plan, volume *rows);

/* Opens a file of reads, with what the plan needs of them. Takes over `input`. */
CHECKED bioopt_status plan_open_reads(const count_plan *plan, stream *input, read_file **reads);

typedef enum { FILE_OF_READS, FILE_OF_TEXT_COUNTS, FILE_OF_BINARY_COUNTS } file_kind;

/* Recognises a file that has not been read from, and refuses counts that were made otherwise. */
CHECKED bioopt_status plan_check_file(const count_plan *plan, size_t sample, stream *input,
                                      file_kind *kind);

/* How many reads have each length, with KMER_MAX_K standing for any longer one. */
typedef struct {
    uint64_t reads[KMER_MAX_K + 1];
} length_census;

void census_add(length_census *census, const read_batch *batch);
uint64_t census_shorter(const length_census *census, int64_t length);

/* Refuses a sample if most of its reads are shorter than k. */
CHECKED bioopt_status plan_check_lengths(const count_plan *plan, size_t sample,
                                         const length_census *census);
