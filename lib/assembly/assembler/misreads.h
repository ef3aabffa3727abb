/* In very deep reads every possible error recurs, and a graph of them all would be a hundred times
 * the size of the genome's. Cleaning would take them out, but they can be known sooner. */
#pragma once

#include "assembly/assembler/words.h"

/* Drops the counted words that differ in a base or two from one that is far deeper. */
CHECKED bioopt_status drop_misreads(number_list *words);
