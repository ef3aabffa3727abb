/* Gathering any number of volumes into the rows of a matrix, in short steps. */
#pragma once

#include "kmer/storage/merge.h"

/* Its texts and its spill area are borrowed. */
typedef struct {
    size_t merge_room;
    size_t result_room; /* a larger result is left on disk */
    const char *tmp_dir;
    spill_area *spill; /* for such a result, unless there is a path */
    const char *path;  /* where to keep the matrix as a file, or NULL */
    bool lazily;       /* as output_commit_lazily() */
} gather_settings;

/* It must not move once it has begun. A zeroed one is empty. */
typedef struct {
    merge_input *inputs;
    size_t count;
    size_t capacity;
    bioopt_matrix *matrix;
    gather_settings settings;
    size_t first; /* of the inputs in this pass */
    bool in_pass;
    bool is_last_pass;
    merge_pass pass;
    volume_writer writer;
    volume interim;
    spill_area level;
    bioopt_output *output;
    bool done;
} gather;

/* Moves volumes in, which are to be summed into one column. Columns come in order. */
CHECKED bioopt_status gather_add(gather *job, volume *parts, size_t count, size_t column);

/* `matrix` is borrowed, and has all but its rows. Its filter and its part apply. */
void gather_begin(gather *job, bioopt_matrix *matrix, gather_settings settings);

/* Once it is `done`, a matrix that is kept at a path has that file open. */
CHECKED bioopt_status gather_step(gather *job, size_t threads);
double gather_fraction(const gather *job);
void gather_clear(gather *job);
