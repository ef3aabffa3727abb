/* Matrix products, the losses, Adam, and the watch for divergence. */
#include "support/support.h"

#include "core/memory.h"
#include "ml/network/layer.h"
#include "ml/network/training.h"

#include <math.h>
#include <string.h>

static float entry(factor matrix, size_t rows, size_t columns, size_t i, size_t j)
{
    return matrix.values[matrix.transposed ? j * rows + i : i * columns + j];
}

/* Small whole numbers make every sum exact. The sides leave ragged tiles. */
static void products_match_their_definition(void **state)
{
    (void)state;
    enum { ROWS = 150, INNER = 71, COLUMNS = 67 };
    static float values[ROWS * INNER + 1];
    static float out[ROWS * COLUMNS];
    rng random = {1};
    for (size_t i = 0; i < LENGTH(values); i++) {
        values[i] = (float)rng_below(&random, 9) - 4;
    }
    blas library;
    assert_ok(blas_open(&library));
    for (size_t form = 0; form < 4; form++) {
        const factor a = {values, form % 2};
        const factor b = {values + 1, form / 2};
        blas_multiply(&library, ROWS, INNER, COLUMNS, a, b, PRODUCT_SET, out);
        blas_multiply(&library, ROWS, INNER, COLUMNS, a, b, PRODUCT_ADD, out);
        for (size_t at = 0; at < LENGTH(out); at++) {
            float sum = 0;
            for (size_t k = 0; k < INNER; k++) {
                sum += entry(a, ROWS, INNER, at / COLUMNS, k) *
                       entry(b, INNER, COLUMNS, k, at % COLUMNS);
            }
            assert_near(out[at], 2 * sum, 0);
        }
    }
}

static void cross_entropy_has_its_value_and_gradient(void **state)
{
    (void)state;
    float logits[] = {100, 100 + logf(3), 900, 100 + logf(4)};
    const float targets[] = {1.5f, 0, 0, 0.5f};
    const uint8_t allowed[] = {1, 1, 0, 1};
    float gradient[4];
    assert_near(loss_cross_entropy(logits, targets, allowed, 4, gradient),
                1.5 * log(8) + 0.5 * log(2), 1e-4);
    const float step = 0x1p-6f;
    for (size_t i = 0; i < 4; i++) {
        logits[i] += step;
        const double above = loss_cross_entropy(logits, targets, allowed, 4, NULL);
        logits[i] -= 2 * step;
        const double below = loss_cross_entropy(logits, targets, allowed, 4, NULL);
        logits[i] += step;
        assert_near(gradient[i], (above - below) / (2 * step), 1e-4);
    }
    assert_near(loss_cross_entropy(logits, targets, NULL, 4, NULL), 1600 - 0.5 * log(4), 1e-3);
    assert_near(loss_cross_entropy(logits, targets, (uint8_t[4]){0}, 4, gradient), 0, 0);
    assert_near(gradient[0], 0, 0);
}

static void huber_is_square_then_linear(void **state)
{
    (void)state;
    const float cases[][3] = {{0.5f, 0.125f, 0.5f}, {3, 2.5f, 1}, {-2, 1.5f, -1}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        float slope = 0;
        assert_near(loss_huber(cases[i][0], &slope), cases[i][1], 0);
        assert_near(slope, cases[i][2], 0);
    }
}

/* Learns exclusive or, through one of every kind of layer that has weights or needs memory. */
typedef struct {
    network *net;
    network_pass pass;
    adam optimiser;
    divergence_guard guard;
    rng random;
} trainer;

enum { CASES = 4 };
static const float inputs[CASES][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};

static bioopt_status trainer_init(trainer *t, adam_settings settings)
{
    *t = (trainer){0};
    TRY(network_create(2, &t->net));
    network *net = t->net;
    network_node x =
        network_convolution(net, "wide", NETWORK_INPUT, 16, (network_window){3, 3, 1, 1});
    x = network_positions(net, "place", x, ALONG_ROWS, 1);
    x = network_relu(net, network_batch_norm(net, "batch", x));
    const attention_settings attention = {ALONG_ROWS, 2, 0.05, 1};
    x = network_add(
        net, x, network_attention(net, "attend", network_layer_norm(net, "norm", x), attention));
    network_dense(net, "out", network_dropout(net, x, 0.05), 1);
    TRY(network_finish(net, 1));
    TRY(network_pass_fit(&t->pass, net, (network_shape){CASES, 1, 1}, true));
    TRY(adam_init(&t->optimiser, net, settings));
    return guard_init(&t->guard, net);
}

static void trainer_clear(trainer *t)
{
    guard_clear(&t->guard);
    adam_clear(&t->optimiser);
    network_pass_clear(&t->pass);
    network_destroy(t->net);
}

static double loss_of(trainer *t, float *slopes)
{
    const float *output = network_forward(&t->pass, t->net, inputs[0], &t->random);
    double loss = 0;
    for (size_t i = 0; i < CASES; i++) {
        loss += loss_huber(output[i] - (inputs[i][0] != inputs[i][1] ? 1.0f : 0.0f), &slopes[i]);
    }
    return loss / CASES;
}

static bioopt_status train(trainer *t, size_t steps)
{
    for (size_t step = 0; step < steps; step++) {
        float slopes[CASES];
        const double loss = loss_of(t, slopes);
        network_backward(&t->pass, t->net, slopes, t->optimiser.gradient);
        TRY(guarded_step(&t->guard, &t->optimiser, t->net, loss));
    }
    return BIOOPT_OK;
}

static double settled_loss(trainer *t)
{
    assert_ok(network_pass_fit(&t->pass, t->net, t->pass.shape, false));
    const double loss = loss_of(t, (float[CASES]){0});
    assert_ok(network_pass_fit(&t->pass, t->net, t->pass.shape, true));
    return loss;
}

static void training_learns_and_allocates_nothing(void **state)
{
    (void)state;
    trainer t;
    assert_ok(trainer_init(&t, (adam_settings){.rate = 0.003}));
    const long before = allocations_so_far();
    assert_between(settled_loss(&t), 0.1, 10);
    assert_ok(train(&t, 500));
    assert_between(settled_loss(&t), 0, 0.02);
    assert_int_equal(allocations_so_far(), before);
    trainer_clear(&t);
}

/* One weight, beside the algorithm as published. The second gradient is clipped. */
static void adam_follows_its_definition(void **state)
{
    (void)state;
    trainer t;
    assert_ok(
        trainer_init(&t, (adam_settings){.rate = 0.1, .weight_decay = 0.5, .gradient_norm = 2}));
    float *shard = NULL;
    assert_ok(ALLOC(shard, network_size(t.net)));
    const float gradients[] = {0.5f, 7, -1, 0};
    double weight = network_tensor(t.net, 0, NULL)[0];
    double mean = 0;
    double square = 0;
    for (int step = 1; step <= (int)LENGTH(gradients); step++) {
        for (size_t half = 0; half < 2; half++) {
            shard[0] += gradients[step - 1] / 2;
            adam_gather(&t.optimiser, t.net, shard);
        }
        assert_true(adam_step(&t.optimiser, t.net));
        const double clipped = MIN(gradients[step - 1], 2);
        mean = 0.9 * mean + 0.1 * clipped;
        square = 0.999 * square + 0.001 * clipped * clipped;
        weight -= 0.1 * (0.5 * weight + mean / (1 - pow(0.9, step)) /
                                            (sqrt(square / (1 - pow(0.999, step))) + 1e-8));
        assert_near(network_tensor(t.net, 0, NULL)[0], weight, 1e-5);
    }
    memory_free(shard);
    trainer_clear(&t);
}

static void divergence_stops_with_the_last_good_weights(void **state)
{
    (void)state;
    trainer t;
    assert_ok(trainer_init(&t, (adam_settings){.rate = 0.003}));
    assert_ok(train(&t, 500));
    t.optimiser.settings.rate = 1e4;
    assert_fails(train(&t, 100), BIOOPT_ERROR_OPTION, "the loss has exploded");
    assert_between(settled_loss(&t), 0, 0.02);

    network_tensor(t.net, 0, NULL)[0] = NAN;
    assert_fails(train(&t, 1), BIOOPT_ERROR_OPTION, "the loss is not a finite number");
    assert_between(settled_loss(&t), 0, 0.02);

    t.optimiser.gradient[0] = INFINITY;
    assert_fails(train(&t, 1), BIOOPT_ERROR_OPTION, "the gradient is not finite");
    assert_between(settled_loss(&t), 0, 0.02);
    trainer_clear(&t);
}

static bioopt_status build_and_copy(void *context)
{
    (void)context;
    trainer t;
    network *copy = NULL;
    bioopt_status status = trainer_init(&t, (adam_settings){0});
    status = status == BIOOPT_OK ? network_copy(t.net, &copy) : status;
    if (status == BIOOPT_OK) {
        assert_memory_equal(network_tensor(copy, 0, NULL), network_tensor(t.net, 0, NULL),
                            network_size(copy) * sizeof(float));
    }
    network_destroy(copy);
    trainer_clear(&t);
    return status;
}

static void running_out_of_memory_is_clean(void **state)
{
    (void)state;
    fail_each_allocation(build_and_copy, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_their_definition),
        cmocka_unit_test(cross_entropy_has_its_value_and_gradient),
        cmocka_unit_test(huber_is_square_then_linear),
        cmocka_unit_test(training_learns_and_allocates_nothing),
        cmocka_unit_test(adam_follows_its_definition),
        cmocka_unit_test(divergence_stops_with_the_last_good_weights),
        cmocka_unit_test(running_out_of_memory_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
