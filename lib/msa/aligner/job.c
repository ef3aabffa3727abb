/* The run makes passes over the rows, and each pass goes in batches: a batch's rows are realigned
 * side by side against the same draft, and then all move at once. To align, a first pass places the
 * rows in the same way, the most typical first. */
#include "msa/aligner/job.h"

#include "core/parallel.h"

#include <math.h>

enum {
    BATCHES = 8,            /* a batch is this part of the rows that are placed */
    ROUND_BASES = 30000,    /* for each thread */
    CELL_BYTES = 100,       /* of a band, with room to grow and the panel's share */
    WORKER_MEMORY_MB = 1500 /* for all threads together; long rows get fewer threads */
};

/* Passes end when one adds less than this share of the right pairs, or of half the bases if that is
 * more: unrelated rows have so few pairs that chance alone goes on adding to them. */
static const double least_progress = 0.004;

/* Whoever made an alignment may have known more than we do. */
static const float loyalty_to_input = 0.05f;

#define AT(field) offsetof(align_config, field)

static const option_spec align_specs[] = {
    {"passes", OPTION_INT, AT(passes), "10", "1..1000",
     .help =
         "Realign each sequence at most this many times; the run ends when a pass gains little."},
    {"partners", OPTION_INT, AT(partners), "32", "1..256",
     .help = "How many other sequences each is compared with in a pass."},
    {"seed", OPTION_INT, AT(seed), "1", "0..", .help = "The seed for drawing partners."},
    {"time_limit", OPTION_REAL, AT(time_limit), NULL, "0..",
     .help = "Stop improving the alignment after this many seconds."},
};
static const option_group align_options = {align_specs, LENGTH(align_specs)};
static const option_group *const groups[] = {&align_options, &thread_options, NULL};

bioopt_status bioopt_align_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static void destroy_job(void *context)
{
    align_job *job = context;
    for (size_t i = 0; job->workers && i < job->threads; i++) {
        realigner_clear(&job->workers[i]);
    }
    memory_free(job->workers);
    memory_free(job->order);
    memory_free(job->sketches);
    draft_clear(&job->work);
    bioopt_alignment_destroy(job->input);
    bioopt_options_destroy(job->options);
    memory_free(job);
}

static size_t placed_count(const align_job *job)
{
    return job->pass == 0 ? job->batch : job->work.count;
}

static bioopt_status do_row(void *context, size_t task, size_t worker)
{
    align_job *job = context;
    const size_t index = job->order[job->next + task];
    draft_row *row = &job->work.rows[index];
    const partner_pool pool = {&job->work, job->sketches, job->order, placed_count(job)};
    const size_t wanted = MIN((size_t)job->config.partners, row->placed ? MOST_PARTNERS : PANEL);
    const rng random = rng_stream(rng_split((uint64_t)job->config.seed, job->pass), index);
    if (!row->placed) {
        TRY(find_rough_place(&pool, index));
    }
    const uint32_t *near = row->placed ? row->columns : row->wishes;
    partner partners[MOST_PARTNERS];
    const size_t count = choose_partners(&pool, index, near, wanted, random, partners);
    return realign_row(&job->workers[worker], &job->work, row, near, partners, count);
}

static void begin_pass(align_job *job)
{
    job->pass++;
    job->batch = job->next = 0;
    rng random = rng_stream((uint64_t)job->config.seed, job->pass);
    rng_shuffle(&random, job->order, job->work.count);
}

static void end_pass(align_job *job)
{
    const double right_pairs = job->expected.right_pairs;
    job->converged =
        job->pass > 1 && right_pairs - job->right_pairs <=
                             least_progress * MAX(job->right_pairs, (double)job->work.letters / 2);
    job->right_pairs = right_pairs;
    begin_pass(job);
}

/* Rows that move together cannot see each other's moves, so a batch is a small part of them. */
static bioopt_status advance(align_job *job)
{
    const size_t end = MIN(job->batch + 1 + placed_count(job) / BATCHES, job->work.count);
    const size_t round = job->threads * (1 + ROUND_BASES / (job->work.longest + 200));
    const size_t count = MIN(end - job->next, round);
    TRY(parallel_for(job->threads, count, do_row, job));
    job->next += count;
    if (job->next == end) {
        TRY(draft_grant(&job->work, job->order + job->batch, end - job->batch));
        job->batch = end;
        job->expected = draft_expect(&job->work);
    }
    if (job->batch == job->work.count) {
        end_pass(job);
    }
    return BIOOPT_OK;
}

static bool is_complete(const align_job *job)
{
    return job->work.count == 1 || job->converged || job->pass > (size_t)job->config.passes;
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    (void)run;
    align_job *job = context;
    if (!is_complete(job)) {
        TRY(advance(job));
    }
    report->complete = is_complete(job);
    report->converged = job->converged;
    report->stage = job->pass == 0 ? "placing" : job->pass == 1 ? "realigning" : "polishing";
    report->fraction = (double)job->next / (double)job->work.count;
    report->best = job->pass == 0 ? NAN : pair_confidence(job->expected);
    return BIOOPT_OK;
}

static const run_kind align_kind = {.name = "align", .round = do_round, .destroy = destroy_job};

bioopt_status align_job_of(const bioopt_run *run, const align_job **job)
{
    const void *context = NULL;
    TRY(run_answer(run, &align_kind, &context));
    *job = context;
    return BIOOPT_OK;
}

static bioopt_status check_lengths(const bioopt_alignment *input)
{
    for (size_t s = 0; s < input->count; s++) {
        if (alignment_length(input, s) > BIOOPT_ALIGN_MAX_LENGTH) {
            return FAIL(BIOOPT_ERROR_LIMIT,
                        "sequence '%s' has %zu bases, but the limit is %d; whole genomes need an "
                        "aligner that knows of rearrangements",
                        alignment_name(input, s), alignment_length(input, s),
                        BIOOPT_ALIGN_MAX_LENGTH);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status hire_workers(align_job *job)
{
    cpu_isa isa = ISA_BASELINE;
    TRY(cpu_choose_isa(&isa));
    TRY(parallel_threads(job->options, &job->threads));
    const size_t each_mb = 1 + (view_most_cells(job->work.longest) * CELL_BYTES >> 20);
    job->threads = MAX(MIN(job->threads, WORKER_MEMORY_MB / each_mb), 1);
    TRY(ALLOC(job->workers, job->threads));
    for (size_t i = 0; i < job->threads; i++) {
        job->workers[i].poll.kernel = CHOOSE_KERNEL(pair_hmm_vote, isa);
        job->workers[i].loyalty = job->refining ? loyalty_to_input : 0;
    }
    return BIOOPT_OK;
}

static bioopt_status place_first_row(align_job *job)
{
    TRY(order_by_typicality(&job->work, job->sketches, job->order));
    const draft_row *row = &job->work.rows[job->order[0]];
    for (size_t i = 0; i < row->length; i++) {
        row->wishes[i] = wish_new_column(0);
    }
    job->batch = job->next = 1;
    return draft_grant(&job->work, job->order, 1);
}

static bioopt_status build_job(align_job *job, const bioopt_options *options)
{
    TRY(options_copy(options, groups, &job->options));
    TRY(options_read(job->options, &align_options, &job->config));
    TRY(check_lengths(job->input));
    TRY(draft_init(&job->work, job->input, job->refining));
    TRY(hire_workers(job));
    TRY(sketch_rows(&job->work, &job->sketches));
    TRY(ALLOC(job->order, job->work.count));
    if (!job->refining) {
        return place_first_row(job);
    }
    for (uint32_t row = 0; row < job->work.count; row++) {
        job->order[row] = row;
    }
    draft_trust_consensus(&job->work);
    begin_pass(job);
    return BIOOPT_OK;
}

static bioopt_status start(const bioopt_alignment *input, bool refining,
                           const bioopt_options *options, bioopt_run **run)
{
    align_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->input = alignment_retain(input);
    job->refining = refining;
    const bioopt_status status = build_job(job, options);
    const run_limits limits = {.time_limit = job->config.time_limit, .target = NAN};
    return run_create(&align_kind, job, status, &limits, run);
}

bioopt_status bioopt_align_start(const bioopt_alignment *sequences, const bioopt_options *options,
                                 bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(sequences);
    return start(sequences, false, options, run);
}

bioopt_status bioopt_refine_start(const bioopt_alignment *alignment, const bioopt_options *options,
                                  bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(alignment);
    TRY(alignment_check_aligned(alignment));
    return start(alignment, true, options, run);
}
