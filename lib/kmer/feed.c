#include "kmer/feed.h"

#include "core/parallel.h"
#include "kmer/format.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

enum {
    BATCH_BASES = 1 << 18,
    SURVEY_BASES = 1 << 17,
    SURVEY_FILE_SIZE = 1 << 23, /* a smaller file is counted about as soon as it is surveyed */
};

/* The start of a file is a poor sample of it, so it must be clearer than the whole to be refused.
 */
static const double most_reads = 0.5;
static const double most_first_reads = 0.75;

bioopt_status sample_add_part(sample_counts *counts, kmer_store **part)
{
    TRY(GROW(counts->parts, counts->part_capacity, counts->part_count + 1));
    *part = &counts->parts[counts->part_count++];
    **part = (kmer_store){.columns = 1};
    return BIOOPT_OK;
}

void sample_counts_clear(sample_counts *counts)
{
    for (size_t i = 0; i < counts->part_count; i++) {
        store_clear(&counts->parts[i]);
    }
    memory_free(counts->parts);
    *counts = (sample_counts){0};
}

static void census_add(length_census *census, const read_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        census->reads[MIN(batch->reads[i].length, KMER_MAX_K)]++;
    }
}

static double share_shorter(const length_census *census, int64_t k)
{
    uint64_t shorter = 0;
    uint64_t all = 0;
    for (int64_t length = 0; length <= KMER_MAX_K; length++) {
        shorter += length < k ? census->reads[length] : 0;
        all += census->reads[length];
    }
    return all == 0 ? 0 : (double)shorter / (double)all;
}

/* Suggests the largest k that nine in ten of the reads reach, leaving out empty ones. */
static bioopt_status refuse_short_reads(const count_plan *plan, size_t sample,
                                        const length_census *census)
{
    const double empty = share_shorter(census, 1);
    int64_t suggested = plan->spec.k - 1;
    while (suggested > 1 && share_shorter(census, suggested) - empty > 0.1 * (1 - empty)) {
        suggested--;
    }
    if (empty > most_reads) {
        error_set("most of its reads are empty");
    } else {
        error_set("%.0f%% of its reads are shorter than k=%" PRId64
                  ", and so have no k-mers; use k=%" PRId64 " or less",
                  100 * share_shorter(census, plan->spec.k), plan->spec.k, suggested);
    }
    return sheet_blame(plan->sheet, sample, BIOOPT_ERROR_INPUT);
}

typedef enum { FILE_OF_READS, FILE_OF_TEXT_COUNTS, FILE_OF_BINARY_COUNTS } file_kind;

/* `spec` is changed as far as the start of the file tells how it was counted. */
static bioopt_status recognise(stream *input, file_kind *kind, kmer_spec *spec)
{
    const char *start = NULL;
    size_t size = 0;
    TRY(stream_peek(input, &start, &size));
    const size_t text_k = text_counts_recognise(start, size);
    *kind = format_recognise(start, size) ? FILE_OF_BINARY_COUNTS
            : text_k > 0                  ? FILE_OF_TEXT_COUNTS
                                          : FILE_OF_READS;
    if (*kind == FILE_OF_BINARY_COUNTS) {
        format_peek(start, size, spec);
    } else if (text_k > KMER_MAX_K) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s: its k-mers have %zu bases, but k is at most %d",
                    stream_name(input), text_k, KMER_MAX_K);
    } else if (text_k > 0) {
        spec->k = (int64_t)text_k;
    }
    return BIOOPT_OK;
}

static bioopt_status check_alike(const count_plan *plan, size_t sample, const char *name,
                                 kmer_spec spec)
{
    if (spec.k == plan->spec.k && spec.stranded == plan->spec.stranded) {
        return BIOOPT_OK;
    }
    return sheet_blame(plan->sheet, sample,
                       FAIL(BIOOPT_ERROR_INPUT,
                            "%s holds counts of %s %" PRId64 "-mers, but %s %" PRId64
                            "-mers are needed; use the same k and stranded throughout",
                            name, kmer_strand_name(spec.stranded), spec.k,
                            kmer_strand_name(plan->spec.stranded), plan->spec.k));
}

/* False for a pipe, which can be read only once. */
static bool measure_source(source from, uint64_t *size)
{
    struct stat facts;
    const bool is_file = !from.bytes && strcmp(from.name, "-") != 0 &&
                         stat(from.name, &facts) == 0 && S_ISREG(facts.st_mode);
    *size = is_file ? (uint64_t)facts.st_size : from.size;
    return is_file || from.bytes;
}

typedef struct {
    size_t sample;
    source from;
    bool is_pipe;
    file_kind kind;
    kmer_spec spec;
    length_census lengths; /* of the first reads, in a large file */
} file_survey;

typedef struct {
    count_plan *plan;
    file_survey *files;
    size_t file_count;
} sheet_survey;

/* Takes over `input`. */
static bioopt_status survey_lengths(stream *input, const char *reference, length_census *lengths)
{
    read_file *reads = NULL;
    read_batch batch = {0};
    TRY(reads_open(input, reference, &reads));
    const bioopt_status status = reads_next(reads, SURVEY_BASES, &batch);
    census_add(lengths, &batch);
    read_batch_clear(&batch);
    reads_close(reads);
    return status;
}

/* Of pipes, only the sheet's first file is opened: a later one may have no writer yet. */
static bioopt_status survey_file(void *context, size_t index, size_t worker)
{
    (void)worker;
    const sheet_survey *survey = context;
    file_survey *file = &survey->files[index];
    uint64_t size = 0;
    file->is_pipe = !measure_source(file->from, &size);
    if (file->is_pipe && index > 0) {
        return BIOOPT_OK;
    }
    stream *input = NULL;
    TRY(stream_open(file->from, &input));
    const bioopt_status status = recognise(input, &file->kind, &file->spec);
    if (file->is_pipe) {
        survey->plan->first_input = input;
    } else if (status == BIOOPT_OK && file->kind == FILE_OF_READS && size >= SURVEY_FILE_SIZE) {
        return survey_lengths(input, survey->plan->reference, &file->lengths);
    } else {
        stream_close(input);
    }
    return status;
}

static bioopt_status judge_sample(const count_plan *plan, const file_survey *files)
{
    const size_t sample = files[0].sample;
    bool all_short = true;
    for (size_t i = 0; i < plan->sheet->samples[sample].file_count; i++) {
        if (files[i].kind != FILE_OF_READS) {
            TRY(check_alike(plan, sample, files[i].from.name, files[i].spec));
        }
        all_short &= share_shorter(&files[i].lengths, plan->spec.k) > most_first_reads;
    }
    return all_short ? refuse_short_reads(plan, sample, &files[0].lengths) : BIOOPT_OK;
}

static bioopt_status survey_sheet(sheet_survey *survey, bool any_k, size_t threads)
{
    count_plan *plan = survey->plan;
    const sheet_sample *samples = plan->sheet->samples;
    for (size_t s = 0, i = 0; s < plan->sheet->names.count; s++) {
        for (size_t f = 0; f < samples[s].file_count; f++) {
            survey->files[i++] =
                (file_survey){.sample = s, .from = samples[s].files[f].from, .spec = plan->spec};
        }
    }
    TRY(parallel_for(threads, survey->file_count, survey_file, survey));
    for (size_t i = 0; i < survey->file_count; i++) {
        plan->has_pipes |= survey->files[i].is_pipe;
        if (any_k && survey->files[i].kind != FILE_OF_READS) {
            plan->spec.k = survey->files[i].spec.k;
            any_k = false;
        }
    }
    for (size_t i = 0; i < survey->file_count; i += samples[survey->files[i].sample].file_count) {
        TRY(judge_sample(plan, &survey->files[i]));
    }
    return BIOOPT_OK;
}

bioopt_status plan_survey(count_plan *plan, bool any_k, size_t threads)
{
    sheet_survey survey = {.plan = plan};
    for (size_t s = 0; s < plan->sheet->names.count; s++) {
        survey.file_count += plan->sheet->samples[s].file_count;
    }
    TRY(ALLOC(survey.files, survey.file_count));
    const bioopt_status status = survey_sheet(&survey, any_k, threads);
    memory_free(survey.files);
    return status;
}

static const sheet_sample *sample_of(const sample_feed *feed)
{
    return &feed->plan->sheet->samples[feed->sample];
}

bioopt_status feed_begin(sample_feed *feed, count_plan *plan, size_t sample, sample_counts *counts)
{
    *feed = (sample_feed){.plan = plan, .sample = sample, .counts = counts};
    return ALLOC(feed->unpaired, sample_of(feed)->file_count);
}

uint64_t feed_position(const sample_feed *feed)
{
    return feed->closed_bytes + (feed->reads   ? reads_position(feed->reads)
                                 : feed->input ? stream_position(feed->input)
                                               : 0);
}

static void close_file(sample_feed *feed)
{
    feed->closed_bytes = feed_position(feed);
    reads_close(feed->reads);
    text_counts_close(feed->text);
    stream_close(feed->input);
    feed->reads = NULL;
    feed->text = NULL;
    feed->input = NULL;
}

void feed_clear(sample_feed *feed)
{
    close_file(feed);
    names_clear(&feed->first_names);
    memory_free(feed->unpaired);
    *feed = (sample_feed){0};
}

static bioopt_status check_count_file(const sample_feed *feed, const bioopt_matrix *file)
{
    const char *name = stream_name(feed->input);
    if (matrix_width(file) > 1) {
        error_set("%s is a matrix of %zu samples, not the counts of one", name, matrix_width(file));
    } else if (filter_drops_kmers(file->filter)) {
        error_set("%s was counted with min_count=%" PRId64
                  ", so its low counts would turn into zeros; give the reads, or count them again "
                  "with min_count=1",
                  name, file->filter.min_count);
    } else if (file->totals[0].kmers > INT64_MAX - feed->counts->totals.kmers) {
        error_set("%s brings its counts to more than 2^63", name);
    } else {
        return BIOOPT_OK;
    }
    return sheet_blame(feed->plan->sheet, feed->sample, BIOOPT_ERROR_INPUT);
}

static bioopt_status copy_selected(const kmer_store *from, const kmer_selection *only,
                                   kmer_store *to)
{
    store_writer writer;
    writer_begin(&writer, to);
    for (store_cursor cursor = cursor_at_block(from, 0); cursor_next(&cursor);) {
        const kmer_cell cell = {0, cursor_count(&cursor)};
        if (selection_has(only, cursor.key)) {
            writer_add_row(&writer, cursor.key, &cell, 1);
        }
    }
    return writer_end(&writer);
}

static bioopt_status take_count_file(sample_feed *feed, bioopt_matrix *file)
{
    sample_totals *totals = &feed->counts->totals;
    kmer_store *part = NULL;
    TRY(format_read(feed->input, file));
    TRY(check_count_file(feed, file));
    TRY(sample_add_part(feed->counts, &part));
    totals->reads += file->totals[0].reads;
    totals->bases += file->totals[0].bases;
    totals->kmers += file->totals[0].kmers;
    close_file(feed);
    return feed->plan->only.keys ? copy_selected(&file->store, &feed->plan->only, part)
                                 : store_append(part, &file->store);
}

static bioopt_status read_count_file(sample_feed *feed)
{
    bioopt_matrix *file = NULL;
    TRY(ALLOC(file, 1));
    const bioopt_status status = take_count_file(feed, file);
    bioopt_matrix_destroy(file);
    return status;
}

static bioopt_status read_text_counts(sample_feed *feed)
{
    kmer_store *part = NULL;
    bool ended = false;
    TRY(sample_add_part(feed->counts, &part));
    TRY(text_counts_next(feed->text, part, &feed->counts->totals.kmers, &ended));
    if (ended) {
        close_file(feed);
    }
    return BIOOPT_OK;
}

static bioopt_status open_next_file(sample_feed *feed)
{
    count_plan *plan = feed->plan;
    const sample_file *file = &sample_of(feed)->files[feed->next_file++];
    if (feed->sample == 0 && plan->first_input) {
        feed->input = plan->first_input;
        plan->first_input = NULL;
    } else {
        TRY(stream_open(file->from, &feed->input));
    }
    file_kind kind = FILE_OF_READS;
    kmer_spec spec = plan->spec;
    TRY(recognise(feed->input, &kind, &spec));
    TRY(check_alike(plan, feed->sample, stream_name(feed->input), spec));
    if (kind == FILE_OF_TEXT_COUNTS) {
        feed->has_text = true;
        return text_counts_open(feed->input, spec, &plan->only, &feed->text);
    }
    if (kind == FILE_OF_READS) {
        stream *input = feed->input;
        feed->input = NULL;
        feed->mate = file->mate;
        feed->at_first_read = true;
        return reads_open(input, plan->reference, &feed->reads);
    }
    return BIOOPT_OK;
}

/* A file whose reads do not say which mate they are is the second of a pair, if an earlier such
 * file starts with a read of the same name. */
static bioopt_status find_mate(sample_feed *feed, const read_batch *first_reads)
{
    const char *name = reads_first_name(feed->reads);
    bool unmarked = feed->mate == BIOOPT_MATE_AUTO && name[0] != '\0';
    for (size_t i = 0; i < first_reads->count; i++) {
        unmarked &= !first_reads->reads[i].second_mate;
    }
    if (unmarked) {
        size_t index = 0;
        TRY(names_add(&feed->first_names, name, &index));
        feed->mate = feed->unpaired[index] ? BIOOPT_MATE_SECOND : BIOOPT_MATE_AUTO;
        feed->unpaired[index] = !feed->unpaired[index];
    }
    return BIOOPT_OK;
}

static bioopt_status read_reads(sample_feed *feed, read_batch *batch)
{
    TRY(reads_next(feed->reads, BATCH_BASES, batch));
    if (batch->count == 0) {
        close_file(feed);
        return BIOOPT_OK;
    }
    if (feed->at_first_read) {
        feed->at_first_read = false;
        TRY(find_mate(feed, batch));
    }
    for (read_span *read = batch->reads; read < batch->reads + batch->count; read++) {
        feed->counts->totals.bases += read->length;
        if (feed->mate != BIOOPT_MATE_AUTO) {
            read->second_mate = feed->mate == BIOOPT_MATE_SECOND;
        }
    }
    feed->counts->totals.reads += batch->count;
    census_add(&feed->lengths, batch);
    return BIOOPT_OK;
}

static bioopt_status advance(sample_feed *feed, read_batch *batch)
{
    if (!feed->reads && !feed->input) {
        if (feed->next_file == sample_of(feed)->file_count) {
            feed->ended = true;
            return BIOOPT_OK;
        }
        TRY(open_next_file(feed));
    }
    if (feed->reads) {
        return read_reads(feed, batch);
    }
    return feed->text ? read_text_counts(feed) : read_count_file(feed);
}

bioopt_status feed_next(sample_feed *feed, read_batch *batch)
{
    batch->count = 0;
    const bioopt_status status = feed->ended ? BIOOPT_OK : advance(feed, batch);
    feed->ended |= status != BIOOPT_OK;
    return status;
}

bioopt_status feed_conclude(sample_feed *feed)
{
    const count_plan *plan = feed->plan;
    sample_totals *totals = &feed->counts->totals;
    if (share_shorter(&feed->lengths, plan->spec.k) > most_reads) {
        return refuse_short_reads(plan, feed->sample, &feed->lengths);
    }
    if (totals->kmers == 0) {
        error_set("it has no k-mers: %s",
                  totals->reads == 0 ? "its files hold no reads"
                                     : "no read has k letters in a row that are A, C, G, T or U");
        return sheet_blame(plan->sheet, feed->sample, BIOOPT_ERROR_INPUT);
    }
    /* Text may lack the low counts, and cannot say so. */
    const double stated = sample_of(feed)->library_size;
    if (feed->has_text && stated >= 1 && stated < (double)INT64_MAX) {
        totals->kmers = (uint64_t)llround(stated);
    }
    return BIOOPT_OK;
}
