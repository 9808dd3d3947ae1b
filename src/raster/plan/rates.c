#include "raster/plan/rates.h"

#include "base/util.h"
#include "rate/rules.h"

#include <string.h>

static uint32_t conditions_of(const VrsPlan *plan) {
    const VrsMultisampleState *multisample = &plan->state.output.multisample;
    const uint32_t traits = plan->linkage.fragment_traits, all_samples = (1u << multisample->samples) - 1;
    return (multisample->sample_shading ? VRS_CONDITION_SAMPLE_SHADING : 0) |
           (traits & VRS_SHADER_HAS_SAMPLE_BUILT_IN ? VRS_CONDITION_SAMPLE_BUILT_IN : 0) |
           (traits & VRS_SHADER_READS_SAMPLE_INPUT ? VRS_CONDITION_SAMPLE_INPUT : 0) |
           (~multisample->mask & all_samples ? VRS_CONDITION_SAMPLE_MASK : 0) |
           (traits & VRS_SHADER_HAS_SAMPLE_MASK ? VRS_CONDITION_SHADER_SAMPLE_MASK : 0) |
           (traits & VRS_SHADER_HAS_DEPTH_OUTPUT ? VRS_CONDITION_DEPTH_STENCIL_WRITE : 0) |
           (plan->dilation ? VRS_CONDITION_CONSERVATIVE : 0) |
           (traits & VRS_SHADER_INTERLOCKS ? VRS_CONDITION_INTERLOCK : 0) |
           (multisample->custom_locations ? VRS_CONDITION_SAMPLE_LOCATIONS : 0);
}

static uint32_t open_conditions_of(const VrsLinkage *linkage) {
    const uint32_t traits = linkage->fragment_traits;
    const bool exports = vrs_exports(linkage, VRS_SLOT_FRAG_DEPTH) || vrs_exports(linkage, VRS_SLOT_FRAG_STENCIL_REF);
    return (traits & VRS_SHADER_HAS_SAMPLE_INPUT && !(traits & VRS_SHADER_READS_SAMPLE_INPUT)
                ? VRS_CONDITION_SAMPLE_INPUT
                : 0) |
           (traits & VRS_SHADER_HAS_DEPTH_OUTPUT && !exports ? VRS_CONDITION_DEPTH_STENCIL_WRITE : 0);
}

static VrsRateQuery query_of(const VrsPlan *plan, const VrsPassInfo *pass) {
    const VrsPipelineRateState *rate = &plan->state.pre_raster.rate;
    return (VrsRateQuery){
        .size_state = {.fragmentSize = rate->size, .combinerOps = {rate->combiners[0], rate->combiners[1]}},
        .enum_state = {.shadingRateType = rate->type,
                       .shadingRate = rate->nv_rate,
                       .combinerOps = {rate->combiners[0], rate->combiners[1]}},
        .dynamic = rate->dynamic,
        .has_primitive = plan->linkage.outputs[VRS_SLOT_PRIMITIVE_SHADING_RATE] != VRS_ABSENT,
        .has_attachment = pass->rate_attachment.data,
        .supersample_rates = pass->features.supersample,
        .no_invocation_rates = pass->features.no_invocation,
        .samples = plan->samples,
        .conditions = conditions_of(plan),
        .open_conditions = open_conditions_of(&plan->linkage),
        .min_sample_shading = plan->state.output.multisample.min_sample_shading};
}

VrsFinalRate vrs_final_rate(VrsRate rate, uint32_t samples, uint32_t built_in) {
    return (VrsFinalRate){vrs_size_code(rate), (uint8_t)VRS_MIN(rate.invocations, samples), (uint8_t)built_in};
}

static void decide_all(VrsPlan *plan, const VrsPassInfo *pass) {
    VrsRateQuery query = plan->query;
    for (query.primitive = 0; query.primitive < vrs_table_values(query.has_primitive); query.primitive++)
        for (query.attachment = 0; query.attachment < vrs_table_values(query.has_attachment); query.attachment++) {
            VrsRateDecision decision;
            vrs_rate_decide(pass->device, &query, &decision);
            plan->rates[query.primitive][query.attachment] =
                vrs_final_rate(decision.rate, query.samples, decision.built_in);
        }
}

/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): a false difference only costs another table. */
static void recall_or_decide(VrsPlan *plan, const VrsPassInfo *pass, VrsRateTables *tables) {
    if (memcmp(&tables->device, pass->device, sizeof tables->device) != 0) {
        memcpy(&tables->device, pass->device, sizeof tables->device);
        tables->made = 0;
    }
    for (uint32_t n = 0; n < VRS_MIN(tables->made, VRS_RECENT_RATE_TABLES); n++)
        if (memcmp(&tables->recent[n].query, &plan->query, sizeof plan->query) == 0) {
            memcpy(plan->rates, tables->recent[n].rates, sizeof plan->rates);
            return;
        }
    decide_all(plan, pass);
    const uint32_t slot = tables->made++ % VRS_RECENT_RATE_TABLES;
    memcpy(&tables->recent[slot].query, &plan->query, sizeof plan->query);
    memcpy(tables->recent[slot].rates, plan->rates, sizeof plan->rates);
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

void vrs_plan_rates(VrsPlan *plan, const VrsPassInfo *pass, VrsRateTables *tables) {
    const VrsRateQuery query = plan->query = query_of(plan, pass);
    const VrsRateInputs inputs = vrs_rate_inputs(&query);
    plan->pipeline_rate = (uint8_t)inputs.sources[VRS_STEP_PIPELINE].value;
    plan->enums = inputs.enums;
    plan->whole_pixels =
        !(query.conditions & VRS_SAMPLE_SHADING_CONDITIONS) && pass->device->choices.supersamples_at_center;
    recall_or_decide(plan, pass, tables);
    for (uint32_t primitive = 0; primitive < vrs_table_values(query.has_primitive); primitive++) {
        VrsFinalRate *row = plan->rates[primitive];
        for (uint32_t attachment = 0; attachment < vrs_table_values(query.has_attachment); attachment++)
            plan->skips_cells |= !row[attachment].invocations;
        /* A density map sets the size. Sample shading still sets the invocations. */
        for (uint32_t size = 0; plan->density && size < VRS_SIZE_CODES; size++)
            row[size] = (VrsFinalRate){(uint8_t)size, row[0].invocations, 0};
    }
}
