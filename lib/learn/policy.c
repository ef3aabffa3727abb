#include "learn/policy.h"

#include <math.h>

const char *policy_form_name(policy_form form)
{
    static const char *const names[POLICY_FORMS] = {
        "Q-values of exact states", "Q-values of compact states", "NRPA weights", "a network"};
    return names[form];
}

static bool needs_index(const bioopt_env *env)
{
    return env_has(env, BIOOPT_ENV_KEYED) &&
           (env->spec.keys_merge || !env_has(env, BIOOPT_ENV_DETERMINISTIC));
}

bioopt_status policy_create(const bioopt_env *env, policy_form form, float fill,
                            bioopt_policy **policy)
{
    TRY(ALLOC(*policy, 1));
    bioopt_policy *self = *policy;
    self->form = form;
    self->fingerprint = env->spec.fingerprint;
    self->action_count = env->spec.action_count;
    self->table.indexed = form == POLICY_STATE_VALUES && needs_index(env);
    self->code_count = policy_has_codes(form) ? env->spec.code_count : 0;
    TRY(ALLOC(self->by_code, self->code_count));
    for (size_t code = 0; fill != 0 && code < self->code_count; code++) {
        self->by_code[code] = fill;
    }
    return BIOOPT_OK;
}

bioopt_status policy_copy(const bioopt_policy *policy, bioopt_policy **copy)
{
    TRY(COPY(*copy, policy, 1));
    (*copy)->table = (q_table){0};
    (*copy)->network.net = NULL;
    TRY(COPY((*copy)->by_code, policy->by_code, policy->code_count));
    if (policy->form == POLICY_NETWORK) {
        return network_copy(policy->network.net, &(*copy)->network.net);
    }
    return q_table_load(&(*copy)->table, policy->table.indexed, policy->table.cells,
                        policy->table.count, policy->action_count);
}

void bioopt_policy_destroy(bioopt_policy *policy)
{
    if (policy) {
        q_table_clear(&policy->table);
        q_network_clear(&policy->network);
        memory_free(policy->by_code);
        memory_free(policy);
    }
}

bioopt_status policy_check_fits(const bioopt_policy *policy, const bioopt_env *env)
{
    if (policy->form == POLICY_NETWORK) {
        return q_network_check_fits(&policy->network, env);
    }
    const bool sizes_fit = policy->form == POLICY_STATE_VALUES
                               ? !policy->table.indexed || env_has(env, BIOOPT_ENV_KEYED)
                               : policy->code_count == env->spec.code_count;
    if (policy->fingerprint != env->spec.fingerprint ||
        policy->action_count != env->spec.action_count || !sizes_fit) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the policy was learnt on another instance, or under other rules, than this %s",
                    env->spec.name);
    }
    return BIOOPT_OK;
}

static bool is_listed(const move_list *moves, int32_t action)
{
    size_t i = 0;
    while (i < moves->count && moves->actions[i] != action) {
        i++;
    }
    return i < moves->count;
}

/* Sets `action` to the best one that the table knows in the episode's state, if it knows any. A
 * table from a file may name one that is not legal. */
static bioopt_status act_by_state(const q_table *table, const bioopt_episode *episode,
                                  const move_list *moves, int32_t *action)
{
    q_state state = Q_NONE;
    TRY(q_table_locate(table, episode, &state));
    const q_edge *best = NULL;
    for (size_t i = 0; state != Q_NONE && i < q_edge_count(table, state); i++) {
        const q_edge *edge = &q_edges(table, state)[i];
        best = edge->value > (best ? best->value : -INFINITY) ? edge : best;
    }
    *action = best && is_listed(moves, best->action) ? best->action : *action;
    return BIOOPT_OK;
}

/* Equal scores go to the better hint if the policy may use hints, and then to the first listed. */
static int32_t act_by_code(const bioopt_policy *policy, const move_list *moves)
{
    size_t best = 0;
    float best_score = -INFINITY;
    for (size_t i = 0; i < moves->count; i++) {
        const float score = policy->code_count == 0 ? 0
                                                    : policy->by_code[moves->codes[i]] +
                                                          policy->hint_weight * moves->hints[i];
        if (score > best_score ||
            (score == best_score && policy->hinted && moves->hints[i] > moves->hints[best])) {
            best = i;
            best_score = score;
        }
    }
    return moves->actions[best];
}

static bioopt_status act(const bioopt_policy *policy, const bioopt_episode *episode,
                         move_list *moves, int32_t *action)
{
    if (policy->form == POLICY_NETWORK) {
        return q_network_act(&policy->network, episode, moves, action);
    }
    TRY(moves_describe(moves, episode->env, episode->state));
    *action = act_by_code(policy, moves);
    return policy->form == POLICY_STATE_VALUES
               ? act_by_state(&policy->table, episode, moves, action)
               : BIOOPT_OK;
}

bioopt_status bioopt_policy_act(const bioopt_policy *policy, const bioopt_episode *episode,
                                int32_t *action)
{
    REQUIRE(policy && episode && action);
    TRY(policy_check_fits(policy, episode->env));
    if (episode_is_over(episode)) {
        return FAIL(BIOOPT_ERROR_STATE, "there is no action to take: the episode is over");
    }
    move_list moves = {0};
    bioopt_status status = moves_init(&moves, episode->env);
    if (status == BIOOPT_OK) {
        status = act(policy, episode, &moves, action);
    }
    moves_clear(&moves);
    return status;
}

bioopt_status bioopt_policy_play(const bioopt_policy *policy, bioopt_episode *episode)
{
    REQUIRE(policy && episode);
    while (!episode_is_over(episode)) {
        int32_t action = 0;
        TRY(bioopt_policy_act(policy, episode, &action));
        TRY(episode_step(episode, action));
    }
    return BIOOPT_OK;
}
