/* A fuzz target gives any bytes to a parser, and puts to use whatever that accepts, since a loader
 * that lets inconsistent data through only crashes later. Its properties are CMocka assertions. */
#pragma once

#include "core/buffer.h"
#include "core/memory.h"
#include "support/support.h"

typedef struct {
    bioopt_buffer *items;
    size_t count;
    size_t capacity;
} seed_list;

typedef struct {
    const char *name;
    /* Gives the parser's verdict, which for a seed is BIOOPT_OK. */
    bioopt_status (*load)(const char *bytes, size_t size);
    const char *const *texts;            /* seeds, ended by NULL */
    void (*prepare)(seed_list *seeds);   /* makes more seeds, and whatever `load` needs */
    void (*repair)(bioopt_buffer *file); /* mends checksums, which no mutation would get past */
} fuzz_target;

extern const fuzz_target reads_target, counts_target, sheet_target, table_target, settings_target,
    result_target, checkpoint_target, policy_target, clone_target, chains_target, energies_target,
    scores_target, contigs_target, alignment_target, puzzles_target;

enum { TARGET_COUNT = 15 };
extern const fuzz_target *const fuzz_targets[TARGET_COUNT];

/* Call this before a target is run. */
seed_list target_prepare(const fuzz_target *target);
void seeds_clear(seed_list *seeds);

/* Loads the bytes as they are, and again if they can be repaired. Gives the last verdict. */
bioopt_status target_run(const fuzz_target *target, const void *bytes, size_t size);

/* For the targets. */

void seeds_add(seed_list *seeds, const void *bytes, size_t size);

/* Destroys `made`. */
void seeds_take(seed_list *seeds, bioopt_buffer *made);

/* Whether a call succeeded. If not, it must have blamed its input, and said why. */
#define accepted(call) check_verdict(call, __FILE__, __LINE__)
bool check_verdict(bioopt_status status, const char *file, int line);

/* The path of a scratch file that holds these bytes until the next call. */
const char *as_file(const void *bytes, size_t size);

bioopt_options *options_with(bioopt_status (*create)(bioopt_options **), const char *settings);

/* Works for at most `rounds`, and gives whether the run has stopped without failing. */
bool run_briefly(bioopt_run *run, size_t rounds);

/* Takes a few legal actions, and shows the episode. */
void play_briefly(const bioopt_env *env);

/* All of them, as JSON. */
bioopt_status write_records(const bioopt_puzzles *puzzles, bioopt_buffer **text);

void assert_same_bytes(const bioopt_buffer *actual, const bioopt_buffer *expected);

/* Calls a function whose last argument receives a buffer. It may refuse, as accepted() allows. */
#define try_writing(write, ...)                                                                    \
    do {                                                                                           \
        bioopt_buffer *written_ = NULL;                                                            \
        accepted(write(__VA_ARGS__, &written_));                                                   \
        bioopt_buffer_destroy(written_);                                                           \
    } while (0)

/* What `write` makes of a bioopt_KIND must parse, and then be written the same again. */
#define assert_round_trip(kind, write, handle)                                                     \
    do {                                                                                           \
        bioopt_buffer *first_ = NULL;                                                              \
        bioopt_buffer *second_ = NULL;                                                             \
        bioopt_##kind *parsed_ = NULL;                                                             \
        assert_ok(write(handle, &first_));                                                         \
        assert_ok(bioopt_##kind##_parse(first_->bytes, first_->size, &parsed_));                   \
        assert_ok(write(parsed_, &second_));                                                       \
        assert_same_bytes(second_, first_);                                                        \
        bioopt_##kind##_destroy(parsed_);                                                          \
        bioopt_buffer_destroy(first_);                                                             \
        bioopt_buffer_destroy(second_);                                                            \
    } while (0)
