/* An instance of read ordering, and the state of an episode of it. */
#pragma once

#include "assembly/sequences.h"
#include "env/env.h"

#include <bioopt/assembly.h>

typedef enum {
    REWARD_OVERLAP,
    REWARD_SEMINAL,
    REWARD_1_1,
    REWARD_1_2,
    REWARD_1_3,
    REWARD_1_4
} assembly_reward;

typedef enum { OBSERVE_FEATURES, OBSERVE_ORDER } assembly_observation;

typedef struct {
    assembly_reward reward;
    bool repeats;
    assembly_observation observation;
} assembly_rules;

typedef struct {
    assembly_rules rules;
    sequence_list reads;
    /* Matrices by read and next read, with a last row of zeros for the start of an episode. */
    uint16_t *overlaps;
    int32_t *alignments; /* only for the seminal reward */

    sequence_list genome; /* one sequence, or none */
    uint32_t *reference_order;
    size_t reference_overlap;
} assembly;

/* Three lists follow, each with room for every read: the order so far; a pool that starts with the
 * unused reads; and each read's place in the pool. */
typedef struct {
    uint32_t steps;
    uint32_t unused;
    uint32_t last; /* the read count, before the first step */
    uint32_t overlap;
    uint16_t lists[];
} assembly_state;

static inline size_t assembly_overlap(const assembly *self, size_t read, size_t next)
{
    return self->overlaps[read * self->reads.count + next];
}

/* What the paper divides overlaps by. No order's overlap reaches it. */
static inline double assembly_scale(const assembly *self)
{
    return (double)(self->reads.count * self->reads.longest);
}

static inline bool assembly_is_complete(const assembly_state *state)
{
    return state->unused == 0;
}

/* assembly.c */
extern const option_group *const assembly_groups[];
void assembly_destroy(void *problem);
CHECKED bioopt_status assembly_check_size(const char *origin, size_t reads, size_t longest,
                                          size_t bases);

/* Takes over a problem that has only its reads and genome, as env_create() does. Messages call the
 * reads `origin`. */
CHECKED bioopt_status assembly_finish(assembly *self, bioopt_status status, const char *origin,
                                      const bioopt_options *options, bioopt_env **env);

/* rules.c */
extern const env_kind assembly_kind;
env_spec assembly_spec(const assembly *self);

/* layout.c */
CHECKED bioopt_status assembly_render(const void *problem, const void *state, bioopt_buffer *text);
CHECKED bioopt_status assembly_report(const void *problem, const void *state,
                                      struct json_writer *json);
