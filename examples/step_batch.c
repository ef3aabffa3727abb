/* Your own agent's loop over a batch of episodes. Here the agent plays at random.
 *
 *     cc step_batch.c $(pkg-config --cflags --libs bioopt) -o step_batch */
#include <bioopt/bioopt.h>

#include <stdio.h>

enum { SLOTS = 64, STEPS = 1000 };

int main(void)
{
    bioopt_env *env = NULL;
    bioopt_batch *batch = NULL;
    double optimum = 0;
    int failed = bioopt_puzzle_standard("6x5", NULL, &env) ||
                 bioopt_env_objective(env, NULL, NULL, &optimum, NULL) ||
                 bioopt_batch_create(env, SLOTS, NULL, &batch);

    int episodes = 0;
    double best = 0;
    for (int step = 0; step < STEPS && !failed; step++) {
        int32_t actions[SLOTS];
        double rewards[SLOTS];
        uint8_t flags[SLOTS];
        double scores[SLOTS];
        /* A real agent would ask for observations and masks in place of the two NULLs. */
        failed = bioopt_batch_sample(batch, actions) ||
                 bioopt_batch_step(batch, actions, rewards, flags) ||
                 bioopt_batch_observe(batch, NULL, NULL, scores);
        for (int slot = 0; slot < SLOTS && !failed; slot++) {
            if (flags[slot] & BIOOPT_STEP_COMPLETE) { /* its next step starts a new episode */
                episodes++;
                best = scores[slot] > best ? scores[slot] : best;
            }
        }
    }
    if (failed) {
        fprintf(stderr, "%s\n", bioopt_last_error());
    } else {
        printf("%d random episodes; the best scored %g of %g\n", episodes, best, optimum);
    }

    bioopt_batch_destroy(batch);
    bioopt_env_destroy(env);
    return failed;
}
