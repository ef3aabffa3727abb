/* Nested rollout policy adaptation (Rosin 2011), with the hints as a bias (Cazenave 2020).
 *
 * An episode draws each action by the softmax of its code's weight plus its hint. A level has its
 * own weights, and repeats: run the level below on a copy of them, keep the best episode so far,
 * and shift the weights towards it. The recursion is unrolled, so that each call plays one episode.
 * When the top level ends, the search starts afresh.
 *
 * The policy that is reported is the lowest level's when it played the best episode, with the
 * weights raised wherever they would not repeat that episode. */
#include "learn/choice.h"
#include "learn/learning.h"

enum { DEEPEST_LEVEL = 8 };

typedef struct {
    int64_t levels;
    int64_t iterations;
    double rate;
} nrpa_config;

static const option_spec nrpa_specs[] = {
    {"levels", OPTION_INT, offsetof(nrpa_config, levels), "3", "1..8",
     .help = "How deeply NRPA nests. It starts afresh after iterations to this power episodes."},
    {"iterations", OPTION_INT, offsetof(nrpa_config, iterations), "50", "1..",
     .help = "How often each level of NRPA runs the one below."},
    {"adaptation", OPTION_REAL, offsetof(nrpa_config, rate), "0.3", "0..100",
     .help = "How far NRPA shifts its weights towards the best episode each time."},
};
const option_group nrpa_options = {nrpa_specs, LENGTH(nrpa_specs)};

typedef struct {
    uint32_t code;
    float bias;
} alternative;

typedef struct {
    uint32_t count;
    uint32_t chosen;
} decision;

/* All the choices that an episode had, so that adapting to it needs no replay. */
typedef struct {
    env_outcome outcome;
    size_t steps;
    decision *decisions;
    alternative *alternatives; /* of each decision in turn */
    size_t capacity;
} trace;

typedef struct {
    float *weights;
    trace best;
    int64_t done; /* iterations */
} level;

typedef struct {
    nrpa_config config;
    level levels[DEEPEST_LEVEL]; /* from the lowest */
    trace latest;
    size_t longest_trace; /* in alternatives, within `memory` */
} nrpa;

static size_t weights_size(const learning *study)
{
    return study->env->spec.code_count * sizeof(float);
}

static bioopt_status share_memory(nrpa *self, const learning *study)
{
    const size_t share = (size_t)(study->memory / (self->config.levels + 1));
    const size_t fixed = weights_size(study) + study->env->spec.max_steps * sizeof(decision);
    if (fixed > share) {
        return FAIL(BIOOPT_ERROR_LIMIT, "NRPA's weights for %s need more than option memory allows",
                    study->env->spec.name);
    }
    self->longest_trace = (share - fixed) / (2 * sizeof(alternative)); /* growing may double it */
    return BIOOPT_OK;
}

static bioopt_status init(void *context, learning *study)
{
    nrpa *self = context;
    const env_spec *spec = &study->env->spec;
    TRY(options_read(study->options, &nrpa_options, &self->config));
    TRY(share_memory(self, study));
    TRY(learning_keep_policy(study, POLICY_CODE_WEIGHTS, 0));
    for (int64_t i = 0; i < self->config.levels; i++) {
        TRY(COPY(self->levels[i].weights, study->policy->by_code, spec->code_count));
        TRY(ALLOC(self->levels[i].best.decisions, spec->max_steps));
    }
    return ALLOC(self->latest.decisions, spec->max_steps);
}

static void clear_trace(trace *record)
{
    memory_free(record->decisions);
    memory_free(record->alternatives);
}

static void clear(void *context)
{
    nrpa *self = context;
    for (size_t i = 0; i < DEEPEST_LEVEL; i++) {
        memory_free(self->levels[i].weights);
        clear_trace(&self->levels[i].best);
    }
    clear_trace(&self->latest);
}

static void score(const float *weights, const alternative *choices, size_t count, float *scores)
{
    for (size_t i = 0; i < count; i++) {
        scores[i] = weights[choices[i].code] + choices[i].bias;
    }
}

/* Draws one of study->moves, and notes them all in `choices`. */
static size_t decide(const float *weights, learning *study, alternative *choices)
{
    const move_list *moves = &study->moves;
    for (size_t i = 0; i < moves->count; i++) {
        choices[i] = (alternative){moves->codes[i], (float)study->hint_weight * moves->hints[i]};
    }
    if (moves->count == 1) {
        return 0;
    }
    score(weights, choices, moves->count, study->weights);
    softmax_weights(study->weights, moves->count, 1, study->weights);
    return choose_by_weight(&study->random, study->weights, moves->count);
}

static bioopt_status play(nrpa *self, learning *study)
{
    bioopt_episode *episode = &study->episode;
    move_list *moves = &study->moves;
    trace *record = &self->latest;
    TRY(learning_begin(study));
    record->steps = 0;
    for (size_t used = 0; !episode_is_over(episode); used += moves->count) {
        TRY(moves_describe(moves, study->env, episode->state));
        if (used + moves->count > self->longest_trace) {
            study->table_full = true; /* and still there is an episode to report */
            return learning_finish_at_random(study);
        }
        if (used + moves->count > record->capacity) {
            TRY(GROW(record->alternatives, record->capacity, used + moves->count));
        }
        const size_t chosen = decide(self->levels[0].weights, study, record->alternatives + used);
        record->decisions[record->steps++] = (decision){(uint32_t)moves->count, (uint32_t)chosen};
        TRY(episode_step(episode, moves->actions[chosen]));
    }
    return BIOOPT_OK;
}

/* A step up the gradient of the best episode's log-likelihood. */
static void adapt(level *stage, float rate, float *scratch)
{
    const alternative *choices = stage->best.alternatives;
    for (size_t step = 0; step < stage->best.steps; step++) {
        const decision made = stage->best.decisions[step];
        score(stage->weights, choices, made.count, scratch);
        softmax_weights(scratch, made.count, 1, scratch);
        float total = 0;
        for (size_t i = 0; i < made.count; i++) {
            total += scratch[i];
        }
        const float share = rate / total;
        for (size_t i = 0; i < made.count; i++) {
            stage->weights[choices[i].code] += (i == made.chosen ? rate : 0) - share * scratch[i];
        }
        choices += made.count;
    }
}

/* Puts each choice of an episode ahead of its rivals. False if they all were already. */
static bool favour(float *weights, const trace *record, float *scratch)
{
    bool changed = false;
    const alternative *choices = record->alternatives;
    for (size_t step = 0; step < record->steps; step++) {
        const decision made = record->decisions[step];
        score(weights, choices, made.count, scratch);
        const float own = scratch[made.chosen];
        scratch[made.chosen] = -INFINITY;
        const float rival = largest_of(scratch, made.count);
        if (own <= rival) {
            weights[choices[made.chosen].code] += rival - own + 1;
            changed = true;
        }
        choices += made.count;
    }
    return changed;
}

/* A code may be chosen in one state and passed over in another, so this need not settle. */
static void publish(const nrpa *self, learning *study)
{
    enum { MOST_SWEEPS = 32 };
    bioopt_policy *policy = study->policy;
    memcpy(policy->by_code, self->levels[0].weights, weights_size(study));
    policy->hint_weight = (float)study->hint_weight;
    bool unsettled = true;
    for (size_t sweep = 0; unsettled && sweep < MOST_SWEEPS; sweep++) {
        unsettled = favour(policy->by_code, &self->latest, study->weights);
    }
}

/* Ends one of a level's iterations with `found`, which it may swap for its own best. An equal
 * episode wins, so that the search drifts along a plateau. True if the level is then over. */
static bool conclude(const nrpa *self, learning *study, level *stage, trace *found)
{
    if (stage->done == 0 || !env_is_better(study->env, stage->best.outcome, found->outcome)) {
        const trace beaten = stage->best;
        stage->best = *found;
        *found = beaten;
    }
    adapt(stage, (float)self->config.rate, study->weights);
    stage->done = (stage->done + 1) % self->config.iterations;
    return stage->done == 0;
}

/* Passes the latest episode up through the levels that it ends, and starts those again. */
static void climb(nrpa *self, learning *study)
{
    level *stage = self->levels;
    const level *top = &self->levels[self->config.levels - 1];
    for (trace *found = &self->latest; conclude(self, study, stage, found);
         found = &(stage++)->best) {
        if (stage == top) {
            memset(stage->weights, 0, weights_size(study));
            break;
        }
    }
    for (level *below = self->levels; below < stage; below++) {
        memcpy(below->weights, stage->weights, weights_size(study));
    }
}

static bioopt_status advance(void *context, learning *study)
{
    nrpa *self = context;
    TRY(play(self, study));
    self->latest.outcome = study->episode.outcome;
    learning_record(study, &study->episode);
    if (study->best_episode == study->episodes) {
        publish(self, study);
    }
    climb(self, study);
    return BIOOPT_OK;
}

const learner_kind nrpa_learner = {
    .name = "nrpa",
    .needs = BIOOPT_ENV_DETERMINISTIC,
    .groups = (const option_group *const[]){&nrpa_options, &hint_options, NULL},
    .size = sizeof(nrpa),
    .init = init,
    .advance = advance,
    .clear = clear,
};
