/* Who is in a study: the labelled samples, and which of them each selection may see.
 *
 * Samples are in the byte order of their names, and so are classes, so the order of a sheet's rows
 * or a table's columns changes nothing. */
#pragma once

#include "gecko/config.h"

typedef enum {
    ESTIMATE_NONE,
    ESTIMATE_CROSS_VALIDATION,
    ESTIMATE_RANDOM_TEST_SET,
    ESTIMATE_NAMED_TEST_SET
} estimate_method;

enum { MOST_CLASSES = 256 };

/* In place of a fold: for a sample that no selection tests, and for one that all leave out. */
#define ALWAYS_TRAINS UINT32_MAX
#define NEVER_TRAINS (UINT32_MAX - 1)

/* A zeroed one is empty. */
typedef struct {
    uint64_t seed;
    name_list samples;
    name_list classes;
    labelling set;
    size_t batch_count; /* 0 unless there are two or more */
    uint32_t *batches;

    /* Selection 0 is the one delivered, and is tested on any test set. The folds of a
     * cross-validation come next, and then those that hold out batches. */
    estimate_method method;
    bool too_few_to_estimate;
    size_t folds;
    size_t selections;
    uint32_t *tested_by;       /* for each sample, the selection that must not see it */
    uint32_t *batch_tested_by; /* the same for its batch; NULL if batches are not held out */

    size_t sizing_folds; /* 0 unless the size is to be chosen */
    uint32_t *sizing_fold_of;
} roster;

/* `present` lists the samples that there are values for. `labels` may be the same sheet. */
CHECKED bioopt_status roster_init(roster *study, const bioopt_sheet *present,
                                  const bioopt_sheet *labels, const gecko_config *config);
void roster_clear(roster *study);

/* How many times more an accuracy varies than it would over independent calls. */
double roster_design_effect(const roster *study, bool by_folds);
