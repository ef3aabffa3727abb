#include "gecko/search/rates.h"

#include <math.h>

/* From -1 for the worst individual, through 0 at the mean, to 1 for the best. When all are equal
 * the published formulas divide 0 by 0; here all are then average. */
static double standing(fitness_range range, double fitness)
{
    const double span =
        fitness < range.mean ? range.mean - range.lowest : range.highest - range.mean;
    return span > 0 && range.highest > range.lowest ? (fitness - range.mean) / span : 0;
}

double adaptive_rate(rate_rule rule, rate_constants k, double steepness, fitness_range range,
                     double fitness)
{
    const double u = standing(range, fitness);
    switch (rule) {
    case RATES_IAGA:
        return k.average + fabs(u) * ((u < 0 ? k.worst : k.best) - k.average);
    case RATES_AGA:
        return u < 0 ? k.worst : k.worst * (1 - u);
    case RATES_RAVINDRAN:
        return u < 0 ? k.worst : k.average / (1 + exp(steepness * u));
    default:
        return k.worst;
    }
}
