#include "diff/deviations.h"

#include "base/array.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"

#include <math.h>

/* The components that the user's tolerance does not take from `end` to `texel`. */
static uint32_t beyond_tolerance(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *texel,
                                 const uint8_t *end) {
    if (comparison->widening == 0)
        return (1u << VRS_COMPONENTS) - 1;
    const VrsSteps a = vrs_plane_steps(plane, texel), b = vrs_plane_steps(plane, end);
    uint32_t beyond = 0;
    for (int c = 0; c < VRS_COMPONENTS; c++)
        beyond |= (uint32_t)(fabs(a.at[c] - b.at[c]) > comparison->widening) << c;
    return beyond;
}

static VrsOutside outside_rounding(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *texel,
                                   const uint8_t *reference) {
    const VrsOutside outside = vrs_beyond_rounding(plane->format, texel, reference);
    const uint32_t beyond = beyond_tolerance(comparison, plane, texel, reference);
    return (VrsOutside){outside.below & beyond, outside.above & beyond};
}

void vrs_admit_pixel(VrsOutside *outside, const VrsComparison *comparison, const VrsDiffPlane *plane,
                     const uint8_t *texel, const uint8_t *version, size_t pixel) {
    for (uint32_t sample = 0; sample < plane->samples; sample++)
        vrs_narrow_outside(outside,
                           outside_rounding(comparison, plane, texel, vrs_plane_texel(plane, version, pixel, sample)));
}

static bool gather_pixel(VrsDeviations *deviations, const VrsComparison *comparison, VrsDeviation deviation,
                         size_t pixel) {
    VrsDiffPlane *plane = &comparison->planes[deviation.plane];
    deviation.freedom = plane->classes[pixel];
    for (; deviation.sample < plane->samples; deviation.sample++) {
        deviation.outside =
            outside_rounding(comparison, plane, vrs_plane_texel(plane, plane->actual, pixel, deviation.sample),
                             vrs_plane_texel(plane, plane->base, pixel, deviation.sample));
        if (!vrs_deviating_components(&deviation))
            continue;
        if (!VRS_RESERVE(&deviations->items, &deviations->capacity, deviations->count + 1))
            return false;
        deviations->items[deviations->count++] = deviation;
        plane->classes[pixel] = VRS_PIXEL_WRONG;
    }
    return true;
}

static bool gather_cell(VrsDeviations *deviations, const VrsComparison *comparison, uint32_t plane_index,
                        uint32_t cell_index) {
    const VrsDiffPlane *plane = &comparison->planes[plane_index];
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    const uint64_t from_base = vrs_cell_differences(comparison, &cell, plane, plane->actual, plane->base);
    const uint64_t moved = vrs_cell_differences(comparison, &cell, plane, plane->base, plane->reference);
    const VrsPixelClass other =
        vrs_has_density_map(&comparison->decisions) ? VRS_PIXEL_OTHER_DENSITY_AREA : VRS_PIXEL_OTHER_RATE;
    VRS_EACH_BIT(bit, from_base | moved) {
        const size_t pixel = vrs_cell_pixel(comparison, &cell, bit);
        const uint32_t slot = vrs_cell_slot(comparison, &cell, bit);
        if (slot != VRS_NO_SLOT && comparison->decisions.slots[slot].undefined) {
            plane->classes[pixel] = VRS_PIXEL_UNDEFINED;
            continue;
        }
        plane->classes[pixel] = moved >> bit & 1 ? other : VRS_PIXEL_PRECISION;
        const VrsDeviation deviation = {.cell = cell_index, .plane = plane_index, .bit = bit};
        if (from_base >> bit & 1 && !gather_pixel(deviations, comparison, deviation, pixel))
            return false;
    }
    return true;
}

bool vrs_deviations_gather(VrsDeviations *deviations, VrsComparison *comparison) {
    deviations->count = 0;
    for (uint32_t plane = 0; plane < comparison->plane_count; plane++) {
        memset(comparison->planes[plane].classes, VRS_PIXEL_MATCHING, comparison->pixels);
        for (uint32_t cell = 0; cell < comparison->cells; cell++)
            if (!gather_cell(deviations, comparison, plane, cell))
                return vrs_fail_memory(comparison->error);
    }
    return true;
}

void vrs_deviation_admit_variant(VrsDeviation *deviation, const VrsComparison *comparison) {
    VRS_ASSERT(comparison->wanted[deviation->cell]); /* a variant has no other cells */
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    vrs_narrow_outside(&deviation->outside,
                       outside_rounding(comparison, plane, vrs_deviation_texel(comparison, deviation, plane->actual),
                                        vrs_deviation_texel(comparison, deviation, plane->variant)));
}

VrsOutside vrs_outside_bounds(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *texel,
                              VrsSampleBounds ends) {
    const VrsOutside outside = vrs_outside_ends(plane->format, texel, ends.low, ends.high);
    return (VrsOutside){outside.below & ~ends.origin.components & beyond_tolerance(comparison, plane, texel, ends.low),
                        outside.above & ~ends.origin.components &
                            beyond_tolerance(comparison, plane, texel, ends.high)};
}

void vrs_deviation_admit_bounds(VrsDeviation *deviation, const VrsBounds *bounds) {
    const VrsComparison *comparison = bounds->comparison;
    VRS_ASSERT(comparison->wanted[deviation->cell]);
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    const VrsCell cell = vrs_nth_cell(comparison, deviation->cell);
    const VrsSampleBounds ends = vrs_sample_bounds(bounds, deviation->plane, &cell, deviation->bit, deviation->sample);
    const uint8_t *actual =
        vrs_plane_texel(plane, plane->actual, vrs_cell_pixel(comparison, &cell, deviation->bit), deviation->sample);
    if (ends.origin.components & vrs_deviating_components(deviation) && ends.origin.is_undefined)
        deviation->freedom = VRS_PIXEL_UNDEFINED;
    vrs_narrow_outside(&deviation->outside, vrs_outside_bounds(comparison, plane, actual, ends));
}

void vrs_deviations_classify(VrsDeviations *deviations, VrsComparison *comparison, VrsClassifier *classify,
                             const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < deviations->count; i++) {
        const VrsDeviation deviation = deviations->items[i];
        const VrsPixelClass pixel_class = classify(comparison, &deviation, context);
        if (pixel_class == VRS_PIXEL_WRONG)
            deviations->items[kept++] = deviation;
        else
            comparison->planes[deviation.plane].classes[vrs_deviation_pixel(comparison, &deviation)] = pixel_class;
    }
    deviations->count = kept;
    /* Another sample of the same pixel may have been allowed. */
    for (size_t i = 0; i < kept; i++)
        comparison->planes[deviations->items[i].plane].classes[vrs_deviation_pixel(comparison, &deviations->items[i])] =
            VRS_PIXEL_WRONG;
}

static VrsPixelClass class_admitted(const VrsComparison *comparison, const VrsDeviation *deviation,
                                    const void *unused) {
    return vrs_deviating_components(deviation) ? VRS_PIXEL_WRONG : deviation->freedom;
}

void vrs_deviations_drop_admitted(VrsDeviations *deviations, VrsComparison *comparison) {
    vrs_deviations_classify(deviations, comparison, class_admitted, NULL);
}
