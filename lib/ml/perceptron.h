/* A small neural network that classifies: one hidden layer of ReLUs, and a softmax. */
#pragma once

#include "ml/arena.h"
#include "ml/moments.h"
#include "ml/network/training.h"
#include "ml/splits.h"

enum { MOST_HIDDEN = 1000 };

/* For network_tensor(). */
enum { HIDDEN_WEIGHTS, HIDDEN_BIASES, OUTPUT_WEIGHTS, OUTPUT_BIASES };

typedef struct {
    int64_t hidden;
    int64_t steps;
    double rate;
    double weight_decay;
} perceptron_settings;

/* A zeroed one is empty. */
typedef struct {
    size_t features;
    size_t hidden;
    size_t classes;
    network *net;
} perceptron;

/* Builds the network, once the three sizes are set. */
CHECKED bioopt_status perceptron_build(perceptron *self);
void perceptron_clear(perceptron *self);

/* Readies a pass to classify one sample at a time, and fills each class's probability with it. */
CHECKED bioopt_status perceptron_ready(const perceptron *self, network_pass *pass);
void perceptron_classify(const perceptron *self, network_pass *pass, const float *row,
                         double *probabilities);

typedef struct {
    perceptron_settings settings;
    uint64_t seed;
    const labelling *set;
    const float *values; /* of all the set's samples */
    size_t features;
    size_t sample_stride;
    size_t feature_stride;
    const uint32_t *order; /* the samples to train on, then the others; NULL for set order */
    size_t train_size;
} perceptron_data;

/* One thread's means of training many. It allocates only when the sizes change. A zeroed one is
 * empty. */
typedef struct {
    perceptron model; /* takes standardised rows */
    network_pass pass;
    adam optimiser;
    const perceptron_data *data;

    arena space;
    uint32_t *samples;     /* the training ones shuffled, then the others as they were given */
    moments *scales;       /* [feature], of the training samples */
    float *rows;           /* [place in samples][feature], standardised */
    float *column;         /* [place] */
    float *class_weights;  /* they sum to 1 over the training samples */
    float *targets;        /* [class] */
    float *logit_gradient; /* [place in a batch][class] */
    double *probabilities; /* [place after the training samples][class] */
} perceptron_trainer;

/* Trains new weights, and fills self->probabilities for the samples that it did not train on. */
CHECKED bioopt_status perceptron_train(perceptron_trainer *self, const perceptron_data *data);
void perceptron_trainer_clear(perceptron_trainer *self);

/* Fills an empty perceptron that takes the values as they are. A feature's importance is its share
 * of the rise in the training loss when each feature in turn is held at its mean. */
CHECKED bioopt_status perceptron_fit(perceptron *self, const perceptron_data *data,
                                     double *importances);
