/* Behaviour cloning, on simulated puzzles and small networks. */
#include "ml/network/safetensors.h"
#include "msa/cloning/imitation.h"
#include "msa/puzzle_generator.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

#define TINY "network=fcn channels=6 layers=1 sight=2 lifts=3 "

static const puzzle_size small = {4, 4, 6, 3};

static bioopt_puzzles *simulate(puzzle_size size, uint64_t first_seed, size_t count)
{
    bioopt_puzzles *list = NULL;
    assert_ok(records_create(&list));
    for (size_t i = 0; i < count; i++) {
        puzzle_record record = {0};
        assert_ok(puzzle_generate(size, first_seed + i, &record.game));
        assert_ok(records_add(list, &record));
    }
    return list;
}

static bioopt_puzzles *finish_playing(bioopt_run *run)
{
    bioopt_puzzles *solved = NULL;
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_play_result(run, &solved));
    bioopt_run_destroy(run);
    return solved;
}

static bioopt_puzzles *demonstrate(uint64_t first_seed, size_t count)
{
    bioopt_puzzles *puzzles = simulate(small, first_seed, count);
    bioopt_run *run = NULL;
    assert_ok(bioopt_play_start(puzzles, NULL, &run));
    bioopt_puzzles_destroy(puzzles);
    return finish_playing(run);
}

static bioopt_puzzles *play(const bioopt_clone *clone, const bioopt_puzzles *puzzles)
{
    bioopt_run *run = NULL;
    assert_ok(bioopt_clone_play_start(clone, puzzles, NULL, &run));
    return finish_playing(run);
}

static bioopt_status try_start(const bioopt_puzzles *solved, const char *settings, bioopt_run **run)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_imitate_options_create(&options));
    set_options(options, settings);
    const bioopt_status status = bioopt_imitate_start(solved, options, run);
    bioopt_options_destroy(options);
    return status;
}

static bioopt_run *train(const bioopt_puzzles *solved, const char *settings, bioopt_stop expected)
{
    bioopt_run *run = NULL;
    bioopt_stop stop = BIOOPT_STOP_NONE;
    assert_ok(try_start(solved, settings, &run));
    assert_ok(bioopt_run_advance(run, INFINITY, &stop));
    assert_int_equal(stop, expected);
    return run;
}

static bioopt_clone *take_clone(bioopt_run *run)
{
    bioopt_clone *clone = NULL;
    assert_ok(bioopt_imitate_result(run, &clone));
    bioopt_run_destroy(run);
    return clone;
}

static bioopt_clone *imitate(const bioopt_puzzles *solved, const char *settings)
{
    return take_clone(train(solved, settings, BIOOPT_STOP_COMPLETE));
}

static const imitation *job_of(const bioopt_run *run)
{
    const void *job = NULL;
    assert_ok(run_job(run, &imitation_kind, &job));
    return job;
}

static void check_report(const bioopt_run *run, bioopt_format format, const char *words)
{
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_imitate_report(run, format, &text));
    assert_contains(text->bytes, words);
    bioopt_buffer_destroy(text);
}

static bioopt_puzzles *parse(const char *text)
{
    bioopt_puzzles *puzzles = NULL;
    assert_ok(bioopt_puzzles_parse(text, strlen(text), &puzzles));
    return puzzles;
}

/* Reading the solutions back from text refuses any that breaks the rules. */
static double legal_score(const bioopt_puzzles *solved)
{
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_puzzles_format(solved, 0, solved->count, BIOOPT_FORMAT_JSON, &text));
    bioopt_puzzles *again = parse(text->bytes);
    double total = 0;
    for (size_t i = 0; i < again->count; i++) {
        double score = 0;
        assert_ok(bioopt_puzzles_solution(again, i, NULL, &score, NULL, NULL));
        total += score;
    }
    bioopt_puzzles_destroy(again);
    bioopt_buffer_destroy(text);
    return total;
}

static double clone_score(const bioopt_clone *clone, const bioopt_puzzles *puzzles)
{
    bioopt_puzzles *played = play(clone, puzzles);
    const double score = legal_score(played);
    bioopt_puzzles_destroy(played);
    return score;
}

static void test_training_is_what_earns_the_score(void **state)
{
    (void)state;
    const struct {
        const char *settings;
        double least, most;
    } cases[] = {
        {"network=fcn channels=24 layers=1 sight=2 lifts=3 epochs=20", 0.95, 1},
        {"network=transformer channels=24 heads=2 sight=2 lifts=3 epochs=20", 0.95, 1},
        {"epochs=0", 0, 0.85},
        {"network=transformer epochs=0", 0, 0.85},
    };
    bioopt_puzzles *solved = demonstrate(0, 800);
    bioopt_puzzles *unseen = demonstrate(10000, 200);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_clone *clone = imitate(solved, cases[i].settings);
        assert_between(clone_score(clone, unseen) / legal_score(unseen), cases[i].least,
                       cases[i].most);
        bioopt_clone_destroy(clone);
    }
    bioopt_puzzles_destroy(unseen);
    bioopt_puzzles_destroy(solved);
}

static void test_one_model_plays_every_size(void **state)
{
    const char *const settings[] = {TINY "epochs=1", TINY "epochs=1 layers=2 kernel=2",
                                    TINY "epochs=1 network=transformer heads=2",
                                    "preset=paper epochs=1",
                                    "preset=paper epochs=1 network=transformer layers=1"};
    const puzzle_size sizes[] = {{1, 1, 2, 1}, {5, 4, 9, 0}, {3, 2, 64, 150}, {64, 40, 64, 255}};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        bioopt_clone *clone = imitate(*state, settings[i]);
        for (size_t j = 0; j < LENGTH(sizes); j++) {
            bioopt_puzzles *puzzles = simulate(sizes[j], j, 1);
            assert_between(clone_score(clone, puzzles), 0, 1.15 * 64 * 40);
            bioopt_puzzles_destroy(puzzles);
        }
        bioopt_clone_destroy(clone);
    }
}

static void test_the_papers_sizes(void **state)
{
    bioopt_clone *fcn = imitate(*state, "preset=paper epochs=0 network=fcn");
    bioopt_clone *transformer = imitate(*state, "preset=paper epochs=0 network=transformer");
    const char *name = NULL;
    size_t weights = 0;
    assert_ok(bioopt_clone_shape(fcn, &name, &weights));
    assert_string_equal(name, "fcn");
    /* Six layers of size 1, and a norm after all but the last. */
    assert_int_equal(weights, (PLANES + 1) * 4 + 4 * (5 * 4) + 5 + 5 * 8);
    assert_int_equal(transformer->design.layers, 8);
    assert_int_equal(transformer->design.channels, 64);
    assert_int_equal(transformer->design.heads, 8);
    bioopt_clone_destroy(transformer);
    bioopt_clone_destroy(fcn);
}

/* Destroys the clone. */
static bioopt_buffer *encode(bioopt_clone *clone)
{
    bioopt_buffer *bytes = NULL;
    assert_ok(bioopt_clone_encode(clone, &bytes));
    bioopt_clone_destroy(clone);
    return bytes;
}

static bool same_clones(bioopt_clone *first, bioopt_clone *second)
{
    bioopt_buffer *a = encode(first);
    bioopt_buffer *b = encode(second);
    const bool same = a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
    bioopt_buffer_destroy(a);
    bioopt_buffer_destroy(b);
    return same;
}

#define FCN TINY "layers=2 epochs=3 dropout=0.1 "

static void test_the_seed_decides_and_not_the_threads(void **state)
{
    assert_true(same_clones(imitate(*state, FCN "threads=1"), imitate(*state, FCN "threads=3")));
    assert_true(same_clones(imitate(*state, FCN "network=transformer heads=2 threads=1"),
                            imitate(*state, FCN "network=transformer heads=2 threads=8")));
    assert_false(same_clones(imitate(*state, FCN), imitate(*state, FCN "seed=2")));
}

static void test_a_file_gives_the_same_model_or_is_refused(void **state)
{
    const char *path = scratch_path("clone.safetensors");
    bioopt_clone *clone = imitate(*state, FCN);
    bioopt_clone *again = NULL;
    assert_ok(bioopt_clone_save(clone, path));
    assert_ok(bioopt_clone_read(path, &again));
    assert_true(clone_score(clone, *state) == clone_score(again, *state));
    assert_true(same_clones(clone_retain(clone), again));

    const metadata_entry others[] = {{"format", "bioopt dqn 1"}, {"format", "bioopt clone 1"}};
    const char *const reasons[] = {"format is \"bioopt dqn 1\"", "network is missing"};
    for (size_t i = 0; i < LENGTH(others); i++) {
        bioopt_buffer other = {0};
        assert_ok(safetensors_write(clone->net, &others[i], 1, &other));
        assert_fails(bioopt_clone_parse(other.bytes, other.size, &again), BIOOPT_ERROR_INPUT,
                     reasons[i]);
        buffer_clear(&other);
    }
    bioopt_buffer *bytes = encode(clone);
    assert_fails(bioopt_clone_parse(bytes->bytes, bytes->size - 4, &again), BIOOPT_ERROR_INPUT, "");
    bytes->bytes[bytes->size - 3] ^= 1;
    assert_fails(bioopt_clone_parse(bytes->bytes, bytes->size, &again), BIOOPT_ERROR_INPUT, "");
    assert_null(again);
    bioopt_buffer_destroy(bytes);
}

#define RECORD(base, tokens, first, second)                                                        \
    "{\"sequences\": [\"A\", \"" base "\"], \"guides\": [\"G-\", \"AC\", \"G-\"], "                \
    "\"tokens\": " #tokens ", \"solution\": [\"" first "\", \"" second "\"]}\n"

/* The third is dominated. The last is as bad, but is its puzzle's only solution. */
static const char pooled[] = RECORD("C", 2, "-A", "-C") RECORD("C", 1, "-A", "C")
    RECORD("C", 2, "--A", "C") RECORD("T", 2, "--A", "T");

static void test_the_filter_and_the_split_go_by_puzzle(void **state)
{
    (void)state;
    bioopt_puzzles *solved = parse(pooled);
    bioopt_run *run = train(solved, TINY "epochs=1 held_out=0", BIOOPT_STOP_COMPLETE);
    check_report(run, BIOOPT_FORMAT_TEXT, "4; 1 filtered out");
    check_report(run, BIOOPT_FORMAT_TEXT, "2 to train on, 0 held out");
    check_report(run, BIOOPT_FORMAT_JSON, "\"held_out\": null");
    bioopt_run_destroy(run);
    for (char settings[] = TINY "epochs=0 filter=false held_out=0.5 seed=0";
         settings[sizeof settings - 2] <= '9'; settings[sizeof settings - 2]++) {
        run = train(solved, settings, BIOOPT_STOP_COMPLETE);
        const syllabus *course = &job_of(run)->course;
        assert_int_equal(course->training.count + course->held_out.count, 4);
        assert_int_equal(course->training.count * course->held_out.count, 3);
        bioopt_run_destroy(run);
    }
    bioopt_puzzles_destroy(solved);
}

static void test_the_report(void **state)
{
    bioopt_run *run = train(*state, FCN, BIOOPT_STOP_COMPLETE);
    check_report(run, BIOOPT_FORMAT_TEXT, "90 to train on, 10 held out");
    check_report(run, BIOOPT_FORMAT_TSV, "held_out_loss\n0\t0\tNA\t");
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_imitate_report(run, BIOOPT_FORMAT_JSON, &text));
    json_reader json = json_begin_reading(source_memory("report", text->bytes, text->size));
    const json_node *held_out = json_get_object(&json, json.root, "held_out");
    const json_node *teachers = json_get_object(&json, held_out, "demonstrators");

    const imitation *job = job_of(run);
    bioopt_puzzles *kept_out = NULL;
    assert_ok(records_create(&kept_out));
    for (size_t i = 0; i < 10; i++) {
        assert_ok(
            records_add_range(kept_out, job->course.list, job->course.held_out.records[i], 1));
    }
    assert_near(json_get_real(&json, held_out, "loss"), job->best_point.held_out_loss, 1e-8);
    bioopt_clone *clone = take_clone(run);
    assert_near(json_get_real(&json, held_out, "score"), clone_score(clone, kept_out) / 10, 1e-6);
    assert_near(json_get_real(&json, held_out, "optimum"), legal_score(kept_out) / 10, 1e-6);
    assert_near(json_get_real(&json, teachers, "cosine"), 1, 1e-6);
    assert_ok(json_end_reading(&json));
    bioopt_clone_destroy(clone);
    bioopt_puzzles_destroy(kept_out);
    bioopt_buffer_destroy(text);
}

static void test_a_diverging_loss_keeps_good_weights(void **state)
{
    bioopt_run *run = train(*state, FCN "learning_rate=1e9", BIOOPT_STOP_DIVERGED);
    const char *note = NULL;
    assert_ok(bioopt_run_note(run, 0, &note));
    assert_contains(note, "diverged");
    assert_ok(bioopt_run_note(run, 1, &note));
    assert_contains(note, "untrained");
    assert_true(same_clones(take_clone(run), imitate(*state, FCN "epochs=0")));
}

static void test_stopping_early_leaves_a_model(void **state)
{
    bioopt_run *run = train(*state, TINY "time_limit=0.05 epochs=1000000", BIOOPT_STOP_TIME_LIMIT);
    const imitation *job = job_of(run);
    assert_int_equal(job->curve[job->curve_count - 1].steps, job->coach.steps);
    bioopt_run_destroy(run);

    assert_ok(try_start(*state, TINY "epochs=1000", &run));
    job = job_of(run);
    while (job->curve_count < 2) {
        assert_ok(bioopt_run_advance(run, 0, NULL));
    }
    const long allocations = allocations_so_far();
    assert_ok(bioopt_run_advance(run, 0, NULL));
    assert_int_equal(allocations_so_far(), allocations);
    bioopt_run_cancel(run);
    assert_ok(bioopt_run_finish(run));
    check_report(run, BIOOPT_FORMAT_TEXT, "cancelled\nKept            the weights of step 32\n");
    bioopt_run_destroy(run);
}

static void test_bad_requests_are_refused(void **state)
{
    bioopt_puzzles *unsolved = simulate(small, 0, 2);
    bioopt_run *run = NULL;
    assert_fails(try_start(unsolved, "", &run), BIOOPT_ERROR_INPUT, "record 1 has no solution");
    assert_fails(try_start(*state, "network=transformer heads=7", &run), BIOOPT_ERROR_OPTION,
                 "does not divide");
    bioopt_clone *clone = imitate(*state, TINY "epochs=0");
    bioopt_options *options = NULL;
    assert_ok(bioopt_play_options_create(&options));
    set_options(options, "player=greedy");
    assert_fails(bioopt_clone_play_start(clone, unsolved, options, &run), BIOOPT_ERROR_OPTION,
                 "player cannot go with a model");
    const bioopt_clone *twins[] = {clone, clone};
    const char *const names[] = {"twin", "twin"};
    assert_fails(bioopt_clone_compare_start(twins, names, 2, unsolved, NULL, &run),
                 BIOOPT_ERROR_INPUT, "two models have the name 'twin'");
    bioopt_options_destroy(options);
    bioopt_clone_destroy(clone);
    bioopt_puzzles_destroy(unsolved);
}

typedef struct {
    bioopt_puzzles *solved;
    bioopt_options *options;
} lesson_plan;

static bioopt_status train_and_report(void *context)
{
    const lesson_plan *plan = context;
    bioopt_run *run = NULL;
    bioopt_buffer *text = NULL;
    TRY(bioopt_imitate_start(plan->solved, plan->options, &run));
    bioopt_status status = bioopt_run_finish(run);
    if (status == BIOOPT_OK) {
        status = bioopt_imitate_report(run, BIOOPT_FORMAT_TEXT, &text);
    }
    bioopt_buffer_destroy(text);
    bioopt_run_destroy(run);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    lesson_plan plan = {.solved = parse(pooled)};
    assert_ok(bioopt_imitate_options_create(&plan.options));
    set_options(plan.options, TINY "epochs=1 threads=1");
    fail_each_allocation(train_and_report, &plan);
    bioopt_options_destroy(plan.options);
    bioopt_puzzles_destroy(plan.solved);
}

static int make_demonstrations(void **state)
{
    *state = demonstrate(0, 100);
    return 0;
}

static int free_demonstrations(void **state)
{
    bioopt_puzzles_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_training_is_what_earns_the_score),
        cmocka_unit_test(test_one_model_plays_every_size),
        cmocka_unit_test(test_the_papers_sizes),
        cmocka_unit_test(test_the_seed_decides_and_not_the_threads),
        cmocka_unit_test(test_a_file_gives_the_same_model_or_is_refused),
        cmocka_unit_test(test_the_filter_and_the_split_go_by_puzzle),
        cmocka_unit_test(test_the_report),
        cmocka_unit_test(test_a_diverging_loss_keeps_good_weights),
        cmocka_unit_test(test_stopping_early_leaves_a_model),
        cmocka_unit_test(test_bad_requests_are_refused),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, make_demonstrations, free_demonstrations);
}
