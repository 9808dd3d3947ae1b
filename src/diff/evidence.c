#include "diff/evidence.h"

#include "base/error.h"
#include "base/util.h"
#include "simd/primitive.h"

#include <stdlib.h>

const int8_t vrs_diagonals[VRS_DIAGONALS][2] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

bool vrs_want_deviations(const VrsEvidence *evidence) {
    vrs_want_all(evidence->comparison, false);
    for (size_t i = 0; i < evidence->deviations.count; i++)
        evidence->comparison->wanted[evidence->deviations.items[i].cell] = true;
    return evidence->deviations.count;
}

bool vrs_want_evidence(const VrsEvidence *evidence) {
    uint8_t *wanted = evidence->comparison->wanted;
    vrs_want_deviations(evidence);
    for (size_t i = 0; i < evidence->mismatches->count; i++)
        wanted[evidence->mismatches->items[i].cell] = true;
    return evidence->deviations.count || evidence->mismatches->count;
}

/* A deviation that the variant's own value has not explained, and how it lay before. */
typedef struct Open {
    VrsDeviation *deviation;
    VrsOutside before;
} Open;

/* A mean of samples may lie between two outcomes, as each sample has its own. */
static bool is_one_or_the_other(const VrsComparison *comparison, const VrsVariant *variant,
                                const VrsDeviation *deviation) {
    return variant->is_apart && (comparison->planes[deviation->plane].samples > 1 ||
                                 !(comparison->decisions.traits & VRS_DRAW_MULTISAMPLED));
}

bool vrs_admit_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom, VrsDeviationFilter *counts,
                       const void *context) {
    VrsComparison *comparison = evidence->comparison;
    VrsDeviations *deviations = &evidence->deviations;
    Open *open = malloc(deviations->count * sizeof *open), *end = open;
    if (!open)
        return vrs_fail_memory(comparison->error);
    for (VrsDeviation *deviation = deviations->items; deviation < deviations->items + deviations->count; deviation++) {
        if (!vrs_variant_moves(comparison, deviation) || (counts && !counts(comparison, deviation, context)))
            continue;
        *end = (Open){deviation, deviation->outside};
        if (is_one_or_the_other(comparison, &variant, deviation))
            deviation->outside = VRS_OUTSIDE_ALL;
        deviation->freedom = freedom;
        vrs_deviation_admit_variant(deviation, comparison);
        end += vrs_is_outside(deviation->outside);
    }
    vrs_want_all(comparison, false);
    for (const Open *item = open; item < end; item++)
        comparison->wanted[item->deviation->cell] = true;
    const bool ok = end == open || vrs_render_bounds(&evidence->bounds, variant);
    for (const Open *item = open; ok && item < end; item++) {
        vrs_deviation_admit_bounds(item->deviation, &evidence->bounds);
        if (vrs_is_outside(item->deviation->outside) && is_one_or_the_other(comparison, &variant, item->deviation))
            item->deviation->outside = item->before;
    }
    free(open);
    vrs_deviations_drop_admitted(deviations, comparison);
    return ok;
}

bool vrs_try_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom) {
    return !vrs_want_deviations(evidence) || (vrs_render_variant(evidence->comparison, &variant) &&
                                              vrs_admit_variant(evidence, variant, freedom, NULL, NULL));
}

/* Another driver may snap a vertex to the next point of its grid. */
int32_t vrs_snapping_step(const VrsComparison *comparison) {
    return VRS_SUBPIXELS >> VRS_CLAMP(comparison->decisions.device->subpixel_bits, 4, VRS_SUBPIXEL_BITS);
}

/* "Points": a size becomes the nearest that the device has. "Required Limits" has this for pointSizeGranularity. */
static const float largest_point_granularity = 1;

/* Variants come in pairs with opposite errors, so that one of the two tips any tie. */
VrsChoices vrs_imprecise_choices(const VrsComparison *comparison, uint32_t index) {
    const int32_t step = vrs_snapping_step(comparison);
    const uint32_t pair = index / 2;
    /* The fraction moves vertices unequally. */
    const float shift = ((float)step + (pair % 2 ? 0.65f : 0.35f)) / VRS_SUBPIXELS, sign = index % 2 ? -1 : 1;
    const int8_t *diagonal = vrs_diagonals[index % VRS_DIAGONALS];
    return (VrsChoices){.seed = pair,
                        .vertex_shift = {diagonal[0] * shift, diagonal[1] * shift},
                        .snap_noise = (int8_t)(pair ? sign * (float)step : 0),
                        .depth_noise = sign * 2,
                        .depth_bias_error = sign / 2,
                        .unclipped_points = pair % 2,
                        .point_size_error = pair % 2 ? sign * largest_point_granularity / 2 : 0,
                        .other_derivatives = pair % 2};
}
