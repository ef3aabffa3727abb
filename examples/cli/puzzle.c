/* bioopt puzzle. */
#include "cli.h"

static const flag hint_flag = {
    "hint", .help = "Give only the best next move, from each record's solution or from the start."};
static const flag model_flag = {
    "model", "FILE", .input = true,
    .help = "Let a network from bioopt imitate play, in place of a player."};

typedef struct {
    bioopt_clone *clone;
    bioopt_puzzles *puzzles;
    bioopt_run *run;
    bioopt_puzzles *solved;
} playing;

typedef struct {
    int32_t column;
    int32_t row;
    double score;
    int32_t proven;
} hint;

static bioopt_status find_hint(const invocation *call, const bioopt_puzzles *puzzles, size_t index,
                               const bioopt_env *env, hint *found)
{
    char solution[BIOOPT_PUZZLE_MAX_SEQUENCES * (BIOOPT_PUZZLE_MAX_ROWS + 1)];
    const char *position[BIOOPT_PUZZLE_MAX_SEQUENCES];
    size_t count = 0;
    size_t rows = 0;
    TRY(bioopt_puzzle_shape(env, &count, &rows, NULL, NULL));
    for (size_t i = 0; i < count; i++) {
        position[i] = solution + i * (rows + 1);
    }
    const bool begun =
        bioopt_puzzles_solution(puzzles, index, solution, NULL, NULL, NULL) == BIOOPT_OK;
    const bioopt_status status =
        bioopt_puzzle_hint(env, begun ? position : NULL, begun ? count : 0, call->options,
                           &found->column, &found->row, &found->score, &found->proven);
    return status == BIOOPT_OK ? status
                               : FAIL(status, "puzzle %zu: %s", index + 1, bioopt_last_error());
}

/* As in the game's own records, sequences count from 1 and rows from 0. */
static void print_hint(const invocation *call, size_t index, hint found)
{
    if (report_format(call) == BIOOPT_FORMAT_JSON) {
        printf("{\"puzzle\": %zu, \"move\": ", index + 1);
        printf(found.column < 0 ? "null" : "[%d, %d]", found.column + 1, found.row);
        printf(", \"score\": %.10g, \"proven_optimal\": %s}\n", found.score,
               found.proven ? "true" : "false");
        return;
    }
    printf("Puzzle %zu: ", index + 1);
    printf(found.column < 0 ? "stop here" : "lift sequence %d at row %d", found.column + 1,
           found.row);
    printf(", for a final score of %.10g%s.\n", found.score,
           found.proven ? "" : ", which may not be the best");
}

static bioopt_status give_hints(const invocation *call, const bioopt_puzzles *puzzles)
{
    size_t count = 0;
    TRY(bioopt_puzzles_count(puzzles, &count));
    for (size_t i = 0; i < count; i++) {
        bioopt_env *env = NULL;
        hint found = {0};
        TRY(bioopt_puzzles_env(puzzles, i, NULL, &env));
        const bioopt_status status = find_hint(call, puzzles, i, env, &found);
        bioopt_env_destroy(env);
        TRY(status);
        print_hint(call, i, found);
        (void)fflush(stdout); /* Ctrl-C ends the process at once */
    }
    return BIOOPT_OK;
}

static bioopt_status start_playing(const invocation *call, playing *job)
{
    if (!flag_value(call, &model_flag)) {
        return bioopt_play_start(job->puzzles, call->options, &job->run);
    }
    TRY(bioopt_clone_read(flag_value(call, &model_flag), &job->clone));
    return bioopt_clone_play_start(job->clone, job->puzzles, call->options, &job->run);
}

static bioopt_status play(const invocation *call, playing *job)
{
    if (flag_value(call, &hint_flag) && text_path(call)) {
        return WRONG_USAGE("hints go to standard output, so -o does not apply");
    }
    if (flag_value(call, &hint_flag) && flag_value(call, &model_flag)) {
        return WRONG_USAGE("a model gives no hints: drop --hint or --model");
    }
    TRY(sink_check(call));
    TRY(read_puzzles(call, 0, &job->puzzles));
    if (flag_value(call, &hint_flag)) {
        return give_hints(call, job->puzzles);
    }
    TRY(start_playing(call, job));
    TRY(drive(call, job->run));
    TRY(bioopt_play_result(job->run, &job->solved));
    return write_puzzles(call, job->solved, BIOOPT_FORMAT_TEXT);
}

static bioopt_status run_puzzle(invocation *call)
{
    playing job = {0};
    const bioopt_status status = play(call, &job);
    bioopt_puzzles_destroy(job.solved);
    bioopt_run_destroy(job.run);
    bioopt_puzzles_destroy(job.puzzles);
    bioopt_clone_destroy(job.clone);
    return status;
}

const command play_command = {
    .name = "puzzle",
    .summary = "Solve alignment puzzles exactly, or let another player or a network try.",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "puzzles.jsonl --player exact -o solved.jsonl",
    .flags = (const flag *const[]){&text_output_flag, &hint_flag, &model_flag, NULL},
    .create_options = bioopt_play_options_create,
    .remark = "With --json, and in the file of -o, each puzzle is a line of JSON. If that file's\n"
              "name ends in .tsv it gets a table, and if in .txt the boards.",
    .run = run_puzzle,
};
