#include "io/alignment/formats.h"

#include "core/memory.h"

enum { MOST_LABELS_MB = 500 };

bioopt_status parser_advance(alignment_parser *parser)
{
    text_line *line = &parser->line;
    parser->blamed = 0; /* the stream's own messages give their place */
    TRY(lines_next(&parser->lines, line));
    parser->blamed = parser->lines.number;
    *line = line_trimmed(*line);
    return BIOOPT_OK;
}

bioopt_status parser_count_label(alignment_parser *parser, text_line label)
{
    parser->label_bytes += label.length;
    return parser->label_bytes <= (size_t)MOST_LABELS_MB << 20
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_LIMIT, "names and annotation take more than the limit of %d MB",
                      MOST_LABELS_MB);
}

bioopt_status parser_add_row(alignment_parser *parser, text_line name)
{
    TRY(parser_count_label(parser, name));
    name = line_without_indent(name);
    return row_builder_add(parser->builder, name.text, name.length, parser->lines.number);
}

bioopt_status parser_extend(alignment_parser *parser, size_t row, text_line letters)
{
    return row_builder_extend(parser->builder, row, letters.text, letters.length,
                              parser->lines.number);
}

bioopt_status parser_check_widths(alignment_parser *parser)
{
    const row_builder *builder = parser->builder;
    for (size_t i = 1; i < builder->count; i++) {
        if (builder->rows[i].row.width != builder->rows[0].row.width) {
            parser->blamed = builder->rows[i].line;
            return MALFORMED("'%.100s' ends after %zu columns, but '%.100s' has %zu",
                             builder->labels.rows[i].name, builder->rows[i].row.width,
                             builder->labels.rows[0].name, builder->rows[0].row.width);
        }
    }
    return BIOOPT_OK;
}

text_line take_word(text_line *rest)
{
    text_line word = *rest;
    for (const char *blank = " \t"; *blank; blank++) {
        const char *end = memchr(word.text, *blank, word.length);
        word.length = end ? (size_t)(end - word.text) : word.length;
    }
    *rest = line_without_indent((text_line){rest->text + word.length, rest->length - word.length});
    return word;
}

bool line_has_only(text_line line, const char *characters)
{
    size_t at = 0;
    while (at < line.length && line.text[at] != '\0' && strchr(characters, line.text[at])) {
        at++;
    }
    return at == line.length;
}

size_t longest_id(const name_list *ids)
{
    size_t longest = 0;
    for (size_t i = 0; i < ids->count; i++) {
        longest = MAX(longest, strlen(names_at(ids, i)));
    }
    return longest;
}
