/* Q-learning on a built-in environment: folding a chain of 20 residues.
 *
 *     cc learn_hp.c $(pkg-config --cflags --libs bioopt) -o learn_hp */
#include <bioopt/bioopt.h>

#include <stdio.h>

int main(void)
{
    bioopt_env *env = NULL;
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    bioopt_lesson *lesson = NULL;
    bioopt_buffer *report = NULL;
    const char *text = NULL;

    /* Each call gives BIOOPT_OK, which is 0, so the first failure ends the chain. */
    const int failed = bioopt_hp_create("HPHPPHHPHPPHPHHPPHPH", NULL, &env) ||
                       bioopt_learn_options_create(&options) ||
                       bioopt_options_set(options, "learner", "qlearning") ||
                       bioopt_options_set_int(options, "target", -9) ||
                       bioopt_learn_start(env, NULL, options, &run) || bioopt_run_finish(run) ||
                       bioopt_learn_result(run, &lesson) ||
                       bioopt_lesson_format(lesson, BIOOPT_FORMAT_TEXT, &report) ||
                       bioopt_buffer_view(report, &text, NULL);
    if (failed) {
        fprintf(stderr, "%s\n", bioopt_last_error());
    } else {
        fputs(text, stdout);
    }

    bioopt_buffer_destroy(report);
    bioopt_lesson_destroy(lesson);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    bioopt_env_destroy(env);
    return failed;
}
