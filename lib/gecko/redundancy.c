/* A leader spreads breadth first through overlaps of k - 1 bases. Every k-mer is compared with the
 * leader itself, so that small differences cannot add up along the way. A k-mer is absorbed once
 * and has few neighbours, so the time is linear. */
#include "gecko/redundancy.h"

#include "core/memory.h"
#include "gecko/paper_filters.h"
#include "ml/moments.h"

typedef struct {
    const redundancy *result;
    const float *values;
    size_t samples;
    double least_correlation;
    uint32_t *queue; /* the present leader, and those that it has absorbed */
    size_t queued;
} absorber;

static void absorb_neighbours(absorber *self, uint32_t place, kmer_side side)
{
    const kmer_graph *graph = &self->result->graph;
    uint32_t *leaders = self->result->leaders;
    const uint32_t leader = self->queue[0];
    neighbour found[MOST_NEIGHBOURS];
    const size_t count = kmer_graph_neighbours(graph, graph->keys[place], side, found);
    for (size_t i = 0; i < count; i++) {
        const uint32_t other = found[i].place;
        if (other > leader && leaders[other] == other &&
            correlation_of(self->values + leader * self->samples,
                           self->values + other * self->samples,
                           self->samples) >= self->least_correlation) {
            leaders[other] = leader;
            self->queue[self->queued++] = other;
        }
    }
}

/* After k - 1 steps, a k-mer shares just one base with the leader. Those beyond stay: were a whole
 * locus absorbed, a signature with one true marker would be filled up with noise. */
static void spread_from(absorber *self, uint32_t leader)
{
    self->queue[0] = leader;
    self->queued = 1;
    const int64_t k = self->result->graph.spec.k;
    size_t next = 0;
    for (int64_t step = 1; step < k && next < self->queued; step++) {
        for (const size_t end = self->queued; next < end; next++) {
            absorb_neighbours(self, self->queue[next], SIDE_LEFT);
            absorb_neighbours(self, self->queue[next], SIDE_RIGHT);
        }
    }
}

static bioopt_status absorb_all(absorber self)
{
    TRY(ALLOC(self.queue, self.result->graph.count));
    for (uint32_t place = 0; place < self.result->graph.count; place++) {
        if (self.result->leaders[place] == place) {
            spread_from(&self, place);
        }
    }
    memory_free(self.queue);
    return BIOOPT_OK;
}

/* Takes the best k-mers back until `size` of them stay. */
static void keep_enough(const redundancy *self, size_t size)
{
    size_t staying = 0;
    for (size_t place = 0; place < self->graph.count; place++) {
        staying += self->leaders[place] == place;
    }
    for (uint32_t place = 0; staying < size; place++) {
        staying += self->leaders[place] != place;
        self->leaders[place] = place;
    }
}

bioopt_status redundancy_init(redundancy *self, const training *train, const uint32_t *rows,
                              size_t count, const float *values, const gecko_config *config)
{
    TRY(kmer_graph_init(&self->graph, train->data, rows, count));
    TRY(COPY(self->rows, rows, count));
    TRY(ALLOC(self->leaders, count));
    for (uint32_t place = 0; place < count; place++) {
        self->leaders[place] = place;
    }
    if (config->redundancy == REDUNDANCY_OVERLAP) {
        TRY(absorb_all(
            (absorber){self, values, train->set.samples, config->absorb_correlation, NULL, 0}));
    } else if (config->redundancy == REDUNDANCY_PAPER) {
        TRY(paper_filters_apply((filter_input){&train->set, count, values, rows}, config->threads,
                                self->leaders));
    }
    keep_enough(self, (size_t)config->size);
    return BIOOPT_OK;
}

void redundancy_clear(redundancy *self)
{
    kmer_graph_clear(&self->graph);
    memory_free(self->rows);
    memory_free(self->leaders);
    *self = (redundancy){0};
}
