#include "diff/freedoms.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/neighbours.h"
#include "rate/rules.h"
#include "simd/primitive.h"

#include <stdlib.h>

enum {
    SNAPPING_VARIANTS = 8,
    CENTROID_SEEDS = 12,
    CRACK_SEEDS = 12,     /* each opens about half of the cracks that could reach a sample */
    PIXELS_PER_FEW = 500, /* more deviations than this are not what cracks or a third equal depth leave */
    PERCENT_OF_A_VANISHED_DRAW = 75,
};

static const int8_t diagonals[4][2] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

/* A driver that places inputs off centre does so throughout, so most deviations lean towards one of the variants. */
static const float least_agreement = 0.65f;

/* Returns whether there are any. */
static bool want_deviations(const VrsEvidence *evidence) {
    vrs_want_all(evidence->comparison, false);
    for (size_t i = 0; i < evidence->deviations.count; i++)
        evidence->comparison->wanted[evidence->deviations.items[i].cell] = true;
    return evidence->deviations.count;
}

bool vrs_want_evidence(const VrsEvidence *evidence) {
    uint8_t *wanted = evidence->comparison->wanted;
    want_deviations(evidence);
    for (size_t i = 0; i < evidence->mismatches->count; i++)
        wanted[evidence->mismatches->items[i].cell] = true;
    return evidence->deviations.count || evidence->mismatches->count;
}

/* Whether a variant counts for a deviation. */
typedef bool Filter(const VrsComparison *comparison, const VrsDeviation *deviation, const void *context);

/* Takes the latest variant into the hulls of the deviations that it moves. Its bounds are worked out only in the cells
 * where its own value does not do. */
static bool admit_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom, Filter *counts,
                          const void *context) {
    VrsComparison *comparison = evidence->comparison;
    VrsDeviations *deviations = &evidence->deviations;
    size_t *open = malloc(deviations->count * sizeof *open), open_count = 0;
    if (!open)
        return vrs_fail_memory(comparison->error);
    for (size_t i = 0; i < deviations->count; i++) {
        VrsDeviation *deviation = &deviations->items[i];
        if (!vrs_variant_moves(comparison, deviation) || (counts && !counts(comparison, deviation, context)))
            continue;
        deviation->freedom = freedom;
        vrs_deviation_admit_variant(deviation, comparison);
        if (vrs_deviating_components(deviation))
            open[open_count++] = i;
    }
    vrs_want_all(comparison, false);
    for (size_t i = 0; i < open_count; i++)
        comparison->wanted[deviations->items[open[i]].cell] = true;
    const bool ok = !open_count || vrs_render_bounds(&evidence->bounds, variant);
    for (size_t i = 0; ok && i < open_count; i++)
        vrs_deviation_admit_bounds(&deviations->items[open[i]], &evidence->bounds);
    free(open);
    vrs_deviations_drop_admitted(deviations, comparison);
    return ok;
}

static bool try_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom) {
    return !want_deviations(evidence) || (vrs_render_variant(evidence->comparison, &variant) &&
                                          admit_variant(evidence, variant, freedom, NULL, NULL));
}

VrsRate vrs_upset_undefined_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                                 const VrsRateQuery *query, VrsRate decided) {
    if (!slot->undefined)
        return slot->chosen;
    /* A real GPU draws nothing at some such rates. A density map has no value for that. */
    const bool draws = (!query || variant->choices.poison < 0) && !vrs_rate_equal(decided, VRS_RATE_1X1);
    return draws ? VRS_RATE_1X1 : VRS_RATE_NONE;
}

static VrsPixelClass class_undefined(const VrsComparison *comparison, const VrsDeviation *deviation,
                                     const void *unused) {
    const bool undefined =
        comparison->planes[deviation->plane].classes[vrs_deviation_pixel(comparison, deviation)] == VRS_PIXEL_UNDEFINED;
    return undefined ? VRS_PIXEL_UNDEFINED : VRS_PIXEL_WRONG;
}

/* A pixel is undefined if it changes with what the undefined inputs hold. */
static bool find_undefined(VrsEvidence *evidence, int8_t poison) {
    VrsComparison *comparison = evidence->comparison;
    if (!vrs_render_variant(comparison, &(VrsVariant){.choices.poison = poison, .rate = vrs_upset_undefined_rate}))
        return false;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        for (uint32_t i = 0; i < comparison->cells; i++) {
            const VrsCell cell = vrs_nth_cell(comparison, i);
            VRS_EACH_BIT(bit, comparison->wanted[i]
                                  ? vrs_cell_differences(comparison, &cell, plane, plane->base, plane->variant)
                                  : 0) {
                plane->classes[vrs_cell_pixel(comparison, &cell, bit)] = VRS_PIXEL_UNDEFINED;
            }
        }
    vrs_deviations_classify(&evidence->deviations, comparison, class_undefined, NULL);
    return true;
}

static bool try_undefined(VrsEvidence *evidence) {
    if (!evidence->comparison->starts_undefined)
        return !vrs_want_evidence(evidence) || find_undefined(evidence, 1);
    vrs_want_all(evidence->comparison, true);
    return find_undefined(evidence, 1) && find_undefined(evidence, -1);
}

static bool is_far(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    return plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT &&
           vrs_texel_distance(plane, vrs_deviation_texel(comparison, deviation, plane->actual),
                              vrs_deviation_texel(comparison, deviation, plane->base)) > comparison->tolerance;
}

/* Bounds hold all freedoms of a value at once. A larger deviation is named after the one that its pixel depends on. */
static bool name_freedoms(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    const VrsDeviations *deviations = &evidence->deviations;
    bool any = false;
    vrs_want_all(comparison, false);
    for (size_t i = 0; i < deviations->count; i++)
        if (!comparison->wanted[deviations->items[i].cell])
            any |= comparison->wanted[deviations->items[i].cell] = is_far(comparison, &deviations->items[i]);
    if (any && !vrs_render_variant(comparison, &(VrsVariant){.choices.lod_bias = VRS_HIGHEST_LOD_BIAS}))
        return false;
    for (size_t i = 0; any && i < deviations->count; i++) {
        VrsDeviation *deviation = &deviations->items[i];
        if (!comparison->wanted[deviation->cell] || !is_far(comparison, deviation))
            continue;
        const uint32_t traits = vrs_draw_traits(&comparison->decisions,
                                                comparison->records[vrs_deviation_pixel(comparison, deviation)].draw);
        if (traits & VRS_DRAW_ALPHA_TO_COVERAGE)
            deviation->freedom = VRS_PIXEL_ALPHA_TO_COVERAGE;
        else if (traits & VRS_DRAW_CENTROID)
            deviation->freedom = VRS_PIXEL_INPUT_POSITION;
        else if (vrs_variant_moves(comparison, deviation))
            deviation->freedom = comparison->has_anisotropy ? VRS_PIXEL_ANISOTROPY : VRS_PIXEL_LOD_RANGE;
    }
    return true;
}

static bool try_bounds(VrsEvidence *evidence) {
    if (!name_freedoms(evidence))
        return false;
    want_deviations(evidence);
    if (!vrs_survey_bounds(evidence->survey, &evidence->bounds))
        return false;
    for (size_t i = 0; i < evidence->deviations.count; i++)
        vrs_deviation_admit_bounds(&evidence->deviations.items[i], &evidence->bounds);
    vrs_deviations_drop_admitted(&evidence->deviations, evidence->comparison);
    return true;
}

/* Another driver may snap a vertex to the next point of its grid. */
static int32_t snapping_step(const VrsComparison *comparison) {
    return VRS_SUBPIXELS >> VRS_CLAMP(comparison->decisions.device->subpixel_bits, 4, VRS_SUBPIXEL_BITS);
}

/* "Points": a size becomes the nearest that the device has. "Required Limits" has this for pointSizeGranularity. */
static const float largest_point_granularity = 1;

/* Variants come in pairs with opposite errors, so that one of the two tips any tie. */
VrsChoices vrs_imprecise_choices(const VrsComparison *comparison, uint32_t index) {
    const int32_t step = snapping_step(comparison);
    const uint32_t pair = index / 2;
    /* The fraction moves vertices unequally. */
    const float shift = ((float)step + (pair % 2 ? 0.65f : 0.35f)) / VRS_SUBPIXELS, sign = index % 2 ? -1 : 1;
    const int8_t *diagonal = diagonals[index % VRS_COUNT(diagonals)];
    return (VrsChoices){.seed = pair,
                        .vertex_shift = {diagonal[0] * shift, diagonal[1] * shift},
                        .snap_noise = (int8_t)(pair ? sign * (float)step : 0),
                        .depth_noise = sign * 2,
                        .depth_bias_error = sign / 2,
                        .unclipped_points = pair % 2,
                        .point_size_error = pair % 2 ? sign * largest_point_granularity / 2 : 0,
                        .other_derivatives = pair % 2};
}

static bool try_snapping(VrsEvidence *evidence) {
    for (uint32_t i = 0; i < SNAPPING_VARIANTS; i++)
        if (!try_variant(evidence, (VrsVariant){.choices = vrs_imprecise_choices(evidence->comparison, i)},
                         VRS_PIXEL_TIE))
            return false;
    return true;
}

/* Of the deviating components that the latest variant moves, the share that it moves towards the device's value. */
static float agreement(const VrsEvidence *evidence) {
    const VrsComparison *comparison = evidence->comparison;
    size_t moved = 0, ahead = 0;
    for (size_t i = 0; i < evidence->deviations.count; i++) {
        const VrsDeviation *deviation = &evidence->deviations.items[i];
        const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
        const uint8_t *base = vrs_deviation_texel(comparison, deviation, plane->base);
        const VrsOutside side =
            vrs_outside_ends(plane->format, vrs_deviation_texel(comparison, deviation, plane->variant), base, base);
        moved += __builtin_popcount((side.below | side.above) & vrs_deviating_components(deviation));
        ahead += __builtin_popcount((side.below & deviation->outside.below) | (side.above & deviation->outside.above));
    }
    return moved ? (float)ahead / (float)moved : 0;
}

static VrsVariant inputs_in_corner(uint32_t corner) {
    return (VrsVariant){.choices.input_shift = {diagonals[corner][0] * 0.5f, diagonals[corner][1] * 0.5f}};
}

static bool try_input_positions(VrsEvidence *evidence) {
    if (!(evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED))
        return true;
    bool leans = false;
    for (uint32_t i = 0; i < VRS_COUNT(diagonals) && !leans; i++) {
        const VrsVariant variant = inputs_in_corner(i);
        if (!vrs_render_variant(evidence->comparison, &variant))
            return false;
        leans = agreement(evidence) >= least_agreement;
    }
    for (uint32_t i = 0; i < VRS_COUNT(diagonals) && leans; i++)
        if (!try_variant(evidence, inputs_in_corner(i), VRS_PIXEL_INPUT_POSITION))
            return false;
    return true;
}

/* Of a pixel's several invocations, only those with Sample inputs are tied to their samples' places. */
static bool try_sample_grouping(VrsEvidence *evidence) {
    return !(evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED) ||
           try_variant(evidence, (VrsVariant){.choices.other_grouping = true}, VRS_PIXEL_SAMPLE_GROUPING);
}

/* Wherever a partial alpha counts, it may cover any sample, and so decide later depth tests. */
static bool try_alpha_to_coverage(VrsEvidence *evidence) {
    return !(evidence->comparison->decisions.traits & VRS_DRAW_ALPHA_TO_COVERAGE) ||
           (try_variant(evidence, (VrsVariant){.choices.partial_alpha = -1}, VRS_PIXEL_ALPHA_TO_COVERAGE) &&
            try_variant(evidence, (VrsVariant){.choices.partial_alpha = 1}, VRS_PIXEL_ALPHA_TO_COVERAGE));
}

static const float lod_biases[] = {VRS_LOWEST_LOD_BIAS, VRS_HIGHEST_LOD_BIAS / 2, VRS_HIGHEST_LOD_BIAS};

static VrsPixelClass allow_inherited(const VrsComparison *comparison, const VrsDeviation *deviation,
                                     const void *unused) {
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    return vrs_texel_distance(plane, vrs_deviation_texel(comparison, deviation, plane->actual),
                              vrs_deviation_texel(comparison, deviation, plane->base)) <= comparison->tolerance
               ? VRS_PIXEL_PRECISION
               : VRS_PIXEL_WRONG;
}

/* A captured pass has its inputs as the driver made them, but one of a scene inherits the freedoms of those before.
 * Bounds end with their pass, so those are sampled, with the margin for what has no bounds. */
static bool try_earlier_passes(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    if (!comparison->has_earlier_passes)
        return true;
    vrs_deviations_classify(&evidence->deviations, comparison, allow_inherited, NULL);
    const float widening = comparison->widening;
    comparison->widening = comparison->tolerance;
    bool ok = true;
    for (size_t i = 0; ok && i < VRS_COUNT(lod_biases); i++)
        ok = try_variant(evidence, (VrsVariant){.choices.lod_bias = lod_biases[i], .in_earlier_passes = true},
                         VRS_PIXEL_LOD_RANGE);
    for (uint32_t i = 0; ok && i < SNAPPING_VARIANTS; i++)
        ok = try_variant(evidence,
                         (VrsVariant){.choices = vrs_imprecise_choices(comparison, i), .in_earlier_passes = true},
                         VRS_PIXEL_TIE);
    comparison->widening = widening;
    return ok;
}

static bool try_neighbours(VrsEvidence *evidence) {
    vrs_allow_by_neighbours(&evidence->deviations, evidence->comparison);
    return true;
}

static bool has_few_deviations(const VrsEvidence *evidence) {
    return evidence->deviations.count &&
           evidence->deviations.count <= 1 + evidence->comparison->pixels / PIXELS_PER_FEW;
}

/* "Basic Polygon Rasterization" keeps only an edge with identical ends watertight. Between meshes that merely touch,
 * and at a T-junction, snapping opens cracks narrower than a subpixel. Moving all vertices takes those off the sample.
 */
static bool try_cracks(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    for (uint32_t i = 0; i < 2 * CRACK_SEEDS && has_few_deviations(evidence); i++) {
        const VrsChoices choices = {.seed = i / 2,
                                    .snaps_draws_apart = true,
                                    .snap_noise = (int8_t)((i % 2 ? -1 : 1) * snapping_step(comparison))};
        if (!try_variant(evidence, (VrsVariant){.choices = choices}, VRS_PIXEL_TIE))
            return false;
    }
    return true;
}

/* Of the pixels in which a draw is the last. */
typedef struct DrawPixels {
    uint64_t all, deviating;
} DrawPixels;

static const DrawPixels *draw_at(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    return (const DrawPixels *)draws + comparison->records[vrs_deviation_pixel(comparison, deviation)].draw;
}

static bool draw_remains(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    const DrawPixels *draw = draw_at(comparison, deviation, draws);
    return 100 * draw->deviating < PERCENT_OF_A_VANISHED_DRAW * draw->all;
}

/* Among three equal depths the middle one may win. That is believed only of a few pixels, and not where a pre-pass
 * makes every depth an equal one. */
static VrsPixelClass allow_third_depth(const VrsComparison *comparison, const VrsDeviation *deviation,
                                       const void *draws) {
    const DrawPixels *draw = draw_at(comparison, deviation, draws);
    const bool few = !comparison->loads_depth && draw->deviating <= draw->all / PIXELS_PER_FEW;
    return few && vrs_variant_moves(comparison, deviation) ? VRS_PIXEL_TIE : VRS_PIXEL_WRONG;
}

/* Depths that are equal here need not be on another driver. But that is no reason for a whole draw that is missing. */
static bool try_depth_test(VrsEvidence *evidence, VrsChoices test) {
    VrsComparison *comparison = evidence->comparison;
    if (!want_deviations(evidence))
        return true;
    if (!vrs_render_variant(comparison, &(VrsVariant){.choices = test}))
        return false;
    DrawPixels *draws = calloc(comparison->decisions.draw_count + 1, sizeof *draws);
    if (!draws)
        return vrs_fail_memory(comparison->error);
    for (size_t pixel = 0; pixel < comparison->pixels; pixel++) {
        DrawPixels *draw = &draws[comparison->records[pixel].draw];
        draw->all++;
        draw->deviating += comparison->planes->classes[pixel] == VRS_PIXEL_WRONG;
    }
    vrs_deviations_classify(&evidence->deviations, comparison, allow_third_depth, draws);
    const bool ok = !evidence->deviations.count ||
                    admit_variant(evidence, (VrsVariant){.choices = test}, VRS_PIXEL_TIE, draw_remains, draws);
    free(draws);
    return ok;
}

/* Nor need those that the player and the variants take as equal to loaded ones have been so on that driver. */
static bool try_equal_depths(VrsEvidence *evidence) {
    const VrsComparison *comparison = evidence->comparison;
    bool ok = try_depth_test(evidence, (VrsChoices){.flips_equal_depths = true}) &&
              (!comparison->loads_foreign_depth || try_depth_test(evidence, (VrsChoices){.exact_depths = true}));
    for (uint32_t i = 0; ok && i < 2 && comparison->loads_depth; i++) {
        VrsChoices moved = vrs_imprecise_choices(comparison, i);
        moved.exact_depths = true;
        ok = try_depth_test(evidence, moved);
    }
    return ok;
}

static bool is_undrawn(const VrsComparison *comparison, const VrsDeviation *deviation, const void *unused) {
    return !comparison->records[vrs_deviation_pixel(comparison, deviation)].draw;
}

/* The plane of a sliver is ill-conditioned, so its depth has wide bounds. Where no fragment here has the depth that
 * another driver's pre-pass left, one that is as near as the test can allow may have had it there. */
static bool try_unmatched_depths(VrsEvidence *evidence) {
    const VrsVariant variant = {.choices.more_depth_slack = UINT8_MAX - 1};
    return !evidence->comparison->loads_foreign_depth || !has_few_deviations(evidence) ||
           (vrs_render_variant(evidence->comparison, &variant) &&
            admit_variant(evidence, variant, VRS_PIXEL_TIE, is_undrawn, NULL));
}

static bool try_on_structure(VrsEvidence *evidence, VrsVariant variant) {
    if (!vrs_want_evidence(&(VrsEvidence){.comparison = evidence->comparison, .mismatches = evidence->mismatches}))
        return true;
    if (!vrs_render_variant(evidence->comparison, &variant))
        return false;
    vrs_mismatches_add_variant(evidence->mismatches, evidence->comparison, false);
    return true;
}

/* Bounds do not say which neighbours may be equal, so mismatches are held against legal renderings. */
static bool try_structure(VrsEvidence *evidence) {
    const VrsComparison *comparison = evidence->comparison;
    const uint32_t traits = comparison->decisions.traits;
    bool ok =
        !(traits & VRS_DRAW_MULTISAMPLED) || try_on_structure(evidence, (VrsVariant){.choices.other_grouping = true});
    for (uint32_t earlier = 0; earlier <= comparison->has_earlier_passes; earlier++) {
        for (size_t i = 0; ok && i < VRS_COUNT(lod_biases); i++)
            ok = try_on_structure(evidence,
                                  (VrsVariant){.choices.lod_bias = lod_biases[i], .in_earlier_passes = earlier});
        for (uint32_t i = 0; ok && i < VRS_COUNT(diagonals); i++)
            ok = try_on_structure(
                evidence, (VrsVariant){.choices = vrs_imprecise_choices(comparison, i), .in_earlier_passes = earlier});
    }
    for (uint32_t seed = 1; ok && seed <= CENTROID_SEEDS && traits & VRS_DRAW_CENTROID; seed++)
        ok = try_on_structure(evidence, (VrsVariant){.choices.centroid_seed = seed});
    return ok;
}

/* Pixels may be equal in the base by chance, with other samples or layers below, and a tie may give them to other
 * fragments. Scrambled colours tell both. */
static bool confirm_structure(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    const VrsEvidence structure = {.comparison = comparison, .mismatches = evidence->mismatches};
    for (uint32_t i = 0; i < VRS_COUNT(diagonals) && vrs_want_evidence(&structure); i++) {
        VrsVariant variant = {.choices = vrs_imprecise_choices(comparison, i)};
        variant.choices.scramble = true;
        if (!vrs_render_variant(comparison, &variant))
            return false;
        for (VrsDiffPlane *plane = comparison->planes; i == 0 && plane < comparison->planes + comparison->plane_count;
             plane++)
            if (!(plane->scrambled = vrs_plane_keep(plane, comparison->error)))
                return false;
        vrs_mismatches_add_variant(evidence->mismatches, comparison, true);
        vrs_mismatches_drop_ties(evidence->mismatches, comparison);
    }
    return true;
}

/* The hull grows from one to the next. A pixel is named after the freedom that explains its last deviation. */
static bool (*const alternatives[])(VrsEvidence *) = {
    try_snapping,   try_alpha_to_coverage, try_sample_grouping, try_input_positions, try_earlier_passes,
    try_neighbours, try_unmatched_depths,  try_cracks,          try_equal_depths,
};

bool vrs_try_freedoms(VrsEvidence *evidence) {
    bool ok = try_undefined(evidence) && try_bounds(evidence);
    for (size_t i = 0; ok && i < VRS_COUNT(alternatives) && want_deviations(evidence); i++)
        ok = alternatives[i](evidence);
    return ok && try_structure(evidence) && confirm_structure(evidence);
}
