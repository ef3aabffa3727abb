/* Reading a matrix of scores, as a table or as TSPLIB. */
#include "assembly/order/scores.h"
#include "core/memory.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

static bioopt_status parse(const char *text, score_matrix *matrix)
{
    stream *input = NULL;
    *matrix = (score_matrix){0};
    assert_ok(stream_open(source_memory("m", text, strlen(text)), &input));
    const bool is_tsplib = tsplib_recognise(input);
    const bioopt_status status = (is_tsplib ? tsplib_read : scores_read_table)(input, matrix);
    stream_close(input);
    return status;
}

static void assert_scores(const char *text, const double *expected, size_t count)
{
    score_matrix matrix;
    assert_ok(parse(text, &matrix));
    assert_int_equal(matrix.count, count);
    assert_memory_equal(matrix.scores, expected, count * count * sizeof *expected);
    memory_free(matrix.scores);
}

static void a_table_is_read_as_users_save_it(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "0,1,2.5\n3,0,4\n-9,6,0\n",
        "\357\273\2777;1;2,5;\r\n3;7;4;\r\n\r\n-9;6;7;",
        "# scores\n0  1 2.5e0\n3  0 4\n-9 6 0\n",
        ",1,2.5\n3,,4\n-9,6,\n",
        "inf\t1\t2.5\n3\tinf\t4\n-9\t6\tinf\n",
        "Scores,,\n0,1,2.5\n3,0,4\n-9,6,0\n",
        "V1,V2,V3\nNA,1,2.5\n3,NA,4\n-9,6,NA\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,2.5\n\"2\",3,0,4\n\"3\",-9,6,0\n",
        "V1 V2 V3\n1 0 1 2.5\n2 3 0 4\n3 -9 6 0\n",
        ",0,1,2\n0,0,1,2.5\n1,3,0,4\n2,-9,6,0\n",
        ",0,1,2\n0,,1,2.5\n1,3,,4\n2,-9,6,\n",
        ",1,2,3\n1,NA,1,2.5\n2,3,NA,4\n3,-9,6,NA\n",
        "id,11,25,7\n11,0,1,2.5\n25,3,0,4\n7,-9,6,0\n",
        "read,a,b,c\na,0,1,2.5\nb,3,0,4\nc,-9,6,0\n",
        "a,0,1,2.5\nb,3,0,4\nc,-9,6,0\n",
    };
    for (size_t i = 0; i < LENGTH(tables); i++) {
        assert_scores(tables[i], (double[]){0, 1, 2.5, 3, 0, 4, -9, 6, 0}, 3);
    }
    assert_scores("5\n", (double[]){0}, 1);
    assert_scores(",1,4\n1,,3\n4,3,\n", (double[]){0, 1, 4, 1, 0, 3, 4, 3, 0}, 3);
    score_matrix refused;
    assert_fails(parse(",1,2\n1,,3\n2,3,\n", &refused), BIOOPT_ERROR_INPUT, "labels or scores");
    assert_fails(parse(",2,0,1\n0,2.5,0,1\n1,4,3,0\n2,0,-9,6\n", &refused), BIOOPT_ERROR_INPUT,
                 "same order");
    memory_free(refused.scores);
}

static void every_explicit_format_gives_the_same_matrix(void **state)
{
    (void)state;
    static const char *const formats[][2] = {
        {"FULL_MATRIX", "9 1 2 3 1 9\n4 5 2 4 9 6 3 5 6 9"},
        {"UPPER_ROW", "1 2 3 4 5 6"},
        {"LOWER_COL", "1 2 3 4 5 6"},
        {"LOWER_ROW", "1 2 4 3 5 6"},
        {"UPPER_COL", "1 2 4 3 5 6"},
        {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
        {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"},
        {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
        {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"},
    };
    for (size_t i = 0; i < LENGTH(formats); i++) {
        char text[256];
        (void)snprintf(text, sizeof text,
                       "TYPE : TSP\r\nDIMENSION:4\r\nEDGE_WEIGHT_FORMAT: %s \r\n"
                       "EDGE_WEIGHT_SECTION\r\n%s\r\nDISPLAY_DATA_SECTION\r\n1 2 3\r\n",
                       formats[i][0], formats[i][1]);
        assert_scores(text, (double[]){0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0}, 4);
    }
}

static void coordinates_give_rounded_distances(void **state)
{
    (void)state;
    static const struct {
        const char *type;
        const char *place;
        double distance;
    } cases[] = {
        {"EUC_2D", "10 10", 14},   {"CEIL_2D", "10 10", 15}, {"ATT", "10 10", 5},
        {"MAN_2D", "10 -2.6", 13}, {"MAX_2D", "3 -7.4", 7},  {"GEO", "0 1.30", 167},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[256];
        (void)snprintf(text, sizeof text,
                       "DIMENSION: 2\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n2 0 0\n1 %s\nEOF",
                       cases[i].type, cases[i].place);
        assert_scores(text, (double[]){0, cases[i].distance, cases[i].distance, 0}, 2);
    }
}

static void a_fault_is_named_with_its_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0,1,2\n3,0,x\n5,6,0\n", "m:2: column 3: 'x' is not a number"},
        {"0,1,2\n,0,4\n5,6,0\n", "m:2: column 1: the value is missing"},
        {"0,1,\n3,0,4\n5,6,0\n", "m:1: expected 3 cells"},
        {"0,1,2\n3,0\n5,6,0\n", "m:2: expected 3 cells"},
        {"0,1\n0,5\n3,0\n", "m:3: there are more rows than the 2 columns"},
        {"1,0,5\n2,3,0\n", "2 rows and 3 columns"},
        {"0\t1,234\n5\t0\n", "ambiguous"},
        {"a,b\n", "no numbers"},
        {",a,b\nb,1,0\na,0,2\n", "m:2: 'b' is row 1 but column 2"},
        {"DIMENSION: 2\nEDGE_WEIGHT_SECTION\n0 1 2\nEOF\n", "m:4: there are too few"},
        {"DIMENSION: 2\nEDGE_WEIGHT_SECTION\n0 1 2 0 5\n", "m:3: there are too many"},
        {"DIMENSION: 2\nEDGE_WEIGHT_SECTION\n0 1,5 2 0\n", "comma"},
        {"DIMENSION: 2\n", "no EDGE_WEIGHT_SECTION"},
        {"DIMENSION: 2\nDIMENSION: 3\n", "m:2: there must be one DIMENSION"},
        {"TYPE: CVRP\nDIMENSION: 2\n", "only TSP and ATSP"},
        {"DIMENSION: 2\nFIXED_EDGES_SECTION\n", "fixed edges"},
        {"EDGE_WEIGHT_TYPE: XRAY1\n", "not supported"},
        {"EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n", "DIMENSION must come"},
        {"DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n1 1 1\n", "m:5: '1' is"},
    };
    score_matrix matrix;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(parse(cases[i][0], &matrix), BIOOPT_ERROR_INPUT, cases[i][1]);
        memory_free(matrix.scores);
    }
    assert_fails(parse("DIMENSION: 5001\n", &matrix), BIOOPT_ERROR_LIMIT, "at most 5000 rows");
}

static void text_in_memory_starts_a_run(void **state)
{
    (void)state;
    const char *text = "DIMENSION: 3\nEDGE_WEIGHT_SECTION\n0 1 5 5 0 1 2 5 0";
    bioopt_run *run = NULL;
    bioopt_ordering *found = NULL;
    double length = 0;
    double bound = 0;
    const char *sequence = text;
    assert_ok(bioopt_order_scores_parse_start(text, strlen(text), NULL, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_order_result(run, &found));
    bioopt_run_destroy(run);
    assert_ok(bioopt_ordering_score(found, &length, &bound, NULL));
    assert_ok(bioopt_ordering_sequence(found, &sequence));
    assert_near(length, 4, 0);
    assert_near(bound, 4, 0);
    assert_null(sequence);
    bioopt_ordering_destroy(found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_read_as_users_save_it),
        cmocka_unit_test(every_explicit_format_gives_the_same_matrix),
        cmocka_unit_test(coordinates_give_rounded_distances),
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(text_in_memory_starts_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
