#include "assembly/assembler/intake.h"

#include "kmer/counting/count.h"
#include "kmer/scan.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    BATCH_BASES = 1 << 20,
    COUNTING_BYTES = 56 << 20, /* and some for each base; beyond that, counts go to disk */
    FEW_BASES = 300000,        /* in which even a word that is seen once is worth keeping */
    MOST_WORDS = 3 * BIOOPT_ASSEMBLE_MAX_GENOME,
    TALLIED_COUNTS = 256
};

/* Even plain FASTQ with long names has a base for every five bytes. */
#define MOST_FILE_BYTES (5 * (uint64_t)BIOOPT_ASSEMBLE_MAX_BASES)

void intake_clear(read_intake *self)
{
    bioopt_sheet_destroy(self->sheet);
    reads_close(self->file);
    read_batch_clear(&self->batch);
    *self = (read_intake){0};
}

static bioopt_status add_file(bioopt_sheet *sheet, const char *sample, const sample_file *file)
{
    const source from = file->from;
    struct stat found;
    if (from.bytes) {
        return bioopt_sheet_add_bytes(sheet, sample, from.bytes, from.size, file->mate);
    }
    if (strcmp(from.name, "-") != 0 && stat(from.name, &found) == 0 && S_ISREG(found.st_mode)) {
        return bioopt_sheet_add_file(sheet, sample, from.name, file->mate);
    }
    bioopt_buffer content = {0};
    bioopt_status status = source_read_all(from, &content);
    if (status == BIOOPT_OK) {
        status = bioopt_sheet_add_bytes(sheet, sample, content.size ? content.bytes : "",
                                        content.size, file->mate);
    }
    buffer_clear(&content);
    return status;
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
    trimmer_init(&self->cutter, &self->rules);
    const char *sample = names_at(&sheet->names, 0);
    TRY(sheet_create(sheet->origin, &self->sheet));
    TRY(bioopt_sheet_add_sample(self->sheet, sample, NULL));
    for (size_t i = 0; i < sheet->samples->file_count; i++) {
        TRY(add_file(self->sheet, sample, &sheet->samples->files[i]));
    }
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
    if (2 * useful < store->count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: once trimmed, most reads have fewer than %d bases, which is too short to "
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
        const read_settings settings = {.qualities = self->rules.quality > 0, .fragments = true};
        TRY(reads_open(input, settings, &self->file));
    }
    TRY(reads_next(self->file, BATCH_BASES, &self->batch));
    trimmer_cut(&self->cutter, &self->batch);
    TRY(read_store_add(store, &self->batch, from.name));
    const uint64_t position = self->finished + reads_position(self->file);
    *fraction = fmin((double)position / (double)(self->size + 1), 1);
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

bioopt_status intake_count(const read_intake *self, uint64_t bases, size_t threads,
                           bioopt_run **run)
{
    const count_config config = {
        .kmers = {WORD, .trim = self->rules},
        .filter = {.min_count = bases > FEW_BASES ? 2 : 1, .min_samples = 1},
        .threads = threads,
        .allowed = {COUNTING_BYTES + bases / 3, .tmp_dir = resources_system_tmp_dir()}};
    return count_start(self->sheet, &config, run);
}

/* How many words have each count, the last standing for any greater one too. */
typedef struct {
    uint64_t words[TALLIED_COUNTS];
    double total;
} spectrum;

static bioopt_status take_spectrum(row_scanner *scanner, size_t rows, spectrum *counts)
{
    for (size_t row = 0; row < rows; row++) {
        TRY(scanner_read(scanner, row));
        counts->total += scanner->row.cells->value;
        counts->words[(size_t)MIN(scanner->row.cells->value, TALLIED_COUNTS - 1)]++;
    }
    return BIOOPT_OK;
}

/* The words that are not far rarer than those which make up the middle of the reads. */
static uint64_t estimate_genome(const spectrum *counts)
{
    size_t middle = 0;
    for (double below = 0; middle < TALLIED_COUNTS - 1 && below < counts->total / 2;) {
        middle++;
        below += (double)(counts->words[middle] * middle);
    }
    uint64_t size = 0;
    for (size_t count = middle / 4; count < TALLIED_COUNTS; count++) {
        size += counts->words[count];
    }
    return size;
}

/* In very deep reads, errors recur. The rarest words are then left out until the rest fit. */
static bioopt_status find_least_count(row_scanner *scanner, size_t rows, size_t *least)
{
    spectrum counts = {0};
    TRY(rows > BIOOPT_ASSEMBLE_MAX_GENOME ? take_spectrum(scanner, rows, &counts) : BIOOPT_OK);
    if (estimate_genome(&counts) > BIOOPT_ASSEMBLE_MAX_GENOME) {
        return refuse_large_genome();
    }
    for (*least = 0; rows > MOST_WORDS; ++*least) {
        rows -= counts.words[*least];
    }
    return BIOOPT_OK;
}

static bioopt_status take_words(const bioopt_matrix *matrix, row_scanner *scanner,
                                word_table *words)
{
    size_t rows = 0;
    size_t least = 0;
    TRY(bioopt_matrix_shape(matrix, &rows, NULL));
    TRY(scanner_open(scanner, matrix));
    TRY(find_least_count(scanner, rows, &least));
    TRY(GROW(words->entries, words->capacity, MIN(rows, MOST_WORDS)));
    for (size_t row = 0; row < rows; row++) {
        TRY(scanner_read(scanner, row));
        const uint32_t count = (uint32_t)scanner->row.cells->value;
        if (count >= least) {
            TRY(words_add(words,
                          (word_entry){(uint64_t)scanner->row.key, count, .strand = NO_STRAND}));
        }
    }
    return BIOOPT_OK;
}

bioopt_status intake_take_words(const bioopt_run *counted, word_table *words)
{
    bioopt_matrix *matrix = NULL;
    TRY(bioopt_count_result(counted, &matrix));
    row_scanner scanner = {0};
    const bioopt_status status = take_words(matrix, &scanner, words);
    scanner_close(&scanner);
    bioopt_matrix_destroy(matrix);
    return status;
}
