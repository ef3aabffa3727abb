#include "gecko/features/grounds.h"

#include "core/memory.h"
#include "gecko/streams.h"

/* A ranking that took less is sooner made again than written. */
static const double seconds_worth_keeping = 0.5;

bioopt_status grounds_make_room(ground_set *grounds, size_t most, pool_demand demand)
{
    grounds->demand = demand;
    return ALLOC(grounds->items, most);
}

bioopt_status grounds_add(ground_set *grounds, const workbench *bench, const roster *study,
                          holdout left_out, uint64_t seed)
{
    labelling set = {0};
    uint32_t *samples = NULL;
    TRY(ALLOC(samples, study->set.samples));
    ground *added = &grounds->items[grounds->count++];
    added->seed = seed;
    bioopt_status status = holdout_training_set(study, left_out, samples, &set);
    if (status == BIOOPT_OK) {
        status = training_init(&added->train, &bench->data, &set, samples, &bench->config,
                               rng_split(seed, STREAM_THINNING));
    }
    labelling_clear(&set);
    memory_free(samples);
    return status;
}

static bioopt_status archive_ranking(void *content, archive *state)
{
    ground *self = content;
    archive_length(state, &self->ranked.count, 1);
    if (state->reading) {
        TRY(ALLOC(self->ranked.rows, self->ranked.count));
    }
    archive_indices(state, self->ranked.rows, self->ranked.count, self->train.data->rows);
    archive_words(state, &self->ranked.median_spread, 1);
    return BIOOPT_OK;
}

static work_piece ranking_piece(ground *self)
{
    return (work_piece){"ranking", self->seed, archive_ranking, self};
}

/* The grounds that still lack a ranking. */
typedef struct {
    size_t count;
    const training **trainings;
    ranking *rankings;
} ranking_order;

static bioopt_status find_unranked(const ground_set *grounds, const workbench *bench,
                                   ranking_order *order)
{
    TRY(memory_status(order->trainings = memory_array(grounds->count, sizeof(const training *))));
    TRY(ALLOC(order->rankings, grounds->count));
    for (ground *item = grounds->items; item < grounds->items + grounds->count; item++) {
        bool found = item->ranked.count > 0;
        if (!found) {
            TRY(workbench_fetch(bench, ranking_piece(item), &found));
        }
        if (!found) {
            order->trainings[order->count++] = &item->train;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status rank_unranked(const ground_set *grounds, const workbench *bench,
                                   const bioopt_run *run, const ranking_order *order)
{
    const double start = run_clock();
    TRY(rank_features(order->trainings, order->count, &bench->config, grounds->demand, run,
                      order->rankings));
    const bool worth_keeping = run_clock() - start >= seconds_worth_keeping;
    for (size_t i = 0, next = 0; next < order->count; i++) {
        ground *item = &grounds->items[i];
        if (&item->train == order->trainings[next]) {
            item->ranked = order->rankings[next];
            order->rankings[next++] = (ranking){0};
            if (worth_keeping && item->ranked.count > 0) {
                TRY(workbench_try_to_store(bench, ranking_piece(item), run));
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status rank_all(const ground_set *grounds, const workbench *bench,
                              const bioopt_run *run)
{
    ranking_order order = {0};
    bioopt_status status = find_unranked(grounds, bench, &order);
    if (status == BIOOPT_OK && order.count > 0) {
        status = rank_unranked(grounds, bench, run, &order);
    }
    for (size_t i = 0; i < order.count; i++) {
        ranking_clear(&order.rankings[i]);
    }
    memory_free(order.trainings);
    memory_free(order.rankings);
    return status;
}

bioopt_status grounds_check_memory(const ground_set *grounds, const workbench *bench)
{
    if (bench->config.redundancy == REDUNDANCY_PAPER) {
        return BIOOPT_OK; /* that depends on how many k-mers survive */
    }
    const training **trainings = memory_array(grounds->count, sizeof(const training *));
    TRY(memory_status(trainings));
    for (size_t i = 0; i < grounds->count; i++) {
        trainings[i] = &grounds->items[i].train;
    }
    const bioopt_status status =
        budget_check(trainings, grounds->count, &bench->config, grounds->demand, bench->data.rows);
    memory_free(trainings);
    return status;
}

static bool all_ranked(const ground_set *grounds)
{
    bool all = true;
    for (size_t i = grounds->ready; i < grounds->count; i++) {
        all &= grounds->items[i].ranked.count > 0;
    }
    return all;
}

bioopt_status grounds_prepare(ground_set *grounds, const workbench *bench, const bioopt_run *run)
{
    if (!all_ranked(grounds)) {
        return rank_all(grounds, bench, run);
    }
    ground *next = &grounds->items[grounds->ready];
    TRY(candidates_init(&next->pool, &next->train, &next->ranked, &bench->config, grounds->demand,
                        run));
    if (run_cancelled(run)) {
        candidates_clear(&next->pool);
    } else {
        ranking_clear(&next->ranked);
        grounds->ready++;
    }
    return BIOOPT_OK;
}

void grounds_discard(ground_set *grounds, const workbench *bench)
{
    for (size_t i = 0; i < grounds->count; i++) {
        workbench_discard(bench, ranking_piece(&grounds->items[i]));
    }
    grounds_clear(grounds);
}

void grounds_clear(ground_set *grounds)
{
    for (size_t i = 0; i < grounds->count; i++) {
        candidates_clear(&grounds->items[i].pool);
        ranking_clear(&grounds->items[i].ranked);
        training_clear(&grounds->items[i].train);
    }
    memory_free(grounds->items);
    *grounds = (ground_set){0};
}
