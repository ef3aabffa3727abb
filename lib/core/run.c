#include "core/run.h"

#include "core/memory.h"
#include "core/names.h"
#include "core/parallel.h"
#include "core/text.h"

#include <math.h>
#include <time.h>

enum { NOTE_SIZE = 1024 };

static const double progress_interval = 0.1;

/* Checkpoints are at least this many seconds apart, and take at most this share of the time. */
static const double checkpoint_interval = 1;
static const double checkpoint_share = 0.01;

struct bioopt_run {
    const run_kind *kind;
    void *job;
    run_limits limits;
    run_report report;
    bioopt_stop stop;
    bool failed;
    atomic_bool cancelled;
    const bioopt_run *parent;
    double seconds;        /* spent in rounds */
    double search_seconds; /* of which since there was an answer */
    bioopt_progress_fn progress;
    void *progress_user;
    double progress_due; /* in `seconds` */
    double checkpoint_due;
    name_list notes;
};

static const option_spec search_specs[] = {
    {"seed", OPTION_INT, offsetof(run_limits, seed), "1", "0..",
     .help = "Seed of all random choices. The same seed gives the same result."},
    {"time_limit", OPTION_REAL, offsetof(run_limits, time_limit), NULL, "0..",
     .help = "Stop searching after this many seconds, in place of the default budget."},
    {"target", OPTION_REAL, offsetof(run_limits, target), NULL, NULL,
     .help = "Stop as soon as the best objective is this good."},
};
const option_group search_options = {search_specs, LENGTH(search_specs)};

double run_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bioopt_status run_read_limits(const bioopt_options *options,
                              const char *const counters[RUN_COUNTERS], run_limits *limits)
{
    TRY(options_read(options, &search_options, limits));
    limits->counters = counters;
    bool any_given = options_given(options, "time_limit");
    for (size_t i = 0; i < RUN_COUNTERS; i++) {
        any_given |= options_given(options, counters[i]);
    }
    for (size_t i = 0; i < RUN_COUNTERS; i++) {
        const char *text = NULL;
        int64_t budget = 0;
        TRY(bioopt_options_get(options, counters[i], &text));
        if (text && (!any_given || options_given(options, counters[i]))) {
            text_to_int(text, &budget);
        }
        limits->work[i] = (uint64_t)budget;
    }
    return BIOOPT_OK;
}

bioopt_status run_create(const run_kind *kind, void *job, bioopt_status status,
                         const run_limits *limits, bioopt_run **run)
{
    if (status == BIOOPT_OK) {
        status = ALLOC(*run, 1);
    }
    if (status != BIOOPT_OK) {
        kind->destroy(job);
        return status;
    }
    (*run)->kind = kind;
    (*run)->job = job;
    (*run)->limits = limits ? *limits : (run_limits){.time_limit = NAN, .target = NAN};
    (*run)->checkpoint_due = checkpoint_interval;
    (*run)->report = (run_report){.stage = "starting", .fraction = NAN, .best = NAN};
    return BIOOPT_OK;
}

static bioopt_status refuse_failed(const bioopt_run *run)
{
    return run->failed ? FAIL(BIOOPT_ERROR_STATE, "this run has failed") : BIOOPT_OK;
}

bioopt_status run_job(const bioopt_run *run, const run_kind *kind, const void **job)
{
    if (!run || run->kind != kind) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "this is not a run that was started to %s", kind->name);
    }
    *job = run->job;
    return refuse_failed(run);
}

bioopt_status run_answer(const bioopt_run *run, const run_kind *kind, const void **job)
{
    TRY(run_job(run, kind, job));
    if (!run->report.complete && isnan(run->report.best)) {
        return FAIL(BIOOPT_ERROR_STATE, "there is no result: the run %s while %s",
                    run->stop == BIOOPT_STOP_CANCELLED ? "was cancelled" : "paused",
                    run->report.stage);
    }
    return BIOOPT_OK;
}

bool run_cancelled(const bioopt_run *run)
{
    while (run->parent) {
        run = run->parent;
    }
    return atomic_load_explicit(&run->cancelled, memory_order_relaxed);
}

bioopt_status run_note(const bioopt_run *run, const char *format, ...)
{
    char text[NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    text_blank_controls(text);
    while (run->parent) {
        run = run->parent;
    }
    /* Jobs see their run as constant so that they cannot drive it; notes are theirs to add. */
    return names_add(&((bioopt_run *)run)->notes, text, NULL);
}

/* The share that is spent of whichever work budget is nearest its end; NaN without one. */
static double work_spent(const bioopt_run *run)
{
    double spent = NAN;
    for (size_t i = 0; i < RUN_COUNTERS; i++) {
        if (run->limits.work[i] > 0) {
            spent = fmax(spent, (double)run->report.work[i] / (double)run->limits.work[i]);
        }
    }
    return spent;
}

static double fraction_done(const bioopt_run *run)
{
    if (run->stop != BIOOPT_STOP_NONE && run->stop != BIOOPT_STOP_CANCELLED) {
        return 1;
    }
    if (!isnan(run->report.fraction) || isnan(run->report.best)) {
        return run->report.fraction;
    }
    const double spent = fmax(work_spent(run), run->search_seconds / run->limits.time_limit);
    return spent > 1 ? 1 : spent;
}

/* Comparisons with NaN are false, so a limit that is not set never stops a run. */
static bool target_met(const run_limits *limits, double best)
{
    return limits->minimise ? best <= limits->target : best >= limits->target;
}

bool run_budget_spent(const run_limits *limits, const run_report *report)
{
    bool spent = false;
    for (size_t i = 0; i < RUN_COUNTERS; i++) {
        spent |= limits->work[i] > 0 && report->work[i] >= limits->work[i];
    }
    return spent && !isnan(report->best);
}

bool run_limit_reached(const bioopt_run *run, const run_report *report)
{
    return run_budget_spent(&run->limits, report) || target_met(&run->limits, report->best);
}

static bioopt_stop reason_in_work(const run_limits *limits, const run_report *report)
{
    if (target_met(limits, report->best)) {
        return BIOOPT_STOP_TARGET;
    }
    if (report->complete) {
        return report->converged ? BIOOPT_STOP_CONVERGED : BIOOPT_STOP_COMPLETE;
    }
    if (report->diverged) {
        return BIOOPT_STOP_DIVERGED;
    }
    if (report->table_full) {
        return BIOOPT_STOP_TABLE_FULL;
    }
    return run_budget_spent(limits, report) ? BIOOPT_STOP_BUDGET : BIOOPT_STOP_NONE;
}

static bioopt_stop reason_to_stop(const bioopt_run *run)
{
    const bioopt_stop reason = reason_in_work(&run->limits, &run->report);
    if (reason != BIOOPT_STOP_NONE && !run->report.checking) {
        return reason;
    }
    if (run->report.out_of_time ||
        (!isnan(run->report.best) && run->search_seconds >= run->limits.time_limit)) {
        return BIOOPT_STOP_TIME_LIMIT;
    }
    return run_cancelled(run) ? BIOOPT_STOP_CANCELLED : BIOOPT_STOP_NONE;
}

bioopt_status bioopt_run_checkpoint(bioopt_run *run)
{
    REQUIRE(run);
    if (!run->kind->save) {
        return BIOOPT_OK;
    }
    TRY(refuse_failed(run));
    const double start = run_clock();
    const bioopt_status status = run->kind->save(run->job, run);
    const double took = run_clock() - start;
    run->checkpoint_due = run->seconds + fmax(checkpoint_interval, took / checkpoint_share);
    run->failed = status != BIOOPT_OK;
    return status;
}

static void tell_progress(bioopt_run *run, bool new_stage)
{
    if (!run->progress ||
        (!new_stage && run->stop == BIOOPT_STOP_NONE && run->seconds < run->progress_due)) {
        return;
    }
    run->progress_due = run->seconds + progress_interval;
    if (run->progress(run->report.stage, fraction_done(run), run->report.best,
                      run->progress_user) != 0) {
        bioopt_run_cancel(run);
    }
}

static bioopt_status do_round(bioopt_run *run)
{
    const run_report before = run->report;
    const double start = run_clock();
    if (!run_cancelled(run)) {
        const bioopt_status status = run->kind->round(run->job, run, &run->report);
        run->failed = status != BIOOPT_OK && status != BIOOPT_ERROR_CALLBACK;
        TRY(status);
    }
    const double elapsed = run_clock() - start;
    run->seconds += elapsed;
    run->search_seconds += isnan(run->report.best) ? 0 : elapsed;
    run->stop = reason_to_stop(run);
    if (run->stop != BIOOPT_STOP_NONE || run->seconds >= run->checkpoint_due) {
        TRY(bioopt_run_checkpoint(run));
    }
    tell_progress(run, run->report.stage != before.stage);
    return BIOOPT_OK;
}

bioopt_status run_delegate(const bioopt_run *run, bioopt_run *part, run_report *report,
                           bool *complete)
{
    part->parent = run;
    TRY(do_round(part));
    report->stage = part->report.stage;
    report->fraction = part->report.fraction;
    *complete = part->report.complete;
    return BIOOPT_OK;
}

bioopt_status bioopt_run_advance(bioopt_run *run, double seconds, bioopt_stop *stop)
{
    REQUIRE(run && seconds >= 0);
    TRY(refuse_failed(run));
    const double end = run->seconds + seconds;
    parallel_crew crew;
    parallel_crew_open(&crew);
    bioopt_status status = BIOOPT_OK;
    for (bool more = true; more && run->stop == BIOOPT_STOP_NONE;) {
        status = do_round(run);
        more = status == BIOOPT_OK && run->seconds < end;
    }
    parallel_crew_close(&crew);
    GIVE(stop, run->stop);
    return status;
}

bioopt_status bioopt_run_finish(bioopt_run *run)
{
    REQUIRE(run);
    return bioopt_run_advance(run, INFINITY, NULL);
}

bioopt_status bioopt_run_extend(bioopt_run *run, const char *budget, double amount)
{
    REQUIRE(run && run->limits.counters && budget && amount > 0 && amount < 0x1p62);
    TRY(refuse_failed(run));
    run_limits limits = run->limits;
    bool known = text_same_name(budget, "time_limit");
    limits.time_limit = known ? run->search_seconds + amount : NAN;
    for (size_t i = 0; i < RUN_COUNTERS; i++) {
        const bool named = text_same_name(budget, limits.counters[i]);
        limits.work[i] = named ? run->report.work[i] + (uint64_t)ceil(amount) : 0;
        known |= named;
    }
    if (!known) {
        return FAIL(BIOOPT_ERROR_OPTION, "there is no budget %s; there are %s, %s and time_limit",
                    budget, limits.counters[0], limits.counters[1]);
    }
    limits.target = target_met(&limits, run->report.best) ? NAN : limits.target;
    run->limits = limits;
    atomic_store(&run->cancelled, false);
    run->stop = reason_to_stop(run);
    return BIOOPT_OK;
}

void bioopt_run_cancel(bioopt_run *run)
{
    if (run) {
        atomic_store(&run->cancelled, true);
    }
}

bioopt_status bioopt_run_set_progress(bioopt_run *run, bioopt_progress_fn progress, void *user)
{
    REQUIRE(run);
    run->progress = progress;
    run->progress_user = user;
    return BIOOPT_OK;
}

bioopt_status bioopt_run_state(const bioopt_run *run, bioopt_stop *stop, const char **stage,
                               double *fraction, double *best, double *seconds)
{
    REQUIRE(run);
    GIVE(stop, run->stop);
    GIVE(stage, run->report.stage);
    GIVE(fraction, fraction_done(run));
    GIVE(best, run->report.best);
    GIVE(seconds, run->seconds);
    return BIOOPT_OK;
}

bioopt_status bioopt_run_resumed(const bioopt_run *run, int32_t *resumed)
{
    REQUIRE(run && resumed);
    *resumed = run->report.resumed;
    return BIOOPT_OK;
}

bioopt_status bioopt_run_note(const bioopt_run *run, size_t index, const char **text)
{
    REQUIRE(run && text);
    *text = index < run->notes.count ? names_at(&run->notes, index) : NULL;
    return BIOOPT_OK;
}

void bioopt_run_destroy(bioopt_run *run)
{
    if (run) {
        run->kind->destroy(run->job);
        names_clear(&run->notes);
        memory_free(run);
    }
}

const char *bioopt_stop_name(bioopt_stop stop)
{
    static const char *const names[] = {"none",       "complete",  "budget",
                                        "time_limit", "target",    "cancelled",
                                        "table_full", "converged", "diverged"};
    return stop >= 0 && (size_t)stop < LENGTH(names) ? names[stop] : "unknown";
}
