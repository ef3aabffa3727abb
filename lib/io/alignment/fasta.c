/* FASTA whose rows may have gaps, and may differ in width. */
#include "io/alignment/formats.h"

bioopt_status fasta_read(alignment_parser *parser)
{
    while (parser->line.text) {
        const text_line line = parser->line;
        if (line_starts(line, ">")) {
            TRY(line_check_header(line));
            TRY(parser_add_row(parser, (text_line){line.text + 1, line.length - 1}));
        } else if (!line_is_blank_or_remark(line)) {
            TRY(parser_extend(parser, parser->builder->count - 1, line));
        } else if (line_starts(line, "# STOCKHOLM")) {
            return MALFORMED("a Stockholm alignment follows the FASTA: give each its own file");
        }
        TRY(parser_advance(parser));
    }
    return BIOOPT_OK;
}

void fasta_write(labelled_rows from, bioopt_buffer *text)
{
    for (size_t i = 0; i < from.labels->count; i++) {
        buffer_printf(text, ">%s\n", from.labels->rows[i].name);
        sparse_row_append(from.rows[i], '-', text);
        buffer_puts(text, "\n");
    }
}
