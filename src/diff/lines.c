#include "diff/lines.h"

#include "diff/vanishing.h"

#include <stdlib.h>

static bool has_vanished(const VrsComparison *comparison, const VrsDeviation *deviation, const VrsDrawPixels *draws) {
    return vrs_draw_traits(&comparison->decisions, vrs_deviation_draw(comparison, deviation)) & VRS_DRAW_SMOOTH_LINES &&
           !vrs_draw_remains(comparison, deviation, draws);
}

/* Any pixel of a thin smooth line may have no coverage, but not all of them. A draw remains if the picture differs
 * anywhere under it from one without smooth lines. */
static bool find_traces(VrsEvidence *evidence, VrsDrawPixels *draws) {
    const VrsComparison *comparison = evidence->comparison;
    const VrsDeviation *first = evidence->deviations.items, *end = first + evidence->deviations.count;
    vrs_want_all(evidence->comparison, false);
    for (const VrsDeviation *deviation = first; deviation < end; deviation++)
        comparison->wanted[deviation->cell] |= has_vanished(comparison, deviation, draws);
    if (!vrs_wants_any(comparison))
        return true;
    if (!vrs_render_bounds(&evidence->bounds, (VrsVariant){.dropped_traits = VRS_DRAW_SMOOTH_LINES}))
        return false;
    for (const VrsDeviation *deviation = first; deviation < end; deviation++) {
        if (!has_vanished(comparison, deviation, draws))
            continue;
        VrsDeviation alone = *deviation;
        alone.outside = VRS_OUTSIDE_ALL;
        vrs_deviation_admit_bounds(&alone, &evidence->bounds);
        if (vrs_is_outside(alone.outside))
            draws[vrs_deviation_draw(comparison, deviation)].deviating = 0;
    }
    return true;
}

static bool admit_loose_lines(VrsEvidence *evidence, const VrsDrawPixels *draws) {
    VrsDeviations *deviations = &evidence->deviations;
    vrs_want_deviations(evidence);
    if (!vrs_render_bounds(&evidence->bounds, (VrsVariant){.choices.loose_lines = true}))
        return false;
    for (VrsDeviation *deviation = deviations->items; deviation < deviations->items + deviations->count; deviation++)
        if (!has_vanished(evidence->comparison, deviation, draws)) {
            vrs_deviation_admit_bounds(deviation, &evidence->bounds);
            if (!vrs_is_outside(deviation->outside))
                deviation->freedom = VRS_PIXEL_LINE;
        }
    vrs_deviations_drop_admitted(deviations, evidence->comparison);
    return true;
}

bool vrs_try_loose_lines(VrsEvidence *evidence) {
    if (!(evidence->comparison->decisions.traits & (VRS_DRAW_STIPPLED_LINES | VRS_DRAW_SMOOTH_LINES)))
        return true;
    VrsDrawPixels *draws = vrs_count_draw_pixels(evidence->comparison);
    const bool ok = draws && find_traces(evidence, draws) && admit_loose_lines(evidence, draws);
    free(draws);
    return ok;
}
