/* The few k-mers that alone are to be counted. A zeroed one selects every k-mer. */
#pragma once

#include "core/names.h"
#include "kmer/kmer.h"

enum { SELECTION_SIEVE_BITS = 18 };

typedef struct {
    kmer *keys; /* sorted */
    size_t count;
    uint64_t *sieve; /* a bit for each key's hash, which turns most other k-mers away at once */
} kmer_selection;

CHECKED bioopt_status selection_make(const name_list *names, kmer_spec spec,
                                     kmer_selection *selection);
void selection_clear(kmer_selection *selection);

bool selection_lists(const kmer_selection *selection, kmer key);

static inline bool selection_has(const kmer_selection *selection, kmer key)
{
    const size_t bit = kmer_hash(key, SELECTION_SIEVE_BITS);
    return !selection->keys ||
           ((selection->sieve[bit / 64] >> bit % 64 & 1) && selection_lists(selection, key));
}
