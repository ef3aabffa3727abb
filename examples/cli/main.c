/* Finds the command, runs it, and turns its status into a message and an exit status. */
#include "cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const command *const commands[] = {
    &count_command, &matrix_command, &dump_command, &gecko_command, &predict_command, NULL,
};

static bioopt_status find_command(const char *name, const command **found)
{
    suggestion best = {.typed = name};
    for (const command *const *candidate = commands; *candidate; candidate++) {
        if (strcmp((*candidate)->name, name) == 0) {
            *found = *candidate;
            return BIOOPT_OK;
        }
        suggestion_offer(&best, (*candidate)->name);
    }
    if (name[0] == '-') {
        return WRONG_USAGE("the command must come first, before %s", name);
    }
    return WRONG_USAGE("there is no command %s; the nearest is %s", name, best.nearest.text);
}

static bioopt_status print_version(void)
{
    printf("bioopt %s\n", bioopt_version());
    return BIOOPT_OK;
}

static bioopt_status run_command(invocation *call, const char *name, char **words, size_t count)
{
    TRY(find_command(name, &call->command));
    TRY(invocation_parse(call, words, count));
    if (flag_value(call, &help_flag)) {
        print_help(call);
        return BIOOPT_OK;
    }
    if (flag_value(call, &version_flag)) {
        return print_version();
    }
    TRY(invocation_check_operands(call));
    return call->command->run(call);
}

static bioopt_status dispatch(invocation *call, char **words, size_t count)
{
    const char *first = words[0];
    if (strcmp(first, "--version") == 0) {
        return print_version();
    }
    if (strcmp(first, "help") != 0 && strcmp(first, "--help") != 0 && strcmp(first, "-h") != 0) {
        return run_command(call, first, words + 1, count - 1);
    }
    if (count > 1) {
        return run_command(call, words[1], (char *[]){"--help"}, 1);
    }
    print_overview(stdout, commands);
    return BIOOPT_OK;
}

static void print_failure(const invocation *call, bioopt_status status)
{
    const char *space = call->command ? " " : "";
    const char *name = call->command ? call->command->name : "";
    fprintf(stderr, "bioopt%s%s: %s", space, name, failure_message());
    if (status == BIOOPT_ERROR_OPTION) {
        fprintf(stderr, " (see bioopt%s%s --help)", space, name);
    }
    fputc('\n', stderr);
}

static int exit_status(bioopt_status status)
{
    if (interrupted()) {
        return EXIT_INTERRUPTED;
    }
    if (status == BIOOPT_ERROR_OPTION) {
        return EXIT_USAGE;
    }
    return status == BIOOPT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr, commands);
        return EXIT_USAGE;
    }
    interrupt_install();
    /* Passing the limit on file size is then a write error, which leaves no partial file. */
    signal(SIGXFSZ, SIG_IGN);

    invocation call = {0};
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
