/* Convolution by Winograd's F(2 x 2, 3 x 3) (Lavin and Gray 2016), which takes 16 multiplications
 * for a tile of 2 x 2 outputs, in place of 36.
 *
 * The filter, and the 4 x 4 inputs under each tile, become 16 terms. Each term is then one matrix
 * product over the channels, and the results turn back into the tile. The way back runs the
 * transposes of the same steps. */
#include "ml/network/winograd.h"

#include "core/memory.h"
#include "ml/network/winograd_kernel.h"

#include <string.h>

enum { WEIGHT, BIAS };
enum { TILES_AT_ONCE = 64, TAPS = FILTER_SIDE * FILTER_SIDE };

bool winograd_suits(network_window window, size_t inputs, size_t channels)
{
    return window.columns == FILTER_SIDE && window.rows == FILTER_SIDE &&
           inputs == whole_lines(inputs) && channels == whole_lines(channels);
}

/* The extra cache line keeps the 16 terms from competing for one set of the cache. */
static size_t term_step(size_t rows, size_t width)
{
    return whole_lines(rows * width + 1);
}

/* The terms of one side of the layer, for some tiles. */
typedef struct {
    winograd_square side;
    network_shape shape;
    size_t column_padding, row_padding;
    size_t width, step;
    float *terms;
} tiling;

typedef struct {
    const layer_call *call;
    winograd_kernel *kernel;
    network_shape tiles;
    size_t first, count; /* the tiles in hand */
    tiling in, out;
    size_t filter_step;
    float *filter, *dfilter;
    float *zeros, *waste; /* stand for cells off the board */
} workbench;

static bioopt_status measure(const layer *self, bool training, layer_needs *needs)
{
    const size_t filter = TERMS * term_step(self->inputs, self->channels);
    const size_t tiles =
        TERMS * (term_step(TILES_AT_ONCE, self->inputs) + term_step(TILES_AT_ONCE, self->channels));
    needs->saved = filter;
    needs->scratch = 2 * (self->inputs + self->channels) + tiles + (training ? filter : 0);
    return slide_window(self->window, &needs->shape);
}

static workbench workbench_of(const layer_call *call)
{
    const layer *self = call->layer;
    const size_t cell = self->inputs + self->channels;
    workbench w = {
        .call = call,
        .kernel = CHOOSE_KERNEL(winograd_kernel, call->net->isa),
        .tiles = {call->out.batch, (call->out.columns + 1) / 2, (call->out.rows + 1) / 2},
        .in = {INPUT_SIDE, call->in, self->window.column_padding, self->window.row_padding,
               .width = self->inputs, .step = term_step(TILES_AT_ONCE, self->inputs)},
        .out = {OUTPUT_SIDE, call->out, .width = self->channels,
                .step = term_step(TILES_AT_ONCE, self->channels)},
        .filter_step = term_step(self->inputs, self->channels),
        .filter = call->saved,
        .zeros = memset(call->scratch, 0, 2 * cell * sizeof(float)),
        .waste = call->scratch + cell,
    };
    w.in.terms = w.waste + cell;
    w.out.terms = w.in.terms + TERMS * w.in.step;
    w.dfilter = w.out.terms + TERMS * w.out.step;
    return w;
}

static bool take_next_tiles(workbench *w)
{
    w->first += w->count;
    w->count = MIN(shape_cells(w->tiles) - w->first, TILES_AT_ONCE);
    return w->count > 0;
}

/* Points at the cells of a tile in `values`, or at `outside`. */
static void find_cells(const workbench *w, const tiling *t, size_t tile, const float *values,
                       float *outside, float **cells)
{
    const size_t line = tile / w->tiles.rows;
    const size_t board = line / w->tiles.columns;
    /* A place before the board wraps round, and so is beyond it. */
    const size_t column = 2 * (line % w->tiles.columns) - t->column_padding;
    const size_t row = 2 * (tile % w->tiles.rows) - t->row_padding;
    for (size_t c = column; c != column + t->side; c++) {
        const size_t rows = c < t->shape.columns ? t->shape.rows : 0;
        const size_t start = (board * t->shape.columns + c) * rows;
        for (size_t r = row; r != row + t->side; r++) {
            *cells++ = r < rows ? (float *)values + (start + r) * t->width : outside;
        }
    }
}

static void read_tiles(const workbench *w, const tiling *t, const float *values)
{
    float *cells[TERMS];
    for (size_t i = 0; i < w->count; i++) {
        find_cells(w, t, w->first + i, values, w->zeros, cells);
        w->kernel->to_terms(t->side, (const float *const *)cells, t->width, t->terms + i * t->width,
                            t->step);
    }
}

static void add_tiles(const workbench *w, const tiling *t, float *values)
{
    float *cells[TERMS];
    for (size_t i = 0; i < w->count; i++) {
        find_cells(w, t, w->first + i, values, w->waste, cells);
        w->kernel->from_terms(t->side, t->terms + i * t->width, t->step, t->width, cells);
    }
}

static void forward(const layer_call *call)
{
    workbench w = workbench_of(call);
    const size_t tap_size = w.in.width * w.out.width;
    const float *taps[TAPS];
    for (size_t i = 0; i < TAPS; i++) {
        taps[i] = call->weights[WEIGHT] + i * tap_size;
    }
    w.kernel->to_terms(FILTER_SIDE, taps, tap_size, w.filter, w.filter_step);
    call->net->arrays->repeat_row(call->weights[BIAS], call->cells, w.out.width, call->y);
    while (take_next_tiles(&w)) {
        read_tiles(&w, &w.in, call->x);
        for (size_t i = 0; i < TERMS; i++) {
            blas_multiply(&call->net->blas, w.count, w.in.width, w.out.width,
                          plain(w.in.terms + i * w.in.step), plain(w.filter + i * w.filter_step),
                          PRODUCT_SET, w.out.terms + i * w.out.step);
        }
        add_tiles(&w, &w.out, call->y);
    }
}

/* Replaces a term of the inputs with its gradient. */
static void term_backward(const workbench *w, size_t term)
{
    const blas *library = &w->call->net->blas;
    float *in = w->in.terms + term * w->in.step;
    const factor dout = plain(w->out.terms + term * w->out.step);
    const size_t at = term * w->filter_step;
    blas_multiply(library, w->in.width, w->count, w->out.width, transposed(in), dout,
                  w->first ? PRODUCT_ADD : PRODUCT_SET, w->dfilter + at);
    blas_multiply(library, w->count, w->out.width, w->in.width, dout, transposed(w->filter + at),
                  PRODUCT_SET, in);
}

static void backward(const layer_call *call)
{
    workbench w = workbench_of(call);
    call->net->arrays->sum_rows(call->dy, call->cells, w.out.width, call->dweights[BIAS]);
    memset(call->dx, 0, shape_cells(call->in) * w.in.width * sizeof *call->dx);
    while (take_next_tiles(&w)) {
        read_tiles(&w, &w.in, call->x);
        read_tiles(&w, &w.out, call->dy);
        for (size_t i = 0; i < TERMS; i++) {
            term_backward(&w, i);
        }
        add_tiles(&w, &w.in, call->dx);
    }
    const size_t tap_size = w.in.width * w.out.width;
    float *taps[TAPS];
    for (size_t i = 0; i < TAPS; i++) {
        taps[i] = call->dweights[WEIGHT] + i * tap_size;
    }
    w.kernel->from_terms(FILTER_SIDE, w.dfilter, w.filter_step, tap_size, taps);
}

layer_kind winograd_convolution = {.measure = measure, .forward = forward, .backward = backward};
