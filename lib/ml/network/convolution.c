/* Dense layers and convolutions: y = bias + patches * weights.
 *
 * A cell's patch is the input under its window, [column][row][channel]. A dense layer's patches are
 * its input as it stands. A convolution's are copied out a few at a time, so that they stay in the
 * cache. If the output has no more channels than the input, it is cheaper the other way round: each
 * input cell makes a patch, which is spread over the output.
 *
 * With a stride of 1, a transposed convolution is a convolution whose window is turned round, so it
 * differs only in how its weights are shown. */
#include "ml/network/layer.h"

#include "core/memory.h"
#include "ml/network/winograd.h"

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
    needs->scratch = PATCHES_AT_ONCE * self->window.columns * self->window.rows *
                     MIN(self->inputs, self->channels);
    return slide_window(self->window, &needs->shape);
}

static network_window turned_round(network_window window)
{
    window.column_padding = window.columns - 1 - window.column_padding;
    window.row_padding = window.rows - 1 - window.row_padding;
    return window;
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

/* The patches of a board, one for each of `places`. Those in hand are in the call's scratch. */
typedef struct {
    const layer_call *call;
    network_window window;
    network_shape board, places;
    size_t channels;
    size_t first, count; /* the patches in hand */
} patching;

static size_t patch_width(const patching *p)
{
    return p->window.columns * p->window.rows * p->channels;
}

static bool take_next_patches(patching *p)
{
    p->first += p->count;
    p->count = MIN(shape_cells(p->places) - p->first, PATCHES_AT_ONCE);
    return p->count > 0;
}

/* Copies the patches from the board `from`, or else adds them to the board `to`. */
static void move_patches(const patching *p, const float *from, float *to)
{
    const network_window window = p->window;
    float *patch = p->call->scratch;
    if (!to) {
        memset(patch, 0, p->count * patch_width(p) * sizeof *patch);
    }
    for (size_t place = p->first; place < p->first + p->count; place++, patch += patch_width(p)) {
        const size_t line = place / p->places.rows;
        const overlap rows =
            overlap_at(place % p->places.rows, window.rows, window.row_padding, p->board.rows);
        const overlap columns = overlap_at(line % p->places.columns, window.columns,
                                           window.column_padding, p->board.columns);
        const size_t first_line = line / p->places.columns * p->board.columns + columns.first;
        for (size_t c = 0; c < columns.count; c++) {
            float *part =
                patch + ((columns.skipped + c) * window.rows + rows.skipped) * p->channels;
            const size_t at = ((first_line + c) * p->board.rows + rows.first) * p->channels;
            if (to) {
                p->call->net->arrays->add(to + at, part, rows.count * p->channels, to + at);
            } else {
                memcpy(part, from + at, rows.count * p->channels * sizeof *part);
            }
        }
    }
}

static patching input_patches(const layer_call *call)
{
    return (patching){call, call->layer->window, call->in, call->out,
                      .channels = call->layer->inputs};
}

static void gathering_forward(const layer_call *call)
{
    for (patching p = input_patches(call); take_next_patches(&p);) {
        move_patches(&p, call->x, NULL);
        weigh(call, call->scratch, p.count, call->y + p.first * call->layer->channels);
    }
}

static void gathering_backward(const layer_call *call)
{
    if (call->dx) {
        memset(call->dx, 0, shape_cells(call->in) * call->layer->inputs * sizeof *call->dx);
    }
    for (patching p = input_patches(call); take_next_patches(&p);) {
        move_patches(&p, call->x, NULL);
        weigh_back(call, call->scratch, p.count, call->dy + p.first * call->layer->channels,
                   call->dx ? call->scratch : NULL);
        if (call->dx) {
            move_patches(&p, NULL, call->dx);
        }
    }
}

/* Its weights are [column][row][input][output]. */
static layer_kind gathering = {.measure = convolution_measure,
                               .forward = gathering_forward,
                               .backward = gathering_backward,
                               .optional_dx = true};

static patching output_patches(const layer_call *call)
{
    return (patching){call, turned_round(call->layer->window), call->out, call->in,
                      .channels = call->layer->channels};
}

static void spreading_forward(const layer_call *call)
{
    const size_t inputs = call->layer->inputs;
    call->net->arrays->repeat_row(call->weights[BIAS], call->cells, call->layer->channels, call->y);
    for (patching p = output_patches(call); take_next_patches(&p);) {
        blas_multiply(&call->net->blas, p.count, inputs, patch_width(&p),
                      plain(call->x + p.first * inputs), plain(call->weights[WEIGHT]), PRODUCT_SET,
                      call->scratch);
        move_patches(&p, NULL, call->y);
    }
}

static void spreading_backward(const layer_call *call)
{
    const size_t inputs = call->layer->inputs;
    const blas *library = &call->net->blas;
    call->net->arrays->sum_rows(call->dy, call->cells, call->layer->channels, call->dweights[BIAS]);
    for (patching p = output_patches(call); take_next_patches(&p);) {
        move_patches(&p, call->dy, NULL);
        blas_multiply(library, inputs, p.count, patch_width(&p),
                      transposed(call->x + p.first * inputs), plain(call->scratch), PRODUCT_ADD,
                      call->dweights[WEIGHT]);
        blas_multiply(library, p.count, patch_width(&p), inputs, plain(call->scratch),
                      transposed(call->weights[WEIGHT]), PRODUCT_SET, call->dx + p.first * inputs);
    }
}

/* Its weights are [input][column][row][output], with the window turned round. */
static layer_kind spreading = {
    .measure = convolution_measure, .forward = spreading_forward, .backward = spreading_backward};

static layer_kind *fastest_kind(network_window window, size_t inputs, size_t channels)
{
    if (window.columns * window.rows == 1) {
        return &dense;
    }
    if (winograd_suits(window, inputs, channels)) {
        return &winograd_convolution;
    }
    return channels <= inputs ? &spreading : &gathering;
}

typedef enum { LINEAR, CONV, CONV_TRANSPOSE } pytorch_module;

/* PyTorch has [output][input][column][row], or for ConvTranspose2d [input][output][column][row]
 * with the window turned round. */
static tensor show_weights(const layer *self, size_t inputs, pytorch_module module)
{
    const size_t taps = self->window.columns * self->window.rows;
    const bool spreads = self->kind == &spreading;
    const size_t tap_step = (spreads ? 1 : inputs) * self->channels;
    const size_t input_axis = module == CONV_TRANSPOSE ? 0 : 1;
    tensor weight = {0};
    weight.shape[input_axis] = inputs;
    weight.strides[input_axis] = (ptrdiff_t)((spreads ? taps : 1) * self->channels);
    weight.shape[1 - input_axis] = self->channels;
    weight.strides[1 - input_axis] = 1;
    weight.bound = 1 / sqrt((double)(weight.shape[1] * taps));
    if (module != LINEAR) {
        const bool backwards = spreads != (module == CONV_TRANSPOSE);
        weight.origin = backwards ? (taps - 1) * tap_step : 0;
        weight.shape[2] = self->window.columns;
        weight.shape[3] = self->window.rows;
        weight.strides[3] = backwards ? -(ptrdiff_t)tap_step : (ptrdiff_t)tap_step;
        weight.strides[2] = weight.strides[3] * (ptrdiff_t)self->window.rows;
    }
    return weight;
}

static network_node append(network *net, const char *name, network_node from, size_t channels,
                           network_window window, pytorch_module module)
{
    layer_require(net, channels > 0, name, "a channel");
    layer_require(net, window.column_padding < window.columns && window.row_padding < window.rows,
                  name, "a kernel that is larger than its padding");
    const size_t inputs = net->layers[from].channels;
    const layer added = {.kind = fastest_kind(window, inputs, channels),
                         .from = from,
                         .channels = channels,
                         .window = window};
    const network_node node = layer_append(net, added);
    const tensor weight = show_weights(&added, inputs, module);
    layer_add_tensor(net, name, "weight", weight);
    layer_add_tensor(net, name, "bias", (tensor){.shape = {channels}, .bound = weight.bound});
    return node;
}

network_node network_dense(network *net, const char *name, network_node from, size_t channels)
{
    return append(net, name, from, channels, (network_window){1, 1, 0, 0}, LINEAR);
}

network_node network_convolution(network *net, const char *name, network_node from, size_t channels,
                                 network_window window)
{
    return append(net, name, from, channels, window, CONV);
}

network_node network_transposed_convolution(network *net, const char *name, network_node from,
                                            size_t channels, network_window window)
{
    return append(net, name, from, channels, turned_round(window), CONV_TRANSPOSE);
}
