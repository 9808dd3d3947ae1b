/* Where the pictures under judgement come from: a capture, a device or an image. */
#include "base/error.h"
#include "base/file.h"
#include "base/options.h"
#include "base/png.h"
#include "base/util.h"
#include "diff/gaps.h"
#include "diff/judge.h"
#include "diff/stores.h"
#include "diff/verdict.h"
#include "measure/measure.h"
#include "scene/bounds.h"
#include "scene/files.h"
#include "scene/find_pass.h"
#include "scene/model.h"

#include <stdlib.h>
#include <vrsref/profile.h>

enum { MAX_TOLERANCE = 255 };

static const size_t png_file_limit = (size_t)1 << 31;

struct VrsDiff {
    const VrsScene *scene;
    VrsDiffOptions options;
    VrsProfile *own_profile; /* `options.profile`, where the caller and the scene give none */
    VrsPlayer *reference, *gpu;
    uint32_t against_pass, against_target;
};

static bool is_capture(const VrsScene *scene) {
    for (const VrsScenePass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
        if (pass->problem || vrs_pass_has_results(pass))
            return true;
    return false;
}

static bool open_source(VrsDiff *diff, VrsError *error) {
    const VrsDiffOptions *options = &diff->options;
    if (!(options->tolerance >= 0 && options->tolerance <= MAX_TOLERANCE))
        return vrs_fail(error, "the tolerance must be from 0 to %d", MAX_TOLERANCE);
    if (options->against && options->use_gpu)
        return vrs_fail(error, "either an image or a device can be judged, not both");
    if (options->against)
        return vrs_tool_find_pass(diff->scene, options->pass, VRS_ANY_FRAME, &diff->against_pass, error) &&
               vrs_scene_find_target(diff->scene, options->image, &diff->against_pass, &diff->against_target, error);
    if (!options->use_gpu)
        return is_capture(diff->scene) ||
               vrs_fail(error, "the scene holds no captured results: give --against IMAGE.png or --device gpu");
    const VrsPlayerOptions gpu = VRS_PLAYER_OPTIONS(.use_gpu = true, .device_name = options->device_name);
    return (diff->gpu = vrs_player_create(diff->scene, &gpu, error)) != NULL;
}

static bool open_reference(VrsDiff *diff, VrsError *error) {
    const VrsProfile **profile = &diff->options.profile;
    if (!*profile && !diff->gpu)
        *profile = vrs_scene_profile(diff->scene);
    if (!*profile)
        *profile = diff->own_profile =
            diff->gpu ? vrs_player_read_profile(diff->gpu, error) : vrs_profile_open(NULL, error);
    const VrsPlayerOptions options = VRS_PLAYER_OPTIONS(.profile = *profile);
    return *profile && (diff->reference = vrs_player_create(diff->scene, &options, error)) != NULL;
}

VrsDiff *vrs_diff_create(const VrsScene *scene, const VrsDiffOptions *options, VrsError *error) {
    VrsDiff *diff = calloc(1, sizeof *diff);
    if (!diff) {
        vrs_fail_memory(error);
        return NULL;
    }
    diff->scene = scene;
    if (vrs_take_options(&diff->options, sizeof diff->options, options, error) && open_source(diff, error) &&
        open_reference(diff, error))
        return diff;
    vrs_diff_destroy(diff);
    return NULL;
}

void vrs_diff_destroy(VrsDiff *diff) {
    if (!diff)
        return;
    vrs_player_destroy(diff->reference);
    vrs_player_destroy(diff->gpu);
    vrs_profile_free(diff->own_profile);
    free(diff);
}

bool vrs_diff_covers(const VrsDiff *diff, uint32_t pass) {
    if (pass >= diff->scene->pass_count)
        return false;
    const VrsScenePass *entry = &diff->scene->passes[pass];
    if (diff->options.against)
        return pass == diff->against_pass || (!diff->options.pass && pass > diff->against_pass && entry->problem);
    return entry->problem || entry->rendering || entry->render_pass;
}

static bool is_against_png(const VrsDiff *diff) {
    const char *path = diff->options.against;
    return path && !vrs_name_ends_with(path, ".raw") && !vrs_name_ends_with(path, ".bin");
}

static bool is_judged(const VrsDiff *diff, const VrsScenePass *pass, uint32_t target) {
    if (diff->options.against)
        return target == diff->against_target;
    return pass->targets[target].store_op != VK_ATTACHMENT_STORE_OP_DONT_CARE &&
           (diff->gpu || pass->targets[target].captured);
}

/* Attachments may be larger than the framebuffer, and each in its own way. The comparison is of what they all have. */
static bool list_planes(const VrsDiff *diff, VrsComparison *comparison) {
    const VrsScenePass *pass = &diff->scene->passes[comparison->pass];
    if (!(comparison->planes = calloc(pass->target_count + 1, sizeof *comparison->planes)))
        return vrs_fail_memory(comparison->error);
    comparison->render_area = pass->render_area;
    VkExtent3D *extent = &comparison->extent;
    *extent = (VkExtent3D){UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (uint32_t i = 0; i < pass->target_count; i++) {
        const VrsSceneTarget *target = &pass->targets[i];
        comparison->starts_undefined |= target->load_op == VK_ATTACHMENT_LOAD_OP_DONT_CARE && !target->is_resolve;
        comparison->loads |= target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD && !target->is_resolve;
        comparison->loads_depth |=
            target->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD;
        if (!is_judged(diff, pass, i))
            continue;
        const VrsPicture picture = vrs_target_picture(target);
        if (!vrs_plane_init(&comparison->planes[comparison->plane_count++], &picture, i, is_against_png(diff),
                            comparison->error))
            return false;
        *extent = (VkExtent3D){VRS_MIN(extent->width, picture.width), VRS_MIN(extent->height, picture.height),
                               VRS_MIN(extent->depth, picture.layers)};
    }
    for (uint32_t i = 0; i < comparison->plane_count; i++)
        vrs_plane_set_extent(&comparison->planes[i], *extent);
    return true;
}

static bool load_png(const char *path, VrsDiffPlane *plane, VrsError *error) {
    size_t size;
    char *file = vrs_read_file(path, png_file_limit, &size, error);
    if (!file)
        return false;
    uint32_t width, height;
    plane->actual = vrs_png_decode(file, size, VRS_LIMIT_EXTENT * plane->extent.depth, &width, &height, error);
    free(file);
    if (!plane->actual)
        return vrs_fail_at(error, "%s", path);
    const uint32_t wanted_height = plane->extent.height * plane->extent.depth;
    return (width == plane->extent.width && height == wanted_height) ||
           vrs_fail(error, "%s is %ux%u, but the scene draws %ux%u", path, width, height, plane->extent.width,
                    wanted_height);
}

static bool load_picture(VrsDiffPlane *plane, const VrsPicture *picture, VrsError *error) {
    return picture && vrs_plane_show(plane, picture, error) && (plane->actual = vrs_plane_keep(plane, error)) != NULL;
}

static bool load_result(const VrsScene *scene, const VrsSceneTarget *target, VrsDiffPlane *plane, VrsError *error) {
    VrsPicture picture = vrs_target_picture(target);
    if (target->captured->size != picture.size)
        return vrs_fail(error, "the captured result of \"%s\" does not have the attachment's size", picture.name);
    void *texels = malloc(picture.size);
    if (!texels)
        return vrs_fail_memory(error);
    picture.texels = texels;
    const bool ok = vrs_scene_read_data(scene, target->captured, texels, error) && load_picture(plane, &picture, error);
    free(texels);
    return ok;
}

static bool load_raw(const char *path, const VrsSceneTarget *target, VrsDiffPlane *plane, VrsError *error) {
    VrsPicture picture = vrs_target_picture(target);
    size_t size;
    char *texels = vrs_read_file(path, VRS_LIMIT_RESOURCE_BYTES, &size, error);
    picture.texels = texels;
    const bool ok = texels &&
                    (size == picture.size || vrs_fail(error, "%s has %zu bytes, but the texels of \"%s\" take %zu",
                                                      path, size, picture.name, picture.size)) &&
                    load_picture(plane, &picture, error);
    free(texels);
    return ok;
}

static bool play_on_gpu(const VrsDiff *diff, const VrsComparison *comparison) {
    return !diff->gpu || vrs_player_play(diff->gpu, comparison->pass, NULL, comparison->error) ||
           vrs_fail_at(comparison->error, "on %s", vrs_player_device_name(diff->gpu));
}

static bool load_actual(const VrsDiff *diff, VrsComparison *comparison) {
    VrsError *error = comparison->error;
    const VrsSceneTarget *targets = diff->scene->passes[comparison->pass].targets;
    if (is_against_png(diff)) {
        if (!load_png(diff->options.against, comparison->planes, error))
            return false;
        /* As a screenshot is, whatever the attachment held. */
        comparison->planes->opaque =
            !diff->options.exact && vrs_rgba_is_opaque(comparison->planes->actual, comparison->planes->pixels);
        return true;
    }
    if (diff->options.against)
        return load_raw(diff->options.against, &targets[diff->against_target], comparison->planes, error);
    if (!play_on_gpu(diff, comparison))
        return false;
    for (VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (!(diff->gpu ? load_picture(plane, vrs_player_read(diff->gpu, plane->target, error), error)
                        : load_result(diff->scene, &targets[plane->target], plane, error)))
            return false;
    return true;
}

/* Damage to a capture's measurement is a failure. A device that cannot be measured is judged by its picture. */
static bool load_measurement(const VrsDiff *diff, const VrsComparison *comparison, VrsMeasurement *measurement,
                             VrsFullVerdict *verdict) {
    const VrsScenePass *pass = &diff->scene->passes[comparison->pass];
    const char *problem = pass->measured.problem;
    VrsError cause;
    if (diff->options.against)
        return true;
    if (diff->gpu)
        problem = vrs_is_measurable(pass) && !vrs_measure_pass(diff->gpu, comparison->pass, measurement, &cause)
                      ? cause.message
                      : NULL;
    else if (pass->measured.runs)
        return vrs_read_measurement(diff->scene, comparison->pass, measurement, comparison->error);
    if (diff->gpu && problem && cause.out_of_memory)
        return vrs_fail_memory(comparison->error);
    return !problem || (verdict->public.not_measured = vrs_arena_string(&verdict->arena, problem)) ||
           vrs_fail_memory(comparison->error);
}

static void note_samplers(VrsComparison *comparison, const VrsObject *objects) {
    for (const VrsObject *object = objects; object; object = object->next)
        comparison->has_anisotropy |= object->type == VK_OBJECT_TYPE_SAMPLER && object->sampler->anisotropyEnable;
}

static bool judge_attachments(const VrsDiff *diff, VrsComparison *comparison, VrsFullVerdict *verdict) {
    VrsMeasuredRates measured = {0};
    const bool ok = load_actual(diff, comparison) &&
                    vrs_comparison_start(comparison, vrs_profile_rate_device(diff->options.profile)) &&
                    load_measurement(diff, comparison, &measured.measurement, verdict) &&
                    vrs_judge_planes(comparison, &measured, verdict);
    vrs_measured_finish(&measured);
    return ok;
}

static bool judge_stores(const VrsDiff *diff, VrsComparison *comparison, VrsFullVerdict *verdict) {
    if (!vrs_check_results(comparison, &verdict->public))
        return false;
    if (!diff->scene->passes[comparison->pass].draw_count)
        return vrs_find_nothing(verdict, comparison->error, "it keeps no attachment, and draws nothing");
    if (!diff->gpu && diff->scene->version == 1)
        return vrs_find_nothing(
            verdict, comparison->error,
            "it keeps no attachment, and a capture of format 1 holds no stores to buffers or images");
    const VrsStoreSource source = {diff->scene, diff->gpu, vrs_profile_rate_device(diff->options.profile)};
    return play_on_gpu(diff, comparison) && vrs_judge_stores(comparison, &source, verdict);
}

static bool keep_notes(const VrsScenePass *pass, VrsFullVerdict *verdict, VrsError *error) {
    for (uint32_t i = 0; i < pass->note_count; i++)
        if (!vrs_verdict_note(verdict, pass->notes[i], error))
            return false;
    return true;
}

static bool check_captured(const VrsDiff *diff, VrsFullVerdict *verdict, VrsError *error) {
    const uint32_t pass = verdict->public.pass;
    VrsError cause;
    /* Against an image, only the pass itself need be there. */
    if ((diff->options.against && pass == diff->against_pass) ||
        vrs_check_captured(&diff->scene->passes[pass], &verdict->public, &cause))
        return keep_notes(&diff->scene->passes[pass], verdict, error);
    if (!diff->options.against)
        return vrs_fail(error, "%s", cause.message);
    return vrs_fail(error, "%s; the image may show this pass, but is held against pass %u", cause.message,
                    diff->against_pass);
}

static bool judge_pass(const VrsDiff *diff, VrsFullVerdict *verdict, VrsError *error) {
    const uint32_t pass = verdict->public.pass;
    if (!vrs_diff_covers(diff, pass))
        return vrs_fail(error, "there is nothing to compare in pass %u", pass);
    if (!check_captured(diff, verdict, error))
        return false;
    VrsComparison comparison = {.player = diff->reference,
                                .scene = diff->scene,
                                .pass = pass,
                                .is_exact = diff->options.exact,
                                .is_of_capture = !diff->gpu && !diff->options.against,
                                .error = error,
                                .loads_foreign_depth = vrs_loads_foreign_depth(diff->scene, &diff->scene->passes[pass]),
                                .widening = diff->options.tolerance};
    note_samplers(&comparison, diff->scene->objects);
    note_samplers(&comparison, diff->scene->passes[pass].objects);
    for (uint32_t i = 0; i < pass; i++)
        comparison.has_earlier_passes |= diff->scene->passes[i].writes_shared;
    const bool ok = list_planes(diff, &comparison) &&
                    (comparison.plane_count ? judge_attachments : judge_stores)(diff, &comparison, verdict);
    vrs_comparison_finish(&comparison);
    return ok;
}

VrsVerdict *vrs_diff_judge(VrsDiff *diff, uint32_t pass, VrsError *error) {
    const char *name = pass < diff->scene->pass_count ? vrs_scene_pass_name(diff->scene, pass) : "";
    VrsFullVerdict *verdict =
        vrs_verdict_create(pass, name, vrs_profile_name(diff->options.profile), diff->options.profile_argument);
    VrsError problem = {.out_of_memory = !verdict};
    if (verdict)
        verdict->is_of_capture = !diff->options.against && !diff->options.use_gpu && !diff->options.exact;
    const uint64_t float_modes = vrs_float_modes_enter();
    const bool judged = verdict && judge_pass(diff, verdict, &problem);
    vrs_float_modes_leave(float_modes);
    if (judged ||
        (!problem.out_of_memory && (verdict->public.problem = vrs_arena_string(&verdict->arena, problem.message))))
        return &verdict->public;
    vrs_verdict_free((VrsVerdict *)verdict);
    vrs_fail_memory(error);
    return NULL;
}
