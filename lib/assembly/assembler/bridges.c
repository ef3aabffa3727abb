/* A wrong join is worse than a break, so nothing is inferred from depth or by elimination. From
 * each strand we walk on for as long as the fragments that touch it agree. Two strands are bridged
 * only if each one's walk reaches the other by the same way. A repeat's own fragments disagree, so
 * it is crossed by bridges but ends none. */
#include "assembly/assembler/bridges.h"

enum { MOST_STEPS = 300, FEWEST_WITNESSES = 3, MAJORITY = 8 /* times all the others */ };

void bridges_clear(bridge_plan *self)
{
    memory_free(self->ways);
    memory_free(self->steps);
    *self = (bridge_plan){0};
}

/* Pairs tell distances only roughly, so they are asked only if reads are too few. Reads slip in a
 * short tandem repeat, so whether to go round a loop once more is for a simple majority of them. */
static uint32_t settle_fork(const sightings *seen, uint32_t from, uint32_t at, strand_list fork,
                            size_t between)
{
    witnesses counts[4] = {{0}};
    size_t reads = 0;
    for (size_t i = 0; i < fork.count; i++) {
        counts[i] = sightings_count(seen, from, fork.strands[i], between);
        reads += counts[i].reads;
    }
    uint32_t best = NO_STRAND;
    size_t most = 0;
    size_t all = 0;
    for (size_t i = 0; i < fork.count; i++) {
        if (fork.strands[i] == at && reads >= FEWEST_WITNESSES) {
            if (2 * counts[i].reads > reads) {
                return at;
            }
            continue;
        }
        const size_t votes = counts[i].reads + (reads < FEWEST_WITNESSES ? counts[i].pairs : 0);
        best = votes > most ? fork.strands[i] : best;
        most = MAX(most, votes);
        all += votes;
    }
    return most >= FEWEST_WITNESSES && most >= MAJORITY * (all - most) ? best : NO_STRAND;
}

/* At a fork straight after a strand, depth alone must not decide: the strand may be a repeat. The
 * ways not taken must have their reads from elsewhere. */
static bool feeds_only(const unitig_graph *graph, const sightings *seen, uint32_t from,
                       uint32_t taken)
{
    const strand_list fork = graph_after(graph, from);
    for (size_t i = 0; i < fork.count; i++) {
        const size_t reads = sightings_count(seen, from, fork.strands[i], 0).reads;
        if (fork.strands[i] != taken &&
            (float)(MAJORITY * reads) > graph_strand(graph, fork.strands[i])->entry_depth) {
            return false;
        }
    }
    return true;
}

/* A few words at a fork are a repeat, however their reads may seem to agree. */
static bool is_small_repeat(const unitig_graph *graph, uint32_t strand)
{
    return graph_unitig(graph, strand)->length <= WORD &&
           (graph_after(graph, strand).count > 1 || graph_after(graph, strand ^ 1).count > 1);
}

static bioopt_status walk(bridge_plan *self, const unitig_graph *graph, const sightings *seen,
                          uint32_t from)
{
    onward *way = &self->ways[from];
    way->first = self->step_count;
    size_t between = 0;
    for (uint32_t at = from; way->count < MOST_STEPS; way->count++) {
        const strand_list after = graph_after(graph, at);
        if (after.count == 0 || (way->count > 0 && at == from)) {
            break;
        }
        at = after.count == 1 ? after.strands[0] : settle_fork(seen, from, at, after, between);
        if (at == NO_STRAND || (way->count == 0 && !feeds_only(graph, seen, from, at))) {
            break;
        }
        TRY(GROW(self->steps, self->step_capacity, self->step_count + 1));
        self->steps[self->step_count++] = at;
        between += graph_unitig(graph, at)->length;
    }
    return BIOOPT_OK;
}

/* Whether the strand that is `length` steps on walks back by the same way. */
static bool is_mutual(const bridge_plan *self, uint32_t from, size_t length)
{
    const uint32_t *out = self->steps + self->ways[from].first;
    const onward way = self->ways[out[length - 1] ^ 1];
    const uint32_t *back = self->steps + way.first;
    bool same =
        way.count >= length && back[length - 1] == (from ^ 1) && out[length - 1] != (from ^ 1);
    for (size_t i = 0; same && i + 1 < length; i++) {
        same = back[i] == (out[length - 2 - i] ^ 1);
    }
    return same;
}

static void mark_crossings(const bridge_plan *self, const unitig_graph *graph, uint32_t from)
{
    const onward way = self->ways[from];
    for (size_t i = 1; i < way.bridge; i++) {
        const uint32_t *step = self->steps + way.first + i;
        self->ways[step[-1]].crossed |= (uint8_t)(1u << graph_base(graph, *step, WORD - 1));
    }
}

bioopt_status bridges_find(bridge_plan *self, const unitig_graph *graph, const sightings *seen)
{
    const uint32_t strands = (uint32_t)(2 * graph->count);
    TRY(ALLOC(self->ways, strands));
    for (uint32_t from = 0; from < strands; from++) {
        TRY(is_small_repeat(graph, from) ? BIOOPT_OK : walk(self, graph, seen, from));
    }
    for (uint32_t from = 0; from < strands; from++) {
        onward *way = &self->ways[from];
        for (size_t length = 1; length <= way->count && !way->bridge; length++) {
            way->bridge = is_mutual(self, from, length) ? length : 0;
        }
    }
    for (uint32_t from = 0; from < strands; from++) {
        const uint32_t to = bridges_next(self, from);
        if (to != NO_STRAND && self->ways[to ^ 1].bridge != self->ways[from].bridge) {
            self->ways[from].bridge = 0;
        }
        mark_crossings(self, graph, from);
    }
    return BIOOPT_OK;
}

bool bridges_cover(const bridge_plan *self, const unitig_graph *graph, uint32_t strand)
{
    const size_t ways = graph_after(graph, strand).count;
    return ways > 0 && (size_t)__builtin_popcount(self->ways[strand].crossed) == ways;
}
