/* Normalisation. With z = (x - mean) * scale and g = dy * gain, the way back is
 * dx = scale * (g - mean(g) - z * mean(g * z)), over a row or over a channel.
 *
 * A row's sums end in a long chain of additions. So layer normalisation takes each step for a block
 * of rows before the next step, and the CPU overlaps their chains. */
#include "ml/network/norm_kernel.h"

#include "core/memory.h"
#include "ml/network/sums.h"

enum { BLOCK = 16 };

static inline void centre_row(const float *restrict x, float mean, size_t width, float *restrict y)
{
    for (size_t j = 0; j < width; j++) {
        y[j] = x[j] - mean;
    }
}

static inline void scale_row(float scale, const float *restrict gain, const float *restrict bias,
                             size_t width, float *restrict y)
{
    for (size_t j = 0; j < width; j++) {
        y[j] = y[j] * scale * gain[j] + bias[j];
    }
}

static void layer_forward(const norm_job *job, float *y)
{
    const size_t width = job->width;
    const float share = 1 / (float)width;
    for (size_t first = 0; first < job->rows; first += BLOCK) {
        const size_t end = MIN(first + BLOCK, job->rows);
        for (size_t r = first; r < end; r++) {
            job->mean[r] = sum_values(job->x + r * width, width) * share;
            centre_row(job->x + r * width, job->mean[r], width, y + r * width);
        }
        for (size_t r = first; r < end; r++) {
            job->scale[r] =
                1 / sqrtf(sum_products(y + r * width, y + r * width, width) * share + NORM_EPSILON);
        }
        for (size_t r = first; r < end; r++) {
            scale_row(job->scale[r], job->gain, job->bias, width, y + r * width);
        }
    }
}

/* Leaves dy * z in `dx`. */
static inline void gather_row(const norm_job *job, size_t r, const float *restrict dy,
                              float *restrict dx, float *restrict dgain, float *restrict dbias)
{
    const float *restrict x = job->x + r * job->width;
    const float mean = job->mean[r];
    const float scale = job->scale[r];
    for (size_t j = 0; j < job->width; j++) {
        dx[j] = dy[j] * ((x[j] - mean) * scale);
        dgain[j] += dx[j];
        dbias[j] += dy[j];
    }
}

static inline void project_row(const norm_job *job, size_t r, const float *restrict dy,
                               float *restrict dx)
{
    const size_t width = job->width;
    const float *restrict x = job->x + r * width;
    const float *restrict gain = job->gain;
    const float share = 1 / (float)width;
    const float mean = job->mean[r];
    const float scale = job->scale[r];
    const float shift = sum_products(dy, gain, width) * share;
    const float slope = sum_products(dx, gain, width) * share * scale;
    for (size_t j = 0; j < width; j++) {
        dx[j] = scale * (dy[j] * gain[j] - shift - (x[j] - mean) * slope);
    }
}

static void layer_backward(const norm_job *job, const float *dy, float *dx, float *dgain,
                           float *dbias)
{
    for (size_t first = 0; first < job->rows; first += BLOCK) {
        const size_t end = MIN(first + BLOCK, job->rows);
        for (size_t r = first; r < end; r++) {
            gather_row(job, r, dy + r * job->width, dx + r * job->width, dgain, dbias);
        }
        for (size_t r = first; r < end; r++) {
            project_row(job, r, dy + r * job->width, dx + r * job->width);
        }
    }
}

static void batch_covariance(const norm_job *job, const float *other, const float *centre,
                             float *restrict sum)
{
    for (size_t at = 0; at < job->rows * job->width; at += job->width) {
        for (size_t j = 0; j < job->width; j++) {
            sum[j] += (job->x[at + j] - job->mean[j]) * (other[at + j] - centre[j]);
        }
    }
}

static void batch_forward(const norm_job *job, float *restrict y)
{
    for (size_t at = 0; at < job->rows * job->width; at += job->width) {
        for (size_t j = 0; j < job->width; j++) {
            y[at + j] =
                (job->x[at + j] - job->mean[j]) * job->scale[j] * job->gain[j] + job->bias[j];
        }
    }
}

static void batch_backward(const norm_job *job, const float *dy, const float *dgain,
                           const float *dbias, float *restrict dx)
{
    const float share = 1 / (float)job->rows;
    for (size_t at = 0; at < job->rows * job->width; at += job->width) {
        for (size_t j = 0; j < job->width; j++) {
            const float z = (job->x[at + j] - job->mean[j]) * job->scale[j];
            dx[at + j] =
                job->scale[j] * job->gain[j] * (dy[at + j] - share * (dbias[j] + z * dgain[j]));
        }
    }
}

norm_kernel KERNEL(norm_kernel) = {layer_forward, layer_backward, batch_covariance, batch_forward,
                                   batch_backward};
