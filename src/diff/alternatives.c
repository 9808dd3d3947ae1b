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

static VrsRate alternative_rate(const VrsVariant *variant, const VrsLedger *ledger, const VrsRateSlot *slot,
                                const VrsRateQuery *query, VrsRate decided) {
    return vrs_slot_is_measured(slot) ? slot->chosen : vrs_slot_alternative(slot, *(const uint32_t *)variant->argument);
}

static bool has_alternative(const VrsLedger *ledger, uint32_t slot, uint32_t number) {
    return slot != VRS_NO_SLOT && vrs_ledger_in_play(ledger, slot) && !vrs_slot_is_measured(&ledger->slots[slot]) &&
           (uint32_t)__builtin_popcount(ledger->slots[slot].legal) > number;
}

/* Returns the gain in pixels whose last fragment kept its rate. That is due to slots that lie hidden below it. */
static double score_cell(const VrsTrial *trial, const VrsCell *cell, uint32_t number, Score *scores) {
    float before[VRS_CELL_PIXELS] = {0}, after[VRS_CELL_PIXELS] = {0};
    bool changed = false;
    for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (vrs_cell_differences(trial, cell, plane, plane->base, plane->variant)) {
            vrs_cell_misfit(trial, cell, plane, plane->base, before);
            vrs_cell_misfit(trial, cell, plane, plane->variant, after);
            changed = true;
        }
    double hidden_gain = 0;
    VRS_EACH_BIT(bit, changed ? vrs_cell_mask(cell) : 0) {
        const uint32_t slot = vrs_cell_slot(trial, cell, bit);
        if (has_alternative(&trial->ledger, slot, number)) {
            scores[slot].gain += before[bit] - after[bit];
            scores[slot].visible = true;
        } else {
            hidden_gain += before[bit] - after[bit];
        }
    }
    return hidden_gain;
}

static void score_alternative(const VrsTrial *trial, uint32_t number, Score *scores) {
    const VrsLedger *ledger = &trial->ledger;
    double hidden_gain = 0;
    for (uint32_t i = 0; i < trial->cells; i++)
        if (trial->wanted[i]) {
            const VrsCell cell = vrs_trial_cell(trial, i);
            hidden_gain += score_cell(trial, &cell, number, scores);
        }
    for (uint32_t slot = 0; slot < ledger->slot_count; slot++) {
        Score *score = &scores[slot];
        const double gain = score->visible || vrs_ledger_has_density(ledger) ? score->gain : hidden_gain;
        if (has_alternative(ledger, slot, number) && gain > VRS_MAX(score->best_gain, least_gain)) {
            score->best_gain = gain;
            score->best = vrs_slot_alternative(&ledger->slots[slot], number);
        }
        score->gain = 0;
    }
}

/* A density region chooses by itself, so only those that have this alternative need to be rendered. */
static bool want_alternative(VrsTrial *trial, uint32_t number) {
    bool any = false;
    for (uint32_t slot = 0; slot < trial->ledger.slot_count && !any; slot++)
        any = has_alternative(&trial->ledger, slot, number);
    vrs_trial_want_all(trial, true);
    for (uint32_t i = 0; i < trial->cells && vrs_ledger_has_density(&trial->ledger); i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        trial->wanted[i] = has_alternative(&trial->ledger, vrs_cell_slot(trial, &cell, 0), number);
    }
    return any;
}

bool vrs_choose_legal_rates(VrsTrial *trial, bool *changed) {
    VrsLedger *ledger = &trial->ledger;
    Score *scores = calloc(ledger->slot_count + 1, sizeof *scores);
    if (!scores)
        return vrs_fail_memory(trial->error);
    bool ok = true;
    for (uint32_t number = 1; ok && want_alternative(trial, number); number++) {
        ok = vrs_trial_render(trial, &(VrsVariant){.rate = alternative_rate, .argument = &number});
        if (ok)
            score_alternative(trial, number, scores);
    }
    *changed = false;
    for (uint32_t slot = 0; ok && slot < ledger->slot_count; slot++)
        if (scores[slot].best_gain > 0) {
            ledger->slots[slot].chosen = scores[slot].best;
            *changed = true;
        }
    free(scores);
    return ok && (!*changed || vrs_trial_rebase(trial));
}
