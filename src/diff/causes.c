#include "diff/causes.h"

#include "base/assert.h"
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

/* Where the fault is faint, those are most of the misfit. This share does for a region if the same fault fits another.
 */
static const double supported_share = 0.8;

typedef struct Sample {
    uint32_t cell, region;
    float misfit;                   /* of the base */
    uint64_t in_wrong_slots;        /* the pixels that share a slot with a wrong one */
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

typedef struct CauseSearch {
    VrsComparison *comparison;
    VrsRegions *regions;
    Sample *samples;
    uint32_t sample_count;
    Fit *fits; /* for each of vrs_faults */
    double best_gain[VRS_MAX_REGIONS];
    bool solved;
} CauseSearch;

static uint32_t worst_slot(const VrsComparison *comparison, const VrsRegion *region) {
    const VrsCell cell = vrs_nth_cell(comparison, region->worst_cell);
    const uint32_t slot = vrs_cell_slot(comparison, &cell, region->worst_bit);
    return slot != VRS_NO_SLOT && comparison->decisions.slots[slot].legal ? slot : VRS_NO_SLOT;
}

static void say_rates(VrsRegion *region, const VrsDecisions *decisions, uint32_t slot, VrsRate seen) {
    const VrsRateSlot *entry = &decisions->slots[slot];
    if (vrs_has_density_map(decisions))
        vrs_region_say(region, "shaded %s where the density map asks for %s", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->decided).text);
    else if (entry->legal & vrs_rate_bit(seen))
        vrs_region_say(region, "shaded %s where the same decision gave %s elsewhere", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->chosen).text);
    else
        vrs_region_say(region, "shaded %s where %s is required", vrs_rate_name(seen).text,
                       vrs_rate_name(entry->decided).text);
}

static uint32_t patch_of(const VrsComparison *comparison, uint32_t cell_index) {
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    const uint32_t side = PATCH_CELLS * VRS_CELL_SIZE;
    return cell.y / side * vrs_divide_up(comparison->grid.width, PATCH_CELLS) + cell.x / side;
}

static uint64_t pixels_of_slots(const VrsComparison *comparison, uint32_t cell_index, uint64_t wrong) {
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    uint64_t pixels = 0;
    while (wrong & ~pixels)
        pixels |=
            vrs_slot_pixels(comparison, &cell, vrs_cell_slot(comparison, &cell, __builtin_ctzll(wrong & ~pixels)));
    return pixels;
}

static void take_samples(CauseSearch *search) {
    const VrsComparison *comparison = search->comparison;
    const VrsRegions *regions = search->regions;
    uint32_t worst_patches[VRS_MAX_REGIONS];
    for (uint32_t r = 0; r < regions->count; r++)
        worst_patches[r] = patch_of(comparison, regions->largest[r].worst_cell);
    const uint32_t stride = vrs_divide_up(comparison->cells, SAMPLED_PATCHES * PATCH_CELLS * PATCH_CELLS);
    for (uint32_t cell = 0; cell < comparison->cells; cell++) {
        const uint32_t patch = patch_of(comparison, cell);
        Sample sample = {.cell = cell, .region = NO_REGION};
        bool wanted = patch * 0x9e3779b9u <= UINT32_MAX / stride; /* the golden ratio spreads them evenly */
        for (uint32_t r = 0; r < regions->count; r++) {
            wanted |= patch == worst_patches[r];
            if (regions->labels[cell] == regions->largest[r].label)
                sample.region = r;
        }
        comparison->wanted[cell] = wanted;
        if (!wanted)
            continue;
        sample.misfit = vrs_total_misfit(comparison, cell, false, UINT64_MAX);
        sample.in_wrong_slots = pixels_of_slots(comparison, cell, regions->wrong[cell]);
        sample.least_left = sample.wrong_misfit = vrs_total_misfit(comparison, cell, false, sample.in_wrong_slots);
        search->samples[search->sample_count++] = sample;
    }
}

static bool variant_changes(const VrsComparison *comparison, uint32_t cell_index) {
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (vrs_cell_differences(comparison, &cell, plane, plane->base, plane->variant))
            return true;
    return false;
}

/* A fault that changes few cells may do its harm between the samples, as when it mirrors one odd texel. */
static bool check_everywhere(CauseSearch *search, const VrsVariant *variant, Fit *fit) {
    VrsComparison *comparison = search->comparison;
    vrs_want_all(comparison, true);
    if (!vrs_render_variant(comparison, variant))
        return false;
    for (uint32_t cell = 0; cell < comparison->cells; cell++)
        comparison->wanted[cell] = variant_changes(comparison, cell);
    if (vrs_wanted_misfit(comparison, true) >= fitting_share * vrs_wanted_misfit(comparison, false))
        *fit = (Fit){.signature = fit->signature};
    vrs_want_all(comparison, false);
    for (uint32_t i = 0; i < search->sample_count; i++)
        comparison->wanted[search->samples[i].cell] = true;
    return true;
}

/* Renders the samples that lie in wrong regions, and the others only if the variant fits one of those. */
static bool render_if_fitting(const CauseSearch *search, const VrsVariant *variant, bool *fits) {
    VrsComparison *comparison = search->comparison;
    const Sample *end = search->samples + search->sample_count;
    bool has_others = false;
    for (const Sample *sample = search->samples; sample < end; sample++)
        has_others |= !(comparison->wanted[sample->cell] = sample->region != NO_REGION);
    if (!vrs_render_variant(comparison, variant))
        return false;
    double before[NO_REGION] = {0}, after[NO_REGION] = {0};
    for (const Sample *sample = search->samples; sample < end; sample++) {
        comparison->wanted[sample->cell] = true;
        if (sample->region == NO_REGION)
            continue;
        before[sample->region] += sample->misfit;
        after[sample->region] += variant_changes(comparison, sample->cell)
                                     ? vrs_total_misfit(comparison, sample->cell, true, UINT64_MAX)
                                     : sample->misfit;
    }
    for (uint32_t r = 0; r < search->regions->count; r++)
        *fits |= after[r] < fitting_share * before[r];
    return !*fits || !has_others || vrs_render_variant(comparison, variant);
}

/* A fault must fit wherever it changes the picture. One that fits a region and spoils the rest is a coincidence. */
static bool test_variant(CauseSearch *search, const VrsVariant *variant, Fit *fit) {
    bool fits = false;
    if (!render_if_fitting(search, variant, &fits))
        return false;
    if (!fits)
        return true;
    uint32_t changed_cells = 0;
    double before[NO_REGION + 1] = {0}, after[NO_REGION + 1] = {0}, changed = 0, left = 0;
    for (const Sample *sample = search->samples; sample < search->samples + search->sample_count; sample++) {
        float misfit = sample->misfit;
        if (variant_changes(search->comparison, sample->cell)) {
            misfit = vrs_total_misfit(search->comparison, sample->cell, true, UINT64_MAX);
            changed += sample->misfit;
            changed_cells++;
            fit->gain += sample->misfit - misfit;
        }
        before[sample->region] += sample->misfit;
        after[sample->region] += misfit;
        left += misfit;
    }
    for (uint32_t r = 0; r < search->regions->count && changed - fit->gain < fitting_share * changed; r++)
        fit->regions |= (uint32_t)(after[r] < fitting_share * before[r]) << r;
    for (uint32_t r = 0; r < search->regions->count && fit->regions; r++)
        fit->regions |= (uint32_t)(after[r] < supported_share * before[r]) << r;
    fit->perfect = left == 0 && fit->regions;
    const bool is_sure = changed_cells >= CONVINCING_CELLS || search->sample_count == search->comparison->cells;
    return !fit->regions || is_sure || check_everywhere(search, variant, fit);
}

/* Returns the regions for which this is the best fit so far. */
static uint32_t claim_regions(CauseSearch *search, const Fit *fit) {
    VRS_ASSERT((uint64_t)fit->regions >> search->regions->count == 0);
    uint32_t claimed = 0;
    VRS_EACH_BIT(r, fit->regions) {
        if (fit->gain > search->best_gain[r]) {
            search->best_gain[r] = fit->gain;
            claimed |= 1u << r;
        }
    }
    search->solved |= fit->perfect;
    return claimed;
}

static void name_fault(const VrsComparison *comparison, VrsRegion *region, const VrsFault *fault) {
    vrs_region_begin(region, fault->cause);
    const uint32_t slot = worst_slot(comparison, region);
    if (slot != VRS_NO_SLOT) {
        const VrsRate rate = vrs_fault_rate(fault, &comparison->decisions, slot);
        if (!vrs_rate_equal(rate, comparison->decisions.slots[slot].chosen)) {
            say_rates(region, &comparison->decisions, slot, rate);
            vrs_region_say(region, ": ");
        }
    }
    vrs_region_say(region, "%s", fault->text);
}

static bool test_fault(CauseSearch *search, uint32_t index) {
    const VrsFault *fault = &vrs_faults[index];
    Fit *fit = &search->fits[index];
    fit->signature = vrs_fault_signature(fault, &search->comparison->decisions);
    if (!fit->signature)
        return true;
    uint32_t twin = 0;
    while (search->fits[twin].signature != fit->signature)
        twin++;
    const VrsVariant variant = vrs_fault_variant(fault);
    if (twin < index)
        *fit = search->fits[twin];
    else if (!search->solved && !test_variant(search, &variant, fit))
        return false;
    const uint32_t claimed = claim_regions(search, fit);
    VRS_EACH_BIT(r, fit->regions) {
        VrsRegion *region = &search->regions->largest[r];
        if (claimed >> r & 1)
            name_fault(search->comparison, region, fault);
        else if (fit->gain == search->best_gain[r] && strcmp(fault->cause, region->public.cause) != 0 &&
                 !strstr(region->message, " (or "))
            vrs_region_say(region, " (or %s)", fault->text);
    }
    return true;
}

/* Leaving out a draw that copies one attachment to another shows the frame before, which may be nearly right. That does
 * not explain why the first attachment is wrong. */
static bool changes_wrong_planes(const CauseSearch *search, uint32_t region) {
    const VrsComparison *comparison = search->comparison;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count;
         plane++) {
        bool is_wrong = false, changes = false;
        for (const Sample *sample = search->samples; sample < search->samples + search->sample_count; sample++) {
            if (sample->region != region)
                continue;
            const VrsCell cell = vrs_nth_cell(comparison, sample->cell);
            changes |= vrs_cell_differences(comparison, &cell, plane, plane->base, plane->variant) != 0;
            VRS_EACH_BIT(bit, search->regions->wrong[sample->cell]) {
                is_wrong |= plane->classes[vrs_cell_pixel(comparison, &cell, bit)] == VRS_PIXEL_WRONG;
            }
        }
        if (is_wrong && !changes)
            return false;
    }
    return true;
}

static bool test_dropped_draw(CauseSearch *search, uint32_t draw) {
    Fit fit = {0};
    if (!test_variant(search, &(VrsVariant){.dropped_draw = draw}, &fit))
        return false;
    VRS_EACH_BIT(r, fit.regions) {
        fit.regions &= ~((uint32_t)!changes_wrong_planes(search, r) << r);
    }
    const char *label = search->comparison->decisions.draws[draw - 1].label;
    VRS_EACH_BIT(r, claim_regions(search, &fit)) {
        VrsRegion *region = &search->regions->largest[r];
        vrs_region_begin(region, "draw-dropped");
        vrs_region_say(region, "draw %u looks left out", draw);
        if (label && strlen(label) < sizeof region->message / 2) /* cutting it could split a character */
            vrs_region_say(region, " (\"%s\")", label);
    }
    return true;
}

/* First the draws that show in the wrong regions, and then, as they may lie below, the others from the last. */
static bool test_dropped_draws(CauseSearch *search) {
    const VrsComparison *comparison = search->comparison;
    const uint32_t region_count = search->regions->count, draw_count = comparison->decisions.draw_count;
    uint32_t tried[MOST_DRAWS_TRIED], tried_count = 0;
    for (uint32_t i = 0; i < region_count + draw_count && tried_count < MOST_DRAWS_TRIED && !search->solved; i++) {
        uint32_t draw = region_count + draw_count - i;
        if (i < region_count) {
            const VrsRegion *region = &search->regions->largest[i];
            const VrsCell cell = vrs_nth_cell(comparison, region->worst_cell);
            draw = comparison->records[vrs_cell_pixel(comparison, &cell, region->worst_bit)].draw;
        }
        bool is_new = draw >= 1 && draw <= draw_count;
        for (uint32_t j = 0; j < tried_count; j++)
            is_new &= tried[j] != draw;
        if (is_new && !test_dropped_draw(search, tried[tried_count++] = draw))
            return false;
    }
    return true;
}

static bool is_open(const CauseSearch *search, uint32_t region) {
    return region != NO_REGION && !search->regions->largest[region].public.cause;
}

/* Finds, for each cell of the regions that no fault fits, the one rate that fits its wrong pixels best. */
static bool test_uniform_rates(CauseSearch *search) {
    VrsComparison *comparison = search->comparison;
    const Sample *end = search->samples + search->sample_count;
    VRS_EACH_BIT(code, VRS_ALL_SIZES) {
        bool any = false;
        for (const Sample *sample = search->samples; sample < end; sample++)
            any |= comparison->wanted[sample->cell] = is_open(search, sample->region) && sample->least_left > 0;
        if (!any)
            break;
        const VrsRate rate = vrs_rate_decode(code, false);
        if (!vrs_render_variant(comparison, &(VrsVariant){.rate = vrs_uniform_rate, .argument = &rate}))
            return false;
        for (Sample *sample = search->samples; sample < end; sample++) {
            if (!comparison->wanted[sample->cell])
                continue;
            const float left = vrs_total_misfit(comparison, sample->cell, true, sample->in_wrong_slots);
            if (left < sample->least_left) {
                sample->least_left = left;
                sample->best_rate = rate;
            }
        }
    }
    return true;
}

static void name_wrong_rate(const VrsDecisions *decisions, VrsRegion *region, uint32_t slot, VrsRate seen) {
    const VkRect2D area = region->public.area;
    const VkExtent2D texel = decisions->rate_texel;
    const bool density = vrs_has_density_map(decisions);
    const bool one_texel = !density && texel.width && area.offset.x % texel.width + area.extent.width <= texel.width &&
                           area.offset.y % texel.height + area.extent.height <= texel.height;
    vrs_region_begin(region, density ? "density-area-too-large" : one_texel ? "wrong-texel" : "wrong-rate");
    say_rates(region, decisions, slot, seen);
    if (one_texel)
        vrs_region_say(region, ": texel %u,%u of the attachment looks wrong", area.offset.x / texel.width,
                       area.offset.y / texel.height);
}

/* The rate that fits the region's worst cell, if uniform rates fit the region; else one of no width. */
static VrsRate fitted_rate(const CauseSearch *search, uint32_t region, double share) {
    double before = 0, after = 0;
    VrsRate rate = {0};
    for (const Sample *sample = search->samples; sample < search->samples + search->sample_count; sample++)
        if (sample->region == region) {
            before += sample->wrong_misfit;
            after += sample->least_left;
            if (sample->cell == search->regions->largest[region].worst_cell)
                rate = sample->best_rate;
        }
    return after < share * before ? rate : (VrsRate){0};
}

static void name_unknown(const VrsComparison *comparison, VrsRegion *region, const VrsMismatches *mismatches) {
    const VrsDiffPlane *plane = &comparison->planes[region->public.target];
    const VrsCell cell = vrs_nth_cell(comparison, region->worst_cell);
    vrs_region_begin(region, "unknown");
    vrs_region_say(region, "no known fault fits; the worst pixel is %.3g steps off",
                   vrs_pixel_distance(plane, plane->base, vrs_cell_pixel(comparison, &cell, region->worst_bit)));
    for (size_t i = 0; i < mismatches->count; i++)
        if (mismatches->items[i].cell == region->worst_cell) {
            vrs_region_say(region, ", and its surroundings look shaded %s, not %s",
                           vrs_rate_name(vrs_apparent_rate(mismatches, comparison, i)).text,
                           vrs_rate_name(comparison->decisions.slots[mismatches->items[i].slot].chosen).text);
            return;
        }
}

static bool is_by_structure(const VrsRegion *region, const VrsMismatches *mismatches) {
    for (size_t i = 0; i < mismatches->count; i++)
        if (mismatches->items[i].cell == region->worst_cell)
            return true;
    return mismatches->has_blocks && mismatches->has_blocks[region->worst_cell];
}

static void name_the_rest(const CauseSearch *search, const VrsMismatches *mismatches) {
    const VrsDecisions *decisions = &search->comparison->decisions;
    for (uint32_t r = 0; r < search->regions->count; r++) {
        VrsRegion *region = &search->regions->largest[r];
        if (region->public.cause)
            continue;
        /* Once the rate is known to be wrong, the best fit names it, however much else differs. */
        const VrsRate rate = fitted_rate(search, r, is_by_structure(region, mismatches) ? 1 : fitting_share);
        const uint32_t slot = worst_slot(search->comparison, region);
        if (rate.width && slot != VRS_NO_SLOT && !vrs_rate_equal(rate, decisions->slots[slot].chosen) &&
            !(vrs_has_density_map(decisions) && decisions->slots[slot].legal & vrs_rate_bit(rate)))
            name_wrong_rate(decisions, region, slot, rate);
        else
            name_unknown(search->comparison, region, mismatches);
    }
}

static bool find_causes(CauseSearch *search, const VrsMismatches *mismatches) {
    for (uint32_t r = 0; r < search->regions->count; r++)
        search->best_gain[r] = is_open(search, r) ? 0 : INFINITY;
    take_samples(search);
    for (uint32_t i = 0; i < vrs_fault_count; i++)
        if (!test_fault(search, i))
            return false;
    if (!test_dropped_draws(search) || !test_uniform_rates(search))
        return false;
    name_the_rest(search, mismatches);
    return true;
}

bool vrs_name_causes(VrsComparison *comparison, VrsRegions *regions, const VrsMismatches *mismatches) {
    uint32_t named = 0;
    for (uint32_t r = 0; r < regions->count; r++)
        named += regions->largest[r].public.cause != NULL;
    if (named == regions->count)
        return true;
    CauseSearch search = {.comparison = comparison,
                          .regions = regions,
                          .samples = malloc(comparison->cells * sizeof(Sample)),
                          .fits = calloc(vrs_fault_count, sizeof(Fit))};
    const bool ok =
        search.samples && search.fits ? find_causes(&search, mismatches) : vrs_fail_memory(comparison->error);
    free(search.samples);
    free(search.fits);
    return ok;
}
