/* Branch and bound on which rows are full.
 *
 * Only the bonus ties the columns together. So a node forces some rows to be full, leaves others
 * open, and pays no bonus in the rest. In forced and open rows, each match is paid its share of the
 * bonus. The placer and the knapsack then give the most that can be paid with each number of
 * tokens, which is a bound, and a board that is paid so much. If that board earns what it was paid,
 * that number of tokens is settled. If not, it has an open row that is not full, and the search
 * branches on that row. Rows that the tokens can no longer fill are closed at once. The shares are
 * even at first; a search that proves long stops to learn better ones. */
#include "msa/players/solver.h"

#include "msa/players/filling.h"
#include "msa/players/shares.h"

#include <string.h>

enum {
    PATIENCE = 100, /* the nodes within which most searches end, and need no better shares */
    LESSONS = 50,
    EFFORT_BETWEEN_CLOCKS = 100000
};

/* Weights that make effort roughly proportional to time. */
enum { CELLS_PER_EFFORT = 8, EFFORT_PER_COLUMN = 4 };

typedef struct {
    row_set forced;
    row_set open;
    size_t tokens; /* more than these are settled */
    int32_t bound;
} node;

/* The board last drawn from the knapsack. The next one keeps most of its columns. */
typedef struct {
    bool current; /* with the placer's values */
    uint8_t gaps[MOST_COLUMNS];
    row_set board[MOST_COLUMNS];
    row_set matches[MOST_COLUMNS];
    row_set full;
    int32_t score;
} trial;

struct solver {
    const puzzle *game;
    solver_goal goal;
    solver_goal stage; /* the optimum comes first, so that a front ends with the same board */
    node top;          /* of this stage */
    size_t visits;
    node stack[MOST_ROWS + 2];
    size_t depth;
    node priced; /* whose worths the placer has */
    trial tried;
    pareto_front front;
    bonus_shares shares;
    filling fillable;
    knapsack sack;
    placer columns;
};

bioopt_status solver_create(solver **self)
{
    TRY(ALLOC(*self, 1));
    knapsack_init(&(*self)->sack);
    return BIOOPT_OK;
}

placer *solver_placer(solver *self)
{
    return &self->columns;
}

knapsack *solver_knapsack(solver *self)
{
    return &self->sack;
}

const pareto_front *solver_front(const solver *self)
{
    return &self->front;
}

static void price_rows(solver *self, row_set rows, const node *at)
{
    for (; rows; rows &= rows - 1) {
        const size_t row = rows_lowest(rows);
        const int16_t other = rows_have(at->forced, row) ? FORBIDDEN : 0;
        row_worth worth = {.gap = other};
        for (size_t kind = 0; kind < CELL_KINDS; kind++) {
            const bool fits = kind < BASES && rows_have(self->game->accepts[kind], row);
            worth.cell[kind] = (int16_t)(fits ? POINT : other);
        }
        placer_set_row(&self->columns, row, &worth);
        if (rows_have(at->forced | at->open, row)) {
            placer_raise_row(&self->columns, row, self->shares.paid[row]);
        }
    }
    self->priced = *at;
}

/* Fills the knapsack for a node. False if the node has no board. */
static bool relax(solver *self, node *at)
{
    at->open = filling_possible(&self->fillable, at->forced, at->open, at->tokens);
    price_rows(self, (at->forced ^ self->priced.forced) | (at->open ^ self->priced.open), at);
    const size_t cells = placer_update(&self->columns);
    const bool feasible = knapsack_fill(&self->sack, &self->columns, at->tokens);
    self->tried.current = false;
    self->front.effort +=
        (cells + self->sack.work) / CELLS_PER_EFFORT + self->game->rows * self->columns.lifts;
    return feasible;
}

static void draw_board(solver *self, size_t tokens)
{
    const puzzle *game = self->game;
    trial *tried = &self->tried;
    uint8_t gaps[MOST_COLUMNS];
    knapsack_share(&self->sack, tokens, gaps);
    int32_t matches = 0;
    tried->full = ~(row_set)0;
    for (size_t i = 0; i < game->column_count; i++) {
        if (!tried->current || gaps[i] != tried->gaps[i]) {
            const row_set bricks = placer_bricks(&self->columns, i, gaps[i]);
            if (bricks != tried->board[i]) {
                tried->matches[i] = column_matches(game, i, bricks);
            }
            tried->board[i] = bricks;
            tried->gaps[i] = gaps[i];
        }
        matches += rows_count(tried->matches[i]);
        tried->full &= tried->matches[i];
    }
    tried->score = score_of(game, matches, rows_count(tried->full));
    tried->current = true;
    self->front.effort += EFFORT_PER_COLUMN * game->column_count;
}

static bool lies_lower(const puzzle *game, const row_set *board, const row_set *other)
{
    for (size_t i = 0; i < game->column_count; i++) {
        if (board[i] != other[i]) {
            return board[i] < other[i];
        }
    }
    return false;
}

/* Whether a board with these gaps and this score would beat the front, or tie with its point. */
static bool reaches_front(const pareto_front *front, size_t gaps, int32_t score)
{
    return score > front->scores[gaps] ||
           (score == front->scores[gaps] && front_has_point(front, gaps));
}

/* Whether the trial's board would join the front, if it had this score. */
static bool would_join(const solver *self, size_t gaps, int32_t score)
{
    const pareto_front *front = &self->front;
    return reaches_front(front, gaps, score) &&
           (score > front->scores[gaps] ||
            lies_lower(self->game, self->tried.board, front->boards[gaps]));
}

/* Draws the board with these gaps from the knapsack, and keeps it if it is good. */
static void try_board(solver *self, size_t gaps)
{
    draw_board(self, gaps);
    if (!would_join(self, gaps, self->tried.score)) {
        return;
    }
    pareto_front *front = &self->front;
    const int32_t score = self->tried.score;
    memcpy(front->boards[gaps], self->tried.board, self->game->column_count * sizeof(row_set));
    front->gaps = score >= front->scores[self->game->tokens] ? gaps : front->gaps;
    for (size_t more = gaps; more <= self->game->tokens && front->scores[more] < score; more++) {
        front->scores[more] = score;
    }
}

/* Branches on the open row in which the trial's board was overpaid most. */
static void branch(solver *self, node at)
{
    int32_t most = 0;
    row_set chosen = 0;
    for (row_set rest = at.open & ~self->tried.full; rest; rest &= rest - 1) {
        const int32_t paid =
            shares_paid(&self->shares, self->game, self->tried.matches, rows_lowest(rest));
        chosen = paid > most ? rest & -rest : chosen;
        most = MAX(most, paid);
    }
    at.open &= ~chosen;
    self->stack[self->depth++] = at;
    at.forced |= chosen;
    self->stack[self->depth++] = at;
}

static bool is_hopeless(const solver *self, int32_t bound)
{
    return self->stage == SOLVE_OPTIMUM && bound < self->front.scores[self->game->tokens];
}

/* Settles each number of tokens, from the most down, until one needs a branch. */
static void visit(solver *self, node at)
{
    const knapsack *sack = &self->sack;
    if (is_hopeless(self, at.bound) || !relax(self, &at)) {
        return;
    }
    for (size_t gaps = at.tokens + 1; gaps > sack->fewest;) {
        at.tokens = gaps - 1;
        gaps = knapsack_trim(sack, MIN(at.tokens, sack->most));
        at.bound = knapsack_worth(sack, gaps);
        if (is_hopeless(self, at.bound)) {
            return;
        }
        if (!reaches_front(&self->front, gaps, at.bound)) {
            continue;
        }
        try_board(self, gaps);
        if (would_join(self, gaps, at.bound)) {
            branch(self, at);
            return;
        }
    }
}

static node root(const puzzle *game, size_t tokens)
{
    return (node){0, ~(row_set)0 >> (MOST_ROWS - game->rows), tokens, INT32_MAX};
}

/* Learns better shares of the bonus at the top of the tree, and starts again from there. */
static void start_afresh(solver *self)
{
    node *top = &self->top;
    for (size_t lesson = 0; lesson < LESSONS; lesson++) {
        relax(self, top);
        const size_t gaps = knapsack_trim(&self->sack, self->sack.most);
        top->bound = MIN(top->bound, knapsack_worth(&self->sack, gaps));
        try_board(self, gaps);
        const row_set unfilled = top->open & ~self->tried.full;
        for (row_set rest = unfilled; rest; rest &= rest - 1) {
            shares_learn(&self->shares, self->game, self->tried.matches, rows_lowest(rest));
        }
        price_rows(self, unfilled, top);
    }
    self->stack[0] = *top;
    self->depth = 1;
}

static void begin(solver *self, const puzzle *game, solver_goal goal)
{
    self->game = game;
    self->goal = goal;
    self->stage = SOLVE_OPTIMUM;
    self->depth = 0;
    self->visits = 0;
    memset(self->tried.board, 0, sizeof self->tried.board);
    pareto_front *front = &self->front;
    front->gaps = 0;
    front->effort = 0;
    board_start(game, front->boards[0]);
    front->scores[0] = board_score(game, front->boards[0]);
    for (size_t gaps = 1; gaps <= game->tokens; gaps++) {
        front->scores[gaps] = front->scores[0];
    }
    self->top = root(game, game->tokens);
    filling_begin(&self->fillable, game);
    placer_begin(&self->columns, game, 0, game->column_count);
    shares_begin(&self->shares, game);
    price_rows(self, self->top.open, &self->top);
    visit(self, self->top);
}

/* False if the search is over. */
static bool has_node(solver *self)
{
    if (self->depth == 0 && self->stage != self->goal && self->front.gaps > 0) {
        self->stage = self->goal;
        self->top = root(self->game, self->front.gaps - 1);
        self->stack[self->depth++] = self->top;
    }
    return self->depth > 0;
}

static bool is_interrupted(solver_budget budget)
{
    return (budget.run && run_cancelled(budget.run)) ||
           (budget.deadline > 0 && run_clock() >= budget.deadline);
}

void solver_resume(solver *self, solver_budget budget)
{
    pareto_front *front = &self->front;
    const uint64_t effort = budget.effort > 0 ? budget.effort : SOLVER_EFFORT;
    uint64_t clock_due = front->effort + EFFORT_BETWEEN_CLOCKS;
    while (has_node(self) && front->effort < effort) {
        if (front->effort >= clock_due) {
            if (is_interrupted(budget)) {
                break;
            }
            clock_due = front->effort + EFFORT_BETWEEN_CLOCKS;
        }
        if (++self->visits == PATIENCE) {
            start_afresh(self);
        }
        visit(self, self->stack[--self->depth]);
    }
    front->proven = self->depth == 0;
    front->bound = front->scores[self->game->tokens];
    for (size_t i = 0; self->stage == SOLVE_OPTIMUM && i < self->depth; i++) {
        front->bound = MAX(front->bound, self->stack[i].bound);
    }
}

const pareto_front *solver_solve(solver *self, const puzzle *game, solver_goal goal,
                                 solver_budget budget)
{
    begin(self, game, goal);
    solver_resume(self, budget);
    return &self->front;
}
