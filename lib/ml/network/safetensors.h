/* A network's weights as a safetensors file, with PyTorch's names, shapes and layouts. */
#pragma once

#include "core/buffer.h"
#include "io/json.h"
#include "ml/network/network.h"

typedef struct {
    const char *key;
    const char *text;
} metadata_entry;

/* Appends the file to `bytes`. The metadata gains a "checksum" of itself and the weights. */
CHECKED bioopt_status safetensors_write(const network *net, const metadata_entry *metadata,
                                        size_t count, bioopt_buffer *bytes);

/* A file that is being read: open it, build the network that its metadata describes, and load the
 * weights. It must be closed even if opening failed. */
typedef struct {
    bioopt_buffer bytes;
    json_reader header;
    size_t data_start;
} safetensors;

bool safetensors_recognise(const char *start, size_t size);

/* Refuses a file that is damaged. The source's name must last until closing. */
CHECKED bioopt_status safetensors_open(safetensors *file, source from);
void safetensors_close(safetensors *file);

/* NULL if there is no such entry. */
const char *safetensors_metadata(const safetensors *file, const char *key);

/* Refuses a file whose entry "format" is any other, such as that of a later version. */
CHECKED bioopt_status safetensors_expect(const safetensors *file, const char *format);

/* Refuses a file whose tensors are not exactly the network's, or are not finite. */
CHECKED bioopt_status safetensors_load(const safetensors *file, network *net);
