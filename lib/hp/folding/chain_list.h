/* Named chains that share a lattice and energies. An environment is large, so a chain has one only
 * while it is being folded. */
#pragma once

#include "core/names.h"
#include "hp/environment.h"

#include <bioopt/fold.h>

typedef struct {
    char *text;
    lattice_chain chain; /* whose kinds it owns */
} chain_entry;

struct bioopt_chains {
    owners holders;
    bioopt_options *options;
    hp_problem ruled; /* with no chain */
    name_list names;
    chain_entry *entries;
    size_t residues; /* of them all */
    size_t count;
    size_t capacity;
};

/* Makes an empty list, and has `fill` add to it. */
typedef bioopt_status (*chain_filler)(bioopt_chains *chains, const void *context);
CHECKED bioopt_status chain_list_make(const bioopt_options *options, chain_filler fill,
                                      const void *context, bioopt_chains **chains);

/* `name` may be NULL, and is numbered if it repeats. If one byte of `text` is refused, `fault` is
 * set to where it is. */
CHECKED bioopt_status chain_list_add(bioopt_chains *chains, const char *name, const char *text,
                                     size_t *fault);

bioopt_chains *chain_list_retain(const bioopt_chains *chains);
CHECKED bioopt_status chain_list_env(const bioopt_chains *chains, size_t index, bioopt_env **env);
