/* bioopt imitate. */
#include "cli.h"

static const flag clone_output_flag = {"output", "MODEL", .letter = 'o',
                                       .help = "Save the trained network here, as safetensors."};
static const flag curve_flag = {"curve", "FILE", .help = "Save the loss curve, as TSV."};

typedef struct {
    bioopt_puzzles *demonstrations;
    bioopt_run *run;
    bioopt_clone *clone;
} imitation;

static bioopt_status save_files(const invocation *call, imitation *job)
{
    TRY(bioopt_imitate_result(job->run, &job->clone));
    TRY(bioopt_clone_save(job->clone, flag_value(call, &clone_output_flag)));
    if (!flag_value(call, &curve_flag)) {
        return BIOOPT_OK;
    }
    bioopt_buffer *curve = NULL;
    TRY(bioopt_imitate_report(job->run, BIOOPT_FORMAT_TSV, &curve));
    return write_file(flag_value(call, &curve_flag), curve);
}

static bioopt_status refuse_divergence(const invocation *call, const bioopt_run *run)
{
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(bioopt_run_state(run, &stop, NULL, NULL, NULL, NULL));
    if (stop != BIOOPT_STOP_DIVERGED) {
        return BIOOPT_OK;
    }
    return FAIL(BIOOPT_ERROR_STATE,
                "the loss diverged: %s has the last good weights; try a lower --learning-rate",
                flag_value(call, &clone_output_flag));
}

static bioopt_status imitate(const invocation *call, imitation *job)
{
    if (!flag_value(call, &clone_output_flag)) {
        return WRONG_USAGE("say where the model goes, with -o MODEL");
    }
    TRY(check_outputs(call, (const flag *const[]){&clone_output_flag, &curve_flag, NULL}));
    TRY(read_puzzles(call, 0, &job->demonstrations));
    TRY(bioopt_imitate_start(job->demonstrations, call->options, &job->run));
    TRY(drive(call, job->run));
    TRY(save_files(call, job));
    bioopt_buffer *report = NULL;
    TRY(bioopt_imitate_report(job->run, report_format(call), &report));
    TRY(print_text(stdout, report));
    return refuse_divergence(call, job->run);
}

static bioopt_status run_imitate(invocation *call)
{
    imitation job = {0};
    const bioopt_status status = imitate(call, &job);
    bioopt_clone_destroy(job.clone);
    bioopt_run_destroy(job.run);
    bioopt_puzzles_destroy(job.demonstrations);
    return status;
}

const command imitate_command = {
    .name = "imitate",
    .summary = "Train a network to play alignment puzzles as the given solutions do.",
    .operands = "SOLUTIONS...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "solved.jsonl --network fcn -o clone.safetensors",
    .flags = (const flag *const[]){&clone_output_flag, &curve_flag, NULL},
    .create_options = bioopt_imitate_options_create,
    .remark =
        "Every record of SOLUTIONS is a puzzle with its solution, as bioopt puzzle -o writes\n"
        "them. bioopt puzzle and bioopt compare take the result with --model.",
    .run = run_imitate,
};
