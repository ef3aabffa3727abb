/* Writing the rows of a result's tables. */
#pragma once

#include "io/output.h"

/* Appends a tab, and then a prefix of ours and a user's text as one cell. */
void row_add(bioopt_buffer *row, const char *prefix, const char *text);
