/* The kernel against liblinear, and liblinear against the definition of the SVM. */
#include "support/support.h"

#include "core/memory.h"
#include "ml/liblinear.h"
#include "ml/scorer.h"
#include "ml/svm_kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SETS = 21, SPLITS = 3, CANDIDATES = 80, MOST_WEIGHTS = 256 };

typedef enum {
    ORDINARY,
    CONSTANT,
    DUPLICATE,
    SEPARABLE,
    SPARSE,
    ENORMOUS,
    FEATURE_KINDS
} feature_kind;

typedef struct {
    size_t samples;
    size_t features;
    size_t classes;
    svm_settings settings;
    bool unit_rows;
    bool grouped;
} shape;

static const shape shapes[] = {
    {33, 5, 2, {0.1, WEIGHT_OWN_CLASS}, false, false},
    {200, 10, 4, {0.1, WEIGHT_OWN_CLASS}, false, false},
    {120, 3, 7, {1, WEIGHT_OWN_CLASS}, false, false},
    {12, 20, 2, {1, WEIGHT_OWN_CLASS}, false, false},
    {90, 4, 3, {1, WEIGHT_ONE_VS_REST}, false, false},
    {60, 1, 2, {10, WEIGHT_OWN_CLASS}, false, false},
    {70, 4, 3, {0.1, WEIGHT_OWN_CLASS}, false, true},
};

typedef struct {
    labelling set;
    split_set splits;
    float *table;
    uint32_t *sets;
    set_score scores[SETS];
    score_request request;
} problem;

static float feature_value(feature_kind kind, rng *random, size_t row, uint32_t label)
{
    const double signal = (double)((row + label) % 3) - 1;
    const double ordinary = 0.7 * signal + rng_normal(random);
    switch (kind) {
    case CONSTANT:
        return (float)(row % 4);
    case SEPARABLE:
        return (float)(2 * signal + 0.05 * ordinary);
    case SPARSE:
        return rng_chance(random, 0.1) ? 3 : 0;
    case ENORMOUS:
        return (float)(1e4 * ordinary);
    default:
        return (float)ordinary;
    }
}

/* Half of the features are of `kind`. Class 0 is the largest, so that the weights matter. */
static void problem_init(problem *self, shape of, feature_kind kind)
{
    rng random = rng_stream(of.samples, kind);
    uint32_t labels[256] = {0};
    uint32_t groups[256] = {0};
    for (size_t i = 0; i < of.samples; i++) {
        labels[i] = (uint32_t)(i % (of.classes + 1) % of.classes);
    }
    assert_ok(labelling_init(&self->set, labels, NULL, of.samples, of.classes));
    for (uint32_t i = 0; i < of.samples; i++) {
        groups[i] = (uint32_t)sqrt(3 * i);
    }
    assert_ok(of.grouped ? labelling_group(&self->set, groups, NULL, of.samples) : BIOOPT_OK);
    assert_ok(splits_init(&self->splits, &self->set, (split_rule){0.3, false, 1}, SPLITS));
    splits_draw(&self->splits, &random);
    assert_ok(ALLOC(self->table, CANDIDATES * of.samples));
    for (size_t cell = 0; cell < CANDIDATES * of.samples; cell++) {
        const size_t row = cell / of.samples;
        const size_t i = cell % of.samples;
        self->table[cell] = kind == DUPLICATE && row % 2
                                ? self->table[i]
                                : feature_value(row % 2 ? kind : ORDINARY, &random, row, labels[i]);
    }
    assert_ok(ALLOC(self->sets, SETS * of.features));
    for (size_t i = 0; i < SETS * of.features; i++) {
        self->sets[i] = (uint32_t)rng_below(&random, CANDIDATES);
    }
    self->request = (score_request){
        .settings = {.unit_rows = of.unit_rows, .svm = of.settings},
        .splits = &self->splits,
        .table = self->table,
        .features = of.features,
        .sets = self->sets,
        .count = SETS,
        .scores = self->scores,
    };
    assert_ok(ALLOC(self->request.weights, SETS * SPLITS * MOST_WEIGHTS));
}

static void problem_clear(problem *self)
{
    labelling_clear(&self->set);
    splits_clear(&self->splits);
    memory_free(self->table);
    memory_free(self->sets);
    memory_free(self->request.weights);
}

/* Returns how many sets went to liblinear. */
static uint64_t score(problem *self, svm_solver solver, const char *isa, size_t threads)
{
    scorer *judge = NULL;
    self->request.settings.solver = solver;
    setenv("BIOOPT_ISA", isa, 1);
    assert_ok(scorer_create(threads, &judge));
    assert_ok(scorer_run(judge, &self->request, 1, NULL));
    const uint64_t handed_over = scorer_liblinear_sets(judge);
    scorer_destroy(judge);
    return handed_over;
}

/* One set's values, as a row of features for each sample. */
static svm_data gather(const problem *self, size_t set, size_t split, float *values)
{
    const size_t features = self->request.features;
    for (size_t i = 0; i < self->set.samples; i++) {
        for (size_t j = 0; j < features; j++) {
            values[i * features + j] =
                self->table[self->sets[set * features + j] * self->set.samples + i];
        }
    }
    return (svm_data){values,
                      features,
                      features,
                      1,
                      &self->set,
                      splits_order(&self->splits, split),
                      self->splits.train_sizes[split]};
}

static double decision(const svm_data *data, const double *weights, size_t machine, size_t sample)
{
    weights += machine * (data->features + 1);
    double sum = weights[data->features];
    for (size_t j = 0; j < data->features; j++) {
        sum += weights[j] * data->values[sample * data->features + j];
    }
    return sum;
}

static double class_score(const svm_data *data, const double *weights, size_t class, size_t sample)
{
    if (data->set->classes == 2) {
        return class == 1 ? decision(data, weights, 0, sample) : 0;
    }
    return decision(data, weights, class, sample);
}

static size_t called(const svm_data *data, const double *weights, size_t sample)
{
    size_t best = 0;
    for (size_t c = 1; c < data->set->classes; c++) {
        if (class_score(data, weights, c, sample) > class_score(data, weights, best, sample)) {
            best = c;
        }
    }
    return best;
}

typedef struct {
    size_t cases;
    size_t agreed;
} agreement;

static void compare_fit(const problem *self, const liblinear *oracle, size_t set, size_t split,
                        agreement *tally)
{
    float values[2048] = {0};
    double exact[MOST_WEIGHTS];
    double ours[MOST_WEIGHTS] = {0};
    const svm_data data = gather(self, set, split, values);
    const size_t count = svm_machines(self->set.classes) * (data.features + 1);
    assert_ok(liblinear_fit(oracle, &data, self->request.settings.svm, 1e-12, exact));
    for (size_t i = 0; i < count; i++) {
        ours[i] = self->request.weights[(set * SPLITS + split) * count + i];
    }
    for (size_t i = data.chosen_count; i < self->set.samples; i++) {
        /* Classes can tie exactly, as for a sample of zeros. Either is then the right answer. */
        const size_t sample = data.chosen[i];
        const double shortfall = class_score(&data, exact, called(&data, exact, sample), sample) -
                                 class_score(&data, exact, called(&data, ours, sample), sample);
        tally->cases++;
        tally->agreed += shortfall < 1e-7;
    }
}

static void kernel_predicts_as_liblinear_does(void **state)
{
    (void)state;
    liblinear oracle = {0};
    assert_ok(liblinear_open(&oracle));
    for (feature_kind kind = ORDINARY; kind < FEATURE_KINDS; kind++) {
        agreement tally = {0};
        uint64_t handed_over = 0;
        for (size_t s = 0; s < LENGTH(shapes); s++) {
            problem self;
            problem_init(&self, shapes[s], kind);
            handed_over += score(&self, SOLVER_KERNEL, "", 1);
            for (size_t fit = 0; fit < SETS * SPLITS; fit++) {
                compare_fit(&self, &oracle, fit / SPLITS, fit % SPLITS, &tally);
            }
            problem_clear(&self);
        }
        print_message("kind %d: %zu of %zu agree; %d sets handed to liblinear\n", kind,
                      tally.agreed, tally.cases, (int)handed_over);
        assert_between((double)tally.agreed / (double)tally.cases, 0.999, 1);
        /* Or the test would only compare liblinear with itself. */
        assert_true(kind == ENORMOUS || handed_over <= 3);
    }
    liblinear_close(&oracle);
}

/* With the test above, this holds every instruction set to liblinear. */
static void every_instruction_set_and_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < LENGTH(shapes) * FEATURE_KINDS; trial++) {
        shape of = shapes[trial % LENGTH(shapes)];
        of.unit_rows = trial % 5 == 0;
        problem widest;
        problem other;
        problem_init(&widest, of, (feature_kind)(trial / LENGTH(shapes)));
        problem_init(&other, of, (feature_kind)(trial / LENGTH(shapes)));
        if (score(&widest, SOLVER_KERNEL, "", 1) == 0) { /* liblinear's bits depend on the CPU */
            fingerprint("svm_kernel", widest.scores, sizeof widest.scores);
        }
        for (cpu_isa isa = ISA_BASELINE; isa < ISA_COUNT; isa++) {
            score(&other, SOLVER_KERNEL, cpu_isa_name(isa), 1 + isa);
            assert_memory_equal(widest.scores, other.scores, sizeof widest.scores);
            for (size_t i = 0; i < SETS * SPLITS * MOST_WEIGHTS; i++) {
                assert_true(widest.request.weights[i] == other.request.weights[i]);
            }
        }
        problem_clear(&widest);
        problem_clear(&other);
    }
}

static double cost_by_definition(const svm_data *data, svm_settings settings, size_t sample,
                                 bool positive)
{
    const labelling *set = data->set;
    double alike = 0;
    for (size_t i = 0; i < data->chosen_count; i++) {
        alike += set->labels[data->chosen[i]] == set->labels[sample];
    }
    const bool plain = settings.weighting == WEIGHT_ONE_VS_REST && set->classes > 2 && !positive;
    return settings.cost *
           (plain ? 1 : (double)data->chosen_count / ((double)set->classes * alike));
}

static void assert_gradient_vanishes(const svm_data *data, svm_settings settings,
                                     const double *weights, size_t machine)
{
    for (size_t j = 0; j <= data->features; j++) {
        double gradient = weights[machine * (data->features + 1) + j];
        for (size_t i = 0; i < data->chosen_count; i++) {
            const size_t sample = data->chosen[i];
            const bool positive =
                data->set->labels[sample] == (data->set->classes == 2 ? 1 : machine);
            const double y = positive ? 1 : -1;
            const double x = j < data->features ? data->values[sample * data->features + j] : 1;
            gradient -= 2 * cost_by_definition(data, settings, sample, positive) * y * x *
                        fmax(0, 1 - y * decision(data, weights, machine, sample));
        }
        assert_near(gradient, 0, 1e-4);
    }
}

static void liblinear_finds_the_optimum_of_the_weighted_problem(void **state)
{
    (void)state;
    liblinear solver = {0};
    assert_ok(liblinear_open(&solver));
    for (size_t s = 0; s < LENGTH(shapes); s++) {
        problem self;
        problem_init(&self, shapes[s], ORDINARY);
        float values[2048] = {0};
        double weights[MOST_WEIGHTS] = {0};
        const svm_data data = gather(&self, 0, 0, values);
        assert_ok(liblinear_fit(&solver, &data, shapes[s].settings, 1e-8, weights));
        for (size_t machine = 0; machine < svm_machines(shapes[s].classes); machine++) {
            assert_gradient_vanishes(&data, shapes[s].settings, weights, machine);
        }
        problem_clear(&self);
    }
    liblinear_close(&solver);
}

static void scores_are_class_balanced_means_over_the_test_samples(void **state)
{
    (void)state;
    problem self;
    problem_init(&self, shapes[1], ORDINARY);
    score(&self, SOLVER_KERNEL, "", 1);
    const size_t classes = self.set.classes;
    double loss = 0;
    double accuracy = 0;
    for (size_t split = 0; split < SPLITS; split++) {
        float values[2048] = {0};
        double weights[MOST_WEIGHTS] = {0};
        const svm_data data = gather(&self, 0, split, values);
        for (size_t i = 0; i < classes * (data.features + 1); i++) {
            weights[i] = self.request.weights[split * classes * (data.features + 1) + i];
        }
        for (size_t i = data.chosen_count; i < self.set.samples; i++) {
            const size_t label = self.set.labels[data.chosen[i]];
            const double share = 1.0 / (double)(SPLITS * classes * self.splits.wanted[label]);
            accuracy += share * (called(&data, weights, data.chosen[i]) == label);
            for (size_t c = 0; c < classes; c++) {
                const double margin =
                    (c == label ? 1 : -1) * decision(&data, weights, c, data.chosen[i]);
                loss += share * pow(fmax(0, 1 - margin), 2) / (double)classes;
            }
        }
    }
    assert_near(self.scores[0].loss, loss, 1e-5);
    assert_near(self.scores[0].accuracy, accuracy, 1e-5);
    problem_clear(&self);
}

static void unit_rows_keep_only_the_ratios(void **state)
{
    (void)state;
    const shape of = {40, 3, 2, {1, WEIGHT_ONE_VS_REST}, true, false};
    problem plain;
    problem scaled;
    problem_init(&plain, of, SPARSE);
    problem_init(&scaled, of, SPARSE);
    for (size_t cell = 0; cell < CANDIDATES * of.samples; cell++) {
        scaled.table[cell] *= (float)(1U << (cell % of.samples % 20));
    }
    score(&plain, SOLVER_KERNEL, "", 1);
    score(&scaled, SOLVER_KERNEL, "", 1);
    assert_memory_equal(plain.scores, scaled.scores, sizeof plain.scores);
    problem_clear(&plain);
    problem_clear(&scaled);
}

static void liblinear_serves_on_request_and_for_wide_sets(void **state)
{
    (void)state;
    problem self;
    problem_init(&self, shapes[0], ORDINARY);
    assert_int_equal(score(&self, SOLVER_KERNEL, "", 1), 0);
    const set_score by_kernel = self.scores[SETS - 1];
    assert_int_equal(score(&self, SOLVER_LIBLINEAR, "", 2), SETS);
    assert_near(self.scores[SETS - 1].loss, by_kernel.loss, 1e-3);
    problem_clear(&self);

    problem_init(&self,
                 (shape){30, SVM_KERNEL_WIDEST + 1, 2, {0.1, WEIGHT_OWN_CLASS}, false, false},
                 SEPARABLE);
    assert_int_equal(score(&self, SOLVER_KERNEL, "", 1), SETS);
    assert_near(self.scores[0].accuracy, 1, 1e-6);
    problem_clear(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_predicts_as_liblinear_does),
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(liblinear_finds_the_optimum_of_the_weighted_problem),
        cmocka_unit_test(scores_are_class_balanced_means_over_the_test_samples),
        cmocka_unit_test(unit_rows_keep_only_the_ratios),
        cmocka_unit_test(liblinear_serves_on_request_and_for_wide_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
