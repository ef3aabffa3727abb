/* The parts of a matrix: fixed ranges of k-mers, which machines can merge apart. */
#pragma once

#include "kmer/storage/store.h"

enum { MOST_PARTS = 65535 };

typedef struct {
    uint32_t index; /* from 0 */
    uint32_t count;
} matrix_part;

#define WHOLE_MATRIX ((matrix_part){0, 1})

/* The option `part`. */
extern const option_group part_options;
CHECKED bioopt_status part_read_option(const bioopt_options *options, matrix_part *part);

/* With a small k a part may be empty, and then its `low` is above its `high`. */
kmer_range part_range(matrix_part part, const kmer_spec *spec);
