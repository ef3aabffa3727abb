/* Counting a sheet's samples, as a part of a larger run. */
#pragma once

#include "core/resources.h"
#include "kmer/kmer.h"
#include "kmer/matrix.h"
#include "kmer/storage/part.h"

#include <bioopt/count.h>

/* The options `k` and `stranded`, which fill a kmer_spec but for its trimming. */
extern const option_group kmer_options;

/* The option `reference`, which fills a const char *. */
extern const option_group reference_options;

typedef struct {
    kmer_spec kmers;
    bool k_is_default; /* so that files of counts may bring their own k */
    trim_latitude trim_latitude;
    const char *reference;
    count_filter filter;
    size_t threads;
    resources allowed; /* zeroed for the defaults */
    matrix_part part;  /* zeroed for the whole */
    /* If not NULL, only these k-mers are counted, which is fast and takes no memory to speak of.
     * Library sizes are the same, and bioopt_matrix_lookup() finds each of them. */
    const name_list *only;
} count_config;

/* As bioopt_count_start(). It copies what it needs of the sheet and the config. */
CHECKED bioopt_status count_start(const bioopt_sheet *sheet, const count_config *config,
                                  bioopt_run **run);
