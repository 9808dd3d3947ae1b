/* Joining the subsets of pipeline libraries. */
#include "base/util.h"
#include "pipeline/pipeline.h"

#include <string.h>

#define SUBSET(name, member)                                                                                           \
    { VRS_SUBSET_##name, offsetof(VrsDrawState, member), sizeof(((VrsDrawState *)0)->member) }

static const struct {
    VkGraphicsPipelineLibraryFlagsEXT flag;
    size_t offset, size;
} SUBSETS[] = {SUBSET(VERTEX_INPUT, vertex_input), SUBSET(PRE_RASTER, pre_raster), SUBSET(FRAGMENT, fragment),
               SUBSET(OUTPUT, output)};

VkGraphicsPipelineLibraryFlagsEXT vrs_subsets_of_dynamic(VkDynamicState state) {
    static const VrsDrawState clear;
    VrsDrawState mask = {0};
    if (state == VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR)
        return VRS_SHADER_SUBSETS;
    vrs_mark_dynamic(&mask, state);
    for (size_t i = 0; i < VRS_COUNT(SUBSETS); i++)
        if (memcmp((const char *)&mask + SUBSETS[i].offset, &clear, SUBSETS[i].size) != 0)
            return SUBSETS[i].flag;
    return VRS_ALL_SUBSETS;
}

/* Both shader subsets hold the rate, and must agree, but only the fragment shader's need have the struct of enums. */
static bool says_more(const VrsPipelineRateState *rate, const VrsPipelineRateState *other) {
    return rate->type == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV ||
           (other->type != VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV && vrs_size_uses_rate(rate->size, rate->combiners));
}

void vrs_link_state(VrsPipelineState *state, const VrsPipelineState *library,
                    VkGraphicsPipelineLibraryFlagsEXT subsets) {
    VrsPipelineRateState rate = state->fixed.pre_raster.rate;
    bool is_rate_dynamic = state->dynamic_mask.pre_raster.rate.dynamic;
    if (subsets & VRS_SHADER_SUBSETS) {
        rate = says_more(&library->fixed.pre_raster.rate, &rate) ? library->fixed.pre_raster.rate : rate;
        is_rate_dynamic |= library->dynamic_mask.pre_raster.rate.dynamic != 0;
    }
    /* The output subset need not have multisample state, where all of that but sample shading is dynamic. */
    VrsMultisampleState *multisample = &state->fixed.output.multisample;
    const VrsMultisampleState *theirs = &library->fixed.output.multisample;
    const bool sample_shading = multisample->sample_shading || theirs->sample_shading;
    const float min_sample_shading = (theirs->sample_shading ? theirs : multisample)->min_sample_shading;

    for (size_t i = 0; i < VRS_COUNT(SUBSETS); i++) {
        const size_t offset = SUBSETS[i].offset, size = subsets & SUBSETS[i].flag ? SUBSETS[i].size : 0;
        memcpy((char *)&state->fixed + offset, (const char *)&library->fixed + offset, size);
        memcpy((char *)&state->dynamic_mask + offset, (const char *)&library->dynamic_mask + offset, size);
    }
    state->fixed.pipeline_flags |= library->fixed.pipeline_flags;
    state->fixed.pre_raster.rate = rate;
    if (is_rate_dynamic)
        vrs_mark_dynamic(&state->dynamic_mask, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
    multisample->sample_shading = sample_shading;
    multisample->min_sample_shading = min_sample_shading;
}
