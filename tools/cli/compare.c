#include "compare.h"

#include "base/error.h"
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_PNG = INT_MAX };

typedef bool Comparer(CliComparison *job);

static bool has_entry(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

/* A folder with a scene that was written by hand may also hold goldens. Raw texels may start as a zip does. */
static bool is_capture(const char *path) {
    if (cli_has_extension(path, CLI_RAW_EXTENSIONS) && !cli_is_folder(path))
        return false;
    return cli_is_folder(path)
               ? has_entry(path, "scene.json") && has_entry(path, "profile.json") && has_entry(path, "passes")
               : cli_has_extension(path, ".vrs") || vrs_is_zip(path);
}

static Comparer *choose_comparer(const CliArguments *arguments) {
    const char *first = arguments->operands[0], *against = cli_value(arguments, "against");
    if (!cli_is_folder(first) && cli_has_extension(first, ".png"))
        return cli_compare_pictures;
    if (!against || arguments->operand_count > 1)
        return NULL;
    if (cli_is_folder(first) && !has_entry(first, "scene.json") && !cli_has_extension(against, ".png"))
        return cli_compare_folders;
    return is_capture(against) ? cli_compare_captures : NULL;
}

bool cli_is_comparison(const CliArguments *arguments) {
    return choose_comparer(arguments) != NULL;
}

bool cli_open_picture(const char *path, VrsComparedPicture *picture, char **file, size_t *size, VrsError *error) {
    *picture = (VrsComparedPicture){0};
    size_t count;
    char *bytes = vrs_read_file(path, LARGEST_PNG, &count, error);
    const bool ok =
        bytes && (vrs_compared_picture_decode(picture, bytes, count, error) || vrs_fail_at(error, "%s", path));
    if (file) {
        *file = bytes;
        *size = ok ? count : 0;
    } else {
        free(bytes);
    }
    return ok;
}

void cli_judge_pair(const CliComparison *job, const VrsComparedPicture *picture, const VrsComparedPicture *golden,
                    VrsPair *pair, VrsDifference *difference, VrsError *note) {
    const VrsRgba *ours = pair->picture = &picture->rgba, *theirs = pair->golden = &golden->rgba;
    pair->outcome = VRS_PAIR_FAILED;
    if (ours->width != theirs->width || ours->height != theirs->height) {
        vrs_fail(note, "the picture is %ux%u, and was %ux%u", ours->width, ours->height, theirs->width, theirs->height);
        pair->cause = "resized";
        pair->message = note->message;
    } else if (!vrs_find_difference(golden, picture, &job->options, difference, note)) {
        pair->outcome = VRS_PAIR_NOT_JUDGED;
        pair->cause = "bad-input";
        pair->message = note->message;
    } else {
        pair->difference = difference;
        pair->mask = job->options.mask;
        if (!difference->changed_pixels || (difference->flip <= job->max_error && !difference->alpha_changed))
            pair->outcome = VRS_PAIR_PASSED;
        pair->cause = pair->outcome == VRS_PAIR_FAILED ? "changed" : difference->largest ? "within-limits" : "equal";
        if (difference->alpha_changed && !difference->color_changed &&
            vrs_rgba_is_opaque(theirs->bytes, vrs_rgba_pixels(theirs)))
            pair->message = "only alpha differs, and the golden has none: it may have been lost in an image editor";
    }
}

static bool read_options(CliComparison *job) {
    static const char *const of_scenes[] = {"raw", "image", "device", "profile", "pass", "allow-skipped", "shard"};
    const CliArguments *arguments = job->arguments;
    if (!job->against)
        return !cli_error("%s is a picture: give --against and another picture, or a folder", arguments->operands[0]);
    for (size_t i = 0; i < VRS_COUNT(of_scenes); i++)
        if (cli_flag(arguments, of_scenes[i]))
            return !cli_error("--%s is for judging a scene, not for comparing %s with %s", of_scenes[i],
                              arguments->operands[0], job->against);
    if (cli_flag(arguments, "exact") && (cli_flag(arguments, "tolerance") || cli_flag(arguments, "max-error")))
        return !cli_error("--exact goes with neither --tolerance nor --max-error");
    return cli_number(arguments, "tolerance", 0, CLI_MAX_TOLERANCE, &job->options.tolerance) &&
           cli_share(arguments, "max-error", &job->max_error);
}

static bool open_mask(CliComparison *job) {
    const char *path = cli_value(job->arguments, "mask");
    job->options.mask = path ? &job->mask.rgba : NULL;
    return !path || cli_open_picture(path, &job->mask, NULL, NULL, &job->error);
}

/* One report that cannot be written does not keep the others back. */
static CliStatus conclude(CliComparison *job) {
    const char *html = cli_value(job->arguments, "report"), *junit = cli_value(job->arguments, "junit");
    VrsPairReport *report = &job->report;
    VrsError *error = &job->error;
    bool ok = cli_print_report(vrs_pair_report_text(report, cli_format(job->arguments), error), error) == CLI_SUCCESS;
    ok &= !html || cli_save_report(html, vrs_pair_report_text(report, VRS_REPORT_HTML, error), error);
    ok &= !junit || cli_save_report(junit, vrs_pair_report_text(report, VRS_REPORT_JUNIT, error), error);
    if (!ok || report->outcomes[VRS_PAIR_NOT_JUDGED])
        return CLI_ERROR;
    return report->outcomes[VRS_PAIR_FAILED] ? CLI_FAILED : CLI_SUCCESS;
}

CliStatus cli_compare(const CliArguments *arguments) {
    CliComparison job = {arguments, cli_value(arguments, "against"), .options.ppd = VRS_DEFAULT_PPD, .max_error = -1};
    if (!read_options(&job))
        return CLI_ERROR;
    const bool ok = open_mask(&job) && vrs_pair_report_init(&job.report, cli_flag(arguments, "report"), &job.error) &&
                    choose_comparer(arguments)(&job);
    const CliStatus status = ok ? conclude(&job) : cli_error("%s", job.error.message);
    vrs_pair_report_finish(&job.report);
    vrs_compared_picture_finish(&job.mask);
    return status;
}
