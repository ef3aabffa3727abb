/* Safetensors files: ours, other programs', and damaged ones. */
#include "support/support.h"

#include "core/memory.h"
#include "ml/network/safetensors.h"

#include <math.h>
#include <string.h>

static network *make(const char *name, size_t outputs, uint64_t seed)
{
    network *net = NULL;
    assert_ok(network_create(2, &net));
    network_dense(net, name, NETWORK_INPUT, outputs);
    assert_ok(network_finish(net, seed));
    return net;
}

static bioopt_status load(const bioopt_buffer *bytes, size_t size, network *net)
{
    safetensors file;
    bioopt_status status = safetensors_open(&file, source_memory("model", bytes->bytes, size));
    status = status == BIOOPT_OK ? safetensors_load(&file, net) : status;
    safetensors_close(&file);
    return status;
}

static bioopt_buffer saved(const network *net)
{
    bioopt_buffer bytes = {0};
    assert_ok(safetensors_write(net, &(metadata_entry){"kind", "a \"test\""}, 1, &bytes));
    return bytes;
}

static bool same_weights(const network *a, const network *b)
{
    return memcmp(network_tensor(a, 0, NULL), network_tensor(b, 0, NULL),
                  network_size(a) * sizeof(float)) == 0;
}

static void weights_and_metadata_come_back(void **state)
{
    (void)state;
    network *net = make("out", 3, 1);
    network *other = make("out", 3, 2);
    bioopt_buffer bytes = saved(net);
    safetensors file;
    assert_ok(safetensors_open(&file, source_file(scratch_write("net", bytes.bytes, bytes.size))));
    assert_string_equal(safetensors_metadata(&file, "kind"), "a \"test\"");
    assert_null(safetensors_metadata(&file, "absent"));
    assert_false(same_weights(net, other));
    assert_ok(safetensors_load(&file, other));
    assert_true(same_weights(net, other));
    safetensors_close(&file);
    buffer_clear(&bytes);
    network_destroy(net);
    network_destroy(other);
}

/* A change that is not refused must be harmless, as in the name of the checksum itself. */
static void no_damage_changes_the_weights_unnoticed(void **state)
{
    (void)state;
    network *net = make("out", 3, 1);
    network *other = make("out", 3, 2);
    bioopt_buffer bytes = saved(net);
    for (size_t at = 0; at < bytes.size; at++) {
        assert_fails(load(&bytes, at, other), BIOOPT_ERROR_INPUT,
                     at <= 8 ? "not a safetensors file" : "cut short");
        for (int bit = 1; bit < 256; bit *= 2) {
            bytes.bytes[at] = (char)(bytes.bytes[at] ^ bit);
            const bioopt_status status = load(&bytes, bytes.size, other);
            assert_true(status == BIOOPT_ERROR_INPUT ||
                        (status == BIOOPT_OK && same_weights(net, other)));
            bytes.bytes[at] = (char)(bytes.bytes[at] ^ bit);
        }
    }
    assert_fails(load(&bytes, bytes.size + 1, other), BIOOPT_ERROR_INPUT, "do not fill it");
    strstr(bytes.bytes + 8, "test")[0] = 'b';
    assert_fails(load(&bytes, bytes.size, other), BIOOPT_ERROR_INPUT,
                 "model is damaged: its checksum");
    buffer_clear(&bytes);
    network_destroy(net);
    network_destroy(other);
}

/* As PyTorch saves one: the bias first, then the weights [output][input], then 8 bytes more. */
static bioopt_status load_foreign(network *net, const char *type, const char *extra, float bias)
{
    const float values[] = {bias, 20, 1, 2, 3, 4, 0, 0};
    bioopt_buffer header = {0};
    buffer_printf(&header,
                  "{\"out.bias\":{\"dtype\":\"%s\",\"shape\":[2],\"data_offsets\":[0,8]},"
                  "\"out.weight\":{\"dtype\":\"F32\",\"shape\":[2,2],\"data_offsets\":[8,24]},"
                  "\"%s\":{\"dtype\":\"I64\",\"shape\":[],\"data_offsets\":[24,32]}}",
                  type, extra);
    bioopt_buffer bytes = {0};
    buffer_append(&bytes, &(uint64_t){header.size}, sizeof(uint64_t));
    buffer_puts(&bytes, header.bytes);
    buffer_append(&bytes, values, sizeof values);
    const bioopt_status status = load(&bytes, bytes.size, net);
    buffer_clear(&header);
    buffer_clear(&bytes);
    return status;
}

static const char batch_count[] = "norm.num_batches_tracked";

static void a_file_from_pytorch_is_read(void **state)
{
    (void)state;
    network *net = make("out", 2, 1);
    network_pass pass = {0};
    assert_ok(load_foreign(net, "F32", batch_count, 10));
    assert_ok(network_pass_fit(&pass, net, (network_shape){1, 1, 1}, false));
    const float expected[] = {10 + 1 + 200, 20 + 3 + 400};
    assert_memory_equal(network_forward(&pass, net, (float[]){1, 100}, NULL), expected,
                        sizeof expected);
    network_pass_clear(&pass);
    network_destroy(net);
}

static void a_mismatched_file_is_refused(void **state)
{
    (void)state;
    network *nets[] = {make("out", 2, 1), make("out", 3, 1), make("head", 2, 1)};
    const bioopt_status refused = BIOOPT_ERROR_INPUT;
    assert_fails(load_foreign(nets[0], "F16", batch_count, 0), refused,
                 "'out.bias' must be 32-bit");
    assert_fails(load_foreign(nets[0], "F32", "more", 0), refused, "which has no tensor 'more'");
    assert_fails(load_foreign(nets[0], "F32", batch_count, NAN), refused, "not finite");
    assert_fails(load_foreign(nets[1], "F32", batch_count, 0), refused, "the shape [3, 2]");
    assert_fails(load_foreign(nets[2], "F32", batch_count, 0), refused, "no tensor 'head.weight'");
    for (size_t i = 0; i < LENGTH(nets); i++) {
        network_destroy(nets[i]);
    }
}

static bioopt_status save_and_load(void *net)
{
    bioopt_buffer bytes = {0};
    bioopt_status status = safetensors_write(net, NULL, 0, &bytes);
    status = status == BIOOPT_OK ? load(&bytes, bytes.size, net) : status;
    buffer_clear(&bytes);
    return status;
}

static void running_out_of_memory_is_clean(void **state)
{
    (void)state;
    network *net = make("out", 3, 1);
    fail_each_allocation(save_and_load, net);
    network_destroy(net);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_and_metadata_come_back),
        cmocka_unit_test(no_damage_changes_the_weights_unnoticed),
        cmocka_unit_test(a_file_from_pytorch_is_read),
        cmocka_unit_test(a_mismatched_file_is_refused),
        cmocka_unit_test(running_out_of_memory_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
