#include "learn/q_agent.h"

#define AT(field) offsetof(q_config, field)

static const option_spec q_specs[] = {
    {"alpha", OPTION_REAL, AT(alpha), "1", "0..1",
     .help = "The learning rate. Without chance in the environment, less than 1 buys nothing."},
    {"initial_value", OPTION_REAL, AT(initial_value), NULL, "-1e30..1e30", .paper = "0",
     .help = "The Q-value of an action that has not been tried. Unless set, it has none, and only "
             "exploration tries it."},
    {"states", OPTION_CHOICE, AT(states), "exact", "exact|compact", .paper = "exact",
     .help = "Keep a value for each state and action, or only for each action code."},
    {"updates", OPTION_CHOICE, AT(updates), "backward", "backward|online", .paper = "online",
     .help = "Update an exact table from an episode's end back to its start, so that a reward "
             "reaches the start at once; or after each step, as a compact table always is."},
};
const option_group q_options = {q_specs, LENGTH(q_specs)};

static bioopt_status check_states(const q_agent *agent, const bioopt_env *env)
{
    if (agent->config.states == STATES_COMPACT) {
        return agent->prunes ? FAIL(BIOOPT_ERROR_OPTION, "the learner pruning needs states=exact")
                             : BIOOPT_OK;
    }
    if (!env_has(env, BIOOPT_ENV_DETERMINISTIC) && !env_has(env, BIOOPT_ENV_KEYED)) {
        return FAIL(
            BIOOPT_ERROR_OPTION,
            "Q-learning on exact states needs an environment that is deterministic or keyed, "
            "and %s is neither; try states=compact",
            env->spec.name);
    }
    return BIOOPT_OK;
}

/* Pruning needs a tree: a branch that was explored after one past may still be best after another.
 * And what an earlier run pruned must be opened, as this one has not seen those episodes. */
static bioopt_status prepare_table(const q_agent *agent, q_table *table)
{
    if (agent->prunes && table->indexed && table->count > 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the policy merges states, so pruning cannot start from it");
    }
    table->indexed &= !agent->prunes;
    for (size_t state = 0; state < table->count; state += 1 + q_edge_count(table, (q_state)state)) {
        q_edge *edges = q_edges(table, (q_state)state);
        for (size_t i = 0; i < q_edge_count(table, (q_state)state); i++) {
            edges[i].appeal = edges[i].appeal > 0 ? edges[i].appeal : 1;
        }
    }
    return BIOOPT_OK;
}

bioopt_status q_agent_init(q_agent *agent, learning *study, bool prunes)
{
    agent->prunes = prunes;
    TRY(options_read(study->options, &q_options, &agent->config));
    TRY(options_read(study->options, &discount_options, &agent->config.gamma));
    TRY(options_read(study->options, &exploration_options, &agent->exploring));
    TRY(check_states(agent, study->env));
    agent->unknown =
        isnan(agent->config.initial_value) ? -INFINITY : (float)agent->config.initial_value;
    TRY(ALLOC(agent->values, study->env->spec.action_count));
    TRY(ALLOC(agent->path, study->env->spec.max_steps));
    const bool exact = agent->config.states == STATES_EXACT;
    TRY(learning_keep_policy(study, exact ? POLICY_STATE_VALUES : POLICY_CODE_VALUES,
                             agent->unknown));
    TRY(prepare_table(agent, &study->policy->table));
    agent->up_to_date = !study->policy->table.indexed && !study->first_policy &&
                        agent->config.alpha == 1 && isnan(agent->config.initial_value);
    return BIOOPT_OK;
}

void q_agent_clear(q_agent *agent)
{
    memory_free(agent->values);
    memory_free(agent->path);
    *agent = (q_agent){0};
}

bioopt_status q_agent_play(q_agent *agent, learning *study, const int32_t *script)
{
    const double epsilon = exploration_rate(&agent->exploring, study->episodes);
    TRY(learning_begin(study));
    TRY(agent->config.states == STATES_EXACT ? q_exact_play(agent, study, epsilon, script)
                                             : q_compact_play(agent, study, epsilon, script));
    learning_record(study, &study->episode);
    return BIOOPT_OK;
}
