/* The assignment relaxation. One extra node, which overlaps nothing, closes an order into a cycle.
 * Giving every node a successor, in any number of cycles, can then only do better.
 *
 * Copies of a read would pair off in cycles of their own, so they are set aside first. That loses
 * nothing: a read adds at most its length wherever it goes, and exactly that beside its twin.
 *
 * The Hungarian method keeps prices for leaving and for entering each node that together cover each
 * overlap. Their sum is a bound at every stage, so the work can be cut short. */
#include "assembly/bound.h"

#include "core/memory.h"

enum { MOST_WORK = 200000000, FAR = INT32_MAX / 4, NOBODY = -1 };

typedef struct {
    int32_t read; /* NOBODY for the extra node, which is the first */
    int32_t leaving_price;
    int32_t entering_price;
    int32_t predecessor;
    bool has_successor;
    /* Of the present search for cheapest paths. */
    bool reached;
    int32_t distance;
    int32_t via;
} node;

typedef struct {
    const uint16_t *overlaps;
    size_t read_count;
    node *nodes;
    int32_t count;
    int64_t work;
} relaxation;

/* How far the prices exceed the overlap of a link. */
static inline int32_t slack(const relaxation *self, int32_t from, int32_t to)
{
    const node *a = &self->nodes[from];
    const node *b = &self->nodes[to];
    const int32_t overlap =
        from > 0 && to > 0 ? self->overlaps[(size_t)a->read * self->read_count + (size_t)b->read]
                           : 0;
    return from == to ? FAR : a->leaving_price + b->entering_price - overlap;
}

static bool has_earlier_twin(const relaxation *self, size_t read)
{
    const size_t count = self->read_count;
    const uint16_t *row = self->overlaps + read * count;
    for (size_t other = 0; other < read; other++) {
        if (row[other] == row[read] && self->overlaps[other * count + other] == row[read]) {
            return true;
        }
    }
    return false;
}

/* Gives the summed length of the copies. */
static int64_t make_nodes(relaxation *self)
{
    int64_t copied = 0;
    self->nodes[self->count++] = (node){.read = NOBODY, .predecessor = NOBODY};
    for (size_t read = 0; read < self->read_count; read++) {
        if (has_earlier_twin(self, read)) {
            copied += self->overlaps[read * self->read_count + read];
        } else {
            self->nodes[self->count++] = (node){.read = (int32_t)read, .predecessor = NOBODY};
        }
    }
    return copied;
}

/* Prices each node at its best overlap, and gives it that successor if it is free. */
static void assign_favourites(relaxation *self)
{
    for (int32_t from = self->count - 1; from >= 0; from--) {
        int32_t favourite = 0;
        int32_t least = FAR;
        for (int32_t to = 0; to < self->count; to++) {
            const int32_t cost = slack(self, from, to);
            favourite = cost < least ? to : favourite;
            least = MIN(cost, least);
        }
        self->nodes[from].leaving_price = -least;
        if (self->nodes[favourite].predecessor == NOBODY) {
            self->nodes[favourite].predecessor = from;
            self->nodes[from].has_successor = true;
        }
    }
}

static void begin_search(relaxation *self)
{
    for (int32_t i = 0; i < self->count; i++) {
        self->nodes[i].reached = false;
        self->nodes[i].distance = FAR;
    }
}

/* A step of Dijkstra's method: tries the links of `from`, which is at `distance` by way of `via`,
 * and reaches the nearest node. One without a predecessor wins a tie. */
static int32_t reach_nearest(relaxation *self, int32_t from, int32_t distance, int32_t via)
{
    int32_t nearest = 0;
    int32_t least = INT32_MAX;
    for (int32_t to = 0; to < self->count; to++) {
        node *next = &self->nodes[to];
        if (next->reached) {
            continue;
        }
        const int32_t offer = distance + slack(self, from, to);
        if (offer < next->distance) {
            next->distance = offer;
            next->via = via;
        }
        const int32_t rank = 2 * next->distance + (next->predecessor != NOBODY);
        nearest = rank < least ? to : nearest;
        least = MIN(rank, least);
    }
    self->work += self->count;
    self->nodes[nearest].reached = true;
    return nearest;
}

/* Finds `from` a successor, by the cheapest chain of nodes that each give up theirs for another. */
static void augment(relaxation *self, int32_t from)
{
    node *nodes = self->nodes;
    begin_search(self);
    int32_t end = reach_nearest(self, from, 0, NOBODY);
    while (nodes[end].predecessor != NOBODY) {
        end = reach_nearest(self, nodes[end].predecessor, nodes[end].distance, end);
    }
    nodes[from].leaving_price -= nodes[end].distance;
    for (int32_t i = 0; i < self->count; i++) {
        if (nodes[i].reached && i != end) {
            const int32_t change = nodes[end].distance - nodes[i].distance;
            nodes[i].entering_price += change;
            nodes[nodes[i].predecessor].leaving_price -= change;
        }
    }
    for (int32_t at = end; at != NOBODY; at = nodes[at].via) {
        nodes[at].predecessor = nodes[at].via == NOBODY ? from : nodes[nodes[at].via].predecessor;
    }
}

/* An order falls short of the prices by the slack of its links, and it has a path from the extra
 * node to each other. So it pays at least the distance to the farthest. */
static int32_t farthest_distance(relaxation *self)
{
    int32_t at = 0;
    begin_search(self);
    self->nodes[0].reached = true;
    self->nodes[0].distance = 0;
    for (int32_t i = 1; i < self->count; i++) {
        at = reach_nearest(self, at, self->nodes[at].distance, at);
    }
    return self->nodes[at].distance;
}

bioopt_status overlap_bound(const uint16_t *overlaps, size_t count, int64_t *bound)
{
    relaxation self = {.overlaps = overlaps, .read_count = count};
    TRY(ALLOC(self.nodes, count + 1));
    *bound = make_nodes(&self);
    assign_favourites(&self);
    for (int32_t from = 0; from < self.count && self.work < MOST_WORK; from++) {
        if (!self.nodes[from].has_successor) {
            augment(&self, from);
        }
    }
    for (int32_t i = 0; i < self.count; i++) {
        *bound += self.nodes[i].leaving_price + self.nodes[i].entering_price;
    }
    *bound -= farthest_distance(&self);
    memory_free(self.nodes);
    return BIOOPT_OK;
}
