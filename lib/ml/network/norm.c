/* Layer normalisation, over each cell's channels, and batch normalisation, over each channel's
 * cells.
 */
#include "ml/network/layer.h"
#include "ml/network/norm_kernel.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

enum { GAIN, BIAS, RUNNING_MEAN, RUNNING_VARIANCE };

static norm_kernel *kernel_of(const layer_call *call)
{
    return CHOOSE_KERNEL(norm_kernel, call->net->isa);
}

/* The saved values start with `groups` means and as many scales. */
static norm_job job_of(const layer_call *call, size_t groups)
{
    return (norm_job){.rows = call->cells,
                      .width = call->layer->channels,
                      .x = call->x,
                      .gain = call->weights[GAIN],
                      .bias = call->weights[BIAS],
                      .mean = call->saved,
                      .scale = call->saved + groups};
}

static network_node append(network *net, const char *name, network_node from, layer_kind *kind)
{
    const size_t channels = net->layers[from].channels;
    const network_node node = layer_append(net, (layer){.kind = kind, .from = from});
    layer_add_tensor(net, name, "weight", (tensor){.shape = {channels}, .constant = 1});
    layer_add_tensor(net, name, "bias", (tensor){.shape = {channels}});
    return node;
}

static bioopt_status layer_norm_measure(const layer *self, bool training, layer_needs *needs)
{
    (void)self;
    (void)training;
    needs->saved = 2 * shape_cells(needs->shape);
    return BIOOPT_OK;
}

static void layer_norm_forward(const layer_call *call)
{
    const norm_job job = job_of(call, call->cells);
    kernel_of(call)->layer_forward(&job, call->y);
}

static void layer_norm_backward(const layer_call *call)
{
    const norm_job job = job_of(call, call->cells);
    kernel_of(call)->layer_backward(&job, call->dy, call->dx, call->dweights[GAIN],
                                    call->dweights[BIAS]);
}

network_node network_layer_norm(network *net, const char *name, network_node from)
{
    static layer_kind kind = {.measure = layer_norm_measure,
                              .forward = layer_norm_forward,
                              .backward = layer_norm_backward};
    return append(net, name, from, &kind);
}

/* The variances follow the means and scales. */
static bioopt_status batch_norm_measure(const layer *self, bool training, layer_needs *needs)
{
    (void)training;
    needs->saved = 3 * self->channels;
    needs->scratch = 2 * self->channels;
    return BIOOPT_OK;
}

static void measure_batch(const layer_call *call, const norm_job *job, float *variance)
{
    array_kernel *arrays = call->net->arrays;
    memset(call->saved, 0, 3 * job->width * sizeof *call->saved);
    arrays->sum_rows(job->x, job->rows, job->width, job->mean);
    arrays->scale(job->mean, 1 / (float)job->rows, job->width, job->mean);
    kernel_of(call)->batch_covariance(job, job->x, job->mean, variance);
    arrays->scale(variance, 1 / (float)job->rows, job->width, variance);
}

static void batch_norm_forward(const layer_call *call)
{
    const norm_job job = job_of(call, call->layer->channels);
    float *variance = job.scale + job.width;
    if (call->training) {
        measure_batch(call, &job, variance);
    } else {
        memcpy(job.mean, call->weights[RUNNING_MEAN], job.width * sizeof *job.mean);
        memcpy(variance, call->weights[RUNNING_VARIANCE], job.width * sizeof *variance);
    }
    for (size_t j = 0; j < job.width; j++) {
        job.scale[j] = 1 / sqrtf(variance[j] + NORM_EPSILON);
    }
    kernel_of(call)->batch_forward(&job, call->y);
}

static void batch_norm_backward(const layer_call *call)
{
    const norm_job job = job_of(call, call->layer->channels);
    const float *variance = job.scale + job.width;
    const float unbiased = (float)job.rows / (float)MAX(job.rows - 1, 1);
    float *dgain = call->scratch;
    float *dbias = dgain + job.width;
    memset(dgain, 0, 2 * job.width * sizeof *dgain);
    kernel_of(call)->batch_covariance(&job, call->dy, dbias /* still zero */, dgain);
    call->net->arrays->sum_rows(call->dy, job.rows, job.width, dbias);
    for (size_t j = 0; j < job.width; j++) {
        dgain[j] *= job.scale[j];
        call->dweights[GAIN][j] += dgain[j];
        call->dweights[BIAS][j] += dbias[j];
        call->dweights[RUNNING_MEAN][j] += job.mean[j];
        call->dweights[RUNNING_VARIANCE][j] += variance[j] * unbiased;
    }
    kernel_of(call)->batch_backward(&job, call->dy, dgain, dbias, call->dx);
}

network_node network_batch_norm(network *net, const char *name, network_node from)
{
    static layer_kind kind = {.measure = batch_norm_measure,
                              .forward = batch_norm_forward,
                              .backward = batch_norm_backward};
    const size_t channels = net->layers[from].channels;
    const network_node node = append(net, name, from, &kind);
    layer_add_tensor(net, name, "running_mean", (tensor){.shape = {channels}, .statistic = true});
    layer_add_tensor(net, name, "running_var",
                     (tensor){.shape = {channels}, .statistic = true, .constant = 1});
    return node;
}
