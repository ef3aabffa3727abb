#include "core/memory.h"
#include "core/random.h"
#include "core/text.h"
#include "io/fixtures.h"
#include "io/output.h"
#include "io/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bioopt_status read_table(source from, feature_table *table)
{
    stream *input = NULL;
    TRY(stream_open(from, &input));
    const bioopt_status status = table_read(input, table);
    stream_close(input);
    return status;
}

static bioopt_status skim(void *text)
{
    feature_table table = {0};
    const bioopt_status status = read_table(text_source(text), &table);
    table_clear(&table);
    return status;
}

static void assert_table(const char *text, const char *expected)
{
    feature_table table = {0};
    assert_ok(read_table(text_source(text), &table));
    bioopt_buffer list = {0};
    list_samples(table.samples, &list);
    size_t samples = 0;
    assert_ok(bioopt_sheet_count(table.samples, &samples));
    for (size_t i = 0; i < table.features.count; i++) {
        buffer_printf(&list, " %s", names_at(&table.features, i));
        for (size_t j = 0; j < samples; j++) {
            buffer_printf(&list, " %g", table.values[i * samples + j]);
        }
    }
    assert_string_equal(list.bytes, expected);
    buffer_clear(&list);
    table_clear(&table);
}

static void reads_a_table_however_it_was_saved(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "gene\ta\tb\nx\t1.5\t0\ny\t-2\t3000\n",
        "\xef\xbb\xbf,a,b\r\nx,1.5,0\r\ny,-2,3e3",
        "gene;a;b;;\nx;1,5;0;;\n;;;;\ny;-2;3000;;\n",
        "gene\ta\tb\nx\t1,50\t0\ny\t-2\t3E+03\n",
        "gene,a,b\nx,\"1,5\",0\ny,-2,+3000\n",
        "a\tb\nx\t1.5\t0\ny\t-2\t3000\n",
        "\"a\" \"b\"\n\"x\" 1.5 0\n\"y\" -2 3000\n",
        "\"gene\" \"a\" \"b\"\n\"1\" \"x\" 1.5 0\n\"2\" \"y\" -2 3000\n",
        "\"a\" \"b\"\n\"x\" 1,5 0\n\"y\" -2,0 3000\n",
        "\"a\" \"b\" \"description\"\n\"x\" 1.5 0 \"\"\n\"y\" -2 3000 \"\"\n",
        "gene\ta\tb\nx\t1.5\t0\t\ny\t-2\t3000\t\n",
        ",gene,a,b\n0,x,1.5,0\n1,y,-2,3000\n",
        "Counts, final\nby me\n\ngene,a,b\nx,1.5,0\ny,-2,3000\n",
        "Counts;;\ngene; a ;b;Total\nx;1,5;0;1,5\ny;-2;3000;2998\nTotal;-0,5;3000;2999,5\n",
        "# from biom\n#OTU ID\ta\tb\ttaxonomy\nx\t1.5\t0\tk__B; p__F\ny\t-2\t3000\n",
        ("# Program:featureCounts; Command:\"featureCounts\" \"-a\"\n"
         "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n"
         "x\t1;1\t5;9\t7;12\t+;+\t7\t1.5\t0\ny\t2\t1\t9\t-\t9\t-2\t3000\n"),
        "id\ta\tb\nN_unmapped\t9\t9\nx\t1.5\t0\ny\t-2\t3000\n__no_feature\t7\t7\n",
        "id,hgnc,a,b,remark\nx,TP53,1.5,0,\ny,NA,-2,3000,checked\n",
        "#1.2\n2\t2\nName\tDescription\ta\tb\nx\tna\t1.5\t0\ny\tna\t-2\t3000\n",
        "a,b,gene\n1.5,0,x\n-2,3000,y\n",
        ("gene\ta\tb\nx\t1.5\r\t0\r\n\xef\xbb\xbfy\t\xe2\x88\x92"
         "2\r\t3000\r\n"),
        ("!Series_title\t\"t\"\n!Sample_title\t\"p\"\t\"q\"\n!series_matrix_table_begin\n"
         "\"ID_REF\"\t\"a\"\t\"b\"\n\"x\"\t1.5\t0\n\"y\"\t-2\t3000\n!series_matrix_table_end\n"),
    };
    for (size_t i = 0; i < LENGTH(forms); i++) {
        assert_table(forms[i], "a;b; x 1.5 0 y -2 3000");
    }
    assert_table("gene,1,2\nx,3,4\n", "1;2; x 3 4");
    assert_table("gene,0,1.1\nx,3,4\n", "0;1.1; x 3 4");
    assert_table("\"0\" \"1.1\"\n\"x\" 3 4\n\"y\" 5 6\n", "0;1.1; x 3 4 y 5 6");
    assert_table("My counts\nGene ID,a\nx 1,3\ny 1,4\n", "a; x 1 3 y 1 4");
    assert_table("A title\ngene\ta\nx\t3\n", "a; x 3");
    assert_table("a\nx\t3\ny\t4\n", "a; x 3 y 4");
}

static void reads_the_published_matrix_with_its_classes(void **state)
{
    (void)state;
    assert_table("\ta\tb\ngroup\tLumA\tBasal\n27\t0.5\t2\n", "a=LumA;b=Basal; 27 0.5 2");
    assert_table("\ta\tb\t\ngroup\t1\t2\t\n27\t0\t2\t\n9\t1\t1\t\n", "a=1;b=2; 27 0 2 9 1 1");
}

static void settles_a_doubtful_mark_by_the_other_numbers(void **state)
{
    (void)state;
    assert_table("g\ta\tb\nx\t1,250\t0,5\n", "a;b; x 1.25 0.5");
    assert_table("g;a;b\nx;1.250;2.5\n", "a;b; x 1.25 2.5");
    assert_table("g;a;b\nx;1,250;7,125\n", "a;b; x 1.25 7.125");
    assert_table("g,a,b\nx,1.250,0\n", "a;b; x 1.25 0");
}

static void names_the_place_and_the_fault(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"gene,a,b\n", "in: not a table"},
        {"x\t5\ny\t7\n", "in:1: this row holds values"},
        {"sample,class\na,X\nb,Y\n", "in:1: no column holds numbers"},
        {"g,a\nx,1,2,3\ny,4,5,6\n", "in:2: this row holds values"},
        {"gene,a\nx,1,2\ny,4,5\n", "in:1: column 3 has no sample name"},
        {"g,a,a\nx,1,2\n", "in:1: duplicate sample 'a'"},
        {"g,a,,b\nx,1,2,3\n", "in:1: column 3 has no sample name"},
        {"g,a,\nx,1,2\ny,1,2\n", "in:1: column 3 has no sample name"},
        {"g,a,b\nx,1,2\nx,3,4\n", "in:3: duplicate feature 'x'"},
        {"g,a,b\nx,1,2\ny,3\n", "in:3: expected 3 cells in the row, but found 2"},
        {"g,a,b\nx,1,2\ny,3,4,5\nz,6,7\n", "in:3: expected 3 cells in the row, but found 4"},
        {"g,a,b\nx,,2\ny,3,4\n", "in:2: column 2 (sample 'a', feature 'x'): the value is missing"},
        {"g,a,b\nx,1,\ny,3,\n", "in:2: column 3 (sample 'b', feature 'x'): the value is missing"},
        {"g,a,b\nx,NA,NA\ny,3,4\n", "in:2: column 2 (sample 'a', feature 'x'): the value is miss"},
        {"g,a,b\nx,1,2\ny,3,low\n", "in:3: column 3 (sample 'b', feature 'y'): 'low' is not a"},
        {"g,a,b\nx,1,None\ny,3,None\n", "'None' is not a number"},
        {"g,a,b\nx,1,n.d.\ny,3,<0.5\n", "'n.d.' is not a number"},
        {"g,a,b\nx,1,.\ny,3,-\n", "'.' is not a number"},
        {"g,a,b\n#REF!,1,2\n", "in:2: a feature name is '#REF!', a spreadsheet's error"},
        {"g,a,b\nx,1,Inf\n", "'Inf' is not a number"},
        {"g,a,b\nx,1,0x10\n", "'0x10' is not a number"},
        {"g,a,b\nx,1,1e39\n", "'1e39' is too large"},
        {"g,a,b\nx,1,1e999\n", "'1e999' is too large"},
        {"g\ta\tb\nx\t1\t1,234,567\n", "without thousands separators"},
        {"g\ta\tb\nx\t12\t1,234\n", "in:2: column 3: '1,234' is ambiguous"},
        {"g\ta\tb\nx\t12\t1.234\n", "in:2: column 3: '1.234' is ambiguous"},
        {"g;a;b\nx;0,5;1.234\n", "in:2: column 3: '1.234' is ambiguous"},
        {"g\ta\tb\nx\t0.5\t0,5\n", "in:2: column 3: '0,5' is ambiguous"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(skim((void *)cases[i].text), BIOOPT_ERROR_INPUT, cases[i].words);
    }
}

static void a_sample_that_starts_without_values_is_not_dropped(void **state)
{
    (void)state;
    bioopt_buffer text = {0};
    buffer_puts(&text, "gene,a,b\n");
    for (int row = 0; row < 60; row++) {
        buffer_printf(&text, "g%d,1,Filtered\n", row);
    }
    buffer_puts(&text, "last,1,2\n");
    assert_fails(skim(text.bytes), BIOOPT_ERROR_INPUT,
                 "in:62: column 3 has a number here, but 'Filtered' above");
    buffer_clear(&text);
}

static void a_file_may_turn_from_cr_to_lf(void **state)
{
    (void)state;
    bioopt_buffer text = {0};
    buffer_printf(&text, "gene,a\r#%300000s\r\"x\",1\n\"y\",2\n", "");
    assert_table(text.bytes, "a; x 1 y 2");
    buffer_clear(&text);
}

static void numbers_equal_those_of_the_c_library(void **state)
{
    (void)state;
    enum { COUNT = 30000 };
    static float expected[COUNT];
    bioopt_buffer text = {0};
    buffer_puts(&text, "feature\ta\n");
    for (uint64_t i = 0; i < COUNT; i++) {
        const double value = ldexp((double)(int64_t)mix_bits(i), (int)(i % 200) - 170);
        char number[64];
        text_format(number, sizeof number, "%.*g", (int)(1 + i % 23), value);
        expected[i] = (float)strtod(number, NULL);
        buffer_printf(&text, "f%ju\t%s\n", (uintmax_t)i, number);
    }
    bioopt_buffer packed = {0};
    gzip_member(&packed, text.bytes, text.size);
    feature_table table = {0};
    assert_ok(read_table(source_memory("in", packed.bytes, packed.size), &table));
    assert_int_equal(table.features.count, COUNT);
    assert_memory_equal(table.values, expected, sizeof expected);
    table_clear(&table);
    buffer_clear(&text);
    buffer_clear(&packed);
}

static void gives_back_the_names_that_we_write(void **state)
{
    (void)state;
    static const char *const names[] = {"=1+1", "'=x",     "''@y",   "'plain", "-/-", "-7",
                                        "+",    "a\tb\nc", "\"hi\"", "5\"",    "#x",  "a,b;c d"};
    bioopt_buffer text = {0};
    buffer_puts(&text, "feature\ta\n");
    for (size_t i = 0; i < LENGTH(names); i++) {
        output_cell(&text, names[i]);
        buffer_puts(&text, "\t1\n");
    }
    feature_table table = {0};
    assert_ok(read_table(text_source(text.bytes), &table));
    assert_int_equal(table.features.count, LENGTH(names));
    for (size_t i = 0; i < LENGTH(names); i++) {
        assert_string_equal(names_at(&table.features, i), names[i]);
    }
    table_clear(&table);
    buffer_clear(&text);
}

/* Whatever a slip of the hand does to a table, the reader answers with a result or a message. */
static void survives_any_changed_byte(void **state)
{
    (void)state;
    char text[] = "t\n,a,b\ngroup,A,B\n\"x\",1.5,2\ny,3,4\n";
    for (char *at = text; *at; at++) {
        const char original = *at;
        for (const char *slip = "\n\r\t ,;\"#0x\xc2"; *slip; slip++) {
            *at = *slip;
            const bioopt_status status = skim(text);
            if (status != BIOOPT_OK) {
                assert_fails(status, BIOOPT_ERROR_INPUT, "in:");
            }
        }
        *at = original;
    }
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    fail_each_allocation(skim, ",a,b\ngroup,Early,Late\n\"x\",1,2\ny,3,4\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_table_however_it_was_saved),
        cmocka_unit_test(reads_the_published_matrix_with_its_classes),
        cmocka_unit_test(settles_a_doubtful_mark_by_the_other_numbers),
        cmocka_unit_test(names_the_place_and_the_fault),
        cmocka_unit_test(a_sample_that_starts_without_values_is_not_dropped),
        cmocka_unit_test(a_file_may_turn_from_cr_to_lf),
        cmocka_unit_test(numbers_equal_those_of_the_c_library),
        cmocka_unit_test(gives_back_the_names_that_we_write),
        cmocka_unit_test(survives_any_changed_byte),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
