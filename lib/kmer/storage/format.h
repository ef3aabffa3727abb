/* The binary format of count files and cohort matrices, which docs/kmers.md lays out. */
#pragma once

#include "kmer/matrix_data.h"

/* Whether content that starts with these bytes is in this format. */
bool format_recognise(const char *start, size_t size);

/* Sets `spec` from the start of such content, unchecked, unless it is plainly damaged. */
void format_peek(const char *start, size_t size, kmer_spec *spec);

/* These fill a zeroed matrix, which the caller destroys on failure. The first reads and checks all
 * of a stream, whose rows go to `target`. The second reads only the header and the index of a
 * regular file that is not compressed, and leaves the rows in it. */
CHECKED bioopt_status format_read(stream *input, volume_target target, bioopt_matrix *matrix);
CHECKED bioopt_status format_open(const char *path, file_origin origin, bioopt_matrix *matrix);

/* Writing a file: the matrix's header, then rows through `writer`, and then the end. The target has
 * an output or a buffer. */
CHECKED bioopt_status format_begin(const bioopt_matrix *matrix, volume_writer *writer, volume *rows,
                                   volume_target target);
CHECKED bioopt_status format_end(volume_writer *writer);

/* For the two files of this format. */

extern const char format_magic[8];

enum {
    FORMAT_VERSION = 1,
    END_FRAME_SIZE = 8,
    INDEX_START_SIZE = 30, /* before the marks */
    MARK_SIZE = 32,
};

/* Appends the content of the index's frame. */
void format_put_index(bioopt_buffer *out, const block_index *index);
