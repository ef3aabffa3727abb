/* A square matrix of scores, from text. */
#pragma once

#include "io/source.h"

enum { SCORES_LARGEST_FILE_MB = 1000 };

/* A zeroed one is empty. Its owner frees `scores`, even after a failure. */
typedef struct {
    double *scores; /* the diagonal is 0 */
    size_t count;
} score_matrix;

/* Makes a matrix of zeros, or refuses its size. Messages call it `origin`. */
CHECKED bioopt_status scores_allocate(score_matrix *matrix, size_t count, const char *origin);

/* Refuses a score that is not finite, or so large that sums of it might not be. */
CHECKED bioopt_status scores_check(const score_matrix *matrix, const char *origin);

/* Each borrows `input`. */
CHECKED bioopt_status scores_read_table(stream *input, score_matrix *matrix);
CHECKED bioopt_status tsplib_read(stream *input, score_matrix *matrix);

/* Only peeks. */
bool tsplib_recognise(const stream *input);
