/* Assembling real short reads of a small genome into contigs. docs/assembler.md describes the
 * method. */
#ifndef BIOOPT_CONTIGS_H
#define BIOOPT_CONTIGS_H

#include <bioopt/alignment.h>
#include <bioopt/env.h>
#include <bioopt/run.h>
#include <bioopt/sheet.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BIOOPT_ASSEMBLE_MAX_GENOME = 2000000,
    BIOOPT_ASSEMBLE_MAX_BASES = 2000000000, /* in all the reads together */
    BIOOPT_ASSEMBLE_MAX_READ_LENGTH = 2000
};

BIOOPT_CHECKED bioopt_status bioopt_assemble_options_create(bioopt_options **options);

/* Makes a run that assembles the reads of a sheet's only sample. Mates are found by name. */
BIOOPT_CHECKED bioopt_status bioopt_assemble_start(const bioopt_sheet *reads,
                                                   const bioopt_options *options, bioopt_run **run);

/* Contigs, longest first, and the graph that joins them. It never changes. */
typedef struct bioopt_contigs bioopt_contigs;

BIOOPT_CHECKED bioopt_status bioopt_assemble_result(const bioopt_run *run,
                                                    bioopt_contigs **contigs);
BIOOPT_API void bioopt_contigs_destroy(bioopt_contigs *contigs);

#ifdef __cplusplus
}
#endif
#endif
