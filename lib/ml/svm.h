/* The linear SVM that every solver here fits. One machine tells a class (y = 1) from the rest
 * (y = -1), by the weights w that minimise
 *
 *     |w|^2 / 2 + sum over samples of cost * max(0, 1 - y w.x)^2
 *
 * where x ends with a constant 1, so the intercept is the last weight and is penalised too. Two
 * classes need only the second one's machine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    WEIGHT_OWN_CLASS,  /* every sample has the balanced weight of its own class */
    WEIGHT_ONE_VS_REST /* with three classes or more, the rest have weight 1, as in scikit-learn */
} svm_weighting;

typedef struct {
    double cost; /* C */
    svm_weighting weighting;
} svm_settings;

static inline size_t svm_machines(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

static inline size_t svm_positive_class(size_t classes, size_t machine)
{
    return classes == 2 ? 1 : machine;
}

/* The cost of a sample whose class has `class_size` of the `samples` training samples. */
static inline double svm_sample_cost(svm_settings settings, size_t samples, size_t classes,
                                     size_t class_size, bool positive)
{
    const bool balanced = positive || classes == 2 || settings.weighting == WEIGHT_OWN_CLASS;
    return settings.cost * (balanced ? (double)samples / (double)(classes * class_size) : 1);
}
