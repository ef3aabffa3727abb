/* A file of chains: FASTA if it starts with a header, and otherwise one chain a line. Blank lines
 * and comments, which start with ';' or '#', are passed over.
 *
 * A record's lines are joined before they are parsed, since wrapping may split a count. Where each
 * began is kept, so that a fault can be traced back to its line. */
#include "hp/folding/chain_list.h"
#include "io/lines.h"

enum { LONGEST_LINE_MB = 16, LARGEST_FILE_MB = 500, LONGEST_TEXT = 1 << 20 };

typedef struct {
    size_t start; /* in the record's text */
    size_t line;
} line_start;

typedef struct {
    bioopt_chains *chains;
    line_reader lines;
    size_t header_line; /* 0 before the first */
    bioopt_buffer name;
    bioopt_buffer text;
    line_start *starts;
    size_t start_count;
    size_t start_capacity;
} chain_reader;

static bioopt_status blame(const chain_reader *reader, size_t line, bioopt_status status)
{
    return blame_line(stream_name(reader->lines.input), line, status);
}

static bioopt_status refuse_line(const chain_reader *reader, const char *why)
{
    return blame(reader, reader->lines.number, FAIL(BIOOPT_ERROR_INPUT, "%s", why));
}

/* A fault in no one byte, such as a chain that is too long, is put at the record's first line. */
static size_t line_of(const chain_reader *reader, size_t fault)
{
    size_t line = reader->header_line > 0 ? reader->header_line : reader->lines.number;
    for (size_t i = 0; fault != SIZE_MAX && i < reader->start_count; i++) {
        line = reader->starts[i].start <= fault ? reader->starts[i].line : line;
    }
    return line;
}

static bioopt_status end_record(chain_reader *reader)
{
    bioopt_buffer *text = &reader->text;
    buffer_puts(text, "");
    TRY(buffer_status(text));
    if (text->size > 0 && text->bytes[text->size - 1] == '*') { /* a translated stop codon */
        text->bytes[text->size - 1] = '\0';
    }
    size_t fault = SIZE_MAX;
    const char *name = reader->name.size > 0 ? reader->name.bytes : NULL;
    const bioopt_status status = chain_list_add(reader->chains, name, text->bytes, &fault);
    TRY(blame(reader, line_of(reader, fault), status));
    buffer_rewind(text);
    reader->start_count = 0;
    return BIOOPT_OK;
}

/* The name is the header's first word. */
static bioopt_status begin_record(chain_reader *reader, text_line header)
{
    if (reader->header_line == 0 && reader->chains->count > 0) {
        return refuse_line(reader, "this header follows a chain that has none");
    }
    TRY(reader->header_line > 0 ? end_record(reader) : BIOOPT_OK);
    TRY(blame(reader, reader->lines.number, line_check_header(header)));
    const size_t start = line_indent(header);
    size_t end = start;
    while (end < header.length && header.text[end] != ' ' && header.text[end] != '\t') {
        end++;
    }
    reader->header_line = reader->lines.number;
    buffer_rewind(&reader->name);
    buffer_append(&reader->name, header.text + start, end - start);
    return buffer_status(&reader->name);
}

/* Spaces in their place keep the positions that messages give. */
static void blank_gaps(text_line line)
{
    for (size_t i = 0; i < line.length; i++) {
        line.text[i] = (char)(strchr("-.~", line.text[i]) ? ' ' : line.text[i]);
    }
}

static bioopt_status add_residues(chain_reader *reader, text_line line)
{
    TRY(GROW(reader->starts, reader->start_capacity, reader->start_count + 1));
    reader->starts[reader->start_count++] = (line_start){reader->text.size, reader->lines.number};
    if (reader->header_line > 0) {
        blank_gaps(line);
    }
    buffer_append(&reader->text, line.text, line.length);
    if (reader->text.size > LONGEST_TEXT) {
        TRY(end_record(reader)); /* which will usually say more */
        return refuse_line(reader, "this record is far longer than any chain needs");
    }
    return reader->header_line > 0 ? BIOOPT_OK : end_record(reader);
}

static bioopt_status read_line(chain_reader *reader, text_line line)
{
    if (memchr(line.text, '\0', line.length)) {
        return refuse_line(reader, "this is not text: it has a zero byte");
    }
    line = line_trimmed(line);
    if (line_is_blank_or_remark(line)) {
        return BIOOPT_OK;
    }
    if (line.text[0] == '>') {
        return begin_record(reader, (text_line){line.text + 1, line.length - 1});
    }
    return add_residues(reader, line);
}

static bioopt_status read_records(chain_reader *reader, stream *input)
{
    text_line line;
    stream_limit(input, LARGEST_FILE_MB);
    TRY(lines_open(&reader->lines, input, LONGEST_LINE_MB));
    TRY(lines_next(&reader->lines, &line));
    while (line.text) {
        TRY(read_line(reader, line));
        TRY(lines_next(&reader->lines, &line));
    }
    TRY(reader->header_line > 0 ? end_record(reader) : BIOOPT_OK);
    return reader->chains->count > 0
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_INPUT, "%s: it has no chains", stream_name(input));
}

static bioopt_status fill_from_source(bioopt_chains *chains, const void *from)
{
    stream *input = NULL;
    TRY(stream_open(*(const source *)from, &input));
    chain_reader reader = {.chains = chains};
    const bioopt_status status = read_records(&reader, input);
    memory_free(reader.starts);
    buffer_clear(&reader.text);
    buffer_clear(&reader.name);
    lines_clear(&reader.lines);
    stream_close(input);
    return status;
}

bioopt_status bioopt_chains_read(const char *path, const bioopt_options *options,
                                 bioopt_chains **chains)
{
    REQUIRE_OUT(chains);
    REQUIRE(path);
    const source from = source_file(path);
    return chain_list_make(options, fill_from_source, &from, chains);
}

bioopt_status bioopt_chains_parse(const void *bytes, size_t size, const bioopt_options *options,
                                  bioopt_chains **chains)
{
    REQUIRE_OUT(chains);
    REQUIRE(bytes || size == 0);
    const source from = source_memory("chains", bytes, size);
    return chain_list_make(options, fill_from_source, &from, chains);
}
