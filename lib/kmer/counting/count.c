/* The run that takes up what the work folder has, counts the other samples, and merges them all.
 *
 * While samples are plenty, each thread has a lane with a sample of its own, so that decompression
 * runs in parallel too. Once few are left, all threads share one sample at a time. */
#include "kmer/counting/count.h"

#include "core/parallel.h"
#include "core/run.h"
#include "kmer/counting/tally.h"

#include <inttypes.h>
#include <math.h>

enum { LANE_STEPS_PER_ROUND = 32 };

static const option_spec kmer_specs[] = {
    {"k", OPTION_INT, offsetof(kmer_spec, k), "30", "1..64",
     .help = "Length of the k-mers. Files of counts bring their own."},
    {"stranded", OPTION_FLAG, offsetof(kmer_spec, stranded), "false", NULL,
     .help = "Count a k-mer apart from its reverse complement. Mate 2 is reverse-complemented."},
};
const option_group kmer_options = {kmer_specs, LENGTH(kmer_specs)};

static const option_spec reference_specs[] = {
    {"reference", OPTION_TEXT, 0, NULL, NULL,
     .help = "The FASTA file against which CRAM input was compressed."},
};
const option_group reference_options = {reference_specs, LENGTH(reference_specs)};

static const option_spec filter_specs[] = {
    {"min_count", OPTION_INT, offsetof(count_filter, min_count), "1", "1..",
     .help = "Keep a k-mer only if a sample has it this many times. 1 keeps everything."},
    {"min_samples", OPTION_INT, offsetof(count_filter, min_samples), "1", "1..",
     .help = "Keep a k-mer only if this many samples have it min_count times. "
             "It then keeps its true count in every sample."},
};
static const option_group filter_options = {filter_specs, LENGTH(filter_specs)};

static const option_group *const count_groups[] = {
    &kmer_options,      &trim_options,   &filter_options,   &part_options,
    &reference_options, &thread_options, &resource_options, NULL};

typedef enum { STAGE_RECALLING, STAGE_COUNTING, STAGE_MERGING } count_stage;

typedef struct {
    count_stage stage;
    count_plan plan;
    size_t threads;
    sample_counts *samples;
    size_t sample_count;
    atomic_size_t next_sample;
    tally **lanes;
    size_t lane_count;
    sorter_scratch *scratch; /* for each thread */
    atomic_size_t steps;     /* taken by lanes in this round */
    const bioopt_run *run;   /* while it recalls */
    double recalled_share;   /* of the samples */
    gather merging;
    spill_area spill;
    piece_path path;
    bioopt_matrix *matrix;
} count_job;

static void free_lanes(count_job *job)
{
    for (size_t i = 0; job->lanes && i < job->lane_count; i++) {
        tally_destroy(job->lanes[i]);
        job->lanes[i] = NULL;
    }
    for (size_t i = 0; job->scratch && i < job->threads; i++) {
        sorter_scratch_clear(&job->scratch[i]);
    }
}

static void free_samples(count_job *job)
{
    for (size_t s = 0; job->samples && s < job->sample_count; s++) {
        sample_counts_clear(&job->samples[s]);
    }
}

static void destroy_job(void *context)
{
    count_job *job = context;
    free_lanes(job);
    free_samples(job);
    gather_clear(&job->merging);
    spill_release(&job->spill);
    bioopt_matrix_destroy(job->matrix);
    plan_clear(&job->plan);
    memory_free(job->samples);
    memory_free(job->lanes);
    memory_free(job->scratch);
    memory_free(job);
}

/* Gives an idle lane the next sample, if there is one. */
static bioopt_status fill_lane(count_job *job, tally *lane)
{
    if (tally_busy(lane)) {
        return BIOOPT_OK;
    }
    for (size_t sample; (sample = atomic_fetch_add(&job->next_sample, 1)) < job->sample_count;) {
        if (!job->samples[sample].is_recalled) {
            return tally_begin(lane, sample, &job->samples[sample]);
        }
    }
    return BIOOPT_OK;
}

/* Lanes draw their steps from one budget, so that they all stop at about the same time. */
static bioopt_status run_lane(void *context, size_t index, size_t worker)
{
    count_job *job = context;
    tally *lane = job->lanes[index];
    while (tally_busy(lane) &&
           atomic_fetch_add(&job->steps, 1) < LANE_STEPS_PER_ROUND * job->lane_count) {
        TRY(tally_step(lane, 1, &job->scratch[worker]));
        TRY(fill_lane(job, lane));
    }
    return BIOOPT_OK;
}

/* `*idle` says that every sample was already counted. */
static bioopt_status count_some(count_job *job, bool *idle)
{
    tally *first_busy = NULL;
    size_t busy = 0;
    for (size_t i = 0; i < job->lane_count; i++) {
        TRY(fill_lane(job, job->lanes[i]));
        if (tally_busy(job->lanes[i]) && busy++ == 0) {
            first_busy = job->lanes[i];
        }
    }
    *idle = busy == 0;
    if (2 * busy > job->threads) {
        atomic_store(&job->steps, 0);
        return parallel_for(job->threads, job->lane_count, run_lane, job);
    }
    return first_busy ? tally_step(first_busy, job->threads, job->scratch) : BIOOPT_OK;
}

static double counted_fraction(const count_job *job)
{
    double done = job->recalled_share * (double)job->plan.bytes;
    for (size_t i = 0; i < job->lane_count; i++) {
        done += tally_progress(job->lanes[i]);
    }
    return job->plan.has_pipes ? NAN : fmin(done / (double)job->plan.bytes, 1);
}

/* Gives the matrix all but its rows. */
static bioopt_status describe_matrix(count_job *job)
{
    bioopt_matrix *matrix = job->matrix;
    const bioopt_sheet *sheet = job->plan.sheet;
    matrix->spec = job->plan.spec;
    matrix->filter = job->plan.filter;
    matrix->part = job->plan.part;
    matrix->only = job->plan.only;
    job->plan.only = (kmer_selection){0};
    TRY(matrix_begin(matrix, sheet->origin));
    TRY(ALLOC(matrix->totals, job->sample_count));
    for (size_t s = 0; s < job->sample_count; s++) {
        TRY(sheet_add_like(matrix->table.samples, names_at(&sheet->names, s), &sheet->samples[s]));
        matrix_set_totals(matrix, s, job->samples[s].totals);
    }
    return BIOOPT_OK;
}

static bioopt_status begin_merging(count_job *job)
{
    const count_budget *budget = &job->plan.budget;
    free_lanes(job);
    job->stage = STAGE_MERGING;
    TRY(describe_matrix(job));
    size_t held = 0;
    for (size_t s = 0; s < job->sample_count; s++) {
        sample_counts *counts = &job->samples[s];
        for (size_t p = 0; p < counts->part_count; p++) {
            held += counts->parts[p].memory.bytes;
        }
        TRY(gather_add(&job->merging, counts->parts, counts->part_count, s));
        sample_counts_clear(counts);
    }
    const size_t spare = budget->whole - MIN(held, budget->whole / 4 * 3);
    const size_t result_room = MIN(budget->matrix, spare / 2);
    job->spill.folder = job->plan.tmp_dir;
    gather_begin(&job->merging, job->matrix,
                 (gather_settings){
                     .merge_room = spare - result_room,
                     .result_room = result_room,
                     .tmp_dir = job->plan.tmp_dir,
                     .spill = &job->spill,
                     .path = kept_matrix_path(&job->plan, &job->path) ? job->path.text : NULL,
                 });
    return BIOOPT_OK;
}

static bioopt_status merge_round(count_job *job, run_report *report)
{
    budget_tidy(&job->plan.budget);
    TRY(gather_step(&job->merging, job->threads));
    report->stage = "merging";
    report->fraction = gather_fraction(&job->merging);
    report->complete = job->merging.done;
    if (!report->complete) {
        return BIOOPT_OK;
    }
    gather_clear(&job->merging);
    spill_release(&job->spill);
    memory_give_back();
    return kept_conclude(&job->plan, job->matrix);
}

static bioopt_status take_matrix(count_job *job, bioopt_matrix *piece)
{
    for (size_t s = 0; s < job->sample_count; s++) {
        job->samples[s].totals = piece->totals[s];
    }
    job->matrix->rows = piece->rows;
    piece->rows = (volume){0};
    bioopt_matrix_destroy(piece);
    TRY(describe_matrix(job));
    return run_note(job->run, "took the finished counts from %s", journal_folder(job->plan.work));
}

static bioopt_status recall_sample(void *context, size_t sample, size_t worker)
{
    (void)worker;
    count_job *job = context;
    return kept_recall_sample(&job->plan, sample, job->run, &job->samples[sample]);
}

static bioopt_status recall_samples(count_job *job)
{
    TRY(parallel_for(job->threads, job->sample_count, recall_sample, job));
    if (run_cancelled(job->run)) {
        return BIOOPT_OK;
    }
    job->stage = STAGE_COUNTING;
    size_t recalled = 0;
    for (size_t s = 0; s < job->sample_count; s++) {
        recalled += job->samples[s].is_recalled;
    }
    job->recalled_share = (double)recalled / (double)job->sample_count;
    return recalled == 0 ? BIOOPT_OK
                         : run_note(job->run, "took the counts of %zu of the %zu samples from %s",
                                    recalled, job->sample_count, journal_folder(job->plan.work));
}

static bioopt_status recall_round(count_job *job, const bioopt_run *run, run_report *report)
{
    bioopt_matrix *piece = NULL;
    job->run = run;
    TRY(kept_note_others(&job->plan, run));
    TRY(kept_recall_matrix(&job->plan, run, &piece));
    report->complete = piece != NULL;
    report->fraction = report->complete;
    return piece ? take_matrix(job, piece) : recall_samples(job);
}

static bioopt_status count_round(void *context, const bioopt_run *run, run_report *report)
{
    count_job *job = context;
    if (job->stage == STAGE_MERGING) {
        return merge_round(job, report);
    }
    report->stage = "counting";
    if (job->stage == STAGE_RECALLING) {
        return recall_round(job, run, report);
    }
    bool idle = false;
    TRY(count_some(job, &idle));
    report->fraction = counted_fraction(job);
    return idle ? begin_merging(job) : BIOOPT_OK;
}

static const run_kind count_kind = {
    .name = "count k-mers", .round = count_round, .destroy = destroy_job};

static bioopt_status make_lanes(count_job *job)
{
    job->threads = job->plan.budget.threads;
    job->lane_count = job->plan.budget.lanes;
    TRY(ALLOC(job->samples, job->sample_count));
    TRY(ALLOC(job->scratch, job->threads));
    TRY(ALLOC(job->lanes, job->lane_count));
    for (size_t i = 0; i < job->lane_count; i++) {
        TRY(tally_create(&job->plan, &job->lanes[i]));
    }
    return BIOOPT_OK;
}

static bioopt_status make_job(count_job *job, const bioopt_sheet *sheet, const count_config *config)
{
    const count_filter filter = config->only ? (count_filter){0} : config->filter;
    job->sample_count = sheet->names.count;
    if (job->sample_count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: it lists no samples", sheet->origin);
    }
    if (filter.min_samples > (int64_t)job->sample_count) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "min_samples is %" PRId64 ", which is more than the number of samples, %zu",
                    filter.min_samples, job->sample_count);
    }
    TRY(ALLOC(job->matrix, 1));
    TRY(plan_make(sheet, config, &job->plan));
    TRY(kept_open(&job->plan, config->allowed.work_dir));
    job->stage = job->plan.sample_keys ? STAGE_RECALLING : STAGE_COUNTING;
    return make_lanes(job);
}

bioopt_status count_start(const bioopt_sheet *sheet, const count_config *config, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(sheet && config->kmers.k >= 1 && config->kmers.k <= KMER_MAX_K);
    count_job *job = NULL;
    TRY(ALLOC(job, 1));
    return run_create(&count_kind, job, make_job(job, sheet, config), NULL, run);
}

bioopt_status bioopt_count_options_create(bioopt_options **options)
{
    return options_create(count_groups, options);
}

static bioopt_status start_with(const bioopt_sheet *sheet, const bioopt_options *options,
                                bioopt_run **run)
{
    count_config config = {.k_is_default = !options_given(options, "k")};
    TRY(options_read(options, &kmer_options, &config.kmers));
    TRY(trim_read_options(options, &config.kmers.trim, &config.trim_latitude));
    TRY(options_read(options, &filter_options, &config.filter));
    TRY(options_read(options, &reference_options, &config.reference));
    TRY(parallel_threads(options, &config.threads));
    TRY(resources_read(options, &config.allowed));
    TRY(part_read_option(options, &config.part));
    return count_start(sheet, &config, run);
}

bioopt_status bioopt_count_start(const bioopt_sheet *sheet, const bioopt_options *options,
                                 bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(sheet);
    bioopt_options *checked = NULL;
    TRY(options_copy(options, count_groups, &checked));
    const bioopt_status status = start_with(sheet, checked, run);
    bioopt_options_destroy(checked);
    return status;
}

bioopt_status bioopt_count_result(const bioopt_run *run, bioopt_matrix **matrix)
{
    REQUIRE_OUT(matrix);
    const void *job = NULL;
    TRY(run_answer(run, &count_kind, &job));
    *matrix = matrix_retain(((const count_job *)job)->matrix);
    return BIOOPT_OK;
}
