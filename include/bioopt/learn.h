/* Learners play any environment, and keep the best episode that they see. The option `learner`
 * chooses one; docs/learners.md describes them. */
#ifndef BIOOPT_LEARN_H
#define BIOOPT_LEARN_H

#include <bioopt/env.h>
#include <bioopt/options.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a learner knows at the end: a value for each action in each state, or for each action code,
 * which fits only the instance and rules that it was learnt on; or a network, which fits any
 * instance that looks the same size to it, under the same rules. It never changes. */
typedef struct bioopt_policy bioopt_policy;

BIOOPT_CHECKED bioopt_status bioopt_learn_options_create(bioopt_options **options);

/* Makes a run that plays `env`. It starts from `policy`, unless that is NULL. To go on after it has
 * stopped, call bioopt_run_extend(). Only the learner dqn can play a generator. */
BIOOPT_CHECKED bioopt_status bioopt_learn_start(const bioopt_env *env, const bioopt_policy *policy,
                                                const bioopt_options *options, bioopt_run **run);

/* What a run has achieved. It never changes. */
typedef struct bioopt_lesson bioopt_lesson;

/* The result so far. It needs at least one episode, and plays the policy's greedy episode. */
BIOOPT_CHECKED bioopt_status bioopt_learn_result(const bioopt_run *run, bioopt_lesson **lesson);
BIOOPT_API void bioopt_lesson_destroy(bioopt_lesson *lesson);

/* A copy of the run's policy as it is now. A learner that keeps none gives BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_learn_policy(const bioopt_run *run, bioopt_policy **policy);

/* The work done, the number from 1 of the episode that was best, and whether that is proven
 * optimal: it meets the environment's bound, or everything was tried. */
BIOOPT_CHECKED bioopt_status bioopt_lesson_counts(const bioopt_lesson *lesson, uint64_t *episodes,
                                                  uint64_t *steps, uint64_t *best_episode,
                                                  int32_t *proven_optimal);

/* The best episode seen, by the true objective. A complete one beats any that is not. */
BIOOPT_CHECKED bioopt_status bioopt_lesson_best(const bioopt_lesson *lesson,
                                                bioopt_episode **episode);

/* What the final policy does without exploring, which may be worse or better. NULL if there is no
 * policy. */
BIOOPT_CHECKED bioopt_status bioopt_lesson_greedy(const bioopt_lesson *lesson,
                                                  bioopt_episode **episode);

/* The learning curve has up to BIOOPT_CURVE_POINTS points, each for an equal stretch of episodes:
 * the episodes and steps at its end, its mean return, and the best complete objective by then (NaN
 * before there is one). */
enum { BIOOPT_CURVE_POINTS = 256 };
BIOOPT_CHECKED bioopt_status bioopt_lesson_curve(const bioopt_lesson *lesson, size_t *points,
                                                 uint64_t *episodes, uint64_t *steps,
                                                 double *mean_returns, double *best_objectives);

/* Text and JSON report the whole result. TSV is the learning curve. */
BIOOPT_CHECKED bioopt_status bioopt_lesson_format(const bioopt_lesson *lesson, bioopt_format format,
                                                  bioopt_buffer **text);

/* A table is stored in a binary format of ours, and a network as safetensors. Both readers take
 * either. */
BIOOPT_CHECKED bioopt_status bioopt_policy_read(const char *path, bioopt_policy **policy);
BIOOPT_CHECKED bioopt_status bioopt_policy_parse(const void *bytes, size_t size,
                                                 bioopt_policy **policy);
BIOOPT_CHECKED bioopt_status bioopt_policy_save(const bioopt_policy *policy, const char *path);
BIOOPT_CHECKED bioopt_status bioopt_policy_encode(const bioopt_policy *policy,
                                                  bioopt_buffer **bytes);
BIOOPT_API void bioopt_policy_destroy(bioopt_policy *policy);

/* The policy's best legal action. Where it has learnt nothing, that is the first or, if its learner
 * used hints, the one with the best hint. A network has a value for every action. */
BIOOPT_CHECKED bioopt_status bioopt_policy_act(const bioopt_policy *policy,
                                               const bioopt_episode *episode, int32_t *action);

/* Takes those actions until the episode is over. */
BIOOPT_CHECKED bioopt_status bioopt_policy_play(const bioopt_policy *policy,
                                                bioopt_episode *episode);

#ifdef __cplusplus
}
#endif
#endif
