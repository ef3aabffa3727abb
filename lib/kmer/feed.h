/* The files of one sample in turn. Reads are handed on in batches; files of counts are taken in. */
#pragma once

#include "kmer/matrix_data.h"
#include "kmer/plan.h"
#include "kmer/text_counts.h"

/* A sample's counts: the sum of some stores of one column. A zeroed one is empty. */
typedef struct {
    kmer_store *parts;
    size_t part_count;
    size_t part_capacity;
    sample_totals totals;
} sample_counts;

/* Adds an empty part. */
CHECKED bioopt_status sample_add_part(sample_counts *counts, kmer_store **part);
void sample_counts_clear(sample_counts *counts);

typedef struct {
    count_plan *plan;
    size_t sample;
    sample_counts *counts;
    bool ended;
    size_t next_file;
    stream *input; /* unless `reads` has taken it over */
    read_file *reads;
    text_counts *text;
    bool has_text;
    bioopt_mate mate; /* of the open file */
    bool at_first_read;
    name_list first_names; /* of the files that may be first mates */
    const char **unpaired; /* for each of those names, its file if that still lacks a second */
    uint64_t closed_bytes;
    size_t probed_reads;
} sample_feed;

/* A feed that is zeroed or cleared is ready to begin. */
CHECKED bioopt_status feed_begin(sample_feed *feed, count_plan *plan, size_t sample,
                                 sample_counts *counts);
void feed_clear(sample_feed *feed);

/* Does a short piece of work, which may leave the batch empty before the feed has ended. Every read
 * says truly whether it is a second mate. A failure ends the feed. */
CHECKED bioopt_status feed_next(sample_feed *feed, read_batch *batch);

/* How many bytes of the sample's files have been used. */
uint64_t feed_position(const sample_feed *feed);

/* What was found in the batches that a feed handed on. */
typedef struct {
    uint64_t kmers;
    uint64_t adapter_reads; /* that were trimmed */
    length_census lengths;
} read_findings;

/* Completes the sample's totals, and checks it as a whole. */
CHECKED bioopt_status feed_conclude(sample_feed *feed, const read_findings *found);
