/* The two commands that ask about one pixel. */
#include "cli.h"
#include "debug/question.h"

/* clang-format off */
#define PIXEL_OPTIONS                                                                                                  \
    {"pixel", "X,Y", "the pixel, from the top left corner"},                                                           \
    {"frame", "N", "follow the pixel that this whole frame presents back to its draw"},                                \
    {"pass", "N|LABEL", "only this pass, counted from 0"},                                                             \
    {"layer", "N", "the layer, or the view under multiview (default 0)"},                                              \
    {"fragment", "N", "this fragment, as `explain` counts them, and not the last that shows"},                         \
    CLI_OPTION_PROFILE
/* clang-format on */

static bool read_question(const CliArguments *arguments, VrsPixelQuestion *question) {
    uint32_t pixel[2] = {UINT32_MAX, UINT32_MAX};
    *question = (VrsPixelQuestion){.pass = cli_value(arguments, "pass"), .frame = VRS_ANY_FRAME};
    const bool ok = cli_pair(arguments, "pixel", ',', INT32_MAX, pixel) &&
                    cli_number(arguments, "frame", 0, VRS_ANY_FRAME - 1, &question->frame) &&
                    cli_number(arguments, "layer", 0, INT32_MAX, &question->layer) &&
                    cli_number(arguments, "fragment", 1, INT32_MAX, &question->fragment);
    question->pixel = (VkOffset2D){(int32_t)pixel[0], (int32_t)pixel[1]};
    return ok;
}

static CliStatus explain(const CliArguments *arguments) {
    VrsPixelQuestion question;
    VrsProfile *profile;
    if (!cli_flag(arguments, "pixel"))
        return cli_error("which pixel? Give --pixel X,Y");
    if (!read_question(arguments, &question) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    question.all = cli_flag(arguments, "all");
    question.shader = cli_flag(arguments, "shader");
    question.format = cli_format(arguments);
    VrsError error;
    VrsScene *scene = vrs_scene_open(arguments->operands[0], &error);
    const VrsPlayerOptions player_options = VRS_PLAYER_OPTIONS(.profile = profile);
    VrsPlayer *player = scene ? vrs_player_create(scene, &player_options, &error) : NULL;
    const CliStatus status =
        cli_print_report(player ? vrs_tool_explain(player, scene, &question, &error) : NULL, &error);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    vrs_profile_free(profile);
    return status;
}

static CliStatus step(const CliArguments *arguments) {
    const bool is_adapter = cli_flag(arguments, "dap");
    VrsPixelQuestion question;
    VrsProfile *profile;
    if (!is_adapter && (!arguments->operand_count || !cli_flag(arguments, "pixel")))
        return cli_error("which pixel? Give SCENE --pixel X,Y");
    if (!read_question(arguments, &question) || !cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    VrsError error;
    const bool ok = (is_adapter ? vrs_tool_debug_adapter : vrs_tool_step)(arguments->operands[0], profile, &question,
                                                                          stdin, stdout, &error);
    vrs_profile_free(profile);
    return ok ? CLI_SUCCESS : cli_print_report(NULL, &error);
}

const CliCommand cli_explain = {
    .name = "explain",
    .summary = "show every decision that touched a pixel",
    .usage = "SCENE --pixel X,Y [OPTION...]",
    .options = {PIXEL_OPTIONS,
                {"all", NULL, "show hidden fragments in full"},
                {"shader", NULL, "list the values of the fragment's invocation, by line"},
                CLI_OPTION_JSON},
    .min_operands = 1,
    .max_operands = 1,
    .run = explain,
};

const CliCommand cli_step = {
    .name = "step",
    .summary = "step through a fragment's rate decision and shader",
    .usage = "SCENE --pixel X,Y [OPTION...]",
    .details = "It reads commands from standard input, which `help` lists. With --dap, the editor's launch\n"
               "configuration may give the scene and the options.",
    .options = {PIXEL_OPTIONS, {"dap", NULL, "speak the Debug Adapter Protocol on standard input and output"}},
    .max_operands = 1,
    .run = step,
};
