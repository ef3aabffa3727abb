#include "io/fixtures.h"

#include <string.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

source text_source(const char *text)
{
    return source_memory("in", text, strlen(text));
}

void gzip_member(bioopt_buffer *packed, const void *bytes, size_t size)
{
    z_stream deflater = {.next_in = bytes, .avail_in = (uInt)size};
    assert_int_equal(deflateInit2(&deflater, 1, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    deflater.avail_out = (uInt)deflateBound(&deflater, size) + 64;
    deflater.next_out = (Bytef *)buffer_reserve(packed, deflater.avail_out);
    assert_int_equal(deflate(&deflater, Z_FINISH), Z_STREAM_END);
    buffer_commit(packed, deflater.total_out);
    deflateEnd(&deflater);
}

static bioopt_status list_batches(read_file *file, read_batch *batch, bioopt_buffer *list)
{
    do {
        TRY(reads_next(file, 10, batch));
        for (size_t i = 0; i < batch->count; i++) {
            const read_span read = batch->reads[i];
            assert_int_equal(batch->bases.bytes[read.start + read.length], '\n');
            buffer_append(list, batch->bases.bytes + read.start, read.length);
            buffer_puts(list, read.second_mate ? "/2 " : " ");
        }
    } while (batch->count > 0);
    buffer_puts(list, "");
    return buffer_status(list);
}

bioopt_status list_reads(source from, const char *reference, bioopt_buffer *list)
{
    stream *input = NULL;
    read_file *file = NULL;
    TRY(stream_open(from, &input));
    TRY(reads_open(input, (read_settings){.reference = reference}, &file));
    read_batch batch = {0};
    const bioopt_status status = list_batches(file, &batch, list);
    read_batch_clear(&batch);
    reads_close(file);
    return status;
}

void assert_reads(source from, const char *reference, const char *expected)
{
    bioopt_buffer list = {0};
    assert_ok(list_reads(from, reference, &list));
    assert_string_equal(list.bytes, expected);
    buffer_clear(&list);
}

bioopt_status skim_reads(source from, const char *reference)
{
    bioopt_buffer list = {0};
    const bioopt_status status = list_reads(from, reference, &list);
    buffer_clear(&list);
    return status;
}

void list_samples(const bioopt_sheet *sheet, bioopt_buffer *list)
{
    size_t count = 0;
    assert_ok(bioopt_sheet_count(sheet, &count));
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        const char *class_name = NULL;
        assert_ok(bioopt_sheet_sample(sheet, i, &name, &class_name));
        buffer_printf(list, "%s%s%s;", name, class_name ? "=" : "", class_name ? class_name : "");
    }
}

void feed_standard_input(const void *bytes, size_t size)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
}
