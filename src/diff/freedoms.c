#include "diff/freedoms.h"

#include "base/util.h"
#include "diff/depth_ties.h"
#include "diff/lines.h"
#include "diff/neighbours.h"
#include "rate/rules.h"

enum {
    SNAPPING_VARIANTS = 8,
    CENTROID_SEEDS = 12,
    PIXELS_PER_FEW = 500,             /* more deviations than one in so many are not what cracks leave */
    CRACK_VARIANTS = VRS_CHANCE_BITS, /* each opens about half of the cracks that could reach a sample */
};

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

static bool is_of_color(const VrsComparison *comparison, const VrsDeviation *deviation) {
    return comparison->planes[deviation->plane].aspect == VK_IMAGE_ASPECT_COLOR_BIT;
}

/* Bounds hold all freedoms of a value at once. A deviation is named after the one that its pixel depends on. */
static bool name_freedoms(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    const VrsDeviations *deviations = &evidence->deviations;
    vrs_want_all(comparison, false);
    for (size_t i = 0; i < deviations->count; i++)
        comparison->wanted[deviations->items[i].cell] |= is_of_color(comparison, &deviations->items[i]);
    if (vrs_wants_any(comparison) &&
        !vrs_render_variant(comparison, &(VrsVariant){.choices.lod_bias = VRS_HIGHEST_LOD_BIAS}))
        return false;
    for (size_t i = 0; i < deviations->count; i++) {
        VrsDeviation *deviation = &deviations->items[i];
        if (!is_of_color(comparison, deviation))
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
    vrs_want_deviations(evidence);
    if (!vrs_survey_bounds(evidence->survey, &evidence->bounds))
        return false;
    for (size_t i = 0; i < evidence->deviations.count; i++)
        vrs_deviation_admit_bounds(&evidence->deviations.items[i], &evidence->bounds);
    vrs_deviations_drop_admitted(&evidence->deviations, evidence->comparison);
    return true;
}

static bool try_snapping(VrsEvidence *evidence) {
    for (uint32_t i = 0; i < SNAPPING_VARIANTS; i++)
        if (!vrs_try_variant(evidence, (VrsVariant){.choices = vrs_imprecise_choices(evidence->comparison, i)},
                             VRS_PIXEL_TIE))
            return false;
    return true;
}

/* "Interpolation Decorations": under multisampling, an input may be taken anywhere in its fragment. */
static bool try_input_positions(VrsEvidence *evidence) {
    for (uint32_t i = 0; i < VRS_DIAGONALS && evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED; i++) {
        const VrsChoices choices = {.input_shift = {vrs_diagonals[i][0] * 0.5f, vrs_diagonals[i][1] * 0.5f}};
        if (!vrs_try_variant(evidence, (VrsVariant){.choices = choices}, VRS_PIXEL_INPUT_POSITION))
            return false;
    }
    return true;
}

/* Of a pixel's several invocations, only those with Sample inputs are tied to their samples' places. */
static bool try_sample_grouping(VrsEvidence *evidence) {
    return !(evidence->comparison->decisions.traits & VRS_DRAW_MULTISAMPLED) ||
           vrs_try_variant(evidence, (VrsVariant){.choices.other_grouping = true}, VRS_PIXEL_SAMPLE_GROUPING);
}

/* Wherever a partial alpha counts, it may cover any sample, and so decide later depth tests. */
static bool try_alpha_to_coverage(VrsEvidence *evidence) {
    return !(evidence->comparison->decisions.traits & VRS_DRAW_ALPHA_TO_COVERAGE) ||
           (vrs_try_variant(evidence, (VrsVariant){.choices.partial_alpha = -1}, VRS_PIXEL_ALPHA_TO_COVERAGE) &&
            vrs_try_variant(evidence, (VrsVariant){.choices.partial_alpha = 1}, VRS_PIXEL_ALPHA_TO_COVERAGE));
}

/* "Tessellation" leaves open how the points are joined, in which order the primitives come, which corner is the first,
 * and where a fractional edge has its two short segments. Levels and coordinates need have only so much precision. */
static const VrsTessellatorChoices tessellators[] = {
    {.fine_coordinates = true},
    {.other_diagonals = true},
    {.backwards = true, .turn = 1},
    {.turn = 2},
    {.other_diagonals = true, .backwards = true, .turn = 1},
    {.other_diagonals = true, .turn = 2},
    {.short_segments = VRS_SHORT_AT_ENDS},
    {.short_segments = VRS_SHORT_IN_MIDDLE},
    {.short_segments = VRS_SHORT_AT_ENDS, .other_diagonals = true},
    {.short_segments = VRS_SHORT_IN_MIDDLE, .other_diagonals = true},
    {.level_error = 0x1p-16f},
    {.level_error = -0x1p-16f},
};

static bool try_tessellators(VrsEvidence *evidence) {
    for (size_t i = 0; i < VRS_COUNT(tessellators) && evidence->comparison->decisions.traits & VRS_DRAW_TESSELLATED;
         i++)
        if (!vrs_try_variant(evidence, (VrsVariant){.choices.tessellator = tessellators[i]}, VRS_PIXEL_TESSELLATION))
            return false;
    return true;
}

static const float lod_biases[] = {VRS_LOWEST_LOD_BIAS, VRS_HIGHEST_LOD_BIAS};

/* The passes before leave an end of their bounds in each colour: the high one in these pixels of each cell. */
static bool try_inherited_ends(VrsEvidence *evidence, VrsChoices choices, uint64_t high, VrsPixelClass freedom) {
    VrsBoundsRequest request;
    if (!vrs_start_request(evidence->comparison, &request))
        return false;
    request.leaves_ends = true;
    request.high_ends = high;
    choices.bounds = &request;
    const bool ok = vrs_try_variant(evidence, (VrsVariant){.choices = choices, .in_earlier_passes = true}, freedom);
    vrs_finish_request(&request);
    return ok;
}

/* A captured pass has its inputs as the driver made them, but one of a scene inherits the freedoms of those before.
 * All low and all high hold what rises or falls with its inputs. Ends that alternate are for differences of texels. */
static bool try_earlier_passes(VrsEvidence *evidence) {
    const uint64_t alternating = 0x6996966996696996u, high_ends[] = {0, UINT64_MAX, alternating, ~alternating};
    const VrsComparison *comparison = evidence->comparison;
    bool ok = true;
    if (!comparison->has_earlier_passes)
        return true;
    for (size_t i = 0; ok && i < VRS_COUNT(lod_biases); i++)
        ok = vrs_try_variant(evidence, (VrsVariant){.choices.lod_bias = lod_biases[i], .in_earlier_passes = true},
                             VRS_PIXEL_LOD_RANGE);
    for (size_t i = 0; ok && i < VRS_COUNT(high_ends); i++)
        ok = try_inherited_ends(evidence, (VrsChoices){0}, high_ends[i], VRS_PIXEL_PRECISION);
    for (uint32_t i = 0; ok && i < SNAPPING_VARIANTS; i++)
        ok = try_inherited_ends(evidence, vrs_imprecise_choices(comparison, i), high_ends[i / VRS_DIAGONALS],
                                VRS_PIXEL_TIE);
    return ok;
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
    for (uint32_t i = 0; i < CRACK_VARIANTS && has_few_deviations(evidence); i++) {
        const VrsChoices choices = {.seed = i / 2,
                                    .snaps_draws_apart = true,
                                    .snap_noise = (int8_t)((i % 2 ? -1 : 1) * vrs_snapping_step(comparison))};
        if (!vrs_try_variant(evidence, (VrsVariant){.choices = choices}, VRS_PIXEL_TIE))
            return false;
    }
    return true;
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
        for (uint32_t i = 0; ok && i < VRS_DIAGONALS; i++)
            ok = try_on_structure(
                evidence, (VrsVariant){.choices = vrs_imprecise_choices(comparison, i), .in_earlier_passes = earlier});
    }
    for (size_t i = 0; ok && i < VRS_COUNT(tessellators) && traits & VRS_DRAW_TESSELLATED; i++)
        ok = try_on_structure(evidence, (VrsVariant){.choices.tessellator = tessellators[i]});
    for (uint32_t seed = 1; ok && seed <= CENTROID_SEEDS && traits & VRS_DRAW_CENTROID; seed++)
        ok = try_on_structure(evidence, (VrsVariant){.choices.centroid_seed = seed});
    return ok;
}

/* Pixels may be equal in the base by chance, with other samples or layers below, and a tie may give them to other
 * fragments. Scrambled colours tell both. */
static bool confirm_structure(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    const VrsEvidence structure = {.comparison = comparison, .mismatches = evidence->mismatches};
    for (uint32_t i = 0; i < VRS_DIAGONALS && vrs_want_evidence(&structure); i++) {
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
    vrs_try_loose_lines,      try_snapping,        try_tessellators,     try_alpha_to_coverage,
    try_sample_grouping,      try_input_positions, try_earlier_passes,   vrs_try_neighbours,
    vrs_try_unmatched_depths, try_cracks,          vrs_try_equal_depths,
};

bool vrs_try_freedoms(VrsEvidence *evidence) {
    bool ok = try_undefined(evidence) && try_bounds(evidence);
    for (size_t i = 0; ok && i < VRS_COUNT(alternatives) && vrs_want_deviations(evidence); i++)
        ok = alternatives[i](evidence);
    return ok && try_structure(evidence) && confirm_structure(evidence);
}
