/* A file is written under a hidden name beside its target, flushed to the disk, and renamed. What
 * cannot be replaced, such as a pipe or a device, is written to directly. */
#include "io/output.h"

#include "core/memory.h"
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct bioopt_output {
    char *name;               /* as the caller gave it */
    char target[PATH_MAX];    /* the same, with symbolic links followed */
    char temporary[PATH_MAX]; /* empty unless we have a file to rename or remove */
    int descriptor;           /* -1 once it is closed, or has failed */
    int lock; /* the temporary file again, which keeps it from being tidied away; or -1 */
};

bioopt_status output_refuse(const char *path, int cause)
{
    errno = cause;
    return FAIL_SYSTEM(path, "write");
}

/* The length of the folder in `path`, with its slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* The descriptor that a path such as /dev/fd/1 stands for, or -1. Even if a file lies behind it, we
 * must write where it points: the shell may be appending. */
static int descriptor_named(const char *path)
{
    const int length = folder_length(path);
    int64_t number = -1;
    const bool is_listed = (length == 8 && strncmp(path, "/dev/fd/", 8) == 0) ||
                           (length == 14 && strncmp(path, "/proc/self/fd/", 14) == 0);
    return is_listed && text_to_int(path + length, &number) && number >= 0 && number <= INT_MAX
               ? (int)number
               : -1;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static bioopt_status follow_links(const char *path, char target[PATH_MAX])
{
    size_t length = text_format(target, PATH_MAX, "%s", path);
    for (int i = 0; i < MOST_LINKS; i++) {
        if (length == 0 || length >= PATH_MAX) {
            return output_refuse(path, length == 0 ? ENOENT : ENAMETOOLONG);
        }
        char link[PATH_MAX];
        const ssize_t size = descriptor_named(target) < 0 ? readlink(target, link, PATH_MAX) : -1;
        if (size <= 0) {
            return errno == ENAMETOOLONG ? output_refuse(path, errno) : BIOOPT_OK;
        }
        const size_t kept = link[0] == '/' ? 0 : (size_t)folder_length(target);
        length = kept + text_format(target + kept, PATH_MAX - kept, "%.*s", (int)size, link);
    }
    return output_refuse(path, ELOOP);
}

static bioopt_status open_temporary(bioopt_output *output, mode_t mode)
{
    output->lock =
        temporary_open(output->target, folder_length(output->target), mode, output->temporary);
    if (output->lock < 0) {
        output->temporary[0] = '\0';
    } else {
        output->descriptor = fcntl(output->lock, F_DUPFD_CLOEXEC, 0);
    }
    return output->descriptor >= 0 ? BIOOPT_OK : FAIL_SYSTEM(output->name, "write");
}

static bioopt_status open_output(bioopt_output *output, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (extension && text_same_name(extension, ".gz")) {
        return FAIL(BIOOPT_ERROR_OPTION, "%s: results are written uncompressed: drop the .gz",
                    path);
    }
    TRY(COPY_STRING(output->name, path));
    errno = 0;
    TRY(follow_links(path, output->target));
    const int inherited = descriptor_named(output->target);
    struct stat facts;
    if (inherited >= 0) {
        output->descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    } else if (stat(path, &facts) != 0) {
        return open_temporary(output, 0666);
    } else if (!S_ISREG(facts.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (access(path, W_OK) == 0) {
        return open_temporary(output, facts.st_mode & 0777); /* a private file stays private */
    }
    return output->descriptor >= 0 ? BIOOPT_OK : FAIL_SYSTEM(path, "write");
}

bioopt_status bioopt_output_create(const char *path, bioopt_output **output)
{
    REQUIRE_OUT(output);
    REQUIRE(path);
    TRY(ALLOC(*output, 1));
    (*output)->descriptor = -1;
    (*output)->lock = -1;
    const bioopt_status status = open_output(*output, path);
    if (status != BIOOPT_OK) {
        bioopt_output_destroy(*output);
        *output = NULL;
    }
    return status;
}

static bioopt_status require_open(const bioopt_output *output)
{
    if (output->descriptor < 0) {
        return FAIL(BIOOPT_ERROR_STATE, "%s is already committed, or has failed", output->name);
    }
    return BIOOPT_OK;
}

/* Closes the file, so that what is incomplete can never be committed. */
static bioopt_status give_up(bioopt_output *output)
{
    const int cause = errno;
    close(output->descriptor);
    output->descriptor = -1;
    return output_refuse(output->name, cause);
}

bioopt_status bioopt_output_write(bioopt_output *output, const void *bytes, size_t size)
{
    REQUIRE(output && (bytes || size == 0));
    TRY(require_open(output));
    return descriptor_write(output->descriptor, bytes, size) ? BIOOPT_OK : give_up(output);
}

static bioopt_status finish(bioopt_output *output, bool flush)
{
    TRY(require_open(output));
    if (flush && output->temporary[0] && fsync(output->descriptor) != 0 && errno != EINVAL) {
        return give_up(output);
    }
    const int result = close(output->descriptor);
    output->descriptor = -1;
    return result == 0 ? BIOOPT_OK : FAIL_SYSTEM(output->name, "write");
}

bioopt_status output_put_in_place(bioopt_output *output)
{
    if (output->temporary[0] && rename(output->temporary, output->target) != 0) {
        return FAIL_SYSTEM(output->name, "write");
    }
    output->temporary[0] = '\0';
    return BIOOPT_OK;
}

bioopt_status bioopt_output_commit(bioopt_output *output)
{
    REQUIRE(output);
    TRY(finish(output, true));
    return output_put_in_place(output);
}

bioopt_status output_commit_lazily(bioopt_output *output)
{
    TRY(finish(output, false));
    return output_put_in_place(output);
}

bool output_link(int descriptor, const char *path)
{
    char open_file[32];
    text_format(open_file, sizeof open_file, "/proc/self/fd/%d", descriptor);
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && facts.st_nlink == 1 &&
           linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

void bioopt_output_destroy(bioopt_output *output)
{
    if (!output) {
        return;
    }
    if (output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (output->temporary[0]) {
        unlink(output->temporary);
    }
    if (output->lock >= 0) {
        close(output->lock);
    }
    memory_free(output->name);
    memory_free(output);
}

/* Does all but put the file in its place. */
bioopt_status output_prepare(const char *path, const void *bytes, size_t size,
                             bioopt_output **output)
{
    TRY(bioopt_output_create(path, output));
    TRY(bioopt_output_write(*output, bytes, size));
    return finish(*output, true);
}

bioopt_status output_save(const char *path, const void *bytes, size_t size)
{
    bioopt_output *output = NULL;
    bioopt_status status = output_prepare(path, bytes, size, &output);
    if (status == BIOOPT_OK) {
        status = output_put_in_place(output);
    }
    bioopt_output_destroy(output);
    return status;
}

static bioopt_status refuse_inputs(const char *path, const struct stat *facts,
                                   const char *const *inputs, size_t input_count)
{
    for (size_t i = 0; i < input_count; i++) {
        if (!inputs[i]) {
            continue;
        }
        struct stat input;
        const int result =
            strcmp(inputs[i], "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(inputs[i], &input);
        if (result == 0 && input.st_dev == facts->st_dev && input.st_ino == facts->st_ino) {
            return FAIL(BIOOPT_ERROR_FILE, "%s: the output would overwrite the input %s", path,
                        inputs[i]);
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_output_check(const char *path, const char *const *inputs, size_t input_count)
{
    REQUIRE(path && (inputs || input_count == 0) && input_count <= PTRDIFF_MAX);
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (exists && S_ISFIFO(facts.st_mode)) {
        return BIOOPT_OK; /* opening and closing it would tell its reader that we are done */
    }
    if (exists && S_ISREG(facts.st_mode)) {
        TRY(refuse_inputs(path, &facts, inputs, input_count));
    }
    bioopt_output *trial = NULL;
    TRY(bioopt_output_create(path, &trial));
    if (trial->temporary[0]) {
        char folder[PATH_MAX];
        text_format(folder, PATH_MAX, "%.*s.", folder_length(trial->target), trial->target);
        temporaries_tidy(folder);
    }
    bioopt_output_destroy(trial);
    return BIOOPT_OK;
}
