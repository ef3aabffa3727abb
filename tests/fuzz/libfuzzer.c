/* fuzzer --target=NAME CORPUS [FLAG...] adds a target's seeds to the folder CORPUS, and fuzzes it.
 * Files in place of CORPUS are only run. Without arguments, it lists the targets. */
#include "fuzz/fuzz.h"

#include "core/text.h"
#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *chosen;

/* libFuzzer ignores arguments that start with two dashes. */
static const fuzz_target *find_target(const char *argument)
{
    static const char flag[] = "--target=";
    for (size_t i = 0; i < TARGET_COUNT && strncmp(argument, flag, strlen(flag)) == 0; i++) {
        if (strcmp(argument + strlen(flag), fuzz_targets[i]->name) == 0) {
            return fuzz_targets[i];
        }
    }
    return NULL;
}

static void save_seeds(const seed_list *seeds, const char *folder)
{
    for (size_t i = 0; i < seeds->count; i++) {
        char path[PATH_MAX];
        text_format(path, sizeof path, "%s/seed-%zu", folder, i);
        assert_ok(output_save(path, seeds->items[i].bytes, seeds->items[i].size));
    }
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    chosen = *argc > 2 ? find_target((*argv)[1]) : NULL;
    if (!chosen) {
        for (size_t i = 0; i < TARGET_COUNT; i++) {
            puts(fuzz_targets[i]->name);
        }
        exit(*argc > 1 ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* so that a failed assertion is a crash */
    seed_list seeds = target_prepare(chosen);
    struct stat facts;
    if (stat((*argv)[2], &facts) == 0 && S_ISDIR(facts.st_mode)) {
        save_seeds(&seeds, (*argv)[2]);
    }
    seeds_clear(&seeds);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target_run(chosen, bytes, size);
    return 0;
}
