/* vrsref-view, which `vrsref view` runs. It is a program of its own so that nothing else needs SDL. */
#include "base/error.h"
#include "cli/view.h"
#include "window.h"

static bool view(Session *session, const SessionOptions *options, const uint32_t *pixel) {
    if (!session_open(session, options))
        return false;
    if (pixel) {
        session_select(session, (SDL_Point){(int)pixel[0], (int)pixel[1]});
        if (!session->has_pixel)
            return vrs_fail(&session->problem, "pixel %u,%u is outside the frame of %dx%d pixels", pixel[0], pixel[1],
                            session->frame.width, session->frame.height);
    }
    if (options->diff.against || options->diff.use_gpu)
        session_show_overlay(session, OVERLAY_VERDICT);
    return window_run(session, &session->problem);
}

static CliStatus run(const CliArguments *arguments) {
    const char *image = cli_value(arguments, "image");
    SessionOptions options = {.path = arguments->operands[0],
                              .image = image,
                              .pass = cli_value(arguments, "pass"),
                              .diff = VRS_DIFF_OPTIONS(.against = cli_value(arguments, "against"), .image = image,
                                                       .pass = cli_value(arguments, "pass"))};
    uint32_t pixel[2];
    VrsProfile *profile;
    if (!cli_pair(arguments, "pixel", ',', INT32_MAX, pixel) ||
        !cli_number(arguments, "layer", 0, INT32_MAX, &options.layer) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    VrsPlayerOptions device;
    cli_choose_device(cli_value(arguments, "device"), &device);
    options.diff.use_gpu = device.use_gpu;
    options.diff.device_name = device.device_name;
    options.diff.profile = profile;
    Session session;
    CliStatus status = view(&session, &options, cli_flag(arguments, "pixel") ? pixel : NULL)
                           ? CLI_SUCCESS
                           : cli_error("%s", session.problem.message);
    session_close(&session);
    vrs_profile_free(profile);
    return status;
}

int main(int argc, char **argv) {
    static const CliCommand command = CLI_VIEW_COMMAND(run);
    return (int)cli_dispatch(&command, argc, argv);
}
