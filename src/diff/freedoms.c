#include "diff/freedoms.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/neighbours.h"
#include "rate/rules.h"
#include "simd/primitive.h"

#include <stdlib.h>

static const float lod_biases[] = {VRS_LOWEST_LOD_BIAS, VRS_HIGHEST_LOD_BIAS / 2, VRS_HIGHEST_LOD_BIAS};

/* A threshold in a shader may be crossed only between those. */
static const float finer_lod_biases[] = {0.125f, 0.25f, -0.125f, 0.375f, -0.25f, 0.625f, 0.75f, -0.375f};

/* Of the allowed error, in each pair of variants. A half moves a regular pattern of steps by one pixel. */
static const float error_shares[] = {1, 0.5f, 0.87f, 0.61f, 0.73f, 0.93f, 0.79f, 0.67f};

enum {
    CENTROID_SEEDS = 12,
    CRACK_SEEDS = 12,     /* each opens about half of the cracks that could reach a sample */
    THRESHOLD_ERRORS = 3, /* so many lookups' or functions' errors may add up before a threshold */
    PIXELS_PER_FEW = 500, /* more deviations than this are not what a threshold leaves */
    PERCENT_OF_A_VANISHED_DRAW = 75,
};

static const int8_t diagonals[4][2] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

/* Values are not monotonic in the level of detail or the position, so extremes may lie between the variants. */
static const VrsWidening lod_widening = {1.25f, 0.25f}, position_widening = {1.5f, 0.5f};
/* An error may have either sign, and several may add up. */
static const VrsWidening error_widening = {2, 2};

/* A driver that places inputs off centre does so throughout, so most deviations lean towards one of the variants. */
static const float least_agreement = 0.65f;

bool vrs_want_evidence(const VrsEvidence *evidence) {
    uint8_t *wanted = evidence->comparison->wanted;
    vrs_want_all(evidence->comparison, false);
    for (size_t i = 0; i < evidence->deviations.count; i++)
        wanted[evidence->deviations.items[i].cell] = true;
    for (size_t i = 0; i < evidence->mismatches->count; i++)
        wanted[evidence->mismatches->items[i].cell] = true;
    return evidence->deviations.count || evidence->mismatches->count;
}

static bool try_variant(VrsEvidence *evidence, VrsVariant variant, VrsWidening widening) {
    variant.in_earlier_passes = evidence->in_earlier_passes;
    if (!vrs_render_variant(evidence->comparison, &variant))
        return false;
    vrs_deviations_add_variant(&evidence->deviations, evidence->comparison, widening);
    vrs_mismatches_add_variant(evidence->mismatches, evidence->comparison, false);
    return true;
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

/* Steps take infinity for the largest finite value. But after blending or a resolve, the two are far apart. */
static bool try_overflow(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    bool any = false;
    for (size_t i = 0; i < evidence->deviations.count && !any; i++) {
        const VrsDeviation *deviation = &evidence->deviations.items[i];
        const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
        any =
            !vrs_texel_is_finite(plane, vrs_plane_texel(plane, plane->actual,
                                                        vrs_deviation_pixel(comparison, deviation), deviation->sample));
    }
    if (any && !try_variant(evidence, (VrsVariant){.choices.overflows_to_infinity = true}, (VrsWidening){1, 0}))
        return false;
    vrs_deviations_apply_allowance(&evidence->deviations, comparison, VRS_PIXEL_PRECISION);
    return true;
}

static bool try_lod_range(VrsEvidence *evidence) {
    for (size_t i = 0; i < VRS_COUNT(lod_biases); i++)
        if (!try_variant(evidence, (VrsVariant){.choices.lod_bias = lod_biases[i]}, lod_widening))
            return false;
    vrs_deviations_apply_allowance(&evidence->deviations, evidence->comparison, VRS_PIXEL_LOD_RANGE);
    return true;
}

/* Another driver may snap a vertex to the next point of its grid. */
static int32_t snapping_step(const VrsComparison *comparison) {
    return VRS_SUBPIXELS >> VRS_CLAMP(comparison->decisions.device->subpixel_bits, 4, VRS_SUBPIXEL_BITS);
}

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
                        .shader_error = sign * error_shares[pair % VRS_COUNT(error_shares)],
                        .unclipped_points = pair % 2,
                        .other_derivatives = pair % 2};
}

/* Where the least error gives another picture, as in a hash or between coplanar surfaces, one round says too little. */
static bool try_precision(VrsEvidence *evidence) {
    bool chaotic = true;
    for (uint32_t i = 0; i < 2 * VRS_COUNT(error_shares) && chaotic && vrs_want_evidence(evidence);) {
        for (const uint32_t end = i + VRS_COUNT(diagonals); i < end; i++)
            if (!try_variant(evidence, (VrsVariant){.choices = vrs_imprecise_choices(evidence->comparison, i)},
                             error_widening))
                return false;
        chaotic = vrs_deviations_apply_precision(&evidence->deviations, evidence->comparison);
    }
    return true;
}

/* The scheme is the driver's own. It is taken to lie between a blur and a much sharper level. */
static bool try_anisotropy(VrsEvidence *evidence) {
    if (!evidence->comparison->has_anisotropy || !evidence->deviations.count)
        return true;
    for (int sign = -1; sign <= 1; sign += 2) {
        if (!vrs_render_variant(evidence->comparison, &(VrsVariant){.choices.anisotropy = sign}))
            return false;
        vrs_deviations_add_variant(&evidence->deviations, evidence->comparison, error_widening);
    }
    vrs_deviations_share_in_cells(&evidence->deviations);
    vrs_deviations_drop_allowed(&evidence->deviations, evidence->comparison, VRS_PIXEL_ANISOTROPY);
    /* Without a linear filter, each probe may select any texel of the footprint. */
    static const int8_t probe_shifts[] = {1, -1, 2, -2};
    for (size_t i = 0;
         i < VRS_COUNT(probe_shifts) && evidence->comparison->has_nearest_anisotropy && vrs_want_evidence(evidence);
         i++)
        if (!try_variant(evidence, (VrsVariant){.choices.probe_shift = probe_shifts[i]}, error_widening))
            return false;
    vrs_deviations_share_in_cells(&evidence->deviations);
    vrs_deviations_apply_allowance(&evidence->deviations, evidence->comparison, VRS_PIXEL_ANISOTROPY);
    return true;
}

/* Each fragment's centroid may lie elsewhere, which upsets derivatives too. */
static bool try_centroids(VrsEvidence *evidence) {
    if (!(evidence->comparison->decisions.traits & VRS_DRAW_CENTROID))
        return true;
    for (uint32_t seed = 1; seed <= CENTROID_SEEDS && vrs_want_evidence(evidence); seed++) {
        if (!try_variant(evidence, (VrsVariant){.choices.centroid_seed = seed}, error_widening))
            return false;
        vrs_deviations_share_in_cells(&evidence->deviations);
        vrs_deviations_drop_allowed(&evidence->deviations, evidence->comparison, VRS_PIXEL_INPUT_POSITION);
    }
    vrs_deviations_apply_allowance(&evidence->deviations, evidence->comparison, VRS_PIXEL_INPUT_POSITION);
    return true;
}

static bool try_input_positions(VrsEvidence *evidence) {
    if (!(evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED) || !evidence->deviations.count)
        return true;
    float agreement = 0;
    for (size_t i = 0; i < VRS_COUNT(diagonals); i++) {
        const VrsVariant variant = {.choices.input_shift = {diagonals[i][0] * 0.375f, diagonals[i][1] * 0.375f}};
        if (!vrs_render_variant(evidence->comparison, &variant))
            return false;
        const float share = vrs_deviations_add_variant(&evidence->deviations, evidence->comparison, position_widening);
        agreement = VRS_MAX(agreement, share);
    }
    if (agreement < least_agreement)
        vrs_deviations_reset_allowance(&evidence->deviations);
    vrs_deviations_apply_allowance(&evidence->deviations, evidence->comparison, VRS_PIXEL_INPUT_POSITION);
    return true;
}

/* Of a pixel's several invocations, only those with Sample inputs are tied to their samples' places. */
static bool try_sample_grouping(VrsEvidence *evidence) {
    if (evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED &&
        !try_variant(evidence, (VrsVariant){.choices.other_grouping = true}, position_widening))
        return false;
    vrs_deviations_apply_allowance(&evidence->deviations, evidence->comparison, VRS_PIXEL_SAMPLE_GROUPING);
    return true;
}

static VrsPixelClass allow_partial_alpha(const VrsComparison *comparison, const VrsDeviation *deviation,
                                         const void *unused) {
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (!vrs_pixels_equal(plane, plane->base, plane->variant, vrs_deviation_pixel(comparison, deviation)))
            return VRS_PIXEL_ALPHA_TO_COVERAGE;
    return VRS_PIXEL_WRONG;
}

/* Wherever a partial alpha counts, any of the layers may show in any sample. */
static bool try_alpha_to_coverage(VrsEvidence *evidence) {
    for (int sign = -1; sign <= 1 && evidence->comparison->decisions.traits & VRS_DRAW_ALPHA_TO_COVERAGE; sign += 2) {
        if (!vrs_render_variant(evidence->comparison, &(VrsVariant){.choices.partial_alpha = sign}))
            return false;
        vrs_deviations_classify(&evidence->deviations, evidence->comparison, allow_partial_alpha, NULL);
    }
    return true;
}

/* A captured pass has its inputs as the driver made them, but one of a scene inherits the freedoms of those before. */
static bool try_earlier_passes(VrsEvidence *evidence) {
    evidence->in_earlier_passes = true;
    const bool ok = !evidence->comparison->has_earlier_passes || (try_lod_range(evidence) && try_precision(evidence));
    evidence->in_earlier_passes = false;
    return ok;
}

static bool try_neighbours(VrsEvidence *evidence) {
    return vrs_allow_by_neighbours(&evidence->deviations, evidence->comparison);
}

static VrsPixelClass allow_as_in_variant(const VrsComparison *comparison, const VrsDeviation *deviation,
                                         const void *unused) {
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    const size_t pixel = vrs_deviation_pixel(comparison, deviation);
    const uint8_t *variant = vrs_plane_texel(plane, plane->variant, pixel, deviation->sample);
    const float moved =
        vrs_texel_distance(plane, variant, vrs_plane_texel(plane, plane->base, pixel, deviation->sample));
    const float left =
        vrs_texel_distance(plane, variant, vrs_plane_texel(plane, plane->actual, pixel, deviation->sample));
    return left <= comparison->tolerance + moved * lod_widening.behind ? VRS_PIXEL_TIE : VRS_PIXEL_WRONG;
}

static bool has_few_deviations(const VrsEvidence *evidence) {
    return evidence->deviations.count &&
           evidence->deviations.count <= 1 + evidence->comparison->pixels / PIXELS_PER_FEW;
}

/* Only for the last few deviations: finer steps of the level of detail, each together with other errors. */
static bool try_thresholds(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    if (!has_few_deviations(evidence))
        return true;
    for (size_t i = 0; i < VRS_COUNT(finer_lod_biases) && evidence->deviations.count; i++) {
        VrsVariant variant = {.choices = vrs_imprecise_choices(comparison, i)};
        variant.choices.lod_bias = finer_lod_biases[i];
        variant.choices.shader_error *= THRESHOLD_ERRORS;
        if (!vrs_want_evidence(evidence) || !vrs_render_variant(comparison, &variant))
            return false;
        vrs_deviations_classify(&evidence->deviations, comparison, allow_as_in_variant, NULL);
        vrs_deviations_add_variant(&evidence->deviations, comparison, error_widening);
    }
    return try_neighbours(evidence);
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
        if (!vrs_want_evidence(evidence) || !vrs_render_variant(comparison, &(VrsVariant){.choices = choices}))
            return false;
        vrs_deviations_classify(&evidence->deviations, comparison, allow_as_in_variant, NULL);
    }
    return true;
}

/* Of the pixels in which a draw is the last. */
typedef struct DrawPixels {
    uint64_t all, deviating;
} DrawPixels;

static VrsPixelClass allow_equal_depth(const VrsComparison *comparison, const VrsDeviation *deviation,
                                       const void *draws) {
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    const size_t pixel = vrs_deviation_pixel(comparison, deviation);
    const DrawPixels *draw = (const DrawPixels *)draws + comparison->records[pixel].draw;
    if (100 * draw->deviating >= PERCENT_OF_A_VANISHED_DRAW * draw->all)
        return VRS_PIXEL_WRONG;
    /* Among three equal depths the middle one may win. That is believed only of a few pixels, and not where a
     * pre-pass makes every depth an equal one. */
    const bool few = !comparison->loads_depth && draw->deviating <= draw->all / PIXELS_PER_FEW;
    return few && !vrs_pixels_equal(plane, plane->base, plane->variant, pixel)
               ? VRS_PIXEL_TIE
               : allow_as_in_variant(comparison, deviation, NULL);
}

/* Depths that are equal here need not be on another driver. But that is no reason for a whole draw that is missing. */
static bool try_depth_test(VrsEvidence *evidence, VrsChoices test) {
    VrsComparison *comparison = evidence->comparison;
    if (!evidence->deviations.count)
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
    vrs_deviations_classify(&evidence->deviations, comparison, allow_equal_depth, draws);
    free(draws);
    return true;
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

/* Pixels may be equal in the base by chance, with other samples or layers below, and a tie may give them to other
 * fragments. Scrambled colours tell both. */
static bool confirm_structure(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    const VrsEvidence structure = {.comparison = comparison, .mismatches = evidence->mismatches};
    for (uint32_t i = 0; i < VRS_COUNT(diagonals) && vrs_want_evidence(&structure); i++) {
        VrsVariant variant = {.choices = vrs_imprecise_choices(comparison, i)};
        variant.choices.scramble = true;
        variant.choices.shader_error = 0;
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

/* The allowances add up. A pixel is named after the freedom that explains its last deviation. */
static bool (*const stages[])(VrsEvidence *) = {
    try_overflow,          try_lod_range,       try_precision,       try_anisotropy,     try_centroids,
    try_alpha_to_coverage, try_sample_grouping, try_input_positions, try_earlier_passes, try_neighbours,
    try_thresholds,        try_cracks,          try_equal_depths,    confirm_structure,
};

bool vrs_try_freedoms(VrsEvidence *evidence) {
    bool ok = try_undefined(evidence);
    for (size_t i = 0; ok && i < VRS_COUNT(stages) && vrs_want_evidence(evidence); i++)
        ok = stages[i](evidence);
    return ok;
}
