/* A run in which one player plays a list of puzzles. Each thread has a lane, which takes the next
 * puzzle whenever it is free and keeps its own list of those it has played. A search that outlasts
 * a round stays in its lane, and goes on in the next. */
#include "core/parallel.h"
#include "msa/players/clone.h"
#include "msa/players/play_options.h"
#include "msa/records.h"

#include <math.h>
#include <string.h>

static const double round_seconds = 0.05;

typedef struct {
    solver *scratch;
    clone_scratch cloning;
    bioopt_puzzles *played;
    bool busy; /* with `record`, whose solution is the best so far */
    size_t index;
    double seconds; /* spent on it */
    puzzle_record record;
    row_set front[(MOST_TOKENS + 1) * MOST_COLUMNS];
} lane;

typedef struct {
    size_t lane;
    size_t index; /* in its list; the list's end while it is busy with this puzzle */
} place;

typedef struct {
    bioopt_puzzles *puzzles;
    play_settings settings;
    bioopt_clone *clone; /* plays in place of the settings' player, unless it is NULL */
    lane *lanes;
    size_t lane_count;
    place *places; /* of each puzzle that is taken */
    atomic_size_t taken;
    double round_end;
} play_job;

static void destroy_job(void *context)
{
    play_job *job = context;
    for (size_t i = 0; job->lanes && i < job->lane_count; i++) {
        memory_free(job->lanes[i].scratch);
        clone_scratch_clear(&job->lanes[i].cloning);
        bioopt_puzzles_destroy(job->lanes[i].played);
    }
    memory_free(job->lanes);
    memory_free(job->places);
    bioopt_clone_destroy(job->clone);
    bioopt_puzzles_destroy(job->puzzles);
    memory_free(job);
}

static void keep_search(lane *own, bool with_front)
{
    const pareto_front *front = solver_front(own->scratch);
    const size_t count = own->record.game.column_count;
    puzzle_solution *solution = &own->record.solution;
    *solution = (puzzle_solution){.present = true,
                                  .proven_optimal = front->proven,
                                  .bound = front->bound,
                                  .player = player_name(PLAYER_EXACT),
                                  .front = with_front ? own->front : NULL};
    memcpy(solution->board, front->boards[front->gaps], count * sizeof(row_set));
    for (size_t gaps = 0; with_front && gaps <= front->gaps; gaps++) {
        if (front_has_point(front, gaps)) {
            memcpy(own->front + count * solution->front_count++, front->boards[gaps],
                   count * sizeof(row_set));
        }
    }
}

/* Starts or resumes a lane's search. It stays busy if only the end of the round stopped it. */
static void search(const play_job *job, lane *own, double start)
{
    const play_settings *settings = &job->settings;
    const solver_budget budget = {
        .effort = (uint64_t)settings->effort,
        .deadline = fmin(job->round_end, start + settings->time_limit - own->seconds)};
    if (own->busy) {
        solver_resume(own->scratch, budget);
    } else {
        solver_solve(own->scratch, &own->record.game, settings->front ? SOLVE_FRONT : SOLVE_OPTIMUM,
                     budget);
    }
    keep_search(own, settings->front);
    const pareto_front *front = solver_front(own->scratch);
    own->busy = !front->proven && front->effort < budget.effort;
    if (own->busy) {
        own->seconds += run_clock() - start;
        own->busy = isnan(settings->time_limit) || own->seconds < settings->time_limit;
    }
}

static void play(const play_job *job, lane *own)
{
    puzzle_record *record = &own->record;
    player_turn turn = {.game = &record->game,
                        .source = record->source,
                        .recorded = record->solution.present ? record->solution.board : NULL,
                        .random = rng_stream((uint64_t)job->settings.seed, own->index),
                        .scratch = own->scratch};
    puzzle_solution solution = {.present = true, .player = player_name(job->settings.player)};
    player_play(job->settings.player, &turn, solution.board);
    record->solution = solution;
}

static bioopt_status play_clone(const play_job *job, lane *own)
{
    puzzle_record *record = &own->record;
    record->solution = (puzzle_solution){.present = true, .player = CLONE_NAME};
    return clone_play(job->clone, &record->game, &own->cloning, record->solution.board);
}

/* False if no puzzle is left. */
static bool take_puzzle(play_job *job, lane *own)
{
    own->index = atomic_fetch_add(&job->taken, 1);
    if (own->index >= job->puzzles->count) {
        return false;
    }
    job->places[own->index] = (place){(size_t)(own - job->lanes), own->played->count};
    records_get(job->puzzles, own->index, &own->record);
    own->seconds = 0;
    return true;
}

static bioopt_status work_lane(void *context, size_t index, size_t worker)
{
    (void)worker;
    play_job *job = context;
    lane *own = &job->lanes[index];
    double now = run_clock();
    while (own->busy || take_puzzle(job, own)) {
        if (job->clone) {
            TRY(play_clone(job, own));
        } else if (job->settings.player == PLAYER_EXACT) {
            search(job, own, now);
        } else {
            play(job, own);
        }
        TRY(own->busy ? BIOOPT_OK : records_add(own->played, &own->record));
        now = run_clock();
        if (now >= job->round_end) {
            break;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    (void)run;
    play_job *job = context;
    job->round_end = run_clock() + round_seconds;
    TRY(parallel_for(job->lane_count, job->lane_count, work_lane, job));
    size_t done = 0;
    for (size_t i = 0; i < job->lane_count; i++) {
        done += job->lanes[i].played->count;
    }
    report->stage = "playing";
    report->complete = done == job->puzzles->count;
    report->fraction = report->complete ? 1 : (double)done / (double)job->puzzles->count;
    return BIOOPT_OK;
}

static const run_kind play_kind = {
    .name = "play puzzles", .round = do_round, .destroy = destroy_job};

static bioopt_status check_sources(const bioopt_puzzles *puzzles, puzzle_record *record)
{
    for (size_t i = 0; i < puzzles->count; i++) {
        records_get(puzzles, i, record);
        if (!record->has_source) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "the player source needs a source alignment's solution, which puzzle %zu "
                        "lacks",
                        i + 1);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status build_job(play_job *job, const bioopt_options *options)
{
    TRY(play_settings_read(options, &job->settings));
    if (job->clone && options && (options_given(options, "player") || job->settings.front)) {
        return FAIL(BIOOPT_ERROR_OPTION, "%s cannot go with a model, which is itself the player",
                    job->settings.front ? "front" : "player");
    }
    job->lane_count = MAX(MIN(job->settings.threads, job->puzzles->count), 1);
    TRY(ALLOC(job->lanes, job->lane_count));
    if (job->settings.player == PLAYER_SOURCE) {
        TRY(check_sources(job->puzzles, &job->lanes->record));
    }
    for (size_t i = 0; i < job->lane_count; i++) {
        TRY(solver_create(&job->lanes[i].scratch));
        TRY(records_create(&job->lanes[i].played));
    }
    return ALLOC(job->places, job->puzzles->count);
}

static bioopt_status start_playing(const bioopt_clone *clone, const bioopt_puzzles *puzzles,
                                   const bioopt_options *options, bioopt_run **run)
{
    play_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->puzzles = records_retain(puzzles);
    job->clone = clone ? clone_retain(clone) : NULL;
    return run_create(&play_kind, job, build_job(job, options), NULL, run);
}

bioopt_status bioopt_play_start(const bioopt_puzzles *puzzles, const bioopt_options *options,
                                bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(puzzles);
    return start_playing(NULL, puzzles, options, run);
}

bioopt_status bioopt_clone_play_start(const bioopt_clone *clone, const bioopt_puzzles *puzzles,
                                      const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(clone && puzzles);
    return start_playing(clone, puzzles, options, run);
}

/* Puzzles are taken in order, so those with a solution come first. */
static bioopt_status gather(const play_job *job, bioopt_puzzles *solved)
{
    const size_t taken = job->taken;
    for (size_t i = 0; i < MIN(taken, job->puzzles->count); i++) {
        const lane *own = &job->lanes[job->places[i].lane];
        const size_t index = job->places[i].index;
        TRY(index < own->played->count ? records_add_range(solved, own->played, index, 1)
                                       : records_add(solved, &own->record));
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_play_result(const bioopt_run *run, bioopt_puzzles **solved)
{
    REQUIRE_OUT(solved);
    const void *job = NULL;
    TRY(run_job(run, &play_kind, &job));
    bioopt_puzzles *list = NULL;
    TRY(records_create(&list));
    return records_hand_over(list, gather(job, list), solved);
}
