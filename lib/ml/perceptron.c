/* Training is Adam on the class-balanced cross-entropy, for a fixed number of steps, at a rate that
 * falls evenly to 0. A step takes a batch of bounded size, so its cost does not grow with the
 * cohort. Features are standardised first, as so few steps could not make up for a bad scale. */
#include "ml/perceptron.h"

#include <string.h>

enum { LARGEST_BATCH = 64 };

bioopt_status perceptron_build(perceptron *self)
{
    TRY(network_create(self->features, &self->net));
    const network_node hidden = network_dense(self->net, "hidden", NETWORK_INPUT, self->hidden);
    network_dense(self->net, "output", network_relu(self->net, hidden), self->classes);
    return network_finish(self->net, 0);
}

void perceptron_clear(perceptron *self)
{
    network_destroy(self->net);
    *self = (perceptron){0};
}

static bioopt_status fit_pass(network_pass *pass, const perceptron *model, size_t batch,
                              bool training)
{
    return network_pass_fit(pass, model->net, (network_shape){batch, 1, 1}, training);
}

static void softmax(const float *logits, size_t classes, double *probabilities)
{
    float largest = logits[0];
    for (size_t c = 1; c < classes; c++) {
        largest = MAX(largest, logits[c]);
    }
    double sum = 0;
    for (size_t c = 0; c < classes; c++) {
        probabilities[c] = expf(logits[c] - largest);
        sum += probabilities[c];
    }
    for (size_t c = 0; c < classes; c++) {
        probabilities[c] /= sum;
    }
}

bioopt_status perceptron_ready(const perceptron *self, network_pass *pass)
{
    return fit_pass(pass, self, 1, false);
}

void perceptron_classify(const perceptron *self, network_pass *pass, const float *row,
                         double *probabilities)
{
    softmax(network_forward(pass, self->net, row, NULL), self->classes, probabilities);
}

void perceptron_trainer_clear(perceptron_trainer *self)
{
    perceptron_clear(&self->model);
    network_pass_clear(&self->pass);
    adam_clear(&self->optimiser);
    arena_clear(&self->space);
    *self = (perceptron_trainer){0};
}

static void lay_out(arena *space, void *user)
{
    perceptron_trainer *self = user;
    const size_t samples = self->data->set->samples;
    const size_t classes = self->model.classes;
    ARENA_TAKE(space, self->samples, samples);
    ARENA_TAKE(space, self->scales, self->model.features);
    ARENA_TAKE(space, self->rows, samples * self->model.features);
    ARENA_TAKE(space, self->column, samples);
    ARENA_TAKE(space, self->class_weights, classes);
    ARENA_TAKE(space, self->targets, classes);
    ARENA_TAKE(space, self->logit_gradient, LARGEST_BATCH * classes);
    ARENA_TAKE(space, self->probabilities, (samples - self->data->train_size) * classes);
}

static bioopt_status make_room(perceptron_trainer *self, const perceptron_data *data)
{
    const perceptron wanted = {data->features, (size_t)data->settings.hidden, data->set->classes,
                               NULL};
    if (!self->data || wanted.features != self->model.features ||
        wanted.hidden != self->model.hidden || wanted.classes != self->model.classes) {
        perceptron_trainer_clear(self);
        self->model = wanted;
        TRY(perceptron_build(&self->model));
        TRY(adam_init(&self->optimiser, self->model.net, (adam_settings){0}));
    }
    self->data = data;
    return arena_arrange(&self->space, lay_out, self);
}

static uint32_t label_at(const perceptron_trainer *self, size_t place)
{
    return self->data->set->labels[self->samples[place]];
}

static void deal_samples(perceptron_trainer *self, rng *random)
{
    const perceptron_data *data = self->data;
    for (uint32_t i = 0; i < data->set->samples; i++) {
        self->samples[i] = data->order ? data->order[i] : i;
    }
    rng_shuffle(random, self->samples, data->train_size);
    memset(self->class_weights, 0, self->model.classes * sizeof *self->class_weights);
    for (size_t i = 0; i < data->train_size; i++) {
        self->class_weights[label_at(self, i)]++;
    }
    for (size_t c = 0; c < self->model.classes; c++) {
        self->class_weights[c] = 1 / ((float)self->model.classes * MAX(self->class_weights[c], 1));
        self->targets[c] = 0;
    }
}

static void load_feature(perceptron_trainer *self, size_t feature)
{
    const perceptron_data *data = self->data;
    const float *values = data->values + feature * data->feature_stride;
    for (size_t i = 0; i < data->set->samples; i++) {
        self->column[i] = values[self->samples[i] * data->sample_stride];
    }
    self->scales[feature] = moments_of(self->column, data->train_size);
    for (size_t i = 0; i < data->set->samples; i++) {
        self->rows[i * data->features + feature] =
            standardise(self->scales[feature], self->column[i]);
    }
}

/* The weighted loss of the pass's batch, from the sample at `first`. `gradient` may be NULL. */
static double batch_loss(perceptron_trainer *self, size_t first, float *gradient)
{
    const size_t classes = self->model.classes;
    const float *logits = network_forward(&self->pass, self->model.net,
                                          self->rows + first * self->model.features, NULL);
    double loss = 0;
    for (size_t i = 0; i < self->pass.shape.batch; i++) {
        const uint32_t label = label_at(self, first + i);
        self->targets[label] = self->class_weights[label];
        loss += loss_cross_entropy(logits + i * classes, self->targets, NULL, classes,
                                   gradient ? gradient + i * classes : NULL);
        self->targets[label] = 0;
    }
    return loss;
}

/* The batches are of one size and spread evenly, so neighbours may share a few samples. */
static bioopt_status descend(perceptron_trainer *self)
{
    const perceptron_settings settings = self->data->settings;
    const size_t count = self->data->train_size;
    const size_t batches = MAX((count + LARGEST_BATCH - 1) / LARGEST_BATCH, 1);
    const size_t size = (count + batches - 1) / batches;
    TRY(fit_pass(&self->pass, &self->model, size, true));
    adam_restart(&self->optimiser, self->model.net);
    self->optimiser.settings.weight_decay = settings.weight_decay;
    for (size_t step = 0; step < (size_t)settings.steps; step++) {
        batch_loss(self, step % batches * count / batches, self->logit_gradient);
        network_backward(&self->pass, self->model.net, self->logit_gradient,
                         self->optimiser.gradient);
        self->optimiser.settings.rate = settings.rate * (1 - (double)step / (double)settings.steps);
        if (!adam_step(&self->optimiser, self->model.net)) {
            return FAIL(BIOOPT_ERROR_STATE,
                        "the network's loss diverged: lower option learning_rate");
        }
    }
    return BIOOPT_OK;
}

static bioopt_status classify_others(perceptron_trainer *self)
{
    const size_t classes = self->model.classes;
    const size_t first = self->data->train_size;
    const size_t count = self->data->set->samples - first;
    if (count == 0) {
        return BIOOPT_OK;
    }
    TRY(fit_pass(&self->pass, &self->model, count, false));
    const float *logits = network_forward(&self->pass, self->model.net,
                                          self->rows + first * self->model.features, NULL);
    for (size_t i = 0; i < count; i++) {
        softmax(logits + i * classes, classes, self->probabilities + i * classes);
    }
    return BIOOPT_OK;
}

bioopt_status perceptron_train(perceptron_trainer *self, const perceptron_data *data)
{
    TRY(make_room(self, data));
    rng random = {data->seed};
    deal_samples(self, &random);
    for (size_t j = 0; j < data->features; j++) {
        load_feature(self, j);
    }
    network_randomise(self->model.net, rng_next(&random));
    TRY(descend(self));
    return classify_others(self);
}

static bioopt_status weigh_features(perceptron_trainer *self, double *importances)
{
    const size_t features = self->model.features;
    TRY(fit_pass(&self->pass, &self->model, self->data->train_size, false));
    const double loss = batch_loss(self, 0, NULL);
    double total = 0;
    for (size_t j = 0; j < features; j++) {
        for (size_t i = 0; i < self->data->train_size; i++) {
            self->rows[i * features + j] = 0;
        }
        importances[j] = fmax(batch_loss(self, 0, NULL) - loss, 0);
        total += importances[j];
        load_feature(self, j);
    }
    for (size_t j = 0; total > 0 && j < features; j++) {
        importances[j] /= total;
    }
    return BIOOPT_OK;
}

/* Has the hidden layer do the standardising. */
static void absorb_scales(const perceptron *self, const moments *scales)
{
    float *weights = network_tensor(self->net, HIDDEN_WEIGHTS, NULL);
    float *biases = network_tensor(self->net, HIDDEN_BIASES, NULL);
    for (size_t j = 0; j < self->features; j++) {
        for (size_t unit = 0; unit < self->hidden; unit++, weights++) {
            *weights = (float)(*weights / scales[j].deviation);
            biases[unit] -= (float)(*weights * scales[j].mean);
        }
    }
}

bioopt_status perceptron_fit(perceptron *self, const perceptron_data *data, double *importances)
{
    perceptron_trainer trainer = {0};
    bioopt_status status = perceptron_train(&trainer, data);
    if (status == BIOOPT_OK) {
        status = weigh_features(&trainer, importances);
        absorb_scales(&trainer.model, trainer.scales);
        *self = trainer.model;
        trainer.model.net = NULL;
    }
    perceptron_trainer_clear(&trainer);
    return status;
}
