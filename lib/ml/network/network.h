/* Small neural networks: building one, and running it forwards and backwards. training.h has the
 * losses and the optimiser, and safetensors.h the files.
 *
 * Every value is an array of floats [batch][columns][rows][channels]. A plain vector is a board of
 * one cell. A network is a list of layers, each of which reads earlier ones; the last is the
 * output. Running a network never changes it, so threads may share one if each has its own pass. */
#pragma once

#include "core/error.h"
#include "core/random.h"

typedef struct network network;

/* The output of a layer, or NETWORK_INPUT. */
typedef size_t network_node;
enum { NETWORK_INPUT = 0 };

/* ALONG_ROWS runs through the rows of one column, and ALONG_COLUMNS through the columns of one row.
 */
typedef enum { ALONG_COLUMNS, ALONG_ROWS } network_axis;

CHECKED bioopt_status network_create(size_t input_channels, network **net);
void network_destroy(network *net);

/* Each of these adds a layer. A failure is remembered until network_finish(). `name` is what
 * PyTorch would call the module, such as "blocks.0.norm", and is copied. */

/* Linear, on each cell. */
network_node network_dense(network *net, const char *name, network_node from, size_t channels);

/* Conv2d and ConvTranspose2d with a stride of 1. PyTorch's height is our columns. A convolution
 * changes each side of the board by 2 * padding - (kernel - 1), and a transposed one by the
 * opposite. Padding must be less than the kernel. */
typedef struct {
    size_t columns, rows;
    size_t column_padding, row_padding;
} network_window;

network_node network_convolution(network *net, const char *name, network_node from, size_t channels,
                                 network_window window);
network_node network_transposed_convolution(network *net, const char *name, network_node from,
                                            size_t channels, network_window window);

/* Adds an Embedding of each cell's place along the axis, which may be at most `longest`. */
network_node network_positions(network *net, const char *name, network_node from, network_axis axis,
                               size_t longest);

/* BatchNorm2d and LayerNorm. In training, the batch is that of one pass. */
network_node network_batch_norm(network *net, const char *name, network_node from);
network_node network_layer_norm(network *net, const char *name, network_node from);

network_node network_relu(network *net, network_node from);
network_node network_dropout(network *net, network_node from, double rate);
network_node network_add(network *net, network_node first, network_node second);

/* MultiheadAttention of each line of cells along the axis to itself. */
typedef struct {
    network_axis axis;
    size_t heads; /* must divide the channels */
    double dropout;
    /* If not 0, scores get the learned NAME.relative_bias[head][reach + key - query], where cells
     * further apart than `reach` count as that far. */
    size_t reach;
} attention_settings;

network_node network_attention(network *net, const char *name, network_node from,
                               attention_settings settings);

/* Ends the building, loads OpenBLAS, and draws the weights as network_randomise() does. */
CHECKED bioopt_status network_finish(network *net, uint64_t seed);

/* New weights, from the distributions that PyTorch starts with. */
void network_randomise(network *net, uint64_t seed);

CHECKED bioopt_status network_copy(const network *net, network **copy);

/* The two must have been built alike. */
void network_copy_weights(network *to, const network *from);

/* All weights are one array of this size, which starts with tensor 0. So is a gradient. */
size_t network_size(const network *net);

/* One tensor of those, counting in the order of the layers. A dense layer has two: its weights
 * [input][output], and its biases. `count` may be NULL. */
float *network_tensor(const network *net, size_t index, size_t *count);

/* The weights that are learned, as PyTorch would count them. */
size_t network_parameters(const network *net);

typedef struct {
    size_t batch, columns, rows;
} network_shape;

/* The workspace of one thread. A zeroed one is empty. */
typedef struct {
    network_shape shape;
    bool training;
    float *memory;
    size_t capacity;
    struct layer_state *states;
    size_t state_capacity;
    const float *input;
    size_t gradients, scratch; /* places in the memory */
    size_t gradient_room;      /* floats in each gradient buffer */
} network_pass;

/* Readies the pass for inputs of this shape, to `net` or any network built like it. It is quick,
 * and allocates only if no earlier shape needed as much. Only a training pass can go backwards,
 * drops values out, and normalises by the batch's own statistics. */
CHECKED bioopt_status network_pass_fit(network_pass *pass, const network *net, network_shape shape,
                                       bool training);
void network_pass_clear(network_pass *pass);

/* Gives the output, which lasts until the pass is next fitted or run forwards. `random` is for
 * dropout, and may be NULL if there is none to do. */
const float *network_forward(network_pass *pass, const network *net, const float *input,
                             rng *random);

/* Follows network_forward(), whose input must still be there. Given the derivative of the loss by
 * each output, it adds the derivative by each weight to `gradient`. */
void network_backward(network_pass *pass, const network *net, const float *output_gradient,
                      float *gradient);
