/* A sheet as it was understood: for a person to check, and for a workflow to make jobs from. */
#include "io/json.h"
#include "io/sheet.h"

#include <math.h>

/* Each is also the heading of a column that lists such files. */
static const char *const mate_names[] = {
    [BIOOPT_MATE_AUTO] = "reads", [BIOOPT_MATE_FIRST] = "r1", [BIOOPT_MATE_SECOND] = "r2"};

typedef struct {
    const char *column;
    const char *value; /* NULL if it was not given */
} fact;

enum { FACTS = 4 };

static fact fact_at(const sheet_sample *sample, size_t index)
{
    static const char *const splits[] = {[SPLIT_TRAIN] = "train", [SPLIT_TEST] = "test"};
    const fact facts[FACTS] = {{"class", sample->class_name},
                               {"group", sample->group},
                               {"batch", sample->batch},
                               {"split", splits[sample->split]}};
    return facts[index];
}

static void print_fact(bioopt_buffer *text, const char *column, const char *value)
{
    buffer_show(text, "  %-5s  %s", column, value);
    buffer_puts(text, "\n");
}

static void print_sample(bioopt_buffer *text, const char *name, const sheet_sample *sample)
{
    buffer_show(text, "%s", name);
    buffer_puts(text, "\n");
    for (size_t i = 0; i < FACTS; i++) {
        const fact given = fact_at(sample, i);
        if (given.value) {
            print_fact(text, given.column, given.value);
        }
    }
    for (size_t i = 0; i < sample->file_count; i++) {
        const sample_file *file = &sample->files[i];
        print_fact(text, mate_names[file->mate], file->from.name);
    }
}

static void put_sample(json_writer *json, const char *name, const sheet_sample *sample)
{
    json_open_object(json, NULL);
    json_put_text(json, "sample", name);
    for (size_t i = 0; i < FACTS; i++) {
        json_put_text(json, fact_at(sample, i).column, fact_at(sample, i).value);
    }
    json_put_real(json, "library_size", sample->library_size > 0 ? sample->library_size : NAN);
    json_open_array(json, "files");
    for (size_t i = 0; i < sample->file_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "path", sample->files[i].from.name);
        json_put_text(json, "column", mate_names[sample->files[i].mate]);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static bioopt_status print_json(bioopt_buffer *text, const bioopt_sheet *sheet)
{
    json_writer json = json_begin_writing();
    json_put_text(&json, "version", bioopt_version());
    json_open_array(&json, "samples");
    for (size_t i = 0; i < sheet->names.count; i++) {
        put_sample(&json, names_at(&sheet->names, i), &sheet->samples[i]);
    }
    json_close(&json);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_sheet_format(const bioopt_sheet *sheet, bioopt_format format,
                                  bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(sheet && (format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON));
    bioopt_buffer draft = {0};
    if (format == BIOOPT_FORMAT_JSON) {
        return buffer_hand_over(&draft, print_json(&draft, sheet), text);
    }
    for (size_t i = 0; i < sheet->names.count; i++) {
        print_sample(&draft, names_at(&sheet->names, i), &sheet->samples[i]);
    }
    return buffer_hand_over(&draft, BIOOPT_OK, text);
}
