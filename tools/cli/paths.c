/* What the paths among the arguments lead to. */
#include "base/error.h"
#include "cli.h"
#include "scene/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool cli_same_file(const char *a, const char *b) {
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
                                 first.st_ino == second.st_ino);
}

static const char *output_at(const CliArguments *arguments, int index) {
    return arguments->command->options[index].extensions ? arguments->values[index] : NULL;
}

/* A device or a pipe loses nothing. */
static bool would_replace(const char *output, const char *other) {
    struct stat status;
    return output && other && cli_same_file(output, other) && (stat(output, &status) != 0 || S_ISREG(status.st_mode));
}

bool cli_spares_input(const CliArguments *arguments, const char *input, VrsError *error) {
    for (int i = 0; i < CLI_MAX_OPTIONS; i++)
        if (would_replace(output_at(arguments, i), input) && access(input, F_OK) == 0)
            return vrs_fail(error, "--%s would replace the input %s", arguments->command->options[i].name, input);
    return true;
}

bool cli_spares_arguments(const CliArguments *arguments, VrsError *error) {
    const CliOption *options = arguments->command->options;
    bool ok = cli_spares_input(arguments, getenv("VRSREF_PROFILE"), error);
    for (int i = 0; ok && i < arguments->operand_count; i++)
        ok = cli_spares_input(arguments, arguments->operands[i], error);
    for (uint32_t i = 0; ok && i < arguments->repeated_count; i++)
        ok = cli_spares_input(arguments, arguments->repeated[i].value, error);
    for (int i = 0; ok && i < CLI_MAX_OPTIONS; i++) {
        ok = options[i].extensions || cli_spares_input(arguments, arguments->values[i], error);
        for (int earlier = 0; ok && earlier < i; earlier++)
            if (would_replace(output_at(arguments, earlier), output_at(arguments, i)))
                ok = vrs_fail(error, "--%s and --%s both name %s", options[earlier].name, options[i].name,
                              arguments->values[i]);
    }
    return ok;
}

VrsScene *cli_open_scene(const CliArguments *arguments, const char *path, VrsError *error) {
    VrsScene *scene = vrs_scene_open(path, error);
    for (int i = 0; scene && i < CLI_MAX_OPTIONS; i++) {
        const char *output = output_at(arguments, i);
        if (output && vrs_tool_scene_reads(scene, output)) {
            vrs_fail(error, "--%s would replace %s, an input of the scene", arguments->command->options[i].name,
                     output);
            vrs_scene_close(scene);
            return NULL;
        }
    }
    return scene;
}
