/* A contig grows from a chosen k-mer, a base at a time, through the ranked k-mers. At a fork it
 * takes the one that varies most like the chosen k-mer, which keeps it in one gene or organism. */
#include "gecko/contigs.h"

#include "core/memory.h"
#include "ml/moments.h"

enum { LONGEST_FLANK = 500 }; /* ample for BLAST, where a whole genome may vary together */

/* Below that for absorbing: distant k-mers of a rare transcript share no reads. */
static const double least_correlation = 0.5;

typedef struct {
    const candidate_pool *pool;
    contig_set *contigs;
    uint32_t *spelled_by; /* for each place, the last feature whose contig took it, plus 1 */
    uint32_t mark;        /* that number for the present feature */
    float *chosen;        /* its training values */
    float *other;
} assembler;

static void read_values(const assembler *self, uint32_t place, float *values)
{
    training_values(self->pool->train, self->pool->ranked.rows[place], values);
}

/* Moves `end` on by one base, if it can. */
static bool step(const assembler *self, kmer_side side, kmer *end)
{
    neighbour found[MOST_NEIGHBOURS];
    const size_t count = kmer_graph_neighbours(&self->pool->ranked.graph, *end, side, found);
    const neighbour *best = NULL;
    double highest = least_correlation;
    for (size_t i = 0; i < count; i++) {
        if (self->spelled_by[found[i].place] == self->mark) {
            continue;
        }
        read_values(self, found[i].place, self->other);
        const double correlation =
            correlation_of(self->chosen, self->other, self->pool->train->set.samples);
        if (correlation > highest) {
            highest = correlation;
            best = &found[i];
        }
    }
    if (best) {
        self->spelled_by[best->place] = self->mark;
        *end = best->bases;
    }
    return best != NULL;
}

static bioopt_status assemble(const assembler *self, uint32_t place, size_t *contig)
{
    const cohort *data = self->pool->train->data;
    const int64_t k = data->sequences.k;
    const kmer start = data->rows.kmers[self->pool->ranked.rows[place]];
    read_values(self, place, self->chosen);
    self->spelled_by[place] = self->mark;

    char letters[2 * LONGEST_FLANK + KMER_MAX_K + 1] = {0};
    char *middle = letters + LONGEST_FLANK;
    kmer_spell(start, k, middle);
    char *first = middle;
    for (kmer end = start; first > letters && step(self, SIDE_LEFT, &end);) {
        kmer_spell(end, k, --first);
    }
    char *last = middle;
    for (kmer end = start; last < middle + LONGEST_FLANK && step(self, SIDE_RIGHT, &end);) {
        kmer_spell(end, k, ++last);
    }
    return names_add(&self->contigs->sequences, first, contig);
}

static bioopt_status describe(assembler *self, size_t feature, uint32_t row)
{
    const redundancy *ranked = &self->pool->ranked;
    kmer_context *features = self->contigs->features;
    uint32_t place = 0;
    while (ranked->rows[place] != row) {
        place++;
    }
    for (size_t other = 0; other < ranked->graph.count; other++) {
        if (ranked->leaders[other] == place && other != place) {
            TRY(cohort_name_row(self->pool->train->data, ranked->rows[other],
                                &features[feature].redundant, NULL));
        }
    }
    if (self->spelled_by[place] != 0) {
        features[feature].contig = features[self->spelled_by[place] - 1].contig;
        return BIOOPT_OK;
    }
    self->mark = (uint32_t)feature + 1;
    return assemble(self, place, &features[feature].contig);
}

static bioopt_status describe_all(assembler *self, const uint32_t *members)
{
    const candidate_pool *pool = self->pool;
    TRY(ALLOC(self->spelled_by, pool->ranked.graph.count));
    TRY(ALLOC(self->chosen, pool->train->set.samples));
    TRY(ALLOC(self->other, pool->train->set.samples));
    TRY(ALLOC(self->contigs->features, (size_t)pool->config->size));
    self->contigs->count = (size_t)pool->config->size;
    for (size_t j = 0; j < self->contigs->count; j++) {
        TRY(describe(self, j, pool->rows[members[j]]));
    }
    return BIOOPT_OK;
}

bioopt_status contigs_init(contig_set *contigs, const candidate_pool *pool, const uint32_t *members)
{
    if (pool->ranked.graph.count == 0) {
        return BIOOPT_OK;
    }
    assembler self = {.pool = pool, .contigs = contigs};
    const bioopt_status status = describe_all(&self, members);
    memory_free(self.spelled_by);
    memory_free(self.chosen);
    memory_free(self.other);
    return status;
}

void contigs_clear(contig_set *contigs)
{
    for (size_t j = 0; j < contigs->count; j++) {
        names_clear(&contigs->features[j].redundant);
    }
    memory_free(contigs->features);
    names_clear(&contigs->sequences);
    *contigs = (contig_set){0};
}
