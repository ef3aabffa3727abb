/* The library's problems, for suites that run over all of them. Add a new problem to `families`. */
#pragma once

#include "support/support.h"

#include <stdbool.h>

typedef enum {
    SIZE_TINY, /* every episode can be listed, under any rules */
    SIZE_MEDIUM
} problem_size;

typedef struct {
    const char *name;
    bioopt_status (*create_options)(bioopt_options **options);
    bioopt_status (*generator)(problem_size size, const bioopt_options *options, bioopt_env **env);
} problem_family;

enum { FAMILY_ASSEMBLY, FAMILY_HP, FAMILY_PUZZLE, FAMILY_COUNT };
extern const problem_family families[FAMILY_COUNT];

/* `rules` are settings such as "lattice=cubic". */
bioopt_env *family_generator(const problem_family *family, problem_size size, const char *rules);
bioopt_env *family_instance(const problem_family *family, problem_size size, const char *rules,
                            uint64_t seed);

enum { CHOICE_SIZE = 32 };

/* Copies one value from a range such as "a|b|c". False past the last. */
bool choice_at(const char *range, size_t index, char choice[CHOICE_SIZE]);

/* Every state of a deterministic, cloneable environment, each after its parent. */
typedef struct {
    size_t count;
    bioopt_episode **episodes;
    size_t *parents;
} state_tree;

state_tree explore(const bioopt_env *env);
void state_tree_clear(state_tree *states);

/* The objective of the best complete episode, by exploring; NaN if there is none. */
double enumerated_optimum(const bioopt_env *env);
