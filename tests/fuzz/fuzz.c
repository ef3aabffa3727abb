#include "fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

const fuzz_target *const fuzz_targets[TARGET_COUNT] = {
    &reads_target,    &counts_target,     &sheet_target,   &table_target,     &settings_target,
    &result_target,   &checkpoint_target, &policy_target,  &clone_target,     &chains_target,
    &energies_target, &scores_target,     &contigs_target, &alignment_target, &puzzles_target,
};

void seeds_add(seed_list *seeds, const void *bytes, size_t size)
{
    bioopt_buffer seed = {0};
    buffer_append(&seed, bytes, size);
    assert_ok(GROW(seeds->items, seeds->capacity, seeds->count + 1));
    seeds->items[seeds->count++] = seed;
}

void seeds_take(seed_list *seeds, bioopt_buffer *made)
{
    seeds_add(seeds, made->bytes, made->size);
    bioopt_buffer_destroy(made);
}

void seeds_clear(seed_list *seeds)
{
    for (size_t i = 0; i < seeds->count; i++) {
        buffer_clear(&seeds->items[i]);
    }
    memory_free(seeds->items);
}

seed_list target_prepare(const fuzz_target *target)
{
    seed_list seeds = {0};
    for (const char *const *text = target->texts; text && *text; text++) {
        seeds_add(&seeds, *text, strlen(*text));
    }
    if (target->prepare) {
        target->prepare(&seeds);
    }
    return seeds;
}

/* The copy has nothing after it, so that a sanitizer sees any reading past its end. */
static bioopt_status load_copy(const fuzz_target *target, const void *bytes, size_t size)
{
    char *copy = NULL;
    assert_ok(COPY(copy, bytes, size));
    error_set("%s", "");
    const bioopt_status status = target->load(copy, size);
    memory_free(copy);
    return status;
}

bioopt_status target_run(const fuzz_target *target, const void *bytes, size_t size)
{
    bioopt_status status = load_copy(target, bytes, size);
    if (target->repair && size > 0) {
        bioopt_buffer file = {0};
        buffer_append(&file, bytes, size);
        target->repair(&file);
        if (memcmp(file.bytes, bytes, size) != 0) {
            status = load_copy(target, file.bytes, size);
        }
        buffer_clear(&file);
    }
    return status;
}

bool check_verdict(bioopt_status status, const char *file, int line)
{
    const bool blames_input = status == BIOOPT_ERROR_INPUT || status == BIOOPT_ERROR_LIMIT ||
                              status == BIOOPT_ERROR_OPTION;
    if (!blames_input || !*bioopt_last_error()) {
        check_status(status, BIOOPT_OK, "", file, line);
    }
    return status == BIOOPT_OK;
}

const char *as_file(const void *bytes, size_t size)
{
    static const char *path; /* made once, as scratch paths are kept to the end */
    path = path ? path : scratch_path("input");
    remove(path); /* some file systems flush a file that is overwritten */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

bioopt_options *options_with(bioopt_status (*create)(bioopt_options **), const char *settings)
{
    bioopt_options *options = NULL;
    assert_ok(create(&options));
    set_options(options, settings);
    return options;
}

bool run_briefly(bioopt_run *run, size_t rounds)
{
    bioopt_stop stop = BIOOPT_STOP_NONE;
    for (; rounds > 0 && stop == BIOOPT_STOP_NONE; rounds--) {
        if (!accepted(bioopt_run_advance(run, 0, &stop))) {
            return false;
        }
    }
    return stop != BIOOPT_STOP_NONE;
}

void play_briefly(const bioopt_env *env)
{
    enum { STEPS = 12 };
    size_t count = 0;
    int32_t *actions = NULL;
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_env_spec(env, NULL, &count, NULL, NULL));
    assert_ok(ALLOC(actions, count));
    assert_ok(bioopt_episode_create(env, 1, &episode));
    for (size_t step = 0; step < STEPS; step++) {
        assert_ok(bioopt_episode_legal(episode, &count, actions, NULL));
        if (count > 0) {
            assert_ok(bioopt_episode_step(episode, actions[step % count], NULL, NULL));
        }
    }
    try_writing(bioopt_episode_format, episode, BIOOPT_FORMAT_TEXT);
    try_writing(bioopt_episode_format, episode, BIOOPT_FORMAT_JSON);
    bioopt_episode_destroy(episode);
    memory_free(actions);
}

bioopt_status write_records(const bioopt_puzzles *puzzles, bioopt_buffer **text)
{
    size_t count = 0;
    TRY(bioopt_puzzles_count(puzzles, &count));
    return bioopt_puzzles_format(puzzles, 0, count, BIOOPT_FORMAT_JSON, text);
}

void assert_same_bytes(const bioopt_buffer *actual, const bioopt_buffer *expected)
{
    if (actual->size != expected->size ||
        (actual->size > 0 && memcmp(actual->bytes, expected->bytes, actual->size) != 0)) {
        fail_msg("\"%.400s\" is not \"%.400s\"", actual->bytes, expected->bytes);
    }
}
