/* FASTA and FASTQ, a line at a time.
 *
 * Nearly every line is plain: only A, C, G, T and N, or only valid qualities. That is checked 16
 * bytes at a time, and a line is looked at letter by letter only if it fails. A quality line may
 * start with '@' or '+', so the qualities end when there are as many of them as bases. */
#include "core/memory.h"
#include "core/text.h"
#include "io/read_formats.h"

#define MALFORMED(parser, ...)                                                                     \
    blame_line(stream_name((parser)->lines.input), (parser)->lines.number,                         \
               FAIL(BIOOPT_ERROR_INPUT, __VA_ARGS__))

typedef unsigned char byte_vector __attribute__((vector_size(16)));
typedef signed char mask_vector __attribute__((vector_size(16)));

static inline mask_vector are_plain_bases(byte_vector bytes)
{
    const byte_vector lower = bytes | 0x20;
    return (mask_vector)((lower == 'a') | (lower == 'c') | (lower == 'g') | (lower == 't') |
                         (lower == 'n'));
}

static inline mask_vector are_qualities(byte_vector bytes)
{
    return (mask_vector)((mask_vector)(bytes + 1) > '!'); /* '~' + 1 is the last that is positive */
}

/* False also for a line shorter than a vector. The last vector overlaps the one before it. */
static inline bool all_pass(text_line line, mask_vector (*test)(byte_vector))
{
    byte_vector bytes;
    if (line.length < sizeof bytes) {
        return false;
    }
    const size_t last = line.length - sizeof bytes;
    memcpy(&bytes, line.text + last, sizeof bytes);
    mask_vector passed = test(bytes);
    for (size_t at = 0; at < last; at += sizeof bytes) {
        memcpy(&bytes, line.text + at, sizeof bytes);
        passed &= test(bytes);
    }
    uint64_t halves[2];
    memcpy(halves, &passed, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static bioopt_status refuse_character(const fastx_parser *parser, char c, const char *place)
{
    char shown[16];
    text_format(shown, sizeof shown, c >= ' ' && c <= '~' ? "'%c'" : "byte %d", (unsigned char)c);
    return MALFORMED(parser, "%s is not allowed in the %s of '%.100s'", shown, place,
                     parser->name.bytes);
}

static bioopt_status refuse_base(const fastx_parser *parser, char c)
{
    if (parser->marker == '@' && c == '@') {
        return MALFORMED(parser, "'%.100s' has no '+' line and no qualities", parser->name.bytes);
    }
    if (is_one_of(text_lower(c), "efijlopqz*")) {
        return MALFORMED(parser, "'%c' is not a nucleotide: '%.100s' looks like protein", c,
                         parser->name.bytes);
    }
    return refuse_character(parser, c, "sequence");
}

/* FASTA loses its remarks, spaces and alignment gaps. In FASTQ, '.' and '-' are bases that were not
 * called.
 */
static bioopt_status clean_bases(const fastx_parser *parser, text_line *line)
{
    size_t kept = 0;
    const bool is_remark = parser->marker == '>' && line_is_blank_or_remark(*line);
    for (size_t i = 0; i < line->length && !is_remark; i++) {
        const char c = line->text[i];
        if (parser->marker == '>' && is_one_of(c, " \t-.~")) {
            continue;
        }
        if (!is_one_of(text_lower(c), "acgtunrykmswbdhvx.-")) {
            return refuse_base(parser, c);
        }
        line->text[kept++] = c;
    }
    line->length = kept;
    return BIOOPT_OK;
}

/* Appends lines of bases, and leaves in `line` the first that starts with `stop`. */
static bioopt_status read_bases(fastx_parser *parser, char stop, bioopt_buffer *bases,
                                text_line *line)
{
    for (const size_t start = bases->size;;) {
        TRY(lines_next(&parser->lines, line));
        if (!line->text || line->text[0] == stop) {
            return BIOOPT_OK;
        }
        if (!all_pass(*line, are_plain_bases)) {
            *line = line_trimmed(*line);
            if (line->length > 0 && line->text[0] == stop) {
                return BIOOPT_OK;
            }
            TRY(clean_bases(parser, line));
        }
        if (bases->size - start + line->length > parser->lines.longest_mb << 20) {
            return FAIL(BIOOPT_ERROR_LIMIT, "%s: '%.100s' is longer than the limit of %zu MB",
                        stream_name(parser->lines.input), parser->name.bytes,
                        parser->lines.longest_mb);
        }
        buffer_append(bases, line->text, line->length);
        TRY(buffer_status(bases));
    }
}

static bioopt_status check_qualities(const fastx_parser *parser, text_line line)
{
    if (all_pass(line, are_qualities)) {
        return BIOOPT_OK;
    }
    for (size_t i = 0; i < line.length; i++) {
        if (line.text[i] < '!' || line.text[i] > '~') {
            return refuse_character(parser, line.text[i], "qualities");
        }
    }
    return BIOOPT_OK;
}

static bioopt_status refuse_truncated(const fastx_parser *parser)
{
    return MALFORMED(parser, "the file is truncated: it ends within the record '%.100s'",
                     parser->name.bytes);
}

static bioopt_status read_qualities(fastx_parser *parser, size_t bases, bioopt_buffer *qualities)
{
    for (size_t count = 0; count < bases;) {
        text_line line;
        TRY(lines_next(&parser->lines, &line));
        if (!line.text) {
            return refuse_truncated(parser);
        }
        line = line_without_end_blanks(line);
        const bool overshoots = count + line.length > bases;
        if (line.text[0] == '@' && count > 0 &&
            (overshoots || memchr(line.text, ' ', line.length))) {
            return MALFORMED(parser, "the record before, '%.100s', has %zu bases but %zu qualities",
                             parser->name.bytes, bases, count);
        }
        TRY(check_qualities(parser, line));
        count += line.length;
        if (overshoots) {
            return MALFORMED(parser, "'%.100s' has %zu bases but %zu qualities", parser->name.bytes,
                             bases, count);
        }
        if (qualities) {
            buffer_append(qualities, line.text, line.length);
        }
    }
    return BIOOPT_OK;
}

/* The length of the first word. */
static size_t word_length(const char *text, size_t length)
{
    const char *space = memchr(text, ' ', length);
    length = space ? (size_t)(space - text) : length;
    const char *tab = memchr(text, '\t', length);
    return tab ? (size_t)(tab - text) : length;
}

/* The '+' line may repeat the name. */
static bioopt_status check_plus_line(const fastx_parser *parser, text_line line)
{
    if (!line.text) {
        return refuse_truncated(parser);
    }
    const size_t length = line.length > 1 ? word_length(line.text + 1, line.length - 1) : 0;
    if (length > 0 &&
        (length != parser->name_length || memcmp(line.text + 1, parser->name.bytes, length) != 0)) {
        return MALFORMED(parser, "the '+' line names '%.*s', but the record is '%.100s'",
                         (int)MIN(length, 100), line.text + 1, parser->name.bytes);
    }
    return BIOOPT_OK;
}

static bool ends_in_slash_two(const char *text, size_t length)
{
    return length >= 2 && text[length - 2] == '/' && text[length - 1] == '2';
}

/* "name/2", ENA's "accession name/2", or Casava's "name 2:N:0:index". */
static bool names_second_mate(const char *text, size_t length, size_t name_length)
{
    const char *comment = text + name_length + 1;
    return ends_in_slash_two(text, name_length) || ends_in_slash_two(text, length) ||
           (length >= name_length + 5 &&
            (memcmp(comment, "2:N:", 4) == 0 || memcmp(comment, "2:Y:", 4) == 0));
}

static bioopt_status read_header(fastx_parser *parser, read_facts *facts)
{
    if (parser->header.text[0] != parser->marker) {
        return MALFORMED(parser, "a record that starts with '%c' should follow '%.100s'",
                         parser->marker, parser->name.bytes);
    }
    const text_line rest =
        line_without_indent((text_line){parser->header.text + 1, parser->header.length - 1});
    if (parser->marker == '>') {
        TRY(blame_line(stream_name(parser->lines.input), parser->lines.number,
                       line_check_header(rest)));
    }
    buffer_rewind(&parser->name);
    buffer_append(&parser->name, rest.text, rest.length);
    TRY(buffer_status(&parser->name));
    const size_t length = word_length(rest.text, rest.length);
    parser->name.bytes[length] = '\0';
    parser->name_length = length;
    *facts = (read_facts){.found = true,
                          .name = parser->name.bytes,
                          .comment = parser->name.bytes + length + (length < rest.length),
                          .second_mate = names_second_mate(rest.text, rest.length, length)};
    return BIOOPT_OK;
}

static bioopt_status find_header(fastx_parser *parser)
{
    do {
        TRY(lines_next(&parser->lines, &parser->header));
        parser->header = line_trimmed(parser->header);
    } while (parser->header.text && parser->header.length == 0);
    return BIOOPT_OK;
}

bioopt_status fastx_next(fastx_parser *parser, bioopt_buffer *bases, bioopt_buffer *qualities,
                         read_facts *facts)
{
    if (!parser->header.text) {
        return BIOOPT_OK;
    }
    TRY(read_header(parser, facts));
    if (parser->marker == '>') {
        return read_bases(parser, '>', bases, &parser->header);
    }
    const size_t start = bases->size;
    text_line plus;
    TRY(read_bases(parser, '+', bases, &plus));
    TRY(check_plus_line(parser, plus));
    TRY(read_qualities(parser, bases->size - start, qualities));
    return find_header(parser);
}

static const char *first_record(const char *text, size_t size)
{
    size_t at = size >= 3 ? byte_order_mark_size(text) : 0;
    for (bool in_remark = false; at < size; at++) {
        in_remark = is_one_of(text[at], ";#") || (in_remark && !is_one_of(text[at], "\r\n"));
        if (!in_remark && !is_one_of(text[at], " \t\r\n")) {
            break;
        }
    }
    return text + at;
}

const char *fastx_peek_record(const stream *input, size_t *size)
{
    const char *start = stream_peek(input, size);
    const char *first = first_record(start, *size);
    *size -= (size_t)(first - start);
    return first;
}

bioopt_status fastx_open(fastx_parser *parser, stream *input, size_t longest_mb)
{
    TRY(lines_open(&parser->lines, input, longest_mb));
    const bioopt_buffer *start = &parser->lines.block;
    const char *first = first_record(start->bytes, start->size);
    if (first < start->bytes + start->size && *first != '>' && *first != '@') {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: not FASTA, FASTQ, SAM, BAM or CRAM: it starts with neither '>' nor '@'",
                    stream_name(input));
    }
    parser->marker = *first;
    buffer_puts(&parser->name, "");
    TRY(buffer_status(&parser->name));
    do {
        TRY(find_header(parser));
    } while (parser->header.text && line_is_blank_or_remark(parser->header));
    return BIOOPT_OK;
}

void fastx_clear(fastx_parser *parser)
{
    lines_clear(&parser->lines);
    buffer_clear(&parser->name);
}
