/* The Hungarian method. Ports have prices that are not negative, and those of a link's two cover
 * its gain, so their total is a bound. It is the least one once matched links are covered exactly
 * and unmatched ports cost nothing. Each port that breaks this is mended by Dijkstra's method,
 * which touches only what is near it, and so serves for long sparse rows and for branching alike.
 */
#include "assembly/tours/matching.h"

#include "core/memory.h"

#define FAR (INT64_MAX / 4)

/* Where a path may end: at an unmatched port of the other side, or at one of the starting side
 * whose price falls to nothing. */
typedef tour_reach path_end;

bioopt_status tour_matching_init(tour_matching *self, const tour_graph *graph, uint64_t *work)
{
    *self = (tour_matching){.graph = graph,
                            .split = !graph->directed,
                            .copies = graph->problem->oriented ? 2 : 1,
                            .count = graph->vertices << !graph->directed};
    self->work = work;
    TRY(ALLOC(self->ports, self->count));
    TRY(ALLOC(self->distances, self->count));
    TRY(ALLOC(self->via, self->count));
    TRY(ALLOC(self->touched, self->count));
    for (uint32_t port = 0; port < self->count; port++) {
        const tour_row row = tour_row_of(graph, port >> self->split);
        int64_t price = 0;
        for (size_t i = 0; port % 2 == 0 && i < row.count; i++) {
            price = MAX(price, tour_row_gain(&row, i));
        }
        self->ports[port] = (tour_port){.price = price, .mate = TOUR_NONE, .bans = TOUR_NONE};
        self->distances[port] = FAR;
        self->total += price;
    }
    return BIOOPT_OK;
}

void tour_matching_clear(tour_matching *self)
{
    memory_free(self->ports);
    memory_free(self->history);
    memory_free(self->distances);
    memory_free(self->via);
    memory_free(self->touched);
    memory_free(self->heap);
}

static bioopt_status reserve_changes(tour_matching *self, size_t count)
{
    return GROW(self->history, self->history_capacity, self->changes + count);
}

/* Gives a port to change, having noted how it was. */
static tour_port *edit(tour_matching *self, uint32_t port)
{
    self->history[self->changes++] = (tour_change){self->ports[port], self->total, port, TOUR_NONE};
    return &self->ports[port];
}

static void add_to_price(tour_matching *self, uint32_t port, int64_t change)
{
    edit(self, port)->price += change;
    self->total += change;
}

void tour_matching_undo(tour_matching *self, size_t changes)
{
    while (self->changes > changes) {
        const tour_change *change = &self->history[--self->changes];
        self->ports[change->port] = change->before;
        self->total = change->total_before;
    }
}

static void push_reach(tour_matching *self, tour_reach reach)
{
    size_t at = self->heap_count++;
    for (; at > 0 && self->heap[(at - 1) / 2].distance > reach.distance; at = (at - 1) / 2) {
        self->heap[at] = self->heap[(at - 1) / 2];
    }
    self->heap[at] = reach;
}

static tour_reach pop_reach(tour_matching *self)
{
    const tour_reach nearest = self->heap[0];
    const tour_reach last = self->heap[--self->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < self->heap_count; at = child, child = 2 * child + 1) {
        child += self->heap[child + 1].distance < self->heap[child].distance;
        if (self->heap[child].distance >= last.distance) {
            break;
        }
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return nearest;
}

static bool is_banned(const tour_matching *self, uint32_t from, uint32_t to)
{
    uint32_t ban = self->ports[from].bans;
    while (ban != TOUR_NONE && self->history[ban].banned != to) {
        ban = self->history[ban].before.bans;
    }
    return ban != TOUR_NONE;
}

/* Tries the links of a port on the starting side, which is at `distance`. */
static bioopt_status scan(tour_matching *self, uint32_t from, int64_t distance, path_end *end)
{
    const tour_row row = tour_row_of(self->graph, from >> self->split);
    const int64_t base = distance + self->ports[from].price;
    const uint32_t side = ~from & self->split;
    TRY(GROW(self->heap, self->heap_capacity, self->heap_count + row.count));
    *end = base < end->distance ? (path_end){base, from} : *end;
    for (size_t i = 0; i < row.count; i++) {
        const uint32_t to = tour_row_vertex(&row, i) << self->split | side;
        const int64_t offer = base + self->ports[to].price - tour_row_gain(&row, i);
        if (offer >= MIN(end->distance, self->distances[to]) || self->ports[to].kept ||
            is_banned(self, from, to)) {
            continue;
        }
        if (self->distances[to] == FAR) {
            self->touched[self->touched_count++] = to;
        }
        self->distances[to] = offer;
        self->via[to] = from;
        if (self->ports[to].mate == TOUR_NONE) {
            *end = (path_end){offer, to};
        } else {
            push_reach(self, (tour_reach){offer, to});
        }
        *self->work += 4;
    }
    *self->work += 8 + row.count / 2;
    return BIOOPT_OK;
}

static void shift_prices(tour_matching *self, uint32_t start, int64_t length)
{
    add_to_price(self, start, -length);
    while (self->touched_count > 0) {
        const uint32_t port = self->touched[--self->touched_count];
        const int64_t change = length - self->distances[port];
        if (change > 0) {
            add_to_price(self, port, change);
            add_to_price(self, self->ports[port].mate, -change);
        }
        self->distances[port] = FAR;
    }
}

static void flip_path(tour_matching *self, uint32_t start, uint32_t end)
{
    uint32_t to = end;
    if ((start ^ end) % 2 == 0) {
        to = self->ports[end].mate;
        edit(self, end)->mate = TOUR_NONE;
    }
    while (to != TOUR_NONE) {
        const uint32_t from = self->via[to];
        const uint32_t freed = self->ports[from].mate;
        edit(self, from)->mate = to;
        edit(self, to)->mate = from;
        to = freed;
    }
}

/* Matches a port or brings its price to nothing, unless the bound first falls below the needed. */
static bioopt_status mend(tour_matching *self, uint32_t start)
{
    const int64_t spare = self->total - self->needed * self->copies;
    if (spare < 0 || self->ports[start].mate != TOUR_NONE || self->ports[start].price == 0) {
        return BIOOPT_OK;
    }
    path_end end = {spare + 1, TOUR_NONE};
    self->heap_count = 0;
    TRY(scan(self, start, 0, &end));
    while (self->heap_count > 0 && self->heap[0].distance < end.distance) {
        const tour_reach next = pop_reach(self);
        if (next.distance == self->distances[next.port]) {
            TRY(scan(self, self->ports[next.port].mate, next.distance, &end));
        }
    }
    TRY(reserve_changes(self, 4 * (size_t)self->touched_count + 2));
    shift_prices(self, start, end.distance);
    if (end.port != TOUR_NONE) {
        flip_path(self, start, end.port);
    }
    return BIOOPT_OK;
}

bioopt_status tour_matching_solve(tour_matching *self, uint64_t limit)
{
    for (; self->solved < self->count && *self->work < limit; self->solved += 2) {
        TRY(mend(self, self->solved));
        self->changes = 0;
    }
    return BIOOPT_OK;
}

/* Gives the mate that the port had, or else the port. */
static uint32_t unmatch(tour_matching *self, uint32_t port)
{
    const uint32_t mate = self->ports[port].mate;
    if (mate == TOUR_NONE) {
        return port;
    }
    edit(self, port)->mate = TOUR_NONE;
    edit(self, mate)->mate = TOUR_NONE;
    return mate;
}

static tour_pair keep_link(tour_matching *self, uint32_t a, uint32_t b)
{
    const tour_pair freed = {unmatch(self, a), unmatch(self, b)};
    const int64_t gain = tour_gain(self->graph, a >> self->split, b >> self->split);
    add_to_price(self, a, gain - self->ports[a].price - self->ports[b].price);
    *edit(self, a) = (tour_port){self->ports[a].price, b, TOUR_NONE, true};
    *edit(self, b) = (tour_port){self->ports[b].price, a, TOUR_NONE, true};
    return freed;
}

static void ban(tour_matching *self, uint32_t from, uint32_t to)
{
    const size_t entry = self->changes;
    edit(self, from)->bans = (uint32_t)entry;
    self->history[entry].banned = to;
}

static tour_pair drop_link(tour_matching *self, uint32_t a, uint32_t b)
{
    ban(self, a, b);
    ban(self, b, a);
    if (self->ports[a].mate == b) {
        unmatch(self, a);
    }
    return (tour_pair){a, b};
}

bioopt_status tour_matching_decide(tour_matching *self, tour_pair link, bool keep)
{
    enum { MOST_CHANGES = 7 };
    for (uint32_t copy = 0; copy < self->copies; copy++) {
        TRY(reserve_changes(self, MOST_CHANGES));
        const tour_pair freed = (keep ? keep_link : drop_link)(self, link.a ^ copy, link.b ^ copy);
        TRY(mend(self, freed.a));
        TRY(mend(self, freed.b));
    }
    return BIOOPT_OK;
}
