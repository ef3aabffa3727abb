/* Merging one range of k-mers from stores in memory. */
#pragma once

#include "kmer/matrix_data.h"

/* A store whose columns go to those from `column` on. */
typedef struct {
    const kmer_store *store;
    size_t column;
} entrant;

/* Adds to `merged` the rows in the range that pass the filter. There is at least one entrant. They
 * are in column order, but one's last column may be the next one's first, and is then summed. */
CHECKED bioopt_status tournament_merge(const entrant *entrants, size_t count, kmer_range range,
                                       count_filter filter, kmer_store *merged);
