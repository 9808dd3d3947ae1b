/* The one rate that a device reaches, given its choices, with the record of each step. */
#include "base/util.h"
#include "rate/rules.h"

typedef struct Decider {
    const VrsRateDevice *device;
    VrsRateInputs inputs;
    VrsRateDecision *decision;
} Decider;

static VrsRate record(const Decider *d, VrsRateStep step) {
    d->decision->steps[d->decision->step_count++] = step;
    return step.result;
}

static VrsRate change(const Decider *d, VrsRateStepKind kind, uint32_t value, VrsRate input, VrsRate result) {
    if (!vrs_rate_equal(input, result))
        record(d, (VrsRateStep){.kind = kind, .value = value, .input = input, .result = result});
    return result;
}

/* "Combining the Fragment Shading Rates": the device chooses in steps 1 and 4 of the clamp. */
static VrsRate clamp_size(const VrsRateDevice *device, VrsRate rate, uint32_t samples) {
    const VrsRateSet best = vrs_clamped_sizes(device, rate, samples, device->choices.transposes);
    /* The width is in a code's upper bits, so the wider of two rates has the higher code. */
    VrsRate clamped =
        vrs_rate_decode(device->choices.prefers_tall ? (uint32_t)__builtin_ctz(best) : vrs_log2(best), false);
    clamped.invocations = rate.invocations;
    return clamped;
}

static VrsRate cap_invocations(const Decider *d, VrsRate rate, uint32_t limit) {
    return change(d, VRS_STEP_CAP, limit, rate, (VrsRate){rate.width, rate.height, VRS_MIN(rate.invocations, limit)});
}

static VrsRate clamp_input(const Decider *d, VrsRate rate, uint32_t samples) {
    return change(d, VRS_STEP_CLAMP_INPUT, samples, rate, clamp_size(d->device, rate, samples));
}

/* The same section: a combiner's inputs should be clamped, and must be with fragmentShadingRateClampCombinerInputs. */
static VrsRate take_source(const Decider *d, VrsRateStepKind source) {
    const VrsRate rate = record(d, d->inputs.sources[source]);
    return d->device->choices.input_clamp == VRS_INPUT_CLAMP_ALL ? clamp_input(d, rate, d->inputs.samples) : rate;
}

static VrsRate clamp_first_result(const Decider *d, VrsRate rate) {
    const VrsInputClamp choice = d->device->choices.input_clamp;
    if (choice == VRS_INPUT_CLAMP_NONE)
        return rate;
    rate = clamp_input(d, rate, choice == VRS_INPUT_CLAMP_ALL ? d->inputs.samples : 1);
    return cap_invocations(d, rate, vrs_invocation_limit(d->device));
}

static VrsRate combine(const Decider *d, VkFragmentShadingRateCombinerOpKHR op, VrsRate left, VrsRate right) {
    const VrsRate rate = vrs_combine(d->device, op, left, right);
    record(d, (VrsRateStep){.kind = VRS_STEP_COMBINE, .value = op, .input = left, .right = right, .result = rate});
    return change(d, VRS_STEP_CANCEL, 0, rate, vrs_cancel(rate));
}

/* The same section: the second combiner's result is always clamped. "Extended Fragment Shading Rates" then caps the
 * invocations at rasterizationSamples and maxFragmentShadingRateInvocationCount. */
static VrsRate combine_and_clamp(const Decider *d) {
    const uint32_t samples = d->inputs.samples;
    VrsRate rate = take_source(d, VRS_STEP_PIPELINE);
    rate = combine(d, d->inputs.ops[0], rate, take_source(d, VRS_STEP_PRIMITIVE));
    rate = clamp_first_result(d, rate);
    rate = combine(d, d->inputs.ops[1], rate, take_source(d, VRS_STEP_ATTACHMENT));
    rate = change(d, VRS_STEP_CLAMP, samples, rate, clamp_size(d->device, rate, samples));
    return cap_invocations(d, rate, VRS_MIN(samples, vrs_invocation_limit(d->device)));
}

void vrs_rate_decide(const VrsRateDevice *device, const VrsRateQuery *query, VrsRateDecision *decision) {
    const Decider d = {device, vrs_rate_inputs(query), decision};
    *decision = (VrsRateDecision){.illegal = vrs_has_illegal_source(&d.inputs)};

    VrsRate rate = combine_and_clamp(&d);
    decision->clamped = !vrs_rate_equal(rate, vrs_requested_rate(device, &d.inputs));

    /* The conditions of "Combining the Fragment Shading Rates" set the size, and say nothing of the enums. */
    const uint32_t forcing = vrs_forcing_conditions(device, query->conditions);
    const bool overrides_none = rate.invocations == 0 && query->dynamic && device->choices.forces_dynamic_none;
    decision->forced = forcing && (vrs_rate_area(rate) > 1 || overrides_none);
    if (decision->forced)
        rate = change(&d, VRS_STEP_FORCE, forcing, rate, VRS_RATE_1X1);

    /* "Sample Shading" sets the fewest invocations. */
    const uint32_t invocations = vrs_sample_shading_invocations(query, d.inputs.samples);
    if (rate.invocations != 0 && rate.invocations < invocations)
        rate = change(&d, VRS_STEP_SAMPLE_SHADING, query->conditions & VRS_SAMPLE_SHADING_CONDITIONS, rate,
                      (VrsRate){1, 1, invocations});

    decision->rate = rate;
    /* The built-in ShadingRateKHR, which only the NV extension lets report a count. */
    decision->built_in = vrs_rate_code(d.inputs.enums ? rate : (VrsRate){rate.width, rate.height, 1});
}
