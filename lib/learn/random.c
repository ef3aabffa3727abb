/* Uniformly random legal actions: the baseline that any learner must beat. */
#include "learn/learning.h"

static bioopt_status advance(void *self, learning *study)
{
    (void)self;
    TRY(learning_begin(study));
    TRY(learning_finish_at_random(study));
    learning_record(study, &study->episode);
    return BIOOPT_OK;
}

const learner_kind random_learner = {.name = "random", .advance = advance};
