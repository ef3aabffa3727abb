/* A run that folds: its methods share out each round by their promise, and the best fold and the
 * bound pass between them. Rounds start tiny, so that an easy chain is soon done, and grow until
 * the threads have enough to share. */
#include "hp/folding/fold_job.h"

#include "core/parallel.h"
#include "core/random.h"
#include "hp/bound.h"
#include "hp/environment.h"
#include "hp/exact/exact.h"
#include "hp/folding/tails.h"
#include "hp/threading/motifs.h"

#include <bioopt/fold.h>

#include <math.h>
#include <string.h>

enum {
    SHORTEST_ROUND = 20000, /* ticks */
    LONGEST_ROUND = 3000000,
    ROUND_GROWTH = 8, /* a round is this part of all before it */
    ESCORT_SHARE = 32,
    LEAST_TO_SEARCH = 4 /* by any method but the exact */
};

#define AT(field) offsetof(fold_config, field)

static const option_spec fold_specs[] = {
    {"method", OPTION_CHOICE, AT(method), "auto", "exchange|growth|threading|exact|auto",
     .help = "Replica exchange, chain growth, threading through compact cores, branch and bound, "
             "or all of them side by side."},
    {"effort", OPTION_INT, AT(effort), "7e8", "1..",
     .help = "Stop after this much work; a hundred million takes about a second on one core."},
    {"rounds", OPTION_INT, AT(rounds), NULL, "1..", .help = "Stop after this many rounds."},
    {"count", OPTION_FLAG, AT(count), "false",
     .help = "Count the optimal folds, rotations and mirror images as one."},
    {"list", OPTION_INT, AT(list), NULL, "1..1e7",
     .help = "Count the optimal folds, and give up to this many of them."},
};
static const option_group fold_options = {fold_specs, LENGTH(fold_specs)};
static const option_group *const groups[] = {&fold_options, &search_options, &thread_options, NULL};

static const fold_method *const methods[METHODS] = {
    [METHOD_EXCHANGE] = &exchange_method,
    [METHOD_GROWTH] = &growth_method,
    [METHOD_THREADING] = &threading_method,
    [METHOD_EXACT] = &exact_method,
};

const char *method_name(method_id method)
{
    return (const char *[]){"exchange", "growth", "threading", "exact", "auto"}[method];
}

bioopt_status bioopt_fold_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

bioopt_status fold_options_copy(const bioopt_options *given, bioopt_options **options)
{
    return options_copy(given, groups, options);
}

static void destroy_job(void *context)
{
    fold_job *job = context;
    for (size_t m = 0; m < METHODS; m++) {
        if (job->solvers[m]) {
            methods[m]->destroy(job->solvers[m]);
        }
    }
    memory_free(job->tasks);
    memory_free(job->finds);
    memory_free(job->spaces);
    memory_free(job->best);
    bioopt_options_destroy(job->options);
    bioopt_env_destroy(job->env);
    memory_free(job);
}

static bool is_proven(const fold_job *job)
{
    return job->known.best.energy <= job->known.bound;
}

/* These may end with no fold at all, so the others go with them, for a small share. */
static bool needs_escort(method_id m)
{
    return m == METHOD_EXACT || m == METHOD_THREADING;
}

static double promise_of(const fold_job *job, method_id m)
{
    if (!job->solvers[m] || (m != METHOD_EXACT && is_proven(job))) {
        return 0;
    }
    if (m == job->config.method) {
        return 1;
    }
    const double promise = methods[m]->promise(job->solvers[m], &job->known);
    return needs_escort(job->config.method) ? promise / ESCORT_SHARE : promise;
}

static void plan_round(fold_job *job)
{
    const uint64_t ticks = MIN(MAX(job->ticks / ROUND_GROWTH, SHORTEST_ROUND), LONGEST_ROUND);
    double promises[METHODS] = {0};
    double total = 0;
    for (size_t m = 0; m < METHODS; m++) {
        promises[m] = promise_of(job, (method_id)m);
        total += promises[m];
    }
    job->task_count = 0;
    for (method_id m = 0; m < (method_id)METHODS; m++) {
        for (size_t task = 0; promises[m] > 0 && task < methods[m]->tasks; task++) {
            const double share = promises[m] / total / (double)methods[m]->tasks;
            fold *found = &job->finds[job->task_count];
            found->energy = job->known.best.energy;
            job->tasks[job->task_count++] = (fold_task){
                m, {&job->known, task, 0, 1 + (uint64_t)(share * (double)ticks), found}};
        }
    }
    job->ticks += ticks;
}

static bioopt_status do_task(void *context, size_t index, size_t worker)
{
    fold_job *job = context;
    fold_task *task = &job->tasks[index];
    task->shift.worker = worker;
    methods[task->method]->work(job->solvers[task->method], &task->shift);
    return BIOOPT_OK;
}

/* A solver's wrapped grid may show a contact that is not there, so its word is not taken. */
static bioopt_status take_find(fold_job *job, size_t index)
{
    fold *best = &job->known.best;
    fold *found = &job->finds[index];
    bool is_better = false;
    TRY(chain_energy(&job->part, found->directions, &found->energy));
    if (found->energy < best->energy) {
        TRY(tails_restore(job->chain, &job->part, found->directions, job->best, &is_better));
    }
    if (is_better) {
        best->energy = found->energy;
        memcpy(best->directions, found->directions, job->part.length - 1);
        job->finder = job->tasks[index].method;
    }
    return BIOOPT_OK;
}

static bioopt_status search_round(fold_job *job)
{
    plan_round(job);
    TRY(parallel_for(job->order.threads, job->task_count, do_task, job));
    for (size_t i = 0; i < job->task_count; i++) {
        if (job->finds[i].energy < job->known.best.energy) {
            TRY(take_find(job, i));
        }
    }
    for (size_t m = 0; m < METHODS; m++) {
        if (job->solvers[m] && methods[m]->confer) {
            TRY(methods[m]->confer(job->solvers[m], &job->known));
        }
    }
    return BIOOPT_OK;
}

static bool is_solved(const fold_job *job)
{
    return is_proven(job) &&
           (!job->order.counting || exact_census(job->solvers[METHOD_EXACT]).count > 0);
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    (void)run;
    fold_job *job = context;
    if (!is_solved(job)) {
        TRY(search_round(job));
    }
    report->stage = "folding";
    report->best = job->known.best.energy / (double)job->chain->contacts->scale;
    report->complete = is_solved(job);
    report->work[WORK_TICKS] = job->ticks;
    report->work[WORK_ROUNDS]++;
    return BIOOPT_OK;
}

static const run_kind fold_kind = {.name = "fold", .round = do_round, .destroy = destroy_job};

bioopt_status fold_job_of(const bioopt_run *run, const fold_job **job)
{
    const void *context = NULL;
    TRY(run_answer(run, &fold_kind, &context));
    *job = context;
    return BIOOPT_OK;
}

static bioopt_status read_options(fold_job *job, const bioopt_options *options)
{
    static const char *const counters[RUN_COUNTERS] = {
        [WORK_TICKS] = "effort", [WORK_ROUNDS] = "rounds"};
    TRY(options_copy(options, groups, &job->options));
    TRY(options_read(job->options, &fold_options, &job->config));
    TRY(run_read_limits(job->options, counters, &job->limits));
    job->limits.minimise = true;
    job->order = (fold_order){&job->part, (uint64_t)job->limits.seed,
                              .counting = job->config.count || job->config.list > 0,
                              .listed = (size_t)job->config.list};
    /* A count is of the whole chain, and goes on past any target. */
    job->part = job->order.counting ? *job->chain : tails_cut(job->chain);
    job->limits.target = job->order.counting ? NAN : job->limits.target;
    return parallel_threads(job->options, &job->order.threads);
}

static bool takes_part(const fold_job *job, method_id m)
{
    if (job->part.length < LEAST_TO_SEARCH) {
        return m == METHOD_EXACT;
    }
    const method_id chosen = job->config.method;
    return (chosen == m || chosen == METHOD_AUTO || (needs_escort(chosen) && m != METHOD_EXACT)) &&
           (!methods[m]->suits || methods[m]->suits(&job->part));
}

static bioopt_status check_counting(const fold_job *job)
{
    const method_id chosen = job->config.method;
    if (job->order.counting && chosen != METHOD_AUTO && chosen != METHOD_EXACT) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "method '%s' cannot count or list folds; use 'exact' or 'auto'",
                    method_name(chosen));
    }
    if (job->order.counting && job->chain->length > EXACT_MAX_LENGTH) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "cannot count or list the folds of a chain of %zu residues; the most is %d",
                    job->chain->length, EXACT_MAX_LENGTH);
    }
    return BIOOPT_OK;
}

/* Past its own limit, exact search still has its escort and the bound. A chain whose bound is 0
 * needs no method at all. */
static bioopt_status check_method(const fold_job *job, int32_t bound)
{
    if (job->config.method == METHOD_THREADING && bound < 0 &&
        !threading_method.suits(&job->part)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "method threading is for plain HP on the square or cubic lattice, with up to "
                    "%d residues and about %d H; auto takes any chain",
                    MOST_THREADED, 2 * LAYER_SITES);
    }
    return BIOOPT_OK;
}

static bioopt_status accept_order(fold_job *job, const bioopt_options *options, int32_t bound)
{
    TRY(read_options(job, options));
    TRY(check_method(job, bound));
    return check_counting(job);
}

bioopt_status fold_check_chain(const lattice_chain *chain, const bioopt_options *options)
{
    fold_job trial = {.chain = chain};
    const bioopt_status status = accept_order(&trial, options, chain_bound(chain));
    bioopt_options_destroy(trial.options);
    return status;
}

static bioopt_status make_solvers(fold_job *job)
{
    size_t tasks = 0;
    for (method_id m = 0; m < (method_id)METHODS; m++) {
        if (takes_part(job, m)) {
            fold_order order = job->order;
            order.seed = rng_split(order.seed, m);
            TRY(methods[m]->create(&order, &job->solvers[m]));
            tasks += methods[m]->tasks;
        }
    }
    TRY(ALLOC(job->best, job->chain->length));
    TRY(ALLOC(job->tasks, tasks));
    TRY(ALLOC(job->finds, tasks));
    TRY(ALLOC(job->spaces, (tasks + 1) * job->chain->length));
    for (size_t i = 0; i < tasks; i++) {
        job->finds[i].directions = job->spaces + (i + 1) * job->chain->length;
    }
    return BIOOPT_OK;
}

static bioopt_status build_job(fold_job *job, const bioopt_env *env, const bioopt_options *options)
{
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    job->env = env_retain(env);
    job->chain = &((const hp_problem *)problem)->chain;
    const int32_t bound = chain_bound(job->chain);
    TRY(accept_order(job, options, bound));
    TRY(make_solvers(job));
    job->finder = METHOD_AUTO;
    job->known = (standing){{0, job->spaces}, bound};
    return BIOOPT_OK;
}

bioopt_status bioopt_fold_start(const bioopt_env *env, const bioopt_options *options,
                                bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(env);
    fold_job *job = NULL;
    TRY(ALLOC(job, 1));
    const bioopt_status status = build_job(job, env, options);
    return run_create(&fold_kind, job, status, &job->limits, run);
}
