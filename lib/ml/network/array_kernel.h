/* The vector code for a network's element-wise loops. A matrix is [rows][width]. */
#pragma once

#include "core/cpu.h"

/* One step of Adam, with its bias corrections folded in. */
typedef struct {
    float gradient_scale;
    float mean_decay, square_decay;
    float rate, epsilon;
    float shrink; /* multiplies the weights */
} adam_factors;

typedef const struct {
    void (*add)(const float *a, const float *b, size_t count, float *sum);
    void (*scale)(const float *x, float factor, size_t count, float *y);
    float (*dot)(const float *a, const float *b, size_t count);

    /* y is x where `gate` is positive, and 0 where it is not. A NaN lets x through. */
    void (*gate)(const float *x, const float *gate, size_t count, float *y);

    /* Zeroes the values that `seed` picks, and scales up the rest. */
    void (*drop)(const float *x, uint32_t seed, float rate, size_t count, float *y);

    /* Rows start a step of floats apart. */
    void (*copy_rows)(const float *x, size_t x_step, size_t rows, size_t width, float *y,
                      size_t y_step);
    void (*repeat_row)(const float *row, size_t rows, size_t width, float *y);
    void (*repeat_column)(const float *column, size_t rows, size_t width, float *y);

    /* Each adds every row, or every column, to `sum`. */
    void (*sum_rows)(const float *x, size_t rows, size_t width, float *sum);
    void (*sum_columns)(const float *x, size_t rows, size_t width, float *sum);

    /* y = bias + x * matrix, for a single row x. */
    void (*weigh_rows)(const float *x, const float *matrix, const float *bias, size_t rows,
                       size_t width, float *y);

    /* Also zeroes the gradient. */
    void (*adam)(adam_factors step, size_t count, float *gradient, float *mean, float *square,
                 float *weights);
} array_kernel;

DECLARE_KERNELS(array_kernel, array_kernel);
