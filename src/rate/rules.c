#include "rate/rules.h"

#include "base/util.h"
#include "rate/attachment.h"

/* Products stop here, to fit a byte. No clamp can tell this from anything larger. */
enum { LARGEST_FACTOR = 128 };

static uint8_t power_of_two_within(uint32_t value, uint32_t limit) {
    return 1 << vrs_log2(VRS_CLAMP(value, 1, limit));
}

/* A primitive's value has no side of 8 and no other bits (VUID-PrimitiveShadingRateKHR-04487 to 04489), and "Attachment
 * Fragment Shading Rate" forbids a side above 4. "Extended Fragment Shading Rates" ties each enum to a feature. */
static VrsRateStep coded_source(const VrsRateQuery *query, VrsRateStepKind kind, uint32_t value, bool enums) {
    const VrsRate rate = vrs_rate_decode(value, enums);
    const bool lacks_feature =
        rate.invocations == 0 ? !query->no_invocation_rates : rate.invocations > 1 && !query->supersample_rates;
    const uint32_t counted = kind == VRS_STEP_ATTACHMENT ? vrs_attachment_value(value, enums) : value;
    const bool too_large = counted >= VRS_RATE_CODE_COUNT || VRS_MAX(rate.width, rate.height) > VRS_MAX_RATE_SIDE;
    return (VrsRateStep){.kind = kind, .value = value, .result = rate, .illegal = lacks_feature || too_large};
}

/* Each of "Pipeline Fragment Shading Rate", the built-in PrimitiveShadingRateKHR and "Attachment Fragment Shading Rate"
 * says that an absent rate is 1x1. */
static VrsRateStep absent_source(VrsRateStepKind kind) {
    return (VrsRateStep){.kind = kind, .result = VRS_RATE_1X1, .absent = true};
}

/* Each side is 1, 2 or 4: VUID-VkGraphicsPipelineCreateInfo-pDynamicState-04494 to 04499. */
static VrsRateStep sized_source(VkExtent2D size) {
    if (size.width == 0 && size.height == 0)
        return absent_source(VRS_STEP_PIPELINE);
    const VrsRate rate = {power_of_two_within(size.width, VRS_MAX_RATE_SIDE),
                          power_of_two_within(size.height, VRS_MAX_RATE_SIDE), 1};
    return (VrsRateStep){.kind = VRS_STEP_PIPELINE,
                         .value = vrs_rate_code(rate),
                         .result = rate,
                         .illegal = rate.width != size.width || rate.height != size.height};
}

/* "Extended Fragment Shading Rates": VkFragmentShadingRateTypeNV selects one pipeline struct, and either of the two
 * features makes the other sources enums. */
VrsRateInputs vrs_rate_inputs(const VrsRateQuery *query) {
    const bool enums = query->supersample_rates || query->no_invocation_rates;
    const bool by_enum = query->enum_state.shadingRateType == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV;
    VrsRateInputs inputs = {
        .sources = {by_enum ? coded_source(query, VRS_STEP_PIPELINE, query->enum_state.shadingRate, true)
                            : sized_source(query->size_state.fragmentSize),
                    query->has_primitive ? coded_source(query, VRS_STEP_PRIMITIVE, query->primitive, enums)
                                         : absent_source(VRS_STEP_PRIMITIVE),
                    query->has_attachment ? coded_source(query, VRS_STEP_ATTACHMENT, query->attachment, enums)
                                          : absent_source(VRS_STEP_ATTACHMENT)},
        .samples = power_of_two_within(query->samples, VK_SAMPLE_COUNT_64_BIT),
        .enums = enums,
    };
    for (size_t i = 0; i < VRS_COUNT(inputs.ops); i++) {
        const uint32_t op = by_enum ? query->enum_state.combinerOps[i] : query->size_state.combinerOps[i];
        inputs.ops[i] =
            op <= VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MUL_KHR ? op : VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
    }
    return inputs;
}

/* "Combining the Fragment Shading Rates": whether KEEP and REPLACE let this source reach the final rate. */
static bool source_counts(const VrsRateInputs *inputs, VrsRateStepKind source) {
    if (source == VRS_STEP_ATTACHMENT)
        return inputs->ops[1] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
    const VkFragmentShadingRateCombinerOpKHR drops_it = source == VRS_STEP_PRIMITIVE
                                                            ? VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR
                                                            : VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
    return inputs->ops[0] != drops_it && inputs->ops[1] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
}

bool vrs_has_illegal_source(const VrsRateInputs *inputs) {
    for (VrsRateStepKind source = 0; source <= VRS_STEP_ATTACHMENT; source++)
        if (inputs->sources[source].illegal && source_counts(inputs, source))
            return true;
    return false;
}

static uint8_t multiply(uint32_t a, uint32_t b) {
    return VRS_MIN(a * b, LARGEST_FACTOR);
}

/* The limit fragmentShadingRateStrictMultiplyCombiner. */
static uint8_t multiply_sides(const VrsRateDevice *device, uint32_t a, uint32_t b) {
    return a == 1 && b == 1 && !device->rate_properties.fragmentShadingRateStrictMultiplyCombiner ? 2 : multiply(a, b);
}

/* VkFragmentShadingRateCombinerOpKHR for the sizes, and "Extended Fragment Shading Rates" for the invocations. */
VrsRate vrs_combine(const VrsRateDevice *device, VkFragmentShadingRateCombinerOpKHR op, VrsRate a, VrsRate b) {
    if (op == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR)
        return a;
    if (op == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR)
        return b;
    if (a.invocations == 0 || b.invocations == 0)
        return VRS_RATE_NONE;
    if (op == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MIN_KHR)
        return (VrsRate){VRS_MIN(a.width, b.width), VRS_MIN(a.height, b.height), VRS_MAX(a.invocations, b.invocations)};
    if (op == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MAX_KHR)
        return (VrsRate){VRS_MAX(a.width, b.width), VRS_MAX(a.height, b.height), VRS_MIN(a.invocations, b.invocations)};
    return (VrsRate){multiply_sides(device, a.width, b.width), multiply_sides(device, a.height, b.height),
                     multiply(a.invocations, b.invocations)};
}

/* "Extended Fragment Shading Rates", on MUL. */
VrsRate vrs_cancel(VrsRate rate) {
    while (rate.invocations >= 4 && rate.width > 1 && rate.height > 1)
        rate = (VrsRate){rate.width / 2, rate.height / 2, rate.invocations / 4};
    for (; rate.invocations >= 2 && vrs_rate_area(rate) > 1; rate.invocations /= 2) {
        if (rate.width > rate.height)
            rate.width /= 2;
        else
            rate.height /= 2;
    }
    return rate;
}

/* "Combining the Fragment Shading Rates": the two combinations, in their order. */
VrsRate vrs_requested_rate(const VrsRateDevice *device, const VrsRateInputs *inputs) {
    VrsRate rate = inputs->sources[0].result;
    for (size_t i = 0; i < VRS_COUNT(inputs->ops); i++)
        rate = vrs_cancel(vrs_combine(device, inputs->ops[i], rate, inputs->sources[i + 1].result));
    return rate;
}

/* "Combining the Fragment Shading Rates", step 1 of the clamp. */
static bool fits(VkExtent2D size, uint32_t width, uint32_t height) {
    return size.width <= VRS_MIN(width, VRS_MAX_RATE_SIDE) && size.height <= VRS_MIN(height, VRS_MAX_RATE_SIDE);
}

/* Steps 2 and 3: the higher area is better, and then the lower sum of the sides. */
static int compare_sizes(VrsRate a, VrsRate b) {
    const int by_area = (int)vrs_rate_area(a) - (int)vrs_rate_area(b);
    return by_area ? by_area : (b.width + b.height) - (a.width + a.height);
}

/* The whole clamp, but for the choice of step 4. A rate that is listed stays as it is. */
VrsRateSet vrs_clamped_sizes(const VrsRateDevice *device, VrsRate rate, uint32_t samples, bool transposed_too) {
    VrsRate best = VRS_RATE_1X1;
    VrsRateSet sizes = vrs_rate_bit(best);
    for (uint32_t i = 0; i < VRS_MIN(device->rate_count, VRS_MAX_DEVICE_RATES); i++) {
        const VkExtent2D size = device->rates[i].fragmentSize;
        if (!(device->rates[i].sampleCounts & samples) ||
            !(fits(size, rate.width, rate.height) || (transposed_too && fits(size, rate.height, rate.width))))
            continue;
        const VrsRate listed = {size.width, size.height, 1};
        if (listed.width == rate.width && listed.height == rate.height)
            return vrs_rate_bit(listed);
        const int order = compare_sizes(listed, best);
        if (order >= 0) {
            sizes = (order == 0 ? sizes : 0) | vrs_rate_bit(listed);
            best = listed;
        }
    }
    return sizes;
}

/* The end of "Extended Fragment Shading Rates". */
uint32_t vrs_invocation_limit(const VrsRateDevice *device) {
    return power_of_two_within(device->enum_properties.maxFragmentShadingRateInvocationCount, VRS_MAX_RATE_INVOCATIONS);
}

/* The list at the start of "Combining the Fragment Shading Rates", in its order. */
uint32_t vrs_forcing_conditions(const VrsRateDevice *device, uint32_t conditions) {
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &device->rate_properties;
    return conditions &
           (VRS_SAMPLE_SHADING_CONDITIONS |
            (limits->fragmentShadingRateWithSampleMask ? 0 : VRS_CONDITION_SAMPLE_MASK) |
            (limits->fragmentShadingRateWithShaderSampleMask ? 0 : VRS_CONDITION_SHADER_SAMPLE_MASK) |
            (limits->fragmentShadingRateWithShaderDepthStencilWrites ? 0 : VRS_CONDITION_DEPTH_STENCIL_WRITE) |
            (limits->fragmentShadingRateWithConservativeRasterization ? 0 : VRS_CONDITION_CONSERVATIVE) |
            (limits->fragmentShadingRateWithFragmentShaderInterlock ? 0 : VRS_CONDITION_INTERLOCK) |
            (limits->fragmentShadingRateWithCustomSampleLocations ? 0 : VRS_CONDITION_SAMPLE_LOCATIONS));
}

/* "Sample Shading": the built-ins and a Sample input stand for a minSampleShading of 1. */
uint32_t vrs_sample_shading_invocations(const VrsRateQuery *query, uint32_t samples) {
    const uint32_t most = VRS_MIN(samples, VRS_MAX_RATE_INVOCATIONS);
    if (query->conditions & (VRS_CONDITION_SAMPLE_BUILT_IN | VRS_CONDITION_SAMPLE_INPUT))
        return most;
    uint32_t count = 1;
    if (query->conditions & VRS_CONDITION_SAMPLE_SHADING)
        while (count < most && (float)count < query->min_sample_shading * (float)samples)
            count *= 2;
    return count;
}
