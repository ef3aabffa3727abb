/* The options of ordering, and the ways to start a run. */
#include "assembly/order/order_job.h"

#include "assembly/assembly.h"
#include "core/parallel.h"

#include <string.h>

#define AT(field) offsetof(order_config, field)

static const option_spec order_specs[] = {
    {"closed", OPTION_FLAG, AT(closed), "false",
     .help =
         "Let the first item follow the last: a tour, or a circular genome. TSPLIB implies it."},
    {"minimise", OPTION_FLAG, AT(minimise), "false",
     .help = "Seek the least sum of a matrix, not the greatest. TSPLIB implies it."},
    {"effort", OPTION_INT, AT(effort), "1e9", "1..",
     .help = "Stop after this much work; a hundred million takes about a second."},
    {"rounds", OPTION_INT, AT(rounds), NULL, "1..", .help = "Stop after this many rounds."},
};
static const option_group order_options = {order_specs, LENGTH(order_specs)};
static const option_group *const groups[] = {&order_options, &overlap_options, &search_options,
                                             &thread_options, NULL};

bioopt_status bioopt_order_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static void destroy_job(void *context)
{
    order_job *job = context;
    tour_solver_destroy(job->solver);
    memory_free(job->matrix.scores);
    read_search_clear(&job->search);
    sequences_clear(&job->genome);
    bioopt_env_destroy(job->env);
    bioopt_options_destroy(job->options);
    memory_free(job);
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    (void)run;
    order_job *job = context;
    const uint64_t rounds = report->work[1];
    TRY(job->solver ? tour_solver_round(job->solver, job->persistent, report)
                    : read_search_round(&job->search, job->persistent, report));
    report->work[1] = rounds + 1;
    job->effort = report->work[0];
    return BIOOPT_OK;
}

static const run_kind order_kind = {.name = "order", .round = do_round, .destroy = destroy_job};

bioopt_status order_job_of(const bioopt_run *run, const order_job **job)
{
    const void *context = NULL;
    TRY(run_answer(run, &order_kind, &context));
    *job = context;
    return BIOOPT_OK;
}

static bioopt_status read_options(order_job *job)
{
    static const char *const counters[RUN_COUNTERS] = {"effort", "rounds"};
    static const char *const budgets[] = {"effort", "rounds", "time_limit", "target"};
    TRY(options_read(job->options, &order_options, &job->config));
    TRY(options_read(job->options, &overlap_options, &job->search.set.rules));
    TRY(run_read_limits(job->options, counters, &job->limits));
    job->limits.minimise = job->config.minimise;
    for (size_t i = 0; i < LENGTH(budgets); i++) {
        job->persistent |= options_given(job->options, budgets[i]);
    }
    return BIOOPT_OK;
}

static bioopt_status refuse_overlap_rules(const order_job *job, const char *reason)
{
    const overlap_rules *rules = &job->search.set.rules;
    if (rules->both_strands || rules->mismatches > 0) {
        return FAIL(BIOOPT_ERROR_OPTION, "option '%s' cannot be set: %s",
                    rules->both_strands ? "both_strands" : "mismatches", reason);
    }
    return BIOOPT_OK;
}

static bioopt_status accept_matrix(order_job *job, const char *origin)
{
    TRY(read_options(job));
    TRY(refuse_overlap_rules(job, "it is for reads, not for a matrix"));
    TRY(scores_check(&job->matrix, origin));
    const tour_problem problem = {.count = job->matrix.count,
                                  .closed = job->config.closed,
                                  .minimise = job->config.minimise,
                                  .matrix = job->matrix.scores};
    return tour_solver_create(&problem, (uint64_t)job->limits.seed, &job->solver);
}

static bioopt_status check_amount(const char *origin, size_t amount, size_t limit, const char *what)
{
    return amount <= limit ? BIOOPT_OK
                           : FAIL(BIOOPT_ERROR_LIMIT,
                                  "%s: ordering takes at most %zu %s; for a sequencer's reads, use "
                                  "assemble",
                                  origin, limit, what);
}

static bioopt_status accept_reads(order_job *job, const char *origin)
{
    const sequence_list *reads = &job->search.set.reads;
    TRY(read_options(job));
    if (job->config.minimise) {
        return FAIL(BIOOPT_ERROR_OPTION, "option 'minimise' is for a matrix, not for reads");
    }
    if (reads->count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: there are no reads", origin);
    }
    for (size_t i = 0; job->config.closed && i < reads->count; i++) {
        if (sequences_length(reads, i) == 0) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: read %zu is empty, and would break the circle",
                        origin, i + 1);
        }
    }
    job->search.set.closed = job->config.closed;
    job->search.seed = (uint64_t)job->limits.seed;
    TRY(check_amount(origin, reads->count, BIOOPT_ORDER_MAX_READS, "reads"));
    TRY(check_amount(origin, job->search.set.table ? 0 : reads->longest,
                     BIOOPT_ASSEMBLY_MAX_READ_LENGTH, "bases in a read"));
    return check_amount(origin, sequences_bases(reads), BIOOPT_ORDER_MAX_BASES, "bases in all");
}

static bioopt_status new_job(const bioopt_options *options, order_job **job)
{
    TRY(ALLOC(*job, 1));
    const bioopt_status status = options_copy(options, groups, &(*job)->options);
    if (status != BIOOPT_OK) {
        destroy_job(*job);
    }
    return status;
}

static bioopt_status start_job(order_job *job, bioopt_status status, bioopt_run **run)
{
    return run_create(&order_kind, job, status, &job->limits, run);
}

static bioopt_status take_strings(order_job *job, const char *const *reads, size_t count,
                                  const char *genome)
{
    TRY(check_amount("reads", count, BIOOPT_ORDER_MAX_READS, "reads"));
    TRY(assembly_take_strings(&job->search.set.reads, &job->genome, reads, count, genome));
    return accept_reads(job, "reads");
}

bioopt_status bioopt_order_start(const char *const *reads, size_t count, const char *genome,
                                 const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(reads || count == 0);
    order_job *job = NULL;
    TRY(new_job(options, &job));
    return start_job(job, take_strings(job, reads, count, genome), run);
}

static bioopt_status take_env(order_job *job, const bioopt_env *env)
{
    const void *problem = NULL;
    TRY(env_problem(env, &assembly_kind, "assembly", &problem));
    const assembly *instance = problem;
    read_set *set = &job->search.set;
    if (instance->overlaps_given) {
        job->env = env_retain(env);
        set->table = instance->overlaps;
    }
    TRY(sequences_add_strands(&set->reads, &instance->reads, false));
    TRY(sequences_add_strands(&job->genome, &instance->genome, false));
    TRY(accept_reads(job, "reads"));
    TRY(refuse_overlap_rules(job, "an environment has its own rules"));
    set->rules = instance->matching;
    TRY(bioopt_options_set_real(job->options, "mismatches", set->rules.mismatches));
    return bioopt_options_set(job->options, "both_strands",
                              set->rules.both_strands ? "true" : "false");
}

bioopt_status bioopt_order_env_start(const bioopt_env *env, const bioopt_options *options,
                                     bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(env);
    order_job *job = NULL;
    TRY(new_job(options, &job));
    return start_job(job, take_env(job, env), run);
}

static bioopt_status take_scores(order_job *job, const double *scores, size_t count)
{
    TRY(scores_allocate(&job->matrix, count, "scores"));
    memcpy(job->matrix.scores, scores, count * count * sizeof *scores);
    for (size_t i = 0; i < count; i++) {
        job->matrix.scores[i * count + i] = 0;
    }
    return accept_matrix(job, "scores");
}

bioopt_status bioopt_order_scores_start(const double *scores, size_t count,
                                        const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(scores || count == 0);
    order_job *job = NULL;
    TRY(new_job(options, &job));
    return start_job(job, take_scores(job, scores, count), run);
}

static bioopt_status parse_scores(order_job *job, stream *input)
{
    const bool is_tsplib = tsplib_recognise(input);
    stream_limit(input, SCORES_LARGEST_FILE_MB);
    if (is_tsplib) {
        options_suggest(job->options, (option_suggestion){"closed", "true", NULL});
        options_suggest(job->options, (option_suggestion){"minimise", "true", NULL});
    }
    TRY(is_tsplib ? tsplib_read(input, &job->matrix) : scores_read_table(input, &job->matrix));
    return accept_matrix(job, stream_name(input));
}

static bioopt_status start_from_scores(source from, const bioopt_options *options, bioopt_run **run)
{
    order_job *job = NULL;
    stream *input = NULL;
    TRY(new_job(options, &job));
    bioopt_status status = stream_open(from, &input);
    if (status == BIOOPT_OK) {
        status = parse_scores(job, input);
        stream_close(input);
    }
    return start_job(job, status, run);
}

bioopt_status bioopt_order_scores_read_start(const char *path, const bioopt_options *options,
                                             bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(path);
    return start_from_scores(source_file(path), options, run);
}

bioopt_status bioopt_order_scores_parse_start(const void *bytes, size_t size,
                                              const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(bytes || size == 0);
    return start_from_scores(source_memory("scores", bytes, size), options, run);
}

static bioopt_status take_file(order_job *job, const char *path, const char *genome_path)
{
    stream *input = NULL;
    TRY(stream_open(source_file(path), &input));
    if (!tsplib_recognise(input)) {
        TRY(sequences_take(&job->search.set.reads, input, BIOOPT_ORDER_MAX_READS,
                           BIOOPT_ORDER_MAX_BASES));
        TRY(accept_reads(job, path));
        return assembly_read_genome(&job->genome, genome_path);
    }
    const bioopt_status status =
        genome_path ? FAIL(BIOOPT_ERROR_INPUT, "%s: a genome goes with reads, not TSPLIB", path)
                    : parse_scores(job, input);
    stream_close(input);
    return status;
}

bioopt_status bioopt_order_read_start(const char *path, const char *genome_path,
                                      const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(path);
    order_job *job = NULL;
    TRY(new_job(options, &job));
    return start_job(job, take_file(job, path, genome_path), run);
}
