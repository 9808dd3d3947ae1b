/* Any bytes, as a scene or a capture, are refused or go through a command without a fault. A zip's comment names the
 * command; without one it is `render`. Files are written to the working folder. */
#include "base/util.h"
#include "changes/changes.h"
#include "contents/contents.h"
#include "debug/question.h"
#include "diff/report_steps.h"
#include "mutate.h"
#include "player/render_frame.h"
#include "ration.h"
#include "scene/steps.h"
#include "shrink/shrink.h"
#include "tune/tune.h"

#include <ftw.h>
#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vrsref/diff.h>

/* Larger scenes are only read and listed, as playing them would use up the fuzzer's time. */
enum { MOST_BYTES = 1 << 20, MOST_TEXELS = 1 << 16, MOST_STEPS = 16, PIXELS_PER_DEGREE = 20 };

static char path[32], output[32];
static VrsError error;

static bool has_small_resources(const VrsObject *object) {
    uint64_t bytes = 0;
    for (; object && bytes <= MOST_BYTES; object = object->next)
        bytes += object->type == VK_OBJECT_TYPE_BUFFER  ? object->buffer->size
                 : object->type == VK_OBJECT_TYPE_IMAGE ? vrs_image_bytes(&object->image->info)
                                                        : 0;
    return bytes <= MOST_BYTES;
}

static bool is_small(const VrsScene *scene) {
    const uint32_t count = scene->pass_count + scene->other_count;
    for (const VrsScenePass *pass = scene->passes; pass < scene->passes + count; pass++) {
        const VkRect2D area = pass->render_area;
        const double width = (double)area.offset.x + area.extent.width,
                     height = (double)area.offset.y + area.extent.height;
        if (!has_small_resources(pass->objects) || width * height * pass->layers > MOST_TEXELS)
            return false;
    }
    return count <= MOST_STEPS && has_small_resources(scene->objects);
}

static VkOffset2D middle(const VrsScene *scene) {
    const VkExtent2D extent = scene->pass_count ? scene->passes[0].render_area.extent : (VkExtent2D){0};
    return (VkOffset2D){(int32_t)extent.width / 2, (int32_t)extent.height / 2};
}

/* ---- The commands ---- */

static void info(const VrsScene *scene) {
    for (VrsReportFormat format = VRS_REPORT_TEXT; format <= VRS_REPORT_JSON; format++)
        free(vrs_tool_info(scene, (VrsSelection){VRS_ALL, VRS_ALL, VRS_ALL}, format, &error));
}

static void render(const VrsScene *scene) {
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    for (uint32_t pass = 0; player && pass < scene->pass_count; pass++)
        if (vrs_player_play(player, pass, NULL, &error))
            for (uint32_t target = 0; target < scene->passes[pass].target_count; target++)
                vrs_player_read(player, target, &error);
    vrs_player_destroy(player);
}

static bool note_step(void *user, const VrsStepReport *report, VrsError *unused) {
    return true;
}

static bool take_frame(void *user, const VrsRenderedFrame *frame, VrsError *unused) {
    return true;
}

static void frame(const VrsScene *scene) {
    const VrsFrameRequest request = {VRS_ANY_FRAME, VRS_ANY_PASS, .report = note_step, .finish = take_frame};
    vrs_tool_render_frame(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(), &request, &error);
}

static void diff(const VrsScene *scene) {
    VrsDiff *judge = vrs_diff_create(scene, NULL, &error);
    VrsReport *reports[VRS_REPORT_HTML + 1];
    for (size_t n = 0; n < VRS_COUNT(reports); n++)
        reports[n] = vrs_report_create(n, &error);
    for (uint32_t pass = 0; judge && pass < scene->pass_count; pass++) {
        VrsVerdict *verdict = vrs_diff_covers(judge, pass) ? vrs_diff_judge(judge, pass, &error) : NULL;
        for (size_t n = 0; verdict && n < VRS_COUNT(reports); n++)
            vrs_report_add(reports[n], path, verdict, &error);
        vrs_verdict_free(verdict);
    }
    for (size_t n = 0; n < VRS_COUNT(reports); n++) {
        vrs_tool_report_steps(reports[n], path, scene, &error);
        free(vrs_report_text(reports[n], &error));
        vrs_report_destroy(reports[n]);
    }
    vrs_diff_destroy(judge);
}

static void check(const VrsScene *scene) {
    free(vrs_check_scene(path, NULL, &(uint32_t){0}, &error));
}

static void ask(const VrsScene *scene, VrsPixelQuestion question) {
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    question.pixel = middle(scene);
    question.shader = true;
    for (; player && question.format <= VRS_REPORT_JSON; question.format++)
        free(vrs_tool_explain(player, scene, &question, &error));
    vrs_player_destroy(player);
}

static void explain(const VrsScene *scene) {
    ask(scene, (VrsPixelQuestion){.frame = VRS_ANY_FRAME, .all = true});
}

static void follow(const VrsScene *scene) {
    ask(scene, (VrsPixelQuestion){.frame = scene->step_count ? vrs_step(scene, scene->step_count - 1)->frame : 0});
}

static void ignore_line(void *user, const char *line) {}

static void tune(const VrsScene *scene) {
    const VrsTuneOptions options = {path,
                                    VRS_LAST_FRAME,
                                    .ppd = PIXELS_PER_DEGREE,
                                    .max_error = -1,
                                    .min_saving = -1,
                                    .tile_error = -1,
                                    .allow_skipped = true,
                                    .makes_html = true,
                                    .progress = ignore_line};
    VrsTuneResult result = {0};
    vrs_tool_tune(scene, &options, &result, &error);
    free(result.report);
    free(result.html);
    free(result.proposal.bytes);
    free(result.error_map.bytes);
}

static bool take_changes(void *user, const VrsFrameChanges *changes, VrsError *unused) {
    return true;
}

/* With the capture that many inputs descend from. */
static void against(const VrsScene *scene) {
    vrs_tool_compare_captures((const char *[]){"glow.vrs", path}, &(VrsChangeListener){take_changes, ignore_line},
                              &error);
}

static void ignore_stage(void *user, const char *stage, uint32_t checks) {}

static void shrink(const VrsScene *scene) {
    const VrsShrinkOptions options = {path, output, .pixel = {middle(scene).x, middle(scene).y},
                                      .player = VRS_PLAYER_OPTIONS(), .progress = ignore_stage};
    vrs_tool_shrink(&options, &(VrsShrinkResult){0}, &error);
}

static void extract(const VrsScene *scene) {
    vrs_tool_extract(scene, &(VrsExtraction){{VRS_ALL, VRS_ALL, VRS_ALL}, output}, &error);
}

#define COMMANDS(X) X(render) X(frame) X(diff) X(check) X(explain) X(follow) X(tune) X(against) X(shrink) X(extract)
#define NAME(command) #command,
#define FUNCTION(command) command,
static const char *const names[] = {COMMANDS(NAME)};
static void (*const commands[])(const VrsScene *scene) = {COMMANDS(FUNCTION)};

/* A zip ends with its comment. */
static size_t find_command(const uint8_t *data, size_t size) {
    for (size_t n = 0; n < VRS_COUNT(names); n++)
        if (size >= strlen(names[n]) && memcmp(data + size - strlen(names[n]), names[n], strlen(names[n])) == 0)
            return n;
    return 0;
}

/* ---- The fuzzer ---- */

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static shaderc_compiler_t volatile compiler; /* while one exists, glslang keeps its tables, which are slow to build
                                                  */
    compiler = shaderc_compiler_initialize();
    snprintf(path, sizeof path, "input-%d", getpid());
    snprintf(output, sizeof output, "output-%d", getpid());
    return !compiler;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (!size || rand_r(&seed) % 32 == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    return data[0] == 'P' ? mutate_zip(data, size, capacity, names, VRS_COUNT(names), &seed)
                          : mutate_json_text(data, size, capacity, &seed);
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    return remove(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    renew_ration();
    VrsScene *scene = vrs_scene_open(path, &error);
    if (scene)
        info(scene);
    if (scene && is_small(scene))
        commands[find_command(data, size)](scene);
    vrs_scene_close(scene);
    nftw(output, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    unlink(path);
    return 0;
}
