#include "diff/judge.h"

#include "diff/alternatives.h"
#include "diff/freedoms.h"
#include "diff/tilers.h"

#include <stdlib.h>

enum { LEAST_EXCUSED_IN_CELL = 8, LEAST_EXCUSED_CELLS = 8, DECISIVE_RATIO = 4 };

static bool gather(VrsEvidence *evidence) {
    return vrs_doubts_gather(&evidence->doubts, evidence->trial) &&
           vrs_suspicions_gather(evidence->suspicions, evidence->trial);
}

static bool choose(VrsEvidence *evidence, bool (*chooser)(VrsTrial *trial, bool *changed)) {
    bool changed = false;
    return !vrs_want_evidence(evidence) || (chooser(evidence->trial, &changed) && (!changed || gather(evidence)));
}

/* The coarse pixels that a freedom of texture lookups has excused. */
static uint64_t excused_lookups(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane) {
    const uint32_t classes = 1u << VRS_PIXEL_LOD_RANGE | 1u << VRS_PIXEL_ANISOTROPY | 1u << VRS_PIXEL_INPUT_POSITION;
    uint64_t excused = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        excused |= (uint64_t)(classes >> plane->classes[vrs_cell_pixel(trial, cell, bit)] & 1) << bit;
    }
    return excused ? excused & vrs_coarse_pixels(trial, cell) : 0;
}

/* Pixel by pixel, a level of detail that ignores the rate may pass for one of those freedoms. It gives itself away by
 * fitting all of them far better than the base does, or the lowest legal level. */
static bool convict_fixed_lod(VrsTrial *trial) {
    const VrsDiffPlane *end = trial->planes + trial->plane_count;
    size_t cells = 0;
    for (uint32_t i = 0; i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        uint64_t excused = 0;
        for (const VrsDiffPlane *plane = trial->planes; plane < end; plane++)
            excused |= plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT ? excused_lookups(trial, &cell, plane) : 0;
        cells += trial->wanted[i] = __builtin_popcountll(excused) >= LEAST_EXCUSED_IN_CELL;
    }
    if (cells < LEAST_EXCUSED_CELLS)
        return true;
    if (!vrs_trial_render(trial, &(VrsVariant){.choices.lod_ignores_rate = true}))
        return false;
    const double faulty = vrs_wanted_misfit(trial, true) * DECISIVE_RATIO;
    if (faulty >= vrs_wanted_misfit(trial, false))
        return true;
    if (!vrs_trial_render(trial, &(VrsVariant){.choices.lod_bias = VRS_LOWEST_LOD_BIAS}))
        return false;
    if (faulty >= vrs_wanted_misfit(trial, true))
        return true;
    for (const VrsDiffPlane *plane = trial->planes; plane < end; plane++)
        for (uint32_t i = 0; i < trial->cells; i++) {
            const VrsCell cell = vrs_trial_cell(trial, i);
            VRS_EACH_BIT(bit, trial->wanted[i] ? excused_lookups(trial, &cell, plane) : 0) {
                plane->classes[vrs_cell_pixel(trial, &cell, bit)] = VRS_PIXEL_WRONG;
            }
        }
    return true;
}

bool vrs_class_pixels(VrsTrial *trial, VrsSuspicions *convictions) {
    VrsEvidence evidence = {.trial = trial, .suspicions = convictions};
    const bool ok = gather(&evidence) && choose(&evidence, vrs_choose_legal_rates) &&
                    choose(&evidence, vrs_fit_tiler) && vrs_try_freedoms(&evidence);
    free(evidence.doubts.items);
    return ok && vrs_suspicions_convict(convictions, trial) && convict_fixed_lod(trial);
}

void vrs_class_pixels_exactly(VrsTrial *trial) {
    for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        for (size_t pixel = 0; pixel < trial->pixels; pixel++)
            plane->classes[pixel] =
                vrs_pixels_equal(plane, plane->actual, plane->base, pixel) ? VRS_PIXEL_MATCHING : VRS_PIXEL_WRONG;
}
