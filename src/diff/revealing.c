#include "diff/revealing.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/structure.h"
#include "rate/rules.h"

#include <stdlib.h>

/* An illegal rate with sides half or twice as long, or else as short or long as can be. The chosen rate if there is no
 * such rate, or if it is not coarse. */
static VrsRate wrong_rate(const VrsRateSlot *slot, bool coarser) {
    VrsRate rate = slot->chosen;
    for (int i = 0; i < 2 && !slot->undefined && vrs_rate_area(slot->chosen) > 1; i++) {
        rate.width = coarser ? VRS_MIN(rate.width * 2, VRS_MAX_RATE_SIDE) : VRS_MAX(rate.width / 2, 1);
        rate.height = coarser ? VRS_MIN(rate.height * 2, VRS_MAX_RATE_SIDE) : VRS_MAX(rate.height / 2, 1);
        if (!(slot->legal & vrs_rate_bit(rate)))
            return rate;
    }
    return slot->chosen;
}

static VrsRate wrong_rate_of_variant(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                                     const VrsRateQuery *query, VrsRate decided) {
    return wrong_rate(slot, *(const bool *)variant->argument);
}

/* Each is a mask for each cell. */
typedef struct Masks {
    uint64_t *with_wrong_rate[2]; /* finer and coarser */
    uint64_t *failing[2];
} Masks;

/* Returns the coarse pixels. */
static uint64_t sort_cell(const VrsComparison *comparison, uint32_t index, uint64_t measured, const Masks *masks) {
    const VrsCell cell = vrs_nth_cell(comparison, index);
    const uint64_t coarse = vrs_coarse_pixels(comparison, &cell);
    for (uint64_t left = coarse & ~measured; left;) {
        const uint32_t slot = vrs_cell_slot(comparison, &cell, __builtin_ctzll(left));
        const uint64_t pixels = vrs_slot_pixels(comparison, &cell, slot) & left;
        left &= ~pixels;
        for (int coarser = 0; coarser < 2 && slot != VRS_NO_SLOT; coarser++)
            if (!vrs_rate_equal(wrong_rate(&comparison->decisions.slots[slot], coarser),
                                comparison->decisions.slots[slot].chosen))
                masks->with_wrong_rate[coarser][index] |= pixels;
    }
    return coarse;
}

static bool try_wrong_rate(VrsComparison *comparison, bool coarser, const Masks *masks) {
    bool any = false;
    for (uint32_t i = 0; i < comparison->cells; i++)
        any |= comparison->wanted[i] = masks->with_wrong_rate[coarser][i] != 0;
    if (!any)
        return true;
    if (coarser && !comparison->is_exact) {
        if (!vrs_render_blockiest(comparison))
            return false;
        vrs_want_all(comparison, true); /* windows take in their cells of any rate */
    }
    if (!vrs_render_variant(comparison, &(VrsVariant){.rate = wrong_rate_of_variant, .argument = &coarser}))
        return false;
    if (!comparison->is_exact)
        return vrs_structure_of_variant(comparison, coarser, masks->failing[coarser]);
    for (uint32_t i = 0; i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count;
             plane++)
            if (comparison->wanted[i] && vrs_cell_differences(comparison, &cell, plane, plane->base, plane->variant))
                masks->failing[coarser][i] = UINT64_MAX;
    }
    return true;
}

bool vrs_measure_revealing(VrsComparison *comparison, const uint64_t *measured, uint64_t *coarse, uint64_t *revealing) {
    const size_t cells = comparison->cells;
    uint64_t *memory = calloc(4 * cells, sizeof *memory);
    if (!memory)
        return vrs_fail_memory(comparison->error);
    const Masks masks = {{memory, memory + cells}, {memory + 2 * cells, memory + 3 * cells}};
    for (uint32_t i = 0; i < cells; i++) {
        const uint64_t known = measured ? measured[i] : 0, pixels = sort_cell(comparison, i, known, &masks);
        *coarse += __builtin_popcountll(pixels);
        *revealing += __builtin_popcountll(pixels & known);
    }
    const bool ok = try_wrong_rate(comparison, false, &masks) && try_wrong_rate(comparison, true, &masks);
    for (size_t i = 0; ok && i < cells; i++) {
        const uint64_t finer = masks.with_wrong_rate[0][i], coarser = masks.with_wrong_rate[1][i];
        const uint64_t unnoticed = (finer & ~masks.failing[0][i]) | (coarser & ~masks.failing[1][i]);
        *revealing += __builtin_popcountll((finer | coarser) & ~unnoticed);
    }
    free(memory);
    return ok;
}
