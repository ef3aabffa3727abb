/* Files of puzzles, for the commands that read or write them. */
#include "cli.h"

#include <stdlib.h>

enum { RECORDS_IN_A_PART = 4096 };

static bioopt_status read_each(const invocation *call, size_t first, bioopt_puzzles **lists,
                               bioopt_puzzles **puzzles)
{
    size_t count = 0;
    for (; operand(call, first + count); count++) {
        TRY(bioopt_puzzles_read(operand(call, first + count), &lists[count]));
    }
    return bioopt_puzzles_join((const bioopt_puzzles *const *)lists, count, puzzles);
}

bioopt_status read_puzzles(const invocation *call, size_t first, bioopt_puzzles **puzzles)
{
    if (!operand(call, first + 1)) {
        return bioopt_puzzles_read(operand(call, first), puzzles);
    }
    bioopt_puzzles **lists = calloc(call->argument_count, sizeof *lists);
    if (!lists) {
        return OUT_OF_MEMORY();
    }
    const bioopt_status status = read_each(call, first, lists, puzzles);
    for (size_t i = 0; i < call->argument_count; i++) {
        bioopt_puzzles_destroy(lists[i]);
    }
    free(lists);
    return status;
}

/* The text is several times the size of the records, so it is made in parts. */
static bioopt_status write_parts(const bioopt_puzzles *puzzles, bioopt_format format, sink *out)
{
    size_t count = 0;
    TRY(bioopt_puzzles_count(puzzles, &count));
    for (size_t first = 0; first < count; first += RECORDS_IN_A_PART) {
        const size_t part = count - first < RECORDS_IN_A_PART ? count - first : RECORDS_IN_A_PART;
        bioopt_buffer *text = NULL;
        TRY(bioopt_puzzles_format(puzzles, first, part, format, &text));
        TRY(sink_write(out, text));
    }
    return BIOOPT_OK;
}

bioopt_status write_puzzles(const invocation *call, const bioopt_puzzles *puzzles,
                            bioopt_format printed)
{
    const char *path = text_path(call);
    if (path) {
        sink out = {0};
        TRY(sink_open(call, &out));
        TRY(sink_close(&out, write_parts(puzzles, output_format(call, BIOOPT_FORMAT_JSON), &out)));
    }
    if (flag_value(call, &json_flag)) {
        return write_parts(puzzles, BIOOPT_FORMAT_JSON, &(sink){0});
    }
    return path ? BIOOPT_OK : write_parts(puzzles, printed, &(sink){0});
}
