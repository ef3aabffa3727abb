/* Loading, scaling and Gaussian noise.
 *
 * Noise is the Box-Muller transform of a hashed counter: 32 bits give a radius and an angle of 16
 * bits each, and so two normal numbers, which reach out to 4.85. The logarithm, sine and cosine are
 * short series, good to 3e-4. They use only operations that round alike on every instruction set,
 * as the C library's functions do not. */
#include "ml/inputs_kernel.h"

#include "core/memory.h"
#include "core/vector.h"

#include <math.h>

typedef uint32_t words __attribute__((vector_size(4 * LANES)));

static void scale_to_unit_length(floats *row, size_t features)
{
    floats squares = {0};
    for (size_t j = 0; j < features; j++) {
        squares += row[j] * row[j];
    }
    const floats scale = keep_where(squares > 0, 1 / square_root(squares));
    for (size_t j = 0; j < features; j++) {
        row[j] *= scale;
    }
}

static void load(const float *const *columns, size_t samples, size_t features, bool unit_rows,
                 float *values)
{
    floats *x = (floats *)values;
    for (size_t j = 0; j < features; j++) {
        for (size_t i = 0; i < samples; i++) {
            floats gathered;
#pragma GCC unroll 16
            for (size_t lane = 0; lane < LANES; lane++) {
                gathered[lane] = columns[lane * features + j][i];
            }
            x[i * (features + 1) + j] = gathered;
        }
    }
    for (floats *row = x; row < x + samples * (features + 1); row += features + 1) {
        row[features] = broadcast(1);
        if (unit_rows) {
            scale_to_unit_length(row, features);
        }
    }
}

/* With the constants of MurmurHash3's last step. */
static inline words scramble(words bits)
{
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
}

/* Sixteen bits as the middle of one of 65,536 steps from 0 to 1. */
static inline floats fraction_of(words bits)
{
    return __builtin_convertvector((lane_mask)bits, floats) * 0x1p-16F + 0x1p-17F;
}

/* Writes the value as m 2^e with m within a factor of sqrt(2) of 1; ln m is 2 artanh(s). */
static inline floats logarithm(floats value)
{
    const int32_t root_of_half = 0x3f3504f3;
    const lane_mask exponent = ((lane_mask)value - root_of_half) >> 23;
    const floats m = (floats)((words)value - ((words)exponent << 23));
    const floats s = (m - 1) / (m + 1);
    return __builtin_convertvector(exponent, floats) * 0.69314718F + s * (2 + s * s * 0.6784F);
}

typedef struct {
    floats first;
    floats second;
} normal_pair;

/* The series are for half of the angle, where they can be short. */
static inline normal_pair normals_of(words bits)
{
    const floats radius = square_root(-2 * logarithm(fraction_of(bits >> 16)));
    const floats half = (fraction_of(bits & 0xffff) - 0.5F) * 3.14159265F;
    const floats square = half * half;
    const floats sine = half * (0.99969673F + square * (-0.16567308F + square * 0.00751438F));
    const floats cosine =
        1 + square * (-0.49993563F + square * (0.04150707F - square * 0.00127575F));
    const floats twice = 2 * radius * sine;
    return (normal_pair){twice * cosine, radius - twice * sine};
}

/* Sums are taken from the first sample, so that one pass loses no precision to a large mean. */
static floats deviation_of(const noisy_part *part, const floats *column)
{
    const size_t width = part->features + 1;
    const floats origin = column[part->samples[0] * width];
    floats sum = {0};
    floats squares = {0};
    for (size_t i = 1; i < part->count; i++) {
        const floats value = column[part->samples[i] * width] - origin;
        sum += value;
        squares += value * value;
    }
    const floats mean = sum / (float)part->count;
    return square_root(larger(squares / (float)part->count - mean * mean, broadcast(0)));
}

static void add_noise(const noisy_part *part, const float *values, float *noisy_values)
{
    const floats *x = (const floats *)values;
    floats *noisy = (floats *)noisy_values;
    const size_t width = part->features + 1;
    words keys;
    for (size_t lane = 0; lane < LANES; lane++) {
        keys[lane] = (uint32_t)part->seeds[lane];
    }
    for (size_t j = 0; j < width; j++) { /* the constant has no deviation, and so stays */
        const floats scale = part->noise * deviation_of(part, x + j);
        for (size_t i = 0; i < part->count; i += 2) {
            const size_t cell = part->samples[i] * width + j;
            const size_t next = part->samples[MIN(i + 1, part->count - 1)] * width + j;
            const normal_pair z = normals_of(scramble(keys + (uint32_t)cell * 0x9e3779b9));
            noisy[cell] = x[cell] + scale * z.first;
            noisy[next] = x[next] + scale * z.second;
        }
    }
}

inputs_kernel KERNEL(inputs_kernel) = {LANES, load, add_noise};
