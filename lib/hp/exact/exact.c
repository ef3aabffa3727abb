/* Branch and bound, in passes over the tree of folds.
 *
 * The chain's suffixes are solved first, the shortest first, since their optima bound the longer
 * ones. Each has a ceiling on its gain, and a pass looks only for folds within one contact of that:
 * either it finds the optimum, or the ceiling comes down. A pass costs several times the one
 * before, so little is wasted, and for the whole chain each one raises the bound. A last pass may
 * count the optimal folds.
 *
 * What is left of a pass is a pool of branches, of which each task has its own. Between rounds the
 * gaps in the pool are filled by splitting the largest. Each new branch is searched a little at
 * once, so most that are small never reach a task, nor do small passes. */
#include "hp/exact/exact.h"

#include "core/memory.h"
#include "hp/exact/search.h"

#include <string.h>

enum {
    TASKS = 16,
    BRANCHES = 16 * TASKS,
    FIRST_TICKS = 8000, /* for a new pass, before it is split */
    TRIAL_TICKS = 400,  /* for a new branch */
    SPLIT_TICKS = 25,
    PLAN_TICKS = 300,
    LEVY = 16,      /* each task leaves this part of its ticks for the splitting */
    HAUL = 1 << 13, /* folds that a task can list in a round */
    TOP_PROMISE = 8,
    FIRST_REACH = 100000000 /* ticks */
};

typedef enum { AIM_SUFFIX, AIM_OPTIMUM, AIM_COUNT, AIM_NONE } search_aim;

typedef struct exact_solver exact_solver;

typedef struct {
    const exact_solver *solver;
    search_errand errand;
    int64_t spare; /* ticks that it hands on */
    int64_t debt;
    uint64_t granted; /* in this round */
    int64_t reached;
    uint64_t count;
    size_t hauled;
    uint8_t *haul;
    int32_t energy; /* of its best fold of the whole chain */
    uint8_t directions[EXACT_MAX_LENGTH];
} exact_task;

struct exact_solver {
    fold_order order;
    board_layout layout;
    chain_outline outline;
    search_board boards[TASKS]; /* for each worker, or for each task if they are fewer */

    search_aim aim;
    size_t start; /* of the suffix */
    search_plan plan;
    int64_t ceiling;
    int64_t reached; /* nothing that gains as little as this is of interest */
    int64_t goal;
    bool in_pass;
    uint64_t granted; /* all the ticks that the tasks have had */
    int64_t purse;    /* ticks to spend between rounds */
    search_branch pool[BRANCHES];
    exact_task tasks[TASKS];

    uint64_t count;
    size_t listed;
    uint8_t *list;
    size_t list_capacity;
};

static size_t bonds_of(const exact_solver *self)
{
    return self->order.chain->length - 1;
}

static bool note_better(void *context, int64_t gain, const uint8_t *steps)
{
    exact_task *task = context;
    const exact_solver *self = task->solver;
    task->reached = gain;
    task->errand.goal = gain + 1;
    if (self->aim == AIM_OPTIMUM) {
        task->energy = (int32_t)-gain;
        plan_fold(&self->plan, steps, task->directions);
    }
    return gain < self->ceiling;
}

static bool note_optimal(void *context, int64_t gain, const uint8_t *steps)
{
    (void)gain;
    exact_task *task = context;
    const exact_solver *self = task->solver;
    task->count++;
    if (self->listed + task->hauled < self->order.listed) {
        plan_fold(&self->plan, steps, task->haul + task->hauled++ * bonds_of(self));
    }
    return task->hauled < HAUL;
}

static void brief_task(const exact_solver *self, exact_task *task, size_t board, int64_t ticks)
{
    task->reached = self->reached;
    task->errand = (search_errand){&self->plan,
                                   self->boards[board],
                                   self->goal,
                                   ticks,
                                   self->aim == AIM_COUNT ? note_optimal : note_better,
                                   task};
}

static bool may_go_on(const exact_task *task)
{
    return task->errand.ticks > 0 && task->errand.goal <= task->solver->ceiling &&
           task->hauled < HAUL;
}

static void work(void *solver, const work_shift *shift)
{
    exact_solver *self = solver;
    exact_task *task = &self->tasks[shift->task];
    const int64_t levy = (int64_t)shift->ticks / LEVY;
    const size_t board = self->order.threads < TASKS ? shift->worker : shift->task;
    brief_task(self, task, board, (int64_t)shift->ticks - levy - task->debt);
    for (size_t i = shift->task; self->in_pass && i < BRANCHES && may_go_on(task); i += TASKS) {
        if (self->pool[i].depth > 0) {
            branch_search(&self->pool[i], &task->errand);
        }
    }
    task->granted = shift->ticks;
    task->spare = levy + MAX(task->errand.ticks, 0);
    task->debt = MAX(-task->errand.ticks, 0);
    if (task->energy < shift->found->energy) {
        shift->found->energy = task->energy;
        memcpy(shift->found->directions, task->directions, bonds_of(self));
    }
}

static void raise_reached(exact_solver *self, int64_t gain)
{
    if (self->aim != AIM_COUNT) {
        self->reached = MAX(self->reached, gain);
        self->goal = MAX(self->goal, self->reached + 1);
    }
}

static bioopt_status debrief_task(exact_solver *self, exact_task *task)
{
    raise_reached(self, task->reached);
    task->reached = INT64_MIN;
    self->count += task->count;
    task->count = 0;
    const size_t kept = MIN(task->hauled, self->order.listed - self->listed);
    task->hauled = 0;
    if (kept > 0) {
        TRY(GROW(self->list, self->list_capacity, (self->listed + kept) * bonds_of(self)));
        memcpy(self->list + self->listed * bonds_of(self), task->haul, kept * bonds_of(self));
        self->listed += kept;
    }
    return BIOOPT_OK;
}

static bioopt_status try_branch(exact_solver *self, search_branch *branch, int64_t ticks)
{
    exact_task *task = &self->tasks[0];
    brief_task(self, task, 0, ticks);
    branch_search(branch, &task->errand);
    self->purse -= ticks - task->errand.ticks;
    return debrief_task(self, task);
}

/* A suffix is taken to gain at least as much as the next: only a ceiling is needed of it. */
static void take_suffix(exact_solver *self, size_t start)
{
    chain_outline *outline = &self->outline;
    self->start = start;
    self->aim = start == outline->first ? AIM_OPTIMUM : AIM_SUFFIX;
    self->ceiling = outline_ceiling(outline, start);
    self->reached = self->aim == AIM_SUFFIX ? outline->suffix_gains[start + 1] : 0;
    outline->suffix_gains[start] = self->ceiling;
}

static void take_next_aim(exact_solver *self)
{
    self->in_pass = false;
    self->outline.suffix_gains[self->start] = self->ceiling;
    if (self->aim == AIM_SUFFIX) {
        take_suffix(self, self->start - 1);
    } else {
        self->aim = self->aim == AIM_OPTIMUM && self->order.counting ? AIM_COUNT : AIM_NONE;
    }
}

static bioopt_status begin_pass(exact_solver *self)
{
    const int64_t within_one = self->ceiling - self->outline.strongest + 1;
    self->goal = self->aim == AIM_COUNT ? self->ceiling : MAX(within_one, self->reached + 1);
    self->in_pass = true;
    self->purse -= PLAN_TICKS;
    plan_search(&self->plan, &self->layout, &self->outline, self->start, self->aim != AIM_COUNT);
    for (size_t i = 0; i < BRANCHES; i++) {
        self->pool[i].depth = 0;
    }
    branch_start(&self->pool[0], &self->plan);
    return try_branch(self, &self->pool[0], FIRST_TICKS);
}

static void end_pass(exact_solver *self)
{
    self->in_pass = false;
    if (self->aim == AIM_COUNT) {
        take_next_aim(self);
    } else {
        self->ceiling = MIN(self->ceiling, self->goal - 1);
    }
}

/* Splits the branch that is likely the largest into the first gap, unless the pass is over. */
static bioopt_status share_out(exact_solver *self, bool *full)
{
    search_branch *largest = NULL;
    search_branch *gap = NULL;
    for (size_t i = BRANCHES; i-- > 0;) {
        search_branch *branch = &self->pool[i];
        if (branch->depth == 0) {
            gap = branch;
        } else if (!largest || branch->shallowest <= largest->shallowest) {
            largest = branch;
        }
    }
    if (!largest || self->goal > self->ceiling) {
        end_pass(self);
        return BIOOPT_OK;
    }
    *full = !gap;
    if (*full) {
        return BIOOPT_OK;
    }
    branch_split(largest, gap);
    self->purse -= SPLIT_TICKS;
    return try_branch(self, gap, TRIAL_TICKS);
}

/* What the other methods have found or proven holds for the whole chain here too. */
static void compare_notes(exact_solver *self, standing *known)
{
    if (self->aim == AIM_OPTIMUM) {
        raise_reached(self, -known->best.energy);
        self->ceiling = MIN(self->ceiling, -known->bound);
        known->bound = (int32_t)-self->ceiling;
    }
}

/* The longest suffixes would cost the most, and bound only the top of the tree, where little is
 * dropped. So those that start in the first third keep the ceilings that they begin with. */
static bool is_aim_met(const exact_solver *self)
{
    const chain_outline *outline = &self->outline;
    const bool is_long = 3 * (self->start - outline->first) <= outline->last - outline->first;
    return self->aim != AIM_COUNT &&
           (self->reached >= self->ceiling || (self->aim == AIM_SUFFIX && is_long));
}

static bioopt_status confer(void *solver, standing *known)
{
    exact_solver *self = solver;
    self->purse = MIN(self->purse, 0);
    for (size_t i = 0; i < TASKS; i++) {
        exact_task *task = &self->tasks[i];
        TRY(debrief_task(self, task));
        self->granted += task->granted;
        self->purse += task->spare;
    }
    for (bool full = false; !full && self->aim != AIM_NONE;) {
        compare_notes(self, known);
        if (is_aim_met(self)) {
            take_next_aim(self);
        } else if (self->purse <= 0) {
            break;
        } else {
            TRY(self->in_pass ? share_out(self, &full) : begin_pass(self));
        }
    }
    return BIOOPT_OK;
}

/* Where a proof is in reach, the others soon find the optimum and have no more to give. The reach
 * grows with the work done, so a run that is long enough turns to the proof in the end. */
static double promise(const void *solver, const standing *known)
{
    (void)known;
    const exact_solver *self = solver;
    const double reach = FIRST_REACH + 4 * (double)self->granted;
    const double remoteness = self->order.counting ? 0 : outline_effort(&self->outline) / reach;
    return TOP_PROMISE / (1 + remoteness);
}

static bool suits(const lattice_chain *chain)
{
    return chain->length <= EXACT_MAX_LENGTH;
}

static void destroy(void *solver)
{
    exact_solver *self = solver;
    if (!self) {
        return;
    }
    for (size_t i = 0; i < TASKS; i++) {
        search_board_clear(&self->boards[i]);
        memory_free(self->tasks[i].haul);
    }

    memory_free(self->list);
    memory_free(self);
}

static bioopt_status create(const fold_order *order, void **solver)
{
    exact_solver *self = NULL;
    TRY(ALLOC(self, 1));
    *solver = self;
    self->order = *order;
    board_lay_out(&self->layout, order->chain->grid, order->chain->length);
    outline_chain(&self->outline, order->chain);
    take_suffix(self, self->outline.last);
    if (order->chain->length == 1) { /* it has no step to search for */
        self->aim = AIM_NONE;
        self->count = order->counting;
        self->listed = MIN(order->listed, 1);
        TRY(ALLOC(self->list, 0));
    }
    for (size_t i = 0; i < TASKS; i++) {
        self->tasks[i].solver = self;
        TRY(ALLOC(self->tasks[i].haul, MIN(order->listed, HAUL) * bonds_of(self)));
    }
    for (size_t i = 0; i < MIN(order->threads, TASKS); i++) {
        TRY(search_board_init(&self->layout, &self->boards[i]));
    }
    return BIOOPT_OK;
}

fold_census exact_census(const void *solver)
{
    const exact_solver *self = solver;
    if (!self || self->aim != AIM_NONE) {
        return (fold_census){0};
    }
    return (fold_census){self->count, self->listed, self->list};
}

const fold_method exact_method = {
    .tasks = TASKS,
    .suits = suits,
    .create = create,
    .destroy = destroy,
    .work = work,
    .confer = confer,
    .promise = promise,
};
