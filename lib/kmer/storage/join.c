/* Joining the parts of a matrix. Their headers are compared first, and then their blocks are copied
 * in order, with one file open at a time. */
#include "kmer/storage/format.h"

#include <inttypes.h>

enum { COPIED_BYTES = 1 << 20 };

typedef struct {
    const char *const *paths;
    size_t count;
    bioopt_matrix *first; /* of the paths, whose header the others must share */
    digest header;
    const char **ordered; /* the path of each part */
    bioopt_matrix *part;
    block_reader blocks;
    kmer_store copied;
    block_order order;
    bioopt_output *output;
    volume rows;
    volume_writer writer;
} joining;

static bioopt_status open_part(const char *path, bioopt_matrix **part)
{
    bioopt_matrix_destroy(*part);
    TRY(ALLOC(*part, 1));
    return format_open(path, FILE_FOREIGN, *part);
}

static digest digest_header(const bioopt_matrix *part)
{
    const bioopt_sheet *sheet = part->table.samples;
    digester sum = {0};
    matrix_digest_header(&sum, part);
    for (size_t s = 0; s < sheet->names.count; s++) {
        digest_text(&sum, sheet->samples[s].class_name);
        digest_text(&sum, sheet->samples[s].group);
        digest_text(&sum, sheet->samples[s].batch);
        digest_number(&sum, sheet->samples[s].split);
    }
    return digest_end(&sum);
}

static bioopt_status check_alike(const joining *job, const char *path)
{
    const matrix_part part = job->part->part;
    if (part.count != job->first->part.count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s is part %" PRIu32 "/%" PRIu32 ", but %s is part %" PRIu32 "/%" PRIu32, path,
                    part.index + 1, part.count, job->paths[0], job->first->part.index + 1,
                    job->first->part.count);
    }
    if (!digest_equal(digest_header(job->part), job->header)) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s and %s are parts of different matrices: make all parts from one sheet, "
                    "with the same options",
                    job->paths[0], path);
    }
    return BIOOPT_OK;
}

static bioopt_status order_parts(joining *job)
{
    TRY(open_part(job->paths[0], &job->first));
    job->header = digest_header(job->first);
    const uint32_t parts = job->first->part.count;
    TRY(ALLOC(job->ordered, parts));
    for (size_t i = 0; i < job->count; i++) {
        TRY(open_part(job->paths[i], &job->part));
        TRY(check_alike(job, job->paths[i]));
        const uint32_t index = job->part->part.index;
        if (job->ordered[index]) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s and %s are both part %" PRIu32 "/%" PRIu32,
                        job->ordered[index], job->paths[i], index + 1, parts);
        }
        job->ordered[index] = job->paths[i];
    }
    for (uint32_t index = 0; index < parts; index++) {
        if (!job->ordered[index]) {
            return FAIL(BIOOPT_ERROR_INPUT, "part %" PRIu32 "/%" PRIu32 " is missing", index + 1,
                        parts);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status copy_part(joining *job, const char *path)
{
    TRY(open_part(path, &job->part));
    TRY(check_alike(job, path));
    job->blocks = blocks_of(&job->part->rows, job->part->spec.k);
    job->blocks.order = job->order;
    kmer_block block;
    do {
        TRY(blocks_next(&job->blocks, &block));
        TRY(block.bytes ? store_copy_block(&job->copied, &block) : BIOOPT_OK);
        if (!block.bytes || job->copied.bytes >= COPIED_BYTES) {
            TRY(volume_add(&job->writer, &job->copied));
        }
    } while (block.bytes);
    job->order = job->blocks.order;
    blocks_rest(&job->blocks);
    return BIOOPT_OK;
}

static bioopt_status join(joining *job, const char *path)
{
    TRY(bioopt_output_check(path, job->paths, job->count));
    TRY(order_parts(job));
    TRY(bioopt_output_create(path, &job->output));
    job->rows.memory.columns = job->copied.columns = matrix_width(job->first);
    const matrix_part part = job->first->part;
    job->first->part = WHOLE_MATRIX;
    TRY(format_begin(job->first, &job->writer, &job->rows, (volume_target){.output = job->output}));
    job->first->part = part;
    for (size_t index = 0; index < part.count; index++) {
        TRY(copy_part(job, job->ordered[index]));
    }
    TRY(format_end(&job->writer));
    return bioopt_output_commit(job->output);
}

bioopt_status bioopt_matrix_join(const char *const *parts, size_t count, const char *path)
{
    REQUIRE(parts && count > 0 && path);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(parts[i]);
    }
    joining job = {.paths = parts, .count = count};
    const bioopt_status status = join(&job, path);
    blocks_rest(&job.blocks);
    store_clear(&job.copied);
    volume_writer_clear(&job.writer);
    volume_clear(&job.rows);
    bioopt_output_destroy(job.output);
    bioopt_matrix_destroy(job.part);
    bioopt_matrix_destroy(job.first);
    memory_free((void *)job.ordered);
    return status;
}
