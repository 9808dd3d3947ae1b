#include "cli.h"
#include "scene/find_pass.h"

#include <vrsref/explain.h>

static CliStatus explain(const CliArguments *arguments, const VrsProfile *profile, VrsExplainOptions *options) {
    VrsError error;
    VrsScene *scene = vrs_scene_open(arguments->operands[0], &error);
    const VrsPlayerOptions player_options = VRS_PLAYER_OPTIONS(.profile = profile);
    VrsPlayer *player =
        scene && vrs_tool_find_pass(scene, cli_value(arguments, "pass"), VRS_ANY_FRAME, &options->pass, &error)
            ? vrs_player_create(scene, &player_options, &error)
            : NULL;
    const CliStatus status =
        cli_print_report(player ? vrs_explain_pixel(player, scene, options, &error) : NULL, &error);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return status;
}

static CliStatus run(const CliArguments *arguments) {
    VrsExplainOptions options = VRS_EXPLAIN_OPTIONS(.pass = VRS_ANY_PASS, .format = cli_format(arguments));
    uint32_t pixel[2];
    VrsProfile *profile;
    if (!cli_flag(arguments, "pixel"))
        return cli_error("which pixel? Give --pixel X,Y");
    if (!cli_pair(arguments, "pixel", ',', INT32_MAX, pixel) ||
        !cli_number(arguments, "layer", 0, INT32_MAX, &options.layer) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    options.pixel = (VkOffset2D){(int32_t)pixel[0], (int32_t)pixel[1]};
    const CliStatus status = explain(arguments, profile, &options);
    vrs_profile_free(profile);
    return status;
}

const CliCommand cli_explain = {
    .name = "explain",
    .summary = "show every decision that touched a pixel",
    .usage = "SCENE --pixel X,Y [OPTION...]",
    .options = {{"pixel", "X,Y", "the pixel, from the top left corner"},
                {"pass", "N|LABEL", "only this pass, counted from 0"},
                {"layer", "N", "the layer, or the view under multiview (default 0)"},
                CLI_OPTION_PROFILE,
                CLI_OPTION_JSON},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
