/* How counting divides the memory that it is allowed. Sizes are in bytes. */
#pragma once

#include "io/sheet.h"

#include <stdbool.h>

enum { BATCH_BASES = 1 << 18 }; /* that a thread scans at once */

typedef struct {
    size_t threads;
    size_t lanes;      /* samples that are counted at once */
    size_t lane;       /* for each of those */
    size_t span_kmers; /* that a thread can sort at once */
    size_t finished;   /* for the samples that wait to be merged */
    size_t whole;      /* for everything */
    size_t matrix;     /* the most that the result may keep */
    size_t tidy_above; /* a resident size */
} count_budget;

typedef struct {
    size_t memory;
    size_t threads;
    size_t most_lanes;
    int64_t k;
} budget_request;

/* It gives fewer threads if memory or open files are short, and refuses too little memory. */
CHECKED bioopt_status budget_make(const bioopt_sheet *sheet, budget_request request,
                                  count_budget *budget);

/* Returns freed memory to the system, if the process is near its limit. */
void budget_tidy(const count_budget *budget);

/* The size of a k-mer that waits to be sorted. */
static inline size_t word_size(int64_t k)
{
    return k <= 32 ? sizeof(uint64_t) : 2 * sizeof(uint64_t);
}
