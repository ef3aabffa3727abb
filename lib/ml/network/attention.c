/* Axial multi-head attention (Ho and others 2019).
 *
 * Lines are taken a bundle at a time, so that the work stays in the cache. Their cells are copied
 * out as [place][line][channel]. The product that makes queries, keys and values transposes them
 * too, into the [channel][place][line] that the kernel wants, and the output's product transposes
 * back. */
#include "ml/network/attention_kernel.h"
#include "ml/network/layer.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

enum { IN_WEIGHT, IN_BIAS, OUT_WEIGHT, OUT_BIAS, RELATIVE_BIAS };

typedef struct {
    const layer_call *call;
    board_lines lines;
    size_t channels;
    size_t index;
    size_t cells; /* with those of empty lanes */
    size_t plane; /* floats: cells * channels */
    /* Kept for the way back: 3 planes, 1 plane, and a square for each head. */
    float *projected, *mixed, *shares;
    /* Scratch: 1 plane, 3 planes, 1 plane and a square. */
    float *staged, *dprojected, *dmixed, *square;
} bundle;

static size_t bundle_count(board_lines lines)
{
    return (lines.count + BUNDLE - 1) / BUNDLE;
}

static size_t square_size(board_lines lines)
{
    return lines.length * lines.length * BUNDLE;
}

static size_t saved_size(const layer *self, board_lines lines)
{
    return 4 * lines.length * BUNDLE * self->channels + self->attention.heads * square_size(lines);
}

static bioopt_status measure(const layer *self, bool training, layer_needs *needs)
{
    const board_lines lines = lines_along(needs->shape, self->attention.axis);
    needs->saved = (training ? bundle_count(lines) : 1) * saved_size(self, lines);
    needs->scratch = 5 * lines.length * BUNDLE * self->channels + square_size(lines);
    return BIOOPT_OK;
}

static bundle bundle_at(const layer_call *call, board_lines lines, size_t index)
{
    bundle b = {.call = call,
                .lines = lines,
                .channels = call->layer->channels,
                .index = index,
                .cells = lines.length * BUNDLE};
    b.plane = b.cells * b.channels;
    b.projected = call->saved + (call->training ? index : 0) * saved_size(call->layer, lines);
    b.mixed = b.projected + 3 * b.plane;
    b.shares = b.mixed + b.plane;
    b.staged = call->scratch;
    b.dprojected = b.staged + b.plane;
    b.dmixed = b.dprojected + 3 * b.plane;
    b.square = b.dmixed + b.plane;
    return b;
}

static size_t lanes_in_use(const bundle *b)
{
    return MIN(b->lines.count - b->index * BUNDLE, BUNDLE);
}

static void stage(const bundle *b, const float *board)
{
    if (lanes_in_use(b) < BUNDLE) {
        memset(b->staged, 0, b->plane * sizeof *b->staged);
    }
    for (size_t lane = 0; lane < lanes_in_use(b); lane++) {
        const size_t start = line_start(b->lines, b->index * BUNDLE + lane);
        b->call->net->arrays->copy_rows(board + start * b->channels, b->lines.step * b->channels,
                                        b->lines.length, b->channels,
                                        b->staged + lane * b->channels, BUNDLE * b->channels);
    }
}

static void unstage(const bundle *b, float *board)
{
    for (size_t lane = 0; lane < lanes_in_use(b); lane++) {
        const size_t start = line_start(b->lines, b->index * BUNDLE + lane);
        b->call->net->arrays->copy_rows(b->staged + lane * b->channels, BUNDLE * b->channels,
                                        b->lines.length, b->channels, board + start * b->channels,
                                        b->lines.step * b->channels);
    }
}

/* Where a head's channels start in a plane. */
static size_t head_start(const bundle *b, size_t h)
{
    return h * (b->plane / b->call->layer->attention.heads);
}

static head_inputs inputs_in(const bundle *b, float *planes, size_t h)
{
    float *queries = planes + head_start(b, h);
    return (head_inputs){queries, queries + b->plane, queries + 2 * b->plane};
}

static attention_head head_of(const bundle *b, size_t h)
{
    const layer_call *call = b->call;
    const attention_settings settings = call->layer->attention;
    return (attention_head){
        .length = b->lines.length,
        .width = b->channels / settings.heads,
        .in = inputs_in(b, b->projected, h),
        .shares = b->shares + h * square_size(b->lines),
        .reach = settings.reach,
        .bias = settings.reach ? call->weights[RELATIVE_BIAS] + h * (2 * settings.reach + 1) : NULL,
        .dropout = call->training ? (float)settings.dropout : 0,
        .seed = (uint32_t)rng_split(call->seed, b->index * settings.heads + h),
        .arrays = call->net->arrays,
        .scratch = b->square,
    };
}

static void bundle_forward(const bundle *b)
{
    const layer_call *call = b->call;
    const network *net = call->net;
    const size_t channels = b->channels;
    stage(b, call->x);
    net->arrays->repeat_column(call->weights[IN_BIAS], 3 * channels, b->cells, b->projected);
    blas_multiply(&net->blas, 3 * channels, channels, b->cells, plain(call->weights[IN_WEIGHT]),
                  transposed(b->staged), PRODUCT_ADD, b->projected);
    for (size_t h = 0; h < call->layer->attention.heads; h++) {
        const attention_head head = head_of(b, h);
        CHOOSE_KERNEL(attention_kernel, net->isa)->forward(&head, b->mixed + head_start(b, h));
    }
    net->arrays->repeat_row(call->weights[OUT_BIAS], b->cells, channels, b->staged);
    blas_multiply(&net->blas, b->cells, channels, channels, transposed(b->mixed),
                  plain(call->weights[OUT_WEIGHT]), PRODUCT_ADD, b->staged);
    unstage(b, call->y);
}

static void bundle_backward(const bundle *b)
{
    const layer_call *call = b->call;
    const network *net = call->net;
    const size_t channels = b->channels;
    stage(b, call->dy);
    net->arrays->sum_rows(b->staged, b->cells, channels, call->dweights[OUT_BIAS]);
    blas_multiply(&net->blas, channels, b->cells, channels, plain(b->mixed), plain(b->staged),
                  PRODUCT_ADD, call->dweights[OUT_WEIGHT]);
    blas_multiply(&net->blas, channels, channels, b->cells, plain(call->weights[OUT_WEIGHT]),
                  transposed(b->staged), PRODUCT_SET, b->dmixed);
    for (size_t h = 0; h < call->layer->attention.heads; h++) {
        const attention_head head = head_of(b, h);
        float *dbias = head.reach ? call->dweights[RELATIVE_BIAS] + h * (2 * head.reach + 1) : NULL;
        CHOOSE_KERNEL(attention_kernel, net->isa)
            ->backward(&head, b->dmixed + head_start(b, h), inputs_in(b, b->dprojected, h), dbias);
    }
    stage(b, call->x);
    net->arrays->sum_columns(b->dprojected, 3 * channels, b->cells, call->dweights[IN_BIAS]);
    blas_multiply(&net->blas, 3 * channels, b->cells, channels, plain(b->dprojected),
                  plain(b->staged), PRODUCT_ADD, call->dweights[IN_WEIGHT]);
    blas_multiply(&net->blas, b->cells, 3 * channels, channels, transposed(b->dprojected),
                  plain(call->weights[IN_WEIGHT]), PRODUCT_SET, b->staged);
    unstage(b, call->dx);
}

static void each_bundle(const layer_call *call, void (*work)(const bundle *b))
{
    const board_lines lines = lines_along(call->out, call->layer->attention.axis);
    for (size_t index = 0; index < bundle_count(lines); index++) {
        const bundle b = bundle_at(call, lines, index);
        work(&b);
    }
}

static void forward(const layer_call *call)
{
    each_bundle(call, bundle_forward);
}

static void backward(const layer_call *call)
{
    each_bundle(call, bundle_backward);
}

network_node network_attention(network *net, const char *name, network_node from,
                               attention_settings settings)
{
    static layer_kind kind = {
        .measure = measure, .forward = forward, .backward = backward, .random = true};
    const size_t channels = net->layers[from].channels;
    layer_require(net, settings.heads > 0 && channels % settings.heads == 0, name,
                  "a number of heads that divides its channels");
    layer_require(net, settings.dropout >= 0 && (float)settings.dropout < 1, name,
                  "a dropout rate from 0 to below 1");
    const network_node node =
        layer_append(net, (layer){.kind = &kind, .from = from, .attention = settings});
    layer_add_tensor(
        net, name, "in_proj_weight",
        (tensor){.shape = {3 * channels, channels}, .bound = sqrt(1.5 / (double)channels)});
    layer_add_tensor(net, name, "in_proj_bias", (tensor){.shape = {3 * channels}});
    layer_add_tensor(net, name, "out_proj.weight",
                     (tensor){.shape = {channels, channels},
                              .strides = {1, (ptrdiff_t)channels},
                              .bound = sqrt(1 / (double)channels)});
    layer_add_tensor(net, name, "out_proj.bias", (tensor){.shape = {channels}});
    if (settings.reach > 0) {
        layer_add_tensor(net, name, "relative_bias",
                         (tensor){.shape = {settings.heads, 2 * settings.reach + 1}});
    }
    return node;
}
