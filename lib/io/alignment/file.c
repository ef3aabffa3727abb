#include "io/alignment/file.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/alignment/formats.h"
#include "io/cell.h"
#include "io/json.h"

enum { LONGEST_LINE_MB = 16, LARGEST_FILE_MB = 8000 };
enum { LONGEST_TITLE = 100 /* lines */, SHORTEST_STRAY_SEQUENCE = 10 };

#define MOST_WRITTEN_CELLS 4000000000ULL

static bioopt_status refuse_format(alignment_parser *parser, const char *hint)
{
    parser->blamed = 1;
    return MALFORMED("not FASTA, Stockholm or Clustal: %s", hint);
}

/* A title is passed over, but nothing that could be data. */
static bioopt_status check_title(alignment_parser *parser)
{
    const text_line line = parser->line;
    if (memchr(line.text, '\0', line.length)) {
        return refuse_format(parser, "it is not plain text. Save it as UTF-8");
    }
    if (parser->lines.number == 1 && line_starts(line, "@")) {
        return refuse_format(parser, "it looks like FASTQ or SAM");
    }
    if (line.length >= SHORTEST_STRAY_SEQUENCE && looks_like_bases(line.text, line.length)) {
        return MALFORMED("these bases have no name: a line such as '>name' must come first");
    }
    return BIOOPT_OK;
}

static bioopt_status recognise_and_read(alignment_parser *parser)
{
    bool is_clustal = false; /* unless its header turns out to be the title of another format */
    bool is_empty = true;
    TRY(parser_advance(parser));
    while (parser->line.text && parser->lines.number <= LONGEST_TITLE) {
        const text_line line = parser->line;
        if (line_starts(line, ">")) {
            return fasta_read(parser);
        }
        if (line_starts(line, "# STOCKHOLM")) {
            return stockholm_read(parser);
        }
        if (clustal_is_header(line)) {
            is_clustal = true;
        } else if (is_clustal && line.length > 0) {
            return clustal_read(parser);
        }
        TRY(check_title(parser));
        is_empty &= line.length == 0;
        TRY(parser_advance(parser));
    }
    if (!parser->line.text && (is_empty || is_clustal)) {
        return BIOOPT_OK;
    }
    return refuse_format(parser, "no header starts with '>', '# STOCKHOLM' or 'CLUSTAL'");
}

static bioopt_status read_stream(alignment_parser *parser, stream *input)
{
    const char *name = stream_name(input);
    TRY(COPY_STRING(parser->builder->labels.origin, name));
    stream_limit(input, LARGEST_FILE_MB);
    TRY(lines_open(&parser->lines, input, LONGEST_LINE_MB));
    bioopt_status status = recognise_and_read(parser);
    if (status != BIOOPT_OK) {
        return parser->blamed > 0 ? blame_line(name, parser->blamed, status) : status;
    }
    status = row_builder_check_nucleotides(parser->builder);
    return status == BIOOPT_OK ? status : FAIL(status, "%s: %s", name, bioopt_last_error());
}

bioopt_status alignment_file_read(source from, row_builder *builder)
{
    stream *input;
    TRY(stream_open(from, &input));
    alignment_parser parser = {.builder = builder};
    const bioopt_status status = read_stream(&parser, input);
    lines_clear(&parser.lines);
    stream_close(input);
    return status;
}

static bioopt_status write_json(labelled_rows from, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    json_open_array(&json, "names");
    for (size_t i = 0; i < from.labels->count; i++) {
        json_put_text(&json, NULL, from.labels->rows[i].name);
    }
    json_close(&json);
    json_open_array(&json, "rows");
    bioopt_buffer row = {0};
    for (size_t i = 0; i < from.labels->count; i++) {
        buffer_rewind(&row);
        sparse_row_append(from.rows[i], '-', &row);
        json_put_text(&json, NULL, row.bytes);
    }
    json_fail(&json, buffer_status(&row));
    buffer_clear(&row);
    json_close(&json);
    return json_end_writing(&json, JSON_READABLE, text);
}

static bioopt_status check_size(unsigned long long size, const char *what)
{
    return size <= MOST_WRITTEN_CELLS
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_LIMIT, "%llu %s are more than the limit of %llu", size, what,
                      MOST_WRITTEN_CELLS);
}

/* Every line is indented as far as the longest name needs. */
static bioopt_status write_with_ids(labelled_rows from, bioopt_format format, bioopt_buffer *text)
{
    name_list ids = {0};
    bioopt_status status = labels_identify(from.labels, &ids);
    if (status == BIOOPT_OK) {
        const size_t lines = format == BIOOPT_FORMAT_CLUSTAL ? clustal_blocks(from) : 1;
        status = check_size((uint64_t)lines * ids.count * longest_id(&ids), "bytes of names");
    }
    if (status == BIOOPT_OK && format == BIOOPT_FORMAT_CLUSTAL) {
        status = clustal_write(from, &ids, text);
    } else if (status == BIOOPT_OK) {
        stockholm_write(from, &ids, text);
    }
    names_clear(&ids);
    return status;
}

bioopt_status alignment_file_write(labelled_rows from, bioopt_format format, bioopt_buffer *text)
{
    unsigned long long cells = 0;
    for (size_t i = 0; i < from.labels->count; i++) {
        cells += from.rows[i].width;
    }
    TRY(check_size(cells, "bases and gaps"));
    switch (format) {
    case BIOOPT_FORMAT_FASTA:
        fasta_write(from, text);
        return BIOOPT_OK;
    case BIOOPT_FORMAT_STOCKHOLM:
    case BIOOPT_FORMAT_CLUSTAL:
        return write_with_ids(from, format, text);
    case BIOOPT_FORMAT_JSON:
        return write_json(from, text);
    default:
        return FAIL(BIOOPT_ERROR_ARGUMENT,
                    "an alignment is written as FASTA, Stockholm, Clustal or JSON");
    }
}

/* False if no format has this name or extension. */
static bool find_format(const char *word, bioopt_format *format)
{
    static const struct {
        bioopt_format format;
        char words[32];
    } known[] = {{BIOOPT_FORMAT_FASTA, "fasta fa afa"},
                 {BIOOPT_FORMAT_STOCKHOLM, "stockholm sto sth stk"},
                 {BIOOPT_FORMAT_CLUSTAL, "clustal clustalw aln clu clw"},
                 {BIOOPT_FORMAT_JSON, "json"}};
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (cell_rank(word, known[i].words) > 0) {
            *format = known[i].format;
            return true;
        }
    }
    return false;
}

bioopt_status bioopt_alignment_choose_format(const char *name, const char *path,
                                             bioopt_format *format)
{
    REQUIRE(format);
    *format = BIOOPT_FORMAT_FASTA;
    const char *extension = path ? strrchr(path, '.') : NULL;
    const char *word = name ? name : extension;
    if (word && !find_format(word, format) && name) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "there is no format '%.40s': give fasta, stockholm, clustal or json", name);
    }
    return BIOOPT_OK;
}
