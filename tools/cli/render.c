#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/util.h"
#include "cli.h"
#include "player/render_frame.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES_PER_AXIS = 3 };

typedef struct Job {
    const CliArguments *arguments;
    VrsProfile *profile;
    VrsScene *scene;
    VrsPlayer *player;
    uint32_t pass, target; /* whose picture is wanted */
    bool counts;
    VrsPassStatistics statistics;
    VrsPixelRecord *pixels;
    const VrsPicture *picture;
    const char *device;
    VrsError error;

    /* With --frame. */
    bool is_whole;
    uint32_t frame, step_count;
    const VrsRenderedFrame *rendered;
    json_t *stand_ins;
    CliProgress progress;
    CliStatus status;
} Job;

static bool allocate_pixels(Job *job) {
    if (!cli_value(job->arguments, "rate-map"))
        return true;
    const VkExtent3D extent = vrs_scene_pass_extent(job->scene, job->pass);
    return (job->pixels = calloc((size_t)extent.width * extent.height * extent.depth + 1, sizeof *job->pixels)) ||
           vrs_fail_memory(&job->error);
}

static bool play(Job *job, uint32_t pass) {
    VrsPassControls controls = {.statistics = job->counts ? &job->statistics : NULL};
    if (pass == job->pass && job->pixels) {
        controls.pixel_extent = vrs_scene_pass_extent(job->scene, pass);
        controls.pixels = job->pixels;
    }
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls);
    return vrs_player_play(job->player, pass, &options, &job->error);
}

/* With --pass, the player runs by itself those earlier passes that it needs. */
static bool play_up_to_picture(Job *job) {
    const bool is_chosen = cli_value(job->arguments, "pass");
    const uint32_t end = is_chosen ? job->pass + 1 : vrs_scene_pass_count(job->scene);
    for (uint32_t pass = is_chosen ? job->pass : 0; pass < end; pass++) {
        const char *problem = vrs_scene_pass_problem(job->scene, pass);
        if (problem)
            cli_error("warning: pass %u cannot be played: %s", pass, problem);
        else if (pass <= job->pass && !play(job, pass))
            return false;
    }
    return (job->picture = vrs_player_read(job->player, job->target, &job->error));
}

static bool save(Job *job) {
    const char *output = cli_value(job->arguments, "output"), *map = cli_value(job->arguments, "rate-map");
    return (!output || cli_save_picture(job->picture, output, &job->error)) &&
           (!map || vrs_rate_map_save_png(job->pixels, vrs_scene_pass_extent(job->scene, job->pass), map, &job->error));
}

typedef struct Row {
    VrsRateName name;
    VrsRateCount count;
} Row;

/* The rates that occur, and then the total. Returns the number of the former. */
static size_t list_rows(const VrsPassStatistics *statistics, Row rows[SIZES_PER_AXIS * SIZES_PER_AXIS + 2]) {
    size_t count = 0;
    if (statistics->per_sample.invocations)
        rows[count++] = (Row){{"per sample"}, statistics->per_sample};
    for (uint32_t x = 0; x < SIZES_PER_AXIS; x++)
        for (uint32_t y = 0; y < SIZES_PER_AXIS; y++)
            if (statistics->sizes[x][y].invocations)
                rows[count++] = (Row){vrs_rate_name((VrsRate){1 << x, 1 << y, 1}), statistics->sizes[x][y]};
    rows[count] = (Row){{"all"}};
    for (size_t i = 0; i < count; i++) {
        rows[count].count.invocations += rows[i].count.invocations;
        rows[count].count.pixels += rows[i].count.pixels;
    }
    return count;
}

static void put_count(json_t **json, VrsRateCount count) {
    vrs_json_put(json, "invocations", json_integer((json_int_t)count.invocations));
    vrs_json_put(json, "invocationsAt1x1", json_integer((json_int_t)count.pixels));
}

static CliStatus print_json(Job *job, const Row *rows, size_t count) {
    const VrsPicture *picture = job->picture;
    json_t *json = json_pack("{so so ss si si si si si}", "device", vrs_json_text(job->device), "pass",
                             job->pass == VRS_ANY_PASS ? json_null() : json_integer(job->pass), "image", picture->name,
                             "width", picture->width, "height", picture->height, "layers", picture->layers, "samples",
                             picture->samples, "texelBytes", picture->texel_bytes);
    if (job->rendered) {
        vrs_json_put(&json, "frame", json_integer(job->rendered->frame));
        vrs_json_put(&json, "firstFrame", json_integer(job->rendered->first_frame));
        vrs_json_put(&json, "steps", json_integer(job->step_count));
        vrs_json_put(&json, "standIns", json_incref(job->stand_ins));
        vrs_json_put(&json, "rateEncoding", json_pack("s?", job->rendered->rate_encoding));
    }
    if (job->counts) {
        json_t *rates = json_array();
        for (size_t i = 0; i < count; i++) {
            json_t *row = json_pack("{ss}", "rate", rows[i].name.text);
            put_count(&row, rows[i].count);
            vrs_json_append(&rates, row);
        }
        put_count(&json, rows[count].count);
        vrs_json_put(&json, "rates", rates);
    }
    return cli_print_report(vrs_json_finish(json, &job->error), &job->error);
}

static void print_source(const Job *job) {
    putchar('"');
    vrs_print_escaped(stdout, job->picture->name);
    if (job->rendered) {
        printf("\" of frame %u, ", job->rendered->frame);
        vrs_print_escaped(stdout, job->rendered->title);
        return;
    }
    const char *pass_name = vrs_scene_pass_name(job->scene, job->pass);
    printf("\" of pass %u%s", job->pass, *pass_name ? " \"" : "");
    vrs_print_escaped(stdout, pass_name);
    printf("%s", *pass_name ? "\"" : "");
}

static void print_steps(const Job *job) {
    const size_t stand_ins = json_array_size(job->stand_ins);
    printf("played %zu of %u steps, from frame %u on", job->step_count - stand_ins, job->step_count,
           job->rendered->first_frame);
    if (job->rendered->rate_encoding)
        printf(", with the rate image in the %s encoding", job->rendered->rate_encoding);
    for (size_t i = 0; i < stand_ins; i++)
        printf("%s%u", i ? ", " : "; stored results stand in for ",
               (uint32_t)json_integer_value(json_object_get(json_array_get(job->stand_ins, i), "step")));
    printf("\n%s", job->counts ? "\nin the passes of the frame that use rates:" : "");
}

static CliStatus print_summary(Job *job) {
    Row rows[SIZES_PER_AXIS * SIZES_PER_AXIS + 2];
    const size_t count = list_rows(&job->statistics, rows);
    if (cli_flag(job->arguments, "json"))
        return print_json(job, rows, count);
    if (cli_flag(job->arguments, "quiet"))
        return CLI_SUCCESS;
    const VrsPicture *picture = job->picture;
    print_source(job);
    printf(", %ux%u", picture->width, picture->height);
    if (picture->layers > 1)
        printf(" in %u layers", picture->layers);
    if (picture->samples > 1)
        printf(" with %u samples", picture->samples);
    printf(", on ");
    vrs_print_escaped(stdout, job->device);
    putchar('\n');
    if (job->rendered)
        print_steps(job);
    if (job->counts)
        printf("\n%-10s %14s %14s %7s\n", "rate", "invocations", "at 1x1", "cost");
    for (const Row *row = rows; job->counts && row <= rows + count; row++)
        printf("%-10s %14" PRIu64 " %14" PRIu64 " %6.1f%%\n", row->name.text, row->count.invocations, row->count.pixels,
               100.0 * (double)row->count.invocations / (double)VRS_MAX(row->count.pixels, 1));
    return CLI_SUCCESS;
}

static CliStatus render_passes(Job *job, const VrsPlayerOptions *options) {
    if (!vrs_scene_find_target(job->scene, cli_value(job->arguments, "image"), &job->pass, &job->target, &job->error) ||
        !allocate_pixels(job) || !(job->player = vrs_player_create(job->scene, options, &job->error)) ||
        !play_up_to_picture(job) || !save(job))
        return cli_error("%s", job->error.message);
    job->device = vrs_player_device_name(job->player);
    return print_summary(job);
}

static bool report_step(void *user, const VrsStepReport *report, VrsError *error) {
    Job *job = user;
    job->step_count = report->done;
    if (!cli_flag(job->arguments, "quiet"))
        cli_progress(&job->progress, "[%u/%u] %s", report->done, report->total, report->title);
    if (!report->problem)
        return true;
    cli_error("warning: %s stands in with its stored result: %s", report->title, report->problem);
    vrs_json_append(&job->stand_ins,
                    json_pack("{si so so}", "step", report->step, "title", vrs_json_text(report->title), "problem",
                              vrs_json_text(report->problem)));
    return job->stand_ins || vrs_fail_memory(error);
}

static bool finish_frame(void *user, const VrsRenderedFrame *frame, VrsError *error) {
    Job *job = user;
    job->rendered = frame;
    job->picture = frame->picture;
    job->device = frame->device;
    job->pass = frame->pass;
    if (frame->picture_problem)
        cli_error("warning: %s", frame->picture_problem);
    if (!save(job))
        return false;
    job->status = print_summary(job);
    return true;
}

static CliStatus render_frame(Job *job, const VrsPlayerOptions *options) {
    const CliArguments *arguments = job->arguments;
    if (!(job->stand_ins = json_array()) || !allocate_pixels(job))
        return cli_error("out of memory");
    const VrsFrameRequest request = {
        .frame = job->frame,
        .pass = job->pass,
        .image = cli_value(arguments, "image"),
        .rate_image = cli_value(arguments, "rate-image"),
        .rate_encoding = cli_value(arguments, "rate-encoding"),
        .statistics = job->counts ? &job->statistics : NULL,
        .pixels = job->pixels,
        .report = report_step,
        .finish = finish_frame,
        .user = job,
    };
    return vrs_tool_render_frame(job->scene, options, &request, &job->error) ? job->status
                                                                             : cli_error("%s", job->error.message);
}

static bool read_frame_options(Job *job) {
    const CliArguments *arguments = job->arguments;
    const char *image = cli_value(arguments, "rate-image");
    job->is_whole = image || cli_value(arguments, "frame");
    if (cli_value(arguments, "rate-encoding") && !image)
        return !cli_error("--rate-encoding needs --rate-image");
    if (image && cli_value(arguments, "force-rate"))
        return !cli_error("give --rate-image or --force-rate, not both");
    if (job->is_whole && cli_value(arguments, "rate-map") && !cli_value(arguments, "pass"))
        return !cli_error("in a whole frame, --rate-map needs --pass");
    return cli_number(arguments, "frame", 0, VRS_ANY_FRAME - 1, &job->frame);
}

static bool read_options(Job *job, VrsPlayerOptions *options) {
    const CliArguments *arguments = job->arguments;
    const char *profile = cli_value(arguments, "profile");
    VrsRate forced = {.invocations = 1};
    cli_choose_device(cli_value(arguments, "device"), options);
    if (!cli_rate_value(arguments, "force-rate", &forced) || !read_frame_options(job))
        return false;
    if (forced.invocations != 1) {
        cli_error("--force-rate takes a fragment size, from 1x1 to 4x4");
        return false;
    }
    if (options->use_gpu && (profile || cli_value(arguments, "rate-map"))) {
        cli_error("--%s works only on the reference, not with --device", profile ? "profile" : "rate-map");
        return false;
    }
    options->forced_rate = (VkExtent2D){forced.width, forced.height};
    job->counts = !options->use_gpu && !cli_flag(arguments, "quiet");
    return !profile || (options->profile = job->profile = cli_open_profile(profile));
}

static CliStatus run(const CliArguments *arguments) {
    Job job = {arguments, .frame = VRS_ANY_FRAME};
    VrsPlayerOptions options = VRS_PLAYER_OPTIONS();
    if (!read_options(&job, &options))
        return CLI_ERROR;
    const bool is_open = (job.scene = cli_open_scene(arguments, arguments->operands[0], &job.error)) &&
                         vrs_tool_find_pass(job.scene, cli_value(arguments, "pass"), job.frame, &job.pass, &job.error);
    const CliStatus status =
        is_open ? (job.is_whole ? render_frame : render_passes)(&job, &options) : cli_error("%s", job.error.message);
    json_decref(job.stand_ins);
    free(job.pixels);
    vrs_player_destroy(job.player);
    vrs_scene_close(job.scene);
    vrs_profile_free(job.profile);
    return status;
}

const CliCommand cli_render = {
    .name = "render",
    .summary = "draw a scene or a capture, and count its fragment shader invocations",
    .usage = "SCENE [-o OUT.png] [OPTION...]",
    .options = {{"output", "FILE", "the picture: a PNG, or its exact texels if FILE ends in .raw or .bin", 'o',
                 ".png, .raw or .bin"},
                {"image", "NAME", "save this image or view, not the last colour one; NAME:stencil for its stencil"},
                {"pass", "N|LABEL", "take the picture from this pass, counting from 0"},
                {"frame", "N", "play this whole frame of a capture, to the presented picture"},
                {"rate-image", "FILE.png", "play a whole frame with this rate image or density map"},
                {"rate-encoding", "vulkan|godot",
                 "what the pixels of that file mean (default: by the captured engine)"},
                {"rate-map", "OUT.png", "a picture of that pass's final rates, with a legend", .extensions = ".png"},
                {"force-rate", "WxH", "draw everything at this rate, without rate images or density maps"},
                {"device", "gpu|NAME", "draw on a real driver: the first GPU, or one by a part of its name"},
                {"quiet", NULL, "do not count invocations, which is faster, and print no summary", 'q'},
                CLI_OPTION_PROFILE,
                CLI_OPTION_JSON},
    .details =
        "SCENE is a JSON file, a folder with a scene.json, or a .vrs file. Raw texels are packed by layer, then\n"
        "sample, then row. With --force-rate 1x1, a device needs no shading-rate extension.",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
