/* Most different words are errors that occur once, and a table of them all would be larger than
 * the reads. So each pass counts only the words whose hash is in some range, as wide as a small
 * table allows, and keeps those that recur. A range is also a fair sample of the words, so the
 * first shows whether the genome is too large. */
#include "assembly/assembler/census.h"

#include "assembly/assembler/misreads.h"

enum {
    FEW_BASES = 300000, /* in which even a word that is seen once is worth keeping */
    MOST_WORDS = 3 * BIOOPT_ASSEMBLE_MAX_GENOME,
    BASIC_SLOTS = 1 << 20,
    BASES_PER_SLOT = 80,
    MOST_THREADS = 16, /* so that the reads in hand still fit in a table that is called full */
    GREATEST_COUNT = 1 << (COUNT_BITS - 1) /* likewise, with room for other threads to add */
};
#define ALL_HASHES ((uint64_t)1 << 32)

typedef struct {
    const word_census *census;
    const read_store *store;
    _Atomic uint64_t *slots; /* open addressing: counted words, or 0 */
    size_t size;
    atomic_size_t reads_done; /* when it became full, or 0 */
    _Alignas(MEMORY_ALIGNMENT) atomic_size_t used;
} tally;

void census_clear(word_census *self)
{
    memory_free(self->found.items);
    *self = (word_census){0};
}

static size_t first_slot(const tally *self, uint64_t key)
{
    return (key * 0xD6E8FEB86659FD93 >> 32) * self->size >> 32;
}

/* Says whether the word is new. */
static bool count_word(const tally *self, uint64_t key)
{
    for (size_t at = first_slot(self, key);; at = at + 1 < self->size ? at + 1 : 0) {
        uint64_t held = atomic_load_explicit(&self->slots[at], memory_order_relaxed);
        if (!held && atomic_compare_exchange_strong(&self->slots[at], &held, counted(key, 1))) {
            return true;
        }
        if (counted_key(held) == key) {
            atomic_fetch_add(&self->slots[at], counted_times(held) < GREATEST_COUNT);
            return false;
        }
    }
}

static bioopt_status count_read(void *context, size_t index, size_t worker)
{
    (void)worker;
    tally *self = context;
    if (self->reads_done) {
        return BIOOPT_OK;
    }
    read_bases read;
    read_store_get(self->store, index, &read);
    uint64_t keys[LONGEST_READ];
    size_t count = 0;
    const uint64_t lowest = self->census->done;
    const uint64_t width = self->census->width;
    for (word_cursor at = {.bases = read.bases, .length = read.length}; cursor_next_word(&at);) {
        keys[count] = word_key(at.word);
        count += kmer_hash(keys[count], 32) - lowest < width;
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&self->slots[first_slot(self, keys[i])]);
    }
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        added += count_word(self, keys[i]);
    }
    if (added > 0 && atomic_fetch_add(&self->used, added) > self->size / 5 * 4) {
        self->reads_done = index + 1;
    }
    return BIOOPT_OK;
}

static bioopt_status keep_recurring(word_census *self, const tally *table)
{
    const uint32_t least = table->store->bases > FEW_BASES ? 2 : 1;
    for (size_t i = 0; i < table->size; i++) {
        const uint64_t held = table->slots[i];
        const uint32_t times = MIN(counted_times(held), GREATEST_COUNT);
        TRY(times >= least ? numbers_add(&self->found, counted(counted_key(held), times))
                           : BIOOPT_OK);
        self->spectrum[MIN(times, TALLIED_COUNTS - 1)] += times >= least;
        self->occurrences += times >= least ? times : 0;
    }
    self->done += self->width;
    return BIOOPT_OK;
}

/* The words that are not far rarer than those which make up the middle of the reads. */
static uint64_t estimate_genome(const word_census *self)
{
    size_t middle = 0;
    for (uint64_t below = 0; middle < TALLIED_COUNTS - 1 && below < self->occurrences / 2;) {
        middle++;
        below += self->spectrum[middle] * middle;
    }
    uint64_t size = 0;
    for (size_t count = middle / 4; count < TALLIED_COUNTS; count++) {
        size += self->spectrum[count];
    }
    return size;
}

/* A pass that fills the table is made again with a narrower range. */
static bioopt_status make_pass(word_census *self, tally *table, read_pass reads)
{
    reads.threads = MIN(reads.threads, MOST_THREADS);
    TRY(visit_reads(reads, count_read, table));
    TRY(table->reads_done ? BIOOPT_OK : keep_recurring(self, table));
    const double seen =
        table->reads_done ? (double)table->reads_done / (double)reads.store->count : 1;
    const double fitting =
        (double)self->width * seen * 0.75 * (double)table->size / (double)(table->used + 1);
    self->width = (uint64_t)MIN(MAX(fitting, 1), (double)(ALL_HASHES - self->done));
    return BIOOPT_OK;
}

bioopt_status census_count(word_census *self, read_pass reads, double *share)
{
    const uint64_t bases = reads.store->bases;
    tally table = {self, reads.store,
                   .size = MIN(2 * bases, BASIC_SLOTS) + bases / BASES_PER_SLOT + 1};
    self->width = self->width ? self->width : ALL_HASHES;
    TRY(ALLOC(table.slots, table.size));
    const bioopt_status status = make_pass(self, &table, reads);
    memory_free((void *)table.slots);
    TRY(status);
    *share = (double)self->done / (double)ALL_HASHES;
    /* Ranges vary with the threads' timing, so a close call waits for all the words. */
    const double allowed = BIOOPT_ASSEMBLE_MAX_GENOME * MIN(*share + 0.01, 1);
    return (double)estimate_genome(self) > allowed ? refuse_large_genome() : BIOOPT_OK;
}

/* If the words are still too many, the rarest are left out until the rest fit. */
static uint32_t find_least_count(const number_list *found)
{
    size_t spectrum[TALLIED_COUNTS] = {0};
    for (size_t i = 0; i < found->count; i++) {
        spectrum[MIN(counted_times(found->items[i]), TALLIED_COUNTS - 1)]++;
    }
    uint32_t least = 0;
    for (size_t left = found->count; left > MOST_WORDS; least++) {
        left -= spectrum[least];
    }
    return least;
}

bioopt_status census_deliver(word_census *self, word_table *words)
{
    number_list *found = &self->found;
    TRY(drop_misreads(found));
    TRY(numbers_pool(found, 1));
    const uint32_t least = find_least_count(found);
    for (const uint64_t *word = found->items; word < found->items + found->count; word++) {
        const word_entry entry = {counted_key(*word), counted_times(*word), .strand = NO_STRAND};
        TRY(entry.count >= least ? words_add(words, entry) : BIOOPT_OK);
    }
    return BIOOPT_OK;
}
