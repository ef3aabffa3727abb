/* What every learner promises, checked on every environment. The learners are read from the range
 * of the option `learner`, so a new one is tested without a change here. */
#include "core/names.h"
#include "env/episode.h"
#include "support/problems.h"
#include "support/toys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SETTINGS_SIZE = 160 };

typedef struct {
    const problem_family *family; /* NULL for a user's environment */
    const char *rules;
} arena;

static const arena arenas[] = {
    {&families[FAMILY_ASSEMBLY], ""},
    {&families[FAMILY_ASSEMBLY], "reward=1.2 repeats=true"},
    {&families[FAMILY_HP], ""},
    {&families[FAMILY_HP], "lattice=cubic criterion=flexible actions=absolute reward=terminal"},
    {&families[FAMILY_HP], "lattice=triangular"},
    {&families[FAMILY_HP], "lattice=fcc energies=hpnx"},
    {&families[FAMILY_PUZZLE], ""},
    {&families[FAMILY_PUZZLE], "encoding=game"},
    {NULL, ""},
};

/* The pair that is being checked, for a failure to name. */
static struct {
    char learner[CHOICE_SIZE];
    const arena *place;
    tree user;
} pair;

static int name_failure(void **state)
{
    (void)state;
    if (pair.place) {
        print_error("for %s on %s %s\n", pair.learner,
                    pair.place->family ? pair.place->family->name : "tree", pair.place->rules);
    }
    pair.place = NULL;
    return 0;
}

static const char *all_learners(void)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_learn_options_create(&options));
    const option_spec *first = options_at(options, 0).spec;
    assert_string_equal(first->name, "learner");
    bioopt_options_destroy(options);
    return first->range;
}

static void for_each_pair(problem_size size, void (*check)(const bioopt_env *env))
{
    for (pair.place = arenas; pair.place < arenas + LENGTH(arenas); pair.place++) {
        const arena *place = pair.place;
        pair.user = (tree){.seed = 5};
        bioopt_env *env = place->family ? family_instance(place->family, size, place->rules, 4)
                                        : tree_env(&pair.user);
        for (size_t i = 0; choice_at(all_learners(), i, pair.learner); i++) {
            check(env);
        }
        bioopt_env_destroy(env);
    }
    pair.place = NULL;
}

static bool learner_is(const char *name)
{
    return strcmp(pair.learner, name) == 0;
}

static bioopt_run *start(const bioopt_env *env, const bioopt_policy *policy, const char *settings)
{
    char all[2 * SETTINGS_SIZE];
    bioopt_run *run = NULL;
    snprintf(all, sizeof all, "learner=%s %s%s", pair.learner, settings,
             learner_is("dqn") ? " hidden=16" : "");
    assert_ok(try_start_learning(env, policy, all, &run));
    return run;
}

static bioopt_run *finished(const bioopt_env *env, const char *settings)
{
    bioopt_run *run = start(env, NULL, settings);
    assert_ok(bioopt_run_finish(run));
    return run;
}

typedef struct {
    lesson_facts facts;
    uint64_t best_episode;
    uint64_t digest; /* of the reports: the best solution, the counts and the whole curve */
} summary;

/* Destroys the episode, which may be NULL. */
static void check_replays(bioopt_episode *episode)
{
    bioopt_episode *again = NULL;
    if (episode) {
        assert_ok(bioopt_episode_create(episode->env, 0, &again));
        for (size_t i = 0; i < episode->steps; i++) {
            assert_ok(bioopt_episode_step(again, episode->actions[i], NULL, NULL));
        }
        assert_true(episode_is_over(again) && again->flags == episode->flags);
        assert_true(again->outcome.objective == episode->outcome.objective);
        assert_true(again->total_reward == episode->total_reward);
    }
    bioopt_episode_destroy(again);
    bioopt_episode_destroy(episode);
}

/* Destroys the run. Every result that a test looks at must replay. */
static summary summarise(bioopt_run *run)
{
    summary made = {.facts = facts_of(run)};
    bioopt_lesson *lesson = NULL;
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_learn_result(run, &lesson));
    bioopt_run_destroy(run);
    assert_ok(bioopt_lesson_counts(lesson, NULL, NULL, &made.best_episode, NULL));
    assert_in_range(made.best_episode, 1, made.facts.episodes);
    assert_ok(bioopt_lesson_best(lesson, &episode));
    check_replays(episode);
    assert_ok(bioopt_lesson_greedy(lesson, &episode));
    check_replays(episode);
    const bioopt_format formats[] = {BIOOPT_FORMAT_TEXT, BIOOPT_FORMAT_TSV};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        bioopt_buffer *text = NULL;
        assert_ok(bioopt_lesson_format(lesson, formats[i], &text));
        made.digest = 3 * made.digest + name_hash(text->bytes);
        bioopt_buffer_destroy(text);
    }
    bioopt_lesson_destroy(lesson);
    return made;
}

/* Higher is better, and an incomplete episode is worst. */
static double gain_of(const bioopt_env *env, double objective)
{
    return isinf(objective) ? -INFINITY : env_gain(env, objective);
}

static void check_budgets(const bioopt_env *env)
{
    const lesson_facts by_episodes = summarise(finished(env, "episodes=37")).facts;
    assert_true(by_episodes.stop == BIOOPT_STOP_BUDGET
                    ? by_episodes.episodes == 37
                    : by_episodes.stop == BIOOPT_STOP_COMPLETE && by_episodes.episodes <= 37);
    assert_int_equal(summarise(finished(env, "episodes=1")).facts.episodes, 1);
    assert_true(summarise(finished(env, "time_limit=0")).facts.episodes >= 1);

    /* Looking ahead may try every action at each step of the last episode, and a beam ends its
     * layer. */
    const char *settings = learner_is("beam") ? "steps=5000 width=4" : "steps=5000";
    const lesson_facts by_steps = summarise(finished(env, settings)).facts;
    assert_in_range(by_steps.steps, by_steps.stop == BIOOPT_STOP_COMPLETE ? 1 : 5000,
                    5000 + env->spec.max_steps * (env->spec.action_count + 1));
}

static void test_budgets_hold(void **state)
{
    (void)state;
    for_each_pair(SIZE_MEDIUM, check_budgets);
}

static void check_repeatable(const bioopt_env *env)
{
    const uint64_t whole = summarise(finished(env, "episodes=300 seed=7")).digest;
    assert_int_equal(summarise(finished(env, "episodes=300 seed=7")).digest, whole);
    assert_int_equal(summarise(finished(env, "episodes=300 seed=7 threads=3")).digest, whole);

    bioopt_run *run = start(env, NULL, "episodes=300 seed=7");
    for (bioopt_stop stop = BIOOPT_STOP_NONE; stop == BIOOPT_STOP_NONE;) {
        assert_ok(bioopt_run_advance(run, 0, &stop));
    }
    assert_int_equal(summarise(run).digest, whole);

    run = finished(env, "episodes=113 seed=7");
    assert_true(facts_of(run).episodes <= 113); /* taking a result must disturb nothing */
    assert_ok(bioopt_run_extend(run, "episodes", 187));
    bioopt_run_cancel(run);
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_run_extend(run, "episodes", 187));
    assert_ok(bioopt_run_finish(run));
    assert_int_equal(summarise(run).digest, whole);
}

static void test_threads_slices_and_extensions_change_nothing(void **state)
{
    (void)state;
    for_each_pair(SIZE_MEDIUM, check_repeatable);
}

static void check_target(const bioopt_env *env)
{
    const summary free_run = summarise(finished(env, "episodes=300"));
    const bool solved = isfinite(free_run.facts.best);
    char settings[SETTINGS_SIZE];
    snprintf(settings, sizeof settings, "episodes=300 target=%.17g",
             solved ? free_run.facts.best : env_gain(env, -1e9));
    const lesson_facts aimed = summarise(finished(env, settings)).facts;
    assert_int_equal(aimed.stop, solved ? BIOOPT_STOP_TARGET : BIOOPT_STOP_BUDGET);
    assert_int_equal(aimed.episodes, solved ? free_run.best_episode : 300);
    assert_true(aimed.best == free_run.facts.best);
}

static void test_a_target_stops_at_the_first_solution_that_meets_it(void **state)
{
    (void)state;
    for_each_pair(SIZE_MEDIUM, check_target);
}

static void check_optimum(const bioopt_env *env)
{
    const double optimum = enumerated_optimum(env);
    const lesson_facts brief = summarise(finished(env, "episodes=2")).facts;
    const lesson_facts full = summarise(finished(env, "episodes=3000")).facts;
    assert_true(!brief.proven || brief.best == optimum);
    assert_true(!full.proven || full.best == optimum);
    assert_true(gain_of(env, full.best) <= env_gain(env, optimum));
    assert_true(learner_is("greedy") || full.best == optimum);
}

static void test_tiny_instances_are_solved_and_no_proof_is_wrong(void **state)
{
    (void)state;
    for_each_pair(SIZE_TINY, check_optimum);
}

static void check_beats_chance(const bioopt_env *env)
{
    if (!learner_is("random") && pair.place->family) {
        const double chance = learn_with(env, "learner=random steps=1e5").best;
        /* A network's steps are slow, so it must do so in fewer. */
        const char *budget = learner_is("dqn") ? "steps=1e4" : "steps=1e5";
        const double learnt = summarise(finished(env, budget)).facts.best;
        assert_true(gain_of(env, learnt) > gain_of(env, chance));
    }
}

static void test_learners_beat_random_play(void **state)
{
    (void)state;
    for_each_pair(SIZE_MEDIUM, check_beats_chance);
}

static void check_plays_like(const bioopt_policy *policy, const bioopt_run *run)
{
    bioopt_lesson *lesson = NULL;
    bioopt_episode *greedy = NULL;
    bioopt_episode *played = NULL;
    assert_ok(bioopt_learn_result(run, &lesson));
    assert_ok(bioopt_lesson_greedy(lesson, &greedy));
    assert_ok(bioopt_episode_create(greedy->env, 0, &played));
    assert_ok(bioopt_policy_play(policy, played));
    assert_int_equal(played->steps, greedy->steps);
    assert_memory_equal(played->actions, greedy->actions, greedy->steps * sizeof *greedy->actions);
    bioopt_episode_destroy(played);
    bioopt_episode_destroy(greedy);
    bioopt_lesson_destroy(lesson);
}

static void check_policy(const bioopt_env *env)
{
    bioopt_run *run = finished(env, "episodes=200");
    bioopt_policy *policy = NULL;
    if (isnan(facts_of(run).greedy)) {
        assert_fails(bioopt_learn_policy(run, &policy), BIOOPT_ERROR_STATE, "keeps no policy");
        bioopt_run_destroy(run);
        return;
    }
    assert_ok(bioopt_learn_policy(run, &policy));
    assert_ok(bioopt_policy_save(policy, scratch_path("policy")));
    bioopt_policy_destroy(policy);
    assert_ok(bioopt_policy_read(scratch_path("policy"), &policy));
    check_plays_like(policy, run);

    bioopt_run *resumed = start(env, policy, "episodes=20");
    bioopt_policy_destroy(policy);
    assert_ok(bioopt_run_finish(resumed));
    assert_true(gain_of(env, summarise(resumed).facts.best) >=
                gain_of(env, summarise(run).facts.greedy));
}

static void test_a_policy_survives_saving_and_loading(void **state)
{
    (void)state;
    for_each_pair(SIZE_MEDIUM, check_policy);
}

static void check_failing_callback(const bioopt_env *env)
{
    for (long nth = 1; !pair.place->family && nth < 60; nth++) {
        bioopt_run *run = start(env, NULL, "episodes=400");
        pair.user.fail_in = nth;
        assert_fails(bioopt_run_finish(run), BIOOPT_ERROR_CALLBACK, "step callback of tree");
        assert_ok(bioopt_run_finish(run));
        const lesson_facts facts = summarise(run).facts;
        assert_true(facts.proven ? facts.best == enumerated_optimum(env) : facts.episodes == 400);
    }
}

static void test_a_failing_callback_leaves_the_run_usable(void **state)
{
    (void)state;
    for_each_pair(SIZE_TINY, check_failing_callback);
}

static bioopt_status learn_briefly(void *env)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    bioopt_lesson *lesson = NULL;
    bioopt_status status = bioopt_learn_options_create(&options);
    status = status ? status : bioopt_options_set(options, "learner", pair.learner);
    status = status ? status : bioopt_options_set(options, "episodes", "20");
    status = status ? status : bioopt_learn_start(env, NULL, options, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_learn_result(run, &lesson);
    bioopt_lesson_destroy(lesson);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    return status;
}

static void check_allocations(const bioopt_env *env)
{
    fail_each_allocation(learn_briefly, (void *)env);
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    for_each_pair(SIZE_TINY, check_allocations);
}

#define PAIR_TEST(test) cmocka_unit_test_teardown(test, name_failure)

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAIR_TEST(test_budgets_hold),
        PAIR_TEST(test_threads_slices_and_extensions_change_nothing),
        PAIR_TEST(test_a_target_stops_at_the_first_solution_that_meets_it),
        PAIR_TEST(test_tiny_instances_are_solved_and_no_proof_is_wrong),
        PAIR_TEST(test_learners_beat_random_play),
        PAIR_TEST(test_a_policy_survives_saving_and_loading),
        PAIR_TEST(test_a_failing_callback_leaves_the_run_usable),
        PAIR_TEST(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
