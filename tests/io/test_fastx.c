#include "core/memory.h"
#include "core/text.h"
#include "io/fixtures.h"

#include <stdio.h>
#include <string.h>

static void reads_every_layout_alike(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "@a\nACGTu\n+\nIIIII\n@b\n\n+\n\n@c\nNNRY\n+\n@+II\n",
        "@a x\r\nACGTu\r\n+a x\r\nIIIII\r\n@b\r\n\r\n+\r\n\r\n@c\r\nNNRY\r\n+\r\n@+II",
        "@a\rACGTu\r+\rIIIII\r@b\r\r+\r\r@c\rNNRY\r+\r@+II\r",
        "\xef\xbb\xbf\n@a\nACG\nTu\n+\nIII\n@I\n\n@b\n+\n@c\nNN\nRY\n+\n@\n+II\n \n\n",
        "@a\nACGTu \n+ \nIIIII\t\n\xef\xbb\xbf@b\n\n+\n\n@c\nNNRY\n+\n@+II\n",
        ">a\nACGTu\n>b\n>c\nNNRY",
        "# by me\n; today\n >a\n;old\n ACGTu\n\xef\xbb\xbf>b\n\t> c\nNNRY",
        "\n>a\r\nAC-G \r\n\r\nT..u\r\n>\r\n\r\n>c d\r\nNN RY\t\r\n",
    };
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        assert_reads(text_source(layouts[i]), NULL, "ACGTu  NNRY ");
    }
    assert_reads(text_source(""), NULL, "");
    assert_reads(text_source("@a\nAC.T\n+\nIIII\n"), NULL, "AC.T ");
}

static void knows_a_second_mate_by_its_name(void **state)
{
    (void)state;
    assert_reads(text_source(">r/1\nA\n>r/2\nA\n>r/2 x\nA\n>ERR1.1 r/2\nA\n"
                             ">r 1:N:0:AC\nC\n>r 2:N:0:AC\nC\n>r\t2:Y:0\nC\n"
                             ">SRR1.2 2:1101:5:7\nG\n>r/22\nG\n"),
                 NULL, "A A/2 A/2 A/2 C C/2 C/2 G G ");
}

static void gives_the_first_name(void **state)
{
    (void)state;
    stream *input = NULL;
    read_file *file = NULL;
    read_batch batch = {0};
    assert_ok(stream_open(text_source(">one\tmore\nAC\n>two\nGT\n"), &input));
    assert_ok(reads_open(input, (read_settings){0}, &file));
    assert_ok(reads_next(file, 100, &batch));
    assert_string_equal(batch.bases.bytes, "AC\nGT\n");
    assert_string_equal(reads_first_name(file), "one");
    read_batch_clear(&batch);
    reads_close(file);
}

static void repeat(bioopt_buffer *text, const char *part, size_t times)
{
    for (size_t i = 0; i < times; i++) {
        buffer_puts(text, part);
    }
}

static bioopt_status skim(void *text)
{
    return skim_reads(text_source(text), NULL);
}

static void reads_lines_longer_than_a_block(void **state)
{
    (void)state;
    bioopt_buffer text = {0};
    bioopt_buffer expected = {0};
    for (size_t length = 1; length < 1000000; length = 3 * length + 1) {
        buffer_puts(&text, "@");
        repeat(&text, "n", length);
        buffer_puts(&text, "\r\n");
        repeat(&text, "Gt", length);
        buffer_puts(&text, "\r\n+\r\n");
        repeat(&text, "!~", length);
        buffer_puts(&text, "\r\n");
        repeat(&expected, "Gt", length);
        buffer_puts(&expected, " ");
    }
    assert_reads(text_source(text.bytes), NULL, expected.bytes);
    fail_each_allocation(skim, text.bytes);
    buffer_clear(&text);
    buffer_clear(&expected);
}

/* Lines of 37 bytes are checked as vectors, of which the last two overlap. */
static void judges_every_byte_wherever_it_is(void **state)
{
    (void)state;
    char record[] = "@r\nAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n+\n"
                    "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n";
    const source from = source_memory("in", record, strlen(record));
    static const size_t places[] = {1, 16, 31, 36};
    for (size_t i = 0; i < LENGTH(places); i++) {
        char *base = &record[3 + places[i]];
        char *quality = &record[43 + places[i]];
        for (int byte = 0; byte < 256; byte++) {
            *base = (char)byte;
            const bool is_base = byte && strchr("ACGTUNRYKMSWBDHVXacgtunrykmswbdhvx.-", byte);
            assert_int_equal(skim_reads(from, NULL) == BIOOPT_OK, is_base);
            *base = 'A';
            *quality = (char)byte;
            assert_int_equal(skim_reads(from, NULL) == BIOOPT_OK, byte >= '!' && byte <= '~');
            *quality = 'A';
        }
    }
}

static void names_the_line_and_the_fault(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"sample,class\n", "in: not FASTA"},
        {">p\nMKVLA\n", "in:2: 'L' is not a nucleotide: 'p' looks like protein"},
        {">a\nAC\nA1\n", "in:3: '1' is not allowed in the sequence of 'a'"},
        {">a\nAC\n>b\rAC\r>c\rAC\n", "in:3: lines end in CR here"},
        {"@a\nAC\n+\nIII\n", "in:4: 'a' has 2 bases but 3 qualities"},
        {"@a\nACG\n+\nII\n@b\nA\n+\nI\n", "in:5: the record before, 'a', has 3 bases but 2"},
        {"@a\nAC\n@b\nAC\n+\nII\n", "in:3: 'a' has no '+' line"},
        {"@a\nAC\n+b\nII\n", "in:3: the '+' line names 'b'"},
        {"@a\nAC\n+\nII\nAC\n", "in:5: a record that starts with '@' should follow 'a'"},
        {"@a\nAC\n+\nI", "in:4: the file is truncated"},
        {"@a\nAC", "in:2: the file is truncated"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(skim((void *)cases[i].text), BIOOPT_ERROR_INPUT, cases[i].words);
    }
}

static void check_public_file(const char *name, const char *valid, const char *records,
                              const char *residues, const char *alphabet)
{
    char path[128];
    text_format(path, sizeof path, "formats/%s", name);
    bioopt_buffer list = {0};
    const bioopt_status status = list_reads(source_file(data_path(path)), NULL, &list);
    if (strcmp(valid, "no") == 0) {
        assert_fails(status, BIOOPT_ERROR_INPUT, name);
    } else if (strcmp(alphabet, "protein") == 0) {
        assert_fails(status, BIOOPT_ERROR_INPUT, "protein");
    } else {
        assert_ok(status);
        int64_t reads = 0;
        int64_t bases = 0;
        assert_true(text_to_int(records, &reads) && text_to_int(residues, &bases));
        for (size_t i = 0; i < list.size; i++) {
            reads -= list.bytes[i] == ' ';
            bases -= !strchr(" /2", list.bytes[i]);
        }
        assert_int_equal(reads, 0);
        assert_int_equal(bases, 0);
    }
    buffer_clear(&list);
}

static void agrees_with_the_public_test_files(void **state)
{
    (void)state;
    FILE *table = fopen(data_path("formats/expected.tsv"), "r");
    assert_non_null(table);
    char cells[5][80];
    size_t checked = 0;
    while (fscanf(table, "%79s %79s %79s %79s %79s", cells[0], cells[1], cells[2], cells[3],
                  cells[4]) == 5) {
        if (strncmp(cells[0], "fast", 4) == 0) {
            check_public_file(cells[0], cells[1], cells[2], cells[3], cells[4]);
            checked++;
        }
    }
    fclose(table);
    assert_true(checked >= 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_layout_alike),
        cmocka_unit_test(knows_a_second_mate_by_its_name),
        cmocka_unit_test(gives_the_first_name),
        cmocka_unit_test(reads_lines_longer_than_a_block),
        cmocka_unit_test(judges_every_byte_wherever_it_is),
        cmocka_unit_test(names_the_line_and_the_fault),
        cmocka_unit_test(agrees_with_the_public_test_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
