/* The result of folding a chain. */
#pragma once

#include "hp/folding/fold_job.h"

#include <bioopt/fold.h>

/* What a run found, in little enough memory to be kept for every chain of a file. A zeroed one is
 * empty. */
typedef struct {
    int32_t energy;
    int32_t bound;
    method_id finder;
    bioopt_stop stop;
    uint64_t effort;
    bool counting; /* it was asked to */
    bool listing;
    uint64_t optimal; /* 0 unless they were all counted */
    size_t held;
    uint8_t *directions; /* of each fold in turn, in its canonical orientation */
} fold_record;

/* Replaces the record with what the run knows now. */
CHECKED bioopt_status fold_record_take(fold_record *record, const bioopt_run *run);
void fold_record_clear(fold_record *record);

/* All that a report says of one chain. It owns nothing. */
typedef struct {
    const lattice_chain *chain;
    const char *name;  /* or NULL */
    double best_known; /* or NaN */
    fold_record record;
} chain_findings;

static inline const uint8_t *findings_fold(const chain_findings *found, size_t index)
{
    return found->record.directions + index * (found->chain->length - 1);
}

static inline bool findings_are_proven(const chain_findings *found)
{
    return found->record.energy <= found->record.bound;
}

struct bioopt_folding {
    bioopt_env *env;
    bioopt_options *options; /* of the run; NULL if it was restored without one */
    chain_findings found;    /* whose name and directions it owns */
};

/* Copies what it is given. `options` and `name` may be NULL. */
CHECKED bioopt_status folding_create(const bioopt_env *env, const bioopt_options *options,
                                     const fold_record *record, const char *name,
                                     bioopt_folding **folding);

/* folding_report.c */

/* Appends one document, in any form but JSON. */
CHECKED bioopt_status findings_print(const chain_findings *found, size_t count,
                                     bioopt_format format, bioopt_buffer *text);

/* These add to an open object. */
void findings_put(struct json_writer *json, const chain_findings *found);
void fold_settings_put(struct json_writer *json, const bioopt_options *options,
                       const bioopt_options *rules);
