#include "orders.h"

#include <stdio.h>

bioopt_options *assembly_options(const char *settings)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_assembly_options_create(&options));
    set_options(options, settings);
    return options;
}

bioopt_env *reads_env(const char *const *reads, size_t count, const char *genome,
                      const char *settings)
{
    bioopt_options *options = assembly_options(settings);
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_create(reads, count, genome, options, &env));
    bioopt_options_destroy(options);
    return env;
}

static const char *paper_path(const char *name, const char *part)
{
    char path[100];
    (void)snprintf(path, sizeof path, "assembly/gymnome/%s.%s.fa", name, part);
    return data_path(path);
}

bioopt_env *paper_env(const char *name, const char *settings)
{
    const char *reads = paper_path(name, "reads");
    const char *genome = paper_path(name, "genome");
    bioopt_options *options = assembly_options(settings);
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_read(reads, genome, options, &env));
    bioopt_options_destroy(options);
    return env;
}

bioopt_episode *play_order(const bioopt_env *env, const int32_t *order, size_t count)
{
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_episode_create(env, 0, &episode));
    for (size_t i = 0; i < count; i++) {
        assert_ok(bioopt_episode_step(episode, order[i], NULL, NULL));
    }
    return episode;
}

void assert_consensus(const bioopt_episode *episode, const char *expected)
{
    bioopt_buffer *sequence = NULL;
    const char *bases = NULL;
    assert_ok(bioopt_assembly_consensus(episode, &sequence));
    assert_ok(bioopt_buffer_view(sequence, &bases, NULL));
    assert_string_equal(bases, expected);
    bioopt_buffer_destroy(sequence);
}

void assert_measures(const bioopt_episode *episode, int32_t dm, int32_t rm)
{
    int32_t actual_dm = -1;
    int32_t actual_rm = -1;
    assert_ok(bioopt_assembly_measures(episode, &actual_dm, &actual_rm));
    assert_int_equal(actual_dm, dm);
    assert_int_equal(actual_rm, rm);
}

double bound_of(const bioopt_env *env)
{
    double bound = 0;
    assert_ok(bioopt_env_objective(env, NULL, &bound, NULL, NULL));
    return bound;
}
