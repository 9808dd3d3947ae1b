/* vrsref diff: judges captured, given or live output, and writes the reports. */
#include "base/error.h"
#include "base/file.h"
#include "base/util.h"
#include "compare.h"
#include "diff/report_steps.h"
#include "scene/find_pass.h"
#include "scene/inputs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/diff.h>

enum { MAX_SHARDS = 1 << 20 };

typedef struct Output {
    const char *path; /* NULL for standard output */
    VrsReport *report;
} Output;

typedef struct Job {
    const CliArguments *arguments;
    VrsDiffOptions options;
    VrsProfile *profile;
    uint32_t pass;       /* of the scene at hand */
    uint32_t shard[2];   /* this one, from 1, and their number */
    const char *goldens; /* the folder that --against names, or NULL */
    bool accept;
    Output outputs[3];
    size_t output_count;
    uint32_t outcomes[VRS_OUTCOME_NOT_JUDGED + 1]; /* less the passes with nothing to compare */
    uint32_t declined, empty;
    VrsError error; /* of a failure that ends the job */
} Job;

/* The file's name without its extension, or the folder's for a scene.json. */
static void scene_name(const char *path, char name[PATH_MAX]) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    const bool is_folder = cli_is_folder(path);
    char whole[PATH_MAX];
    if ((is_folder || strcmp(file, "scene.json") == 0) && realpath(path, whole)) {
        if (!is_folder)
            *strrchr(whole, '/') = '\0';
        snprintf(name, PATH_MAX, "%s", *whole ? strrchr(whole, '/') + 1 : "");
        return;
    }
    const char *dot = strrchr(file, '.');
    snprintf(name, PATH_MAX, "%.*s", (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
}

static const char *golden_extension(const CliArguments *arguments) {
    return cli_flag(arguments, "raw") ? "raw" : "png";
}

static bool check_names_differ(const CliArguments *arguments) {
    char(*names)[PATH_MAX] = calloc(arguments->operand_count, sizeof *names);
    bool ok = names || !cli_error("out of memory");
    for (int i = 0; ok && i < arguments->operand_count; i++) {
        scene_name(arguments->operands[i], names[i]);
        for (int j = 0; ok && j < i; j++)
            if (strcmp(names[i], names[j]) == 0)
                ok = !cli_error("%s and %s would share the image %s.%s", arguments->operands[j], arguments->operands[i],
                                names[i], golden_extension(arguments));
    }
    free(names);
    return ok;
}

static bool read_source(Job *job) {
    const CliArguments *arguments = job->arguments;
    const char *against = job->options.against = cli_value(arguments, "against");
    VrsPlayerOptions device;
    cli_choose_device(cli_value(arguments, "device"), &device);
    job->options.use_gpu = device.use_gpu;
    job->options.device_name = device.device_name;
    job->options.image = cli_value(arguments, "image");
    job->options.pass = cli_value(arguments, "pass");
    job->accept = cli_flag(arguments, "accept");
    const bool is_raw = cli_flag(arguments, "raw");
    if (!against)
        return !(job->accept || job->options.image || is_raw) ||
               !cli_error("--%s needs --against", job->accept ? "accept"
                                                  : is_raw    ? "raw"
                                                              : "image");
    if (job->options.use_gpu)
        return !cli_error("give --against or --device gpu, not both");
    /* Only a picture is ever replaced, so a scene that slipped into this place is safe. */
    if (job->accept && !cli_has_extension(against, ".png, .raw or .bin") && !vrs_make_folders(against, &job->error))
        return !cli_error("%s", job->error.message);
    if (cli_is_folder(against)) {
        job->goldens = against;
        return check_names_differ(arguments);
    }
    if (is_raw && !cli_has_extension(against, CLI_RAW_EXTENSIONS))
        return !cli_error("with --raw, --against names a folder or a .raw file, which %s is not", against);
    return arguments->operand_count == 1 ||
           !cli_error("%s is not a folder: with several scenes, --against names one with NAME.png for each", against);
}

static bool read_options(Job *job) {
    const CliArguments *arguments = job->arguments;
    uint32_t tolerance = 0;
    if (!read_source(job) || !cli_number(arguments, "tolerance", 0, CLI_MAX_TOLERANCE, &tolerance) ||
        !cli_pair(arguments, "shard", '/', MAX_SHARDS, job->shard))
        return false;
    if (job->shard[0] < 1 || job->shard[0] > job->shard[1])
        return !cli_error("--shard I/N needs I from 1 to N");
    job->options.tolerance = (float)tolerance;
    job->options.exact = cli_flag(arguments, "exact");
    job->options.profile_argument = cli_value(arguments, "profile");
    return !job->options.profile_argument ||
           (job->options.profile = job->profile = cli_open_profile(job->options.profile_argument)) != NULL;
}

static bool add_output(Job *job, VrsReportFormat format, const char *path) {
    job->outputs[job->output_count] = (Output){path, vrs_report_create(format, &job->error)};
    return job->outputs[job->output_count++].report != NULL;
}

static bool open_outputs(Job *job) {
    const char *html = cli_value(job->arguments, "report"), *junit = cli_value(job->arguments, "junit");
    return add_output(job, cli_format(job->arguments), NULL) && (!html || add_output(job, VRS_REPORT_HTML, html)) &&
           (!junit || add_output(job, VRS_REPORT_JUNIT, junit));
}

static bool record_error(Job *job, const char *path, const char *message) {
    job->outcomes[VRS_OUTCOME_NOT_JUDGED]++;
    cli_complain(job->arguments, message);
    for (size_t i = 0; i < job->output_count; i++)
        if (!vrs_report_add_error(job->outputs[i].report, path, message, &job->error))
            return false;
    return true;
}

static bool record_verdict(Job *job, const char *path, const VrsVerdict *verdict) {
    job->outcomes[verdict->outcome] += !verdict->has_nothing_to_compare;
    job->empty += verdict->has_nothing_to_compare;
    job->declined += verdict->is_declined;
    if (verdict->problem && !verdict->has_nothing_to_compare)
        cli_complain(job->arguments, verdict->problem);
    for (size_t i = 0; i < job->output_count; i++)
        if (!vrs_report_add(job->outputs[i].report, path, verdict, &job->error))
            return false;
    return true;
}

/* Saves what the reference draws over the image that it was held against. */
static bool write_golden(const VrsScene *scene, uint32_t pass, const VrsDiffOptions *options, VrsError *error) {
    if (vrs_tool_scene_reads(scene, options->against))
        return vrs_fail(error, "--accept would replace %s, an input of the scene", options->against);
    uint32_t target;
    if (!vrs_scene_find_target(scene, options->image, &pass, &target, error))
        return false;
    VrsPlayer *player =
        vrs_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = options->profile), error);
    const VrsPicture *picture =
        player && vrs_player_play(player, pass, NULL, error) ? vrs_player_read(player, target, error) : NULL;
    const bool ok = picture && cli_save_picture(picture, options->against, error);
    vrs_player_destroy(player);
    return ok;
}

/* Not while the image may show a later pass, which the capture lacks. */
static bool may_accept(Job *job, const VrsScene *scene, VrsDiff *diff, uint32_t pass) {
    bool may = job->accept && !vrs_scene_pass_problem(scene, pass);
    for (uint32_t later = pass + 1; may && later < vrs_scene_pass_count(scene); later++) {
        if (!vrs_diff_covers(diff, later))
            continue;
        VrsVerdict *verdict = vrs_diff_judge(diff, later, &job->error);
        may = verdict && verdict->is_declined && cli_flag(job->arguments, "allow-skipped");
        vrs_verdict_free(verdict);
    }
    return may;
}

static bool judge_pass(Job *job, const char *path, const VrsScene *scene, VrsDiff *diff, uint32_t pass) {
    VrsVerdict *verdict = vrs_diff_judge(diff, pass, &job->error);
    if (verdict && verdict->outcome != VRS_OUTCOME_PASSED && may_accept(job, scene, diff, pass)) {
        vrs_verdict_free(verdict);
        VrsError error;
        if (!write_golden(scene, job->pass, &job->options, &error))
            return record_error(job, path, error.message);
        fprintf(stderr, "wrote %s\n", job->options.against);
        verdict = vrs_diff_judge(diff, pass, &job->error);
    }
    const bool ok = verdict && record_verdict(job, path, verdict);
    vrs_verdict_free(verdict);
    return ok;
}

static bool judge_passes(Job *job, const char *path, const VrsScene *scene, VrsDiff *diff, const char *progress) {
    const uint32_t count = vrs_scene_pass_count(scene);
    bool any = false;
    for (uint32_t pass = 0; pass < count; pass++) {
        if (!vrs_diff_covers(diff, pass) || (job->pass != VRS_ANY_PASS && pass != job->pass))
            continue;
        any = true;
        if (job->arguments->operand_count > 1 || count > 1)
            fprintf(stderr, "%s %s, pass %u\n", progress, path, pass);
        if (!judge_pass(job, path, scene, diff, pass))
            return false;
    }
    for (size_t i = 0; i < job->output_count; i++)
        if (!vrs_tool_report_steps(job->outputs[i].report, path, scene, &job->error))
            return false;
    return any || record_error(job, path,
                               job->pass == VRS_ANY_PASS ? "no pass of the scene draws anything"
                                                         : "--pass names no pass that can be compared");
}

static bool judge_file(Job *job, const char *path, const char *progress) {
    char name[PATH_MAX], golden[2 * PATH_MAX + sizeof "/.png"];
    if (job->goldens) {
        scene_name(path, name);
        snprintf(golden, sizeof golden, "%s/%s.%s", job->goldens, name, golden_extension(job->arguments));
        job->options.against = golden;
    }
    VrsError error;
    VrsScene *scene = cli_open_scene(job->arguments, path, &error);
    VrsDiff *diff = scene && vrs_tool_find_pass(scene, job->options.pass, VRS_ANY_FRAME, &job->pass, &error)
                        ? vrs_diff_create(scene, &job->options, &error)
                        : NULL;
    const bool ok = diff ? judge_passes(job, path, scene, diff, progress) : record_error(job, path, error.message);
    vrs_diff_destroy(diff);
    vrs_scene_close(scene);
    if (job->goldens)
        job->options.against = NULL;
    return ok;
}

static bool judge_files(Job *job) {
    const uint32_t total = job->arguments->operand_count, first = job->shard[0] - 1, stride = job->shard[1];
    const uint32_t count = first < total ? vrs_divide_up(total - first, stride) : 0;
    for (uint32_t i = 0; i < count; i++) {
        char progress[32];
        snprintf(progress, sizeof progress, "[%u/%u]", i + 1, count);
        if (!judge_file(job, job->arguments->operands[first + i * stride], progress))
            return false;
    }
    return true;
}

/* One report that cannot be written does not keep the others back. */
static bool write_outputs(Job *job) {
    bool ok = true;
    for (const Output *output = job->outputs; output < job->outputs + job->output_count; output++) {
        char *text = vrs_report_text(output->report, &job->error);
        ok &= output->path ? cli_save_report(output->path, text, &job->error)
                           : cli_print_report(text, &job->error) == CLI_SUCCESS;
    }
    return ok;
}

static CliStatus status_of(const Job *job) {
    const bool judged_any = job->outcomes[VRS_OUTCOME_PASSED] || job->outcomes[VRS_OUTCOME_FAILED];
    const uint32_t allowed = judged_any && cli_flag(job->arguments, "allow-skipped") ? job->declined : 0;
    if (job->outcomes[VRS_OUTCOME_NOT_JUDGED] > allowed)
        return CLI_ERROR;
    if (job->empty && !judged_any)
        return cli_error("no pass has anything to compare");
    return job->outcomes[VRS_OUTCOME_FAILED] ? CLI_FAILED : CLI_SUCCESS;
}

static CliStatus run(const CliArguments *arguments) {
    if (cli_is_comparison(arguments))
        return cli_compare(arguments);
    if (cli_flag(arguments, "mask") || cli_flag(arguments, "max-error"))
        return cli_error("--mask and --max-error are for two pictures, two folders of frames or two captures");
    Job job = {.arguments = arguments, .options = VRS_DIFF_OPTIONS(), .shard = {1, 1}};
    CliStatus status = CLI_ERROR;
    if (read_options(&job)) {
        if (!open_outputs(&job) || !judge_files(&job))
            cli_error("%s", job.error.message);
        else if (write_outputs(&job))
            status = status_of(&job);
    }
    for (size_t i = 0; i < job.output_count; i++)
        vrs_report_destroy(job.outputs[i].report);
    vrs_profile_free(job.profile);
    return status;
}

const CliCommand cli_diff = {
    .name = "diff",
    .summary = "judge captured, given or live output by the specification, or compare two runs",
    .usage = "SCENE... [--against IMAGE.png | --device gpu] [OPTION...]\n"
             "       vrsref diff NEW --against OLD [OPTION...]",
    .details = "With neither --against nor --device, each SCENE is a capture, and its own results are judged.\n"
               "NEW and OLD are two pictures, two folders of frames or two captures, and must be equal by default.\n"
               "The exit status is 0 if all passed, 1 if a pass is wrong, and 2 if anything could not be judged.",
    .options =
        {
            {"against", "IMAGE.png|DIR", "judge this image, or DIR/NAME.png for each scene"},
            {"raw", NULL, "take DIR/NAME.raw: exact texels, as for an image that ends in .raw"},
            {"image", "NAME", "the scene's image that --against shows (default: as for `vrsref render`)"},
            {"device", "gpu|NAME", "judge what a real driver draws: the first GPU, or one by a part of its name"},
            CLI_OPTION_PROFILE,
            {"exact", NULL, "demand equal bytes, for goldens from the reference"},
            {"accept", NULL, "replace each --against image that is missing or fails by the reference's, or by NEW"},
            {"tolerance", "STEPS", "allow this many more steps of 1/255 as precision"},
            {"max-error", "FLIP", "let NEW differ from OLD up to this mean FLIP"},
            {"mask", "MASK.png", "ignore the pixels of NEW and OLD in which this is neither black nor transparent"},
            {"pass", "N|LABEL", "judge only this pass, counting from 0; it is the one that --against shows"},
            {"allow-skipped", NULL, "passes that the layer declined are listed, but leave the exit status alone"},
            {"shard", "I/N", "judge only every Nth scene, starting with the Ith"},
            {"report", "OUT.html", "write a report with pictures", .extensions = ".html or .htm"},
            {"junit", "OUT.xml", "write a JUnit report", .extensions = ".xml"},
            CLI_OPTION_JSON,
        },
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .run = run,
};
