/* The HP lattice model of protein folding. A chain of hydrophobic (H) and polar (P) residues is
 * laid on a lattice, one residue a step. Its energy is minus the number of H-H pairs that are
 * neighbours on the lattice but not in the chain. The option `energies` gives other kinds of
 * residue and other energies. docs/hp.md gives the rules. */
#ifndef BIOOPT_HP_H
#define BIOOPT_HP_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BIOOPT_HP_MAX_LENGTH = 10000 };

BIOOPT_CHECKED bioopt_status bioopt_hp_options_create(bioopt_options **options);

/* Sets the option `energies` from a symmetric matrix, with a row and a column for each letter. */
BIOOPT_CHECKED bioopt_status bioopt_hp_set_energies(bioopt_options *options, const char *letters,
                                                    const double *energies);

/* The same from a file, which is read now. If the option names a file, each environment reads it.
 */
BIOOPT_CHECKED bioopt_status bioopt_hp_read_energies(bioopt_options *options, const char *path);

/* `sequence` is a string of H and P, or of the letters of other energies. It may have counts and
 * brackets, as in "H2(PH)3P4". If the option `hydrophobic` is set, it is amino acids instead. Case
 * and white space are ignored. */
BIOOPT_CHECKED bioopt_status bioopt_hp_create(const char *sequence, const bioopt_options *options,
                                              bioopt_env **env);

/* A published chain, such as "2D36" or "3D48.1", on its own lattice and with its best-known energy.
 */
BIOOPT_CHECKED bioopt_status bioopt_hp_standard(const char *name, const bioopt_options *options,
                                                bioopt_env **env);

/* `name` is NULL past the last. */
BIOOPT_CHECKED bioopt_status bioopt_hp_standard_name(size_t index, const char **name);

/* Gives a new chain at each reset, in which each residue is H with probability `h_fraction`. The
 * other letters are equally likely. */
BIOOPT_CHECKED bioopt_status bioopt_hp_generator(size_t length, double h_fraction,
                                                 const bioopt_options *options, bioopt_env **env);

/* The chain as plain letters, which lasts as long as `env`, and the lattice's 2 or 3 dimensions. */
BIOOPT_CHECKED bioopt_status bioopt_hp_chain(const bioopt_env *env, const char **sequence,
                                             size_t *length, size_t *dimensions);

/* The kinds of residue, at most 26 letters that last as long as `env`, in the order that
 * observations number them; and the matrix of their contacts' energies. */
BIOOPT_CHECKED bioopt_status bioopt_hp_energies(const bioopt_env *env, const char **letters,
                                                double *energies);

/* A row of `dimensions` integers for each residue that is `placed`; the first is at the origin.
 * `coordinates` has room for the whole chain. */
BIOOPT_CHECKED bioopt_status bioopt_hp_coordinates(const bioopt_episode *episode, size_t *placed,
                                                   int32_t *coordinates);

/* Turns `count` rows of coordinates on the lattice of `env` into Cartesian ones, in which each bond
 * is 1 long. They differ on the triangular and face-centred cubic lattices. */
BIOOPT_CHECKED bioopt_status bioopt_hp_positions(const bioopt_env *env, const int32_t *coordinates,
                                                 size_t count, double *positions);

/* The contacts so far whose energy is not 0: their number, their two residues each, from 0, and
 * their energies. Ask for the number first, to make room. */
BIOOPT_CHECKED bioopt_status bioopt_hp_contacts(const bioopt_episode *episode, size_t *count,
                                                int32_t *pairs, double *energies);

#ifdef __cplusplus
}
#endif
#endif
