/* Records from JSON, under our own keys or those of the game's data sets. Keys that we do not know
 * are passed over. Scores and gap counts are never taken on trust: they follow from the boards. */
#include "core/text.h"
#include "io/json_objects.h"
#include "msa/records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Ours first, then the official release's, then the PharmaHacks extract's. */
static const char *const sequence_keys[] = {"sequences", "assets", "start", NULL};
static const char *const guide_keys[] = {"guides", "accepted_pairs", "accepted_pair", NULL};
static const char *const token_keys[] = {"tokens", "max_gap_count", NULL};
static const char *const par_keys[] = {"par", "par_score", NULL};

enum { NUMBER_SIZE = 24, MOST_RECORDS = 50000000 };

typedef struct {
    bioopt_puzzles *list;
    json_reader *json;
    puzzle_record record;

    /* What the record points to. */
    char id[NUMBER_SIZE];
    char family[NUMBER_SIZE];
    row_set *front;
    size_t front_capacity;
} record_reader;

/* The first key that the record has, or else ours, for the message to name. */
static const char *choose_key(const json_reader *json, const char *const *keys)
{
    for (const char *const *key = keys; *key; key++) {
        if (json_has(json->root, *key)) {
            return *key;
        }
    }
    return keys[0];
}

/* Puts the place before the message of a failure that does not come from the JSON reader. */
static bioopt_status blame(const json_reader *json, bioopt_status status)
{
    return status == BIOOPT_OK ? status : FAIL(status, "%s: %s", json->name, bioopt_last_error());
}

/* A data frame may have saved 4 as 4.0. */
static bool is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == floor(number);
}

/* NaN if there is none. A table that went through CSV has its numbers as text. */
static double number_at(const json_reader *json, const char *key)
{
    const json_node *value = json_member(json->root, key);
    double number = 0;
    return json_as_text(value) && text_to_real(json_as_text(value), &number) ? number
                                                                             : json_as_real(value);
}

static double get_optional_real(json_reader *json, const char *key)
{
    const double number = number_at(json, key);
    json_expect(json, !isnan(number) || !json_has(json->root, key), key, "a number");
    return number;
}

/* Text, or a whole number, which is spelt in `digits`. */
static const char *get_label(json_reader *json, const char *key, char *digits)
{
    const json_node *value = json_member(json->root, key);
    if (json_as_text(value) || !json_has(json->root, key)) {
        return json_as_text(value);
    }
    const double number = json_as_real(value);
    json_expect(json, number == floor(number), key, "text or a whole number");
    const bool is_exact = fabs(number) < 0x1p53;
    text_format(digits, NUMBER_SIZE, "%" PRId64,
                is_exact ? (int64_t)number : json_get_int(json, json->root, key));
    return digits;
}

/* A guide is text, or a list of its symbols, which is spelt in `pair`. */
static const char *guide_of(const json_node *guide, char pair[3])
{
    const size_t count = json_length(guide);
    if (count == 0 || count > 2) {
        return json_as_text(guide);
    }
    for (size_t i = 0; i < count; i++) {
        const char *symbol = json_as_text(json_item(guide, i));
        if (!symbol || strlen(symbol) != 1) {
            return NULL;
        }
        pair[i] = *symbol;
    }
    pair[count] = '\0';
    return pair;
}

static size_t get_guides(json_reader *json, const char **guides, char (*pairs)[3])
{
    const char *key = choose_key(json, guide_keys);
    size_t rows = 0;
    const json_node *list = json_get_array(json, json->root, key, &rows);
    for (size_t row = 0; row < MIN(rows, MOST_ROWS); row++) {
        guides[row] = guide_of(json_item(list, row), pairs[row]);
        json_expect(json, guides[row], key, "a list of texts, or of pairs of letters");
    }
    return rows;
}

static size_t get_tokens(json_reader *json)
{
    const char *key = choose_key(json, token_keys);
    const double tokens = number_at(json, key);
    const bool whole = is_whole(tokens, 0, INFINITY);
    json_expect(json, whole, key, "a whole number, 0 or more");
    return whole ? (size_t)MIN(tokens, UINT32_MAX) : 0;
}

static bioopt_status get_game(json_reader *json, bool has_tokens, puzzle *game)
{
    const char *sequences[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    char pairs[MOST_ROWS][3];
    puzzle_text text = {.sequences = sequences, .guides = guides};
    text.count = json_get_texts(json, json->root, choose_key(json, sequence_keys), sequences,
                                LENGTH(sequences));
    text.rows = get_guides(json, guides, pairs);
    text.tokens = has_tokens ? get_tokens(json) : 0;
    text.par = get_optional_real(json, choose_key(json, par_keys));
    TRY(json->status);
    return blame(json, puzzle_init(game, &text));
}

static int32_t get_difficulty(json_reader *json)
{
    if (!json_has(json->root, "difficulty")) {
        return 0;
    }
    const double level = number_at(json, "difficulty");
    const bool valid = is_whole(level, 1, HARDEST);
    json_expect(json, valid, "difficulty", "a whole number from 1 to 9");
    return valid ? (int32_t)level : 0;
}

/* Gives the length of a rising list of places, which the file counts from 1; or 0 if it is bad. */
static size_t places_of(const json_node *list, size_t room, uint32_t *places)
{
    const size_t count = json_length(list);
    double last = 0;
    for (size_t i = 0; i < count; i++) {
        const double place = json_as_real(json_item(list, i));
        if (i == room || !is_whole(place, last + 1, UINT32_MAX)) {
            return 0;
        }
        places[i] = (uint32_t)place - 1;
        last = place;
    }
    return count;
}

static void get_origin(json_reader *json, const puzzle *game, puzzle_origin *origin)
{
    const json_node *object = json_member(json->root, "origin");
    origin->width = 0;
    if (!json_has(object, "columns")) {
        return; /* someone else's key of that name */
    }
    origin->width = places_of(json_member(object, "columns"), game->rows, origin->columns);
    json_expect(json, origin->width > 0, "columns", "rising numbers from 1, at most one a row");
    const size_t count =
        places_of(json_member(object, "rows"), game->column_count, origin->sequences);
    json_expect(json, count == game->column_count, "rows", "rising numbers from 1, one a sequence");
}

static bioopt_status get_board(json_reader *json, const json_node *object, const char *key,
                               const puzzle *game, row_set *board)
{
    const char *strings[MOST_COLUMNS];
    const size_t count = json_get_texts(json, object, key, strings, LENGTH(strings));
    TRY(json->status);
    const bioopt_status status = board_parse_freely(game, strings, count, board);
    return status == BIOOPT_OK
               ? status
               : FAIL(status, "%s: in '%s', %s", json->name, key, bioopt_last_error());
}

static bioopt_status get_front(record_reader *self)
{
    json_reader *json = self->json;
    const puzzle *game = &self->record.game;
    size_t count = 0;
    const json_node *points = json_get_array(json, json->root, "front", &count);
    for (size_t i = 0; i < count; i++) {
        TRY(GROW(self->front, self->front_capacity, (i + 1) * game->column_count));
        row_set *board = self->front + i * game->column_count;
        TRY(get_board(json, json_item(points, i), "solution", game, board));
        TRY(blame(json, board_check_tokens(game, board)));
        json_expect(
            json, i == 0 || board_gaps(game, board) > board_gaps(game, board - game->column_count),
            "front", "in order of rising gaps");
    }
    self->record.solution.front = self->front;
    self->record.solution.front_count = count;
    return json->status;
}

/* The game rounds its scores up. */
static bioopt_status check_recorded_score(json_reader *json, double score)
{
    const double recorded = get_optional_real(json, "recorded_score");
    const bool checkable =
        !json_has(json->root, "checkable") || json_get_flag(json, json->root, "checkable");
    TRY(json->status);
    if (checkable && fabs(recorded - score) >= 1) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: the solution scores %.10g, but 'recorded_score' is %.10g", json->name,
                    score, recorded);
    }
    return BIOOPT_OK;
}

/* What was proven holds only for the board that it was proven of, so an edit that changes the score
 * drops it. */
static bioopt_status get_claims(record_reader *self)
{
    json_reader *json = self->json;
    puzzle_solution *solution = &self->record.solution;
    const int32_t score = board_score(&self->record.game, solution->board);
    TRY(check_recorded_score(json, in_points(score)));
    if (round(number_at(json, "score") * POINT) != score) {
        return BIOOPT_OK;
    }
    solution->proven_optimal =
        json_has(json->root, "proven_optimal") && json_get_flag(json, json->root, "proven_optimal");
    const double bound = round(get_optional_real(json, "upper_bound") * POINT);
    solution->bound = is_whole(bound, score, INT32_MAX) ? (int32_t)bound : 0;
    return json_has(json->root, "front") ? get_front(self) : json->status;
}

static bioopt_status get_solution(record_reader *self, bool has_tokens)
{
    json_reader *json = self->json;
    puzzle_record *record = &self->record;
    puzzle *game = &record->game;
    row_set *board = record->solution.board;
    TRY(get_board(json, json->root, "solution", game, board));
    if (!has_tokens) {
        game->tokens = MIN(board_gaps(game, board), BIOOPT_PUZZLE_MAX_TOKENS);
    }
    if (!record->has_source ||
        memcmp(board, record->source, game->column_count * sizeof *board) != 0) {
        TRY(blame(json, board_check_tokens(game, board)));
    }
    record->solution.present = true;
    record->solution.player = json_as_text(json_member(json->root, "player"));
    return get_claims(self);
}

/* A reference alignment is not bound by the rules. If it leaves the board, the puzzle still stands.
 */
static bool is_too_tall(const json_node *strings, size_t rows)
{
    for (size_t i = 0; i < json_length(strings); i++) {
        const char *text = json_as_text(json_item(strings, i));
        if (text && strlen(text) > rows && text[rows + strspn(text + rows, "-")]) {
            return true;
        }
    }
    return false;
}

static bioopt_status get_record(record_reader *self)
{
    json_reader *json = self->json;
    puzzle_record *record = &self->record;

    /* The official release's `solution` is the reference alignment, not a player's. */
    const bool is_official = json_has(json->root, "assets");
    const char *source_key = is_official ? "solution" : "source_solution";
    const bool is_solved = !is_official && json_has(json->root, "solution");
    const bool has_tokens = !is_solved || json_has(json->root, choose_key(json, token_keys));

    TRY(get_game(json, has_tokens, &record->game));
    record->id = get_label(json, "id", self->id);
    record->family = get_label(json, "source_puzzle_id", self->family);
    record->difficulty = get_difficulty(json);
    get_origin(json, &record->game, &record->origin);
    record->has_source = json_has(json->root, source_key) &&
                         !is_too_tall(json_member(json->root, source_key), record->game.rows);
    if (record->has_source) {
        TRY(get_board(json, json->root, source_key, &record->game, record->source));
    }
    record->solution = (puzzle_solution){0};
    TRY(is_solved ? get_solution(self, has_tokens) : json->status);
    if (self->list->count == MOST_RECORDS) {
        return blame(json,
                     FAIL(BIOOPT_ERROR_LIMIT, "more records than the limit of %d", MOST_RECORDS));
    }
    if (!is_solved && !self->list->unsolved_place) {
        TRY(COPY_STRING(self->list->unsolved_place, json->name));
    }
    return records_add(self->list, record);
}

static void add_record(json_reader *json, void *context)
{
    record_reader *self = context;
    self->json = json;
    json->status = get_record(self);
}

bioopt_status records_load(source from, bioopt_puzzles **list)
{
    record_reader self = {0};
    TRY(records_create(&self.list));
    bioopt_status status = json_each_object(from, add_record, &self);
    if (status == BIOOPT_OK && self.list->count == 0) {
        status = FAIL(BIOOPT_ERROR_INPUT, "%s: it is empty, so there is no puzzle", from.name);
    }
    memory_free(self.front);
    return records_hand_over(self.list, status, list);
}

bioopt_status bioopt_puzzles_read(const char *path, bioopt_puzzles **puzzles)
{
    REQUIRE_OUT(puzzles);
    REQUIRE(path);
    return records_load(source_file(path), puzzles);
}

bioopt_status bioopt_puzzles_parse(const void *bytes, size_t size, bioopt_puzzles **puzzles)
{
    REQUIRE_OUT(puzzles);
    REQUIRE(bytes || size == 0);
    return records_load(source_memory("the puzzles", bytes, size), puzzles);
}
