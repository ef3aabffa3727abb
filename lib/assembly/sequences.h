/* Nucleotide sequences, held in upper case with T for U and N for X. */
#pragma once

#include "io/source.h"

/* A zeroed one is empty. */
typedef struct {
    bioopt_buffer text; /* every sequence, each with its zero byte */
    size_t *ends;       /* where the one after it starts */
    size_t count;
    size_t capacity;
    size_t longest;
} sequence_list;

void sequences_clear(sequence_list *list);

/* Refuses any letter that is not an IUPAC code. A sequence may be empty. Messages call the
 * sequences `origin`, and number them from 1. */
CHECKED bioopt_status sequences_add(sequence_list *list, const char *origin, const char *bases,
                                    size_t length);

/* Refuses a list without a single base. */
CHECKED bioopt_status sequences_check_bases(const sequence_list *list, const char *origin);

/* Adds the records of a file, but may stop past `most` sequences or `enough` bases. */
CHECKED bioopt_status sequences_read(sequence_list *list, const char *path, size_t most,
                                     size_t enough);

/* The same from a stream, which it takes over. */
CHECKED bioopt_status sequences_take(sequence_list *list, stream *input, size_t most,
                                     size_t enough);

/* Adds each of `reads` and, if `both`, its reverse complement straight after it. */
CHECKED bioopt_status sequences_add_strands(sequence_list *list, const sequence_list *reads,
                                            bool both);

/* Turns bases, as a list holds them, into their reverse complement. */
void sequence_reverse(char *bases, size_t length);

static inline size_t sequences_start(const sequence_list *list, size_t index)
{
    return index > 0 ? list->ends[index - 1] : 0;
}

static inline const char *sequences_at(const sequence_list *list, size_t index)
{
    return list->text.bytes + sequences_start(list, index);
}

static inline size_t sequences_length(const sequence_list *list, size_t index)
{
    return list->ends[index] - sequences_start(list, index) - 1;
}

static inline size_t sequences_bases(const sequence_list *list)
{
    return list->text.size - list->count;
}
