/* Plain folds: their symmetries, and the pictures, moves, episodes and PDB files made of them. */
#include "core/random.h"
#include "env/episode.h"
#include "folds.h"
#include "hp/environment.h"
#include "hp/folding/pdb.h"
#include "hp/picture.h"

#include <stdio.h>
#include <string.h>

enum { LATTICES = 4, BONDS = 12 };

static const lattice_chain *chain_of(const bioopt_env *env)
{
    return &((const hp_problem *)env->problem)->chain;
}

static bioopt_env *env_on(size_t id, const char *rules)
{
    char all[128];
    snprintf(all, sizeof all, "lattice=%s %s", lattice_of((lattice_id)id)->name, rules);
    return chain_env("(HHP)4H", all);
}

/* Draws walks until one does not meet itself, and gives its energy. */
static int32_t draw_fold(const lattice_chain *chain, rng *random, uint8_t *directions)
{
    int32_t energy = NO_FOLD;
    while (energy == NO_FOLD) {
        for (size_t i = 0; i < BONDS; i++) {
            directions[i] = (uint8_t)rng_below(random, chain->grid->neighbours);
        }
        assert_ok(chain_energy(chain, directions, &energy));
    }
    return energy;
}

static void check_images(const lattice_chain *chain, rng *random, size_t expected)
{
    uint8_t images[MAX_SYMMETRIES][MAX_NEIGHBOURS];
    uint8_t canonical[BONDS];
    assert_int_equal(lattice_symmetries(chain->grid, images), expected);
    const int32_t energy = draw_fold(chain, random, canonical);
    lattice_canonicalise(chain->grid, canonical, BONDS);
    for (size_t i = 0; i < expected; i++) {
        uint8_t image[BONDS];
        int32_t image_energy = 0;
        for (size_t bond = 0; bond < BONDS; bond++) {
            image[bond] = images[i][canonical[bond]];
        }
        assert_ok(chain_energy(chain, image, &image_energy));
        assert_int_equal(image_energy, energy);
        lattice_canonicalise(chain->grid, image, BONDS);
        assert_memory_equal(image, canonical, BONDS);
    }
}

static void all_images_of_a_fold_have_its_energy_and_its_canonical_form(void **state)
{
    (void)state;
    const size_t counts[LATTICES] = {8, 48, 12, 48};
    rng random = {1};
    for (size_t trial = 0; trial < 80; trial++) {
        bioopt_env *env = env_on(trial % LATTICES, "");
        check_images(chain_of(env), &random, counts[trial % LATTICES]);
        bioopt_env_destroy(env);
    }
}

static void check_playback(const bioopt_env *env, rng *random, bool relative)
{
    const lattice_chain *chain = chain_of(env);
    uint8_t directions[BONDS];
    bioopt_episode *episode = NULL;
    const int32_t energy = draw_fold(chain, random, directions);
    assert_ok(hp_play_fold(env, directions, &episode));
    assert_true(episode->outcome.complete && check_fold(episode).energy == energy);
    lattice_canonicalise(chain->grid, directions, BONDS);
    int32_t played[3 * (BONDS + 1)] = {0};
    int32_t plain[3 * (BONDS + 1)] = {0};
    assert_ok(bioopt_hp_coordinates(episode, NULL, played));
    fold_coordinates(chain, directions, plain);
    assert_memory_equal(played, plain, sizeof plain);
    char moves[BONDS + 1];
    fold_absolute_moves(chain, directions, moves);
    assert_true(!relative || fold_relative_moves(chain, directions, moves));
    const char *letters = (relative ? chain->grid->relative : chain->grid->absolute).letters;
    assert_int_equal(strlen(moves), episode->steps);
    for (size_t i = 0; i < episode->steps; i++) {
        assert_int_equal(moves[i], letters[episode->actions[i]]);
    }
    bioopt_episode_destroy(episode);
}

static void a_fold_is_played_under_any_rules_and_its_moves_are_the_actions(void **state)
{
    (void)state;
    const char *const rules[] = {"", "preset=paper criterion=flexible", "actions=absolute",
                                 "actions=absolute symmetry=keep"};
    rng random = {2};
    for (size_t trial = 0; trial < 160; trial++) {
        const size_t rule = trial / LATTICES % LENGTH(rules);
        bioopt_env *env = env_on(trial % LATTICES, rules[rule]);
        check_playback(env, &random, rule < 2);
        bioopt_env_destroy(env);
    }
}

static void check_shown(const char *rules, const char *alphabet, const char *letters,
                        bioopt_format format, const char *words)
{
    bioopt_env *env = chain_env("HPPHH", rules);
    bioopt_episode *episode = play_letters(env, alphabet, letters);
    check_text(episode, format, words);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void slanting_bonds_are_drawn(void **state)
{
    (void)state;
    check_shown("lattice=triangular", "KLFRS", "LKF", BIOOPT_FORMAT_TEXT,
                "H---H---P\n       /\n  H---P\nMoves");
    check_shown("lattice=fcc actions=absolute", "abcdefghijkl", "afbg", BIOOPT_FORMAT_TEXT,
                "z = 0\n  P\n / \\\nH   P\nz = 1\n    H\n     \\\n      H\nMoves");
    check_shown("actions=absolute criterion=flexible", "LURD", "RL", BIOOPT_FORMAT_JSON,
                "\"relative_moves\": null");
    check_shown("actions=absolute symmetry=keep", "LURD", "LLUL", BIOOPT_FORMAT_JSON,
                "\"relative_moves\": \"FRL\"");
}

static void assert_has_line(const bioopt_buffer *text, const char *line)
{
    char padded[96];
    snprintf(padded, sizeof padded, "\n%-80s\n", line);
    assert_contains(text->bytes, padded);
}

static void pdb_files_keep_their_columns(void **state)
{
    (void)state;
    bioopt_env *flat = chain_env("HPH", "lattice=triangular");
    bioopt_env *solid = chain_env("CK", "lattice=fcc energies=CK=-1.5");
    const pdb_model models[] = {{chain_of(flat), (uint8_t[]){0, 2}, "a\nEND \xc3\xa9 %s"},
                                {chain_of(solid), (uint8_t[]){10}, NULL}};
    bioopt_buffer text = {0};
    assert_ok(pdb_write(models, LENGTH(models), &text));
    assert_contains(text.bytes, "REMARK 999 MODEL 1: triangular lattice, energy -1 ");
    assert_has_line(&text, "REMARK 999 MODEL 1: a?END ?? %s");
    assert_has_line(
        &text, "ATOM      3  CA  LEU A   3       1.900   3.291   0.000  1.00  0.00           C");
    assert_has_line(&text, "MODEL        2");
    assert_has_line(
        &text, "ATOM      2  CA  LYS A   2      -2.687   0.000  -2.687  1.00  0.00           C");
    assert_has_line(&text, "CONECT    2    1    3");
    assert_has_line(&text, "CONECT    3    2");
    buffer_clear(&text);
    bioopt_env_destroy(flat);
    bioopt_env_destroy(solid);
}

static bioopt_status write_line_along_minus_x(const char *sequence, bioopt_buffer *text)
{
    static const uint8_t directions[BIOOPT_HP_MAX_LENGTH] = {0};
    bioopt_env *env = chain_env(sequence, "");
    const bioopt_status status = pdb_write(&(pdb_model){chain_of(env), directions, NULL}, 1, text);
    bioopt_env_destroy(env);
    return status;
}

static void a_large_fold_is_moved_into_the_columns(void **state)
{
    (void)state;
    bioopt_buffer text = {0};
    assert_ok(write_line_along_minus_x("P2001", &text));
    assert_contains(text.bytes, "SER A   1    6601.000   0.000");
    assert_contains(text.bytes, "SER A2001    -999.000   0.000");
    assert_ok(write_line_along_minus_x("P10000", &text));
    assert_contains(text.bytes, "ATOM      1  CA  SER A   1    36998.00   0.000");
    assert_contains(text.bytes, "ATOM  10000  CA  SER A   0    -998.200   0.000");
    buffer_clear(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_images_of_a_fold_have_its_energy_and_its_canonical_form),
        cmocka_unit_test(a_fold_is_played_under_any_rules_and_its_moves_are_the_actions),
        cmocka_unit_test(slanting_bonds_are_drawn),
        cmocka_unit_test(pdb_files_keep_their_columns),
        cmocka_unit_test(a_large_fold_is_moved_into_the_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
