#include "rate/words.h"

#include "base/util.h"

const char *vrs_combiner_name(VkFragmentShadingRateCombinerOpKHR op) {
    static const char *const names[] = {"KEEP", "REPLACE", "MIN", "MAX", "MUL"};
    return op < VRS_COUNT(names) ? names[op] : NULL;
}

const char *vrs_step_name(VrsRateStepKind kind) {
    static const char *const names[] = {
        [VRS_STEP_PIPELINE] = "pipeline",     [VRS_STEP_PRIMITIVE] = "primitive",
        [VRS_STEP_ATTACHMENT] = "attachment", [VRS_STEP_COMBINE] = "combine",
        [VRS_STEP_CANCEL] = "cancel",         [VRS_STEP_CLAMP_INPUT] = "clamp-input",
        [VRS_STEP_CLAMP] = "clamp",           [VRS_STEP_CAP] = "cap",
        [VRS_STEP_FORCE] = "force",           [VRS_STEP_SAMPLE_SHADING] = "per-sample",
    };
    return names[kind];
}

/* In the order of the bits of VrsRateCondition. */
static const VrsConditionWords condition_words[] = {
    {"sample-shading", "sampleShadingEnable is set", NULL, "turn sample shading off"},
    {"sample-id", "the fragment shader uses SampleId or SamplePosition", NULL,
     "remove them from its interface, even where they have no effect"},
    {"sample-input", "the fragment shader has a `sample` input", NULL,
     "interpolate that input at the centre or the centroid"},
    {"sample-mask", "pSampleMask clears a sample", "fragmentShadingRateWithSampleMask", "set every bit of pSampleMask"},
    {"shader-sample-mask", "the fragment shader has SampleMask in its interface",
     "fragmentShadingRateWithShaderSampleMask", "use a variant of the shader without SampleMask"},
    {"depth-export", "the fragment shader exports depth or stencil", "fragmentShadingRateWithShaderDepthStencilWrites",
     "use a variant of the shader without FragDepth and FragStencilRefEXT"},
    {"conservative", "rasterization is conservative", "fragmentShadingRateWithConservativeRasterization",
     "turn conservative rasterization off"},
    {"interlock", "the fragment shader uses an interlock", "fragmentShadingRateWithFragmentShaderInterlock",
     "use a variant of the shader without the interlock"},
    {"sample-locations", "sampleLocationsEnable is set", "fragmentShadingRateWithCustomSampleLocations",
     "use the standard sample locations"},
};

const VrsConditionWords *vrs_condition_words(uint32_t conditions) {
    const size_t index = (size_t)__builtin_ffs((int)conditions) - 1;
    return index < VRS_COUNT(condition_words) ? &condition_words[index] : NULL;
}

const char *vrs_condition_name(VrsRateCondition condition) {
    const VrsConditionWords *words = vrs_condition_words(condition);
    return words ? words->name : NULL;
}
