/* The paper's noise threshold. A k-mer that only one sample of a class has is mostly a sequencing
 * error, so the histogram of such counts falls steeply and then levels off. The threshold is the
 * count just before its sharpest bend. */
#pragma once

#include "gecko/study/training.h"

/* Needs only the training's samples and labels. It gives 0 if no feature is that rare. */
CHECKED bioopt_status estimate_noise_floor(const training *train, double *floor);
