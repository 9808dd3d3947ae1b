/* vrsref tune: what a frame's rates save, and what they cost in quality. */
#include "tune/tune.h"

#include "base/error.h"
#include "base/file.h"
#include "cli.h"
#include "compare/quality.h"

#include <stdlib.h>
#include <vrsref/profile.h>

typedef struct Job {
    const CliArguments *arguments;
    VrsTuneOptions options;
    const char *rate_images[CLI_MAX_REPEATS], *profile_names[CLI_MAX_REPEATS];
    VrsProfile *profiles[CLI_MAX_REPEATS];
    CliProgress progress;
    VrsError error;
} Job;

static void show_progress(void *user, const char *line) {
    cli_progress(user, "%s", line);
}

static bool read_options(Job *job) {
    const CliArguments *arguments = job->arguments;
    VrsTuneOptions *options = &job->options;
    *options = (VrsTuneOptions){
        .path = arguments->operands[0],
        .frame = UINT32_MAX,
        .rate_images = job->rate_images,
        .rate_image_count = cli_values(arguments, "rate-image", job->rate_images),
        .profiles = (const VrsProfile *const *)job->profiles,
        .profile_count = cli_values(arguments, "profile", job->profile_names),
        .encoding = cli_value(arguments, "rate-encoding"),
        .max_error = -1,
        .min_saving = -1,
        .tile_error = -1,
        .allow_skipped = cli_flag(arguments, "allow-skipped"),
        .proposes = cli_flag(arguments, "propose"),
        .makes_html = cli_flag(arguments, "report"),
        .makes_error_map = cli_flag(arguments, "error-map"),
        .format = cli_format(arguments),
        .progress = show_progress,
        .user = &job->progress,
    };
    uint32_t ppd = 0;
    if (!cli_number(arguments, "frame", 0, UINT32_MAX - 1, &options->frame) ||
        !cli_number(arguments, "ppd", VRS_LOWEST_PPD, VRS_HIGHEST_PPD, &ppd) ||
        !cli_share(arguments, "max-error", &options->max_error) ||
        !cli_share(arguments, "min-saving", &options->min_saving) ||
        !cli_share(arguments, "tile-error", &options->tile_error))
        return false;
    options->ppd = ppd ? (float)ppd : VRS_DEFAULT_PPD;
    if (options->tile_error >= 0 && !options->proposes)
        return !cli_error("--tile-error needs --propose");
    if (options->proposes && options->profile_count > 1)
        return !cli_error("--propose is for one device: give at most one --profile");
    for (uint32_t i = 0; i < options->profile_count; i++)
        if (!(job->profiles[i] = cli_open_profile(job->profile_names[i])))
            return false;
    return true;
}

static bool save(Job *job, const char *option, VrsTuneFile file) {
    return !file.bytes || vrs_write_file(cli_value(job->arguments, option), file.bytes, file.size, &job->error) ||
           !cli_error("%s", job->error.message);
}

/* One file that cannot be written does not keep the others back. */
static CliStatus conclude(Job *job, VrsTuneResult *result) {
    bool ok = cli_print_report(result->report, &job->error) == CLI_SUCCESS;
    ok &= !result->html || cli_save_report(cli_value(job->arguments, "report"), result->html, &job->error);
    result->report = result->html = NULL;
    ok &= save(job, "propose", result->proposal);
    ok &= save(job, "error-map", result->error_map);
    if (result->is_incomplete)
        return cli_error("not everything could be played; the report says why");
    return !ok ? CLI_ERROR : result->misses_limits ? CLI_FAILED : CLI_SUCCESS;
}

static CliStatus run(const CliArguments *arguments) {
    Job job = {arguments};
    VrsTuneResult result = {0};
    CliStatus status = CLI_ERROR;
    if (read_options(&job)) {
        VrsScene *scene = cli_open_scene(arguments, job.options.path, &job.error);
        status = scene && vrs_tool_tune(scene, &job.options, &result, &job.error) ? conclude(&job, &result)
                                                                                  : cli_error("%s", job.error.message);
        vrs_scene_close(scene);
    }
    free(result.report);
    free(result.html);
    free(result.proposal.bytes);
    free(result.error_map.bytes);
    for (uint32_t i = 0; i < job.options.profile_count; i++)
        vrs_profile_free(job.profiles[i]);
    return status;
}

const CliCommand cli_tune = {
    .name = "tune",
    .summary = "find what a frame's rates save, and what they cost in quality",
    .usage = "CAPTURE [--json] [--report OUT.html] [OPTION...]",
    .options =
        {
            {"frame", "N", "the frame to play (default: the last)"},
            {"rate-image", "FILE", "try this PNG as the rate image or density map; may be repeated", .repeats = true},
            {"rate-encoding", "vulkan|godot",
             "how such a PNG and the proposal state rates (default: as the engine does)"},
            {"profile", "NAME|FILE", "try this device (see `vrsref profile`); may be repeated", .repeats = true},
            {"propose", "OUT.png", "write the coarsest rate image that keeps the limits on the error",
             .extensions = ".png"},
            {"tile-error", "FLIP", "the highest mean error that a tile of the proposal may have"},
            {"max-error", "FLIP", "fail if the picture's mean error is above this"},
            {"min-saving", "SHARE", "fail if the passes with rates save less of their invocations, as 0.4 or 40%"},
            {"allow-skipped", NULL, "judge those limits even if a step cannot be played"},
            {"ppd", "N", "the pixels per degree at which FLIP sees the picture (default: 67)"},
            {"error-map", "OUT.png", "save FLIP's error at each pixel, in colours", .extensions = ".png"},
            {"report", "OUT.html", "write a report with pictures", .extensions = ".html or .htm"},
            CLI_OPTION_JSON,
        },
    .details =
        "CAPTURE is from `vrsref capture --whole-frames`. Without a limit, a proposal has at most the error of the\n"
        "captured rates. The exit status is 1 if a limit is missed.",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
