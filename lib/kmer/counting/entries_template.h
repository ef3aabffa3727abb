/* Sorting k-mers with their counts, and storing them. Before including this, define the type `word`
 * that holds a k-mer. */
#pragma once

#include "core/memory.h"
#include "kmer/storage/store.h"

typedef struct {
    word key;
    uint64_t count;
} entry;

enum {
    SORT_DIGIT_BITS = 16,
    SORT_BUCKETS = 1 << SORT_DIGIT_BITS,
    SORT_SMALL = 24, /* buckets up to this size are left to insertion */
};

/* Moves entries into about as many buckets as there are entries, spread evenly over their range.
 * Gives how many low bits of a key minus `*lowest` did not choose its bucket. */
static unsigned spread_entries(const entry *from, entry *to, size_t count, uint32_t *starts,
                               word *lowest)
{
    word low = from[0].key;
    word high = low;
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, from[i].key);
        high = MAX(high, from[i].key);
    }
    const unsigned range_bits = kmer_bit_length(high - low);
    const unsigned digit_bits = MIN(kmer_bit_length(count) + 1, SORT_DIGIT_BITS);
    const unsigned shift = range_bits - MIN(range_bits, digit_bits);
    const size_t buckets = (size_t)((high - low) >> shift) + 1;
    memset(starts, 0, buckets * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        starts[(size_t)((from[i].key - low) >> shift)]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        const uint32_t size = starts[bucket];
        starts[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(size_t)((from[i].key - low) >> shift)]++] = from[i];
    }
    *lowest = low;
    return shift;
}

/* Leaves no entry of `to` more than SORT_SMALL places from where it belongs, and spoils `from`.
 * Each level of recursion uses up at least five bits of the keys. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void nearly_sort(entry *from, entry *to, size_t count, uint32_t *starts)
{
    word low = 0;
    const unsigned shift = spread_entries(from, to, count, starts, &low);
    for (size_t i = 0; shift > 0 && i + SORT_SMALL < count; i++) {
        const word bucket = (to[i].key - low) >> shift;
        size_t size = SORT_SMALL;
        while (i + size < count && (to[i + size].key - low) >> shift == bucket) {
            size++;
        }
        if (size > SORT_SMALL) {
            memcpy(from, to + i, size * sizeof *from);
            nearly_sort(from, to + i, size, starts);
            i += size - 1;
        }
    }
}

/* Sorts fewer than 2^32 entries into `to`, and spoils `from`. `starts` has SORT_BUCKETS places. */
static void sort_entries(entry *from, entry *to, size_t count, uint32_t *starts)
{
    if (count > 0) {
        nearly_sort(from, to, count, starts);
    }
    for (size_t i = 1; i < count; i++) {
        const entry moving = to[i];
        size_t place = i;
        for (; place > 0 && to[place - 1].key > moving.key; place--) {
            to[place] = to[place - 1];
        }
        to[place] = moving;
    }
}

static void add_entries(sum_writer *sums, const entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums_add(sums, entries[i].key, entries[i].count);
    }
}

/* Adds sorted entries to a store, summing those of one k-mer. */
static inline bioopt_status store_entries(const entry *entries, size_t count, kmer_store *store)
{
    sum_writer sums;
    sums_begin(&sums, store);
    add_entries(&sums, entries, count);
    return sums_end(&sums);
}
