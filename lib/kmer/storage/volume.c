#include "kmer/storage/volume.h"

#include "io/source.h"

#include <fcntl.h>
#include <unistd.h>

enum { FIRST_MARK_DISTANCE = 1 << 16 };

static void sum_block(digester *sum, size_t size, uint32_t checksum)
{
    digest_number(sum, (uint64_t)size << 32 | checksum);
}

/* However large the file grows, its index stays small: when that is full, every other mark goes. */
static void thin_marks(block_index *index)
{
    index->mark_count /= 2;
    index->thinnings++;
    for (size_t i = 1; i < index->mark_count; i++) {
        index->marks[i] = index->marks[2 * i];
    }
}

static bool mark_is_due(const block_index *index)
{
    return index->mark_count == 0 || index->size - index->marks[index->mark_count - 1].offset >=
                                         (uint64_t)FIRST_MARK_DISTANCE << index->thinnings;
}

bioopt_status index_add(block_index *index, const kmer_block *block, uint32_t checksum)
{
    if (index->mark_count == MOST_MARKS) {
        thin_marks(index);
    }
    if (mark_is_due(index)) {
        TRY(GROW(index->marks, index->mark_capacity, index->mark_count + 1));
        index->marks[index->mark_count++] = (block_mark){block->first, index->rows, index->size};
    }
    index->rows += block_rows(block);
    index->size += block->size + FRAME_OVERHEAD;
    index->largest = MAX(index->largest, block->size);
    sum_block(&index->sum, block->size, checksum);
    return BIOOPT_OK;
}

void index_clear(block_index *index)
{
    memory_free(index->marks);
    memory_free(index->checked);
    *index = (block_index){0};
}

bioopt_status block_file_open(const char *path, file_origin origin, block_file **file)
{
    TRY(ALLOC(*file, 1));
    block_file *made = *file;
    made->origin = origin;
    made->descriptor = -1;
    TRY(COPY_STRING(made->path, path));
    struct stat facts;
    made->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (made->descriptor < 0 || fstat(made->descriptor, &facts) != 0) {
        return FAIL_SYSTEM(path, "open");
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(BIOOPT_ERROR_FILE, "%s: it must be a regular file", path);
    }
    made->size = (uint64_t)facts.st_size;
    made->modified = facts.st_mtim;
    return BIOOPT_OK;
}

void block_file_rest(block_file *file)
{
    if (file->descriptor >= 0) {
        close(file->descriptor);
        file->descriptor = -1;
    }
}

void block_file_release(block_file *file)
{
    if (file && owners_drop(&file->owners)) {
        block_file_rest(file);
        memory_free(file->path);
        memory_free(file);
    }
}

void volume_clear(volume *rows)
{
    store_clear(&rows->memory);
    block_file_release(rows->file);
    index_clear(&rows->index);
    *rows = (volume){.memory = rows->memory};
}

block_mark volume_find_mark(const volume *rows, row_place place)
{
    block_mark found = rows->entry.first <= place.key ? rows->entry : (block_mark){0};
    for (size_t low = 0, high = rows->index.mark_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const block_mark mark = rows->index.marks[middle];
        if (mark.first <= place.key || mark.row <= place.row) {
            found = mark;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

void volume_forget_marks(volume *rows, kmer low)
{
    rows->entry = volume_find_mark(rows, (row_place){.key = low});
    block_index *index = &rows->index;
    memory_free(index->marks);
    memory_free(index->checked);
    index->marks = NULL;
    index->checked = NULL;
    index->mark_count = index->mark_capacity = 0;
}

digest volume_digest(const volume *rows)
{
    if (rows->file) {
        return rows->content;
    }
    digester sum = {0};
    for (size_t b = 0; b < rows->memory.block_count; b++) {
        const kmer_block *block = &rows->memory.blocks[b];
        sum_block(&sum, block->size, checksum_update(0, block->bytes, block->size));
    }
    return digest_end(&sum);
}
