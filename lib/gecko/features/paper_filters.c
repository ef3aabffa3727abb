/* Each bucket keeps the survivors of its present block. Buckets are independent, so threads share
 * them out by hash, and each goes through the batch in order. */
#include "gecko/features/paper_filters.h"

#include "core/memory.h"
#include "core/parallel.h"

#include <string.h>

enum { LARGEST_BLOCK = 100000, CHAINS = 1 << 16, SHARES = 32 };

static const double most_uncertainty = 0.7;

typedef enum { VERDICT_UNKNOWN, VERDICT_ALIKE, VERDICT_UNLIKE } verdict;

typedef struct sieve_bucket {
    struct sieve_bucket *next;
    uint64_t hash;
    size_t seen; /* k-mers of this block */
    size_t count;
    sieve_entry *survivors;
    size_t survivor_capacity;
    uint64_t *levels;
    size_t level_capacity;
    /* Its k-mers of two levels have equally many samples raised. So the uncertainty of a pair of
     * them follows from the number of differences, and need be found only once for each. */
    uint8_t *verdicts;
} bucket;

bioopt_status sieve_init(sieve *self, const labelling *set, size_t batch_size, size_t threads)
{
    *self = (sieve){set, threads, SIZE_MAX, (set->samples + 7) / 8, .batch_size = batch_size};
    for (size_t c = 0; c < set->classes; c++) {
        self->few = MIN(self->few, set->sizes[c] / 3);
    }
    TRY(ALLOC(self->levellers, threads));
    for (size_t worker = 0; worker < threads; worker++) {
        TRY(leveller_init(&self->levellers[worker], set));
    }
    TRY(ALLOC(self->batch, batch_size));
    TRY(ALLOC(self->batch_levels, batch_size * self->words));
    return memory_status(self->buckets = memory_array(CHAINS, sizeof(bucket *)));
}

void sieve_clear(sieve *self)
{
    for (size_t chain = 0; self->buckets && chain < CHAINS; chain++) {
        for (bucket *next = self->buckets[chain]; next;) {
            bucket *spent = next;
            next = spent->next;
            memory_free(spent->survivors);
            memory_free(spent->levels);
            memory_free(spent->verdicts);
            memory_free(spent);
        }
    }
    for (size_t worker = 0; self->levellers && worker < self->threads; worker++) {
        leveller_clear(&self->levellers[worker]);
    }
    memory_free(self->levellers);
    memory_free(self->batch);
    memory_free(self->batch_levels);
    memory_free((void *)self->buckets);
    *self = (sieve){0};
}

/* No more samples can be above the lowest level than are above the lowest value. */
static bool may_inform(const sieve *self, const float *values)
{
    float lowest = values[0];
    for (size_t i = 1; i < self->set->samples; i++) {
        lowest = MIN(lowest, values[i]);
    }
    size_t above = 0;
    for (size_t i = 0; i < self->set->samples; i++) {
        above += values[i] > lowest;
    }
    return above > self->few;
}

void sieve_describe(const sieve *self, size_t slot, uint32_t row, const float *values,
                    size_t worker)
{
    sieve_entry *entry = &self->batch[slot];
    *entry = (sieve_entry){.row = row, .leader = NO_LEADER, .two_levels = true};
    if (!values || !may_inform(self, values)) {
        return;
    }
    uint8_t *levels = (uint8_t *)(self->batch_levels + slot * self->words);
    levels_find(&self->levellers[worker], values, levels);
    size_t raised = 0;
    for (size_t i = 0; i < self->set->samples; i++) {
        entry->bucket += levels[i] * rng_split(0, self->set->labels[i]);
        entry->two_levels &= levels[i] < 2;
        raised += levels[i] > 0;
    }
    if (raised > self->few) {
        entry->leader = row;
        entry->entropy = levels_entropy(&self->levellers[worker], levels, levels);
    }
}

static size_t differing_bytes(const uint64_t *a, const uint64_t *b, size_t words)
{
    const uint64_t ones = 0x0101010101010101;
    const uint64_t low_bits = 0x7f * ones;
    size_t count = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t bits = a[i] ^ b[i];
        count += ((((bits & low_bits) + low_bits) | bits) >> 7 & ones) * ones >> 56;
    }
    return count;
}

static bool displaces(const sieve *self, const bucket *home, size_t survivor, size_t slot,
                      size_t worker)
{
    const uint64_t *earlier = home->levels + survivor * self->words;
    const uint64_t *later = self->batch_levels + slot * self->words;
    const size_t differences = differing_bytes(earlier, later, self->words);
    if (differences <= self->few) {
        return true;
    }
    uint8_t own = VERDICT_UNKNOWN;
    const bool simple = home->survivors[survivor].two_levels && self->batch[slot].two_levels;
    uint8_t *known = simple ? &home->verdicts[differences] : &own;
    if (*known == VERDICT_UNKNOWN) {
        const double both = home->survivors[survivor].entropy + self->batch[slot].entropy;
        const double joint = levels_entropy(&self->levellers[worker], (const uint8_t *)earlier,
                                            (const uint8_t *)later);
        *known = 2 * (both - joint) > most_uncertainty * both ? VERDICT_ALIKE : VERDICT_UNLIKE;
    }
    return *known == VERDICT_ALIKE;
}

static bioopt_status find_bucket(sieve *self, uint64_t hash, bucket **found)
{
    bucket **link = &self->buckets[hash % CHAINS];
    while (*link && (*link)->hash != hash) {
        link = &(*link)->next;
    }
    if (!*link) {
        TRY(ALLOC(*link, 1));
        (*link)->hash = hash;
        TRY(ALLOC((*link)->verdicts, self->set->samples + 1));
        self->bytes += 2 * sizeof(bucket) + self->set->samples;
    }
    *found = *link;
    return BIOOPT_OK;
}

static size_t bytes_of(const bucket *home)
{
    return home->survivor_capacity * sizeof *home->survivors +
           home->level_capacity * sizeof *home->levels;
}

static bioopt_status add_survivor(sieve *self, bucket *home, size_t slot)
{
    const size_t before = bytes_of(home);
    TRY(GROW(home->survivors, home->survivor_capacity, home->count + 1));
    TRY(GROW(home->levels, home->level_capacity, (home->count + 1) * self->words));
    self->bytes += bytes_of(home) - before;
    memcpy(home->levels + home->count * self->words, self->batch_levels + slot * self->words,
           self->words * sizeof *home->levels);
    home->survivors[home->count++] = self->batch[slot];
    return BIOOPT_OK;
}

static bioopt_status settle_slot(sieve *self, size_t slot, size_t worker)
{
    bucket *home = NULL;
    TRY(find_bucket(self, self->batch[slot].bucket, &home));
    if (home->seen++ % LARGEST_BLOCK == 0) {
        home->count = 0;
    }
    for (size_t survivor = 0; survivor < home->count; survivor++) {
        if (displaces(self, home, survivor, slot, worker)) {
            self->batch[slot].leader = home->survivors[survivor].row;
            return BIOOPT_OK;
        }
    }
    return add_survivor(self, home, slot);
}

typedef struct {
    sieve *owner;
    size_t count;
} filled_batch;

static bioopt_status settle_share(void *context, size_t share, size_t worker)
{
    const filled_batch *filled = context;
    const sieve_entry *batch = filled->owner->batch;
    for (size_t slot = 0; slot < filled->count; slot++) {
        if (batch[slot].bucket % SHARES == share && batch[slot].leader != NO_LEADER) {
            TRY(settle_slot(filled->owner, slot, worker));
        }
    }
    return BIOOPT_OK;
}

bioopt_status sieve_settle(sieve *self, size_t count)
{
    return parallel_for(self->threads, SHARES, settle_share, &(filled_batch){self, count});
}
