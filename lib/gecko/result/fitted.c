#include "gecko/result/fitted.h"

#include "gecko/study/rows.h"

static bioopt_status fit_first(fitted *self, const candidate_pool *pool, const name_list *classes)
{
    const size_t size = self->finalists.size;
    const uint32_t *members = signatures_at(&self->finalists, 0);
    uint32_t rows[LARGEST_SIZE];
    for (size_t j = 0; j < size; j++) {
        rows[j] = pool->rows[members[j]];
    }
    self->data = pool->train->data;
    TRY(ALLOC(self->numbers, size * self->data->samples));
    TRY(ALLOC(self->raw, size));
    TRY(rows_fetch(self->data, (row_list){.count = size, .rows = rows}, self->numbers));
    TRY(model_fit(pool, members, size, classes, &self->model));
    return model_ready(self->model, &self->pass);
}

bioopt_status fitted_from_search(fitted *self, const search *origin, scorer *judge,
                                 const name_list *classes)
{
    TRY(search_finalists(origin, judge, &self->finalists));
    return fit_first(self, origin->pool, classes);
}

bioopt_status fitted_from_ranks(fitted *self, const candidate_pool *pool, size_t size,
                                const name_list *classes)
{
    uint32_t members[LARGEST_SIZE];
    for (uint32_t rank = 0; rank < size; rank++) {
        members[rank] = rank;
    }
    self->finalists.size = size;
    TRY(signatures_add(&self->finalists, members, (signature_score){NAN, NAN, NAN}));
    return fit_first(self, pool, classes);
}

void fitted_clear(fitted *self)
{
    signatures_clear(&self->finalists);
    bioopt_model_destroy(self->model);
    memory_free(self->numbers);
    memory_free(self->raw);
    network_pass_clear(&self->pass);
    *self = (fitted){0};
}

double fitted_fetch(const fitted *self, size_t sample)
{
    const size_t column = self->data->column_of[sample];
    for (size_t j = 0; j < self->finalists.size; j++) {
        self->raw[j] = self->numbers[j * self->data->samples + column];
    }
    return self->data->library_sizes[column];
}

uint32_t fitted_classify(fitted *self, size_t sample, double *scores)
{
    const double library_size = fitted_fetch(self, sample);
    return model_classify(self->model, &self->pass, self->raw, library_size, scores);
}
