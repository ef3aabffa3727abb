#include "learn/ga_links.h"

#include "core/sort.h"

#include <math.h>

enum { NO_NODE = INT32_MAX, MOST_HALVINGS = 6 };
static const double another_change = 0.5;
static const double between_poor_links = 0.4;
static const double next_rank = 0.5;

bioopt_status links_init(link_table *links, const learning *study)
{
    const size_t nodes = study->env->spec.action_count + 1;
    if (nodes * nodes > (size_t)study->memory / (sizeof *links->worths + sizeof *links->ranked)) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "the links between the %zu actions of %s need more than option memory allows; "
                    "try guided=false",
                    nodes - 1, study->env->spec.name);
    }
    links->nodes = (uint32_t)nodes;
    TRY(ALLOC(links->worths, nodes * nodes));
    TRY(ALLOC(links->ranked, nodes * nodes));
    TRY(ALLOC(links->next, nodes));
    TRY(ALLOC(links->previous, nodes));
    TRY(ALLOC(links->mate_next, nodes));
    return ALLOC(links->cycle, nodes);
}

void links_clear(link_table *links)
{
    memory_free(links->worths);
    memory_free(links->ranked);
    memory_free(links->next);
    memory_free(links->previous);
    memory_free(links->mate_next);
    memory_free(links->cycle);
    *links = (link_table){0};
}

/* Describes the moves that follow a node. There are none if it cannot open an episode. */
static bioopt_status describe_after(const link_table *links, learning *study, uint32_t node)
{
    bioopt_episode *episode = &study->episode;
    study->moves.count = 0;
    TRY(learning_begin(study));
    if (node + 1 < links->nodes && !episode_is_over(episode)) {
        const bioopt_status status = episode_step(episode, (int32_t)node);
        if (status != BIOOPT_OK) {
            return status == BIOOPT_ERROR_ACTION ? BIOOPT_OK : status;
        }
        study->steps++;
    }
    return episode_is_over(episode) ? BIOOPT_OK
                                    : moves_describe(&study->moves, study->env, episode->state);
}

bioopt_status links_measure(link_table *links, learning *study)
{
    const move_list *moves = &study->moves;
    const size_t row = (size_t)links->measured * links->nodes;
    TRY(describe_after(links, study, links->measured));
    for (size_t i = 0; i < moves->count; i++) {
        links->worths[row + (size_t)moves->actions[i]] = moves->hints[i];
    }
    TRY(order_by_falling_score(links->worths + row, links->nodes, links->ranked + row));
    links->measured++;
    return BIOOPT_OK;
}

static inline float worth(const link_table *links, uint32_t from, uint32_t to)
{
    return links->worths[(size_t)from * links->nodes + to];
}

static void link_up(uint32_t nodes, const int32_t *order, uint32_t *next, uint32_t *previous)
{
    uint32_t from = nodes - 1;
    for (uint32_t i = 0; i < nodes; i++) {
        const uint32_t to = i + 1 < nodes ? (uint32_t)order[i] : nodes - 1;
        next[from] = to;
        previous[to] = from;
        from = to;
    }
}

static void write_order(const link_table *links, int32_t *order)
{
    uint32_t at = links->nodes - 1;
    for (uint32_t i = 0; i + 1 < links->nodes; i++) {
        at = links->next[at];
        order[i] = (int32_t)at;
    }
}

/* Splits the nodes' cycle if they share one, and otherwise joins theirs. */
static void swap_successors(link_table *links, uint32_t a, uint32_t b)
{
    const uint32_t after_a = links->next[a];
    links->next[a] = links->next[b];
    links->next[b] = after_a;
    links->previous[links->next[a]] = a;
    links->previous[after_a] = b;
}

static void label_cycle(link_table *links, uint32_t from, uint32_t label)
{
    for (uint32_t at = from; links->cycle[at] != label; at = links->next[at]) {
        links->cycle[at] = label;
    }
}

static uint32_t label_cycles(link_table *links)
{
    uint32_t count = 0;
    for (uint32_t node = 0; node < links->nodes; node++) {
        links->cycle[node] = NO_NODE;
    }
    for (uint32_t node = 0; node < links->nodes; node++) {
        if (links->cycle[node] == NO_NODE) {
            label_cycle(links, node, count++);
        }
    }
    return count;
}

/* Two nodes of different cycles, and what swapping their successors gains. */
typedef struct {
    uint32_t a;
    uint32_t b;
    float gain;
} joint;

/* One of a joint's two new links brings at least half its gain. So it is enough to try the
 * successors of each node until they bring less than half the best gain yet. */
static void improve_joint(const link_table *links, uint32_t a, uint32_t kept, joint *best)
{
    const uint32_t *ranked = links->ranked + (size_t)a * links->nodes;
    const float present = worth(links, a, links->next[a]);
    for (uint32_t rank = 0; rank < links->nodes; rank++) {
        const uint32_t to = ranked[rank];
        const float half = worth(links, a, to) - present;
        if (2 * half <= best->gain) {
            return;
        }
        const uint32_t b = links->previous[to];
        if (links->cycle[to] != links->cycle[a] && b != kept) {
            const float gain = half + worth(links, b, links->next[a]) - worth(links, b, to);
            *best = gain > best->gain ? (joint){a, b, gain} : *best;
        }
    }
}

/* Makes one tour again. The link from `kept` stays, unless it is a whole cycle. */
static void join_cycles(link_table *links, rng *random, uint32_t kept)
{
    for (uint32_t cycles = label_cycles(links); cycles > 1; cycles--) {
        joint best = {kept, 0, -INFINITY};
        while (links->cycle[best.b] == links->cycle[kept]) {
            best.b++;
        }
        improve_joint(links, links->previous[kept], kept, &best);
        uint32_t a = (uint32_t)rng_below(random, links->nodes);
        for (uint32_t i = 0; i < links->nodes; i++) {
            if (a != kept) {
                improve_joint(links, a, kept, &best);
            }
            a = a + 1 < links->nodes ? a + 1 : 0;
        }
        label_cycle(links, best.a, links->cycle[best.b]);
        swap_successors(links, best.a, best.b);
    }
}

static float mate_advantage(const link_table *links, uint32_t node)
{
    return worth(links, node, links->mate_next[node]) - worth(links, node, links->next[node]);
}

bool links_cross(link_table *links, rng *random, int32_t *order, const int32_t *mate)
{
    uint32_t *differing = links->cycle;
    uint32_t count = 0;
    link_up(links->nodes, mate, links->mate_next, links->previous);
    link_up(links->nodes, order, links->next, links->previous);
    for (uint32_t node = 0; node < links->nodes; node++) {
        differing[count] = node;
        count += links->next[node] != links->mate_next[node];
    }
    if (count == 0) {
        return false;
    }
    const uint32_t one = differing[rng_below(random, count)];
    const uint32_t other = differing[rng_below(random, count)];
    const uint32_t first = mate_advantage(links, one) >= mate_advantage(links, other) ? one : other;
    /* The node that loses its successor takes the mate's in turn, until the chain closes. */
    for (uint32_t at = first; links->next[at] != links->mate_next[at];) {
        const uint32_t loser = links->previous[links->mate_next[at]];
        swap_successors(links, at, loser);
        at = loser;
    }
    join_cycles(links, random, first);
    write_order(links, order);
    return true;
}

/* The poorest of a sample. Its size varies widely, since the links that are worth changing may be
 * many or only the few poorest. */
static uint32_t choose_poor_link(const link_table *links, rng *random)
{
    uint32_t poorest = (uint32_t)rng_below(random, links->nodes);
    for (size_t left = links->nodes >> (1 + rng_below(random, MOST_HALVINGS)); left > 0; left--) {
        const uint32_t node = (uint32_t)rng_below(random, links->nodes);
        if (worth(links, node, links->next[node]) < worth(links, poorest, links->next[poorest])) {
            poorest = node;
        }
    }
    return poorest;
}

/* One of a node's best successors, with ties broken at random. */
static uint32_t choose_successor(const link_table *links, rng *random, uint32_t node)
{
    const uint32_t *ranked = links->ranked + (size_t)node * links->nodes;
    uint32_t rank = 0;
    while (rank + 1 < links->nodes && (ranked[rank] == links->next[node] || ranked[rank] == node ||
                                       rng_chance(random, next_rank))) {
        rank++;
    }
    const float level = worth(links, node, ranked[rank]);
    uint32_t end = rank + 1;
    while (end < links->nodes && worth(links, node, ranked[end]) == level) {
        end++;
    }
    return ranked[rank + rng_below(random, end - rank)];
}

void links_mutate(link_table *links, rng *random, int32_t *order)
{
    link_up(links->nodes, order, links->next, links->previous);
    const uint32_t node = choose_poor_link(links, random);
    uint32_t chooser = node;
    do {
        const uint32_t loser = rng_chance(random, between_poor_links)
                                   ? choose_poor_link(links, random)
                                   : links->previous[choose_successor(links, random, chooser)];
        swap_successors(links, chooser, loser);
        chooser = loser;
    } while (rng_chance(random, another_change));
    join_cycles(links, random, node);
    write_order(links, order);
}
