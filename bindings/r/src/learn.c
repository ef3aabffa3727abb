/* Learners, lessons and policies. */
#include "glue.h"

static SEXP learn_start(SEXP env, SEXP policy, SEXP options)
{
    RETURN_NEW(run, bioopt_learn_start(GET(env, env), OPTIONAL(policy, policy),
                                       GET(options, options), out));
}

static SEXP learn_result(SEXP run)
{
    RETURN_NEW(lesson, bioopt_learn_result(GET(run, run), out));
}

static SEXP learn_policy(SEXP run)
{
    RETURN_NEW(policy, bioopt_learn_policy(GET(run, run), out));
}

static SEXP lesson_best(SEXP lesson)
{
    RETURN_NEW(episode, bioopt_lesson_best(GET(lesson, lesson), out));
}

static SEXP lesson_greedy(SEXP lesson)
{
    RETURN_NEW(episode, bioopt_lesson_greedy(GET(lesson, lesson), out));
}

static SEXP lesson_format(SEXP lesson)
{
    RETURN_TEXT(bioopt_lesson_format(GET(lesson, lesson), BIOOPT_FORMAT_TEXT, out));
}

static SEXP lesson_counts(SEXP lesson)
{
    uint64_t episodes = 0;
    uint64_t steps = 0;
    uint64_t best_episode = 0;
    int32_t proven = 0;
    check(bioopt_lesson_counts(GET(lesson, lesson), &episodes, &steps, &best_episode, &proven));
    SEXP record = record_start();
    put_number(record, "episodes", (double)episodes);
    put_number(record, "steps", (double)steps);
    put_number(record, "best_episode", (double)best_episode);
    put_flag(record, "proven_optimal", proven);
    return record_end(record);
}

static SEXP lesson_curve(SEXP handle)
{
    const bioopt_lesson *lesson = GET(lesson, handle);
    size_t points = 0;
    uint64_t episodes[BIOOPT_CURVE_POINTS];
    uint64_t steps[BIOOPT_CURVE_POINTS];
    check(bioopt_lesson_curve(lesson, &points, episodes, steps, NULL, NULL));
    SEXP record = record_start();
    put_counts(record, "episodes", episodes, points);
    put_counts(record, "steps", steps, points);
    double *returns = REAL(put_vector(record, "mean_return", REALSXP, points));
    double *best = REAL(put_vector(record, "best", REALSXP, points));
    check(bioopt_lesson_curve(lesson, NULL, NULL, NULL, returns, best));
    return record_end(record);
}

static SEXP policy_read(SEXP path)
{
    RETURN_NEW(policy, bioopt_policy_read(PATH(path), out));
}

static SEXP policy_parse(SEXP bytes)
{
    RETURN_NEW(policy, bioopt_policy_parse(BYTES(bytes), out));
}

static SEXP policy_encode(SEXP policy)
{
    RETURN_BYTES(bioopt_policy_encode(GET(policy, policy), out));
}

static SEXP policy_save(SEXP policy, SEXP path)
{
    check(bioopt_policy_save(GET(policy, policy), PATH(path)));
    return R_NilValue;
}

static SEXP policy_act(SEXP policy, SEXP episode)
{
    int32_t action = 0;
    check(bioopt_policy_act(GET(policy, policy), GET(episode, episode), &action));
    return Rf_ScalarInteger(action + 1);
}

static SEXP policy_play(SEXP policy, SEXP episode)
{
    check(bioopt_policy_play(GET(policy, policy), GET(episode, episode)));
    return R_NilValue;
}

const R_CallMethodDef learn_routines[] = {
    {ROUTINE(learn_start, 3)},   {ROUTINE(learn_result, 1)},  {ROUTINE(learn_policy, 1)},
    {ROUTINE(lesson_best, 1)},   {ROUTINE(lesson_greedy, 1)}, {ROUTINE(lesson_format, 1)},
    {ROUTINE(lesson_counts, 1)}, {ROUTINE(lesson_curve, 1)},  {ROUTINE(policy_read, 1)},
    {ROUTINE(policy_parse, 1)},  {ROUTINE(policy_encode, 1)}, {ROUTINE(policy_save, 2)},
    {ROUTINE(policy_act, 2)},    {ROUTINE(policy_play, 2)},   {0},
};
