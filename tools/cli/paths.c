/* What the paths among the arguments lead to. */
#include "base/error.h"
#include "cli.h"

#include <string.h>
#include <sys/stat.h>

bool cli_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool cli_same_file(const char *a, const char *b) {
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
                                 first.st_ino == second.st_ino);
}

bool cli_spares_input(const CliArguments *arguments, const char *input, VrsError *error) {
    for (int i = 0; i < CLI_MAX_OPTIONS; i++) {
        const CliOption *option = &arguments->command->options[i];
        if (option->extensions && arguments->values[i] && cli_same_file(arguments->values[i], input))
            return vrs_fail(error, "--%s would replace the input %s", option->name, input);
    }
    return true;
}
