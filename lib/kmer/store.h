/* Sorted k-mers and their counts, in the blocks that files hold too (see docs/kmers.md).
 *
 * A block is a row count (2 bytes), a step width (1), its first k-mer (16), each row's step from
 * the k-mer before, and then each row's counts as varints. It needs no other block, so ranges of
 * k-mers can be written, read and freed apart. Cursors trust blocks: store_adopt() checks those
 * that come from outside. */
#pragma once

#include "core/buffer.h"
#include "kmer/kmer.h"

#include <endian.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1024,
    BLOCK_PADDING = 32, /* zero bytes after a block in memory, so that loads may overshoot */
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

void store_clear(kmer_store *store);

/* Moves the blocks of `tail`, whose k-mers are all later, to the end of the store. */
CHECKED bioopt_status store_append(kmer_store *store, kmer_store *tail);

/* At least the number of rows in the range, and at most two blocks more. */
size_t store_rows_near(const kmer_store *store, kmer_range range);

/* Frees blocks that hold nothing from `low` on. Only such k-mers may be sought afterwards. */
void store_release_below(kmer_store *store, kmer low);

/* Adds a copy of a block of k-mers that are later than `*last`, and updates that. */
CHECKED bioopt_status store_adopt(kmer_store *store, const void *bytes, size_t size, int64_t k,
                                  kmer *last);

/* Reads rows in order. After each cursor_next(), take the row's counts exactly once. */
typedef struct {
    kmer key;
    kmer step_mask;
    const kmer_store *store;
    size_t next_block;
    size_t rows_left; /* in the current block */
    size_t width;
    const uint8_t *steps;
    const uint8_t *counts;
} store_cursor;

/* Each stands just before a row: that with this number, or the first that is not below `low`. */
store_cursor cursor_at_row(const kmer_store *store, size_t row);
store_cursor cursor_at_kmer(const kmer_store *store, kmer low);

/* Stands just before the first row of a block, or at the end if there is no such block. */
store_cursor cursor_at_block(const kmer_store *store, size_t block);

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
    cursor->key += load_kmer(cursor->steps) & cursor->step_mask;
    cursor->steps += cursor->width;
    return true;
}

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

/* Every writer must reach this, which writes the last block and frees it. */
CHECKED bioopt_status writer_end(store_writer *writer);

/* Adds one block to a store of one column: 1 to BLOCK_ROWS rows. */
CHECKED bioopt_status store_add_counts(kmer_store *store, const kmer *keys, const uint64_t *counts,
                                       size_t rows);
