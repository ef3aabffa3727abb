#include "assembly/order/sparse.h"

#include "core/memory.h"

enum {
    MOST_UNPRUNED_NODES = 1000,
    SPARE_LINKS = 1000000,
    LINKS_PER_NODE = 32,
    WEAK_LINKS = 256 /* an order is likeliest to break the weakest, so they get no allowance */
};

/* An allowance is half of what greedy merging's overlap exceeds the margin by, up to the cap. Each
 * plan lists fewer links than the one before, and the first that fits is used. */
static const struct {
    uint16_t cap;
    uint16_t margin;
} plans[] = {{0, 0}, {4, 4}, {6, 2}, {16, 2}, {32, 2}, {UINT16_MAX, 2}, {UINT16_MAX, 1}};

/* The longest overlap that only the weakest links are no longer than. */
static size_t weak_overlap(const merging *greedy)
{
    size_t weak = 0;
    for (size_t bit = (UINT16_MAX + 1) / 2; bit > 0; bit /= 2) {
        size_t count = 0;
        for (size_t node = 0; node < greedy->set->nodes.count; node++) {
            count += greedy->leaving[node] <= weak + bit;
        }
        weak += count <= WEAK_LINKS ? bit : 0;
    }
    return weak;
}

static uint16_t allowance_for(const sparse_overlaps *self, size_t overlap, size_t weak)
{
    const size_t margin = plans[self->plan].margin;
    return (uint16_t)(overlap > MAX(weak, margin)
                          ? MIN((overlap - margin) / 2, plans[self->plan].cap)
                          : 0);
}

static void follow_plan(sparse_overlaps *self, size_t plan)
{
    const size_t weak = weak_overlap(self->greedy);
    self->plan = plan;
    self->listed = 0;
    for (size_t node = 0; node < self->greedy->set->nodes.count; node++) {
        self->leaving[node] = allowance_for(self, self->greedy->leaving[node], weak);
        self->entering[node] = allowance_for(self, self->greedy->entering[node], weak);
    }
}

bioopt_status sparse_init(sparse_overlaps *self, const merging *greedy)
{
    const size_t count = greedy->set->nodes.count;
    *self = (sparse_overlaps){.greedy = greedy};
    TRY(ALLOC(self->leaving, count));
    TRY(ALLOC(self->entering, count));
    TRY(ALLOC(self->starts, count + 1));
    follow_plan(self, count > MOST_UNPRUNED_NODES && !greedy->set->table);
    return BIOOPT_OK;
}

void sparse_clear(sparse_overlaps *self)
{
    memory_free(self->leaving);
    memory_free(self->entering);
    memory_free(self->starts);
    memory_free(self->links);
}

static bioopt_status list_next_node(sparse_overlaps *self)
{
    const read_set *set = self->greedy->set;
    const bool both = set->rules.both_strands;
    const size_t node = self->listed;
    const overlap_query query = {
        .strand = node, .above = self->leaving[node], .handicaps = self->entering};
    const overlap_row row = overlaps_after(set->finder, query);
    size_t end = self->starts[node];
    TRY(GROW(self->links, self->link_capacity, end + row.count + 1));
    for (size_t i = 0; i < row.count; i++) {
        const uint32_t to = row.strands[i];
        if (to >> both != node >> both) {
            self->links[end++] =
                (tour_link){to, row.overlaps[to] - self->leaving[node] - self->entering[to]};
        }
    }
    self->starts[++self->listed] = end;
    return BIOOPT_OK;
}

bioopt_status sparse_advance(sparse_overlaps *self, size_t nodes)
{
    const size_t count = self->greedy->set->nodes.count;
    for (; nodes > 0 && self->state == SPARSE_LISTING; nodes--) {
        TRY(list_next_node(self));
        if (self->starts[self->listed] <= SPARE_LINKS + LINKS_PER_NODE * count) {
            self->state = self->listed == count ? SPARSE_READY : SPARSE_LISTING;
        } else if (self->plan + 1 < LENGTH(plans) && !self->is_tightened) {
            follow_plan(self, self->plan + 1);
        } else {
            self->state = SPARSE_TOO_DENSE;
        }
    }
    return BIOOPT_OK;
}

tour_problem sparse_problem(const sparse_overlaps *self)
{
    const read_set *set = self->greedy->set;
    return (tour_problem){.count = set->item_count,
                          .oriented = set->rules.both_strands,
                          .closed = set->closed,
                          .starts = self->starts,
                          .links = self->links};
}

/* A node's allowance for leaving is its reverse's for entering, so the strand makes no difference.
 */
uint64_t sparse_allowances(const sparse_overlaps *self)
{
    const read_set *set = self->greedy->set;
    uint64_t sum = 0;
    for (size_t node = 0; node < set->nodes.count; node++) {
        sum += (uint64_t)self->leaving[node] + self->entering[node];
    }
    return sum >> set->rules.both_strands;
}

void sparse_tighten(sparse_overlaps *self, const uint32_t *order)
{
    const read_set *set = self->greedy->set;
    for (size_t i = 0; i < set->item_count; i++) {
        const bool wraps = i + 1 == set->item_count;
        const uint32_t from = order[i];
        const uint32_t to = order[wraps ? 0 : i + 1];
        const size_t overlap = wraps && !set->closed ? 0 : overlap_between(set->finder, from, to);
        if (overlap >= (size_t)self->leaving[from] + self->entering[to]) {
            continue;
        }
        self->leaving[from] = self->entering[to] = 0;
        if (set->rules.both_strands) {
            self->entering[from ^ 1] = self->leaving[to ^ 1] = 0;
        }
        self->state = SPARSE_LISTING;
        self->is_tightened = true;
        self->listed = 0;
    }
}
