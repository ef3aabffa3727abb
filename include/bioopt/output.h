/* Files that appear whole or not at all. */
#ifndef BIOOPT_OUTPUT_H
#define BIOOPT_OUTPUT_H

#include <bioopt/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Checks, before long work starts, that a file can be written at `path` and that it is none of the
 * `inputs` under any name; NULL ones are skipped. Leaves nothing behind, and removes the hidden,
 * half-written files that killed runs left beside it. */
BIOOPT_CHECKED bioopt_status bioopt_output_check(const char *path, const char *const *inputs,
                                                 size_t input_count);

/* A file being written. It takes the place of `path` only when it is committed. Nothing is
 * compressed, so a name that ends in .gz is refused, here and wherever the library saves a file. */
typedef struct bioopt_output bioopt_output;

/* Once an output is committed, or writing has failed, it can only be destroyed. */
BIOOPT_CHECKED bioopt_status bioopt_output_create(const char *path, bioopt_output **output);
BIOOPT_CHECKED bioopt_status bioopt_output_write(bioopt_output *output, const void *bytes,
                                                 size_t size);
BIOOPT_CHECKED bioopt_status bioopt_output_commit(bioopt_output *output);

/* Discards what was written, unless it was committed. */
BIOOPT_API void bioopt_output_destroy(bioopt_output *output);

/* Removes what runs have kept in a folder that was their `work_dir`, and then the folder, unless it
 * holds other files. One that does not exist is no error. */
BIOOPT_CHECKED bioopt_status bioopt_work_remove(const char *folder);

#ifdef __cplusplus
}
#endif
#endif
