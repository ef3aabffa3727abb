/* The functions of a kmer_sorter, for the type `word`.
 *
 * A hash table of a whole sample misses the cache at every k-mer, and must still be sorted. Here
 * k-mers are first dealt into partitions, which only streams through memory. Each partition is then
 * small enough to be condensed, sorted and merged with its earlier counts inside the cache. */
#pragma once

#include "kmer/counting/entries_template.h"
#include "kmer/counting/sorter.h"

enum {
    RECENT_BITS = sizeof(word) == sizeof(uint64_t) ? 15 : 14, /* a table of 512 KB */
    CROWDED_PARTITION = 1 << 11,
    PREFETCHED_LINES = 2 * sizeof(word), /* about one partition of a chunk */
};

/* Room for `count` items, whose content is not kept. NULL if memory is short. */
static void *reserve(bioopt_buffer *array, size_t count, size_t size)
{
    if (array->capacity <= count * size) {
        buffer_clear(array);
    }
    return buffer_reserve(array, (array->capacity ? count : count + count / 8) * size);
}

/* Compilers turn < on two words into a branch, which would be mispredicted half the time. */
static inline uint64_t is_less(word a, word b)
{
    const uint64_t a_high = (uint64_t)((kmer)a >> 64);
    const uint64_t b_high = (uint64_t)((kmer)b >> 64);
    return (a_high < b_high) | ((a_high == b_high) & ((uint64_t)a < (uint64_t)b));
}

static inline word smaller(word a, word b)
{
    if (sizeof(word) == sizeof(uint64_t)) {
        return MIN(a, b);
    }
    const uint64_t take_a = -is_less(a, b);
    return b ^ ((a ^ b) & (word)((kmer)take_a << 64 | take_a));
}

/* A strand that must not be chosen is hidden under a mask of ones. */
static size_t scan_read(const char *bases, size_t length, unsigned k, word hide_forward,
                        word hide_reverse, word *keys)
{
    const word mask = (word)kmer_mask(2 * (size_t)k);
    word complements[4];
    for (unsigned base = 0; base < 4; base++) {
        complements[base] = (word)(3 - base) << (2 * k - 2);
    }
    word forward = 0;
    word reverse = 0;
    size_t count = 0;
    for (size_t i = 0, first_end = k - 1; i < length; i++) {
        const unsigned code = kmer_base_codes[(uint8_t)bases[i]];
        if (code == 0) {
            first_end = i + k;
            continue;
        }
        forward = forward << 2 | (code - KMER_IS_BASE);
        reverse = reverse >> 2 | complements[code - KMER_IS_BASE];
        keys[count] = smaller((forward & mask) | hide_forward, reverse | hide_reverse);
        count += i >= first_end;
    }
    return count;
}

static size_t scan_reads(const read_batch *batch, kmer_spec spec, word *keys)
{
    const word hidden = spec.stranded ? ~(word)0 : 0;
    size_t count = 0;
    for (const read_span *read = batch->reads; read < batch->reads + batch->count; read++) {
        count +=
            scan_read(batch->bases.bytes + read->start, read->length, (unsigned)spec.k,
                      read->second_mate ? hidden : 0, read->second_mate ? 0 : hidden, keys + count);
    }
    return count;
}

static size_t keep_selected(const kmer_selection *only, word *keys, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (selection_has(only, keys[i])) {
            keys[kept++] = keys[i];
        }
    }
    return kept;
}

/* A crowded partition is mostly one k-mer over and over, as from a tail of A or G. */
static void weigh_partitions(kmer_chunk *chunk)
{
    const word *words = (const word *)chunk->words.bytes;
    for (size_t p = 0; p < PARTITIONS; p++) {
        uint32_t weight = chunk->starts[p + 1] - chunk->starts[p];
        if (weight > CROWDED_PARTITION) {
            for (size_t i = chunk->starts[p] + 1; i < chunk->starts[p + 1]; i++) {
                weight -= words[i] == words[i - 1];
            }
        }
        chunk->weights[p] = weight;
    }
}

static bioopt_status deal(const word *keys, size_t count, unsigned shift, kmer_chunk *chunk)
{
    word *dealt = reserve(&chunk->words, count, sizeof(word));
    TRY(memory_status(dealt));
    uint32_t next[PARTITIONS] = {0};
    for (size_t i = 0; i < count; i++) {
        next[(size_t)(keys[i] >> shift)]++;
    }
    chunk->starts[0] = 0;
    for (size_t p = 0; p < PARTITIONS; p++) {
        chunk->starts[p + 1] = chunk->starts[p] + next[p];
        next[p] = chunk->starts[p];
    }
    for (size_t i = 0; i < count; i++) {
        word *place = dealt + next[(size_t)(keys[i] >> shift)]++;
        *place = keys[i];
        __builtin_prefetch((const char *)place + MEMORY_ALIGNMENT, 1);
    }
    weigh_partitions(chunk);
    return BIOOPT_OK;
}

static bioopt_status scan(const sorter_input *input, sorter_scratch *scratch, kmer_chunk *chunk,
                          uint64_t *kmers)
{
    word *keys = reserve(&scratch->arrays[0], scratch->batch.bases.size, sizeof(word));
    TRY(memory_status(keys));
    size_t count = scan_reads(&scratch->batch, input->spec, keys);
    *kmers = count;
    if (input->only->keys) {
        count = keep_selected(input->only, keys, count);
    }
    return deal(keys, count, partition_shift(input->spec.k), chunk);
}

/* Sums repeats in a table of recent k-mers, where a newcomer simply evicts another. A k-mer may so
 * come out more than once, but there is no probing and no branch. */
static size_t condense_words(const word *words, size_t count, entry *recent, unsigned bits,
                             entry *evicted)
{
    size_t evictions = 0;
    for (size_t i = 0; i < count; i++) {
        entry *slot = &recent[kmer_hash(words[i], bits)];
        const entry held = *slot;
        const uint64_t kept = held.count & -(uint64_t)(held.key == words[i]);
        evicted[evictions] = held;
        evictions += kept != held.count;
        *slot = (entry){words[i], kept + 1};
    }
    return evictions;
}

static const word *chunk_words(const kmer_chunk *chunk, size_t partition)
{
    return (const word *)chunk->words.bytes + chunk->starts[partition];
}

static size_t words_in_span(const kmer_chunk *chunk, partition_span span)
{
    return chunk->starts[span.end] - chunk->starts[span.first];
}

static size_t condense(const sorter_input *input, partition_span span, size_t waiting,
                       entry *recent, entry *entries)
{
    const unsigned bits = MIN(kmer_bit_length(waiting | 1), RECENT_BITS);
    memset(recent, 0, sizeof(entry) << bits);
    size_t count = 0;
    for (size_t c = 0; c < input->chunk_count; c++) {
        const kmer_chunk *chunk = &input->chunks[c];
        const word *coming =
            chunk_words(c + 1 < input->chunk_count ? chunk + 1 : chunk, span.first);
        for (size_t line = 0; line < PREFETCHED_LINES; line++) {
            __builtin_prefetch((const char *)coming + line * MEMORY_ALIGNMENT);
        }
        count += condense_words(chunk_words(chunk, span.first), words_in_span(chunk, span), recent,
                                bits, entries + count);
    }
    for (size_t slot = 0; slot < (size_t)1 << bits; slot++) {
        entries[count] = recent[slot];
        count += recent[slot].count != 0;
    }
    return count;
}

/* Decodes the rest of the cursor's block, as far as `last`, and gives how many entries that is. */
static size_t take_entries(store_cursor *cursor, kmer last, entry *entries)
{
    store_cursor at =
        cursor->rows_left > 0 ? *cursor : cursor_at_block(cursor->store, cursor->next_block);
    size_t count = 0;
    while (at.rows_left > 0 && cursor_peek(&at) <= last) {
        cursor_next(&at);
        entries[count++] = (entry){(word)at.key, cursor_count(&at)};
    }
    *cursor = at;
    return count;
}

/* Adds all the earlier entries, and the sorted ones up to them. Gives how many of those it took. */
static size_t merge_entries(const entry *sorted, size_t count, const entry *earlier,
                            size_t earlier_count, sum_writer *sums)
{
    size_t a = 0;
    size_t b = 0;
    while (a < count && b < earlier_count) {
        const word left = sorted[a].key;
        const word right = earlier[b].key;
        const uint64_t take_left = 1 - is_less(right, left);
        const uint64_t take_right = 1 - is_less(left, right);
        sums_add(sums, smaller(left, right),
                 (sorted[a].count & -take_left) + (earlier[b].count & -take_right));
        a += take_left;
        b += take_right;
    }
    add_entries(sums, earlier + b, earlier_count - b);
    return a;
}

/* The range of the store goes by a block at a time, so that it never leaves the nearest cache. */
static bioopt_status merge_with_store(const entry *sorted, size_t count, const kmer_store *store,
                                      kmer_range range, kmer_store *merged)
{
    sum_writer sums;
    sums_begin(&sums, merged);
    store_cursor cursor = cursor_at_kmer(store, range.low);
    entry earlier[BLOCK_ROWS];
    size_t taken = 0;
    for (size_t held; (held = take_entries(&cursor, range.high, earlier)) > 0;) {
        taken += merge_entries(sorted + taken, count - taken, earlier, held, &sums);
    }
    add_entries(&sums, sorted + taken, count - taken);
    return sums_end(&sums);
}

static bioopt_status drain(const sorter_input *input, partition_span span, sorter_scratch *scratch,
                           kmer_store *sums)
{
    size_t waiting = 0;
    for (size_t c = 0; c < input->chunk_count; c++) {
        waiting += words_in_span(&input->chunks[c], span);
    }
    entry *entries = reserve(&scratch->arrays[0], waiting + 1, sizeof(entry));
    entry *sorted = reserve(&scratch->arrays[1], MAX(waiting, 1 << RECENT_BITS), sizeof(entry));
    uint32_t *starts = reserve(&scratch->arrays[2], SORT_BUCKETS, sizeof(uint32_t));
    if (!entries || !sorted || !starts) {
        return BIOOPT_ERROR_MEMORY;
    }
    const size_t count = condense(input, span, waiting, sorted, entries);
    sort_entries(entries, sorted, count, starts);
    return merge_with_store(sorted, count, &input->counted, span_range(span, input->spec.k), sums);
}
