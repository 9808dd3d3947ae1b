#include "base/suggest.h"
#include "base/util.h"
#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const CliCommand *const commands[] = {&cli_render, &cli_rate,  &cli_run,     &cli_capture, &cli_diff,
                                             &cli_tune,   &cli_info,  &cli_extract, &cli_explain, &cli_step,
                                             &cli_shrink, &cli_check, &cli_view,    &cli_profile};

static void print_overview(FILE *stream) {
    fputs("vrsref, the reference for Vulkan variable-rate shading\n\n"
          "Usage: vrsref COMMAND [OPTION...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < VRS_COUNT(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`vrsref COMMAND --help` describes a command, and `vrsref --version` prints the version.\n"
          "Exit status: 0 success, 1 a failed comparison or check, 2 bad input or any other error.\n",
          stream);
}

static CliStatus run_command(int argc, char **argv) {
    VrsSuggestion suggestion = {.given = argv[0]};
    for (size_t i = 0; i < VRS_COUNT(commands); i++) {
        if (strcmp(argv[0], commands[i]->name) == 0)
            return cli_dispatch(commands[i], argc, argv);
        vrs_suggestion_offer(&suggestion, commands[i]->name);
    }
    vrs_suggestion_offer(&suggestion, "--help");
    vrs_suggestion_offer(&suggestion, "--version");
    return cli_error("unknown command \"%s\"%s", argv[0],
                     suggestion.hint[0] ? suggestion.hint : "; see `vrsref --help`");
}

static CliStatus run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return CLI_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("vrsref %s\n", vrs_version());
        return CLI_SUCCESS;
    }
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 && strcmp(argv[1], "help") != 0)
        return run_command(argc - 1, argv + 1);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    print_overview(stdout);
    return CLI_SUCCESS;
}

static bool has_status;

/* OpenMP exits with status 1 when it cannot start a thread, which would read as a failed comparison. */
static void replace_foreign_status(void) {
    if (!has_status)
        _exit(cli_error("a library ended the command; if threads could not start, set OMP_NUM_THREADS lower"));
}

int main(int argc, char **argv) {
    atexit(replace_foreign_status);
    const CliStatus status = run(argc, argv);
    has_status = true;
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_error("cannot write to standard output: %s", strerror(errno));
    return status;
}
