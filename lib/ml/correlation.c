#include "ml/correlation.h"

#include "core/memory.h"
#include "ml/moments.h"

static const double sketch_length = 16384;

bioopt_status sketches_init(sketch_set *sketches, size_t count, size_t samples)
{
    cpu_isa isa = ISA_BASELINE;
    TRY(cpu_choose_isa(&isa));
    sketches->search = CHOOSE_KERNEL(most_correlated, isa);
    sketches->count = count;
    sketches->samples = samples;
    sketches->width = MIN(samples + samples % 2, SKETCH_WIDEST);
    return ALLOC_ALIGNED(sketches->values, (count + SKETCH_GROUP) * sketches->width);
}

void sketches_clear(sketch_set *sketches)
{
    memory_free(sketches->values);
    *sketches = (sketch_set){0};
}

void sketches_set(const sketch_set *sketches, size_t row, const float *values)
{
    const size_t used = MIN(sketches->samples, SKETCH_WIDEST);
    float spaced[SKETCH_WIDEST] = {0};
    for (size_t i = 0; i < used; i++) {
        spaced[i] = values[used < SKETCH_WIDEST ? i : i * sketches->samples / SKETCH_WIDEST];
    }
    const moments of = moments_of(spaced, used);
    const double scale = sketch_length / (of.deviation * sqrt((double)used));
    for (size_t i = 0; i < used; i++) {
        sketch_pair(sketches, row, i - i % 2)[i % 2] = (int16_t)((spaced[i] - of.mean) * scale);
    }
}
