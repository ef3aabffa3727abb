/* bioopt count and bioopt matrix, which differ only in where the sheet comes from, and bioopt join.
 */
#include "cli.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

static const flag output_flag = {
    "output", "FILE", .letter = 'o',
    .help = "Save the counts here. Without it only the totals are printed."};
static const flag sample_flag = {"sample", "NAME",
                                 .help = "The sample's name. By default it is the first file's."};
static const flag r1_flag = {"r1", "FILE", .input = true, .repeats = true,
                             .help = "A file of first mates, whatever its reads are called."};
static const flag r2_flag = {"r2", "FILE", .input = true, .repeats = true,
                             .help = "A file of second mates, which --stranded turns round."};

typedef struct {
    bioopt_sheet *sheet;
    bioopt_run *run;
    bioopt_matrix *matrix;
    default_work work;
} counting;

static bool names_reads(const argument *given)
{
    return !given->flag || given->flag == &r1_flag || given->flag == &r2_flag;
}

static bioopt_mate mate_of(const argument *given)
{
    if (!given->flag) {
        return BIOOPT_MATE_AUTO;
    }
    return given->flag == &r1_flag ? BIOOPT_MATE_FIRST : BIOOPT_MATE_SECOND;
}

/* "reads/liver.2.fq.gz" gives "liver.2". */
static void name_after_file(const char *path, char *name, size_t size)
{
    const char *slash = strrchr(path, '/');
    const char *file = slash && slash[1] ? slash + 1 : path;
    snprintf(name, size, "%s", strcmp(path, "-") == 0 ? "stdin" : file);
    for (bool compressed = true; compressed;) {
        char *dot = strrchr(name, '.');
        if (!dot || dot == name) {
            return;
        }
        compressed = strcasecmp(dot, ".gz") == 0;
        *dot = '\0';
    }
}

static bioopt_status sheet_of_arguments(invocation *call, bioopt_sheet **sheet)
{
    const argument *given = call->arguments;
    const argument *end = given + call->argument_count;
    while (given < end && !names_reads(given)) {
        given++;
    }
    if (given == end) {
        return WRONG_USAGE("there are no reads: give at least one file");
    }
    char file_name[NAME_MAX + 1];
    name_after_file(given->value, file_name, sizeof file_name);
    const char *chosen = flag_value(call, &sample_flag);
    const char *sample = chosen ? chosen : file_name;

    TRY(bioopt_sheet_create(sheet));
    TRY(bioopt_sheet_add_sample(*sheet, sample, NULL));
    for (; given < end; given++) {
        if (names_reads(given)) {
            TRY(bioopt_sheet_add_file(*sheet, sample, given->value, mate_of(given)));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status describe(const invocation *call, const bioopt_matrix *matrix)
{
    bioopt_buffer *report = NULL;
    TRY(bioopt_matrix_format(matrix, report_format(call), &report));
    return print_text(stdout, report);
}

static bioopt_status count_sheet(const invocation *call, counting *job)
{
    const char *path = NULL;
    TRY(save_path(call, &output_flag, &path));
    if (path) {
        TRY(bioopt_output_check(path, call->inputs, call->input_count));
    }
    TRY(work_begin(call, path, ".work", &job->work));
    TRY(bioopt_count_start(job->sheet, call->options, &job->run));
    if (!path) {
        note(call, "without -o, the counts will not be saved");
    }
    TRY(drive(call, job->run));
    TRY(bioopt_count_result(job->run, &job->matrix));
    if (path) {
        TRY(bioopt_matrix_save(job->matrix, path));
        work_end(call, &job->work, true);
    }
    return describe(call, job->matrix);
}

/* Counts, if `status`, the outcome of making the sheet, is good. Either way it frees the job. */
static bioopt_status finish(const invocation *call, counting *job, bioopt_status status)
{
    if (status == BIOOPT_OK) {
        status = count_sheet(call, job);
    }
    bioopt_matrix_destroy(job->matrix);
    bioopt_run_destroy(job->run);
    bioopt_sheet_destroy(job->sheet);
    work_end(call, &job->work, false);
    return status;
}

static bioopt_status run_count(invocation *call)
{
    counting job = {0};
    return finish(call, &job, sheet_of_arguments(call, &job.sheet));
}

static bioopt_status run_matrix(invocation *call)
{
    counting job = {0};
    return finish(call, &job, read_sheet(call, operand(call, 0), &job.sheet));
}

static const flag joined_flag = {"output", "FILE", .letter = 'o', .help = "Save the matrix here."};

static bioopt_status run_join(invocation *call)
{
    const char *path = NULL;
    TRY(save_path(call, &joined_flag, &path));
    if (!path) {
        return WRONG_USAGE("say where the matrix goes, with -o FILE");
    }
    TRY(bioopt_matrix_join(call->inputs, call->input_count, path));
    if (!is_plain_output(path)) {
        return BIOOPT_OK;
    }
    bioopt_matrix *matrix = NULL;
    TRY(bioopt_matrix_read(path, &matrix));
    const bioopt_status status = describe(call, matrix);
    bioopt_matrix_destroy(matrix);
    return status;
}

const command count_command = {
    .name = "count",
    .summary = "Count the k-mers of one sample, from FASTA, FASTQ, BAM or CRAM.",
    .operands = "READS...",
    .most_operands = SIZE_MAX,
    .example = "liver_1.fq.gz liver_2.fq.gz -k 30 -o liver.kmers",
    .flags = (const flag *const[]){&output_flag, &sample_flag, &r1_flag, &r2_flag, NULL},
    .create_options = bioopt_count_options_create,
    .run = run_count,
};

const command matrix_command = {
    .name = "matrix",
    .summary = "Count the samples of a sheet, and merge them into one k-mer matrix.",
    .operands = "SHEET",
    .least_operands = 1,
    .most_operands = 1,
    .example = "samples.tsv -k 30 -o cohort.kmx",
    .flags = (const flag *const[]){&output_flag, NULL},
    .create_options = bioopt_count_options_create,
    .run = run_matrix,
};

const command join_command = {
    .name = "join",
    .summary = "Join the parts that matrix --part made into one k-mer matrix.",
    .operands = "PARTS...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "part*.kmx -o cohort.kmx",
    .flags = (const flag *const[]){&joined_flag, NULL},
    .run = run_join,
};
