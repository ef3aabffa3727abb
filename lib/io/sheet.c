/* A sheet in memory. sheet_read.c fills one from text. */
#include "io/sheet.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"

#include <string.h>

static const char unnamed_origin[] = "the sheet";

bioopt_status sheet_create(const char *origin, bioopt_sheet **sheet)
{
    TRY(ALLOC(*sheet, 1));
    return sheet_keep_if_ok(COPY_STRING((*sheet)->origin, origin), sheet);
}

bioopt_status sheet_keep_if_ok(bioopt_status status, bioopt_sheet **sheet)
{
    if (status != BIOOPT_OK) {
        bioopt_sheet_destroy(*sheet);
        *sheet = NULL;
    }
    return status;
}

bioopt_status bioopt_sheet_create(bioopt_sheet **sheet)
{
    REQUIRE_OUT(sheet);
    return sheet_create(unnamed_origin, sheet);
}

static void file_clear(sample_file *file)
{
    memory_free((void *)file->from.name);
    memory_free((void *)file->from.bytes);
}

void bioopt_sheet_destroy(bioopt_sheet *sheet)
{
    if (!sheet) {
        return;
    }
    for (size_t i = 0; i < sheet->names.count; i++) {
        sheet_sample *sample = &sheet->samples[i];
        for (size_t j = 0; j < sample->file_count; j++) {
            file_clear(&sample->files[j]);
        }
        memory_free(sample->files);
        memory_free(sample->class_name);
        memory_free(sample->group);
        memory_free(sample->batch);
    }
    names_clear(&sheet->names);
    memory_free(sheet->samples);
    memory_free((void *)sheet->paths);
    memory_free(sheet->origin);
    memory_free(sheet);
}

bool sheet_added_singly(const bioopt_sheet *sheet, size_t sample)
{
    return sheet->samples[sample].line == 0 && strcmp(sheet->origin, unnamed_origin) == 0;
}

bioopt_status sheet_blame(const bioopt_sheet *sheet, size_t sample, bioopt_status status)
{
    const char *name = names_at(&sheet->names, sample);
    if (sheet_added_singly(sheet, sample)) {
        return FAIL(status, "sample '%.200s': %s", name, bioopt_last_error());
    }
    char line[32] = "";
    if (sheet->samples[sample].line > 0) {
        text_format(line, sizeof line, ":%zu", sheet->samples[sample].line);
    }
    return FAIL(status, "%s%s: sample '%.200s': %s", sheet->origin, line, name,
                bioopt_last_error());
}

static bioopt_status check_new_name(const bioopt_sheet *sheet, const char *name)
{
    TRY(cell_check_name(name, "sample"));
    if (names_find(&sheet->names, name) != NAME_ABSENT) {
        return FAIL(BIOOPT_ERROR_INPUT, "duplicate sample '%.200s': each name may be used once",
                    name);
    }
    if (sheet->names.count == SHEET_MOST_SAMPLES) {
        return FAIL(BIOOPT_ERROR_LIMIT, "more samples than the limit of %d", SHEET_MOST_SAMPLES);
    }
    return BIOOPT_OK;
}

static bioopt_status set_name(char **field, const char *name, const char *kind)
{
    char *copy = NULL;
    if (name && *name) {
        TRY(cell_check_name(name, kind));
        TRY(COPY_STRING(copy, name));
    }
    memory_free(*field);
    *field = copy;
    return BIOOPT_OK;
}

void label_tidy_spaces(char *label)
{
    for (char *space = label; space && (space = strstr(space, "\xC2\xA0"));) {
        *space++ = ' ';
        memmove(space, space + 1, strlen(space));
    }
    if (label) {
        const char *start = label + strspn(label, " ");
        size_t length = strlen(start);
        while (length > 0 && start[length - 1] == ' ') {
            length--;
        }
        memmove(label, start, length);
        label[length] = '\0';
    }
}

static bioopt_status set_label(char **field, const char *name, const char *kind)
{
    TRY(set_name(field, name, kind));
    label_tidy_spaces(*field);
    return BIOOPT_OK;
}

bioopt_status bioopt_sheet_add_sample(bioopt_sheet *sheet, const char *sample,
                                      const char *class_name)
{
    REQUIRE(sheet && sample);
    TRY(check_new_name(sheet, sample));
    TRY(GROW(sheet->samples, sheet->sample_capacity, sheet->names.count + 1));
    sheet_sample *added = &sheet->samples[sheet->names.count];
    *added = (sheet_sample){0};
    TRY(set_name(&added->class_name, class_name, "class"));
    const bioopt_status status = names_add(&sheet->names, sample, NULL);
    if (status != BIOOPT_OK) {
        memory_free(added->class_name);
    }
    return status;
}

static bioopt_status find_sample(bioopt_sheet *sheet, const char *name, sheet_sample **sample)
{
    const size_t index = names_find(&sheet->names, name);
    if (index == NAME_ABSENT) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "%s has no sample '%s'", sheet->origin, name);
    }
    *sample = &sheet->samples[index];
    return BIOOPT_OK;
}

static bioopt_status copy_source(source from, source *copy)
{
    copy->size = from.size;
    TRY(COPY_STRING(copy->name, from.name));
    return from.bytes ? memory_status(copy->bytes = memory_copy(from.bytes, from.size, 1))
                      : BIOOPT_OK;
}

static bioopt_status add_source(bioopt_sheet *sheet, const char *name, source from,
                                bioopt_mate mate)
{
    sheet_sample *sample = NULL;
    TRY(find_sample(sheet, name, &sample));
    TRY(GROW(sheet->paths, sheet->path_capacity, sheet->path_count + 1));
    TRY(GROW(sample->files, sample->file_capacity, sample->file_count + 1));
    sample_file file = {.mate = mate};
    const bioopt_status status = copy_source(from, &file.from);
    if (status != BIOOPT_OK) {
        file_clear(&file);
        return status;
    }
    sample->files[sample->file_count++] = file;
    if (!from.bytes) {
        sheet->paths[sheet->path_count++] = file.from.name;
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_sheet_add_file(bioopt_sheet *sheet, const char *sample, const char *path,
                                    bioopt_mate mate)
{
    REQUIRE(sheet && sample && path);
    REQUIRE(mate >= BIOOPT_MATE_AUTO && mate <= BIOOPT_MATE_SECOND);
    return add_source(sheet, sample, source_file(path), mate);
}

bioopt_status bioopt_sheet_add_bytes(bioopt_sheet *sheet, const char *sample, const void *bytes,
                                     size_t size, bioopt_mate mate)
{
    REQUIRE(sheet && sample && (bytes || size == 0));
    REQUIRE(mate >= BIOOPT_MATE_AUTO && mate <= BIOOPT_MATE_SECOND);
    char name[256];
    text_format(name, sizeof name, "the data of '%.200s'", sample);
    return add_source(sheet, sample, source_memory(name, bytes, size), mate);
}

static bioopt_status set_split(sheet_sample *sample, const char *value)
{
    if (!value) {
        sample->split = SPLIT_UNSET;
    } else if (cell_rank(value, "train training")) {
        sample->split = SPLIT_TRAIN;
    } else if (cell_rank(value, "test testing")) {
        sample->split = SPLIT_TEST;
    } else {
        return FAIL(BIOOPT_ERROR_INPUT, "split must be 'train' or 'test', not '%s'", value);
    }
    return BIOOPT_OK;
}

bioopt_status sample_set_library_size(sheet_sample *sample, double size)
{
    if (!(size > 0)) {
        return FAIL(BIOOPT_ERROR_INPUT, "library_size must be above 0, not %g", size);
    }
    sample->library_size = size;
    return BIOOPT_OK;
}

static bioopt_status set_library_size(sheet_sample *sample, const char *value)
{
    double size = 0;
    if (!value) {
        sample->library_size = 0;
        return BIOOPT_OK;
    }
    if (!text_to_real(value, &size)) {
        return FAIL(BIOOPT_ERROR_INPUT, "library_size must be a number, not '%s'", value);
    }
    return sample_set_library_size(sample, size);
}

bioopt_status bioopt_sheet_set(bioopt_sheet *sheet, const char *sample, const char *column,
                               const char *value)
{
    REQUIRE(sheet && sample && column);
    sheet_sample *found = NULL;
    TRY(find_sample(sheet, sample, &found));
    if (text_same_name(column, "class")) {
        return set_name(&found->class_name, value, "class");
    }
    if (text_same_name(column, "group")) {
        return set_label(&found->group, value, "group");
    }
    if (text_same_name(column, "batch")) {
        return set_label(&found->batch, value, "batch");
    }
    if (text_same_name(column, "split")) {
        return set_split(found, value);
    }
    if (text_same_name(column, "library_size")) {
        return set_library_size(found, value);
    }
    return FAIL(BIOOPT_ERROR_ARGUMENT,
                "the column must be 'class', 'group', 'batch', 'split' or 'library_size', not '%s'",
                column);
}

bioopt_status bioopt_sheet_count(const bioopt_sheet *sheet, size_t *samples)
{
    REQUIRE(sheet && samples);
    *samples = sheet->names.count;
    return BIOOPT_OK;
}

bioopt_status bioopt_sheet_sample(const bioopt_sheet *sheet, size_t index, const char **sample,
                                  const char **class_name)
{
    REQUIRE(sheet && index < sheet->names.count);
    GIVE(sample, names_at(&sheet->names, index));
    GIVE(class_name, sheet->samples[index].class_name);
    return BIOOPT_OK;
}

bioopt_status bioopt_sheet_files(const bioopt_sheet *sheet, const char *const **paths,
                                 size_t *count)
{
    REQUIRE(sheet);
    GIVE(paths, sheet->paths);
    GIVE(count, sheet->path_count);
    return BIOOPT_OK;
}

bioopt_status sheet_add_like(bioopt_sheet *sheet, const char *name, const sheet_sample *like)
{
    TRY(bioopt_sheet_add_sample(sheet, name, like->class_name));
    sheet_sample *added = &sheet->samples[sheet->names.count - 1];
    added->split = like->split;
    added->line = like->line;
    TRY(set_name(&added->group, like->group, "group"));
    return set_name(&added->batch, like->batch, "batch");
}

static bioopt_status copy_samples(const bioopt_sheet *sheet, bioopt_sheet *copy)
{
    for (size_t i = 0; i < sheet->names.count; i++) {
        const char *name = names_at(&sheet->names, i);
        const sheet_sample *sample = &sheet->samples[i];
        TRY(sheet_add_like(copy, name, sample));
        copy->samples[i].library_size = sample->library_size;
        for (size_t j = 0; j < sample->file_count; j++) {
            TRY(add_source(copy, name, sample->files[j].from, sample->files[j].mate));
        }
    }
    return BIOOPT_OK;
}

bioopt_status sheet_copy(const bioopt_sheet *sheet, bioopt_sheet **copy)
{
    TRY(sheet_create(sheet->origin, copy));
    return sheet_keep_if_ok(copy_samples(sheet, *copy), copy);
}
