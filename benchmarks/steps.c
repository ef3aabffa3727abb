/* Random legal steps a second through the public batch calls, on one core, with what masks and
 * observations add. The time includes choosing the actions and the resets, but a step that only
 * resets a slot is not counted.
 *
 *     steps [SECONDS]    the CPU time of each of a figure's trials, of which the best is shown */
#include <bioopt/bioopt.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SLOTS = 64, TRIALS = 3, STEPS_BETWEEN_CLOCKS = 64 };

typedef enum { ASSEMBLY, HP, PUZZLE } problem;

typedef struct {
    const char *title;
    problem kind;
    size_t sizes[4];
    const char *option; /* a rule that is not the default, or NULL */
    const char *value;
} subject;

static const subject subjects[] = {
    {"assembly, 10 reads", ASSEMBLY, {50, 10, 8}, NULL, NULL},
    {"assembly, 230 reads", ASSEMBLY, {4224, 230, 75}, NULL, NULL},
    {"assembly, 1,000 reads", ASSEMBLY, {20000, 1000, 100}, NULL, NULL},
    {"assembly, 230 reads, reward 1.4", ASSEMBLY, {4224, 230, 75}, "reward", "1.4"},
    {"hp, square, 20 residues", HP, {20}, NULL, NULL},
    {"hp, square, 100 residues", HP, {100}, NULL, NULL},
    {"hp, cubic, 48 residues", HP, {48}, "lattice", "cubic"},
    {"hp, cubic, 500 residues", HP, {500}, "lattice", "cubic"},
    {"puzzle, 6 sequences", PUZZLE, {6, 5, 8, 6}, NULL, NULL},
    {"puzzle, 19 sequences", PUZZLE, {19, 10, 13, 30}, NULL, NULL},
    {"puzzle, 6 sequences, game's moves", PUZZLE, {6, 5, 8, 6}, "encoding", "game"},
    {"puzzle, 19 sequences, game's moves", PUZZLE, {19, 10, 13, 30}, "encoding", "game"},
};

static void check(bioopt_status status)
{
    if (status != BIOOPT_OK) {
        fprintf(stderr, "%s\n", bioopt_last_error());
        exit(EXIT_FAILURE);
    }
}

static bioopt_env *make_instance(const subject *wanted)
{
    bioopt_status (*const create_options[])(bioopt_options **) = {
        bioopt_assembly_options_create, bioopt_hp_options_create, bioopt_puzzle_options_create};
    const size_t *size = wanted->sizes;
    bioopt_options *rules = NULL;
    bioopt_env *generator = NULL;
    bioopt_env *env = NULL;
    check(create_options[wanted->kind](&rules));
    if (wanted->option) {
        check(bioopt_options_set(rules, wanted->option, wanted->value));
    }
    if (wanted->kind == ASSEMBLY) {
        check(bioopt_assembly_generator(NULL, size[0], size[1], size[2], rules, &generator));
    } else if (wanted->kind == HP) {
        check(bioopt_hp_generator(size[0], 0.5, rules, &generator));
    } else {
        check(bioopt_puzzle_generator(size[0], size[1], size[2], size[3], rules, &generator));
    }
    check(bioopt_env_draw(generator, 1, &env));
    bioopt_env_destroy(generator);
    bioopt_options_destroy(rules);
    return env;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Either of `observations` and `masks` may be NULL, to leave it out. */
static double time_steps(bioopt_batch *batch, float *observations, uint8_t *masks, double seconds)
{
    int32_t actions[SLOTS];
    double rewards[SLOTS];
    uint8_t flags[SLOTS];
    uint64_t steps = 0;
    const double start = cpu_seconds();
    do {
        for (int round = 0; round < STEPS_BETWEEN_CLOCKS; round++) {
            check(bioopt_batch_sample(batch, actions));
            check(bioopt_batch_step(batch, actions, rewards, flags));
            if (observations || masks) {
                check(bioopt_batch_observe(batch, observations, masks, NULL));
            }
            for (size_t slot = 0; slot < SLOTS; slot++) {
                steps += !(flags[slot] & BIOOPT_STEP_RESET);
            }
        }
    } while (cpu_seconds() - start < seconds);
    return (cpu_seconds() - start) / (double)steps;
}

static double nanoseconds_a_step(bioopt_batch *batch, float *observations, uint8_t *masks,
                                 double seconds)
{
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double taken = time_steps(batch, observations, masks, seconds);
        best = taken < best ? taken : best;
    }
    return best * 1e9;
}

static void measure(const subject *wanted, double seconds)
{
    bioopt_env *env = make_instance(wanted);
    bioopt_batch *batch = NULL;
    size_t actions = 0;
    size_t floats = 0;
    check(bioopt_env_spec(env, NULL, &actions, NULL, NULL));
    check(bioopt_env_observation(env, &floats, NULL, NULL, NULL, NULL));
    check(bioopt_batch_create(env, SLOTS, NULL, &batch));
    float *observations = malloc(SLOTS * floats * sizeof *observations);
    uint8_t *masks = malloc(SLOTS * actions);
    check(observations && masks ? BIOOPT_OK : BIOOPT_ERROR_MEMORY);

    const double bare = nanoseconds_a_step(batch, NULL, NULL, seconds);
    const double masked = nanoseconds_a_step(batch, NULL, masks, seconds);
    const double observed = nanoseconds_a_step(batch, observations, NULL, seconds);
    printf("| %s | %.0f | %.0f | %zu | %.0f | %zu | %.0f |\n", wanted->title, 1e3 / bare, bare,
           actions, masked - bare, floats, observed - bare);

    free(masks);
    free(observations);
    bioopt_batch_destroy(batch);
    bioopt_env_destroy(env);
}

int main(int argc, char **argv)
{
    const double seconds = argc > 1 ? strtod(argv[1], NULL) : 0.2;
    puts("| Environment | Million steps a second | Step, ns | Actions | Mask, ns | Floats "
         "| Observation, ns |\n|---|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        measure(&subjects[i], seconds);
    }
    return 0;
}
