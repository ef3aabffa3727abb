/* An environment of your own, made of callbacks. Only `reset` and `step` are required. Its options
 * declare its sizes and traits, and a learner that needs a trait which it lacks refuses it.
 *
 * Each callback gets a state of `state_size` bytes, aligned for any type, and your pointer. It runs
 * on the thread that called the library. It returns 0, or anything else to make that call fail with
 * BIOOPT_ERROR_CALLBACK. */
#ifndef BIOOPT_BUILDER_H
#define BIOOPT_BUILDER_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_builder bioopt_builder;

/* The state's bytes are zero on entry. */
typedef int32_t (*bioopt_reset_fn)(void *state, uint64_t seed, void *user);

/* Only ever given a legal action. `reward` and `done` are 0 on entry. */
typedef int32_t (*bioopt_step_fn)(void *state, int32_t action, double *reward, int32_t *done,
                                  void *user);

/* Sets to 0 the actions that are not legal; all are 1 on entry. Having none ends the episode. */
typedef int32_t (*bioopt_legal_fn)(const void *state, uint8_t *mask, void *user);

/* On entry `objective` is the sum of the rewards, negated under the option `minimise`, and
 * `complete` says whether a step has set `done`. Without this callback, they stay so. */
typedef int32_t (*bioopt_objective_fn)(const void *state, double *objective, int32_t *complete,
                                       void *user);

/* Gives a legal action a code, below the option `codes`, that it shares with like actions in other
 * states, and a hint of its worth. On entry the code stands for the step's number and the action.
 */
typedef int32_t (*bioopt_describe_fn)(const void *state, int32_t action, uint32_t *code,
                                      double *hint, void *user);

/* Two states may have the same key only if they have the same future. */
typedef int32_t (*bioopt_key_fn)(const void *state, uint64_t *key, void *user);

typedef int32_t (*bioopt_observe_fn)(const void *state, float *observation, void *user);

/* Writes a C string of at most `size` bytes, with its end. `size` is 65,536. */
typedef int32_t (*bioopt_render_fn)(const void *state, char *text, size_t size, void *user);

typedef void (*bioopt_release_fn)(void *user);

BIOOPT_CHECKED bioopt_status bioopt_builder_options_create(bioopt_options **options);

/* `release` may be NULL. Otherwise it is called once: when the builder and all that was made from
 * it are gone, or at once if this fails. */
BIOOPT_CHECKED bioopt_status bioopt_builder_create(const char *name, const bioopt_options *options,
                                                   void *user, bioopt_release_fn release,
                                                   bioopt_builder **builder);
BIOOPT_API void bioopt_builder_destroy(bioopt_builder *builder);

/* Each setter replaces any earlier callback of its kind. */
BIOOPT_CHECKED bioopt_status bioopt_builder_set_reset(bioopt_builder *builder,
                                                      bioopt_reset_fn reset);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_step(bioopt_builder *builder, bioopt_step_fn step);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_legal(bioopt_builder *builder,
                                                      bioopt_legal_fn legal);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_objective(bioopt_builder *builder,
                                                          bioopt_objective_fn objective);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_describe(bioopt_builder *builder,
                                                         bioopt_describe_fn describe);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_key(bioopt_builder *builder, bioopt_key_fn key);
BIOOPT_CHECKED bioopt_status bioopt_builder_set_render(bioopt_builder *builder,
                                                       bioopt_render_fn render);

/* An observation has `rank` dimensions of the sizes in `shape`, and under 2^31 floats in all. */
BIOOPT_CHECKED bioopt_status bioopt_builder_set_observe(bioopt_builder *builder,
                                                        bioopt_observe_fn observe,
                                                        const size_t *shape, size_t rank);

/* Makes the environment. After that the builder can no longer be changed. */
BIOOPT_CHECKED bioopt_status bioopt_builder_finish(bioopt_builder *builder, bioopt_env **env);

#ifdef __cplusplus
}
#endif
#endif
