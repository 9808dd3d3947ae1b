#include "diff/measured.h"

#include "base/error.h"
#include "base/util.h"
#include "rate/attachment.h"
#include "rate/density.h"
#include "rate/rules.h"

#include <stdlib.h>

/* An indirect command's first draws may be empty, and then have no state. */
static const VrsNotedDraw *draw_of(const VrsDecisions *decisions, const VrsMeasuredRun *run) {
    for (uint32_t i = run->draw - 1; i < decisions->draw_count; i++)
        if (vrs_has_density_map(decisions) || decisions->draws[i].state != VRS_NO_SLOT)
            return &decisions->draws[i];
    return NULL;
}

static void find_slot(const VrsDecisions *decisions, VrsMeasuredPiece *piece) {
    const VrsMeasuredRun *run = piece->run;
    if (vrs_has_density_map(decisions)) {
        piece->slot = vrs_slot_at(decisions, NULL, piece->x, run->y, run->layer);
        return;
    }
    uint32_t value = 0;
    if (decisions->states[piece->draw->state].has_attachment) {
        const VrsRateTexels *texels = &decisions->attachments[piece->draw->attachment];
        piece->texel = vrs_attachment_texel(texels->texel_size, piece->x, run->y);
        value = vrs_texel_value(texels, piece->texel, run->layer);
    }
    piece->slot = vrs_slot_of(decisions, piece->draw->state, run->primitive, value);
}

bool vrs_visit_pieces(const VrsComparison *comparison, const VrsMeasurement *measurement, VrsPieceVisitor *visit,
                      void *context) {
    const VrsDecisions *decisions = &comparison->decisions;
    for (const VrsMeasuredRun *run = measurement->runs; run < measurement->runs + measurement->count; run++) {
        VrsMeasuredPiece piece = {run, run->x, .draw = draw_of(decisions, run)};
        if (!piece.draw)
            return vrs_fail(comparison->error, "the measured rates name draw %u, which draws nothing", run->draw);
        const uint32_t row = (run->layer * comparison->grid.height + run->y / VRS_CELL_SIZE) * comparison->grid.width;
        for (uint32_t end = run->x + run->length, count; piece.x < end; piece.x += count) {
            count = VRS_MIN(end - piece.x, VRS_CELL_SIZE - piece.x % VRS_CELL_SIZE);
            piece.cell = row + piece.x / VRS_CELL_SIZE;
            piece.pixels = (uint64_t)((1u << count) - 1)
                           << (run->y % VRS_CELL_SIZE * VRS_CELL_SIZE + piece.x % VRS_CELL_SIZE);
            find_slot(decisions, &piece);
            if (piece.slot != VRS_NO_SLOT && !decisions->slots[piece.slot].undefined &&
                !visit(context, comparison, &piece))
                return false;
        }
    }
    return true;
}

/* The legal rates of its slot that a piece may have had. `*is_legal` also holds for a density area that is no rate. */
static VrsRateSet fitting_rates(const VrsDecisions *decisions, const VrsMeasuredPiece *piece, bool *is_legal) {
    const VrsRateSlot *slot = &decisions->slots[piece->slot];
    if (vrs_has_density_map(decisions)) {
        const VrsRate area = vrs_reported_rate(piece->run, true);
        *is_legal = vrs_density_allows(slot->coarsest, (VkExtent2D){area.width, area.height});
        return vrs_is_rate_size(area) ? slot->legal & vrs_rate_bit(area) : 0;
    }
    const VrsRateQuery query = vrs_slot_query(decisions, piece->slot);
    /* A slot for values that are too large is never filled. */
    const VrsRateSet legal = slot->legal ? slot->legal : vrs_rate_legal(decisions->device, &query);
    const VrsRateSet fitting = legal & vrs_rates_reported_as(&query, piece->run);
    *is_legal = fitting;
    return fitting;
}

bool vrs_is_right_piece(const VrsDecisions *decisions, const VrsMeasuredPiece *piece) {
    bool is_legal;
    fitting_rates(decisions, piece, &is_legal);
    return is_legal && vrs_is_shaded_as_reported(piece->run, vrs_has_density_map(decisions));
}

typedef struct Tally {
    VrsMeasuredRates *rates;
    uint32_t (*votes)[VRS_RATE_CODE_COUNT]; /* for each slot and rate, in pieces */
} Tally;

static bool judge_piece(void *context, const VrsComparison *comparison, const VrsMeasuredPiece *piece) {
    const Tally *tally = context;
    bool is_legal;
    const VrsRateSet fitting = fitting_rates(&comparison->decisions, piece, &is_legal);
    tally->rates->seen[piece->cell] |= piece->pixels;
    if (!is_legal || !vrs_is_shaded_as_reported(piece->run, vrs_has_density_map(&comparison->decisions))) {
        tally->rates->wrong[piece->cell] |= piece->pixels;
        return true;
    }
    VRS_EACH_BIT(code, fitting) {
        tally->votes[piece->slot][code]++;
    }
    return true;
}

/* Returns whether that changes the slot's rate. */
static bool follow_votes(VrsRateSlot *slot, const uint32_t votes[VRS_RATE_CODE_COUNT]) {
    uint32_t most = 1;
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++)
        most = VRS_MAX(most, votes[code]);
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++)
        slot->measured |= (VrsRateSet)(votes[code] == most) << code;
    if (!slot->legal || !slot->measured || slot->measured & vrs_rate_bit(slot->chosen))
        return false;
    slot->chosen = vrs_rate_decode(__builtin_ctz(slot->measured), true);
    return true;
}

bool vrs_judge_measured(VrsMeasuredRates *rates, VrsComparison *comparison) {
    if (!rates->measurement.count)
        return true;
    VrsDecisions *decisions = &comparison->decisions;
    rates->seen = calloc(comparison->cells, sizeof *rates->seen);
    rates->wrong = calloc(comparison->cells, sizeof *rates->wrong);
    Tally tally = {rates, calloc(decisions->slot_count + 1, sizeof *tally.votes)};
    if (!rates->seen || !rates->wrong || !tally.votes) {
        free(tally.votes);
        return vrs_fail_memory(comparison->error);
    }
    const bool ok = vrs_visit_pieces(comparison, &rates->measurement, judge_piece, &tally);
    bool changed = false;
    for (uint32_t slot = 0; !comparison->is_exact && slot < decisions->slot_count; slot++)
        changed |= follow_votes(&decisions->slots[slot], tally.votes[slot]);
    free(tally.votes);
    for (size_t cell = 0; cell < comparison->cells; cell++) {
        rates->seen_pixels += __builtin_popcountll(rates->seen[cell]);
        rates->wrong_pixels += __builtin_popcountll(rates->wrong[cell]);
    }
    return ok && (!changed || vrs_render_base(comparison));
}

void vrs_mark_wrong_rates(const VrsMeasuredRates *rates, VrsComparison *comparison) {
    VrsDiffPlane *plane = comparison->planes;
    for (uint32_t i = comparison->plane_count; i-- > 0;)
        if (comparison->planes[i].aspect == VK_IMAGE_ASPECT_COLOR_BIT)
            plane = &comparison->planes[i];
    for (uint32_t i = 0; rates->wrong_pixels && i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        VRS_EACH_BIT(bit, rates->wrong[i]) {
            plane->classes[vrs_cell_pixel(comparison, &cell, bit)] = VRS_PIXEL_WRONG;
        }
    }
}

void vrs_measured_finish(VrsMeasuredRates *rates) {
    free(rates->measurement.runs);
    free(rates->seen);
    free(rates->wrong);
}
