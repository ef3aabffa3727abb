/* A sighting is one number, so that a sorted list of them can be searched by range. Only a read
 * that covers a strand's start sees it, so a long branch has no advantage over a short one. */
#include "assembly/assembler/sightings.h"

enum {
    STRAND_BITS = 24,
    GAP_BITS = 15,
    GAP_BIAS = 1 << (GAP_BITS - 1),
    LONGEST_FRAGMENT = 4000,
    MOST_PLACES = 128,
    SAMPLED_PAIRS = 20000,
    FEWEST_PAIRS = 20
};

/* A strand whose first word would be the read's word number `origin`. */
typedef struct {
    uint32_t strand;
    int32_t origin;
} placing;

typedef struct {
    placing places[MOST_PLACES];
    size_t count;
    int32_t words;
} read_path;

typedef struct {
    sightings *seen;
    const unitig_graph *graph;
    const read_store *store;
} collector;

void sightings_clear(sightings *self)
{
    numbers_destroy(self->lists, self->list_count);
    *self = (sightings){0};
}

static uint64_t encode(uint32_t from, uint32_t to, bool by_pair, int64_t gap)
{
    const uint64_t held = (uint64_t)(MIN(MAX(gap, -GAP_BIAS), GAP_BIAS - 1) + GAP_BIAS);
    return (((uint64_t)from << STRAND_BITS | to) << 1 | by_pair) << GAP_BITS | held;
}

static int32_t length_of(const unitig_graph *graph, placing place)
{
    return (int32_t)graph_unitig(graph, place.strand)->length;
}

/* The rest of a unitig is passed over without looking, since a read that leaves it there is wrong.
 */
static void trace(const collector *self, size_t index, read_path *path)
{
    read_bases read;
    read_store_get(self->store, index, &read);
    path->count = 0;
    path->words = (int32_t)read.length - WORD + 1;
    word_cursor at = {.bases = read.bases, .length = read.length};
    int32_t next = 0;
    while (next < path->words && path->count < MOST_PLACES && cursor_next_word(&at)) {
        const int32_t word = (int32_t)at.end - WORD;
        const word_entry *entry = word >= next ? words_find(&self->graph->words, at.word) : NULL;
        if (entry) {
            const word_place found = graph_place(self->graph, entry, at.word);
            const placing place = {found.strand, word - (int32_t)found.offset};
            path->places[path->count++] = place;
            next = place.origin + length_of(self->graph, place);
        }
    }
}

static void turn_path(const unitig_graph *graph, const read_path *path, read_path *turned)
{
    turned->count = path->count;
    turned->words = path->words;
    for (size_t i = 0; i < path->count; i++) {
        const placing place = path->places[path->count - 1 - i];
        turned->places[i] =
            (placing){place.strand ^ 1, path->words - place.origin - length_of(graph, place)};
    }
}

/* A loop is a repeat, so what follows it says nothing; and it may be passed very many times. */
static bool goes_round(const read_path *path, size_t i)
{
    const uint32_t strand = path->places[i].strand;
    return (i > 0 && path->places[i - 1].strand == strand) ||
           (i + 1 < path->count && path->places[i + 1].strand == strand);
}

/* `ahead` starts `shift` words after `behind` does, and is the same read unless `by_pair`. */
static bioopt_status note(const collector *self, size_t worker, const read_path *behind,
                          const read_path *ahead, bool by_pair)
{
    const int32_t shift = by_pair ? self->seen->fragment - WORD + 1 - ahead->words : 0;
    for (size_t j = 0; j < ahead->count; j++) {
        const placing to = ahead->places[j];
        if (to.origin < 0 || graph_siblings(self->graph, to.strand).count == 0) {
            continue;
        }
        for (size_t i = 0; i < (by_pair ? behind->count : j); i++) {
            const placing from = behind->places[i];
            const int32_t gap = shift + to.origin - from.origin - length_of(self->graph, from);
            if (gap >= -self->seen->tolerance && !goes_round(behind, i)) {
                TRY(numbers_add(&self->seen->lists[worker],
                                encode(from.strand, to.strand, by_pair, gap)));
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status note_fragment(void *context, size_t index, size_t worker)
{
    const collector *self = context;
    const size_t mate = self->store->reads[index].mate;
    if (mate < index) {
        return BIOOPT_OK;
    }
    const size_t count = mate == NO_MATE ? 1 : 2;
    read_path paths[2];
    read_path turns[2];
    for (size_t i = 0; i < count; i++) {
        trace(self, i ? mate : index, &paths[i]);
        turn_path(self->graph, &paths[i], &turns[i]);
        TRY(note(self, worker, &paths[i], &paths[i], false));
        TRY(note(self, worker, &turns[i], &turns[i], false));
    }
    for (size_t i = 0; count == 2 && self->seen->fragment > 0 && i < count; i++) {
        TRY(note(self, worker, &paths[i], &turns[!i], true));
    }
    return BIOOPT_OK;
}

/* Notes a fragment's length if both mates start on one unitig, and says whether they do. */
static bioopt_status measure_fragment(const collector *self, size_t index, size_t *tried)
{
    read_path paths[2];
    trace(self, index, &paths[0]);
    trace(self, self->store->reads[index].mate, &paths[1]);
    if (paths[0].count == 0 || paths[1].count == 0) {
        return BIOOPT_OK;
    }
    const placing one = paths[0].places[0];
    const placing other = paths[1].places[0];
    const int32_t length = one.origin + other.origin + length_of(self->graph, one) + WORD - 1;
    *tried += one.strand / 2 == other.strand / 2;
    const bool proper =
        one.strand == (other.strand ^ 1) && length > 0 && length <= LONGEST_FRAGMENT;
    return proper ? numbers_add(self->seen->lists, (uint64_t)length) : BIOOPT_OK;
}

/* Pairs are used only if most face each other, as reads that merely share a name would not. */
static bioopt_status measure_fragments(const collector *self)
{
    number_list *lengths = self->seen->lists;
    size_t tried = 0;
    for (size_t i = 0; i < self->store->count; i += (self->store->count / SAMPLED_PAIRS) | 1) {
        if (self->store->reads[i].mate != NO_MATE) {
            TRY(measure_fragment(self, i, &tried));
        }
    }
    TRY(numbers_pool(lengths, 1));
    if (lengths->count >= FEWEST_PAIRS && 4 * lengths->count >= 3 * tried) {
        const int32_t low = (int32_t)lengths->items[lengths->count / 50];
        const int32_t high = (int32_t)lengths->items[lengths->count - 1 - lengths->count / 50];
        const int32_t median = (int32_t)lengths->items[lengths->count / 2];
        self->seen->fragment = median;
        self->seen->tolerance = MAX(median - low, high - median) * 3 / 2 + 2;
    }
    lengths->count = 0;
    return BIOOPT_OK;
}

bioopt_status sightings_collect(sightings *self, const unitig_graph *graph, read_pass reads)
{
    TRY(ALLOC_ALIGNED(self->lists, reads.threads));
    self->list_count = reads.threads;
    collector work = {self, graph, reads.store};
    TRY(measure_fragments(&work));
    bool forks = false;
    for (uint32_t strand = 0; strand < 2 * graph->count; strand++) {
        forks |= graph_after(graph, strand).count > 1;
    }
    TRY(forks ? visit_reads(reads, note_fragment, &work) : BIOOPT_OK);
    return numbers_pool(self->lists, self->list_count);
}

static size_t count_below(const number_list *list, uint64_t limit)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (list->items[middle] < limit) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

witnesses sightings_count(const sightings *self, uint32_t from, uint32_t to, size_t between)
{
    size_t counts[2] = {0};
    for (size_t by_pair = 0; by_pair < 2; by_pair++) {
        const int64_t tolerance = by_pair ? self->tolerance : 0;
        counts[by_pair] =
            count_below(self->lists, encode(from, to, by_pair, (int64_t)between + tolerance + 1)) -
            count_below(self->lists, encode(from, to, by_pair, (int64_t)between - tolerance));
    }
    return (witnesses){counts[0], counts[1]};
}
