#include "gecko/search/search.h"

#include "core/memory.h"
#include "core/sort.h"
#include "gecko/streams.h"

static bioopt_status make_splits(const search *self, int64_t count, split_set *splits)
{
    const split_rule rule = {self->config->inner_test_fraction, self->config->equal_test_classes,
                             1};
    return splits_init(splits, &self->pool->train->set, rule, (size_t)count);
}

static uint64_t seed_of_generation(const search *self, uint64_t purpose)
{
    return rng_split(rng_split(self->seed, purpose), self->winners.count);
}

bioopt_status search_init(search *self, search_entry entry)
{
    const gecko_config *config = entry.pool->config;
    self->config = config;
    self->pool = entry.pool;
    self->seed = entry.seed;
    self->winners.size = entry.size;
    self->bred = true;
    rng random = {seed_of_generation(self, STREAM_BREEDING)};
    TRY(population_init(&self->herd, entry.pool, entry.size, &random));
    TRY(make_splits(self, config->inner_splits, &self->splits));
    if (config->stop_slope > 0) {
        TRY(settling_init(&self->drift, entry.pool->count));
    }
    return ALLOC(self->scores, self->herd.count);
}

void search_clear(search *self)
{
    settling_clear(&self->drift);
    signatures_clear(&self->winners);
    memory_free(self->scores);
    splits_clear(&self->splits);
    population_clear(&self->herd);
    *self = (search){0};
}

static score_request request_for(const search *self, const split_set *splits, const uint32_t *sets,
                                 size_t count, set_score *scores)
{
    return (score_request){
        .settings = gecko_score_settings(self->config),
        .seed = seed_of_generation(self, STREAM_SCORING),
        .splits = splits,
        .features = self->winners.size,
        .table = self->pool->values,
        .sets = sets,
        .count = count,
        .scores = scores,
    };
}

/* The penalty is the cost of naming a feature of that rank, as in a minimum description length: a
 * feature that was fished from far down must earn more. */
static float fitness_of(const search *self, const uint32_t *members, set_score score)
{
    const double least_loss = 1e-6;
    const gecko_config *config = self->config;
    double rank_costs = 0;
    for (size_t i = 0; i < self->winners.size; i++) {
        rank_costs += self->pool->rank_costs[members[i]];
    }
    const double merit =
        config->fitness == FITNESS_LOSS ? -log(score.loss + least_loss) : score.accuracy;
    return (float)(merit -
                   config->rank_penalty * rank_costs / (double)self->pool->train->set.samples);
}

score_request search_propose(search *self)
{
    if (!self->bred) {
        rng random = {seed_of_generation(self, STREAM_BREEDING)};
        population_breed(&self->herd, &random);
    }
    self->bred = true;
    rng random = {seed_of_generation(self, STREAM_SPLITS)};
    splits_draw(&self->splits, &random);
    return request_for(self, &self->splits, self->herd.members, self->herd.count, self->scores);
}

static bioopt_status add_individual(const search *self, size_t index, double mean_fitness,
                                    signature_list *list)
{
    const signature_score score = {self->herd.fitness[index], self->scores[index].accuracy,
                                   (float)mean_fitness};
    return signatures_add(list, population_individual(&self->herd, index), score);
}

bioopt_status search_accept(search *self)
{
    population *herd = &self->herd;
    double sum = 0;
    for (size_t i = 0; i < herd->count; i++) {
        herd->fitness[i] = fitness_of(self, population_individual(herd, i), self->scores[i]);
        sum += herd->fitness[i];
    }
    self->bred = false;
    TRY(population_rank(herd));
    TRY(add_individual(self, herd->order[0], sum / (double)herd->count, &self->winners));
    return settling_observe(&self->drift, herd, self->winners.count, self->config->stop_slope);
}

double search_best(const search *self)
{
    return self->winners.count > 0 ? self->winners.scores[self->winners.count - 1].fitness : NAN;
}

bool search_rests(const search *self)
{
    return (self->herd.exhaustive && self->winners.count > 0) || self->drift.settled ||
           search_best(self) >= self->config->limits.target;
}

bioopt_status search_archive(search *self, archive *state)
{
    population *herd = &self->herd;
    archive_flag(state, &self->bred);
    archive_indices(state, herd->members, herd->count * herd->size, self->pool->count);
    archive_indices(state, herd->order, herd->count, herd->count);
    archive_words(state, herd->fitness, herd->count);
    archive_words(state, self->scores, herd->count * WORDS_IN(set_score));
    settling_archive(&self->drift, state);
    return signatures_archive(&self->winners, self->pool->count, state);
}

static bool lacks(const signature_list *list, const uint32_t *members)
{
    const uint64_t hash = signature_hash(members, list->size);
    for (size_t i = 0; i < list->count; i++) {
        if (signature_hash(signatures_at(list, i), list->size) == hash) {
            return false;
        }
    }
    return true;
}

/* The last distinct winners, latest first; then, if those are few, the best of the population. */
static bioopt_status shortlist(const search *self, signature_list *list)
{
    const size_t wanted = (size_t)self->config->finalists;
    for (size_t i = self->winners.count; i-- > 0 && list->count < wanted;) {
        if (lacks(list, signatures_at(&self->winners, i))) {
            TRY(signatures_add(list, signatures_at(&self->winners, i), self->winners.scores[i]));
        }
    }
    const size_t ranked = self->bred ? 0 : self->herd.count;
    for (size_t place = 0; place < ranked && list->count < wanted; place++) {
        const size_t index = self->herd.order[place];
        if (lacks(list, population_individual(&self->herd, index))) {
            TRY(add_individual(self, index, NAN, list));
        }
    }
    return BIOOPT_OK;
}

/* A winner was lucky in its generation's few splits. Many fresh ones take that luck out. */
typedef struct {
    signature_list entrants;
    split_set splits;
    set_score *scores;
    float *fitness;
    uint32_t *order;
} final_round;

static bioopt_status play_final(const search *self, scorer *judge, final_round *round,
                                signature_list *finalists)
{
    TRY(shortlist(self, &round->entrants));
    const size_t count = round->entrants.count;
    TRY(ALLOC(round->scores, count));
    TRY(ALLOC(round->fitness, count));
    TRY(ALLOC(round->order, count));
    TRY(make_splits(self, self->config->final_splits, &round->splits));
    rng random = rng_stream(self->seed, STREAM_FINAL);
    splits_draw(&round->splits, &random);
    const score_request request =
        request_for(self, &round->splits, round->entrants.members, count, round->scores);
    TRY(scorer_run(judge, &request, 1, NULL));
    for (size_t i = 0; i < count; i++) {
        round->fitness[i] = fitness_of(self, signatures_at(&round->entrants, i), round->scores[i]);
    }
    TRY(order_by_falling_score(round->fitness, count, round->order));
    for (size_t place = 0; place < count; place++) {
        const size_t i = round->order[place];
        const signature_score score = {round->fitness[i], round->scores[i].accuracy, NAN};
        TRY(signatures_add(finalists, signatures_at(&round->entrants, i), score));
    }
    return BIOOPT_OK;
}

bioopt_status search_finalists(const search *self, scorer *judge, signature_list *finalists)
{
    finalists->size = self->winners.size;
    if (!judge || self->config->final_splits == 0) {
        return shortlist(self, finalists);
    }
    final_round round = {.entrants.size = finalists->size};
    const bioopt_status status = play_final(self, judge, &round, finalists);
    signatures_clear(&round.entrants);
    splits_clear(&round.splits);
    memory_free(round.scores);
    memory_free(round.fitness);
    memory_free(round.order);
    return status;
}
