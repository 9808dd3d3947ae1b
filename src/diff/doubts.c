#include "diff/doubts.h"

#include "base/array.h"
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

static bool gather_pixel(VrsDoubts *doubts, const VrsTrial *trial, VrsDoubt doubt, size_t pixel) {
    VrsDiffPlane *plane = &trial->planes[doubt.plane];
    for (; doubt.sample < plane->samples; doubt.sample++) {
        const VrsSteps steps = steps_from_base(plane, plane->actual, pixel, doubt.sample);
        bool open = false;
        for (int c = 0; c < VRS_COMPONENTS; c++) {
            doubt.excess[c] = (float)steps.at[c];
            open |= reduce(&doubt.excess[c], trial->tolerance);
        }
        if (!open)
            continue;
        if (!VRS_RESERVE(&doubts->items, &doubts->capacity, doubts->count + 1))
            return false;
        doubts->items[doubts->count++] = doubt;
        plane->classes[pixel] = VRS_PIXEL_WRONG;
    }
    return true;
}

static bool gather_cell(VrsDoubts *doubts, const VrsTrial *trial, uint32_t plane_index, uint32_t cell_index) {
    const VrsDiffPlane *plane = &trial->planes[plane_index];
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    const uint64_t from_base = vrs_cell_differences(trial, &cell, plane, plane->actual, plane->base);
    const uint64_t moved = vrs_cell_differences(trial, &cell, plane, plane->base, plane->reference);
    const VrsPixelClass other =
        vrs_ledger_has_density(&trial->ledger) ? VRS_PIXEL_OTHER_DENSITY_AREA : VRS_PIXEL_OTHER_RATE;
    VRS_EACH_BIT(bit, from_base | moved) {
        const size_t pixel = vrs_cell_pixel(trial, &cell, bit);
        const uint32_t slot = vrs_cell_slot(trial, &cell, bit);
        if (slot != VRS_NO_SLOT && trial->ledger.slots[slot].undefined) {
            plane->classes[pixel] = VRS_PIXEL_UNDEFINED;
            continue;
        }
        plane->classes[pixel] = moved >> bit & 1 ? other : VRS_PIXEL_PRECISION;
        const VrsDoubt doubt = {.cell = cell_index, .plane = plane_index, .bit = bit};
        if (from_base >> bit & 1 && !gather_pixel(doubts, trial, doubt, pixel))
            return false;
    }
    return true;
}

bool vrs_doubts_gather(VrsDoubts *doubts, VrsTrial *trial) {
    doubts->count = 0;
    for (uint32_t plane = 0; plane < trial->plane_count; plane++) {
        memset(trial->planes[plane].classes, VRS_PIXEL_MATCHING, trial->pixels);
        for (uint32_t cell = 0; cell < trial->cells; cell++)
            if (!gather_cell(doubts, trial, plane, cell))
                return vrs_fail_memory(trial->error);
    }
    return true;
}

float vrs_doubts_weigh(VrsDoubts *doubts, const VrsTrial *trial, VrsStretch stretch) {
    size_t moved = 0, ahead = 0;
    for (VrsDoubt *doubt = doubts->items; doubt != NULL && doubt < doubts->items + doubts->count; doubt++) {
        const VrsDiffPlane *plane = &trial->planes[doubt->plane];
        const VrsSteps steps = steps_from_base(plane, plane->variant, vrs_doubt_pixel(trial, doubt), doubt->sample);
        for (int c = 0; c < VRS_COMPONENTS; c++) {
            if (doubt->excess[c] == 0 || steps.at[c] == 0)
                continue;
            const bool is_ahead = (steps.at[c] > 0) == (doubt->excess[c] > 0);
            const float reach = (float)fabs(steps.at[c]) * (is_ahead ? stretch.ahead : stretch.behind);
            doubt->reach[c] = VRS_MAX(doubt->reach[c], reach);
            moved++;
            ahead += is_ahead;
        }
    }
    return moved ? (float)ahead / (float)moved : 0;
}

void vrs_doubts_discard_reach(VrsDoubts *doubts) {
    for (size_t i = 0; i < doubts->count; i++)
        memset(doubts->items[i].reach, 0, sizeof doubts->items[i].reach);
}

void vrs_doubts_excuse(VrsDoubts *doubts, VrsTrial *trial,
                       VrsPixelClass (*excuse)(const VrsTrial *trial, const VrsDoubt *doubt, const void *context),
                       const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < doubts->count; i++) {
        const VrsDoubt doubt = doubts->items[i];
        const VrsPixelClass pixel_class = excuse(trial, &doubt, context);
        if (pixel_class == VRS_PIXEL_WRONG)
            doubts->items[kept++] = doubt;
        else
            trial->planes[doubt.plane].classes[vrs_doubt_pixel(trial, &doubt)] = pixel_class;
    }
    doubts->count = kept;
    /* Another sample of the same pixel may have been excused. */
    for (size_t i = 0; i < kept; i++)
        trial->planes[doubts->items[i].plane].classes[vrs_doubt_pixel(trial, &doubts->items[i])] = VRS_PIXEL_WRONG;
}

static float largest_reach(const VrsDoubt *doubt) {
    return VRS_MAX(VRS_MAX(doubt->reach[0], doubt->reach[1]), VRS_MAX(doubt->reach[2], doubt->reach[3]));
}

bool vrs_doubt_is_reached(const VrsDoubt *doubt) {
    for (int c = 0; c < VRS_COMPONENTS; c++)
        if (fabsf(doubt->excess[c]) > doubt->reach[c])
            return false;
    return true;
}

static VrsPixelClass excuse_within_reach(const VrsTrial *trial, const VrsDoubt *doubt, const void *freedom) {
    return vrs_doubt_is_reached(doubt) ? *(const VrsPixelClass *)freedom : VRS_PIXEL_WRONG;
}

void vrs_doubts_excuse_reached(VrsDoubts *doubts, VrsTrial *trial, VrsPixelClass freedom) {
    vrs_doubts_excuse(doubts, trial, excuse_within_reach, &freedom);
}

static void spend_reach(VrsDoubt *doubt) {
    for (int c = 0; c < VRS_COMPONENTS; c++) {
        reduce(&doubt->excess[c], doubt->reach[c]);
        doubt->reach[c] = 0;
    }
}

void vrs_doubts_settle(VrsDoubts *doubts, VrsTrial *trial, VrsPixelClass freedom) {
    vrs_doubts_excuse_reached(doubts, trial, freedom);
    for (size_t i = 0; i < doubts->count; i++)
        spend_reach(&doubts->items[i]);
}

/* Of the doubts about the same plane and cell as the one at `first`. */
static size_t end_of_run(const VrsDoubts *doubts, size_t first) {
    const VrsDoubt *items = doubts->items;
    size_t end = first + 1;
    while (end < doubts->count && items[end].cell == items[first].cell && items[end].plane == items[first].plane)
        end++;
    return end;
}

static void pool_run(VrsDoubt *run, size_t count) {
    float pooled = 0;
    for (size_t i = 0; i < count; i++)
        pooled = VRS_MAX(pooled, largest_reach(&run[i]));
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < VRS_COMPONENTS; c++)
            run[i].reach[c] = pooled;
}

void vrs_doubts_pool(VrsDoubts *doubts) {
    for (size_t first = 0, end; first < doubts->count; first = end) {
        end = end_of_run(doubts, first);
        pool_run(&doubts->items[first], end - first);
    }
}

/* Where a shader turns the least error into any value, as fract(sin(x) * 43758.5) does, a few variants of one pixel
 * may agree by chance. The cell's other pixels then tell how far it could have gone. */
static bool pool_if_chaotic(VrsDoubt *run, size_t count) {
    uint64_t pixels = 0, jumps = 0;
    for (size_t i = 0; i < count; i++) {
        pixels |= UINT64_C(1) << run[i].bit;
        jumps |= (uint64_t)(largest_reach(&run[i]) > JUMP_STEPS) << run[i].bit;
    }
    if (__builtin_popcountll(jumps) < VRS_MAX(CHAOTIC_JUMPS, __builtin_popcountll(pixels) / 2))
        return false;
    pool_run(run, count);
    for (size_t i = 0; i < count; i++)
        spend_reach(&run[i]);
    return true;
}

static VrsPixelClass excuse_tie(const VrsTrial *trial, const VrsDoubt *doubt, const void *unused) {
    return largest_reach(doubt) > JUMP_STEPS && vrs_doubt_is_reached(doubt) ? VRS_PIXEL_TIE : VRS_PIXEL_WRONG;
}

bool vrs_doubts_settle_precision(VrsDoubts *doubts, VrsTrial *trial) {
    bool chaotic = false;
    for (size_t first = 0, end; first < doubts->count; first = end) {
        end = end_of_run(doubts, first);
        chaotic |= pool_if_chaotic(&doubts->items[first], end - first);
    }
    vrs_doubts_excuse(doubts, trial, excuse_tie, NULL);
    vrs_doubts_settle(doubts, trial, VRS_PIXEL_PRECISION);
    return chaotic;
}
