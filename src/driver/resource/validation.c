#include "driver/resource/validation.h"

#include "base/error.h"
#include "pipeline/state.h"

static VrsViewFacts describe_view(void *user, VkImageView view) {
    return view->facts;
}

/* Any thread may ask. */
static bool is_first_breach(VkDevice device, const char *vuid) {
    for (size_t i = 0; i < VRS_COUNT(device->broken_rules); i++) {
        const char *earlier = NULL;
        if (atomic_compare_exchange_strong(&device->broken_rules[i], &earlier, vuid))
            return true;
        if (strcmp(earlier, vuid) == 0)
            break;
    }
    return false;
}

static void report(void *user, const VrsBreach *breach) {
    const VrsLiveValidator *live = user;
    if (!is_first_breach(live->device, breach->vuid))
        return;
    VrsError warning;
    vrs_fail(&warning, "%s: invalid-usage: %s", live->where, breach->text);
    vrs_log(live->device->instance, VRS_SEVERITY_WARNING, warning.message);
}

const VrsValidator *vrs_live_rules(VrsLiveValidator *live, VkDevice device, const char *where) {
    const VrsFeatures *on = &device->features;
    const VrsUsageFeatures enabled = {
        .pipeline_rate = on->rate.pipelineFragmentShadingRate,
        .primitive_rate = on->rate.primitiveFragmentShadingRate,
        .attachment_rate = on->rate.attachmentFragmentShadingRate,
        .mesh_rate = on->mesh.primitiveFragmentShadingRateMeshShader,
        .enums = on->enums.fragmentShadingRateEnums,
        .supersample = on->enums.supersampleFragmentShadingRates,
        .no_invocation = on->enums.noInvocationFragmentShadingRates,
        .density = on->density.fragmentDensityMap,
        .non_subsampled = on->density.fragmentDensityMapNonSubsampledImages,
        .density_offsets = on->density_offset.fragmentDensityMapOffset,
        .layered_density = on->density_layered.fragmentDensityMapLayered,
        .maintenance7 = on->maintenance7.maintenance7,
    };
    const VkExtent2D max_framebuffer = {VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_FRAMEBUFFER_SIZE};
    *live = (VrsLiveValidator){{device->profile, device->instance->physical.profile_name, max_framebuffer, enabled,
                                describe_view, report, live},
                               device,
                               where};
    return &live->rules;
}
