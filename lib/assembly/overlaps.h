/* How well one read follows another.
 *
 * The overlap of two sequences is the length of the longest suffix of the first that matches a
 * prefix of the second. That may be all of either, so a read overlaps itself fully. A "strand" is a
 * read's number or, with both strands, twice that, plus 1 for its reverse complement. */
#pragma once

#include "assembly/sequences.h"
#include "core/options.h"

typedef struct {
    double mismatches; /* the share of an overlap's bases that may differ */
    bool both_strands;
} overlap_rules;

extern const option_group overlap_options;

/* Whether `length` bases differ in at most `allowed` places. */
bool bases_match(const char *a, const char *b, size_t length, size_t allowed);

typedef struct overlap_finder overlap_finder;

/* If there is a square `table` of overlaps, the finder gives those, whatever the bases. The table
 * and the strands are borrowed. */
CHECKED bioopt_status overlap_finder_create(const sequence_list *strands, double mismatches,
                                            const uint16_t *table, overlap_finder **finder);
void overlap_finder_destroy(overlap_finder *finder);

size_t overlap_between(const overlap_finder *finder, size_t strand, size_t next);

/* Asks for the strands that `strand` overlaps by more than `above` plus their handicap. */
typedef struct {
    size_t strand;
    size_t above;
    const uint16_t *handicaps; /* by strand; NULL for none */
    size_t ceiling;            /* if not 0, none is longer, and only one of the longest is wanted */
} overlap_query;

typedef struct {
    const uint32_t *strands;
    size_t count;
    const uint16_t *overlaps; /* by strand */
} overlap_row;

/* The row lasts until the next query. */
overlap_row overlaps_after(overlap_finder *finder, overlap_query query);

/* Fills a zeroed square table with the overlap of each strand with each. */
CHECKED bioopt_status overlaps_tabulate(const sequence_list *strands, double mismatches,
                                        uint16_t *table);

/* The paper's scores are decimals, which are exact in hundredths. */
enum { ALIGNMENT_SCALE = 100 };

/* The best local alignment of two reads, by Smith and Waterman, in those hundredths: a match is
 * worth 1, a mismatch -0.33 and a gap -1.33 a base. `scratch` has room for 3 * (longest + 1). */
int32_t alignment_score(const sequence_list *reads, size_t a, size_t b, int32_t *scratch);
