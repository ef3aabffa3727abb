/* A contig grows from a chosen k-mer, a base at a time, through the k-mers that pass the count
 * filter. At a fork it takes the one that varies most like the chosen k-mer, which keeps it in one
 * gene or organism. A k-mer matrix is sorted, so it is its own index; a table needs a graph. */
#include "gecko/features/contigs.h"

#include "core/memory.h"
#include "gecko/features/kmer_graph.h"
#include "gecko/features/sifting.h"
#include "ml/moments.h"

enum { LONGEST_FLANK = 500 }; /* ample for BLAST, where a whole genome may vary together */

/* Below that for absorbing: distant k-mers of a rare transcript share no reads. */
static const double least_correlation = 0.5;

typedef struct {
    const training *train;
    const cohort *data;
    contig_set *contigs;
    uint32_t *rows;   /* the signature's */
    bool *placed;     /* whether each of those lies in a contig yet */
    kmer_graph graph; /* of a table */
    row_scanner scanner;
    training_scratch *scratch;

    float *chosen; /* the training values of the k-mer that the present contig grows from */
    uint32_t spelled[2 * LONGEST_FLANK + 1];
    size_t spelled_count;
} assembler;

/* Their places are rows. */
static bioopt_status find_neighbours(assembler *self, kmer end, kmer_side side,
                                     neighbour found[MOST_NEIGHBOURS], size_t *count)
{
    if (self->data->table_kmers) {
        *count = kmer_graph_neighbours(&self->graph, end, side, found);
        return BIOOPT_OK;
    }
    *count = 0;
    for (size_t base = 0; base < BASES; base++) {
        const kmer bases = kmer_step(end, self->data->sequences.k, side, base);
        const kmer key = kmer_key(bases, &self->data->sequences);
        size_t row = 0;
        TRY(scanner_find(&self->scanner, key, &row));
        if (row < self->data->rows) {
            TRY(scanner_read(&self->scanner, row));
            found[*count] = (neighbour){bases, (uint32_t)row};
            *count += self->scanner.row.key == key;
        }
    }
    return BIOOPT_OK;
}

/* Moves `end` on by one base, if it can. */
static bioopt_status step(assembler *self, kmer_side side, kmer *end, bool *moved)
{
    neighbour found[MOST_NEIGHBOURS];
    size_t count = 0;
    TRY(find_neighbours(self, *end, side, found, &count));
    const neighbour *best = NULL;
    double highest = least_correlation;
    for (size_t i = 0; i < count; i++) {
        TRY(scanner_read(&self->scanner, found[i].place));
        if (has_member(self->spelled, self->spelled_count, found[i].place) ||
            !training_read(self->train, &self->scanner.row, self->scratch)) {
            continue;
        }
        const double correlation =
            correlation_of(self->chosen, self->scratch->values, self->train->set.samples);
        if (correlation > highest) {
            highest = correlation;
            best = &found[i];
        }
    }
    if (best) {
        self->spelled[self->spelled_count++] = best->place;
        *end = best->bases;
    }
    *moved = best != NULL;
    return BIOOPT_OK;
}

/* Spells the flank beside the k-mer at `middle`, and gives its length. */
static bioopt_status extend(assembler *self, kmer end, kmer_side side, char *middle, size_t *length)
{
    for (*length = 0; *length < LONGEST_FLANK;) {
        bool moved = false;
        TRY(step(self, side, &end, &moved));
        if (!moved) {
            break;
        }
        ++*length;
        kmer_spell(end, self->data->sequences.k,
                   side == SIDE_LEFT ? middle - *length : middle + *length);
    }
    return BIOOPT_OK;
}

static bioopt_status assemble(assembler *self, uint32_t row, size_t *contig)
{
    TRY(scanner_read(&self->scanner, row));
    const kmer start = cohort_bases(self->data, &self->scanner.row);
    training_read(self->train, &self->scanner.row,
                  &(training_scratch){self->scratch->cells, self->chosen});
    self->spelled[0] = row;
    self->spelled_count = 1;

    char letters[2 * LONGEST_FLANK + KMER_MAX_K + 1] = {0};
    char *middle = letters + LONGEST_FLANK;
    kmer_spell(start, self->data->sequences.k, middle);
    size_t left = 0;
    size_t right = 0;
    TRY(extend(self, start, SIDE_LEFT, middle, &left));
    TRY(extend(self, start, SIDE_RIGHT, middle, &right));
    return names_add(&self->contigs->sequences, middle - left, contig);
}

static bioopt_status assemble_all(assembler *self)
{
    contig_set *contigs = self->contigs;
    for (size_t j = 0; j < contigs->count; j++) {
        if (self->placed[j]) {
            continue;
        }
        TRY(assemble(self, self->rows[j], &contigs->features[j].contig));
        for (size_t later = j + 1; later < contigs->count; later++) {
            if (!self->placed[later] &&
                has_member(self->spelled, self->spelled_count, self->rows[later])) {
                self->placed[later] = true;
                contigs->features[later].contig = contigs->features[j].contig;
            }
        }
    }
    return BIOOPT_OK;
}

/* A signature that had to be filled up may hold a redundant k-mer, which then stands for itself. */
static bioopt_status name_redundant(void *context, size_t feature, uint32_t row)
{
    const assembler *self = context;
    return has_member(self->rows, self->contigs->count, row)
               ? BIOOPT_OK
               : cohort_name_row(self->data, row, &self->contigs->features[feature].redundant,
                                 NULL);
}

static bioopt_status name_absorbed(assembler *self, const redundancy *ranked)
{
    for (size_t j = 0; j < self->contigs->count; j++) {
        for (size_t place = 0; place < ranked->count; place++) {
            if (ranked->rows[ranked->leaders[place]] == self->rows[j]) {
                TRY(name_redundant(self, j, ranked->rows[place]));
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status describe(assembler *self, const candidate_pool *pool, const uint32_t *members,
                              size_t size)
{
    const cohort *data = self->data;
    TRY(ALLOC(self->contigs->features, size));
    self->contigs->count = size;
    TRY(ALLOC(self->rows, size));
    for (size_t j = 0; j < size; j++) {
        self->rows[j] = pool->rows[members[j]];
    }
    TRY(ALLOC(self->placed, size));
    TRY(ALLOC(self->chosen, self->train->set.samples));
    TRY(training_scratch_create(self->train, &self->scratch));
    TRY(scanner_open(&self->scanner, data->matrix));
    if (data->table_kmers) {
        TRY(kmer_graph_init(&self->graph, data->sequences, data->table_kmers, data->rows));
    }
    TRY(assemble_all(self));
    return sifting_applies(data, pool->config)
               ? sift_displaced(self->train, self->rows, size, name_redundant, self)
               : name_absorbed(self, pool->whole ? &pool->whole->ranked : &pool->ranked);
}

bioopt_status contigs_init(contig_set *contigs, const candidate_pool *pool, const uint32_t *members,
                           size_t size)
{
    assembler self = {.train = pool->train, .data = pool->train->data, .contigs = contigs};
    if (self.data->sequences.k == 0) {
        return BIOOPT_OK;
    }
    const bioopt_status status = describe(&self, pool, members, size);
    memory_free(self.rows);
    memory_free(self.placed);
    memory_free(self.chosen);
    training_scratch_destroy(self.train, self.scratch);
    scanner_close(&self.scanner);
    kmer_graph_clear(&self.graph);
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
