#include "diff/depth_ties.h"

#include "base/error.h"
#include "diff/vanishing.h"

#include <stdlib.h>

/* Takes into the hulls of some deviations each fragment that the bounds of its depth may let pass. */
static bool admit_depth_ends(VrsEvidence *evidence, VrsDeviationFilter *counts, const void *context) {
    VrsComparison *comparison = evidence->comparison;
    VrsDeviations *deviations = &evidence->deviations;
    bool *counted = malloc(deviations->count * sizeof *counted);
    if (!counted)
        return vrs_fail_memory(comparison->error);
    for (size_t i = 0; i < deviations->count; i++)
        counted[i] = counts(comparison, &deviations->items[i], context);
    vrs_want_all(comparison, false);
    for (size_t i = 0; i < deviations->count; i++)
        comparison->wanted[deviations->items[i].cell] |= counted[i];
    const VrsVariant variant = {.choices.exact_depths = true, .tests_depth_ends = true};
    const bool ok = !vrs_wants_any(comparison) || vrs_render_bounds(&evidence->bounds, variant);
    for (size_t i = 0; ok && i < deviations->count; i++)
        if (counted[i]) {
            deviations->items[i].freedom = VRS_PIXEL_TIE;
            vrs_deviation_admit_bounds(&deviations->items[i], &evidence->bounds);
        }
    free(counted);
    vrs_deviations_drop_admitted(deviations, comparison);
    return ok;
}

/* Depths that are equal here need not be on another driver. But that is no reason for a whole draw that is missing, nor
 * for a colour between that of a fragment and what lies behind it. */
static bool try_depth_test(VrsEvidence *evidence, VrsChoices test) {
    if (!vrs_want_deviations(evidence))
        return true;
    const VrsVariant variant = {.choices = test, .is_apart = true};
    VrsDrawPixels *draws = vrs_count_draw_pixels(evidence->comparison);
    const bool ok = draws && vrs_render_variant(evidence->comparison, &variant) &&
                    vrs_admit_variant(evidence, variant, VRS_PIXEL_TIE, vrs_draw_remains, draws);
    free(draws);
    return ok;
}

static bool has_equal_depths(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    return vrs_variant_moves(comparison, deviation) && vrs_draw_remains(comparison, deviation, draws);
}

/* Among three equal depths the middle one may win. That is not tried where a pre-pass makes each depth an equal one. */
static bool try_third_depths(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    if (comparison->loads_depth || !vrs_want_deviations(evidence))
        return true;
    VrsDrawPixels *draws = vrs_count_draw_pixels(comparison);
    const bool ok = draws && vrs_render_variant(comparison, &(VrsVariant){.choices.flips_equal_depths = true}) &&
                    admit_depth_ends(evidence, has_equal_depths, draws);
    free(draws);
    return ok;
}

/* Nor need those that the player and the variants take as equal to loaded ones have been so on that driver. */
bool vrs_try_equal_depths(VrsEvidence *evidence) {
    const VrsComparison *comparison = evidence->comparison;
    bool ok = try_depth_test(evidence, (VrsChoices){.flips_equal_depths = true}) &&
              (!comparison->loads_foreign_depth || try_depth_test(evidence, (VrsChoices){.exact_depths = true}));
    for (uint32_t i = 0; ok && i < 2 && comparison->loads_depth; i++) {
        VrsChoices moved = vrs_imprecise_choices(comparison, i);
        moved.exact_depths = true;
        ok = try_depth_test(evidence, moved);
    }
    return ok && try_third_depths(evidence);
}

static bool is_unmatched(const VrsComparison *comparison, const VrsDeviation *deviation, const void *unused) {
    const VrsPixelRecord *record = &comparison->records[vrs_deviation_pixel(comparison, deviation)];
    return !record->draw || record->fragments > 1;
}

/* Where no fragment has the depth that another driver's pre-pass left, as at a sliver, or several nearly do, as where
 * two surfaces cross, any whose bounds hold that depth may have had it there. */
bool vrs_try_unmatched_depths(VrsEvidence *evidence) {
    return !evidence->comparison->loads_foreign_depth || admit_depth_ends(evidence, is_unmatched, NULL);
}
