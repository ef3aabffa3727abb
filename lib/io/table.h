/* Tables of text with a row for each feature and a column for each sample. */
#pragma once

#include "io/sheet.h"

enum { TABLE_MOST_VALUES = 2000000000, TABLE_MOST_FEATURES = 100000000 };

/* A zeroed one is empty. */
typedef struct {
    bioopt_sheet *samples; /* in column order, with the classes of a "group" line if there is one */
    name_list features;
    name_list passed_over; /* the headings of columns that seem to describe features */
    float *values;         /* a row of samples for each feature */
} feature_table;

/* `input` may have been peeked at, and is not closed. A failure leaves the table empty. */
CHECKED bioopt_status table_read(stream *input, feature_table *table);
CHECKED bioopt_status table_check_size(uint64_t features, uint64_t samples);
void table_clear(feature_table *table);
