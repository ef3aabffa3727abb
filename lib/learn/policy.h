/* The inside of a policy. A learner works on its policy in place, so what is saved is exactly what
 * it knew. */
#pragma once

#include "learn/q_network.h"
#include "learn/q_table.h"

#include <bioopt/learn.h>

/* Stored in files: add to the end. */
typedef enum {
    POLICY_STATE_VALUES, /* Q-values by state and action */
    POLICY_CODE_VALUES,  /* Q-values by action code; -INFINITY while unknown */
    POLICY_CODE_WEIGHTS, /* logits by action code */
    POLICY_NETWORK,      /* Q-values from a network, which has a file format of its own */
    POLICY_FORMS
} policy_form;

static inline bool policy_has_codes(policy_form form)
{
    return form == POLICY_CODE_VALUES || form == POLICY_CODE_WEIGHTS;
}

struct bioopt_policy {
    policy_form form;
    uint64_t fingerprint;
    size_t action_count;
    q_table table;
    float *by_code;
    size_t code_count;
    bool hinted;       /* its learner had the hints, so they may settle what it has not learnt */
    float hint_weight; /* an action scores its code's number plus this times its hint */
    q_network network;
};

const char *policy_form_name(policy_form form);

/* The caller destroys the policy, even after a failure. */
CHECKED bioopt_status policy_create(const bioopt_env *env, policy_form form, float fill,
                                    bioopt_policy **policy);
CHECKED bioopt_status policy_copy(const bioopt_policy *policy, bioopt_policy **copy);

CHECKED bioopt_status policy_check_fits(const bioopt_policy *policy, const bioopt_env *env);
