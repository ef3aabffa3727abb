/* Cross-entropy, Adam and the watch for divergence. */
#include "ml/network/training.h"

#include "core/memory.h"
#include "ml/network/layer.h"

#include <math.h>
#include <string.h>

double loss_cross_entropy(const float *logits, const float *targets, const uint8_t *allowed,
                          size_t count, float *gradient)
{
    float top = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        top = !allowed || allowed[i] ? MAX(top, logits[i]) : top;
    }
    double sum = 0;
    double weight = 0;
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        float odds = 0;
        if (!allowed || allowed[i]) {
            odds = expf(logits[i] - top);
            weight += targets[i];
            loss += (double)targets[i] * (top - logits[i]);
        }
        sum += odds;
        if (gradient) {
            gradient[i] = odds;
        }
    }
    for (size_t i = 0; gradient && i < count; i++) {
        gradient[i] = !allowed || allowed[i] ? (float)(weight / sum) * gradient[i] - targets[i] : 0;
    }
    return weight == 0 ? 0 : loss + weight * log(sum);
}

bioopt_status adam_init(adam *optimiser, const network *net, adam_settings settings)
{
    *optimiser = (adam){.settings = settings};
    TRY(ALLOC_ALIGNED(optimiser->gradient, net->size));
    TRY(ALLOC_ALIGNED(optimiser->mean, net->learned));
    return ALLOC_ALIGNED(optimiser->square, net->learned);
}

void adam_clear(adam *optimiser)
{
    memory_free(optimiser->gradient);
    memory_free(optimiser->mean);
    memory_free(optimiser->square);
    *optimiser = (adam){0};
}

void adam_restart(adam *optimiser, const network *net)
{
    memset(optimiser->gradient, 0, net->size * sizeof(float));
    memset(optimiser->mean, 0, net->learned * sizeof(float));
    memset(optimiser->square, 0, net->learned * sizeof(float));
    optimiser->steps = 0;
}

void adam_gather(adam *optimiser, const network *net, float *gradient)
{
    net->arrays->add(optimiser->gradient, gradient, net->size, optimiser->gradient);
    memset(gradient, 0, net->size * sizeof *gradient);
}

static void update_statistics(network *net, float *gradient)
{
    const float momentum = 0.1f;
    const float passes = gradient[net->passes_at];
    for (size_t i = net->learned; passes > 0 && i < net->passes_at; i++) {
        net->weights[i] += momentum * (gradient[i] / passes - net->weights[i]);
        gradient[i] = 0;
    }
    gradient[net->passes_at] = 0;
}

bool adam_step(adam *optimiser, network *net)
{
    const double mean_decay = 0.9;
    const double square_decay = 0.999;
    const adam_settings settings = optimiser->settings;
    float *gradient = optimiser->gradient;
    const double norm = sqrtf(net->arrays->dot(gradient, gradient, net->learned));
    if (!isfinite(norm)) {
        memset(gradient, 0, net->size * sizeof *gradient);
        return false;
    }
    const double steps = (double)++optimiser->steps;
    const double correction = sqrt(1 - pow(square_decay, steps));
    const bool clipped = settings.gradient_norm > 0 && norm > settings.gradient_norm;
    const adam_factors step = {
        .gradient_scale = clipped ? (float)(settings.gradient_norm / norm) : 1,
        .mean_decay = (float)mean_decay,
        .square_decay = (float)square_decay,
        .rate = (float)(settings.rate * correction / (1 - pow(mean_decay, steps))),
        .epsilon = (float)(1e-8 * correction),
        .shrink = (float)(1 - settings.rate * settings.weight_decay),
    };
    net->arrays->adam(step, net->learned, gradient, optimiser->mean, optimiser->square,
                      net->weights);
    update_statistics(net, gradient);
    return true;
}

/* Weights are on trial for this many steps. Copying them so seldom costs next to nothing. */
enum { TRIAL_STEPS = 64 };

/* A loss has exploded when it is this many times the first one, or 1 if that is larger. A bound
 * that followed the loss would miss a steady climb. */
static const double explosion = 1e4;

bioopt_status guard_init(divergence_guard *guard, const network *net)
{
    *guard = (divergence_guard){0};
    TRY(COPY(guard->good, net->weights, net->size));
    return COPY(guard->on_trial, net->weights, net->size);
}

void guard_clear(divergence_guard *guard)
{
    memory_free(guard->good);
    memory_free(guard->on_trial);
    *guard = (divergence_guard){0};
}

static bioopt_status diverged(divergence_guard *guard, adam *optimiser, network *net,
                              const char *sign)
{
    memcpy(net->weights, guard->good, net->size * sizeof *net->weights);
    adam_restart(optimiser, net);
    return FAIL(BIOOPT_ERROR_OPTION,
                "training diverged at update %llu: %s. The last good weights were kept; try a "
                "lower learning rate",
                (unsigned long long)guard->steps + 1, sign);
}

bioopt_status guarded_step(divergence_guard *guard, adam *optimiser, network *net, double loss)
{
    if (!isfinite(loss)) {
        return diverged(guard, optimiser, net, "the loss is not a finite number");
    }
    if (guard->steps == 0) {
        guard->scale = MAX(loss, 1);
    }
    if (loss > explosion * guard->scale) {
        return diverged(guard, optimiser, net, "the loss has exploded");
    }
    if (guard->steps % TRIAL_STEPS == 0) {
        float *passed = guard->on_trial;
        guard->on_trial = guard->good;
        guard->good = passed;
        memcpy(guard->on_trial, net->weights, net->size * sizeof *net->weights);
    }
    if (!adam_step(optimiser, net)) {
        return diverged(guard, optimiser, net, "the gradient is not finite");
    }
    guard->steps++;
    return BIOOPT_OK;
}
