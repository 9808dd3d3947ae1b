/* Warnings about a draw whose rate is not what its author probably expects. */
#include "base/util.h"
#include "raster/observers/warnings.h"
#include "rate/rules.h"
#include "rate/words.h"

#include <stdio.h>

#define NAME(rate) (vrs_rate_name(rate).text)

static void check_stages(const VrsWarner *warner, const VrsDrawFacts *draw) {
    if (draw->drops_primitive_rate)
        vrs_warn(warner, draw, "primitive-rate-dropped", "write it in a geometry shader; a tessellation shader cannot",
                 "the vertex shader's primitive rate has no effect, because only the last stage's counts");
    if (draw->mesh_faults & VRS_MESH_TOO_MANY_OUTPUTS)
        vrs_warn(warner, draw, "mesh-output-undefined", "raise max_vertices or max_primitives",
                 "the mesh shader sets more vertices or primitives than it declares");
    if (draw->mesh_faults & VRS_MESH_INDEX_PAST_END)
        vrs_warn(warner, draw, "mesh-output-undefined",
                 "count every vertex in SetMeshOutputsEXT, or cull the primitive",
                 "a primitive of the mesh shader has an index past its vertices, and is not drawn");
}

/* Engines set a placeholder rate for REPLACE to overwrite, and KEEP alone would shade the pass at that. */
static void report_replaced_rate(const VrsWarner *warner, const VrsDrawFacts *draw, VrsRate rate, uint32_t slot) {
    char cure[128];
    snprintf(cure, sizeof cure,
             "if 1x1 is meant, set the pipeline's rate to 1x1; to shade at %s, make that combiner KEEP", NAME(rate));
    vrs_warn(warner, draw, "pipeline-rate-unused", cure,
             "the pipeline's %s has no effect: combinerOps[%u] replaces it by the %s rate, which is absent and so 1x1",
             NAME(rate), slot, vrs_step_name(VRS_STEP_PRIMITIVE + slot));
}

/* The primitive's rate must get past both combiners. */
static void report_unused_source(const VrsWarner *warner, const VrsDrawFacts *draw, const VrsRateInputs *inputs,
                                 uint32_t slot) {
    const bool is_kept_out = inputs->ops[slot] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
    const bool is_replaced = slot == 0 && inputs->ops[1] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
    if (!is_kept_out && !is_replaced)
        return;
    const char *or_max =
        warner->pass->device->rate_properties.fragmentShadingRateNonTrivialCombinerOps ? " or MAX" : "";
    char cure[128];
    if (is_kept_out && is_replaced)
        snprintf(cure, sizeof cure, "make that combiner REPLACE%s, and combinerOps[1] KEEP%s", or_max, or_max);
    else if (is_replaced)
        snprintf(cure, sizeof cure, "make that combiner KEEP%s", or_max);
    else
        snprintf(cure, sizeof cure, "make that combiner REPLACE%s; without a shading-rate state both are KEEP", or_max);
    vrs_warn(warner, draw, slot ? "attachment-rate-unused" : "primitive-rate-unused", cure,
             "the %s rate has no effect, because combinerOps[%u] is %s", vrs_step_name(VRS_STEP_PRIMITIVE + slot),
             is_kept_out ? slot : 1, is_kept_out ? "KEEP" : "REPLACE");
}

static void check_combiners(const VrsWarner *warner, const VrsDrawFacts *draw) {
    const VrsRateInputs inputs = vrs_rate_inputs(&draw->query);
    const VrsValueSet not_1x1 = ~vrs_value_bit(0);
    const bool present[] = {draw->query.has_primitive, draw->query.has_attachment};
    const VrsValueSet values[] = {draw->primitive_values, warner->attachment_values};
    for (uint32_t slot = 0; slot < VRS_COUNT(inputs.ops); slot++) {
        if (present[slot] && values[slot] & not_1x1)
            report_unused_source(warner, draw, &inputs, slot);
        if (!present[slot] && inputs.ops[slot] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR &&
            vrs_rate_area(inputs.sources[VRS_STEP_PIPELINE].result) > 1 &&
            !(slot == 0 ? present[1] && inputs.ops[1] == inputs.ops[0] : present[0] && inputs.ops[0] == inputs.ops[1]))
            report_replaced_rate(warner, draw, inputs.sources[VRS_STEP_PIPELINE].result, slot);
    }
}

static void report_forcing(const VrsWarner *warner, const VrsDrawFacts *draw, const VrsRateStep *step) {
    for (uint32_t conditions = step->value; conditions; conditions &= conditions - 1) {
        const VrsConditionWords *words = vrs_condition_words(conditions);
        vrs_warn(warner, draw, "forced-1x1", words->cure, "%s is shaded at 1x1, because %s%s%s", NAME(step->input),
                 words->cause, words->property ? " and the device lacks " : "", words->property ? words->property : "");
    }
}

/* A product beyond 4x4 is meant to saturate, so that alone is no surprise. */
static VrsRate expected_rate(const VrsRateDevice *device, const VrsRateInputs *inputs) {
    const VrsRate rate = vrs_requested_rate(device, inputs);
    return (VrsRate){VRS_MIN(rate.width, VRS_MAX_RATE_SIDE), VRS_MIN(rate.height, VRS_MAX_RATE_SIDE),
                     VRS_MIN(rate.invocations, VRS_MAX_RATE_INVOCATIONS)};
}

/* What has been said of a draw, so that it is said once. */
typedef struct Reported {
    bool forced, illegal;
    VrsRateSet clamped;
} Reported;

static void check_decision(const VrsWarner *warner, const VrsDrawFacts *draw, const VrsRateQuery *query,
                           Reported *reported) {
    const VrsRateInputs inputs = vrs_rate_inputs(query);
    VrsRateDecision decision;
    vrs_rate_decide(warner->pass->device, query, &decision);
    if (inputs.sources[VRS_STEP_PRIMITIVE].illegal && !reported->illegal)
        vrs_warn(warner, draw, "illegal-primitive-rate", VRS_ENCODING_CURE,
                 "the shader writes %u%s to PrimitiveShadingRateKHR, which is no legal rate", query->primitive,
                 query->primitive == VRS_RATE_CODE_COUNT ? " or more" : "");
    reported->illegal |= inputs.sources[VRS_STEP_PRIMITIVE].illegal;

    for (uint32_t i = 0; i < decision.step_count && !reported->forced; i++)
        if (decision.steps[i].kind == VRS_STEP_FORCE)
            report_forcing(warner, draw, &decision.steps[i]);
    reported->forced |= decision.forced;

    const VrsRate expected = expected_rate(warner->pass->device, &inputs);
    if (!decision.clamped || decision.forced || decision.illegal || vrs_rate_equal(expected, decision.rate) ||
        reported->clamped & vrs_rate_bit(expected))
        return;
    reported->clamped |= vrs_rate_bit(expected);
    vrs_warn(warner, draw, "rate-clamped",
             "ask for a rate that the device offers at this sample count; `vrsref profile` lists them",
             "%s is shaded at %s, because of the device's limits at %u sample%s", NAME(expected), NAME(decision.rate),
             inputs.samples, inputs.samples == 1 ? "" : "s");
}

void vrs_warn_about_draw(const VrsWarner *warner, const VrsDrawFacts *draw) {
    check_stages(warner, draw);
    if (warner->pass->density.texels)
        return;
    check_combiners(warner, draw);
    Reported reported = {0};
    VrsRateQuery query = draw->query;
    for (VrsValueSet primitives = VRS_MAX(draw->primitive_values, 1); primitives; primitives &= primitives - 1)
        for (VrsValueSet texels = VRS_MAX(warner->attachment_values, 1); texels; texels &= texels - 1) {
            query.primitive = __builtin_ctz(primitives);
            query.attachment = __builtin_ctz(texels);
            check_decision(warner, draw, &query, &reported);
        }
}
