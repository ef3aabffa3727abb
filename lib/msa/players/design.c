/* Both networks open with a convolution along each column, which brings a row's guide together with
 * the bricks that could be lifted into it. Neither has a weight that depends on the board's size,
 * except for absolute positions. */
#include "msa/players/design.h"

#include "core/text.h"
#include "msa/players/decoder.h"

#include <string.h>

#define AT(field) offsetof(clone_design, field)

static const option_spec design_specs[DESIGN_OPTIONS] = {
    {"network", OPTION_CHOICE, AT(kind), "transformer", "fcn|transformer",
     .help = "A fully convolutional network on the board as an image, or a transformer with axial "
             "attention on it as sequences."},
    {"layers", OPTION_INT, AT(layers), "2", "1..12", "3",
     "Layers in each of the FCN's encoder and decoder. The transformer has 1, or the paper's 8."},
    {"channels", OPTION_INT, AT(channels), "48", "1..256", "4",
     "The FCN's filters. The transformer's embedding size is 48, or the paper's 64."},
    {"sight", OPTION_INT, AT(sight), "4", "0..16", "0",
     "Rows that the first layer sees below a cell, and as many above."},
    {"kernel", OPTION_INT, AT(kernel), "3", "1..5", "1",
     "The side of the filters in the FCN's inner layers."},
    {"heads", OPTION_INT, AT(heads), "3", "1..32", "8",
     "The transformer's attention heads, which must divide its channels."},
    {"positions", OPTION_CHOICE, AT(positions), "relative", "relative|absolute", "absolute",
     "Whether the transformer learns distances between rows, or each row and column's place."},
    {"lifts", OPTION_INT, AT(lifts), "5", "0..16", "0",
     "How many lifts of a brick, from none up, have a logit in each cell. With 0, a cell is only "
     "labelled as a gap or not."},
};
const option_group design_options = {design_specs, LENGTH(design_specs)};

typedef struct {
    network *net;
    const clone_design *design;
    size_t channels;
    double dropout;
    char name[48];
} builder;

static const char *named(builder *self, const char *part, size_t layer, const char *module)
{
    text_format(self->name, sizeof self->name, "%s.%zu.%s", part, layer, module);
    return self->name;
}

/* A filter with an even side makes the board larger, and its transposed twin takes that back. */
static network_window window_of(const clone_design *design, size_t layer)
{
    const size_t sight = (size_t)design->sight;
    const size_t side = (size_t)design->kernel;
    return layer == 0 ? (network_window){1, 2 * sight + 1, 0, sight}
                      : (network_window){side, side, side / 2, side / 2};
}

static network_node activate(builder *self, const char *part, size_t layer, network_node from)
{
    from = network_dropout(self->net, from, self->dropout);
    return network_relu(self->net,
                        network_batch_norm(self->net, named(self, part, layer, "norm"), from));
}

static void build_fcn(builder *self, size_t logits)
{
    const size_t layers = (size_t)self->design->layers;
    network_node top = NETWORK_INPUT;
    for (size_t i = 0; i < layers; i++) {
        top = network_convolution(self->net, named(self, "encoder", i, "conv"), top, self->channels,
                                  window_of(self->design, i));
        top = activate(self, "encoder", i, top);
    }
    for (size_t i = 0; i < layers; i++) {
        const size_t twin = layers - 1 - i;
        top = network_transposed_convolution(self->net, named(self, "decoder", i, "conv"), top,
                                             twin ? self->channels : logits,
                                             window_of(self->design, twin));
        top = twin ? activate(self, "decoder", i, top) : top;
    }
}

static network_node attend(builder *self, size_t layer, network_axis axis, network_node from)
{
    enum { REACH = 8 };
    const bool rows = axis == ALONG_ROWS;
    const bool relative = rows && self->design->positions == POSITIONS_RELATIVE;
    const attention_settings settings = {axis, (size_t)self->design->heads, self->dropout,
                                         relative ? REACH : 0};
    network_node top = network_layer_norm(
        self->net, named(self, "blocks", layer, rows ? "row_norm" : "column_norm"), from);
    top = network_attention(
        self->net, named(self, "blocks", layer, rows ? "row_attention" : "column_attention"), top,
        settings);
    return network_add(self->net, from, top);
}

static network_node feed_forward(builder *self, size_t layer, network_node from)
{
    network *net = self->net;
    network_node top = network_layer_norm(net, named(self, "blocks", layer, "norm"), from);
    top = network_dense(net, named(self, "blocks", layer, "widen"), top, 2 * self->channels);
    top = network_relu(net, top);
    top = network_dense(net, named(self, "blocks", layer, "narrow"), top, self->channels);
    return network_add(net, from, top);
}

static void build_transformer(builder *self, size_t logits)
{
    network *net = self->net;
    network_node top = network_convolution(net, "embedding", NETWORK_INPUT, self->channels,
                                           window_of(self->design, 0));
    if (self->design->positions == POSITIONS_ABSOLUTE) {
        top = network_positions(net, "row_positions", top, ALONG_ROWS, MOST_ROWS);
        top = network_positions(net, "column_positions", top, ALONG_COLUMNS, MOST_COLUMNS);
    } else {
        top = network_relu(net, top);
    }
    for (size_t i = 0; i < (size_t)self->design->layers; i++) {
        top = attend(self, i, ALONG_ROWS, top);
        top = attend(self, i, ALONG_COLUMNS, top);
        top = feed_forward(self, i, top);
    }
    network_dense(net, "logits", network_layer_norm(net, "norm", top), logits);
}

bioopt_status design_build(const clone_design *design, double dropout, uint64_t seed, network **net)
{
    if (design->kind == DESIGN_TRANSFORMER && design->channels % design->heads != 0) {
        return FAIL(BIOOPT_ERROR_OPTION, "heads is %d, which does not divide the %d channels",
                    (int)design->heads, (int)design->channels);
    }
    TRY(network_create(PLANES, net));
    builder self = {*net, design, (size_t)design->channels, .dropout = dropout};
    (design->kind == DESIGN_FCN ? build_fcn
                                : build_transformer)(&self, logits_per_cell((size_t)design->lifts));
    return network_finish(*net, seed);
}

void design_draw(const puzzle *game, const uint32_t renaming[BASES], float *input)
{
    static const uint32_t unchanged[BASES] = {0, 1, 2, 3};
    renaming = renaming ? renaming : unchanged;
    float empty[MOST_ROWS][PLANES] = {0};
    for (size_t row = 0; row < game->rows; row++) {
        for (size_t base = 0; base < BASES; base++) {
            empty[row][PLANE_GUIDES + renaming[base]] = rows_have(game->accepts[base], row);
        }
        empty[row][PLANE_BOARD] = 1;
        empty[row][PLANE_TOKENS] = (float)game->tokens / (float)(game->tokens + game->column_count);
    }
    for (size_t i = 0; i < game->column_count; i++, input += game->rows * PLANES) {
        const puzzle_column *column = &game->columns[i];
        memcpy(input, empty, game->rows * sizeof *empty);
        for (size_t row = 0; row < column->length; row++) {
            input[row * PLANES + PLANE_BRICK] = 1;
            if (column->bases[row] != BASE_AMBIGUOUS) {
                input[row * PLANES + PLANE_BASES + renaming[column->bases[row]]] = 1;
            }
        }
    }
}
