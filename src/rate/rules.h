/* The single rules of the specification's "Fragment Shading Rates", from which both the one decision of a device and
 * the set of all legal decisions are built. Titles in quotes are sections of the chapter "Rasterization". */
#pragma once
#include <vrsref/rate.h>

enum {
    VRS_MAX_RATE_SIDE = 4,
    VRS_MAX_RATE_INVOCATIONS = 16,
    VRS_ALL_SIZES = 0x0777, /* the VrsRateSet of 1x1 to 4x4 */
    VRS_ALL_RATES = 0xff77, /* and of the enums too */
    VRS_SAMPLE_SHADING_CONDITIONS =
        VRS_CONDITION_SAMPLE_SHADING | VRS_CONDITION_SAMPLE_BUILT_IN | VRS_CONDITION_SAMPLE_INPUT,
};

#define VRS_RATE_1X1 ((VrsRate){1, 1, 1})
#define VRS_RATE_NONE ((VrsRate){1, 1, 0})

static inline bool vrs_rate_equal(VrsRate a, VrsRate b) {
    return a.width == b.width && a.height == b.height && a.invocations == b.invocations;
}

static inline uint32_t vrs_rate_area(VrsRate rate) {
    return (uint32_t)rate.width * rate.height;
}

/* Whether each side is 1, 2 or 4. */
static inline bool vrs_is_rate_size(VrsRate rate) {
    return __builtin_popcount(vrs_rate_area(rate)) == 1 && rate.width <= VRS_MAX_RATE_SIDE &&
           rate.height <= VRS_MAX_RATE_SIDE;
}

static inline VrsRateSet vrs_rate_bit(VrsRate rate) {
    return 1u << vrs_rate_code(rate);
}

enum { VRS_SOURCE_COUNT = 3 };

/* A query with its defaults applied and its raw values decoded. */
typedef struct VrsRateInputs {
    VrsRateStep sources[VRS_SOURCE_COUNT]; /* indexed by VrsRateStepKind */
    VkFragmentShadingRateCombinerOpKHR ops[2];
    uint32_t samples;
    bool enums; /* values from 11 up are enums, in the sources and in ShadingRateKHR */
} VrsRateInputs;

VrsRateInputs vrs_rate_inputs(const VrsRateQuery *query);

/* Whether a forbidden value can reach the final rate. */
bool vrs_has_illegal_source(const VrsRateInputs *inputs);

VrsRate vrs_combine(const VrsRateDevice *device, VkFragmentShadingRateCombinerOpKHR op, VrsRate a, VrsRate b);

/* After MUL, a rate with several pixels and several invocations loses both by the same factor. The specification
 * leaves the way open; this is the one measured on NVIDIA. */
VrsRate vrs_cancel(VrsRate rate);

/* What the combiners would give on a device with no limits. */
VrsRate vrs_requested_rate(const VrsRateDevice *device, const VrsRateInputs *inputs);

/* The best of the listed sizes that fit `rate`: one, or a wide and a tall one. */
VrsRateSet vrs_clamped_sizes(const VrsRateDevice *device, VrsRate rate, uint32_t samples, bool transposed_too);

/* maxFragmentShadingRateInvocationCount, or 1 on a device without it. */
uint32_t vrs_invocation_limit(const VrsRateDevice *device);

/* Those of `conditions` that force 1x1 on this device. */
uint32_t vrs_forcing_conditions(const VrsRateDevice *device, uint32_t conditions);

/* The fewest invocations per pixel that sample shading allows, rounded up to a power of two; 1 without it. */
uint32_t vrs_sample_shading_invocations(const VrsRateQuery *query, uint32_t samples);
