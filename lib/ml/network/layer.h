/* What a network is made of, for the files that define its layers. */
#pragma once

#include "ml/network/array_kernel.h"
#include "ml/network/blas.h"
#include "ml/network/network.h"

enum { TENSOR_NAME_SIZE = 96, TENSOR_RANK = 4, LAYER_TENSORS = 5 };

/* Some weights. They are stored in the order that suits the layer, and shown in PyTorch's: element
 * [i][j].. of `shape` is weight start + origin + i * strides[0] + j * strides[1] + .. */
typedef struct {
    char name[TENSOR_NAME_SIZE];
    size_t shape[TENSOR_RANK]; /* zeros follow the last axis */
    ptrdiff_t strides[TENSOR_RANK];
    size_t origin;
    size_t start;
    size_t size;
    /* Not learned, but a running mean of what training passes leave in its place in the gradient.
     */
    bool statistic;
    /* At first a weight is `constant`, plus noise: uniform up to `bound`, or standard normal. */
    float constant;
    double bound;
    bool normal;
} tensor;

typedef struct {
    const struct layer_kind *kind;
    network_node from;
    network_node residual; /* is added to the output, if the kind has one */
    size_t inputs;         /* channels of `from` */
    size_t channels;
    size_t first_tensor, tensors;
    network_node last_reader;
    bool in_place;
    size_t gradient_buffer; /* shared with layers whose gradients are needed at other times */
    union {
        network_window window;
        attention_settings attention;
        float rate;
        struct {
            network_axis axis;
            size_t longest;
        };
    };
} layer;

/* The weights are the learned tensors, then the statistics, and then, in a gradient, a count of the
 * passes that were summed. Each starts on a cache line. */
struct network {
    layer *layers; /* by node: the first stands for the input */
    size_t layer_count, layer_capacity;
    tensor *tensors;
    size_t tensor_count, tensor_capacity;
    float *weights;
    size_t learned, passes_at, size;
    size_t gradient_buffers;
    blas blas;
    cpu_isa isa;
    array_kernel *arrays;
    bioopt_status status;
};

/* What a layer needs for one shape of input. */
typedef struct {
    network_shape shape; /* of the output */
    size_t saved;        /* floats that last until the way back */
    size_t scratch;
} layer_needs;

/* All that a layer works on. Gradients are named for what the loss is differentiated by. */
typedef struct {
    const network *net;
    const layer *layer;
    network_shape in, out;
    size_t cells; /* of the output */
    bool training;
    uint64_t seed; /* the same both ways */
    const float *weights[LAYER_TENSORS];
    const float *x, *residual;
    float *y, *saved, *scratch;
    const float *dy;
    float *dx;                      /* to set */
    float *dweights[LAYER_TENSORS]; /* to add to */
} layer_call;

typedef const struct layer_kind {
    /* May be NULL. `needs` starts as the input's shape and no memory. */
    bioopt_status (*measure)(const layer *self, bool training, layer_needs *needs);
    void (*forward)(const layer_call *call);
    void (*backward)(const layer_call *call);
    bool optional_dx; /* dx is NULL if x is the network's input */
    bool has_residual;
    bool may_overwrite;  /* y may be x */
    bool rereads_output; /* on the way back */
    bool random;
} layer_kind;

/* Appends a layer, whose `channels` are those of its input if they are 0. */
network_node layer_append(network *net, layer added);

/* Gives the newest layer the tensor NAME.SUFFIX. Without strides, it is stored as it is shown. */
void layer_add_tensor(network *net, const char *name, const char *suffix, tensor added);

/* Fails the building, unless `holds`. */
void layer_require(network *net, bool holds, const char *name, const char *wanted);

/* Rounds a count of floats up to whole cache lines. */
static inline size_t whole_lines(size_t count)
{
    return (count + 15) / 16 * 16;
}

static inline size_t shape_cells(network_shape shape)
{
    return shape.batch * shape.columns * shape.rows;
}

/* Changes a board's shape into that of its convolution. */
static inline bioopt_status slide_window(network_window window, network_shape *shape)
{
    const size_t columns = shape->columns + 2 * window.column_padding;
    const size_t rows = shape->rows + 2 * window.row_padding;
    if (columns < window.columns || rows < window.rows) {
        return FAIL(BIOOPT_ERROR_INPUT, "the board is too small for the network's convolutions");
    }
    *shape = (network_shape){shape->batch, columns - window.columns + 1, rows - window.rows + 1};
    return BIOOPT_OK;
}

/* The lines of cells along an axis. Neighbours in a line are `step` cells apart. */
typedef struct {
    size_t count, length, step;
} board_lines;

static inline board_lines lines_along(network_shape shape, network_axis axis)
{
    const size_t length = axis == ALONG_COLUMNS ? shape.columns : shape.rows;
    return (board_lines){shape_cells(shape) / length, length,
                         axis == ALONG_COLUMNS ? shape.rows : 1};
}

static inline size_t line_start(board_lines lines, size_t line)
{
    return line / lines.step * lines.length * lines.step + line % lines.step;
}
