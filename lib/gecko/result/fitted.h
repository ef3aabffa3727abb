/* A signature with its model, ready to classify any of the study's samples. */
#pragma once

#include "gecko/model/model.h"
#include "gecko/search/search.h"

/* A zeroed one is empty. */
typedef struct {
    const cohort *data;
    signature_list finalists; /* the first is the signature */
    bioopt_model *model;
    float *numbers; /* [feature][column] */
    float *raw;     /* one sample's */
    network_pass pass;
} fitted;

/* Fits the best signature of a search. `judge` is as for search_finalists(). */
CHECKED bioopt_status fitted_from_search(fitted *self, const search *origin, scorer *judge,
                                         const name_list *classes);

/* Fits the best-ranked features, with no search at all. */
CHECKED bioopt_status fitted_from_ranks(fitted *self, const candidate_pool *pool, size_t size,
                                        const name_list *classes);
void fitted_clear(fitted *self);

/* Puts a sample's numbers in self->raw, and returns its library size. */
double fitted_fetch(const fitted *self, size_t sample);

/* As model_classify(). */
uint32_t fitted_classify(fitted *self, size_t sample, double *scores);
