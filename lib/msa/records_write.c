/* Records as JSON lines, as a table, or as pictures.
 *
 * Building a JSON tree takes longer than solving the puzzle, so the lines are spelt directly. Only
 * names can need escaping, and they go through the JSON library. */
#include "core/text.h"
#include "io/json.h"
#include "io/output.h"
#include "msa/records.h"

#include <math.h>

static void put_count(bioopt_buffer *text, size_t count)
{
    char digits[sizeof "18446744073709551615"];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + count % 10);
        count /= 10;
    } while (count > 0);
    buffer_append(text, first, (size_t)(digits + sizeof digits - first));
}

/* Every member but an object's first. */
static void put_key(bioopt_buffer *text, const char *key)
{
    buffer_puts(text, ", \"");
    buffer_puts(text, key);
    buffer_puts(text, "\": ");
}

static bioopt_status put_name(bioopt_buffer *text, const char *key, const char *name)
{
    if (!name) {
        return BIOOPT_OK;
    }
    put_key(text, key);
    return json_quote(name, text);
}

/* One of a list of `count` texts that need no escaping. */
static void put_item(bioopt_buffer *text, const char *item, size_t index, size_t count)
{
    buffer_puts(text, index == 0 ? "[\"" : "\", \"");
    buffer_puts(text, item);
    if (index + 1 == count) {
        buffer_puts(text, "\"]");
    }
}

static void put_game(bioopt_buffer *text, const puzzle *game)
{
    buffer_puts(text, "\"sequences\": ");
    for (size_t i = 0; i < game->column_count; i++) {
        put_item(text, game->columns[i].letters, i, game->column_count);
    }
    put_key(text, "guides");
    for (size_t row = 0; row < game->rows; row++) {
        put_item(text, game->guides[row], row, game->rows);
    }
    put_key(text, "tokens");
    put_count(text, game->tokens);
    if (!isnan(game->par)) {
        buffer_printf(text, ", \"par\": %.15g", game->par);
    }
}

static void put_places(bioopt_buffer *text, const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_puts(text, i == 0 ? "[" : ", ");
        put_count(text, (size_t)places[i] + 1);
    }
    buffer_puts(text, "]");
}

static void put_origin(bioopt_buffer *text, const puzzle *game, const puzzle_origin *origin)
{
    buffer_puts(text, ", \"origin\": {\"rows\": ");
    put_places(text, origin->sequences, game->column_count);
    put_key(text, "columns");
    put_places(text, origin->columns, origin->width);
    buffer_puts(text, "}");
}

static void put_board(bioopt_buffer *text, const char *key, const puzzle *game,
                      const row_set *board)
{
    put_key(text, key);
    for (size_t i = 0; i < game->column_count; i++) {
        char column[MOST_ROWS + 1];
        column_spell(game, i, board[i], column);
        put_item(text, column, i, game->column_count);
    }
}

static void put_scored_board(bioopt_buffer *text, const puzzle *game, const row_set *board)
{
    buffer_printf(text, "\"score\": %.10g, \"gaps\": %zu", in_points(board_score(game, board)),
                  board_gaps(game, board));
    put_board(text, "solution", game, board);
}

static bioopt_status put_solution(bioopt_buffer *text, const puzzle *game,
                                  const puzzle_solution *solution)
{
    TRY(put_name(text, "player", solution->player));
    buffer_puts(text, ", ");
    put_scored_board(text, game, solution->board);
    put_key(text, "proven_optimal");
    buffer_puts(text, solution->proven_optimal ? "true" : "false");
    if (solution->bound > 0) {
        buffer_printf(text, ", \"upper_bound\": %.10g", in_points(solution->bound));
    }
    for (size_t i = 0; i < solution->front_count; i++) {
        buffer_puts(text, i == 0 ? ", \"front\": [{" : ", {");
        put_scored_board(text, game, solution->front + i * game->column_count);
        buffer_puts(text, i + 1 == solution->front_count ? "}]" : "}");
    }
    return BIOOPT_OK;
}

static bioopt_status write_line(bioopt_buffer *text, const puzzle_record *record)
{
    const puzzle *game = &record->game;
    buffer_puts(text, "{");
    put_game(text, game);
    TRY(put_name(text, "id", record->id));
    TRY(put_name(text, "source_puzzle_id", record->family));
    if (record->difficulty) {
        put_key(text, "difficulty");
        put_count(text, (size_t)record->difficulty);
    }
    if (record->origin.width) {
        put_origin(text, game, &record->origin);
    }
    if (record->has_source) {
        put_board(text, "source_solution", game, record->source);
    }
    if (record->solution.present) {
        TRY(put_solution(text, game, &record->solution));
    }
    buffer_puts(text, "}\n");
    return BIOOPT_OK;
}

static const char table_header[] = "puzzle\tid\tdifficulty\tsequences\trows\ttokens\tpar\tplayer\t"
                                   "score\tgaps\tproven_optimal\tsolution\n";

static void write_solution_cells(bioopt_buffer *text, const puzzle *game,
                                 const puzzle_solution *solution)
{
    output_cell(text, solution->player ? solution->player : "");
    buffer_printf(text, "\t%.10g\t%zu\t%s\t", in_points(board_score(game, solution->board)),
                  board_gaps(game, solution->board), solution->proven_optimal ? "true" : "false");
    char strings[MOST_COLUMNS * (MOST_ROWS + 1)];
    size_t size = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        column_spell(game, i, solution->board[i], strings + size);
        size += rows_highest(solution->board[i]) + 1;
        strings[size++] = i + 1 < game->column_count ? ' ' : '\0';
    }
    output_cell(text, strings);
}

static void write_row(bioopt_buffer *text, const puzzle_record *record, size_t number)
{
    const puzzle *game = &record->game;
    buffer_printf(text, "%zu\t", number);
    output_cell(text, record->id ? record->id : "");
    buffer_puts(text, "\t");
    if (record->difficulty) {
        put_count(text, (size_t)record->difficulty);
    }
    buffer_printf(text, "\t%zu\t%zu\t%zu\t%.10g\t", game->column_count, game->rows, game->tokens,
                  puzzle_par(game));
    if (record->solution.present) {
        write_solution_cells(text, game, &record->solution);
    } else {
        buffer_puts(text, "\t\t\t\t");
    }
    buffer_puts(text, "\n");
}

/* A name must not move the terminal's cursor. */
static void draw_name(bioopt_buffer *text, const char *label, const char *name)
{
    if (name) {
        const size_t start = text->size;
        buffer_printf(text, ", %s %s", label, name);
        if (!text->failed) {
            text_blank_controls(text->bytes + start);
        }
    }
}

static void draw_solution(bioopt_buffer *text, const puzzle *game, const puzzle_solution *solution)
{
    board_render(game, solution->board, text);
    if (solution->proven_optimal) {
        buffer_puts(text, "Proven optimal.\n");
    } else if (solution->bound > 0) {
        buffer_printf(text, "Not proven optimal; no solution scores more than %.10g.\n",
                      in_points(solution->bound));
    }
    for (size_t i = 0; i < solution->front_count; i++) {
        const row_set *board = solution->front + i * game->column_count;
        buffer_printf(text, "%s%4zu  %.10g\n", i == 0 ? "Gaps  Best score\n" : "",
                      board_gaps(game, board), in_points(board_score(game, board)));
    }
}

static void draw_record(bioopt_buffer *text, const puzzle_record *record, size_t number)
{
    buffer_printf(text, "%sPuzzle %zu", number > 1 ? "\n" : "", number);
    draw_name(text, "id", record->id);
    if (record->difficulty) {
        buffer_printf(text, ", difficulty %d", record->difficulty);
    }
    draw_name(text, "player", record->solution.player);
    buffer_puts(text, "\n");
    if (record->solution.present) {
        draw_solution(text, &record->game, &record->solution);
    } else {
        row_set start[MOST_COLUMNS];
        board_start(&record->game, start);
        board_render(&record->game, start, text);
    }
}

bioopt_status bioopt_puzzles_format(const bioopt_puzzles *puzzles, size_t first, size_t count,
                                    bioopt_format format, bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(puzzles && first <= puzzles->count && count <= puzzles->count - first);
    REQUIRE(format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON ||
            format == BIOOPT_FORMAT_TSV);
    bioopt_buffer draft = {0};
    buffer_puts(&draft, format == BIOOPT_FORMAT_TSV && first == 0 ? table_header : "");
    bioopt_status status = BIOOPT_OK;
    for (size_t i = first; i < first + count && status == BIOOPT_OK; i++) {
        puzzle_record record;
        records_get(puzzles, i, &record);
        if (format == BIOOPT_FORMAT_JSON) {
            status = write_line(&draft, &record);
        } else if (format == BIOOPT_FORMAT_TSV) {
            write_row(&draft, &record, i + 1);
        } else {
            draw_record(&draft, &record, i + 1);
        }
    }
    return buffer_hand_over(&draft, status, text);
}
