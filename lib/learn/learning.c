#include "learn/learning.h"

#include <math.h>

static const option_spec hint_specs[] = {
    {"hint_weight", OPTION_REAL, offsetof(learning, hint_weight), "1", "0..1e6", .paper = "0",
     .help = "How strongly the environment's hints bias a random choice. At 0, no learner or "
             "policy uses them in any way."},
};
const option_group hint_options = {hint_specs, LENGTH(hint_specs)};

static const option_spec memory_specs[] = {
    {"memory", OPTION_BYTES, offsetof(learning, memory), "2G",
     .help = "The most that a learner's tables may take."},
};
const option_group memory_options = {memory_specs, LENGTH(memory_specs)};

static const option_spec discount_specs[] = {
    {"gamma", OPTION_REAL, 0, "1", "0..1", .paper = "0.9", .help = "The discount."},
};
const option_group discount_options = {discount_specs, LENGTH(discount_specs)};

bioopt_status learning_finish_at_random(learning *study)
{
    bioopt_episode *episode = &study->episode;
    while (!episode_is_over(episode)) {
        const uint64_t bits = rng_next(&study->random);
        TRY(episode_step(episode, episode_sample(episode, bits, study->moves.actions)));
    }
    return BIOOPT_OK;
}

void learning_record(learning *study, const bioopt_episode *episode)
{
    study->episodes++;
    study->steps += episode->steps;
    if (study->best_episode == 0 ||
        env_is_better(study->env, episode->outcome, study->best.outcome)) {
        episode_copy(&study->best, episode);
        study->best_episode = study->episodes;
    }
    const env_outcome best = study->best.outcome;
    curve_add(&study->curve, (curve_point){study->episodes, study->steps, episode->total_reward,
                                           best.complete ? best.objective : NAN});
}

bioopt_status learning_keep_policy(learning *study, policy_form form, float fill)
{
    const bioopt_policy *first = study->first_policy;
    if (policy_has_codes(form) &&
        study->env->spec.code_count * sizeof(float) > (size_t)study->memory) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "the %zu action codes of %s need more than option memory allows",
                    study->env->spec.code_count, study->env->spec.name);
    }
    if (!first) {
        TRY(policy_create(study->env, form, fill, &study->policy));
        study->policy->hinted = learning_has_hints(study);
        return BIOOPT_OK;
    }
    if (first->form != form) {
        return FAIL(BIOOPT_ERROR_INPUT, "the policy holds %s, but this learner keeps %s",
                    policy_form_name(first->form), policy_form_name(form));
    }
    return policy_copy(first, &study->policy);
}
