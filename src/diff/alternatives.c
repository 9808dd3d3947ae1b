#include "diff/alternatives.h"

#include "base/error.h"
#include "base/util.h"
#include "rate/rules.h"

#include <stdlib.h>

/* Another rate must lower a slot's misfit by more than this, so that rounding alone does not choose it. */
static const double least_gain = 2;

typedef struct Score {
    double gain, best_gain; /* over the decided rate: of the alternative at hand, and of the best so far */
    bool visible;           /* it is the last fragment of some pixel */
    VrsRate best;
} Score;

static VrsRate alternative_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                                const VrsRateQuery *query, VrsRate decided) {
    return vrs_slot_is_measured(slot) ? slot->chosen : vrs_slot_alternative(slot, *(const uint32_t *)variant->argument);
}

static bool has_alternative(const VrsDecisions *decisions, uint32_t slot, uint32_t number) {
    return slot != VRS_NO_SLOT && vrs_slot_is_used(decisions, slot) && !vrs_slot_is_measured(&decisions->slots[slot]) &&
           (uint32_t)__builtin_popcount(decisions->slots[slot].legal) > number;
}

/* Returns the gain in pixels whose last fragment kept its rate. That is due to slots that lie hidden below it. */
static double score_cell(const VrsComparison *comparison, const VrsCell *cell, uint32_t number, Score *scores) {
    float before[VRS_CELL_PIXELS] = {0}, after[VRS_CELL_PIXELS] = {0};
    bool changed = false;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (vrs_cell_differences(comparison, cell, plane, plane->base, plane->variant)) {
            vrs_cell_misfit(comparison, cell, plane, plane->base, before);
            vrs_cell_misfit(comparison, cell, plane, plane->variant, after);
            changed = true;
        }
    double hidden_gain = 0;
    VRS_EACH_BIT(bit, changed ? vrs_cell_mask(cell) : 0) {
        const uint32_t slot = vrs_cell_slot(comparison, cell, bit);
        if (has_alternative(&comparison->decisions, slot, number)) {
            scores[slot].gain += before[bit] - after[bit];
            scores[slot].visible = true;
        } else {
            hidden_gain += before[bit] - after[bit];
        }
    }
    return hidden_gain;
}

static void score_alternative(const VrsComparison *comparison, uint32_t number, Score *scores) {
    const VrsDecisions *decisions = &comparison->decisions;
    double hidden_gain = 0;
    for (uint32_t i = 0; i < comparison->cells; i++)
        if (comparison->wanted[i]) {
            const VrsCell cell = vrs_nth_cell(comparison, i);
            hidden_gain += score_cell(comparison, &cell, number, scores);
        }
    for (uint32_t slot = 0; slot < decisions->slot_count; slot++) {
        Score *score = &scores[slot];
        const double gain = score->visible || vrs_has_density_map(decisions) ? score->gain : hidden_gain;
        if (has_alternative(decisions, slot, number) && gain > VRS_MAX(score->best_gain, least_gain)) {
            score->best_gain = gain;
            score->best = vrs_slot_alternative(&decisions->slots[slot], number);
        }
        score->gain = 0;
    }
}

/* A density region chooses by itself, so only those that have this alternative need to be rendered. */
static bool want_alternative(VrsComparison *comparison, uint32_t number) {
    bool any = false;
    for (uint32_t slot = 0; slot < comparison->decisions.slot_count && !any; slot++)
        any = has_alternative(&comparison->decisions, slot, number);
    vrs_want_all(comparison, true);
    for (uint32_t i = 0; i < comparison->cells && vrs_has_density_map(&comparison->decisions); i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        comparison->wanted[i] = has_alternative(&comparison->decisions, vrs_cell_slot(comparison, &cell, 0), number);
    }
    return any;
}

bool vrs_choose_legal_rates(VrsComparison *comparison, bool *changed) {
    VrsDecisions *decisions = &comparison->decisions;
    Score *scores = calloc(decisions->slot_count + 1, sizeof *scores);
    if (!scores)
        return vrs_fail_memory(comparison->error);
    bool ok = true;
    for (uint32_t number = 1; ok && want_alternative(comparison, number); number++) {
        ok = vrs_render_variant(comparison, &(VrsVariant){.rate = alternative_rate, .argument = &number});
        if (ok)
            score_alternative(comparison, number, scores);
    }
    *changed = false;
    for (uint32_t slot = 0; ok && slot < decisions->slot_count; slot++)
        if (scores[slot].best_gain > 0) {
            decisions->slots[slot].chosen = scores[slot].best;
            *changed = true;
        }
    free(scores);
    return ok && (!*changed || vrs_render_base(comparison));
}
