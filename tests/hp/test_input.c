/* Reading chains, and drawing them at random. */
#include "folds.h"

#include <math.h>
#include <string.h>

static void check_reads_as(const char *text, const char *rules, const char *expected)
{
    bioopt_env *env = chain_env(text, rules);
    const char *chain = NULL;
    size_t length = 0;
    assert_ok(bioopt_hp_chain(env, &chain, &length, NULL));
    assert_string_equal(chain, expected);
    assert_int_equal(length, strlen(expected));
    bioopt_env_destroy(env);
}

static void each_form_is_read(void **state)
{
    (void)state;
    check_reads_as(" hP\tpH\r\n", "", "HPPH");
    check_reads_as("H2(PH)3P4", "", "HHPHPHPHPPPP");
    check_reads_as("((HP2)2H)2(P)H10", "", "HPPHPPHHPPHPPHPHHHHHHHHHH");
    check_reads_as("MKv LHPG", "hydrophobic=acfilmvwy", "HPHHPPP");
    check_reads_as("HPHP", "hydrophobic=P", "PHPH");
}

static void check_refused(const char *text, const char *rules, bioopt_status status,
                          const char *words)
{
    bioopt_env *env = NULL;
    assert_fails(try_chain(text, rules, &env), status, words);
    assert_null(env);
}

static void bad_input_is_named_with_its_position(void **state)
{
    (void)state;
    check_refused("HPXH", "", BIOOPT_ERROR_INPUT, "'X' at position 3 is not H or P");
    check_refused("HPMK", "", BIOOPT_ERROR_INPUT, "set the option hydrophobic");
    check_refused("H\xc2\xb2", "", BIOOPT_ERROR_INPUT, "byte 0xC2 at position 2");
    check_refused(" \n", "", BIOOPT_ERROR_INPUT, "no residues");
    check_refused("()9", "", BIOOPT_ERROR_INPUT, "no residues");
    check_refused("2HP", "", BIOOPT_ERROR_INPUT, "'2' at position 1");
    check_refused("HP0", "", BIOOPT_ERROR_INPUT, "'0' at position 3");
    check_refused("H(P(H)", "", BIOOPT_ERROR_INPUT, "'(' at position 2 is never closed");
    check_refused("HP)", "", BIOOPT_ERROR_INPUT, "')' at position 3");
    check_refused("(((((((((((((((((H", "", BIOOPT_ERROR_INPUT, "position 17 is nested");
    check_refused("H10001", "", BIOOPT_ERROR_LIMIT, "at most 10000");
    check_refused("(H9999)99999999999999999999999", "", BIOOPT_ERROR_LIMIT, "at most 10000");
    check_refused("MKB", "hydrophobic=M", BIOOPT_ERROR_INPUT, "'B' at position 3");
    check_refused("MK", "hydrophobic=MZ", BIOOPT_ERROR_OPTION, "hydrophobic: 'Z' at position 2");
}

static void a_generator_draws_by_its_seed(void **state)
{
    (void)state;
    bioopt_env *generator = NULL;
    assert_fails(bioopt_hp_generator(0, 0.5, NULL, &generator), BIOOPT_ERROR_ARGUMENT, "not 0 and");
    assert_fails(bioopt_hp_generator(9, NAN, NULL, &generator), BIOOPT_ERROR_ARGUMENT, "and nan");
    assert_ok(bioopt_hp_generator(2000, 0.3, NULL, &generator));
    assert_fails(bioopt_hp_chain(generator, NULL, NULL, NULL), BIOOPT_ERROR_ARGUMENT, "instance");
    bioopt_env *drawn[3];
    const char *chains[3];
    for (size_t i = 0; i < 3; i++) {
        assert_ok(bioopt_env_draw(generator, i / 2, &drawn[i]));
        assert_ok(bioopt_hp_chain(drawn[i], &chains[i], NULL, NULL));
    }
    assert_string_equal(chains[0], chains[1]);
    assert_string_not_equal(chains[0], chains[2]);
    int h_count = 0;
    for (size_t i = 0; i < 2000; i++) {
        h_count += chains[0][i] == 'H';
    }
    assert_near(h_count, 600, 80);
    for (size_t i = 0; i < 3; i++) {
        bioopt_env_destroy(drawn[i]);
    }
    bioopt_env_destroy(generator);
}

static bioopt_status make_and_show(void *context)
{
    bioopt_env *env = NULL;
    bioopt_episode *episode = NULL;
    bioopt_buffer *text = NULL;
    const int way = *(int *)context;
    bioopt_status status = way == 0   ? bioopt_hp_create("(HP)40", NULL, &env)
                           : way == 1 ? bioopt_hp_standard("3D48.1", NULL, &env)
                                      : bioopt_hp_generator(9, 0.5, NULL, &env);
    if (status == BIOOPT_OK) {
        status = bioopt_episode_create(env, 1, &episode);
    }
    if (status == BIOOPT_OK) {
        status = bioopt_episode_format(episode, BIOOPT_FORMAT_TEXT, &text);
    }
    bioopt_buffer_destroy(text);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (int way = 0; way < 3; way++) {
        fail_each_allocation(make_and_show, &way);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_read),
        cmocka_unit_test(bad_input_is_named_with_its_position),
        cmocka_unit_test(a_generator_draws_by_its_seed),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
