/* A fragment that is shorter than its reads is followed by adapter. Where the mates show that, they
 * are cut, whatever the adapter and however many errors it has. */
#pragma once

#include "assembly/assembler/words.h"

/* Also takes the words that it cuts off out of their counts. */
CHECKED bioopt_status cut_read_through(read_store *store, word_table *words, const bioopt_run *run);
