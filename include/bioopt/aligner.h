/* Aligning nucleotide sequences, and improving alignments. docs/alignment.md describes the method.
 */
#ifndef BIOOPT_ALIGNER_H
#define BIOOPT_ALIGNER_H

#include <bioopt/alignment.h>
#include <bioopt/options.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BIOOPT_ALIGN_MAX_LENGTH = 250000 }; /* bases in a sequence */

/* For both runs. */
BIOOPT_CHECKED bioopt_status bioopt_align_options_create(bioopt_options **options);

/* Makes a run that aligns the sequences, whatever gaps they have. */
BIOOPT_CHECKED bioopt_status bioopt_align_start(const bioopt_alignment *sequences,
                                                const bioopt_options *options, bioopt_run **run);

/* Makes a run that improves an alignment. */
BIOOPT_CHECKED bioopt_status bioopt_refine_start(const bioopt_alignment *alignment,
                                                 const bioopt_options *options, bioopt_run **run);

/* The alignment that either run has so far. */
BIOOPT_CHECKED bioopt_status bioopt_align_result(const bioopt_run *run,
                                                 bioopt_alignment **alignment);

/* What either run did, as a line of text or as JSON. */
BIOOPT_CHECKED bioopt_status bioopt_align_report(const bioopt_run *run, bioopt_format format,
                                                 bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
