/* Running a network. A pass has one block of memory, laid out afresh for each shape: every layer's
 * output and saved values, the gradient buffers, and scratch space that all layers share. */
#include "ml/network/layer.h"

#include "core/memory.h"

#include <string.h>

typedef struct layer_state {
    network_shape shape;
    size_t values, saved; /* places in the pass's memory */
    uint64_t seed;
} layer_state;

/* Gives the floats that the pass needs. */
static bioopt_status lay_out(network_pass *pass, const network *net, size_t *used)
{
    size_t scratch = 0;
    size_t widest = whole_lines(shape_cells(pass->shape) * net->layers[NETWORK_INPUT].channels);
    pass->states[NETWORK_INPUT].shape = pass->shape;
    for (network_node node = 1; node < net->layer_count; node++) {
        const layer *self = &net->layers[node];
        const layer_state *from = &pass->states[self->from];
        layer_needs needs = {.shape = from->shape};
        if (self->kind->measure) {
            TRY(self->kind->measure(self, pass->training, &needs));
        }
        if (self->kind->has_residual &&
            memcmp(&needs.shape, &pass->states[self->residual].shape, sizeof needs.shape) != 0) {
            return FAIL(BIOOPT_ERROR_OPTION, "the network adds boards of different sizes");
        }
        const size_t size = whole_lines(shape_cells(needs.shape) * self->channels);
        const size_t values = self->in_place ? from->values : *used;
        *used += self->in_place ? 0 : size;
        pass->states[node] = (layer_state){.shape = needs.shape, .values = values, .saved = *used};
        *used += whole_lines(needs.saved);
        widest = MAX(widest, size);
        scratch = MAX(scratch, needs.scratch);
    }
    pass->gradient_room = pass->training ? widest : 0;
    pass->gradients = *used;
    pass->scratch = *used + net->gradient_buffers * pass->gradient_room;
    *used = pass->scratch + scratch;
    return BIOOPT_OK;
}

bioopt_status network_pass_fit(network_pass *pass, const network *net, network_shape shape,
                               bool training)
{
    REQUIRE(shape_cells(shape) > 0 && shape_cells(shape) <= INT32_MAX);
    pass->shape = shape;
    pass->training = training;
    size_t needed = 0;
    TRY(GROW(pass->states, pass->state_capacity, net->layer_count));
    TRY(lay_out(pass, net, &needed));
    if (needed > pass->capacity) {
        memory_free(pass->memory);
        pass->capacity = 0;
        TRY(ALLOC_ALIGNED(pass->memory, needed));
        pass->capacity = needed;
    }
    return BIOOPT_OK;
}

void network_pass_clear(network_pass *pass)
{
    memory_free(pass->memory);
    memory_free(pass->states);
    *pass = (network_pass){0};
}

static const float *values_of(const network_pass *pass, network_node node)
{
    return node == NETWORK_INPUT ? pass->input : pass->memory + pass->states[node].values;
}

/* Sets what both directions need. */
static void prepare(layer_call *call, const network_pass *pass, const network *net,
                    network_node node)
{
    const layer *self = &net->layers[node];
    const layer_state *state = &pass->states[node];
    call->net = net;
    call->layer = self;
    call->in = pass->states[self->from].shape;
    call->out = state->shape;
    call->cells = shape_cells(state->shape);
    call->training = pass->training;
    call->seed = state->seed;
    call->x = values_of(pass, self->from);
    call->residual = values_of(pass, self->residual);
    call->y = pass->memory + state->values;
    call->saved = pass->memory + state->saved;
    call->scratch = pass->memory + pass->scratch;
    for (size_t i = 0; i < self->tensors; i++) {
        call->weights[i] = net->weights + net->tensors[self->first_tensor + i].start;
    }
}

const float *network_forward(network_pass *pass, const network *net, const float *input,
                             rng *random)
{
    layer_call call;
    pass->input = input;
    for (network_node node = 1; node < net->layer_count; node++) {
        layer_kind *kind = net->layers[node].kind;
        if (kind->random && random && pass->training) {
            pass->states[node].seed = rng_next(random);
        }
        prepare(&call, pass, net, node);
        kind->forward(&call);
    }
    return values_of(pass, net->layer_count - 1);
}

static float *gradient_buffer(const network_pass *pass, size_t buffer)
{
    return pass->memory + pass->gradients + buffer * pass->gradient_room;
}

/* Adds a part to a node's gradient, or starts the gradient with it. */
static void contribute(const network_pass *pass, const network *net, network_node node,
                       const float *part, bool first)
{
    if (node == NETWORK_INPUT) {
        return;
    }
    float *sum = gradient_buffer(pass, net->layers[node].gradient_buffer);
    const size_t count = shape_cells(pass->states[node].shape) * net->layers[node].channels;
    if (first) {
        memcpy(sum, part, count * sizeof *sum);
    } else {
        net->arrays->add(sum, part, count, sum);
    }
}

static void step_back(layer_call *call, const network_pass *pass, network_node node)
{
    const network *net = call->net;
    const layer *self = call->layer;
    const layer *from = &net->layers[self->from];
    const bool first = from->last_reader == node;
    const bool unwanted = self->from == NETWORK_INPUT && self->kind->optional_dx;
    call->dx = unwanted ? NULL : gradient_buffer(pass, first ? from->gradient_buffer : 0);
    self->kind->backward(call);
    if (!first && !unwanted) {
        contribute(pass, net, self->from, call->dx, false);
    }
    if (self->kind->has_residual) {
        contribute(pass, net, self->residual, call->dy,
                   net->layers[self->residual].last_reader == node && self->residual != self->from);
    }
}

void network_backward(network_pass *pass, const network *net, const float *output_gradient,
                      float *gradient)
{
    layer_call call;
    for (network_node node = net->layer_count - 1; node > NETWORK_INPUT; node--) {
        const layer *self = &net->layers[node];
        prepare(&call, pass, net, node);
        call.dy = node + 1 == net->layer_count ? output_gradient
                                               : gradient_buffer(pass, self->gradient_buffer);
        for (size_t i = 0; i < self->tensors; i++) {
            call.dweights[i] = gradient + net->tensors[self->first_tensor + i].start;
        }
        step_back(&call, pass, node);
    }
    gradient[net->passes_at] += 1;
}
