/* The players. Each is one function from a puzzle to a board; docs/players.md describes them. */
#pragma once

#include "core/random.h"
#include "msa/players/solver.h"

/* The names, as the range of an option. */
#define PLAYER_NAMES "exact|random|greedy|stochastic|pps|nw|hmm|source"

typedef enum {
    PLAYER_EXACT,
    PLAYER_RANDOM,
    PLAYER_GREEDY,
    PLAYER_STOCHASTIC,
    PLAYER_PPS,
    PLAYER_NW,
    PLAYER_HMM,
    PLAYER_SOURCE,
    PLAYERS
} player_id;

typedef struct {
    const puzzle *game;
    const row_set *source;   /* the source alignment's board, which PLAYER_SOURCE needs; or NULL */
    const row_set *recorded; /* a solution, whose number of gaps PLAYER_RANDOM copies; or NULL */
    rng random;
    solver_budget budget;
    solver *scratch; /* one for each thread */
} player_turn;

/* Plays on a board that is at the start. Only PLAYER_SOURCE may use more gaps than there are
 * tokens. After PLAYER_EXACT, solver_front(turn->scratch) tells what was proven. */
typedef void player_fn(player_turn *turn, row_set *board);

/* Sets up the board, and has one player play on it. */
void player_play(player_id player, player_turn *turn, row_set *board);

const char *player_name(player_id player);

/* PLAYERS if there is none of that name. */
player_id player_named(const char *name);
