/* A value for each legal action of each state that has been met.
 *
 * The table is one growing array of cells. A state is a header cell, followed by an edge for each
 * of its legal actions. An edge remembers the state that it leads to, so in a deterministic
 * environment an episode walks the table with no hashing at all. Only where keys can merge states,
 * or chance can choose them, is there also an index by key. */
#pragma once

#include "env/episode.h"

/* The number of a state's header cell. */
typedef uint32_t q_state;
#define Q_NONE UINT32_MAX

typedef struct {
    int32_t action;
    float value;   /* -INFINITY while it is unknown */
    float appeal;  /* its weight in a random choice; 0 once it is pruned */
    q_state child; /* Q_NONE until it is known */
} q_edge;

typedef struct {
    uint64_t key;
    uint32_t edge_count;
    uint32_t favourite; /* the one open edge with the best value, or Q_NONE if in doubt */
} q_header;

typedef union {
    q_header header;
    q_edge edge;
} q_cell;

/* A zeroed one is empty. Unless it is indexed, the first state is that of a reset. */
typedef struct {
    bool indexed;
    q_cell *cells;
    size_t count;
    size_t capacity;
    q_state *slots; /* open addressing */
    size_t slot_count;
    size_t states;
} q_table;

void q_table_clear(q_table *table);

static inline q_edge *q_edges(const q_table *table, q_state state)
{
    return &table->cells[state + 1].edge;
}

static inline size_t q_edge_count(const q_table *table, q_state state)
{
    return table->cells[state].header.edge_count;
}

/* The state with this key in an indexed table, or Q_NONE. */
q_state q_table_find(const q_table *table, uint64_t key);

/* Adds a state, for the caller to fill its edges. Gives Q_NONE if the table would then take more
 * than `memory` bytes. Earlier pointers to edges are no longer good. */
CHECKED bioopt_status q_table_add(q_table *table, uint64_t key, size_t edge_count, size_t memory,
                                  q_state *state);

/* The state that an episode is in, or Q_NONE. */
CHECKED bioopt_status q_table_locate(const q_table *table, const bioopt_episode *episode,
                                     q_state *state);

/* Fills an empty table from cells that may be damaged. */
CHECKED bioopt_status q_table_load(q_table *table, bool indexed, const void *cells, size_t count,
                                   size_t action_count);
