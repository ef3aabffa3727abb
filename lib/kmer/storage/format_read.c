/* Reading the binary format: from start to end, or only its header and its index. */
#include "kmer/storage/format.h"

#include <errno.h>
#include <inttypes.h>

enum {
    HEADER_START = 16,
    SMALLEST_SAMPLE_SIZE = 28, /* in the header */
    TRANSFER_SIZE = 1 << 20,
};

bool format_recognise(const char *start, size_t size)
{
    return size >= sizeof format_magic && memcmp(start, format_magic, sizeof format_magic) == 0;
}

typedef struct {
    const char *name;
    stream *input; /* or else */
    const block_file *file;
    uint64_t position;
    bioopt_buffer frame;
    uint32_t checksum; /* of the frame */
    size_t taken;      /* of the frame; past its size once a field has overrun it */
} frame_reader;

static bioopt_status damaged(const frame_reader *reader, const char *cause)
{
    return FAIL(BIOOPT_ERROR_INPUT, "%s: the file is damaged before byte %" PRIu64 ": %s",
                reader->name, reader->position, cause);
}

/* Turns a complaint about the file's content into a message that names the file. */
static bioopt_status blame_file(const frame_reader *reader, bioopt_status status)
{
    return status == BIOOPT_OK || status == BIOOPT_ERROR_MEMORY
               ? status
               : damaged(reader, bioopt_last_error());
}

static bioopt_status read_exactly(frame_reader *reader, void *bytes, size_t size)
{
    size_t got = 0;
    if (reader->input) {
        TRY(stream_read(reader->input, bytes, size, &got));
    } else if (descriptor_read(reader->file->descriptor, bytes, size, reader->position)) {
        got = size;
    } else if (errno != 0) {
        return FAIL_SYSTEM(reader->name, "read");
    }
    reader->position += got;
    return got == size ? BIOOPT_OK : damaged(reader, "it is truncated");
}

static bioopt_status read_word(frame_reader *reader, uint32_t *word)
{
    TRY(read_exactly(reader, word, sizeof *word));
    *word = le32toh(*word);
    return BIOOPT_OK;
}

/* It grows in steps, so that a damaged size claims no more memory than the file has bytes. */
static bioopt_status read_frame(frame_reader *reader)
{
    bioopt_buffer *frame = &reader->frame;
    uint32_t size = 0;
    TRY(read_word(reader, &size));
    buffer_rewind(frame);
    reader->taken = 0;
    while (frame->size < size) {
        const size_t step = MIN(size - frame->size, TRANSFER_SIZE);
        char *room = buffer_reserve(frame, step + BLOCK_PADDING);
        TRY(buffer_status(frame));
        TRY(read_exactly(reader, room, step));
        memset(room + step, 0, BLOCK_PADDING);
        buffer_commit(frame, step);
    }
    TRY(read_word(reader, &reader->checksum));
    return size > 0 && reader->checksum == checksum_update(0, frame->bytes, size)
               ? BIOOPT_OK
               : damaged(reader, "a checksum is wrong");
}

static uint64_t take_number(frame_reader *reader, size_t size)
{
    uint64_t little = 0;
    if (reader->taken + size <= reader->frame.size) {
        memcpy(&little, reader->frame.bytes + reader->taken, size);
    }
    reader->taken += size;
    return le64toh(little);
}

static char *take_text(frame_reader *reader)
{
    char *text = reader->frame.bytes + MIN(reader->taken, reader->frame.size);
    reader->taken += strlen(text) + 1;
    return text;
}

/* False if it is malformed. */
static bool take_spec(frame_reader *reader, kmer_spec *spec)
{
    *spec = (kmer_spec){.k = (int64_t)take_number(reader, 1)};
    spec->stranded = take_number(reader, 1) != 0;
    spec->trim.enabled = take_number(reader, 1) != 0;
    if (spec->trim.enabled) {
        spec->trim.quality = (int64_t)take_number(reader, 1);
        for (uint64_t left = take_number(reader, 1); left > 0; left--) {
            const char *bases = take_text(reader);
            if (adapters_add(&spec->trim.adapters, bases, strlen(bases)) != BIOOPT_OK) {
                return false;
            }
        }
    }
    return spec->k >= 1 && spec->k <= KMER_MAX_K && spec->trim.quality <= TRIM_BEST_QUALITY &&
           reader->taken <= reader->frame.size;
}

void format_peek(const char *start, size_t size, kmer_spec *spec)
{
    if (size <= HEADER_START || start[sizeof format_magic] != FORMAT_VERSION) {
        return;
    }
    char header[sizeof(kmer_spec) + 1] = {0}; /* a spec is smaller in a file than in memory */
    frame_reader reader = {
        .frame = {.bytes = header, .size = MIN(size - HEADER_START, sizeof header - 1)}};
    memcpy(header, start + HEADER_START, reader.frame.size);
    kmer_spec found;
    if (take_spec(&reader, &found)) {
        *spec = found;
    }
}

static bioopt_status take_sample(frame_reader *reader, bioopt_matrix *matrix)
{
    const char *name = take_text(reader);
    sheet_sample facts = {0};
    facts.class_name = take_text(reader);
    facts.group = take_text(reader);
    facts.batch = take_text(reader);
    const uint64_t split = take_number(reader, 1);
    sample_totals totals;
    totals.reads = take_number(reader, 8);
    totals.bases = take_number(reader, 8);
    totals.kmers = take_number(reader, 8);
    totals.short_reads = take_number(reader, 8);
    totals.searched_reads = take_number(reader, 8);
    totals.adapter_reads = take_number(reader, 8);
    if (split > SPLIT_TEST || totals.kmers == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "a sample is malformed");
    }
    facts.split = (sample_split)split;
    TRY(sheet_add_like(matrix->table.samples, name, &facts));
    matrix_set_totals(matrix, matrix_width(matrix) - 1, totals);
    return BIOOPT_OK;
}

static bioopt_status take_header(frame_reader *reader, bioopt_matrix *matrix)
{
    const bool has_spec = take_spec(reader, &matrix->spec);
    matrix->filter.min_count = (int64_t)take_number(reader, 8);
    matrix->filter.min_samples = (int64_t)take_number(reader, 8);
    matrix->part.index = (uint32_t)take_number(reader, 2);
    matrix->part.count = (uint32_t)take_number(reader, 2);
    const size_t samples = take_number(reader, 4);
    if (has_spec && matrix->part.index < matrix->part.count && samples > 0 &&
        samples <= reader->frame.size / SMALLEST_SAMPLE_SIZE) {
        matrix->rows.memory.columns = samples;
        TRY(matrix_begin(matrix, reader->name));
        TRY(ALLOC(matrix->totals, samples));
        for (size_t s = 0; s < samples; s++) {
            TRY(take_sample(reader, matrix));
        }
        if (reader->taken == reader->frame.size) {
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT, "the header is malformed");
}

static bioopt_status read_header(frame_reader *reader, bioopt_matrix *matrix)
{
    char recognised[sizeof format_magic];
    uint32_t version = 0;
    TRY(read_exactly(reader, recognised, sizeof recognised));
    if (!format_recognise(recognised, sizeof recognised)) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: it is not a k-mer matrix, or it is compressed",
                    reader->name);
    }
    TRY(read_word(reader, &version));
    if (version != FORMAT_VERSION) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: the file has format version %" PRIu32
                    ", but this version of bioopt reads only %d",
                    reader->name, version, FORMAT_VERSION);
    }
    TRY(read_frame(reader));
    return blame_file(reader, take_header(reader, matrix));
}

static bool holds_index(const frame_reader *reader)
{
    return reader->frame.size >= INDEX_START_SIZE && reader->frame.bytes[0] == 0 &&
           reader->frame.bytes[1] == 0;
}

/* Stops with the index as the frame. `seen` is what that should hold. */
static bioopt_status read_blocks(frame_reader *reader, const bioopt_matrix *matrix,
                                 volume_writer *writer, block_index *seen)
{
    block_order order = {0};
    TRY(read_frame(reader));
    while (!holds_index(reader)) {
        kmer_block block;
        if (!block_parse((uint8_t *)reader->frame.bytes, reader->frame.size, seen->rows, &block) ||
            !block_is_sound(&block, matrix_width(matrix), matrix->spec.k, &order)) {
            return damaged(reader, "a block of k-mers is malformed");
        }
        TRY(index_add(seen, &block, reader->checksum));
        TRY(volume_add_block(writer, &block));
        TRY(read_frame(reader));
    }
    return volume_end(writer);
}

static bioopt_status check_index(const frame_reader *reader, const block_index *seen)
{
    bioopt_buffer expected = {0};
    format_put_index(&expected, seen);
    bioopt_status status = buffer_status(&expected);
    if (status == BIOOPT_OK && (expected.size != reader->frame.size ||
                                memcmp(expected.bytes, reader->frame.bytes, expected.size) != 0)) {
        status = damaged(reader, "a block is missing, or is not as the index says");
    }
    buffer_clear(&expected);
    return status;
}

static bioopt_status read_whole(frame_reader *reader, bioopt_matrix *matrix, volume_writer *writer,
                                volume_target target, block_index *seen)
{
    TRY(read_header(reader, matrix));
    volume_begin(writer, &matrix->rows, target);
    TRY(read_blocks(reader, matrix, writer, seen));
    TRY(check_index(reader, seen));
    TRY(read_frame(reader));
    if (reader->frame.size != END_FRAME_SIZE || take_number(reader, END_FRAME_SIZE) != seen->size) {
        return damaged(reader, "its end is malformed");
    }
    char extra = 0;
    size_t got = 0;
    TRY(stream_read(reader->input, &extra, 1, &got));
    return got == 0 ? BIOOPT_OK
                    : FAIL(BIOOPT_ERROR_INPUT,
                           "%s: more data follows the end of the counts; to join count files, "
                           "list them in a sheet",
                           reader->name);
}

bioopt_status format_read(stream *input, volume_target target, bioopt_matrix *matrix)
{
    frame_reader reader = {.name = stream_name(input), .input = input};
    volume_writer writer = {0};
    block_index seen = {0};
    const bioopt_status status = read_whole(&reader, matrix, &writer, target, &seen);
    index_clear(&seen);
    volume_writer_clear(&writer);
    buffer_clear(&reader.frame);
    return status;
}

/* The marks must rise, and lie among the blocks. */
static bioopt_status take_marks(frame_reader *reader, block_index *index)
{
    index->mark_count = (reader->frame.size - INDEX_START_SIZE) / MARK_SIZE;
    TRY(ALLOC(index->marks, index->mark_count));
    TRY(ALLOC(index->checked, index->mark_count));
    for (size_t i = 0; i < index->mark_count; i++) {
        block_mark *mark = &index->marks[i];
        mark->first = take_number(reader, 8);
        mark->first |= (kmer)take_number(reader, 8) << 64;
        mark->row = take_number(reader, 8);
        mark->offset = take_number(reader, 8);
        const bool rises = i == 0 ? mark->row == 0 && mark->offset == 0
                                  : mark->first > mark[-1].first && mark->row > mark[-1].row &&
                                        mark->offset > mark[-1].offset;
        if (!rises || mark->row >= index->rows || mark->offset >= index->size) {
            return damaged(reader, "its index is malformed");
        }
    }
    return BIOOPT_OK;
}

static bioopt_status take_index(frame_reader *reader, volume *rows)
{
    reader->taken = 2;
    rows->index.rows = take_number(reader, 8);
    rows->index.largest = take_number(reader, 4);
    rows->content.words[0] = take_number(reader, 8);
    rows->content.words[1] = take_number(reader, 8);
    return holds_index(reader) && rows->index.rows <= rows->index.size
               ? take_marks(reader, &rows->index)
               : damaged(reader, "its index is malformed");
}

/* Reads a frame only if it has the size that it must. */
static bioopt_status read_frame_between(frame_reader *reader, uint64_t start, uint64_t end)
{
    uint32_t size = 0;
    reader->position = start;
    TRY(read_word(reader, &size));
    if (start + size + FRAME_OVERHEAD != end) {
        reader->position = reader->file->size;
        return damaged(reader, "it is truncated, a block is missing, or more data follows its end");
    }
    reader->position = start;
    return read_frame(reader);
}

static bioopt_status read_ends(frame_reader *reader, bioopt_matrix *matrix)
{
    volume *rows = &matrix->rows;
    TRY(read_header(reader, matrix));
    rows->start = reader->position;
    const uint64_t end = rows->file->size - END_FRAME_SIZE - FRAME_OVERHEAD;
    TRY(read_frame_between(reader, end, rows->file->size));
    rows->index.size = take_number(reader, END_FRAME_SIZE);
    TRY(read_frame_between(reader, MIN(rows->start + MIN(rows->index.size, end), end), end));
    return take_index(reader, rows);
}

bioopt_status format_open(const char *path, file_origin origin, bioopt_matrix *matrix)
{
    TRY(block_file_open(path, origin, &matrix->rows.file));
    frame_reader reader = {.name = path, .file = matrix->rows.file};
    const bioopt_status status = read_ends(&reader, matrix);
    buffer_clear(&reader.frame);
    return status;
}
