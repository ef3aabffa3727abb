/* Sorted rows, wherever they lie: as a store in memory, or as the same blocks in a file.
 *
 * In a file each block is a frame, with its size before it and its CRC-32 after. Only a thin index
 * of them is held in memory. Blocks are read with pread() and checked as they come, so nothing of a
 * file stays resident, and one that was cut short or changed gives an error. */
#pragma once

#include "core/memory.h"
#include "io/output.h"
#include "kmer/storage/store.h"

#include <sys/stat.h>

enum { FRAME_OVERHEAD = 8 };

/* A block from which reading can start. */
typedef struct {
    kmer first;
    uint64_t row;
    uint64_t offset; /* of its frame, from that of the first block */
} block_mark;

/* What is known of a run of frames. A zeroed one is empty. */
typedef struct {
    size_t rows;
    uint64_t size;
    size_t largest; /* block */
    digester sum;   /* of each block's size and checksum */
    unsigned thinnings;
    block_mark *marks;
    size_t mark_count;
    size_t mark_capacity;
    atomic_uint_least64_t *checked; /* in a foreign file, the bytes after each mark found sound */
} block_index;

enum { MOST_MARKS = 1 << 16 };

CHECKED bioopt_status index_add(block_index *index, const kmer_block *block, uint32_t checksum);
void index_clear(block_index *index);

typedef enum {
    FILE_FOREIGN, /* its blocks may be malformed, and it may change */
    FILE_KEPT,    /* a piece in the work folder, which only its like can replace */
    FILE_SCRATCH, /* without a name: `path` is its folder */
} file_origin;

typedef struct {
    owners owners;
    file_origin origin;
    char *path;
    int descriptor; /* -1 if it is opened only while it is read */
    uint64_t size;
    struct timespec modified;
} block_file;

/* Opens a regular file, and notes the state in which it must stay. Release it even if this fails.
 */
CHECKED bioopt_status block_file_open(const char *path, file_origin origin, block_file **file);
void block_file_release(block_file *file);

/* Closes the descriptor, for when there may be more files than can be open at once. */
void block_file_rest(block_file *file);

/* One with only `memory.columns` set is empty. */
typedef struct {
    kmer_store memory; /* all the rows, or none */
    block_file *file;  /* NULL unless they are all in it */
    uint64_t start;    /* of the first frame */
    block_index index; /* of the file */
    block_mark entry;  /* what is left of the marks, once they are forgotten */
    digest content;    /* the end of the index's sum */
} volume;

static inline bool volume_on_disk(const volume *rows)
{
    return rows->file && rows->memory.rows == 0;
}

static inline size_t volume_rows(const volume *rows)
{
    return volume_on_disk(rows) ? rows->index.rows : rows->memory.rows;
}

void volume_clear(volume *rows);

/* Frees the marks but one, after which only `low` is quickly found. */
void volume_forget_marks(volume *rows, kmer low);

/* The same for the same rows, in memory or not. */
digest volume_digest(const volume *rows);

/* The last mark that is known not to be past a place, or else the start. */
block_mark volume_find_mark(const volume *rows, row_place place);

/* volume_read.c: the blocks of a volume in order. A zeroed reader can be rested. */
typedef struct {
    const volume *rows;
    int64_t k;
    size_t ahead; /* bytes to read at once */
    row_place wanted;
    size_t next_block; /* in memory */
    size_t next_row;   /* on disk, like all that follows */
    uint64_t offset;
    block_order order;
    bool has_descriptor; /* of its own */
    int descriptor;
    bioopt_buffer fetched;
    uint64_t fetched_offset;
} block_reader;

block_reader blocks_of(const volume *rows, int64_t k);

/* Makes the next block the one that holds this place. */
void blocks_seek(block_reader *reader, row_place place);

/* The block lasts until the next call. At the end its bytes are NULL. */
CHECKED bioopt_status blocks_next(block_reader *reader, kmer_block *block);

/* Gives up the buffer and any descriptor. Reading may go on later. Every reader must end so. */
void blocks_rest(block_reader *reader);

/* The rows of a volume in order. Rest its `blocks` at the end. */
typedef struct {
    block_reader blocks;
    store_cursor cursor; /* within one block */
    size_t next_row;
} volume_cursor;

/* Stands just before a place. */
CHECKED bioopt_status volume_seek(volume_cursor *reader, row_place place);

/* As cursor_next() on its cursor. */
CHECKED bioopt_status volume_next(volume_cursor *reader, bool *found);

/* Moves to the row of a k-mer, if there is one. */
CHECKED bioopt_status volume_find(volume_cursor *reader, kmer key, bool *found);

/* volume_write.c: a scratch file that is made when it is first needed, and that volumes are added
 * to one at a time. It lasts as long as any of them. */
typedef struct {
    const char *folder;
    block_file *file;
} spill_area;

/* Later volumes go to a new file. */
void spill_release(spill_area *spill);

/* Where a new volume goes. It stays in memory while it fits in `room`. It is also written to
 * `output` or `bytes`, if there is one, and otherwise to `spill` once it does not fit. */
typedef struct {
    size_t room;
    bioopt_output *output;
    bioopt_buffer *bytes;
    spill_area *spill;
} volume_target;

/* It must not move once it has begun. A zeroed one can be cleared. */
typedef struct {
    volume *made;
    volume_target target;
    bool overflowed;
    bioopt_buffer frames; /* that are yet to be written */
    store_writer seam;
    kmer_store mended; /* by the seam */
} volume_writer;

void volume_begin(volume_writer *writer, volume *empty, volume_target target);

/* Moves later rows into the volume. They are cut into the blocks that one store_writer would have
 * made of them all, so the bytes do not depend on how the work was divided. */
CHECKED bioopt_status volume_add(volume_writer *writer, kmer_store *tail);

/* Adds a copy of a block as it is. Do not mix this with volume_add(). */
CHECKED bioopt_status volume_add_block(volume_writer *writer, const kmer_block *block);
CHECKED bioopt_status volume_end(volume_writer *writer);
void volume_writer_clear(volume_writer *writer);

/* Moves a volume from memory to disk. */
CHECKED bioopt_status volume_spill(volume *rows, spill_area *spill);

/* Appends a frame, and gives its checksum. */
uint32_t frame_append(bioopt_buffer *out, const void *bytes, size_t size);
