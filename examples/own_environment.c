/* An environment of your own: write a DNA barcode, one base a step. A base earns 1 if it makes a
 * pair of neighbours that has not been seen, and no base may follow itself.
 *
 *     cc own_environment.c $(pkg-config --cflags --libs bioopt) -o own_environment */
#include <bioopt/bioopt.h>

#include <stdio.h>

enum { LENGTH = 13 };

typedef struct {
    int length;
    int last;
    unsigned pairs_seen;
} barcode;

static int32_t reset(void *state, uint64_t seed, void *user)
{
    (void)seed, (void)user;
    *(barcode *)state = (barcode){.length = 1, .last = 0}; /* it starts with A */
    return 0;
}

static int32_t legal(const void *state, uint8_t *mask, void *user)
{
    (void)user;
    mask[((const barcode *)state)->last] = 0;
    return 0;
}

static int32_t step(void *state, int32_t base, double *reward, int32_t *done, void *user)
{
    (void)user;
    barcode *code = state;
    const unsigned pair = 1U << (4 * code->last + base);
    *reward = !(code->pairs_seen & pair);
    *code = (barcode){code->length + 1, base, code->pairs_seen | pair};
    *done = code->length == LENGTH;
    return 0;
}

int main(void)
{
    bioopt_options *traits = NULL;
    bioopt_builder *builder = NULL;
    bioopt_env *env = NULL;
    bioopt_run *run = NULL;
    bioopt_lesson *lesson = NULL;
    bioopt_buffer *report = NULL;
    const char *text = NULL;
    const int failed =
        bioopt_builder_options_create(&traits) || bioopt_options_set_int(traits, "actions", 4) ||
        bioopt_options_set_int(traits, "state_size", sizeof(barcode)) ||
        bioopt_options_set_int(traits, "bound", LENGTH - 1) ||
        bioopt_options_set(traits, "deterministic", "true") ||
        bioopt_builder_create("barcode", traits, NULL, NULL, &builder) ||
        bioopt_builder_set_reset(builder, reset) || bioopt_builder_set_step(builder, step) ||
        bioopt_builder_set_legal(builder, legal) || bioopt_builder_finish(builder, &env) ||
        bioopt_learn_start(env, NULL, NULL, &run) || bioopt_run_finish(run) ||
        bioopt_learn_result(run, &lesson) ||
        bioopt_lesson_format(lesson, BIOOPT_FORMAT_TEXT, &report) ||
        bioopt_buffer_view(report, &text, NULL);
    fprintf(failed ? stderr : stdout, "%s\n", failed ? bioopt_last_error() : text);

    bioopt_buffer_destroy(report);
    bioopt_lesson_destroy(lesson);
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
    bioopt_builder_destroy(builder);
    bioopt_options_destroy(traits);
    return failed;
}
