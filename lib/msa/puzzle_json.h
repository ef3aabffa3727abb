/* Puzzles and solutions in JSON. */
#pragma once

#include "io/json.h"
#include "msa/board.h"

/* Reads a document that is one puzzle. Members that it does not know are passed over. */
CHECKED bioopt_status puzzle_load(source from, puzzle *game);

/* Each adds to an open object: the first what puzzle_load() reads, the second `gaps`, `solution`
 * and `par`. */
void json_put_puzzle(json_writer *json, const puzzle *game);
void json_put_board(json_writer *json, const puzzle *game, const row_set *board);
