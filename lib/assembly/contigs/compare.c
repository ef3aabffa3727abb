/* Each contig is explained by its best chain of local alignments, in which a misjoin has a price.
 * So a repeat goes to the copy that fits its neighbours, and each base is placed once. */
#include "assembly/contigs/compare.h"

#include "assembly/contigs/match.h"
#include "kmer/kmer.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_INDEL = 100,
    MISJOIN_COST = 50 * MATCH_SCORE, /* both sides of a misjoin must be worth more */
};

#define CHAIN_START SIZE_MAX

typedef struct {
    double score; /* of the best chain that ends with this match */
    size_t previous;
} chain_end;

typedef struct {
    const sequence_list *reference;
    contig_matcher *matcher;
    match_list matches;
    chain_end *chains;
    size_t chain_capacity;
    bool *covered; /* laid out like the reference's text */
    size_t exact_contigs;
} comparer;

/* Whether the reference has `later` where the contig does: `gap` bases after `earlier`. */
static bool follows(const comparer *self, const contig_match *earlier, int64_t gap,
                    const contig_match *later)
{
    if (earlier->sequence != later->sequence || earlier->reverse != later->reverse) {
        return false;
    }
    const int64_t circle = (int64_t)sequences_length(self->reference, earlier->sequence);
    const int64_t their_gap = earlier->reverse ? earlier->place - later->place - later->span
                                               : later->place - earlier->place - earlier->span;
    const int64_t shift = llabs(their_gap - gap) % circle;
    /* Stretches too distant to align have indels of their own. */
    return MIN(shift, circle - shift) <= LONGEST_INDEL + MAX(gap, 0) / 10;
}

static int by_end(const void *first, const void *second)
{
    const contig_match *a = first;
    const contig_match *b = second;
    const int64_t steps[] = {a->end - b->end, a->start - b->start,
                             (int64_t)a->sequence - (int64_t)b->sequence, a->place - b->place,
                             a->reverse - b->reverse};
    for (size_t i = 0; i < LENGTH(steps); i++) {
        if (steps[i] != 0) {
            return steps[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

/* The share of a match's bases that lie past the end of the one before. */
static double new_share(const contig_match *previous, const contig_match *match)
{
    return (double)(match->end - MAX(match->start, previous->end)) /
           (double)(match->end - match->start);
}

static chain_end best_chain_to(const comparer *self, size_t last)
{
    const contig_match *match = &self->matches.items[last];
    chain_end best = {match->columns.score, CHAIN_START};
    for (size_t i = 0; i < last; i++) {
        const contig_match *previous = &self->matches.items[i];
        if (previous->start < match->start && previous->end < match->end) {
            const bool sound = follows(self, previous, match->start - previous->end, match);
            const double score = self->chains[i].score +
                                 match->columns.score * new_share(previous, match) -
                                 (sound ? 0 : MISJOIN_COST);
            best = score > best.score ? (chain_end){score, i} : best;
        }
    }
    return best;
}

/* Gives the last match of the best chain. */
static size_t chain_matches(comparer *self)
{
    qsort(self->matches.items, self->matches.count, sizeof(contig_match), by_end);
    size_t best = 0;
    for (size_t i = 0; i < self->matches.count; i++) {
        self->chains[i] = best_chain_to(self, i);
        best = self->chains[i].score > self->chains[best].score ? i : best;
    }
    return best;
}

static void take_match(comparer *self, const contig_match *match, agreement *found)
{
    bool *covered = self->covered + sequences_start(self->reference, match->sequence);
    const int64_t circle = (int64_t)sequences_length(self->reference, match->sequence);
    for (int64_t i = 0; i < match->span; i++) {
        covered[(match->place + i) % circle] = true;
    }
    found->aligned += (size_t)(match->end - match->start);
    found->same += (size_t)match->columns.same;
    found->differences += (size_t)match->columns.differences;
}

static agreement take_chain(comparer *self, size_t last, size_t length, bool circular)
{
    const contig_match *matches = self->matches.items;
    agreement found = {0};
    size_t first = last;
    for (; self->chains[first].previous != CHAIN_START; first = self->chains[first].previous) {
        const contig_match *previous = &matches[self->chains[first].previous];
        const int64_t gap = matches[first].start - previous->end;
        take_match(self, &matches[first], &found);
        found.aligned -= (size_t)MAX(-gap, 0);
        found.misjoins += !follows(self, previous, gap, &matches[first]);
    }
    take_match(self, &matches[first], &found);
    const int64_t closing_gap = (int64_t)length - matches[last].end + matches[first].start;
    found.misjoins += circular && !follows(self, &matches[last], closing_gap, &matches[first]);
    return found;
}

static bool spells_a_sequence(const comparer *self, const contig_match *match, size_t length,
                              bool circular)
{
    return (size_t)match->columns.same == length && (size_t)match->span == length &&
           sequences_length(self->reference, match->sequence) == length &&
           (circular || match->place == 0);
}

static bioopt_status compare_contig(comparer *self, const bioopt_contigs *contigs, size_t index,
                                    agreement *found)
{
    const size_t length = sequences_length(&contigs->sequences, index);
    const bool circular = contigs->facts[index].circular;
    TRY(matcher_find(self->matcher, sequences_at(&contigs->sequences, index), length,
                     &self->matches));
    if (self->matches.count > 0) {
        TRY(GROW(self->chains, self->chain_capacity, self->matches.count));
        const size_t last = chain_matches(self);
        *found = take_chain(self, last, length, circular);
        self->exact_contigs +=
            spells_a_sequence(self, &self->matches.items[last], length, circular);
    }
    return BIOOPT_OK;
}

static bioopt_status compare_all(comparer *self, const bioopt_contigs *contigs,
                                 contig_comparison *result)
{
    const size_t count = contigs->sequences.count;
    const bioopt_buffer *letters = &self->reference->text;
    TRY(ALLOC(result->each, count));
    TRY(ALLOC(self->covered, letters->size));
    TRY(matcher_create(self->reference, &self->matcher));
    for (size_t i = 0; i < count; i++) {
        TRY(compare_contig(self, contigs, i, &result->each[i]));
        result->whole.aligned += result->each[i].aligned;
        result->whole.same += result->each[i].same;
        result->whole.differences += result->each[i].differences;
        result->whole.misjoins += result->each[i].misjoins;
    }
    for (size_t i = 0; i < letters->size; i++) {
        const bool known = kmer_base_codes[(uint8_t)letters->bytes[i]] != 0;
        result->known_bases += known;
        result->covered_bases += known && self->covered[i];
    }
    result->dm = count == self->reference->count && self->exact_contigs == count &&
                 result->covered_bases == result->known_bases;
    return BIOOPT_OK;
}

bioopt_status contigs_compare(const bioopt_contigs *contigs, const bioopt_contigs *reference,
                              contig_comparison *comparison)
{
    if (reference->sequences.count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "the reference has no sequences");
    }
    comparer self = {.reference = &reference->sequences};
    const bioopt_status status = compare_all(&self, contigs, comparison);
    matcher_destroy(self.matcher);
    memory_free(self.matches.items);
    memory_free(self.chains);
    memory_free(self.covered);
    return status;
}

void contig_comparison_clear(contig_comparison *comparison)
{
    memory_free(comparison->each);
    *comparison = (contig_comparison){0};
}

double genome_fraction_of(const contig_comparison *comparison)
{
    return (double)comparison->covered_bases / (double)MAX(comparison->known_bases, 1);
}

double identity_of(agreement found)
{
    return found.same > 0 ? (double)found.same / (double)(found.same + found.differences) : NAN;
}

bioopt_status bioopt_contigs_compare(const bioopt_contigs *contigs, const bioopt_contigs *reference,
                                     double *genome_fraction, double *identity, size_t *misjoins,
                                     int32_t *dm)
{
    REQUIRE(contigs && reference);
    contig_comparison found = {0};
    const bioopt_status status = contigs_compare(contigs, reference, &found);
    if (status == BIOOPT_OK) {
        GIVE(genome_fraction, genome_fraction_of(&found));
        GIVE(identity, identity_of(found.whole));
        GIVE(misjoins, found.whole.misjoins);
        GIVE(dm, found.dm);
    }
    contig_comparison_clear(&found);
    return status;
}
