/* Counts as text, in any order: lines of a k-mer, white space and a count, or Jellyfish's records
 * of ">count" and then a k-mer. */
#pragma once

#include "io/source.h"
#include "kmer/counting/selection.h"
#include "kmer/storage/store.h"

/* The length of the first k-mer if content that starts with these bytes is counts, or else 0. */
size_t text_counts_recognise(const char *start, size_t size);

typedef struct text_counts text_counts;

/* `input` and `only` are borrowed. A part is sorted within about `room` bytes. */
CHECKED bioopt_status text_counts_open(stream *input, kmer_spec spec, const kmer_selection *only,
                                       size_t room, text_counts **file);
void text_counts_close(text_counts *file);

/* Reads the next part of the file into an empty store, and adds all its counts to `*total`. */
CHECKED bioopt_status text_counts_next(text_counts *file, kmer_store *part, uint64_t *total,
                                       bool *ended);
