/* The vector code of layer and batch normalisation, on matrices [rows][width]. */
#pragma once

#include "core/cpu.h"

/* y = (x - mean) * scale * gain + bias */
typedef struct {
    size_t rows, width;
    const float *x;
    const float *gain, *bias; /* [width] */
    float *mean, *scale;      /* [rows] for a layer, and [width] for a batch */
} norm_job;

typedef const struct {
    /* Sets the mean and scale too. */
    void (*layer_forward)(const norm_job *job, float *y);
    void (*layer_backward)(const norm_job *job, const float *dy, float *dx, float *dgain,
                           float *dbias);

    /* Adds up each channel's (x - mean) * (other - centre). */
    void (*batch_covariance)(const norm_job *job, const float *other, const float *centre,
                             float *sum);
    void (*batch_forward)(const norm_job *job, float *y);
    /* `dbias` and `dgain` are this batch's. */
    void (*batch_backward)(const norm_job *job, const float *dy, const float *dgain,
                           const float *dbias, float *dx);
} norm_kernel;

DECLARE_KERNELS(norm_kernel, norm_kernel);

/* Added to a variance, as in PyTorch. */
#define NORM_EPSILON 1e-5f
