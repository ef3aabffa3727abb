/* The binary format of count files and cohort matrices, which docs/kmers.md lays out. */
#pragma once

#include "kmer/matrix_data.h"

/* Whether content that starts with these bytes is in this format. */
bool format_recognise(const char *start, size_t size);

/* Sets `spec` from the start of such content, unchecked, unless it is plainly damaged. */
void format_peek(const char *start, size_t size, kmer_spec *spec);

/* Fills a zeroed matrix, which the caller destroys on failure. */
CHECKED bioopt_status format_read(stream *input, bioopt_matrix *matrix);
