/* The chains that papers measure themselves on. */
#pragma once

#include "core/error.h"
#include "hp/lattice.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    lattice_id lattice;
    int energy; /* the lowest known */
    bool proven;
    const char *sequence; /* in run-length form */
} standard_chain;

CHECKED bioopt_status standard_chain_find(const char *name, const standard_chain **found);
