#include "learn/q_table.h"

#include "core/random.h"

#include <math.h>
#include <string.h>

void q_table_clear(q_table *table)
{
    memory_free(table->cells);
    memory_free(table->slots);
    *table = (q_table){0};
}

static q_state *slot_of(const q_table *table, uint64_t key)
{
    size_t at = mix_bits(key) & (table->slot_count - 1);
    while (table->slots[at] != Q_NONE && table->cells[table->slots[at]].header.key != key) {
        at = (at + 1) & (table->slot_count - 1);
    }
    return &table->slots[at];
}

q_state q_table_find(const q_table *table, uint64_t key)
{
    return table->slot_count > 0 ? *slot_of(table, key) : Q_NONE;
}

static size_t next_state(const q_table *table, size_t state)
{
    return state + 1 + table->cells[state].header.edge_count;
}

static size_t slots_for(const q_table *table, size_t states)
{
    size_t slots = table->slot_count;
    while (table->indexed && slots < 2 * states) {
        slots = MAX(2 * slots, 64);
    }
    return slots;
}

static bioopt_status rebuild_index(q_table *table, size_t slot_count)
{
    q_state *slots = NULL;
    TRY(ALLOC(slots, slot_count));
    memset(slots, 0xff, slot_count * sizeof *slots);
    memory_free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (size_t state = 0; state < table->count; state = next_state(table, state)) {
        *slot_of(table, table->cells[state].header.key) = (q_state)state;
    }
    return BIOOPT_OK;
}

bioopt_status q_table_add(q_table *table, uint64_t key, size_t edge_count, size_t memory,
                          q_state *state)
{
    const size_t count = table->count + 1 + edge_count;
    const size_t slot_count = slots_for(table, table->states + 1);
    *state = Q_NONE;
    /* Spare capacity is never touched, so it takes no memory. */
    if (count >= Q_NONE || count * sizeof(q_cell) + slot_count * sizeof(q_state) > memory) {
        return BIOOPT_OK;
    }
    if (count > table->capacity) {
        TRY(GROW(table->cells, table->capacity, count));
    }
    if (slot_count != table->slot_count) {
        TRY(rebuild_index(table, slot_count));
    }
    *state = (q_state)table->count;
    table->cells[*state].header = (q_header){key, (uint32_t)edge_count, Q_NONE};
    table->count = count;
    table->states++;
    if (table->indexed) {
        *slot_of(table, key) = *state;
    }
    return BIOOPT_OK;
}

static q_state child_by_action(const q_table *table, q_state state, int32_t action)
{
    const q_edge *edges = q_edges(table, state);
    for (size_t i = 0; i < q_edge_count(table, state); i++) {
        if (edges[i].action == action) {
            return edges[i].child;
        }
    }
    return Q_NONE;
}

bioopt_status q_table_locate(const q_table *table, const bioopt_episode *episode, q_state *state)
{
    if (table->indexed) {
        uint64_t key = 0;
        TRY(episode->env->kind->key(episode->env->problem, episode->state, &key));
        *state = q_table_find(table, key);
        return BIOOPT_OK;
    }
    *state = table->count > 0 ? 0 : Q_NONE;
    for (size_t i = 0; i < episode->steps && *state != Q_NONE; i++) {
        *state = child_by_action(table, *state, episode->actions[i]);
    }
    return BIOOPT_OK;
}

/* Counts the states and marks their headers. False if they do not tile the cells. */
static bool find_states(q_table *table, size_t action_count, bool *is_state)
{
    for (size_t state = 0; state < table->count; state = next_state(table, state)) {
        const uint64_t edge_count = table->cells[state].header.edge_count;
        if (edge_count == 0 || edge_count > action_count || edge_count >= table->count - state) {
            return false;
        }
        table->cells[state].header.favourite = Q_NONE;
        is_state[state] = true;
        table->states++;
    }
    return true;
}

static bool edges_are_sound(const q_table *table, size_t action_count, const bool *is_state)
{
    bool sound = true;
    for (size_t cell = 0; cell < table->count; cell++) {
        const q_edge *edge = &table->cells[cell].edge;
        sound &= is_state[cell] ||
                 ((uint32_t)edge->action < action_count && edge->value < INFINITY &&
                  edge->appeal >= 0 && edge->appeal <= 1 &&
                  (edge->child == Q_NONE || (edge->child < table->count && is_state[edge->child])));
    }
    return sound;
}

bioopt_status q_table_load(q_table *table, bool indexed, const void *cells, size_t count,
                           size_t action_count)
{
    TRY(COPY(table->cells, cells, count));
    table->indexed = indexed;
    table->count = table->capacity = count;
    bool *is_state = NULL;
    TRY(ALLOC(is_state, count));
    const bool sound = count < Q_NONE && find_states(table, action_count, is_state) &&
                       edges_are_sound(table, action_count, is_state);
    memory_free(is_state);
    if (!sound) {
        return FAIL(BIOOPT_ERROR_INPUT, "its table of states is malformed");
    }
    return indexed ? rebuild_index(table, slots_for(table, table->states + 1)) : BIOOPT_OK;
}
