#include "diff/judge.h"

#include "diff/alternatives.h"
#include "diff/freedoms.h"
#include "rate/rules.h"

#include <stdlib.h>

static bool gather(VrsEvidence *evidence) {
    return vrs_doubts_gather(&evidence->doubts, evidence->trial) &&
           vrs_suspicions_gather(evidence->suspicions, evidence->trial);
}

static bool choose(VrsEvidence *evidence, bool (*chooser)(VrsTrial *trial, bool *changed)) {
    bool changed = false;
    return !vrs_want_evidence(evidence) || (chooser(evidence->trial, &changed) && (!changed || gather(evidence)));
}

bool vrs_class_pixels(VrsTrial *trial, VrsSuspicions *convictions) {
    VrsEvidence evidence = {.trial = trial, .suspicions = convictions};
    const bool ok = gather(&evidence) && choose(&evidence, vrs_choose_depth_lean) &&
                    choose(&evidence, vrs_choose_legal_rates) && vrs_try_freedoms(&evidence);
    free(evidence.doubts.items);
    if (ok)
        vrs_suspicions_convict(convictions, trial);
    return ok;
}

void vrs_class_pixels_exactly(VrsTrial *trial) {
    for (const VrsPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        for (size_t pixel = 0; pixel < trial->pixels; pixel++)
            plane->classes[pixel] =
                vrs_pixels_equal(plane, plane->actual, plane->base, pixel) ? VRS_PIXEL_MATCHING : VRS_PIXEL_WRONG;
}

static uint64_t coarse_pixels(const VrsTrial *trial, const VrsCell *cell) {
    uint64_t coarse = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        const VrsPixelRecord *record = &trial->records[vrs_cell_pixel(trial, cell, bit)];
        coarse |= (uint64_t)(record->width * record->height > 1) << bit;
    }
    return coarse;
}

static bool cell_reveals(const VrsTrial *trial, const VrsCell *cell, bool exact) {
    for (const VrsPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (exact ? vrs_cell_differences(trial, cell, plane, plane->base, plane->variant) != 0
                  : plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT && vrs_variant_splits_cell(trial, cell, plane))
            return true;
    return false;
}

bool vrs_measure_revealing(VrsTrial *trial, bool exact, uint64_t *coarse, uint64_t *revealing) {
    for (uint32_t i = 0; i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        trial->wanted[i] = __builtin_popcountll(coarse_pixels(trial, &cell));
        *coarse += trial->wanted[i];
    }
    if (*coarse && !vrs_trial_render(trial, &(VrsVariant){.rate = vrs_uniform_rate, .argument = &VRS_RATE_1X1}))
        return false;
    for (uint32_t i = 0; i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        if (trial->wanted[i] && cell_reveals(trial, &cell, exact))
            *revealing += trial->wanted[i];
    }
    return true;
}
