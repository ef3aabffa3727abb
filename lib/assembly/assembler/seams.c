/* A seam that is shorter than a fragment shows in that nothing spans it. Of the fragments of length
 * F that cross an edge of a stretch of length r, the share 2r / (F + r) should stop within it. At a
 * seam all do, and they are too many for chance. That needs no guess at the depth, and a mere dip
 * in it has too few fragments to pass.
 *
 * A longer seam shows only if the library kept the molecules' own ends. Then fragments stack up at
 * its edges, and its depth is the sum of those on its two sides.
 *
 * Tiled amplicons share their ends too, but should be joined. So nothing is cut in a sample that
 * has two seams in one draft, or many of its fragments in stacks. */
#include "assembly/assembler/seams.h"

#include "assembly/assembler/pileup.h"

#include <math.h>

enum {
    MOST_STRAYS = 2, /* fragments that span a seam nonetheless, such as chimeras */
    /* Evidence is minus the natural logarithm of a chance. */
    EVIDENCE = 6,        /* for a whole draft */
    SECOND_EVIDENCE = 2, /* where there is one seam, another is no surprise */
    ONE_SIDED_EVIDENCE = 3,
    LEAST_STACK = 5,
    STACK_RATIO = 10, /* to the mean of a draft's sites */
    RAGGED_END = 2 * WORD,
    LONG_OVERLAP = 200 /* long amplicons mostly share more bases than this */
};

/* The shared bases are `start` to before `end`. In a circle, these may be on a later lap. */
typedef struct {
    size_t start;
    size_t end;
    double evidence; /* 0 if there is no seam */
} seam;

/* The places of one draft at which to look. */
typedef struct {
    const draft_pileup *pile;
    size_t first;
    size_t limit;
    size_t fragment; /* the mean length */
} survey;

/* A line's own ends are left out. A circle is searched from a place far enough round that all the
 * fragments over it start on the way there. */
static survey plan_survey(const pileup *piles, size_t draft)
{
    const draft_pileup *pile = &piles->drafts[draft];
    const size_t fragment = pile->bases / MAX(pile->fragments, 1);
    const size_t first = pile->circular ? piles->longest : fragment;
    const size_t limit = pile->circular ? first + pile->length : pile->length - fragment;
    return (survey){pile, first, fragment > 0 ? limit : 0, fragment};
}

static bool is_stack(const draft_pileup *pile, uint32_t count)
{
    return count >= LEAST_STACK + STACK_RATIO * pile->fragments / pile->length;
}

static bool starts_stack(const draft_pileup *pile, size_t place)
{
    return is_stack(pile, site_at(pile, place)->starts);
}

/* A stack adds to the evidence, and each stray calls for as much again. */
static double weigh(const survey *self, size_t start, size_t end, unsigned strays)
{
    if (end < start + WORD - 1 || end >= start + self->fragment ||
        (end > self->limit && !self->pile->circular)) {
        return 0;
    }
    const double weight = (starts_stack(self->pile, start) ? 1.5 : 1) / (1 + strays);
    const double length = (double)(end - start);
    const double each = weight * log(((double)self->fragment + length) / (2 * length));
    const double left = each * (site_at(self->pile, start - 1)->distinct - (double)strays);
    const double right = each * (site_at(self->pile, end)->distinct - (double)strays);
    return MIN(left, right) >= ONE_SIDED_EVIDENCE ? left + right - log((double)self->pile->length)
                                                  : 0;
}

/* Fragments that end in a repeat are measured short, so those that span a stretch may be missed. */
static bool is_near_repeat(const survey *self, size_t edge)
{
    for (size_t place = edge - MIN(edge, self->fragment); place < edge + self->fragment; place++) {
        if (site_at(self->pile, place)->repeated) {
            return true;
        }
    }
    return false;
}

static bool is_in_plain_view(const survey *self, seam found)
{
    return !is_near_repeat(self, found.start) && !is_near_repeat(self, found.end);
}

static bool overlap(const draft_pileup *pile, seam one, seam other)
{
    const seam first = one.start < other.start ? one : other;
    const seam second = one.start < other.start ? other : one;
    return second.start < first.end || first.start + pile->length < second.end;
}

/* Keeps the greatest few ends, in falling order. */
static void rank_end(size_t furthest[MOST_STRAYS + 1], size_t end)
{
    for (size_t i = 0; i <= MOST_STRAYS; i++) {
        const size_t lower = MIN(furthest[i], end);
        furthest[i] = MAX(furthest[i], end);
        end = lower;
    }
}

/* The surest one apart from any that is known. */
static seam find_short_seam(const survey *self, const seam *known)
{
    size_t furthest[MOST_STRAYS + 1] = {0};
    seam best = {0};
    for (size_t start = 0; start < self->limit; start++) {
        const size_t length = site_at(self->pile, start)->longest;
        for (unsigned strays = 0; length > 0 && start >= self->first && strays <= MOST_STRAYS;
             strays++) {
            const seam here = {start, furthest[strays],
                               weigh(self, start, furthest[strays], strays)};
            if (here.evidence > best.evidence && !(known && overlap(self->pile, *known, here)) &&
                is_in_plain_view(self, here)) {
                best = here;
            }
        }
        rank_end(furthest, length > 0 ? start + length : 0);
    }
    return best;
}

static uint32_t stack_at(const survey *self, size_t place, bool of_ends)
{
    const site *here = site_at(self->pile, place);
    return of_ends ? here->ends : here->starts;
}

/* The place of a stack that is three times any other, or 0. */
static size_t find_lone_stack(const survey *self, bool of_ends)
{
    size_t top = self->first;
    for (size_t place = self->first; place < self->limit; place++) {
        top = stack_at(self, place, of_ends) > stack_at(self, top, of_ends) ? place : top;
    }
    const uint32_t height = stack_at(self, top, of_ends);
    for (size_t place = self->first; place < self->limit; place++) {
        const size_t distance = MAX(place, top) - MIN(place, top);
        if (MIN(distance, self->pile->length - distance) > RAGGED_END &&
            3 * stack_at(self, place, of_ends) > height) {
            return 0;
        }
    }
    return top < self->limit && is_stack(self->pile, height) ? top : 0;
}

static double mean_depth(const draft_pileup *pile, size_t start, size_t end)
{
    uint64_t sum = 0;
    for (size_t place = start; place < end; place++) {
        sum += site_at(pile, place)->depth;
    }
    return (double)sum / (double)(end - start);
}

/* Each stack must be high enough to be an end of the molecules that go on beyond the other. */
static seam find_long_seam(const survey *self)
{
    const draft_pileup *pile = self->pile;
    const size_t start = find_lone_stack(self, false);
    const size_t last = find_lone_stack(self, true);
    const size_t end = last + 1 + (pile->circular && last < start ? pile->length : 0);
    if (!start || !last || 2 * end < 2 * start + self->fragment ||
        end + self->fragment > start + pile->length) {
        return (seam){0};
    }
    const double after =
        mean_depth(pile, end, pile->circular ? start + pile->length : pile->length);
    const double before = pile->circular ? after : mean_depth(pile, 0, start);
    const double within = mean_depth(pile, start, end);
    const bool adds_up = fabs(within / (before + after) - 1) < 0.3;
    const bool high =
        4.0 * site_at(pile, start)->starts > after && 4.0 * site_at(pile, last)->ends > before;
    const seam found = {start, end, EVIDENCE};
    return adds_up && high && is_in_plain_view(self, found) ? found : (seam){0};
}

static bool is_mostly_stacks(const pileup *piles, size_t drafts)
{
    uint64_t stacked = 0;
    uint64_t all = 0;
    for (const draft_pileup *pile = piles->drafts; pile < piles->drafts + drafts; pile++) {
        for (const site *here = pile->sites; here < pile->sites + pile->length; here++) {
            stacked += is_stack(pile, here->starts) ? here->starts : 0;
            all += here->starts;
        }
    }
    return 3 * stacked > all;
}

/* Circles are often copied in a few long amplicons, of whose overlaps only the shortest shows. */
static bool may_be_amplified_circle(const draft_pileup *pile, seam found)
{
    const size_t unseen = 2 * pile->length / pile->fragments; /* beyond the last fragments */
    return pile->circular && found.end - found.start + unseen > LONG_OVERLAP &&
           !starts_stack(pile, found.start);
}

/* Gives each draft's seam. False if the sample is of tiled amplicons. */
static bool find_seams(const pileup *piles, size_t drafts, seam *seams)
{
    bool tiled = is_mostly_stacks(piles, drafts);
    for (size_t i = 0; i < drafts && !tiled; i++) {
        const survey plan = plan_survey(piles, i);
        const seam found = find_short_seam(&plan, NULL);
        if (found.evidence < EVIDENCE) {
            seams[i] = find_long_seam(&plan);
        } else if (find_short_seam(&plan, &found).evidence >= SECOND_EVIDENCE) {
            tiled = true;
        } else if (!may_be_amplified_circle(plan.pile, found)) {
            seams[i] = found;
        }
    }
    return !tiled;
}

bioopt_status drafts_cut_seams(draft_list *drafts, const unitig_graph *graph, const sightings *seen,
                               read_pass reads)
{
    const size_t count = drafts->count;
    pileup piles = {0};
    seam *seams = NULL;
    TRY(ALLOC(seams, count));
    bioopt_status status = pileup_collect(&piles, drafts, seen, reads);
    const bool cuts = status == BIOOPT_OK && find_seams(&piles, count, seams);
    pileup_clear(&piles);
    for (size_t i = 0; cuts && i < count && status == BIOOPT_OK; i++) {
        status = seams[i].evidence > 0 ? drafts_cut(drafts, graph, i, seams[i].start, seams[i].end)
                                       : BIOOPT_OK;
    }
    memory_free(seams);
    return status;
}
