/* The best of any number of scored rows, in bounded space. The earlier row wins a tie, so the order
 * in which they are offered changes nothing. */
#pragma once

#include "core/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* A score of 0 or more and its row, as one number that falls as they get better. */
static inline uint64_t top_entry(float score, size_t row)
{
    uint32_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return (uint64_t)~bits << 32 | row;
}

/* A zeroed one is empty. */
typedef struct {
    size_t most;
    size_t count;
    uint64_t *entries;
    _Atomic uint64_t bar; /* no entry above this can be among the best */
} top_list;

CHECKED bioopt_status top_list_init(top_list *list, size_t most);
void top_list_clear(top_list *list);

/* Any thread may ask, even while another adds. */
static inline bool top_list_wants(const top_list *list, uint64_t entry)
{
    return entry <= atomic_load_explicit(&list->bar, memory_order_relaxed);
}

void top_list_add(top_list *list, uint64_t entry);

/* Leaves the best in order. The low half of an entry is its row. */
void top_list_finish(top_list *list);
