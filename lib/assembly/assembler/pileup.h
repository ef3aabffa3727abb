/* Where on the drafts the fragments lie. A fragment is a pair of mates that face each other, or
 * else a single read. */
#pragma once

#include "assembly/assembler/drafts.h"

/* One base of a draft. */
typedef struct {
    uint32_t starts;   /* how many reads begin with it, on the forward strand */
    uint32_t ends;     /* and on the other */
    uint32_t depth;    /* how many fragments have it */
    uint16_t longest;  /* the length of the longest that starts here */
    uint16_t distinct; /* the depth of only such longest ones, so that copies count once */
    bool repeated;     /* the word that starts here, so that no read is anchored by it */
} site;

typedef struct {
    site *sites;
    size_t length;
    bool circular;
    uint64_t fragments;
    uint64_t bases; /* in those */
} draft_pileup;

/* A zeroed one is empty. */
typedef struct {
    draft_pileup *drafts;
    site *sites;    /* of them all */
    size_t longest; /* fragment that is believed */
} pileup;

CHECKED bioopt_status pileup_collect(pileup *self, const draft_list *drafts, const sightings *seen,
                                     read_pass reads);
void pileup_clear(pileup *self);

/* The place may be on a later lap of a circle. */
static inline site *site_at(const draft_pileup *self, size_t place)
{
    while (place >= self->length) {
        place -= self->length;
    }
    return &self->sites[place];
}
