/* Sequencing reads in batches, from FASTA, FASTQ, BAM or CRAM, recognised by content. */
#pragma once

#include "io/source.h"

#include <bioopt/sheet.h>

typedef struct {
    size_t start; /* in the batch's bases */
    size_t length;
    bool second_mate;  /* as its name or its BAM flags say */
    uint64_t fragment; /* if asked for: a hash of its name, which its mate shares */
} read_span;

/* A zeroed one is empty. */
typedef struct {
    /* The reads as they were sequenced and spelt (any letter case, U or T), each followed by one
     * '\n', so that a k-mer scan can run over all of them at once. */
    bioopt_buffer bases;
    /* Laid out like the bases, as FASTQ spells them. Empty for FASTA, and unless asked for. */
    bioopt_buffer qualities;
    read_span *reads;
    size_t count;
    size_t capacity;
} read_batch;

void read_batch_clear(read_batch *batch);

typedef struct read_file read_file;

enum { READS_LONGEST_MB = 1000 }; /* a chromosome of wheat */

typedef struct {
    const char *reference; /* the FASTA file that a CRAM file needs, or NULL */
    bool qualities;        /* whether batches are to have them */
    bool fragments;        /* likewise */
    size_t longest_mb;     /* of a read, if the caller has no use for READS_LONGEST_MB */
} read_settings;

/* Takes over `input`, which may have been peeked at but not read, even on failure. */
CHECKED bioopt_status reads_open(stream *input, read_settings settings, read_file **file);
void reads_close(read_file *file);

/* Replaces the batch's content with the next whole reads, about `bases` bases of them. The batch is
 * empty only at the end. A malformed record is an error that names the file and line. */
CHECKED bioopt_status reads_next(read_file *file, size_t bases, read_batch *batch);

/* As stream_position(). */
uint64_t reads_position(const read_file *file);

/* The first read's name, up to any white space, once a batch has been read. */
const char *reads_first_name(const read_file *file);
