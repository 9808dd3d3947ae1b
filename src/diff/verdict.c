#include "diff/verdict.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "scene/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *vrs_pixel_class_name(VrsPixelClass pixel_class) {
    static const char *const names[] = {
        [VRS_PIXEL_MATCHING] = "matching",
        [VRS_PIXEL_UNDEFINED] = "undefined",
        [VRS_PIXEL_WRONG] = "wrong",
        [VRS_PIXEL_PRECISION] = "precision",
        [VRS_PIXEL_OTHER_RATE] = "other-rate",
        [VRS_PIXEL_OTHER_DENSITY_AREA] = "other-density-area",
        [VRS_PIXEL_LOD_RANGE] = "lod-range",
        [VRS_PIXEL_ANISOTROPY] = "anisotropy",
        [VRS_PIXEL_TIE] = "tie",
        [VRS_PIXEL_INPUT_POSITION] = "input-position",
        [VRS_PIXEL_SAMPLE_GROUPING] = "sample-grouping",
        [VRS_PIXEL_ALPHA_TO_COVERAGE] = "alpha-to-coverage",
        [VRS_PIXEL_LINE] = "line",
        [VRS_PIXEL_DENSITY_COVERAGE] = "density-coverage",
        [VRS_PIXEL_STRAY] = "stray",
        [VRS_PIXEL_TESSELLATION] = "tessellation",
    };
    return (size_t)pixel_class < VRS_COUNT(names) ? names[pixel_class] : NULL;
}

void vrs_verdict_free(VrsVerdict *verdict) {
    VrsFullVerdict *full = (VrsFullVerdict *)verdict;
    if (!full)
        return;
    vrs_planes_free(full->planes, full->plane_count);
    vrs_arena_free(&full->arena);
    free(full->notes);
    free(full);
}

VrsFullVerdict *vrs_verdict_create(uint32_t pass, const char *name, const char *profile, const char *profile_argument) {
    VrsFullVerdict *verdict = calloc(1, sizeof *verdict);
    if (!verdict)
        return NULL;
    verdict->public = (VrsVerdict){.outcome = VRS_OUTCOME_NOT_JUDGED,
                                   .pass = pass,
                                   .name = vrs_arena_string(&verdict->arena, name),
                                   .profile = vrs_arena_string(&verdict->arena, profile)};
    if (verdict->public.name && verdict->public.profile &&
        (!profile_argument || (verdict->profile_argument = vrs_arena_string(&verdict->arena, profile_argument))))
        return verdict;
    vrs_verdict_free(&verdict->public);
    return NULL;
}

bool vrs_verdict_note(VrsFullVerdict *verdict, const char *text, VrsError *error) {
    const char *copy = vrs_arena_string(&verdict->arena, text);
    if (!copy || !VRS_RESERVE(&verdict->notes, &verdict->note_capacity, verdict->note_count + 1))
        return vrs_fail_memory(error);
    verdict->notes[verdict->note_count++] = copy;
    return true;
}

bool vrs_find_nothing(VrsFullVerdict *verdict, VrsError *error, const char *reason) {
    verdict->public.has_nothing_to_compare = true;
    return vrs_fail(error, "%s", reason);
}

/* Attachments that are parts of one image are told apart by their levels and layers. */
static const char *name_plane(VrsArena *arena, const VrsScenePass *pass, const VrsDiffPlane *plane) {
    const VkImageViewCreateInfo *own = pass->targets[plane->target].view->view;
    const VkImageSubresourceRange *range = &own->subresourceRange;
    bool by_level = false, by_layer = false;
    for (uint32_t i = 0; i < pass->target_count; i++) {
        const VkImageViewCreateInfo *other = pass->targets[i].view->view;
        by_level |= other->image == own->image && other->subresourceRange.baseMipLevel != range->baseMipLevel;
        by_layer |= other->image == own->image && other->subresourceRange.baseArrayLayer != range->baseArrayLayer;
    }
    const size_t size = strlen(plane->name) + sizeof ", level 4294967295, layer 4294967295";
    char *name = vrs_arena_alloc(arena, size, 1);
    if (!name)
        return NULL;
    size_t length = snprintf(name, size, "%s", plane->name);
    if (by_level)
        length += snprintf(name + length, size - length, ", level %u", range->baseMipLevel);
    if (by_layer)
        snprintf(name + length, size - length, ", layer %u", range->baseArrayLayer);
    return name;
}

static VrsTargetVerdict *conclude_target(VrsArena *arena, const VrsScenePass *pass, VrsDiffPlane *plane) {
    VrsTargetVerdict target = {.name = name_plane(arena, pass, plane),
                               .target = plane->target,
                               .aspect = plane->aspect,
                               .width = plane->extent.width,
                               .height = plane->extent.height,
                               .layers = plane->extent.depth,
                               .classes = plane->classes};
    plane->name = target.name;
    for (size_t i = 0; i < plane->pixels; i++)
        target.counts[plane->classes[i]]++;
    return target.name ? vrs_arena_copy(arena, &target, sizeof target) : NULL;
}

static VrsWrongRegion *conclude_region(VrsFullVerdict *verdict, const VrsComparison *comparison,
                                       const VrsRegion *region) {
    VrsArena *arena = &verdict->arena;
    VrsWrongRegion result = region->public;
    const size_t row = (size_t)result.layer * comparison->extent.height + result.worst.y;
    result.draw = comparison->records[row * comparison->extent.width + result.worst.x].draw;
    const char *label = result.draw ? comparison->decisions.draws[result.draw - 1].label : NULL;
    /* A draw without a label of its own lies within the pass's. */
    if (label && strcmp(label, verdict->public.name) != 0 && !(result.label = vrs_arena_string(arena, label)))
        return NULL;
    result.message = vrs_arena_string(arena, region->message);
    return result.message ? vrs_arena_copy(arena, &result, sizeof result) : NULL;
}

bool vrs_verdict_add_measured(VrsFullVerdict *verdict, const VrsComparison *comparison, VrsMeasuredRates *measured) {
    VrsMeasurement *measurement = &measured->measurement;
    if (!measurement->count)
        return true;
    VrsRate *rates = vrs_arena_alloc(&verdict->arena, comparison->pixels, sizeof *rates);
    if (!rates)
        return vrs_fail_memory(comparison->error);
    const bool density = vrs_has_density_map(&comparison->decisions);
    vrs_sort_runs(measurement);
    for (const VrsMeasuredRun *run = measurement->runs; run < measurement->runs + measurement->count; run++) {
        const VrsRate rate =
            vrs_is_shaded_as_reported(run, density) ? vrs_reported_rate(run, density) : vrs_byte_area(run->shaded);
        VrsRate *first =
            &rates[((size_t)run->layer * comparison->extent.height + run->y) * comparison->extent.width + run->x];
        for (uint32_t i = 0; i < run->length; i++)
            first[i] = rate;
    }
    verdict->public.measured_rates = rates;
    verdict->public.measured_pixels = measured->seen_pixels;
    verdict->public.wrong_rate_pixels = measured->wrong_pixels;
    return true;
}

bool vrs_verdict_conclude(VrsFullVerdict *verdict, VrsComparison *comparison, const VrsRegions *regions) {
    VrsArena *arena = &verdict->arena;
    const VrsScenePass *pass = &comparison->scene->passes[comparison->pass];
    const VrsTargetVerdict **targets = vrs_arena_alloc(arena, comparison->plane_count, sizeof *targets);
    const VrsWrongRegion **wrong = vrs_arena_alloc(arena, regions->count, sizeof *wrong);
    verdict->rates = vrs_arena_alloc(arena, comparison->pixels, 1);
    bool ok = targets && wrong && verdict->rates;
    for (uint32_t i = 0; ok && i < comparison->plane_count; i++)
        ok = (targets[i] = conclude_target(arena, pass, &comparison->planes[i])) != NULL;
    for (uint32_t i = 0; ok && i < regions->count; i++)
        ok = (wrong[i] = conclude_region(verdict, comparison, &regions->largest[i])) != NULL;
    if (!ok)
        return vrs_fail_memory(comparison->error);

    for (size_t i = 0; i < comparison->pixels; i++) {
        const VrsPixelRecord *record = &comparison->records[i];
        verdict->rates[i] =
            record->draw ? vrs_rate_code((VrsRate){record->width, record->height, record->invocations}) : VRS_NO_RATE;
    }
    verdict->public.outcome = regions->count ? VRS_OUTCOME_FAILED : VRS_OUTCOME_PASSED;
    verdict->public.target_count = verdict->plane_count = comparison->plane_count;
    verdict->public.targets = targets;
    verdict->public.surveyed_pixels = verdict->survey.pixels;
    verdict->public.sharp_pixels = verdict->survey.sharp_pixels;
    verdict->public.wrong_pixels = regions->wrong_pixels;
    verdict->public.region_count = regions->count;
    verdict->public.regions = wrong;
    verdict->planes = comparison->planes;
    comparison->planes = NULL;
    comparison->plane_count = 0;
    return true;
}
