/* After the magic and the version, a file is a list of frames: the header, the blocks as they are
 * in memory, their index, and an end that says where the index is. Nothing points forward, so a
 * file is written in one pass. format_read.c reads it. */
#include "kmer/storage/format.h"

const char format_magic[8] = "\x89KMX\r\n\x1A\n";

static void put_number(bioopt_buffer *out, uint64_t value, size_t size)
{
    const uint64_t little = htole64(value);
    buffer_append(out, &little, size);
}

static void put_text(bioopt_buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text) + 1);
}

static void put_spec(bioopt_buffer *out, const kmer_spec *spec)
{
    put_number(out, (uint64_t)spec->k, 1);
    put_number(out, spec->stranded, 1);
    put_number(out, spec->trim.enabled, 1);
    if (spec->trim.enabled) {
        put_number(out, (uint64_t)spec->trim.quality, 1);
        put_number(out, spec->trim.adapters.count, 1);
        for (size_t i = 0; i < spec->trim.adapters.count; i++) {
            put_text(out, spec->trim.adapters.bases[i]);
        }
    }
}

static void put_header(bioopt_buffer *out, const bioopt_matrix *matrix)
{
    const bioopt_sheet *sheet = matrix->table.samples;
    put_spec(out, &matrix->spec);
    put_number(out, (uint64_t)matrix->filter.min_count, 8);
    put_number(out, (uint64_t)matrix->filter.min_samples, 8);
    put_number(out, matrix->part.index, 2);
    put_number(out, matrix->part.count, 2);
    put_number(out, sheet->names.count, 4);
    for (size_t s = 0; s < sheet->names.count; s++) {
        const sheet_sample *sample = &sheet->samples[s];
        put_text(out, names_at(&sheet->names, s));
        put_text(out, sample->class_name ? sample->class_name : "");
        put_text(out, sample->group ? sample->group : "");
        put_text(out, sample->batch ? sample->batch : "");
        put_number(out, sample->split, 1);
        put_number(out, matrix->totals[s].reads, 8);
        put_number(out, matrix->totals[s].bases, 8);
        put_number(out, matrix->totals[s].kmers, 8);
        put_number(out, matrix->totals[s].short_reads, 8);
        put_number(out, matrix->totals[s].searched_reads, 8);
        put_number(out, matrix->totals[s].adapter_reads, 8);
    }
}

void format_put_index(bioopt_buffer *out, const block_index *index)
{
    const digest content = digest_end(&index->sum);
    put_number(out, 0, 2); /* where a block has its number of rows */
    put_number(out, index->rows, 8);
    put_number(out, index->largest, 4);
    put_number(out, content.words[0], 8);
    put_number(out, content.words[1], 8);
    for (size_t i = 0; i < index->mark_count; i++) {
        put_number(out, (uint64_t)index->marks[i].first, 8);
        put_number(out, (uint64_t)(index->marks[i].first >> 64), 8);
        put_number(out, index->marks[i].row, 8);
        put_number(out, index->marks[i].offset, 8);
    }
}

/* Frees the content. */
static bioopt_status put_frame(bioopt_buffer *out, bioopt_buffer *content)
{
    frame_append(out, content->bytes, content->size);
    const bioopt_status status = buffer_status(content);
    buffer_clear(content);
    return status;
}

bioopt_status format_begin(const bioopt_matrix *matrix, volume_writer *writer, volume *rows,
                           volume_target target)
{
    volume_begin(writer, rows, target);
    buffer_append(&writer->frames, format_magic, sizeof format_magic);
    put_number(&writer->frames, FORMAT_VERSION, 4);
    bioopt_buffer header = {0};
    put_header(&header, matrix);
    TRY(put_frame(&writer->frames, &header));
    rows->start = writer->frames.size;
    return BIOOPT_OK;
}

bioopt_status format_end(volume_writer *writer)
{
    TRY(volume_end(writer));
    bioopt_buffer content = {0};
    format_put_index(&content, &writer->made->index);
    TRY(put_frame(&writer->frames, &content));
    put_number(&content, writer->made->index.size, END_FRAME_SIZE);
    TRY(put_frame(&writer->frames, &content));
    return volume_end(writer);
}

static bioopt_status copy_blocks(block_reader *blocks, volume_writer *writer)
{
    for (kmer_block block;;) {
        TRY(blocks_next(blocks, &block));
        if (!block.bytes) {
            return format_end(writer);
        }
        TRY(volume_add_block(writer, &block));
    }
}

static bioopt_status encode(const bioopt_matrix *matrix, volume_target target)
{
    if (matrix->spec.k == 0 || matrix->only.keys) {
        return FAIL(BIOOPT_ERROR_ARGUMENT,
                    "only k-mer counts have a binary format; write a table as TSV, with dump");
    }
    volume copy = {.memory.columns = matrix_width(matrix)};
    volume_writer writer;
    block_reader blocks = blocks_of(&matrix->rows, matrix->spec.k);
    bioopt_status status = format_begin(matrix, &writer, &copy, target);
    if (status == BIOOPT_OK) {
        status = copy_blocks(&blocks, &writer);
    }
    blocks_rest(&blocks);
    volume_writer_clear(&writer);
    volume_clear(&copy);
    return status;
}

bioopt_status bioopt_matrix_encode(const bioopt_matrix *matrix, bioopt_buffer **bytes)
{
    REQUIRE_OUT(bytes);
    REQUIRE(matrix);
    bioopt_buffer out = {0};
    return buffer_hand_over(&out, encode(matrix, (volume_target){.bytes = &out}), bytes);
}

bioopt_status bioopt_matrix_save(const bioopt_matrix *matrix, const char *path)
{
    REQUIRE(matrix && path);
    if (matrix->newly_kept && output_link(matrix->rows.file->descriptor, path)) {
        return BIOOPT_OK;
    }
    bioopt_output *file = NULL;
    TRY(bioopt_output_create(path, &file));
    bioopt_status status = encode(matrix, (volume_target){.output = file});
    if (status == BIOOPT_OK) {
        status = bioopt_output_commit(file);
    }
    bioopt_output_destroy(file);
    return status;
}
