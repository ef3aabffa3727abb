/* The layers that multiply no matrices: ReLU, dropout, sums and embeddings. */
#include "ml/network/layer.h"

#include "core/memory.h"

#include <string.h>

static size_t value_count(const layer_call *call)
{
    return call->cells * call->layer->channels;
}

static void copy_values(const layer_call *call, const float *from, float *to)
{
    if (to != from) {
        memcpy(to, from, value_count(call) * sizeof *to);
    }
}

static void relu_forward(const layer_call *call)
{
    call->net->arrays->gate(call->x, call->x, value_count(call), call->y);
}

static void relu_backward(const layer_call *call)
{
    call->net->arrays->gate(call->dy, call->y, value_count(call), call->dx);
}

network_node network_relu(network *net, network_node from)
{
    static layer_kind kind = {.forward = relu_forward,
                              .backward = relu_backward,
                              .may_overwrite = true,
                              .rereads_output = true};
    return layer_append(net, (layer){.kind = &kind, .from = from});
}

static void drop(const layer_call *call, const float *from, float *to)
{
    if (call->training) {
        call->net->arrays->drop(from, (uint32_t)call->seed, call->layer->rate, value_count(call),
                                to);
    } else {
        copy_values(call, from, to);
    }
}

static void dropout_forward(const layer_call *call)
{
    drop(call, call->x, call->y);
}

static void dropout_backward(const layer_call *call)
{
    drop(call, call->dy, call->dx);
}

network_node network_dropout(network *net, network_node from, double rate)
{
    static layer_kind kind = {.forward = dropout_forward,
                              .backward = dropout_backward,
                              .may_overwrite = true,
                              .random = true};
    layer_require(net, rate >= 0 && (float)rate < 1, "dropout", "a rate from 0 to below 1");
    return rate == 0 ? from
                     : layer_append(net, (layer){.kind = &kind, .from = from, .rate = (float)rate});
}

static void add_forward(const layer_call *call)
{
    call->net->arrays->add(call->x, call->residual, value_count(call), call->y);
}

static void add_backward(const layer_call *call)
{
    copy_values(call, call->dy, call->dx);
}

network_node network_add(network *net, network_node first, network_node second)
{
    static layer_kind kind = {.forward = add_forward,
                              .backward = add_backward,
                              .has_residual = true,
                              .may_overwrite = true};
    layer_require(net, net->layers[first].channels == net->layers[second].channels, "sum",
                  "the same channels in both terms");
    /* The later term is the one that can be overwritten. */
    return layer_append(
        net, (layer){.kind = &kind, .from = MAX(first, second), .residual = MIN(first, second)});
}

static bioopt_status positions_measure(const layer *self, bool training, layer_needs *needs)
{
    (void)training;
    const size_t length = lines_along(needs->shape, self->axis).length;
    if (length > self->longest) {
        return FAIL(BIOOPT_ERROR_LIMIT, "the network knows %zu positions, but the board has %zu",
                    self->longest, length);
    }
    return BIOOPT_OK;
}

static void positions_forward(const layer_call *call)
{
    const board_lines lines = lines_along(call->out, call->layer->axis);
    const size_t channels = call->layer->channels;
    for (size_t cell = 0; cell < call->cells; cell++) {
        const float *position = call->weights[0] + cell / lines.step % lines.length * channels;
        call->net->arrays->add(call->x + cell * channels, position, channels,
                               call->y + cell * channels);
    }
}

static void positions_backward(const layer_call *call)
{
    const board_lines lines = lines_along(call->out, call->layer->axis);
    const size_t channels = call->layer->channels;
    for (size_t run = 0; run < call->cells / lines.step; run++) {
        call->net->arrays->sum_rows(call->dy + run * lines.step * channels, lines.step, channels,
                                    call->dweights[0] + run % lines.length * channels);
    }
    copy_values(call, call->dy, call->dx);
}

network_node network_positions(network *net, const char *name, network_node from, network_axis axis,
                               size_t longest)
{
    static layer_kind kind = {.measure = positions_measure,
                              .forward = positions_forward,
                              .backward = positions_backward,
                              .may_overwrite = true};
    layer_require(net, longest > 0, name, "a position");
    const network_node node =
        layer_append(net, (layer){.kind = &kind, .from = from, .axis = axis, .longest = longest});
    layer_add_tensor(net, name, "weight",
                     (tensor){.shape = {longest, net->layers[from].channels}, .normal = true});
    return node;
}
