/* Every layer's gradient against finite differences. benchmarks/networks.py checks outputs. */
#include "support/support.h"

#include "core/memory.h"
#include "ml/network/layer.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 1 << 15 };

/* 21 channels fill a vector and leave some over. The shape needs two bundles and two lots of
 * patches.
 */
enum { CHANNELS = 21 };
static const network_shape shape = {4, 5, 7};

typedef network_node (*layer_maker)(network *net, network_node from);

static network_node dense(network *net, network_node from)
{
    return network_dense(net, "it", from, 70);
}

static network_node convolution(network *net, network_node from)
{
    return network_convolution(net, "it", from, 6, (network_window){3, 5, 1, 2});
}

static network_node unpadded_convolution(network *net, network_node from)
{
    return network_convolution(net, "it", from, 22, (network_window){2, 3, 0, 0});
}

static network_node transposed_convolution(network *net, network_node from)
{
    return network_transposed_convolution(net, "it", from, 6, (network_window){2, 3, 0, 1});
}

/* These are of the sizes that Winograd's method takes. */
static network_node square_convolutions(network *net, network_node from)
{
    from = network_dense(net, "a", from, 16);
    from = network_transposed_convolution(net, "b", from, 32, (network_window){3, 3, 0, 0});
    return network_convolution(net, "c", from, 16, (network_window){3, 3, 1, 1});
}

static network_node positions(network *net, network_node from)
{
    return network_positions(net, "b", network_positions(net, "a", from, ALONG_ROWS, 9),
                             ALONG_COLUMNS, 5);
}

static network_node batch_norm(network *net, network_node from)
{
    return network_batch_norm(net, "it", from);
}

static network_node layer_norm(network *net, network_node from)
{
    return network_layer_norm(net, "it", from);
}

static network_node dropout(network *net, network_node from)
{
    return network_dropout(net, from, 0.3);
}

static network_node doubling(network *net, network_node from)
{
    return network_add(net, from, from);
}

static network_node row_attention(network *net, network_node from)
{
    return network_attention(net, "it", from, (attention_settings){ALONG_ROWS, 3, 0.2, 2});
}

static network_node column_attention(network *net, network_node from)
{
    return network_attention(net, "it", from, (attention_settings){ALONG_COLUMNS, 7, 0, 0});
}

static network_node residual_block(network *net, network_node from)
{
    const network_node attended = row_attention(net, network_layer_norm(net, "norm", from));
    from = network_add(net, from, dropout(net, attended));
    return network_add(net, network_dense(net, "last", from, CHANNELS), from);
}

static const layer_maker makers[] = {
    dense,     convolution,   unpadded_convolution, transposed_convolution, square_convolutions,
    positions, batch_norm,    layer_norm,           network_relu,           dropout,
    doubling,  row_attention, column_attention,     residual_block};

/* The layer follows a dense one, whose gradient tests the layer's derivative by its input. The loss
 * is a fixed random mixture of the outputs. */
typedef struct {
    network *net;
    network_pass pass;
    size_t outputs;
    float input[MOST_VALUES], mixture[MOST_VALUES], gradient[MOST_VALUES];
} trial;

static const float *run(trial *t)
{
    return network_forward(&t->pass, t->net, t->input, &(rng){7});
}

static trial *trial_create(layer_maker make)
{
    trial *t = NULL;
    assert_ok(ALLOC(t, 1));
    assert_ok(network_create(2, &t->net));
    make(t->net, network_dense(t->net, "first", NETWORK_INPUT, CHANNELS));
    assert_ok(network_finish(t->net, 1));
    assert_ok(network_pass_fit(&t->pass, t->net, shape, true));
    rng random = {2};
    for (size_t i = 0; i < t->net->learned; i++) {
        t->net->weights[i] += 0.1f * (float)rng_normal(&random);
    }
    for (size_t i = 0; i < MOST_VALUES; i++) {
        t->input[i] = (float)rng_normal(&random);
        t->mixture[i] = (float)rng_normal(&random);
    }
    layer_needs needs = {.shape = shape};
    for (const layer *each = t->net->layers + 1; each < t->net->layers + t->net->layer_count;
         each++) {
        assert_ok(each->kind->measure ? each->kind->measure(each, true, &needs) : BIOOPT_OK);
        t->outputs = shape_cells(needs.shape) * each->channels;
    }
    run(t);
    network_backward(&t->pass, t->net, t->mixture, t->gradient);
    return t;
}

static void trial_destroy(trial *t)
{
    network_pass_clear(&t->pass);
    network_destroy(t->net);
    memory_free(t);
}

static double loss_with(trial *t, size_t weight, float change)
{
    const float kept = t->net->weights[weight];
    t->net->weights[weight] += change;
    const float *output = run(t);
    t->net->weights[weight] = kept;
    double loss = 0;
    for (size_t i = 0; i < t->outputs; i++) {
        loss += (double)output[i] * t->mixture[i];
    }
    return loss;
}

/* Differences over one step and over two, combined so that the third derivative cancels. */
static double slope_of(trial *t, size_t weight, float step)
{
    const double near = loss_with(t, weight, step) - loss_with(t, weight, -step);
    const double far = loss_with(t, weight, 2 * step) - loss_with(t, weight, -2 * step);
    return (8 * near - far) / (12 * step);
}

/* The error over a sample of the tensor's weights, beside the size of their gradient. That is about
 * 10 each, but 0 for a bias that normalisation takes away again. */
static double gradient_error(trial *t, const tensor *part, float step)
{
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < part->size; i += part->size / 30 + 1) {
        const double slope = slope_of(t, part->start + i, step);
        error += pow(slope - t->gradient[part->start + i], 2);
        size += MAX(slope * slope, 1);
    }
    return sqrt(error / size);
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    for (size_t m = 0; m < LENGTH(makers); m++) {
        trial *t = trial_create(makers[m]);
        /* A longer step has less rounding error, but would cross ReLU's corner. */
        const float step = makers[m] == network_relu ? 0x1p-14f : 0x1p-8f;
        for (const tensor *part = t->net->tensors; part < t->net->tensors + t->net->tensor_count;
             part++) {
            const double error = part->statistic ? 0 : gradient_error(t, part, step);
            if (!(error < 2e-3)) {
                fail_msg("layer %zu, %s: relative error %g", m, part->name, error);
            }
        }
        trial_destroy(t);
    }
}

/* Stands in for OpenBLAS, whose bits depend on the CPU. It knows only the calls of blas.c. */
static void plain_sgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE a_form, CBLAS_TRANSPOSE b_form, int rows,
                        int columns, int depth, float alpha, const float *a, int a_step,
                        const float *b, int b_step, float beta, float *c, int c_step)
{
    assert_true(order == CblasRowMajor && b_form == CblasNoTrans && alpha == 1);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            float sum = beta == 0 ? 0 : c[i * c_step + j];
            for (int k = 0; k < depth; k++) {
                sum +=
                    a[a_form == CblasTrans ? k * a_step + i : i * a_step + k] * b[k * b_step + j];
            }
            c[i * c_step + j] = sum;
        }
    }
}

static void fingerprint_without_openblas(trial *t)
{
    t->net->blas.sgemm = (void (*)(void))plain_sgemm;
    memset(t->gradient, 0, sizeof t->gradient);
    fingerprint("network_kernel", run(t), t->outputs * sizeof(float));
    network_backward(&t->pass, t->net, t->mixture, t->gradient);
    fingerprint("network_kernel", t->gradient, sizeof t->gradient);
}

static void every_instruction_set_gives_the_same_bits(void **state)
{
    (void)state;
    for (size_t m = 0; m < LENGTH(makers); m++) {
        trial *widest = trial_create(makers[m]);
        for (cpu_isa isa = ISA_BASELINE; isa < widest->net->isa; isa++) {
            setenv("BIOOPT_ISA", cpu_isa_name(isa), 1);
            trial *t = trial_create(makers[m]);
            assert_memory_equal(run(t), run(widest), t->outputs * sizeof(float));
            assert_memory_equal(t->gradient, widest->gradient, sizeof t->gradient);
            trial_destroy(t);
        }
        unsetenv("BIOOPT_ISA");
        fingerprint_without_openblas(widest);
        trial_destroy(widest);
    }
}

static void a_board_does_not_depend_on_its_batch(void **state)
{
    (void)state;
    static float together[MOST_VALUES];
    for (size_t m = 0; m < LENGTH(makers); m++) {
        trial *t = trial_create(makers[m]);
        assert_ok(network_pass_fit(&t->pass, t->net, shape, false));
        memcpy(together, run(t), t->outputs * sizeof(float));
        const size_t last = shape.batch - 1;
        const size_t count = t->outputs / shape.batch;
        assert_ok(network_pass_fit(&t->pass, t->net, (network_shape){1, shape.columns, shape.rows},
                                   false));
        const float *alone = network_forward(
            &t->pass, t->net, t->input + last * shape.columns * shape.rows * 2, NULL);
        for (size_t i = 0; i < count; i++) {
            assert_near(alone[i], together[last * count + i], 1e-4);
        }
        trial_destroy(t);
    }
}

static void dropout_drops_its_share_and_keeps_the_mean(void **state)
{
    (void)state;
    static float ones[MOST_VALUES];
    for (size_t i = 0; i < MOST_VALUES; i++) {
        ones[i] = 1;
    }
    network *net = NULL;
    network_pass pass = {0};
    assert_ok(network_create(MOST_VALUES, &net));
    dropout(net, NETWORK_INPUT);
    assert_ok(network_finish(net, 1));
    assert_ok(network_pass_fit(&pass, net, (network_shape){1, 1, 1}, true));
    const float *output = network_forward(&pass, net, ones, &(rng){3});
    double sum = 0;
    double dropped_pairs = 0;
    for (size_t i = 1; i < MOST_VALUES; i++) {
        sum += output[i];
        dropped_pairs += output[i] == 0 && output[i - 1] == 0;
    }
    assert_near(sum / MOST_VALUES, 1, 0.015);
    assert_near(dropped_pairs / MOST_VALUES, 0.09, 0.008);
    assert_ok(network_pass_fit(&pass, net, (network_shape){1, 1, 1}, false));
    assert_memory_equal(network_forward(&pass, net, ones, NULL), ones, sizeof ones);
    network_pass_clear(&pass);
    network_destroy(net);
}

static void unsuitable_layers_and_boards_are_refused(void **state)
{
    (void)state;
    network *net = NULL;
    assert_ok(network_create(8, &net));
    network_relu(net, row_attention(net, NETWORK_INPUT));
    assert_fails(network_finish(net, 1), BIOOPT_ERROR_OPTION, "heads that divides");
    network_destroy(net);

    assert_ok(network_create(1 << 20, &net));
    network_dense(net, "huge", NETWORK_INPUT, SIZE_MAX / 4);
    assert_fails(network_finish(net, 1), BIOOPT_ERROR_LIMIT, "at most");
    network_destroy(net);

    trial *t = trial_create(unpadded_convolution);
    assert_fails(network_pass_fit(&t->pass, t->net, (network_shape){1, 4, 2}, false),
                 BIOOPT_ERROR_INPUT, "too small");
    trial_destroy(t);
    t = trial_create(positions);
    assert_fails(network_pass_fit(&t->pass, t->net, (network_shape){1, 6, 2}, false),
                 BIOOPT_ERROR_LIMIT, "knows 5 positions");
    trial_destroy(t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_board_does_not_depend_on_its_batch),
        cmocka_unit_test(dropout_drops_its_share_and_keeps_the_mean),
        cmocka_unit_test(unsuitable_layers_and_boards_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
