#include "msa/puzzle_json.h"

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
