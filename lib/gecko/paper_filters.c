/* K-mers are sorted by bucket, and buckets are cut into blocks that threads filter on their own. */
#include "gecko/paper_filters.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "ml/levels.h"

#include <stdlib.h>

enum { ROWS_PER_TASK = 1024, LARGEST_BLOCK = 100000 };

static const double most_uncertainty = 0.7;

typedef struct {
    uint64_t bucket; /* a hash of the classes' sums of levels */
    double entropy;
    uint32_t row;
    uint32_t place;
} entry;

typedef struct {
    filter_input input;
    size_t few; /* D */
    uint32_t *leaders;
    leveller *levellers; /* for each worker */
    uint8_t *levels;     /* [place][sample] */
    entry *entries;
    size_t *block_starts; /* and the end of the last */
} filter;

static uint8_t *levels_at(const filter *self, size_t place)
{
    return self->levels + place * self->input.set->samples;
}

static void describe_kmer(const filter *self, const leveller *work, uint32_t place)
{
    const labelling *set = self->input.set;
    uint8_t *levels = levels_at(self, place);
    levels_find(work, self->input.values + place * set->samples, levels);
    uint64_t bucket = 0;
    size_t raised = 0;
    for (size_t i = 0; i < set->samples; i++) {
        bucket += levels[i] * rng_split(0, set->labels[i]);
        raised += levels[i] > 0;
    }
    self->entries[place] =
        (entry){bucket, levels_entropy(work, levels, levels), self->input.rows[place], place};
    self->leaders[place] = raised > self->few ? place : NO_LEADER;
}

static bioopt_status describe_kmers(void *context, size_t task, size_t worker)
{
    const filter *self = context;
    const size_t end = MIN((task + 1) * ROWS_PER_TASK, self->input.count);
    for (size_t place = task * ROWS_PER_TASK; place < end; place++) {
        describe_kmer(self, &self->levellers[worker], (uint32_t)place);
    }
    return BIOOPT_OK;
}

static int by_bucket_and_row(const void *a, const void *b)
{
    const entry *left = a;
    const entry *right = b;
    if (left->bucket != right->bucket) {
        return left->bucket < right->bucket ? -1 : 1;
    }
    return (left->row > right->row) - (left->row < right->row);
}

/* Sorts the informative k-mers into blocks, and gives the number of those. */
static size_t make_blocks(const filter *self)
{
    entry *entries = self->entries;
    size_t count = 0;
    for (size_t place = 0; place < self->input.count; place++) {
        if (self->leaders[place] != NO_LEADER) {
            entries[count++] = entries[place];
        }
    }
    qsort(entries, count, sizeof *entries, by_bucket_and_row);
    size_t blocks = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || entries[i].bucket != entries[i - 1].bucket ||
            i - self->block_starts[blocks - 1] == LARGEST_BLOCK) {
            self->block_starts[blocks++] = i;
        }
    }
    self->block_starts[blocks] = count;
    return blocks;
}

static bool alike(const filter *self, const leveller *work, const entry *a, const entry *b)
{
    const uint8_t *levels_a = levels_at(self, a->place);
    const uint8_t *levels_b = levels_at(self, b->place);
    size_t differences = 0;
    for (size_t i = 0; i < self->input.set->samples; i++) {
        differences += levels_a[i] != levels_b[i];
    }
    const double both = a->entropy + b->entropy;
    return differences <= self->few ||
           2 * (both - levels_entropy(work, levels_a, levels_b)) > most_uncertainty * both;
}

/* The survivors gather at the start of the block. */
static bioopt_status filter_block(void *context, size_t block, size_t worker)
{
    const filter *self = context;
    entry *entries = self->entries + self->block_starts[block];
    const size_t count = self->block_starts[block + 1] - self->block_starts[block];
    size_t survivors = 0;
    for (size_t i = 0; i < count; i++) {
        size_t leader = 0;
        while (leader < survivors &&
               !alike(self, &self->levellers[worker], &entries[leader], &entries[i])) {
            leader++;
        }
        if (leader == survivors) {
            entries[survivors++] = entries[i];
        }
        self->leaders[entries[i].place] = entries[leader].place;
    }
    return BIOOPT_OK;
}

static bioopt_status run_filters(filter *self, size_t threads)
{
    const labelling *set = self->input.set;
    const size_t count = self->input.count;
    self->few = SIZE_MAX;
    for (size_t c = 0; c < set->classes; c++) {
        self->few = MIN(self->few, set->sizes[c] / 3);
    }
    TRY(ALLOC(self->levellers, threads));
    for (size_t worker = 0; worker < threads; worker++) {
        TRY(leveller_init(&self->levellers[worker], set));
    }
    TRY(ALLOC(self->levels, count * set->samples));
    TRY(ALLOC(self->entries, count));
    TRY(ALLOC(self->block_starts, count + 1));
    TRY(parallel_for(threads, (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, describe_kmers, self));
    return parallel_for(threads, make_blocks(self), filter_block, self);
}

bioopt_status paper_filters_apply(filter_input input, size_t threads, uint32_t *leaders)
{
    filter self = {.input = input};
    self.leaders = leaders;
    const bioopt_status status = run_filters(&self, threads);
    for (size_t worker = 0; self.levellers && worker < threads; worker++) {
        leveller_clear(&self.levellers[worker]);
    }
    memory_free(self.levellers);
    memory_free(self.levels);
    memory_free(self.entries);
    memory_free(self.block_starts);
    return status;
}
