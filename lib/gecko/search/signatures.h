/* A growing list of scored signatures of one size. */
#pragma once

#include "core/archive.h"

typedef struct {
    float fitness;
    float accuracy;     /* on the inner splits */
    float mean_fitness; /* of the generation that it won; NaN for others */
} signature_score;

/* Set `size` and zero the rest to start one. */
typedef struct {
    size_t size;
    size_t count;
    uint32_t *members; /* `size` for each signature, rising */
    signature_score *scores;
    size_t member_capacity;
    size_t score_capacity;
} signature_list;

CHECKED bioopt_status signatures_add(signature_list *list, const uint32_t *members,
                                     signature_score score);
void signatures_clear(signature_list *list);

/* Members are below `bound`. */
CHECKED bioopt_status signatures_archive(signature_list *list, size_t bound, archive *state);

static inline uint32_t *signatures_at(const signature_list *list, size_t index)
{
    return list->members + index * list->size;
}
