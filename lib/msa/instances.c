/* The ways to get a puzzle environment: from values, from JSON, by name, or from a generator. */
#include "core/text.h"
#include "msa/environment.h"
#include "msa/puzzle_generator.h"
#include "msa/records.h"

bioopt_status bioopt_puzzle_create(const char *const *sequences, size_t count,
                                   const char *const *guides, size_t rows, size_t tokens,
                                   double par, const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    TRY(puzzle_check_size(count, rows));
    REQUIRE(sequences && guides);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(sequences[i]);
    }
    for (size_t row = 0; row < rows; row++) {
        REQUIRE(guides[row]);
    }
    puzzle game;
    TRY(puzzle_init(&game, &(puzzle_text){sequences, count, guides, rows, tokens, par}));
    return puzzle_env_create(&game, options, env);
}

static bioopt_status load(source from, const bioopt_options *options, bioopt_env **env)
{
    bioopt_puzzles *list = NULL;
    TRY(records_load(from, &list));
    const bioopt_status status =
        list->count == 1
            ? bioopt_puzzles_env(list, 0, options, env)
            : FAIL(BIOOPT_ERROR_INPUT, "%s: there are %zu puzzles, where one is wanted", from.name,
                   list->count);
    bioopt_puzzles_destroy(list);
    return status;
}

bioopt_status bioopt_puzzle_read(const char *path, const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(path);
    return load(source_file(path), options, env);
}

bioopt_status bioopt_puzzle_parse(const void *bytes, size_t size, const bioopt_options *options,
                                  bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(bytes || size == 0);
    return load(source_memory("the puzzle", bytes, size), options, env);
}

typedef struct {
    puzzle_size size;
    bioopt_options *options;
} recipe;

static bioopt_status draw(const void *context, uint64_t seed, bioopt_env **instance)
{
    const recipe *self = context;
    puzzle game;
    TRY(puzzle_generate(self->size, seed, &game));
    return puzzle_env_create(&game, self->options, instance);
}

static void destroy_recipe(void *context)
{
    recipe *self = context;
    bioopt_options_destroy(self->options);
    memory_free(self);
}

bioopt_status bioopt_puzzle_generator(size_t count, size_t length, size_t rows, size_t tokens,
                                      const bioopt_options *options, bioopt_env **env)
{
    static const generator_kind kind = {draw, destroy_recipe};
    REQUIRE_OUT(env);
    recipe *self = NULL;
    TRY(ALLOC(self, 1));
    self->size = (puzzle_size){count, length, rows, tokens};
    return env_create_generator(&kind, self, puzzle_options_copy(options, &self->options), env);
}

/* Each is the generator's puzzle for the seed 1. tests/msa/test_optima.c proves the optima, and so
 * also notices any change in the generator. */
static const struct {
    const char *name;
    puzzle_size size;
    double optimum;
} standards[] = {
    {"3x3", {3, 3, 5, 3}, 9.9},          {"6x5", {6, 5, 8, 6}, 26.8},
    {"7x9", {7, 9, 12, 13}, 56.15},      {"9x7", {9, 7, 10, 12}, 56.05},
    {"12x9", {12, 9, 12, 20}, 83.4},     {"16x10", {16, 10, 13, 24}, 137.8},
    {"19x10", {19, 10, 13, 30}, 168.55},
};

bioopt_status bioopt_puzzle_standard(const char *name, const bioopt_options *options,
                                     bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(name);
    for (size_t i = 0; i < LENGTH(standards); i++) {
        if (text_same_name(name, standards[i].name)) {
            puzzle game;
            TRY(puzzle_generate(standards[i].size, 1, &game));
            TRY(puzzle_env_create(&game, options, env));
            (*env)->best_known = standards[i].optimum;
            (*env)->proven = true;
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT, "there is no standard puzzle called %s", name);
}

bioopt_status bioopt_puzzle_standard_name(size_t index, const char **name)
{
    REQUIRE(name);
    *name = index < LENGTH(standards) ? standards[index].name : NULL;
    return BIOOPT_OK;
}
