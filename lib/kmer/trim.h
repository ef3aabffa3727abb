/* Cutting poor bases and adapters from the 3' end of reads. */
#pragma once

#include "io/reads.h"
#include "kmer/trim_rules.h"

typedef signed char trim_lanes __attribute__((vector_size(16)));

typedef struct {
    size_t length;
    trim_lanes bases[TRIM_LONGEST_ADAPTER]; /* each one's code, in every lane */
} adapter_pattern;

/* Rules made ready for use. It owns no memory, and threads may share it. */
typedef struct {
    int quality;
    size_t adapter_count;
    adapter_pattern adapters[TRIM_MOST_ADAPTERS];
} trimmer;

void trimmer_init(trimmer *self, const trim_rules *rules);

/* Shortens the batch's spans, and leaves its bases as they are. It goes by quality only if the
 * batch has qualities. Returns the number of reads that had an adapter. */
size_t trimmer_cut(const trimmer *self, read_batch *batch);

/* Whether these bases have more of an adapter than chance would often give. */
bool trimmer_finds_adapter(const trimmer *self, const char *bases, size_t length);
