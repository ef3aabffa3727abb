/* What the assembler delivers. */
#pragma once

#include "assembly/sequences.h"
#include "core/memory.h"
#include "core/names.h"
#include "core/options.h"

#include <bioopt/contigs.h>

typedef struct {
    double depth;  /* the mean number of reads over a base */
    bool circular; /* its last base is followed by its first, and nothing is repeated */
} contig_facts;

/* The last `overlap` bases of one contig are the first of another, where reads and pairs left a
 * branch open. A strand is twice a contig's number, plus 1 for its reverse complement. Each link is
 * listed in only one of its two directions. */
typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t overlap;
} contig_link;

struct bioopt_contigs {
    owners holders;
    sequence_list sequences; /* longest first, or in a file's order; there may be none */
    name_list names;
    contig_facts *facts;
    contig_link *links;
    size_t link_count;
    size_t link_capacity;

    uint64_t reads;
    uint64_t bases; /* after trimming */
    uint64_t paired_reads;
    uint64_t explained_reads; /* that lie on a contig, with few mismatches */
    double fragment_length;   /* the median, or NaN without pairs */
    bioopt_options *options;
};

bioopt_contigs *contigs_retain(const bioopt_contigs *contigs);

/* Names the next contig. An empty name gives a numbered one. */
CHECKED bioopt_status contigs_add_name(bioopt_contigs *contigs, const char *name);

size_t contigs_n50(const bioopt_contigs *contigs);

/* Whether it starts as GFA does. This only peeks. */
bool contigs_is_graph(const stream *input);

/* Each borrows `input`. */
CHECKED bioopt_status contigs_read(stream *input, bioopt_contigs **contigs);
CHECKED bioopt_status contigs_read_env(stream *input, const bioopt_options *options,
                                       bioopt_env **env);
