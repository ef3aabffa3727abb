/* Slips that only a whole sheet shows: files that are missing or listed twice, and classes that are
 * spelt in two ways. */
#include "core/memory.h"
#include "core/text.h"
#include "io/sheet.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files seen so far, each known by its device and inode, with the sample that lists it. */
typedef struct {
    name_list identities;
    size_t *samples;
    uint64_t bytes;
} file_census;

static bioopt_status inspect_file(const char *path, struct stat *facts)
{
    if (strcmp(path, "-") == 0) {
        return fstat(STDIN_FILENO, facts) == 0 ? BIOOPT_OK : FAIL_SYSTEM("standard input", "read");
    }
    if (stat(path, facts) != 0 || access(path, R_OK) != 0) {
        return FAIL_SYSTEM(path, "open");
    }
    if (S_ISDIR(facts->st_mode)) {
        errno = EISDIR;
        return FAIL_SYSTEM(path, "read");
    }
    return BIOOPT_OK;
}

static bioopt_status count_file(const bioopt_sheet *sheet, size_t sample, source from,
                                file_census *census)
{
    if (from.bytes) {
        census->bytes += from.size;
        return BIOOPT_OK;
    }
    struct stat facts;
    TRY(inspect_file(from.name, &facts));
    census->bytes += S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    char identity[48];
    text_format(identity, sizeof identity, "%jx:%jx", (uintmax_t)facts.st_dev,
                (uintmax_t)facts.st_ino);
    const size_t earlier = names_find(&census->identities, identity);
    if (earlier != NAME_ABSENT && census->samples[earlier] == sample) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s is listed twice", from.name);
    }
    if (earlier != NAME_ABSENT) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s is listed twice: it is already a file of sample '%s'",
                    from.name, names_at(&sheet->names, census->samples[earlier]));
    }
    census->samples[census->identities.count] = sample;
    return names_add(&census->identities, identity, NULL);
}

static bioopt_status count_sample_files(const bioopt_sheet *sheet, size_t index,
                                        file_census *census)
{
    const sheet_sample *sample = &sheet->samples[index];
    if (sample->file_count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "it has no files: give them in a column r1, r2 or reads");
    }
    for (size_t i = 0; i < sample->file_count; i++) {
        TRY(count_file(sheet, index, sample->files[i].from, census));
    }
    return BIOOPT_OK;
}

bioopt_status sheet_check_files(const bioopt_sheet *sheet, uint64_t *bytes)
{
    file_census census = {0};
    bioopt_status status = ALLOC(census.samples, sheet->path_count);
    for (size_t i = 0; status == BIOOPT_OK && i < sheet->names.count; i++) {
        status = count_sample_files(sheet, i, &census);
        const bool goes_without_saying =
            sheet->names.count == 1 && sheet->path_count > 0 && sheet_added_singly(sheet, i);
        if (status != BIOOPT_OK && !goes_without_saying) {
            status = sheet_blame(sheet, i, status);
        }
    }
    GIVE(bytes, census.bytes);
    names_clear(&census.identities);
    memory_free(census.samples);
    return status;
}

/* AA, Aa and aa really are different. */
static bool is_genotype(const char *name)
{
    return strlen(name) == 2 && text_lower(name[0]) == text_lower(name[1]);
}

/* Adds a class as it would be without stray spaces, and in lower case unless it is a genotype. */
static bioopt_status add_plain(name_list *plain, const char *name, size_t *index)
{
    char *copy = NULL;
    TRY(COPY_STRING(copy, name));
    label_tidy_spaces(copy);
    const bioopt_status status =
        is_genotype(copy) ? names_add(plain, copy, index) : names_add_folded(plain, copy, index);
    memory_free(copy);
    return status;
}

/* `spelt` holds the classes of `plain` as they were first written. */
static bioopt_status check_spellings(const bioopt_sheet *sheet, name_list *plain, name_list *spelt)
{
    for (size_t i = 0; i < sheet->names.count; i++) {
        const char *name = sheet->samples[i].class_name;
        if (!name) {
            continue;
        }
        size_t index = 0;
        TRY(add_plain(plain, name, &index));
        TRY(names_add(spelt, name, NULL));
        if (spelt->count > plain->count) {
            return sheet_blame(sheet, i,
                               FAIL(BIOOPT_ERROR_INPUT,
                                    "its class '%s' differs from '%s' only in letter case or "
                                    "spaces: spell them alike, or more differently",
                                    name, names_at(spelt, index)));
        }
    }
    return BIOOPT_OK;
}

bioopt_status sheet_check_spellings(const bioopt_sheet *sheet)
{
    name_list plain = {0};
    name_list spelt = {0};
    const bioopt_status status = check_spellings(sheet, &plain, &spelt);
    names_clear(&plain);
    names_clear(&spelt);
    return status;
}
