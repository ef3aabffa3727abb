/* Targets for what has been learnt: policies and clones. */
#include "fuzz/fuzz.h"

#include "io/source.h"

#include <string.h>

enum { HEADER_AT = sizeof(uint64_t) }; /* in safetensors */

/* Makes the stated size that of the JSON header. A file without a checksum is taken on trust, so
 * that key is misspelt. */
static void repair_safetensors(bioopt_buffer *file)
{
    size_t end = HEADER_AT;
    for (int depth = 0; end < file->size && (depth > 0 || end == HEADER_AT); end++) {
        depth += (file->bytes[end] == '{') - (file->bytes[end] == '}');
    }
    if (end < file->size) {
        const uint64_t size = end + strspn(file->bytes + end, " \n") - HEADER_AT;
        memcpy(file->bytes, &size, sizeof size);
    }
    char *key = memmem(file->bytes, file->size, "checksum", strlen("checksum"));
    if (key) {
        *key = 'C';
    }
}

/* One whose states form a tree, and one whose states merge. */
static bioopt_env *policy_envs[2];

static void prepare_policy(seed_list *seeds)
{
    static const char *const reads[] = {"ACGT", "GTTA", "TACC", "CCAG"};
    static const char *const learners[] = {
        "learner=qlearning states=exact episodes=4",
        "learner=qlearning states=compact episodes=4",
        "learner=nrpa episodes=4",
        "learner=dqn hidden=2 layers=1 replay=64 episodes=2",
    };
    if (!policy_envs[0]) {
        assert_ok(bioopt_hp_create("HPHPPH", NULL, &policy_envs[0]));
        assert_ok(bioopt_assembly_create(reads, LENGTH(reads), NULL, NULL, &policy_envs[1]));
    }
    for (size_t i = 0; i < LENGTH(learners) * LENGTH(policy_envs); i++) {
        bioopt_options *options =
            options_with(bioopt_learn_options_create, learners[i / LENGTH(policy_envs)]);
        bioopt_run *run = NULL;
        bioopt_policy *policy = NULL;
        bioopt_buffer *file = NULL;
        assert_ok(bioopt_learn_start(policy_envs[i % LENGTH(policy_envs)], NULL, options, &run));
        assert_ok(bioopt_run_finish(run));
        assert_ok(bioopt_learn_policy(run, &policy));
        assert_ok(bioopt_policy_encode(policy, &file));
        seeds_take(seeds, file);
        bioopt_policy_destroy(policy);
        bioopt_run_destroy(run);
        bioopt_options_destroy(options);
    }
}

static void repair_policy(bioopt_buffer *file)
{
    if (file->size > HEADER_AT && file->bytes[HEADER_AT] == '{') {
        repair_safetensors(file);
    } else if (file->size > sizeof(uint32_t)) {
        const size_t size = file->size - sizeof(uint32_t);
        const uint32_t checksum = checksum_update(0, file->bytes, size);
        memcpy(file->bytes + size, &checksum, sizeof checksum);
    }
}

/* Each learner refuses the forms of policy that are not its own. */
static void learn_from(const bioopt_policy *policy, const bioopt_env *env)
{
    static const char *const learners[] = {
        "learner=qlearning states=exact",
        "learner=qlearning states=compact",
        "learner=pruning",
        "learner=nrpa",
        "learner=dqn hidden=2 layers=1 replay=64 batch=2 update_every=2",
    };
    for (size_t i = 0; i < LENGTH(learners); i++) {
        bioopt_options *options = options_with(bioopt_learn_options_create, learners[i]);
        bioopt_run *run = NULL;
        set_options(options, "episodes=3 stop_at_bound=0");
        if (accepted(bioopt_learn_start(env, policy, options, &run))) {
            /* Only playing shows that a table names an illegal action. */
            const bioopt_status status = bioopt_run_finish(run);
            assert_true(status == BIOOPT_OK || status == BIOOPT_ERROR_ACTION);
        }
        bioopt_run_destroy(run);
        bioopt_options_destroy(options);
    }
}

static bioopt_status load_policy(const char *bytes, size_t size)
{
    bioopt_policy *loaded = NULL;
    const bioopt_status status = bioopt_policy_parse(bytes, size, &loaded);
    if (!accepted(status)) {
        return status;
    }
    assert_round_trip(policy, bioopt_policy_encode, loaded);
    for (size_t i = 0; i < LENGTH(policy_envs); i++) {
        bioopt_episode *episode = NULL;
        assert_ok(bioopt_episode_create(policy_envs[i], 1, &episode));
        if (accepted(bioopt_policy_play(loaded, episode))) {
            learn_from(loaded, policy_envs[i]);
        }
        bioopt_episode_destroy(episode);
    }
    bioopt_policy_destroy(loaded);
    return status;
}

const fuzz_target policy_target = {"policy", load_policy, NULL, prepare_policy, repair_policy};

static bioopt_puzzles *demonstrations;

static void prepare_clone(seed_list *seeds)
{
    static const char records[] =
        "{\"sequences\":[\"AC\",\"C\"],\"guides\":[\"A\",\"C\",\"G\"],\"tokens\":2,"
        "\"solution\":[\"AC\",\"-C\"]}\n"
        "{\"sequences\":[\"G\",\"TG\"],\"guides\":[\"T\",\"G\"],\"tokens\":1,"
        "\"solution\":[\"-G\",\"TG\"]}\n";
    static const char *const designs[] = {"network=fcn layers=2 kernel=1 lifts=0",
                                          "network=transformer layers=1 heads=1 lifts=2"};
    assert_ok(bioopt_puzzles_parse(records, strlen(records), &demonstrations));
    for (size_t i = 0; i < LENGTH(designs); i++) {
        bioopt_options *options = options_with(bioopt_imitate_options_create, designs[i]);
        bioopt_run *run = NULL;
        bioopt_clone *clone = NULL;
        bioopt_buffer *file = NULL;
        set_options(options, "channels=2 sight=0 epochs=0 held_out=0");
        assert_ok(bioopt_imitate_start(demonstrations, options, &run));
        assert_ok(bioopt_run_finish(run));
        assert_ok(bioopt_imitate_result(run, &clone));
        assert_ok(bioopt_clone_encode(clone, &file));
        seeds_take(seeds, file);
        bioopt_clone_destroy(clone);
        bioopt_run_destroy(run);
        bioopt_options_destroy(options);
    }
}

/* Whatever the weights, the solutions keep the rules, which parsing checks. */
static bioopt_status load_clone(const char *bytes, size_t size)
{
    bioopt_clone *loaded = NULL;
    const bioopt_status status = bioopt_clone_parse(bytes, size, &loaded);
    if (accepted(status)) {
        bioopt_run *run = NULL;
        bioopt_puzzles *solved = NULL;
        assert_round_trip(clone, bioopt_clone_encode, loaded);
        assert_ok(bioopt_clone_play_start(loaded, demonstrations, NULL, &run));
        assert_ok(bioopt_run_finish(run));
        assert_ok(bioopt_play_result(run, &solved));
        assert_round_trip(puzzles, write_records, solved);
        bioopt_puzzles_destroy(solved);
        bioopt_run_destroy(run);
    }
    bioopt_clone_destroy(loaded);
    return status;
}

const fuzz_target clone_target = {"clone", load_clone, NULL, prepare_clone, repair_safetensors};
