/* Folds as a PDB file, for molecular viewers: a CA atom for each residue, 3.8 angstroms apart. */
#pragma once

#include "core/buffer.h"
#include "hp/chain.h"

typedef struct {
    const lattice_chain *chain;
    const uint8_t *directions;
    const char *name; /* any text, or NULL */
} pdb_model;

/* Appends a whole file. The models, at least one, may be of different chains. Refuses more than
 * 9,999 models or residues, and a fold too wide for the columns. */
CHECKED bioopt_status pdb_write(const pdb_model *models, size_t count, bioopt_buffer *text);
