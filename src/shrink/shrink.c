/* The order of the cuts, and whether they kept the verdict. */
#include "shrink/shrink.h"

#include "base/rect.h"
#include "scene/find_pass.h"
#include "shrink/cut.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vrsref/diff.h>

enum { FIRST_REGION_SIDE = 16 };

typedef struct Cause {
    char name[sizeof((VrsShrinkResult *)NULL)->cause]; /* empty where the pixel is not wrong */
    bool pass_fails;
} Cause;

typedef struct Shrinker {
    const VrsShrinkOptions *options;
    VrsShrinkResult *result;
    uint32_t pass;
    Cause wanted;
    VkRect2D area;
    char draft[PATH_MAX];
    VrsError *error;
} Shrinker;

typedef enum Outcome { FAILED, REGION_TOO_SMALL, CUTS_TOO_DEEP, KEPT } Outcome;

static bool contains(VkRect2D area, VkOffset3D pixel) {
    return (uint32_t)(pixel.x - area.offset.x) < area.extent.width &&
           (uint32_t)(pixel.y - area.offset.y) < area.extent.height;
}

static bool is_wrong(const VrsVerdict *verdict, VkOffset3D pixel) {
    for (uint32_t i = 0; i < verdict->target_count; i++) {
        const VrsTargetVerdict *target = verdict->targets[i];
        if (contains((VkRect2D){.extent = {target->width, target->height}}, pixel) &&
            (uint32_t)pixel.z < target->layers &&
            target->classes[((size_t)pixel.z * target->height + pixel.y) * target->width + pixel.x] == VRS_PIXEL_WRONG)
            return true;
    }
    return false;
}

/* Regions may overlap. The one that names the pixel comes first, and then the smallest. */
static const char *cause_at(const VrsVerdict *verdict, VkOffset3D pixel) {
    if (!is_wrong(verdict, pixel))
        return "";
    const char *cause = "unknown";
    for (uint32_t i = 0; i < verdict->region_count; i++) {
        const VrsWrongRegion *region = verdict->regions[i];
        if (region->layer != (uint32_t)pixel.z || !contains(region->area, pixel))
            continue;
        cause = region->cause;
        if (region->worst.x == pixel.x && region->worst.y == pixel.y)
            break;
    }
    return cause;
}

static bool judge(const Shrinker *shrinker, const VrsScene *scene, uint32_t pass, Cause *cause) {
    const VrsShrinkOptions *options = shrinker->options;
    const VrsDiffOptions diff_options = VRS_DIFF_OPTIONS(.profile = options->player.profile);
    VrsDiff *diff = vrs_diff_create(scene, &diff_options, shrinker->error);
    VrsVerdict *verdict = diff ? vrs_diff_judge(diff, pass, shrinker->error) : NULL;
    const bool is_judged = verdict && (verdict->outcome != VRS_OUTCOME_NOT_JUDGED ||
                                       vrs_fail(shrinker->error, "the pass has no verdict: %s", verdict->problem));
    if (is_judged) {
        snprintf(cause->name, sizeof cause->name, "%s", cause_at(verdict, options->pixel));
        cause->pass_fails = verdict->outcome == VRS_OUTCOME_FAILED;
    }
    vrs_verdict_free(verdict);
    vrs_diff_destroy(diff);
    return is_judged;
}

/* Cuts must not make a good pass fail either. */
static Outcome compare_verdict(const Shrinker *shrinker, const VrsScene *scene, uint32_t pass, Outcome otherwise) {
    Cause cause;
    if (!judge(shrinker, scene, pass, &cause))
        return FAILED;
    return strcmp(cause.name, shrinker->wanted.name) == 0 && (shrinker->wanted.pass_fails || !cause.pass_fails)
               ? KEPT
               : otherwise;
}

static bool has_captured_target(const VrsScenePass *pass) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].captured)
            return true;
    return false;
}

static bool check_choice(Shrinker *shrinker, const VrsScene *scene) {
    const VrsShrinkOptions *options = shrinker->options;
    VrsError *error = shrinker->error;
    if (!vrs_tool_find_pass(scene, options->pass ? options->pass : "0", VRS_ANY_FRAME, &shrinker->pass, error))
        return false;
    const VrsScenePass *pass = &scene->passes[shrinker->pass];
    const VkRect2D area = pass->render_area;
    if (pass->problem)
        return vrs_fail(error, "pass %u cannot be played: %s", shrinker->pass, pass->problem);
    if (!has_captured_target(pass))
        return vrs_fail(error, "pass %u holds no picture that a device drew, so no pixel has a verdict",
                        shrinker->pass);
    if (scene->objects)
        return vrs_fail(error, "the passes of %s share objects; shrink takes a capture", options->input);
    return (contains(area, options->pixel) && (uint32_t)options->pixel.z < pass->layers) ||
           vrs_fail(error, "pass %u draws %ux%u pixels from %d,%d in layers 0 to %u", shrinker->pass, area.extent.width,
                    area.extent.height, area.offset.x, area.offset.y, pass->layers - 1);
}

static bool find_verdict(Shrinker *shrinker) {
    const VrsShrinkOptions *options = shrinker->options;
    VrsScene *scene = vrs_scene_open(options->input, shrinker->error);
    const bool is_found =
        scene && check_choice(shrinker, scene) && judge(shrinker, scene, shrinker->pass, &shrinker->wanted);
    if (is_found) {
        shrinker->area = scene->passes[shrinker->pass].render_area;
        shrinker->result->draws_before = scene->passes[shrinker->pass].draw_count;
        memcpy(shrinker->result->cause, shrinker->wanted.name, sizeof shrinker->wanted.name);
    }
    vrs_scene_close(scene);
    return is_found;
}

static Outcome judge_draft(const Shrinker *shrinker, VrsCut *cut) {
    VrsScene *scene = vrs_scene_open(shrinker->draft, shrinker->error);
    bool holds = false;
    Outcome outcome = FAILED;
    if (scene && vrs_check_saved(cut, scene, &holds))
        outcome = holds ? compare_verdict(shrinker, scene, 0, CUTS_TOO_DEEP) : CUTS_TOO_DEEP;
    vrs_scene_close(scene);
    return outcome;
}

static Outcome make_cuts(Shrinker *shrinker, VrsCut *cut, bool spares_images) {
    const VrsShrinkOptions *options = shrinker->options;
    if (!vrs_confine_to_region(cut) || !vrs_open_reference(cut) || !vrs_settle_results(cut))
        return FAILED;
    const Outcome confined = compare_verdict(shrinker, cut->scene, shrinker->pass, REGION_TOO_SMALL);
    if (confined != KEPT)
        return confined;
    if (options->player.use_gpu && !(cut->device = vrs_player_create(cut->scene, &options->player, cut->error)))
        return FAILED;
    cut->stage = "cutting draws";
    if (!vrs_take_witness(cut) || !vrs_cut_draws(cut))
        return FAILED;
    cut->stage = "cutting texels and bytes";
    if (!vrs_cut_data(cut, spares_images) || !vrs_settle_results(cut) || !vrs_save_cut(cut, shrinker->draft))
        return FAILED;
    shrinker->result->draws = cut->pass->draw_count;
    return judge_draft(shrinker, cut);
}

static Outcome attempt(Shrinker *shrinker, VkRect2D region, bool spares_images) {
    const VrsShrinkOptions *options = shrinker->options;
    VrsCut cut = {options, vrs_scene_open(options->input, shrinker->error), .index = shrinker->pass, .region = region,
                  .error = shrinker->error};
    if (!cut.scene)
        return FAILED;
    cut.pass = &cut.scene->passes[shrinker->pass];
    const Outcome outcome = make_cuts(shrinker, &cut, spares_images);
    shrinker->result->region = region;
    shrinker->result->checks += cut.checks;
    vrs_player_destroy(cut.device);
    vrs_player_destroy(cut.reference);
    free(cut.measured.runs);
    vrs_scene_close(cut.scene);
    return outcome;
}

/* On a grid of half its side, so that it parts no quad of coarse fragments, and the pixel is near its middle. */
static VkRect2D region_around(VkOffset3D pixel, int32_t side) {
    const int32_t half = side / 2;
    return (VkRect2D){{(pixel.x + half / 2) / half * half - half, (pixel.y + half / 2) / half * half - half},
                      {side, side}};
}

/* A cause that holds throughout a pass may need more pixels to tell it from others. */
static bool make_draft(Shrinker *shrinker) {
    const VkRect2D area = shrinker->area;
    for (int32_t side = FIRST_REGION_SIDE;; side *= 2) {
        const VkRect2D region = vrs_intersect_rects(region_around(shrinker->options->pixel, side), area);
        Outcome outcome = attempt(shrinker, region, false);
        if (outcome == CUTS_TOO_DEEP)
            outcome = attempt(shrinker, region, true);
        if (outcome == FAILED || outcome == KEPT)
            return outcome == KEPT;
        if (memcmp(&region, &area, sizeof area) == 0)
            return vrs_fail(shrinker->error, "no smaller capture keeps that pixel's verdict; try another pixel");
    }
}

bool vrs_tool_shrink(const VrsShrinkOptions *options, VrsShrinkResult *result, VrsError *error) {
    *result = (VrsShrinkResult){0};
    Shrinker shrinker = {options, result, .error = error};
    if (snprintf(shrinker.draft, PATH_MAX, "%s.%d.vrs", options->output, getpid()) >= PATH_MAX)
        return vrs_fail(error, "%.200s: the path is too long", options->output);
    const bool is_done = find_verdict(&shrinker) && make_draft(&shrinker) &&
                         (rename(shrinker.draft, options->output) == 0 ||
                          vrs_fail(error, "%s: cannot write: %s", options->output, strerror(errno)));
    unlink(shrinker.draft);
    return is_done;
}
