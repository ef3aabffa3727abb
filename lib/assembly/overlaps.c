/* Two indexes, so that pairs which do not overlap cost nothing.
 *
 * With the strands sorted, those that start with a given suffix are one range, which binary search
 * finds; a hash table of their first bases spares most of that. This gives every exact overlap.
 *
 * For mismatches, each strand is cut into blocks, so that an overlap long enough for e of them
 * spans e + 1 blocks. Some block must then match exactly, with at most one mismatch in the next, if
 * there is a next. A hash table of the blocks' first
 * bases, the seeds, proposes overlaps, and each is checked. */
#include "assembly/overlaps.h"

#include "core/memory.h"
#include "core/random.h"

#include <stdlib.h>
#include <string.h>

enum { MATCH = 100, MISMATCH = -33, GAP = -133 };

/* A key holds the first letters of a text, from its top bits down, and then zeros. */
enum { KEY_LETTERS = 16, LETTER_BITS = 4 };

typedef struct {
    uint64_t key;
    const char *bases;
    uint32_t strand;
} entry;

typedef struct {
    size_t first;
    size_t end;
} range;

typedef struct {
    uint64_t key; /* of the seed and what follows it */
    uint32_t strand;
    uint32_t offset;
} seed;

/* The sorted entries that have one key. */
typedef struct {
    uint64_t key; /* 0 if the slot is free */
    uint32_t first;
    uint32_t end;
} key_slot;

struct overlap_finder {
    const sequence_list *strands;
    double mismatches;
    const uint16_t *table;
    entry *sorted;
    uint64_t *keys;  /* the same again, packed for the cache */
    key_slot *slots; /* open addressing */
    size_t slot_mask;

    size_t shortest_inexact; /* the first two blocks share this many bases */
    size_t seed_sizes[2];    /* of those two, and of the others */
    seed *seeds;             /* NULL if no overlap can have a mismatch */
    uint32_t *buckets;       /* where each starts in `seeds` */
    size_t bucket_mask;

    overlap_query query;
    uint32_t *found;
    size_t found_count;
    uint16_t *overlaps; /* 0 for a strand that is not among those found */
};

static const option_spec overlap_specs[] = {
    {"mismatches", OPTION_REAL, offsetof(overlap_rules, mismatches), "0", "0..0.2",
     .help = "The share of an overlap's bases that may differ, such as 0.05. The sequence is then "
             "a majority consensus."},
    {"both_strands", OPTION_FLAG, offsetof(overlap_rules, both_strands), "false",
     .help = "Let each read be placed as it is or as its reverse complement."},
};
const option_group overlap_options = {overlap_specs, LENGTH(overlap_specs)};

/* Compares eight letters at a time. None has its top bit, so adding 127 sets that where they
 * differ. */
bool bases_match(const char *a, const char *b, size_t length, size_t allowed)
{
    const uint64_t ones = 0x0101010101010101;
    size_t differing = 0;
    size_t at = 0;
    for (; at + sizeof ones <= length && differing <= allowed; at += sizeof ones) {
        uint64_t words[2];
        memcpy(&words[0], a + at, sizeof ones);
        memcpy(&words[1], b + at, sizeof ones);
        const uint64_t differs = ((words[0] ^ words[1]) + 127 * ones) >> 7 & ones;
        differing += differs * ones >> 56;
    }
    for (; at < length && differing <= allowed; at++) {
        differing += a[at] != b[at];
    }
    return differing <= allowed;
}

/* The margin keeps 0.07 * 100 from falling either side of 7. */
static size_t allowed_in(const overlap_finder *self, size_t length)
{
    return (size_t)(self->mismatches * (double)length + 1e-9);
}

static bool overlaps_by(const overlap_finder *self, size_t strand, size_t next, size_t size)
{
    const char *end = sequences_at(self->strands, strand) + sequences_length(self->strands, strand);
    return bases_match(end - size, sequences_at(self->strands, next), size, allowed_in(self, size));
}

size_t overlap_between(const overlap_finder *finder, size_t strand, size_t next)
{
    if (finder->table) {
        return finder->table[strand * finder->strands->count + next];
    }
    size_t size =
        MIN(sequences_length(finder->strands, strand), sequences_length(finder->strands, next));
    while (!overlaps_by(finder, strand, next, size)) {
        size--;
    }
    return size;
}

/* Moves a key on by one place, in a text of `length` letters whose letter `at` comes into it. */
static inline uint64_t roll_key(uint64_t key, const char *bases, size_t length, size_t at)
{
    static const uint8_t codes['Z'] = {
        ['A'] = 1, ['B'] = 2,  ['C'] = 3,  ['D'] = 4,  ['G'] = 5,  ['H'] = 6,  ['K'] = 7, ['M'] = 8,
        ['N'] = 9, ['R'] = 10, ['S'] = 11, ['T'] = 12, ['V'] = 13, ['W'] = 14, ['Y'] = 15};
    return key << LETTER_BITS | (at < length ? codes[(uint8_t)bases[at]] : 0);
}

static uint64_t key_of(const char *bases, size_t length)
{
    uint64_t key = 0;
    for (size_t at = 0; at < KEY_LETTERS; at++) {
        key = roll_key(key, bases, length, at);
    }
    return key;
}

/* The bits of a key that lie past its first `size` letters. */
static uint64_t key_tail(size_t size)
{
    return size < KEY_LETTERS ? UINT64_MAX >> (LETTER_BITS * size) : 0;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    const int order = strcmp(a->bases, b->bases);
    return order != 0 ? order : (a->strand > b->strand) - (a->strand < b->strand);
}

static size_t mask_covering(size_t count)
{
    size_t mask = 1;
    while (mask < count) {
        mask = 2 * mask + 1;
    }
    return mask;
}

static key_slot *slot_of_key(const overlap_finder *self, uint64_t key)
{
    size_t at = mix_bits(key) & self->slot_mask;
    while (self->slots[at].key != key && self->slots[at].key != 0) {
        at = (at + 1) & self->slot_mask;
    }
    return &self->slots[at];
}

static bioopt_status sort_strands(overlap_finder *self)
{
    const size_t count = self->strands->count;
    TRY(ALLOC(self->sorted, count));
    TRY(ALLOC(self->keys, count));
    for (uint32_t strand = 0; strand < count; strand++) {
        const char *bases = sequences_at(self->strands, strand);
        self->sorted[strand] =
            (entry){key_of(bases, sequences_length(self->strands, strand)), bases, strand};
    }
    qsort(self->sorted, count, sizeof *self->sorted, compare_entries);
    self->slot_mask = mask_covering(2 * count);
    TRY(ALLOC(self->slots, self->slot_mask + 1));
    for (uint32_t i = 0; i < count; i++) {
        self->keys[i] = self->sorted[i].key;
        key_slot *slot = slot_of_key(self, self->keys[i]);
        *slot = (key_slot){self->keys[i], slot->key != 0 ? slot->first : i, i + 1};
    }
    return BIOOPT_OK;
}

static uint32_t *bucket_of(const overlap_finder *self, uint64_t key, size_t size)
{
    return &self->buckets[mix_bits(key & ~key_tail(size)) & self->bucket_mask];
}

/* Counts a seed in its bucket or, once there is room, files it from the bucket's end back. */
static void file_seed(overlap_finder *self, size_t strand, size_t offset, size_t size)
{
    const uint64_t key = key_of(sequences_at(self->strands, strand) + offset,
                                sequences_length(self->strands, strand) - offset);
    uint32_t *bucket = bucket_of(self, key, size);
    if (self->seeds) {
        self->seeds[--*bucket] = (seed){key, (uint32_t)strand, (uint32_t)offset};
    } else {
        ++*bucket;
    }
}

/* A block ends at each length that allows one more mismatch. */
static void file_seeds(overlap_finder *self)
{
    for (size_t strand = 0; strand < self->strands->count; strand++) {
        const size_t length = sequences_length(self->strands, strand);
        size_t start = self->shortest_inexact;
        if (length >= start) {
            file_seed(self, strand, 0, self->seed_sizes[0]);
            file_seed(self, strand, start / 2, self->seed_sizes[0]);
        }
        for (size_t end = start; end <= length; end++) {
            if (allowed_in(self, end) > allowed_in(self, start)) {
                file_seed(self, strand, start, self->seed_sizes[1]);
                start = end;
            }
        }
    }
}

static bioopt_status index_seeds(overlap_finder *self)
{
    while (allowed_in(self, self->shortest_inexact) == 0) {
        self->shortest_inexact++;
    }
    self->seed_sizes[0] = MIN(self->shortest_inexact / 2, KEY_LETTERS);
    self->seed_sizes[1] = MIN((size_t)(1 / self->mismatches), KEY_LETTERS);
    const size_t most = allowed_in(self, sequences_bases(self->strands)) + self->strands->count;
    self->bucket_mask = mask_covering(most);
    TRY(ALLOC(self->buckets, self->bucket_mask + 2));
    file_seeds(self);
    for (size_t bucket = 0; bucket <= self->bucket_mask; bucket++) {
        self->buckets[bucket + 1] += self->buckets[bucket];
    }
    TRY(ALLOC(self->seeds, self->buckets[self->bucket_mask]));
    file_seeds(self);
    return BIOOPT_OK;
}

static bioopt_status build_finder(overlap_finder *self)
{
    TRY(ALLOC(self->found, self->strands->count));
    TRY(ALLOC(self->overlaps, self->strands->count));
    if (self->table) {
        return BIOOPT_OK;
    }
    TRY(sort_strands(self));
    return allowed_in(self, self->strands->longest) > 0 ? index_seeds(self) : BIOOPT_OK;
}

bioopt_status overlap_finder_create(const sequence_list *strands, double mismatches,
                                    const uint16_t *table, overlap_finder **finder)
{
    TRY(ALLOC(*finder, 1));
    **finder = (overlap_finder){.strands = strands, .mismatches = mismatches, .table = table};
    const bioopt_status status = build_finder(*finder);
    if (status != BIOOPT_OK) {
        overlap_finder_destroy(*finder);
        *finder = NULL;
    }
    return status;
}

void overlap_finder_destroy(overlap_finder *finder)
{
    if (finder) {
        memory_free(finder->sorted);
        memory_free(finder->keys);
        memory_free(finder->slots);
        memory_free(finder->seeds);
        memory_free(finder->buckets);
        memory_free(finder->found);
        memory_free(finder->overlaps);
        memory_free(finder);
    }
}

static inline bool is_wanted(const overlap_finder *self, size_t next, size_t size)
{
    const overlap_query *query = &self->query;
    return size > query->above + (query->handicaps ? query->handicaps[next] : 0) &&
           size > self->overlaps[next];
}

static void forget_found(overlap_finder *self)
{
    while (self->found_count > 0) {
        self->overlaps[self->found[--self->found_count]] = 0;
    }
}

static inline void note_overlap(overlap_finder *self, size_t next, size_t size)
{
    if (self->query.ceiling > 0) {
        forget_found(self);
        self->query.above = size;
    }
    if (self->overlaps[next] == 0) {
        self->found[self->found_count++] = (uint32_t)next;
    }
    self->overlaps[next] = (uint16_t)size;
}

/* How many of the sorted keys are below `key`. It has no branch to mispredict. */
static size_t keys_below(const uint64_t *keys, size_t count, uint64_t key)
{
    size_t first = 0;
    for (; count > 1; count -= count / 2) {
        first += keys[first + count / 2 - 1] < key ? count / 2 : 0;
    }
    return first + (keys[first] < key);
}

/* The first entry whose start compares with `prefix` as `least` or more. */
static size_t first_reaching(const entry *sorted, range within, const char *prefix, size_t length,
                             int least)
{
    while (within.first < within.end) {
        const size_t middle = (within.first + within.end) / 2;
        if (strncmp(sorted[middle].bases, prefix, length) < least) {
            within.first = middle + 1;
        } else {
            within.end = middle;
        }
    }
    return within.first;
}

static range starting_with(const overlap_finder *self, const char *prefix, size_t length,
                           uint64_t key)
{
    if (length < KEY_LETTERS) {
        const size_t count = self->strands->count;
        const uint64_t last = key | key_tail(length);
        return (range){keys_below(self->keys, count, key),
                       last < UINT64_MAX ? keys_below(self->keys, count, last + 1) : count};
    }
    const key_slot *slot = slot_of_key(self, key);
    range found = {slot->first, slot->end};
    found.first = first_reaching(self->sorted, found, prefix, length, 0);
    found.end = first_reaching(self->sorted, found, prefix, length, 1);
    return found;
}

/* Longer suffixes come first. A read of low complexity finds much the same range again and again,
 * so the last one is skipped. */
static void find_exact(overlap_finder *self, const char *bases, size_t length)
{
    range last = {0, 0};
    uint64_t key = key_of(bases, length);
    for (size_t size = length; size > self->query.above; size--) {
        const size_t at = length - size;
        const range found = starting_with(self, bases + at, size, key);
        for (size_t i = found.first; i < found.end && size > self->query.above; i++) {
            if (i >= last.first && i < last.end) {
                i = last.end - 1;
            } else if (is_wanted(self, self->sorted[i].strand, size)) {
                note_overlap(self, self->sorted[i].strand, size);
            }
        }
        last = found.first < found.end ? found : last;
        key = roll_key(key, bases, length, at + KEY_LETTERS);
    }
}

/* Whether two keys differ in at most one of the letters that `mask` covers. */
static inline bool keys_nearly_match(uint64_t a, uint64_t b, uint64_t mask)
{
    const uint64_t bits = (a ^ b) & mask;
    const uint64_t letters = (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111111111111111;
    return (letters & (letters - 1)) == 0;
}

/* Tries the seeds that match the query `rest` bases before its end. */
static void try_seeds(overlap_finder *self, uint64_t key, size_t seed_size, size_t rest,
                      size_t longest)
{
    const bool has_next_block = rest >= 2 * self->shortest_inexact;
    const uint64_t mask = ~key_tail(seed_size + (has_next_block ? self->seed_sizes[0] : 0));
    const uint32_t *bucket = bucket_of(self, key, seed_size);
    const seed *end = self->seeds + bucket[1];
    for (const seed *hit = self->seeds + bucket[0]; hit < end; hit++) {
        const size_t size = rest + hit->offset;
        if (keys_nearly_match(key, hit->key, mask) && size <= longest &&
            size >= self->shortest_inexact && is_wanted(self, hit->strand, size) &&
            size <= sequences_length(self->strands, hit->strand) &&
            overlaps_by(self, self->query.strand, hit->strand, size)) {
            note_overlap(self, hit->strand, size);
        }
    }
}

static void find_inexact(overlap_finder *self, const char *bases, size_t length)
{
    const size_t *sizes = self->seed_sizes;
    uint64_t key = key_of(bases, length);
    for (size_t at = 0; at + sizes[0] <= length && self->query.above < length; at++) {
        try_seeds(self, key, sizes[0], length - at, length);
        if (sizes[1] > sizes[0]) {
            try_seeds(self, key, sizes[1], length - at, length);
        }
        key = roll_key(key, bases, length, at + KEY_LETTERS);
    }
}

static void find_in_table(overlap_finder *self)
{
    for (size_t next = 0; next < self->strands->count; next++) {
        const size_t size = overlap_between(self, self->query.strand, next);
        if (is_wanted(self, next, size)) {
            note_overlap(self, next, size);
        }
    }
}

overlap_row overlaps_after(overlap_finder *finder, overlap_query query)
{
    const size_t whole = sequences_length(finder->strands, query.strand);
    const size_t length = query.ceiling > 0 ? MIN(query.ceiling, whole) : whole;
    const char *bases = sequences_at(finder->strands, query.strand) + whole - length;
    forget_found(finder);
    finder->query = query;
    if (finder->table) {
        find_in_table(finder);
    } else {
        find_exact(finder, bases, length);
    }
    if (finder->seeds) {
        find_inexact(finder, bases, length);
    }
    return (overlap_row){finder->found, finder->found_count, finder->overlaps};
}

bioopt_status overlaps_tabulate(const sequence_list *strands, double mismatches, uint16_t *table)
{
    overlap_finder *finder = NULL;
    TRY(overlap_finder_create(strands, mismatches, NULL, &finder));
    for (size_t strand = 0; strand < strands->count; strand++) {
        const overlap_row row = overlaps_after(finder, (overlap_query){.strand = strand});
        memcpy(table + strand * strands->count, row.overlaps, strands->count * sizeof *table);
    }
    overlap_finder_destroy(finder);
    return BIOOPT_OK;
}

/* Cells on one antidiagonal do not depend on each other, so the inner loop vectorises. Each is kept
 * at its row, and the three that are needed take turns in `scratch`. */
int32_t alignment_score(const sequence_list *reads, size_t a, size_t b, int32_t *scratch)
{
    const char *down = sequences_at(reads, a);
    const char *across = sequences_at(reads, b);
    const size_t rows = sequences_length(reads, a);
    const size_t columns = sequences_length(reads, b);
    int32_t best = 0;
    memset(scratch, 0, 3 * (rows + 1) * sizeof *scratch);
    for (size_t sum = 2; sum <= rows + columns; sum++) {
        int32_t *restrict cells = scratch + sum % 3 * (rows + 1);
        const int32_t *previous = scratch + (sum - 1) % 3 * (rows + 1);
        const int32_t *earlier = scratch + (sum - 2) % 3 * (rows + 1);
        const size_t last_row = MIN(rows, sum - 1);
        for (size_t row = sum > columns ? sum - columns : 1; row <= last_row; row++) {
            const int32_t paired =
                earlier[row - 1] + (down[row - 1] == across[sum - row - 1] ? MATCH : MISMATCH);
            const int32_t gapped = MAX(previous[row - 1], previous[row]) + GAP;
            const int32_t better = MAX(paired, gapped);
            cells[row] = MAX(better, 0);
            best = MAX(best, better);
        }
    }
    return best;
}
