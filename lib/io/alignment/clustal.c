/* Clustal: blocks with a line for each row, and under each a line that marks conserved columns.
 *
 * Programs cut long names short, so names may repeat. A row is known by its place in the block. */
#include "core/memory.h"
#include "core/text.h"
#include "io/alignment/formats.h"

enum { BLOCK_WIDTH = 60, NAME_MARGIN = 6 };

static bool line_contains(text_line line, const char *words)
{
    return memmem(line.text, line.length, words, strlen(words)) != NULL;
}

/* MUSCLE, ProbCons, Kalign and others put their own names first. */
bool clustal_is_header(text_line line)
{
    return line_starts(line, "CLUSTAL ") || line_starts(line, "CLUSTALW") ||
           line_is(line, "CLUSTAL") || line_contains(line, "multiple sequence alignment") ||
           line_contains(line, "ClustalW format");
}

typedef struct {
    size_t pieces;    /* lines of rows so far */
    bool after_break; /* the last line was not one of them */
    bool all_named;   /* the first block is over */
} block_state;

static bioopt_status read_piece(alignment_parser *parser, block_state *blocks)
{
    const row_labels *labels = &parser->builder->labels;
    text_line rest = parser->line;
    const text_line name = take_word(&rest);
    const text_line letters = take_word(&rest);
    if (letters.length == 0 || !line_has_only(rest, "0123456789")) {
        return clustal_is_header(parser->line)
                   ? MALFORMED("a second alignment starts here: give each its own file")
                   : MALFORMED("expected a name without spaces, its bases and at most a count, "
                               "not '%.*s'",
                               SHOWN(parser->line));
    }
    blocks->all_named |= blocks->after_break && line_is(name, labels->rows[0].name);
    if (!blocks->all_named) {
        TRY(parser_add_row(parser, name));
    }
    const size_t row = blocks->pieces++ % labels->count;
    if (!line_is(name, labels->rows[row].name)) {
        return MALFORMED("expected '%.100s', as in the first block, not '%.*s'",
                         labels->rows[row].name, SHOWN(name));
    }
    return parser_extend(parser, row, letters);
}

bioopt_status clustal_read(alignment_parser *parser)
{
    for (block_state blocks = {0}; parser->line.text;) {
        const bool is_break = line_has_only(parser->line, " \t*:.");
        if (!is_break) {
            TRY(read_piece(parser, &blocks));
        }
        blocks.after_break = is_break && blocks.pieces > 0;
        TRY(parser_advance(parser));
    }
    return parser_check_widths(parser);
}

/* Spells the `width` columns from `first`, and takes their letters off `rest`. */
static void take_piece(sparse_row *rest, size_t first, size_t width, char *piece)
{
    memset(piece, '-', width);
    for (; rest->length > 0 && *rest->columns < first + width; rest->length--) {
        piece[*rest->columns++ - first] = *rest->letters++;
    }
}

static void write_line(const char *id, size_t indent, const char *piece, size_t width,
                       bioopt_buffer *text)
{
    char *room = buffer_reserve(text, indent + width + 1);
    if (room) {
        char *end = stpcpy(room, id);
        memset(end, ' ', (size_t)(room + indent - end));
        memcpy(room + indent, piece, width);
        room[indent + width] = '\n';
        buffer_commit(text, indent + width + 1);
    }
}

static void write_block(sparse_row *rests, const name_list *ids, size_t indent, size_t first,
                        bioopt_buffer *text)
{
    const size_t width = MIN(BLOCK_WIDTH, rests[0].width - first);
    char top[BLOCK_WIDTH];
    char marks[BLOCK_WIDTH];
    memset(marks, '*', width);
    buffer_puts(text, "\n");
    for (size_t i = 0; i < ids->count; i++) {
        char lower[BLOCK_WIDTH];
        char *piece = i == 0 ? top : lower;
        take_piece(&rests[i], first, width, piece);
        write_line(names_at(ids, i), indent, piece, width, text);
        for (size_t at = 0; at < width; at++) {
            const bool differs =
                (piece[at] == '-') | (text_lower(piece[at]) != text_lower(top[at]));
            marks[at] = (char)(differs ? ' ' : marks[at]);
        }
    }
    write_line("", indent, marks, width, text);
}

size_t clustal_blocks(labelled_rows from)
{
    return (from.rows[0].width + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
}

bioopt_status clustal_write(labelled_rows from, const name_list *ids, bioopt_buffer *text)
{
    sparse_row *rests;
    TRY(COPY(rests, from.rows, ids->count));
    const size_t indent = longest_id(ids) + NAME_MARGIN;
    buffer_puts(text, "CLUSTAL format multiple sequence alignment by bioopt\n\n");
    for (size_t first = 0; first < from.rows[0].width; first += BLOCK_WIDTH) {
        write_block(rests, ids, indent, first, text);
    }
    memory_free(rests);
    return BIOOPT_OK;
}
