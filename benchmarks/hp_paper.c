/* Q-learning on the 16 chains of the HP paper: first with our defaults, and then
 * the paper's Tables 2 to 4 under preset=paper.
 *
 *     hp_paper [RUNS]      RUNS of each method in the paper's tables: 5 as there, or 0 to skip them
 *
 * Table 4 looks at single training episodes, so this reads the run's inside. */
#include "must.h"

#include "core/sort.h"
#include "learn/job.h"

#include <bioopt/bioopt.h>

#include <math.h>
#include <time.h>

enum { CHAINS = 16, SEEDS = 10, MOST_RUNS = 20, TESTS = 500, LAST_TESTS = 100, STRETCH = 10000 };

typedef enum { RIGID, FLEXIBLE, GREEDY, PARTIAL, METHODS } method;

/* Table 2's energies, negated. Table 3's and Table 4's means, where a 0 in the first is "never". */
static const int published_contacts[METHODS][CHAINS] = {
    [RIGID] = {2, 4, 4, 6, 7, 7, 7, 6, 6, 4, 6, 5, 9, 10, 12, 9},
    [FLEXIBLE] = {2, 4, 2, 5, 7, 7, 6, 5, 5, 4, 5, 5, 4, 7, 9, 4},
    [GREEDY] = {2, 4, 4, 6, 7, 7, 7, 6, 6, 4, 6, 5, 8, 9, 11, 9},
    [PARTIAL] = {2, 4, 3, 6, 7, 6, 6, 6, 6, 4, 4, 5, 6, 8, 11, 7},
};
static const int published_convergence[2][4] = {[RIGID] = {3, 21, 318, 265}, [FLEXIBLE] = {6, 57}};
static const int published_hits[METHODS][CHAINS] = {
    [RIGID] = {[4] = 8, 4, 4, 8, 3, 13, 4, 8, 2, 1, 3, 2},
    [GREEDY] = {[4] = 7, 8, 7, 3, 0, 11, 1, 3},
    [PARTIAL] = {[9] = 1},
};

typedef struct {
    double final; /* contacts of the last greedy test, or without a policy of the best episode */
    double converged; /* the test from which all were optimal; infinite if the last was not */
    double hits;      /* optimal episodes among the last sampled ones */
} trial;

static bioopt_env *chain_env(size_t chain, const char *preset, method kind)
{
    char name[16];
    bioopt_options *options = NULL;
    bioopt_env *env = NULL;
    snprintf(name, sizeof name, "paper%02zu", chain + 1);
    must(bioopt_hp_options_create(&options));
    must(bioopt_options_set(options, "preset", preset));
    must(bioopt_options_set(options, "criterion", kind == FLEXIBLE ? "flexible" : "rigid"));
    must(bioopt_options_set(options, "state_space", kind == PARTIAL ? "partial" : "full"));
    must(bioopt_options_set(options, "reward", kind == GREEDY ? "dense" : NULL));
    must(bioopt_hp_standard(name, options, &env));
    bioopt_options_destroy(options);
    return env;
}

static bioopt_run *start(const bioopt_env *env, const char *preset, method kind, size_t seed)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    must(bioopt_learn_options_create(&options));
    must(bioopt_options_set(options, "preset", preset));
    must(bioopt_options_set(options, "learner", kind == GREEDY ? "greedy" : "qlearning"));
    must(bioopt_options_set(options, "epsilon", kind == GREEDY ? "0.5" : NULL));
    must(bioopt_options_set_int(options, "seed", (int64_t)seed));
    must(bioopt_learn_start(env, NULL, options, &run));
    bioopt_options_destroy(options);
    return run;
}

static double contacts_of(const bioopt_episode *episode)
{
    return episode->outcome.complete ? -episode->outcome.objective : 0;
}

static double final_contacts(const bioopt_run *run, uint64_t *episodes)
{
    bioopt_lesson *lesson = NULL;
    bioopt_episode *episode = NULL;
    must(bioopt_learn_result(run, &lesson));
    must(bioopt_lesson_counts(lesson, episodes, NULL, NULL, NULL));
    must(bioopt_lesson_greedy(lesson, &episode));
    must(episode ? BIOOPT_OK : bioopt_lesson_best(lesson, &episode));
    const double contacts = contacts_of(episode);
    bioopt_episode_destroy(episode);
    bioopt_lesson_destroy(lesson);
    return contacts;
}

static void measure_defaults(size_t chain)
{
    bioopt_env *env = chain_env(chain, "default", RIGID);
    size_t optimal = 0;
    double episodes = 0;
    const clock_t began = clock();
    for (size_t seed = 1; seed <= SEEDS; seed++) {
        bioopt_run *run = start(env, "default", RIGID, seed);
        uint64_t played = 0;
        must(bioopt_run_finish(run));
        optimal += final_contacts(run, &played) == -env->best_known;
        episodes += (double)played;
        bioopt_run_destroy(run);
    }
    const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("| %zu | %zu of %d | %.0f | %.3f | %.2f |\n", chain + 1, optimal, SEEDS,
           episodes / SEEDS, seconds / SEEDS, episodes / seconds / 1e6);
    bioopt_env_destroy(env);
}

/* The greedy player learns nothing, so it plays only the episodes that are sampled. */
static trial reproduce_once(const bioopt_env *env, method kind, size_t seed)
{
    bioopt_run *run = start(env, "paper", kind, seed);
    trial result = {.converged = 1};
    for (size_t test = 1; test <= TESTS; test++) {
        const learn_job *job = NULL;
        must(bioopt_run_extend(run, "episodes", kind == GREEDY ? 1 : STRETCH));
        must(bioopt_run_finish(run));
        must(learn_job_of(run, &job));
        result.hits +=
            test > TESTS - LAST_TESTS && contacts_of(&job->study.episode) == -env->best_known;
        result.final = final_contacts(run, NULL);
        result.converged = result.final == -env->best_known ? result.converged : (double)test + 1;
    }
    result.converged = result.converged > TESTS ? INFINITY : result.converged;
    bioopt_run_destroy(run);
    return result;
}

/* Medians, but for the mean of the hits. */
static trial reproduce(size_t chain, method kind, size_t runs)
{
    bioopt_env *env = chain_env(chain, "paper", kind);
    double finals[MOST_RUNS];
    double convergences[MOST_RUNS];
    double hits = 0;
    for (size_t run = 0; run < runs; run++) {
        const trial one = reproduce_once(env, kind, run + 1);
        finals[run] = one.final;
        convergences[run] = one.converged;
        hits += one.hits / (double)runs;
    }
    sort_reals(finals, runs);
    sort_reals(convergences, runs);
    bioopt_env_destroy(env);
    return (trial){sorted_quantile(finals, runs, 0.5), sorted_quantile(convergences, runs, 0.5),
                   hits};
}

static void print_convergence(size_t chain, method kind, trial ours)
{
    const int theirs = published_convergence[kind][chain];
    printf(isinf(ours.converged) ? " never" : " %.0f", ours.converged);
    printf(theirs == 0 ? " (never) |" : " (%d) |", theirs);
}

static void print_paper_tables(trial trials[CHAINS][METHODS])
{
    puts("\nTable 2, ours (published)\n\n| Chain | Rigid | Flexible | Greedy | Partial "
         "|\n|--:|--:|--:|--:|--:|");
    for (size_t chain = 0; chain < CHAINS; chain++) {
        printf("| %zu |", chain + 1);
        for (method kind = RIGID; kind < METHODS; kind++) {
            printf(" %d (%d) |", -(int)trials[chain][kind].final, -published_contacts[kind][chain]);
        }
        puts("");
    }
    puts("\nTable 3\n\n| Chain | Rigid | Flexible |\n|--:|--:|--:|");
    for (size_t chain = 0; chain < 4; chain++) {
        printf("| %zu |", chain + 1);
        print_convergence(chain, RIGID, trials[chain][RIGID]);
        print_convergence(chain, FLEXIBLE, trials[chain][FLEXIBLE]);
        puts("");
    }
    puts("\nTable 4\n\n| Chain | Full states | Greedy | Partial states |\n|--:|--:|--:|--:|");
    for (size_t chain = 4; chain < CHAINS; chain++) {
        printf("| %zu |", chain + 1);
        for (method kind = RIGID; kind < METHODS; kind += kind == RIGID ? 2 : 1) {
            printf(" %.1f (%d) |", trials[chain][kind].hits, published_hits[kind][chain]);
        }
        puts("");
    }
}

int main(int argc, char **argv)
{
    const size_t asked = argc > 1 ? strtoul(argv[1], NULL, 10) : 5;
    const size_t runs = MIN(asked, MOST_RUNS);
    puts("| Chain | Policy optimal | Episodes | CPU seconds | Million episodes a second "
         "|\n|--:|--:|--:|--:|--:|");
    for (size_t chain = 0; chain < CHAINS; chain++) {
        measure_defaults(chain);
    }
    static trial trials[CHAINS][METHODS];
    for (size_t i = 0; runs > 0 && i < CHAINS * METHODS; i++) {
        fprintf(stderr, "chain %zu, method %zu\n", i / METHODS + 1, i % METHODS + 1);
        trials[i / METHODS][i % METHODS] = reproduce(i / METHODS, (method)(i % METHODS), runs);
    }
    if (runs > 0) {
        print_paper_tables(trials);
    }
    return 0;
}
