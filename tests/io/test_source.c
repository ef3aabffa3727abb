#include "core/memory.h"
#include "core/random.h"
#include "io/fixtures.h"
#include "io/lines.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static bioopt_status skim(void *from)
{
    bioopt_buffer content = {0};
    const bioopt_status status = source_read_all(*(source *)from, &content);
    buffer_clear(&content);
    return status;
}

static bioopt_status skim_bytes(const void *bytes, size_t size)
{
    source from = source_memory("in", bytes, size);
    return skim(&from);
}

static void assert_content(source from, const void *bytes, size_t size)
{
    bioopt_buffer content = {0};
    assert_ok(source_read_all(from, &content));
    assert_int_equal(content.size, size);
    assert_memory_equal(content.bytes, bytes, size);
    buffer_clear(&content);
}

static void gives_the_same_content_from_every_kind_of_source(void **state)
{
    (void)state;
    bioopt_buffer plain = {0};
    for (uint64_t i = 0; i < 40000; i++) {
        buffer_printf(&plain, "%jx\n", (uintmax_t)mix_bits(i));
    }
    bioopt_buffer packed = {0};
    gzip_member(&packed, plain.bytes, 3);
    gzip_member(&packed, "", 0);
    gzip_member(&packed, plain.bytes + 3, plain.size - 3);
    const source sources[] = {
        source_memory("in", plain.bytes, plain.size),
        source_memory("in", packed.bytes, packed.size),
        source_file(scratch_write("plain.gz", plain.bytes, plain.size)),
        source_file(scratch_write("packed.txt", packed.bytes, packed.size)),
    };
    for (size_t i = 0; i < LENGTH(sources); i++) {
        assert_content(sources[i], plain.bytes, plain.size);
        fail_each_allocation(skim, (void *)&sources[i]);
    }
    buffer_clear(&plain);
    buffer_clear(&packed);
}

static void peeking_at_a_pipe_uses_nothing_up(void **state)
{
    (void)state;
    feed_standard_input("hello", 5);
    stream *input = NULL;
    assert_ok(stream_open(source_file("-"), &input));
    assert_string_equal(stream_name(input), "standard input");
    size_t got = 0;
    const char *head = stream_peek(input, &got);
    assert_int_equal(got, 5);
    assert_memory_equal(head, "hello", 5);
    char bytes[8];
    assert_ok(stream_read(input, bytes, sizeof bytes, &got));
    assert_int_equal(got, 5);
    assert_memory_equal(bytes, "hello", 5);
    assert_int_equal(stream_position(input), 5);
    stream_close(input);
    assert_int_not_equal(fcntl(STDIN_FILENO, F_GETFD), -1);
}

static void *trickle_gzip(void *path)
{
    bioopt_buffer packed = {0};
    gzip_member(&packed, "slowly", 6);
    const int fifo = open(path, O_WRONLY);
    for (size_t i = 0; i < packed.size && write(fifo, packed.bytes + i, 1) == 1; i++) {
        usleep(100);
    }
    close(fifo);
    buffer_clear(&packed);
    return NULL;
}

static void reads_gzip_that_trickles_through_a_fifo(void **state)
{
    (void)state;
    const char *path = scratch_path("fifo");
    assert_int_equal(mkfifo(path, 0600), 0);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, trickle_gzip, (void *)path), 0);
    assert_content(source_file(path), "slowly", 6);
    pthread_join(writer, NULL);
}

static void refuses_gzip_that_is_cut_anywhere_or_damaged(void **state)
{
    (void)state;
    bioopt_buffer packed = {0};
    gzip_member(&packed, "first", 5);
    const size_t boundary = packed.size;
    gzip_member(&packed, "second", 6);
    for (size_t size = 2; size < packed.size; size++) {
        if (size != boundary) {
            assert_fails(skim_bytes(packed.bytes, size), BIOOPT_ERROR_INPUT, "truncated");
        }
    }
    buffer_puts(&packed, "plain text after it");
    assert_fails(skim_bytes(packed.bytes, packed.size), BIOOPT_ERROR_INPUT, "damaged");
    packed.bytes[boundary - 8] ^= 1;
    assert_fails(skim_bytes(packed.bytes, boundary), BIOOPT_ERROR_INPUT, "a checksum is wrong");
    buffer_clear(&packed);
}

static void names_what_it_cannot_read(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"BZh91AY&SY", "bzip2"}, {"\3757zXZ", "xz"},      {"\x28\xb5\x2f\xfd", "zstd"},
        {"PK\3\4", "xlsx"},      {"\xff\xfes", "UTF-16"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(skim_bytes(cases[i].text, strlen(cases[i].text)), BIOOPT_ERROR_INPUT,
                     cases[i].words);
    }
    source folder = source_file(scratch_path(""));
    assert_fails(skim(&folder), BIOOPT_ERROR_FILE, "Is a directory");
    source absent = source_file(scratch_path("absent"));
    assert_fails(skim(&absent), BIOOPT_ERROR_FILE, "absent: cannot open");
}

static void refuses_a_line_without_end(void **state)
{
    (void)state;
    stream *input = NULL;
    line_reader lines;
    text_line line;
    assert_ok(stream_open(source_file("/dev/zero"), &input));
    assert_ok(lines_open(&lines, input, 1));
    assert_fails(lines_next(&lines, &line), BIOOPT_ERROR_LIMIT, ":1: the line is longer");
    lines_clear(&lines);
    stream_close(input);
}

static void checksum_gives_the_standard_check_value(void **state)
{
    (void)state;
    const uint32_t start = checksum_update(checksum_update(0, "1234", 4), NULL, 0);
    assert_int_equal(checksum_update(start, "56789", 5), 0xcbf43926);
}

/* A file is read 128 KB at a time. A member's end and the next one's header, with all its optional
 * fields, are moved across that boundary by a comment of each length. */
static void gzip_members_may_be_divided_anywhere(void **state)
{
    (void)state;
    enum { BOUNDARY = 1 << 17, PLAIN_HEADER = 10 };
    static const char header[] = "\x1f\x8b\x08\x1c\0\0\0\0\0\3\6\0BC\2\0xxname";
    bioopt_buffer member = {0};
    gzip_member(&member, "ACGT", 4);
    for (size_t comment = BOUNDARY - 100; comment < BOUNDARY; comment++) {
        bioopt_buffer packed = {0};
        for (size_t i = 0; i < 2; i++) {
            buffer_append(&packed, header, sizeof header);
            buffer_printf(&packed, "%*s%c", i == 0 ? (int)comment : 3, "", 0);
            buffer_append(&packed, member.bytes + PLAIN_HEADER, member.size - PLAIN_HEADER);
        }
        bioopt_buffer content = {0};
        assert_ok(source_read_all(
            source_file(scratch_write("divided.gz", packed.bytes, packed.size)), &content));
        assert_string_equal(content.bytes, "ACGTACGT");
        buffer_clear(&content);
        buffer_clear(&packed);
    }
    buffer_clear(&member);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_same_content_from_every_kind_of_source),
        cmocka_unit_test(peeking_at_a_pipe_uses_nothing_up),
        cmocka_unit_test(reads_gzip_that_trickles_through_a_fifo),
        cmocka_unit_test(gzip_members_may_be_divided_anywhere),
        cmocka_unit_test(refuses_gzip_that_is_cut_anywhere_or_damaged),
        cmocka_unit_test(names_what_it_cannot_read),
        cmocka_unit_test(refuses_a_line_without_end),
        cmocka_unit_test(checksum_gives_the_standard_check_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
