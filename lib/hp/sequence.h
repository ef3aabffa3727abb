/* Reading a chain from what a user typed. */
#pragma once

#include "core/buffer.h"

/* Fills an empty buffer with H and P. `hydrophobic` is NULL for HP text, which may be in run-length
 * form. Otherwise the text is amino acids, and these are the ones that count as H. */
CHECKED bioopt_status sequence_parse(const char *text, const char *hydrophobic,
                                     bioopt_buffer *chain);
