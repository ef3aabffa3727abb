/* Scoring a batch with a random forest. Each tree votes on the test samples as soon as it is grown,
 * and is not kept. The loss is the Brier score of the shares of the votes. */
#include "ml/batch.h"

#include <string.h>

typedef struct {
    const set_batch *batch;
    tree_grower grower;
    tree_poll poll;
    double *shares; /* of one sample's votes */
} forest_work;

static void lay_out(arena *space, void *user)
{
    forest_work *work = user;
    tree_grower_lay_out(space, &work->grower);
    ARENA_TAKE(space, work->poll.votes, work->grower.set->samples * work->grower.set->classes);
    ARENA_TAKE(space, work->shares, work->poll.classes);
    work->poll.rows = work->grower.rows;
}

static void copy_lane(const forest_work *work, size_t lane)
{
    const size_t features = work->grower.features;
    for (size_t i = 0; i < work->grower.set->samples; i++) {
        for (size_t j = 0; j < features; j++) {
            work->grower.rows[i * features + j] =
                work->batch->x[(i * (features + 1) + j) * work->batch->lanes + lane];
        }
    }
}

static void hold_vote(forest_work *work, size_t split, rng *random)
{
    const split_set *splits = &work->batch->splits;
    const size_t train_size = splits->train_sizes[split];
    tree_grower_train_on(&work->grower, splits_order(splits, split), train_size);
    work->poll.samples = splits_order(splits, split) + train_size;
    work->poll.count = splits->set->samples - train_size;
    memset(work->poll.votes, 0, work->poll.count * work->poll.classes * sizeof *work->poll.votes);
    for (int64_t tree = 0; tree < work->grower.settings.trees; tree++) {
        tree_grow(&work->grower, random);
        tree_vote(work->grower.nodes, &work->poll);
    }
}

static void count_votes(const forest_work *work, size_t split, size_t lane, score_tally *tally)
{
    for (size_t i = 0; i < work->poll.count; i++) {
        const uint32_t label = work->grower.set->labels[work->poll.samples[i]];
        for (size_t c = 0; c < work->poll.classes; c++) {
            work->shares[c] =
                work->poll.votes[i * work->poll.classes + c] / (double)work->grower.settings.trees;
        }
        tally_probabilities(work->batch, split, lane, label, work->shares, tally);
    }
}

bioopt_status forest_score_batch(const set_batch *batch, score_tally *tally)
{
    const score_request *request = batch->request;
    forest_work work = {
        .batch = batch,
        .grower = {.settings = request->settings.forest,
                   .isa = batch->tools->isa,
                   .set = batch->splits.set,
                   .features = request->features},
        .poll = {.features = request->features, .classes = batch->splits.set->classes},
    };
    TRY(arena_arrange(batch->space, lay_out, &work));
    for (size_t lane = 0; lane < batch->used; lane++) {
        rng random = {batch->seeds[lane]};
        copy_lane(&work, lane);
        for (size_t split = 0; split < batch->splits.count; split++) {
            hold_vote(&work, split, &random);
            count_votes(&work, split, lane, tally);
        }
    }
    return BIOOPT_OK;
}
