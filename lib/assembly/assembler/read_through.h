/* A fragment that is shorter than its reads is followed by adapter. Where the mates show that, they
 * are cut, whatever the adapter and however many errors it has. */
#pragma once

#include "assembly/assembler/read_store.h"

void cut_read_through(read_store *store, const bioopt_run *run);
