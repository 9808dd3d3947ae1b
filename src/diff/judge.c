#include "diff/judge.h"

#include "base/png.h"
#include "diff/causes.h"
#include "diff/classes.h"
#include "diff/gaps.h"
#include "diff/measured_causes.h"
#include "diff/revealing.h"
#include "measure/commands.h"

#include <stdio.h>

static bool class_pixels(VrsComparison *comparison, VrsMeasuredRates *measured, VrsMismatches *mismatches,
                         VrsFullVerdict *verdict) {
    if (!vrs_judge_measured(measured, comparison) || !vrs_class_pixels(comparison, mismatches, &verdict->survey))
        return false;
    vrs_mark_wrong_rates(measured, comparison);
    return !*verdict->survey.problem.message ||
           vrs_verdict_note(verdict, verdict->survey.problem.message, comparison->error);
}

/* Under a density map many areas are legal, so a map that is shifted or flipped shows best in the picture. */
static bool name_causes(VrsComparison *comparison, const VrsMeasuredRates *measured, VrsRegions *regions,
                        const VrsMismatches *mismatches) {
    if (vrs_has_density_map(&comparison->decisions))
        return vrs_name_causes(comparison, regions, mismatches) &&
               vrs_name_measured_causes(measured, comparison, regions);
    return vrs_name_measured_causes(measured, comparison, regions) && vrs_name_causes(comparison, regions, mismatches);
}

static bool note_shared_plays(const VrsScenePass *pass, VrsFullVerdict *verdict, VrsError *error) {
    const uint32_t blended = verdict->public.measured_pixels ? vrs_count_blended_draws(pass) : 0;
    if (blended < VRS_MOST_PLAYS)
        return true;
    char note[160];
    snprintf(
        note, sizeof note,
        "%u draws blend, and take turns over %d plays: where two of one play overlap, the lower is judged by the picture alone",
        blended, VRS_MOST_PLAYS - 1);
    return vrs_verdict_note(verdict, note, error);
}

static bool note_lost_alpha(const VrsDiffPlane *plane, VrsFullVerdict *verdict, VrsError *error) {
    return !plane->as_png || plane->opaque || !vrs_rgba_is_opaque(plane->actual, plane->pixels) ||
           vrs_rgba_is_opaque(plane->reference, plane->pixels) ||
           vrs_verdict_note(verdict,
                            "the picture has alpha, and the golden has none: it may have been lost in an image editor",
                            error);
}

bool vrs_judge_planes(VrsComparison *comparison, VrsMeasuredRates *measured, VrsFullVerdict *verdict) {
    const VrsScenePass *pass = &comparison->scene->passes[comparison->pass];
    comparison->starts_undefined |= vrs_has_undefined_inputs(comparison->scene, comparison);
    VrsMismatches mismatches = {0};
    VrsRegions regions = {0};
    const bool ok =
        class_pixels(comparison, measured, &mismatches, verdict) && vrs_check_classes(pass, comparison, verdict) &&
        vrs_regions_find(&regions, comparison) && (regions.count || vrs_check_results(comparison, &verdict->public)) &&
        name_causes(comparison, measured, &regions, &mismatches) &&
        vrs_measure_revealing(comparison, measured->seen, &verdict->public.coarse_pixels,
                              &verdict->public.revealing_pixels) &&
        vrs_verdict_add_measured(verdict, comparison, measured) &&
        note_lost_alpha(comparison->planes, verdict, comparison->error) &&
        note_shared_plays(pass, verdict, comparison->error) && vrs_verdict_conclude(verdict, comparison, &regions);
    vrs_regions_finish(&regions);
    vrs_mismatches_finish(&mismatches);
    return ok;
}
