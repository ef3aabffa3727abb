/* Dense layers and convolutions: y = bias + patches * weights.
 *
 * A cell's patch is the input under its window, [column][row][channel], and the weights are
 * [column][row][input][output]. A dense layer's patches are its input as it stands. A convolution's
 * are copied out a few at a time, so that they stay in the cache. With a stride of 1, a transposed
 * convolution is a convolution whose window is turned round, so it differs only in how its weights
 * are shown. */
#include "ml/network/layer.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

enum { WEIGHT, BIAS };
enum { PATCHES_AT_ONCE = 128 };

static size_t patch_size(const layer *self)
{
    return self->window.columns * self->window.rows * self->inputs;
}

static void weigh(const layer_call *call, const float *patches, size_t count, float *y)
{
    const size_t size = patch_size(call->layer);
    const size_t channels = call->layer->channels;
    const float *const *weights = call->weights;
    if (count == 1) { /* OpenBLAS would take longer to pack the weights than to use them. */
        call->net->arrays->weigh_rows(patches, weights[WEIGHT], weights[BIAS], size, channels, y);
        return;
    }
    call->net->arrays->repeat_row(weights[BIAS], count, channels, y);
    blas_multiply(&call->net->blas, count, size, channels, plain(patches), plain(weights[WEIGHT]),
                  PRODUCT_ADD, y);
}

/* `dpatches` may be NULL, or `patches`. */
static void weigh_back(const layer_call *call, const float *patches, size_t count, const float *dy,
                       float *dpatches)
{
    const size_t size = patch_size(call->layer);
    const size_t channels = call->layer->channels;
    const blas *library = &call->net->blas;
    call->net->arrays->sum_rows(dy, count, channels, call->dweights[BIAS]);
    blas_multiply(library, size, count, channels, transposed(patches), plain(dy), PRODUCT_ADD,
                  call->dweights[WEIGHT]);
    if (dpatches) {
        blas_multiply(library, count, channels, size, plain(dy), transposed(call->weights[WEIGHT]),
                      PRODUCT_SET, dpatches);
    }
}

static void dense_forward(const layer_call *call)
{
    weigh(call, call->x, call->cells, call->y);
}

static void dense_backward(const layer_call *call)
{
    weigh_back(call, call->x, call->cells, call->dy, call->dx);
}

static layer_kind dense = {
    .forward = dense_forward, .backward = dense_backward, .optional_dx = true};

static bioopt_status convolution_measure(const layer *self, bool training, layer_needs *needs)
{
    (void)training;
    const network_window window = self->window;
    const size_t columns = needs->shape.columns + 2 * window.column_padding;
    const size_t rows = needs->shape.rows + 2 * window.row_padding;
    if (columns < window.columns || rows < window.rows) {
        return FAIL(BIOOPT_ERROR_INPUT, "the board is too small for the network's convolutions");
    }
    needs->shape.columns = columns - window.columns + 1;
    needs->shape.rows = rows - window.rows + 1;
    needs->scratch = PATCHES_AT_ONCE * patch_size(self);
    return BIOOPT_OK;
}

/* The part of a window's side that lies on the board: `count` cells after the first `skipped`,
 * starting at the board's cell `first`. */
typedef struct {
    size_t skipped, count, first;
} overlap;

static overlap overlap_at(size_t place, size_t side, size_t padding, size_t board_side)
{
    const size_t start = MAX(place, padding);
    return (overlap){start - place, MIN(place + side, padding + board_side) - start,
                     start - padding};
}

typedef enum { COPY_FROM_X, ADD_TO_DX } patch_direction;

/* Moves values between the board and the patches, in scratch, of `count` cells from `first` on. */
static void move_patches(const layer_call *call, size_t first, size_t count,
                         patch_direction direction)
{
    const network_window window = call->layer->window;
    const size_t inputs = call->layer->inputs;
    const size_t size = patch_size(call->layer);
    for (size_t i = 0; i < count; i++) {
        const size_t line = (first + i) / call->out.rows;
        const overlap rows = overlap_at((first + i) % call->out.rows, window.rows,
                                        window.row_padding, call->in.rows);
        const overlap columns = overlap_at(line % call->out.columns, window.columns,
                                           window.column_padding, call->in.columns);
        const size_t first_line = line / call->out.columns * call->in.columns + columns.first;
        float *patch = call->scratch + i * size;
        if (direction == COPY_FROM_X && rows.count * columns.count * inputs < size) {
            memset(patch, 0, size * sizeof *patch);
        }
        for (size_t c = 0; c < columns.count; c++) {
            float *part = patch + ((columns.skipped + c) * window.rows + rows.skipped) * inputs;
            const size_t at = ((first_line + c) * call->in.rows + rows.first) * inputs;
            if (direction == COPY_FROM_X) {
                memcpy(part, call->x + at, rows.count * inputs * sizeof *part);
            } else {
                call->net->arrays->add(call->dx + at, part, rows.count * inputs, call->dx + at);
            }
        }
    }
}

static void convolution_forward(const layer_call *call)
{
    for (size_t first = 0; first < call->cells; first += PATCHES_AT_ONCE) {
        const size_t count = MIN(call->cells - first, PATCHES_AT_ONCE);
        move_patches(call, first, count, COPY_FROM_X);
        weigh(call, call->scratch, count, call->y + first * call->layer->channels);
    }
}

static void convolution_backward(const layer_call *call)
{
    if (call->dx) {
        memset(call->dx, 0, shape_cells(call->in) * call->layer->inputs * sizeof *call->dx);
    }
    for (size_t first = 0; first < call->cells; first += PATCHES_AT_ONCE) {
        const size_t count = MIN(call->cells - first, PATCHES_AT_ONCE);
        move_patches(call, first, count, COPY_FROM_X);
        weigh_back(call, call->scratch, count, call->dy + first * call->layer->channels,
                   call->dx ? call->scratch : NULL);
        if (call->dx) {
            move_patches(call, first, count, ADD_TO_DX);
        }
    }
}

static layer_kind convolution = {.measure = convolution_measure,
                                 .forward = convolution_forward,
                                 .backward = convolution_backward,
                                 .optional_dx = true};

static network_node append(network *net, const char *name, layer added, tensor weight)
{
    const network_window window = added.window;
    layer_require(net, added.channels > 0, name, "a channel");
    layer_require(net, window.column_padding < window.columns && window.row_padding < window.rows,
                  name, "a kernel that is larger than its padding");
    const bool one_cell = window.columns * window.rows == 1;
    added.kind = one_cell ? &dense : &convolution;
    const network_node node = layer_append(net, added);
    weight.bound = 1 / sqrt((double)(weight.shape[1] * window.columns * window.rows));
    layer_add_tensor(net, name, "weight", weight);
    layer_add_tensor(net, name, "bias", (tensor){.shape = {added.channels}, .bound = weight.bound});
    return node;
}

network_node network_dense(network *net, const char *name, network_node from, size_t channels)
{
    const tensor weight = {.shape = {channels, net->layers[from].channels},
                           .strides = {1, (ptrdiff_t)channels}};
    return append(net, name, (layer){.from = from, .channels = channels, .window = {1, 1, 0, 0}},
                  weight);
}

network_node network_convolution(network *net, const char *name, network_node from, size_t channels,
                                 network_window window)
{
    const size_t inputs = net->layers[from].channels;
    const ptrdiff_t tap = (ptrdiff_t)(inputs * channels);
    const tensor weight = {.shape = {channels, inputs, window.columns, window.rows},
                           .strides = {1, (ptrdiff_t)channels, tap * (ptrdiff_t)window.rows, tap}};
    return append(net, name, (layer){.from = from, .channels = channels, .window = window}, weight);
}

network_node network_transposed_convolution(network *net, const char *name, network_node from,
                                            size_t channels, network_window window)
{
    const size_t inputs = net->layers[from].channels;
    const ptrdiff_t tap = (ptrdiff_t)(inputs * channels);
    const tensor weight = {.shape = {inputs, channels, window.columns, window.rows},
                           .strides = {(ptrdiff_t)channels, 1, -tap * (ptrdiff_t)window.rows, -tap},
                           .origin = (window.columns * window.rows - 1) * inputs * channels};
    window.column_padding = window.columns - 1 - window.column_padding;
    window.row_padding = window.rows - 1 - window.row_padding;
    return append(net, name, (layer){.from = from, .channels = channels, .window = window}, weight);
}
