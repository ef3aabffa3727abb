/* From a sheet of read files to a signature of five k-mers.
 *
 *     cc signature.c $(pkg-config --cflags --libs bioopt) -o signature
 *     ./signature samples.tsv */
#include <bioopt/bioopt.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: signature SHEET\n", stderr);
        return 2;
    }
    bioopt_sheet *sheet = NULL;
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    bioopt_selection *selection = NULL;
    bioopt_buffer *report = NULL;
    const char *text = NULL;

    /* Each call gives BIOOPT_OK, which is 0, so the first failure ends the chain. */
    const int failed = bioopt_sheet_read(argv[1], &sheet) ||
                       bioopt_gecko_options_create(&options) ||
                       bioopt_options_set_int(options, "size", 5) ||
                       bioopt_gecko_start(sheet, NULL, options, &run) || bioopt_run_finish(run) ||
                       bioopt_gecko_result(run, &selection) ||
                       bioopt_selection_format(selection, BIOOPT_FORMAT_TEXT, &report) ||
                       bioopt_buffer_view(report, &text, NULL);
    if (failed) {
        fprintf(stderr, "%s\n", bioopt_last_error());
    } else {
        fputs(text, stdout);
    }

    bioopt_buffer_destroy(report);
    bioopt_selection_destroy(selection);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    bioopt_sheet_destroy(sheet);
    return failed;
}
