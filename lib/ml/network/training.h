/* What a trainer needs beside the network: losses, the optimiser, and a watch for divergence.
 *
 * A step is network_forward(), a loss, network_backward() and adam_step(). None of them allocates.
 */
#pragma once

#include "ml/network/network.h"

/* Softmax cross-entropy of one choice among `count`. `targets` weigh each as the right answer: they
 * sum to 1, or to this choice's weight in the loss. Where `allowed` is 0, the logit takes no part
 * and its gradient is 0; NULL allows all. Gives the loss, and its gradient unless that is NULL. */
double loss_cross_entropy(const float *logits, const float *targets, const uint8_t *allowed,
                          size_t count, float *gradient);

/* Half the square of an error of up to 1, and linear beyond. `slope` is its derivative. */
static inline float loss_huber(float error, float *slope)
{
    *slope = error > 1 ? 1 : error < -1 ? -1 : error;
    return *slope * (error - *slope / 2);
}

typedef struct {
    double rate;          /* may be changed between steps */
    double weight_decay;  /* decoupled from the gradient, as in AdamW */
    double gradient_norm; /* a longer gradient is scaled down to this; 0 for no limit */
} adam_settings;

/* Adam (Kingma and Ba 2015) with PyTorch's constants. A zeroed one can be cleared. */
typedef struct {
    adam_settings settings;
    float *gradient; /* zero after each step, ready for network_backward() */
    float *mean;
    float *square;
    uint64_t steps;
} adam;

CHECKED bioopt_status adam_init(adam *optimiser, const network *net, adam_settings settings);
void adam_clear(adam *optimiser);

/* Forgets all steps, to train new weights. */
void adam_restart(adam *optimiser, const network *net);

/* Adds the gradient of one shard of a batch to the optimiser's, and zeroes it. */
void adam_gather(adam *optimiser, const network *net, float *gradient);

/* Moves the weights, and batch normalisation's running statistics. If the gradient is not finite,
 * it moves nothing and gives false. */
bool adam_step(adam *optimiser, network *net);

/* Keeps the last weights that were seen to give a sound loss. A zeroed one can be cleared. */
typedef struct {
    float *good;
    float *on_trial; /* become the good ones once the losses after them have been sound */
    double scale;    /* of a sound loss */
    uint64_t steps;
} divergence_guard;

CHECKED bioopt_status guard_init(divergence_guard *guard, const network *net);
void guard_clear(divergence_guard *guard);

/* adam_step(), for the batch whose mean loss was `loss`. If the loss has exploded, or it or the
 * gradient is not finite, this puts the last good weights back and fails, with a message. */
CHECKED bioopt_status guarded_step(divergence_guard *guard, adam *optimiser, network *net,
                                   double loss);
