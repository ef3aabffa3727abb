/* The three built-in environments. Each _instance gives the arguments of its _create. */
#include "glue.h"

#include <string.h>

#define RETURN_ENV(make, ...) RETURN_NEW(env, make(__VA_ARGS__, GET(options, options), out))

/* NA past the last. */
static SEXP standard_name(bioopt_status (*find)(size_t index, const char **name), SEXP index)
{
    const char *name = NULL;
    check(find(WHOLE(index) - 1, &name));
    return new_text(name);
}

static void put_env_texts(SEXP record, const char *name, const bioopt_env *env, size_t count,
                          bioopt_status (*find)(const bioopt_env *, size_t, const char **))
{
    SEXP texts = put_vector(record, name, STRSXP, count);
    for (size_t i = 0; i < count; i++) {
        const char *text = NULL;
        check(find(env, i, &text));
        set_text(texts, i, text);
    }
}

static SEXP hp_create(SEXP sequence, SEXP options)
{
    RETURN_ENV(bioopt_hp_create, TEXT(sequence));
}

static SEXP hp_standard(SEXP name, SEXP options)
{
    RETURN_ENV(bioopt_hp_standard, TEXT(name));
}

static SEXP hp_standard_name(SEXP index)
{
    return standard_name(bioopt_hp_standard_name, index);
}

static SEXP hp_generator(SEXP length, SEXP h_fraction, SEXP options)
{
    RETURN_ENV(bioopt_hp_generator, WHOLE(length), NUMBER(h_fraction));
}

static SEXP energies_option(const bioopt_options *options)
{
    const char *text = NULL;
    check(bioopt_options_get(options, "energies", &text));
    return new_text(text);
}

static SEXP hp_set_energies(SEXP options, SEXP letters, SEXP energies)
{
    const size_t kinds = strlen(TEXT(letters));
    if (!Rf_isReal(energies) || COUNT(energies) != kinds * kinds) {
        fail(BIOOPT_ERROR_OPTION, "energies must be a square matrix of numbers");
    }
    check(bioopt_hp_set_energies(GET(options, options), TEXT(letters), REAL(energies)));
    return energies_option(GET(options, options));
}

static SEXP hp_read_energies(SEXP options, SEXP path)
{
    check(bioopt_hp_read_energies(GET(options, options), PATH(path)));
    return energies_option(GET(options, options));
}

static SEXP hp_instance(SEXP env)
{
    const char *sequence = NULL;
    check(bioopt_hp_chain(GET(env, env), &sequence, NULL, NULL));
    SEXP record = record_start();
    put_text(record, "sequence", sequence);
    return record_end(record);
}

static SEXP hp_solution(SEXP episode, SEXP env)
{
    size_t length = 0;
    size_t dimensions = 0;
    size_t placed = 0;
    check(bioopt_hp_chain(GET(env, env), NULL, &length, &dimensions));
    SEXP record = record_start();
    int *coordinates = INTEGER(put_vector(record, "coordinates", INTSXP, length * dimensions));
    check(bioopt_hp_coordinates(GET(episode, episode), &placed, coordinates));
    put_number(record, "placed", (double)placed);
    put_number(record, "dimensions", (double)dimensions);
    return record_end(record);
}

/* Where the residues are in space, and their contacts, counting from 0. */
static SEXP hp_scene(SEXP handle, SEXP env)
{
    const bioopt_episode *episode = GET(episode, handle);
    size_t length = 0;
    size_t dimensions = 0;
    size_t placed = 0;
    size_t contacts = 0;
    check(bioopt_hp_chain(GET(env, env), NULL, &length, &dimensions));
    int32_t *coordinates = SCRATCH(int32_t, length * dimensions);
    check(bioopt_hp_coordinates(episode, &placed, coordinates));
    check(bioopt_hp_contacts(episode, &contacts, NULL, NULL));
    SEXP record = record_start();
    double *positions = REAL(put_vector(record, "positions", REALSXP, placed * dimensions));
    int *pairs = INTEGER(put_vector(record, "pairs", INTSXP, 2 * contacts));
    double *energies = REAL(put_vector(record, "energies", REALSXP, contacts));
    check(bioopt_hp_positions(GET(env, env), coordinates, placed, positions));
    check(bioopt_hp_contacts(episode, NULL, pairs, energies));
    put_number(record, "dimensions", (double)dimensions);
    return record_end(record);
}

static SEXP assembly_create(SEXP reads, SEXP genome, SEXP options)
{
    RETURN_ENV(bioopt_assembly_create, TEXTS(reads), COUNT(reads), TEXT(genome));
}

static SEXP assembly_read(SEXP path, SEXP genome_path, SEXP options)
{
    RETURN_ENV(bioopt_assembly_read, PATH(path), PATH(genome_path));
}

static SEXP assembly_standard(SEXP name, SEXP options)
{
    RETURN_ENV(bioopt_assembly_standard, TEXT(name));
}

static SEXP assembly_standard_name(SEXP index)
{
    return standard_name(bioopt_assembly_standard_name, index);
}

static SEXP assembly_generator(SEXP genome, SEXP length, SEXP reads, SEXP read_length, SEXP options)
{
    RETURN_ENV(bioopt_assembly_generator, TEXT(genome), WHOLE(length), WHOLE(reads),
               WHOLE(read_length));
}

static SEXP assembly_generator_read(SEXP genome_path, SEXP length, SEXP reads, SEXP read_length,
                                    SEXP options)
{
    RETURN_ENV(bioopt_assembly_generator_read, PATH(genome_path), WHOLE(length), WHOLE(reads),
               WHOLE(read_length));
}

static SEXP assembly_instance(SEXP handle)
{
    const bioopt_env *env = GET(env, handle);
    const char *genome = NULL;
    size_t reads = 0;
    check(bioopt_env_spec(env, NULL, NULL, &reads, NULL));
    const bool known = bioopt_assembly_reference(env, &genome, NULL, NULL) == BIOOPT_OK;
    SEXP record = record_start();
    put_env_texts(record, "reads", env, reads, bioopt_assembly_sequence);
    put(record, "genome", known ? new_text(genome) : R_NilValue);
    return record_end(record);
}

static SEXP assembly_overlap(SEXP env, SEXP read, SEXP following)
{
    const size_t reads = action_count(GET(env, env));
    if (WHOLE(read) - 1 >= reads || WHOLE(following) - 1 >= reads) {
        fail(BIOOPT_ERROR_ARGUMENT, "the reads are numbered from 1 to %zu", reads);
    }
    size_t overlap = 0;
    check(bioopt_assembly_overlap(GET(env, env), WHOLE(read) - 1, WHOLE(following) - 1, &overlap));
    return Rf_ScalarInteger((int)overlap);
}

static SEXP assembly_consensus(SEXP episode)
{
    RETURN_TEXT(bioopt_assembly_consensus(GET(episode, episode), out));
}

static SEXP puzzle_create(SEXP sequences, SEXP guides, SEXP tokens, SEXP par, SEXP options)
{
    RETURN_ENV(bioopt_puzzle_create, TEXTS(sequences), COUNT(sequences), TEXTS(guides),
               COUNT(guides), WHOLE(tokens), NUMBER(par));
}

static SEXP puzzle_read(SEXP path, SEXP options)
{
    RETURN_ENV(bioopt_puzzle_read, PATH(path));
}

static SEXP puzzle_standard(SEXP name, SEXP options)
{
    RETURN_ENV(bioopt_puzzle_standard, TEXT(name));
}

static SEXP puzzle_standard_name(SEXP index)
{
    return standard_name(bioopt_puzzle_standard_name, index);
}

static SEXP puzzle_generator(SEXP sequences, SEXP length, SEXP rows, SEXP tokens, SEXP options)
{
    RETURN_ENV(bioopt_puzzle_generator, WHOLE(sequences), WHOLE(length), WHOLE(rows),
               WHOLE(tokens));
}

static SEXP puzzle_instance(SEXP handle)
{
    const bioopt_env *env = GET(env, handle);
    size_t count = 0;
    size_t rows = 0;
    size_t tokens = 0;
    double par = 0;
    check(bioopt_puzzle_shape(env, &count, &rows, &tokens, &par));
    SEXP record = record_start();
    put_env_texts(record, "sequences", env, count, bioopt_puzzle_sequence);
    put_env_texts(record, "guides", env, rows, bioopt_puzzle_guide);
    put_number(record, "tokens", (double)tokens);
    put_number(record, "par", par);
    return record_end(record);
}

static SEXP puzzle_score(SEXP env, SEXP solution)
{
    double score = 0;
    check(bioopt_puzzle_score(GET(env, env), TEXTS(solution), COUNT(solution), &score, NULL));
    return Rf_ScalarReal(score);
}

static SEXP puzzle_solution(SEXP episode, SEXP env)
{
    size_t count = 0;
    size_t rows = 0;
    check(bioopt_puzzle_shape(GET(env, env), &count, &rows, NULL, NULL));
    char *board = SCRATCH(char, (rows + 1) * count);
    check(bioopt_puzzle_solution(GET(episode, episode), board, NULL));
    SEXP columns = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++) {
        set_text(columns, i, &board[i * (rows + 1)]);
    }
    UNPROTECT(1);
    return columns;
}

const R_CallMethodDef problem_routines[] = {
    {ROUTINE(hp_create, 2)},
    {ROUTINE(hp_standard, 2)},
    {ROUTINE(hp_standard_name, 1)},
    {ROUTINE(hp_generator, 3)},
    {ROUTINE(hp_set_energies, 3)},
    {ROUTINE(hp_read_energies, 2)},
    {ROUTINE(hp_instance, 1)},
    {ROUTINE(hp_solution, 2)},
    {ROUTINE(hp_scene, 2)},
    {ROUTINE(assembly_create, 3)},
    {ROUTINE(assembly_read, 3)},
    {ROUTINE(assembly_standard, 2)},
    {ROUTINE(assembly_standard_name, 1)},
    {ROUTINE(assembly_generator, 5)},
    {ROUTINE(assembly_generator_read, 5)},
    {ROUTINE(assembly_instance, 1)},
    {ROUTINE(assembly_overlap, 3)},
    {ROUTINE(assembly_consensus, 1)},
    {ROUTINE(puzzle_create, 5)},
    {ROUTINE(puzzle_read, 2)},
    {ROUTINE(puzzle_standard, 2)},
    {ROUTINE(puzzle_standard_name, 1)},
    {ROUTINE(puzzle_generator, 5)},
    {ROUTINE(puzzle_instance, 1)},
    {ROUTINE(puzzle_score, 2)},
    {ROUTINE(puzzle_solution, 2)},
    {0},
};
