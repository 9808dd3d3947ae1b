/* The faults that a driver or a program may have throughout a pass, each as a way to render it. */
#pragma once
#include "diff/comparison.h"

/* A mistake in the rate decision. */
typedef struct VrsRateMistake {
    uint8_t ignored, transposed; /* sources: a bit for each VrsRateStepKind */
    bool transposed_result, swapped_combiners, unforced, unclamped;
    uint8_t combiners; /* a bit for each that acts as `to`, if it is one of those that `from` has a bit for */
    uint8_t from;
    VkFragmentShadingRateCombinerOpKHR to;
} VrsRateMistake;

typedef struct VrsFault {
    const char *cause, *text;
    VrsRateMistake mistake;
    VrsChoices choices;
} VrsFault;

/* The likelier come first. */
extern const VrsFault vrs_faults[];
extern const uint32_t vrs_fault_count;

VrsVariant vrs_fault_variant(const VrsFault *fault);

/* The rate that a slot gets under the fault. */
VrsRate vrs_fault_rate(const VrsFault *fault, const VrsDecisions *decisions, uint32_t slot);

/* All that a device with the fault could decide, given the texel that it reads. */
VrsRateSet vrs_fault_legal(const VrsFault *fault, const VrsRateDevice *device, const VrsRateQuery *query);

/* Equal for two faults that render this pass alike, and 0 for one that cannot change it. */
uint64_t vrs_fault_signature(const VrsFault *fault, const VrsDecisions *decisions);
