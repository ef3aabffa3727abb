/* The vector code of one attention head. It works on a bundle of lines, one in each lane, so every
 * array below ends in [BUNDLE], and is aligned. */
#pragma once

#include "ml/network/array_kernel.h"

enum { BUNDLE = 16 };

typedef struct {
    float *queries, *keys, *values; /* [width][length] */
} head_inputs;

typedef struct {
    size_t length, width;
    head_inputs in;
    float *shares; /* [query][key]: the softmax of the scores */
    size_t reach;
    const float *bias; /* [2 * reach + 1] plain floats, if there is a reach */
    float dropout;
    uint32_t seed;
    array_kernel *arrays;
    float *scratch; /* as large as the shares */
} attention_head;

typedef const struct {
    /* Sets the shares, and `mixed`, which is [width][length]. */
    void (*forward)(const attention_head *head, float *mixed);
    /* Sets `din`, and adds to `dbias`. */
    void (*backward)(const attention_head *head, const float *dmixed, head_inputs din,
                     float *dbias);
} attention_kernel;

DECLARE_KERNELS(attention_kernel, attention_kernel);
