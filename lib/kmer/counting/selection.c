#include "kmer/counting/selection.h"

#include "core/memory.h"

#include <stdlib.h>

bioopt_status selection_make(const name_list *names, kmer_spec spec, kmer_selection *selection)
{
    TRY(ALLOC(selection->keys, names->count));
    TRY(ALLOC(selection->sieve, ((size_t)1 << SELECTION_SIEVE_BITS) / 64));
    for (size_t i = 0; i < names->count; i++) {
        TRY(kmer_from_name(names_at(names, i), spec, &selection->keys[i]));
        const size_t bit = kmer_hash(selection->keys[i], SELECTION_SIEVE_BITS);
        selection->sieve[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    selection->count = names->count;
    qsort(selection->keys, selection->count, sizeof(kmer), kmer_compare);
    return BIOOPT_OK;
}

void selection_clear(kmer_selection *selection)
{
    memory_free(selection->keys);
    memory_free(selection->sieve);
    *selection = (kmer_selection){0};
}

bool selection_lists(const kmer_selection *selection, kmer key)
{
    return bsearch(&key, selection->keys, selection->count, sizeof key, kmer_compare) != NULL;
}
