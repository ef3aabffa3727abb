#include "kmer/counting/plan.h"

#include "core/parallel.h"
#include "kmer/counting/text_counts.h"
#include "kmer/storage/format.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    SURVEY_BASES = 1 << 17,
    SURVEY_FILE_SIZE = 1 << 23, /* a smaller file is counted about as soon as it is surveyed */
};

/* The start of a file is a poor sample of it, so it must be clearer than the whole to be refused.
 */
static const double most_reads = 0.5;
static const double most_first_reads = 0.75;

void census_add(length_census *census, const read_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        census->reads[MIN(batch->reads[i].length, KMER_MAX_K)]++;
    }
}

uint64_t census_shorter(const length_census *census, int64_t length)
{
    uint64_t shorter = 0;
    for (int64_t i = 0; i < length; i++) {
        shorter += census->reads[i];
    }
    return shorter;
}

static double share_shorter(const length_census *census, int64_t k)
{
    const uint64_t all = census_shorter(census, KMER_MAX_K + 1);
    return all == 0 ? 0 : (double)census_shorter(census, k) / (double)all;
}

/* Suggests the largest k that nine in ten of the reads reach, leaving out empty ones. */
static bioopt_status refuse_short_reads(const count_plan *plan, size_t sample,
                                        const length_census *census)
{
    const char *when = plan->spec.trim.enabled ? " once trimmed" : "";
    const double empty = share_shorter(census, 1);
    int64_t suggested = plan->spec.k - 1;
    while (suggested > 1 && share_shorter(census, suggested) - empty > 0.1 * (1 - empty)) {
        suggested--;
    }
    if (empty > most_reads) {
        error_set("most of its reads are empty%s", when);
    } else {
        error_set("%.0f%% of its reads are shorter than k=%" PRId64
                  "%s, and so have no k-mers; use k=%" PRId64 " or less",
                  100 * share_shorter(census, plan->spec.k), plan->spec.k, when, suggested);
    }
    return sheet_blame(plan->sheet, sample, BIOOPT_ERROR_INPUT);
}

bioopt_status plan_check_lengths(const count_plan *plan, size_t sample, const length_census *census)
{
    return share_shorter(census, plan->spec.k) > most_reads
               ? refuse_short_reads(plan, sample, census)
               : BIOOPT_OK;
}

/* `spec` is changed as far as the start of the file tells how it was counted. */
static bioopt_status recognise(stream *input, file_kind *kind, kmer_spec *spec)
{
    size_t size = 0;
    const char *start = stream_peek(input, &size);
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

static bioopt_status check_trimmed_alike(const count_plan *plan, size_t sample, const char *name,
                                         const trim_rules *rules)
{
    if (trim_rules_equal(rules, &plan->spec.trim)) {
        return BIOOPT_OK;
    }
    error_set("%s holds counts of reads that were %s, but they must be %s; give the reads, or "
              "count them again",
              name, trim_describe(rules).text, trim_describe(&plan->spec.trim).text);
    return sheet_blame(plan->sheet, sample, BIOOPT_ERROR_INPUT);
}

/* Text does not say how its reads were trimmed. */
static bioopt_status check_alike(const count_plan *plan, size_t sample, const char *name,
                                 file_kind kind, kmer_spec spec)
{
    if (spec.k == plan->spec.k && spec.stranded == plan->spec.stranded) {
        return kind == FILE_OF_BINARY_COUNTS ? check_trimmed_alike(plan, sample, name, &spec.trim)
                                             : BIOOPT_OK;
    }
    return sheet_blame(plan->sheet, sample,
                       FAIL(BIOOPT_ERROR_INPUT,
                            "%s holds counts of %s %" PRId64 "-mers, but %s %" PRId64
                            "-mers are needed; use the same k and stranded throughout",
                            name, kmer_strand_name(spec.stranded), spec.k,
                            kmer_strand_name(plan->spec.stranded), plan->spec.k));
}

bioopt_status plan_check_file(const count_plan *plan, size_t sample, stream *input, file_kind *kind)
{
    kmer_spec spec = plan->spec;
    TRY(recognise(input, kind, &spec));
    return check_alike(plan, sample, stream_name(input), *kind, spec);
}

bioopt_status plan_open_reads(const count_plan *plan, stream *input, read_file **reads)
{
    return reads_open(
        input, (read_settings){plan->reference, .qualities = plan->spec.trim.quality > 0}, reads);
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
static bioopt_status survey_lengths(const count_plan *plan, stream *input, length_census *lengths)
{
    read_file *reads = NULL;
    read_batch batch = {0};
    TRY(plan_open_reads(plan, input, &reads));
    const bioopt_status status = reads_next(reads, SURVEY_BASES, &batch);
    if (status == BIOOPT_OK && plan->spec.trim.enabled) {
        trimmer_cut(&plan->trimmer, &batch);
    }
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
        return survey_lengths(survey->plan, input, &file->lengths);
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
            TRY(check_alike(plan, sample, files[i].from.name, files[i].kind, files[i].spec));
        }
        /* Counts may have brought other trimming than the survey used. */
        all_short &= trim_rules_equal(&files[i].spec.trim, &plan->spec.trim) &&
                     share_shorter(&files[i].lengths, plan->spec.k) > most_first_reads;
    }
    return all_short ? refuse_short_reads(plan, sample, &files[0].lengths) : BIOOPT_OK;
}

static bioopt_status prepare_trimmer(count_plan *plan)
{
    trim_rules rules = plan->spec.trim;
    if (!rules.enabled) {
        TRY(adapters_add_common(&rules.adapters));
    }
    trimmer_init(&plan->trimmer, &rules);
    return BIOOPT_OK;
}

/* What the user left unsaid is taken from the first file that tells it. */
static bioopt_status follow_counts(const sheet_survey *survey, const count_config *config)
{
    kmer_spec *spec = &survey->plan->spec;
    for (size_t i = survey->file_count; i-- > 0;) {
        const file_survey *file = &survey->files[i];
        if (file->kind != FILE_OF_READS && config->k_is_default) {
            spec->k = file->spec.k;
        }
        if (file->kind == FILE_OF_BINARY_COUNTS) {
            spec->trim =
                trim_rules_adapt(&config->kmers.trim, config->trim_latitude, &file->spec.trim);
        }
    }
    return prepare_trimmer(survey->plan);
}

static bioopt_status survey_sheet(sheet_survey *survey, const count_config *config)
{
    count_plan *plan = survey->plan;
    const sheet_sample *samples = plan->sheet->samples;
    for (size_t s = 0, i = 0; s < plan->sheet->names.count; s++) {
        for (size_t f = 0; f < samples[s].file_count; f++) {
            survey->files[i++] =
                (file_survey){.sample = s, .from = samples[s].files[f].from, .spec = plan->spec};
        }
    }
    TRY(parallel_for(plan->budget.threads, survey->file_count, survey_file, survey));
    for (size_t i = 0; i < survey->file_count; i++) {
        plan->has_pipes |= survey->files[i].is_pipe;
    }
    TRY(follow_counts(survey, config));
    for (size_t i = 0; i < survey->file_count; i += samples[survey->files[i].sample].file_count) {
        TRY(judge_sample(plan, &survey->files[i]));
    }
    return BIOOPT_OK;
}

static bioopt_status survey_files(count_plan *plan, const count_config *config)
{
    sheet_survey survey = {.plan = plan};
    for (size_t s = 0; s < plan->sheet->names.count; s++) {
        survey.file_count += plan->sheet->samples[s].file_count;
    }
    TRY(ALLOC(survey.files, survey.file_count));
    const bioopt_status status = survey_sheet(&survey, config);
    memory_free(survey.files);
    return status;
}

static bioopt_status make_budget(count_plan *plan, const count_config *config, size_t memory)
{
    /* One writer may be filling pipes one after another, so they are read in order. */
    const budget_request request = {memory, config->threads, plan->has_pipes ? 1 : SIZE_MAX,
                                    plan->spec.k};
    return budget_make(plan->sheet, request, &plan->budget);
}

bioopt_status plan_make(const bioopt_sheet *sheet, const count_config *config, count_plan *plan)
{
    TRY(sheet_check_files(sheet, &plan->bytes));
    TRY(sheet_copy(sheet, &plan->sheet));
    plan->spec = config->kmers;
    if (config->reference) {
        TRY(COPY_STRING(plan->reference, config->reference));
    }
    plan->filter = config->only ? (count_filter){1, 1}
                                : (count_filter){MAX(config->filter.min_count, 1),
                                                 MAX(config->filter.min_samples, 1)};
    plan->part = config->part.count > 0 ? config->part : WHOLE_MATRIX;
    resources allowed = config->allowed;
    if (allowed.memory == 0) {
        TRY(resources_read(NULL, &allowed));
    }
    TRY(COPY_STRING(plan->tmp_dir, allowed.tmp_dir));
    TRY(make_budget(plan, config, allowed.memory));
    TRY(prepare_trimmer(plan));
    TRY(survey_files(plan, config));
    TRY(make_budget(plan, config, allowed.memory)); /* for the k and the pipes that were found */
    return config->only ? selection_make(config->only, plan->spec, &plan->only) : BIOOPT_OK;
}

void plan_shelve(const count_plan *plan, volume *rows)
{
    volume_forget_marks(rows, part_range(plan->part, &plan->spec).low);
    if (rows->file && rows->file->origin != FILE_SCRATCH) {
        block_file_rest(rows->file);
    }
}

void plan_clear(count_plan *plan)
{
    journal_close(plan->work);
    memory_free(plan->sample_keys);
    memory_free(plan->tmp_dir);
    stream_close(plan->first_input);
    selection_clear(&plan->only);
    bioopt_sheet_destroy(plan->sheet);
    memory_free(plan->reference);
    *plan = (count_plan){0};
}
