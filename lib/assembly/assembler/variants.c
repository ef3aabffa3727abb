/* The branch and its rival are each followed along their deepest ways, until they meet. */
#include "assembly/assembler/variants.h"

enum {
    MOST_STEPS = 100,
    LONGEST_VARIANT = 30000, /* words */
    SMALL_VARIANT = 3 * WORD,
    SMALL_INDEL = 30,
    SAMPLE = 400,   /* bases that are compared at a time */
    CLOSE_CALL = 3, /* a branch that starts this much deeper may yet be the shallower */
    SEED = 7
};

/* Alike sequences share this many of their seeds, beyond twice what chance gives. */
static const double least_shared = 0.07;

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

/* Gives the seed that ends at each place from `first` to before `end`, and their number. */
static size_t trail_seeds(const unitig_graph *graph, const trail *way, size_t first, size_t end,
                          uint16_t *seeds)
{
    size_t count = 0;
    unsigned seed = 0;
    for (size_t step = 0, place = first; place < MIN(end, trail_length(way)); place++) {
        while (place >= way->starts[step + 1]) {
            step++;
        }
        seed =
            seed << 2 | graph_base(graph, way->strands[step], place - way->starts[step] + WORD - 1);
        seeds[count] = (uint16_t)(seed % (1u << 2 * SEED));
        count += place + 1 >= first + SEED;
    }
    return count;
}

/* Whether every stretch of the branch's first `length` words is like the rival near that place. */
static bool is_alike(const unitig_graph *graph, const trail *own, const trail *rival, size_t length)
{
    enum { MARGIN = SAMPLE / 4 };
    for (size_t end = length; end > 0; end -= MIN(end, SAMPLE)) {
        const size_t last = MAX(end, MIN(length, SAMPLE));
        const size_t first = last - MIN(last, SAMPLE);
        uint16_t seeds[SAMPLE + 2 * MARGIN];
        bool seen[1 << 2 * SEED] = {0};
        const size_t known =
            trail_seeds(graph, rival, first - MIN(first, MARGIN), last + MARGIN, seeds);
        for (size_t i = 0; i < known; i++) {
            seen[seeds[i]] = true;
        }
        const size_t count = trail_seeds(graph, own, first, last, seeds);
        size_t shared = 0;
        for (size_t i = 0; i < count; i++) {
            shared += seen[seeds[i]];
        }
        if ((double)shared <= (least_shared + 2.0 * (double)known / sizeof seen) * (double)count) {
            return false;
        }
    }
    return true;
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
    return ways[0].ended && (shallower || outlasted) && is_alike(graph, &ways[0], &ways[1], length);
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
    return (longer <= 3 * graph->read_length && share < weak) ||
           (longer - shorter <= SMALL_INDEL + longer / 20 &&
            (longer <= SMALL_VARIANT || is_alike(graph, &ways[0], &ways[1], lengths[0])));
}
