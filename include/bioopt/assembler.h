/* Assembling real short reads of a small genome into contigs. docs/assembler.md describes the
 * method. */
#ifndef BIOOPT_ASSEMBLER_H
#define BIOOPT_ASSEMBLER_H

#include <bioopt/contigs.h>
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

/* The contigs of a run that is complete, longest first. */
BIOOPT_CHECKED bioopt_status bioopt_assemble_result(const bioopt_run *run,
                                                    bioopt_contigs **contigs);

#ifdef __cplusplus
}
#endif
#endif
