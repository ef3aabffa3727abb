#include "folds.h"

#include "core/buffer.h"

#include <math.h>
#include <stdbool.h>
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

static bool are_apart(const double *a, const double *b, size_t dimensions, double distance)
{
    double squares = 0;
    for (size_t axis = 0; axis < dimensions; axis++) {
        squares += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    return fabs(squares - distance * distance) < 1e-6;
}

static double energy_between(const bioopt_env *env, char a, char b)
{
    const char *letters = NULL;
    double energies[26 * 26];
    assert_ok(bioopt_hp_energies(env, &letters, energies));
    const char *const row[] = {strchr(letters, a), strchr(letters, b)};
    return energies[(row[0] - letters) * (ptrdiff_t)strlen(letters) + (row[1] - letters)];
}

fold_facts check_fold(const bioopt_episode *episode)
{
    static int32_t coordinates[3 * BIOOPT_HP_MAX_LENGTH];
    static double points[3 * BIOOPT_HP_MAX_LENGTH];
    bioopt_env *env = NULL;
    const char *chain = NULL;
    size_t dimensions = 0;
    fold_facts fold = {0};
    assert_ok(bioopt_episode_env(episode, &env));
    assert_ok(bioopt_hp_chain(env, &chain, NULL, &dimensions));
    assert_ok(bioopt_hp_coordinates(episode, &fold.placed, coordinates));
    assert_ok(bioopt_hp_positions(env, coordinates, fold.placed, points));
    for (size_t i = 1; i < fold.placed; i++) {
        const double *point = points + i * dimensions;
        assert_true(are_apart(point, point - dimensions, dimensions, 1));
        for (size_t j = 0; j + 1 < i; j++) {
            fold.clashes += are_apart(point, points + j * dimensions, dimensions, 0);
            if (are_apart(point, points + j * dimensions, dimensions, 1)) {
                fold.energy += energy_between(env, chain[i], chain[j]);
            }
        }
    }
    double energy = 1;
    assert_ok(bioopt_episode_state(episode, &energy, NULL, NULL));
    assert_near(energy, fold.energy, 1e-9);
    bioopt_env_destroy(env);
    return fold;
}

void check_text(const bioopt_episode *episode, bioopt_format format, const char *words)
{
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_episode_format(episode, format, &text));
    assert_contains(text->bytes, words);
    bioopt_buffer_destroy(text);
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
