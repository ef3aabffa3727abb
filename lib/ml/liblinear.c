/* The one place that calls liblinear. Only its primal solvers are used: the others call rand(). */
#include "ml/liblinear.h"

#include "core/memory.h"
#include "ml/loading.h"

#include <dlfcn.h>
#include <linear.h>
#include <math.h>
#include <string.h>

static void print_nothing(const char *text)
{
    (void)text;
}

/* It is opened by name for two reasons. A host program's own train() would capture a plain call.
 * And it brings in a BLAS, whose loading takes longer than many a whole command that has no use
 * for it; so, once loaded, it stays. */
bioopt_status liblinear_open(liblinear *solver)
{
    void (*set_print_hook)(void (*print)(const char *text)) = NULL;
    solver->library = dlopen(LIBLINEAR_SONAME, RTLD_LAZY | RTLD_NODELETE);
    if (!find_function(solver->library, "train", &solver->train) ||
        !find_function(solver->library, "free_and_destroy_model", &solver->destroy_model) ||
        !find_function(solver->library, "set_print_string_function", &set_print_hook)) {
        return FAIL(BIOOPT_ERROR_FILE, "cannot load liblinear: %s", dlerror());
    }
    set_print_hook(print_nothing);
    return BIOOPT_OK;
}

void liblinear_close(liblinear *solver)
{
    if (solver->library) {
        dlclose(solver->library);
    }
    *solver = (liblinear){0};
}

typedef struct {
    const svm_data *data;
    labelling train;
    double *class_costs;
    struct feature_node *nodes;
    struct problem problem;
    struct parameter parameter;
    int side_labels[2];
    double side_costs[2];
} fitting;

static bioopt_status fitting_init(fitting *fit, const svm_data *data)
{
    const size_t samples = data->chosen ? data->chosen_count : data->set->samples;
    fit->data = data;
    fit->problem = (struct problem){.l = (int)samples, .n = (int)data->features + 1, .bias = -1};
    TRY(labelling_init(&fit->train, data->set->labels, data->chosen, samples, data->set->classes));
    TRY(ALLOC(fit->class_costs, data->set->classes));
    TRY(ALLOC(fit->nodes, samples * (data->features + 2)));
    TRY(ALLOC(fit->problem.y, samples));
    return memory_status(fit->problem.x = memory_array(samples, sizeof(struct feature_node *)));
}

static void fitting_clear(fitting *fit)
{
    labelling_clear(&fit->train);
    memory_free(fit->class_costs);
    memory_free(fit->nodes);
    memory_free(fit->problem.y);
    memory_free(fit->problem.x);
}

static void set_sample(fitting *fit, size_t i, double scale, double target)
{
    const svm_data *data = fit->data;
    const float *values = data->values + (data->chosen ? data->chosen[i] : i) * data->sample_stride;
    struct feature_node *row = fit->nodes + i * (data->features + 2);
    for (size_t j = 0; j <= data->features; j++) {
        const double value = j < data->features ? values[j * data->feature_stride] : 1;
        row[j] = (struct feature_node){(int)j + 1, scale * value};
    }
    row[data->features + 1].index = -1;
    fit->problem.x[i] = row;
    fit->problem.y[i] = target;
}

/* Solver 2 takes one cost for each side. */
static void pose_classification(fitting *fit, size_t positive, size_t negative, double tolerance)
{
    for (size_t i = 0; i < fit->train.samples; i++) {
        set_sample(fit, i, 1, fit->train.labels[i] == positive ? 1 : -1);
    }
    fit->side_labels[0] = 1;
    fit->side_labels[1] = -1;
    fit->side_costs[0] = fit->class_costs[positive];
    fit->side_costs[1] = fit->class_costs[negative];
    fit->parameter = (struct parameter){.solver_type = L2R_L2LOSS_SVC,
                                        .eps = tolerance,
                                        .C = 1,
                                        .nr_weight = 2,
                                        .weight_label = fit->side_labels,
                                        .weight = fit->side_costs};
}

/* liblinear has no cost for each sample, but its regression can pose the same problem. With
 * s = sqrt(cost), features s x, the target y (s + p) and a tube of radius p, a sample's loss
 * max(0, |target - w.sx| - p)^2 is cost * max(0, 1 - y w.x)^2 until its margin nears 2p / s. */
static void pose_regression(fitting *fit, size_t positive, double tolerance)
{
    const double tube = 0x1p16;
    for (size_t i = 0; i < fit->train.samples; i++) {
        const double scale = sqrt(fit->class_costs[fit->train.labels[i]]);
        set_sample(fit, i, scale, (fit->train.labels[i] == positive ? 1 : -1) * (scale + tube));
    }
    fit->parameter = (struct parameter){.solver_type = L2R_L2LOSS_SVR,
                                        .eps = tolerance / (double)fit->train.classes,
                                        .C = 1,
                                        .p = tube};
}

static void pose(fitting *fit, svm_settings settings, size_t positive, double tolerance)
{
    const labelling *train = &fit->train;
    for (size_t c = 0; c < train->classes; c++) {
        fit->class_costs[c] = svm_sample_cost(settings, train->samples, train->classes,
                                              train->sizes[c], c == positive);
    }
    const size_t negative = positive == 0 ? 1 : 0;
    bool rest_alike = true;
    for (size_t c = 0; c < train->classes; c++) {
        rest_alike &= c == positive || fit->class_costs[c] == fit->class_costs[negative];
    }
    if (rest_alike) {
        pose_classification(fit, positive, negative, tolerance);
    } else {
        pose_regression(fit, positive, tolerance);
    }
}

bioopt_status liblinear_fit(const liblinear *solver, const svm_data *data, svm_settings settings,
                            double tolerance, double *weights)
{
    fitting fit = {0};
    const bioopt_status status = fitting_init(&fit, data);
    const size_t classes = data->set->classes;
    const size_t width = data->features + 1;
    for (size_t machine = 0; status == BIOOPT_OK && machine < svm_machines(classes); machine++) {
        pose(&fit, settings, svm_positive_class(classes, machine), tolerance);
        /* Given the labels 1 and -1, liblinear always makes 1 the positive side. */
        struct model *model = solver->train(&fit.problem, &fit.parameter);
        memcpy(weights + machine * width, model->w, width * sizeof *weights);
        solver->destroy_model(&model);
    }
    fitting_clear(&fit);
    return status;
}
