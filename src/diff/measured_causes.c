#include "diff/measured_causes.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/faults.h"
#include "rate/rules.h"

#include <stdio.h>
#include <stdlib.h>

/* What was measured wrong in one region. */
typedef struct Finding {
    VrsMeasuredPiece example; /* its run is NULL if nothing was */
    bool has_worst_pixel;     /* the example */
    bool spans_texels;
} Finding;

typedef struct Search {
    const VrsMeasuredRates *rates;
    const VrsRegions *regions;
    Finding findings[VRS_MAX_REGIONS];
} Search;

static bool note_piece(void *context, const VrsComparison *comparison, const VrsMeasuredPiece *piece) {
    Search *search = context;
    if (!(search->rates->wrong[piece->cell] & piece->pixels) || vrs_is_right_piece(&comparison->decisions, piece))
        return true;
    for (uint32_t r = 0; r < search->regions->count; r++) {
        const VrsRegion *region = &search->regions->largest[r];
        Finding *finding = &search->findings[r];
        if (search->regions->labels[piece->cell] != region->label)
            continue;
        const VkOffset2D before = finding->example.texel;
        finding->spans_texels |= finding->example.run && (before.x != piece->texel.x || before.y != piece->texel.y);
        const bool has_worst_pixel = piece->cell == region->worst_cell && piece->pixels >> region->worst_bit & 1;
        if (!finding->example.run || has_worst_pixel)
            *finding = (Finding){*piece, has_worst_pixel, finding->spans_texels};
    }
    return true;
}

/* ---- Faults that account for every measured rate of the pass ---- */

typedef struct Fit {
    const VrsFault *fault;
    VrsRateSet *legal; /* under the fault, for each slot; empty until it is needed */
    bool explains_any; /* piece that is wrong without it */
} Fit;

/* False if the fault reads a texel that is not known, as what a driver finds past the edge is not. */
static bool move_slot(const VrsDecisions *decisions, const VrsChoices *choices, const VrsMeasuredPiece *piece,
                      uint32_t *slot) {
    if (!decisions->states[piece->draw->state].has_attachment)
        return true;
    const VrsRateTexels *texels = &decisions->attachments[piece->draw->attachment];
    VkOffset2D at = piece->texel;
    at.x = (choices->map_flip[0] ? (int32_t)texels->extent.width - 1 - at.x : at.x) + choices->map_shift[0];
    at.y = (choices->map_flip[1] ? (int32_t)texels->extent.height - 1 - at.y : at.y) + choices->map_shift[1];
    if ((uint32_t)at.x >= texels->grid.width || (uint32_t)at.y >= texels->grid.height)
        return false;
    *slot = vrs_slot_of(decisions, piece->draw->state, piece->run->primitive,
                        vrs_texel_value(texels, at, piece->run->layer));
    return true;
}

static bool fits_piece(void *context, const VrsComparison *comparison, const VrsMeasuredPiece *piece) {
    const VrsDecisions *decisions = &comparison->decisions;
    Fit *fit = context;
    uint32_t slot = piece->slot;
    if (!move_slot(decisions, &fit->fault->choices, piece, &slot))
        return true;
    const VrsRateQuery query = vrs_slot_query(decisions, slot);
    if (!fit->legal[slot])
        fit->legal[slot] = vrs_fault_legal(fit->fault, decisions->device, &query);
    fit->explains_any = fit->explains_any || !vrs_is_right_piece(decisions, piece);
    return vrs_is_shaded_as_reported(piece->run, false) && fit->legal[slot] & vrs_rates_reported_as(&query, piece->run);
}

/* The likeliest, and the next that has another cause. */
static bool find_faults(const VrsMeasuredRates *rates, const VrsComparison *comparison, const VrsFault *found[2]) {
    const size_t slots = comparison->decisions.slot_count;
    VrsRateSet *legal = malloc(slots * sizeof *legal);
    if (!legal)
        return vrs_fail_memory(comparison->error);
    for (const VrsFault *fault = vrs_faults; fault < vrs_faults + vrs_fault_count && !found[1]; fault++) {
        Fit fit = {fault, memset(legal, 0, slots * sizeof *legal)};
        if ((!found[0] || strcmp(found[0]->cause, fault->cause) != 0) &&
            vrs_visit_pieces(comparison, &rates->measurement, fits_piece, &fit) && fit.explains_any)
            found[found[0] != NULL] = fault;
    }
    free(legal);
    return true;
}

/* ---- Messages ---- */

static void name_misreport(VrsRegion *region, const VrsMeasuredRun *run, bool has_density_map) {
    const VrsRateName reported = vrs_rate_name(vrs_reported_rate(run, has_density_map));
    const char *built_in = has_density_map ? "FragSizeEXT" : "ShadingRateKHR";
    vrs_region_begin(region, "rate-misreported");
    if (run->is_misplaced)
        vrs_region_say(region, "%s reports %s, but FragCoord is the centre of no fragment that holds the pixel",
                       built_in, reported.text);
    else
        vrs_region_say(region, "%s reports %s, but FragCoord shows fragments of %s", built_in, reported.text,
                       vrs_rate_name(vrs_byte_area(run->shaded)).text);
}

/* A texel is not to blame for what the same decision gets wrong in larger regions. */
static void relate_findings(Finding *findings, uint32_t count) {
    for (Finding *small = findings; small < findings + count; small++)
        for (const Finding *large = findings; small->example.run && large < small; large++)
            small->spans_texels |= large->spans_texels && large->example.slot == small->example.slot &&
                                   large->example.run->reported == small->example.run->reported;
}

static bool is_one_texel(const VrsDecisions *decisions, const Finding *finding) {
    return !vrs_has_density_map(decisions) && decisions->states[finding->example.draw->state].has_attachment &&
           !finding->spans_texels;
}

static VrsRate required_rate(const VrsDecisions *decisions, uint32_t slot) {
    if (decisions->slots[slot].legal)
        return decisions->slots[slot].decided;
    const VrsRateQuery query = vrs_slot_query(decisions, slot);
    VrsRateDecision decision;
    vrs_rate_decide(decisions->device, &query, &decision);
    return decision.rate;
}

static void name_region(const VrsDecisions *decisions, VrsRegion *region, const Finding *finding,
                        const VrsFault *const faults[2]) {
    const VrsMeasuredPiece *piece = &finding->example;
    const bool density = vrs_has_density_map(decisions), one_texel = is_one_texel(decisions, finding);
    if (!finding->has_worst_pixel)
        region->public.worst = (VkOffset2D){(int32_t)piece->x, piece->run->y};
    if (!vrs_is_shaded_as_reported(piece->run, density)) {
        name_misreport(region, piece->run, density);
        return;
    }
    vrs_region_begin(region, faults[0]   ? faults[0]->cause
                             : density   ? "density-area-too-large"
                             : one_texel ? "wrong-texel"
                                         : "wrong-rate");
    vrs_region_say(region,
                   density ? "measured %s where the density map asks for %s" : "measured %s where %s is required",
                   vrs_rate_name(vrs_reported_rate(piece->run, density)).text,
                   vrs_rate_name(required_rate(decisions, piece->slot)).text);
    if (faults[0])
        vrs_region_say(region, ": %s", faults[0]->text);
    else if (one_texel)
        vrs_region_say(region, ": texel %d,%d of the attachment looks wrong", piece->texel.x, piece->texel.y);
    if (faults[1])
        vrs_region_say(region, " (or %s)", faults[1]->text);
}

bool vrs_name_measured_causes(const VrsMeasuredRates *rates, const VrsComparison *comparison, VrsRegions *regions) {
    const VrsDecisions *decisions = &comparison->decisions;
    Search search = {rates, regions};
    if (!rates->wrong_pixels)
        return true;
    if (!vrs_visit_pieces(comparison, &rates->measurement, note_piece, &search))
        return false;
    relate_findings(search.findings, regions->count);
    const VrsFault *faults[2] = {NULL, NULL};
    /* One texel is too little to blame a fault of the whole pass. */
    const bool is_local =
        regions->count == 1 && search.findings->example.run && is_one_texel(decisions, search.findings);
    if (!vrs_has_density_map(decisions) && !is_local && !find_faults(rates, comparison, faults))
        return false;
    for (uint32_t r = 0; r < regions->count; r++) {
        VrsRegion *region = &regions->largest[r];
        if (search.findings[r].example.run && (!region->public.cause || strcmp(region->public.cause, "unknown") == 0))
            name_region(decisions, region, &search.findings[r], faults);
    }
    return true;
}
