/* Deep Q-learning (Mnih et al. 2015): play an episode, remember it, and train on what is
 * remembered. q_network.h says how actions are valued, and q_trainer.h how that is learnt.
 *
 * An action is drawn by the softmax of the values, so exploration prefers near misses. No one
 * temperature suits every problem, or every stage of learning, so it is steered to make a share
 * `epsilon` of the choices other than the greedy one. */
#include "core/text.h"
#include "learn/choice.h"
#include "learn/exploration.h"
#include "learn/learning.h"
#include "learn/q_trainer.h"

typedef struct {
    int64_t hidden;
    int64_t layers;
    int64_t replay;
    int64_t update_every;
    int64_t lookahead;
    q_training training;
} dqn_config;

#define AT(field) offsetof(dqn_config, field)

static const option_spec dqn_specs[] = {
    {"hidden", OPTION_INT, AT(hidden), "64", "1..4096",
     .help = "The units in each hidden layer of the network."},
    {"layers", OPTION_INT, AT(layers), "2", "1..8", .help = "The network's hidden layers."},
    {"learning_rate", OPTION_REAL, AT(training.learning_rate), "0.001", "0..1e6",
     .help = "The step size of Adam, which trains the network."},
    {"batch", OPTION_INT, AT(training.batch), "32", "1..65536",
     .help = "The replayed steps that one update learns from."},
    {"update_every", OPTION_INT, AT(update_every), "16", "1..",
     .help = "The steps that are played for each update."},
    {"target_every", OPTION_INT, AT(training.target_every), "100", "1..",
     .help = "The updates after which the target network catches up."},
    {"replay", OPTION_INT, AT(replay), "20000", "1..",
     .help = "The recent steps that are kept for replay: fewer if memory is short, but at least "
             "the longest episode."},
    {"lookahead", OPTION_INT, AT(lookahead), "4", "1..1000",
     .help = "The most rewards that a target adds up before it goes by the target network."},
    {"optimism", OPTION_REAL, AT(training.optimism), "auto", "0..1|auto",
     .help =
         "How much less a value is corrected when it is too high. This helps to find one best "
         "episode, but misjudges chance. Auto is 0.7 on one deterministic instance, or else 0."},
};
const option_group dqn_options = {dqn_specs, LENGTH(dqn_specs)};

/* Training starts after this many steps, which also show how large rewards are. */
enum { WARM_UP_STEPS = 256 };

/* In units of reward. */
static const double coldest = 1e-4;
static const double hottest = 1e3;

typedef struct {
    dqn_config config;
    exploration exploring;
    double gamma;
    q_network *online; /* in the policy */
    q_trainer trainer;
    network_pass acting;
    replay playing; /* the present episode */
    replay memory;
    double temperature;
    uint64_t steps;    /* that have been remembered */
    uint64_t unlearnt; /* of those, how many no update has answered for */
    double reward_sum; /* of the sizes of those that were not 0, until there is a unit */
    double reward_count;
} dqn;

static bioopt_status read_config(dqn *self, const learning *study)
{
    const bioopt_env *env = study->env;
    if (env_perception_size(env) == 0) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "the learner dqn needs an environment with an observation, and %s has none",
                    env->spec.name);
    }
    TRY(options_read(study->options, &dqn_options, &self->config));
    TRY(options_read(study->options, &discount_options, &self->gamma));
    if (self->config.training.optimism == OPTION_AUTO) {
        const bool is_certain = env_has(env, BIOOPT_ENV_DETERMINISTIC) && !env->generator;
        self->config.training.optimism = is_certain ? 0.7 : 0;
    }
    return options_read(study->options, &exploration_options, &self->exploring);
}

/* Puts a loaded network's value of an option in force, so that results record it. */
static bioopt_status inherit(const learning *study, const char *name, double asked, double own)
{
    char text[32];
    text_format(text, sizeof text, "%.17g", own);
    if (options_given(study->options, name) && asked != own) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option %s is %g, but the policy's network was trained with %g", name, asked,
                    own);
    }
    return bioopt_options_set(study->options, name, text);
}

/* Settles the network's sizes, but does not build a new one. */
static bioopt_status plan_network(dqn *self, learning *study)
{
    const bioopt_env *env = study->env;
    const q_network asked = {.inputs = env_perception_size(env),
                             .actions = env->spec.action_count,
                             .hidden = (size_t)self->config.hidden,
                             .layers = (size_t)self->config.layers,
                             .rules = env->spec.rules_fingerprint,
                             .hint_weight = learning_has_hints(study) ? study->hint_weight : 0};
    TRY(learning_keep_policy(study, POLICY_NETWORK, 0));
    q_network *own = self->online = &study->policy->network;
    if (!study->first_policy) {
        *own = asked;
        return BIOOPT_OK;
    }
    TRY(inherit(study, "hidden", (double)asked.hidden, (double)own->hidden));
    TRY(inherit(study, "layers", (double)asked.layers, (double)own->layers));
    return inherit(study, "hint_weight", asked.hint_weight, own->hint_weight);
}

/* Replay has what is left of `memory` after the network and the present episode. */
static bioopt_status make_replay(dqn *self, const learning *study)
{
    const size_t sight = q_sight_size(self->online);
    const size_t longest = study->env->spec.max_steps;
    const double step = (double)replay_step_size(sight);
    const double least =
        q_trainer_bytes(&self->config.training, self->online) + 2 * step * (double)longest;
    if (least > (double)study->memory) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "the network and the replay of one episode of %s need %.0fK, which is more "
                    "than option memory allows",
                    study->env->spec.name, ceil(least / 1024));
    }
    const size_t room = longest + (size_t)(((double)study->memory - least) / step);
    TRY(replay_init(&self->playing, sight, longest));
    return replay_init(&self->memory, sight, MAX(MIN((size_t)self->config.replay, room), longest));
}

static bioopt_status init(void *context, learning *study)
{
    dqn *self = context;
    self->temperature = 1;
    TRY(read_config(self, study));
    TRY(plan_network(self, study));
    TRY(make_replay(self, study));
    if (!study->first_policy) {
        TRY(q_network_build(self->online, rng_next(&study->random)));
    }
    TRY(q_trainer_init(&self->trainer, &self->config.training, self->online));
    return network_pass_fit(&self->acting, self->online->net, (network_shape){1, 1, 1}, false);
}

static void clear(void *context)
{
    dqn *self = context;
    q_trainer_clear(&self->trainer);
    network_pass_clear(&self->acting);
    replay_clear(&self->playing);
    replay_clear(&self->memory);
}

/* Fills in the action of a step that has its sight, from study->moves. */
static void choose(dqn *self, learning *study, replay_step *step)
{
    const move_list *moves = &study->moves;
    float *weights = study->weights;
    size_t chosen = 0;
    step->explored = false;
    if (moves->count > 1) {
        const float *outputs = network_forward(&self->acting, self->online->net, step->sight, NULL);
        for (size_t i = 0; i < moves->count; i++) {
            weights[i] =
                q_network_value(self->online, outputs, step->sight, (size_t)moves->actions[i]);
        }
        softmax_weights(weights, moves->count, (float)(1 / self->temperature), weights);
        chosen = choose_by_weight(&study->random, weights, moves->count);
        step->explored = weights[chosen] < largest_of(weights, moves->count);
    }
    step->action = moves->actions[chosen];
}

/* `share` of an episode's choices explored. Against a small epsilon, a small miss counts more. */
static void steer_temperature(dqn *self, const learning *study, double share)
{
    const double epsilon = exploration_rate(&self->exploring, study->episodes);
    const double steered = self->temperature * exp(0.02 * (epsilon - share) / (epsilon + 0.01));
    self->temperature = fmin(fmax(steered, coldest), hottest);
}

static bioopt_status play(dqn *self, learning *study)
{
    bioopt_episode *episode = &study->episode;
    size_t choices = 0;
    size_t explored = 0;
    TRY(learning_begin(study));
    while (!episode_is_over(episode)) {
        replay_step *step = replay_at(&self->playing, episode->steps);
        TRY(q_network_look(self->online, episode, &study->moves, step->sight));
        choose(self, study, step);
        choices += study->moves.count > 1;
        explored += step->explored;
        TRY(episode_step(episode, step->action));
    }
    if (choices > 0) {
        steer_temperature(self, study, (double)explored / (double)choices);
    }
    return BIOOPT_OK;
}

/* Sums the rewards from step `first` of the episode that was played. */
static void look_ahead(const dqn *self, const bioopt_episode *episode, size_t first)
{
    const size_t end = MIN(first + (size_t)self->config.lookahead, episode->steps);
    double reward = 0;
    double discount = 1;
    size_t next = first;
    do {
        reward += discount * episode->rewards[next++];
        discount *= self->gamma;
    } while (next < end && !replay_at(&self->playing, next)->explored);
    const bool goes_on = next < episode->steps;
    replay_step *step = replay_at(&self->playing, first);
    step->reward = reward;
    step->discount = goes_on ? (float)discount : 0;
    step->span = goes_on ? (uint32_t)(next - first) : 0;
}

/* The unit is the mean size of the early rewards that are not 0. Until there is one, there is
 * nothing to learn. */
static void settle_unit(dqn *self, const bioopt_episode *episode)
{
    for (size_t i = 0; i < episode->steps; i++) {
        self->reward_sum += fabs(episode->rewards[i]);
        self->reward_count += episode->rewards[i] != 0;
    }
    if (self->steps >= WARM_UP_STEPS && self->reward_count > 0) {
        self->online->reward_unit = self->reward_sum / self->reward_count;
    }
}

static void remember(dqn *self, const bioopt_episode *episode)
{
    for (size_t i = 0; i < episode->steps; i++) {
        look_ahead(self, episode, i);
    }
    replay_add(&self->memory, &self->playing, episode->steps);
    self->steps += episode->steps;
    if (self->online->reward_unit == 0) {
        settle_unit(self, episode);
    } else if (self->steps >= WARM_UP_STEPS) {
        self->unlearnt += episode->steps;
    }
}

/* One update if it is due, and otherwise one episode. */
static bioopt_status advance(void *context, learning *study)
{
    dqn *self = context;
    if (self->unlearnt >= (uint64_t)self->config.update_every) {
        self->unlearnt -= (uint64_t)self->config.update_every;
        study->diverged =
            q_trainer_update(&self->trainer, &self->memory, &study->random) != BIOOPT_OK;
        return BIOOPT_OK;
    }
    TRY(play(self, study));
    remember(self, &study->episode);
    learning_record(study, &study->episode);
    return BIOOPT_OK;
}

const learner_kind dqn_learner = {
    .name = "dqn",
    .generalises = true,
    .groups = (const option_group *const[]){&dqn_options, &discount_options, &exploration_options,
                                            &hint_options, &memory_options, NULL},
    .suggestions =
        (const option_suggestion[]){
            {"epsilon", "0.25", NULL}, {"gamma", "0.99", NULL}, {"steps", "1e6", NULL}, {0}},
    .size = sizeof(dqn),
    .init = init,
    .advance = advance,
    .clear = clear,
};
