#include "assembly/assembler/intake.h"

#include "assembly/assembler/words.h"
#include "kmer/counting/count.h"

#include <math.h>

enum { BATCH_BASES = 1 << 20 };

/* Even plain FASTQ with long names has a base for every five bytes. */
#define MOST_FILE_BYTES (5 * (uint64_t)BIOOPT_ASSEMBLE_MAX_BASES)

enum { LONGEST_RECORD_MB = 64 }; /* or header of BAM, or block of CRAM */

void intake_clear(read_intake *self)
{
    bioopt_sheet_destroy(self->sheet);
    reads_close(self->file);
    read_batch_clear(&self->batch);
    *self = (read_intake){0};
}

bioopt_status intake_init(read_intake *self, const bioopt_sheet *sheet,
                          const bioopt_options *options)
{
    if (sheet->names.count != 1) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s has %zu samples, but one is assembled at a time",
                    sheet->origin, sheet->names.count);
    }
    trim_latitude latitude = {0};
    TRY(trim_read_options(options, &self->rules, &latitude));
    TRY(options_read(options, &reference_options, &self->reference));
    trimmer_init(&self->cutter, &self->rules);
    TRY(sheet_copy(sheet, &self->sheet));
    TRY(sheet_check_files(self->sheet, &self->size));
    return self->size > MOST_FILE_BYTES ? refuse_many_bases(sheet->samples->files->from.name)
                                        : BIOOPT_OK;
}

static bioopt_status check_lengths(const read_store *store, const char *origin)
{
    size_t useful = 0;
    for (size_t i = 0; i < store->count; i++) {
        useful += store->reads[i].length >= WORD;
    }
    if (store->count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s has no reads", origin);
    }
    if (useful == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: once trimmed, all reads have fewer than %d bases, which is too short to "
                    "assemble. Such reads can still be ordered by their overlaps",
                    origin, WORD);
    }
    return BIOOPT_OK;
}

bioopt_status intake_read(read_intake *self, read_store *store, double *fraction, bool *finished)
{
    const sheet_sample *sample = self->sheet->samples;
    const source from = sample->files[self->next_file].from;
    if (!self->file) {
        stream *input = NULL;
        TRY(stream_open(from, &input));
        const read_settings settings = {self->reference, .longest_mb = LONGEST_RECORD_MB,
                                        .qualities = self->rules.quality > 0, .fragments = true};
        TRY(reads_open(input, settings, &self->file));
    }
    TRY(reads_next(self->file, BATCH_BASES, &self->batch));
    trimmer_cut(&self->cutter, &self->batch);
    TRY(read_store_add(store, &self->batch, from.name));
    const uint64_t position = self->finished + reads_position(self->file);
    *fraction = self->size > 0 ? fmin((double)position / (double)self->size, 1) : NAN;
    if (self->batch.count == 0) {
        reads_close(self->file);
        self->file = NULL;
        self->finished = position;
        self->next_file++;
    }
    *finished = self->next_file == sample->file_count;
    TRY(*finished ? check_lengths(store, from.name) : BIOOPT_OK);
    return *finished ? read_store_pair(store) : BIOOPT_OK;
}
