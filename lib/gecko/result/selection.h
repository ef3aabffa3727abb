/* The inside of a selection: everything that a GECKO run found, free of the run. */
#pragma once

#include "gecko/result/evidence.h"
#include "kmer/matrix_data.h"

#include <bioopt/gecko.h>

struct bioopt_selection {
    bioopt_options *options;
    bioopt_stop stop;
    uint64_t evaluations;
    size_t samples;
    size_t training_samples;
    size_t candidates;

    bioopt_model *model;
    name_list features;       /* of the two lists, whose members are numbers in this */
    signature_list finalists; /* the first is the model's signature, in the model's order */
    signature_list history;
    contig_set contigs;

    /* The signature in every sample: counts per million, or a table's own values. */
    bioopt_sheet *labels;
    double *abundances;    /* [sample][feature] */
    sample_totals *totals; /* [sample]; NULL for a table */

    estimate_method method;
    size_t folds;
    size_t groups;               /* 0 if every sample stands alone */
    bioopt_prediction *held_out; /* NULL without an estimate */
    evidence checks;
    name_list warnings;
};

/* Adds what a reader of the result must know, in selection_warnings.c. */
CHECKED bioopt_status selection_add_warnings(bioopt_selection *selection, const gecko_job *job);

/* The signature's table, in selection_files.c. */
void selection_print_signature(bioopt_buffer *text, const bioopt_selection *selection);

/* Its contigs as FASTA, each headed by the k-mers in it. */
void selection_print_contigs(bioopt_buffer *text, const bioopt_selection *selection);

/* A feature's mean abundance in the samples of a class. */
double selection_class_mean(const bioopt_selection *selection, size_t feature, size_t class_index);
