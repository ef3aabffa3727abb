#include "folds.h"

#include <stdlib.h>
#include <string.h>

bioopt_status try_chain(const char *sequence, const char *rules, bioopt_env **env)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_hp_options_create(&options));
    set_options(options, rules);
    const bioopt_status status = bioopt_hp_create(sequence, options, env);
    bioopt_options_destroy(options);
    return status;
}

bioopt_env *chain_env(const char *sequence, const char *rules)
{
    bioopt_env *env = NULL;
    assert_ok(try_chain(sequence, rules, &env));
    return env;
}

static int distance(const int32_t *a, const int32_t *b, size_t dimensions)
{
    int sum = 0;
    for (size_t axis = 0; axis < dimensions; axis++) {
        sum += abs(a[axis] - b[axis]);
    }
    return sum;
}

fold_facts check_fold(const bioopt_episode *episode)
{
    static int32_t points[3 * BIOOPT_HP_MAX_LENGTH];
    bioopt_env *env = NULL;
    const char *chain = NULL;
    size_t dimensions = 0;
    fold_facts fold = {0};
    assert_ok(bioopt_episode_env(episode, &env));
    assert_ok(bioopt_hp_chain(env, &chain, NULL, &dimensions));
    assert_ok(bioopt_hp_coordinates(episode, points, &fold.placed));
    for (size_t i = 1; i < fold.placed; i++) {
        const int32_t *point = points + i * dimensions;
        assert_int_equal(distance(point, point - dimensions, dimensions), 1);
        for (size_t j = 0; j + 1 < i; j++) {
            const int apart = distance(point, points + j * dimensions, dimensions);
            fold.clashes += apart == 0;
            fold.contacts += apart == 1 && chain[i] == 'H' && chain[j] == 'H';
        }
    }
    double energy = 1;
    assert_ok(bioopt_episode_state(episode, &energy, NULL, NULL));
    assert_near(energy, -fold.contacts, 0);
    bioopt_env_destroy(env);
    return fold;
}

bioopt_episode *play_letters(const bioopt_env *env, const char *alphabet, const char *letters)
{
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_episode_create(env, 0, &episode));
    for (; *letters; letters++) {
        const int32_t action = (int32_t)(strchr(alphabet, *letters) - alphabet);
        assert_ok(bioopt_episode_step(episode, action, NULL, NULL));
    }
    return episode;
}
