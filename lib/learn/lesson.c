/* The result of a learning run, and its reports. */
#include "core/text.h"
#include "io/json.h"
#include "learn/job.h"

#include <inttypes.h>
#include <math.h>

struct bioopt_lesson {
    const char *learner;
    bioopt_options *options;
    bool *option_used;
    int64_t seed;
    bioopt_stop stop;
    uint64_t episodes;
    uint64_t steps;
    uint64_t best_episode;
    bool proven;
    bioopt_episode *best;
    bioopt_episode *greedy; /* NULL without a policy */
    learning_curve curve;
};

static bioopt_status fill(bioopt_lesson *lesson, const learn_job *job)
{
    const learning *study = &job->study;
    lesson->learner = job->learner->name;
    lesson->seed = job->limits.seed;
    lesson->episodes = study->episodes;
    lesson->steps = study->steps;
    lesson->best_episode = study->best_episode;
    lesson->proven = learn_job_has_proof(job);
    lesson->curve = study->curve;
    TRY(options_clone(study->options, &lesson->options));
    TRY(ALLOC(lesson->option_used, options_size(study->options)));
    for (size_t i = 0; i < options_size(study->options); i++) {
        lesson->option_used[i] = learn_job_uses(job, options_at(study->options, i).spec);
    }
    TRY(episode_snapshot(&study->best, &lesson->best));
    if (!study->policy) {
        return BIOOPT_OK;
    }
    TRY(bioopt_episode_create(study->env, rng_split((uint64_t)lesson->seed, 1), &lesson->greedy));
    return bioopt_policy_play(study->policy, lesson->greedy);
}

bioopt_status bioopt_learn_result(const bioopt_run *run, bioopt_lesson **lesson)
{
    REQUIRE_OUT(lesson);
    const learn_job *job = NULL;
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(learn_job_of(run, &job));
    TRY(bioopt_run_state(run, &stop, NULL, NULL, NULL, NULL));
    TRY(ALLOC(*lesson, 1));
    (*lesson)->stop = stop;
    const bioopt_status status = fill(*lesson, job);
    if (status != BIOOPT_OK) {
        bioopt_lesson_destroy(*lesson);
        *lesson = NULL;
    }
    return status;
}

void bioopt_lesson_destroy(bioopt_lesson *lesson)
{
    if (lesson) {
        bioopt_options_destroy(lesson->options);
        memory_free(lesson->option_used);
        bioopt_episode_destroy(lesson->best);
        bioopt_episode_destroy(lesson->greedy);
        memory_free(lesson);
    }
}

bioopt_status bioopt_lesson_counts(const bioopt_lesson *lesson, uint64_t *episodes, uint64_t *steps,
                                   uint64_t *best_episode, int32_t *proven_optimal)
{
    REQUIRE(lesson);
    GIVE(episodes, lesson->episodes);
    GIVE(steps, lesson->steps);
    GIVE(best_episode, lesson->best_episode);
    GIVE(proven_optimal, lesson->proven);
    return BIOOPT_OK;
}

bioopt_status bioopt_lesson_best(const bioopt_lesson *lesson, bioopt_episode **episode)
{
    REQUIRE_OUT(episode);
    REQUIRE(lesson);
    return episode_snapshot(lesson->best, episode);
}

bioopt_status bioopt_lesson_greedy(const bioopt_lesson *lesson, bioopt_episode **episode)
{
    REQUIRE_OUT(episode);
    REQUIRE(lesson);
    return lesson->greedy ? episode_snapshot(lesson->greedy, episode) : BIOOPT_OK;
}

bioopt_status bioopt_lesson_curve(const bioopt_lesson *lesson, size_t *points, uint64_t *episodes,
                                  uint64_t *steps, double *mean_returns, double *best_objectives)
{
    REQUIRE(lesson);
    const learning_curve *curve = &lesson->curve;
    GIVE(points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        GIVE(episodes ? &episodes[i] : NULL, curve->points[i].episodes);
        GIVE(steps ? &steps[i] : NULL, curve->points[i].steps);
        GIVE(mean_returns ? &mean_returns[i] : NULL, curve_mean_return(curve, i));
        GIVE(best_objectives ? &best_objectives[i] : NULL, curve->points[i].best);
    }
    return BIOOPT_OK;
}

static void print_curve(const learning_curve *curve, const char *objective, bioopt_buffer *text)
{
    buffer_printf(text, "episodes\tsteps\tmean_return\tbest_%s\n", objective);
    for (size_t i = 0; i < curve->count; i++) {
        const curve_point *point = &curve->points[i];
        buffer_printf(text, "%" PRIu64 "\t%" PRIu64 "\t%.7g\t", point->episodes, point->steps,
                      curve_mean_return(curve, i));
        if (isnan(point->best)) {
            buffer_puts(text, "NA\n");
        } else {
            buffer_printf(text, "%.10g\n", point->best);
        }
    }
}

static void print_outcome(const char *title, const bioopt_episode *episode, bioopt_buffer *text)
{
    buffer_printf(text, "%s: %s %.10g%s", title, episode->env->spec.objective,
                  episode->outcome.objective, episode->outcome.complete ? "" : " (incomplete)");
}

static bioopt_status print_text(const bioopt_lesson *lesson, bioopt_buffer *text)
{
    TRY(episode_render(lesson->best, text));
    print_outcome("\nBest episode", lesson->best, text);
    buffer_printf(text, ", %s, in episode %" PRIu64 ".\n",
                  lesson->proven ? "proven optimal" : "not proven optimal", lesson->best_episode);
    if (lesson->greedy) {
        print_outcome("Final greedy policy", lesson->greedy, text);
        buffer_puts(text, ".\n");
    }
    buffer_printf(text, "Learner %s: %" PRIu64 " episode%s, %" PRIu64 " step%s; stop reason: %s.\n",
                  lesson->learner, lesson->episodes, text_plural(lesson->episodes), lesson->steps,
                  text_plural(lesson->steps), bioopt_stop_name(lesson->stop));
    return BIOOPT_OK;
}

static void put_curve(json_writer *json, const learning_curve *curve)
{
    json_open_array(json, "curve");
    for (size_t i = 0; i < curve->count; i++) {
        json_open_object(json, NULL);
        json_put_count(json, "episodes", curve->points[i].episodes);
        json_put_count(json, "steps", curve->points[i].steps);
        json_put_real(json, "mean_return", curve_mean_return(curve, i));
        json_put_real(json, "best", curve->points[i].best);
        json_close(json);
    }
    json_close(json);
}

static void put_settings(json_writer *json, const bioopt_lesson *lesson)
{
    const bioopt_env *env = lesson->best->env;
    json_put_text(json, "version", BIOOPT_VERSION);
    json_put_int(json, "seed", lesson->seed);
    json_open_object(json, "options");
    for (size_t i = 0; i < options_size(lesson->options); i++) {
        if (lesson->option_used[i]) {
            json_put_option(json, options_at(lesson->options, i));
        }
    }
    json_close(json);
    if (env->options) {
        json_put_options(json, "environment_options", env->options);
    }
}

static bioopt_status print_json(const bioopt_lesson *lesson, bioopt_buffer *text)
{
    const bioopt_env *env = lesson->best->env;
    json_writer json = json_begin_writing();
    json_put_text(&json, "environment", env->spec.name);
    json_put_text(&json, "learner", lesson->learner);
    json_fail(&json, episode_report(lesson->best, &json));
    json_put_real(&json, "best_return", lesson->best->total_reward);
    json_put_count(&json, "best_episode", lesson->best_episode);
    json_put_flag(&json, "proven_optimal", lesson->proven);
    json_put_real(&json, "bound", env->spec.bound);
    json_put_real(&json, "best_known", env->best_known);
    json_put_count(&json, "episodes", lesson->episodes);
    json_put_count(&json, "steps", lesson->steps);
    json_put_text(&json, "stop_reason", bioopt_stop_name(lesson->stop));
    if (lesson->greedy) {
        json_open_object(&json, "policy");
        json_fail(&json, episode_report(lesson->greedy, &json));
        json_close(&json);
    }
    put_settings(&json, lesson);
    put_curve(&json, &lesson->curve);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_lesson_format(const bioopt_lesson *lesson, bioopt_format format,
                                   bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(lesson && format >= BIOOPT_FORMAT_TEXT && format <= BIOOPT_FORMAT_TSV);
    bioopt_buffer draft = {0};
    bioopt_status status = BIOOPT_OK;
    if (format == BIOOPT_FORMAT_TSV) {
        print_curve(&lesson->curve, lesson->best->env->spec.objective, &draft);
    } else {
        status =
            format == BIOOPT_FORMAT_JSON ? print_json(lesson, &draft) : print_text(lesson, &draft);
    }
    return buffer_hand_over(&draft, status, text);
}
