/* The two hot loops of counting, compiled for k-mers of one machine word and of two. */
#pragma once

#include "io/reads.h"
#include "kmer/counting/selection.h"
#include "kmer/storage/store.h"

/* A partition holds the k-mers that share their first bits. */
enum { PARTITION_BITS = 11, PARTITIONS = 1 << PARTITION_BITS };

/* The k-mers of one batch of reads, grouped by partition. */
typedef struct {
    bioopt_buffer words;
    uint32_t starts[PARTITIONS + 1];
    uint32_t weights[PARTITIONS]; /* each is at least the number of entries that its k-mers make */
} kmer_chunk;

/* One thread's working memory. A zeroed one is empty. */
typedef struct {
    read_batch batch;
    bioopt_buffer arrays[3];
} sorter_scratch;

/* Partitions from `first` up to, but not including, `end`. */
typedef struct {
    size_t first;
    size_t end;
} partition_span;

/* What is known of a sample so far. */
typedef struct {
    kmer_spec spec;
    const kmer_selection *only;
    kmer_chunk *chunks; /* k-mers that wait to be counted */
    size_t chunk_count;
    kmer_store counted;
} sorter_input;

typedef struct {
    /* Fills a chunk from the scratch's batch, and gives how many k-mers that had. */
    bioopt_status (*scan)(const sorter_input *input, sorter_scratch *scratch, kmer_chunk *chunk,
                          uint64_t *kmers);
    /* Adds to `sums` the span's k-mers, both waiting and counted. */
    bioopt_status (*drain)(const sorter_input *input, partition_span span, sorter_scratch *scratch,
                           kmer_store *sums);
} kmer_sorter;

extern const kmer_sorter sorter_narrow; /* k up to 32 */
extern const kmer_sorter sorter_wide;

static inline unsigned partition_shift(int64_t k)
{
    return 2 * k > PARTITION_BITS ? (unsigned)(2 * k) - PARTITION_BITS : 0;
}

static inline kmer_range span_range(partition_span span, int64_t k)
{
    const unsigned shift = partition_shift(k);
    return (kmer_range){(kmer)span.first << shift, ((kmer)span.end << shift) - 1};
}
