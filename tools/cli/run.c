/* vrsref run: sets up the environment in which a program finds the reference, and runs it. */
#include "base/file.h"
#include "cli.h"
#include "launch.h"
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/driver.h>

static CliStatus conclude(const CliRecording *recording, const CliEnding *ending) {
    const char *program = ending->name;
    if (recording->failed)
        return CLI_ERROR;
    if (recording->output)
        printf("%u frame%s saved in %s\n", recording->saved, recording->saved == 1 ? "" : "s", recording->output);
    fflush(stdout);
    if (recording->saved == recording->limit)
        return CLI_SUCCESS;
    if (!cli_program_succeeded(ending)) {
        if (!recording->saved && !getenv("DISPLAY"))
            cli_error("DISPLAY is not set: if the program opens a window, put `xvfb-run -a` before `vrsref`");
        return CLI_ERROR;
    }
    if (recording->output && !recording->saved)
        return cli_error("%s presented no frame; leave out -o for a program that has no swapchain", program);
    if (recording->limit != UINT32_MAX)
        return cli_error("%s ended after %u of %u frames", program, recording->saved, recording->limit);
    return CLI_SUCCESS;
}

/* A file's path is made absolute, since the program may change its working folder. */
static bool choose_profile(const char *option) {
    const char *name = option ? option : getenv("VRSREF_PROFILE");
    VrsProfile *profile = cli_open_profile(option);
    if (!profile)
        return false;
    vrs_profile_free(profile);
    if (!name || !*name)
        return true;
    bool built_in = false;
    for (uint32_t i = 0; vrs_profile_builtin_name(i); i++)
        built_in |= strcmp(vrs_profile_builtin_name(i), name) == 0;
    char path[PATH_MAX];
    return setenv("VRSREF_PROFILE", !built_in && realpath(name, path) ? path : name, 1) == 0;
}

static void print_error(void *user, VrsSeverity severity, const char *message) {
    if (severity == VRS_SEVERITY_ERROR)
        cli_error("%s", message);
}

/* The driver knows the names. It is tried here, as a program may say nothing when it finds no driver. */
static bool choose_hidden(const char *option) {
    if (option && setenv("VRSREF_WITHOUT", option, 1) != 0)
        return false;
    const VrsInstanceSettings settings = {VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS, .log = print_error};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &settings};
    VkInstance instance;
    if (((PFN_vkCreateInstance)vrs_get_instance_proc_addr(NULL, "vkCreateInstance"))(&info, NULL, &instance))
        return false;
    ((PFN_vkDestroyInstance)vrs_get_instance_proc_addr(instance, "vkDestroyInstance"))(instance, NULL);
    return true;
}

static bool choose_driver(void) {
    char *manifest = cli_find_manifest("vrsref_icd.json");
    /* Loaders before 1.3.207 know only the second name. */
    bool chosen = manifest && setenv("VK_DRIVER_FILES", manifest, 1) == 0 &&
                  setenv("VK_ICD_FILENAMES", manifest, 1) == 0 && setenv("VRSREF_LOG", "1", 0) == 0;
    free(manifest);
    return chosen;
}

static CliStatus run(const CliArguments *arguments) {
    CliRecording recording = {.output = cli_value(arguments, "output"), .limit = UINT32_MAX};
    if (!cli_number(arguments, "frames", 1, UINT32_MAX - 1, &recording.limit))
        return CLI_ERROR;
    if (!recording.output && recording.limit != UINT32_MAX)
        return cli_error("--frames needs -o DIR");
    if ((cli_flag(arguments, "gpu-ids") && setenv("VRSREF_GPU_IDS", "1", 1) != 0) ||
        (cli_flag(arguments, "pretend-conformant") && setenv("VRSREF_PRETEND_CONFORMANT", "1", 1) != 0))
        return cli_error("out of memory");
    if (!choose_profile(cli_value(arguments, "profile")) || !choose_hidden(cli_value(arguments, "without")) ||
        !choose_driver())
        return CLI_ERROR;
    CliEnding ending;
    if (!recording.output)
        return cli_launch(arguments->operands, &ending) ? conclude(&recording, &ending) : CLI_ERROR;
    VrsError error;
    if (!vrs_make_folders(recording.output, &error))
        return cli_error("%s", error.message);
    if (!cli_record(&recording, arguments->operands, &ending))
        return CLI_ERROR;
    const CliStatus status = conclude(&recording, &ending);
    return cli_set_stale_frames_aside(&recording) ? status : CLI_ERROR;
}

const CliCommand cli_run = {
    .name = "run",
    .summary = "run a Vulkan program on the reference, and save the frames that it presents",
    .usage = "[-o DIR [--frames N]] [--profile NAME|FILE [--gpu-ids]] [OPTION...] -- PROGRAM [ARGUMENT...]",
    .options = {{"output", "DIR", "save each presented frame there, as frame-0000.png and so on", 'o'},
                {"frames", "N", "stop the program after this many frames"},
                CLI_OPTION_PROFILE,
                {"gpu-ids", NULL, "report the vendor and device ID of the profile's GPU, instead of 0"},
                {"without", "NAME,...", "hide these extensions and features, and what depends on them"},
                {"pretend-conformant", NULL, "report a conformance version, without which wgpu hides the driver"}},
    .details = "A program that opens a window needs an X server: without one, use `xvfb-run -a vrsref run ...`.",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .runs_program = true,
    .run = run,
};
