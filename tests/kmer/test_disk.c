/* Counts that do not fit in memory: spilling, merging in levels, reading on demand, and parts. */
#include "counting.h"

#include "core/text.h"
#include "kmer/counting/count.h"
#include "kmer/storage/format.h"
#include "kmer/storage/gather.h"

#include <unistd.h>

/* These are made beforehand, as making a path allocates. */
static const char *tmp_dir;
static const char *work_dir;
static const char *joined_path;

static bioopt_sheet *cohort_of(size_t samples, size_t reads)
{
    bioopt_sheet *sheet = SHEET(NULL);
    for (size_t s = 0; s < samples; s++) {
        char name[16];
        text_format(name, sizeof name, "s%zu", s);
        bioopt_buffer text = simulate_reads((read_recipe){s + 1, reads, 100, 30 * reads, true});
        add_content(sheet, name, &text);
        buffer_clear(&text);
    }
    return sheet;
}

static const char *saved(bioopt_matrix *matrix, const char *name)
{
    const char *path = scratch_path(name);
    assert_ok(bioopt_matrix_save(matrix, path));
    bioopt_matrix_destroy(matrix);
    return path;
}

static bioopt_matrix *on_demand(const char *path)
{
    bioopt_matrix *matrix = NULL;
    assert_ok(ALLOC(matrix, 1));
    assert_ok(format_open(path, FILE_FOREIGN, matrix));
    return matrix;
}

static void a_sample_that_spills_matches_a_naive_count(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){1, 36000, 100, 9000000, false});
    bioopt_buffer expected = count_naively(reads.bytes, 41, false);
    bioopt_matrix *matrix = count(SHEET("s", reads.bytes), "k=41 memory=56M");
    assert_true(volume_on_disk(&matrix->rows));
    assert_dump(matrix, expected.bytes);
    buffer_clear(&expected);
    buffer_clear(&reads);
}

static void a_long_read_is_counted_in_slices(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){2, 2, 450000, 600000, false});
    bioopt_buffer expected = count_naively(reads.bytes, 21, true);
    assert_dump(count(SHEET("s", reads.bytes), "k=21 stranded=true threads=2"), expected.bytes);
    buffer_clear(&expected);
    buffer_clear(&reads);
}

static void bytes_do_not_depend_on_memory_or_threads(void **state)
{
    (void)state;
    assert_same(bytes_of(count(cohort_of(4, 25000), "k=33")),
                bytes_of(count(cohort_of(4, 25000), "k=33 memory=56M")));
    assert_same(bytes_of(count(cohort_of(40, 1500), "min_samples=2")),
                bytes_of(count(cohort_of(40, 1500), "min_samples=2 memory=70M threads=9")));
}

static void too_little_memory_is_refused_with_what_would_do(void **state)
{
    (void)state;
    assert_fails(try_count(cohort_of(2, 9), "memory=20M", NULL), BIOOPT_ERROR_OPTION,
                 "at least 48M");
    assert_ok(try_count(cohort_of(2, 9), "memory=48M", NULL));
    assert_fails(try_count(cohort_of(2, 9), "tmp_dir=absent", NULL), BIOOPT_ERROR_FILE, "tmp_dir");
}

/* Each of three columns is the sum of three copies of one file. */
static bioopt_status gather_copies(const char *path, gather *job, bioopt_matrix **matrix)
{
    static const char *const names[] = {"a", "b", "c"};
    TRY(ALLOC(*matrix, 1));
    **matrix = (bioopt_matrix){.spec.k = 30, .filter = {1, 1}, .part = WHOLE_MATRIX};
    TRY(matrix_begin(*matrix, "copies"));
    for (size_t i = 0; i < 9; i++) {
        TRY(i % 3 ? BIOOPT_OK
                  : bioopt_sheet_add_sample((*matrix)->table.samples, names[i / 3], NULL));
        bioopt_matrix *file = NULL;
        TRY(bioopt_matrix_read(path, &file));
        const bioopt_status status = gather_add(job, &file->rows, 1, i / 3);
        bioopt_matrix_destroy(file);
        TRY(status);
    }
    return BIOOPT_OK;
}

static bioopt_status compare_copies(const char *path, const bioopt_matrix *matrix)
{
    bioopt_matrix *file = NULL;
    TRY(bioopt_matrix_read(path, &file));
    double single[200];
    double summed[3 * LENGTH(single)];
    const size_t rows = matrix_height(file);
    assert_int_equal(matrix_height(matrix), rows);
    assert_in_range(rows, 1, LENGTH(single));
    bioopt_status status = bioopt_matrix_rows(file, 0, rows, single, NULL);
    bioopt_matrix_destroy(file);
    TRY(status);
    TRY(bioopt_matrix_rows(matrix, 0, rows, summed, NULL));
    for (size_t i = 0; i < 3 * rows; i++) {
        assert_near(summed[i], 3 * single[i / 3], 0);
    }
    return BIOOPT_OK;
}

/* With no room, inputs are merged two at a time, so a level may end inside a column. */
static bioopt_status merge_in_levels(void *path)
{
    gather job = {0};
    spill_area spill = {.folder = tmp_dir};
    bioopt_matrix *matrix = NULL;
    bioopt_status status = gather_copies(path, &job, &matrix);
    if (status == BIOOPT_OK) {
        gather_begin(&job, matrix, (gather_settings){.tmp_dir = spill.folder, .spill = &spill});
    }
    while (status == BIOOPT_OK && !job.done) {
        status = gather_step(&job, 1);
    }
    if (status == BIOOPT_OK) {
        status = compare_copies(path, matrix);
    }
    gather_clear(&job);
    spill_release(&spill);
    bioopt_matrix_destroy(matrix);
    return status;
}

static void levels_sum_rightly_and_survive_any_failed_allocation(void **state)
{
    (void)state;
    fail_each_allocation(merge_in_levels, (void *)saved(count(cohort_of(1, 3), ""), "one.kmers"));
}

static void a_file_read_on_demand_gives_the_same_rows(void **state)
{
    (void)state;
    bioopt_matrix *loaded = count(cohort_of(3, 1000), "");
    bioopt_matrix *lazy = on_demand(saved(matrix_retain(loaded), "lazy.kmx"));
    assert_true(lazy->rows.index.mark_count > 5);
    row_reader readers[2];
    assert_ok(row_reader_open(&readers[0], loaded, 0));
    assert_ok(row_reader_open(&readers[1], lazy, 0));
    for (size_t i = 0, row = 0; i < 2000; i++, row = (row + i * i) % matrix_height(loaded)) {
        for (size_t r = 0; r < 2; r++) {
            assert_ok(row_reader_seek(&readers[r], row));
            assert_ok(row_reader_next(&readers[r]));
        }
        assert_true(readers[0].key == readers[1].key);
        double values[3];
        assert_ok(bioopt_matrix_lookup(lazy, row_reader_name(&readers[0]), values));
        assert_near(values[readers[0].cells[0].column], (double)readers[0].cells[0].count, 0);
    }
    row_reader_close(&readers[0]);
    row_reader_close(&readers[1]);
    digest sums[2];
    assert_ok(matrix_digest(loaded, &sums[0]));
    assert_ok(matrix_digest(lazy, &sums[1]));
    assert_true(digest_equal(sums[0], sums[1]));
    assert_same(bytes_of(loaded), bytes_of(lazy));
}

static bioopt_status read_on_demand(const char *path)
{
    bioopt_matrix *matrix = NULL;
    assert_ok(ALLOC(matrix, 1));
    bioopt_status status = format_open(path, FILE_FOREIGN, matrix);
    if (status == BIOOPT_OK) {
        status = bioopt_matrix_rows(matrix, 0, matrix_height(matrix), NULL, NULL);
    }
    bioopt_matrix_destroy(matrix);
    return status;
}

static void a_file_that_is_damaged_or_changes_is_an_error(void **state)
{
    (void)state;
    bioopt_buffer *file = bytes_of(count(cohort_of(2, 1), ""));
    for (size_t at = 0; at < file->size; at++) {
        assert_fails(read_on_demand(scratch_write("cut", file->bytes, at)), BIOOPT_ERROR_INPUT,
                     "cut");
        file->bytes[at] ^= 4;
        assert_fails(read_on_demand(scratch_write("bad", file->bytes, file->size)),
                     BIOOPT_ERROR_INPUT, "bad");
        file->bytes[at] ^= 4;
    }
    const char *path = scratch_write("whole", file->bytes, file->size);
    bioopt_matrix *matrix = on_demand(path);
    assert_int_equal(truncate(path, 200), 0);
    assert_fails(bioopt_matrix_rows(matrix, 0, 1, NULL, NULL), BIOOPT_ERROR_FILE, "changed");
    bioopt_matrix_destroy(matrix);
    bioopt_buffer_destroy(file);
}

static void an_index_stays_small_and_true(void **state)
{
    (void)state;
    volume rows = {0};
    uint8_t ten_rows[2] = {10};
    const size_t blocks = 5 * (size_t)MOST_MARKS;
    for (size_t b = 0; b < blocks; b++) {
        assert_ok(
            index_add(&rows.index, &(kmer_block){.first = b, .bytes = ten_rows, .size = 70000}, 0));
    }
    assert_in_range(rows.index.mark_count, MOST_MARKS / 2, MOST_MARKS);
    for (size_t b = 0; b < blocks; b += 997) {
        const block_mark mark = volume_find_mark(&rows, (row_place){.row = 10 * b + 3});
        assert_in_range(b - (size_t)mark.first, 0, 8);
        assert_int_equal(mark.offset, (size_t)mark.first * (70000 + FRAME_OVERHEAD));
    }
    volume_clear(&rows);
}

static const char *part_of(const char *settings, size_t samples, size_t part, size_t parts)
{
    char text[64];
    char name[32];
    text_format(text, sizeof text, "%s part=%zu/%zu", settings, part, parts);
    text_format(name, sizeof name, "%zu-%zu-%zu.kmx", samples, part, parts);
    return saved(count(cohort_of(samples, 200), text), name);
}

static void joined_parts_are_the_whole_matrix(void **state)
{
    (void)state;
    static const char *const settings[] = {"k=1", "k=6", "k=30", "k=64 stranded=true"};
    for (size_t i = 0; i < 2 * LENGTH(settings); i++) {
        const size_t samples = i % 2 ? 3 : 1;
        const char *parts[7];
        for (size_t p = 0; p < LENGTH(parts); p++) {
            parts[p] = part_of(settings[i / 2], samples, LENGTH(parts) - p, LENGTH(parts));
        }
        assert_ok(bioopt_matrix_join(parts, LENGTH(parts), joined_path));
        bioopt_buffer *joined = NULL;
        assert_ok(ALLOC(joined, 1));
        assert_ok(source_read_all(source_file(joined_path), joined));
        assert_same(joined, bytes_of(count(cohort_of(samples, 200), settings[i / 2])));
    }
}

static bioopt_status join_two(void *parts)
{
    return bioopt_matrix_join(parts, 2, joined_path);
}

static void wrong_parts_are_refused(void **state)
{
    (void)state;
    const char *parts[] = {part_of("k=4", 2, 1, 2), part_of("k=4", 2, 2, 2)};
    fail_each_allocation(join_two, (void *)parts);
    assert_fails(bioopt_matrix_join(parts, 2, parts[1]), BIOOPT_ERROR_FILE, "overwrite");
    assert_fails(bioopt_matrix_join(parts, 1, joined_path), BIOOPT_ERROR_INPUT, "2/2 is missing");
    parts[1] = parts[0];
    assert_fails(join_two((void *)parts), BIOOPT_ERROR_INPUT, "both part 1/2");
    parts[1] = part_of("k=4", 2, 2, 3);
    assert_fails(join_two((void *)parts), BIOOPT_ERROR_INPUT, "is part 2/3");
    parts[1] = part_of("k=4 min_count=2", 2, 2, 2);
    assert_fails(join_two((void *)parts), BIOOPT_ERROR_INPUT, "different matrices");
    assert_refused(sheet_of_file(part_of("k=4", 1, 1, 2)), "", "only a part");
    assert_fails(try_count(cohort_of(1, 1), "part=3/2", NULL), BIOOPT_ERROR_OPTION, "like 2/8");
    bioopt_matrix *part = on_demand(parts[0]);
    assert_fails(bioopt_matrix_lookup(part, "TTAA", (double[2]){0}), BIOOPT_ERROR_INPUT,
                 "another part");
    bioopt_matrix_destroy(part);
}

static bioopt_status count_and_keep(void *sheet)
{
    const count_config config = {
        .kmers.k = 3,
        .allowed = {(size_t)1 << 30, tmp_dir, work_dir},
    };
    bioopt_status status = bioopt_work_remove(config.allowed.work_dir);
    for (int64_t again = 0; status == BIOOPT_OK && again < 3; again++) {
        count_config varied = config;
        varied.filter.min_count = again; /* counts, takes the matrix, and takes the samples */
        bioopt_run *run = NULL;
        status = count_start(sheet, &varied, &run);
        if (status == BIOOPT_OK) {
            status = bioopt_run_finish(run);
        }
        bioopt_run_destroy(run);
    }
    return status;
}

static void resuming_survives_any_failed_allocation(void **state)
{
    (void)state;
    bioopt_sheet *sheet = cohort_of(2, 1);
    fail_each_allocation(count_and_keep, sheet);
    bioopt_sheet_destroy(sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_that_spills_matches_a_naive_count),
        cmocka_unit_test(a_long_read_is_counted_in_slices),
        cmocka_unit_test(bytes_do_not_depend_on_memory_or_threads),
        cmocka_unit_test(too_little_memory_is_refused_with_what_would_do),
        cmocka_unit_test(levels_sum_rightly_and_survive_any_failed_allocation),
        cmocka_unit_test(a_file_read_on_demand_gives_the_same_rows),
        cmocka_unit_test(a_file_that_is_damaged_or_changes_is_an_error),
        cmocka_unit_test(an_index_stays_small_and_true),
        cmocka_unit_test(joined_parts_are_the_whole_matrix),
        cmocka_unit_test(wrong_parts_are_refused),
        cmocka_unit_test(resuming_survives_any_failed_allocation),
    };
    tmp_dir = scratch_path(".");
    work_dir = scratch_path("work");
    joined_path = scratch_path("joined");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
