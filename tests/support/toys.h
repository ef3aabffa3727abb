/* Small environments made with the builder, whose answers are known, and short ways to learn. */
#pragma once

#include "support/support.h"

#include <stdbool.h>

/* A tree of random rewards, 6 steps deep with up to 3 actions. Some actions are illegal, and some
 * branches end early with nothing legal, which is incomplete. */
typedef struct {
    uint64_t seed;
    long fail_in; /* the step that takes this from 1 to 0 fails */
    int releases;
} tree;

bioopt_env *tree_env(tree *user);

/* By enumeration: the best complete return (-INFINITY if there is none), and all episodes. */
double tree_optimum(const tree *user, uint64_t *episodes);

/* A corridor of 8 cells with keys. Action 0 goes left and 1 right; if it is `slippery`, one step in
 * five goes the other way. The right end pays 1 and ends the episode. */
bioopt_env *corridor_env(bool slippery);

bioopt_status try_start_learning(const bioopt_env *env, const bioopt_policy *policy,
                                 const char *settings, bioopt_run **run);

typedef struct {
    bioopt_stop stop;
    uint64_t episodes;
    uint64_t steps;
    int32_t proven;
    double best;   /* -INFINITY if it is incomplete */
    double greedy; /* the same; NaN without a policy */
    size_t greedy_steps;
} lesson_facts;

lesson_facts facts_of(const bioopt_run *run);

/* Runs to the end. */
lesson_facts learn_with(const bioopt_env *env, const char *settings);
