/* Where results go: standard output, or the path given by -o. */
#include "cli.h"

#include <errno.h>
#include <string.h>

const flag text_output_flag = {"output", "FILE", .letter = 'o',
                               .help = "Write the table to this file, not to standard output."};

static bioopt_status refuse_stream(const FILE *stream)
{
    return FAIL(BIOOPT_ERROR_FILE, "standard %s: cannot write: %s",
                stream == stdout ? "output" : "error", strerror(errno));
}

static const char *text_path(const invocation *call)
{
    const char *path = flag_value(call, &text_output_flag);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

bioopt_status sink_check(const invocation *call)
{
    const char *path = text_path(call);
    return path ? bioopt_output_check(path, call->inputs, call->input_count) : BIOOPT_OK;
}

bioopt_status sink_open(const invocation *call, sink *out)
{
    const char *path = text_path(call);
    if (!path) {
        return BIOOPT_OK;
    }
    interrupt_defer(NULL);
    return bioopt_output_create(path, &out->file);
}

static bioopt_status write_text(bioopt_output *file, FILE *stream, const bioopt_buffer *text)
{
    const char *bytes = NULL;
    size_t size = 0;
    TRY(bioopt_buffer_view(text, &bytes, &size));
    if (file) {
        return bioopt_output_write(file, bytes, size);
    }
    const bool written = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
    return written ? BIOOPT_OK : refuse_stream(stream);
}

bioopt_status sink_write(sink *out, bioopt_buffer *text)
{
    const bioopt_status status = write_text(out->file, stdout, text);
    bioopt_buffer_destroy(text);
    return status;
}

bioopt_status print_text(FILE *stream, bioopt_buffer *text)
{
    const bioopt_status status = write_text(NULL, stream, text);
    bioopt_buffer_destroy(text);
    return status;
}

bioopt_status sink_close(sink *out, bioopt_status status)
{
    if (status == BIOOPT_OK && out->file) {
        status = bioopt_output_commit(out->file);
    }
    bioopt_output_destroy(out->file);
    out->file = NULL;
    return status;
}

bioopt_status write_result(const invocation *call, bioopt_buffer *text)
{
    sink out = {0};
    const bioopt_status status = sink_open(call, &out);
    if (status != BIOOPT_OK) {
        bioopt_buffer_destroy(text);
        return status;
    }
    return sink_close(&out, sink_write(&out, text));
}

bioopt_status save_path(const invocation *call, const flag *output, const char **path)
{
    *path = flag_value(call, output);
    if (*path && strcmp(*path, "-") == 0) {
        return WRONG_USAGE("this result cannot go to standard output: give -o %s", output->value);
    }
    return BIOOPT_OK;
}

bioopt_format report_format(const invocation *call)
{
    return flag_value(call, &json_flag) ? BIOOPT_FORMAT_JSON : BIOOPT_FORMAT_TEXT;
}

bool table_wanted(const invocation *call)
{
    return !flag_value(call, &json_flag) || text_path(call);
}

bioopt_status flush_stdout(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? BIOOPT_OK : refuse_stream(stdout);
}
