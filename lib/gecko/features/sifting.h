/* Streams a training's k-mers through the paper's filters. */
#pragma once

#include "gecko/features/ranking.h"

/* Whether the options ask for those filters, and the features are k-mers. */
bool sifting_applies(const cohort *data, const gecko_config *config);

/* Fills an empty list with the survivors, in the order of the input. It refuses as soon as they
 * outgrow the memory. If `run`, which may be NULL, is cancelled, the list is unfinished. */
CHECKED bioopt_status sift_survivors(const training *train, const gecko_config *config,
                                     pool_demand demand, const bioopt_run *run, ranking *survivors);

typedef bioopt_status displaced_visitor(void *context, size_t leader, uint32_t row);

/* Sifts again, and visits each row that one of `leaders` displaced, with that one's index. To
 * remember them all the first time would take memory for every k-mer. */
CHECKED bioopt_status sift_displaced(const training *train, const uint32_t *leaders, size_t count,
                                     displaced_visitor *visit, void *context);
