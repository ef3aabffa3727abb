/* How well contigs agree with a reference. docs/contigs.md defines the measures. */
#pragma once

#include "assembly/contigs/contigs.h"

/* Of one contig, or of all together. */
typedef struct {
    size_t aligned; /* bases of the contig */
    size_t same;
    size_t differences;
    size_t misjoins;
} agreement;

/* A zeroed one is empty. */
typedef struct {
    agreement *each;
    agreement whole;
    size_t known_bases; /* the reference's A, C, G and T */
    size_t covered_bases;
    bool dm;
} contig_comparison;

/* Clear the comparison even if this fails. */
CHECKED bioopt_status contigs_compare(const bioopt_contigs *contigs,
                                      const bioopt_contigs *reference,
                                      contig_comparison *comparison);
void contig_comparison_clear(contig_comparison *comparison);

double genome_fraction_of(const contig_comparison *comparison);

/* NaN if nothing aligns. */
double identity_of(agreement found);
