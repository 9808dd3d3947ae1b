#include "diff/causes.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/faults.h"
#include "rate/rules.h"

#include <math.h>
#include <stdlib.h>

enum {
    PATCH_CELLS = 8,        /* a large picture is sampled in patches of this many cells a side */
    SAMPLED_PATCHES = 64,   /* about so many, and the one with each region's worst pixel */
    CONVINCING_CELLS = 512, /* of those samples, changed by a fault */
    MOST_DRAWS_TRIED = 12,
    NO_REGION = VRS_MAX_REGIONS,
};

/* A fault fits if it leaves at most this share of the misfit. The rest is the legal differences of a real GPU. */
static const double fitting_share = 0.4;

/* Where the fault is faint, those are most of the misfit. This share does where there is other evidence for it: the
 * same fault fits another region, or structure has proved the rate wrong. */
static const double supported_share = 0.8;

typedef struct Sample {
    uint32_t cell, region;
    float misfit;                   /* of the base */
    uint64_t suspects;              /* the pixels that share a slot with a wrong one */
    float wrong_misfit, least_left; /* over those: of the base, and of the best uniform rate */
    VrsRate best_rate;
} Sample;

/* What rendering with one fault showed. */
typedef struct Fit {
    uint64_t signature;
    double gain;      /* over all samples */
    uint32_t regions; /* a bit for each that it fits */
    bool perfect;     /* it leaves no misfit anywhere */
} Fit;

typedef struct Inquiry {
    VrsTrial *trial;
    VrsRegions *regions;
    Sample *samples;
    uint32_t sample_count;
    Fit *fits; /* for each of vrs_faults */
    double best_gain[VRS_MAX_REGIONS];
    bool solved;
} Inquiry;

static uint32_t worst_slot(const VrsTrial *trial, const VrsRegion *region) {
    const VrsCell cell = vrs_trial_cell(trial, region->worst_cell);
    const uint32_t slot = vrs_cell_slot(trial, &cell, region->worst_bit);
    return slot != VRS_NO_SLOT && trial->ledger.slots[slot].legal ? slot : VRS_NO_SLOT;
}

static void say_rates(VrsRegion *region, const VrsLedger *ledger, uint32_t slot, VrsRate seen) {
    const VrsRateSlot *entry = &ledger->slots[slot];
    if (vrs_ledger_has_density(ledger))
        vrs_region_say(region, "shaded %s where the density map asks for %s", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->decided).text);
    else if (entry->legal & vrs_rate_bit(seen))
        vrs_region_say(region, "shaded %s where the same decision gave %s elsewhere", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->chosen).text);
    else
        vrs_region_say(region, "shaded %s where %s is required", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->decided).text);
}

static uint32_t patch_of(const VrsTrial *trial, uint32_t cell_index) {
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    const uint32_t side = PATCH_CELLS * VRS_CELL_SIZE;
    return cell.y / side * vrs_divide_up(trial->grid.width, PATCH_CELLS) + cell.x / side;
}

static uint64_t pixels_of_slots(const VrsTrial *trial, uint32_t cell_index, uint64_t wrong) {
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    uint64_t pixels = 0;
    while (wrong & ~pixels)
        pixels |= vrs_slot_pixels(trial, &cell, vrs_cell_slot(trial, &cell, __builtin_ctzll(wrong & ~pixels)));
    return pixels;
}

static void take_samples(Inquiry *inquiry) {
    const VrsTrial *trial = inquiry->trial;
    const VrsRegions *regions = inquiry->regions;
    uint32_t worst_patches[VRS_MAX_REGIONS];
    for (uint32_t r = 0; r < regions->count; r++)
        worst_patches[r] = patch_of(trial, regions->largest[r].worst_cell);
    const uint32_t stride = vrs_divide_up(trial->cells, SAMPLED_PATCHES * PATCH_CELLS * PATCH_CELLS);
    for (uint32_t cell = 0; cell < trial->cells; cell++) {
        const uint32_t patch = patch_of(trial, cell);
        Sample sample = {.cell = cell, .region = NO_REGION};
        bool wanted = patch * 0x9e3779b9u <= UINT32_MAX / stride; /* the golden ratio spreads them evenly */
        for (uint32_t r = 0; r < regions->count; r++) {
            wanted |= patch == worst_patches[r];
            if (regions->labels[cell] == regions->largest[r].label)
                sample.region = r;
        }
        trial->wanted[cell] = wanted;
        if (!wanted)
            continue;
        sample.misfit = vrs_trial_misfit(trial, cell, false, UINT64_MAX);
        sample.suspects = pixels_of_slots(trial, cell, regions->wrong[cell]);
        sample.least_left = sample.wrong_misfit = vrs_trial_misfit(trial, cell, false, sample.suspects);
        inquiry->samples[inquiry->sample_count++] = sample;
    }
}

static bool variant_changes(const VrsTrial *trial, uint32_t cell_index) {
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (vrs_cell_differences(trial, &cell, plane, plane->base, plane->variant))
            return true;
    return false;
}

/* A fault that changes few cells may do its harm between the samples, as when it mirrors one odd texel. */
static bool check_everywhere(Inquiry *inquiry, const VrsVariant *variant, Fit *fit) {
    VrsTrial *trial = inquiry->trial;
    vrs_trial_want_all(trial, true);
    if (!vrs_trial_render(trial, variant))
        return false;
    for (uint32_t cell = 0; cell < trial->cells; cell++)
        trial->wanted[cell] = variant_changes(trial, cell);
    if (vrs_wanted_misfit(trial, true) >= fitting_share * vrs_wanted_misfit(trial, false))
        *fit = (Fit){.signature = fit->signature};
    vrs_trial_want_all(trial, false);
    for (uint32_t i = 0; i < inquiry->sample_count; i++)
        trial->wanted[inquiry->samples[i].cell] = true;
    return true;
}

/* A fault must fit wherever it changes the picture. One that fits a region and spoils the rest is a coincidence. */
static bool test_variant(Inquiry *inquiry, const VrsVariant *variant, Fit *fit) {
    if (!vrs_trial_render(inquiry->trial, variant))
        return false;
    uint32_t changed_cells = 0;
    double before[NO_REGION + 1] = {0}, after[NO_REGION + 1] = {0}, changed = 0, left = 0;
    for (const Sample *sample = inquiry->samples; sample < inquiry->samples + inquiry->sample_count; sample++) {
        float misfit = sample->misfit;
        if (variant_changes(inquiry->trial, sample->cell)) {
            misfit = vrs_trial_misfit(inquiry->trial, sample->cell, true, UINT64_MAX);
            changed += sample->misfit;
            changed_cells++;
            fit->gain += sample->misfit - misfit;
        }
        before[sample->region] += sample->misfit;
        after[sample->region] += misfit;
        left += misfit;
    }
    for (uint32_t r = 0; r < inquiry->regions->count && changed - fit->gain < fitting_share * changed; r++)
        fit->regions |= (uint32_t)(after[r] < fitting_share * before[r]) << r;
    for (uint32_t r = 0; r < inquiry->regions->count && fit->regions; r++)
        fit->regions |= (uint32_t)(after[r] < supported_share * before[r]) << r;
    fit->perfect = left == 0 && fit->regions;
    const bool is_sure = changed_cells >= CONVINCING_CELLS || inquiry->sample_count == inquiry->trial->cells;
    return !fit->regions || is_sure || check_everywhere(inquiry, variant, fit);
}

/* Returns the regions for which this is the best fit so far. */
static uint32_t claim_regions(Inquiry *inquiry, const Fit *fit) {
    uint32_t claimed = 0;
    VRS_EACH_BIT(r, fit->regions) {
        if (fit->gain > inquiry->best_gain[r]) {
            inquiry->best_gain[r] = fit->gain;
            claimed |= 1u << r;
        }
    }
    inquiry->solved |= fit->perfect;
    return claimed;
}

static void name_fault(const VrsTrial *trial, VrsRegion *region, const VrsFault *fault) {
    vrs_region_begin(region, fault->cause);
    const uint32_t slot = worst_slot(trial, region);
    if (slot != VRS_NO_SLOT) {
        const VrsRate rate = vrs_fault_rate(fault, &trial->ledger, slot);
        if (!vrs_rate_equal(rate, trial->ledger.slots[slot].chosen)) {
            say_rates(region, &trial->ledger, slot, rate);
            vrs_region_say(region, ": ");
        }
    }
    vrs_region_say(region, "%s", fault->text);
}

static bool test_fault(Inquiry *inquiry, uint32_t index) {
    const VrsFault *fault = &vrs_faults[index];
    Fit *fit = &inquiry->fits[index];
    fit->signature = vrs_fault_signature(fault, &inquiry->trial->ledger);
    if (!fit->signature)
        return true;
    uint32_t twin = 0;
    while (inquiry->fits[twin].signature != fit->signature)
        twin++;
    const VrsVariant variant = vrs_fault_variant(fault);
    if (twin < index)
        *fit = inquiry->fits[twin];
    else if (!inquiry->solved && !test_variant(inquiry, &variant, fit))
        return false;
    const uint32_t claimed = claim_regions(inquiry, fit);
    VRS_EACH_BIT(r, fit->regions) {
        VrsRegion *region = &inquiry->regions->largest[r];
        if (claimed >> r & 1)
            name_fault(inquiry->trial, region, fault);
        else if (fit->gain == inquiry->best_gain[r] && strcmp(fault->cause, region->public.cause) != 0 &&
                 !strstr(region->message, " (or "))
            vrs_region_say(region, " (or %s)", fault->text);
    }
    return true;
}

static bool test_dropped_draw(Inquiry *inquiry, uint32_t draw) {
    Fit fit = {0};
    if (!test_variant(inquiry, &(VrsVariant){.dropped_draw = draw}, &fit))
        return false;
    const char *label = inquiry->trial->ledger.draws[draw - 1].label;
    VRS_EACH_BIT(r, claim_regions(inquiry, &fit)) {
        VrsRegion *region = &inquiry->regions->largest[r];
        vrs_region_begin(region, "draw-dropped");
        vrs_region_say(region, "draw %u looks left out", draw);
        if (label && strlen(label) < sizeof region->message / 2) /* cutting it could split a character */
            vrs_region_say(region, " (\"%s\")", label);
    }
    return true;
}

/* First the draws that show in the wrong regions, and then, as they may lie below, the others from the last. */
static bool test_dropped_draws(Inquiry *inquiry) {
    const VrsTrial *trial = inquiry->trial;
    const uint32_t region_count = inquiry->regions->count, draw_count = trial->ledger.draw_count;
    uint32_t tried[MOST_DRAWS_TRIED], tried_count = 0;
    for (uint32_t i = 0; i < region_count + draw_count && tried_count < MOST_DRAWS_TRIED && !inquiry->solved; i++) {
        uint32_t draw = region_count + draw_count - i;
        if (i < region_count) {
            const VrsRegion *region = &inquiry->regions->largest[i];
            const VrsCell cell = vrs_trial_cell(trial, region->worst_cell);
            draw = trial->records[vrs_cell_pixel(trial, &cell, region->worst_bit)].draw;
        }
        bool is_new = draw >= 1 && draw <= draw_count;
        for (uint32_t j = 0; j < tried_count; j++)
            is_new &= tried[j] != draw;
        if (is_new && !test_dropped_draw(inquiry, tried[tried_count++] = draw))
            return false;
    }
    return true;
}

static bool is_open(const Inquiry *inquiry, uint32_t region) {
    return region != NO_REGION && !inquiry->regions->largest[region].public.cause;
}

/* Finds, for each cell of the regions that no fault fits, the one rate that fits its wrong pixels best. */
static bool test_uniform_rates(Inquiry *inquiry) {
    VrsTrial *trial = inquiry->trial;
    const Sample *end = inquiry->samples + inquiry->sample_count;
    VRS_EACH_BIT(code, VRS_ALL_SIZES) {
        bool any = false;
        for (const Sample *sample = inquiry->samples; sample < end; sample++)
            any |= trial->wanted[sample->cell] = is_open(inquiry, sample->region) && sample->least_left > 0;
        if (!any)
            break;
        const VrsRate rate = vrs_rate_decode(code, false);
        if (!vrs_trial_render(trial, &(VrsVariant){.rate = vrs_uniform_rate, .argument = &rate}))
            return false;
        for (Sample *sample = inquiry->samples; sample < end; sample++) {
            if (!trial->wanted[sample->cell])
                continue;
            const float left = vrs_trial_misfit(trial, sample->cell, true, sample->suspects);
            if (left < sample->least_left) {
                sample->least_left = left;
                sample->best_rate = rate;
            }
        }
    }
    return true;
}

static void name_wrong_rate(const VrsLedger *ledger, VrsRegion *region, uint32_t slot, VrsRate seen) {
    const VkRect2D area = region->public.area;
    const VkExtent2D texel = ledger->rate_texel;
    const bool density = vrs_ledger_has_density(ledger);
    const bool one_texel = !density && texel.width && area.offset.x % texel.width + area.extent.width <= texel.width &&
                           area.offset.y % texel.height + area.extent.height <= texel.height;
    vrs_region_begin(region, density ? "density-area-too-large" : one_texel ? "wrong-texel" : "wrong-rate");
    say_rates(region, ledger, slot, seen);
    if (one_texel)
        vrs_region_say(region, ": texel %u,%u of the attachment looks wrong", area.offset.x / texel.width,
                       area.offset.y / texel.height);
}

/* The rate that fits the region's worst cell, if uniform rates fit the region; else one of no width. */
static VrsRate fitted_rate(const Inquiry *inquiry, uint32_t region, double share) {
    double before = 0, after = 0;
    VrsRate rate = {0};
    for (const Sample *sample = inquiry->samples; sample < inquiry->samples + inquiry->sample_count; sample++)
        if (sample->region == region) {
            before += sample->wrong_misfit;
            after += sample->least_left;
            if (sample->cell == inquiry->regions->largest[region].worst_cell)
                rate = sample->best_rate;
        }
    return after < share * before ? rate : (VrsRate){0};
}

static void name_unknown(const VrsTrial *trial, VrsRegion *region, const VrsSuspicions *convictions) {
    const VrsDiffPlane *plane = &trial->planes[region->public.target];
    const VrsCell cell = vrs_trial_cell(trial, region->worst_cell);
    vrs_region_begin(region, "unknown");
    vrs_region_say(region, "no known fault fits; the worst pixel is %.3g steps off",
                   vrs_pixel_distance(plane, plane->base, vrs_cell_pixel(trial, &cell, region->worst_bit)));
    for (size_t i = 0; i < convictions->count; i++)
        if (convictions->items[i].cell == region->worst_cell) {
            vrs_region_say(region, ", and its surroundings look shaded %s, not %s",
                           vrs_rate_name(vrs_suspected_rate(convictions, trial, i)).text,
                           vrs_rate_name(trial->ledger.slots[convictions->items[i].slot].chosen).text);
            return;
        }
}

static void name_the_rest(const Inquiry *inquiry, const VrsSuspicions *convictions) {
    const VrsLedger *ledger = &inquiry->trial->ledger;
    for (uint32_t r = 0; r < inquiry->regions->count; r++) {
        VrsRegion *region = &inquiry->regions->largest[r];
        if (region->public.cause)
            continue;
        bool by_structure = false;
        for (size_t i = 0; i < convictions->count; i++)
            by_structure |= convictions->items[i].cell == region->worst_cell;
        const VrsRate rate = fitted_rate(inquiry, r, by_structure ? supported_share : fitting_share);
        const uint32_t slot = worst_slot(inquiry->trial, region);
        if (rate.width && slot != VRS_NO_SLOT && !vrs_rate_equal(rate, ledger->slots[slot].chosen) &&
            !(vrs_ledger_has_density(ledger) && ledger->slots[slot].legal & vrs_rate_bit(rate)))
            name_wrong_rate(ledger, region, slot, rate);
        else
            name_unknown(inquiry->trial, region, convictions);
    }
}

static bool inquire(Inquiry *inquiry, const VrsSuspicions *convictions) {
    for (uint32_t r = 0; r < inquiry->regions->count; r++)
        inquiry->best_gain[r] = is_open(inquiry, r) ? 0 : INFINITY;
    take_samples(inquiry);
    for (uint32_t i = 0; i < vrs_fault_count; i++)
        if (!test_fault(inquiry, i))
            return false;
    if (!test_dropped_draws(inquiry) || !test_uniform_rates(inquiry))
        return false;
    name_the_rest(inquiry, convictions);
    return true;
}

bool vrs_name_causes(VrsTrial *trial, VrsRegions *regions, const VrsSuspicions *convictions) {
    uint32_t named = 0;
    for (uint32_t r = 0; r < regions->count; r++)
        named += regions->largest[r].public.cause != NULL;
    if (named == regions->count)
        return true;
    Inquiry inquiry = {.trial = trial,
                       .regions = regions,
                       .samples = malloc(trial->cells * sizeof(Sample)),
                       .fits = calloc(vrs_fault_count, sizeof(Fit))};
    const bool ok = inquiry.samples && inquiry.fits ? inquire(&inquiry, convictions) : vrs_fail_memory(trial->error);
    free(inquiry.samples);
    free(inquiry.fits);
    return ok;
}
