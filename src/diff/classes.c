#include "diff/classes.h"

#include "diff/alternatives.h"
#include "diff/freedoms.h"
#include "diff/tilers.h"

#include <stdlib.h>

enum { LEAST_ALLOWED_IN_CELL = 8, LEAST_ALLOWED_CELLS = 8, DECISIVE_RATIO = 4 };

static bool gather(VrsEvidence *evidence) {
    return vrs_deviations_gather(&evidence->deviations, evidence->comparison) &&
           vrs_mismatches_gather(evidence->mismatches, evidence->comparison);
}

static bool choose(VrsEvidence *evidence, bool (*chooser)(VrsComparison *comparison, bool *changed)) {
    bool changed = false;
    return !vrs_want_evidence(evidence) || (chooser(evidence->comparison, &changed) && (!changed || gather(evidence)));
}

/* The coarse pixels that a freedom of texture lookups has allowed. */
static uint64_t allowed_lookups(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane) {
    const uint32_t classes = 1u << VRS_PIXEL_LOD_RANGE | 1u << VRS_PIXEL_ANISOTROPY | 1u << VRS_PIXEL_INPUT_POSITION;
    uint64_t allowed = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        allowed |= (uint64_t)(classes >> plane->classes[vrs_cell_pixel(comparison, cell, bit)] & 1) << bit;
    }
    return allowed ? allowed & vrs_coarse_pixels(comparison, cell) : 0;
}

/* Pixel by pixel, a level of detail that ignores the rate may pass for one of those freedoms. It gives itself away by
 * fitting all of them far better than the base does, or the lowest legal level. */
static bool mark_fixed_lod(VrsComparison *comparison) {
    const VrsDiffPlane *end = comparison->planes + comparison->plane_count;
    size_t cells = 0;
    for (uint32_t i = 0; i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        uint64_t allowed = 0;
        for (const VrsDiffPlane *plane = comparison->planes; plane < end; plane++)
            allowed |= plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT ? allowed_lookups(comparison, &cell, plane) : 0;
        cells += comparison->wanted[i] = __builtin_popcountll(allowed) >= LEAST_ALLOWED_IN_CELL;
    }
    if (cells < LEAST_ALLOWED_CELLS)
        return true;
    if (!vrs_render_variant(comparison, &(VrsVariant){.choices.lod_ignores_rate = true}))
        return false;
    const double faulty = vrs_wanted_misfit(comparison, true) * DECISIVE_RATIO;
    if (faulty >= vrs_wanted_misfit(comparison, false))
        return true;
    if (!vrs_render_variant(comparison, &(VrsVariant){.choices.lod_bias = VRS_LOWEST_LOD_BIAS}))
        return false;
    if (faulty >= vrs_wanted_misfit(comparison, true))
        return true;
    for (const VrsDiffPlane *plane = comparison->planes; plane < end; plane++)
        for (uint32_t i = 0; i < comparison->cells; i++) {
            const VrsCell cell = vrs_nth_cell(comparison, i);
            VRS_EACH_BIT(bit, comparison->wanted[i] ? allowed_lookups(comparison, &cell, plane) : 0) {
                plane->classes[vrs_cell_pixel(comparison, &cell, bit)] = VRS_PIXEL_WRONG;
            }
        }
    return true;
}

static void class_exactly(VrsComparison *comparison) {
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        for (size_t pixel = 0; pixel < comparison->pixels; pixel++)
            plane->classes[pixel] =
                vrs_pixels_equal(plane, plane->actual, plane->base, pixel) ? VRS_PIXEL_MATCHING : VRS_PIXEL_WRONG;
}

bool vrs_class_pixels(VrsComparison *comparison, VrsMismatches *mismatches, VrsSurvey *survey) {
    if (comparison->is_exact) {
        class_exactly(comparison);
        return true;
    }
    VrsEvidence evidence = {
        .comparison = comparison, .mismatches = mismatches, .bounds = {comparison}, .survey = survey};
    const bool ok = gather(&evidence) && choose(&evidence, vrs_choose_legal_rates) &&
                    choose(&evidence, vrs_fit_tiler) && vrs_try_freedoms(&evidence);
    vrs_bounds_finish(&evidence.bounds);
    free(evidence.deviations.items);
    return ok && vrs_mismatches_mark_wrong(mismatches, comparison) && mark_fixed_lod(comparison);
}
