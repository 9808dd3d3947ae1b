/* vrsref capture: runs a program under the capture layer, which fills a folder, and then zips that. */
#include "base/capture_settings.h"
#include "cli.h"
#include "keeper.h"
#include "launch.h"
#include "scene/step_summary.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vrsref/play.h>
#include <zip.h>

enum { COMPRESSION_LEVEL = 6, OPEN_FOLDERS = 4, MAX_LISTED_PROBLEMS = 20 };

static bool set_variable(const char *name, const char *value) {
    const bool is_set = (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
    if (!is_set)
        cli_error("out of memory");
    return is_set;
}

static bool pass_options(const CliArguments *arguments) {
    if (!set_variable(VRS_CAPTURE_ALL_PASSES, cli_flag(arguments, "all-passes") ? "1" : NULL) ||
        !set_variable(VRS_CAPTURE_WHOLE_FRAMES, cli_flag(arguments, "whole-frames") ? "1" : NULL) ||
        !set_variable(VRS_CAPTURE_FRAMES, cli_value(arguments, "frames")) ||
        !set_variable(VRS_CAPTURE_LABEL, cli_value(arguments, "label")) ||
        !set_variable(VRS_CAPTURE_COUNT, cli_value(arguments, "count")))
        return false;
    VrsCaptureSettings settings;
    VrsError error;
    const bool are_valid = vrs_read_capture_settings(&settings, &error);
    if (!are_valid)
        cli_error("%s", error.message);
    return are_valid;
}

/* First in the list, so that any other layer sees the calls that it adds. */
static bool enable_layer(const char *manifest_name, const char *name) {
    char *manifest = cli_find_manifest(manifest_name);
    /* The loader ignores the second variable when the first is set. */
    const char *search_path = getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
    const bool is_enabled =
        manifest && cli_prepend_variable(search_path, manifest) && cli_prepend_variable("VK_INSTANCE_LAYERS", name);
    free(manifest);
    return is_enabled;
}

/* A program sees the instance extensions of a layer only if that is implicit, and the loader finds implicit layers
 * among the data folders. This one is a list of our two, which keeps the capture layer above the swapchain. */
static bool offer_surfaces(void) {
    const char *others = getenv("XDG_DATA_DIRS");
    char *folder = cli_find_manifest("offscreen");
    const bool is_offered = folder &&
                            ((others && *others) || set_variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share")) &&
                            cli_prepend_variable("XDG_DATA_DIRS", folder);
    free(folder);
    return is_offered;
}

static bool enable_layers(const CliArguments *arguments) {
    if (cli_flag(arguments, "offscreen") &&
        !(enable_layer("vrsref_offscreen_layer.json", "VK_LAYER_VRSREF_offscreen") && offer_surfaces()))
        return false;
    return enable_layer("vrsref_capture_layer.json", VRS_CAPTURE_LAYER_NAME);
}

/* Beside the output, where the user will find it if this command is killed too. The path is absolute. */
static bool make_work_folder(const char *output, char folder[PATH_MAX]) {
    struct stat status;
    if (stat(output, &status) == 0 && !S_ISREG(status.st_mode)) {
        cli_error("%s is not a regular file", output);
        return false;
    }
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s.partial-XXXXXX", output);
    if (mkdtemp(pattern) && realpath(pattern, folder))
        return true;
    cli_error("cannot write %s: %s", output, strerror(errno));
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static void remove_folder(const char *folder) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool add_file(zip_t *archive, const char *folder, const char *prefix, const char *file) {
    char path[PATH_MAX + 2 * NAME_MAX];
    snprintf(path, sizeof path, "%s/%s%s", folder, prefix, file);
    zip_source_t *source = zip_source_file(archive, path, 0, 0);
    const zip_int64_t index = source ? zip_file_add(archive, path + strlen(folder) + 1, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL) == 0;
}

/* A hidden file is one that the layer was still writing. */
static int is_finished(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* `prefix` is a subfolder with its slash. Returns the number of files, or -1. With no archive, only counts them. */
static int add_files(zip_t *archive, const char *folder, const char *prefix) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, prefix);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_finished, alphasort);
    bool are_added = true;
    for (int i = 0; i < count; i++) {
        are_added = are_added && (!archive || add_file(archive, folder, prefix, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return are_added ? count : -1;
}

/* libzip writes beside the output and renames, so a failure leaves any earlier file as it was. */
static bool zip_folder(const char *folder, const char *output, bool has_steps) {
    int code;
    zip_t *archive = zip_open(output, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        cli_error("cannot write %s: %s", output, zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }
    if (add_file(archive, folder, "", "scene.json") && add_file(archive, folder, "", "profile.json") &&
        add_files(archive, folder, "passes/") >= 0 && add_files(archive, folder, "data/") >= 0 &&
        (!has_steps || add_files(archive, folder, "steps/") >= 0) && zip_close(archive) == 0)
        return true;
    cli_error("cannot write %s: %s", output, zip_strerror(archive));
    zip_discard(archive);
    return false;
}

static void summarize_steps(const VrsScene *scene, const char *output) {
    uint32_t count = 0, missed = 0, presents = 0;
    for (VrsStepSummary step; vrs_tool_summarize_step(scene, count, &step); count++) {
        presents += step.kind == VRS_STEP_PRESENT;
        if (step.problem && missed++ < MAX_LISTED_PROBLEMS && step.kind != VRS_STEP_PASS)
            cli_say("step %u (%s) is not captured: %s", count, vrs_step_kind_name(step.kind), step.problem);
    }
    if (count)
        fprintf(stderr, "%s: captured %u of %u steps, with %u %s\n", output, count - missed, count, presents,
                presents == 1 ? "present" : "presents");
}

/* Returns whether any pass was captured. On standard error, which leaves standard output to the program. */
static bool summarize(const char *output) {
    VrsError error;
    VrsScene *scene = vrs_scene_open(output, &error);
    if (!scene) {
        cli_error("%s was written, but does not open: %s", output, error.message);
        return false;
    }
    const uint32_t count = vrs_scene_pass_count(scene);
    uint32_t missed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (vrs_scene_pass_problem(scene, i) && missed++ < MAX_LISTED_PROBLEMS)
            cli_say("pass %u (%s) is not captured: %s", i, vrs_scene_pass_name(scene, i),
                    vrs_scene_pass_problem(scene, i));
    fprintf(stderr, "%s: captured %u of %u chosen %s\n", output, count - missed, count, count == 1 ? "pass" : "passes");
    summarize_steps(scene, output);
    vrs_scene_close(scene);
    return missed < count;
}

static CliStatus explain_emptiness(const CliArguments *arguments) {
    const bool is_filtered = cli_value(arguments, "frames") || cli_value(arguments, "label");
    if (cli_flag(arguments, "all-passes") || cli_flag(arguments, "whole-frames"))
        return cli_error("nothing was captured: %s submitted no pass%s through the Vulkan loader",
                         arguments->operands[0], is_filtered ? " that the options choose" : "");
    return cli_error(
        "nothing was captured: no pass%s used a shading rate or a density map; --all-passes takes the others",
        is_filtered ? " that the options choose" : "");
}

static void measure(const char *folder) {
    VrsError error;
    if (!vrs_measure_capture(folder, &error))
        cli_error("%s", error.message);
}

static CliStatus capture_in(const CliArguments *arguments, char **user_environment) {
    const char *output = cli_value(arguments, "output");
    if (!output || !*output)
        return cli_error("capture needs -o OUT.vrs");
    char folder[PATH_MAX];
    if (!pass_options(arguments) || !enable_layers(arguments) || !make_work_folder(output, folder))
        return CLI_ERROR;
    CliEnding ending;
    const bool has_run = set_variable(VRS_CAPTURE_FOLDER, folder) && cli_launch(arguments->operands, &ending);
    const bool has_succeeded = has_run && cli_program_succeeded(&ending);
    const bool is_empty = add_files(NULL, folder, "passes/") <= 0;
    /* Without our layers, and where a driver that crashes cannot take the capture with it. */
    if (!is_empty && !cli_flag(arguments, "no-measure"))
        cli_call_apart("measuring the rates", measure, folder, user_environment);
    if (!is_empty && !zip_folder(folder, output, cli_flag(arguments, "whole-frames")))
        return cli_error("the passes are kept in %s, which opens as a scene", folder);
    remove_folder(folder);
    if (is_empty)
        return has_run ? explain_emptiness(arguments) : CLI_ERROR;
    if (!has_succeeded || ending.was_stopped)
        cli_error("%s is cut short: it holds what %s had finished when it %s", output, ending.name,
                  ending.was_stopped ? "was stopped" : "failed");
    return summarize(output) && has_succeeded ? CLI_SUCCESS : CLI_ERROR;
}

static CliStatus capture(const CliArguments *arguments) {
    char **user_environment = cli_copy_environment();
    const CliStatus status = user_environment ? capture_in(arguments, user_environment) : CLI_ERROR;
    free(user_environment);
    return status;
}

const CliCommand cli_capture = {
    .name = "capture",
    .summary = "record a program's passes, on whichever driver it uses",
    .usage = "-o OUT.vrs [OPTIONS] -- PROGRAM [ARGUMENTS]",
    .details = "Frames count from 0, and each ends when the program presents. If the program fails or is killed, the\n"
               "passes that it finished are still written, and the exit status is 2.",
    .options = {{"output", "OUT.vrs", "the capture to write", 'o', ".vrs or .zip"},
                {"all-passes", NULL, "also take passes that use no shading rate or density map"},
                {"whole-frames", NULL, "take every pass, dispatch, transfer and present, for `render --frame`"},
                {"no-measure", NULL, "do not ask the device for its rates once the program has ended"},
                {"frames", "LIST", "only these frames, as 0,10-12"},
                {"label", "TEXT", "only passes with a debug label that contains this"},
                {"count", "N", "only the first N passes that the other options choose"},
                {"offscreen", NULL, "give the program a swapchain that needs no display"}},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .runs_program = true,
    .run = capture,
};
