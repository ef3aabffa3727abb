/* bioopt compare and bioopt filter. */
#include "cli.h"

#include <stdlib.h>

static const flag model_flag = {
    "model", "FILE", .input = true, .repeats = true,
    .help =
        "A network from bioopt imitate, as a further player under its path. It may be repeated."};

typedef struct {
    bioopt_clone **clones;
    const char **clone_paths;
    size_t clone_count;
    bioopt_puzzles *puzzles;
    bioopt_run *run;
    bioopt_puzzles *kept;
} analysis;

static bioopt_status analyse(const invocation *call,
                             bioopt_status (*step)(const invocation *call, analysis *job))
{
    analysis job = {0};
    TRY(sink_check(call));
    TRY(read_puzzles(call, 0, &job.puzzles));
    const bioopt_status status = step(call, &job);
    bioopt_puzzles_destroy(job.kept);
    bioopt_run_destroy(job.run);
    bioopt_puzzles_destroy(job.puzzles);
    for (size_t i = 0; i < job.clone_count; i++) {
        bioopt_clone_destroy(job.clones[i]);
    }
    free(job.clones);
    free(job.clone_paths);
    return status;
}

static bioopt_status read_clones(const invocation *call, analysis *job)
{
    job->clones = calloc(call->argument_count, sizeof *job->clones);
    job->clone_paths = calloc(call->argument_count, sizeof *job->clone_paths);
    if (!job->clones || !job->clone_paths) {
        return OUT_OF_MEMORY();
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].flag == &model_flag) {
            TRY(bioopt_clone_read(call->arguments[i].value, &job->clones[job->clone_count]));
            job->clone_paths[job->clone_count++] = call->arguments[i].value;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status compare(const invocation *call, analysis *job)
{
    TRY(read_clones(call, job));
    TRY(bioopt_clone_compare_start((const bioopt_clone *const *)job->clones, job->clone_paths,
                                   job->clone_count, job->puzzles, call->options, &job->run));
    TRY(drive(call, job->run));
    bioopt_buffer *text = NULL;
    if (table_wanted(call)) {
        TRY(bioopt_compare_report(job->run, output_format(call, BIOOPT_FORMAT_TEXT), &text));
        TRY(write_result(call, text));
    }
    if (report_format(call) != BIOOPT_FORMAT_JSON) {
        return BIOOPT_OK;
    }
    TRY(bioopt_compare_report(job->run, BIOOPT_FORMAT_JSON, &text));
    return print_text(stdout, text);
}

static bioopt_status run_compare(invocation *call)
{
    return analyse(call, compare);
}

const command compare_command = {
    .name = "compare",
    .summary = "Compare players, and recorded solutions, on the same puzzles.",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "human.jsonl --players exact,greedy,pps -o table.tsv",
    .flags = (const flag *const[]){&text_output_flag, &model_flag, NULL},
    .create_options = bioopt_compare_options_create,
    .remark = "The players are those of bioopt puzzle. The file of -o gets TSV if its name ends\n"
              "in .tsv, and JSON if in .json.",
    .run = run_compare,
};

static bioopt_status filter(const invocation *call, analysis *job)
{
    size_t given = 0;
    size_t kept = 0;
    TRY(bioopt_puzzles_filter(job->puzzles, call->options, &job->kept));
    TRY(bioopt_puzzles_count(job->puzzles, &given));
    TRY(bioopt_puzzles_count(job->kept, &kept));
    TRY(write_puzzles(call, job->kept, BIOOPT_FORMAT_JSON));
    note(call, "kept %zu of %zu records", kept, given);
    return BIOOPT_OK;
}

static bioopt_status run_filter(invocation *call)
{
    return analyse(call, filter);
}

const command filter_command = {
    .name = "filter",
    .summary = "Keep the solutions that are near their puzzle's Pareto front.",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "human.jsonl --threshold 0.7 -o best.jsonl",
    .flags = (const flag *const[]){&text_output_flag, NULL},
    .create_options = bioopt_filter_options_create,
    .run = run_filter,
};
