#include "view.h"
#include "launch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static CliStatus run(const CliArguments *arguments) {
    char *folder = cli_program_folder(), program[PATH_MAX + sizeof "/vrsref-view"];
    if (!folder)
        return CLI_ERROR;
    snprintf(program, sizeof program, "%s/vrsref-view", folder);
    free(folder);

    char names[CLI_MAX_OPTIONS][32];
    const char *argv[2 * CLI_MAX_OPTIONS + 4] = {program}, **next = argv + 1;
    for (int i = 0; i < CLI_MAX_OPTIONS; i++) {
        if (!arguments->values[i])
            continue;
        snprintf(names[i], sizeof names[i], "--%s", arguments->command->options[i].name);
        *next++ = names[i];
        *next++ = arguments->values[i];
    }
    *next++ = "--";
    *next = arguments->operands[0];
    execv(program, (char *const *)argv);
    return cli_error("cannot run %s: %s%s", program, strerror(errno),
                     errno == ENOENT ? "; the viewer is built only where SDL2 is installed" : "");
}

const CliCommand cli_view = CLI_VIEW_COMMAND(run);
