#include "diff/judge.h"

#include "base/util.h"
#include "diff/alternatives.h"
#include "diff/neighbours.h"
#include "rate/rules.h"

#include <stdlib.h>

typedef struct Evidence {
    VrsTrial *trial;
    VrsDoubts doubts;
    VrsSuspicions *suspicions;
    bool in_earlier_passes; /* is where freedoms are being tried */
} Evidence;

/* "Scale Factor Operation" bounds the length of a derivative (u, v) by max(u, v) and sqrt(2) * (u + v). That is from
 * half a level below the exact level of detail to one level above. */
static const float lod_biases[] = {-0.5f, 0.5f, 1};

static const int8_t diagonals[4][2] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

/* Values are not monotonic in the level of detail or the position, so extremes may lie between the variants. */
static const VrsStretch lod_stretch = {1.25f, 0.25f}, position_stretch = {1.5f, 0.5f}, exact_stretch = {1, 0};
/* An error may have either sign, and several may add up. */
static const VrsStretch precision_stretch = {2, 2};

/* A driver that places inputs off centre does so throughout, and so most doubts lean towards one of the variants. */
static const float least_agreement = 0.65f;

/* Wants the cells in which there is evidence left, and returns whether there are any. */
static bool want_evidence(const Evidence *evidence) {
    uint8_t *wanted = evidence->trial->wanted;
    vrs_trial_want_all(evidence->trial, false);
    for (size_t i = 0; i < evidence->doubts.count; i++)
        wanted[evidence->doubts.items[i].cell] = true;
    for (size_t i = 0; i < evidence->suspicions->count; i++)
        wanted[evidence->suspicions->items[i].cell] = true;
    return evidence->doubts.count || evidence->suspicions->count;
}

static bool gather(Evidence *evidence) {
    return vrs_doubts_gather(&evidence->doubts, evidence->trial) &&
           vrs_suspicions_gather(evidence->suspicions, evidence->trial);
}

static bool weigh(Evidence *evidence, VrsVariant variant, VrsStretch stretch) {
    variant.in_earlier_passes = evidence->in_earlier_passes;
    if (!vrs_trial_render(evidence->trial, &variant))
        return false;
    vrs_doubts_weigh(&evidence->doubts, evidence->trial, stretch);
    vrs_suspicions_weigh(evidence->suspicions, evidence->trial, false);
    return true;
}

static bool try_other_rates(Evidence *evidence) {
    bool changed;
    return vrs_choose_legal_rates(evidence->trial, &changed) && (!changed || gather(evidence));
}

static VrsRate upset_undefined_rate(const VrsVariant *variant, const VrsLedger *ledger, const VrsRateSlot *slot,
                                    const VrsRateQuery *query, VrsRate decided) {
    if (!slot->undefined)
        return slot->chosen;
    return vrs_rate_equal(decided, VRS_RATE_1X1) ? VRS_RATE_NONE : VRS_RATE_1X1;
}

static VrsPixelClass excuse_undefined(const VrsTrial *trial, const VrsDoubt *doubt, const void *unused) {
    const bool undefined = trial->planes[doubt->plane].classes[vrs_doubt_pixel(trial, doubt)] == VRS_PIXEL_UNDEFINED;
    return undefined ? VRS_PIXEL_UNDEFINED : VRS_PIXEL_WRONG;
}

/* A pixel is undefined if it changes with what the undefined inputs hold. */
static bool find_undefined(Evidence *evidence, int8_t poison) {
    VrsTrial *trial = evidence->trial;
    if (!vrs_trial_render(trial, &(VrsVariant){.choices.poison = poison, .rate = upset_undefined_rate}))
        return false;
    for (const VrsPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        for (uint32_t i = 0; i < trial->cells; i++) {
            const VrsCell cell = vrs_trial_cell(trial, i);
            VRS_EACH_BIT(bit, trial->wanted[i] ? vrs_cell_differences(trial, &cell, plane, plane->base, plane->variant)
                                               : 0) {
                plane->classes[vrs_cell_pixel(trial, &cell, bit)] = VRS_PIXEL_UNDEFINED;
            }
        }
    vrs_doubts_excuse(&evidence->doubts, trial, excuse_undefined, NULL);
    return true;
}

static bool try_undefined(Evidence *evidence) {
    if (!evidence->trial->starts_undefined)
        return !want_evidence(evidence) || find_undefined(evidence, 1);
    vrs_trial_want_all(evidence->trial, true);
    return find_undefined(evidence, 1) && find_undefined(evidence, -1);
}

static bool try_lod_range(Evidence *evidence) {
    for (size_t i = 0; i < VRS_COUNT(lod_biases); i++)
        if (!weigh(evidence, (VrsVariant){.choices.lod_bias = lod_biases[i]}, lod_stretch))
            return false;
    vrs_doubts_settle(&evidence->doubts, evidence->trial, VRS_PIXEL_LOD_RANGE);
    return true;
}

/* Variants come in pairs with opposite errors, so that one of the two tips any tie. */
static VrsChoices imprecise_choices(const VrsTrial *trial, uint32_t index) {
    /* Another driver may snap a vertex to the next point of its grid. The fraction moves vertices unequally. */
    const float own_step = 0x1p-8f, step = 1.0f / (float)(1u << VRS_CLAMP(trial->ledger.device->subpixel_bits, 4, 8));
    const float shift = step + own_step * (index < 2 ? 0.35f : 0.65f), sign = index % 2 ? -1 : 1;
    return (VrsChoices){.vertex_shift = {diagonals[index][0] * shift, diagonals[index][1] * shift},
                        .depth_noise = sign * 2,
                        .depth_seed = index / 2,
                        .depth_bias_error = sign / 2,
                        .shader_error = index < 2 ? sign : sign / 2,
                        .other_derivatives = index >= 2};
}

static bool try_precision(Evidence *evidence) {
    for (uint32_t i = 0; i < VRS_COUNT(diagonals); i++)
        if (!weigh(evidence, (VrsVariant){.choices = imprecise_choices(evidence->trial, i)}, precision_stretch))
            return false;
    vrs_doubts_settle_precision(&evidence->doubts, evidence->trial);
    return true;
}

static bool try_centroids(Evidence *evidence) {
    if (!(evidence->trial->ledger.traits & VRS_DRAW_CENTROID))
        return true;
    for (size_t i = 0; i < VRS_COUNT(diagonals); i++) {
        const VrsVariant variant = {.choices.centroid_direction = {diagonals[i][0], diagonals[i][1]}};
        if (!weigh(evidence, variant, position_stretch))
            return false;
    }
    vrs_doubts_settle(&evidence->doubts, evidence->trial, VRS_PIXEL_INPUT_POSITION);
    return true;
}

static bool try_input_positions(Evidence *evidence) {
    if (!(evidence->trial->ledger.traits & VRS_DRAW_MULTISAMPLED) || !evidence->doubts.count)
        return true;
    float agreement = 0;
    for (size_t i = 0; i < VRS_COUNT(diagonals); i++) {
        const VrsVariant variant = {.choices.input_shift = {diagonals[i][0] * 0.375f, diagonals[i][1] * 0.375f}};
        if (!vrs_trial_render(evidence->trial, &variant))
            return false;
        const float share = vrs_doubts_weigh(&evidence->doubts, evidence->trial, position_stretch);
        agreement = VRS_MAX(agreement, share);
    }
    if (agreement < least_agreement)
        vrs_doubts_discard_reach(&evidence->doubts);
    vrs_doubts_settle(&evidence->doubts, evidence->trial, VRS_PIXEL_INPUT_POSITION);
    return true;
}

static bool is_supersampled(const VrsRateSlot *slot, const VrsRateQuery *query) {
    return query && slot->chosen.invocations > 1 && !(query->conditions & VRS_SAMPLE_SHADING_CONDITIONS);
}

static VrsRate group_samples(const VrsVariant *variant, const VrsLedger *ledger, const VrsRateSlot *slot,
                             const VrsRateQuery *query, VrsRate decided) {
    return is_supersampled(slot, query) ? VRS_RATE_1X1 : slot->chosen;
}

/* At a supersample rate, a shader with no per-sample input may see the whole pixel and its centre. */
static bool try_sample_grouping(Evidence *evidence) {
    const VrsLedger *ledger = &evidence->trial->ledger;
    bool any = false;
    for (uint32_t slot = 0; slot < ledger->slot_count && !any && !vrs_ledger_has_density(ledger); slot++) {
        const VrsRateQuery query = vrs_ledger_query(ledger, slot);
        any = vrs_ledger_in_play(ledger, slot) && is_supersampled(&ledger->slots[slot], &query);
    }
    if (any && !weigh(evidence, (VrsVariant){.rate = group_samples}, position_stretch))
        return false;
    vrs_doubts_settle(&evidence->doubts, evidence->trial, VRS_PIXEL_SAMPLE_GROUPING);
    return true;
}

static bool try_alpha_to_coverage(Evidence *evidence) {
    for (int8_t sign = -1; sign <= 1 && evidence->trial->ledger.traits & VRS_DRAW_ALPHA_TO_COVERAGE; sign += 2)
        if (!weigh(evidence, (VrsVariant){.choices.partial_alpha = sign}, exact_stretch))
            return false;
    vrs_doubts_settle(&evidence->doubts, evidence->trial, VRS_PIXEL_ALPHA_TO_COVERAGE);
    return true;
}

/* A captured pass has its inputs as the driver made them, but one of a scene inherits the freedoms of those before. */
static bool try_earlier_passes(Evidence *evidence) {
    evidence->in_earlier_passes = true;
    const bool ok = !evidence->trial->has_earlier_passes || (try_lod_range(evidence) && try_precision(evidence));
    evidence->in_earlier_passes = false;
    return ok;
}

static bool try_neighbours(Evidence *evidence) {
    return vrs_excuse_by_neighbours(&evidence->doubts, evidence->trial);
}

/* Two pixels may be equal in the base by chance, with other samples, layers below or a tie between primitives that
 * look alike. Scrambled colours tell. */
static bool confirm_splits(Evidence *evidence) {
    VrsTrial *trial = evidence->trial;
    for (uint32_t i = 0; i < VRS_COUNT(diagonals); i++) {
        bool any = false;
        vrs_trial_want_all(trial, false);
        for (size_t j = 0; j < evidence->suspicions->count; j++)
            if (evidence->suspicions->items[j].kind == VRS_SPLIT)
                trial->wanted[evidence->suspicions->items[j].cell] = any = true;
        if (!any)
            break;
        VrsVariant variant = {.choices = imprecise_choices(trial, i)};
        variant.choices.scramble = true;
        if (!vrs_trial_render(trial, &variant))
            return false;
        vrs_suspicions_weigh(evidence->suspicions, trial, true);
    }
    return true;
}

/* What the freedoms reach adds up. A pixel is named after the one that settles its last doubt. */
static bool (*const stages[])(Evidence *) = {
    try_lod_range,       try_precision,      try_centroids,  try_alpha_to_coverage, try_sample_grouping,
    try_input_positions, try_earlier_passes, try_neighbours, confirm_splits,
};

bool vrs_class_pixels(VrsTrial *trial, VrsSuspicions *convictions) {
    Evidence evidence = {.trial = trial, .suspicions = convictions};
    bool ok =
        gather(&evidence) && (!want_evidence(&evidence) || try_other_rates(&evidence)) && try_undefined(&evidence);
    for (size_t i = 0; ok && i < VRS_COUNT(stages) && want_evidence(&evidence); i++)
        ok = stages[i](&evidence);
    free(evidence.doubts.items);
    if (ok)
        vrs_suspicions_convict(convictions, trial);
    return ok;
}

void vrs_class_pixels_exactly(VrsTrial *trial) {
    for (const VrsPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        for (size_t pixel = 0; pixel < trial->pixels; pixel++)
            plane->classes[pixel] =
                vrs_pixels_equal(plane, plane->actual, plane->base, pixel) ? VRS_PIXEL_MATCHING : VRS_PIXEL_WRONG;
}

static uint64_t coarse_pixels(const VrsTrial *trial, const VrsCell *cell) {
    uint64_t coarse = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        const VrsPixelRecord *record = &trial->records[vrs_cell_pixel(trial, cell, bit)];
        coarse |= (uint64_t)(record->width * record->height > 1) << bit;
    }
    return coarse;
}

static bool cell_reveals(const VrsTrial *trial, const VrsCell *cell, bool exact) {
    for (const VrsPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (exact ? vrs_cell_differences(trial, cell, plane, plane->base, plane->variant) != 0
                  : plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT && vrs_variant_splits_cell(trial, cell, plane))
            return true;
    return false;
}

bool vrs_measure_revealing(VrsTrial *trial, bool exact, uint64_t *coarse, uint64_t *revealing) {
    for (uint32_t i = 0; i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        trial->wanted[i] = __builtin_popcountll(coarse_pixels(trial, &cell));
        *coarse += trial->wanted[i];
    }
    if (*coarse && !vrs_trial_render(trial, &(VrsVariant){.rate = vrs_uniform_rate, .argument = &VRS_RATE_1X1}))
        return false;
    for (uint32_t i = 0; i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        if (trial->wanted[i] && cell_reveals(trial, &cell, exact))
            *revealing += trial->wanted[i];
    }
    return true;
}
