/* vrsref-view, which `vrsref view` runs. It is a program of its own so that nothing else needs SDL. */
#include "actions.h"
#include "cli/view.h"
#include "scene/find_pass.h"
#include "window.h"

static CliStatus run(const CliArguments *arguments) {
    const char *image = cli_value(arguments, "image");
    SessionOptions options = {.path = arguments->operands[0],
                              .image = image,
                              .pass = cli_value(arguments, "pass"),
                              .frame = VRS_ANY_FRAME,
                              .diff = VRS_DIFF_OPTIONS(.against = cli_value(arguments, "against"), .image = image,
                                                       .pass = cli_value(arguments, "pass"))};
    uint32_t pixel[2];
    VrsProfile *profile;
    if (!cli_pair(arguments, "pixel", ',', INT32_MAX, pixel) ||
        !cli_number(arguments, "frame", 0, VRS_ANY_FRAME - 1, &options.frame) ||
        !cli_number(arguments, "layer", 0, INT32_MAX, &options.layer) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    VrsPlayerOptions device;
    cli_choose_device(cli_value(arguments, "device"), &device);
    options.diff.use_gpu = device.use_gpu;
    options.diff.device_name = device.device_name;
    options.diff.profile = profile;
    options.pixel = cli_flag(arguments, "pixel") ? pixel : NULL;
    Session session = {options};
    CliStatus status = window_run(&session) ? CLI_SUCCESS : cli_error("%s", session.problem.message);
    session_close(&session);
    vrs_profile_free(profile);
    return status;
}

int main(int argc, char **argv) {
    static const CliCommand command = CLI_VIEW_COMMAND(run);
    return (int)cli_dispatch(&command, argc, argv);
}
