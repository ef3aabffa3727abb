/* GECKO's published filters, on Ameva levels. With D a third of the smallest class, a k-mer is
 * uninformative unless more than D samples are above its lowest level. It is redundant if an
 * earlier survivor differs from it in at most D samples, or has a symmetric uncertainty above 0.7
 * with it. Only k-mers with the same sum of levels in every class are compared.
 *
 * K-mers pass through a sieve in batches, in the order of the input. It holds only survivors. */
#pragma once

#include "ml/levels.h"

#include <stdatomic.h>

#define NO_LEADER UINT32_MAX

typedef struct {
    uint64_t bucket; /* a hash of the classes' sums of levels */
    double entropy;
    uint32_t row;
    uint32_t leader; /* its own row, the row that displaced it, or NO_LEADER */
    bool two_levels;
} sieve_entry;

/* A zeroed one is empty. */
typedef struct {
    const labelling *set;
    size_t threads;
    size_t few;   /* D */
    size_t words; /* that a k-mer's levels fill */
    leveller *levellers;
    size_t batch_size;
    sieve_entry *batch;
    uint64_t *batch_levels;
    struct sieve_bucket **buckets; /* chains, by hash */
    atomic_size_t bytes;           /* that the buckets hold */
} sieve;

/* `set` is borrowed. */
CHECKED bioopt_status sieve_init(sieve *self, const labelling *set, size_t batch_size,
                                 size_t threads);
void sieve_clear(sieve *self);

/* Puts a k-mer in a slot of the batch, and finds whether it is informative. Without `values` it is
 * not. Workers may fill different slots at once. */
void sieve_describe(const sieve *self, size_t slot, uint32_t row, const float *values,
                    size_t worker);

/* Finds the leaders of the first `count` slots. Those that have NO_LEADER are left out. */
CHECKED bioopt_status sieve_settle(sieve *self, size_t count);
