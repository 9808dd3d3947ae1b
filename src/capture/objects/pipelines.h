/* Pipelines and their shaders. */
#pragma once
#include "capture/objects/spirv.h"
#include "capture/objects/tracked.h"
#include "pipeline/pipeline.h"

/* Engines leave a rate in pipelines whose combiners then replace it by that of an attachment which is not there. */
typedef enum VrsRateUse {
    VRS_NAMES_RATE = 1 << 0,                /* it has a rate other than 1x1, or a combiner other than KEEP */
    VRS_HAS_RATE = VRS_NAMES_RATE | 1 << 1, /* and its fragments may really have such a rate */
} VrsRateUse;

/* Of a pipeline's state, or of a command that sets it, where there is no other rate to combine with. */
VrsRateUse vrs_rate_use(VkExtent2D size, VkFragmentShadingRateNV rate,
                        const VkFragmentShadingRateCombinerOpKHR operations[2]);

/* The detail of a tracked pipeline. */
typedef struct VrsPipelineTraits {
    VrsRateUse rate_use; /* of its static state and its shaders */
    bool has_dynamic_rate;
    bool uses_addresses; /* a shader may follow a buffer device address */
    bool has_bindings;   /* `bindings` has been filled */
    VrsUsedBinding *bindings;
    VrsSubsets subsets;
} VrsPipelineTraits;

#define VRS_DESCRIPTOR_HEAPS "it uses descriptor heaps"

/* These serve shader objects too. The first is for an object whose detail begins with a VrsSpirv. */
void vrs_keep_code(VrsTracked *shader, const void *words, size_t bytes);
void vrs_add_code_traits(const VrsSpirv *code, VrsPipelineTraits *traits);

/* Of a graphics or a compute pipeline that has no problem: a pointer to its VrsTracked. */
VkPipelineLayout vrs_layout_of(const VrsTracked *pipeline);

/* Whether any shader of such a pipeline declares it. */
bool vrs_pipeline_has_capability(const VrsTracked *pipeline, SpvCapability capability);

/* Fills `bindings`, if that is still to do. Needs the device's lock, and a pipeline that has no problem. */
bool vrs_list_pipeline_bindings(VrsTracked *pipeline);
