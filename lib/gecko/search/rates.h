/* The adaptive rates: how likely an individual is to mutate or cross over, given its fitness. */
#pragma once

typedef enum { RATES_IAGA, RATES_AGA, RATES_RAVINDRAN, RATES_FIXED } rate_rule;

typedef struct {
    double worst;   /* k1, or P_max */
    double average; /* k2, or P_min */
    double best;    /* k3 */
} rate_constants;

typedef struct {
    double lowest;
    double mean;
    double highest;
} fitness_range;

double adaptive_rate(rate_rule rule, rate_constants k, double steepness, fitness_range range,
                     double fitness);
