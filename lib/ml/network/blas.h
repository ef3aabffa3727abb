/* Matrix products, through OpenBLAS. */
#pragma once

#include "core/error.h"

#include <stdbool.h>

typedef struct {
    void (*sgemm)(void);
} blas;

/* Loads OpenBLAS, which then stays loaded: there is nothing to close. */
CHECKED bioopt_status blas_open(blas *library);

/* A matrix that is stored row after row, or the transpose of one. */
typedef struct {
    const float *values;
    bool transposed;
} factor;

static inline factor plain(const float *values)
{
    return (factor){values, false};
}

static inline factor transposed(const float *values)
{
    return (factor){values, true};
}

typedef enum { PRODUCT_SET, PRODUCT_ADD } product_mode;

/* Sets, or adds to, out[rows][columns] the product of a[rows][inner] and b[inner][columns]. */
void blas_multiply(const blas *library, size_t rows, size_t inner, size_t columns, factor a,
                   factor b, product_mode mode, float *out);
