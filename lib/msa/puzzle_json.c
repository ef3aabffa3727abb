#include "msa/puzzle_json.h"

#include <math.h>

/* The game's data release calls it par_score. */
static double get_par(json_reader *json, const json_node *record)
{
    const char *key = json_has(record, "par") ? "par" : "par_score";
    return json_has(record, key) ? json_get_real(json, record, key) : NAN;
}

/* A data frame may have saved 4 as 4.0. */
static size_t get_tokens(json_reader *json, const json_node *record)
{
    const double tokens = json_get_real(json, record, "tokens");
    const bool whole = tokens >= 0 && tokens == floor(tokens);
    json_expect(json, whole, "tokens", "a whole number, 0 or more");
    return whole ? (size_t)MIN(tokens, UINT32_MAX) : 0;
}

static bioopt_status get_puzzle(json_reader *json, const json_node *record, puzzle *game)
{
    const char *sequences[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    puzzle_text text = {.sequences = sequences, .guides = guides};
    text.count = json_get_texts(json, record, "sequences", sequences, LENGTH(sequences));
    text.rows = json_get_texts(json, record, "guides", guides, LENGTH(guides));
    text.tokens = get_tokens(json, record);
    text.par = get_par(json, record);
    TRY(json->status);
    const bioopt_status status = puzzle_init(game, &text);
    return status == BIOOPT_OK ? status : FAIL(status, "%s: %s", json->name, bioopt_last_error());
}

bioopt_status puzzle_load(source from, puzzle *game)
{
    json_reader json = json_begin_reading(from);
    json.status = get_puzzle(&json, json.root, game);
    return json_end_reading(&json);
}

void json_put_puzzle(json_writer *json, const puzzle *game)
{
    json_open_array(json, "sequences");
    for (size_t i = 0; i < game->column_count; i++) {
        json_put_text(json, NULL, game->columns[i].letters);
    }
    json_close(json);
    json_open_array(json, "guides");
    for (size_t row = 0; row < game->rows; row++) {
        json_put_text(json, NULL, game->guides[row]);
    }
    json_close(json);
    json_put_count(json, "tokens", game->tokens);
    json_put_real(json, "par", puzzle_par(game));
}

void json_put_board(json_writer *json, const puzzle *game, const row_set *board)
{
    json_put_count(json, "gaps", board_gaps(game, board));
    json_open_array(json, "solution");
    for (size_t i = 0; i < game->column_count; i++) {
        char text[MOST_ROWS + 1];
        column_spell(game, i, board[i], text);
        json_put_text(json, NULL, text);
    }
    json_close(json);
    json_put_real(json, "par", puzzle_par(game));
}
