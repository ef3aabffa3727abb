/* A folder of results, whose files take their places together. */
#include "core/memory.h"
#include "core/text.h"
#include "io/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bioopt_status output_make_folder(made_folder *folder, const char *name)
{
    const size_t length = text_format(folder->path, PATH_MAX, "%s", name);
    if (length == 0 || length >= PATH_MAX) {
        return output_refuse(name, length == 0 ? ENOENT : ENAMETOOLONG);
    }
    for (size_t end = 1; end <= length; end++) {
        if (name[end] != '/' && name[end] != '\0') {
            continue;
        }
        folder->path[end] = '\0';
        if (access(folder->path, F_OK) != 0) {
            if (mkdir(folder->path, 0777) != 0 && errno != EEXIST) {
                return FAIL_SYSTEM(name, "make the folder");
            }
            folder->first_made = folder->first_made ? folder->first_made : end;
        }
        folder->path[end] = name[end];
    }
    return BIOOPT_OK;
}

void output_unmake_folder(made_folder *folder)
{
    if (folder->first_made == 0) {
        return;
    }
    for (size_t end = strlen(folder->path); end >= folder->first_made; end--) {
        if (folder->path[end] == '/' || folder->path[end] == '\0') {
            folder->path[end] = '\0';
            rmdir(folder->path);
        }
    }
}

static bioopt_status path_in(const char *folder, const char *name, char path[PATH_MAX])
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return text_format(path, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX
               ? BIOOPT_OK
               : output_refuse(folder, ENAMETOOLONG);
}

static bioopt_status check_files(const char *folder, const folder_file *files, size_t count,
                                 bool replace, const char *const *inputs, size_t input_count)
{
    for (size_t i = 0; i < count; i++) {
        char path[PATH_MAX];
        TRY(path_in(folder, files[i].name, path));
        TRY(bioopt_output_check(path, inputs, input_count));
        if (!replace && !files[i].derived && access(path, F_OK) == 0) {
            return FAIL(BIOOPT_ERROR_FILE,
                        "%s already exists: choose another folder, or replace it (--force)", path);
        }
    }
    return BIOOPT_OK;
}

bioopt_status output_check_folder(const char *folder, const folder_file *files, size_t count,
                                  bool replace, const char *const *inputs, size_t input_count)
{
    made_folder trial = {0};
    bioopt_status status = output_make_folder(&trial, folder);
    if (status == BIOOPT_OK) {
        status = check_files(folder, files, count, replace, inputs, input_count);
    }
    output_unmake_folder(&trial);
    return status;
}

/* Its last file goes first, so that old and new files never read as one result. Without that file
 * there was none, and those that we do not write are someone else's. */
static bioopt_status retire_earlier_result(const char *folder, const folder_file *files,
                                           size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const bool is_last = i + 1 == count;
        char path[PATH_MAX];
        TRY(path_in(folder, files[i].name, path));
        if ((is_last || !files[i].content) && unlink(path) != 0) {
            if (errno != ENOENT) {
                return FAIL_SYSTEM(path, "remove");
            }
            if (is_last) {
                break;
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status write_files(const char *folder, const folder_file *files, size_t count,
                                 bool replace, bioopt_output **outputs)
{
    TRY(check_files(folder, files, count, replace, NULL, 0));
    char path[PATH_MAX];
    for (size_t i = 0; i < count; i++) {
        const bioopt_buffer *content = files[i].content;
        if (content) {
            TRY(buffer_status(content));
            TRY(path_in(folder, files[i].name, path));
            TRY(output_prepare(path, content->bytes, content->size, &outputs[i]));
        }
    }
    TRY(retire_earlier_result(folder, files, count));
    for (size_t i = 0; i < count; i++) {
        if (outputs[i]) {
            TRY(output_put_in_place(outputs[i]));
        }
    }
    return BIOOPT_OK;
}

bioopt_status output_save_folder(const char *folder, const folder_file *files, size_t count,
                                 bool replace)
{
    bioopt_output **outputs = NULL;
    TRY(ALLOC(outputs, count));
    made_folder made = {0};
    bioopt_status status = output_make_folder(&made, folder);
    if (status == BIOOPT_OK) {
        status = write_files(folder, files, count, replace, outputs);
    }
    for (size_t i = 0; i < count; i++) {
        bioopt_output_destroy(outputs[i]);
    }
    memory_free((void *)outputs);
    if (status != BIOOPT_OK) {
        output_unmake_folder(&made);
    }
    return status;
}
