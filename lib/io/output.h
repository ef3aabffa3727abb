/* Writing files and folders of results whole. */
#pragma once

#include "core/buffer.h"
#include "io/cell.h"
#include "io/files.h"

#include <bioopt/output.h>

CHECKED bioopt_status output_save(const char *path, const void *bytes, size_t size);

/* The same in two steps, of which only the second touches `path`. Destroy the output either way. */
CHECKED bioopt_status output_prepare(const char *path, const void *bytes, size_t size,
                                     bioopt_output **output);
CHECKED bioopt_status output_put_in_place(bioopt_output *output);

/* Fails to write `path`, for a cause that errno has a name for. */
CHECKED bioopt_status output_refuse(const char *path, int cause);

/* As bioopt_output_commit(), but without waiting for the disk. The file outlives a killed process,
 * but after a power cut it may be damaged, so whoever takes it up must check it all. */
CHECKED bioopt_status output_commit_lazily(bioopt_output *output);

/* Gives an open file with one name a second, which spares a copy. False if that cannot be done, as
 * when `path` exists or is on another disk. */
bool output_link(int descriptor, const char *path);

/* A folder, and the part of its path that we made. A zeroed one is ready to make. */
typedef struct {
    char path[PATH_MAX];
    size_t first_made; /* the length of the outermost new folder's path, or 0 */
} made_folder;

CHECKED bioopt_status output_make_folder(made_folder *folder, const char *name);

/* Takes away the folders that were made, if they are empty. */
void output_unmake_folder(made_folder *folder);

typedef struct {
    const char *name;
    const bioopt_buffer *content; /* NULL removes a file that an earlier result may have left */
    bool derived;                 /* from a result, later, and so never in the way of one */
} folder_file;

/* Checks that the files could be written into `folder`, which need not exist yet, and that none is
 * one of `inputs`. One that exists is an error unless `replace`. Only their names are used. */
CHECKED bioopt_status output_check_folder(const char *folder, const folder_file *files,
                                          size_t count, bool replace, const char *const *inputs,
                                          size_t input_count);

/* Writes every file in full before any takes its place, and then renames them in order, so the last
 * marks a finished result. A failure leaves an earlier result as it was, and no new folder. */
CHECKED bioopt_status output_save_folder(const char *folder, const folder_file *files, size_t count,
                                         bool replace);
