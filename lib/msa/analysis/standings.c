#include "msa/analysis/standings.h"

#include "core/text.h"
#include "io/output.h"

#include <math.h>
#include <string.h>

enum { LEVELS_IN_A_BAND = 3, LONGEST_NAME = 40 };

static const struct {
    const char *key;
    const char *heading;
} band_names[BANDS] = {
    [BAND_EASY] = {"easy", "Difficulty 1 to 3"}, [BAND_MEDIUM] = {"medium", "Difficulty 4 to 6"},
    [BAND_HARD] = {"hard", "Difficulty 7 to 9"}, [BAND_UNRATED] = {"unrated", "No difficulty"},
    [BAND_ALL] = {"all", "All puzzles"},
};

/* In text, a figure is as wide as its heading. */
static const struct {
    const char *key;
    const char *heading;
    int decimals;
    bool percentage;
} figure_names[FIGURES] = {
    [FIGURE_SCORE] = {"score", "  Score", 2, false},
    [FIGURE_SHARE] = {"share_of_optimum", "Share%", 1, true},
    [FIGURE_OPTIMAL] = {"optimal", "Best%", 0, true},
    [FIGURE_GAPS] = {"gaps", " Gaps", 1, false},
    [FIGURE_OVERSPENT] = {"overspent", "Over%", 0, true},
    [FIGURE_COLUMNS] = {"columns_with_0_gaps", " 0%", 0, true},
    [FIGURE_COLUMNS + 1] = {"columns_with_1_gap", " 1%", 0, true},
    [FIGURE_COLUMNS + 2] = {"columns_with_2_gaps", " 2%", 0, true},
    [FIGURE_COLUMNS + 3] = {"columns_with_more_gaps", "3+%", 0, true},
    [FIGURE_COSINE] = {"cosine", "Cosine", 3, false},
    [FIGURE_HAMMING] = {"hamming", "Hamming", 3, false},
    [FIGURE_JENSEN_SHANNON] = {"jensen_shannon", "   JS", 3, false},
    [FIGURE_LEVENSHTEIN] = {"levenshtein", "Leven.", 1, false},
    [FIGURE_INCOMPATIBILITIES] = {"incompatibilities", "Incomp.", 2, false},
};

figures figures_measure(const puzzle *game, const row_set *board, int32_t optimum,
                        const consensus *reference)
{
    const int32_t score = board_score(game, board);
    const size_t gaps = board_gaps(game, board);
    const likeness like = reference ? consensus_measure(reference, board) : (likeness){0};
    figures found = {{
        [FIGURE_SCORE] = in_points(score),
        [FIGURE_SHARE] = optimum > 0 ? score / (double)optimum : 1,
        [FIGURE_OPTIMAL] = score >= optimum,
        [FIGURE_GAPS] = (double)gaps,
        [FIGURE_OVERSPENT] = gaps > game->tokens,
        [FIGURE_COSINE] = like.cosine,
        [FIGURE_HAMMING] = like.hamming,
        [FIGURE_JENSEN_SHANNON] = like.jensen_shannon,
        [FIGURE_LEVENSHTEIN] = like.levenshtein,
        [FIGURE_INCOMPATIBILITIES] = like.incompatibilities,
    }};
    for (size_t column = 0; column < game->column_count; column++) {
        const size_t height = board[column] ? rows_highest(board[column]) + 1 : 0;
        const size_t own = MIN(height - game->columns[column].length, GAP_CLASSES - 1);
        found.of[FIGURE_COLUMNS + own] += 1 / (double)game->column_count;
    }
    return found;
}

band band_of(int32_t difficulty)
{
    return difficulty == 0 ? BAND_UNRATED : (band)((difficulty - 1) / LEVELS_IN_A_BAND);
}

static void tally_add(band_tally *tally, const figures *found, solution_place place)
{
    tally->puzzles += place.first;
    tally->compared += place.first && place.compared;
    tally->solutions++;
    for (size_t i = 0; i < FIGURES; i++) {
        tally->sums.of[i] += found->of[i] / (double)place.count;
    }
}

void standing_add(standing *self, const figures *found, solution_place place)
{
    tally_add(&self->bands[place.level], found, place);
    tally_add(&self->bands[BAND_ALL], found, place);
}

double tally_mean(const band_tally *tally, size_t which)
{
    const size_t count = which < FIGURE_COSINE ? tally->puzzles : tally->compared;
    return count ? tally->sums.of[which] / (double)count : NAN;
}

void tally_put_json(const band_tally *tally, json_writer *json)
{
    for (size_t i = 0; i < FIGURES; i++) {
        json_put_real(json, figure_names[i].key, tally_mean(tally, i));
    }
}

static bool has_band(const standings *self, size_t level)
{
    for (size_t i = 0; i < self->player_count; i++) {
        if (self->players[i].bands[level].puzzles > 0) {
            return true;
        }
    }
    return false;
}

/* Without any difficulties, the unrated puzzles are all of them. */
static bool shows_band(const standings *self, size_t level)
{
    if (level != BAND_UNRATED) {
        return has_band(self, level);
    }
    return has_band(self, level) &&
           (has_band(self, BAND_EASY) || has_band(self, BAND_MEDIUM) || has_band(self, BAND_HARD));
}

/* Goes through the table's rows, band by band. A zeroed one is before the first. */
typedef struct {
    size_t level;
    size_t next;
    bool opens_band;
    const standing *player;
    const band_tally *tally;
} table_row;

static bool next_row(const standings *self, table_row *row)
{
    for (; row->level < BANDS; row->level++, row->next = 0) {
        row->opens_band = row->next == 0;
        if (row->opens_band && !shows_band(self, row->level)) {
            continue;
        }
        while (row->next < self->player_count) {
            row->player = &self->players[row->next++];
            row->tally = &row->player->bands[row->level];
            if (row->tally->puzzles > 0) {
                return true;
            }
        }
    }
    return false;
}

static const char *kind_name(const standing *player)
{
    return player->recorded ? "recorded" : "played";
}

static const char *reference_name(const standings *self)
{
    return self->recorded_reference ? "recorded" : "exact";
}

static bioopt_status print_json(const standings *self, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    json_put_count(&json, "puzzles", self->puzzles);
    json_put_count(&json, "unplayed", self->unplayed);
    json_put_count(&json, "unproven", self->unproven);
    json_put_text(&json, "reference", reference_name(self));
    json_open_array(&json, "rows");
    for (table_row row = {0}; next_row(self, &row);) {
        json_open_object(&json, NULL);
        json_put_text(&json, "player", row.player->name);
        json_put_text(&json, "kind", kind_name(row.player));
        json_put_text(&json, "band", band_names[row.level].key);
        json_put_count(&json, "puzzles", row.tally->puzzles);
        json_put_count(&json, "solutions", row.tally->solutions);
        json_put_count(&json, "compared", row.tally->compared);
        tally_put_json(row.tally, &json);
        json_close(&json);
    }
    json_close(&json);
    json_put_origin(&json, self->options);
    return json_end_writing(&json, JSON_READABLE, text);
}

static void print_tsv(const standings *self, bioopt_buffer *text)
{
    buffer_puts(text, "player\tkind\tband\tpuzzles\tsolutions\tcompared");
    for (size_t i = 0; i < FIGURES; i++) {
        buffer_printf(text, "\t%s", figure_names[i].key);
    }
    buffer_puts(text, "\treference\n");
    for (table_row row = {0}; next_row(self, &row);) {
        output_cell(text, row.player->name);
        buffer_printf(text, "\t%s\t%s\t%zu\t%zu\t%zu", kind_name(row.player),
                      band_names[row.level].key, row.tally->puzzles, row.tally->solutions,
                      row.tally->compared);
        for (size_t i = 0; i < FIGURES; i++) {
            const double mean = tally_mean(row.tally, i);
            buffer_printf(text, isnan(mean) ? "\tNA" : "\t%.10g", mean);
        }
        buffer_printf(text, "\t%s\n", reference_name(self));
    }
}

/* Keeps to one line, and gives the number of characters. */
static size_t print_name(const char *name, bioopt_buffer *text)
{
    buffer_show(text, "%s", name);
    size_t width = 0;
    for (; *name; name++) {
        width += (*name & 0xc0) != 0x80;
    }
    return width;
}

static void print_text_row(const table_row *row, size_t width, bioopt_buffer *text)
{
    const size_t used = print_name(row->player->name, text);
    buffer_printf(text, "%-*s %7zu", (int)(width - MIN(used, width - 1)),
                  row->player->recorded ? "*" : "", row->tally->puzzles);
    for (size_t i = 0; i < FIGURES; i++) {
        const double mean = tally_mean(row->tally, i) * (figure_names[i].percentage ? 100 : 1);
        const int room = (int)strlen(figure_names[i].heading);
        if (isnan(mean)) {
            buffer_printf(text, " %*s", room, "-");
        } else {
            buffer_printf(text, " %*.*f", room, figure_names[i].decimals, mean);
        }
    }
    buffer_puts(text, "\n");
}

static void print_headings(size_t level, size_t width, bioopt_buffer *text)
{
    buffer_printf(text, "%-*s Puzzles", (int)width, band_names[level].heading);
    for (size_t i = 0; i < FIGURES; i++) {
        buffer_printf(text, " %s", figure_names[i].heading);
    }
    buffer_puts(text, "\n");
}

static void print_notes(const standings *self, bioopt_buffer *text)
{
    buffer_puts(text, "Share is of the optimum, Best reaches it, and Over has more gaps than "
                      "tokens. 0 to 3+ are columns by their gaps.\n"
                      "The last five figures compare with ");
    if (self->reference) {
        buffer_puts(text, "the recorded solutions of ");
        print_name(self->reference, text);
    } else {
        buffer_puts(text, self->recorded_reference ? "all the recorded solutions"
                                                   : "the exact solver's solutions");
    }
    const bool marked = self->players[self->player_count - 1].recorded;
    buffer_puts(text, marked ? ". * marks a recorded player.\n" : ".\n");
    if (self->unproven > 0) {
        buffer_printf(text,
                      "Optimum not proven, so the best found stands in: %zu of %zu puzzles.\n",
                      self->unproven, self->puzzles);
    }
    if (self->unplayed > 0) {
        buffer_printf(text, "Not played: %zu of %zu puzzles.\n", self->unplayed,
                      self->puzzles + self->unplayed);
    }
}

static void print_text(const standings *self, bioopt_buffer *text)
{
    size_t width = strlen(band_names[BAND_EASY].heading);
    for (size_t i = 0; i < self->player_count; i++) {
        width = MAX(width, strnlen(self->players[i].name, LONGEST_NAME) + 1);
    }
    const size_t start = text->size;
    for (table_row row = {0}; next_row(self, &row);) {
        if (row.opens_band) {
            buffer_puts(text, text->size > start ? "\n" : "");
            print_headings(row.level, width, text);
        }
        print_text_row(&row, width, text);
    }
    buffer_puts(text, "\n");
    print_notes(self, text);
}

bioopt_status standings_print(const standings *self, bioopt_format format, bioopt_buffer *text)
{
    switch (format) {
    case BIOOPT_FORMAT_TEXT:
        print_text(self, text);
        return BIOOPT_OK;
    case BIOOPT_FORMAT_JSON:
        return print_json(self, text);
    case BIOOPT_FORMAT_TSV:
        print_tsv(self, text);
        return BIOOPT_OK;
    default:
        return FAIL(BIOOPT_ERROR_ARGUMENT, "a comparison cannot be written in format %d", format);
    }
}
