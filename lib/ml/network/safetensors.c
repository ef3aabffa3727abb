/* A safetensors file is the size of its header in 8 bytes, the header in JSON, and the tensors'
 * bytes. Numbers are little-endian.
 *
 * Our checksum is the sum of a CRC-32 for each metadata entry and for each tensor's name and bytes.
 * So it outlives another program's writing them in another order. A file without one is taken on
 * trust: that is how changed weights come back from PyTorch. */
#include "ml/network/safetensors.h"

#include "core/memory.h"
#include "core/text.h"
#include "ml/network/layer.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are copied as they are");

enum { PREFIX_SIZE = sizeof(uint64_t), CHECKSUM_SIZE = 9, SHAPE_TEXT_SIZE = 128 };
enum { LARGEST_FILE_MB = 1100 }; /* the most weights that a network may have, and a header */

static const char metadata_key[] = "__metadata__";
static const char checksum_key[] = "checksum";

static uint32_t named_checksum(const char *name, const void *bytes, size_t size)
{
    return checksum_update(checksum_update(0, name, strlen(name) + 1), bytes, size);
}

/* The weight that is element `index` of the tensor as PyTorch stores it. */
static float *element(const network *net, const tensor *part, size_t index)
{
    ptrdiff_t at = (ptrdiff_t)(part->start + part->origin);
    for (size_t axis = TENSOR_RANK; axis-- > 0;) {
        if (part->shape[axis] > 0) {
            at += (ptrdiff_t)(index % part->shape[axis]) * part->strides[axis];
            index /= part->shape[axis];
        }
    }
    return net->weights + at;
}

static size_t tensor_rank(const tensor *part)
{
    size_t rank = 0;
    while (rank < TENSOR_RANK && part->shape[rank] > 0) {
        rank++;
    }
    return rank;
}

static void put_counts(json_writer *json, const char *key, const size_t *counts, size_t length)
{
    json_open_array(json, key);
    for (size_t i = 0; i < length; i++) {
        json_put_count(json, NULL, counts[i]);
    }
    json_close(json);
}

/* Gives the tensor's part of the checksum. */
static uint32_t put_tensor(const network *net, const tensor *part, json_writer *json,
                           bioopt_buffer *data)
{
    const size_t start = data->size;
    for (size_t i = 0; i < part->size; i++) {
        buffer_append(data, element(net, part, i), sizeof(float));
    }
    json_open_object(json, part->name);
    json_put_text(json, "dtype", "F32");
    put_counts(json, "shape", part->shape, tensor_rank(part));
    put_counts(json, "data_offsets", (size_t[]){start, data->size}, 2);
    json_close(json);
    return data->failed ? 0 : named_checksum(part->name, data->bytes + start, data->size - start);
}

static void put_metadata(json_writer *json, const metadata_entry *metadata, size_t count,
                         uint32_t checksum)
{
    json_open_object(json, metadata_key);
    for (size_t i = 0; i < count; i++) {
        json_put_text(json, metadata[i].key, metadata[i].text);
        checksum += named_checksum(metadata[i].key, metadata[i].text, strlen(metadata[i].text));
    }
    char text[CHECKSUM_SIZE];
    text_format(text, sizeof text, "%08x", checksum);
    json_put_text(json, checksum_key, text);
    json_close(json);
}

bioopt_status safetensors_write(const network *net, const metadata_entry *metadata, size_t count,
                                bioopt_buffer *bytes)
{
    bioopt_buffer header = {0};
    bioopt_buffer data = {0};
    json_writer json = json_begin_writing();
    uint32_t checksum = 0;
    for (size_t i = 0; i < net->tensor_count; i++) {
        checksum += put_tensor(net, &net->tensors[i], &json, &data);
    }
    put_metadata(&json, metadata, count, checksum);
    json_fail(&json, buffer_status(&data));
    const bioopt_status status = json_end_writing(&json, JSON_EXACT, &header);
    if (status == BIOOPT_OK) {
        /* Spaces align the tensors, for readers that map the file. */
        const uint64_t size = (header.size + PREFIX_SIZE - 1) / PREFIX_SIZE * PREFIX_SIZE;
        buffer_append(bytes, &size, sizeof size);
        buffer_printf(bytes, "%-*s", (int)size, header.bytes);
        buffer_append(bytes, data.bytes, data.size);
    }
    buffer_clear(&header);
    buffer_clear(&data);
    return status == BIOOPT_OK ? buffer_status(bytes) : status;
}

static bioopt_status damaged(const safetensors *file, const char *sign)
{
    return FAIL(BIOOPT_ERROR_INPUT, "%s is damaged: %s", file->header.name, sign);
}

/* Finds the bytes of the tensor that an entry of the header describes. */
static bioopt_status locate(const safetensors *file, const json_node *entry, const char **bytes,
                            size_t *size)
{
    const json_node *offsets = json_member(entry, "data_offsets");
    const double start = json_as_real(json_item(offsets, 0));
    const double end = json_as_real(json_item(offsets, 1));
    if (!(start >= 0 && end >= start)) {
        return damaged(file, "a tensor has no place in it");
    }
    if (end > (double)(file->bytes.size - file->data_start)) {
        return damaged(file, "it is cut short");
    }
    *bytes = file->bytes.bytes + file->data_start + (size_t)start;
    *size = (size_t)end - (size_t)start;
    return BIOOPT_OK;
}

/* PyTorch adds a count of batches to each batch normalisation, for which we have no use. */
static bool names_weights(const char *key)
{
    const char *suffix = strrchr(key, '.');
    return strcmp(key, metadata_key) != 0 &&
           !(suffix && strcmp(suffix, ".num_batches_tracked") == 0);
}

static bioopt_status check_tensors(const safetensors *file, uint32_t *checksum)
{
    const json_node *root = file->header.root;
    size_t end = file->data_start;
    for (const char *key = json_next_key(root, NULL); key; key = json_next_key(root, key)) {
        const char *bytes = NULL;
        size_t size = 0;
        if (strcmp(key, metadata_key) != 0) {
            TRY(locate(file, json_member(root, key), &bytes, &size));
            *checksum += names_weights(key) ? named_checksum(key, bytes, size) : 0;
            end += size;
        }
    }
    return end == file->bytes.size ? BIOOPT_OK : damaged(file, "its tensors do not fill it");
}

static bioopt_status check_metadata(const safetensors *file, uint32_t *checksum)
{
    const json_node *all = json_member(file->header.root, metadata_key);
    for (const char *key = json_next_key(all, NULL); key; key = json_next_key(all, key)) {
        const char *text = safetensors_metadata(file, key);
        if (!text) {
            return damaged(file, "its metadata is not all text");
        }
        *checksum += strcmp(key, checksum_key) != 0 ? named_checksum(key, text, strlen(text)) : 0;
    }
    return BIOOPT_OK;
}

static bioopt_status check_contents(const safetensors *file)
{
    uint32_t checksum = 0;
    TRY(check_tensors(file, &checksum));
    TRY(check_metadata(file, &checksum));
    char text[CHECKSUM_SIZE];
    text_format(text, sizeof text, "%08x", checksum);
    const char *stated = safetensors_metadata(file, checksum_key);
    if (stated && strcmp(stated, text) != 0) {
        return damaged(file, "its checksum is wrong. If you changed it on purpose, save it without "
                             "the metadata's 'checksum'");
    }
    return BIOOPT_OK;
}

/* It opens with the length of a JSON object, which is far below 2^56. */
bool safetensors_recognise(const char *start, size_t size)
{
    return size > PREFIX_SIZE && start[PREFIX_SIZE - 1] == 0 && start[PREFIX_SIZE] == '{';
}

bioopt_status safetensors_open(safetensors *file, source from)
{
    *file = (safetensors){.header.name = from.name};
    TRY(source_read_if(source_within(from, LARGEST_FILE_MB), safetensors_recognise, &file->bytes));
    if (file->bytes.size == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s is not a safetensors file", from.name);
    }
    uint64_t size = 0;
    memcpy(&size, file->bytes.bytes, sizeof size);
    if (size > file->bytes.size - PREFIX_SIZE) {
        return damaged(file, "it is cut short");
    }
    size_t used = 0;
    file->data_start = PREFIX_SIZE + size;
    file->header =
        json_begin_part(source_memory(from.name, file->bytes.bytes + PREFIX_SIZE, size), 1, &used);
    if (file->header.status == BIOOPT_ERROR_INPUT) {
        return damaged(file, "its header is not valid JSON");
    }
    TRY(file->header.status);
    return check_contents(file);
}

void safetensors_close(safetensors *file)
{
    file->header.status = json_end_reading(&file->header);
    buffer_clear(&file->bytes);
}

const char *safetensors_metadata(const safetensors *file, const char *key)
{
    return json_as_text(json_member(json_member(file->header.root, metadata_key), key));
}

bioopt_status safetensors_expect(const safetensors *file, const char *format)
{
    const char *found = safetensors_metadata(file, "format");
    if (!found || strcmp(found, format) != 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the weights' format is \"%.40s\", not \"%s\"",
                    file->header.name, found ? found : "unknown", format);
    }
    return BIOOPT_OK;
}

static bioopt_status check_form(const safetensors *file, const json_node *entry, const tensor *part)
{
    const char *name = file->header.name;
    if (!entry) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s does not match the network: it has no tensor '%s'",
                    name, part->name);
    }
    const char *type = json_as_text(json_member(entry, "dtype"));
    if (!type || strcmp(type, "F32") != 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: tensor '%s' must be 32-bit floats (F32)", name,
                    part->name);
    }
    const json_node *shape = json_member(entry, "shape");
    bool same = json_length(shape) == tensor_rank(part);
    char wanted[SHAPE_TEXT_SIZE] = "";
    for (size_t axis = 0, used = 0; axis < tensor_rank(part); axis++) {
        same &= json_as_real(json_item(shape, axis)) == (double)part->shape[axis];
        used += text_format(wanted + used, sizeof wanted - used, "%s%zu", axis ? ", " : "",
                            part->shape[axis]);
    }
    return same ? BIOOPT_OK
                : FAIL(BIOOPT_ERROR_INPUT,
                       "%s does not match the network: tensor '%s' must have the shape [%s]", name,
                       part->name, wanted);
}

static bioopt_status load_tensor(const safetensors *file, network *net, const tensor *part)
{
    const json_node *entry = json_member(file->header.root, part->name);
    const char *bytes = NULL;
    size_t size = 0;
    TRY(check_form(file, entry, part));
    TRY(locate(file, entry, &bytes, &size));
    if (size != part->size * sizeof(float)) {
        return damaged(file, "a tensor's size is not that of its shape");
    }
    for (size_t i = 0; i < part->size; i++) {
        float *weight = element(net, part, i);
        memcpy(weight, bytes + i * sizeof *weight, sizeof *weight);
        if (!isfinite(*weight)) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: tensor '%s' has a value that is not finite",
                        file->header.name, part->name);
        }
    }
    return BIOOPT_OK;
}

static bool has_tensor(const network *net, const char *name)
{
    for (size_t i = 0; i < net->tensor_count; i++) {
        if (strcmp(net->tensors[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

bioopt_status safetensors_load(const safetensors *file, network *net)
{
    for (size_t i = 0; i < net->tensor_count; i++) {
        TRY(load_tensor(file, net, &net->tensors[i]));
    }
    const json_node *root = file->header.root;
    for (const char *key = json_next_key(root, NULL); key; key = json_next_key(root, key)) {
        if (names_weights(key) && !has_tensor(net, key)) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s does not match the network, which has no tensor '%s'",
                        file->header.name, key);
        }
    }
    return BIOOPT_OK;
}
