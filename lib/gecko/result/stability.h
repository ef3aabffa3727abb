/* How often the folds of a cross-validation chose each feature. */
#pragma once

#include "gecko/features/contigs.h"
#include "gecko/result/outcome.h"

typedef struct {
    size_t folds;
    /* Folds seldom agree on one k-mer of a marker. This counts those that chose any in the contig.
     * It equals `folds` for a feature without a contig. */
    size_t contig_folds;
} fold_tally;

/* A zeroed one is empty, as it stays without a cross-validation. */
typedef struct {
    name_list
        features; /* the signature, and then the others that any fold chose, commonest first */
    fold_tally *tallies;
} stability;

/* `contigs` are those of the delivered signature. */
CHECKED bioopt_status stability_measure(stability *self, const outcome *found,
                                        const contig_set *contigs);
void stability_clear(stability *self);
