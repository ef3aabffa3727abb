#include "support/toys.h"

#include "core/random.h"

#include <math.h>

enum { TREE_DEPTH = 6, TREE_ACTIONS = 3, TREE_OBSERVED = 32, CORRIDOR_END = 7 };

typedef struct {
    uint64_t path;
    int depth;
} tree_state;

static uint64_t tree_branch(const tree *self, uint64_t path, int32_t action)
{
    return rng_split(self->seed ^ path, (uint64_t)action);
}

static bool branch_is_open(uint64_t branch)
{
    return branch % 4 != 0;
}

static double branch_reward(uint64_t branch)
{
    return (double)((branch >> 8) % 200) - 50;
}

static int32_t do_nothing(void *state, uint64_t seed, void *user)
{
    (void)state;
    (void)seed;
    (void)user;
    return 0;
}

static int32_t tree_step(void *bytes, int32_t action, double *reward, int32_t *done, void *user)
{
    tree *self = user;
    tree_state *state = bytes;
    if (self->fail_in > 0 && --self->fail_in == 0) {
        return 7;
    }
    state->path = tree_branch(self, state->path, action);
    *reward = branch_reward(state->path);
    *done = ++state->depth == TREE_DEPTH;
    return 0;
}

static int32_t tree_legal(const void *state, uint8_t *mask, void *user)
{
    for (int32_t action = 0; action < TREE_ACTIONS; action++) {
        mask[action] = branch_is_open(tree_branch(user, ((const tree_state *)state)->path, action));
    }
    return 0;
}

/* The bits of the path, which tell states apart. */
static int32_t tree_observe(const void *bytes, float *observation, void *user)
{
    (void)user;
    for (size_t bit = 0; bit < TREE_OBSERVED; bit++) {
        observation[bit] = (float)(((const tree_state *)bytes)->path >> bit & 1);
    }
    return 0;
}

static void tree_release(void *user)
{
    ((tree *)user)->releases++;
}

static bioopt_builder *start_building(const char *name, const char *settings, void *user,
                                      bioopt_release_fn release)
{
    bioopt_options *options = NULL;
    bioopt_builder *builder = NULL;
    assert_ok(bioopt_builder_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_builder_create(name, options, user, release, &builder));
    bioopt_options_destroy(options);
    return builder;
}

static bioopt_env *finish_building(bioopt_builder *builder)
{
    bioopt_env *env = NULL;
    assert_ok(bioopt_builder_finish(builder, &env));
    bioopt_builder_destroy(builder);
    return env;
}

bioopt_env *tree_env(tree *user)
{
    bioopt_builder *builder =
        start_building("tree", "actions=3 state_size=16 max_steps=6 deterministic=1 cloneable=1",
                       user, tree_release);
    assert_ok(bioopt_builder_set_reset(builder, do_nothing));
    assert_ok(bioopt_builder_set_step(builder, tree_step));
    assert_ok(bioopt_builder_set_legal(builder, tree_legal));
    assert_ok(
        bioopt_builder_set_observe(builder, tree_observe, (const size_t[]){TREE_OBSERVED}, 1));
    return finish_building(builder);
}

/* Tries every string of actions. One that ends early is counted once: when the rest of it is 0. */
double tree_optimum(const tree *user, uint64_t *episodes)
{
    double best = -INFINITY;
    *episodes = 0;
    for (int digits = 0; digits < (int)pow(TREE_ACTIONS, TREE_DEPTH); digits++) {
        tree_state state = {0};
        double total = 0;
        int rest = digits;
        for (; state.depth < TREE_DEPTH; state.depth++, rest /= TREE_ACTIONS) {
            const uint64_t branch = tree_branch(user, state.path, rest % TREE_ACTIONS);
            if (!branch_is_open(branch)) {
                break;
            }
            state.path = branch;
            total += branch_reward(branch);
        }
        uint8_t mask[TREE_ACTIONS];
        tree_legal(&state, mask, (void *)user);
        const bool complete = state.depth == TREE_DEPTH;
        *episodes += complete || (rest == 0 && !mask[0] && !mask[1] && !mask[2]);
        best = complete ? fmax(best, total) : best;
    }
    return best;
}

typedef struct {
    rng random;
    int64_t cell;
} corridor_state;

static int32_t corridor_reset(void *state, uint64_t seed, void *user)
{
    (void)user;
    ((corridor_state *)state)->random = rng_stream(seed, 0);
    return 0;
}

static int32_t corridor_step(void *bytes, int32_t action, double *reward, int32_t *done, void *user)
{
    corridor_state *state = bytes;
    const bool slips = user && rng_chance(&state->random, 0.2);
    state->cell += (action == 1) != slips ? 1 : -(state->cell > 0);
    *done = state->cell == CORRIDOR_END;
    *reward = *done;
    return 0;
}

static int32_t corridor_key(const void *state, uint64_t *key, void *user)
{
    (void)user;
    *key = (uint64_t)((const corridor_state *)state)->cell;
    return 0;
}

static int32_t corridor_observe(const void *state, float *observation, void *user)
{
    (void)user;
    observation[0] = (float)((const corridor_state *)state)->cell;
    return 0;
}

bioopt_env *corridor_env(bool slippery)
{
    static char ice;
    bioopt_builder *builder =
        start_building("corridor",
                       slippery ? "state_size=16 max_steps=40 cloneable=1"
                                : "state_size=16 max_steps=40 cloneable=1 deterministic=1",
                       slippery ? &ice : NULL, NULL);
    assert_ok(bioopt_builder_set_reset(builder, corridor_reset));
    assert_ok(bioopt_builder_set_step(builder, corridor_step));
    assert_ok(bioopt_builder_set_key(builder, corridor_key));
    assert_ok(bioopt_builder_set_observe(builder, corridor_observe, (const size_t[]){1}, 1));
    return finish_building(builder);
}

bioopt_status try_start_learning(const bioopt_env *env, const bioopt_policy *policy,
                                 const char *settings, bioopt_run **run)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_learn_options_create(&options));
    set_options(options, settings);
    const bioopt_status status = bioopt_learn_start(env, policy, options, run);
    bioopt_options_destroy(options);
    return status;
}

/* Destroys the episode. */
static double complete_objective(bioopt_episode *episode, size_t *steps)
{
    double objective = NAN;
    uint32_t flags = BIOOPT_STEP_COMPLETE;
    if (episode) {
        assert_ok(bioopt_episode_state(episode, &objective, NULL, &flags));
        assert_ok(bioopt_episode_history(episode, steps, NULL, NULL));
    }
    bioopt_episode_destroy(episode);
    return flags & BIOOPT_STEP_COMPLETE ? objective : -INFINITY;
}

lesson_facts facts_of(const bioopt_run *run)
{
    lesson_facts facts = {0};
    bioopt_lesson *lesson = NULL;
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_run_state(run, &facts.stop, NULL, NULL, NULL, NULL));
    assert_ok(bioopt_learn_result(run, &lesson));
    assert_ok(bioopt_lesson_counts(lesson, &facts.episodes, &facts.steps, NULL, &facts.proven));
    assert_ok(bioopt_lesson_best(lesson, &episode));
    facts.best = complete_objective(episode, NULL);
    assert_ok(bioopt_lesson_greedy(lesson, &episode));
    facts.greedy = complete_objective(episode, &facts.greedy_steps);
    bioopt_lesson_destroy(lesson);
    return facts;
}

lesson_facts learn_with(const bioopt_env *env, const char *settings)
{
    bioopt_run *run = NULL;
    assert_ok(try_start_learning(env, NULL, settings, &run));
    assert_ok(bioopt_run_finish(run));
    const lesson_facts facts = facts_of(run);
    bioopt_run_destroy(run);
    return facts;
}
