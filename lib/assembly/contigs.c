#include "assembly/contigs.h"

bioopt_contigs *contigs_retain(const bioopt_contigs *contigs)
{
    bioopt_contigs *shared = (bioopt_contigs *)contigs;
    owners_add(&shared->holders);
    return shared;
}

void bioopt_contigs_destroy(bioopt_contigs *contigs)
{
    if (contigs && owners_drop(&contigs->holders)) {
        sequences_clear(&contigs->sequences);
        memory_free(contigs->facts);
        memory_free(contigs->links);
        bioopt_options_destroy(contigs->options);
        memory_free(contigs);
    }
}
