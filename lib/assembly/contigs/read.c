/* Reading contigs, or a reference, from FASTA or GFA 1. A link may come before its segments, so the
 * names in links get numbers of their own until the file has ended. */
#include "assembly/contigs/contigs.h"

#include "core/text.h"
#include "io/read_formats.h"

#include <math.h>

#define MALFORMED(...) FAIL(BIOOPT_ERROR_INPUT, __VA_ARGS__)

enum { LONGEST_LINE_MB = 64, LARGEST_FILE_MB = 500, MOST_CONTIGS = 1000000, MOST_LINKS = 10000000 };

typedef struct {
    stream *input;
    fastx_parser fasta;
    bioopt_buffer bases; /* of a FASTA record */
    line_reader lines;   /* of GFA */
    bioopt_buffer line;  /* empty only at the end */
    name_list linked;
    size_t fact_capacity;
    bioopt_contigs *contigs;
} contig_reader;

static bioopt_status on_this_line(const contig_reader *reader, bioopt_status status)
{
    return blame_line(stream_name(reader->input), reader->lines.number, status);
}

/* Moves to the next line that is not blank. */
static bioopt_status advance(contig_reader *reader)
{
    text_line line = {0};
    buffer_rewind(&reader->line);
    do {
        TRY(lines_next(&reader->lines, &line));
        line = line_trimmed(line);
    } while (line.text && line.length == 0);
    TRY(line.text ? on_this_line(reader, line_check_header(line)) : BIOOPT_OK);
    buffer_append(&reader->line, line.text, line.length);
    return buffer_status(&reader->line);
}

/* Cuts the next word off the line. It is empty once there are no more. */
static const char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t");
    char *end = word + strcspn(word, " \t");
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static contig_facts read_tags(char *rest, const char *depth_tag)
{
    contig_facts facts = {.depth = NAN};
    for (const char *word = next_word(&rest); *word; word = next_word(&rest)) {
        double depth = 0;
        if (strncmp(word, depth_tag, strlen(depth_tag)) == 0 &&
            text_to_real(word + strlen(depth_tag), &depth)) {
            facts.depth = depth;
        }
        facts.circular |= text_same_name(word, "circular=true");
    }
    return facts;
}

static bioopt_status add_contig(contig_reader *reader, const char *name, contig_facts facts,
                                const char *bases, size_t length)
{
    bioopt_contigs *contigs = reader->contigs;
    const size_t index = contigs->sequences.count;
    const char *origin = stream_name(reader->input);
    if (index == MOST_CONTIGS ||
        sequences_bases(&contigs->sequences) + length > BIOOPT_CONTIGS_MAX_BASES) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "%s: contigs and references have at most %d bases in %d sequences", origin,
                    BIOOPT_CONTIGS_MAX_BASES, MOST_CONTIGS);
    }
    TRY(contigs_add_name(contigs, name));
    TRY(GROW(contigs->facts, reader->fact_capacity, index + 1));
    contigs->facts[index] = facts;
    return sequences_add(&contigs->sequences, origin, bases, length);
}

/* A record without bases is no contig. */
static bioopt_status read_fasta(contig_reader *reader)
{
    TRY(fastx_open(&reader->fasta, reader->input, LONGEST_LINE_MB));
    for (;;) {
        read_facts record = {0};
        buffer_rewind(&reader->bases);
        TRY(fastx_next(&reader->fasta, &reader->bases, NULL, &record));
        if (!record.found) {
            return BIOOPT_OK;
        }
        if (reader->bases.size > 0) {
            TRY(add_contig(reader, record.name, read_tags(record.comment, "depth="),
                           reader->bases.bytes, reader->bases.size));
        }
    }
}

static bioopt_status read_segment(contig_reader *reader, char *rest)
{
    const char *name = next_word(&rest);
    const char *bases = next_word(&rest);
    if (!*bases || strchr("*0123456789", *bases)) {
        return on_this_line(reader,
                            MALFORMED("a segment needs its bases after its name, as in GFA 1"));
    }
    if (names_find(&reader->contigs->names, name) != NAME_ABSENT) {
        return on_this_line(reader, MALFORMED("two segments are called %.100s", name));
    }
    return add_contig(reader, name, read_tags(rest, "DP:f:"), bases, strlen(bases));
}

static bioopt_status read_strand(contig_reader *reader, char **rest, uint32_t *strand)
{
    size_t index = 0;
    TRY(names_add(&reader->linked, next_word(rest), &index));
    const char *sign = next_word(rest);
    if (strcmp(sign, "+") != 0 && strcmp(sign, "-") != 0) {
        return MALFORMED("a link needs two segments, each followed by + or -");
    }
    *strand = (uint32_t)(2 * index + (*sign == '-'));
    return BIOOPT_OK;
}

static bioopt_status read_link(contig_reader *reader, char *rest)
{
    contig_link link = {0};
    TRY(read_strand(reader, &rest, &link.from));
    TRY(read_strand(reader, &rest, &link.to));
    const char *overlap = next_word(&rest);
    const size_t digits = strspn(overlap, "0123456789");
    if (strcmp(overlap, "*") != 0 &&
        (digits == 0 || digits > 9 || strcmp(overlap + digits, "M") != 0)) {
        return MALFORMED("a link's overlap must be a number of matches, such as 31M, or *");
    }
    for (size_t i = 0; i < digits; i++) {
        link.overlap = 10 * link.overlap + (uint32_t)(overlap[i] - '0');
    }
    bioopt_contigs *contigs = reader->contigs;
    if (contigs->link_count == MOST_LINKS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "there are more links than the limit of %d", MOST_LINKS);
    }
    TRY(GROW(contigs->links, contigs->link_capacity, contigs->link_count + 1));
    contigs->links[contigs->link_count++] = link;
    return BIOOPT_OK;
}

/* Paths, walks and the like are passed over. */
static bioopt_status read_gfa_line(contig_reader *reader)
{
    char *rest = reader->line.bytes;
    const char *kind = next_word(&rest);
    if (strcmp(kind, "S") == 0) {
        TRY(read_segment(reader, rest));
    } else if (strcmp(kind, "L") == 0) {
        TRY(on_this_line(reader, read_link(reader, rest)));
    } else if (*kind != '#' && (strlen(kind) != 1 || !strchr("HCPWJ", *kind))) {
        return on_this_line(reader, MALFORMED("this is neither FASTA nor GFA 1"));
    }
    return advance(reader);
}

static bioopt_status renumber(const contig_reader *reader, uint32_t overlap, uint32_t *strand)
{
    const char *name = names_at(&reader->linked, *strand / 2);
    const size_t index = names_find(&reader->contigs->names, name);
    if (index == NAME_ABSENT) {
        return MALFORMED("%s: a link names %s, which is no segment", stream_name(reader->input),
                         name);
    }
    if (overlap > sequences_length(&reader->contigs->sequences, index)) {
        return MALFORMED("%s: a link overlaps more than all of %s", stream_name(reader->input),
                         name);
    }
    *strand = (uint32_t)(2 * index + *strand % 2);
    return BIOOPT_OK;
}

/* A link from a contig's end straight to its own start makes it a circle. */
static bioopt_status settle_links(contig_reader *reader)
{
    bioopt_contigs *contigs = reader->contigs;
    size_t kept = 0;
    for (size_t i = 0; i < contigs->link_count; i++) {
        contig_link link = contigs->links[i];
        TRY(renumber(reader, link.overlap, &link.from));
        TRY(renumber(reader, link.overlap, &link.to));
        if (link.from == link.to && link.overlap == 0) {
            contigs->facts[link.from / 2].circular = true;
        } else {
            contigs->links[kept++] = link;
        }
    }
    contigs->link_count = kept;
    return BIOOPT_OK;
}

static bioopt_status read_gfa(contig_reader *reader)
{
    TRY(lines_open(&reader->lines, reader->input, LONGEST_LINE_MB));
    TRY(advance(reader));
    while (reader->line.size > 0) {
        TRY(read_gfa_line(reader));
    }
    return settle_links(reader);
}

bool contigs_is_graph(const stream *input)
{
    size_t size = 0;
    const char *first = fastx_peek_record(input, &size);
    return size > 1 && strchr("HSL", first[0]) && (first[1] == '\t' || first[1] == ' ');
}

static bioopt_status read_all(contig_reader *reader)
{
    TRY(ALLOC(reader->contigs, 1));
    reader->contigs->fragment_length = NAN;
    stream_limit(reader->input, LARGEST_FILE_MB);
    size_t size = 0;
    const char *first = fastx_peek_record(reader->input, &size);
    const bool is_fasta = size == 0 || *first == '>';
    TRY(is_fasta ? read_fasta(reader) : read_gfa(reader));
    const sequence_list *sequences = &reader->contigs->sequences;
    /* A GFA header alone is how we write an assembly that found nothing. */
    return is_fasta || sequences->count > 0
               ? sequences_check_bases(sequences, stream_name(reader->input))
               : BIOOPT_OK;
}

bioopt_status contigs_read(stream *input, bioopt_contigs **contigs)
{
    contig_reader reader = {.input = input};
    const bioopt_status status = read_all(&reader);
    names_clear(&reader.linked);
    buffer_clear(&reader.bases);
    buffer_clear(&reader.line);
    lines_clear(&reader.lines);
    fastx_clear(&reader.fasta);
    if (status == BIOOPT_OK) {
        *contigs = reader.contigs;
    } else {
        bioopt_contigs_destroy(reader.contigs);
    }
    return status;
}

static bioopt_status read_contigs(source from, bioopt_contigs **contigs)
{
    stream *input = NULL;
    TRY(stream_open(from, &input));
    const bioopt_status status = contigs_read(input, contigs);
    stream_close(input);
    return status;
}

bioopt_status bioopt_contigs_read(const char *path, bioopt_contigs **contigs)
{
    REQUIRE_OUT(contigs);
    REQUIRE(path);
    return read_contigs(source_file(path), contigs);
}

bioopt_status bioopt_contigs_parse(const void *bytes, size_t size, bioopt_contigs **contigs)
{
    REQUIRE_OUT(contigs);
    REQUIRE(bytes || size == 0);
    return read_contigs(source_memory("contigs", bytes, size), contigs);
}
