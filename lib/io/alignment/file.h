/* Alignment files: FASTA, Stockholm and Clustal. docs/formats.md says what each keeps. */
#pragma once

#include "io/alignment/rows.h"
#include "io/source.h"

#include <bioopt/alignment.h>

/* Recognises the format by content. Clear the builder even if this fails. */
CHECKED bioopt_status alignment_file_read(source from, row_builder *builder);

typedef struct {
    const row_labels *labels;
    const sparse_row *rows; /* one for each label; only FASTA and JSON take unequal widths */
    bool moved;             /* the columns are no longer those that the annotation describes */
} labelled_rows;

CHECKED bioopt_status alignment_file_write(labelled_rows from, bioopt_format format,
                                           bioopt_buffer *text);
