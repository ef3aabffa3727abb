#include "gecko/result/stability.h"

#include <string.h>

static const name_list *chosen_by(const outcome *found, size_t selection)
{
    return &found->models[selection].model->features;
}

static size_t folds_choosing(const outcome *found, const char *feature)
{
    size_t folds = 0;
    for (size_t fold = 1; fold <= found->origin->study->folds; fold++) {
        folds += names_find(chosen_by(found, fold), feature) != NAME_ABSENT;
    }
    return folds;
}

static bool lies_in_contig(const char *name, const char *contig, kmer_spec spec)
{
    const size_t k = (size_t)spec.k;
    const size_t length = strlen(contig);
    kmer sought = 0;
    kmer here = 0;
    bool lies = false;
    kmer_parse(name, k, spec.k, &sought);
    for (size_t at = 0; at + k <= length && kmer_parse(contig + at, k, spec.k, &here); at++) {
        lies |= spec.stranded ? here == sought
                              : kmer_canonical(here, spec.k) == kmer_canonical(sought, spec.k);
    }
    return lies;
}

static size_t folds_in_contig(const outcome *found, const char *contig)
{
    size_t folds = 0;
    for (size_t fold = 1; fold <= found->origin->study->folds; fold++) {
        const name_list *features = chosen_by(found, fold);
        bool any = false;
        for (size_t j = 0; !any && j < features->count; j++) {
            any =
                lies_in_contig(names_at(features, j), contig, found->origin->bench->data.sequences);
        }
        folds += any;
    }
    return folds;
}

static bioopt_status list_chosen(stability *self, const outcome *found, size_t times)
{
    for (size_t fold = 1; fold <= found->origin->study->folds; fold++) {
        const name_list *features = chosen_by(found, fold);
        for (size_t j = 0; j < features->count; j++) {
            if (folds_choosing(found, names_at(features, j)) == times) {
                TRY(names_add(&self->features, names_at(features, j), NULL));
            }
        }
    }
    return BIOOPT_OK;
}

bioopt_status stability_measure(stability *self, const outcome *found, const contig_set *contigs)
{
    const size_t folds = found->origin->study->folds;
    if (folds == 0) {
        return BIOOPT_OK;
    }
    TRY(names_add_all(&self->features, chosen_by(found, 0)));
    for (size_t times = folds; times > 0; times--) {
        TRY(list_chosen(self, found, times));
    }
    TRY(ALLOC(self->tallies, self->features.count));
    for (size_t i = 0; i < self->features.count; i++) {
        fold_tally *tally = &self->tallies[i];
        tally->folds = folds_choosing(found, names_at(&self->features, i));
        tally->contig_folds =
            i < contigs->count ? folds_in_contig(found, contig_of(contigs, i)) : tally->folds;
    }
    return BIOOPT_OK;
}

void stability_clear(stability *self)
{
    names_clear(&self->features);
    memory_free(self->tallies);
    *self = (stability){0};
}
