/* A sample of the rows gives each training its median spread. One pass then decodes each row once,
 * scores it for every training, and keeps only each class's best. */
#include "gecko/features/ranking.h"

#include "core/memory.h"
#include "core/sort.h"
#include "gecko/features/sifting.h"
#include "gecko/features/top_list.h"
#include "gecko/study/rows.h"

#include <float.h>
#include <pthread.h>

enum {
    SPREADS_PER_STRATUM = 128,
    MOST_TOGETHER = 16, /* trainings in a pass: the tables of more would leave the cache */
    MOST_OFFERS = 256   /* that a worker gathers before it takes the lock */
};

/* The spread of a feature that is of no use. */
static const float useless = -1;

typedef struct {
    top_list *list;
    uint64_t entry;
} offer;

/* One worker's space. */
typedef struct {
    training_scratch row;
    double *sums; /* of a row's classes; all 0 between rows */
    double *means;
    size_t offer_count;
    offer offers[MOST_OFFERS];
} desk;

typedef struct {
    const training *train;
    size_t most; /* rows in its ranking */
    float median;
    top_list *lists; /* for each machine: two classes have the same scores, so they share one */
} contest;

typedef struct {
    const cohort *data;
    const bioopt_run *run;
    size_t machines;
    row_list entrants;
    row_list reserves; /* that fill up a ranking that would be too short */
    size_t least;
    size_t count;
    contest contests[MOST_TOGETHER];
    desk *desks;
    pthread_mutex_t lock; /* of all the lists */
} ranker;

static float within_floats(double value)
{
    return (float)MIN(value, FLT_MAX / 4);
}

/* Adds each value, less `origin`, to its class's sum, and gives the sum of their squares. */
static double sum_classes(const labelling *set, const row_cell *cells, size_t count, double origin,
                          double *sums)
{
    double squares = 0;
    if (set->classes > 2) {
        for (size_t i = 0; i < count; i++) {
            const double value = cells[i].value - origin;
            sums[set->labels[cells[i].column]] += value;
            squares += value * value;
        }
        return squares;
    }
    /* Two sums can stay in a register. */
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    static const pair belongs[2] = {{1, 0}, {0, 1}};
    pair both = {0};
    for (size_t i = 0; i < count; i++) {
        const double value = cells[i].value - origin;
        both += value * belongs[set->labels[cells[i].column]];
        squares += value * value;
    }
    memcpy(sums, &both, sizeof both);
    return squares;
}

/* Fills the class means, less a constant. Returns the pooled deviation, or `useless`. */
static float measure(const training *train, const sparse_row *row, const desk *work)
{
    const labelling *set = &train->set;
    const size_t count = training_cells(train, row, &work->row);
    if (count == 0) {
        return useless;
    }
    /* Summing from a value that the row has loses no precision to a large mean. */
    const double origin = count == set->samples ? work->row.cells[0].value : 0;
    const double squares = sum_classes(set, work->row.cells, count, origin, work->sums);
    double within = squares;
    for (size_t c = 0; c < set->classes; c++) {
        work->means[c] = work->sums[c] / (double)set->sizes[c];
        within -= work->means[c] * work->sums[c];
        work->sums[c] = 0;
    }
    const double variance = MAX(within, 0) / (double)(set->samples - set->classes);
    return squares > 0 ? within_floats(sqrt(variance)) : useless;
}

typedef struct {
    const ranker *owner;
    const training *train;
    size_t counts[STRATA];
    double spreads[STRATA * SPREADS_PER_STRATUM];
} spread_sample;

static bioopt_status sample_spread(void *context, size_t stratum, size_t number,
                                   const sparse_row *row, size_t worker, bool *enough)
{
    (void)number;
    spread_sample *sample = context;
    const float spread = measure(sample->train, row, &sample->owner->desks[worker]);
    if (spread >= 0) {
        sample->spreads[stratum * SPREADS_PER_STRATUM + sample->counts[stratum]++] = spread;
        *enough = sample->counts[stratum] == SPREADS_PER_STRATUM;
    }
    return BIOOPT_OK;
}

static float median_of(spread_sample *sample)
{
    size_t count = 0;
    for (size_t stratum = 0; stratum < STRATA; stratum++) {
        memmove(sample->spreads + count, sample->spreads + stratum * SPREADS_PER_STRATUM,
                sample->counts[stratum] * sizeof *sample->spreads);
        count += sample->counts[stratum];
    }
    sort_reals(sample->spreads, count);
    return count > 0 ? MAX((float)sample->spreads[(count - 1) / 2], FLT_MIN) : FLT_MIN;
}

static bioopt_status find_median(const ranker *self, contest *entry)
{
    spread_sample *sample = NULL;
    TRY(ALLOC(sample, 1));
    sample->owner = self;
    sample->train = entry->train;
    const bioopt_status status = rows_sample(self->data, self->run, sample_spread, sample);
    entry->median = median_of(sample);
    memory_free(sample);
    return status;
}

static void hand_in(ranker *self, desk *work)
{
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < work->offer_count; i++) {
        top_list_add(work->offers[i].list, work->offers[i].entry);
    }
    pthread_mutex_unlock(&self->lock);
    work->offer_count = 0;
}

static void offer_scores(ranker *self, const contest *entry, desk *work, size_t row, float spread)
{
    const size_t classes = entry->train->set.classes;
    const double *means = work->means;
    double centre = 0;
    for (size_t c = 0; c < classes; c++) {
        centre += means[c];
    }
    centre /= (double)classes;
    for (size_t m = 0; m < self->machines; m++) {
        const float score = within_floats(fabs(means[m] - centre)) / (spread + entry->median);
        if (top_list_wants(&entry->lists[m], top_entry(score, row))) {
            work->offers[work->offer_count++] = (offer){&entry->lists[m], top_entry(score, row)};
            if (work->offer_count == MOST_OFFERS) {
                hand_in(self, work);
            }
        }
    }
}

static bioopt_status score_row(void *context, size_t index, const sparse_row *row, size_t worker)
{
    ranker *self = context;
    desk *work = &self->desks[worker];
    const size_t count = cohort_admits(self->data, row) ? self->count : 0;
    for (size_t i = 0; i < count; i++) {
        const float spread = measure(self->contests[i].train, row, work);
        if (spread >= 0) {
            offer_scores(self, &self->contests[i], work,
                         self->entrants.rows ? self->entrants.rows[index] : index, spread);
        }
    }
    return BIOOPT_OK;
}

/* A ranking as it grows, with a hash set of its rows. */
typedef struct {
    ranking *result;
    uint32_t *slots; /* a row plus 1 */
    unsigned slot_bits;
} roll;

static void enrol(const roll *self, uint32_t row)
{
    size_t slot = kmer_hash(row, self->slot_bits);
    while (self->slots[slot] != 0 && self->slots[slot] != row + 1) {
        slot = (slot + 1) & (((size_t)1 << self->slot_bits) - 1);
    }
    if (self->slots[slot] == 0) {
        self->slots[slot] = row + 1;
        self->result->rows[self->result->count++] = row;
    }
}

static bioopt_status take_turns(const ranker *self, top_list *lists, ranking *result)
{
    for (size_t m = 0; m < self->machines; m++) {
        top_list_finish(&lists[m]);
    }
    const size_t most = MAX(lists[0].count, self->least);
    roll taken = {result, NULL, kmer_bit_length(most) + 1};
    TRY(ALLOC(result->rows, most));
    TRY(ALLOC(taken.slots, (size_t)1 << taken.slot_bits));
    for (size_t rank = 0; rank < lists[0].count; rank++) {
        for (size_t m = 0; m < self->machines && result->count < most; m++) {
            enrol(&taken, (uint32_t)lists[m].entries[rank]);
        }
    }
    for (size_t i = 0; result->count < self->least; i++) {
        enrol(&taken, self->reserves.rows[i]);
    }
    memory_free(taken.slots);
    return BIOOPT_OK;
}

static bioopt_status make_desks(ranker *self)
{
    const size_t classes = self->contests[0].train->set.classes;
    TRY(ALLOC(self->desks, self->data->threads));
    for (size_t worker = 0; worker < self->data->threads; worker++) {
        TRY(ALLOC_ALIGNED(self->desks[worker].row.cells, self->data->samples));
        TRY(ALLOC_ALIGNED(self->desks[worker].sums, classes));
        TRY(ALLOC_ALIGNED(self->desks[worker].means, classes));
    }
    return BIOOPT_OK;
}

static bioopt_status hold_contests(ranker *self, ranking *rankings)
{
    TRY(make_desks(self));
    for (size_t i = 0; i < self->count; i++) {
        contest *entry = &self->contests[i];
        TRY(find_median(self, entry));
        TRY(ALLOC(entry->lists, self->machines));
        for (size_t m = 0; m < self->machines; m++) {
            TRY(top_list_init(&entry->lists[m], entry->most));
        }
    }
    TRY(rows_visit(self->data, self->entrants, self->run, score_row, self));
    for (size_t worker = 0; worker < self->data->threads; worker++) {
        hand_in(self, &self->desks[worker]);
    }
    for (size_t i = 0; i < self->count && !pass_cancelled(self->run); i++) {
        TRY(take_turns(self, self->contests[i].lists, &rankings[i]));
        rankings[i].median_spread = self->contests[i].median;
    }
    return BIOOPT_OK;
}

static void ranker_clear(ranker *self)
{
    for (size_t i = 0; i < self->count; i++) {
        for (size_t m = 0; self->contests[i].lists && m < self->machines; m++) {
            top_list_clear(&self->contests[i].lists[m]);
        }
        memory_free(self->contests[i].lists);
    }
    for (size_t worker = 0; self->desks && worker < self->data->threads; worker++) {
        memory_free(self->desks[worker].row.cells);
        memory_free(self->desks[worker].sums);
        memory_free(self->desks[worker].means);
    }
    memory_free(self->desks);
    pthread_mutex_destroy(&self->lock);
}

/* Ranks all rows, unless the caller changes that. */
static ranker ranker_for(const training *train, size_t least, const bioopt_run *run)
{
    const cohort *data = train->data;
    return (ranker){data,
                    run,
                    svm_machines(train->set.classes),
                    {.count = data->rows},
                    {.count = data->first_row_count, .rows = data->first_rows},
                    .least = least};
}

static bioopt_status run_ranker(ranker *self, ranking *rankings)
{
    pthread_mutex_init(&self->lock, NULL);
    const bioopt_status status = hold_contests(self, rankings);
    ranker_clear(self);
    return status;
}

/* Enters the first of these trainings, and as many more as there is room for. */
static bioopt_status enter_contests(ranker *self, const training *const *trainings, size_t count,
                                    const gecko_config *config, pool_demand demand)
{
    TRY(budget_check(trainings, count, config, demand, self->entrants.count));
    size_t bytes = 0;
    for (; self->count < MIN(count, MOST_TOGETHER); self->count++) {
        const training *train = trainings[self->count];
        const pool_size size = budget_pool_size(train, config, demand.least, self->entrants.count);
        bytes += 2 * size.ranked * self->machines * sizeof(uint64_t);
        if (self->count > 0 && bytes > budget_spare(train, config, demand, size)) {
            break;
        }
        self->contests[self->count] = (contest){.train = train, .most = MAX(size.ranked, 1)};
    }
    return BIOOPT_OK;
}

/* Where the paper's filters leave too few, the best of all rows are the reserves. */
static bioopt_status rank_survivors(const training *train, const gecko_config *config,
                                    pool_demand demand, const bioopt_run *run, ranking lists[2],
                                    ranking *result)
{
    ranking *survivors = &lists[0];
    ranking *best = &lists[1];
    TRY(sift_survivors(train, config, demand, run, survivors));
    ranker self = ranker_for(train, demand.least, run);
    if (survivors->count < demand.least) {
        ranker all = self;
        all.contests[all.count++] = (contest){.train = train, .most = demand.least};
        TRY(run_ranker(&all, best));
        self.reserves = (row_list){.count = best->count, .rows = best->rows};
    }
    self.entrants = (row_list){.count = survivors->count, .rows = survivors->rows};
    TRY(enter_contests(&self, &train, 1, config, demand));
    return run_ranker(&self, result);
}

/* Ranks for some of the first trainings, and adds their number to `done`. */
static bioopt_status rank_some(const training *const *trainings, size_t count,
                               const gecko_config *config, pool_demand demand,
                               const bioopt_run *run, ranking *rankings, size_t *done)
{
    if (sifting_applies(trainings[0]->data, config)) {
        ranking lists[2] = {0};
        const bioopt_status status =
            rank_survivors(trainings[0], config, demand, run, lists, rankings);
        ranking_clear(&lists[0]);
        ranking_clear(&lists[1]);
        ++*done;
        return status;
    }
    ranker self = ranker_for(trainings[0], demand.least, run);
    TRY(enter_contests(&self, trainings, count, config, demand));
    *done += self.count;
    return run_ranker(&self, rankings);
}

bioopt_status rank_features(const training *const *trainings, size_t count,
                            const gecko_config *config, pool_demand demand, const bioopt_run *run,
                            ranking *rankings)
{
    for (size_t done = 0; done < count && !pass_cancelled(run);) {
        TRY(cohort_check_size(trainings[done]->data, demand.least));
        TRY(rank_some(trainings + done, count - done, config, demand, run, rankings + done, &done));
    }
    return BIOOPT_OK;
}

void ranking_clear(ranking *self)
{
    memory_free(self->rows);
    *self = (ranking){0};
}
