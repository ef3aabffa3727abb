#include "learn/q_trainer.h"

#include <string.h>

/* Two networks, a gradient and its two moments, and the guard's two. */
enum { WEIGHT_COPIES = 7 };

double q_trainer_bytes(const q_training *config, const q_network *online)
{
    const size_t widest = MAX(online->hidden, q_output_size(online));
    const size_t row = online->inputs + 4 * (online->layers + 1) * widest;
    return sizeof(float) * (WEIGHT_COPIES * (double)q_network_weights(online) +
                            (double)config->batch * (double)row);
}

bioopt_status q_trainer_init(q_trainer *self, const q_training *config, const q_network *online)
{
    const size_t batch = (size_t)config->batch;
    self->config = *config;
    self->online = online;
    TRY(network_copy(online->net, &self->lagging));
    TRY(adam_init(&self->optimiser, online->net, (adam_settings){.rate = config->learning_rate}));
    TRY(guard_init(&self->guard, online->net));
    TRY(network_pass_fit(&self->pass, online->net, (network_shape){batch, 1, 1}, true));
    TRY(ALLOC(self->drawn, batch));
    TRY(ALLOC(self->ahead, batch));
    TRY(ALLOC(self->preferred, batch));
    TRY(ALLOC(self->targets, batch));
    TRY(ALLOC_ALIGNED(self->inputs, batch * online->inputs));
    return ALLOC(self->slopes, batch * q_output_size(online));
}

void q_trainer_clear(q_trainer *self)
{
    network_destroy(self->lagging);
    adam_clear(&self->optimiser);
    guard_clear(&self->guard);
    network_pass_clear(&self->pass);
    memory_free((void *)self->drawn);
    memory_free((void *)self->ahead);
    memory_free(self->preferred);
    memory_free(self->targets);
    memory_free(self->inputs);
    memory_free(self->slopes);
    *self = (q_trainer){0};
}

static void draw_batch(q_trainer *self, const replay *memory, rng *random)
{
    for (size_t i = 0; i < (size_t)self->config.batch; i++) {
        const size_t slot = rng_below(random, memory->count);
        self->drawn[i] = replay_at(memory, slot);
        self->ahead[i] = replay_at(memory, slot + self->drawn[i]->span);
    }
}

static void gather_inputs(q_trainer *self, const replay_step *const *steps)
{
    const size_t inputs = self->online->inputs;
    for (size_t i = 0; i < (size_t)self->config.batch; i++) {
        memcpy(self->inputs + i * inputs, steps[i]->sight, inputs * sizeof *self->inputs);
    }
}

static void find_targets(q_trainer *self)
{
    const q_network *online = self->online;
    const size_t width = q_output_size(online);
    gather_inputs(self, self->ahead);
    const float *outputs = network_forward(&self->pass, online->net, self->inputs, NULL);
    for (size_t i = 0; i < (size_t)self->config.batch; i++) {
        self->preferred[i] = q_network_best(online, outputs + i * width, self->ahead[i]->sight);
    }
    outputs = network_forward(&self->pass, self->lagging, self->inputs, NULL);
    for (size_t i = 0; i < (size_t)self->config.batch; i++) {
        const float later =
            q_network_value(online, outputs + i * width, self->ahead[i]->sight, self->preferred[i]);
        self->targets[i] = (float)(self->drawn[i]->reward / online->reward_unit) +
                           self->drawn[i]->discount * later;
    }
}

/* Gives the mean loss. With optimism, a value that is too high is corrected less than one that is
 * too low, so it leans to the best of the outcomes that the network cannot tell apart. */
static double find_slopes(q_trainer *self, const float *outputs)
{
    const q_network *online = self->online;
    const size_t batch = (size_t)self->config.batch;
    const size_t width = q_output_size(online);
    memset(self->slopes, 0, batch * width * sizeof *self->slopes);
    double loss = 0;
    for (size_t i = 0; i < batch; i++) {
        const float *sight = self->drawn[i]->sight;
        const size_t action = (size_t)self->drawn[i]->action;
        const float value = q_network_value(online, outputs + i * width, sight, action);
        float slope = 0;
        loss += loss_huber(value - self->targets[i], &slope);
        slope *= (slope > 0 ? (float)(1 - self->config.optimism) : 1) / (float)batch;
        float *slopes = self->slopes + i * width;
        slopes[OUTPUT_STATE] = slopes[OUTPUT_ACTIONS + action] = slope;
        slopes[OUTPUT_TRUST] = slope * sight[online->inputs + action];
    }
    return loss / (double)batch;
}

bioopt_status q_trainer_update(q_trainer *self, const replay *memory, rng *random)
{
    network *net = self->online->net;
    draw_batch(self, memory, random);
    find_targets(self);
    gather_inputs(self, self->drawn);
    const double loss = find_slopes(self, network_forward(&self->pass, net, self->inputs, NULL));
    network_backward(&self->pass, net, self->slopes, self->optimiser.gradient);
    TRY(guarded_step(&self->guard, &self->optimiser, net, loss));
    if (++self->updates % (uint64_t)self->config.target_every == 0) {
        network_copy_weights(self->lagging, net);
    }
    return BIOOPT_OK;
}
