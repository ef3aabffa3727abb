/* Sorted k-mers and their counts, in the blocks that files hold too (see docs/kmers.md).
 *
 * A block is a row count (2 bytes), a step width (1), its first k-mer (16), each row's step from
 * the k-mer before, and then each row's counts as varints. It needs no other block, so ranges of
 * k-mers can be written, read and freed apart. Cursors trust blocks: block_is_sound() checks those
 * that come from outside. */
#pragma once

#include "core/buffer.h"
#include "kmer/kmer.h"

#include <endian.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1024,
    BLOCK_PADDING = 32, /* bytes after a block in memory, so that loads may overshoot */
    VARINT_LONGEST = 10,
};

typedef struct {
    kmer first;
    uint8_t *bytes;
    size_t size;
    size_t first_row;
} kmer_block;

/* One with only `columns` set is empty. */
typedef struct {
    size_t columns;
    size_t rows;
    size_t bytes; /* of memory, as if no block had been released or taken */
    kmer_block *blocks;
    size_t block_count;
    size_t block_capacity;
} kmer_store;

/* A count that is not zero. */
typedef struct {
    size_t column;
    uint64_t count;
} kmer_cell;

/* Both ends are included, since no number follows the last 64-mer. */
typedef struct {
    kmer low;
    kmer high;
} kmer_range;

/* The first row that has at least this k-mer and at least this number. */
typedef struct {
    kmer key;
    size_t row;
} row_place;

static inline size_t block_rows(const kmer_block *block)
{
    return block->bytes[0] | (size_t)block->bytes[1] << 8;
}

/* About one k-mer in 1,024 is an anchor. A block ends before an anchor, or when it is full. */
static inline bool is_anchor(kmer key)
{
    return kmer_hash(key, 10) == 0;
}

bool block_is_full(const kmer_block *block);
kmer block_last(const kmer_block *block);

/* Makes a block that borrows padded bytes. False if they cannot hold the k-mers that they claim. */
bool block_parse(uint8_t *bytes, size_t size, size_t first_row, kmer_block *block);

/* The last k-mer of the blocks so far. A zeroed one has seen none. */
typedef struct {
    kmer last;
    bool started;
} block_order;

/* Whether a parsed block is well formed and follows those before it. Updates `order`. */
bool block_is_sound(const kmer_block *block, size_t columns, int64_t k, block_order *order);

void store_clear(kmer_store *store);

/* Each adds a block of later k-mers. Taking one leaves its bytes NULL. */
CHECKED bioopt_status store_take_block(kmer_store *store, kmer_block *block);
CHECKED bioopt_status store_copy_block(kmer_store *store, const kmer_block *block);

/* The last block that is known not to start past a place, or else the first. */
size_t store_find_block(const kmer_store *store, row_place place);

/* Moves the blocks of `tail`, whose k-mers are all later, to the end of the store. */
CHECKED bioopt_status store_append(kmer_store *store, kmer_store *tail);

/* At least the number of rows in the range, and at most two blocks more. */
size_t store_rows_near(const kmer_store *store, kmer_range range);

/* Frees blocks that hold nothing from `low` on. Only such k-mers may be sought afterwards. */
void store_release_below(kmer_store *store, kmer low);

/* The same, but it also forgets them. */
void store_drop_below(kmer_store *store, kmer low);

/* Reads rows in order. After each cursor_next(), take the row's counts exactly once. */
typedef struct {
    kmer key;
    kmer step_mask;
    const kmer_store *store; /* NULL within a lone block, whose end must not be passed */
    size_t columns;
    size_t next_block;
    size_t rows_left; /* in the current block */
    size_t width;
    const uint8_t *steps;
    const uint8_t *counts;
} store_cursor;

/* Stands just before the first row that is not below `low`. */
store_cursor cursor_at_kmer(const kmer_store *store, kmer low);

/* Stands just before the first row of a block, or at the end if there is no such block. */
store_cursor cursor_at_block(const kmer_store *store, size_t block);
store_cursor cursor_in_block(const kmer_block *block, size_t columns);

static inline kmer load_kmer(const uint8_t *bytes)
{
    uint64_t halves[2];
    memcpy(halves, bytes, sizeof halves);
    return (kmer)le64toh(halves[1]) << 64 | le64toh(halves[0]);
}

static inline uint64_t load_varint(const uint8_t **bytes)
{
    uint8_t byte = *(*bytes)++;
    uint64_t value = byte & 0x7F;
    for (unsigned shift = 7; byte >= 0x80 && shift < 64; shift += 7) {
        byte = *(*bytes)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
    }
    return value;
}

/* The next k-mer, if the current block has rows left. */
static inline kmer cursor_peek(const store_cursor *cursor)
{
    return cursor->key + (load_kmer(cursor->steps) & cursor->step_mask);
}

/* Moves to the next row and sets `key`; false at the end. */
static inline bool cursor_next(store_cursor *cursor)
{
    if (cursor->rows_left == 0) {
        *cursor = cursor_at_block(cursor->store, cursor->next_block);
        if (cursor->rows_left == 0) {
            return false;
        }
    }
    cursor->rows_left--;
    cursor->key = cursor_peek(cursor);
    cursor->steps += cursor->width;
    return true;
}

/* Passes over the next row. */
void cursor_skip(store_cursor *cursor);

/* Takes the row's count, in a store of one column. */
static inline uint64_t cursor_count(store_cursor *cursor)
{
    return load_varint(&cursor->counts);
}

/* Takes the row's cells and gives their number. `cells` has room for every column, or is NULL. */
size_t cursor_cells(store_cursor *cursor, kmer_cell *cells);

/* Adds rows to a store, in order. Like a buffer, it remembers a failure until the end. */
typedef struct {
    kmer_store *store;
    bioopt_status status;
    size_t rows;
    kmer keys[BLOCK_ROWS];
    bioopt_buffer counts;
} store_writer;

void writer_begin(store_writer *writer, kmer_store *store);

/* Adds a row with at least one cell. Cells are in column order. */
void writer_add_row(store_writer *writer, kmer key, const kmer_cell *cells, size_t count);

/* Adds the rows of a block. */
void writer_add_block(store_writer *writer, const kmer_block *block);

/* Ends the block in hand early. */
void writer_end_block(store_writer *writer);

/* Every writer must reach this, which writes the last block and frees it. */
CHECKED bioopt_status writer_end(store_writer *writer);

/* Writes a store of one column from k-mers that never fall, and sums the counts of equal ones. */
typedef struct {
    size_t last; /* the row that may still grow */
    kmer key;    /* these two repeat that row, so that the next need not wait for its stores */
    uint64_t sum;
    kmer keys[BLOCK_ROWS + 1];
    uint64_t counts[BLOCK_ROWS + 1];
    store_writer writer;
} sum_writer;

void sums_begin(sum_writer *sums, kmer_store *store);

/* Writes the rows before the last. */
void sums_flush(sum_writer *sums);

/* Whether a k-mer repeats cannot be predicted, so no branch depends on it. */
static inline void sums_add(sum_writer *sums, kmer key, uint64_t count)
{
    const uint64_t repeats = key == sums->key;
    sums->last += 1 - repeats;
    sums->keys[sums->last] = sums->key = key;
    sums->counts[sums->last] = sums->sum = (sums->sum & -repeats) + count;
    if (sums->last == BLOCK_ROWS) {
        sums_flush(sums);
    }
}

CHECKED bioopt_status sums_end(sum_writer *sums);
