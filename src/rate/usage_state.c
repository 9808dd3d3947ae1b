/* The rules of a pipeline's rate, of the commands that set it, and of draws. */
#include "base/chain.h"
#include "rate/usage_lists.h"

enum { LARGEST_FRAGMENT = 4 };

/* The VUIDs of one way to set the pipeline's rate. */
typedef struct StateVuids {
    const char *first_keeps, *second_keeps, *trivial_combiners;
    const char *wide_at_1, *tall_at_1, *width[3], *height[3]; /* sizes: at least 1, a power of two, at most 4 */
    const char *enums, *supersample, *no_invocation;          /* enums, which use `wide_at_1` too */
} StateVuids;

#define PIPELINE(tail) "VkGraphicsPipelineCreateInfo-" tail
#define STATIC(number) PIPELINE("pDynamicState-" number)
#define SIZE_COMMAND(tail) "vkCmdSetFragmentShadingRateKHR-" tail
#define SIZE(number) SIZE_COMMAND("pFragmentSize-" number)
#define ENUM_COMMAND(tail) "vkCmdSetFragmentShadingRateEnumNV-" tail

static const StateVuids static_size = {
    .first_keeps = STATIC("04501"),
    .second_keeps = STATIC("04502"),
    .trivial_combiners = PIPELINE("fragmentShadingRateNonTrivialCombinerOps-04506"),
    .wide_at_1 = STATIC("04500"),
    .tall_at_1 = STATIC("04500"),
    .width = {STATIC("04494"), STATIC("04496"), STATIC("04498")},
    .height = {STATIC("04495"), STATIC("04497"), STATIC("04499")},
};
static const StateVuids dynamic_size = {
    .first_keeps = SIZE_COMMAND("primitiveFragmentShadingRate-04510"),
    .second_keeps = SIZE_COMMAND("attachmentFragmentShadingRate-04511"),
    .trivial_combiners = SIZE_COMMAND("fragmentSizeNonTrivialCombinerOps-04512"),
    .wide_at_1 = SIZE_COMMAND("pipelineFragmentShadingRate-04507"),
    .tall_at_1 = SIZE_COMMAND("pipelineFragmentShadingRate-04508"),
    .width = {SIZE("04513"), SIZE("04515"), SIZE("04517")},
    .height = {SIZE("04514"), SIZE("04516"), SIZE("04518")},
};
static const StateVuids static_enum = {
    .first_keeps = STATIC("04571"),
    .second_keeps = STATIC("04572"),
    .trivial_combiners = PIPELINE("fragmentShadingRateNonTrivialCombinerOps-04573"),
    .wide_at_1 = STATIC("04570"),
    .enums = STATIC("04569"),
    .supersample = PIPELINE("None-04574"),
    .no_invocation = PIPELINE("None-04575"),
};
static const StateVuids dynamic_enum = {
    .first_keeps = ENUM_COMMAND("primitiveFragmentShadingRate-04581"),
    .second_keeps = ENUM_COMMAND("attachmentFragmentShadingRate-04582"),
    .trivial_combiners = ENUM_COMMAND("fragmentSizeNonTrivialCombinerOps-04583"),
    .wide_at_1 = ENUM_COMMAND("pipelineFragmentShadingRate-04576"),
    .enums = ENUM_COMMAND("fragmentShadingRateEnums-04579"),
    .supersample = ENUM_COMMAND("supersampleFragmentShadingRates-04577"),
    .no_invocation = ENUM_COMMAND("noInvocationFragmentShadingRates-04578"),
};

#define ON_DEVICE "the device is %s", validator->device_name

static void validate_combiners(const VrsValidator *validator, const VkFragmentShadingRateCombinerOpKHR ops[2],
                               const StateVuids *vuids, const char *chained) {
    const VrsRule rules[] = {
        {validator->enabled.primitive_rate || ops[0] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
         vuids->first_keeps, "without the feature primitiveFragmentShadingRate, the first combiner must be KEEP"},
        {validator->enabled.attachment_rate || ops[1] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
         vuids->second_keeps, "without the feature attachmentFragmentShadingRate, the second combiner must be KEEP"},
        {validator->device->rate_properties.fragmentShadingRateNonTrivialCombinerOps ||
             VRS_MAX(ops[0], ops[1]) <= VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR,
         vuids->trivial_combiners,
         "without fragmentShadingRateNonTrivialCombinerOps, each combiner must be KEEP or REPLACE"},
    };
    VRS_REQUIRE(validator, rules, (VrsUsageSite){.chained = chained, "combinerOps"}, ON_DEVICE);
}

static void validate_size(const VrsValidator *validator, VkExtent2D size, const StateVuids *vuids, VrsUsageSite site) {
    static const char width[] = "the fragment's width must be 1, 2 or 4",
                      height[] = "the fragment's height must be 1, 2 or 4";
    static const char feature[] = "without the feature pipelineFragmentShadingRate, the fragment's size must be 1x1";
    const VrsRule sizes[] = {
        {size.width >= 1, vuids->width[0], width},
        {size.height >= 1, vuids->height[0], height},
        {vrs_is_power_of_two(size.width), vuids->width[1], width},
        {vrs_is_power_of_two(size.height), vuids->height[1], height},
        {size.width <= LARGEST_FRAGMENT, vuids->width[2], width},
        {size.height <= LARGEST_FRAGMENT, vuids->height[2], height},
    };
    const VrsRule features[] = {
        {validator->enabled.pipeline_rate || size.width == 1, vuids->wide_at_1, feature},
        {validator->enabled.pipeline_rate || size.height == 1, vuids->tall_at_1, feature},
    };
    if (VRS_REQUIRE(validator, sizes, site, NULL))
        VRS_REQUIRE(validator, features, site, ON_DEVICE);
}

static void validate_enum(const VrsValidator *validator, bool counts, VkFragmentShadingRateNV rate,
                          const StateVuids *vuids, const char *chained) {
    const VrsUsageFeatures *on = &validator->enabled;
    const bool is_none = rate == VK_FRAGMENT_SHADING_RATE_NO_INVOCATIONS_NV;
    const VrsRule rules[] = {
        {!counts || on->enums, vuids->enums, "a rate given as an enum needs the feature fragmentShadingRateEnums"},
        {on->pipeline_rate || rate == VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV, vuids->wide_at_1,
         "a rate other than 1x1 needs the feature pipelineFragmentShadingRate"},
        {on->supersample || is_none || rate < VK_FRAGMENT_SHADING_RATE_2_INVOCATIONS_PER_PIXEL_NV, vuids->supersample,
         "several invocations for each pixel need the feature supersampleFragmentShadingRates"},
        {on->no_invocation || !is_none, vuids->no_invocation,
         "NO_INVOCATIONS needs the feature noInvocationFragmentShadingRates"},
    };
    VRS_REQUIRE(validator, rules, (VrsUsageSite){.chained = chained}, ON_DEVICE);
}

void vrs_validate_pipeline_rate(const VrsValidator *validator, const VkGraphicsPipelineCreateInfo *info) {
    static const char size_state[] = "VkPipelineFragmentShadingRateStateCreateInfoKHR",
                      enum_state[] = "VkPipelineFragmentShadingRateEnumStateCreateInfoNV";
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *size =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV *enums =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
    if (size) {
        validate_size(validator, size->fragmentSize, &static_size,
                      (VrsUsageSite){.chained = size_state, "fragmentSize"});
        validate_combiners(validator, size->combinerOps, &static_size, size_state);
    }
    if (enums) {
        validate_enum(validator, enums->shadingRateType == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV, enums->shadingRate,
                      &static_enum, enum_state);
        validate_combiners(validator, enums->combinerOps, &static_enum, enum_state);
    }
}

static bool may_set_rate(const VrsValidator *validator, const char *vuid) {
    const VrsUsageFeatures *on = &validator->enabled;
    const VrsRule rules[] = {
        {on->pipeline_rate || on->primitive_rate || on->attachment_rate, vuid,
         "setting a rate needs a shading-rate feature"},
    };
    return VRS_REQUIRE(validator, rules, VRS_HERE, ON_DEVICE);
}

void vrs_validate_set_rate(const VrsValidator *validator, VkExtent2D size,
                           const VkFragmentShadingRateCombinerOpKHR combiners[2]) {
    if (!may_set_rate(validator, SIZE_COMMAND("pipelineFragmentShadingRate-04509")))
        return;
    validate_size(validator, size, &dynamic_size, (VrsUsageSite){.member = "pFragmentSize"});
    validate_combiners(validator, combiners, &dynamic_size, NULL);
}

void vrs_validate_set_rate_enum(const VrsValidator *validator, VkFragmentShadingRateNV rate,
                                const VkFragmentShadingRateCombinerOpKHR combiners[2]) {
    if (!may_set_rate(validator, ENUM_COMMAND("pipelineFragmentShadingRate-04580")))
        return;
    validate_enum(validator, true, rate, &dynamic_enum, NULL);
    validate_combiners(validator, combiners, &dynamic_enum, NULL);
}

void vrs_validate_draw(const VrsValidator *validator, const VrsDrawUsage *draw) {
    const VrsRule state[] = {
        {draw->has_set_rate || !draw->has_dynamic_rate || draw->discards || !validator->enabled.pipeline_rate,
         VRS_UNSET_RATE_VUID, VRS_UNSET_RATE_DEMAND},
        {!draw->has_set_rate || draw->has_dynamic_rate, "vkCmdDraw-None-08608",
         "a command has set the rate, so the pipeline needs FRAGMENT_SHADING_RATE in its pDynamicStates"},
    };
    const VrsRule flags[] = {
        {!draw->renders_with_rates ||
             draw->pipeline_flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         "vkCmdDraw-imageView-06183",
         "the pass has a rate attachment, so the pipeline needs the flag RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT, "
         "or the fragment shader object FRAGMENT_SHADING_RATE_ATTACHMENT"},
        {!draw->renders_with_density ||
             draw->pipeline_flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT,
         "vkCmdDraw-imageView-06184",
         "the pass has a density map, so the pipeline needs the flag RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT, "
         "or the fragment shader object FRAGMENT_DENSITY_MAP_ATTACHMENT"},
    };
    VRS_REQUIRE(validator, state, VRS_HERE, NULL);
    VRS_REQUIRE(validator, flags, VRS_HERE, NULL);
}

void vrs_validate_primitive_rate(const VrsValidator *validator, const VrsPrimitiveRateUsage *stages) {
    static const char demand[] = "without primitiveFragmentShadingRateWithMultipleViewports, a shader that writes the "
                                 "primitive rate must have one viewport and not choose it";
    const bool takes_any = validator->device->rate_properties.primitiveFragmentShadingRateWithMultipleViewports;
    const bool count_fits = takes_any || stages->viewport_count <= 1;
    const VrsRule of_pipeline[] = {
        {!stages->has_mesh_shader || validator->enabled.mesh_rate,
         "PrimitiveShadingRateKHR-PrimitiveShadingRateKHR-12275",
         "a mesh shader that declares the primitive rate needs the feature primitiveFragmentShadingRateMeshShader"},
        {count_fits || stages->has_dynamic_viewport_count,
         PIPELINE("primitiveFragmentShadingRateWithMultipleViewports-04503"), demand},
        {takes_any || !stages->writes_viewport, PIPELINE("primitiveFragmentShadingRateWithMultipleViewports-04504"),
         demand},
    };
    const VrsRule of_draw[] = {
        {count_fits, "vkCmdDraw-primitiveFragmentShadingRateWithMultipleViewports-04552", demand}};
    if (VRS_REQUIRE(validator, of_pipeline, VRS_HERE, ON_DEVICE))
        VRS_TOLERATE(validator, of_draw, VRS_HERE, ON_DEVICE);
}
