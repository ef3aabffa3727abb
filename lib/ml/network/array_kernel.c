/* Element-wise loops, most of them plain enough for the compiler to vectorise. */
#include "ml/network/array_kernel.h"

#include "ml/network/sums.h"

#include <math.h>

static void add(const float *a, const float *b, size_t count, float *sum)
{
    for (size_t i = 0; i < count; i++) {
        sum[i] = a[i] + b[i];
    }
}

static void scale(const float *x, float factor, size_t count, float *y)
{
    for (size_t i = 0; i < count; i++) {
        y[i] = x[i] * factor;
    }
}

static float dot(const float *a, const float *b, size_t count)
{
    return sum_products(a, b, count);
}

static void gate(const float *x, const float *gates, size_t count, float *y)
{
    for (size_t i = 0; i < count; i++) {
        const float value = x[i];
        y[i] = gates[i] <= 0 ? 0 : value;
    }
}

/* The choice is a hash of the index, so the way back can make it again. */
static void drop(const float *x, uint32_t seed, float rate, size_t count, float *y)
{
    const uint32_t threshold = (uint32_t)(rate * 0x1p32);
    const float boost = 1 / (1 - rate);
    uint32_t counter = seed;
    for (size_t i = 0; i < count; i++, counter += 0x9e3779b9) {
        uint32_t bits = (counter ^ (counter >> 16)) * 0x85ebca6b;
        bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
        y[i] = x[i] * (bits < threshold ? 0 : boost);
    }
}

static inline void copy_rows(const float *x, size_t x_step, size_t rows, size_t width, float *y,
                             size_t y_step)
{
    for (size_t r = 0; r < rows; r++) {
        size_t j = 0;
        for (; j + LANES <= width; j += LANES) {
            store(y + r * y_step + j, load(x + r * x_step + j));
        }
        for (; j < width; j++) {
            y[r * y_step + j] = x[r * x_step + j];
        }
    }
}

static void repeat_row(const float *row, size_t rows, size_t width, float *y)
{
    copy_rows(row, 0, rows, width, y, width);
}

static void repeat_column(const float *column, size_t rows, size_t width, float *restrict y)
{
    for (size_t r = 0; r < rows; r++) {
        for (size_t j = 0; j < width; j++) {
            y[r * width + j] = column[r];
        }
    }
}

static void sum_columns(const float *x, size_t rows, size_t width, float *sum)
{
    for (size_t r = 0; r < rows; r++) {
        sum[r] += sum_values(x + r * width, width);
    }
}

enum { STRIP = 4 }; /* vectors whose sums stay in registers together */

/* y = start + the rows of `matrix`, each times its weight if there are any, in `vectors` vectors.
 */
static inline void sum_strip(const float *weights, const float *matrix, const float *start,
                             size_t rows, size_t width, size_t vectors, float *y)
{
    floats sums[STRIP];
    for (size_t v = 0; v < vectors; v++) {
        sums[v] = load(start + v * LANES);
    }
    for (size_t r = 0; r < rows; r++, matrix += width) {
        for (size_t v = 0; v < vectors; v++) {
            sums[v] += (weights ? weights[r] : 1) * load(matrix + v * LANES);
        }
    }
    for (size_t v = 0; v < vectors; v++) {
        store(y + v * LANES, sums[v]);
    }
}

static inline void weigh_rows(const float *x, const float *matrix, const float *bias, size_t rows,
                              size_t width, float *y)
{
    size_t j = 0;
    for (; j + STRIP * LANES <= width; j += STRIP * LANES) {
        sum_strip(x, matrix + j, bias + j, rows, width, STRIP, y + j);
    }
    for (; j + LANES <= width; j += LANES) {
        sum_strip(x, matrix + j, bias + j, rows, width, 1, y + j);
    }
    for (; j < width; j++) {
        float sum = bias[j];
        for (size_t r = 0; r < rows; r++) {
            sum += (x ? x[r] : 1) * matrix[r * width + j];
        }
        y[j] = sum;
    }
}

static void sum_rows(const float *x, size_t rows, size_t width, float *sum)
{
    weigh_rows(NULL, x, sum, rows, width, sum);
}

/* A moment that gets no gradient decays into subnormal numbers, on which many CPUs crawl. */
static inline floats flush(floats value)
{
    return keep_where(~((value < 1e-30f) & (value > -1e-30f)), value);
}

/* `count` is a whole number of vectors. */
static void adam(adam_factors step, size_t count, float *gradient, float *mean, float *square,
                 float *weights)
{
    for (size_t i = 0; i < count; i += LANES) {
        const floats g = load(gradient + i) * step.gradient_scale;
        const floats m = flush(step.mean_decay * load(mean + i) + (1 - step.mean_decay) * g);
        const floats s =
            flush(step.square_decay * load(square + i) + (1 - step.square_decay) * g * g);
        const floats move = step.rate * m / (square_root(s) + step.epsilon);
        store(weights + i, load(weights + i) * step.shrink - move);
        store(mean + i, m);
        store(square + i, s);
        store(gradient + i, (floats){0});
    }
}

array_kernel KERNEL(array_kernel) = {
    .add = add,
    .scale = scale,
    .dot = dot,
    .gate = gate,
    .drop = drop,
    .copy_rows = copy_rows,
    .repeat_row = repeat_row,
    .repeat_column = repeat_column,
    .sum_rows = sum_rows,
    .sum_columns = sum_columns,
    .weigh_rows = weigh_rows,
    .adam = adam,
};
