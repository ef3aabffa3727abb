/* The files of one sample in turn. Reads are handed on in batches; files of counts are taken in. */
#pragma once

#include "kmer/counting/stock.h"
#include "kmer/counting/text_counts.h"

/* What was found in the batches that a feed handed on. */
typedef struct {
    uint64_t kmers;
    uint64_t adapter_reads; /* that were trimmed */
    length_census lengths;
} read_findings;

/* A batch with a very long read, which is handed on in slices. */
typedef struct {
    read_batch whole;
    size_t read;            /* the next slice starts in this one, */
    size_t at;              /* at this base */
    size_t most_bytes;      /* that such a batch has taken */
    read_findings findings; /* of all such batches, but for their k-mers */
} long_reads;

typedef struct {
    count_plan *plan;
    size_t sample;
    sample_counts *counts;
    stock *held;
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
    long_reads slicing;
} sample_feed;

/* A feed that is zeroed or cleared is ready to begin. */
CHECKED bioopt_status feed_begin(sample_feed *feed, stock *held);
void feed_clear(sample_feed *feed);

/* Does a short piece of work, which may leave the batch empty before the feed has ended. Every read
 * says truly whether it is a second mate. A failure ends the feed. A batch of `slices` has been
 * trimmed already, and its lengths are not those of reads. */
CHECKED bioopt_status feed_next(sample_feed *feed, read_batch *batch, bool *slices);

/* How many bytes of the sample's files have been used. */
uint64_t feed_position(const sample_feed *feed);

/* Completes the sample's totals, and checks it as a whole. */
CHECKED bioopt_status feed_conclude(sample_feed *feed, const read_findings *found);
