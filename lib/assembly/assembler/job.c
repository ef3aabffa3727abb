/* A run that assembles. Each round does one step of one stage, and says which stage comes next. */
#include "assembly/assembler/census.h"
#include "assembly/assembler/cleaning.h"
#include "assembly/assembler/drafts.h"
#include "assembly/assembler/intake.h"
#include "assembly/assembler/read_through.h"
#include "assembly/assembler/rescue.h"
#include "assembly/assembler/seams.h"
#include "core/parallel.h"
#include "core/run.h"
#include "kmer/counting/count.h"

#include <math.h>

enum { MOST_RESCUES = 3 };

typedef enum { READING, COUNTING, CLEANING, RESCUING, JOINING, POLISHING, FINISHED } assembly_stage;

typedef struct {
    int64_t min_length;
} assemble_config;

static const option_spec assemble_specs[] = {
    {"min_length", OPTION_INT, offsetof(assemble_config, min_length), "200", "1..",
     .help = "Leave out shorter contigs, unless they lie between others in the graph."},
};
static const option_group assemble_options = {assemble_specs, LENGTH(assemble_specs)};
static const option_group *const groups[] = {&assemble_options, &trim_options, &reference_options,
                                             &thread_options, NULL};

typedef struct {
    word_census census;
    assemble_config config;
    assembly_stage stage;
    run_report *report; /* during a round */
    read_intake intake;
    read_store store;
    read_pass reads;
    unitig_graph graph;
    size_t cleanings; /* since the words last grew */
    size_t rescues;
    sightings seen;
    bridge_plan bridges;
    draft_list drafts;
    bioopt_contigs *contigs;
} assemble_job;

/* The graph copes with errors, so only very poor bases are cut. */
static void suggest_trimming(bioopt_options *options)
{
    options_suggest(options, (option_suggestion){"trim", .value = "true"});
    options_suggest(options, (option_suggestion){"trim_quality", .value = "10"});
}

bioopt_status bioopt_assemble_options_create(bioopt_options **options)
{
    TRY(options_create(groups, options));
    suggest_trimming(*options);
    return BIOOPT_OK;
}

static void destroy_job(void *context)
{
    assemble_job *job = context;
    intake_clear(&job->intake);
    read_store_clear(&job->store);
    census_clear(&job->census);
    graph_clear(&job->graph);
    sightings_clear(&job->seen);
    bridges_clear(&job->bridges);
    drafts_clear(&job->drafts);
    bioopt_contigs_destroy(job->contigs);
    memory_free(job);
}

static bioopt_status read_some(assemble_job *job)
{
    bool finished = false;
    TRY(intake_read(&job->intake, &job->store, &job->report->fraction, &finished));
    if (!finished) {
        return BIOOPT_OK;
    }
    job->graph.read_length = MAX(job->store.bases / MAX(job->store.count, 1), 3 * WORD);
    if (job->intake.rules.enabled) {
        cut_read_through(&job->store, job->reads.run);
    }
    intake_clear(&job->intake);
    job->stage = COUNTING;
    return BIOOPT_OK;
}

static bioopt_status count_some(assemble_job *job)
{
    TRY(census_count(&job->census, job->reads, &job->report->fraction));
    if (job->report->fraction < 1) {
        return BIOOPT_OK;
    }
    TRY(census_deliver(&job->census, &job->graph.words));
    census_clear(&job->census);
    memory_give_back();
    job->stage = CLEANING;
    return graph_build(&job->graph);
}

static bioopt_status clean_some(assemble_job *job)
{
    bool finished = false;
    TRY(graph_clean(&job->graph, job->cleanings++, &finished));
    if (finished && job->rescues == 0 && job->graph.words.count > BIOOPT_ASSEMBLE_MAX_GENOME) {
        return refuse_large_genome();
    }
    if (finished) {
        job->stage = job->rescues < MOST_RESCUES ? RESCUING : JOINING;
    }
    return BIOOPT_OK;
}

static bioopt_status rescue_once(assemble_job *job)
{
    bool added = false;
    TRY(graph_rescue(&job->graph, job->reads, &added));
    job->rescues++;
    job->cleanings = 0;
    job->stage = added ? CLEANING : JOINING;
    return BIOOPT_OK;
}

static bioopt_status join(assemble_job *job)
{
    TRY(sightings_collect(&job->seen, &job->graph, job->reads));
    TRY(bridges_find(&job->bridges, &job->graph, &job->seen));
    TRY(drafts_spell(&job->drafts, &job->graph, &job->bridges));
    TRY(drafts_cut_seams(&job->drafts, &job->graph, &job->seen, job->reads));
    drafts_sort(&job->drafts);
    job->stage = POLISHING;
    return BIOOPT_OK;
}

static bioopt_status polish(assemble_job *job)
{
    bioopt_contigs *contigs = job->contigs;
    TRY(drafts_sift(&job->drafts, (size_t)job->config.min_length));
    TRY(drafts_polish(&job->drafts, job->reads, &contigs->explained_reads));
    contigs->reads = job->store.count;
    contigs->bases = job->store.bases;
    contigs->paired_reads = job->store.paired;
    contigs->fragment_length = job->seen.fragment > 0 ? (double)job->seen.fragment : NAN;
    job->stage = FINISHED;
    return drafts_deliver(&job->drafts, &job->graph, contigs);
}

static const struct {
    const char *name;
    bioopt_status (*step)(assemble_job *job);
} stages[FINISHED] = {
    [READING] = {"reading", read_some},     [COUNTING] = {"counting", count_some},
    [CLEANING] = {"cleaning", clean_some},  [RESCUING] = {"cleaning", rescue_once},
    [JOINING] = {"crossing repeats", join}, [POLISHING] = {"polishing", polish},
};

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    assemble_job *job = context;
    job->reads.run = run;
    job->report = report;
    report->stage = stages[job->stage].name;
    report->fraction = NAN;
    TRY(stages[job->stage].step(job));
    /* A cancelled pass over the reads has missed some. */
    report->complete = job->stage == FINISHED && !run_cancelled(run);
    return BIOOPT_OK;
}

static const run_kind assemble_kind = {
    .name = "assemble", .round = do_round, .destroy = destroy_job};

static bioopt_status build_job(assemble_job *job, const bioopt_sheet *reads,
                               const bioopt_options *given)
{
    TRY(ALLOC(job->contigs, 1));
    TRY(options_copy(given, groups, &job->contigs->options));
    bioopt_options *options = job->contigs->options;
    suggest_trimming(options);
    TRY(options_read(options, &assemble_options, &job->config));
    job->reads.store = &job->store;
    TRY(parallel_threads(options, &job->reads.threads));
    return intake_init(&job->intake, reads, options);
}

bioopt_status bioopt_assemble_start(const bioopt_sheet *reads, const bioopt_options *options,
                                    bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(reads);
    assemble_job *job = NULL;
    TRY(ALLOC_ALIGNED(job, 1));
    return run_create(&assemble_kind, job, build_job(job, reads, options), NULL, run);
}

bioopt_status bioopt_assemble_result(const bioopt_run *run, bioopt_contigs **contigs)
{
    REQUIRE_OUT(contigs);
    const void *job = NULL;
    TRY(run_answer(run, &assemble_kind, &job));
    *contigs = contigs_retain(((const assemble_job *)job)->contigs);
    return BIOOPT_OK;
}
