/* A batch plays many episodes of one environment side by side, through arrays that the caller owns.
 * Every array has one item, or one row, for each of the batch's slots. */
#ifndef BIOOPT_BATCH_H
#define BIOOPT_BATCH_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_batch bioopt_batch;

BIOOPT_CHECKED bioopt_status bioopt_batch_options_create(bioopt_options **options);

/* Makes a batch with every slot reset. */
BIOOPT_CHECKED bioopt_status bioopt_batch_create(const bioopt_env *env, size_t slots,
                                                 const bioopt_options *options,
                                                 bioopt_batch **batch);
BIOOPT_API void bioopt_batch_destroy(bioopt_batch *batch);

/* Restarts the random streams from which the slots take their seeds and their random actions. */
BIOOPT_CHECKED bioopt_status bioopt_batch_seed(bioopt_batch *batch, uint64_t seed);

/* Resets the slots that are not 0 in `which`, or all if that is NULL. */
BIOOPT_CHECKED bioopt_status bioopt_batch_reset(bioopt_batch *batch, const uint8_t *which);

/* Takes one action in each slot, and gives its reward and BIOOPT_STEP bits. No array may be NULL.
 *
 * A slot whose episode is over keeps its last state until its next step. That step ignores its
 * action and resets the slot, or without the option `autoreset` does nothing.
 *
 * An illegal action changes nothing in its slot. The other slots still step, the arrays are filled,
 * and the status is BIOOPT_ERROR_ACTION; unless the option `illegal` says to end the episode. */
BIOOPT_CHECKED bioopt_status bioopt_batch_step(bioopt_batch *batch, const int32_t *actions,
                                               double *rewards, uint8_t *flags);

/* Gives a uniformly random legal action for each slot, or 0 where the episode is over. */
BIOOPT_CHECKED bioopt_status bioopt_batch_sample(bioopt_batch *batch, int32_t *actions);

/* Fills whichever are not NULL: observations, masks of legal actions, and true objectives. */
BIOOPT_CHECKED bioopt_status bioopt_batch_observe(bioopt_batch *batch, float *observations,
                                                  uint8_t *masks, double *objectives);

/* A copy of one slot's episode, to draw or to take further. */
BIOOPT_CHECKED bioopt_status bioopt_batch_episode(const bioopt_batch *batch, size_t slot,
                                                  bioopt_episode **episode);

#ifdef __cplusplus
}
#endif
#endif
