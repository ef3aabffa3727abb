/* Building a network: its list of layers, where its weights lie, and what memory layers can share.
 */
#include "ml/network/layer.h"

#include "core/memory.h"
#include "core/text.h"

#include <string.h>

enum { MOST_WEIGHTS = 1 << 28 };

bioopt_status network_create(size_t input_channels, network **net)
{
    TRY(ALLOC(*net, 1));
    const bioopt_status status = GROW((*net)->layers, (*net)->layer_capacity, 1);
    if (status != BIOOPT_OK) {
        network_destroy(*net);
        *net = NULL;
        return status;
    }
    (*net)->layers[(*net)->layer_count++] = (layer){.channels = input_channels};
    layer_require(*net, input_channels > 0, "input", "a channel");
    return BIOOPT_OK;
}

void network_destroy(network *net)
{
    if (net) {
        memory_free(net->layers);
        memory_free(net->tensors);
        memory_free(net->weights);
        memory_free(net);
    }
}

void layer_require(network *net, bool holds, const char *name, const char *wanted)
{
    if (!holds && net->status == BIOOPT_OK) {
        net->status = FAIL(BIOOPT_ERROR_OPTION, "the network's %s needs %s", name, wanted);
    }
}

network_node layer_append(network *net, layer added)
{
    if (net->status == BIOOPT_OK) {
        net->status = GROW(net->layers, net->layer_capacity, net->layer_count + 1);
    }
    if (net->status != BIOOPT_OK) {
        return NETWORK_INPUT;
    }
    const network_node node = net->layer_count++;
    added.inputs = net->layers[added.from].channels;
    added.channels = added.channels ? added.channels : added.inputs;
    added.first_tensor = net->tensor_count;
    net->layers[node] = added;
    net->layers[added.from].last_reader = node;
    net->layers[added.residual].last_reader = node;
    return node;
}

void layer_add_tensor(network *net, const char *name, const char *suffix, tensor added)
{
    const size_t length = text_format(added.name, sizeof added.name, "%s.%s", name, suffix);
    layer_require(net, length < sizeof added.name, name, "a shorter name");
    const bool as_shown = added.strides[0] == 0;
    added.size = 1;
    for (size_t axis = TENSOR_RANK; axis-- > 0;) {
        if (as_shown) {
            added.strides[axis] = (ptrdiff_t)added.size;
        }
        /* Held just past the limit, so that it cannot overflow. */
        added.size =
            MIN(added.size * MIN(MAX(added.shape[axis], 1), MOST_WEIGHTS + 1), MOST_WEIGHTS + 1);
    }
    if (net->status == BIOOPT_OK) {
        net->status = GROW(net->tensors, net->tensor_capacity, net->tensor_count + 1);
    }
    if (net->status == BIOOPT_OK) {
        net->tensors[net->tensor_count++] = added;
        net->layers[net->layer_count - 1].tensors++;
    }
}

static void place_tensors(network *net, bool statistics)
{
    for (size_t i = 0; i < net->tensor_count; i++) {
        if (net->tensors[i].statistic == statistics) {
            net->tensors[i].start = net->size;
            net->size += whole_lines(net->tensors[i].size);
        }
    }
}

static bool may_work_in_place(const network *net, network_node node)
{
    const network_node from = net->layers[node].from;
    return net->layers[node].kind->may_overwrite && from != NETWORK_INPUT && from == node - 1 &&
           net->layers[from].last_reader == node && !net->layers[from].kind->rereads_output;
}

/* A node's gradient is in use from its last reader back to itself. Buffer 0 is kept spare. */
static size_t free_gradient_buffer(const network *net, network_node node)
{
    for (size_t buffer = 1;; buffer++) {
        bool taken = false;
        for (const layer *earlier = net->layers + 1; earlier < net->layers + node; earlier++) {
            taken |= earlier->gradient_buffer == buffer && earlier->last_reader >= node;
        }
        if (!taken) {
            return buffer;
        }
    }
}

static void share_memory(network *net)
{
    for (network_node node = 1; node < net->layer_count; node++) {
        layer *self = &net->layers[node];
        layer_require(net, self->last_reader > node || node + 1 == net->layer_count, "output",
                      "to depend on every layer");
        self->in_place = may_work_in_place(net, node);
        self->gradient_buffer = free_gradient_buffer(net, node);
        net->gradient_buffers = MAX(net->gradient_buffers, self->gradient_buffer + 1);
    }
}

bioopt_status network_finish(network *net, uint64_t seed)
{
    layer_require(net, net->layer_count > 1, "output", "a layer");
    share_memory(net);
    TRY(net->status);
    place_tensors(net, false);
    net->learned = net->size;
    place_tensors(net, true);
    net->passes_at = net->size++;
    if (net->size > MOST_WEIGHTS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "a network may have at most %d weights", MOST_WEIGHTS);
    }
    TRY(cpu_choose_isa(&net->isa));
    net->arrays = CHOOSE_KERNEL(array_kernel, net->isa);
    TRY(blas_open(&net->blas));
    TRY(ALLOC_ALIGNED(net->weights, net->size));
    network_randomise(net, seed);
    return BIOOPT_OK;
}

void network_randomise(network *net, uint64_t seed)
{
    for (size_t t = 0; t < net->tensor_count; t++) {
        const tensor *part = &net->tensors[t];
        rng random = rng_stream(seed, t);
        for (size_t i = 0; i < part->size; i++) {
            const double noise =
                part->normal ? rng_normal(&random) : part->bound * (2 * rng_uniform(&random) - 1);
            net->weights[part->start + i] = part->constant + (float)noise;
        }
    }
}

static bioopt_status copy_parts(const network *net, network *copy)
{
    *copy = *net;
    copy->tensors = NULL;
    copy->weights = NULL;
    TRY(COPY(copy->layers, net->layers, net->layer_count));
    TRY(COPY(copy->tensors, net->tensors, net->tensor_count));
    TRY(ALLOC_ALIGNED(copy->weights, net->size));
    network_copy_weights(copy, net);
    return BIOOPT_OK;
}

bioopt_status network_copy(const network *net, network **copy)
{
    TRY(ALLOC(*copy, 1));
    const bioopt_status status = copy_parts(net, *copy);
    if (status != BIOOPT_OK) {
        network_destroy(*copy);
        *copy = NULL;
    }
    return status;
}

void network_copy_weights(network *to, const network *from)
{
    memcpy(to->weights, from->weights, from->size * sizeof *from->weights);
}

size_t network_size(const network *net)
{
    return net->size;
}

float *network_tensor(const network *net, size_t index, size_t *count)
{
    GIVE(count, net->tensors[index].size);
    return net->weights + net->tensors[index].start;
}

size_t network_parameters(const network *net)
{
    size_t count = 0;
    for (size_t i = 0; i < net->tensor_count; i++) {
        count += net->tensors[i].statistic ? 0 : net->tensors[i].size;
    }
    return count;
}
