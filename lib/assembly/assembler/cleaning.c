/* Depth varies a thousandfold within a sample, so no branch is judged by its depth alone, but only
 * beside its rival: the deepest other way on from the same place. Shallow unitigs are judged first.
 * A long branch that differs from its rival is kept however shallow it is, since the two may be the
 * ways out of a repeat. */
#include "assembly/assembler/cleaning.h"

#include "assembly/assembler/variants.h"
#include "core/sort.h"

enum {
    SHORT = 2 * WORD,
    MOST_ROUNDS = 60,
    STRAY_READS = 5,
    STRAY_RATIO = 30, /* for one read; more reads need a greater ratio */
    /* A primer that differs from the sample makes a short tip, which may be this much deeper than
     * the true way on. */
    PRIMER_EXCESS = 16
};

/* A branch is weak below this share of its rival's depth. It rises from round to round, so that
 * errors are gone, and depths are those of long unitigs, before close calls are made. */
static const float weak_shares[] = {0.03f, 0.1f, 0.2f};

static float rival_depth(const unitig_graph *graph, uint32_t strand)
{
    const uint32_t rival = deepest_of(graph, graph_siblings(graph, strand));
    return rival == NO_STRAND ? 0 : graph_strand(graph, rival)->entry_depth;
}

/* Along the deepest way, so that errors which still fork off a tip do not make it a way on. */
static bool ends_soon(const unitig_graph *graph, uint32_t strand)
{
    size_t length = 0;
    while (strand != NO_STRAND && length <= SHORT) {
        length += graph_unitig(graph, strand)->length;
        strand = deepest_of(graph, graph_after(graph, strand));
    }
    return length <= SHORT;
}

/* The strand has no way on. */
static bool is_false_tip(const unitig_graph *graph, uint32_t strand, float weak)
{
    const unitig *tip = graph_unitig(graph, strand);
    const uint32_t rival = deepest_of(graph, graph_siblings(graph, strand));
    if (rival == NO_STRAND) {
        return false;
    }
    const float depth = graph_strand(graph, rival)->entry_depth;
    if (tip->length <= SHORT) {
        return tip->depth <= depth * (float)(ends_soon(graph, rival) ? 1 : PRIMER_EXCESS);
    }
    const bool outlasts =
        graph_after(graph, rival).count == 0 && graph_unitig(graph, rival)->length < tip->length;
    return !outlasts && tip->length <= 3 * graph->read_length && tip->depth < weak * depth;
}

static bool is_weak_link(const unitig_graph *graph, uint32_t strand, float weak)
{
    const unitig *link = graph_unitig(graph, strand);
    const float before = rival_depth(graph, strand);
    const float after = rival_depth(graph, strand ^ 1);
    return (link->length <= graph->read_length && link->depth < weak * MIN(before, after)) ||
           (link->length <= SHORT && link->depth < weak / 2 * MAX(before, after));
}

/* A run of one base at a read's end, or a read that folds back on itself, leads only to itself. */
static bool is_trap(const unitig_graph *graph, uint32_t strand)
{
    const strand_list after = graph_after(graph, strand);
    return graph_unitig(graph, strand)->length <= SHORT && after.count == 1 &&
           after.strands[0] / 2 == strand / 2;
}

static bool is_false(const unitig_graph *graph, uint32_t strand, float weak)
{
    const bool starts = graph_after(graph, strand ^ 1).count == 0;
    const bool ends = graph_after(graph, strand).count == 0;
    if (is_trap(graph, strand) || is_trap(graph, strand ^ 1)) {
        return true;
    }
    if (starts && ends) {
        return graph_unitig(graph, strand)->length <= WORD;
    }
    if (starts || ends ? is_false_tip(graph, strand ^ starts, weak)
                       : is_weak_link(graph, strand, weak)) {
        return true;
    }
    return is_variant(graph, strand, weak) || is_variant(graph, strand ^ 1, weak);
}

/* Whether only chimeric reads tie a branch to its fork. They do if its start is far shallower than
 * both its rival and its own body, or is a read or two beside many. The loop of a hairpin is as
 * deep at both ends, unless one of them is such a tie. */
static bool hangs_by_thread(const unitig_graph *graph, uint32_t strand, float weak)
{
    const float entry = graph_strand(graph, strand)->entry_depth;
    const float rival = rival_depth(graph, strand);
    if (deepest_of(graph, graph_siblings(graph, strand)) == (strand ^ 1)) {
        return entry < 1.5f * weak * rival;
    }
    return entry < weak / 2 * MIN(rival, graph_unitig(graph, strand)->depth) ||
           (entry <= STRAY_READS && STRAY_RATIO * entry * entry < rival);
}

static bool cut_thread(const unitig_graph *graph, uint32_t strand, float weak)
{
    if (!hangs_by_thread(graph, strand, weak)) {
        return false;
    }
    words_find(&graph->words, graph_strand(graph, strand)->first)->count = 0;
    return true;
}

static bioopt_status order_by_depth(const unitig_graph *graph, uint32_t *order)
{
    float *scores = NULL;
    TRY(ALLOC(scores, graph->count));
    for (size_t i = 0; i < graph->count; i++) {
        scores[i] = -graph->unitigs[i].depth;
    }
    const bioopt_status status = order_by_falling_score(scores, graph->count, order);
    memory_free(scores);
    return status;
}

/* The depth of the unitig in the middle of all the words of the reads. */
static float usual_depth(const unitig_graph *graph, const uint32_t *order)
{
    double above = 0;
    for (size_t i = 0; i < graph->count; i++) {
        above += graph->unitigs[i].depth * (double)graph->unitigs[i].length;
    }
    float depth = 0;
    size_t next = 0;
    for (double below = 0; next < graph->count && below < above; next++) {
        const unitig *piece = &graph->unitigs[order[next]];
        depth = piece->depth;
        below += depth * (double)piece->length;
        above -= depth * (double)piece->length;
    }
    return depth;
}

/* A microsatellite gathers the depth of all its units and copies, beside which every true way out
 * of it would seem weak. So a short unitig is no stronger a rival than twice the usual. */
static void humble_hubs(const unitig_graph *graph, float usual)
{
    for (unitig *piece = graph->unitigs; piece < graph->unitigs + graph->count; piece++) {
        for (size_t side = 0; side < 2 && piece->length <= SHORT; side++) {
            piece->strands[side].entry_depth = MIN(piece->strands[side].entry_depth, 2 * usual);
        }
    }
}

static bool remove_false(const unitig_graph *graph, const uint32_t *order, float weak)
{
    bool changed = false;
    humble_hubs(graph, usual_depth(graph, order));
    for (size_t i = 0; i < graph->count; i++) {
        const uint32_t strand = 2 * order[i];
        unitig *piece = graph_unitig(graph, strand);
        const float rival = MAX(rival_depth(graph, strand), rival_depth(graph, strand ^ 1));
        piece->removed = is_false(graph, strand, weak);
        /* A long weak branch may be another molecule, such as an amplicon with the same primers. */
        piece->spared = piece->removed && piece->length > 8 * WORD && piece->depth < weak * rival;
        changed |= piece->removed;
    }
    return changed;
}

static bool cut_threads(const unitig_graph *graph, float weak)
{
    bool changed = false;
    for (uint32_t strand = 0; strand < 2 * graph->count; strand++) {
        changed |= cut_thread(graph, strand, weak);
    }
    return changed;
}

bioopt_status graph_clean(unitig_graph *graph, size_t round, bool *finished)
{
    const size_t last = LENGTH(weak_shares) - 1;
    const float weak = weak_shares[MIN(round, last)];
    uint32_t *order = NULL;
    TRY(ALLOC(order, graph->count));
    const bioopt_status status = order_by_depth(graph, order);
    const bool changed = status == BIOOPT_OK && (remove_false(graph, order, weak) ||
                                                 (round >= last && cut_threads(graph, weak)));
    memory_free(order);
    TRY(status);
    *finished = (!changed && round >= last) || round == MOST_ROUNDS;
    return changed ? graph_build(graph) : BIOOPT_OK;
}
