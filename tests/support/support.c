#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct kept_path {
    struct kept_path *next;
    char text[];
} kept_path;

static kept_path *kept_paths;
static char *scratch_folder;

void check_status(bioopt_status actual, bioopt_status expected, const char *words, const char *file,
                  int line)
{
    if (actual != expected) {
        print_error("status %d, not %d: %s\n", actual, expected, actual ? bioopt_last_error() : "");
        _fail(file, line);
    }
    check_contains(bioopt_last_error(), words, file, line);
}

void check_between(double actual, double low, double high, const char *file, int line)
{
    if (!(actual >= low && actual <= high)) {
        print_error("%.10g is not between %.10g and %.10g\n", actual, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (*words && !strstr(text, words)) {
        print_error("\"%s\" lacks \"%s\"\n", text, words);
        _fail(file, line);
    }
}

static char *join(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    kept_path *path = malloc(sizeof *path + size);
    if (!path) {
        abort();
    }
    (void)snprintf(path->text, size, "%s/%s", folder, name);
    path->next = kept_paths;
    kept_paths = path;
    return path->text;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts;
    (void)type;
    (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

__attribute__((destructor)) static void clean_up(void)
{
    if (scratch_folder) {
        remove_tree(scratch_folder);
    }
    while (kept_paths) {
        kept_path *next = kept_paths->next;
        free(kept_paths);
        kept_paths = next;
    }
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *temporary = getenv("TMPDIR");
        scratch_folder = join(temporary ? temporary : P_tmpdir, "bioopt-test-XXXXXX");
        assert_non_null(mkdtemp(scratch_folder));
    }
    return join(scratch_folder, name);
}

const char *scratch_write(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_write(name, text, strlen(text));
}

const char *data_path(const char *name)
{
    const char *folder = getenv("BIOOPT_DATA");
    const char *path = join(folder ? folder : "../shared/data", name);
    if (access(path, R_OK) != 0) {
        print_message("%s is absent; set BIOOPT_DATA to run this test\n", path);
        skip();
    }
    return path;
}

void set_options(bioopt_options *options, const char *settings)
{
    char name[64];
    char value[256];
    for (int used = 0; sscanf(settings, " %63[^=]=%255s%n", name, value, &used) == 2;) {
        assert_ok(bioopt_options_set(options, name, value));
        settings += used;
    }
}
