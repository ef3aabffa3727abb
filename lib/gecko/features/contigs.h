/* Where a signature's k-mers come from: the contig around each, and the k-mers that it absorbed. */
#pragma once

#include "gecko/features/candidates.h"

typedef struct {
    size_t contig;       /* its number among the sequences */
    name_list redundant; /* best first, or after the paper's filters as in the input */
} kmer_context;

/* A zeroed one is empty, as it stays if the features are not k-mers. */
typedef struct {
    size_t count;
    kmer_context *features;
    name_list sequences; /* k-mers of one locus share a contig */
} contig_set;

/* `members` are the signature's ranks in the pool. */
CHECKED bioopt_status contigs_init(contig_set *contigs, const candidate_pool *pool,
                                   const uint32_t *members, size_t size);
void contigs_clear(contig_set *contigs);

static inline const char *contig_of(const contig_set *contigs, size_t feature)
{
    return names_at(&contigs->sequences, contigs->features[feature].contig);
}
