/* One layer of a beam search: up to `width` states that have all taken the same number of steps.
 *
 * The states live in numbered slots. A state's last child takes over its slot, and the others are
 * copied to the slots of states that have no child, so most steps copy nothing. */
#pragma once

#include "env/episode.h"

typedef struct {
    uint32_t slot;
    uint32_t move_count; /* 0 once its episode is over, or it has been merged */
    float promise;       /* the sum of the hints that led here, and of any luck that it needed */
    bool over;
    double total_reward;
    union {
        env_outcome outcome; /* if it is over */
        uint64_t key;        /* otherwise, if keys are being merged */
    };
} beam_member;

/* An action, and the place in the layer before of the member that took it. */
typedef struct {
    uint32_t parent;
    int32_t action;
} beam_link;

typedef struct {
    int32_t action;
    float promise; /* just the hint, until it is ranked */
} beam_move;

/* What each thread needs for itself. */
typedef struct {
    move_list moves;
    void *trial; /* a state, if there are no hints to go by */
} beam_worker;

/* A zeroed one is empty. */
typedef struct {
    const bioopt_env *env;
    size_t threads;
    beam_worker *workers;
    float *best_hints; /* that each action has had, if a solution is a permutation */

    size_t width;
    size_t depth;
    size_t count;
    size_t child_count;
    size_t born; /* of the children */
    bool merging;
    bool cut;    /* since the root, a move was left out for want of room */
    bool merged; /* or because another state had the same key */

    unsigned char *states;
    beam_member *members;
    beam_member *children;
    beam_link *links; /* a row of `width` for each depth */
    beam_move *moves; /* a row of action_count for each slot */
    float *ranks;     /* of all the members' moves, in order; then room for as many again */
    uint32_t *spare;  /* scratch: 2 * width */
} beam_layer;

/* Without `hinted`, a move's hint is the reward that it gives on a clone. */
CHECKED bioopt_status layer_init(beam_layer *layer, const bioopt_env *env, size_t threads,
                                 bool hinted);
void layer_clear(beam_layer *layer);

/* The memory that each unit of width takes. */
size_t layer_member_size(const bioopt_env *env);

/* Starts again from one state, which is not over. */
CHECKED bioopt_status layer_plant(beam_layer *layer, size_t width, const void *root);

/* Chooses the children: the moves that rank highest by their promise, plus a random amount whose
 * mean is `noise`. There are none if no member can go on. */
void layer_choose(beam_layer *layer, float noise, uint64_t seed);

/* Takes up to `most` of those moves, and adds to `steps`. When none is left, the children become
 * the members, and child_count is 0 again. After a failure, plant again. */
CHECKED bioopt_status layer_descend(beam_layer *layer, size_t most, uint64_t *steps);

/* The `depth` actions that lead to a member. */
void layer_path(const beam_layer *layer, size_t member, int32_t *actions);
