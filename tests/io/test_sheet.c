#include "core/memory.h"
#include "io/fixtures.h"
#include "io/sheet.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bioopt_sheet *parse(const char *text, const char *folder)
{
    bioopt_sheet *sheet = NULL;
    assert_ok(bioopt_sheet_parse(text, strlen(text), folder, &sheet));
    return sheet;
}

static void assert_samples(const char *text, const char *expected)
{
    bioopt_sheet *sheet = parse(text, scratch_path(""));
    bioopt_buffer list = {0};
    list_samples(sheet, &list);
    assert_string_equal(list.bytes, expected);
    buffer_clear(&list);
    bioopt_sheet_destroy(sheet);
}

/* Each file is expected as "path:mate ". */
static void assert_files(const sheet_sample *sample, const char *expected)
{
    bioopt_buffer list = {0};
    for (size_t i = 0; i < sample->file_count; i++) {
        buffer_printf(&list, "%s:%d ", sample->files[i].from.name, sample->files[i].mate);
    }
    assert_string_equal(list.bytes, expected);
    buffer_clear(&list);
}

static void reads_labels_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "sample\tclass\ns1\tA\ns2\tB\n",
        "\xef\xbb\xbfsample,class\r\ns1,A\r\ns2,B",
        "sample;class\rs1;A\rs2;B\r",
        "sample   class\n s1 \t A\ns2 B\n",
        " Sample ID , CLASS ,,\n\n s1\xc2\xa0, A ,,\n,,,\ns2,\"B\",,\n",
        "Samples, by visit\nexported 2024\n\nsample;class\ns1;A\ns2;B\n",
        "Sample\nsample,class\ns1,A\ns2,B\nTotal,\n",
        "# a comment\n#SampleID\tlabel\ns1\tA\n#s9\tA\ns2\tB\n",
        "\"\",\"sample\",\"class\"\n\"1\",\"s1\",\"A\"\n\"2\",\"s2\",\"B\"\n",
        "\"sample\" \"class\"\n\"1\" \"s1\" \"A\"\n\"2\" \"s2\" \"B\"\n",
        "\"\",\"id\",\"class\"\n\"1\",\"s1\",\"A\"\n\"2\",\"s2\",\"B\"\n",
        "\"sample\" \"class\" \"age\"\n\"1\" \"s1\" \"A\" 40,5\n\"2\" \"s2\" \"B\" 51,25\n",
        "\"sample\" \"class\" \"note\"\n\"1\" \"s1\" \"A\" \"\"\n\"2\" \"s2\" \"B\" \"\"\n",
        "\"class\"\t\"note\"\n\"s1\"\t\"A\"\t\"\"\n\"s2\"\t\"B\"\t\"\"\n",
        "sample\tclass\ns1\tA\t\ns2\tB\t\n",
        "\"note\" \"sample\" \"class\"\n\"5\\\" wide\" \"s1\" \"A\"\n\"\" \"s2\" \"B\"\n",
        "condition\ns1\tA\ns2\tB\n",
        ",patient,condition\ns1,p1,A\ns2,p1,B\n",
        "note,class,sample,condition\n\"two\nlines, \"\"quoted\"\"\",A,s1,x\n5\" wide,B,s2,y\n",
        "s1\tA\ns2\tB\n",
        "\"\",\"x\"\n\"s1\",\"A\"\n\"s2\",\"B\"\n",
        "patient,sample,class\n#N/A,s1,A\n#N/A,s2,B\n",
        "sample,class\ns1,A\n\xef\xbb\xbfSample,Class\ns2,B\n",
        "t1\nt2\nt3\nt4\nt5\nt6\nt7\nt8\nsample,class\ns1,A\nsample,class\ns2,B\n",
        "a.txt s1\tA\nb.txt\ts2\tB\nc.txt\ts3\tNA\n",
    };
    for (size_t i = 0; i < LENGTH(forms); i++) {
        assert_samples(forms[i], strstr(forms[i], "s3") ? "s1=A;s2=B;s3;" : "s1=A;s2=B;");
    }
}

static void keeps_names_and_classes_as_text(void **state)
{
    (void)state;
    assert_samples("sample,class\n007,1\nZo\xc3\xab 2,\"a, b\"\n#3,NA\nNA\n'=x,'-/-\n",
                   "007=1;Zo\xc3\xab 2=a, b;#3;NA;=x=-/-;");
    assert_samples("sample,class\na,AA\nb,Aa\nc,aa\n", "a=AA;b=Aa;c=aa;");
    assert_samples("sample,group,batch\na,x,1\n", "a;");
    assert_samples("sample\na\nb\n", "a;b;");
    assert_samples("sample,class\nsample,x y\nb,x\xc2\xa0y\n", "sample=x y;b=x y;");
}

static void assert_groups(const char *text, const char *expected)
{
    bioopt_sheet *sheet = parse(text, NULL);
    bioopt_buffer groups = {0};
    for (size_t i = 0; i < sheet->names.count; i++) {
        buffer_printf(&groups, "%s;", sheet->samples[i].group ? sheet->samples[i].group : "");
    }
    assert_string_equal(groups.bytes, expected);
    buffer_clear(&groups);
    bioopt_sheet_destroy(sheet);
}

static void a_column_of_patients_gives_the_groups(void **state)
{
    (void)state;
    assert_groups("sample,Patient ID\na,x\nb,x\nc,-\nd,NA\n", "x;x;;;");
    assert_groups("sample,donor,group\na,x,1\nb,y,1\n", "1;1;");
    assert_groups("sample,donor\na,x\nb,x\n", ";;");
    assert_groups("patient,class\na,x\nb,y\n", ";;");
    assert_samples("patient,class\na,x\nb,y\n", "a=x;b=y;");
}

static void reads_files_splits_and_library_sizes(void **state)
{
    (void)state;
    bioopt_sheet *sheet = parse("sample;R1;R2;r1_2;reads;Split;Library size\n"
                                "a;\"x 1.fq, y_1.fq\";/abs/x_2.fq;z.fq;;Train;1500,5\n"
                                "b;;NA;;-;test;\n",
                                "data");
    assert_files(&sheet->samples[0], "data/x 1.fq:1 data/y_1.fq:1 /abs/x_2.fq:2 data/z.fq:1 ");
    assert_files(&sheet->samples[1], "-:0 ");
    assert_int_equal(sheet->samples[0].split, SPLIT_TRAIN);
    assert_int_equal(sheet->samples[1].split, SPLIT_TEST);
    assert_near(sheet->samples[0].library_size, 1500.5, 0);
    assert_near(sheet->samples[1].library_size, 0, 0);
    bioopt_sheet_destroy(sheet);
}

static void finds_files_beside_the_sheet(void **state)
{
    (void)state;
    const char *first = scratch_text("a,b.fq", "123");
    const char *second = scratch_text("counts", "45");
    static const char *const forms[] = {"sample\treads\na\ta,b.fq\nb\tcounts\n",
                                        "a,b.fq a\tX\ncounts b\tY\n"};
    for (size_t i = 0; i < LENGTH(forms); i++) {
        bioopt_sheet *sheet = NULL;
        assert_ok(bioopt_sheet_read(scratch_text("sheet.tsv", forms[i]), &sheet));
        const char *const *paths = NULL;
        size_t count = 0;
        assert_ok(bioopt_sheet_files(sheet, &paths, &count));
        assert_int_equal(count, 2);
        assert_string_equal(paths[0], first);
        assert_string_equal(paths[1], second);
        uint64_t bytes = 0;
        assert_ok(sheet_check_files(sheet, &bytes));
        assert_int_equal(bytes, 5);
        bioopt_sheet_destroy(sheet);
    }
}

static void names_the_line_and_the_fault(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"sample,class\na,#REF!\n", ":2: a class name is '#REF!', a spreadsheet's error"},
        {"sample,class\n#VALUE!,x\n", ":2: a sample name is '#VALUE!'"},
        {"\n\n", "the file is empty"},
        {"sample,class\n", "no samples"},
        {"a,b,c,d\n1,2,3,4\n", ":1: no header names"},
        {"class,r1\nA,a.fq\n", ":1: the header has no column 'sample'"},
        {"sample,class,Class\na,A,B\n", ":1: both 'class' and 'Class'"},
        {"sample,label,condition\na,A,B\n", ":1: both 'label' and 'condition'"},
        {"sample,class\na,A\n\na,B\n", ":4: duplicate sample 'a'"},
        {"sample,class\n,A\n", ":2: a sample has no name"},
        {"sample,class\na,A\nb,B,C\n", ":3: expected 2 cells in the row, but found 3"},
        {"sample,class\na,\"A\nb,B\n", ":2: a quote"},
        {"sample,class\na,\"A\nb,\"B\"\n", ":2: a quote"},
        {"sample,class\nZo\xeb,A\n", ":2: a sample name is not UTF-8"},
        {"sample,class\na,WT\nb,wt\n", ":3: sample 'b': its class 'wt' differs from 'WT'"},
        {"sample,split\na,maybe\n", ":2: split must be 'train' or 'test'"},
        {"sample,library_size\na,0\n", ":2: library_size must be above 0"},
        {"sample\tlibrary_size\na\t12,500\n", ":2: column 2: '12,500' is ambiguous"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_sheet *sheet = NULL;
        assert_fails(bioopt_sheet_parse(cases[i].text, strlen(cases[i].text), NULL, &sheet),
                     BIOOPT_ERROR_INPUT, cases[i].words);
        assert_null(sheet);
    }
}

static bioopt_status check_files_of(const char *text)
{
    bioopt_sheet *sheet = parse(text, scratch_path(""));
    const bioopt_status status = sheet_check_files(sheet, NULL);
    bioopt_sheet_destroy(sheet);
    return status;
}

static void checks_every_file_before_the_work(void **state)
{
    (void)state;
    assert_int_equal(symlink(scratch_text("real.fq", ""), scratch_path("link.fq")), 0);
    assert_int_equal(mkfifo(scratch_path("fifo"), 0600), 0);
    assert_ok(check_files_of("sample,reads\na,real.fq\nb,fifo\n"));
    assert_fails(check_files_of("sample,reads\na,real.fq\nb,link.fq\n"), BIOOPT_ERROR_INPUT,
                 "already a file of sample 'a'");
    assert_fails(check_files_of("sample,reads\na,real.fq\nb,\n"), BIOOPT_ERROR_INPUT,
                 ":3: sample 'b': it has no files");
    assert_fails(check_files_of("sample,reads\na,absent\n"), BIOOPT_ERROR_FILE, "cannot open");
    assert_fails(check_files_of("sample,reads\na,.\n"), BIOOPT_ERROR_FILE, "Is a directory");
}

static bioopt_status build(bioopt_sheet **sheet, bioopt_sheet **copy)
{
    static const char text[] = "sample,class,r1\n\"a\",Early,\"x.fq;y.fq\"\nb,Late,z.fq\n";
    TRY(bioopt_sheet_parse(text, strlen(text), "data", sheet));
    TRY(bioopt_sheet_add_sample(*sheet, "c", "Early"));
    TRY(bioopt_sheet_add_bytes(*sheet, "c", ">r\nA", 4, BIOOPT_MATE_SECOND));
    TRY(bioopt_sheet_set(*sheet, "c", "class", "Late"));
    TRY(bioopt_sheet_set(*sheet, "c", "split", "test"));
    TRY(bioopt_sheet_set(*sheet, "c", "library_size", "1e6"));
    return sheet_copy(*sheet, copy);
}

static bioopt_status build_and_copy(void *unused)
{
    (void)unused;
    bioopt_sheet *sheet = NULL;
    bioopt_sheet *copy = NULL;
    const bioopt_status status = build(&sheet, &copy);
    bioopt_sheet_destroy(sheet);
    if (status == BIOOPT_OK) {
        const sheet_sample *added = &copy->samples[2];
        assert_string_equal(added->class_name, "Late");
        assert_int_equal(added->split, SPLIT_TEST);
        assert_near(added->library_size, 1e6, 0);
        assert_memory_equal(added->files[0].from.bytes, ">r\nA", 4);
        assert_int_equal(copy->path_count, 3);
        assert_string_equal(copy->paths[2], "data/z.fq");
    }
    bioopt_sheet_destroy(copy);
    return status;
}

static void a_copy_stands_alone_whichever_allocation_fails(void **state)
{
    (void)state;
    fail_each_allocation(build_and_copy, NULL);
}

static void refuses_bad_arguments(void **state)
{
    (void)state;
    bioopt_sheet *sheet = NULL;
    assert_fails(bioopt_sheet_read(NULL, &sheet), BIOOPT_ERROR_ARGUMENT, "path");
    assert_fails(bioopt_sheet_parse(NULL, 1, NULL, &sheet), BIOOPT_ERROR_ARGUMENT, "bytes");
    assert_ok(bioopt_sheet_create(&sheet));
    assert_ok(bioopt_sheet_add_sample(sheet, "a", NULL));
    assert_fails(bioopt_sheet_add_sample(sheet, "a", NULL), BIOOPT_ERROR_INPUT, "duplicate");
    assert_fails(bioopt_sheet_add_file(sheet, "b", "x", 0), BIOOPT_ERROR_ARGUMENT, "no sample 'b'");
    assert_fails(bioopt_sheet_add_file(sheet, "a", "x", 3), BIOOPT_ERROR_ARGUMENT, "mate");
    assert_fails(bioopt_sheet_set(sheet, "a", "colour", "red"), BIOOPT_ERROR_ARGUMENT, "colour");
    assert_fails(bioopt_sheet_set(sheet, "a", "library_size", "big"), BIOOPT_ERROR_INPUT, "big");
    assert_fails(bioopt_sheet_sample(sheet, 1, NULL, NULL), BIOOPT_ERROR_ARGUMENT, "index");
    bioopt_sheet_destroy(sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_labels_however_they_were_saved),
        cmocka_unit_test(keeps_names_and_classes_as_text),
        cmocka_unit_test(reads_files_splits_and_library_sizes),
        cmocka_unit_test(finds_files_beside_the_sheet),
        cmocka_unit_test(names_the_line_and_the_fault),
        cmocka_unit_test(checks_every_file_before_the_work),
        cmocka_unit_test(a_copy_stands_alone_whichever_allocation_fails),
        cmocka_unit_test(refuses_bad_arguments),
        cmocka_unit_test(a_column_of_patients_gives_the_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
