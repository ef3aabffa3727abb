/* The branch and its rival are each followed along their deepest ways, until they meet. */
#include "assembly/assembler/variants.h"

enum {
    MOST_STEPS = 100,
    LONGEST_VARIANT = 4000, /* words */
    SMALL_VARIANT = 3 * WORD,
    SMALL_INDEL = 10,
    CLOSE_CALL = 3,     /* a branch that starts this much deeper may yet be the shallower */
    BASES_PER_EDIT = 4, /* unrelated sequences need more edits, even if they are all A and T */
    MOST_EDITS = 2 * LONGEST_VARIANT / BASES_PER_EDIT
};

typedef struct {
    uint32_t strands[MOST_STEPS];
    size_t starts[MOST_STEPS + 1];
    size_t count;
    bool ended; /* at a strand with no way on */
} trail;

uint32_t deepest_of(const unitig_graph *graph, strand_list list)
{
    uint32_t best = NO_STRAND;
    for (size_t i = 0; i < list.count; i++) {
        if (best == NO_STRAND || graph_strand(graph, list.strands[i])->entry_depth >
                                     graph_strand(graph, best)->entry_depth) {
            best = list.strands[i];
        }
    }
    return best;
}

static size_t trail_find(const trail *way, uint32_t strand)
{
    size_t step = 0;
    while (step < way->count && way->strands[step] != strand) {
        step++;
    }
    return step;
}

static size_t trail_length(const trail *way)
{
    return way->starts[way->count];
}

/* Takes one step. A trail stops where it comes round to the fork that it left: that is a repeat. */
static bool trail_grow(const unitig_graph *graph, trail *way)
{
    const strand_list after = graph_after(graph, way->strands[way->count - 1]);
    way->ended = after.count == 0;
    for (size_t i = 0; i < after.count; i++) {
        if (after.strands[i] == way->strands[0]) {
            return false;
        }
    }
    if (way->ended || way->count == MOST_STEPS) {
        return false;
    }
    const uint32_t next = deepest_of(graph, after);
    way->strands[way->count] = next;
    way->starts[way->count + 1] = trail_length(way) + graph_unitig(graph, next)->length;
    way->count++;
    return true;
}

static void trail_begin(const unitig_graph *graph, trail *way, uint32_t strand)
{
    way->strands[0] = strand;
    way->starts[0] = 0;
    way->starts[1] = graph_unitig(graph, strand)->length;
    way->count = 1;
    way->ended = false;
}

/* The bases after the fork, up to `most`. Gives their number. */
static int trail_spell(const unitig_graph *graph, const trail *way, size_t most, uint8_t *bases)
{
    const size_t length = MIN(most, trail_length(way));
    for (size_t step = 0, place = 0; place < length; place++) {
        step += place == way->starts[step + 1];
        bases[place] = graph_base(graph, way->strands[step], place - way->starts[step] + WORD - 1);
    }
    return (int)length;
}

/* Whether the branch's first `length` bases match the rival's start with few edits, beyond `spare`,
 * all along. This is Ukkonen's method: how far each diagonal gets with so many edits. */
static bool is_alike(const unitig_graph *graph, const trail ways[2], size_t length, size_t spare)
{
    if (length > LONGEST_VARIANT) {
        return false;
    }
    uint8_t own[LONGEST_VARIANT];
    uint8_t rival[2 * LONGEST_VARIANT];
    const int own_length = trail_spell(graph, &ways[0], length, own);
    const int rival_length = trail_spell(graph, &ways[1], 2 * length, rival);
    int16_t diagonals[2 * MOST_EDITS + 3];
    int16_t *reach = diagonals + MOST_EDITS + 1;
    int furthest = 0;
    reach[0] = -1;
    for (int edits = 0; edits <= (int)spare + MIN(furthest + 2 * WORD, own_length) / BASES_PER_EDIT;
         edits++) {
        reach[-edits - 1] = reach[edits + 1] = INT16_MIN;
        for (int d = -edits, lower = INT16_MIN; d <= edits; d++) {
            int at =
                MIN(MAX(MAX(reach[d], reach[d + 1]) + 1, lower), MIN(own_length, rival_length - d));
            while (at >= 0 && at + d >= 0 && at < own_length && at + d < rival_length &&
                   own[at] == rival[at + d]) {
                at++;
            }
            lower = reach[d];
            reach[d] = (int16_t)at;
            furthest = MAX(furthest, at);
        }
        if (furthest == own_length) {
            return true;
        }
    }
    return false;
}

/* Grows the shorter trail until one reaches a strand of the other, and gives their lengths there.
 */
static bool find_meeting(const unitig_graph *graph, trail ways[2], size_t lengths[2])
{
    bool growing[2] = {true, true};
    while (growing[0] || growing[1]) {
        const size_t side =
            !growing[0] || (growing[1] && trail_length(&ways[1]) < trail_length(&ways[0]));
        trail *way = &ways[side];
        growing[side] = trail_length(way) <= LONGEST_VARIANT && trail_grow(graph, way);
        const size_t met = trail_find(&ways[!side], way->strands[way->count - 1]);
        if (growing[side] && met < ways[!side].count) {
            lengths[side] = way->starts[way->count - 1];
            lengths[!side] = ways[!side].starts[met];
            return true;
        }
    }
    return false;
}

/* The mean count of the words before `length`, where a strand starts. */
static float trail_depth(const unitig_graph *graph, const trail *way, size_t length)
{
    float sum = 0;
    for (size_t step = 0; way->starts[step] < length; step++) {
        const unitig *piece = graph_unitig(graph, way->strands[step]);
        sum += piece->depth * (float)piece->length;
    }
    return sum / (float)length;
}

/* A branch that never rejoins gives way to one that says the same and goes further. */
static bool is_unfinished_copy(const unitig_graph *graph, const trail ways[2], bool shallower)
{
    const size_t length = trail_length(&ways[0]);
    const bool outlasted = trail_length(&ways[1]) > length + (shallower ? 0 : graph->read_length);
    return ways[0].ended && (shallower || outlasted) &&
           is_alike(graph, ways, length, 1 + MIN(length / 10, 5));
}

bool is_variant(const unitig_graph *graph, uint32_t strand, float weak)
{
    const uint32_t rival = deepest_of(graph, graph_siblings(graph, strand));
    if (rival == NO_STRAND || rival / 2 == strand / 2) {
        return false;
    }
    const float share =
        graph_strand(graph, strand)->entry_depth / graph_strand(graph, rival)->entry_depth;
    if (share > CLOSE_CALL && graph_after(graph, strand).count > 0) {
        return false;
    }
    trail ways[2];
    size_t lengths[2] = {0};
    trail_begin(graph, &ways[0], strand);
    trail_begin(graph, &ways[1], rival);
    if (!find_meeting(graph, ways, lengths)) {
        return is_unfinished_copy(graph, ways, share <= 1);
    }
    const size_t shorter = MIN(lengths[0], lengths[1]);
    const size_t longer = MAX(lengths[0], lengths[1]);
    if (shorter == 0 ||
        trail_depth(graph, &ways[0], lengths[0]) > trail_depth(graph, &ways[1], lengths[1])) {
        return false;
    }
    /* Branches of like depth that differ by a longer indel may be two lengths of a tandem repeat.
     */
    const size_t indel = longer - shorter;
    const size_t most_indel = (share < 0.7f ? 3 * SMALL_INDEL : SMALL_INDEL) + longer / 20;
    return (longer <= 3 * graph->read_length && share < weak) ||
           (indel <= most_indel &&
            (longer <= SMALL_VARIANT ||
             is_alike(graph, ways, lengths[0] - MIN(lengths[0], WORD - 1), indel + 6)));
}
