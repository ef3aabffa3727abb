#include "kmer/store.h"

#include "core/memory.h"

/* Where the fields of a block start. */
enum { AT_WIDTH = 2, AT_FIRST = 3, AT_STEPS = AT_FIRST + sizeof(kmer) };

/* A block of wide rows ends early, so that finding one row never decodes much. */
enum { BLOCK_COUNT_BYTES = 1 << 16 };

static size_t block_rows(const uint8_t *bytes)
{
    return bytes[0] | (size_t)bytes[1] << 8;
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
    store->blocks[store->block_count++] =
        (kmer_block){load_kmer(bytes + AT_FIRST), bytes, size, store->rows};
    store->rows += block_rows(bytes);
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

/* The last block that starts at or before both the k-mer and the row, or else the first. */
static size_t find_block(const kmer_store *store, kmer key, size_t row)
{
    size_t low = 0;
    for (size_t high = store->block_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (store->blocks[middle].first <= key && store->blocks[middle].first_row <= row) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t store_rows_near(const kmer_store *store, kmer_range range)
{
    if (store->rows == 0) {
        return 0;
    }
    const size_t after = find_block(store, range.high, SIZE_MAX) + 1;
    const size_t end = after < store->block_count ? store->blocks[after].first_row : store->rows;
    return end - store->blocks[find_block(store, range.low, SIZE_MAX)].first_row;
}

void store_release_below(kmer_store *store, kmer low)
{
    for (size_t i = find_block(store, low, SIZE_MAX); i > 0 && store->blocks[i - 1].bytes; i--) {
        memory_free(store->blocks[i - 1].bytes);
        store->blocks[i - 1].bytes = NULL;
    }
}

store_cursor cursor_at_block(const kmer_store *store, size_t block)
{
    if (block >= store->block_count) {
        return (store_cursor){.store = store, .next_block = block};
    }
    const uint8_t *bytes = store->blocks[block].bytes;
    const size_t width = bytes[AT_WIDTH];
    return (store_cursor){
        .key = store->blocks[block].first,
        .step_mask = kmer_mask(8 * width),
        .store = store,
        .next_block = block + 1,
        .rows_left = block_rows(bytes),
        .width = width,
        .steps = bytes + AT_STEPS,
        .counts = bytes + AT_STEPS + block_rows(bytes) * width,
    };
}

static size_t take_cell_count(store_cursor *cursor)
{
    return cursor->store->columns == 1 ? 1 : load_varint(&cursor->counts);
}

/* `from` is the first column that the cell could be in. */
static kmer_cell take_cell(store_cursor *cursor, size_t from)
{
    const size_t skipped = cursor->store->columns == 1 ? 0 : load_varint(&cursor->counts);
    return (kmer_cell){from + skipped, load_varint(&cursor->counts)};
}

size_t cursor_cells(store_cursor *cursor, kmer_cell *cells)
{
    const size_t count = take_cell_count(cursor);
    for (size_t i = 0, from = 0; i < count; i++) {
        const kmer_cell cell = take_cell(cursor, from);
        from = cell.column + 1;
        if (cells) {
            cells[i] = cell;
        }
    }
    return count;
}

static void skip_row(store_cursor *cursor)
{
    cursor_next(cursor);
    cursor_cells(cursor, NULL);
}

store_cursor cursor_at_row(const kmer_store *store, size_t row)
{
    const size_t block = find_block(store, KMER_LAST, row);
    store_cursor cursor = cursor_at_block(store, block);
    for (size_t i = 0; cursor.rows_left > 0 && store->blocks[block].first_row + i < row; i++) {
        skip_row(&cursor);
    }
    return cursor;
}

store_cursor cursor_at_kmer(const kmer_store *store, kmer low)
{
    store_cursor cursor = cursor_at_block(store, find_block(store, low, SIZE_MAX));
    while (cursor.rows_left > 0 &&
           cursor.key + (load_kmer(cursor.steps) & cursor.step_mask) < low) {
        skip_row(&cursor);
    }
    return cursor;
}

/* The padding absorbs the one cell by which this may overrun `end`. */
static bool cells_are_sound(store_cursor *cursor, const uint8_t *end)
{
    const size_t count = take_cell_count(cursor);
    for (size_t i = 0, from = 0; i < count; i++) {
        const kmer_cell cell = take_cell(cursor, from);
        if (cursor->counts > end || cell.column < from || cell.column >= cursor->store->columns ||
            cell.count == 0) {
            return false;
        }
        from = cell.column + 1;
    }
    return count > 0;
}

static bool last_block_is_sound(const kmer_store *store, int64_t k, kmer *last)
{
    const kmer_block *block = &store->blocks[store->block_count - 1];
    const uint8_t *end = block->bytes + block->size;
    store_cursor cursor = cursor_at_block(store, store->block_count - 1);
    for (size_t row = block->first_row; cursor_next(&cursor); row++) {
        if ((row == block->first_row && cursor.key != block->first) ||
            (row > 0 && cursor.key <= *last) || !cells_are_sound(&cursor, end) ||
            (cursor.rows_left == 0 && cursor.counts != end)) {
            return false;
        }
        *last = cursor.key;
    }
    return *last <= kmer_mask(2 * (size_t)k);
}

bioopt_status store_adopt(kmer_store *store, const void *bytes, size_t size, int64_t k, kmer *last)
{
    const uint8_t *given = bytes;
    if (size > AT_STEPS && block_rows(given) > 0 && given[AT_WIDTH] <= sizeof(kmer) &&
        AT_STEPS + block_rows(given) * given[AT_WIDTH] < size) {
        uint8_t *copy = NULL;
        TRY(reserve_blocks(store, 1));
        TRY(ALLOC(copy, size + BLOCK_PADDING));
        memcpy(copy, bytes, size);
        push_block(store, copy, size);
        if (last_block_is_sound(store, k, last)) {
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT, "a block of k-mers is malformed");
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

static size_t step_width(const kmer *keys, size_t rows)
{
    kmer all_steps = 0;
    for (size_t i = 1; i < rows; i++) {
        all_steps |= keys[i] - keys[i - 1];
    }
    return (kmer_bit_length(all_steps) + 7) / 8;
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
    /* Each step is stored whole, and the next overwrites its high bytes, which are zero. */
    for (size_t i = 1; i < rows; i++) {
        put_kmer(bytes + AT_STEPS + i * width, keys[i] - keys[i - 1]);
    }
    memcpy(bytes + size - count_bytes, counts, count_bytes);
    push_block(store, bytes, size);
    return BIOOPT_OK;
}

bioopt_status store_add_counts(kmer_store *store, const kmer *keys, const uint64_t *counts,
                               size_t rows)
{
    uint8_t varints[BLOCK_ROWS * VARINT_LONGEST];
    uint8_t *end = varints;
    for (size_t i = 0; i < rows; i++) {
        end = put_varint(end, counts[i]);
    }
    return add_block(store, keys, rows, varints, (size_t)(end - varints));
}

void writer_begin(store_writer *writer, kmer_store *store)
{
    writer->store = store;
    writer->status = BIOOPT_OK;
    writer->rows = 0;
    writer->counts = (bioopt_buffer){0};
}

static void end_block(store_writer *writer)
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

void writer_add_row(store_writer *writer, kmer key, const kmer_cell *cells, size_t count)
{
    uint8_t *room = (uint8_t *)buffer_reserve(&writer->counts, (2 * count + 1) * VARINT_LONGEST);
    if (!room) {
        return;
    }
    const uint8_t *end = writer->store->columns == 1 ? put_varint(room, cells[0].count)
                                                     : put_cells(room, cells, count);
    buffer_commit(&writer->counts, (size_t)(end - room));
    writer->keys[writer->rows++] = key;
    if (writer->rows == BLOCK_ROWS || writer->counts.size >= BLOCK_COUNT_BYTES) {
        end_block(writer);
    }
}

bioopt_status writer_end(store_writer *writer)
{
    end_block(writer);
    buffer_clear(&writer->counts);
    return writer->status;
}
