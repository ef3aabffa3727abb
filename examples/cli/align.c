/* bioopt align and bioopt refine. */
#include "cli.h"

#include <string.h>

const flag alignment_format_flag = {
    "format", "NAME",
    .help = "Write fasta, stockholm, clustal or json. By default, what the extension of -o "
            "implies, or else FASTA."};
static const flag reference_flag = {
    "reference", "FILE", .input = true,
    .help = "Report the accuracy against this trusted alignment. It does not affect the result."};

bioopt_status choose_alignment_format(const invocation *call, bioopt_format *format)
{
    return bioopt_alignment_choose_format(flag_value(call, &alignment_format_flag), text_path(call),
                                          format);
}

bioopt_status write_alignment(const invocation *call, const bioopt_alignment *alignment,
                              bioopt_format format)
{
    if (!table_wanted(call)) {
        return BIOOPT_OK;
    }
    bioopt_buffer *text = NULL;
    TRY(bioopt_alignment_format(alignment, format, &text));
    return write_result(call, text);
}

typedef struct {
    double precision;
    double recall;
    double f1;
} accuracy;

typedef struct {
    bool refines;
    bioopt_alignment *input;
    bioopt_alignment *reference;
    bioopt_run *run;
    bioopt_alignment *result;
    accuracy before; /* only if it refines */
    accuracy after;
    bioopt_buffer *report;
    bioopt_buffer *rows; /* for JSON, when they have nowhere else to go */
} align_work;

static bioopt_status measure(const align_work *job, const bioopt_alignment *alignment,
                             accuracy *found)
{
    return bioopt_alignment_accuracy(alignment, job->reference, &found->precision, &found->recall,
                                     &found->f1);
}

/* One that does not fit is refused before the work. */
static bioopt_status read_reference(const char *path, align_work *job)
{
    if (!path) {
        return BIOOPT_OK;
    }
    TRY(bioopt_alignment_read(path, &job->reference));
    return job->refines ? measure(job, job->input, &job->before)
                        : bioopt_alignment_accuracy(job->input, job->reference, NULL, NULL, NULL);
}

/* Prints what lies between the braces of a JSON object. */
static bioopt_status print_members(const char *before, const bioopt_buffer *object)
{
    const char *text = NULL;
    TRY(bioopt_buffer_view(object, &text, NULL));
    const char *end = strrchr(text, '}');
    fputs(before, stdout);
    const size_t size = (size_t)(end - text - 1 - (end[-1] == '\n'));
    return fwrite(text + 1, 1, size, stdout) == size ? BIOOPT_OK : flush_stdout();
}

static void print_accuracy(const char *key, accuracy found)
{
    printf(",\n  \"%s\": {\"precision\": %.10g, \"recall\": %.10g, \"f1\": %.10g}", key,
           found.precision, found.recall, found.f1);
}

static bioopt_status print_json(const invocation *call, align_work *job)
{
    if (!table_wanted(call)) {
        TRY(bioopt_alignment_format(job->result, BIOOPT_FORMAT_JSON, &job->rows));
    }
    TRY(print_members("{", job->report));
    if (job->reference && job->refines) {
        print_accuracy("input_accuracy", job->before);
    }
    if (job->reference) {
        print_accuracy("accuracy", job->after);
    }
    TRY(job->rows ? print_members(",", job->rows) : BIOOPT_OK);
    puts("\n}");
    return BIOOPT_OK;
}

/* Standard output may hold the alignment, so this goes to standard error. */
static bioopt_status print_summary(const invocation *call, const align_work *job)
{
    const char *text = NULL;
    TRY(bioopt_buffer_view(job->report, &text, NULL));
    note(call, "%.*s", (int)strcspn(text, "\n"), text);
    if (job->reference) {
        fprintf(stderr, "against the reference: precision %.4f, recall %.4f, F1 %.4f",
                job->after.precision, job->after.recall, job->after.f1);
        if (job->refines) {
            fprintf(stderr, " (the input had %.4f)", job->before.f1);
        }
        fputc('\n', stderr);
    }
    return BIOOPT_OK;
}

static bioopt_status write_results(const invocation *call, bioopt_format format, align_work *job)
{
    TRY(write_alignment(call, job->result, format));
    TRY(job->reference ? measure(job, job->result, &job->after) : BIOOPT_OK);
    TRY(bioopt_align_report(job->run, report_format(call), &job->report));
    return flag_value(call, &json_flag) ? print_json(call, job) : print_summary(call, job);
}

static bioopt_status align(const invocation *call, align_work *job)
{
    bioopt_format format = BIOOPT_FORMAT_FASTA;
    TRY(choose_alignment_format(call, &format));
    TRY(sink_check(call));
    TRY(bioopt_alignment_read(operand(call, 0), &job->input));
    TRY(read_reference(flag_value(call, &reference_flag), job));
    TRY(job->refines ? bioopt_refine_start(job->input, call->options, &job->run)
                     : bioopt_align_start(job->input, call->options, &job->run));
    TRY(drive(call, job->run));
    TRY(bioopt_align_result(job->run, &job->result));
    return write_results(call, format, job);
}

static bioopt_status run_either(invocation *call)
{
    align_work job = {.refines = call->command == &refine_command};
    const bioopt_status status = align(call, &job);
    bioopt_buffer_destroy(job.rows);
    bioopt_buffer_destroy(job.report);
    bioopt_alignment_destroy(job.result);
    bioopt_run_destroy(job.run);
    bioopt_alignment_destroy(job.reference);
    bioopt_alignment_destroy(job.input);
    return status;
}

static const flag *const flags[] = {&text_output_flag, &alignment_format_flag, &reference_flag,
                                    NULL};

const command align_command = {
    .name = "align",
    .summary = "Align DNA or RNA sequences.",
    .operands = "SEQUENCES",
    .least_operands = 1,
    .most_operands = 1,
    .example = "16S.fa -o 16S.aligned.fa",
    .flags = flags,
    .create_options = bioopt_align_options_create,
    .remark = "SEQUENCES is FASTA, Stockholm or Clustal. Any gaps in it are ignored.",
    .run = run_either,
};

const command refine_command = {
    .name = "refine",
    .summary = "Improve an alignment of DNA or RNA.",
    .operands = "ALIGNMENT",
    .least_operands = 1,
    .most_operands = 1,
    .example = "mafft.fa -o refined.sto --reference curated.sto",
    .flags = flags,
    .create_options = bioopt_align_options_create,
    .remark = "ALIGNMENT is aligned FASTA, Stockholm or Clustal.",
    .run = run_either,
};
