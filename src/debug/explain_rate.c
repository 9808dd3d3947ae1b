/* Reports on one decision, with no scene. */
#include "base/error.h"
#include "base/json.h"
#include "debug/decision.h"
#include "debug/text.h"
#include "rate/rules.h"

#include <vrsref/explain.h>

/* The first feature or property that the query needs and the device lacks, or NULL. */
static const char *find_missing_support(const VrsRateDevice *device, const VrsRateQuery *query) {
    const VrsRateInputs inputs = vrs_rate_inputs(query);
    const VkFragmentShadingRateCombinerOpKHR keep = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
                                             replace = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
    if (!device->rate_features.pipelineFragmentShadingRate)
        return "pipelineFragmentShadingRate";
    if ((query->has_primitive || inputs.ops[0] != keep) && !device->rate_features.primitiveFragmentShadingRate)
        return "primitiveFragmentShadingRate";
    if ((query->has_attachment || inputs.ops[1] != keep) && !device->rate_features.attachmentFragmentShadingRate)
        return "attachmentFragmentShadingRate";
    if ((inputs.ops[0] > replace || inputs.ops[1] > replace) &&
        !device->rate_properties.fragmentShadingRateNonTrivialCombinerOps)
        return "fragmentShadingRateNonTrivialCombinerOps";
    if (query->supersample_rates && !device->enum_features.supersampleFragmentShadingRates)
        return "supersampleFragmentShadingRates";
    if (query->no_invocation_rates && !device->enum_features.noInvocationFragmentShadingRates)
        return "noInvocationFragmentShadingRates";
    return NULL;
}

static char *refuse(const VrsProfile *profile, const char *feature, VrsError *error) {
    vrs_fail(error, "the profile \"%s\" lacks %s", vrs_profile_name(profile), feature);
    return NULL;
}

char *vrs_explain_rate(const VrsProfile *profile, const VrsRateQuery *query, VrsReportFormat format, VrsError *error) {
    const VrsRateDevice *device = vrs_profile_rate_device(profile);
    const char *missing = find_missing_support(device, query);
    if (missing)
        return refuse(profile, missing, error);
    VrsRateDecision decision;
    vrs_rate_decide(device, query, &decision);
    const VrsRateSet legal = vrs_rate_legal(device, query);
    const uint32_t samples = vrs_rate_inputs(query).samples;

    if (format == VRS_REPORT_JSON) {
        json_t *json = json_pack("{sssi}", "profile", vrs_profile_name(profile), "samples", (int)samples);
        vrs_put_decision(&json, &decision, legal);
        return vrs_json_finish(json, error);
    }
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    fprintf(text.stream, "On %s, with %u sample%s:\n", vrs_profile_name(profile), samples, samples == 1 ? "" : "s");
    vrs_print_decision(text.stream, &decision, legal, NULL);
    return vrs_text_finish(&text, error);
}

char *vrs_explain_density(const VrsProfile *profile, float density_x, float density_y, VrsReportFormat format,
                          VrsError *error) {
    if (!vrs_profile_rate_device(profile)->density_features.fragmentDensityMap)
        return refuse(profile, "fragmentDensityMap", error);
    const float density[] = {density_x, density_y};
    const VrsRate area = vrs_density_area(density_x, density_y);
    const VrsRateSet legal = vrs_density_legal(density_x, density_y);

    if (format == VRS_REPORT_JSON) {
        json_t *json = json_pack("{ss}", "profile", vrs_profile_name(profile));
        vrs_put_density(&json, density, area, legal);
        return vrs_json_finish(json, error);
    }
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    fprintf(text.stream, "On %s:\n", vrs_profile_name(profile));
    vrs_print_density(text.stream, density, area, legal, NULL);
    return vrs_text_finish(&text, error);
}
