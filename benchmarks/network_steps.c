/* Runs and trains the network that networks.py describes, and prints the CPU seconds of a step.
 *
 * Usage: network_steps FOLDER BATCH COLUMNS ROWS CHANNELS SHARDS STEPS LAYER...
 * A layer is "KIND NAME FROM NUMBER...". Without any, the network is a clone. FOLDER has
 * theirs.safetensors, input.f32 and gradient.f32, which is that of the loss by the outputs. It
 * gains ours.safetensors, which has the weights after STEPS steps, and output.f32, which they give.
 */
#include "must.h"

#include "core/memory.h"
#include "io/output.h"
#include "ml/network/safetensors.h"
#include "ml/network/training.h"
#include "msa/players/clone.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_LAYER = 8, MOST_NUMBERS = 5 };

static size_t count_of(const char *text)
{
    return strtoul(text, NULL, 10);
}

static void add_layer(network *net, char *description)
{
    const char *kind = strsep(&description, " ");
    const char *name = strsep(&description, " ");
    const network_node from = count_of(strsep(&description, " "));
    size_t n[MOST_NUMBERS] = {0};
    for (size_t i = 0; i < MOST_NUMBERS && description; i++) {
        n[i] = count_of(strsep(&description, " "));
    }
    const network_window window = {n[1], n[2], n[3], n[4]};
    const network_axis axis = (network_axis)n[0];
    if (strcmp(kind, "dense") == 0) {
        network_dense(net, name, from, n[0]);
    } else if (strcmp(kind, "convolution") == 0) {
        network_convolution(net, name, from, n[0], window);
    } else if (strcmp(kind, "transposed") == 0) {
        network_transposed_convolution(net, name, from, n[0], window);
    } else if (strcmp(kind, "positions") == 0) {
        network_positions(net, name, from, axis, n[1]);
    } else if (strcmp(kind, "batch_norm") == 0) {
        network_batch_norm(net, name, from);
    } else if (strcmp(kind, "layer_norm") == 0) {
        network_layer_norm(net, name, from);
    } else if (strcmp(kind, "relu") == 0) {
        network_relu(net, from);
    } else if (strcmp(kind, "dropout") == 0) {
        network_dropout(net, from, (double)n[0] / 100);
    } else if (strcmp(kind, "add") == 0) {
        network_add(net, from, n[0]);
    } else {
        network_attention(net, name, from,
                          (attention_settings){axis, n[1], (double)n[2] / 100, n[3]});
    }
}

static const char their_weights[] = "theirs.safetensors";

static network *read_network(size_t channels, char **layers)
{
    network *net = NULL;
    must(network_create(channels, &net));
    for (; *layers; layers++) {
        add_layer(net, *layers);
    }
    must(network_finish(net, 1));
    safetensors file;
    must(safetensors_open(&file, source_file(their_weights)));
    must(safetensors_load(&file, net));
    safetensors_close(&file);
    return net;
}

static network *read_clone(void)
{
    bioopt_clone *clone = NULL;
    network *net = NULL;
    must(bioopt_clone_read(their_weights, &clone));
    must(network_copy(clone->net, &net));
    bioopt_clone_destroy(clone);
    return net;
}

typedef struct {
    network *net;
    network_pass pass;
    network_shape shape;
    bioopt_buffer input, gradient;
} workload;

static const float *shard_of(const bioopt_buffer *values, size_t shard, size_t shards)
{
    return (const float *)(const void *)(values->bytes + values->size / shards * shard);
}

static void train(workload *work, size_t shards, size_t steps)
{
    adam optimiser;
    rng random = {1};
    network_shape shape = work->shape;
    shape.batch /= shards;
    must(adam_init(&optimiser, work->net,
                   (adam_settings){.rate = 1e-3, .weight_decay = 0.1, .gradient_norm = 1}));
    must(network_pass_fit(&work->pass, work->net, shape, true));
    const clock_t start = clock();
    for (size_t step = 0; step < steps; step++) {
        for (size_t shard = 0; shard < shards; shard++) {
            network_forward(&work->pass, work->net, shard_of(&work->input, shard, shards), &random);
            network_backward(&work->pass, work->net, shard_of(&work->gradient, shard, shards),
                             optimiser.gradient);
        }
        must(adam_step(&optimiser, work->net) ? BIOOPT_OK : FAIL(BIOOPT_ERROR_INPUT, "diverged"));
    }
    printf("%g\n", (double)(clock() - start) / CLOCKS_PER_SEC / (double)MAX(steps, 1));
    adam_clear(&optimiser);
}

static void save_results(workload *work)
{
    must(network_pass_fit(&work->pass, work->net, work->shape, false));
    const float *output =
        network_forward(&work->pass, work->net, shard_of(&work->input, 0, 1), NULL);
    must(output_save("output.f32", output, work->gradient.size));
    bioopt_buffer bytes = {0};
    must(safetensors_write(work->net, NULL, 0, &bytes));
    must(output_save("ours.safetensors", bytes.bytes, bytes.size));
    buffer_clear(&bytes);
}

int main(int argc, char **argv)
{
    if (argc < FIRST_LAYER || chdir(argv[1]) != 0) {
        fputs("networks.py runs this program\n", stderr);
        return EXIT_FAILURE;
    }
    workload work = {.shape = {count_of(argv[2]), count_of(argv[3]), count_of(argv[4])}};
    work.net =
        argv[FIRST_LAYER] ? read_network(count_of(argv[5]), argv + FIRST_LAYER) : read_clone();
    must(source_read_all(source_file("input.f32"), &work.input));
    must(source_read_all(source_file("gradient.f32"), &work.gradient));
    train(&work, count_of(argv[6]), count_of(argv[7]));
    save_results(&work);
    buffer_clear(&work.input);
    buffer_clear(&work.gradient);
    network_pass_clear(&work.pass);
    network_destroy(work.net);
    return EXIT_SUCCESS;
}
