/* Short ways to make assembly instances and to play them. */
#pragma once

#include "support/support.h"

/* The caller destroys what each gives. */
bioopt_options *assembly_options(const char *settings);
bioopt_env *reads_env(const char *const *reads, size_t count, const char *genome,
                      const char *settings);

/* One of the paper's instances, with its genome. Skips the test if the public data are absent. */
bioopt_env *paper_env(const char *name, const char *settings);

bioopt_episode *play_order(const bioopt_env *env, const int32_t *order, size_t count);

void assert_consensus(const bioopt_episode *episode, const char *expected);
void assert_measures(const bioopt_episode *episode, int32_t dm, int32_t rm);
double bound_of(const bioopt_env *env);
