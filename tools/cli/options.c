/* Parsing a command's arguments, and its help. */
#include "base/suggest.h"
#include "cli.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_LONG_CODE = 256 }; /* getopt_long returns this plus the index of an option that has no letter */

static int count_options(const CliCommand *command) {
    int count = 0;
    while (count < CLI_MAX_OPTIONS && command->options[count].name)
        count++;
    return count;
}

static int option_code(const CliCommand *command, int index) {
    return command->options[index].letter ? command->options[index].letter : FIRST_LONG_CODE + index;
}

/* -1 if there is none. */
static int find_option(const CliCommand *command, int code) {
    int index = count_options(command) - 1;
    while (index >= 0 && option_code(command, index) != code)
        index--;
    return index;
}

static void print_option(const CliOption *option) {
    enum { HELP_COLUMN = 30 };
    int width =
        option->letter ? printf("  -%c, --%s", option->letter, option->name) : printf("      --%s", option->name);
    if (option->placeholder)
        width += printf(" %s", option->placeholder);
    printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static CliStatus print_help(const CliCommand *command) {
    printf("Usage: vrsref %s %s\n\n%c%s.\n\nOptions:\n", command->name, command->usage,
           toupper((unsigned char)command->summary[0]), command->summary + 1);
    for (int i = 0; i < count_options(command); i++)
        print_option(&command->options[i]);
    print_option(&(CliOption){"help", NULL, "print this help", 'h'});
    if (command->details)
        printf("\n%s\n", command->details);
    return CLI_SUCCESS;
}

static CliStatus refuse_option(const CliCommand *command, const char *argument) {
    const int known = find_option(command, optopt);
    if (known >= 0) {
        const CliOption *option = &command->options[known];
        return option->placeholder ? cli_error("--%s needs a value: %s", option->name, option->placeholder)
                                   : cli_error("--%s takes no value", option->name);
    }
    if (optopt)
        return cli_error("unknown option -%c; see `vrsref %s --help`", optopt, command->name);
    char given[64], name[sizeof given];
    snprintf(given, sizeof given, "%.*s", (int)strcspn(argument, "="), argument);
    VrsSuggestion suggestion = {.given = given};
    for (int i = 0; i < count_options(command); i++) {
        snprintf(name, sizeof name, "--%s", command->options[i].name);
        vrs_suggestion_offer(&suggestion, name);
    }
    return suggestion.hint[0] ? cli_error("unknown option %s%s", given, suggestion.hint)
                              : cli_error("unknown option %s; see `vrsref %s --help`", given, command->name);
}

typedef struct GetoptTables {
    struct option names[CLI_MAX_OPTIONS + 2];
    char letters[2 * CLI_MAX_OPTIONS + sizeof "+h"];
} GetoptTables;

static GetoptTables make_tables(const CliCommand *command) {
    GetoptTables tables = {.names = {{"help", no_argument, NULL, 'h'}}};
    char *letter = stpcpy(tables.letters, command->runs_program ? "+h" : "h");
    for (int i = 0; i < count_options(command); i++) {
        const CliOption *option = &command->options[i];
        const int takes = option->placeholder ? required_argument : no_argument;
        tables.names[i + 1] = (struct option){option->name, takes, NULL, option_code(command, i)};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->placeholder)
            *letter++ = ':';
    }
    return tables;
}

bool cli_has_extension(const char *path, const char *extensions) {
    const char *given = strrchr(path, '.');
    for (const char *dot = strchr(extensions, '.'); given && dot; dot = strchr(dot + 1, '.'))
        if (strcspn(dot, ", ") == strlen(given) && strncasecmp(dot, given, strlen(given)) == 0)
            return true;
    return false;
}

/* A device or a pipe, such as /dev/stdout, may have any name. */
static bool suits(const CliOption *option, const char *value) {
    struct stat status;
    return !option->extensions || cli_has_extension(value, option->extensions) ||
           (lstat(value, &status) == 0 && !S_ISREG(status.st_mode));
}

CliStatus cli_dispatch(const CliCommand *command, int argc, char **argv) {
    const GetoptTables tables = make_tables(command);
    CliArguments arguments = {.command = command};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        if (code == 'h')
            return print_help(command);
        const int index = find_option(command, code);
        if (index < 0)
            return refuse_option(command, argv[optind - 1]);
        const CliOption *option = &command->options[index];
        if (!suits(option, optarg))
            return cli_error("--%s writes a file whose name ends in %s, not \"%s\"", option->name, option->extensions,
                             optarg);
        if (arguments.values[index] && option->placeholder && strstr(option->placeholder, ",..."))
            return cli_error("give --%s once, with commas between its values", option->name);
        if (option->repeats && arguments.repeated_count == CLI_MAX_REPEATS)
            return cli_error("--%s: at most %d values can be given in all", option->name, CLI_MAX_REPEATS);
        if (option->repeats) {
            arguments.repeated[arguments.repeated_count].option = option->name;
            arguments.repeated[arguments.repeated_count++].value = optarg;
        }
        arguments.values[index] = option->placeholder ? optarg : "";
    }
    arguments.operands = argv + optind;
    arguments.operand_count = argc - optind;
    if (arguments.operand_count < command->min_operands)
        return cli_error("an argument is missing\nUsage: vrsref %s %s", command->name, command->usage);
    if (arguments.operand_count > command->max_operands)
        return cli_error("unexpected argument \"%s\"\nUsage: vrsref %s %s", arguments.operands[command->max_operands],
                         command->name, command->usage);
    VrsError error;
    return cli_spares_arguments(&arguments, &error) ? command->run(&arguments) : cli_error("%s", error.message);
}

const char *cli_value(const CliArguments *arguments, const char *option) {
    for (int i = 0; i < count_options(arguments->command); i++)
        if (strcmp(arguments->command->options[i].name, option) == 0)
            return arguments->values[i];
    return NULL;
}

uint32_t cli_values(const CliArguments *arguments, const char *option, const char *values[CLI_MAX_REPEATS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->repeated_count; i++)
        if (strcmp(arguments->repeated[i].option, option) == 0)
            values[count++] = arguments->repeated[i].value;
    return count;
}

bool cli_flag(const CliArguments *arguments, const char *option) {
    return cli_value(arguments, option) != NULL;
}

VrsReportFormat cli_format(const CliArguments *arguments) {
    return cli_flag(arguments, "json") ? VRS_REPORT_JSON : VRS_REPORT_TEXT;
}

/* Returns what follows `terminator`, or NULL. */
static const char *read_number(const char *text, char terminator, uint32_t high, uint32_t *number) {
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != terminator || value > high)
        return NULL;
    *number = (uint32_t)value;
    return end + 1;
}

bool cli_number(const CliArguments *arguments, const char *option, uint32_t low, uint32_t high, uint32_t *number) {
    const char *text = cli_value(arguments, option);
    if (!text || (read_number(text, '\0', high, number) && *number >= low))
        return true;
    cli_error("--%s takes a whole number from %u to %u, not \"%s\"", option, low, high, text);
    return false;
}

bool cli_pair(const CliArguments *arguments, const char *option, char separator, uint32_t high, uint32_t pair[2]) {
    const char *text = cli_value(arguments, option);
    const char *second = text ? read_number(text, separator, high, &pair[0]) : NULL;
    if (!text || (second && read_number(second, '\0', high, &pair[1])))
        return true;
    cli_error("--%s takes two whole numbers up to %u, as 1%c2, not \"%s\"", option, high, separator, text);
    return false;
}

bool cli_share(const CliArguments *arguments, const char *option, double *share) {
    const char *text = cli_value(arguments, option);
    if (!text)
        return true;
    char *end;
    *share = strtod(text, &end);
    *share /= *end == '%' ? 100 : 1;
    if (end != text && !end[*end == '%'] && *share >= 0 && *share <= 1)
        return true;
    cli_error("--%s takes a number from 0 to 1, or a percentage such as 25%%, not \"%s\"", option, text);
    return false;
}

bool cli_rate_value(const CliArguments *arguments, const char *option, VrsRate *rate) {
    const char *text = cli_value(arguments, option);
    if (!text || vrs_rate_parse(text, rate))
        return true;
    cli_error("--%s takes WxH with sides of 1, 2 or 4, 1x1xN for N invocations per pixel, or none; not \"%s\"", option,
              text);
    return false;
}

void cli_choose_device(const char *device, VrsPlayerOptions *options) {
    options->use_gpu = device != NULL;
    options->device_name = device && strcmp(device, "gpu") != 0 ? device : NULL;
}
