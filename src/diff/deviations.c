#include "diff/deviations.h"

#include "base/array.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"

#include <math.h>

enum {
    JUMP_STEPS = 16,    /* a nudge that moves a value this far has tipped a tie, or met chaos */
    CHAOTIC_JUMPS = 12, /* in a cell: more than an edge through it makes */
};

static VrsSteps steps_from_base(const VrsDiffPlane *plane, const uint8_t *version, size_t pixel, uint32_t sample) {
    VrsSteps steps = vrs_plane_steps(plane, vrs_plane_texel(plane, version, pixel, sample));
    const VrsSteps base = vrs_plane_steps(plane, vrs_plane_texel(plane, plane->base, pixel, sample));
    for (int c = 0; c < VRS_COMPONENTS; c++)
        steps.at[c] -= base.at[c];
    return steps;
}

/* Moves `excess` towards zero by `amount`. Returns whether any is left. */
static bool reduce(float *excess, float amount) {
    *excess = fabsf(*excess) > amount ? *excess - copysignf(amount, *excess) : 0;
    return *excess != 0;
}

static bool gather_pixel(VrsDeviations *deviations, const VrsComparison *comparison, VrsDeviation deviation,
                         size_t pixel) {
    VrsDiffPlane *plane = &comparison->planes[deviation.plane];
    for (; deviation.sample < plane->samples; deviation.sample++) {
        const VrsSteps steps = steps_from_base(plane, plane->actual, pixel, deviation.sample);
        bool open = false;
        for (int c = 0; c < VRS_COMPONENTS; c++) {
            deviation.excess[c] = (float)steps.at[c];
            open |= reduce(&deviation.excess[c], comparison->tolerance);
        }
        if (!open)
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

float vrs_deviations_add_variant(VrsDeviations *deviations, const VrsComparison *comparison, VrsWidening widening) {
    size_t moved = 0, ahead = 0;
    for (VrsDeviation *deviation = deviations->items;
         deviation != NULL && deviation < deviations->items + deviations->count; deviation++) {
        VRS_ASSERT(comparison->wanted[deviation->cell]); /* a variant has no other cells */
        const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
        const VrsSteps steps =
            steps_from_base(plane, plane->variant, vrs_deviation_pixel(comparison, deviation), deviation->sample);
        for (int c = 0; c < VRS_COMPONENTS; c++) {
            if (deviation->excess[c] == 0 || steps.at[c] == 0)
                continue;
            const bool is_ahead = (steps.at[c] > 0) == (deviation->excess[c] > 0);
            const float allowance = (float)fabs(steps.at[c]) * (is_ahead ? widening.ahead : widening.behind);
            deviation->allowance[c] = VRS_MAX(deviation->allowance[c], allowance);
            moved++;
            ahead += is_ahead;
        }
    }
    return moved ? (float)ahead / (float)moved : 0;
}

void vrs_deviations_reset_allowance(VrsDeviations *deviations) {
    for (size_t i = 0; i < deviations->count; i++)
        memset(deviations->items[i].allowance, 0, sizeof deviations->items[i].allowance);
}

void vrs_deviations_classify(VrsDeviations *deviations, VrsComparison *comparison,
                             VrsPixelClass (*classify)(const VrsComparison *comparison, const VrsDeviation *deviation,
                                                       const void *context),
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

static float largest_allowance(const VrsDeviation *deviation) {
    return VRS_MAX(VRS_MAX(deviation->allowance[0], deviation->allowance[1]),
                   VRS_MAX(deviation->allowance[2], deviation->allowance[3]));
}

bool vrs_deviation_is_allowed(const VrsDeviation *deviation) {
    for (int c = 0; c < VRS_COMPONENTS; c++)
        if (fabsf(deviation->excess[c]) > deviation->allowance[c])
            return false;
    return true;
}

static VrsPixelClass allow_within_allowance(const VrsComparison *comparison, const VrsDeviation *deviation,
                                            const void *freedom) {
    return vrs_deviation_is_allowed(deviation) ? *(const VrsPixelClass *)freedom : VRS_PIXEL_WRONG;
}

void vrs_deviations_drop_allowed(VrsDeviations *deviations, VrsComparison *comparison, VrsPixelClass freedom) {
    vrs_deviations_classify(deviations, comparison, allow_within_allowance, &freedom);
}

static void subtract_allowance(VrsDeviation *deviation) {
    for (int c = 0; c < VRS_COMPONENTS; c++) {
        reduce(&deviation->excess[c], deviation->allowance[c]);
        deviation->allowance[c] = 0;
    }
}

void vrs_deviations_apply_allowance(VrsDeviations *deviations, VrsComparison *comparison, VrsPixelClass freedom) {
    vrs_deviations_drop_allowed(deviations, comparison, freedom);
    for (size_t i = 0; i < deviations->count; i++)
        subtract_allowance(&deviations->items[i]);
}

/* Of the deviations about the same plane and cell as the one at `first`. */
static size_t end_of_run(const VrsDeviations *deviations, size_t first) {
    const VrsDeviation *items = deviations->items;
    size_t end = first + 1;
    while (end < deviations->count && items[end].cell == items[first].cell && items[end].plane == items[first].plane)
        end++;
    VRS_ASSERT(end == deviations->count || items[end].plane > items[first].plane ||
               items[end].cell > items[first].cell);
    return end;
}

static void share_in_run(VrsDeviation *run, size_t count) {
    float shared = 0;
    for (size_t i = 0; i < count; i++)
        shared = VRS_MAX(shared, largest_allowance(&run[i]));
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < VRS_COMPONENTS; c++)
            run[i].allowance[c] = shared;
}

void vrs_deviations_share_in_cells(VrsDeviations *deviations) {
    for (size_t first = 0, end; first < deviations->count; first = end) {
        end = end_of_run(deviations, first);
        share_in_run(&deviations->items[first], end - first);
    }
}

/* Where a shader turns the least error into any value, as fract(sin(x) * 43758.5) does, a few variants of one pixel
 * may agree by chance. The cell's other pixels then tell how far it could have gone. */
static bool share_if_chaotic(VrsDeviation *run, size_t count) {
    uint64_t pixels = 0, jumps = 0;
    for (size_t i = 0; i < count; i++) {
        pixels |= UINT64_C(1) << run[i].bit;
        jumps |= (uint64_t)(largest_allowance(&run[i]) > JUMP_STEPS) << run[i].bit;
    }
    if (__builtin_popcountll(jumps) < VRS_MAX(CHAOTIC_JUMPS, __builtin_popcountll(pixels) / 2))
        return false;
    share_in_run(run, count);
    for (size_t i = 0; i < count; i++)
        subtract_allowance(&run[i]);
    return true;
}

static VrsPixelClass allow_tie(const VrsComparison *comparison, const VrsDeviation *deviation, const void *unused) {
    return largest_allowance(deviation) > JUMP_STEPS && vrs_deviation_is_allowed(deviation) ? VRS_PIXEL_TIE
                                                                                            : VRS_PIXEL_WRONG;
}

bool vrs_deviations_apply_precision(VrsDeviations *deviations, VrsComparison *comparison) {
    bool chaotic = false;
    for (size_t first = 0, end; first < deviations->count; first = end) {
        end = end_of_run(deviations, first);
        chaotic |= share_if_chaotic(&deviations->items[first], end - first);
    }
    vrs_deviations_classify(deviations, comparison, allow_tie, NULL);
    vrs_deviations_apply_allowance(deviations, comparison, VRS_PIXEL_PRECISION);
    return chaotic;
}
