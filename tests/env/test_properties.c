/* What the interface promises, checked on every problem under every combination of its rules. Tiny
 * instances are explored in full, and larger ones are played at random. */
#include "core/random.h"
#include "env/episode.h"
#include "support/problems.h"
#include "support/toys.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ACTIONS = 128, MOST_FLOATS = 1024, RULES_SIZE = 256 };

typedef struct {
    const problem_family *family;
    char rules[RULES_SIZE];
    bool dense; /* the reward system is the default one */
} variant;

/* Rules that are text have no list of choices to go through. */
static const variant other_energies[] = {
    {&families[FAMILY_HP], "energies=hpnx", true},
    {&families[FAMILY_HP], "energies=hpnx lattice=cubic reward=terminal", false},
    {&families[FAMILY_HP], "energies=hpnx lattice=fcc actions=absolute", true},
    {&families[FAMILY_HP], "energies=HH=-2.3,HP=0.75,PP=0.1 lattice=triangular", true},
};

/* What was being checked, for a failure to name. */
static variant current;

static int name_failure(void **state)
{
    (void)state;
    if (current.family) {
        print_error("in %s with %s\n", current.family->name, current.rules);
    }
    current.family = NULL;
    return 0;
}

static const char *field_of(const bioopt_options *options, size_t index, bioopt_option_field field)
{
    const char *text = NULL;
    assert_ok(bioopt_options_describe(options, index, field, &text));
    return text;
}

/* `number` has a digit for each flag and each choice. False past the last combination. */
static bool make_variant(const bioopt_options *options, size_t number, variant *made)
{
    for (size_t i = 0; i < options_size(options); i++) {
        const char *name = field_of(options, i, BIOOPT_OPTION_NAME);
        const char *type = field_of(options, i, BIOOPT_OPTION_TYPE);
        const bool is_flag = strcmp(type, "flag") == 0;
        if ((!is_flag && strcmp(type, "choice") != 0) || strcmp(name, "preset") == 0) {
            continue;
        }
        const char *range = is_flag ? "false|true" : field_of(options, i, BIOOPT_OPTION_RANGE);
        char choice[CHOICE_SIZE];
        size_t choices = 1;
        while (choice_at(range, choices, choice)) {
            choices++;
        }
        choice_at(range, number % choices, choice);
        number /= choices;
        const size_t used = strlen(made->rules);
        snprintf(made->rules + used, RULES_SIZE - used, "%s=%s ", name, choice);
        if (strcmp(name, "reward") == 0) {
            made->dense = strcmp(choice, field_of(options, i, BIOOPT_OPTION_DEFAULT)) == 0;
        }
    }
    return number == 0;
}

static void for_each_variant(void (*check)(const variant *rules))
{
    for (const problem_family *family = families; family < families + FAMILY_COUNT; family++) {
        bioopt_options *options = NULL;
        assert_ok(family->create_options(&options));
        for (size_t number = 0;; number++) {
            current = (variant){.family = family, .dense = true};
            if (!make_variant(options, number, &current)) {
                break;
            }
            check(&current);
        }
        current = (variant){family, "preset=paper", false};
        check(&current);
        bioopt_options_destroy(options);
    }
    for (size_t i = 0; i < LENGTH(other_energies); i++) {
        current = other_energies[i];
        check(&current);
    }
    current.family = NULL;
}

static uint64_t hash_real(uint64_t hash, double value)
{
    return rng_split(hash, (uint64_t)llround(value * 1e6));
}

static uint64_t hash_floats(const float *values, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = hash_real(hash, values[i]);
    }
    return hash;
}

/* Checks on the way that it is wholly written, and within its bounds. */
static uint64_t observation_hash(const bioopt_episode *episode)
{
    const env_spec *spec = &episode->env->spec;
    const size_t size = env_observation_size(episode->env);
    float observation[MOST_FLOATS];
    assert_true(size < MOST_FLOATS);
    memset(observation, 0xff, sizeof observation); /* NaNs */
    if (size > 0) {
        assert_ok(bioopt_episode_observe(episode, observation));
    }
    bool inside = isnan(observation[size]);
    for (size_t i = 0; i < size; i++) {
        inside &=
            observation[i] >= spec->observation_low && observation[i] <= spec->observation_high;
    }
    assert_true(inside);
    return hash_floats(observation, size);
}

static uint64_t key_of(const bioopt_episode *episode)
{
    uint64_t key = 0;
    if (env_has(episode->env, BIOOPT_ENV_KEYED)) {
        assert_ok(episode->env->kind->key(episode->env->problem, episode->state, &key));
    }
    return key;
}

/* All that a caller can see of an episode. */
static uint64_t appearance(const bioopt_episode *episode)
{
    double objective = 0;
    double total = 0;
    uint32_t flags = 0;
    assert_ok(bioopt_episode_state(episode, &objective, &total, &flags));
    const uint64_t seen = rng_split(observation_hash(episode), key_of(episode));
    return hash_real(hash_real(rng_split(seen, flags + 32 * episode->steps), objective), total);
}

static void check_description(const bioopt_episode *episode, const uint8_t *mask, size_t count)
{
    move_list moves = {0};
    assert_ok(moves_init(&moves, episode->env));
    assert_ok(moves_describe(&moves, episode->env, episode->state));
    assert_int_equal(moves.count, count);
    bool distinct = true;
    for (size_t i = 0; i < count; i++) {
        assert_true(mask[moves.actions[i]] && isfinite(moves.hints[i]));
        assert_true(moves.codes[i] < episode->env->spec.code_count);
        for (size_t j = 0; j < i; j++) {
            distinct &= moves.codes[i] != moves.codes[j];
        }
    }
    assert_true(distinct);
    moves_clear(&moves);
}

/* Tries every action, and one beyond each end, on a clone. */
static void check_state(const bioopt_episode *episode)
{
    const env_spec *spec = &episode->env->spec;
    uint8_t mask[MOST_ACTIONS];
    size_t count = 0;
    bioopt_episode *trial = NULL;
    const uint64_t before = appearance(episode);
    assert_true(spec->action_count <= MOST_ACTIONS);
    assert_ok(bioopt_episode_legal(episode, &count, NULL, mask));
    assert_int_equal(count == 0, episode_is_over(episode));
    assert_true(episode->steps + (count > 0) <= spec->max_steps);
    assert_ok(bioopt_episode_clone(episode, &trial));
    assert_int_equal(appearance(trial), before);
    for (int32_t action = -1; action <= (int32_t)spec->action_count; action++) {
        const bool legal = (size_t)action < spec->action_count && mask[action];
        episode_copy(trial, episode);
        const long allocations = allocations_so_far();
        assert_int_equal(bioopt_episode_step(trial, action, NULL, NULL),
                         legal ? BIOOPT_OK : BIOOPT_ERROR_ACTION);
        assert_int_equal(allocations_so_far(), allocations);
        assert_int_equal(trial->steps, episode->steps + legal);
        assert_true(legal || (memcmp(trial->state, episode->state, spec->state_size) == 0 &&
                              trial->total_reward == episode->total_reward));
    }
    assert_int_equal(appearance(episode), before);
    bioopt_episode_destroy(trial);
    if (count > 0) {
        check_description(episode, mask, count);
    }
}

typedef struct {
    double worst_complete;
    double best_incomplete;
} return_range;

static void check_ending(const bioopt_episode *episode, bool dense, return_range *returns)
{
    const bioopt_env *env = episode->env;
    const double gain = env_gain(env, episode->outcome.objective);
    assert_true(!env->spec.return_decides ||
                (episode->outcome.complete && fabs(episode->total_reward - gain) < 1e-9));
    if (!(episode->flags & BIOOPT_STEP_COMPLETE)) {
        returns->best_incomplete = fmax(returns->best_incomplete, episode->total_reward);
    } else {
        returns->worst_complete = fmin(returns->worst_complete, episode->total_reward);
        assert_false(gain > env_gain(env, env->spec.bound));
        assert_true(!dense || fabs(episode->total_reward - gain) < 1e-9);
        assert_true(!env_has(env, BIOOPT_ENV_PERMUTATION) ||
                    episode->steps == env->spec.action_count);
    }
    assert_true(!dense || returns->best_incomplete < returns->worst_complete);
}

/* Replays the actions in an episode that has been used before, and draws both. */
static void check_replay(const bioopt_episode *episode, uint64_t seed, bioopt_episode *again)
{
    assert_ok(bioopt_episode_reset(again, seed));
    for (size_t i = 0; i < episode->steps; i++) {
        double reward = 0;
        assert_ok(bioopt_episode_step(again, episode->actions[i], &reward, NULL));
        assert_true(reward == episode->rewards[i]);
    }
    assert_int_equal(appearance(again), appearance(episode));
    for (bioopt_format format = BIOOPT_FORMAT_TEXT; format <= BIOOPT_FORMAT_JSON; format++) {
        bioopt_buffer *first = NULL;
        bioopt_buffer *second = NULL;
        assert_ok(bioopt_episode_format(episode, format, &first));
        assert_ok(bioopt_episode_format(again, format, &second));
        assert_string_equal(first->bytes, second->bytes);
        bioopt_buffer_destroy(first);
        bioopt_buffer_destroy(second);
    }
}

/* Destroys the environment, which its episodes must outlive. */
static void check_random_play(bioopt_env *env, bool dense)
{
    const bool seed_matters = !env_has(env, BIOOPT_ENV_DETERMINISTIC);
    return_range returns = {INFINITY, -INFINITY};
    rng random = rng_stream(1, 0);
    int32_t scratch[MOST_ACTIONS];
    bioopt_episode *again = NULL;
    assert_ok(bioopt_episode_create(env, 0, &again));
    bioopt_env_destroy(env);
    for (uint64_t seed = 0; seed < 12; seed++) {
        bioopt_episode *episode = NULL;
        assert_ok(bioopt_episode_create(again->source, seed, &episode));
        for (check_state(episode); !episode_is_over(episode); check_state(episode)) {
            const int32_t action = episode_sample(episode, rng_next(&random), scratch);
            assert_ok(bioopt_episode_step(episode, action, NULL, NULL));
        }
        check_ending(episode, dense, &returns);
        check_replay(episode, seed_matters ? seed : seed + 1, again);
        bioopt_episode_destroy(episode);
    }
    bioopt_episode_destroy(again);
}

static void play_variant(const variant *rules)
{
    check_random_play(family_instance(rules->family, SIZE_MEDIUM, rules->rules, 1), rules->dense);
}

static void test_random_play_keeps_the_rules(void **state)
{
    (void)state;
    for_each_variant(play_variant);
    tree user = {.seed = 5};
    check_random_play(tree_env(&user), false);
    check_random_play(corridor_env(false), true);
    check_random_play(corridor_env(true), true);
}

typedef struct {
    uint64_t sign;   /* a key, or an observation's hash */
    uint64_t future; /* a hash of every way to go on, with its rewards and its ending */
} prospect;

static int by_sign(const void *a, const void *b)
{
    const uint64_t first = ((const prospect *)a)->sign;
    const uint64_t second = ((const prospect *)b)->sign;
    return (first > second) - (first < second);
}

/* States with the same sign must have the same future. */
static void check_sign(const state_tree *states, uint64_t (*sign)(const bioopt_episode *episode))
{
    prospect *prospects = NULL;
    assert_ok(ALLOC(prospects, states->count));
    for (size_t i = states->count; i-- > 1;) {
        const bioopt_episode *episode = states->episodes[i];
        const size_t last = episode->steps - 1;
        const uint64_t move = rng_split((uint64_t)episode->actions[last], episode->flags);
        prospects[states->parents[i]].future +=
            hash_real(rng_split(prospects[i].future, move), episode->rewards[last]);
    }
    size_t count = 0;
    for (size_t i = 0; i < states->count; i++) {
        if (!episode_is_over(states->episodes[i])) {
            prospects[count++] = (prospect){sign(states->episodes[i]), prospects[i].future};
        }
    }
    qsort(prospects, count, sizeof *prospects, by_sign);
    for (size_t i = 1; i < count; i++) {
        assert_true(prospects[i].sign != prospects[i - 1].sign ||
                    prospects[i].future == prospects[i - 1].future);
    }
    memory_free(prospects);
}

static void explore_variant(const variant *rules)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        bioopt_env *env = family_instance(rules->family, SIZE_TINY, rules->rules, seed);
        state_tree states = explore(env);
        return_range returns = {INFINITY, -INFINITY};
        for (size_t i = 0; i < states.count; i++) {
            if (episode_is_over(states.episodes[i])) {
                check_ending(states.episodes[i], rules->dense, &returns);
            }
        }
        assert_true(isfinite(returns.worst_complete) && isfinite(env->spec.bound));
        if (env_has(env, BIOOPT_ENV_KEYED)) {
            check_sign(&states, key_of);
        }
        if (!strstr(rules->rules, "observation=surroundings")) { /* which is partial by design */
            check_sign(&states, observation_hash);
        }
        state_tree_clear(&states);
        bioopt_env_destroy(env);
    }
}

static void test_bounds_keys_and_observations_hold_in_every_state(void **state)
{
    (void)state;
    for_each_variant(explore_variant);
}

static void sample_variant(const variant *rules)
{
    enum { EACH = 400 };
    bioopt_env *env = family_instance(rules->family, SIZE_MEDIUM, rules->rules, 2);
    bioopt_episode *episode = NULL;
    rng random = rng_stream(2, 0);
    int32_t scratch[MOST_ACTIONS];
    assert_ok(bioopt_episode_create(env, 0, &episode));
    for (size_t step = 0; step < 4 && !episode_is_over(episode); step++) {
        uint8_t mask[MOST_ACTIONS];
        size_t drawn[MOST_ACTIONS] = {0};
        size_t count = 0;
        assert_ok(bioopt_episode_legal(episode, &count, NULL, mask));
        for (size_t i = 0; i < EACH * count; i++) {
            drawn[episode_sample(episode, rng_next(&random), scratch)]++;
        }
        for (size_t action = 0; action < env->spec.action_count; action++) {
            assert_near((double)drawn[action], mask[action] * EACH, mask[action] * 5 * sqrt(EACH));
        }
        assert_ok(episode_step(episode, episode_sample(episode, rng_next(&random), scratch)));
    }
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void test_random_actions_are_uniform_over_the_legal_ones(void **state)
{
    (void)state;
    for_each_variant(sample_variant);
}

enum { SLOTS = 3 };

static void check_batch_shows(bioopt_batch *batch, bioopt_episode *const *singles)
{
    const size_t size = env_observation_size(singles[0]->env);
    const size_t actions = singles[0]->env->spec.action_count;
    float observations[SLOTS * MOST_FLOATS];
    uint8_t masks[SLOTS * MOST_ACTIONS];
    double objectives[SLOTS];
    assert_ok(bioopt_batch_observe(batch, observations, masks, objectives));
    for (size_t i = 0; i < SLOTS; i++) {
        uint8_t mask[MOST_ACTIONS];
        double objective = 0;
        assert_ok(bioopt_episode_legal(singles[i], NULL, NULL, mask));
        assert_ok(bioopt_episode_state(singles[i], &objective, NULL, NULL));
        assert_memory_equal(masks + i * actions, mask, actions);
        assert_true(objectives[i] == objective);
        assert_int_equal(hash_floats(observations + i * size, size), observation_hash(singles[i]));
    }
}

/* A new episode, on the instance that the slot is playing. */
static void follow_slot(const bioopt_batch *batch, size_t slot, bioopt_episode **single)
{
    bioopt_episode *copy = NULL;
    bioopt_episode_destroy(*single);
    assert_ok(bioopt_batch_episode(batch, slot, &copy));
    assert_ok(bioopt_episode_create(copy->env, 0, single));
    bioopt_episode_destroy(copy);
}

/* Destroys the environment. */
static void check_batch(bioopt_env *env)
{
    bioopt_batch *batch = NULL;
    bioopt_episode *singles[SLOTS] = {0};
    assert_ok(bioopt_batch_create(env, SLOTS, NULL, &batch));
    for (size_t i = 0; i < SLOTS; i++) {
        follow_slot(batch, i, &singles[i]);
    }
    for (size_t step = 0; step < 2 * env->spec.max_steps + 3; step++) {
        int32_t actions[SLOTS];
        double rewards[SLOTS];
        uint8_t flags[SLOTS];
        const long allocations = allocations_so_far();
        assert_ok(bioopt_batch_sample(batch, actions));
        assert_ok(bioopt_batch_step(batch, actions, rewards, flags));
        assert_true(env->generator || allocations_so_far() == allocations);
        for (size_t i = 0; i < SLOTS; i++) {
            double reward = 0;
            uint32_t expected = BIOOPT_STEP_RESET;
            if (episode_is_over(singles[i])) {
                follow_slot(batch, i, &singles[i]);
            } else {
                assert_ok(bioopt_episode_step(singles[i], actions[i], &reward, &expected));
            }
            assert_true(rewards[i] == reward && flags[i] == expected);
        }
        check_batch_shows(batch, singles);
    }
    for (size_t i = 0; i < SLOTS; i++) {
        bioopt_episode_destroy(singles[i]);
    }
    bioopt_batch_destroy(batch);
    bioopt_env_destroy(env);
}

static void batch_variant(const variant *rules)
{
    check_batch(family_instance(rules->family, SIZE_MEDIUM, rules->rules, 3));
    check_batch(family_generator(rules->family, SIZE_MEDIUM, rules->rules));
}

static void test_batches_equal_single_steps(void **state)
{
    (void)state;
    for_each_variant(batch_variant);
}

static void draw_variant(const variant *rules)
{
    enum { SEEDS = 20 };
    bioopt_env *generator = family_generator(rules->family, SIZE_MEDIUM, rules->rules);
    bioopt_episode *episode = NULL;
    uint64_t fingerprints[SEEDS];
    assert_true(env_has(generator, BIOOPT_ENV_GENERATOR));
    assert_ok(bioopt_episode_create(generator, 0, &episode));
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bioopt_env *drawn = NULL;
        assert_ok(bioopt_env_draw(generator, seed, &drawn));
        assert_ok(bioopt_episode_reset(episode, seed));
        assert_int_equal(drawn->spec.traits | BIOOPT_ENV_GENERATOR, generator->spec.traits);
        assert_true(drawn->spec.observation_low >= generator->spec.observation_low &&
                    drawn->spec.observation_high <= generator->spec.observation_high);
        fingerprints[seed] = drawn->spec.fingerprint;
        assert_int_equal(episode->env->spec.fingerprint, fingerprints[seed]);
        assert_true(seed == 0 || fingerprints[seed] != fingerprints[seed - 1]);
        bioopt_env_destroy(drawn);
    }
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(generator);
}

static void test_a_generator_gives_the_instance_of_its_seed(void **state)
{
    (void)state;
    for_each_variant(draw_variant);
}

static bioopt_status generate_and_draw(void *family)
{
    bioopt_env *env = NULL;
    bioopt_batch *batch = NULL;
    bioopt_episode *episode = NULL;
    bioopt_buffer *text = NULL;
    bioopt_status status = ((const problem_family *)family)->generator(SIZE_TINY, NULL, &env);
    status = status ? status : bioopt_batch_create(env, 2, NULL, &batch);
    status = status ? status : bioopt_batch_episode(batch, 1, &episode);
    status = status ? status : bioopt_episode_format(episode, BIOOPT_FORMAT_TEXT, &text);
    bioopt_buffer_destroy(text);
    bioopt_episode_destroy(episode);
    bioopt_batch_destroy(batch);
    bioopt_env_destroy(env);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    for (size_t i = 0; i < FAMILY_COUNT; i++) {
        fail_each_allocation(generate_and_draw, (void *)&families[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_random_play_keeps_the_rules, name_failure),
        cmocka_unit_test_teardown(test_bounds_keys_and_observations_hold_in_every_state,
                                  name_failure),
        cmocka_unit_test_teardown(test_random_actions_are_uniform_over_the_legal_ones,
                                  name_failure),
        cmocka_unit_test_teardown(test_batches_equal_single_steps, name_failure),
        cmocka_unit_test_teardown(test_a_generator_gives_the_instance_of_its_seed, name_failure),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
