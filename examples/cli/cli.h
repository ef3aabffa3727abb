/* The bioopt command parses arguments, calls the library and prints.
 *
 * To add a command, define a `command` in a file of its own and list it in main.c. Parsing, help,
 * progress, Ctrl-C, output and exit statuses then come with it. */
#pragma once

#include <bioopt/bioopt.h>

#include <stdbool.h>
#include <stdio.h>

/* A flag of the command's own. Every other flag sets a library option. */
typedef struct {
    const char *name;
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    char letter;  /* its short form, if any */
    bool input;   /* its value is a file that the command reads */
    bool repeats; /* it may be given several values */
} flag;

typedef struct invocation invocation;

typedef struct command {
    const char *name; /* in full, such as "learn hp" */
    const char *summary;
    const struct command *const
        *parts;           /* if its second word chooses one of these; ends with NULL */
    const char *operands; /* as the usage line shows them */
    size_t least_operands;
    size_t most_operands;
    const char *example;
    const flag *const *flags; /* ends with NULL */
    bioopt_status (*create_options)(bioopt_options **options);
    bioopt_status (*create_rules)(bioopt_options **options); /* a problem's own options, if any */
    const char *const *idle_rules; /* those of them that it has no use for; ends with NULL */
    const char *remark;            /* for the end of its help, if any */
    bioopt_status (*run)(invocation *call);
} command;

extern const command sheet_command, count_command, matrix_command, join_command, dump_command,
    gecko_command, predict_command, learn_command, fold_command;
extern const command order_command, assemble_command, align_command, refine_command;
extern const command play_command, carve_command, patch_command, filter_command, compare_command,
    imitate_command;

/* One flag as it was given, or an operand. */
typedef struct {
    const flag *flag;  /* NULL for an operand */
    const char *value; /* NULL for a switch that was turned off */
} argument;

/* What the user asked for. */
struct invocation {
    const command *command;
    bioopt_options *options;
    bioopt_options *rules; /* an option that both sets have is set in both */
    argument *arguments;
    size_t argument_count;
    const char **inputs; /* the files that no output may replace */
    size_t input_count;
};

/* failure.c: a failure goes up the stack as a status, and main() prints its one message. */

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const bioopt_status tried_ = (call);                                                       \
        if (tried_ != BIOOPT_OK) {                                                                 \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#define FAIL(status, ...) (failure_set(__VA_ARGS__), (bioopt_status)(status))
#define WRONG_USAGE(...) FAIL(BIOOPT_ERROR_OPTION, __VA_ARGS__)
#define OUT_OF_MEMORY() FAIL(BIOOPT_ERROR_MEMORY, "out of memory")

void failure_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The command's own message if it set one, and otherwise the library's. */
const char *failure_message(void);

/* arguments.c */

extern const flag json_flag, quiet_flag, force_flag, help_flag, version_flag;
extern const flag *const common_flags[];

bool is_idle_rule(const command *asked, const char *option);

/* Fills `call`, whose command is set, from the words after the command's name. */
bioopt_status invocation_parse(invocation *call, char **words, size_t count);
bioopt_status invocation_check_operands(const invocation *call);
void invocation_clear(invocation *call);

/* Each is NULL if it was not given. A switch that is on has the value "". */
const char *operand(const invocation *call, size_t index);
const char *flag_value(const invocation *call, const flag *wanted);

/* Reads a flag's value as `count` whole numbers with commas between them. If the flag was not
 * given, they are left as they were. */
bioopt_status flag_numbers(const invocation *call, const flag *wanted, uint64_t *numbers,
                           size_t count);

/* Adds to call->inputs, which starts with the operands, the input flags, the reference and the
 * energies. */
bioopt_status add_inputs(invocation *call, const char *const *paths, size_t count);

/* spelling.c */

enum { NAME_SIZE = 64 };

/* A library option's name, spelt as a flag without its leading dashes. */
typedef struct {
    char text[NAME_SIZE];
} flag_name;

flag_name spell_as_flag(const char *name, size_t length);

/* Finds which of the candidates offered is nearest to `typed`. `nearest` stays empty if none is
 * much like it. */
typedef struct {
    const char *typed;
    flag_name nearest;
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *best, const char *candidate);

/* The word that chooses a command among its siblings. */
const char *last_word(const command *named);

/* A field of the option at `index`; NULL past the last option. */
const char *option_field(const bioopt_options *options, size_t index, bioopt_option_field field);

/* help.c */

/* Lists the parts of a command. */
void print_overview(FILE *stream, const command *whole);
void print_help(const invocation *call);

/* interrupt.c */

/* From now on Ctrl-C and SIGTERM exit with this plus their number, at once until interrupt_defer()
 * is called. */
enum { EXIT_BY_SIGNAL = 128 };
void interrupt_install(void);

/* From now on they only cancel `run`, which may be NULL. A second Ctrl-C still exits. */
void interrupt_defer(bioopt_run *run);

/* The first signal that came, or 0. */
int interrupted(void);
void interrupt_forget(void);

/* Seconds on a clock that never goes back. A signal handler may call it. */
double clock_seconds(void);

/* progress.c */

/* Works until the run stops or Ctrl-C cancels it, showing progress. */
bioopt_status drive(const invocation *call, bioopt_run *run);

/* Tells the user something on standard error, unless --quiet. */
void note(const invocation *call, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* output.c */

/* -o for text, which goes to standard output without it. */
extern const flag text_output_flag;

/* Its value; NULL for standard output. */
const char *text_path(const invocation *call);

/* Where text goes: a file that appears whole or not at all, or else standard output. */
typedef struct {
    bioopt_output *file;
} sink;

/* Checks that -o can be written and is no input. Call it before long work. */
bioopt_status sink_check(const invocation *call);
bioopt_status sink_open(const invocation *call, sink *out);

/* These two destroy `text`. */
bioopt_status sink_write(sink *out, bioopt_buffer *text);
bioopt_status print_text(FILE *stream, bioopt_buffer *text);

/* Commits the file if `status` is good, and discards it if not. */
bioopt_status sink_close(sink *out, bioopt_status status);

/* Writes the whole result to -o or standard output, and destroys `text`. */
bioopt_status write_result(const invocation *call, bioopt_buffer *text);

/* Writes a further file of results, and destroys `text`. */
bioopt_status write_file(const char *path, bioopt_buffer *text);

/* The value of an output flag that cannot be standard output. It is NULL if none was given. */
bioopt_status save_path(const invocation *call, const flag *output, const char **path);

/* Checks that each of these flags that was given names a file of its own, which can be written and
 * is no input. The list ends with NULL. */
bioopt_status check_outputs(const invocation *call, const flag *const *outputs);

/* JSON under --json, and otherwise text. */
bioopt_format report_format(const invocation *call);

/* The format that the extension of -o implies, or else `usual`. */
bioopt_format output_format(const invocation *call, bioopt_format usual);

/* Whether the table itself is wanted: under --json it is only if -o gives it somewhere to go. */
bool table_wanted(const invocation *call);

/* Writes a result as text if that is wanted, and prints it as JSON under --json. */
typedef bioopt_status (*formatter)(const void *result, bioopt_format format, bioopt_buffer **text);
bioopt_status write_report(const invocation *call, formatter format, const void *result);

bioopt_status flush_stdout(void);

/* work.c: the work folder that goes with an output, unless the user has named one. */

typedef struct {
    char *folder; /* NULL if there is none of ours */
} default_work;

/* Whether an output is, or will be, a file or a folder of its own, and no pipe or device. */
bool is_plain_output(const char *path);

/* Sets the option work_dir to `output` followed by `suffix`, such as ".work" or "/work". It does
 * nothing if `output` is NULL or is not plain. */
bioopt_status work_begin(const invocation *call, const char *output, const char *suffix,
                         default_work *work);

/* Removes the folder if the result is `saved`. Otherwise, once the run is destroyed, it says that
 * any work in it is kept. A second call does nothing. */
void work_end(const invocation *call, default_work *work, bool saved);

/* instance.c: the environment of a command that takes (OPERAND | --instance NAME | --generate
 * SIZES).
 */

extern const flag instance_flag, list_flag, instance_seed_flag, genome_flag;
extern const flag reads_sizes_flag, chain_sizes_flag, puzzle_sizes_flag;

typedef struct problem problem;
extern const problem assembly_problem, hp_problem, puzzle_problem;

/* Checks that the instance is given in just one way. instance_open() does so itself. */
bioopt_status instance_check(const invocation *call, const problem *kind);
bioopt_status instance_open(const invocation *call, const problem *kind, bioopt_env **env);

/* The generator that --generate describes. */
bioopt_status instance_generator(const invocation *call, const problem *kind, bioopt_env **env);

/* Prints a table of the standard instances. */
bioopt_status instance_list(const invocation *call, const problem *kind);

/* cohort.c: the samples of a command that takes (SHEET | --matrix FILE [--labels FILE]). */

extern const flag matrix_flag, labels_flag;

typedef struct {
    const char *matrix_path; /* may start as the one to take if the user gives no samples */
    bioopt_sheet *sheet;
    bioopt_matrix *matrix;
} cohort;

/* Reads a sheet, and adds its files to the inputs. */
bioopt_status read_sheet(invocation *call, const char *path, bioopt_sheet **sheet);

/* The matrix may be large, so it is read apart, once the output has been checked. `sheet_path` is
 * the operand, or NULL. */
bioopt_status cohort_read_sheet(invocation *call, const char *sheet_path, cohort *samples);
bioopt_status cohort_read_matrix(cohort *samples);
void cohort_clear(cohort *samples);

/* records.c: files of puzzles. */

/* Joins the files that the operands name, from `first` on. */
bioopt_status read_puzzles(const invocation *call, size_t first, bioopt_puzzles **puzzles);

/* Writes JSON lines under --json, and to -o unless its extension implies another format. With
 * neither, it prints them in the format `printed`. */
bioopt_status write_puzzles(const invocation *call, const bioopt_puzzles *puzzles,
                            bioopt_format printed);

/* align.c: writing an alignment. */

extern const flag alignment_format_flag;

/* By that flag, or else by the extension of -o. */
bioopt_status choose_alignment_format(const invocation *call, bioopt_format *format);

/* To -o, or else to standard output if JSON does not go there. */
bioopt_status write_alignment(const invocation *call, const bioopt_alignment *alignment,
                              bioopt_format format);
