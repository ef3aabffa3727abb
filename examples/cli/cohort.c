/* The samples that a command works on: a sheet of reads, or a matrix with optional labels. */
#include "cli.h"

#include <string.h>
#include <strings.h>

const flag matrix_flag = {
    "matrix", "FILE", .input = true,
    .help = "Take values from a k-mer matrix or a features-by-samples table, not from reads."};
const flag labels_flag = {"labels", "FILE", .input = true,
                          .help = "The classes of the matrix's samples, matched by name."};

bioopt_status read_sheet(invocation *call, const char *path, bioopt_sheet **sheet)
{
    const char *const *files = NULL;
    size_t count = 0;
    TRY(bioopt_sheet_read(path, sheet));
    TRY(bioopt_sheet_files(*sheet, &files, &count));
    return add_inputs(call, files, count);
}

bioopt_status cohort_read_sheet(invocation *call, const char *sheet_path, cohort *samples)
{
    if (sheet_path || flag_value(call, &matrix_flag)) {
        samples->matrix_path = flag_value(call, &matrix_flag);
    }
    const char *matrix_path = samples->matrix_path;
    const char *labels_path = flag_value(call, &labels_flag);
    if (sheet_path && matrix_path) {
        return WRONG_USAGE("give a sheet or --matrix, not both; a matrix's classes go in --labels");
    }
    if (labels_path && !matrix_path) {
        return WRONG_USAGE("--labels goes with --matrix; a sheet holds its own classes");
    }
    if (!sheet_path && !matrix_path) {
        return WRONG_USAGE("there are no samples: give a sheet or --matrix FILE");
    }
    const char *extension = sheet_path ? strrchr(sheet_path, '.') : NULL;
    if (extension && (strcasecmp(extension, ".kmx") == 0 || strcasecmp(extension, ".kmers") == 0)) {
        return WRONG_USAGE("%s is not a sheet: give it with --matrix", sheet_path);
    }
    const char *path = sheet_path ? sheet_path : labels_path;
    return path ? read_sheet(call, path, &samples->sheet) : BIOOPT_OK;
}

bioopt_status cohort_read_matrix(cohort *samples)
{
    const char *path = samples->matrix_path;
    return path ? bioopt_matrix_read(path, &samples->matrix) : BIOOPT_OK;
}

void cohort_clear(cohort *samples)
{
    bioopt_sheet_destroy(samples->sheet);
    bioopt_matrix_destroy(samples->matrix);
    *samples = (cohort){0};
}
