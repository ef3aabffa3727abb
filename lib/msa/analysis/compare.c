/* The run that compares players. In a round the threads hold a batch of trials, and their results
 * are then added up in the puzzles' order, so that no sum depends on the threads. */
#include "msa/analysis/compare.h"

#include "core/parallel.h"
#include "msa/analysis/trial.h"

enum { MOST_TRIALS = 256 }; /* for each thread in a round */

static const double round_seconds = 0.05;

typedef struct {
    const char *players;
    const char *against;
    int64_t seed;
    int64_t effort;
} compare_config;

static const option_spec compare_specs[] = {
    {"players", OPTION_TEXT, offsetof(compare_config, players),
     .help = "The players, with commas between them, or none. By default, all that apply."},
    {"against", OPTION_TEXT, offsetof(compare_config, against),
     .help = "Measure similarity to the solutions of this recorded player, or of exact. By "
             "default it is to all recorded solutions, or to exact's if there are none."},
    {"seed", OPTION_INT, offsetof(compare_config, seed), "1", "0..",
     .help = "Seed of the players' random choices."},
    {"effort", OPTION_INT, offsetof(compare_config, effort), SOLVER_EFFORT_TEXT, "1..",
     .help = "Leave a puzzle's optimum unproven after this much work, as in playing."},
};
static const option_group compare_options = {compare_specs, LENGTH(compare_specs)};
static const option_group *const compare_groups[] = {&compare_options, &thread_options, NULL};

bioopt_status bioopt_compare_options_create(bioopt_options **options)
{
    return options_create(compare_groups, options);
}

/* A recorded player's solutions of the puzzle that is being added. */
typedef struct {
    size_t count;
    size_t added;
} portfolio;

typedef struct {
    bioopt_puzzles *list;
    bioopt_options *options;
    lineup field;
    trial_rules rules;
    standings table;
    portfolio *portfolios;
    size_t threads;
    size_t pace; /* the trials for each thread in the next round */
    trial_scratch *scratch;
    trial_result *batch;
    figures *recorded; /* for the batch's records */
    size_t recorded_capacity;
} compare_job;

static void destroy_job(void *context)
{
    compare_job *job = context;
    for (size_t i = 0; job->scratch && i < job->threads; i++) {
        trial_scratch_clear(&job->scratch[i]);
    }
    memory_free(job->scratch);
    memory_free(job->batch);
    memory_free(job->recorded);
    memory_free(job->portfolios);
    memory_free(job->table.players);
    lineup_clear(&job->field);
    bioopt_options_destroy(job->options);
    bioopt_puzzles_destroy(job->list);
    memory_free(job);
}

static bioopt_status hold_trial(void *context, size_t task, size_t worker)
{
    compare_job *job = context;
    const size_t *starts = job->field.groups.starts + job->table.puzzles;
    job->batch[task].recorded = job->recorded + (starts[task] - starts[0]);
    return trial_hold(&job->rules, job->table.puzzles + task, &job->scratch[worker],
                      &job->batch[task]);
}

static void add_recorded(compare_job *job, size_t group, const trial_result *result)
{
    const lineup *field = &job->field;
    const size_t *members = field->groups.members + field->groups.starts[group];
    const size_t count = group_size(&field->groups, group);
    for (size_t i = 0; i < count; i++) {
        if (field->author[members[i]] != NO_SOLUTION) {
            job->portfolios[field->author[members[i]]].count++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const size_t author = field->author[members[i]];
        if (author == NO_SOLUTION) {
            continue;
        }
        portfolio *own = &job->portfolios[author];
        standing_add(&job->table.players[lineup_playing(field) + author], &result->recorded[i],
                     (solution_place){result->level, result->compared, own->count, !own->added});
        if (++own->added == own->count) {
            *own = (portfolio){0};
        }
    }
}

static void add_trial(compare_job *job, const trial_result *result)
{
    const lineup *field = &job->field;
    for (size_t i = 0; i < lineup_playing(field); i++) {
        if (i >= field->player_count || field->players[i] != PLAYER_SOURCE || result->has_source) {
            standing_add(&job->table.players[i], &result->played[i],
                         (solution_place){result->level, result->compared, 1, true});
        }
    }
    add_recorded(job, job->table.puzzles++, result);
    job->table.unplayed--;
    job->table.unproven += !result->proven;
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    compare_job *job = context;
    const size_t count = MIN(job->table.unplayed, job->pace * job->threads);
    const size_t *starts = job->field.groups.starts + job->table.puzzles;
    TRY(GROW(job->recorded, job->recorded_capacity, starts[count] - starts[0]));
    job->rules.budget.run = run;
    const double start = run_clock();
    TRY(parallel_for(job->threads, count, hold_trial, job));
    job->pace =
        run_clock() - start < round_seconds ? MIN(2 * job->pace, MOST_TRIALS) : (job->pace + 1) / 2;
    if (run_cancelled(run)) {
        return BIOOPT_OK; /* the solver may have been cut short */
    }
    for (size_t i = 0; i < count; i++) {
        add_trial(job, &job->batch[i]);
    }
    report->stage = "comparing";
    report->complete = job->table.unplayed == 0;
    report->fraction =
        report->complete ? 1 : (double)job->table.puzzles / (double)job->field.groups.count;
    return BIOOPT_OK;
}

static const run_kind compare_kind = {
    .name = "compare players", .round = do_round, .destroy = destroy_job};

static bioopt_status open_table(compare_job *job)
{
    const lineup *field = &job->field;
    standings *table = &job->table;
    *table = (standings){.player_count = lineup_playing(field) + field->recorded.count,
                         .recorded_reference = field->recorded_reference,
                         .unplayed = field->groups.count,
                         .options = job->options};
    if (field->reference != NAME_ABSENT) {
        table->reference = names_at(&field->recorded, field->reference);
    }
    TRY(ALLOC(table->players, table->player_count));
    standing *next = table->players;
    for (size_t i = 0; i < field->player_count; i++) {
        *next++ = (standing){.name = player_name(field->players[i])};
    }
    for (size_t i = 0; i < field->clone_names.count; i++) {
        *next++ = (standing){.name = names_at(&field->clone_names, i)};
    }
    for (size_t i = 0; i < field->recorded.count; i++) {
        *next++ = (standing){.name = names_at(&field->recorded, i), .recorded = true};
    }
    return ALLOC(job->portfolios, field->recorded.count);
}

static bioopt_status build_job(compare_job *job, const bioopt_options *options)
{
    compare_config config;
    TRY(options_copy(options, compare_groups, &job->options));
    TRY(options_read(job->options, &compare_options, &config));
    TRY(parallel_threads(job->options, &job->threads));
    TRY(lineup_init(&job->field, job->list, config.players, config.against));
    job->rules = (trial_rules){job->list, &job->field, (uint64_t)config.seed,
                               .budget = {.effort = (uint64_t)config.effort}};
    job->pace = 1;
    TRY(ALLOC(job->scratch, job->threads));
    TRY(ALLOC(job->batch, MIN(job->field.groups.count, MOST_TRIALS * job->threads)));
    return open_table(job);
}

static bioopt_status add_clones(lineup *field, const bioopt_clone *const *clones,
                                const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        REQUIRE(clones[i] && names[i]);
        TRY(lineup_add_clone(field, clones[i], names[i]));
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_clone_compare_start(const bioopt_clone *const *clones,
                                         const char *const *names, size_t count,
                                         const bioopt_puzzles *puzzles,
                                         const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(puzzles && (count == 0 || (clones && names)));
    compare_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->list = records_retain(puzzles);
    const bioopt_status status = add_clones(&job->field, clones, names, count);
    return run_create(&compare_kind, job, status == BIOOPT_OK ? build_job(job, options) : status,
                      NULL, run);
}

bioopt_status bioopt_compare_start(const bioopt_puzzles *puzzles, const bioopt_options *options,
                                   bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(puzzles);
    return bioopt_clone_compare_start(NULL, NULL, 0, puzzles, options, run);
}

bioopt_status compare_standings(const bioopt_run *run, const standings **table)
{
    const void *context = NULL;
    TRY(run_job(run, &compare_kind, &context));
    const compare_job *job = context;
    *table = &job->table;
    return BIOOPT_OK;
}

bioopt_status bioopt_compare_report(const bioopt_run *run, bioopt_format format,
                                    bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    const standings *table = NULL;
    TRY(compare_standings(run, &table));
    bioopt_buffer draft = {0};
    return buffer_hand_over(&draft, standings_print(table, format, &draft), text);
}
