#include "support/problems.h"

#include "env/episode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STATES = 1 << 17 };

static bioopt_status reads(problem_size size, const bioopt_options *options, bioopt_env **env)
{
    return size == SIZE_TINY ? bioopt_assembly_generator(NULL, 14, 4, 6, options, env)
                             : bioopt_assembly_generator(NULL, 90, 18, 10, options, env);
}

static bioopt_status chains(problem_size size, const bioopt_options *options, bioopt_env **env)
{
    /* A tiny chain is explored in full, so it is shorter where it has more ways to turn. */
    const char *lattice = "";
    if (options) {
        assert_ok(bioopt_options_get(options, "lattice", &lattice));
    }
    const size_t tiny = strcmp(lattice, "fcc") == 0          ? 4
                        : strcmp(lattice, "triangular") == 0 ? 5
                                                             : 6;
    return bioopt_hp_generator(size == SIZE_TINY ? tiny : 30, 0.6, options, env);
}

static bioopt_status puzzles(problem_size size, const bioopt_options *options, bioopt_env **env)
{
    return size == SIZE_TINY ? bioopt_puzzle_generator(3, 3, 5, 3, options, env)
                             : bioopt_puzzle_generator(7, 6, 9, 9, options, env);
}

const problem_family families[FAMILY_COUNT] = {
    {"assembly", bioopt_assembly_options_create, reads},
    {"hp", bioopt_hp_options_create, chains},
    {"puzzle", bioopt_puzzle_options_create, puzzles},
};

bioopt_env *family_generator(const problem_family *family, problem_size size, const char *rules)
{
    bioopt_options *options = NULL;
    bioopt_env *generator = NULL;
    assert_ok(family->create_options(&options));
    set_options(options, rules);
    assert_ok(family->generator(size, options, &generator));
    bioopt_options_destroy(options);
    return generator;
}

bioopt_env *family_instance(const problem_family *family, problem_size size, const char *rules,
                            uint64_t seed)
{
    bioopt_env *generator = family_generator(family, size, rules);
    bioopt_env *env = NULL;
    assert_ok(bioopt_env_draw(generator, seed, &env));
    bioopt_env_destroy(generator);
    return env;
}

bool choice_at(const char *range, size_t index, char choice[CHOICE_SIZE])
{
    for (; index > 0; index--, range++) {
        range = strchr(range, '|');
        if (!range) {
            return false;
        }
    }
    snprintf(choice, CHOICE_SIZE, "%.*s", (int)strcspn(range, "|"), range);
    return true;
}

state_tree explore(const bioopt_env *env)
{
    state_tree states = {.count = 1};
    int32_t *actions = NULL;
    assert_ok(ALLOC(states.episodes, MOST_STATES));
    assert_ok(ALLOC(states.parents, MOST_STATES));
    assert_ok(ALLOC(actions, env->spec.action_count));
    assert_ok(bioopt_episode_create(env, 0, &states.episodes[0]));
    for (size_t parent = 0; parent < states.count; parent++) {
        size_t count = 0;
        assert_ok(bioopt_episode_legal(states.episodes[parent], &count, actions, NULL));
        assert_true(states.count + count <= MOST_STATES);
        for (size_t i = 0; i < count; i++, states.count++) {
            states.parents[states.count] = parent;
            assert_ok(
                bioopt_episode_clone(states.episodes[parent], &states.episodes[states.count]));
            assert_ok(bioopt_episode_step(states.episodes[states.count], actions[i], NULL, NULL));
        }
    }
    memory_free(actions);
    return states;
}

void state_tree_clear(state_tree *states)
{
    for (size_t i = 0; i < states->count; i++) {
        bioopt_episode_destroy(states->episodes[i]);
    }
    memory_free(states->episodes);
    memory_free(states->parents);
}

double enumerated_optimum(const bioopt_env *env)
{
    state_tree states = explore(env);
    double best = NAN;
    for (size_t i = 0; i < states.count; i++) {
        if (states.episodes[i]->flags & BIOOPT_STEP_COMPLETE) {
            best = fmax(best, env_gain(env, states.episodes[i]->outcome.objective));
        }
    }
    state_tree_clear(&states);
    return env_gain(env, best);
}
