/* Where results go: standard output, or the path given by -o. */
#include "cli.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

const flag text_output_flag = {"output", "FILE", .letter = 'o',
                               .help = "Write the result to this file, not to standard output."};

static bioopt_status refuse_stream(const FILE *stream)
{
    return FAIL(BIOOPT_ERROR_FILE, "standard %s: cannot write: %s",
                stream == stdout ? "output" : "error", strerror(errno));
}

const char *text_path(const invocation *call)
{
    const char *path = flag_value(call, &text_output_flag);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

bioopt_status sink_check(const invocation *call)
{
    return check_outputs(call, (const flag *const[]){&text_output_flag, NULL});
}

static bioopt_status sink_open_at(const char *path, sink *out)
{
    if (!path) {
        return BIOOPT_OK;
    }
    interrupt_defer(NULL);
    return bioopt_output_create(path, &out->file);
}

bioopt_status sink_open(const invocation *call, sink *out)
{
    return sink_open_at(text_path(call), out);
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

bioopt_status write_file(const char *path, bioopt_buffer *text)
{
    sink out = {0};
    const bioopt_status status = sink_open_at(path, &out);
    if (status != BIOOPT_OK) {
        bioopt_buffer_destroy(text);
        return status;
    }
    return sink_close(&out, sink_write(&out, text));
}

bioopt_status write_result(const invocation *call, bioopt_buffer *text)
{
    return write_file(text_path(call), text);
}

bioopt_status save_path(const invocation *call, const flag *output, const char **path)
{
    *path = flag_value(call, output);
    if (*path && strcmp(*path, "-") == 0) {
        return WRONG_USAGE("this result cannot go to standard output: give --%s %s", output->name,
                           output->value);
    }
    return BIOOPT_OK;
}

bioopt_status check_outputs(const invocation *call, const flag *const *outputs)
{
    for (const flag *const *output = outputs; *output; output++) {
        const char *path = text_path(call);
        if (*output != &text_output_flag) {
            TRY(save_path(call, *output, &path));
        }
        for (const flag *const *other = outputs; path && other < output; other++) {
            if (flag_value(call, *other) && strcmp(flag_value(call, *other), path) == 0) {
                return WRONG_USAGE("--%s and --%s are both %s", (*other)->name, (*output)->name,
                                   path);
            }
        }
        TRY(path ? bioopt_output_check(path, call->inputs, call->input_count) : BIOOPT_OK);
    }
    return BIOOPT_OK;
}

bioopt_format report_format(const invocation *call)
{
    return flag_value(call, &json_flag) ? BIOOPT_FORMAT_JSON : BIOOPT_FORMAT_TEXT;
}

bioopt_format output_format(const invocation *call, bioopt_format usual)
{
    static const struct {
        const char *extension;
        bioopt_format format;
    } known[] = {
        {".txt", BIOOPT_FORMAT_TEXT}, {".json", BIOOPT_FORMAT_JSON}, {".tsv", BIOOPT_FORMAT_TSV}};
    const char *extension = text_path(call) ? strrchr(text_path(call), '.') : NULL;
    for (size_t i = 0; extension && i < sizeof known / sizeof *known; i++) {
        if (strcasecmp(extension, known[i].extension) == 0) {
            return known[i].format;
        }
    }
    return usual;
}

bool table_wanted(const invocation *call)
{
    return !flag_value(call, &json_flag) || text_path(call);
}

bioopt_status write_report(const invocation *call, formatter format, const void *result)
{
    bioopt_buffer *text = NULL;
    if (table_wanted(call)) {
        TRY(format(result, BIOOPT_FORMAT_TEXT, &text));
        TRY(write_result(call, text));
    }
    if (report_format(call) == BIOOPT_FORMAT_JSON) {
        TRY(format(result, BIOOPT_FORMAT_JSON, &text));
        TRY(print_text(stdout, text));
    }
    return BIOOPT_OK;
}

bioopt_status flush_stdout(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? BIOOPT_OK : refuse_stream(stdout);
}
