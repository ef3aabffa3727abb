/* Finds the command, runs it, and turns its status into a message and an exit status. */
#include "cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const command program = {
    .name = "",
    .parts =
        (const command *const[]){
            &sheet_command,    &count_command,   &matrix_command,  &join_command,    &dump_command,
            &gecko_command,    &predict_command, &learn_command,   &fold_command,    &order_command,
            &assemble_command, &align_command,   &refine_command,  &play_command,    &carve_command,
            &patch_command,    &filter_command,  &compare_command, &imitate_command, NULL},
};

/* Moves from a command to the part of it that `word` names. */
static bioopt_status choose_part(const char *word, const command **chosen)
{
    suggestion best = {.typed = word};
    for (const command *const *part = (*chosen)->parts; *part; part++) {
        if (strcmp(last_word(*part), word) == 0) {
            *chosen = *part;
            return BIOOPT_OK;
        }
        suggestion_offer(&best, last_word(*part));
    }
    if (word[0] == '-') {
        return WRONG_USAGE("the command must come first, before %s", word);
    }
    return WRONG_USAGE("there is no command %s%s%s", word,
                       best.nearest.text[0] ? "; the nearest is " : "", best.nearest.text);
}

static bioopt_status print_version(void)
{
    printf("bioopt %s\n", bioopt_version());
    return BIOOPT_OK;
}

static bioopt_status run_command(invocation *call, char **words, size_t count, bool wants_help)
{
    TRY(invocation_parse(call, words, count));
    if (wants_help || flag_value(call, &help_flag)) {
        print_help(call);
        return BIOOPT_OK;
    }
    if (flag_value(call, &version_flag)) {
        return print_version();
    }
    TRY(invocation_check_operands(call));
    return call->command->run(call);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bioopt_status dispatch(invocation *call, char **words, size_t count)
{
    bool wants_help = false;
    for (; call->command->parts && count > 0; words++, count--) {
        if (strcmp(*words, "--version") == 0) {
            return print_version();
        }
        if (asks_for_help(*words)) {
            wants_help = true;
        } else {
            TRY(choose_part(*words, &call->command));
        }
    }
    if (!call->command->parts) {
        return run_command(call, words, count, wants_help);
    }
    if (!wants_help) {
        return WRONG_USAGE("a second word is missing: give %s", call->command->operands);
    }
    print_overview(stdout, call->command);
    return BIOOPT_OK;
}

static void print_failure(const invocation *call, bioopt_status status)
{
    const char *name = call->command->name;
    const char *space = *name ? " " : "";
    fprintf(stderr, "bioopt%s%s: %s", space, name, failure_message());
    if (status == BIOOPT_ERROR_OPTION) {
        fprintf(stderr, " (see bioopt%s%s --help)", space, name);
    }
    fputc('\n', stderr);
}

static int exit_status(bioopt_status status)
{
    if (interrupted()) {
        return EXIT_BY_SIGNAL + interrupted();
    }
    if (status == BIOOPT_ERROR_OPTION) {
        return EXIT_USAGE;
    }
    return status == BIOOPT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr, &program);
        return EXIT_USAGE;
    }
    /* We give OpenBLAS's own threads no work, but once started they would spin for a while. */
    setenv("OPENBLAS_NUM_THREADS", "1", 0);
    interrupt_install();
    /* Passing the limit on file size is then a write error, which leaves no partial file. */
    signal(SIGXFSZ, SIG_IGN);

    invocation call = {.command = &program};
    bioopt_status status = dispatch(&call, argv + 1, (size_t)argc - 1);
    if (status == BIOOPT_OK) {
        status = flush_stdout();
    }
    if (status != BIOOPT_OK) {
        print_failure(&call, status);
    }
    invocation_clear(&call);
    return exit_status(status);
}
