/* The commands `info` and `extract`. */
#include "contents/contents.h"

#include "cli.h"
#include "scene/find_pass.h"

#include <stdio.h>

/* clang-format off */
#define SELECTION_OPTIONS                                                                                              \
    {"frame", "N", "only this frame"},                                                                                 \
    {"pass", "N|LABEL", "only this pass"},                                                                             \
    {"step", "N", "only this step of a whole frame"}
/* clang-format on */

/* Returns NULL once it has printed an error. */
static VrsScene *open_selection(const CliArguments *arguments, VrsSelection *selection) {
    *selection = (VrsSelection){VRS_ALL, VRS_ALL, VRS_ALL};
    if (!cli_number(arguments, "frame", 0, CLI_ANY_NUMBER, &selection->frame) ||
        !cli_number(arguments, "step", 0, CLI_ANY_NUMBER, &selection->step))
        return NULL;
    VrsError error;
    VrsScene *scene = vrs_scene_open(arguments->operands[0], &error);
    if (scene && vrs_tool_find_pass(scene, cli_value(arguments, "pass"), selection->frame, &selection->pass, &error))
        return scene;
    cli_error("%s", error.message);
    vrs_scene_close(scene);
    return NULL;
}

static CliStatus run_info(const CliArguments *arguments) {
    VrsSelection selection;
    VrsScene *scene = open_selection(arguments, &selection);
    if (!scene)
        return CLI_ERROR;
    VrsError error;
    const CliStatus status = cli_print_report(vrs_tool_info(scene, selection, cli_format(arguments), &error), &error);
    vrs_scene_close(scene);
    return status;
}

static void show_progress(void *user, uint32_t steps_done, uint32_t steps) {
    cli_progress(user, "extracted %u of %u steps", steps_done, steps);
}

static void warn(const char *message) {
    cli_error("warning: %s", message);
}

static CliStatus run_extract(const CliArguments *arguments) {
    CliProgress progress = {0};
    VrsExtraction extraction = {
        .folder = cli_value(arguments, "output"), .progress = show_progress, .warn = warn, .user = &progress};
    if (!extraction.folder || !*extraction.folder)
        return cli_error("name the folder to write, with -o");
    VrsScene *scene = open_selection(arguments, &extraction.selection);
    if (!scene)
        return CLI_ERROR;
    VrsError error;
    const bool is_saved = vrs_tool_extract(scene, &extraction, &error);
    vrs_scene_close(scene);
    if (!is_saved)
        return cli_error("%s", error.message);
    printf("%u files in %s\n", extraction.files, extraction.folder);
    return CLI_SUCCESS;
}

const CliCommand cli_info = {
    .name = "info",
    .summary = "list a capture's frames, steps, draws, images and shaders",
    .usage = "SCENE [OPTION...]",
    .options = {SELECTION_OPTIONS, CLI_OPTION_JSON},
    .details = "The text lists each draw where one pass is chosen. The JSON always does.",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_info,
};

const CliCommand cli_extract = {
    .name = "extract",
    .summary = "save a capture's images, shaders and rates as PNG, OpenEXR and SPIR-V",
    .usage = "SCENE -o DIR [OPTION...]",
    .options = {{"output", "DIR", "a new or empty folder, which gets one for each step", 'o'}, SELECTION_OPTIONS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_extract,
};
