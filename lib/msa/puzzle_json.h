/* A puzzle or a solution as part of a JSON report. */
#pragma once

#include "io/json.h"
#include "msa/board.h"

/* Each adds to an open object: the first the puzzle's own keys, the second `gaps`, `solution` and
 * `par`. */
void json_put_puzzle(json_writer *json, const puzzle *game);
void json_put_board(json_writer *json, const puzzle *game, const row_set *board);
