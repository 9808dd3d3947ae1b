/* The frame of the `vrsref` command. Each command is one file that defines a CliCommand. */
#pragma once
#include <vrsref/explain.h>
#include <vrsref/play.h>

typedef enum CliStatus {
    CLI_SUCCESS = 0,
    CLI_FAILED = 1, /* a comparison or a check did not pass */
    CLI_ERROR = 2,  /* bad input, or any other error */
} CliStatus;

typedef struct CliOption {
    const char *name;        /* without the dashes */
    const char *placeholder; /* for its value, in the help; NULL for a flag */
    const char *help;
    char letter; /* of the short form, if any */
    /* For a file to write: the extensions that it may have, as ".a or .b". An argument that slipped into its place,
     * such as a scene, is then refused and not overwritten. */
    const char *extensions;
    bool repeats; /* each of its values counts, and not only the last */
} CliOption;

/* clang-format off */
#define CLI_OPTION_PROFILE {"profile", "NAME|FILE", "the device to imitate (see `vrsref profile`)"}
#define CLI_OPTION_JSON {"json", NULL, "print JSON instead of text"}
/* clang-format on */

enum { CLI_MAX_OPTIONS = 24, CLI_MAX_REPEATS = 32, CLI_ANY_NUMBER = 1 << 30 };

typedef struct CliArguments CliArguments;

typedef struct CliCommand {
    const char *name;
    const char *summary; /* one line, in lower case, for the list of commands */
    const char *usage;   /* what follows the name */
    const char *details; /* printed after the options, or NULL */
    CliOption options[CLI_MAX_OPTIONS];
    int min_operands, max_operands;
    bool runs_program; /* the first operand ends the options: the rest belong to that program */
    CliStatus (*run)(const CliArguments *arguments);
} CliCommand;

struct CliArguments {
    const CliCommand *command;
    const char *values[CLI_MAX_OPTIONS];
    struct {
        const char *option, *value;
    } repeated[CLI_MAX_REPEATS];
    uint32_t repeated_count;
    int operand_count;
    char **operands; /* followed by NULL */
};

extern const CliCommand cli_render, cli_rate, cli_run, cli_capture, cli_diff, cli_explain, cli_check, cli_view,
    cli_profile;
extern const CliCommand cli_info, cli_extract, cli_step, cli_shrink, cli_tune;

/* Parses what follows the command's name, which is argv[0], and runs the command or prints its help. */
CliStatus cli_dispatch(const CliCommand *command, int argc, char **argv);

/* The option's last value, or NULL if it was not given. */
const char *cli_value(const CliArguments *arguments, const char *option);
/* All those of an option that repeats. Returns their number. */
uint32_t cli_values(const CliArguments *arguments, const char *option, const char *values[CLI_MAX_REPEATS]);
bool cli_flag(const CliArguments *arguments, const char *option);
VrsReportFormat cli_format(const CliArguments *arguments); /* by --json */

/* Whether `path` ends in one of `extensions`, which is written as in a CliOption. */
bool cli_has_extension(const char *path, const char *extensions);

bool cli_is_folder(const char *path);
bool cli_same_file(const char *a, const char *b);
/* Fails if an option for a file to write names this one, under any name. */
bool cli_spares_input(const CliArguments *arguments, const char *input, VrsError *error);
/* The same for each other argument, and for two such options that name one file. cli_dispatch has asked this. */
bool cli_spares_arguments(const CliArguments *arguments, VrsError *error);
/* As vrs_scene_open, but fails if such an option names one of the scene's files. */
VrsScene *cli_open_scene(const CliArguments *arguments, const char *path, VrsError *error);

/* These print an error and return false for a bad value. If the option was not given they leave the output alone. */
bool cli_number(const CliArguments *arguments, const char *option, uint32_t low, uint32_t high, uint32_t *number);
/* Two numbers with `separator` between them, as "12,34" or "1/4". */
bool cli_pair(const CliArguments *arguments, const char *option, char separator, uint32_t high, uint32_t pair[2]);
/* From 0 to 1, or a percentage with its sign. */
bool cli_share(const CliArguments *arguments, const char *option, double *share);
bool cli_rate_value(const CliArguments *arguments, const char *option, VrsRate *rate);

/* `device` is the value of --device: NULL for the reference, "gpu", or a part of a device's name. */
void cli_choose_device(const char *device, VrsPlayerOptions *options);

/* Opens a profile as vrs_profile_open does, and prints its caveat, or the error before returning NULL. */
VrsProfile *cli_open_profile(const char *name_or_path);
/* The same for --profile. Without that option it succeeds with NULL, which leaves the choice to the scene. */
bool cli_given_profile(const CliArguments *arguments, VrsProfile **profile);

/* Prints "vrsref: " and the message on standard error, and returns CLI_ERROR. */
__attribute__((format(printf, 1, 2))) CliStatus cli_error(const char *format, ...);

/* The same without the prefix, for what is no error. Both escape control characters. */
__attribute__((format(printf, 1, 2))) void cli_say(const char *format, ...);

/* As a PNG, or as exact texels if the path has one of these extensions. */
#define CLI_RAW_EXTENSIONS ".raw or .bin"
bool cli_save_picture(const VrsPicture *picture, const char *path, VrsError *error);

/* Prints and frees a report from the library, with a final newline; if it is NULL, prints `error` instead. */
CliStatus cli_print_report(char *report, const VrsError *error);
/* The same into a file. Returns false once it has printed an error. */
bool cli_save_report(const char *path, char *report, VrsError *error);

/* Prints an error that the text report will hold too, unless both would go to one place. */
void cli_complain(const CliArguments *arguments, const char *message);

/* On a clock that never goes back. */
double cli_seconds(void);

/* Prints a line on standard error, but only once a second, so that short work is silent. It starts as zero. */
typedef struct CliProgress {
    double last;
} CliProgress;
__attribute__((format(printf, 2, 3))) void cli_progress(CliProgress *progress, const char *format, ...);
