#include "diff/depth_ties.h"

#include "base/error.h"

#include <stdlib.h>

enum { PERCENT_OF_A_VANISHED_DRAW = 75 };

/* Of the pixels in which a draw is the last. */
typedef struct DrawPixels {
    uint64_t all, deviating;
} DrawPixels;

static const DrawPixels *draw_at(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    return (const DrawPixels *)draws + comparison->records[vrs_deviation_pixel(comparison, deviation)].draw;
}

static bool draw_remains(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    const DrawPixels *draw = draw_at(comparison, deviation, draws);
    return 100 * draw->deviating < PERCENT_OF_A_VANISHED_DRAW * draw->all;
}

/* Among three equal depths the middle one may win. That is believed only of a few pixels, and not where a pre-pass
 * makes every depth an equal one. */
static VrsPixelClass allow_third_depth(const VrsComparison *comparison, const VrsDeviation *deviation,
                                       const void *draws) {
    const DrawPixels *draw = draw_at(comparison, deviation, draws);
    const bool few = !comparison->loads_depth && draw->deviating <= draw->all / VRS_PIXELS_PER_FEW;
    return few && vrs_variant_moves(comparison, deviation) ? VRS_PIXEL_TIE : VRS_PIXEL_WRONG;
}

/* Depths that are equal here need not be on another driver. But that is no reason for a whole draw that is missing. */
static bool try_depth_test(VrsEvidence *evidence, VrsChoices test) {
    VrsComparison *comparison = evidence->comparison;
    if (!vrs_want_deviations(evidence))
        return true;
    /* Where no fragment has exactly the loaded depth, a hull would hold all from the colour to the background. */
    const VrsVariant variant = {.choices = test, .is_apart = test.exact_depths};
    if (!vrs_render_variant(comparison, &variant))
        return false;
    DrawPixels *draws = calloc(comparison->decisions.draw_count + 1, sizeof *draws);
    if (!draws)
        return vrs_fail_memory(comparison->error);
    for (size_t pixel = 0; pixel < comparison->pixels; pixel++) {
        DrawPixels *draw = &draws[comparison->records[pixel].draw];
        draw->all++;
        draw->deviating += comparison->planes->classes[pixel] == VRS_PIXEL_WRONG;
    }
    vrs_deviations_classify(&evidence->deviations, comparison, allow_third_depth, draws);
    const bool ok =
        !evidence->deviations.count || vrs_admit_variant(evidence, variant, VRS_PIXEL_TIE, draw_remains, draws);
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
    return ok;
}

static bool is_unmatched(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsPixelRecord *record = &comparison->records[vrs_deviation_pixel(comparison, deviation)];
    return !record->draw || record->fragments > 1;
}

/* Where no fragment has the depth that another driver's pre-pass left, as at a sliver, or several nearly do, as where
 * two surfaces cross, any whose bounds hold that depth may have had it there. */
bool vrs_try_unmatched_depths(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    VrsDeviation *first = evidence->deviations.items, *end = first + evidence->deviations.count;
    vrs_want_all(comparison, false);
    for (const VrsDeviation *deviation = first; deviation < end && comparison->loads_foreign_depth; deviation++)
        if (is_unmatched(comparison, deviation))
            comparison->wanted[deviation->cell] = true;
    if (!vrs_wants_any(comparison))
        return true;
    if (!vrs_render_bounds(&evidence->bounds, (VrsVariant){.choices.exact_depths = true, .tests_depth_ends = true}))
        return false;
    for (VrsDeviation *deviation = first; deviation < end; deviation++)
        if (is_unmatched(comparison, deviation)) {
            deviation->freedom = VRS_PIXEL_TIE;
            vrs_deviation_admit_bounds(deviation, &evidence->bounds);
        }
    vrs_deviations_drop_admitted(&evidence->deviations, comparison);
    return true;
}
