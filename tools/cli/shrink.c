#include "shrink/shrink.h"

#include "cli.h"

#include <stdio.h>
#include <sys/stat.h>

static void show_progress(void *user, const char *stage, uint32_t checks) {
    cli_progress(user, "%s: check %u", stage, checks);
}

static void print_result(const VrsShrinkOptions *options, const VrsShrinkResult *result) {
    struct stat status = {0};
    stat(options->output, &status);
    const VkRect2D region = result->region;
    printf("%s: %.1f kB, with %u of %u draws and %ux%u pixels at %d,%d\n", options->output,
           (double)status.st_size / 1e3, result->draws, result->draws_before, region.extent.width, region.extent.height,
           region.offset.x, region.offset.y);
    printf("pixel %d,%d is still %s%s, after %u checks on the reference%s\n", options->pixel.x, options->pixel.y,
           *result->cause ? "wrong, with the cause " : "right", result->cause, result->checks,
           options->player.use_gpu ? " and the device" : "");
}

static CliStatus run(const CliArguments *arguments) {
    CliProgress progress = {0};
    VrsShrinkOptions options = {arguments->operands[0],
                                cli_value(arguments, "output"),
                                .pass = cli_value(arguments, "pass"),
                                .strips = cli_flag(arguments, "strip"),
                                .player = VRS_PLAYER_OPTIONS(),
                                .progress = show_progress,
                                .user = &progress};
    if (!options.output || !cli_value(arguments, "pixel"))
        return cli_error("shrink needs --pixel X,Y and -o OUT.vrs");
    VrsError error;
    uint32_t pixel[2], layer = 0;
    VrsProfile *profile;
    if (!cli_pair(arguments, "pixel", ',', CLI_ANY_NUMBER, pixel) ||
        !cli_number(arguments, "layer", 0, CLI_ANY_NUMBER, &layer) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    options.pixel = (VkOffset3D){(int32_t)pixel[0], (int32_t)pixel[1], (int32_t)layer};
    options.player.profile = profile;
    cli_choose_device(cli_value(arguments, "device"), &options.player);
    VrsShrinkResult result;
    const bool is_done = vrs_tool_shrink(&options, &result, &error);
    vrs_profile_free(profile);
    if (!is_done)
        return cli_error("%s", error.message);
    print_result(&options, &result);
    return CLI_SUCCESS;
}

const CliCommand cli_shrink = {
    .name = "shrink",
    .summary = "make the smallest capture that keeps a pixel's verdict",
    .usage = "CAPTURE --pass N --pixel X,Y -o OUT.vrs [OPTION...]",
    .options = {{"output", "OUT.vrs", "the capture to write", 'o', ".vrs or .zip"},
                {"pass", "N|LABEL", "the pass; the default is the first"},
                {"pixel", "X,Y", "the pixel, as `vrsref diff` names it"},
                {"layer", "N", "its layer or view"},
                {"strip", NULL, "leave out names, labels and shader source"},
                {"device", "gpu|NAME", "check each cut on that device, so that the result still shows the fault there"},
                CLI_OPTION_PROFILE},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
