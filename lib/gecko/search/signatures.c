#include "gecko/search/signatures.h"

#include "core/memory.h"

bioopt_status signatures_add(signature_list *list, const uint32_t *members, signature_score score)
{
    TRY(GROW(list->members, list->member_capacity, (list->count + 1) * list->size));
    TRY(GROW(list->scores, list->score_capacity, list->count + 1));
    uint32_t *sorted = signatures_at(list, list->count);
    for (size_t i = 0; i < list->size; i++) {
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > members[i]; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = members[i];
    }
    list->scores[list->count++] = score;
    return BIOOPT_OK;
}

void signatures_clear(signature_list *list)
{
    memory_free(list->members);
    memory_free(list->scores);
    *list = (signature_list){.size = list->size};
}

bioopt_status signatures_archive(signature_list *list, size_t bound, archive *state)
{
    archive_length(state, &list->count, list->size);
    TRY(GROW(list->members, list->member_capacity, list->count * list->size));
    TRY(GROW(list->scores, list->score_capacity, list->count));
    archive_indices(state, list->members, list->count * list->size, bound);
    archive_words(state, list->scores, list->count * WORDS_IN(signature_score));
    return BIOOPT_OK;
}
