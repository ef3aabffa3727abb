/* Scaled dot-product attention. A head's matrices are too small to be worth a call to OpenBLAS, and
 * too narrow to fill a vector. With a line in each lane, this is the scalar algorithm on vectors.
 */
#include "ml/network/attention_kernel.h"

#include "core/memory.h"
#include "ml/network/sums.h"

enum { PARTS = BUNDLE / LANES }; /* vectors in a bundle */

/* A matrix of bundles, whose steps count bundles. */
typedef struct {
    const float *start;
    size_t down, across;
} matrix;

static inline matrix by_rows(const float *start, size_t width)
{
    return (matrix){start, width, 1};
}

static inline matrix turned(const float *start, size_t width)
{
    return (matrix){start, 1, width};
}

typedef struct {
    matrix a, b;
    size_t rows, inner, columns;
    float scale;
} product;

/* As many sums as the registers hold. */
enum { TILE_ROWS = 4, TILE_COLUMNS = LANES == 16 ? 4 : 2 };

static inline __attribute__((always_inline)) void multiply_tile(const product *p, const floats *a,
                                                                const floats *b, size_t rows,
                                                                size_t columns, floats *out)
{
    floats sums[TILE_ROWS][TILE_COLUMNS] = {0};
    for (size_t k = 0; k < p->inner; k++, a += p->a.across * PARTS, b += p->b.down * PARTS) {
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < columns; j++) {
                sums[i][j] += a[i * p->a.down * PARTS] * b[j * p->b.across * PARTS];
            }
        }
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            out[(i * p->columns + j) * PARTS] = sums[i][j] * p->scale;
        }
    }
}

static inline __attribute__((always_inline)) void
multiply_rows(const product *p, size_t part, size_t first, size_t rows, float *out)
{
    const floats *a = (const floats *)p->a.start + first * p->a.down * PARTS + part;
    const floats *b = (const floats *)p->b.start + part;
    floats *row = (floats *)out + first * p->columns * PARTS + part;
    size_t j = 0;
    for (; j + TILE_COLUMNS <= p->columns; j += TILE_COLUMNS) {
        multiply_tile(p, a, b + j * p->b.across * PARTS, rows, TILE_COLUMNS, row + j * PARTS);
    }
    for (; j < p->columns; j++) {
        multiply_tile(p, a, b + j * p->b.across * PARTS, rows, 1, row + j * PARTS);
    }
}

/* out[rows][columns] = scale * a * b */
static void multiply(product p, float *out)
{
    for (size_t part = 0; part < PARTS; part++) {
        size_t i = 0;
        for (; i + TILE_ROWS <= p.rows; i += TILE_ROWS) {
            multiply_rows(&p, part, i, TILE_ROWS, out);
        }
        for (; i < p.rows; i++) {
            multiply_rows(&p, part, i, 1, out);
        }
    }
}

/* e^x for x <= 0, as 2^n times a series in what is left, good to 3e-7. It stops falling at e^-40,
 * which keeps later products clear of subnormal numbers. */
static inline floats exponential(floats x)
{
    const float rounder = 0x1.8p23f; /* leaves a sum's whole part in its lowest bits */
    x = larger(broadcast(-40), x);
    const floats shifted = x * 1.44269504f + rounder;
    const floats n = shifted - rounder;
    const floats r = x - n * 0.693359375f + n * 2.12194440e-4f;
    const floats tail = 1 / 6.0f + r * (1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f)));
    const lane_mask power = (((lane_mask)shifted + 127) & 255) << 23;
    return (1 + r * (1 + r * (0.5f + r * tail))) * (floats)power;
}

static void softmax(floats *scores, size_t length)
{
    floats top = scores[0];
    for (size_t j = 1; j < length; j++) {
        top = larger(top, scores[j * PARTS]);
    }
    floats sum = {0};
    for (size_t j = 0; j < length; j++) {
        scores[j * PARTS] = exponential(scores[j * PARTS] - top);
        sum += scores[j * PARTS];
    }
    const floats scale = 1 / sum;
    for (size_t j = 0; j < length; j++) {
        scores[j * PARTS] *= scale;
    }
}

static void softmax_back(const floats *shares, size_t length, floats *gradient)
{
    floats mean = {0};
    for (size_t j = 0; j < length; j++) {
        mean += shares[j * PARTS] * gradient[j * PARTS];
    }
    for (size_t j = 0; j < length; j++) {
        gradient[j * PARTS] = shares[j * PARTS] * (gradient[j * PARTS] - mean);
    }
}

static inline size_t bias_index(size_t reach, size_t query, size_t key)
{
    return MIN(MAX(reach + key, query) - query, 2 * reach);
}

static void add_bias(const attention_head *head, size_t query, floats *scores)
{
    for (size_t key = 0; key < head->length; key++) {
        scores[key * PARTS] += head->bias[bias_index(head->reach, query, key)];
    }
}

/* Pairs on one diagonal share a bias, so their lanes are summed once. */
static void gather_bias(const attention_head *head, const floats *dscores, float *dbias)
{
    const size_t length = head->length;
    for (size_t diagonal = 0; diagonal < 2 * length - 1; diagonal++) {
        size_t key = MAX(diagonal, length - 1) - (length - 1);
        size_t query = key + length - 1 - diagonal;
        float *sum = dbias + bias_index(head->reach, query, key);
        partial_sums sums = {0};
        for (; query < length && key < length; query++, key++) {
            for (size_t part = 0; part < PARTS; part++) {
                sums.vectors[part] += dscores[(query * length + key) * PARTS + part];
            }
        }
        *sum += total(sums);
    }
}

/* Applies dropout, if there is any, and gives the result. */
static const float *drop_into_scratch(const attention_head *head, const float *shares)
{
    if (head->dropout == 0) {
        return shares;
    }
    head->arrays->drop(shares, head->seed, head->dropout, head->length * head->length * BUNDLE,
                       head->scratch);
    return head->scratch;
}

static void forward(const attention_head *head, float *mixed)
{
    const size_t n = head->length;
    const size_t width = head->width;
    const float scale = 1 / sqrtf((float)width);
    multiply((product){turned(head->in.queries, n), by_rows(head->in.keys, n), n, width, n, scale},
             head->shares);
    for (size_t query = 0; query < n; query++) {
        for (size_t part = 0; part < PARTS; part++) {
            floats *scores = (floats *)head->shares + query * n * PARTS + part;
            if (head->reach > 0) {
                add_bias(head, query, scores);
            }
            softmax(scores, n);
        }
    }
    const float *kept = drop_into_scratch(head, head->shares);
    multiply((product){by_rows(head->in.values, n), turned(kept, n), width, n, n, 1}, mixed);
}

static void backward(const attention_head *head, const float *dmixed, head_inputs din, float *dbias)
{
    const size_t n = head->length;
    const size_t width = head->width;
    const float scale = 1 / sqrtf((float)width);
    const float *kept = drop_into_scratch(head, head->shares);
    multiply((product){by_rows(dmixed, n), by_rows(kept, n), width, n, n, 1}, din.values);

    float *dscores = head->scratch;
    multiply((product){turned(dmixed, n), by_rows(head->in.values, n), n, width, n, 1}, dscores);
    drop_into_scratch(head, dscores);
    for (size_t row = 0; row < n * n * PARTS; row += n * PARTS) {
        for (size_t at = row; at < row + PARTS; at++) {
            softmax_back((const floats *)head->shares + at, n, (floats *)dscores + at);
        }
    }
    if (head->reach > 0) {
        gather_bias(head, (const floats *)dscores, dbias);
    }
    multiply((product){by_rows(head->in.keys, n), turned(dscores, n), width, n, n, scale},
             din.queries);
    multiply((product){by_rows(head->in.queries, n), by_rows(dscores, n), width, n, n, scale},
             din.keys);
}

attention_kernel KERNEL(attention_kernel) = {forward, backward};
