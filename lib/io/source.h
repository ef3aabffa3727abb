/* Where input comes from: a local file, standard input or memory, gzipped or not. */
#pragma once

#include "core/buffer.h"

typedef struct {
    const char *name;  /* the path, "-" for standard input, or what messages call the bytes */
    const void *bytes; /* NULL for a file */
    size_t size;
    size_t most_mb; /* as for stream_limit(), or 0 */
} source;

static inline source source_file(const char *path)
{
    return (source){.name = path};
}

static inline source source_memory(const char *name, const void *bytes, size_t size)
{
    return (source){.name = name, .bytes = bytes ? bytes : "", .size = size};
}

static inline source source_within(source from, size_t most_mb)
{
    from.most_mb = most_mb;
    return from;
}

/* Appends the whole content, decompressed, to `content`. */
CHECKED bioopt_status source_read_all(source from, bioopt_buffer *content);

/* The same, but appends nothing unless `recognise` accepts the start: the wrong file may be huge.
 */
typedef bool (*format_test)(const char *start, size_t size);
CHECKED bioopt_status source_read_if(source from, format_test recognise, bioopt_buffer *content);

/* A source that is open for one pass, which gives its content decompressed. Truncated or damaged
 * gzip data is an error, never an early end. */
typedef struct stream stream;

CHECKED bioopt_status stream_open(source from, stream **input);
void stream_close(stream *input);

/* Makes reading fail once the content, decompressed, passes this size. */
void stream_limit(stream *input, size_t most_mb);

/* What messages call the source. */
const char *stream_name(const stream *input);

/* Fills `bytes`. `got` is below `size` only at the end. */
CHECKED bioopt_status stream_read(stream *input, void *bytes, size_t size, size_t *got);

/* Appends the next `size` bytes to `content`, or fewer if the stream has then `ended`. White space
 * that goes on for many megabytes is an error, as no other limit would stop it. */
CHECKED bioopt_status stream_append(stream *input, size_t size, bioopt_buffer *content,
                                    bool *ended);

/* Shows up to the first 4,096 bytes without using them up, so that a format can be recognised even
 * in a pipe. Call it before any read. */
const char *stream_peek(const stream *input, size_t *size);

/* How many of the source's own bytes, compressed if it is, have been used so far. */
uint64_t stream_position(const stream *input);

/* The size of a regular file that is not compressed, and can be opened again by its name; else 0.
 */
uint64_t stream_plain_size(const stream *input);

/* Once all is read: whether the source is gzip whose last member has content. A whole BAM file ends
 * with an empty one. */
bool stream_lacks_end_marker(const stream *input);

/* Continues a CRC-32, which starts at 0. */
uint32_t checksum_update(uint32_t checksum, const void *bytes, size_t size);
