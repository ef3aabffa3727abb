#include "learn/beam_layer.h"

#include "core/parallel.h"
#include "core/random.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

/* Children in a task: enough to outweigh handing it to a thread. */
enum { TASK_SIZE = 256 };

static size_t slot_size(const bioopt_env *env)
{
    return (env->spec.state_size / alignof(max_align_t) + 1) * alignof(max_align_t);
}

static void *state_of(const beam_layer *layer, const beam_member *member)
{
    return layer->states + member->slot * slot_size(layer->env);
}

static beam_move *moves_of(const beam_layer *layer, const beam_member *member)
{
    return layer->moves + member->slot * layer->env->spec.action_count;
}

/* From this layer's members to their children. */
static beam_link *next_links(const beam_layer *layer)
{
    return layer->links + layer->depth * layer->width;
}

bioopt_status layer_init(beam_layer *layer, const bioopt_env *env, size_t threads, bool hinted)
{
    layer->env = env;
    if (env_has(env, BIOOPT_ENV_PERMUTATION)) {
        TRY(ALLOC(layer->best_hints, env->spec.action_count));
        for (size_t action = 0; action < env->spec.action_count; action++) {
            layer->best_hints[action] = -INFINITY;
        }
    }
    TRY(ALLOC(layer->workers, threads));
    layer->threads = threads;
    for (beam_worker *worker = layer->workers; worker < layer->workers + threads; worker++) {
        TRY(moves_init(&worker->moves, env));
        if (!hinted) {
            TRY(memory_status(worker->trial = memory_aligned(env->spec.state_size, 1)));
        }
    }
    return BIOOPT_OK;
}

static void free_rows(beam_layer *layer)
{
    memory_free(layer->states);
    memory_free(layer->members);
    memory_free(layer->children);
    memory_free(layer->links);
    memory_free(layer->moves);
    memory_free(layer->ranks);
    memory_free(layer->spare);
    *layer = (beam_layer){.env = layer->env,
                          .threads = layer->threads,
                          .workers = layer->workers,
                          .best_hints = layer->best_hints,
                          .merging = layer->merging};
}

void layer_clear(beam_layer *layer)
{
    free_rows(layer);
    for (size_t i = 0; i < layer->threads; i++) {
        moves_clear(&layer->workers[i].moves);
        memory_free(layer->workers[i].trial);
    }
    memory_free(layer->workers);
    memory_free(layer->best_hints);
}

size_t layer_member_size(const bioopt_env *env)
{
    return slot_size(env) + 2 * sizeof(beam_member) + env->spec.max_steps * sizeof(beam_link) +
           env->spec.action_count * (sizeof(beam_move) + 2 * sizeof(float)) + 2 * sizeof(uint32_t);
}

static bioopt_status set_width(beam_layer *layer, size_t width)
{
    const env_spec *spec = &layer->env->spec;
    free_rows(layer);
    TRY(ALLOC(layer->states, width * slot_size(layer->env)));
    TRY(ALLOC(layer->members, width));
    TRY(ALLOC(layer->children, width));
    TRY(ALLOC(layer->links, width * spec->max_steps));
    TRY(ALLOC(layer->moves, width * spec->action_count));
    TRY(ALLOC(layer->ranks, 2 * width * spec->action_count));
    TRY(ALLOC(layer->spare, 2 * width));
    layer->width = width;
    return BIOOPT_OK;
}

static bioopt_status list_moves(const beam_layer *layer, beam_worker *worker, beam_member *member)
{
    const bioopt_env *env = layer->env;
    const void *state = state_of(layer, member);
    move_list *moves = &worker->moves;
    TRY(worker->trial ? moves_try(moves, env, state, worker->trial)
                      : moves_describe(moves, env, state));
    beam_move *row = moves_of(layer, member);
    for (size_t i = 0; i < moves->count; i++) {
        row[i] = (beam_move){moves->actions[i], moves->hints[i]};
    }
    member->move_count = (uint32_t)moves->count;
    return layer->merging ? env->kind->key(env->problem, state, &member->key) : BIOOPT_OK;
}

bioopt_status layer_plant(beam_layer *layer, size_t width, const void *root)
{
    if (width != layer->width) {
        TRY(set_width(layer, width));
    }
    layer->depth = 0;
    layer->count = 1;
    layer->child_count = 0;
    layer->cut = false;
    layer->merged = false;
    layer->members[0] = (beam_member){0};
    memcpy(layer->states, root, layer->env->spec.state_size);
    return list_moves(layer, layer->workers, layer->members);
}

/* With a mean of about 1. A float's bits are nearly its logarithm, and the same everywhere. */
static float exponential(rng *random)
{
    const float uniform = (float)(int32_t)(rng_next(random) >> 40) + 1; /* up to 2^24 */
    int32_t bits = 0;
    memcpy(&bits, &uniform, sizeof bits);
    return (127 + 24 - (float)bits * 0x1p-23F) * 0.693147F;
}

/* If every action must be taken, a high hint now only uses up one that was to come. So a move is
 * judged by how far it falls short of the best that its action has offered. */
static float worth_of(const beam_layer *layer, beam_move move)
{
    if (!layer->best_hints) {
        return move.promise;
    }
    float *best = &layer->best_hints[move.action];
    *best = MAX(*best, move.promise);
    return move.promise - *best;
}

static size_t rank_moves(const beam_layer *layer, float noise, uint64_t seed)
{
    rng random = {seed};
    size_t count = 0;
    for (size_t i = 0; i < layer->count; i++) {
        const beam_member *member = &layer->members[i];
        beam_move *row = moves_of(layer, member);
        for (size_t move = 0; move < member->move_count; move++) {
            row[move].promise = member->promise + worth_of(layer, row[move]);
            layer->ranks[count++] = row[move].promise + noise * exponential(&random);
        }
    }
    return count;
}

/* The lowest of the `wanted` highest values, and how many of those equal it. This is quickselect,
 * with no branch on a value; it overwrites them. */
static float find_bar(float *values, size_t count, size_t wanted, uint64_t seed, size_t *ties)
{
    for (rng random = {seed};;) {
        const float pivot = values[rng_below(&random, count)];
        size_t above = 0;
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            above += values[i] > pivot;
            below += values[i] < pivot;
        }
        if (above < wanted && wanted <= count - below) {
            *ties = wanted - above;
            return pivot;
        }
        const float side = above >= wanted ? 1 : -1;
        wanted -= above >= wanted ? 0 : count - below;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            values[kept] = values[i];
            kept += side * values[i] > side * pivot;
        }
        count = kept;
    }
}

/* Makes children, in the order of their parents, of the moves that rank highest. One that needed
 * luck to clear the bar is raised to it, so that it does not need the same luck at every depth.
 * This is priority sampling, and keeps one family from taking over the beam. */
static size_t choose_children(beam_layer *layer, size_t move_count, uint64_t seed)
{
    size_t ties = move_count;
    float bar = -INFINITY;
    if (move_count > layer->width) {
        float *copy = memcpy(layer->ranks + move_count, layer->ranks, move_count * sizeof(float));
        bar = find_bar(copy, move_count, layer->width, seed, &ties);
        layer->cut = true;
    }
    const float *rank = layer->ranks;
    beam_link *links = next_links(layer);
    size_t count = 0;
    for (uint32_t i = 0; i < layer->count; i++) {
        const beam_member *parent = &layer->members[i];
        const beam_move *row = moves_of(layer, parent);
        for (size_t move = 0; move < parent->move_count && count < layer->width; move++, rank++) {
            /* Written in any case and kept by counting it, as a branch could not be predicted. */
            links[count] = (beam_link){i, row[move].action};
            layer->children[count].promise = MAX(row[move].promise, bar);
            const bool tied = (*rank == bar) & (ties > 0);
            ties -= tied;
            count += (*rank > bar) | tied;
        }
    }
    return count;
}

static bool is_last_child(const beam_link *links, size_t child, size_t count)
{
    return child + 1 == count || links[child + 1].parent != links[child].parent;
}

static void assign_slots(const beam_layer *layer, size_t count)
{
    const beam_link *links = next_links(layer);
    uint32_t *taken = memset(layer->spare, 0, layer->width * sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        taken[layer->members[links[i].parent].slot] = true;
    }
    uint32_t *vacant = taken + layer->width;
    for (uint32_t slot = 0, found = 0; slot < layer->width; slot++) {
        vacant[found] = slot;
        found += !taken[slot];
    }
    for (size_t i = 0; i < count; i++) {
        const bool inherits = is_last_child(links, i, count);
        layer->children[i].slot = inherits ? layer->members[links[i].parent].slot : *vacant;
        vacant += !inherits;
    }
}

void layer_choose(beam_layer *layer, float noise, uint64_t seed)
{
    layer->child_count = choose_children(layer, rank_moves(layer, noise, seed), seed);
    layer->born = 0;
    assign_slots(layer, layer->child_count);
}

static bioopt_status bear_child(const beam_layer *layer, beam_worker *worker, size_t place)
{
    const bioopt_env *env = layer->env;
    const beam_link link = next_links(layer)[place];
    const beam_member *parent = &layer->members[link.parent];
    beam_member *child = &layer->children[place];
    void *state = state_of(layer, child);
    if (child->slot != parent->slot) {
        memcpy(state, state_of(layer, parent), env->spec.state_size);
    }
    double reward = 0;
    const step_result result = env->kind->step(env->problem, state, link.action, &reward);
    if (result == STEP_FAILED) {
        return BIOOPT_ERROR_CALLBACK;
    }
    child->total_reward = parent->total_reward + reward;
    child->over = result != STEP_ON;
    child->move_count = 0;
    return child->over ? env->kind->outcome(env->problem, state, &child->outcome)
                       : list_moves(layer, worker, child);
}

typedef struct {
    const beam_layer *layer;
    size_t end; /* the children from layer->born up to this */
} brood;

/* A parent's state must be copied before its last child changes it, so no family is split. */
static size_t task_start(const brood *all, size_t task)
{
    size_t place = MIN(all->layer->born + task * TASK_SIZE, all->end);
    while (task > 0 && !is_last_child(next_links(all->layer), place - 1, all->end)) {
        place++;
    }
    return place;
}

static bioopt_status bear_children(void *context, size_t task, size_t worker)
{
    const brood *all = context;
    beam_worker own = all->layer->workers[worker]; /* so that threads write to no shared line */
    const size_t end = task_start(all, task + 1);
    for (size_t place = task_start(all, task); place < end; place++) {
        TRY(bear_child(all->layer, &own, place));
    }
    return BIOOPT_OK;
}

/* Members with one key have one future, so only the one with the highest return goes on. */
static void merge_duplicates(beam_layer *layer)
{
    const size_t size = 2 * layer->count;
    uint32_t *table = memset(layer->spare, 0, size * sizeof *table); /* a member's place plus 1 */
    for (uint32_t i = 0; i < layer->count; i++) {
        beam_member *member = &layer->members[i];
        if (member->over) {
            continue;
        }
        size_t at = rng_below(&(rng){member->key}, size);
        while (table[at] != 0 && layer->members[table[at] - 1].key != member->key) {
            at = at + 1 < size ? at + 1 : 0;
        }
        if (table[at] != 0) {
            beam_member *rival = &layer->members[table[at] - 1];
            layer->merged = true;
            if (rival->total_reward >= member->total_reward) {
                member->move_count = 0;
                continue;
            }
            rival->move_count = 0;
        }
        table[at] = i + 1;
    }
}

static void promote_children(beam_layer *layer)
{
    beam_member *parents = layer->members;
    layer->members = layer->children;
    layer->children = parents;
    layer->count = layer->child_count;
    layer->child_count = 0;
    layer->depth++;
    if (layer->merging) {
        merge_duplicates(layer);
    }
}

bioopt_status layer_descend(beam_layer *layer, size_t most, uint64_t *steps)
{
    brood all = {layer, MIN(layer->born + most, layer->child_count)};
    const size_t tasks = (all.end - layer->born + TASK_SIZE - 1) / TASK_SIZE;
    TRY(parallel_for(layer->threads, tasks, bear_children, &all));
    for (; layer->born < all.end; layer->born++) {
        *steps += 1 + (layer->workers->trial ? layer->children[layer->born].move_count : 0);
    }
    if (layer->born == layer->child_count) {
        promote_children(layer);
    }
    return BIOOPT_OK;
}

void layer_path(const beam_layer *layer, size_t member, int32_t *actions)
{
    for (size_t depth = layer->depth; depth-- > 0;) {
        const beam_link link = layer->links[depth * layer->width + member];
        actions[depth] = link.action;
        member = link.parent;
    }
}
