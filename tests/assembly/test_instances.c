/* Where instances come from: files, the generator and the standard list. */
#include "core/memory.h"
#include "orders.h"
#include "support/toys.h"

#include <string.h>

static const char *read_of(const bioopt_env *env, size_t read)
{
    const char *bases = NULL;
    assert_ok(bioopt_assembly_sequence(env, read, &bases));
    return bases;
}

static const char *genome_of(const bioopt_env *env)
{
    const char *genome = NULL;
    assert_ok(bioopt_assembly_reference(env, &genome, NULL, NULL));
    return genome;
}

static void files_may_be_in_any_case_and_rna(void **state)
{
    (void)state;
    const char *reads =
        scratch_text("reads.fq", "@a\r\nacgu\r\n+\r\nIIII\r\n@b\r\nGUn\r\n+\r\nIII\r\n");
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_read(reads, scratch_text("genome.fa", ">g\nAC\ngtN\n"), NULL, &env));
    assert_string_equal(read_of(env, 0), "ACGT");
    assert_string_equal(read_of(env, 1), "GTN");
    assert_string_equal(genome_of(env), "ACGTN");
    bioopt_env_destroy(env);
}

static void bad_files_are_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", NULL, "reads.fa: there are no sequences"},
        {">a\n>b\n", NULL, "reads.fa: there are no bases"},
        {"ACGT\n", NULL, "not FASTA"},
        {">a\nAC\n>b\nGG\n", ">g\nACGT\n", "sequence 2 is not in the genome"},
        {">a\nAC\n", ">g\nAC\n>h\nAC\n", "genome.fa: the genome must be one sequence"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_env *env = NULL;
        const char *reads = scratch_text("reads.fa", cases[i][0]);
        const char *genome = cases[i][1] ? scratch_text("genome.fa", cases[i][1]) : NULL;
        assert_fails(bioopt_assembly_read(reads, genome, NULL, &env), BIOOPT_ERROR_INPUT,
                     cases[i][2]);
        assert_null(env);
    }
}

static void impossible_instances_are_refused(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    bioopt_options *seminal = assembly_options("reward=seminal");
    assert_fails(bioopt_assembly_create(NULL, 0, NULL, NULL, &env), BIOOPT_ERROR_INPUT, "no reads");
    assert_fails(bioopt_assembly_create((const char *[]){"AC", "A-C"}, 2, NULL, NULL, &env),
                 BIOOPT_ERROR_INPUT, "letter 2 of sequence 2");
    assert_fails(bioopt_assembly_generator(NULL, 5, 3, 6, NULL, &env), BIOOPT_ERROR_ARGUMENT,
                 "cannot be cut");
    assert_fails(bioopt_assembly_generator("ACGNACG", 4, 3, 2, NULL, &env), BIOOPT_ERROR_INPUT,
                 "no stretch");
    assert_fails(bioopt_assembly_generator(NULL, 50, 10001, 5, NULL, &env), BIOOPT_ERROR_LIMIT,
                 "10000 reads");
    assert_fails(bioopt_assembly_generator(NULL, 70000, 2, 65536, NULL, &env), BIOOPT_ERROR_LIMIT,
                 "in a read");
    assert_fails(bioopt_assembly_generator(NULL, 900, 1001, 100, seminal, &env), BIOOPT_ERROR_LIMIT,
                 "seminal");
    assert_fails(bioopt_assembly_standard("25_10_8", NULL, &env), BIOOPT_ERROR_ARGUMENT,
                 "random_25_10_8");
    bioopt_options_destroy(seminal);

    env = reads_env((const char *[]){"AC"}, 1, NULL, "");
    assert_fails(bioopt_assembly_reference(env, NULL, NULL, NULL), BIOOPT_ERROR_STATE, "genome");
    bioopt_env_destroy(env);
}

/* Twelve reads of 20 bases barely cover 220. */
static void generated_reads_cover_their_target(void **state)
{
    (void)state;
    bioopt_env *generator = NULL;
    assert_ok(bioopt_assembly_generator(NULL, 220, 12, 20, NULL, &generator));
    for (uint64_t seed = 0; seed < 30; seed++) {
        bioopt_env *env = NULL;
        int32_t order[12];
        assert_ok(bioopt_env_draw(generator, seed, &env));
        const char *genome = NULL;
        assert_ok(bioopt_assembly_reference(env, &genome, order, NULL));
        const char *end = genome + 1;
        for (size_t i = 0; i < LENGTH(order); i++) {
            const char *place = strstr(genome, read_of(env, (size_t)order[i]));
            assert_true(place < end);
            end = place + strlen(read_of(env, (size_t)order[i]));
        }
        assert_ptr_equal(end, genome + 220);
        assert_int_equal(*end, '\0');
        bioopt_env_destroy(env);
    }
    bioopt_env_destroy(generator);
}

static void targets_come_from_every_plain_stretch_by_seed(void **state)
{
    (void)state;
    static const char targets[] = "AACC ACCG GGTT TATA";
    const char *path = scratch_text("two.fa", ">a\nAACCGNggtt\n>b\nCC\n>c\nTATA\n");
    bioopt_env *generator = NULL;
    unsigned seen = 0;
    assert_ok(bioopt_assembly_generator_read(path, 4, 3, 2, NULL, &generator));
    for (uint64_t seed = 0; seed < 50; seed++) {
        bioopt_env *env = NULL;
        bioopt_env *again = NULL;
        assert_ok(bioopt_env_draw(generator, seed, &env));
        assert_ok(bioopt_env_draw(generator, seed, &again));
        assert_contains(targets, genome_of(env));
        assert_string_equal(read_of(env, 1), read_of(again, 1));
        seen |= 1U << (strstr(targets, genome_of(env)) - targets) / 5;
        bioopt_env_destroy(env);
        bioopt_env_destroy(again);
    }
    assert_int_equal(seen, 15);
    bioopt_env_destroy(generator);
}

/* An order that meets the bound is a proof. */
static void standard_optima_are_proven(void **state)
{
    (void)state;
    const char *name = NULL;
    for (size_t i = 0; i < 23; i++) {
        bioopt_env *env = NULL;
        double optimum = 0;
        assert_ok(bioopt_assembly_standard_name(i, &name));
        assert_ok(bioopt_assembly_standard(name, NULL, &env));
        assert_ok(bioopt_env_objective(env, NULL, NULL, &optimum, NULL));
        const lesson_facts facts = learn_with(env, "");
        assert_near(bound_of(env), optimum, 0);
        assert_near(facts.best, optimum, 0);
        assert_near(facts.greedy, optimum, 0);
        assert_true(facts.proven);
        bioopt_env_destroy(env);
    }
    assert_ok(bioopt_assembly_standard_name(23, &name));
    assert_null(name);
}

static void the_papers_largest_instance_is_solved(void **state)
{
    (void)state;
    bioopt_env *env = paper_env("4224_230_75", "");
    assert_near(learn_with(env, "target=13026").best, 13026, 0);
    bioopt_env_destroy(env);
}

typedef struct {
    bioopt_options *options;
    const char *path;
} inputs;

static bioopt_status make_and_report(void *context)
{
    const bioopt_options *options = ((const inputs *)context)->options;
    const char *path = ((const inputs *)context)->path;
    bioopt_env *envs[3] = {0};
    bioopt_episode *episode = NULL;
    bioopt_buffer *text = NULL;
    double pm = 0;
    bioopt_status status = bioopt_assembly_read(path, path, options, &envs[0]);
    status = status ? status : bioopt_assembly_generator_read(path, 8, 3, 4, options, &envs[1]);
    status = status ? status : bioopt_assembly_standard("random_25_10_8", options, &envs[2]);
    status = status ? status : bioopt_episode_create(envs[1], 1, &episode);
    status = status ? status : bioopt_episode_step(episode, 0, NULL, NULL);
    status = status ? status : bioopt_assembly_pm(episode, &pm, NULL);
    status = status ? status : bioopt_episode_format(episode, BIOOPT_FORMAT_JSON, &text);
    bioopt_buffer_destroy(text);
    bioopt_episode_destroy(episode);
    for (size_t i = 0; i < LENGTH(envs); i++) {
        bioopt_env_destroy(envs[i]);
    }
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    inputs given = {assembly_options("reward=seminal"), scratch_text("one.fa", ">a\nACGTTGCATC\n")};
    fail_each_allocation(make_and_report, &given);
    bioopt_options_destroy(given.options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_may_be_in_any_case_and_rna),
        cmocka_unit_test(bad_files_are_named),
        cmocka_unit_test(impossible_instances_are_refused),
        cmocka_unit_test(generated_reads_cover_their_target),
        cmocka_unit_test(targets_come_from_every_plain_stretch_by_seed),
        cmocka_unit_test(standard_optima_are_proven),
        cmocka_unit_test(the_papers_largest_instance_is_solved),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
