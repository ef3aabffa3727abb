/* An environment that a user defines. builder.c gathers it, and custom.c plays it. */
#pragma once

#include "env/env.h"

#include <bioopt/builder.h>

typedef struct {
    int64_t actions;
    int64_t state_size;
    int64_t max_steps;
    int64_t codes;
    bool deterministic;
    bool cloneable;
    bool permutation;
    bool minimise;
    double bound;
} declaration;

struct bioopt_builder {
    owners holders;
    bool finished;
    char *name;
    declaration declared;
    size_t code_count;
    size_t rank;
    size_t shape[BIOOPT_MAX_RANK];
    void *user;
    bioopt_release_fn release;
    bioopt_reset_fn reset;
    bioopt_step_fn step;
    bioopt_legal_fn legal;
    bioopt_objective_fn objective;
    bioopt_describe_fn describe;
    bioopt_key_fn key;
    bioopt_observe_fn observe;
    bioopt_render_fn render;
};

/* The environment becomes an owner of the builder. */
CHECKED bioopt_status custom_env_create(bioopt_builder *builder, bioopt_env **env);
