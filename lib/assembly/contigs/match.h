/* Local alignments of a contig with a reference. Each of the reference's sequences is taken to be a
 * circle, so an alignment may run over its end and on from its start. */
#pragma once

#include "assembly/sequences.h"

enum { MATCH_SCORE = 2 }; /* of two equal bases */

typedef struct {
    int32_t score;
    int32_t same;        /* columns with two equal bases */
    int32_t differences; /* mismatches and gaps; a column with the reference's N is neither */
} column_counts;

typedef struct {
    int64_t start; /* in the contig, as it is spelt */
    int64_t end;
    bool reverse;
    size_t sequence; /* of the reference */
    int64_t place;   /* of the first base there */
    int64_t span;    /* the number of bases there */
    column_counts columns;
} contig_match;

typedef struct {
    contig_match *items;
    size_t count;
    size_t capacity;
} match_list;

typedef struct contig_matcher contig_matcher;

/* It borrows `reference`. Destroy it even if this fails. */
CHECKED bioopt_status matcher_create(const sequence_list *reference, contig_matcher **matcher);
void matcher_destroy(contig_matcher *matcher);

/* Replaces the list's content with alignments of both strands, which may overlap. */
CHECKED bioopt_status matcher_find(contig_matcher *matcher, const char *contig, size_t length,
                                   match_list *found);
