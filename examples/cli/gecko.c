/* bioopt gecko. */
#include "cli.h"

#include <signal.h>
#include <unistd.h>

static const flag folder_flag = {
    "output", "DIR", .letter = 'o',
    .help = "Save the model and the tables in this folder. Without it the result is only printed."};

typedef struct {
    bioopt_buffer *named_matrix; /* these two by a configuration file */
    bioopt_buffer *named_folder;
    cohort samples;
    default_work work;
    bool finished; /* and saved, so that its work is no longer needed */
    bioopt_run *run;
    bioopt_selection *selection;
} selecting;

static bioopt_status print_selection(const invocation *call, const bioopt_selection *selection)
{
    bioopt_buffer *report = NULL;
    TRY(bioopt_selection_format(selection, report_format(call), &report));
    return print_text(stdout, report);
}

/* A configuration file's paths stand in for those that the command line lacks. */
static bioopt_status take_named_paths(invocation *call, selecting *job, const char **folder)
{
    const bool has_samples = operand(call, 0) || flag_value(call, &matrix_flag);
    const char *path = NULL;
    size_t length = 0;
    TRY(bioopt_options_get(call->options, "config", &path));
    TRY(add_inputs(call, &path, path != NULL));
    if (!path || (has_samples && *folder)) {
        return BIOOPT_OK;
    }
    TRY(bioopt_gecko_config_paths(path, &job->named_matrix, &job->named_folder));
    if (job->named_matrix && !has_samples) {
        TRY(bioopt_buffer_view(job->named_matrix, &job->samples.matrix_path, &length));
        TRY(add_inputs(call, &job->samples.matrix_path, 1));
    }
    return job->named_folder && !*folder ? bioopt_buffer_view(job->named_folder, folder, &length)
                                         : BIOOPT_OK;
}

static bool has_option(const invocation *call, const char *name)
{
    const char *value = NULL;
    return bioopt_options_get(call->options, name, &value) == BIOOPT_OK && value;
}

static bioopt_status deliver(const invocation *call, selecting *job, const char *folder,
                             bool replace)
{
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(bioopt_run_state(job->run, &stop, NULL, NULL, NULL, NULL));
    const bool cut_short = stop == BIOOPT_STOP_CANCELLED;
    /* A scheduler will run the same command again, and a result would be in its way. */
    if (cut_short && interrupted() == SIGTERM && has_option(call, "work_dir")) {
        return FAIL(BIOOPT_ERROR_STATE, "stopped by SIGTERM before there was a result");
    }
    if (has_option(call, "only_vote")) {
        return BIOOPT_OK;
    }
    TRY(bioopt_gecko_result(job->run, &job->selection));

    /* Beside its own checkpoint, what a run left in the folder is no finished result. */
    int32_t resumed = 0;
    TRY(bioopt_run_resumed(job->run, &resumed));
    replace |= resumed && job->work.folder;

    /* Saving comes first, as a closed pipe ends the process. If it fails, the signature that took
     * so long to find is printed all the same. */
    const bioopt_status saved =
        folder ? bioopt_selection_save(job->selection, folder, replace) : BIOOPT_OK;
    job->finished = saved == BIOOPT_OK && !cut_short;
    if (job->finished && interrupted() == SIGTERM) {
        interrupt_forget(); /* or a scheduler would run it again */
    }
    TRY(print_selection(call, job->selection));
    return saved;
}

static bioopt_status select_signature(invocation *call, selecting *job)
{
    const bool replace = flag_value(call, &force_flag) != NULL;
    const char *folder = NULL;
    TRY(save_path(call, &folder_flag, &folder));
    TRY(take_named_paths(call, job, &folder));
    TRY(cohort_read_sheet(call, operand(call, 0), &job->samples));
    TRY(work_begin(call, folder, "/unfinished", &job->work));
    if (folder) {
        const bool may_resume = job->work.folder && access(job->work.folder, F_OK) == 0;
        TRY(bioopt_selection_check_folder(folder, replace || may_resume, call->inputs,
                                          call->input_count));
    }
    TRY(cohort_read_matrix(&job->samples));
    TRY(bioopt_gecko_start(job->samples.sheet, job->samples.matrix, call->options, &job->run));
    TRY(drive(call, job->run));
    return deliver(call, job, folder, replace);
}

static bioopt_status run_gecko(invocation *call)
{
    selecting job = {0};
    const bioopt_status status = select_signature(call, &job);
    bioopt_selection_destroy(job.selection);
    bioopt_run_destroy(job.run);
    work_end(call, &job.work, job.finished);
    cohort_clear(&job.samples);
    bioopt_buffer_destroy(job.named_matrix);
    bioopt_buffer_destroy(job.named_folder);
    return status;
}

const command gecko_command = {
    .name = "gecko",
    .summary = "Find a few k-mers, or other features, that tell classes of samples apart.",
    .operands = "(SHEET | --matrix FILE [--labels FILE] | --config FILE)",
    .most_operands = 1,
    .example = "samples.tsv --size 10 -o result",
    .flags = (const flag *const[]){&folder_flag, &force_flag, &matrix_flag, &labels_flag, NULL},
    .create_options = bioopt_gecko_options_create,
    .run = run_gecko,
};
