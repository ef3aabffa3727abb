#include "kmer/storage/store.h"

#include "core/memory.h"

/* Where the fields of a block start. */
enum { AT_WIDTH = 2, AT_FIRST = 3, AT_STEPS = AT_FIRST + sizeof(kmer) };

/* A block of wide rows ends early, so that finding one row never decodes much. */
enum { BLOCK_COUNT_BYTES = 1 << 16 };

/* What a block takes beside its bytes: padding, the allocator's header and its place in a list. */
enum { BLOCK_OVERHEAD = BLOCK_PADDING + 16 + 2 * sizeof(kmer_block) };

static size_t counts_start(const kmer_block *block)
{
    return AT_STEPS + block_rows(block) * block->bytes[AT_WIDTH];
}

bool block_is_full(const kmer_block *block)
{
    return block_rows(block) >= BLOCK_ROWS ||
           block->size - counts_start(block) >= BLOCK_COUNT_BYTES;
}

kmer block_last(const kmer_block *block)
{
    store_cursor cursor = cursor_in_block(block, 1);
    while (cursor.rows_left > 0) {
        cursor_next(&cursor);
    }
    return cursor.key;
}

bool block_parse(uint8_t *bytes, size_t size, size_t first_row, kmer_block *block)
{
    if (size <= AT_STEPS) {
        return false;
    }
    *block = (kmer_block){load_kmer(bytes + AT_FIRST), bytes, size, first_row};
    return block_rows(block) > 0 && block_rows(block) <= BLOCK_ROWS &&
           bytes[AT_WIDTH] <= sizeof(kmer) && counts_start(block) < size;
}

void store_clear(kmer_store *store)
{
    for (size_t i = 0; i < store->block_count; i++) {
        memory_free(store->blocks[i].bytes);
    }
    memory_free(store->blocks);
    *store = (kmer_store){.columns = store->columns};
}

static bioopt_status reserve_blocks(kmer_store *store, size_t more)
{
    return GROW(store->blocks, store->block_capacity, store->block_count + more);
}

static void push_block(kmer_store *store, uint8_t *bytes, size_t size)
{
    kmer_block *block = &store->blocks[store->block_count++];
    *block = (kmer_block){load_kmer(bytes + AT_FIRST), bytes, size, store->rows};
    store->rows += block_rows(block);
    store->bytes += size + BLOCK_OVERHEAD;
}

bioopt_status store_take_block(kmer_store *store, kmer_block *block)
{
    TRY(reserve_blocks(store, 1));
    push_block(store, block->bytes, block->size);
    block->bytes = NULL;
    return BIOOPT_OK;
}

bioopt_status store_copy_block(kmer_store *store, const kmer_block *block)
{
    uint8_t *copy = NULL;
    TRY(reserve_blocks(store, 1));
    TRY(COPY(copy, block->bytes, block->size + BLOCK_PADDING));
    push_block(store, copy, block->size);
    return BIOOPT_OK;
}

bioopt_status store_append(kmer_store *store, kmer_store *tail)
{
    TRY(reserve_blocks(store, tail->block_count));
    for (size_t i = 0; i < tail->block_count; i++) {
        push_block(store, tail->blocks[i].bytes, tail->blocks[i].size);
    }
    tail->block_count = 0;
    store_clear(tail);
    return BIOOPT_OK;
}

size_t store_find_block(const kmer_store *store, row_place place)
{
    size_t low = 0;
    for (size_t high = store->block_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (store->blocks[middle].first <= place.key ||
            store->blocks[middle].first_row <= place.row) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t find_block(const kmer_store *store, kmer key)
{
    return store_find_block(store, (row_place){.key = key});
}

size_t store_rows_near(const kmer_store *store, kmer_range range)
{
    if (store->rows == 0) {
        return 0;
    }
    const size_t after = find_block(store, range.high) + 1;
    const size_t end = after < store->block_count ? store->blocks[after].first_row : store->rows;
    return end - store->blocks[find_block(store, range.low)].first_row;
}

void store_release_below(kmer_store *store, kmer low)
{
    for (size_t i = find_block(store, low); i > 0 && store->blocks[i - 1].bytes; i--) {
        memory_free(store->blocks[i - 1].bytes);
        store->blocks[i - 1].bytes = NULL;
    }
}

void store_drop_below(kmer_store *store, kmer low)
{
    const size_t dropped = find_block(store, low);
    for (size_t i = 0; i < dropped; i++) {
        memory_free(store->blocks[i].bytes);
        store->bytes -= store->blocks[i].size + BLOCK_OVERHEAD;
    }
    if (dropped > 0) {
        store->block_count -= dropped;
        memmove(store->blocks, store->blocks + dropped, store->block_count * sizeof(kmer_block));
    }
}

store_cursor cursor_in_block(const kmer_block *block, size_t columns)
{
    const size_t width = block->bytes[AT_WIDTH];
    return (store_cursor){
        .key = block->first,
        .step_mask = kmer_mask(8 * width),
        .columns = columns,
        .rows_left = block_rows(block),
        .width = width,
        .steps = block->bytes + AT_STEPS,
        .counts = block->bytes + counts_start(block),
    };
}

store_cursor cursor_at_block(const kmer_store *store, size_t block)
{
    if (block >= store->block_count) {
        return (store_cursor){.store = store, .next_block = block};
    }
    store_cursor cursor = cursor_in_block(&store->blocks[block], store->columns);
    cursor.store = store;
    cursor.next_block = block + 1;
    return cursor;
}

static size_t take_cell_count(store_cursor *cursor)
{
    return cursor->columns == 1 ? 1 : load_varint(&cursor->counts);
}

/* `from` is the first column that the cell could be in. */
static inline kmer_cell take_cell(const uint8_t **bytes, size_t columns, size_t from)
{
    const size_t skipped = columns == 1 ? 0 : load_varint(bytes);
    return (kmer_cell){from + skipped, load_varint(bytes)};
}

/* The last byte of a varint is the one without this bit. */
static const uint64_t continuation_bits = 0x8080808080808080;

static uint64_t load_eight(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* It counts their last bytes, eight bytes at a time. */
static const uint8_t *skip_varints(const uint8_t *bytes, size_t count)
{
    for (;; bytes += sizeof(uint64_t)) {
        const uint64_t ones = continuation_bits >> 7;
        const uint64_t ends_so_far = (~load_eight(bytes) >> 7 & ones) * ones;
        if (ends_so_far >> 56 >= count) {
            const uint64_t enough = (ends_so_far + (0x80 - count) * ones) & continuation_bits;
            return bytes + __builtin_ctzll(enough) / 8 + 1;
        }
        count -= ends_so_far >> 56;
    }
}

size_t cursor_cells(store_cursor *cursor, kmer_cell *cells)
{
    const size_t count = take_cell_count(cursor);
    const size_t columns = cursor->columns;
    const uint8_t *bytes = cursor->counts;
    for (size_t i = 0, from = 0; cells && i < count; i++) {
        cells[i] = take_cell(&bytes, columns, from);
        from = cells[i].column + 1;
    }
    cursor->counts = cells ? bytes : skip_varints(bytes, columns == 1 ? 1 : 2 * count);
    return count;
}

void cursor_skip(store_cursor *cursor)
{
    cursor_next(cursor);
    cursor_cells(cursor, NULL);
}

store_cursor cursor_at_kmer(const kmer_store *store, kmer low)
{
    store_cursor cursor = cursor_at_block(store, find_block(store, low));
    while (cursor.rows_left > 0 && cursor_peek(&cursor) < low) {
        cursor_skip(&cursor);
    }
    return cursor;
}

/* If eight bytes are four cells with no count of 0, it gives the columns that they span; or else 0.
 */
static size_t span_of_four_cells(uint64_t word)
{
    const uint64_t ones = 0x0001000100010001;
    const uint64_t zero_counts = ((word >> 8 & 0xFF * ones) - ones) & 0x8000 * ones;
    return (word & continuation_bits) | zero_counts ? 0
                                                    : ((word & 0xFF * ones) + ones) * ones >> 48;
}

/* The padding absorbs the one step by which this may overrun `end`. */
static bool cells_are_sound(store_cursor *cursor, const uint8_t *end)
{
    const size_t count = take_cell_count(cursor);
    const size_t columns = cursor->columns;
    const uint8_t *bytes = cursor->counts;
    size_t from = 0;
    for (size_t left = count; left > 0 && bytes < end;) {
        const size_t span = left >= 4 ? span_of_four_cells(load_eight(bytes)) : 0;
        if (span > 0) {
            from += span;
            bytes += sizeof(uint64_t);
            left -= 4;
        } else {
            const kmer_cell cell = take_cell(&bytes, columns, from);
            if (cell.column < from || cell.column >= columns || cell.count == 0) {
                return false;
            }
            from = cell.column + 1;
            left--;
        }
        if (left == 0) {
            cursor->counts = bytes;
            return bytes <= end && from <= columns;
        }
    }
    return false;
}

bool block_is_sound(const kmer_block *block, size_t columns, int64_t k, block_order *order)
{
    const uint8_t *end = block->bytes + block->size;
    store_cursor cursor = cursor_in_block(block, columns);
    block_order seen = *order;
    if (cursor_peek(&cursor) != block->first) {
        return false;
    }
    while (cursor.rows_left > 0) {
        cursor_next(&cursor);
        if ((seen.started && cursor.key <= seen.last) || !cells_are_sound(&cursor, end)) {
            return false;
        }
        seen = (block_order){cursor.key, true};
    }
    *order = seen;
    return cursor.counts == end && seen.last <= kmer_mask(2 * (size_t)k);
}

static void put_kmer(uint8_t *bytes, kmer value)
{
    const uint64_t low = htole64((uint64_t)value);
    const uint64_t high = htole64((uint64_t)(value >> 64));
    memcpy(bytes, &low, sizeof low);
    memcpy(bytes + sizeof low, &high, sizeof high);
}

static uint8_t *put_varint(uint8_t *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *bytes++ = (uint8_t)(value | 0x80);
    }
    *bytes++ = (uint8_t)value;
    return bytes;
}

/* Nearly every block spans less than one word, which halves the work on its steps. */
static bool spans_one_word(const kmer *keys, size_t rows)
{
    return keys[rows - 1] - keys[0] <= UINT64_MAX;
}

static size_t step_width(const kmer *keys, size_t rows)
{
    uint64_t low_bits = 0;
    for (size_t i = 1; i < rows; i++) {
        low_bits |= (uint64_t)keys[i] - (uint64_t)keys[i - 1];
    }
    kmer all_steps = low_bits;
    for (size_t i = spans_one_word(keys, rows) ? rows : 1; i < rows; i++) {
        all_steps |= keys[i] - keys[i - 1];
    }
    return (kmer_bit_length(all_steps) + 7) / 8;
}

/* Each step is stored whole, and the next overwrites its high bytes, which are zero. */
static void put_steps(uint8_t *bytes, const kmer *keys, size_t rows, size_t width)
{
    for (size_t i = 1; i < rows; i++) {
        if (width <= sizeof(uint64_t)) {
            const uint64_t step = htole64((uint64_t)keys[i] - (uint64_t)keys[i - 1]);
            memcpy(bytes + i * width, &step, sizeof step);
        } else {
            put_kmer(bytes + i * width, keys[i] - keys[i - 1]);
        }
    }
}

static bioopt_status add_block(kmer_store *store, const kmer *keys, size_t rows, const void *counts,
                               size_t count_bytes)
{
    const size_t width = step_width(keys, rows);
    const size_t size = AT_STEPS + rows * width + count_bytes;
    uint8_t *bytes = NULL;
    TRY(reserve_blocks(store, 1));
    TRY(ALLOC(bytes, size + BLOCK_PADDING));
    bytes[0] = (uint8_t)rows;
    bytes[1] = (uint8_t)(rows >> 8);
    bytes[AT_WIDTH] = (uint8_t)width;
    put_kmer(bytes + AT_FIRST, keys[0]);
    put_steps(bytes + AT_STEPS, keys, rows, width);
    memcpy(bytes + size - count_bytes, counts, count_bytes);
    push_block(store, bytes, size);
    return BIOOPT_OK;
}

void writer_begin(store_writer *writer, kmer_store *store)
{
    writer->store = store;
    writer->status = BIOOPT_OK;
    writer->rows = 0;
    writer->counts = (bioopt_buffer){0};
}

void writer_end_block(store_writer *writer)
{
    if (writer->status == BIOOPT_OK) {
        writer->status = buffer_status(&writer->counts);
    }
    if (writer->status == BIOOPT_OK && writer->rows > 0) {
        writer->status = add_block(writer->store, writer->keys, writer->rows, writer->counts.bytes,
                                   writer->counts.size);
    }
    writer->rows = 0;
    buffer_rewind(&writer->counts);
}

static uint8_t *put_cells(uint8_t *bytes, const kmer_cell *cells, size_t count)
{
    bytes = put_varint(bytes, count);
    for (size_t i = 0, from = 0; i < count; i++) {
        bytes = put_varint(bytes, cells[i].column - from);
        bytes = put_varint(bytes, cells[i].count);
        from = cells[i].column + 1;
    }
    return bytes;
}

/* Gives room for the counts of a new row, or NULL. */
static uint8_t *begin_row(store_writer *writer, kmer key, size_t most_bytes)
{
    if (is_anchor(key)) {
        writer_end_block(writer);
    }
    writer->keys[writer->rows] = key;
    return (uint8_t *)buffer_reserve(&writer->counts, most_bytes);
}

static void end_rows(store_writer *writer, size_t rows, size_t count_bytes)
{
    buffer_commit(&writer->counts, count_bytes);
    writer->rows += rows;
    if (writer->rows == BLOCK_ROWS || writer->counts.size >= BLOCK_COUNT_BYTES) {
        writer_end_block(writer);
    }
}

void writer_add_row(store_writer *writer, kmer key, const kmer_cell *cells, size_t count)
{
    uint8_t *room = begin_row(writer, key, (2 * count + 1) * VARINT_LONGEST);
    if (room) {
        const uint8_t *end = writer->store->columns == 1 ? put_varint(room, cells[0].count)
                                                         : put_cells(room, cells, count);
        end_rows(writer, 1, (size_t)(end - room));
    }
}

static void add_counts(store_writer *writer, const kmer *keys, const uint64_t *counts, size_t rows)
{
    for (size_t i = 0; i < rows;) {
        uint8_t *const room = begin_row(writer, keys[i], (size_t)BLOCK_ROWS * VARINT_LONGEST);
        if (!room) {
            return;
        }
        const size_t first = i;
        const size_t most = MIN(rows, first + BLOCK_ROWS - writer->rows);
        kmer *place = writer->keys + writer->rows;
        uint8_t *end = room;
        do {
            *place++ = keys[i];
            end = put_varint(end, counts[i++]);
        } while (i < most && !is_anchor(keys[i]));
        end_rows(writer, i - first, (size_t)(end - room));
    }
}

void writer_add_block(store_writer *writer, const kmer_block *block)
{
    for (store_cursor cursor = cursor_in_block(block, writer->store->columns);
         cursor.rows_left > 0;) {
        const uint8_t *counts = cursor.counts;
        cursor_skip(&cursor);
        const size_t size = (size_t)(cursor.counts - counts);
        uint8_t *room = begin_row(writer, cursor.key, size);
        if (room) {
            memcpy(room, counts, size);
            end_rows(writer, 1, size);
        }
    }
}

bioopt_status writer_end(store_writer *writer)
{
    writer_end_block(writer);
    buffer_clear(&writer->counts);
    return writer->status;
}

/* The first row is the k-mer 0 with no count, so that there always is a last one. */
void sums_begin(sum_writer *sums, kmer_store *store)
{
    sums->last = 0;
    sums->keys[0] = sums->key = 0;
    sums->counts[0] = sums->sum = 0;
    writer_begin(&sums->writer, store);
}

static void add_sums(sum_writer *sums, size_t rows)
{
    const size_t first = sums->counts[0] == 0;
    add_counts(&sums->writer, sums->keys + first, sums->counts + first, rows - first);
}

void sums_flush(sum_writer *sums)
{
    add_sums(sums, sums->last);
    sums->keys[0] = sums->key;
    sums->counts[0] = sums->sum;
    sums->last = 0;
}

bioopt_status sums_end(sum_writer *sums)
{
    add_sums(sums, sums->last + 1);
    return writer_end(&sums->writer);
}
