/* A leader spreads breadth first through overlaps of k - 1 bases. Every k-mer is compared with the
 * leader itself, so that small differences cannot add up along the way. A k-mer is absorbed once
 * and has few neighbours, so the time is linear.
 *
 * Values are compared as profiles: a byte for each sample, spanning the k-mer's own range. That
 * moves a correlation by about 0.001, takes a quarter of the memory, and has exact vector sums. */
#include "gecko/features/redundancy.h"

#include "core/memory.h"
#include "gecko/features/kmer_graph.h"
#include "gecko/study/rows.h"

enum { PRODUCTS_PER_SUM = 1 << 15 }; /* that 32 bits can hold */

typedef struct {
    double sum;
    double spread; /* the root of n times the sum of squares, less the sum squared */
} profile_sums;

typedef struct {
    redundancy *result;
    const training *train;
    size_t samples;
    training_scratch *scratch;
    kmer *kmers;
    uint8_t *profiles;
    profile_sums *sums;
    kmer_graph graph;
    double least_correlation;
    uint32_t *queue; /* the present leader, and those that it has absorbed */
    size_t queued;
} absorber;

static double sum_of_products(const uint8_t *a, const uint8_t *b, size_t count)
{
    double total = 0;
    for (size_t start = 0; start < count; start += PRODUCTS_PER_SUM) {
        const size_t end = MIN(start + PRODUCTS_PER_SUM, count);
        int32_t sum = 0;
        for (size_t i = start; i < end; i++) {
            sum += a[i] * b[i];
        }
        total += sum;
    }
    return total;
}

static profile_sums make_profile(const float *values, size_t count, uint8_t *profile)
{
    float low = values[0];
    float high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    const double scale = high > low ? UINT8_MAX / ((double)high - low) : 0;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        profile[i] = (uint8_t)(((double)values[i] - low) * scale + 0.5);
        sum += profile[i];
    }
    const double squares = sum_of_products(profile, profile, count);
    return (profile_sums){(double)sum, sqrt((double)count * squares - (double)(sum * sum))};
}

static bioopt_status read_kmer(void *context, size_t place, const sparse_row *row, size_t worker)
{
    const absorber *self = context;
    const float *values = self->scratch[worker].values;
    self->kmers[place] = cohort_bases(self->train->data, row);
    training_read(self->train, row, &self->scratch[worker]);
    self->sums[place] = make_profile(values, self->samples, self->profiles + place * self->samples);
    return BIOOPT_OK;
}

static double correlation(const absorber *self, size_t a, size_t b)
{
    const double rounding = 1e-12; /* so that equal profiles reach 1 */
    const size_t n = self->samples;
    const double products = sum_of_products(self->profiles + a * n, self->profiles + b * n, n);
    const double spreads = self->sums[a].spread * self->sums[b].spread;
    const double together = (double)n * products - self->sums[a].sum * self->sums[b].sum;
    return spreads > 0 ? together / spreads + rounding : 0;
}

static void absorb_neighbours(absorber *self, uint32_t place, kmer_side side)
{
    uint32_t *leaders = self->result->leaders;
    const uint32_t leader = self->queue[0];
    neighbour found[MOST_NEIGHBOURS];
    const size_t count = kmer_graph_neighbours(&self->graph, self->graph.keys[place], side, found);
    for (size_t i = 0; i < count; i++) {
        const uint32_t other = found[i].place;
        if (other > leader && leaders[other] == other &&
            correlation(self, leader, other) >= self->least_correlation) {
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
    size_t next = 0;
    for (int64_t step = 1; step < self->graph.spec.k && next < self->queued; step++) {
        for (const size_t end = self->queued; next < end; next++) {
            absorb_neighbours(self, self->queue[next], SIDE_LEFT);
            absorb_neighbours(self, self->queue[next], SIDE_RIGHT);
        }
    }
}

static bioopt_status absorb_all(absorber *self, const bioopt_run *run)
{
    const row_list list = {.count = self->result->count, .rows = self->result->rows};
    const cohort *data = self->train->data;
    TRY(training_scratch_create(self->train, &self->scratch));
    TRY(ALLOC(self->kmers, list.count));
    TRY(ALLOC(self->profiles, list.count * self->samples));
    TRY(ALLOC(self->sums, list.count));
    TRY(ALLOC(self->queue, list.count));
    TRY(rows_visit(data, list, run, read_kmer, self));
    if (pass_cancelled(run)) {
        return BIOOPT_OK;
    }
    TRY(kmer_graph_init(&self->graph, data->sequences, self->kmers, list.count));
    for (uint32_t place = 0; place < list.count && !pass_cancelled(run); place++) {
        if (self->result->leaders[place] == place) {
            spread_from(self, place);
        }
    }
    return BIOOPT_OK;
}

/* Takes the best k-mers back until `size` of them stay. */
static void keep_enough(const redundancy *self, size_t size)
{
    size_t staying = 0;
    for (size_t place = 0; place < self->count; place++) {
        staying += self->leaders[place] == place;
    }
    for (uint32_t place = 0; staying < size; place++) {
        staying += self->leaders[place] != place;
        self->leaders[place] = place;
    }
}

bioopt_status redundancy_init(redundancy *self, const training *train, const ranking *ranked,
                              const gecko_config *config, size_t least, const bioopt_run *run)
{
    self->count = ranked->count;
    TRY(COPY(self->rows, ranked->rows, self->count));
    TRY(ALLOC(self->leaders, self->count));
    for (uint32_t place = 0; place < self->count; place++) {
        self->leaders[place] = place;
    }
    absorber work = {self, train, train->set.samples,
                     .least_correlation = config->absorb_correlation};
    const bioopt_status status = absorb_all(&work, run);
    training_scratch_destroy(train, work.scratch);
    memory_free(work.kmers);
    memory_free(work.profiles);
    memory_free(work.sums);
    memory_free(work.queue);
    kmer_graph_clear(&work.graph);
    keep_enough(self, least);
    return status;
}

void redundancy_clear(redundancy *self)
{
    memory_free(self->rows);
    memory_free(self->leaders);
    *self = (redundancy){0};
}
