/* A learning run: choose the learner, settle its options, and call it in rounds. */
#include "learn/job.h"

#include "core/parallel.h"
#include "core/text.h"
#include "learn/exploration.h"
#include "learn/ga_population.h"
#include "learn/hybrid.h"
#include "learn/q_agent.h"

#include <math.h>

enum { LONGEST_ROUND = 1 << 20 };
static const double round_seconds = 0.005;

/* In the order of the option's range. */
static const learner_kind *const learners[] = {
    &random_learner, &greedy_learner, &qlearning_learner, &pruning_learner, &ga_learner,
    &hybrid_learner, &nrpa_learner,   &beam_learner,      &dqn_learner,
};

static const option_spec main_specs[] = {
    {"learner", OPTION_CHOICE, offsetof(learn_config, learner), NULL,
     "random|greedy|qlearning|pruning|ga|hybrid|nrpa|beam|dqn",
     .help = "Unless set, the one that the environment suggests, or that suits a loaded policy."},
    {"episodes", OPTION_INT, offsetof(learn_config, episodes), NULL, "1..",
     .help = "Stop after this many episodes."},
    {"steps", OPTION_INT, offsetof(learn_config, steps), "2e7", "1..",
     .help = "Stop at the end of the episode, or of the beam's layer, in which this many steps "
             "are reached."},
    {"stop_at_bound", OPTION_FLAG, offsetof(learn_config, stop_at_bound), "true", .paper = "false",
     .help =
         "Stop once an episode meets the environment's bound, and so is proven optimal. Turn it "
         "off to train a policy or to draw a whole curve."},
};
static const option_group main_options = {main_specs, LENGTH(main_specs)};

/* Every learner has the first few. */
enum { COMMON_GROUPS = 5 };
static const option_group *const groups[] = {
    &main_options,   &preset_options,      &search_options, &thread_options,   &memory_options,
    &hint_options,   &exploration_options, &q_options,      &discount_options, &ga_options,
    &hybrid_options, &nrpa_options,        &beam_options,   &dqn_options,      NULL,
};

bioopt_status bioopt_learn_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static void destroy_job(void *context)
{
    learn_job *job = context;
    learning *study = &job->study;
    if (job->self && job->learner->clear) {
        job->learner->clear(job->self);
    }
    memory_free(job->self);
    bioopt_policy_destroy(study->policy);
    episode_clear(&study->episode);
    episode_clear(&study->best);
    moves_clear(&study->moves);
    memory_free(study->weights);
    bioopt_options_destroy(study->options);
    bioopt_env_destroy(study->env);
    memory_free(job);
}

bool learn_job_has_proof(const learn_job *job)
{
    const bioopt_env *env = job->study.env;
    const env_outcome best = job->study.best.outcome;
    return best.complete && (job->study.exhausted ||
                             env_gain(env, best.objective) >= env_gain(env, env->spec.bound));
}

static void update_report(const learn_job *job, run_report *report)
{
    const learning *study = &job->study;
    const env_outcome best = study->best.outcome;
    report->work[WORK_EPISODES] = study->episodes;
    report->work[WORK_STEPS] = study->steps;
    report->table_full = study->table_full;
    report->diverged = study->diverged;
    if (study->episodes > 0) {
        /* An incomplete episode is an answer, but must not meet a target. */
        report->best = best.complete ? best.objective : env_gain(study->env, -INFINITY);
        report->complete = study->exhausted || (study->best.steps == 0 && !study->env->generator) ||
                           (job->config.stop_at_bound && learn_job_has_proof(job));
    }
}

static bool must_stop(const learn_job *job, const bioopt_run *run, run_report *report)
{
    update_report(job, report);
    return report->complete || report->table_full || report->diverged ||
           run_limit_reached(run, report) || run_cancelled(run);
}

/* A round's length changes nothing that is learnt, and a user's environment may be slow. So each
 * round is scaled from the last, to take about a hundredth of a second. Its length counts
 * steps as well as calls, since one call to a learner may take none and the next a great many. */
static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    learn_job *job = context;
    const double start = run_clock();
    report->stage = "learning";
    const uint64_t end = job->study.steps + job->round_length;
    for (size_t calls = 0; job->study.steps + calls <= end && !must_stop(job, run, report);
         calls++) {
        TRY(job->learner->advance(job->self, &job->study));
        if (job->study.diverged) {
            TRY(run_note(run, "%s", bioopt_last_error()));
        }
    }
    update_report(job, report);
    const bool brief = run_clock() - start < round_seconds;
    job->round_length =
        brief ? MIN(2 * job->round_length + 1, LONGEST_ROUND) : job->round_length / 2;
    return BIOOPT_OK;
}

static const run_kind learn_kind = {.name = "learn", .round = do_round, .destroy = destroy_job};

bioopt_status learn_job_of(const bioopt_run *run, const learn_job **job)
{
    const void *context = NULL;
    TRY(run_answer(run, &learn_kind, &context));
    *job = context;
    return BIOOPT_OK;
}

static void take_suggestions(const learning *study, const char *learner)
{
    for (size_t list = 0; list < SUGGESTION_LISTS; list++) {
        const learner_suggestion *one = study->env->spec.suggestions[list];
        for (; one && one->option.name; one++) {
            if (!one->learner || text_same_name(one->learner, learner)) {
                options_suggest(study->options, one->option);
            }
        }
    }
}

/* A policy that the run starts from knows best which learner suits it. */
static void follow_policy(const learning *study)
{
    const bioopt_policy *policy = study->first_policy;
    if (policy) {
        static const char *const keepers[POLICY_FORMS] = {"qlearning", "qlearning", "nrpa", "dqn"};
        const char *learner = keepers[policy->form];
        const char *states = policy->form == POLICY_CODE_VALUES ? "compact" : "exact";
        options_suggest(study->options, (option_suggestion){"learner", learner, learner});
        options_suggest(study->options, (option_suggestion){"states", states, states});
    }
}

/* The environment has the last word on defaults, and its first is which learner to use. */
static bioopt_status choose_learner(learn_job *job)
{
    take_suggestions(&job->study, "");
    follow_policy(&job->study);
    TRY(options_read(job->study.options, &main_options, &job->config));
    job->learner = learners[job->config.learner];
    for (const option_suggestion *own = job->learner->suggestions; own && own->name; own++) {
        options_suggest(job->study.options, *own);
    }
    take_suggestions(&job->study, job->learner->name);
    follow_policy(&job->study);
    return BIOOPT_OK;
}

static bool group_has(const option_group *group, const option_spec *option)
{
    bool found = false;
    for (size_t i = 0; i < group->count; i++) {
        found |= &group->specs[i] == option;
    }
    return found;
}

bool learn_job_uses(const learn_job *job, const option_spec *option)
{
    bool used = false;
    for (size_t i = 0; i < COMMON_GROUPS; i++) {
        used |= group_has(groups[i], option);
    }
    for (const option_group *const *group = job->learner->groups; group && *group; group++) {
        used |= group_has(*group, option);
    }
    return used;
}

static bioopt_status check_options_apply(const learn_job *job)
{
    for (size_t i = 0; i < options_size(job->study.options); i++) {
        const option_spec *option = options_at(job->study.options, i).spec;
        if (options_given(job->study.options, option->name) && !learn_job_uses(job, option)) {
            return FAIL(BIOOPT_ERROR_OPTION, "option %s does not apply to the learner %s",
                        option->name, job->learner->name);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status check_traits(const learn_job *job)
{
    const bioopt_env *env = job->study.env;
    const uint32_t lacking = job->learner->needs & ~env->spec.traits;
    if (env->generator && !job->learner->generalises) {
        return FAIL(
            BIOOPT_ERROR_ARGUMENT,
            "the learner %s plays one instance: draw one from the generator first, or use dqn",
            job->learner->name);
    }
    if (lacking) {
        return FAIL(
            BIOOPT_ERROR_OPTION, "the learner %s needs an environment that is %s, and %s is not",
            job->learner->name, lacking & BIOOPT_ENV_DETERMINISTIC ? "deterministic" : "cloneable",
            env->spec.name);
    }
    return BIOOPT_OK;
}

static bioopt_status read_options(learn_job *job, const bioopt_options *options)
{
    static const char *const counters[RUN_COUNTERS] = {
        [WORK_EPISODES] = "episodes", [WORK_STEPS] = "steps"};
    learning *study = &job->study;
    TRY(options_copy(options, groups, &study->options));
    TRY(choose_learner(job));
    TRY(check_options_apply(job));
    TRY(options_read(study->options, &hint_options, study));
    TRY(options_read(study->options, &memory_options, study));
    TRY(parallel_threads(study->options, &study->threads));
    job->limits.minimise = env_has(study->env, BIOOPT_ENV_MINIMISE);
    return run_read_limits(study->options, counters, &job->limits);
}

static bioopt_status start_learner(learn_job *job, const bioopt_policy *policy)
{
    learning *study = &job->study;
    if (policy) {
        TRY(policy_check_fits(policy, study->env));
    }
    TRY(memory_status(job->self = memory_array(1, job->learner->size)));
    if (job->learner->init) {
        TRY(job->learner->init(job->self, study));
    }
    study->first_policy = NULL;
    if (policy && !study->policy) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "the learner %s keeps no policy, so it cannot start from one",
                    job->learner->name);
    }
    return BIOOPT_OK;
}

static bioopt_status build_job(learn_job *job, const bioopt_policy *policy,
                               const bioopt_options *options)
{
    learning *study = &job->study;
    study->first_policy = policy;
    TRY(read_options(job, options));
    TRY(check_traits(job));
    study->random = rng_stream((uint64_t)job->limits.seed, 0);
    TRY(episode_init(&study->episode, study->env));
    TRY(episode_init(&study->best, study->env));
    TRY(moves_init(&study->moves, study->env));
    TRY(ALLOC(study->weights, study->env->spec.action_count));
    TRY(start_learner(job, policy));
    if (policy) {
        /* What the policy already achieves is the first episode, so going on never loses it. */
        TRY(learning_begin(study));
        TRY(bioopt_policy_play(policy, &study->episode));
        learning_record(study, &study->episode);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_learn_start(const bioopt_env *env, const bioopt_policy *policy,
                                 const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(env);
    learn_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->study.env = env_retain(env);
    const bioopt_status status = build_job(job, policy, options);
    return run_create(&learn_kind, job, status, &job->limits, run);
}

bioopt_status bioopt_learn_policy(const bioopt_run *run, bioopt_policy **policy)
{
    REQUIRE_OUT(policy);
    const void *context = NULL;
    TRY(run_job(run, &learn_kind, &context));
    const learn_job *job = context;
    if (!job->study.policy) {
        return FAIL(
            BIOOPT_ERROR_STATE,
            "the learner %s keeps no policy, as qlearning, pruning, hybrid, nrpa and dqn do",
            job->learner->name);
    }
    const bioopt_status status = policy_copy(job->study.policy, policy);
    if (status != BIOOPT_OK) {
        bioopt_policy_destroy(*policy);
        *policy = NULL;
    }
    return status;
}
