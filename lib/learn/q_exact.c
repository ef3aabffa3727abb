/* Q-learning with a value for each state and action, and the pruning of explored branches. */
#include "learn/choice.h"
#include "learn/q_agent.h"

static float best_value(const q_table *table, q_state state)
{
    const q_edge *edges = q_edges(table, state);
    float best = edges[0].value;
    for (size_t i = 1; i < q_edge_count(table, state); i++) {
        best = edges[i].value > best ? edges[i].value : best;
    }
    return best;
}

static float best_open_value(const q_table *table, q_state state)
{
    const q_edge *edges = q_edges(table, state);
    float best = -INFINITY;
    for (size_t i = 0; i < q_edge_count(table, state); i++) {
        const float value = edges[i].appeal > 0 ? edges[i].value : -INFINITY;
        best = value > best ? value : best;
    }
    return best;
}

/* Most steps are greedy and most updates change nothing, so it pays to choose when one does. */
static void choose_favourite(const q_table *table, q_state state)
{
    const q_edge *edges = q_edges(table, state);
    const float best = best_open_value(table, state);
    uint32_t favourite = Q_NONE;
    size_t ties = 0;
    for (uint32_t i = 0; i < q_edge_count(table, state); i++) {
        const bool is_best = edges[i].value == best && edges[i].appeal > 0;
        favourite = is_best ? i : favourite;
        ties += is_best;
    }
    table->cells[state].header.favourite = ties == 1 ? favourite : Q_NONE;
}

static bioopt_status add_state(const q_agent *agent, learning *study, uint64_t key, q_state *state)
{
    q_table *table = &study->policy->table;
    move_list *moves = &study->moves;
    TRY(moves_describe(moves, study->env, study->episode.state));
    TRY(q_table_add(table, key, moves->count, (size_t)study->memory, state));
    if (*state == Q_NONE) {
        return BIOOPT_OK;
    }
    softmax_weights(moves->hints, moves->count, (float)study->hint_weight, study->weights);
    q_edge *edges = q_edges(table, *state);
    for (size_t i = 0; i < moves->count; i++) {
        edges[i] = (q_edge){moves->actions[i], agent->unknown, study->weights[i], Q_NONE};
    }
    return BIOOPT_OK;
}

/* The episode's state in the table, added if it is new; Q_NONE if there is no room. */
static bioopt_status find_state(const q_agent *agent, learning *study, q_state *state)
{
    const bioopt_env *env = study->env;
    const q_table *table = &study->policy->table;
    uint64_t key = 0;
    *state = study->episode.steps == 0 && table->count > 0 ? 0 : Q_NONE;
    if (table->indexed) {
        TRY(env->kind->key(env->problem, study->episode.state, &key));
        *state = q_table_find(table, key);
    }
    return *state == Q_NONE ? add_state(agent, study, key, state) : BIOOPT_OK;
}

/* At random, among the open edges whose value reaches `bar`. */
static uint32_t choose_by_appeal(learning *study, const q_edge *edges, size_t count, float bar)
{
    for (size_t i = 0; i < count; i++) {
        study->weights[i] = edges[i].appeal * (float)(edges[i].value >= bar);
    }
    return (uint32_t)choose_by_weight(&study->random, study->weights, count);
}

static uint32_t choose_edge(learning *study, const q_table *table, q_state state, double epsilon)
{
    const q_header *header = &table->cells[state].header;
    const q_edge *edges = q_edges(table, state);
    if (rng_chance(&study->random, epsilon)) {
        return choose_by_appeal(study, edges, header->edge_count, -INFINITY);
    }
    if (header->favourite != Q_NONE) {
        return header->favourite;
    }
    return choose_by_appeal(study, edges, header->edge_count, best_open_value(table, state));
}

static uint32_t edge_of(const q_edge *edges, size_t count, int32_t action)
{
    uint32_t place = 0;
    while (place + 1 < count && edges[place].action != action) {
        place++;
    }
    return place;
}

static q_edge *visited_edge(const q_agent *agent, const q_table *table, size_t step)
{
    return &q_edges(table, agent->path[step].state)[agent->path[step].edge];
}

/* Returns whether the value changed. */
static bool update(const q_agent *agent, const learning *study, size_t step, float next)
{
    const q_table *table = &study->policy->table;
    q_edge *edge = visited_edge(agent, table, step);
    const float value = q_updated(agent, edge->value, study->episode.rewards[step], next);
    if (value == edge->value) {
        return false;
    }
    edge->value = value;
    choose_favourite(table, agent->path[step].state);
    return true;
}

static bool is_closed(const q_table *table, q_state state)
{
    bool closed = true;
    for (size_t i = 0; i < q_edge_count(table, state); i++) {
        closed &= q_edges(table, state)[i].appeal == 0;
    }
    return closed;
}

/* Closes the episode's last step, and each earlier one that then has nothing open below it. A
 * closed branch keeps its exact value, so the greedy policy still follows the best of it. */
static void prune(const q_agent *agent, learning *study)
{
    const q_table *table = &study->policy->table;
    float next = 0;
    for (size_t step = study->episode.steps; step-- > 0;) {
        q_edge *edge = visited_edge(agent, table, step);
        edge->value = q_updated(agent, -INFINITY, study->episode.rewards[step], next);
        edge->appeal = 0;
        choose_favourite(table, agent->path[step].state);
        if (!is_closed(table, agent->path[step].state)) {
            return;
        }
        next = best_value(table, agent->path[step].state);
    }
    study->exhausted = true;
}

static void learn_from_end(const q_agent *agent, learning *study)
{
    const q_table *table = &study->policy->table;
    const size_t steps = study->episode.steps;
    /* A key does not tell the time, so being cut off says nothing about the state. */
    const bool cut_off = table->indexed && (study->episode.flags & BIOOPT_STEP_TRUNCATED);
    bool changed = steps > 0 && !cut_off && update(agent, study, steps - 1, 0);
    for (size_t step = steps; agent->config.updates == UPDATES_BACKWARD && step > 1; step--) {
        if (agent->up_to_date && !changed) {
            break;
        }
        changed = update(agent, study, step - 2, best_value(table, agent->path[step - 1].state));
    }
    if (agent->prunes) {
        prune(agent, study);
    }
}

/* A small state may straddle two cache lines. */
static void prefetch(const q_table *table, q_state state)
{
    const size_t first = state == Q_NONE ? 0 : state;
    __builtin_prefetch(&table->cells[first]);
    __builtin_prefetch(&table->cells[MIN(first + 3, table->count - 1)]);
}

bioopt_status q_exact_play(q_agent *agent, learning *study, double epsilon, const int32_t *script)
{
    bioopt_episode *episode = &study->episode;
    const q_table *table = &study->policy->table;
    const bool links_hold = env_has(study->env, BIOOPT_ENV_DETERMINISTIC);
    for (q_state state = Q_NONE; !episode_is_over(episode);) {
        const size_t step = episode->steps;
        if (state == Q_NONE) {
            TRY(find_state(agent, study, &state));
            if (state == Q_NONE) {
                study->table_full = true; /* and still there is an episode to report */
                return learning_finish_at_random(study);
            }
            if (step > 0 && links_hold) {
                visited_edge(agent, table, step - 1)->child = state;
            }
        }
        if (step > 0 && agent->config.updates == UPDATES_ONLINE) {
            update(agent, study, step - 1, best_value(table, state));
        }
        const q_edge *edges = q_edges(table, state);
        const uint32_t chosen = script ? edge_of(edges, q_edge_count(table, state), script[step])
                                       : choose_edge(study, table, state, epsilon);
        agent->path[step] = (q_visit){state, chosen};
        state = edges[chosen].child;
        prefetch(table, state);
        TRY(episode_step(episode, edges[chosen].action));
    }
    learn_from_end(agent, study);
    return BIOOPT_OK;
}
