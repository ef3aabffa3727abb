/* A benchmark has no use for a failure but to stop. */
#pragma once

#include <bioopt/core.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(bioopt_status status)
{
    if (status != BIOOPT_OK) {
        fprintf(stderr, "%s\n", bioopt_last_error());
        exit(EXIT_FAILURE);
    }
}
