/* An instance of read ordering, and the state of an episode of it. */
#pragma once

#include "assembly/overlaps.h"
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
    overlap_rules matching;
    sequence_list reads;
    sequence_list strands; /* what each action places */
    bool overlaps_given;   /* by a list, so that they need not follow from the bases */
    /* Matrices by action and next action, with a last row of zeros for the start of an episode. */
    uint16_t *overlaps;
    int32_t *alignments; /* only for the seminal reward */

    sequence_list genome; /* one sequence, or none */
    uint32_t *reference_order;
    size_t reference_overlap;
} assembly;

/* Three lists follow, each with room for every read: the actions so far; a pool that starts with
 * the unused reads; and each read's place in the pool. */
typedef struct {
    uint32_t steps;
    uint32_t unused;
    uint32_t last; /* the action count, before the first step */
    uint32_t overlap;
    uint16_t lists[];
} assembly_state;

static inline size_t assembly_overlap(const assembly *self, size_t action, size_t next)
{
    return self->overlaps[action * self->strands.count + next];
}

static inline size_t assembly_read_of(const assembly *self, size_t action)
{
    return action >> self->matching.both_strands;
}

/* Whether its overlaps are the exact ones, which follow from the reads alone. */
static inline bool assembly_is_exact(const assembly *self)
{
    return self->matching.mismatches == 0 && !self->overlaps_given;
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

/* The last `length` bases of one strand are the first of another. A strand is twice its sequence's
 * number, plus 1 for the reverse complement. */
typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t length;
} given_overlap;

/* An instance on both strands of `sequences`, in which only these overlaps count, each in both its
 * directions. None may be longer than either sequence. A sequence may be of any length. */
CHECKED bioopt_status assembly_from_graph(const sequence_list *sequences,
                                          const given_overlap *overlaps, size_t count,
                                          const char *origin, const bioopt_options *options,
                                          bioopt_env **env);

/* Adds the caller's strings to two lists. `genome` may be NULL. */
CHECKED bioopt_status assembly_take_strings(sequence_list *list, sequence_list *genome_list,
                                            const char *const *reads, size_t count,
                                            const char *genome);

/* Reads a file of one sequence, unless `path` is NULL. */
CHECKED bioopt_status assembly_read_genome(sequence_list *genome, const char *path);

/* rules.c */
extern const env_kind assembly_kind;
env_spec assembly_spec(const assembly *self);

/* layout.c */
CHECKED bioopt_status assembly_render(const void *problem, const void *state, bioopt_buffer *text);
CHECKED bioopt_status assembly_report(const void *problem, const void *state,
                                      struct json_writer *json);
