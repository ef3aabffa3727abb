/* A packed record is a run of numbers, seven bits to a byte, and of texts with their zero bytes. It
 * ends with the boards of its front as they are, aligned so that they can be read in place. */
#include "msa/records.h"

#include "msa/environment.h"

#include <string.h>

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS, MOST_DIGITS = 10 };

static void put_number(bioopt_buffer *packed, uint64_t number)
{
    uint8_t *digits = (uint8_t *)buffer_reserve(packed, MOST_DIGITS);
    if (!digits) {
        return;
    }
    size_t count = 0;
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS) {
        digits[count++] = (uint8_t)(number | MORE_DIGITS);
    }
    digits[count++] = (uint8_t)number;
    buffer_commit(packed, count);
}

static uint64_t take_number(const char **at)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += DIGIT_BITS) {
        const uint8_t digit = (uint8_t) * (*at)++;
        number |= (uint64_t)(digit % MORE_DIGITS) << shift;
        if (digit < MORE_DIGITS) {
            return number;
        }
    }
}

/* NULL and empty text are packed alike, and come back as NULL. */
static void put_text(bioopt_buffer *packed, const char *text)
{
    buffer_append(packed, text ? text : "", text ? strlen(text) + 1 : 1);
}

static const char *take_text(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return *text ? text : NULL;
}

static void put_board(bioopt_buffer *packed, const row_set *board, size_t count)
{
    put_number(packed, board != NULL);
    for (size_t i = 0; board && i < count; i++) {
        put_number(packed, board[i]);
    }
}

static bool take_board(const char **at, row_set *board, size_t count)
{
    const bool present = take_number(at);
    for (size_t i = 0; present && i < count; i++) {
        board[i] = take_number(at);
    }
    return present;
}

static void put_game(bioopt_buffer *packed, const puzzle *game)
{
    put_number(packed, game->column_count);
    put_number(packed, game->rows);
    put_number(packed, game->tokens);
    buffer_append(packed, &game->par, sizeof game->par);
    for (size_t i = 0; i < game->column_count; i++) {
        put_text(packed, game->columns[i].letters);
    }
    for (size_t row = 0; row < game->rows; row++) {
        put_text(packed, game->guides[row]);
    }
}

static void take_game(const char **at, puzzle *game)
{
    const char *sequences[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    puzzle_text text = {.sequences = sequences, .guides = guides};
    text.count = take_number(at);
    text.rows = take_number(at);
    text.tokens = take_number(at);
    memcpy(&text.par, *at, sizeof text.par);
    *at += sizeof text.par;
    for (size_t i = 0; i < text.count; i++) {
        sequences[i] = take_text(at);
    }
    for (size_t row = 0; row < text.rows; row++) {
        guides[row] = take_text(at);
    }
    puzzle_fill(game, &text);
}

static void put_origin(bioopt_buffer *packed, const puzzle_origin *origin, size_t count)
{
    put_number(packed, origin->width);
    for (size_t row = 0; row < origin->width; row++) {
        put_number(packed, origin->columns[row]);
    }
    for (size_t i = 0; origin->width && i < count; i++) {
        put_number(packed, origin->sequences[i]);
    }
}

static void take_origin(const char **at, puzzle_origin *origin, size_t count)
{
    origin->width = take_number(at);
    for (size_t row = 0; row < origin->width; row++) {
        origin->columns[row] = (uint32_t)take_number(at);
    }
    for (size_t i = 0; origin->width && i < count; i++) {
        origin->sequences[i] = (uint32_t)take_number(at);
    }
}

static size_t padding_after(uintptr_t offset)
{
    return -offset % sizeof(row_set);
}

static void put_solution(bioopt_buffer *packed, const puzzle_solution *solution, size_t count)
{
    put_board(packed, solution->present ? solution->board : NULL, count);
    put_number(packed, solution->proven_optimal);
    put_number(packed, (uint64_t)solution->bound);
    put_text(packed, solution->player);
    put_number(packed, solution->front_count);
    buffer_append(packed, &(row_set){0}, padding_after(packed->size));
    if (solution->front_count) {
        buffer_append(packed, solution->front, solution->front_count * count * sizeof(row_set));
    }
}

static void take_solution(const char **at, puzzle_solution *solution, size_t count)
{
    solution->present = take_board(at, solution->board, count);
    solution->proven_optimal = take_number(at);
    solution->bound = (int32_t)take_number(at);
    solution->player = take_text(at);
    solution->front_count = take_number(at);
    const void *front = *at + padding_after((uintptr_t)*at);
    solution->front = solution->front_count ? front : NULL;
}

bioopt_status records_add(bioopt_puzzles *self, const puzzle_record *record)
{
    TRY(GROW(self->starts, self->capacity, self->count + 1));
    bioopt_buffer *packed = &self->packed;
    const size_t count = record->game.column_count;
    self->starts[self->count] = packed->size;
    put_game(packed, &record->game);
    put_text(packed, record->id);
    put_text(packed, record->family);
    put_number(packed, (uint64_t)record->difficulty);
    put_origin(packed, &record->origin, count);
    put_board(packed, record->has_source ? record->source : NULL, count);
    put_solution(packed, &record->solution, count);
    TRY(buffer_status(packed));
    self->count++;
    return BIOOPT_OK;
}

void records_get(const bioopt_puzzles *self, size_t index, puzzle_record *record)
{
    const char *at = self->packed.bytes + self->starts[index];
    take_game(&at, &record->game);
    const size_t count = record->game.column_count;
    record->id = take_text(&at);
    record->family = take_text(&at);
    record->difficulty = (int32_t)take_number(&at);
    take_origin(&at, &record->origin, count);
    record->has_source = take_board(&at, record->source, count);
    take_solution(&at, &record->solution, count);
}

bioopt_status records_add_range(bioopt_puzzles *self, const bioopt_puzzles *from, size_t first,
                                size_t count)
{
    TRY(GROW(self->starts, self->capacity, self->count + count));
    for (size_t i = first; i < first + count; i++) {
        const size_t end = i + 1 < from->count ? from->starts[i + 1] : from->packed.size;
        self->starts[self->count] = self->packed.size;
        buffer_append(&self->packed, from->packed.bytes + from->starts[i], end - from->starts[i]);
        TRY(buffer_status(&self->packed));
        self->count++;
    }
    return BIOOPT_OK;
}

bioopt_status records_create(bioopt_puzzles **list)
{
    return ALLOC(*list, 1);
}

bioopt_puzzles *records_retain(const bioopt_puzzles *self)
{
    bioopt_puzzles *shared = (bioopt_puzzles *)self;
    owners_add(&shared->holders);
    return shared;
}

bioopt_status records_hand_over(bioopt_puzzles *self, bioopt_status status, bioopt_puzzles **handle)
{
    if (status == BIOOPT_OK) {
        *handle = self;
    } else {
        bioopt_puzzles_destroy(self);
    }
    return status;
}

void bioopt_puzzles_destroy(bioopt_puzzles *puzzles)
{
    if (puzzles && owners_drop(&puzzles->holders)) {
        buffer_clear(&puzzles->packed);
        memory_free(puzzles->starts);
        memory_free(puzzles->unsolved_place);
        memory_free(puzzles);
    }
}

static bioopt_status add_envs(bioopt_puzzles *self, const bioopt_env *const *envs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const puzzle_problem *problem = NULL;
        TRY(puzzle_problem_of(envs[i], &problem));
        TRY(records_add(self, &(puzzle_record){.game = problem->game}));
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzles_create(const bioopt_env *const *envs, size_t count,
                                    bioopt_puzzles **puzzles)
{
    REQUIRE_OUT(puzzles);
    REQUIRE(envs || count == 0);
    bioopt_puzzles *self = NULL;
    TRY(records_create(&self));
    return records_hand_over(self, add_envs(self, envs, count), puzzles);
}

bioopt_status bioopt_puzzles_join(const bioopt_puzzles *const *lists, size_t count,
                                  bioopt_puzzles **puzzles)
{
    REQUIRE_OUT(puzzles);
    REQUIRE(lists || count == 0);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(lists[i]);
    }
    bioopt_puzzles *self = NULL;
    bioopt_status status = records_create(&self);
    for (size_t i = 0; i < count && status == BIOOPT_OK; i++) {
        status = records_add_range(self, lists[i], 0, lists[i]->count);
        if (status == BIOOPT_OK && !self->unsolved_place && lists[i]->unsolved_place) {
            status = COPY_STRING(self->unsolved_place, lists[i]->unsolved_place);
        }
    }
    return records_hand_over(self, status, puzzles);
}

bioopt_status bioopt_puzzles_count(const bioopt_puzzles *puzzles, size_t *count)
{
    REQUIRE(puzzles && count);
    *count = puzzles->count;
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzles_env(const bioopt_puzzles *puzzles, size_t index,
                                 const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(puzzles && index < puzzles->count);
    puzzle_record record;
    records_get(puzzles, index, &record);
    return puzzle_env_create(&record.game, options, env);
}

bioopt_status bioopt_puzzles_solution(const bioopt_puzzles *puzzles, size_t index, char *solution,
                                      double *score, size_t *gaps, int32_t *proven_optimal)
{
    REQUIRE(puzzles && index < puzzles->count);
    puzzle_record record;
    records_get(puzzles, index, &record);
    if (!record.solution.present) {
        return FAIL(BIOOPT_ERROR_INPUT, "puzzle %zu has no solution", index + 1);
    }
    const puzzle *game = &record.game;
    const row_set *board = record.solution.board;
    for (size_t i = 0; solution && i < game->column_count; i++) {
        column_spell(game, i, board[i], solution + i * (game->rows + 1));
    }
    GIVE(score, in_points(board_score(game, board)));
    GIVE(gaps, board_gaps(game, board));
    GIVE(proven_optimal, record.solution.proven_optimal);
    return BIOOPT_OK;
}
