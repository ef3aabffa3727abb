/* Times fitness evaluations on one shape of data, for fitness.py:
 *
 *     fitness_rate TABLE SAMPLES FEATURES CLASSES COST SOLVER THREADS SECONDS NOISE TREES
 *
 * TABLE holds native floats, a row of samples for each candidate feature. Sample i is of class
 * i % CLASSES. SOLVER is "kernel", "liblinear", "forest" or "network". It prints evaluations a
 * second.
 *
 * liblinear is called directly, as a program built on it would: solver 2 at tolerance 1e-4, with
 * all classes in one call, and the test samples classified by predict(). */
#include "must.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/run.h"
#include "ml/scorer.h"

#include <linear.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPLITS = 5, MOST_CANDIDATES = 4096, SETS_PER_ROUND = 4800 };

typedef struct {
    labelling set;
    split_set splits;
    score_request request;
    size_t candidates;
    uint32_t *sets;
    rng random;
} workload;

static void read_table(workload *load, const char *path, size_t samples)
{
    float *table = NULL;
    must(ALLOC(table, MOST_CANDIDATES * samples));
    FILE *file = fopen(path, "rb");
    must(file ? BIOOPT_OK : FAIL_SYSTEM(path, "open"));
    load->candidates = fread(table, samples * sizeof *table, MOST_CANDIDATES, file);
    (void)fclose(file);
    load->request.table = table;
}

static void label_and_split(workload *load, size_t samples, size_t classes)
{
    uint32_t *labels = NULL;
    must(ALLOC(labels, samples));
    for (size_t i = 0; i < samples; i++) {
        labels[i] = (uint32_t)(i % classes);
    }
    must(labelling_init(&load->set, labels, NULL, samples, classes));
    memory_free(labels);
    const split_rule rule = {.test_fraction = 0.3, .least_train = 1};
    must(splits_init(&load->splits, &load->set, rule, SPLITS));
}

/* New splits and new sets of features, as a generation has. */
static void redraw(workload *load)
{
    splits_draw(&load->splits, &load->random);
    for (size_t i = 0; i < load->request.count * load->request.features; i++) {
        load->sets[i] = (uint32_t)rng_below(&load->random, load->candidates);
    }
}

static void print_nothing(const char *text)
{
    (void)text;
}

static void fit_and_test(const workload *load, size_t split, struct feature_node *nodes,
                         struct problem *problem)
{
    const uint32_t *order = splits_order(&load->splits, split);
    for (size_t i = 0; i < load->set.samples; i++) {
        problem->x[i] = nodes + order[i] * (load->request.features + 2);
        problem->y[i] = load->set.labels[order[i]];
    }
    const struct parameter parameter = {
        .solver_type = L2R_L2LOSS_SVC, .eps = 1e-4, .C = load->request.settings.svm.cost};
    struct model *model = train(problem, &parameter);
    for (size_t i = load->splits.train_sizes[split]; i < load->set.samples; i++) {
        load->request.scores[0].accuracy += (float)(predict(model, problem->x[i]) == problem->y[i]);
    }
    free_and_destroy_model(&model);
}

static void score_with_liblinear(const workload *load)
{
    const size_t samples = load->set.samples;
    const size_t features = load->request.features;
    struct problem problem = {
        .l = (int)load->splits.train_sizes[0], .n = (int)features + 1, .bias = 1};
    struct feature_node *nodes = NULL;
    must(ALLOC(nodes, samples * (features + 2)));
    must(ALLOC(problem.y, samples));
    must(memory_status(problem.x = memory_array(samples, sizeof(struct feature_node *))));
    for (size_t set = 0; set < load->request.count; set++) {
        struct feature_node *node = nodes;
        for (size_t i = 0; i < samples; i++) {
            for (size_t j = 0; j < features; j++) {
                const float value =
                    load->request.table[load->sets[set * features + j] * samples + i];
                *node++ = (struct feature_node){(int)j + 1, value};
            }
            *node++ = (struct feature_node){(int)features + 1, 1};
            *node++ = (struct feature_node){-1, 0};
        }
        for (size_t split = 0; split < SPLITS; split++) {
            fit_and_test(load, split, nodes, &problem);
        }
    }
    memory_free(nodes);
    memory_free(problem.y);
    memory_free(problem.x);
}

static double measure(workload *load, scorer *judge, double seconds)
{
    double elapsed = 0;
    size_t evaluations = 0;
    parallel_crew crew; /* as in a run */
    parallel_crew_open(&crew);
    while (elapsed < seconds) {
        redraw(load);
        const double start = run_clock();
        if (judge) {
            must(scorer_run(judge, &load->request, 1, NULL));
        } else {
            score_with_liblinear(load);
        }
        elapsed += run_clock() - start;
        evaluations += load->request.count;
    }
    parallel_crew_close(&crew);
    return (double)evaluations / elapsed;
}

int main(int argc, char **argv)
{
    if (argc != 11) {
        (void)fputs("usage: fitness_rate TABLE SAMPLES FEATURES CLASSES COST SOLVER THREADS "
                    "SECONDS NOISE TREES\n",
                    stderr);
        return 2;
    }
    static workload load;
    const size_t samples = strtoul(argv[2], NULL, 10);
    const size_t features = strtoul(argv[3], NULL, 10);
    const bool kernel = strcmp(argv[6], "kernel") == 0;
    const bool forest = strcmp(argv[6], "forest") == 0;
    const bool neural = strcmp(argv[6], "network") == 0;
    read_table(&load, argv[1], samples);
    label_and_split(&load, samples, strtoul(argv[4], NULL, 10));
    must(ALLOC(load.sets, SETS_PER_ROUND * features));
    must(ALLOC(load.request.scores, SETS_PER_ROUND));
    load.request.settings = (score_settings){
        .classifier = forest   ? CLASSIFIER_FOREST
                      : neural ? CLASSIFIER_NETWORK
                               : CLASSIFIER_SVM,
        .noise = strtod(argv[9], NULL),
        .svm.cost = strtod(argv[5], NULL),
        .forest = {.trees = strtol(argv[10], NULL, 10), .leaf_size = 1},
        .network = {.hidden = 16, .steps = 30, .rate = 0.1, .weight_decay = 0.1},
    };
    load.request.splits = &load.splits;
    load.request.features = features;
    load.request.sets = load.sets;
    load.request.count = kernel ? SETS_PER_ROUND : 16;
    scorer *judge = NULL;
    if (kernel || forest || neural) {
        must(scorer_create(strtoul(argv[7], NULL, 10), &judge));
    }
    set_print_string_function(print_nothing);
    printf("%.1f\n", measure(&load, judge, strtod(argv[8], NULL)));
    scorer_destroy(judge);
    return 0;
}
