/* Deep Q-learning: its values against exact ones, new instances, and what it must refuse. */
#include "learn/policy.h"
#include "support/problems.h"
#include "support/toys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bioopt_env *chains(size_t length, const char *rules)
{
    bioopt_options *options = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_hp_options_create(&options));
    set_options(options, rules);
    assert_ok(bioopt_hp_generator(length, 0.5, options, &env));
    bioopt_options_destroy(options);
    return env;
}

/* It goes on from `first`, unless that is NULL. */
static bioopt_policy *trained(const bioopt_env *env, const bioopt_policy *first,
                              const char *settings)
{
    char all[200];
    bioopt_run *run = NULL;
    bioopt_policy *policy = NULL;
    snprintf(all, sizeof all, "learner=dqn stop_at_bound=false %s", settings);
    assert_ok(try_start_learning(env, first, all, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_learn_policy(run, &policy));
    bioopt_run_destroy(run);
    return policy;
}

/* In the units of the rewards. */
static double value_of(const bioopt_policy *policy, const bioopt_episode *episode, int32_t action)
{
    const q_network *net = &policy->network;
    float sight[256];
    move_list moves = {0};
    network_pass pass = {0};
    assert_true(q_sight_size(net) <= LENGTH(sight));
    assert_ok(moves_init(&moves, episode->env));
    assert_ok(q_network_look(net, episode, &moves, sight));
    assert_ok(network_pass_fit(&pass, net->net, (network_shape){1, 1, 1}, false));
    const float *outputs = network_forward(&pass, net->net, sight, NULL);
    const double value = net->reward_unit * q_network_value(net, outputs, sight, (size_t)action);
    network_pass_clear(&pass);
    moves_clear(&moves);
    return value;
}

/* Backward induction over every state gives the exact value of the action that leads to each. */
static void check_values(bioopt_env *env, double gamma, double tolerance)
{
    char settings[100];
    snprintf(settings, sizeof settings, "gamma=%g epsilon=1 steps=4e4 update_every=8", gamma);
    bioopt_policy *rough = trained(env, NULL, settings);
    snprintf(settings, sizeof settings, "gamma=%g epsilon=1 steps=3e4 learning_rate=2e-4", gamma);
    bioopt_policy *policy = trained(env, rough, settings);
    state_tree states = explore(env);
    double *best = NULL;
    assert_ok(ALLOC(best, states.count));
    for (size_t i = 0; i < states.count; i++) {
        best[i] = episode_is_over(states.episodes[i]) ? 0 : -INFINITY;
    }
    assert_true(states.count > 20);
    for (size_t i = states.count; i-- > 1;) {
        const bioopt_episode *child = states.episodes[i];
        const size_t parent = states.parents[i];
        const double exact = child->rewards[child->steps - 1] + gamma * best[i];
        best[parent] = fmax(best[parent], exact);
        assert_near(value_of(policy, states.episodes[parent], child->actions[child->steps - 1]),
                    exact, tolerance);
    }
    memory_free(best);
    state_tree_clear(&states);
    bioopt_policy_destroy(policy);
    bioopt_policy_destroy(rough);
    bioopt_env_destroy(env);
}

static void test_values_are_exact_on_a_masked_chain_with_hints(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    assert_ok(bioopt_hp_create("HHPHHH", NULL, &env));
    check_values(env, 1, 0.05);
}

static void test_values_are_exact_with_a_discount(void **state)
{
    (void)state;
    check_values(family_instance(&families[FAMILY_ASSEMBLY], SIZE_TINY, "", 4), 0.8, 0.2);
}

static void test_values_average_over_chance(void **state)
{
    (void)state;
    enum { END = 7 };
    double exact[END + 1] = {0};
    for (int sweep = 0; sweep < 500; sweep++) {
        for (int cell = 0; cell < END; cell++) {
            const double right = (cell + 1 == END) + 0.9 * exact[cell + 1];
            const double left = 0.9 * exact[MAX(cell - 1, 0)];
            exact[cell] = fmax(0.8 * right + 0.2 * left, 0.8 * left + 0.2 * right);
        }
    }
    bioopt_env *env = corridor_env(true);
    bioopt_policy *policy = trained(env, NULL, "gamma=0.9 steps=6e4 hidden=32 learning_rate=5e-4");
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_episode_create(env, 1, &episode));
    while (!episode_is_over(episode)) {
        float cell = 0;
        assert_ok(bioopt_episode_observe(episode, &cell));
        assert_near(value_of(policy, episode, 1), exact[(int)cell], 0.06);
        assert_ok(bioopt_episode_step(episode, 1, NULL, NULL));
    }
    bioopt_episode_destroy(episode);
    bioopt_policy_destroy(policy);
    bioopt_env_destroy(env);
}

/* The near sites are those within `reach` steps, and the first few are where the actions lead. */
static void check_surroundings(const char *rules, size_t sites, int reach)
{
    const char *sequence = "HHPHPPHPHHHPPHPHHPPPHHPH";
    bioopt_options *options = NULL;
    bioopt_env *env = NULL;
    bioopt_episode *episode = NULL;
    size_t dimensions = 0;
    rng random = rng_stream(1, 0);
    assert_ok(bioopt_hp_options_create(&options));
    set_options(options, rules);
    set_options(options, "observation=surroundings symmetry=keep");
    assert_ok(bioopt_hp_create(sequence, options, &env));
    assert_ok(bioopt_hp_chain(env, NULL, NULL, &dimensions));
    assert_ok(bioopt_episode_create(env, 0, &episode));
    for (int step = 0; step < 500; step++) {
        float seen[256];
        int32_t places[3 * 24];
        int32_t scratch[6];
        uint8_t mask[6];
        size_t placed = 0;
        assert_ok(bioopt_episode_observe(episode, seen));
        assert_ok(bioopt_hp_coordinates(episode, &placed, places));
        assert_ok(bioopt_episode_legal(episode, NULL, NULL, mask));
        for (size_t action = 0; action < env->spec.action_count; action++) {
            assert_true(seen[action] == !mask[action]);
        }
        double taken = 0;
        double worth = 0;
        for (size_t i = 0; i < sites; i++) {
            taken += seen[i];
            worth += seen[sites + i];
        }
        for (size_t i = 0; i + 1 < placed; i++) {
            int distance = 0;
            for (size_t axis = 0; axis < dimensions; axis++) {
                distance +=
                    abs(places[i * dimensions + axis] - places[(placed - 1) * dimensions + axis]);
            }
            taken -= distance <= reach;
            worth -= distance <= reach && sequence[i] == 'H';
        }
        assert_true(taken == 0 && worth == 0);
        assert_true(seen[2 * sites] == (sequence[placed] == 'H' ? 1 : -1));
        assert_ok(episode_step(episode, episode_sample(episode, rng_next(&random), scratch)));
        assert_ok(episode_is_over(episode) ? bioopt_episode_reset(episode, 0) : BIOOPT_OK);
    }
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
    bioopt_options_destroy(options);
}

static void test_a_chains_surroundings_agree_with_its_coordinates(void **state)
{
    (void)state;
    check_surroundings("lattice=square", 60, 5);
    check_surroundings("actions=absolute", 60, 5);
    check_surroundings("lattice=cubic", 62, 3);
}

/* In contacts a chain. A trapped one has none. */
static double lead_over_greedy(const bioopt_policy *policy, size_t length)
{
    enum { CHAINS = 100 };
    bioopt_env *generator = chains(length, "");
    double lead = 0;
    for (uint64_t seed = 0; seed < CHAINS; seed++) {
        bioopt_episode *episode = NULL;
        assert_ok(bioopt_episode_create(generator, seed, &episode));
        assert_ok(bioopt_policy_play(policy, episode));
        const double greedy = learn_with(episode->env, "learner=greedy episodes=1").best;
        lead += (isfinite(greedy) ? greedy : 0) -
                (episode->outcome.complete ? episode->outcome.objective : 0);
        bioopt_episode_destroy(episode);
    }
    bioopt_env_destroy(generator);
    return lead / CHAINS;
}

static void test_unseen_chains_of_any_length_are_folded_without_hints(void **state)
{
    (void)state;
    bioopt_env *env = chains(20, "");
    bioopt_policy *policy = trained(env, NULL, "steps=1e5 hint_weight=0");
    assert_true(lead_over_greedy(policy, 20) > 1);
    assert_true(lead_over_greedy(policy, 28) > 1);
    bioopt_policy_destroy(policy);
    bioopt_env_destroy(env);
}

static void check_refused(bioopt_env *env, const bioopt_policy *policy, const char *settings,
                          bioopt_status status, const char *words)
{
    bioopt_run *run = NULL;
    assert_fails(try_start_learning(env, policy, settings, &run), status, words);
    bioopt_env_destroy(env);
}

static void test_a_policy_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    bioopt_env *env = chains(12, "");
    bioopt_policy *policy = trained(env, NULL, "episodes=5 hidden=8");
    check_refused(chains(12, "lattice=cubic"), policy, "", BIOOPT_ERROR_INPUT,
                  "inputs and 3 actions");
    check_refused(chains(12, "energies=hpnx"), policy, "", BIOOPT_ERROR_INPUT, "other rules");
    check_refused(chains(12, "reward=terminal"), policy, "", BIOOPT_ERROR_INPUT, "other rules");
    check_refused(chains(12, ""), policy, "hidden=9", BIOOPT_ERROR_OPTION, "trained with 8");
    check_refused(chains(12, ""), policy, "hint_weight=0", BIOOPT_ERROR_OPTION, "trained with 1");
    check_refused(family_instance(&families[FAMILY_HP], SIZE_TINY, "", 1), policy, "learner=nrpa",
                  BIOOPT_ERROR_INPUT, "holds a network");
    bioopt_policy_destroy(policy);
    bioopt_env_destroy(env);
}

static void test_no_damaged_byte_changes_a_policy_unnoticed(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(false);
    bioopt_policy *policy = trained(env, NULL, "episodes=20 hidden=2");
    bioopt_buffer *file = NULL;
    assert_ok(bioopt_policy_encode(policy, &file));
    bioopt_policy_destroy(policy);
    for (size_t i = 0; i < file->size; i++) {
        assert_fails(bioopt_policy_parse(file->bytes, i, &policy), BIOOPT_ERROR_INPUT,
                     "the policy");
        file->bytes[i] ^= 1;
        const bioopt_status status = bioopt_policy_parse(file->bytes, file->size, &policy);
        file->bytes[i] ^= 1;
        if (status == BIOOPT_OK) { /* the checksum's own name was hit, and nothing else */
            bioopt_buffer *again = NULL;
            assert_ok(bioopt_policy_encode(policy, &again));
            assert_memory_equal(again->bytes, file->bytes, file->size);
            bioopt_buffer_destroy(again);
            bioopt_policy_destroy(policy);
        } else {
            assert_fails(status, BIOOPT_ERROR_INPUT, "the policy");
        }
    }
    bioopt_buffer_destroy(file);
    bioopt_env_destroy(env);
}

static void test_divergence_stops_and_keeps_good_weights(void **state)
{
    (void)state;
    bioopt_env *env = chains(20, "");
    bioopt_policy *good = trained(env, NULL, "episodes=50");
    bioopt_policy *kept = NULL;
    bioopt_run *run = NULL;
    const char *note = NULL;
    assert_ok(try_start_learning(env, good, "learning_rate=1e5", &run));
    assert_ok(bioopt_run_finish(run));
    assert_int_equal(facts_of(run).stop, BIOOPT_STOP_DIVERGED);
    assert_ok(bioopt_run_note(run, 0, &note));
    assert_contains(note, "lower learning rate");
    assert_ok(bioopt_learn_policy(run, &kept));
    assert_memory_equal(network_tensor(kept->network.net, 0, NULL),
                        network_tensor(good->network.net, 0, NULL),
                        network_size(good->network.net) * sizeof(float));
    bioopt_policy_destroy(kept);
    bioopt_policy_destroy(good);
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
}

static void test_replay_shrinks_to_fit_memory(void **state)
{
    (void)state;
    bioopt_env *env = chains(20, "");
    assert_int_equal(learn_with(env, "learner=dqn replay=1e15 memory=1M episodes=200").episodes,
                     200);
    assert_int_equal(learn_with(env, "learner=dqn replay=1 episodes=200").episodes, 200);
    check_refused(env, NULL, "learner=dqn memory=100K", BIOOPT_ERROR_LIMIT, "option memory");
}

static int32_t reset_nothing(void *state, uint64_t seed, void *user)
{
    (void)state, (void)seed, (void)user;
    return 0;
}

static int32_t pay_once(void *state, int32_t action, double *reward, int32_t *done, void *user)
{
    (void)state, (void)user;
    *reward = action;
    *done = 1;
    return 0;
}

static int32_t observe_nan(const void *state, float *observation, void *user)
{
    (void)state, (void)user;
    observation[0] = NAN;
    return 0;
}

static bioopt_env *murky_env(bool observed)
{
    bioopt_builder *builder = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_builder_create("murk", NULL, NULL, NULL, &builder));
    assert_ok(bioopt_builder_set_reset(builder, reset_nothing));
    assert_ok(bioopt_builder_set_step(builder, pay_once));
    if (observed) {
        assert_ok(bioopt_builder_set_observe(builder, observe_nan, (const size_t[]){1}, 1));
    }
    assert_ok(bioopt_builder_finish(builder, &env));
    bioopt_builder_destroy(builder);
    return env;
}

static void test_an_observation_must_exist_and_be_finite(void **state)
{
    (void)state;
    check_refused(murky_env(false), NULL, "learner=dqn", BIOOPT_ERROR_OPTION, "murk has none");
    bioopt_env *env = murky_env(true);
    bioopt_run *run = NULL;
    assert_ok(try_start_learning(env, NULL, "learner=dqn", &run));
    assert_fails(bioopt_run_finish(run), BIOOPT_ERROR_CALLBACK,
                 "observation of murk is not finite");
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_values_are_exact_on_a_masked_chain_with_hints),
        cmocka_unit_test(test_values_are_exact_with_a_discount),
        cmocka_unit_test(test_values_average_over_chance),
        cmocka_unit_test(test_a_chains_surroundings_agree_with_its_coordinates),
        cmocka_unit_test(test_unseen_chains_of_any_length_are_folded_without_hints),
        cmocka_unit_test(test_a_policy_that_does_not_fit_is_refused),
        cmocka_unit_test(test_no_damaged_byte_changes_a_policy_unnoticed),
        cmocka_unit_test(test_divergence_stops_and_keeps_good_weights),
        cmocka_unit_test(test_replay_shrinks_to_fit_memory),
        cmocka_unit_test(test_an_observation_must_exist_and_be_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
