/* A run that folds a list of chains. Each of its lanes holds the run of one chain, and takes the
 * next chain when that stops. A few chains go through one lane, which has all the threads; many go
 * through a lane for each thread, as a short chain is done before threads could share it. A chain's
 * result is the same either way. */
#include "core/parallel.h"
#include "hp/folding/chain_list.h"
#include "hp/folding/folding.h"
#include "io/json.h"

#include <math.h>

enum { CHAINS_PER_LANE = 4 }; /* at least, so that the last chains leave few threads idle */

static const double round_seconds = 0.1;

typedef struct {
    bioopt_run *run; /* NULL between chains */
    size_t chain;
} lane;

typedef struct {
    bioopt_chains *chains;
    bioopt_options *options;
    bioopt_options *lane_options;
    fold_record *records; /* as each chain stood when it was last worked on */
    lane *lanes;
    size_t lane_count;
    atomic_size_t taken;
    atomic_size_t done;
    double round_end;
} many_job;

static void destroy_job(void *context)
{
    many_job *job = context;
    for (size_t i = 0; job->lanes && i < job->lane_count; i++) {
        bioopt_run_destroy(job->lanes[i].run);
    }
    for (size_t i = 0; job->records && i < job->chains->count; i++) {
        fold_record_clear(&job->records[i]);
    }
    memory_free(job->lanes);
    memory_free(job->records);
    bioopt_options_destroy(job->lane_options);
    bioopt_options_destroy(job->options);
    bioopt_chains_destroy(job->chains);
    memory_free(job);
}

/* The lane stays empty if no chain is left. */
static bioopt_status take_chain(many_job *job, lane *own)
{
    own->chain = atomic_fetch_add(&job->taken, 1);
    if (own->chain >= job->chains->count) {
        return BIOOPT_OK;
    }
    bioopt_env *env = NULL;
    TRY(chain_list_env(job->chains, own->chain, &env));
    const bioopt_status status = bioopt_fold_start(env, job->lane_options, &own->run);
    bioopt_env_destroy(env);
    return status;
}

static bioopt_status advance_lane(many_job *job, lane *own)
{
    fold_record *record = &job->records[own->chain];
    TRY(bioopt_run_advance(own->run, fmax(job->round_end - run_clock(), 0), NULL));
    TRY(fold_record_take(record, own->run));
    if (record->stop != BIOOPT_STOP_NONE) {
        bioopt_run_destroy(own->run);
        own->run = NULL;
        job->done++;
    }
    return BIOOPT_OK;
}

static bioopt_status work_lane(void *context, size_t index, size_t worker)
{
    (void)worker;
    many_job *job = context;
    lane *own = &job->lanes[index];
    do {
        TRY(own->run ? BIOOPT_OK : take_chain(job, own));
        if (!own->run) {
            break;
        }
        TRY(advance_lane(job, own));
    } while (run_clock() < job->round_end);
    return BIOOPT_OK;
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    (void)run;
    many_job *job = context;
    job->round_end = run_clock() + round_seconds;
    TRY(parallel_for(job->lane_count, job->lane_count, work_lane, job));
    double done = (double)job->done;
    for (const lane *each = job->lanes; each < job->lanes + job->lane_count; each++) {
        double fraction = 0;
        TRY(each->run ? bioopt_run_state(each->run, NULL, NULL, &fraction, NULL, NULL) : BIOOPT_OK);
        done += fmax(fraction, 0);
    }
    report->stage = "folding";
    report->fraction = done / (double)job->chains->count;
    report->complete = job->done == job->chains->count;
    return BIOOPT_OK;
}

static const run_kind many_kind = {
    .name = "fold many chains", .round = do_round, .destroy = destroy_job};

/* A refusal halfway would lose the chains before it. */
static bioopt_status check_chains(const bioopt_chains *chains, const bioopt_options *options)
{
    for (size_t i = 0; i < chains->count; i++) {
        const bioopt_status status = fold_check_chain(&chains->entries[i].chain, options);
        if (status != BIOOPT_OK) {
            return FAIL(status, "chain %zu, '%.100s': %s", i + 1, names_at(&chains->names, i),
                        bioopt_last_error());
        }
    }
    return BIOOPT_OK;
}

static bioopt_status build_job(many_job *job, const bioopt_options *options)
{
    size_t threads = 1;
    TRY(fold_options_copy(options, &job->options));
    TRY(parallel_threads(job->options, &threads));
    job->lane_count = job->chains->count >= CHAINS_PER_LANE * threads ? threads : 1;
    TRY(options_clone(job->options, &job->lane_options));
    TRY(bioopt_options_set_int(job->lane_options, "threads", (int64_t)(threads / job->lane_count)));
    TRY(check_chains(job->chains, job->lane_options));
    TRY(ALLOC(job->records, job->chains->count));
    return ALLOC(job->lanes, job->lane_count);
}

bioopt_status bioopt_fold_many_start(const bioopt_chains *chains, const bioopt_options *options,
                                     bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(chains);
    many_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->chains = chain_list_retain(chains);
    return run_create(&many_kind, job, build_job(job, options), NULL, run);
}

static bioopt_status many_job_of(const bioopt_run *run, const many_job **job, bioopt_stop *stop)
{
    const void *context = NULL;
    TRY(run_job(run, &many_kind, &context));
    *job = context;
    return bioopt_run_state(run, stop, NULL, NULL, NULL, NULL);
}

/* Chains are taken in order, so those with a result come first. */
static size_t chains_begun(const many_job *job)
{
    return MIN(job->taken, job->chains->count);
}

/* A chain that is still in a lane stops for whatever reason the whole run does. */
static chain_findings findings_of(const many_job *job, size_t index, bioopt_stop stop)
{
    const bioopt_chains *chains = job->chains;
    chain_findings found = {&chains->entries[index].chain, names_at(&chains->names, index), NAN,
                            job->records[index]};
    found.record.stop = found.record.stop == BIOOPT_STOP_NONE ? stop : found.record.stop;
    return found;
}

bioopt_status bioopt_fold_many_result(const bioopt_run *run, size_t index, bioopt_folding **folding)
{
    REQUIRE_OUT(folding);
    const many_job *job = NULL;
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(many_job_of(run, &job, &stop));
    REQUIRE(index < job->chains->count);
    if (index >= chains_begun(job)) {
        return BIOOPT_OK;
    }
    const chain_findings found = findings_of(job, index, stop);
    bioopt_env *env = NULL;
    TRY(chain_list_env(job->chains, index, &env));
    const bioopt_status status =
        folding_create(env, job->options, &found.record, found.name, folding);
    bioopt_env_destroy(env);
    return status;
}

static bioopt_status print_results(const many_job *job, bioopt_stop stop, bioopt_format format,
                                   bioopt_buffer *text)
{
    const size_t begun = chains_begun(job);
    chain_findings *found = NULL;
    TRY(ALLOC(found, begun));
    for (size_t i = 0; i < begun; i++) {
        found[i] = findings_of(job, i, stop);
    }
    const bioopt_status status = findings_print(found, begun, format, text);
    memory_free(found);
    if (format == BIOOPT_FORMAT_TEXT && begun < job->chains->count) {
        buffer_printf(text, "\nNot begun: %zu of the %zu chains.\n", job->chains->count - begun,
                      job->chains->count);
    }
    return status;
}

/* A script that reads the result of one sequence can read that of a file with one chain. */
static bioopt_status print_json(const many_job *job, bioopt_stop stop, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    if (job->chains->count == 1 && chains_begun(job) == 1) {
        const chain_findings only = findings_of(job, 0, stop);
        findings_put(&json, &only);
    } else {
        json_put_text(&json, "stop_reason", bioopt_stop_name(stop));
    }
    json_put_count(&json, "chains", job->chains->count);
    json_open_array(&json, "results");
    for (size_t i = 0; i < chains_begun(job); i++) {
        const chain_findings found = findings_of(job, i, stop);
        json_open_object(&json, NULL);
        findings_put(&json, &found);
        json_close(&json);
    }
    json_close(&json);
    fold_settings_put(&json, job->options, job->chains->options);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_fold_many_report(const bioopt_run *run, bioopt_format format,
                                      bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    const many_job *job = NULL;
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(many_job_of(run, &job, &stop));
    bioopt_buffer draft = {0};
    const bioopt_status status = format == BIOOPT_FORMAT_JSON
                                     ? print_json(job, stop, &draft)
                                     : print_results(job, stop, format, &draft);
    return buffer_hand_over(&draft, status, text);
}
