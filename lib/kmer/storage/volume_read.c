/* Reading a volume. On disk, a seek goes to the nearest mark and reads on from there. */
#include "kmer/storage/volume.h"

#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { USUAL_AHEAD = 1 << 16 };

block_reader blocks_of(const volume *rows, int64_t k)
{
    return (block_reader){.rows = rows, .k = k, .ahead = USUAL_AHEAD};
}

void blocks_rest(block_reader *reader)
{
    if (reader->has_descriptor) {
        close(reader->descriptor);
        reader->has_descriptor = false;
    }
    buffer_clear(&reader->fetched);
}

void blocks_seek(block_reader *reader, row_place place)
{
    reader->wanted = place;
    if (!volume_on_disk(reader->rows)) {
        reader->next_block = store_find_block(&reader->rows->memory, place);
        return;
    }
    const block_mark mark = volume_find_mark(reader->rows, place);
    const bool lies_ahead =
        reader->next_row <= place.row || (reader->order.started && reader->order.last < place.key);
    if (!lies_ahead || reader->offset < mark.offset) {
        reader->offset = mark.offset;
        reader->next_row = mark.row;
        reader->order = (block_order){0};
    }
}

static bioopt_status damaged(const block_reader *reader, const char *cause)
{
    return FAIL(BIOOPT_ERROR_INPUT, "%s: %s is damaged after byte %" PRIu64 ": %s",
                reader->rows->file->path,
                reader->rows->file->origin == FILE_SCRATCH ? "a temporary file" : "the file",
                reader->rows->start + reader->offset, cause);
}

static bioopt_status find_descriptor(block_reader *reader, int *descriptor)
{
    const block_file *file = reader->rows->file;
    if (file->descriptor < 0 && !reader->has_descriptor) {
        reader->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
        reader->has_descriptor = reader->descriptor >= 0;
    }
    *descriptor = file->descriptor >= 0 ? file->descriptor : reader->descriptor;
    return *descriptor >= 0 ? BIOOPT_OK : FAIL_SYSTEM(file->path, "open");
}

static bioopt_status check_unchanged(const block_file *file, int descriptor)
{
    struct stat facts;
    if (file->origin == FILE_SCRATCH) {
        return BIOOPT_OK;
    }
    if (fstat(descriptor, &facts) != 0) {
        return FAIL_SYSTEM(file->path, "read");
    }
    const bool same_time = facts.st_mtim.tv_sec == file->modified.tv_sec &&
                           facts.st_mtim.tv_nsec == file->modified.tv_nsec;
    return (uint64_t)facts.st_size == file->size && (same_time || file->origin == FILE_KEPT)
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_FILE, "%s: the file was changed while it was in use",
                      file->path);
}

static bioopt_status fetch(block_reader *reader, size_t size)
{
    const volume *rows = reader->rows;
    int descriptor = -1;
    TRY(find_descriptor(reader, &descriptor));
    buffer_rewind(&reader->fetched);
    char *room = buffer_reserve(&reader->fetched, size + BLOCK_PADDING);
    TRY(buffer_status(&reader->fetched));
    const bool whole = descriptor_read(descriptor, room, size, rows->start + reader->offset);
    if (!whole && errno != 0) {
        return FAIL_SYSTEM(rows->file->path, "read");
    }
    TRY(check_unchanged(rows->file, descriptor));
    if (!whole) {
        return damaged(reader, "it is truncated");
    }
    memset(room + size, 0, BLOCK_PADDING);
    buffer_commit(&reader->fetched, size);
    reader->fetched_offset = reader->offset;
    return BIOOPT_OK;
}

/* Gives the next `size` bytes, with a block's padding after them, and does not move on. */
static bioopt_status view(block_reader *reader, size_t size, uint8_t **bytes)
{
    const uint64_t end = reader->rows->index.size;
    if (reader->offset > end || size > end - reader->offset) {
        return damaged(reader, "a block overruns the end");
    }
    if (reader->offset < reader->fetched_offset ||
        reader->offset + size > reader->fetched_offset + reader->fetched.size) {
        TRY(fetch(reader, MIN(size + reader->ahead, end - reader->offset)));
    }
    *bytes = (uint8_t *)reader->fetched.bytes + (reader->offset - reader->fetched_offset);
    return BIOOPT_OK;
}

static uint32_t load_word(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static bioopt_status view_block(block_reader *reader, kmer_block *block)
{
    uint8_t *frame = NULL;
    TRY(view(reader, sizeof(uint32_t), &frame));
    const size_t size = load_word(frame);
    if (size > reader->rows->index.largest) {
        return damaged(reader, "a block is too large");
    }
    TRY(view(reader, size + FRAME_OVERHEAD, &frame));
    uint8_t *bytes = frame + sizeof(uint32_t);
    if (load_word(bytes + size) != checksum_update(0, bytes, size)) {
        return damaged(reader, "a checksum is wrong");
    }
    return block_parse(bytes, size, reader->next_row, block) &&
                   reader->next_row + block_rows(block) <= reader->rows->index.rows
               ? BIOOPT_OK
               : damaged(reader, "a block of k-mers is malformed");
}

static bool lies_before(const kmer_block *block, row_place place)
{
    return block->first_row + block_rows(block) <= place.row ||
           (block->first < place.key && block_last(block) < place.key);
}

static size_t mark_before(const block_index *index, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = index->mark_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(index->marks[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

/* Checking a block costs as much as using it, and a matrix is read many times, so it is remembered
 * how far the checks have come from each mark. That holds for every reader, because no block may
 * straddle a mark. */
static bool is_sound(block_reader *reader, const kmer_block *block)
{
    const block_index *index = &reader->rows->index;
    const size_t columns = reader->rows->memory.columns;
    if (index->mark_count == 0) {
        return block_is_sound(block, columns, reader->k, &reader->order);
    }
    const size_t mark = mark_before(index, reader->offset);
    uint_least64_t start = reader->offset - index->marks[mark].offset;
    if (start < atomic_load(&index->checked[mark])) {
        reader->order = (block_order){0};
        return true;
    }
    if (!block_is_sound(block, columns, reader->k, &reader->order)) {
        return false;
    }
    atomic_compare_exchange_strong(&index->checked[mark], &start,
                                   start + block->size + FRAME_OVERHEAD);
    return true;
}

static bool straddles_mark(const block_reader *reader, const kmer_block *block)
{
    const block_index *index = &reader->rows->index;
    const size_t next = mark_before(index, reader->offset) + 1;
    return next < index->mark_count &&
           reader->offset + block->size + FRAME_OVERHEAD > index->marks[next].offset;
}

static bioopt_status next_on_disk(block_reader *reader, kmer_block *block)
{
    const volume *rows = reader->rows;
    while (reader->offset != rows->index.size) {
        TRY(view_block(reader, block));
        const bool passed = lies_before(block, reader->wanted);
        if (rows->file->origin == FILE_FOREIGN &&
            (straddles_mark(reader, block) || (!passed && !is_sound(reader, block)))) {
            return damaged(reader, "a block of k-mers is malformed");
        }
        reader->offset += block->size + FRAME_OVERHEAD;
        reader->next_row += block_rows(block);
        if (!passed) {
            return BIOOPT_OK;
        }
        reader->order = (block_order){0};
    }
    *block = (kmer_block){.first_row = rows->index.rows};
    return reader->next_row == rows->index.rows ? BIOOPT_OK : damaged(reader, "a block is missing");
}

bioopt_status blocks_next(block_reader *reader, kmer_block *block)
{
    const kmer_store *memory = &reader->rows->memory;
    if (volume_on_disk(reader->rows)) {
        return next_on_disk(reader, block);
    }
    *block = reader->next_block < memory->block_count ? memory->blocks[reader->next_block++]
                                                      : (kmer_block){.first_row = memory->rows};
    return BIOOPT_OK;
}

static bioopt_status enter_block(volume_cursor *reader)
{
    kmer_block block;
    reader->cursor.rows_left = 0;
    TRY(blocks_next(&reader->blocks, &block));
    if (block.bytes) {
        reader->cursor = cursor_in_block(&block, reader->blocks.rows->memory.columns);
    }
    reader->next_row = block.first_row;
    return BIOOPT_OK;
}

bioopt_status volume_seek(volume_cursor *reader, row_place place)
{
    store_cursor *cursor = &reader->cursor;
    if (place.key > 0 || place.row < reader->next_row ||
        place.row >= reader->next_row + cursor->rows_left) {
        blocks_seek(&reader->blocks, place);
        TRY(enter_block(reader));
    }
    while (cursor->rows_left > 0 &&
           (reader->next_row < place.row || cursor_peek(cursor) < place.key)) {
        cursor_skip(cursor);
        reader->next_row++;
    }
    return BIOOPT_OK;
}

bioopt_status volume_next(volume_cursor *reader, bool *found)
{
    if (reader->cursor.rows_left == 0) {
        TRY(enter_block(reader));
    }
    *found = reader->cursor.rows_left > 0 && cursor_next(&reader->cursor);
    reader->next_row += *found;
    return BIOOPT_OK;
}

bioopt_status volume_find(volume_cursor *reader, kmer key, bool *found)
{
    TRY(volume_seek(reader, (row_place){.key = key}));
    *found = reader->cursor.rows_left > 0 && cursor_peek(&reader->cursor) == key;
    return *found ? volume_next(reader, found) : BIOOPT_OK;
}
