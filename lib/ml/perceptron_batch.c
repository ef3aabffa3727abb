/* Scoring a batch with a small neural network. The loss is the Brier score, which unlike the
 * cross-entropy that it is trained on cannot be swamped by one confident mistake. */
#include "ml/batch.h"

static void judge_split(const set_batch *batch, size_t split, size_t lane, score_tally *tally)
{
    const labelling *set = batch->splits.set;
    const uint32_t *order = splits_order(&batch->splits, split);
    const double *probabilities = batch->trainer->probabilities;
    for (size_t i = batch->splits.train_sizes[split]; i < set->samples; i++) {
        tally_probabilities(batch, split, lane, set->labels[order[i]], probabilities, tally);
        probabilities += set->classes;
    }
}

bioopt_status perceptron_score_batch(const set_batch *batch, score_tally *tally)
{
    const size_t features = batch->request->features;
    for (size_t lane = 0; lane < batch->used; lane++) {
        for (size_t split = 0; split < batch->splits.count; split++) {
            const perceptron_data data = {
                .settings = batch->request->settings.network,
                .seed = rng_split(batch->seeds[lane], split),
                .set = batch->splits.set,
                .values = batch->x + lane,
                .features = features,
                .sample_stride = (features + 1) * batch->lanes,
                .feature_stride = batch->lanes,
                .order = splits_order(&batch->splits, split),
                .train_size = batch->splits.train_sizes[split],
            };
            TRY(perceptron_train(batch->trainer, &data));
            judge_split(batch, split, lane, tally);
        }
    }
    return BIOOPT_OK;
}
