/* GECKO's published filters, on Ameva levels. With D a third of the smallest class, a k-mer is
 * uninformative unless more than D samples are above its lowest level. It is redundant if an
 * earlier survivor differs from it in at most D samples, or has a symmetric uncertainty above 0.7
 * with it. Only k-mers with the same sum of levels in every class are compared. */
#pragma once

#include "ml/splits.h"

#define NO_LEADER UINT32_MAX

typedef struct {
    const labelling *set;
    size_t count;
    const float *values;  /* a row of samples for each k-mer */
    const uint32_t *rows; /* their places in the input, which say which is earlier */
} filter_input;

/* Gives each k-mer its leader: itself, the k-mer that displaced it, or NO_LEADER. */
CHECKED bioopt_status paper_filters_apply(filter_input input, size_t threads, uint32_t *leaders);
