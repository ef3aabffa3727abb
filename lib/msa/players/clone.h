/* A trained network as a player. */
#pragma once

#include "msa/players/decoder.h"
#include "msa/players/design.h"

#include <bioopt/clone.h>

#define CLONE_NAME "clone"

struct bioopt_clone {
    owners holders;
    bioopt_options *options; /* among them the design's */
    clone_design design;
    network *net;
};

/* Copies the network, and the options that it was designed by. */
CHECKED bioopt_status clone_create(const network *net, const bioopt_options *options,
                                   bioopt_clone **clone);
bioopt_clone *clone_retain(const bioopt_clone *self);

/* One thread's memory, for any number of clones. A zeroed one is ready. */
typedef struct {
    network_pass pass;
    decoder *paths;
    float *input;
    size_t input_capacity;
} clone_scratch;

/* Readies it for a batch of boards. It allocates only if no earlier batch needed as much. */
CHECKED bioopt_status clone_scratch_fit(clone_scratch *scratch, const network *net,
                                        network_shape shape, bool training);
void clone_scratch_clear(clone_scratch *scratch);

CHECKED bioopt_status clone_play(const bioopt_clone *self, const puzzle *game,
                                 clone_scratch *scratch, row_set *board);
