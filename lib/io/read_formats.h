/* The two parsers behind reads.h. Each appends one read at a time to a batch's bases and, unless
 * `qualities` is NULL, to its qualities. */
#pragma once

#include "io/lines.h"
#include "io/reads.h"

typedef struct {
    bool found;       /* false at the end of the file */
    const char *name; /* up to any white space; it lasts until the next read */
    char *comment;    /* the rest of the header, likewise; NULL in SAM and its kin */
    bool second_mate;
} read_facts;

/* FASTA and FASTQ. A zeroed one can be cleared. */
typedef struct {
    line_reader lines;
    text_line header;   /* of the next record, once it has been seen */
    char marker;        /* what headers start with: '>' or '@' */
    bioopt_buffer name; /* and after its zero byte, the comment */
    size_t name_length;
} fastx_parser;

/* As stream_peek(), from the first byte that is neither blank nor in a remark. */
const char *fastx_peek_record(const stream *input, size_t *size);

/* `input` is borrowed. */
CHECKED bioopt_status fastx_open(fastx_parser *parser, stream *input, size_t longest_mb);
CHECKED bioopt_status fastx_next(fastx_parser *parser, bioopt_buffer *bases,
                                 bioopt_buffer *qualities, read_facts *facts);
void fastx_clear(fastx_parser *parser);

/* SAM, BAM and CRAM. */
typedef struct bam_parser bam_parser;

/* Whether content that starts with these bytes is one of them. */
bool bam_recognises(const char *bytes, size_t size);

/* `input` is borrowed. Close the parser even if this fails. */
CHECKED bioopt_status bam_open(stream *input, read_settings settings, bam_parser **parser);
CHECKED bioopt_status bam_next(bam_parser *parser, bioopt_buffer *bases, bioopt_buffer *qualities,
                               read_facts *facts);
void bam_close(bam_parser *parser);
