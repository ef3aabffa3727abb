/* bioopt dump. The text is many times the size of the counts, so it is made in parts. */
#include "cli.h"

enum { CELLS_IN_A_PART = 1 << 16 };

static const flag samples_flag = {"samples",
                                  .help = "List the samples and their totals, not the features."};

static bioopt_status dump_parts(const invocation *call, const bioopt_matrix *matrix, sink *out)
{
    size_t features = 0;
    size_t samples = 0;
    TRY(bioopt_matrix_shape(matrix, &features, &samples));
    const size_t part = CELLS_IN_A_PART / (samples + 1) + 1;
    size_t first = 0;
    do { /* at least once, for the header */
        if (interrupted()) {
            return FAIL(BIOOPT_ERROR_STATE, "interrupted, so nothing was saved");
        }
        bioopt_buffer *text = NULL;
        TRY(bioopt_matrix_dump(matrix, call->options, first, part, &text));
        TRY(sink_write(out, text));
        first += part;
    } while (first < features);
    return BIOOPT_OK;
}

static bioopt_status write_table(const invocation *call, const bioopt_matrix *matrix)
{
    if (flag_value(call, &samples_flag)) {
        bioopt_buffer *table = NULL;
        TRY(bioopt_matrix_format(matrix, BIOOPT_FORMAT_TSV, &table));
        return write_result(call, table);
    }
    sink out = {0};
    TRY(sink_open(call, &out));
    return sink_close(&out, dump_parts(call, matrix, &out));
}

static bioopt_status dump(const invocation *call, const bioopt_matrix *matrix)
{
    if (table_wanted(call)) {
        TRY(write_table(call, matrix));
    }
    if (!flag_value(call, &json_flag)) {
        return BIOOPT_OK;
    }
    bioopt_buffer *report = NULL;
    TRY(bioopt_matrix_format(matrix, BIOOPT_FORMAT_JSON, &report));
    return print_text(stdout, report);
}

static bioopt_status run_dump(invocation *call)
{
    bioopt_matrix *matrix = NULL;
    TRY(sink_check(call));
    TRY(bioopt_matrix_read(operand(call, 0), &matrix));
    const bioopt_status status = dump(call, matrix);
    bioopt_matrix_destroy(matrix);
    return status;
}

const command dump_command = {
    .name = "dump",
    .summary = "Print a count file as KMER<tab>count, or a matrix as TSV.",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .example = "cohort.kmx -o cohort.tsv",
    .flags = (const flag *const[]){&text_output_flag, &samples_flag, NULL},
    .create_options = bioopt_dump_options_create,
    .run = run_dump,
};
