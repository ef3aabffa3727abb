/* The inside of a sheet. */
#pragma once

#include "core/names.h"
#include "io/source.h"

#include <bioopt/sheet.h>

enum { SHEET_MOST_SAMPLES = 1000000 };

typedef struct {
    source from; /* owned by the sheet */
    bioopt_mate mate;
} sample_file;

typedef enum { SPLIT_UNSET, SPLIT_TRAIN, SPLIT_TEST } sample_split;

typedef struct {
    char *class_name; /* NULL if unknown */
    char *group;      /* NULL if the sample stands alone */
    char *batch;      /* NULL if unknown */
    sample_split split;
    double library_size; /* 0 if not given */
    sample_file *files;
    size_t file_count;
    size_t file_capacity;
    size_t line; /* 0 unless it was read from text */
} sheet_sample;

struct bioopt_sheet {
    char *origin; /* what messages call the sheet: its path, or "the sheet" */
    name_list names;
    sheet_sample *samples; /* one for each name */
    size_t sample_capacity;
    const char **paths; /* of every file, borrowed from the samples */
    size_t path_count;
    size_t path_capacity;
};

/* An empty sheet that messages call `origin`. */
CHECKED bioopt_status sheet_create(const char *origin, bioopt_sheet **sheet);
CHECKED bioopt_status sheet_copy(const bioopt_sheet *sheet, bioopt_sheet **copy);

/* Returns `status`. If that is a failure, it first destroys the sheet and sets it to NULL. */
CHECKED bioopt_status sheet_keep_if_ok(bioopt_status status, bioopt_sheet **sheet);

CHECKED bioopt_status sample_set_library_size(sheet_sample *sample, double size);

/* Adds a sample with the class, group, batch, split and line of `like`. */
CHECKED bioopt_status sheet_add_like(bioopt_sheet *sheet, const char *name,
                                     const sheet_sample *like);

/* Refuses classes that differ only in letter case or stray spaces, which is nearly always a slip.
 */
CHECKED bioopt_status sheet_check_spellings(const bioopt_sheet *sheet);

/* Puts "ORIGIN:LINE: sample 'NAME': " before the current message, and returns `status`:
 * return sheet_blame(sheet, i, FAIL(BIOOPT_ERROR_INPUT, "it has no class")); */
CHECKED bioopt_status sheet_blame(const bioopt_sheet *sheet, size_t sample, bioopt_status status);

/* Checks that each sample has files, that each can be read, and that none is listed twice under
 * any name. It uses up nothing from a pipe. `bytes` is their total size, where that is known. */
CHECKED bioopt_status sheet_check_files(const bioopt_sheet *sheet, uint64_t *bytes);

/* A no-break space, as from a web page, or a space at either end would unseen make one label into
 * two. NULL is left alone. */
void label_tidy_spaces(char *label);

/* Samples that were added one by one, as from a command's arguments, come from no sheet that the
 * user knows of. */
bool sheet_added_singly(const bioopt_sheet *sheet, size_t sample);
